/* The timer view, for people and for programs. */
#ifndef EXPLAIN_TIMERS_H
#define EXPLAIN_TIMERS_H

#include "model/timers.h"
#include "print/terminal.h"

#include <jansson.h>

/* The subject of each is a struct timer_record. */
void print_timer_findings(const struct terminal *terminal, const void *subject);
void print_timer_tables(const struct terminal *terminal, const void *subject);
/* The caller owns the result. */
json_t *timers_json(const struct timer_record *timings);

#endif
