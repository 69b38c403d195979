#include "store/recorded_keys.h"

#include "base/memory.h"
#include "ops/ops.h"

#include <inttypes.h>
#include <stdlib.h>

const char *recorded_key_name(int id)
{
    static const char *const NAMES[RECORDED_KEY_COUNT] = {[RECORDED_OP] = "op",
                                                          [RECORDED_TYPE] = "type",
                                                          [RECORDED_RANK] = "shape",
                                                          [RECORDED_VARIANT] = "variant",
                                                          [RECORDED_CLASS] = "size class"};
    return NAMES[id] != NULL ? NAMES[id] : AXES[id - RECORDED_FIRST_AXIS].name;
}

struct phrase recorded_key_text(int id, const struct race_key *key)
{
    switch (id) {
    case RECORDED_OP:
        return phrase_of("%s", key->problem.op);
    case RECORDED_TYPE:
        return word_at(TYPE_WORDS, (int)key->problem.type);
    case RECORDED_RANK:
        return phrase_of("%d-D", key->problem.rank);
    case RECORDED_VARIANT:
        return phrase_of("%s", key->problem.variant);
    case RECORDED_CLASS:
        return phrase_of("%s", key->size_class);
    default:
        return AXES[id - RECORDED_FIRST_AXIS].text(&key->scenario);
    }
}

static void keep_agreeing(struct neighbours *races, const struct race_key *wanted, int id)
{
    if (id == RECORDED_FIRST_AXIS + AXIS_MEMORY && operation_named(wanted->problem.op) != NULL &&
        operation_has_verdict(wanted->problem.op) && crossing_bytes(wanted, XO_GPU) == 0)
        return;
    const struct phrase value = recorded_key_text(id, wanted);
    size_t kept = 0;
    for (size_t i = 0; i < races->count; i++)
        if (strcmp(recorded_key_text(id, &races->races[i]->key).text, value.text) == 0)
            races->races[kept++] = races->races[i];
    races->count = kept;
}

struct neighbours races_agreeing(const struct record *record, const struct race_key *wanted,
                                 int end)
{
    struct neighbours races = neighbours_with_room(record->race_count);
    for (size_t i = 0; i < record->race_count; i++) {
        const struct race *race = &record->races[i];
        if (end == RECORDED_OP || strcmp(race->key.problem.op, wanted->problem.op) == 0)
            races.races[races.count++] = race;
    }
    for (int id = RECORDED_TYPE; id < end; id++)
        keep_agreeing(&races, wanted, id);
    return races;
}

struct phrase recorded_values(const struct neighbours *races, int id)
{
    struct phrase values = {""};
    for (size_t i = 0; i < races->count; i++) {
        const struct phrase value = recorded_key_text(id, &races->races[i]->key);
        if (word_index(values.text, value.text) < 0)
            phrase_join(&values, ", ", value.text);
    }
    return values;
}

static double batch_of(const xo_problem *problem)
{
    return (double)problem->batch;
}

static double shape_elements(const xo_problem *problem)
{
    double elements = 1;
    for (int i = 0; i < problem->rank; i++)
        elements *= (double)problem->dim[i];
    return elements;
}

struct extremes {
    const xo_problem *least, *most;
};

/* There is at least one race. */
static struct extremes extremes_of(const struct neighbours *races,
                                   double (*measure)(const xo_problem *problem))
{
    struct extremes ends = {&races->races[0]->key.problem, &races->races[0]->key.problem};
    for (size_t i = 1; i < races->count; i++) {
        const xo_problem *problem = &races->races[i]->key.problem;
        ends.least = measure(problem) < measure(ends.least) ? problem : ends.least;
        ends.most = measure(problem) > measure(ends.most) ? problem : ends.most;
    }
    return ends;
}

struct phrase recorded_batches(const struct neighbours *races)
{
    const struct extremes ends = extremes_of(races, batch_of);
    struct phrase words = phrase_of("%" PRId64, ends.least->batch);
    if (ends.most != ends.least)
        phrase_add(&words, " to %" PRId64, ends.most->batch);
    return words;
}

struct phrase recorded_shapes(const struct neighbours *races)
{
    const struct extremes ends = extremes_of(races, shape_elements);
    struct phrase words = shape_text(ends.least);
    if (ends.most != ends.least)
        phrase_join(&words, " to ", shape_text(ends.most).text);
    return words;
}

/* "fft f32 1-D c2c, data = host": the keys before `end`, less the defaults of the scenario. */
static struct phrase matched_words(const struct race_key *wanted, int end)
{
    const xo_operation *op = operation_named(wanted->problem.op);
    struct phrase words = {""};
    for (int id = 0; id < end && id < RECORDED_CLASS; id++) {
        const struct phrase value = recorded_key_text(id, wanted);
        if ((id == RECORDED_RANK && op != NULL && op->min_rank == op->max_rank) ||
            (id == RECORDED_TYPE && wanted->problem.type == XO_UNTYPED))
            continue;
        if (id < RECORDED_FIRST_AXIS)
            phrase_join(&words, " ", value.text);
        else if (id == RECORDED_FIRST_AXIS + AXIS_DATA ||
                 strcmp(value.text, AXES[id - RECORDED_FIRST_AXIS].default_value) != 0)
            phrase_add(&words, ", %s = %s", recorded_key_name(id), value.text);
    }
    return words;
}

static struct phrase missing_words(const char *name, const char *value, struct phrase matched,
                                   const char *recorded)
{
    return phrase_of("%s = %s is not recorded%s%s; recorded: %s", name, value,
                     matched.text[0] != '\0' ? " for " : "", matched.text, recorded);
}

/* The nearest smaller problem and the nearest larger one. */
static struct phrase nearest_words(const struct neighbours *races, const xo_problem *wanted)
{
    const xo_problem *nearest[2] = {NULL, NULL};
    for (size_t i = 0; i < races->count; i++) {
        const xo_problem *problem = &races->races[i]->key.problem;
        const xo_problem **best = &nearest[shape_elements(problem) * batch_of(problem) >
                                           shape_elements(wanted) * batch_of(wanted)];
        if (*best == NULL || problem_distance(problem, wanted) < problem_distance(*best, wanted))
            *best = problem;
    }
    struct phrase words = {""};
    for (size_t i = 0; i < COUNT_OF(nearest); i++) {
        if (nearest[i] != NULL)
            phrase_join(&words, " and ", shape_text(nearest[i]).text);
        if (nearest[i] != NULL && nearest[i]->batch != wanted->batch)
            phrase_add(&words, " in a batch of %" PRId64, nearest[i]->batch);
    }
    return words;
}

static bool has_equal_dimensions(const xo_problem *problem)
{
    for (int i = 1; i < problem->rank; i++)
        if (problem->dim[i] != problem->dim[0])
            return false;
    return true;
}

static bool all_have_equal_dimensions(const struct neighbours *races)
{
    for (size_t i = 0; i < races->count; i++)
        if (!has_equal_dimensions(&races->races[i]->key.problem))
            return false;
    return true;
}

static struct phrase why_not_enclosed(const struct neighbours *races, const struct race_key *wanted)
{
    const int64_t batch = wanted->problem.batch;
    const struct extremes batches = extremes_of(races, batch_of);
    if (batch < batches.least->batch || batch > batches.most->batch)
        return missing_words("batch", phrase_of("%" PRId64, batch).text,
                             matched_words(wanted, RECORDED_KEY_COUNT),
                             recorded_batches(races).text);
    if (!has_equal_dimensions(&wanted->problem) && all_have_equal_dimensions(races))
        return phrase_of("only shapes with equal dimensions are recorded; the nearest: %s",
                         nearest_words(races, &wanted->problem).text);
    return phrase_of("this shape is not recorded, nor %s; the nearest recorded: %s",
                     enclose_problem(&wanted->problem, races).count > 0
                         ? "has one candidate a time at all the shapes around it"
                         : "does it lie between recorded shapes that are near enough",
                     nearest_words(races, &wanted->problem).text);
}

struct phrase why_not_recorded(const struct record *record, const struct race_key *wanted)
{
    struct neighbours races = races_agreeing(record, wanted, RECORDED_OP);
    struct phrase words = {""};
    for (int id = 0; id < RECORDED_KEY_COUNT && races.count > 0; id++) {
        const struct phrase values = recorded_values(&races, id);
        keep_agreeing(&races, wanted, id);
        if (races.count == 0)
            words = missing_words(recorded_key_name(id), recorded_key_text(id, wanted).text,
                                  matched_words(wanted, id), values.text);
    }
    if (races.count > 0)
        words = why_not_enclosed(&races, wanted);
    free(races.races);
    return words;
}
