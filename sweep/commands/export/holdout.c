#include "commands/export/holdout.h"

#include "base/memory.h"
#include "base/random.h"
#include "config/key_parser.h"
#include "ops/fft_classes.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_DRAWS = 16, MAX_STEPS = 1024 };
/* How far a drawn size may move to an acceptable one. More would crowd the range's ends. */
static const double MAX_SHIFT = 0.1;

enum zone { ZONE_NEAR, ZONE_FAR, ZONE_ANY };

struct sampler {
    const struct decision *decision;
    uint64_t random;
    struct size_pair least, most;
    struct size_pair *points;
    size_t count;
};

static int64_t draw_between(uint64_t *random, int64_t least, int64_t most)
{
    if (least >= most)
        return least;
    const double share = (double)(random_next(random) >> 11) / 0x1p53;
    return llround((double)least * pow((double)most / (double)least, share));
}

static bool is_seen(const struct sampler *sampler, struct size_pair point)
{
    const struct decision *decision = sampler->decision;
    for (size_t i = 0; i < sampler->count; i++)
        if (sampler->points[i].size == point.size && sampler->points[i].size2 == point.size2)
            return true;
    for (const struct curve *curve = decision->curves;
         curve < decision->curves + decision->curve_count; curve++)
        for (size_t i = 0; curve_key(curve)->size2 == point.size2 && i < curve->race_count; i++)
            if (curve->races[i]->key.size == point.size)
                return true;
    return false;
}

static bool is_acceptable(const struct sampler *sampler, struct size_pair point, int size_class,
                          enum zone zone)
{
    const struct decision *decision = sampler->decision;
    struct race_key key = *decision_key(decision);
    return point.size >= sampler->least.size && point.size <= sampler->most.size &&
           decision_class(decision, point.size, point.size2) == size_class &&
           (zone == ZONE_ANY ||
            is_near_crossover(decision, point.size, point.size2) == (zone == ZONE_NEAR)) &&
           !is_seen(sampler, point) && key_resize(&key, point.size, point.size2).code == XO_OK;
}

/* Each of the class's crossovers is as likely as the others. NULL if it has none. */
static const struct size_span *draw_crossover(struct sampler *sampler, int size_class)
{
    const struct decision *decision = sampler->decision;
    const struct size_span *drawn = NULL;
    for (size_t i = 0, found = 0; i < decision->span_count; i++)
        if (decision->spans[i].size_class == size_class &&
            ends_in_crossover(decision, &decision->spans[i]) &&
            random_next(&sampler->random) % ++found == 0)
            drawn = &decision->spans[i];
    return drawn;
}

static bool try_drawing(struct sampler *sampler, int size_class, enum zone zone)
{
    struct size_pair least = sampler->least, most = sampler->most, start;
    if (zone == ZONE_NEAR) {
        const struct size_span *span = draw_crossover(sampler, size_class);
        if (span == NULL)
            return false;
        least = (struct size_pair){(span->size_to + 1) / 2, span->size2_from};
        most = (struct size_pair){2 * span->size_to, span->size2_to};
    }
    start.size = draw_between(&sampler->random, least.size, most.size);
    start.size2 = draw_between(&sampler->random, least.size2, most.size2);
    const double steps = fmin(MAX_STEPS, 2 * (1 + MAX_SHIFT * (double)start.size));
    for (int i = 0; i <= (int)steps; i++) {
        const struct size_pair point = {start.size + (i % 2 == 0 ? i / 2 : -(i + 1) / 2),
                                        start.size2};
        if (is_acceptable(sampler, point, size_class, zone)) {
            sampler->points[sampler->count++] = point;
            return true;
        }
    }
    return false;
}

/* `*next_class` is the class to try first, and moves on past the one that had a size left. */
static bool draw_in(struct sampler *sampler, enum zone zone, int *next_class)
{
    const int classes = sampler->decision->class_rule == CLASS_RULE_FFT ? FFT_CLASS_COUNT : 1;
    for (int i = 0; i < classes; i++) {
        const int size_class = (*next_class)++ % classes;
        for (int draw = 0; draw < MAX_DRAWS * (zone == ZONE_ANY ? MAX_DRAWS : 1); draw++)
            if (try_drawing(sampler, size_class, zone))
                return true;
    }
    return false;
}

size_t draw_holdout(const struct decision *decision, uint64_t seed, struct size_pair *points,
                    size_t count)
{
    const struct curve *first = decision->curves, *last = first + decision->curve_count - 1;
    struct sampler sampler = {.decision = decision,
                              .random = random_branch(seed, text_hash(0, decision->name)),
                              .least = {INT64_MAX, curve_key(first)->size2},
                              .most = {0, curve_key(last)->size2},
                              .points = points};
    for (const struct curve *curve = first; curve <= last; curve++) {
        sampler.least.size = MIN(sampler.least.size, curve_key(curve)->size);
        sampler.most.size = MAX(sampler.most.size, curve->races[curve->race_count - 1]->key.size);
    }
    int next_classes[] = {[ZONE_NEAR] = 0, [ZONE_FAR] = 0};
    while (sampler.count < count) {
        const enum zone zone = sampler.count % 2 == 0 ? ZONE_NEAR : ZONE_FAR;
        if (!draw_in(&sampler, zone, &next_classes[zone]) &&
            !draw_in(&sampler, ZONE_ANY, &next_classes[zone]))
            break;
    }
    return sampler.count;
}

/* Those of the points that have the first one's P. The caller frees the text. */
static char *sizes_text(const struct size_pair *points, size_t count)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = required(open_memstream(&text, &bytes));
    for (size_t i = 0; i < count; i++)
        if (points[i].size2 == points[0].size2)
            fprintf(out, "%s%" PRId64, i > 0 ? ", " : "", points[i].size);
    fclose(out);
    return required(text);
}

/* What differs from the original sweep; empty for the rest. */
static struct phrase overriding_value(const struct race_key *key, int id, int64_t size2)
{
    if (id >= OPTION_FIRST_AXIS && id < OPTION_FIRST_AXIS + AXIS_COUNT)
        return AXES[id - OPTION_FIRST_AXIS].text(&key->scenario);
    const struct phrase values[OPTION_COUNT] = {
        [OPTION_OP] = phrase_of("%s", key->problem.op),
        [OPTION_TYPE] = word_at(TYPE_WORDS, (int)key->problem.type),
        [OPTION_VARIANT] = phrase_of("%s", key->problem.variant),
        [OPTION_SHAPE] = phrase_of("%s", key->shape_pattern),
        [OPTION_BATCH] = phrase_of("%s", key->batch_pattern),

        [OPTION_SIZES2] = phrase_of("%.0" PRId64, size2),
        [OPTION_REFINE] = {"no"},
    };
    return id == OPTION_TYPE && key->problem.type == XO_UNTYPED ? phrase_of("%s", "") : values[id];
}

static xo_status fill_sweep(struct sweep *sweep, const struct config *original,
                            const struct race_key *key, enum candidate_limit limit,
                            const char *backends, const char *sizes, int64_t size2)
{
    const struct sweep *original_sweep = config_sweep(original, key->sweep);
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct phrase own = overriding_value(key, id, size2);
        const char *text = id == OPTION_SIZES ? sizes : id == OPTION_BACKENDS ? backends : own.text;
        if (limit == LIMIT_PLAIN_CALLS && (id == OPTION_LAUNCH || id == OPTION_TRANSFER))
            text = id == OPTION_LAUNCH ? "stream" : "copy";
        if (text[0] == '\0' && id >= OPTION_BACKENDS)
            text = config_value(original, original_sweep, (enum option_id)id).text;
        if (text[0] != '\0')
            XO_TRY(section_set(&sweep->typed, option_at(id).name, text, sweep->place));
    }
    return xo_ok();
}

static struct phrase timed_backends(const struct decision *decision)
{
    struct phrase list = {""};
    for (size_t i = 0; i < decision->curve_count; i++)
        for (xo_side side = XO_CPU; side <= XO_GPU; side++) {
            const struct backend_names names = curve_backends(&decision->curves[i], side);
            for (size_t j = 0; j < names.count; j++)
                phrase_join(&list, ", ",
                            word_index(list.text, names.name[j]) < 0 ? names.name[j] : "");
        }
    return list;
}

xo_status add_holdout_sweeps(struct config *config, const struct config *original,
                             const struct decision *decision, enum candidate_limit limit,
                             const struct size_pair *points, size_t count)
{
    const struct race_key *key = decision_key(decision);
    if (config_sweep(original, key->sweep) == NULL)
        return xo_fail(XO_BAD_INPUT,
                       "the run's config.ini does not read, or lacks [%s], so how it was measured "
                       "is not known; a plug-in's operation needs its --plugin",
                       key->sweep);
    const struct phrase backends =
        limit != LIMIT_NONE ? timed_backends(decision) : phrase_of("%s", "");
    /* A sweep multiplies its N by its P, so each P needs one of its own. */
    for (size_t i = 0; i < count; i++) {
        const int64_t size2 = points[i].size2;
        const struct phrase name =
            phrase_of("%s%s%.0" PRId64, decision->name, size2 > 0 ? "-" : "", size2);
        if (config_sweep(config, name.text) != NULL)
            continue;
        XO_TRY(config_add_sweep(config, name.text, name.text));
        char *sizes = sizes_text(&points[i], count - i);
        const xo_status status = fill_sweep(&config->sweeps[config->sweep_count - 1], original, key,
                                            limit, backends.text, sizes, size2);
        free(sizes);
        XO_TRY(status);
    }
    return xo_ok();
}
