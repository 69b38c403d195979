/* The search for a crossover along one curve. */
#ifndef PLAN_REFINE_H
#define PLAN_REFINE_H

#include "analysis/curves.h"

/* Whether the gap after race `index` is an edge of some rival's change of winner, and still wide.
 * Where the two tie for a while, the change has two edges. */
bool gap_needs_refining(const struct curve *curve, size_t index,
                        const struct backend_names *rivals);

/* A race of the same curve near the middle of the gap. False if its size class has none there. */
bool race_between(const struct race_key *below, const struct race_key *above,
                  const struct record *recorded, struct race_key *between);

/* Whether a race has a winner that both its neighbours contradict. */
bool is_lone_point(const struct curve *curve, size_t index, const struct backend_names *rivals);

/* Whether one rival's verdict on a race is to be confirmed: it is no win, or a crossover's place
 * rests on it, or it is close and has not an agreeing neighbour on each side. */
bool is_in_question(const struct curve *curve, size_t index, const char *rival);

#endif
