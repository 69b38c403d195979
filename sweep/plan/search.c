/* The search for crossovers. First each is located, a race at a time. Then fresh processes add
 * sizes across its interval, where a race says most about the place at which a line crosses 1. */
#include "plan/curve_plan.h"

#include "analysis/fit.h"
#include "base/memory.h"
#include "plan/sizes.h"

#include <math.h>
#include <stdlib.h>

/* A crossover in a wider gap is not yet located. */
static const double MAX_LOCATED_RATIO = 1.6;
/* One that is known this well from two processes needs no third. */
static const double GOOD_MARGIN = 0.05;
/* In a hurry, a crossover outside the summary gets more sizes only if it is wider than this. They
 * go to the second process, which starts anyway. */
static const double WIDE_MARGIN = 0.15;
/* Such a crossover also gets more sizes if the two around it are further apart than this ratio.
 * There one unusual race can move it far, and still leave a narrow interval. */
static const double WIDE_GAP_RATIO = 1.3;
/* In a hurry, one in the summary gets a third process only if it is wider than this. */
static const double VERY_WIDE_MARGIN = 0.2;
/* How far to either side sizes are added, at least and at most. */
static const double MIN_SPREAD = 0.08, MAX_SPREAD = 0.6;
enum {
    MAX_PROCESSES = 3,
    MAX_POINTS = 30,
    SIZES_PER_ROUND = 3,
    SIZES_PER_ROUND_IF_SHOWN = 5,
    SIZES_IF_HURRIED = 6, /* in what is usually the only round */
    /* Ends the search for a crossover that keeps moving, on a machine that does. */
    LAST_PROCESS = 12
};

/* The index of the first race above `size`, kept within the curve so that one lies below it too. */
static size_t race_above(const struct curve *curve, double size)
{
    const size_t at = curve_races_below(curve, (int64_t)size + 1);
    return at == 0 ? 1 : at == curve->race_count ? at - 1 : at;
}

static bool has_task_near(const struct plan *tasks, const struct size_request *request)
{
    /* Those of this curve are the last. */
    for (size_t i = tasks->count;
         i-- > 0 && compare_curves(&tasks->tasks[i].key, request->like) == 0;)
        if (fabs(log((double)tasks->tasks[i].key.size / request->target)) <= log(request->reach))
            return true;
    return false;
}

bool add_size(const struct curve_plan *plan, struct plan *tasks, struct size_request request)
{
    const struct curve *curve = plan->curve;
    request.like = curve_key(curve);
    request.taken = curve;
    request.max_step = common_power_of_two(request.before, 0);
    if (has_task_near(tasks, &request))
        return true;
    struct task task = {.policy = &plan->sweep->policy, .attempt = 1};
    struct size_request recorded = request;
    recorded.recorded = plan->recorded;
    if (!race_near(&recorded, &task.key) && !race_near(&request, &task.key))
        return false;
    const size_t above = race_above(curve, (double)task.key.size);
    task.below = curve->races[above - 1]->key.size;
    task.above = curve->races[above]->key.size;
    APPEND(tasks->tasks, tasks->count, task);
    return true;
}

/* More sizes would most likely have no verdict either. */
static bool lacks_a_verdict(const struct curve *curve, const char *backend, struct estimate size)
{
    for (size_t i = race_above(curve, size.low) - 1; i <= race_above(curve, size.high - 1); i++)
        if (winner_at(curve, i, backend) == WINNER_UNMEASURED)
            return true;
    return false;
}

static void locate(const struct curve_plan *plan, const struct crossover *crossover)
{
    const size_t above = race_above(plan->curve, crossover->size.value);
    const int64_t from = plan->curve->races[above - 1]->key.size;
    const int64_t to = plan->curve->races[above]->key.size;
    const double ratio = (double)to / (double)from;
    if (ratio <= (crossover->is_step ? MAX_GAP_RATIO : MAX_LOCATED_RATIO))
        return;
    /* Away from the ends, so that the gap shrinks even if the curve is far from a line. */
    const double share =
        fmin(fmax(log(crossover->size.value / (double)from) / log(ratio), 0.2), 0.8);
    struct size_request request = {.target = (double)from * pow(ratio, share),
                                   .reach = pow(ratio, 0.12),
                                   .after = from,
                                   .before = to};
    if (add_size(plan, plan->refining, request))
        return;
    request.reach = ratio;
    add_size(plan, plan->refining, request);
}

static bool is_known_well(const struct crossover *crossover, bool is_hurried)
{
    return crossover->point_count >= MAX_POINTS || crossover->process_count >= MAX_PROCESSES ||
           (crossover->process_count > 1 &&
            (is_hurried || crossover_margin(crossover) <= GOOD_MARGIN));
}

/* False if the curve's size class has no more sizes there. They stay within the sizes at which
 * `within` has a verdict, since beyond those, as past the end of a recording, a race would have
 * none. */
static bool add_sizes_around(const struct curve_plan *plan, const struct crossover *crossover,
                             const struct fit *within, int count)
{
    const double spread = fmin(fmax(log1p(crossover_margin(crossover)), MIN_SPREAD), MAX_SPREAD);
    const double spacing = 2 * spread / (count - 1);
    bool has_any = false;
    for (int i = 0; i < count; i++)
        has_any |= add_size(
            plan, plan->confirming,
            (struct size_request){.target = crossover->size.value * exp(i * spacing - spread),
                                  .reach = exp(spacing / 2),
                                  .after = within->size_from,
                                  .before = within->size_to});
    return has_any;
}

/* How many attempts each race should get for each backend. */
typedef int attempts_by_backend[MAX_BACKENDS + 2];

/* The plain call, the best of both sides, and the user's own code. */
static bool is_in_summary(const struct curve_plan *plan, size_t backend)
{
    return word_index(PLAIN_BACKEND ", " BEST_BACKEND, plan->backends.name[backend]) >= 0 ||
           plan->backends.info[backend]->kind == XO_USER_CODE;
}

static bool lies_in_wide_gap(const struct curve *curve, const struct crossover *crossover)
{
    const size_t above = race_above(curve, crossover->size.value);
    return (double)curve->races[above]->key.size >
           WIDE_GAP_RATIO * (double)curve->races[above - 1]->key.size;
}

static bool is_too_wide_for_a_hurry(const struct curve_plan *plan, size_t backend,
                                    const struct crossover *crossover)
{
    if (crossover->is_step || is_known_well(crossover, false))
        return false;
    if (is_in_summary(plan, backend))
        return crossover->process_count > 1 && crossover_margin(crossover) > VERY_WIDE_MARGIN;
    return crossover->process_count == 1 &&
           (crossover_margin(crossover) > WIDE_MARGIN || lies_in_wide_gap(plan->curve, crossover));
}

/* With no fit to stay `within`, it adds no sizes. */
static void narrow(const struct curve_plan *plan, size_t backend, const struct crossover *crossover,
                   const struct fit *within, attempts_by_backend *attempts)
{
    const bool is_hurried = plan->sweep->policy.purpose == PURPOSE_CROSSOVER;
    if (is_hurried && within != NULL && is_too_wide_for_a_hurry(plan, backend, crossover) &&
        add_sizes_around(plan, crossover, within, SIZES_PER_ROUND_IF_SHOWN))
        return;
    if (is_hurried && !is_in_summary(plan, backend))
        return;
    const int count = is_hurried                                      ? SIZES_IF_HURRIED
                      : is_always_shown(plan->backends.info[backend]) ? SIZES_PER_ROUND_IF_SHOWN
                                                                      : SIZES_PER_ROUND;
    if (!crossover->is_step &&
        (is_known_well(crossover, is_hurried) ||
         (within != NULL && add_sizes_around(plan, crossover, within, count))))
        return;
    /* All rests on the two sizes around it. If they are far apart, so does the estimate between
     * them, which the median of three processes steadies. */
    const size_t above = race_above(plan->curve, crossover->size.value);
    attempts[above - 1][backend] = attempts[above][backend] =
        crossover_margin(crossover) > GOOD_MARGIN ? MAX_ATTEMPTS : 2;
}

static bool is_in_config(const struct sweep *sweep, const struct race_key *key)
{
    for (size_t i = 0; i < sweep->race_count; i++)
        if (sweep->races[i].size == key->size && compare_races(&sweep->races[i], key) == 0)
            return true;
    return false;
}

/* A size that the user named is confirmed if another process might judge it otherwise. */
static bool needs_own_confirming(const struct curve_plan *plan, size_t index, const char *backend)
{
    const struct race *race = plan->curve->races[index];
    const struct verdict verdict = race_verdict(race, backend);
    return is_doubtful(plan->curve, index, backend) &&
           (!plan->sweep->policy.refines ||
            (is_close(&verdict, race->tie) && is_in_config(plan->sweep, &race->key)));
}

static int64_t last_process(const struct curve *curve)
{
    int64_t last = 0;
    for (size_t i = 0; i < curve->race_count; i++)
        if (race_process(curve->races[i]) > last)
            last = race_process(curve->races[i]);
    return last;
}

static void confirm_and_narrow(const struct curve_plan *plan, const struct fit *fits)
{
    const struct curve *curve = plan->curve;
    const struct backend_names *backends = &plan->backends;
    const bool is_hurried = plan->sweep->policy.purpose == PURPOSE_CROSSOVER;
    const bool is_over = last_process(curve) >= LAST_PROCESS;
    const struct fit *best = &fits[backends->count - 1];
    attempts_by_backend *attempts = allocate_zeroed(curve->race_count, sizeof *attempts);
    for (size_t i = 0; i < curve->race_count; i++)
        for (size_t j = 0; j < backends->count; j++)
            attempts[i][j] = (!is_hurried || is_in_summary(plan, j)) &&
                                     needs_own_confirming(plan, i, backends->name[j])
                                 ? 2
                                 : 1;
    /* From the last, so that `best` and `plain` choose their sizes before the others do. */
    for (size_t j = backends->count; j-- > 0;)
        for (const struct crossover *each = fits[j].crossovers;
             each < fits[j].crossovers + fits[j].count; each++)
            narrow(plan, j, each,
                   is_over || lacks_a_verdict(curve, backends->name[j], each->size) ? NULL : best,
                   attempts);
    for (size_t i = 0; i < curve->race_count; i++)
        add_confirmation(plan, i, attempts[i]);
    free(attempts);
}

void plan_search(const struct curve_plan *plan)
{
    const struct backend_names *backends = &plan->backends;
    const bool refines = plan->sweep->policy.refines;
    if (refines && repeat_isolated_wins(plan, false))
        return;
    struct fit *fits = allocate_zeroed(backends->count, sizeof *fits);
    const size_t before = plan->refining->count;
    for (size_t j = backends->count; refines && j-- > 0;) {
        fits[j] = fit_curve(plan->curve, backends->name[j]);
        for (const struct crossover *each = fits[j].crossovers;
             each < fits[j].crossovers + fits[j].count; each++)
            if (!lacks_a_verdict(plan->curve, backends->name[j], each->size))
                locate(plan, each);
        if (is_in_summary(plan, j))
            race_above_touch_limit(plan, backends->name[j], &fits[j]);
    }
    if (plan->refining->count == before && !plan->sweep->policy.skips_confirming)
        confirm_and_narrow(plan, fits);
    free(fits);
}
