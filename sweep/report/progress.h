/* How far a run has got: a bar with the time left on a terminal, and a line per race elsewhere. */
#ifndef REPORT_PROGRESS_H
#define REPORT_PROGRESS_H

#include "plan/plan.h"
#include "print/terminal.h"

/* Starts zeroed but for the terminal. */
struct progress {
    struct terminal terminal;
    struct phrase count, race;
    double share_done; /* of this stage's races */
    double race_start_s, race_weight, weight_left;
    double timed_s, timed_weight; /* of the races so far */
    bool is_drawn;
};

/* Each takes a struct progress. */
void progress_starting(void *context, const struct plan *plan, size_t index);
void progress_finished(void *context, const struct race *race);
void progress_draw(void *context);

void progress_clear(struct progress *progress);

#endif
