/* A run in the terminal: per curve, the table and the sentence that sums it up. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "analysis/curves.h"
#include "model/machine.h"
#include "report/terminal.h"

void print_machine(const struct terminal *terminal, const struct machine *machine);
void print_summary(const struct terminal *terminal, const struct curves *curves,
                   const struct machine *machine);

enum style winner_style(enum winner winner);

#endif
