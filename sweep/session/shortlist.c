#include "session/shortlist.h"

#include "analysis/verdict.h"

#include <stdlib.h>

/* Wide, since a thread count that was unlucky in one process can lead in the next. */
static const double CONTENDS_WITHIN = 1.25;
/* A search gives most candidates too few turns for a useful interval, and goes by their times. */
static const double CONTENDS_IN_SEARCH = 1.35;
/* No other setting of a candidate brings a verdict this clear near a tie. */
static const double CLEAR_FACTOR = 2;

static bool contends_again(const struct race *race, const struct measurement *row)
{
    return row != NULL && row->status == XO_OK &&
           row->time_s.low <= CONTENDS_WITHIN * leader_beside(race, row)->time_s.value;
}

const struct measurement *candidate_row(const struct race *race, const struct candidate *candidate)
{
    const struct measurement like = blank_row(candidate);
    return race_row(race, &like);
}

static void keep(struct race_request *request, const bool *is_kept)
{
    int kept = 0;
    for (int i = 0; i < request->count; i++)
        if (is_kept[i])
            request->candidates[kept++] = request->candidates[i];
    request->count = kept;
}

void shortlist_for_repeat(struct race_request *request, const struct race *previous,
                          const char *rivals)
{
    bool is_kept[MAX_CANDIDATES];
    for (int i = 0; i < request->count; i++) {
        const struct candidate *candidate = &request->candidates[i];
        is_kept[i] = contends_again(previous, candidate_row(previous, candidate)) &&
                     (candidate->side == XO_CPU || rivals[0] == '\0' ||
                      word_index(rivals, candidate->backend) >= 0);
    }
    keep(request, is_kept);
}

/* Of a race: 1 or -1 if the GPU or the CPU wins by CLEAR_FACTOR, and otherwise 0. */
static int clear_side(const struct race *race, const char *backend)
{
    const double speedup = race_verdict(race, backend).speedup.value;
    return (speedup > CLEAR_FACTOR) - (speedup < 1 / CLEAR_FACTOR);
}

/* Whether the backend's verdict at `own` uses `row`, and may be near a tie on the way to `other`.
 */
static bool may_decide(const struct race *own, const struct race *other, const char *backend,
                       const struct measurement *row)
{
    const struct verdict verdict = race_verdict(own, backend);
    return (verdict.cpu == row || verdict.gpu == row) &&
           abs(clear_side(own, backend) + clear_side(other, backend)) < 2;
}

static bool may_decide_any_verdict(const struct race *own, const struct race *other,
                                   const struct measurement *row)
{
    for (const struct measurement *gpu = own->rows; gpu < own->rows + own->row_count; gpu++)
        if (gpu->side == XO_GPU && may_decide(own, other, gpu->backend, row))
            return true;
    return may_decide(own, other, PLAIN_BACKEND, row) || may_decide(own, other, BEST_BACKEND, row);
}

/* A candidate that failed at the neighbouring size may work at this one. */
static bool was_competitive(const struct race *neighbour, const struct race *other_neighbour,
                            const struct candidate *candidate, enum purpose purpose)
{
    const struct measurement *row = candidate_row(neighbour, candidate);
    if (row == NULL || row->status != XO_OK)
        return row != NULL;
    const struct measurement *leader = leader_beside(neighbour, row);
    if (purpose == PURPOSE_CROSSOVER && !may_decide_any_verdict(neighbour, other_neighbour, leader))
        return row == leader;
    const bool contends = purpose == PURPOSE_CROSSOVER
                              ? row->time_s.value <= CONTENDS_IN_SEARCH * leader->time_s.value
                              : contends_again(neighbour, row);
    /* A GPU backend keeps its best setting for its verdict, and a CPU backend for the record. */
    return contends || ((row->side == XO_GPU || purpose == PURPOSE_RECORD) &&
                        row == race_leader(neighbour, row->side, row->backend));
}

static bool differ_in_threads_alone(const struct candidate *a, const struct candidate *b)
{
    return a->side == XO_CPU && a->method == b->method && strcmp(a->backend, b->backend) == 0;
}

void shortlist_between(struct race_request *request, const struct race *below,
                       const struct race *above)
{
    const struct candidate *all = request->candidates;
    bool is_kept[MAX_CANDIDATES];
    for (int i = 0, last_kept = 0; i < request->count; i++) {
        is_kept[i] = was_competitive(below, above, &all[i], request->policy.purpose) ||
                     was_competitive(above, below, &all[i], request->policy.purpose);
        if (!is_kept[i])
            continue;
        for (int j = last_kept + 1;
             j < i && is_kept[last_kept] && differ_in_threads_alone(&all[last_kept], &all[i]); j++)
            is_kept[j] = true;
        last_kept = i;
    }
    keep(request, is_kept);
}
