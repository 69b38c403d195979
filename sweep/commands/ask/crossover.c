#include "commands/ask/crossover.h"

#include "analysis/deadline.h"
#include "base/grammar.h"
#include "base/memory.h"
#include "config/key_parser.h"
#include "ops/ops.h"
#include "plan/sizes.h"

#include <stdlib.h>

/* Sizes rise from work that no GPU wins, to work that would take too long. */
static const double FIRST_BYTES = 2048, MAX_BYTES = 130 << 20, MAX_FLOPS = 2e10;
/* A shape's proportions are rounded by up to this, so that it can be scaled in small steps. */
static const double MAX_DISTORTION = 1.1;
/* A dimension stays as it is if another is THIN_RATIO times as long. */
enum { MAX_DIVISOR = 8, STEP = 4, THIN_RATIO = 64 };

static bool is_fixed(const xo_problem *problem, int index)
{
    int64_t longest = 1;
    for (int i = 0; i < problem->rank; i++)
        longest = problem->dim[i] > longest ? problem->dim[i] : longest;
    return problem->dim[index] <= longest / THIN_RATIO || (problem->dim[index] == 1 && longest > 1);
}

/* The dimensions as multiples of `size`. False if that distorts one too much. */
static bool pattern_in_steps_of(const xo_problem *problem, int64_t size, struct pattern *pattern)
{
    bool fits = true;
    pattern->rank = problem->rank;
    for (int i = 0; i < problem->rank; i++) {
        const double exact = (double)problem->dim[i] / (double)size, factor = fmax(round(exact), 1);
        const bool stays = is_fixed(problem, i);
        pattern->term[i] =
            stays ? (struct term){problem->dim[i], 0} : (struct term){(int64_t)factor, 'N'};
        fits = fits && (stays || fabs(log(factor / exact)) <= log(MAX_DISTORTION));
    }
    return fits;
}

/* Rounding a length may change an FFT's class, and with it the crossover. */
static void restore_class(struct race_key *key, const char *size_class)
{
    struct race_key like = *key, found;
    TEXT_SET(like.size_class, size_class);
    const struct size_request request = {&like, (double)key->size, 1.4, 0, MAX_SIZE, .max_step = 1};
    if (race_near(&request, &found))
        *key = found;
}

xo_status make_scalable(struct race_key *key)
{
    int64_t least = 1, size = 1;
    for (int i = 0; i < key->problem.rank; i++)
        if (!is_fixed(&key->problem, i) && (least == 1 || key->problem.dim[i] < least))
            least = key->problem.dim[i];
    struct pattern pattern = {0};
    bool fits = false;
    for (int64_t divisor = 1; divisor <= MAX_DIVISOR && divisor <= least && !fits; divisor++) {
        size = least / divisor;
        fits = pattern_in_steps_of(&key->problem, size, &pattern);
    }
    TEXT_SET(key->shape_pattern, pattern_text(&pattern).text);
    const struct phrase size_class = phrase_of("%s", key->size_class);
    XO_TRY(key_resize(key, size, 0));
    restore_class(key, size_class.text);
    return xo_ok();
}

/* False if nothing more can be resident. */
static bool keep_more_resident(struct race_key *key)
{
    const xo_operation *op = operation_named(key->problem.op);
    struct placement *data = &key->scenario.data;
    if (op->reusable != NULL ? place_of_operand(data, op->reusable) != XO_IN_HOST
                             : !placement_is_all(data, XO_IN_HOST))
        return false;
    const struct placement before = *data;
    *data = (struct placement){.everywhere = op->reusable != NULL ? XO_IN_HOST : XO_RESIDENT};
    for (int i = 0; op->reusable != NULL && i < XO_MAX_OPERANDS && op->operands[i] != NULL; i++)
        placement_add(data, op->operands[i],
                      strcmp(op->operands[i], op->reusable) == 0
                          ? XO_RESIDENT
                          : place_of_operand(&before, op->operands[i]));
    return normalise_placement(op, key).code == XO_OK;
}

/* The larger of its bytes and its FLOPs, as a share of what may be raced. */
static double share_of_maximum(struct race_key key, int64_t size)
{
    xo_work work;
    if (key_resize(&key, size, 0).code != XO_OK ||
        describe_work(operation_named(key.problem.op), &key.problem, &work).code != XO_OK)
        return size > key.size ? INFINITY : 0;
    return fmax(work.bytes_moved / MAX_BYTES, work.flops / MAX_FLOPS);
}

/* 0 at the limit. */
static int64_t next_size(const struct race_key *like, int64_t size)
{
    if (size == 0) {
        for (size = 1;
             size < like->size && share_of_maximum(*like, 2 * size) < FIRST_BYTES / MAX_BYTES;)
            size *= 2;
        return share_of_maximum(*like, size) <= 1 ? size : 0;
    }
    for (int64_t step = STEP; step > 1; step /= 2)
        if (size <= MAX_SIZE / step && share_of_maximum(*like, step * size) <= 1)
            return step * size;
    return 0;
}

static bool gpu_has_won(const struct session *session, const struct race_key *key)
{
    const struct race *race = record_find(&session->record, key, 0);
    const enum winner plain = race != NULL ? race_verdict(race, PLAIN_BACKEND).winner : WINNER_CPU;
    return (plain == WINNER_GPU || plain == WINNER_UNMEASURED) &&
           race_verdict(race, BEST_BACKEND).winner == WINNER_GPU;
}

/* A new size of the curve's class near `size`. With a recording, one that it has is preferred,
 * since estimates can be too rough to name a winner; otherwise one that it covers. */
static bool race_at(const struct session *session, const struct race_key *like, int64_t size,
                    int64_t after, struct race_key *key)
{
    const struct size_request near = {like, (double)size, 1.4, after, MAX_SIZE, .max_step = size};
    struct size_request recorded = near;
    recorded.reach = sqrt(STEP);
    recorded.recorded = &session->recording.record;
    if (session_is_recorded(session) && race_near(&recorded, key) &&
        share_of_maximum(*key, key->size) <= 1)
        return true;
    return race_near(&near, key) && session_covers(session, key);
}

/* The last attempt at the question, if it is of this problem and was timed as the search's races
 * are. */
static const struct race *reusable_race(const struct session *session, const struct race_key *key)
{
    const struct race *race = record_find_same(&session->record, key);
    return race == NULL || race_deadline_s(race) > 0 ? NULL
                                                     : record_find(&session->record, &race->key, 0);
}

static xo_status add_race(const struct exploration *exploration, struct sweep *sweep,
                          const struct race_key *key)
{
    const struct race *reusable = reusable_race(exploration->session, key);
    APPEND(sweep->races, sweep->race_count, *key);
    return reusable != NULL ? session_copy_race(exploration->session, reusable->key, key)
                            : measure_until(exploration->session, sweep, exploration->deadline_s);
}

/* Races ever larger sizes of each curve, until the GPU has won one that is at least the question's.
 */
static xo_status race_upwards(const struct exploration *exploration,
                              const struct crossover_search *search, struct sweep *sweep)
{
    bool is_open[MAX_SEARCHES] = {search->count > 0, search->count > 1};
    int64_t reached[MAX_SEARCHES] = {0};
    for (int64_t size = 0;
         (is_open[0] || is_open[1]) && (size = next_size(search->like, size)) > 0;) {
        for (size_t i = 0; i < MAX_SEARCHES; i++) {
            struct race_key key;
            if (!is_open[i] ||
                !race_at(exploration->session, &search->like[i], size, reached[i], &key))
                continue;
            if (host_now_s() > exploration->deadline_s)
                return xo_ok();
            XO_TRY(add_race(exploration, sweep, &key));
            reached[i] = key.size;
            is_open[i] =
                key.size < search->like[i].size || !gpu_has_won(exploration->session, &key);
        }
    }
    return xo_ok();
}

static bool has_clear_winner(const struct curve *curve, size_t index)
{
    return !is_undecided(winner_at(curve, index, PLAIN_BACKEND)) &&
           is_decisive(winner_at(curve, index, BEST_BACKEND));
}

/* Whether the curve has neither the size, nor clear winners on both sides of it. */
static bool leaves_open(const struct curve *curve, int64_t size)
{
    const size_t above = curve_races_below(curve, size);
    if (above == curve->race_count)
        return true;
    return curve->races[above]->key.size != size &&
           (above == 0 || !has_clear_winner(curve, above - 1) || !has_clear_winner(curve, above));
}

static bool has_same_winner(const struct race *a, const struct race *b, const char *backend)
{
    const enum winner winner = race_verdict(a, backend).winner;
    return is_decisive(winner) && winner == race_verdict(b, backend).winner;
}

bool can_extend_curve(const struct curve *curve, int64_t size, const struct race *race)
{
    const struct race *last = curve->races[curve->race_count - 1];
    return size <= STEP * last->key.size ||
           (race != NULL && !has_same_winner(last, race, PLAIN_BACKEND) &&
            !has_same_winner(last, race, BEST_BACKEND));
}

/* Adds the question's size to a curve that says nothing of it, as when time or a recording ends. */
static xo_status add_own_size(const struct exploration *exploration,
                              const struct crossover_search *search, size_t index,
                              struct sweep *sweep)
{
    const struct session *session = exploration->session;
    const struct race_key *own = &search->like[index];
    struct curves curves = curves_of(&session->record);
    const struct curve *curve = searched_curve(&curves, search, index);
    const struct race *reused = reusable_race(session, own);
    const bool is_needed = curve != NULL && leaves_open(curve, own->size) &&
                           can_extend_curve(curve, own->size, reused);
    curves_release(&curves);
    const bool is_affordable = host_now_s() < exploration->deadline_s &&
                               share_of_maximum(*own, own->size) <= 1 &&
                               session_covers(session, own);
    return is_needed && (is_affordable || reused != NULL) ? add_race(exploration, sweep, own)
                                                          : xo_ok();
}

xo_status search_crossovers(const struct exploration *exploration, struct crossover_search *search)
{
    const struct race_key *asked = &exploration->question->races[0];
    const struct race *race = record_find(&exploration->session->record, asked, 0);
    *search = (struct crossover_search){.like = {*asked}};
    TEXT_SET(search->like[0].sweep, "crossover");
    if (race_verdict(race, BEST_BACKEND).winner == WINNER_UNMEASURED || asked->problem.rank == 0 ||
        make_scalable(&search->like[0]).code != XO_OK)
        return xo_ok();
    search->like[1] = search->like[0];
    search->count = keep_more_resident(&search->like[1]) ? 2 : 1;

    struct sweep sweep = {.policy = exploration->question->policy};
    if (sweep.policy.purpose == PURPOSE_VERDICT)
        sweep.policy.purpose = PURPOSE_CROSSOVER;
    sweep.policy.refines = false;
    sweep.policy.skips_confirming = true;
    xo_status status = race_upwards(exploration, search, &sweep);
    for (size_t i = 0; status.code == XO_OK && i < search->count; i++)
        status = add_own_size(exploration, search, i, &sweep);
    search->is_located = host_now_s() < exploration->deadline_s;
    sweep.policy.refines = true;
    sweep.policy.skips_confirming = false;
    if (status.code == XO_OK && search->is_located && sweep.race_count > 0)
        status = measure_until(exploration->session, &sweep, exploration->deadline_s);
    free(sweep.races);
    return status;
}

const struct curve *searched_curve(const struct curves *curves,
                                   const struct crossover_search *search, size_t index)
{
    for (size_t i = 0; index < search->count && i < curves->count; i++)
        if (compare_curves(curve_key(&curves->items[i]), &search->like[index]) == 0)
            return &curves->items[i];
    return NULL;
}
