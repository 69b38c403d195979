#include "model/key.h"

#include <inttypes.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int first_difference(const int *orders, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (orders[i] != 0)
            return orders[i];
    return 0;
}

#define FIRST_OF(...)                                                                              \
    first_difference((const int[]){__VA_ARGS__}, sizeof((const int[]){__VA_ARGS__}) / sizeof(int))

int compare_kinds(const xo_problem *a, const xo_problem *b)
{
    return FIRST_OF(strcmp(a->op, b->op), ORDER(a->type, b->type), strcmp(a->variant, b->variant));
}

int compare_problems(const xo_problem *a, const xo_problem *b)
{
    const int order =
        FIRST_OF(ORDER(a->dim[0], b->dim[0]), ORDER(a->dim[1], b->dim[1]),
                 ORDER(a->dim[2], b->dim[2]), ORDER(a->rank, b->rank), ORDER(a->batch, b->batch));
    return order != 0 ? order : compare_kinds(a, b);
}

int compare_scenarios(const struct scenario *a, const struct scenario *b)
{
    return FIRST_OF(strcmp(a->data, b->data), ORDER(a->queue_depth, b->queue_depth),
                    ORDER(a->is_pinned, b->is_pinned), ORDER(a->is_cold, b->is_cold),
                    ORDER(a->idle_s, b->idle_s));
}

int compare_maps(const struct race_key *a, const struct race_key *b)
{
    return FIRST_OF(strcmp(a->sweep, b->sweep), compare_kinds(&a->problem, &b->problem),
                    strcmp(a->shape_pattern, b->shape_pattern),
                    strcmp(a->batch_pattern, b->batch_pattern),
                    compare_scenarios(&a->scenario, &b->scenario));
}

int compare_curves(const struct race_key *a, const struct race_key *b)
{
    return FIRST_OF(compare_maps(a, b), ORDER(a->size2, b->size2),
                    strcmp(a->size_class, b->size_class));
}

int compare_races(const struct race_key *a, const struct race_key *b)
{
    return FIRST_OF(compare_curves(a, b), ORDER(a->size, b->size));
}

struct phrase shape_text(const xo_problem *problem)
{
    struct phrase text = {""};
    for (int i = 0; i < problem->rank; i++)
        phrase_join(&text, "x", phrase_of("%" PRId64, problem->dim[i]).text);
    return text;
}

struct phrase calls_text(const struct scenario *scenario)
{
    return scenario->queue_depth == 0 ? phrase_of("sync")
                                      : phrase_of("queued:%d", scenario->queue_depth);
}

struct phrase idle_text(const struct scenario *scenario)
{
    const double idle_s = scenario->idle_s;
    if (idle_s == 0)
        return phrase_of("0");
    if (idle_s < 1e-3)
        return phrase_of("%.9gus", idle_s * 1e6);
    return idle_s < 1 ? phrase_of("%.9gms", idle_s * 1e3) : phrase_of("%.9gs", idle_s);
}

uint64_t problem_hash(const xo_problem *problem)
{
    return text_hash(0, phrase_of("%s %d %s %s %" PRId64, problem->op, problem->type,
                                  problem->variant, shape_text(problem).text, problem->batch)
                            .text);
}

uint64_t race_hash(const struct race_key *key)
{
    const struct scenario *scenario = &key->scenario;
    return text_hash(problem_hash(&key->problem),
                     phrase_of("%s %d %d %d %s", scenario->data, scenario->queue_depth,
                               scenario->is_pinned, scenario->is_cold, idle_text(scenario).text)
                         .text);
}
