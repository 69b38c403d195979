/* From what size the GPU wins problems that are shaped like the question's. */
#ifndef COMMANDS_ASK_CROSSOVER_H
#define COMMANDS_ASK_CROSSOVER_H

#include "commands/ask/exploration.h"

/* With the data as asked, and then with more of it resident if that is possible. */
enum { MAX_SEARCHES = 2 };

struct crossover_search {
    struct race_key like[MAX_SEARCHES]; /* a race of each curve, at about the question's size */
    size_t count;
    bool is_located; /* or else time ran out before every size that was needed had been raced */
};

/* Its races join the session's record. Running out of time is a result, not a failure. */
xo_status search_crossovers(const struct exploration *exploration, struct crossover_search *search);

/* The curve of search `index`, or NULL if it has no race. */
const struct curve *searched_curve(const struct curves *curves,
                                   const struct crossover_search *search, size_t index);

/* Whether the curve may get a race at `size`, whose result is `race` if that is already known. Far
 * beyond its end, a win of the same side would claim all the sizes in between, unmeasured. */
bool can_extend_curve(const struct curve *curve, int64_t size, const struct race *race);

/* Gives a fixed shape a pattern in N that keeps its proportions and its size class: 10x100 becomes
 * Nx10N, 1009x997 NxN, and 10x1000 10xN. */
xo_status make_scalable(struct race_key *key);

#endif
