/* A race run again in another process: only the contenders are measured, and the candidates that
 * speak for each side are those that the earlier samples chose. */
#ifndef SESSION_REPEAT_H
#define SESSION_REPEAT_H

#include "model/record.h"

/* Completes `race`, which has the contenders' new rows: pools each with its earlier attempts in
 * `record`, marks the chosen, and takes over the rows that were not measured again. */
void merge_attempts(struct race *race, const struct record *record);

#endif
