#include "plan/plan.h"

#include "base/memory.h"
#include "plan/curve_plan.h"

#include <math.h>
#include <stdlib.h>

static void plan_curve(const struct curve *curve, const struct sweep *sweep,
                       const struct record *recorded, struct plan plans[])
{
    const bool bisects = sweep->policy.timing_method == METHOD_BARE_CALLS;
    const struct curve_plan plan = {curve,
                                    sweep,
                                    recorded,
                                    curve_judged_backends(curve, !bisects),
                                    &plans[STAGE_REFINE],
                                    &plans[STAGE_CONFIRM]};
    (bisects ? plan_bisection : plan_search)(&plan);
}

/* A machine is disturbed for several races in a row, most often just after a worker starts. If
 * those were the sizes around one crossover, they would move it together, and its interval would
 * not show it. So each race is followed by one from another part of the plan. */
static void interleave(struct plan *plan)
{
    if (plan->count == 0 || plan->tasks->policy->timing_method == METHOD_BARE_CALLS)
        return;
    const size_t stride = (size_t)ceil(sqrt((double)plan->count));
    struct task *tasks = allocate_zeroed(plan->count, sizeof *tasks), *next = tasks;
    for (size_t first = 0; first < stride; first++)
        for (size_t i = first; i < plan->count; i += stride)
            *next++ = plan->tasks[i];
    memcpy(plan->tasks, tasks, plan->count * sizeof *tasks);
    free(tasks);
}

struct plan plan_next(const struct config *config, const struct record *so_far,
                      const struct record *recorded)
{
    const int64_t process = record_process(so_far);
    struct plan plans[] = {{.stage = STAGE_SWEEP, .process = process},
                           {.stage = STAGE_REFINE, .process = process},
                           {.stage = STAGE_CONFIRM, .process = process + 1}};
    struct curves curves = curves_of(so_far);
    for (size_t index = 0; index < config->sweep_count; index++) {
        const struct sweep *each = &config->sweeps[index];
        for (size_t i = 0; i < each->race_count; i++)
            if (curves_find(&curves, &each->races[i]) == NULL)
                APPEND(plans[STAGE_SWEEP].tasks, plans[STAGE_SWEEP].count,
                       ((struct task){each->races[i], &each->policy, .attempt = 1}));
    }
    const struct sweep *sweep = NULL;
    for (size_t i = 0; plans[STAGE_SWEEP].count == 0 && i < curves.count; i++) {
        const char *name = curve_key(&curves.items[i])->sweep;
        if (sweep == NULL || strcmp(sweep->name, name) != 0)
            sweep = config_sweep(config, name);
        if (sweep != NULL)
            plan_curve(&curves.items[i], sweep, recorded, plans);
    }
    curves_release(&curves);
    if (plans[STAGE_SWEEP].count > 0)
        return plans[STAGE_SWEEP];
    /* Confirming takes a fresh worker, so it waits until one worker can do it for every curve. */
    const bool is_refining = plans[STAGE_REFINE].count > 0;
    interleave(&plans[STAGE_CONFIRM]);
    free(plans[is_refining ? STAGE_CONFIRM : STAGE_REFINE].tasks);
    return plans[is_refining ? STAGE_REFINE : STAGE_CONFIRM];
}

static bool is_race_of(const struct task *task, const struct race *race)
{
    return task->attempt == race->attempt && compare_races(&task->key, &race->key) == 0;
}

/* Replays the run's plans, for as long as its races follow them. */
struct plan plan_rest(const struct config *config, const struct record *so_far,
                      const struct record *recorded)
{
    struct record past = {.races = so_far->races, .index = so_far->index};
    for (;;) {
        struct plan plan = plan_next(config, &past, recorded);
        size_t done = 0;
        for (; done < plan.count && past.race_count < so_far->race_count &&
               is_race_of(&plan.tasks[done], &so_far->races[past.race_count]);
             past.race_count++)
            done++;
        if (done < plan.count && past.race_count == so_far->race_count) {
            plan.count -= done;
            memmove(plan.tasks, plan.tasks + done, plan.count * sizeof *plan.tasks);
            return plan;
        }
        free(plan.tasks);
        if (done == 0 || done < plan.count)
            return plan_next(config, so_far, recorded);
    }
}

size_t races_due(const struct config *config, const struct record *so_far, bool is_gpu_recorded)
{
    const struct plan plan =
        plan_rest(config, so_far, is_gpu_recorded ? &(struct record){0} : NULL);
    free(plan.tasks);
    return plan.count;
}
