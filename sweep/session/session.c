#include "session/session.h"

#include "base/memory.h"
#include "ops/ops.h"
#include "session/candidates.h"
#include "session/device.h"
#include "session/resources.h"
#include "session/shortlist.h"
#include "session/warnings.h"
#include "store/manifest.h"
#include "worker/requests.h"

#include <math.h>
#include <stdlib.h>

/* A run from before there were timing methods goes on without the backends that came with them. */
static void keep_resumed_modules(struct catalog *catalog, const json_t *resumed)
{
    const json_t *libraries = json_object_get(resumed, "libraries");
    for (int i = 0;
         i < catalog->module_count && manifest_timing_method(resumed) == METHOD_BARE_CALLS; i++) {
        struct catalog_module *module = &catalog->modules[i];
        if (module->is_plugin || i == catalog->device_module ||
            json_object_get(libraries, module->name) != NULL)
            continue;
        TEXT_SET(module->why_unavailable, "the resumed run began without it");
        module->is_broken = false;
        module->environment[0] = '\0';
    }
}

static double max_idle_s(const struct config *config)
{
    double idle_s = 0;
    for (size_t i = 0; config != NULL && i < config->sweep_count; i++)
        for (size_t j = 0; j < config->sweeps[i].race_count; j++)
            idle_s = fmax(idle_s, config->sweeps[i].races[j].scenario.idle_s);
    return idle_s;
}

xo_status session_open(struct session *session, const struct session_options *options,
                       const struct config *config)
{
    *session = (struct session){.host = host_describe("/")};
    if (options->gpu_from != NULL)
        XO_TRY(status_at("--gpu-from", recording_read(&session->recording, options->gpu_from)));
    XO_TRY(check_thread_limit(session->host.usable_cpus));
    XO_TRY(worker_create(&session->worker, options->stop_fd));
    struct worker_setup *setup = session->worker.setup;
    setup->max_idle_s = max_idle_s(config);
    setup->host_cache_bytes = session->host.cache_bytes;
    setup->usable_cpus = session->host.usable_cpus;

    /* Before the worker starts, whose libraries' threads spin for a while. */
    const double busy_cpus = host_busy_cpus();
    XO_TRY(request_survey(&session->worker, options->plugins, options->device,
                          options->lists_all_devices, session_is_recorded(session)));
    XO_TRY(check_address_limit(session->worker.child.pid, session->host.usable_cpus));
    struct catalog *catalog = &setup->catalog;
    /* Its threads, signal handlers and memory have no place in a process that measures. */
    if (catalog->has_idle_driver)
        worker_stop(&session->worker);
    XO_TRY(plugins_check(catalog));
    if (config != NULL)
        XO_TRY(check_backend_names(config, catalog));
    if (session_is_recorded(session) && catalog->device_module != NO_INDEX) {
        catalog->device_module = NO_INDEX;
        TEXT_SET(catalog->no_gpu_reason, "--gpu-from was given");
    }
    if (options->resumed != NULL)
        keep_resumed_modules(catalog, options->resumed);
    session->manifest =
        manifest_of(options->label, &session->host, catalog, session->recording.manifests);
    add_warnings(session->manifest, &session->host, busy_cpus, catalog, config);
    warn_of_device(session->manifest, catalog);
    note_unbuilt(session->manifest, catalog, config);
    if (options->resumed != NULL)
        manifest_follow_resumed(session->manifest, options->resumed);
    warn_of_recorded_method(session->manifest);
    return xo_ok();
}

xo_status session_store_in(struct session *session, const char *folder, bool resumes,
                           const struct config *config)
{
    char *text = config_text(config);
    const xo_status status = run_folder_open(&session->folder, folder, resumes, session->manifest,
                                             text, &session->record);
    free(text);
    session->is_resumed = session->record.race_count > 0;
    return status;
}

static bool has_side(const struct race *race, xo_side side)
{
    for (size_t i = 0; i < race->row_count; i++)
        if (race->rows[i].side == side)
            return true;
    return false;
}

/* Every side that is wanted has a row, if only to say why it has no time. */
static void complete_sides(const struct session *session, const struct policy *policy,
                           struct race *race)
{
    const struct catalog *catalog = session_catalog(session);
    const xo_status no_backend = xo_fail(XO_UNSUPPORTED, "no backend that is allowed runs it");
    if (!has_side(race, XO_CPU) && !policy->skips_side[XO_CPU] &&
        (operation_has_verdict(race->key.problem.op) || policy->skips_side[XO_GPU]))
        race_add_placeholder(race, XO_CPU, no_backend);
    if (policy->skips_side[XO_GPU])
        return;
    if (session_is_recorded(session))
        recording_add_rows(&session->recording, policy, race);
    else if (catalog->device_module == NO_INDEX)
        race_add_placeholder(race, XO_GPU, xo_fail(XO_UNSUPPORTED, "%s", catalog->no_gpu_reason));
    else if (!has_side(race, XO_GPU))
        race_add_placeholder(
            race, XO_GPU,
            first_failure(check_device_offers(catalog, policy, &race->key), no_backend));
}

static const struct race *neighbour(const struct session *session, struct race_key key,
                                    int64_t size)
{
    key.size = size;
    return record_find(&session->record, &key, 0);
}

static xo_status run_task(struct session *session, const struct task *task, int64_t process,
                          struct race *race)
{
    struct race_request request;
    race_request_for(task, session_catalog(session), session->host.usable_cpus, &request);
    if (task->below > 0)
        shortlist_between(&request, neighbour(session, task->key, task->below),
                          neighbour(session, task->key, task->above));
    if (task->attempt > 1)
        shortlist_for_repeat(&request, record_find(&session->record, &task->key, task->attempt - 1),
                             task->rivals);
    if (process != record_process(&session->record))
        worker_stop(&session->worker);
    XO_TRY(leave_out_oversized(&session->worker, &request, race));
    if (request.count > 0)
        XO_TRY(race_when_steady(&session->worker, &request, &session->record,
                                &session->repeat_budget, race));
    for (size_t i = 0; i < race->row_count; i++) {
        race->rows[i].process = process;
        note_device(session_catalog(session), &race->rows[i]);
    }
    if (task->attempt > 1)
        merge_attempts(race, &session->record);
    else
        complete_sides(session, task->policy, race);
    return session->folder.is_open ? run_folder_append(&session->folder, race) : xo_ok();
}

static xo_status run_plan(struct session *session, const struct plan *plan)
{
    const struct observer *observer = &session->observer;
    for (size_t i = 0; i < plan->count; i++) {
        const struct task *task = &plan->tasks[i];
        struct race race = {task->key, task->attempt, task->policy->tie, NULL, 0};
        if (observer->starting != NULL)
            observer->starting(observer->context, plan, i);
        const xo_status status = run_task(session, task, plan->process, &race);
        if (status.code != XO_OK) {
            free(race.rows);
            return status;
        }
        record_add(&session->record, &race);
        if (observer->finished != NULL)
            observer->finished(observer->context, &race);
    }
    return xo_ok();
}

xo_status session_measure(struct session *session, const struct config *config)
{
    const struct record *recorded =
        session_is_recorded(session) ? &session->recording.record : NULL;
    for (;; session->is_resumed = false) {
        const struct plan plan = session->is_resumed
                                     ? plan_rest(config, &session->record, recorded)
                                     : plan_next(config, &session->record, recorded);
        xo_status status = xo_ok();
        if (session->is_resumed && plan.count > 0)
            status = keep_new_warnings(session->folder.path.text, session->manifest);
        if (status.code == XO_OK)
            status = run_plan(session, &plan);
        free(plan.tasks);
        if (status.code != XO_OK || plan.count == 0)
            return status;
    }
}

xo_status session_copy_race(struct session *session, struct race_key from,
                            const struct race_key *to)
{
    const struct race *race = NULL;
    for (int attempt = 1; (race = record_find(&session->record, &from, attempt)) != NULL;
         attempt++) {
        struct race copy = {*to, attempt, race->tie, NULL, 0};
        for (size_t i = 0; i < race->row_count; i++)
            APPEND(copy.rows, copy.row_count, race->rows[i]);
        record_add(&session->record, &copy);
        if (session->folder.is_open)
            XO_TRY(run_folder_append(&session->folder, &copy));
    }
    return xo_ok();
}

xo_status session_close(struct session *session)
{
    worker_destroy(&session->worker);
    recording_release(&session->recording);
    record_release(&session->record);
    json_decref(session->manifest);
    return run_folder_close(&session->folder);
}
