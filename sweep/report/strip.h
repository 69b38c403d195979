/* Who wins where along a curve, at a glance: a bar in the charts' colours. Only HTML has it. */
#ifndef REPORT_STRIP_H
#define REPORT_STRIP_H

#include "analysis/curves.h"
#include "print/terminal.h"

void print_strip(const struct terminal *terminal, const struct curve *curve);

#endif
