/* Whether an input is the same memory, with the same contents, as when this call last had it. */
#ifndef TRACE_PRELOAD_REUSE_H
#define TRACE_PRELOAD_REUSE_H

#include "call.h"
#include "process.h"

void note_reuse(struct counter *counter, const struct input inputs[MAX_INPUTS]);
/* Gives later calls something to be compared with, and counts nothing. */
void remember_inputs(struct counter *counter, const struct input inputs[MAX_INPUTS]);

#endif
