/* When a row's one-time costs are repaid, and which bandwidth limits it. */
#include "commands/ask/answer.h"

#include <math.h>

/* A GPU library loads its code for whichever of its settings calls first, and a program would pay
 * that with any of them. */
static double gpu_once_s(const struct race *race, const struct measurement *gpu)
{
    double setup_s = 0;
    for (size_t i = 0; i < race->row_count; i++)
        if (strcmp(race->rows[i].backend, gpu->backend) == 0)
            setup_s = fmax(setup_s, race->rows[i].setup_s);
    /* An estimated row may have no set-up time. */
    return isnan(gpu->setup_s) ? NAN : gpu->startup_s + setup_s;
}

static double calls_to_repay(double cost_s, const struct verdict *verdict)
{
    if (verdict->winner != WINNER_GPU)
        return INFINITY;
    const double gain_s = verdict->cpu->time_s.value - verdict->gpu->time_s.value;
    return isnan(cost_s) ? NAN : fmax(1, ceil(cost_s / gain_s));
}

struct break_even break_even_of(const struct race *race, const struct verdict *verdict)
{
    const double cpu_s = verdict->cpu->startup_s + verdict->cpu->setup_s,
                 gpu_s = gpu_once_s(race, verdict->gpu);
    return (struct break_even){cpu_s, gpu_s, calls_to_repay(gpu_s - cpu_s, verdict),
                               calls_to_repay(gpu_s - verdict->cpu->startup_s, verdict)};
}

struct share share_of_limit(const struct race *race, const struct measurement *row,
                            double crossing_bytes, const struct limits *limits)
{
    const bool is_cpu = row->side == XO_CPU;
    const double bytes = row->gb_per_s * 1e9 * row->time_s.value;
    const double cache_bytes =
        (double)(is_cpu ? limits->host_cache_bytes : limits->gpu_cache_bytes);
    if (measurement_is_recorded(row) || isnan(bytes))
        return (struct share){BOUND_GPU, NAN, false};
    const struct share own = {
        .bound = is_cpu ? BOUND_HOST : BOUND_GPU,
        .fraction = row->gb_per_s / (is_cpu ? limits->host_gb_per_s : limits->gpu_gb_per_s),
        .is_cached = !race->key.scenario.is_cold && bytes <= cache_bytes,
    };
    const double of_link = crossing_bytes / row->time_s.value / 1e9 / limits->link_gb_per_s;
    return of_link > own.fraction ? (struct share){BOUND_LINK, of_link, false} : own;
}
