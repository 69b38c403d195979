#include "commands/ask/answer.h"

#include "analysis/deadline.h"
#include "analysis/fit.h"
#include "base/json.h"
#include "ops/ops.h"
#include "output/wording.h"

#include <math.h>

/* The columns from `first` on, under the names that they have in measurements.csv. */
static json_t *columns_json(struct csv_schema schema, size_t first, const void *line)
{
    json_t *object = json_object();
    for (const struct column *column = schema.columns + first;
         column < schema.columns + schema.column_count; column++) {
        const struct phrase text = field_text(column, line);
        json_t *value = column->kind == COLUMN_COUNT || column->kind == COLUMN_NUMBER
                            ? json_loads(text.text, JSON_DECODE_ANY, NULL)
                            : json_text(text.text);
        json_object_set_new(object, column->name, value != NULL ? value : json_null());
    }
    return object;
}

static json_t *key_json(const struct race_key *key)
{
    return columns_json(key_schema(true), 0, key);
}

static json_t *candidate_json(const struct race *race, const struct measurement *row,
                              const struct limits *limits)
{
    const struct measurement_line line = {race->key, race->attempt, (int64_t)race->row_count,
                                          race->tie, *row};
    const struct share share =
        share_of_limit(race, row, crossing_bytes(&race->key, row->side), limits);
    json_t *object = columns_json(measurements_schema(), key_schema(true).column_count, &line);
    const enum deadline_result result = deadline_result_of(row);
    json_object_set_new(object, "deadline",
                        result == DEADLINE_UNTIMED
                            ? json_null()
                            : json_string(word_at(DEADLINE_WORDS, (int)result).text));
    json_object_set_new(object, "limit",
                        isnan(share.fraction)
                            ? json_null()
                            : json_pack("{s:s, s:f, s:b}", "of",
                                        word_at("host, gpu, link", (int)share.bound).text, "share",
                                        share.fraction, "in_cache", share.is_cached));
    return object;
}

static json_t *side_json(const struct measurement *row)
{
    if (row == NULL)
        return json_null();
    return json_pack("{s:o, s:o, s:f, s:o}", "backend", json_text(row->backend), "setting",
                     json_text(setting_text(&row->setting).text), "time_s", row->time_s.value,
                     "origin", json_text(row->origin));
}

static json_t *verdict_json(const struct race *race, const char *backend)
{
    const struct verdict verdict = race_verdict(race, backend);
    const struct break_even even = verdict.winner == WINNER_UNMEASURED
                                       ? (struct break_even){NAN, NAN, NAN, NAN}
                                       : break_even_of(race, &verdict);
    return json_pack("{s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "backend",
                     json_text(backend), "winner", word_at(WINNER_WORDS, (int)verdict.winner).text,
                     "speedup", json_number(verdict.speedup.value), "speedup_low",
                     json_number(verdict.speedup.low), "speedup_high",
                     json_number(verdict.speedup.high), "cpu", side_json(verdict.cpu), "gpu",
                     side_json(verdict.gpu), "cpu_once_s", json_number(even.cpu_once_s),
                     "gpu_once_s", json_number(even.gpu_once_s), "break_even_calls",
                     isfinite(even.calls) ? json_integer((json_int_t)even.calls) : json_null());
}

json_t *answer_json(const struct race *race, const struct limits *limits)
{
    json_t *verdicts = json_array(), *candidates = json_array();
    const struct curve alone = {&race, 1};
    const struct backend_names backends = curve_backends(&alone, XO_GPU);
    for (size_t i = 0; i < backends.count; i++)
        json_array_append_new(verdicts, verdict_json(race, backends.name[i]));
    for (size_t i = 0; i < race->row_count; i++)
        json_array_append_new(candidates, candidate_json(race, &race->rows[i], limits));
    struct phrase caveats = caveat_words(&alone);
    phrase_join(&caveats, ". ", fault_words(&alone).text);
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "question", key_json(&race->key),
                     "verdict", verdict_json(race, BEST_BACKEND), "plain_verdict",
                     has_plain_call(race) ? verdict_json(race, PLAIN_BACKEND) : json_null(),
                     "verdicts", verdicts, "includes", json_text(includes_words(&race->key).text),
                     "caveats", json_text(caveats.text), "candidates", candidates);
}

json_t *limits_json(const struct limits *limits)
{
    return json_pack("{s:o, s:o, s:o}", "host_gb_per_s", json_number(limits->host_gb_per_s),
                     "gpu_gb_per_s", json_number(limits->gpu_gb_per_s), "link_gb_per_s",
                     json_number(limits->link_gb_per_s));
}

json_t *what_ifs_json(const struct record *record, const struct what_if *what_ifs, size_t count)
{
    json_t *list = json_array();
    for (const struct what_if *item = what_ifs; count > 0 && item < what_ifs + count; item++) {
        const struct race *race = item->is_tried ? record_find(record, &item->key, 0) : NULL;
        json_array_append_new(
            list,
            json_pack("{s:s, s:o, s:b, s:o, s:o, s:o, s:o}", "id", item->id, "change",
                      json_text(item->change.text), "changes_winner", item->changes_winner,
                      "question", race ? key_json(&race->key) : json_null(), "verdict",
                      race ? verdict_json(race, BEST_BACKEND) : json_null(), "plain_verdict",
                      race && has_plain_call(race) ? verdict_json(race, PLAIN_BACKEND)
                                                   : json_null(),
                      "not_tried",
                      item->obstacle == OBSTACLE_NONE
                          ? json_null()
                          : json_pack("{s:o, s:s}", "what", json_text(item->untried.text), "why",
                                      word_at(OBSTACLE_WORDS, (int)item->obstacle).text)));
    }
    return list;
}

static json_t *curve_json(const struct curve *curve, const char *backend)
{
    json_t *object = key_json(curve_key(curve));
    json_object_del(object, "shape");
    json_object_del(object, "size");
    json_object_del(object, "batch");
    json_object_set_new(object, "backend", json_text(backend));
    return object;
}

void add_thresholds_json(json_t *list, const struct curve *curve)
{
    const struct backend_names backends = curve_judged_backends(curve, true);
    for (size_t j = 0; j < backends.count && operation_has_verdict(curve_key(curve)->problem.op);
         j++) {
        const struct fit fit = fit_curve(curve, backends.name[j]);
        for (size_t i = 0; i < fit.count || i == 0; i++) {
            const struct crossover crossover = crossover_or_none(&fit, i);
            json_t *object = curve_json(curve, backends.name[j]);
            json_object_update_new(
                object, json_pack("{s:o, s:o, s:o, s:s, s:o}", "crossover",
                                  json_number(crossover.size.value), "crossover_low",
                                  json_number(crossover.size.low), "crossover_high",
                                  json_number(crossover.size.high), "winner_above",
                                  word_at(WINNER_WORDS, (int)crossover.winner_above).text, "origin",
                                  json_text(origin_between(curve, backends.name[j], fit.size_from,
                                                           fit.size_to))));
            json_array_append_new(list, object);
        }
    }
}

static void add_ranges(json_t *list, const struct curve *curve, const char *backend)
{
    struct range range;
    for (size_t next = 0; curve_next_range(curve, backend, &next, &range);) {
        json_t *object = curve_json(curve, backend);
        json_object_set_new(object, "size_from", json_integer(range.size_from));
        json_object_set_new(object, "size_to", json_integer(range.size_to));
        json_object_set_new(object, "winner",
                            json_string(word_at(WINNER_WORDS, (int)range.winner).text));
        json_object_set_new(
            object, "origin",
            json_text(origin_between(curve, backend, range.size_from, range.size_to)));
        json_array_append_new(list, object);
    }
}

json_t *crossovers_json(const struct curves *curves)
{
    json_t *list = json_array();
    for (size_t i = 0; i < curves->count; i++) {
        const struct backend_names rivals = curve_judged_backends(&curves->items[i], true);
        for (size_t j = 0; j < rivals.count; j++)
            add_ranges(list, &curves->items[i], rivals.name[j]);
    }
    return list;
}
