#include "commands/ask/what_if.h"

#include "base/memory.h"
#include "config/key_parser.h"
#include "ops/ops.h"
#include "plan/sizes.h"

#include <inttypes.h>
#include <math.h>

struct variation {
    const char *id;
    struct race_key key;
    struct policy policy;
    /* For a search, the factor from each size to the next, and `change` is followed by the size. */
    double step;
    struct phrase change;
};

static bool place_data(struct variation *variation, struct placement data, const char *change)
{
    const struct scenario before = variation->key.scenario;
    variation->key.scenario.data = data;
    normalise_placement(operation_named(variation->key.problem.op), &variation->key);
    variation->change = phrase_of("%s", change);
    return compare_scenarios(&before, &variation->key.scenario) != 0;
}

static bool keep_reusable(struct variation *variation, bool favours_gpu)
{
    const char *operand = operation_named(variation->key.problem.op)->reusable;
    if (!favours_gpu || operand == NULL ||
        !placement_is_all(&variation->key.scenario.data, XO_IN_HOST))
        return false;
    struct placement data = {0};
    placement_add(&data, operand, XO_RESIDENT);
    return place_data(variation, data, phrase_of("keep %s resident", operand).text);
}

static bool move_all_data(struct variation *variation, bool favours_gpu)
{
    if (!favours_gpu)
        return place_data(variation, (struct placement){.everywhere = XO_IN_HOST},
                          "all data on the host");
    return !placement_is_all(&variation->key.scenario.data, XO_IN_GPU) &&
           place_data(variation, (struct placement){.everywhere = XO_RESIDENT},
                      "keep all data resident");
}

static bool change_memory(struct variation *variation, bool favours_gpu)
{
    struct scenario *scenario = &variation->key.scenario;
    const bool applies =
        scenario->is_pinned != favours_gpu && !placement_is_all(&scenario->data, XO_RESIDENT);
    scenario->is_pinned = favours_gpu;
    variation->change = phrase_of("%s host memory", word_at(MEMORY_WORDS, favours_gpu).text);
    return applies;
}

static bool change_calls(struct variation *variation, bool favours_gpu)
{
    struct scenario *scenario = &variation->key.scenario;
    if ((scenario->queue_depth > 0) == favours_gpu || scenario->idle_s > 0)
        return false;
    scenario->queue_depth = favours_gpu ? DEFAULT_QUEUE_DEPTH : 0;
    variation->change = favours_gpu
                            ? phrase_of("queue %d calls, or a graph of them", DEFAULT_QUEUE_DEPTH)
                            : phrase_of("wait for every call");
    return true;
}

static bool allow_graph(struct variation *variation, bool favours_gpu)
{
    const unsigned before = variation->policy.launches;
    variation->policy.launches |= 1U << LAUNCH_GRAPH;
    variation->change = phrase_of("launch a graph");
    return favours_gpu && variation->policy.launches != before;
}

static bool keep_and_queue(struct variation *variation, bool favours_gpu)
{
    const bool applies =
        favours_gpu && move_all_data(variation, true) && change_calls(variation, true);
    variation->change = phrase_of("all data resident, and queued");
    return applies;
}

static bool scale_batch(struct variation *variation, bool favours_gpu)
{
    TEXT_SET(variation->key.batch_pattern, "N");
    variation->key.size = variation->key.problem.batch;
    variation->step = favours_gpu ? 4 : 0.25;
    variation->change = phrase_of("a batch");
    return favours_gpu || variation->key.size > 1;
}

/* Each returns false if it does not apply to the question. The search over batches comes last, and
 * gets what time is left. */
static const struct {
    const char *id;
    bool (*apply)(struct variation *variation, bool favours_gpu);
} CHANGES[] = {
    {"reuse", keep_reusable}, {"data", move_all_data}, {"memory", change_memory},
    {"calls", change_calls},  {"launch", allow_graph}, {"data+calls", keep_and_queue},
    {"batch", scale_batch},
};

/* Trying a change needs only the winner, not a precise time, so it gets less of the budget. */
static const double BUDGET_SHARE = 0.5;
/* How much longer the next size of a search tends to take than the last. */
static const double GROWTH = 3;
static const double MAX_SEARCHED_BYTES = 1 << 30;

static enum winner race_winner(const struct session *session, const struct race_key *key)
{
    const struct race *race = record_find(&session->record, key, 0);
    return race != NULL ? race_verdict(race, BEST_BACKEND).winner : WINNER_UNMEASURED;
}

/* Races the variation, or sets `*obstacle` to the reason why it could not. */
static xo_status try_race(const struct exploration *exploration, struct variation *variation,
                          double cost_s, double deadline_s, enum obstacle *obstacle)
{
    struct session *session = exploration->session;
    *obstacle = host_now_s() + cost_s > deadline_s ? OBSTACLE_TIME : OBSTACLE_NONE;
    if (!session_covers(session, &variation->key))
        *obstacle = OBSTACLE_NOT_RECORDED;
    if (*obstacle != OBSTACLE_NONE)
        return xo_ok();
    struct sweep sweep = {.policy = variation->policy, .races = &variation->key, .race_count = 1};
    XO_TRY(measure_until(session, &sweep, exploration->deadline_s));
    if (record_find(&session->record, &variation->key, 0) == NULL)
        *obstacle = OBSTACLE_TIME;
    else if (race_winner(session, &variation->key) == WINNER_UNMEASURED)
        *obstacle = OBSTACLE_UNSUPPORTED;
    return xo_ok();
}

static bool winner_changed(const struct exploration *exploration, const struct race_key *key)
{
    const enum winner before = race_winner(exploration->session, &exploration->question->races[0]);
    return race_winner(exploration->session, key) ==
           (before == WINNER_GPU ? WINNER_CPU : WINNER_GPU);
}

/* The next size of a search: one step on, or where a recording does not cover that, its nearest
 * size past this. */
static bool next_size(const struct session *session, struct variation *variation)
{
    struct race_key *key = &variation->key;
    const int64_t from = key->size, direction = variation->step > 1 ? 1 : -1;
    const int64_t stepped = (int64_t)fmax(1, floor((double)from * variation->step));
    const bool is_covered = stepped != from && key_resize(key, stepped, 0).code == XO_OK &&
                            recording_covers(&session->recording, key);
    const int64_t reach = session_is_recorded(session) && !is_covered ? 4096 : 0;
    for (int64_t size = from + direction; size > 0 && (size - from) * direction <= reach;
         size += direction)
        if (key_resize(key, size, 0).code == XO_OK &&
            record_find_same(&session->recording.record, key))
            return true;
    xo_work work;
    return stepped != from && key_resize(key, stepped, 0).code == XO_OK &&
           describe_work(operation_named(key->problem.op), &key->problem, &work).code == XO_OK &&
           (direction < 0 || work.bytes_moved <= MAX_SEARCHED_BYTES);
}

/* Once the winner has changed, bisects the last step twice, if there is time. */
static xo_status bisect(const struct exploration *exploration, struct variation *variation,
                        struct race_key unchanged, double cost_s, double deadline_s,
                        struct what_if *result)
{
    const struct session *session = exploration->session;
    const struct record *recorded =
        session_is_recorded(session) ? &session->recording.record : NULL;
    for (int halving = 0; halving < 2; halving++) {
        const bool is_rising = variation->step > 1;
        enum obstacle obstacle = OBSTACLE_NONE;
        if (!race_between(is_rising ? &unchanged : &result->key,
                          is_rising ? &result->key : &unchanged, recorded, &variation->key))
            break;
        XO_TRY(try_race(exploration, variation, cost_s, deadline_s, &obstacle));
        if (obstacle != OBSTACLE_NONE)
            break;
        *(winner_changed(exploration, &variation->key) ? &result->key : &unchanged) =
            variation->key;
    }
    phrase_add(&result->change, " of %" PRId64 " or %s", result->key.size,
               variation->step > 1 ? "more" : "less");
    return xo_ok();
}

static xo_status search_batches(const struct exploration *exploration, struct variation *variation,
                                double deadline_s, struct what_if *result)
{
    enum obstacle obstacle = OBSTACLE_NONE;
    const char *beyond = variation->step > 1 ? "larger" : "smaller";
    double cost_s = exploration->race_cost_s / GROWTH;
    XO_TRY(key_resize(&variation->key, variation->key.size, 0));
    for (struct race_key last = variation->key; next_size(exploration->session, variation);
         last = variation->key) {
        const double start_s = host_now_s();
        XO_TRY(try_race(exploration, variation, variation->step > 1 ? GROWTH * cost_s : 0,
                        deadline_s, &obstacle));
        if (obstacle != OBSTACLE_NONE)
            break;
        cost_s = host_now_s() - start_s;
        result->is_tried = true;
        result->key = variation->key;
        result->changes_winner = winner_changed(exploration, &variation->key);
        if (result->changes_winner)
            return bisect(exploration, variation, last, cost_s, deadline_s, result);
    }
    if (result->is_tried)
        phrase_add(&result->change, " of %" PRId64, result->key.size);
    result->obstacle =
        obstacle == OBSTACLE_NONE && variation->step > 1 ? OBSTACLE_TOO_LARGE : obstacle;
    if (result->obstacle != OBSTACLE_NONE)
        result->untried =
            phrase_of("%s %s %s", result->is_tried ? "an even" : "a", beyond, variation->id);
    return xo_ok();
}

static xo_status try_change(const struct exploration *exploration, struct variation *variation,
                            struct what_if *result)
{
    *result = (struct what_if){.id = variation->id, .change = variation->change};
    if (variation->step != 0)
        return search_batches(exploration, variation, exploration->deadline_s, result);
    XO_TRY(try_race(exploration, variation, exploration->race_cost_s, exploration->deadline_s,
                    &result->obstacle));
    result->is_tried = result->obstacle == OBSTACLE_NONE;
    result->key = variation->key;
    result->changes_winner = result->is_tried && winner_changed(exploration, &variation->key);
    if (!result->is_tried)
        result->untried = variation->change;
    return xo_ok();
}

/* The nearest size, towards the side that lost, at which that side wins; or else the furthest. */
static struct what_if change_of_size(const struct exploration *exploration,
                                     const struct crossover_search *search, bool favours_gpu)
{
    struct what_if result = {.id = "size", .change = {"a size"}};
    struct curves curves = curves_of(&exploration->session->record);
    const struct curve *curve = searched_curve(&curves, search, 0);
    for (size_t i = 0; curve != NULL && i < curve->race_count && !result.changes_winner; i++) {
        const struct race *race = curve->races[favours_gpu ? i : curve->race_count - 1 - i];
        if (ORDER(race->key.size, search->like[0].size) != (favours_gpu ? 1 : -1) ||
            race_verdict(race, BEST_BACKEND).winner == WINNER_UNMEASURED)
            continue;
        result.is_tried = true;
        result.key = race->key;
        result.changes_winner = winner_changed(exploration, &race->key);
    }
    curves_release(&curves);
    if (result.is_tried)
        phrase_add(&result.change, " of %s", shape_text(&result.key.problem).text);
    if (!result.changes_winner && (favours_gpu || !search->is_located)) {
        result.obstacle = !search->is_located                         ? OBSTACLE_TIME
                          : session_is_recorded(exploration->session) ? OBSTACLE_NOT_RECORDED
                                                                      : OBSTACLE_TOO_LARGE;
        result.untried = phrase_of("%s %s size", result.is_tried ? "an even" : "a",
                                   favours_gpu ? "larger" : "smaller");
    }
    return result;
}

xo_status explore(const struct exploration *exploration, const struct crossover_search *search,
                  struct what_if **results, size_t *count)
{
    const struct sweep *question = exploration->question;
    const enum winner winner = race_winner(exploration->session, &question->races[0]);
    for (size_t i = 0; winner != WINNER_UNMEASURED && i < COUNT_OF(CHANGES); i++) {
        struct variation variation = {
            .id = CHANGES[i].id, .key = question->races[0], .policy = question->policy};
        TEXT_SET(variation.key.sweep, phrase_of("what if: %s", variation.id).text);
        variation.policy.budget_s *= BUDGET_SHARE;
        variation.policy.refines = false;
        if (variation.policy.purpose == PURPOSE_VERDICT)
            variation.policy.purpose = PURPOSE_CROSSOVER;
        variation.policy.skips_confirming = true;
        if (CHANGES[i].apply == scale_batch && search->count > 0) {
            const struct what_if size = change_of_size(exploration, search, winner != WINNER_GPU);
            if (size.is_tried || size.obstacle != OBSTACLE_NONE)
                APPEND(*results, *count, size);
        }
        if (!CHANGES[i].apply(&variation, winner != WINNER_GPU))
            continue;
        struct what_if result;
        XO_TRY(try_change(exploration, &variation, &result));
        APPEND(*results, *count, result);
    }
    return xo_ok();
}
