#include "store/recording.h"

#include "analysis/curves.h"
#include "base/memory.h"
#include "store/manifest.h"
#include "store/recorded_keys.h"
#include "store/run_folder.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>

/* A graph saves up to about 10 µs a call, which beyond this is less than the tie band. */
static const double LAUNCH_BOUND_S = 200e-6;
static const char NO_GRAPHS_CAVEAT[] = "recorded without graphs, which may be faster";

/* Whether the sweep kept graphs out of a race that is short enough for them to matter. */
static bool lacks_graphs(const struct config *config, const struct race *race)
{
    const struct sweep *sweep = config_sweep(config, race->key.sweep);
    const struct measurement *best = race_leader(race, XO_GPU, BEST_BACKEND);
    return sweep != NULL && !(sweep->policy.launches & (1U << LAUNCH_GRAPH)) && best != NULL &&
           best->time_s.value < LAUNCH_BOUND_S;
}

static void take_gpu_rows(struct record *into, const struct race *race,
                          const struct machine *machine, const struct config *config)
{
    struct race copy = {race->key, 1, race->tie, NULL, 0};
    struct phrase origin = phrase_of("recorded on another machine: %s", machine->gpu);
    if (machine->label[0] != '\0')
        phrase_add(&origin, " (%s)", machine->label);
    const bool needs_caveat = lacks_graphs(config, race);
    for (size_t i = 0; i < race->row_count; i++) {
        struct measurement row = race->rows[i];
        TEXT_SET(row.origin, origin.text);
        if (row.status == XO_OK && row.setting.has_launch && needs_caveat)
            notes_add_caveat(&row.notes, NO_GRAPHS_CAVEAT);
        if (row.side == XO_GPU && !measurement_is_placeholder(&row))
            APPEND(copy.rows, copy.row_count, row);
    }
    if (copy.row_count > 0)
        record_add(into, &copy);
}

static xo_status take_run(struct recording *recording, const char *path, json_t *manifest,
                          const struct record *record)
{
    const struct machine machine = manifest_machine(manifest);
    if (machine.is_gpu_recorded || machine.gpu[0] == '\0')
        return xo_ok();
    const json_t *first = json_array_get(recording->manifests, 0);
    if (first != NULL && strcmp(manifest_machine(first).gpu, machine.gpu) != 0)
        return xo_fail(XO_BAD_INPUT, "%.200s is of a %s, and the runs beside it of a %s; name one",
                       path, machine.gpu, manifest_machine(first).gpu);
    json_array_append(recording->manifests, manifest);
    struct config config = run_folder_config(path);
    struct curves curves = curves_of(record);
    for (size_t i = 0; i < curves.race_count; i++)
        take_gpu_rows(&recording->record, curves.all_races[i], &machine, &config);
    config_release(&config);
    curves_release(&curves);
    return xo_ok();
}

static xo_status read_run(struct recording *recording, const char *path)
{
    json_t *manifest = NULL;
    struct record record = {0};
    xo_status status = run_folder_read(path, &manifest, &record);
    if (status.code == XO_OK)
        status = take_run(recording, path, manifest, &record);
    record_release(&record);
    json_decref(manifest);
    return status;
}

static bool is_run(const char *path)
{
    return path_exists(path_join(path, MEASUREMENTS_FILE).text);
}

static xo_status read_runs_within(struct recording *recording, const char *path)
{
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, NULL, alphasort);
    xo_status status = count >= 0 ? xo_ok() : file_failure(XO_BAD_INPUT, "read", path);
    for (int i = 0; i < count; i++) {
        const struct path run = path_join(path, entries[i]->d_name);
        if (status.code == XO_OK && entries[i]->d_name[0] != '.' && is_run(run.text))
            status = read_run(recording, run.text);
        free(entries[i]);
    }
    free(entries);
    return status;
}

xo_status recording_read(struct recording *recording, const char *path)
{
    recording->manifests = json_array();
    XO_TRY(is_run(path) ? read_run(recording, path) : read_runs_within(recording, path));
    if (recording->record.race_count == 0)
        return xo_fail(XO_BAD_INPUT, "%s holds no run that measured a GPU", path);
    return xo_ok();
}

void recording_release(struct recording *recording)
{
    record_release(&recording->record);
    json_decref(recording->manifests);
}

static void add_allowed_rows(struct race *race, const struct race *recorded,
                             const struct policy *policy)
{
    for (const struct measurement *row = recorded->rows; row < recorded->rows + recorded->row_count;
         row++)
        if (policy_allows(policy, row->backend, &row->setting) && race_row(race, row) == NULL)
            APPEND(race->rows, race->row_count, *row);
}

/* Races at one distance keep the order of the record. */
static int by_distance(const void *left, const void *right, void *wanted)
{
    const struct race *a = *(const struct race *const *)left,
                      *b = *(const struct race *const *)right;
    const double from_a = problem_distance(&a->key.problem, wanted);
    const double from_b = problem_distance(&b->key.problem, wanted);
    return from_a != from_b ? ORDER(from_a, from_b) : ORDER(a, b);
}

static struct neighbours neighbours_of(const struct record *record, const struct race_key *key)
{
    const struct neighbours neighbours = races_agreeing(record, key, RECORDED_KEY_COUNT);
    xo_problem wanted = key->problem;
    qsort_r(neighbours.races, neighbours.count, sizeof(const struct race *), by_distance, &wanted);
    return neighbours;
}

static bool has_group_of(const struct race *race, size_t row_count, const struct measurement *like)
{
    for (size_t i = 0; i < row_count; i++)
        if (is_same_group(&race->rows[i], like))
            return true;
    return false;
}

/* A recorded race lacks the settings that were slower nearby. They stay out, so that no estimate
 * displaces a measured time of its backend. Only a whole backend, or the plain call, is filled in.
 */
static void add_estimates(struct race *race, const struct neighbours *neighbours,
                          const struct policy *policy)
{
    struct race candidates = {0};
    for (size_t i = 0; i < neighbours->count; i++)
        add_allowed_rows(&candidates, neighbours->races[i], policy);
    const size_t recorded_count = race->row_count;
    struct measurement row;
    for (size_t i = 0; i < candidates.row_count; i++)
        if (!has_group_of(race, recorded_count, &candidates.rows[i]) &&
            interpolate_row(&race->key, neighbours, &candidates.rows[i], &row))
            APPEND(race->rows, race->row_count, row);
    free(candidates.rows);
}

static bool has_row_like(const struct race *race, const struct measurement *like)
{
    for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++)
        if (strcmp(row->backend, like->backend) == 0 &&
            row->setting.transfer == like->setting.transfer)
            return true;
    return false;
}

/* Of all the sweeps that have the problem. NULL if none has a time that the policy allows. */
static const struct measurement *fastest_at(const xo_problem *problem,
                                            const struct neighbours *neighbours,
                                            const struct policy *policy)
{
    const struct measurement *fastest = NULL;
    for (size_t i = 0; i < neighbours->count; i++) {
        const struct race *race = neighbours->races[i];
        if (compare_problems(&race->key.problem, problem) != 0)
            continue;
        for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++)
            if (row->status == XO_OK && policy_allows(policy, row->backend, &row->setting) &&
                (fastest == NULL || row->time_s.value < fastest->time_s.value))
                fastest = row;
    }
    return fastest;
}

/* The GPU looks slower than it may be where a neighbour's fastest candidate has no estimate. */
static void note_missing_leader(struct race *race, const struct neighbours *neighbours,
                                const struct policy *policy)
{
    const struct enclosure around = enclose_problem(&race->key.problem, neighbours);
    for (size_t i = 0; i < around.count; i++) {
        const struct race *corner = neighbours->races[around.corner[i]];
        const struct measurement *leader = fastest_at(&corner->key.problem, neighbours, policy);
        if (leader == NULL || has_row_like(race, leader))
            continue;
        const struct phrase caveat =
            phrase_of("%s%s, the fastest at %s, cannot be estimated here", leader->info.title,
                      leader->setting.transfer == TRANSFER_MAPPED ? " on mapped memory" : "",
                      shape_text(&corner->key.problem).text);
        for (size_t j = 0; j < race->row_count; j++)
            notes_add_caveat(&race->rows[j].notes, caveat.text);
        return;
    }
}

/* Another sweep may have raced the graph that the row's own sweep left out. */
static bool misses_graph(const struct race *race, const char *backend, const struct policy *policy)
{
    for (const struct measurement *row = race->rows; row < race->rows + race->row_count; row++)
        if (strcmp(row->backend, backend) == 0 && row->setting.launch == LAUNCH_GRAPH &&
            row->status == XO_OK)
            return false;
    return (policy->launches & (1U << LAUNCH_GRAPH)) != 0;
}

/* Where several sweeps have the race, each candidate comes from the sweep of the same name, or else
 * from the first that has it. The caller frees the rows. */
static struct race gpu_race(const struct record *record, const struct race_key *key,
                            const struct policy *policy)
{
    struct race race = {.key = *key};
    const struct neighbours neighbours = neighbours_of(record, key);
    const struct race *same_name = record_find(record, key, 0);
    if (same_name != NULL)
        add_allowed_rows(&race, same_name, policy);
    for (const struct race *same = NULL; (same = record_next_same(record, key, same)) != NULL;)
        add_allowed_rows(&race, same, policy);
    /* These differ at most in a kind of host memory that the GPU does not touch. */
    for (size_t i = 0; i < neighbours.count; i++)
        if (compare_problems(&neighbours.races[i]->key.problem, &key->problem) == 0)
            add_allowed_rows(&race, neighbours.races[i], policy);
    const bool is_recorded = race.row_count > 0;
    add_estimates(&race, &neighbours, policy);
    for (struct measurement *row = race.rows; row < race.rows + race.row_count; row++)
        if (!misses_graph(&race, row->backend, policy))
            notes_remove_caveat(&row->notes, NO_GRAPHS_CAVEAT);
    if (!is_recorded)
        note_missing_leader(&race, &neighbours, policy);
    free(neighbours.races);
    return race;
}

bool recording_covers(const struct recording *recording, const struct race_key *key)
{
    const struct policy everything = {.launches = ~0U, .transfers = ~0U};
    const struct race race = gpu_race(&recording->record, key, &everything);
    free(race.rows);
    return race.row_count > 0;
}

void recording_add_rows(const struct recording *recording, const struct policy *policy,
                        struct race *race)
{
    const struct race gpu = gpu_race(&recording->record, &race->key, policy);
    for (size_t i = 0; i < gpu.row_count; i++) {
        struct measurement *row = &gpu.rows[i];
        /* Misses of another deadline say nothing about this one. */
        if (strcmp(number_text(row->deadline_s).text, number_text(policy->deadline_s).text) != 0)
            row->deadline_s = row->misses = NAN;
        APPEND(race->rows, race->row_count, *row);
    }
    free(gpu.rows);
    if (gpu.row_count > 0)
        return;
    const struct phrase why = recording_covers(recording, &race->key)
                                  ? phrase_of("no recorded GPU candidate is among those allowed")
                                  : why_not_recorded(&recording->record, &race->key);
    race_add_placeholder(race, XO_GPU, xo_fail(XO_UNSUPPORTED, "%.500s", why.text));
}
