/* `ask --timers`. */
#include "cli/measuring.h"

#include "base/json.h"
#include "commands/timers/timers.h"

#include <stdlib.h>

static xo_status check_request(const struct invocation *invocation, const struct sweep *sweep)
{
    const char *out = flag_value(invocation, "out");

    if (sweep->race_count != 1)
        return xo_fail(XO_BAD_INPUT,
                       "--timers takes one problem and one scenario; give a shape, and no list");
    if (sweep->races[0].scenario.queue_depth > 0)
        return xo_fail(XO_BAD_INPUT, "--timers sets its own waits, so it takes no --calls queued");
    if (flag_value(invocation, "gpu-from") != NULL)
        return xo_fail(XO_BAD_INPUT,
                       "--timers needs a GPU of its own; `crossover report h100/questions/timers` "
                       "shows a recorded answer");
    if (out != NULL && run_folder_kind(out) != NULL)
        return xo_fail(XO_BAD_INPUT, "%s already holds a run; name another folder", out);
    return xo_ok();
}

static struct phrase gpu_libraries(const struct catalog *catalog)
{
    struct phrase names = {""};
    for (const struct catalog_backend *backend = catalog->backends;
         backend < catalog->backends + catalog->backend_count; backend++)
        if (backend->side == XO_GPU && backend->info.kind == XO_LIBRARY &&
            word_index(names.text, backend->name) < 0)
            phrase_join(&names, ", ", backend->name);
    return names;
}

static xo_status measure(const struct invocation *invocation, struct config *config,
                         struct session *session, struct timer_record *timings)
{
    XO_TRY(config_from_flags(invocation, "ask", config));
    struct sweep *sweep = &config->sweeps[0];
    XO_TRY(check_request(invocation, sweep));
    XO_TRY(open_session(invocation, config, session));
    XO_TRY(require_gpu(invocation, session, "--timers needs a GPU"));
    if (sweep->policy.backends[0] == '\0')
        TEXT_SET(sweep->policy.backends, gpu_libraries(session_catalog(session)).text);
    return session_time_calls(session, sweep, timings);
}

static void show(const struct invocation *invocation, json_t *manifest,
                 const struct timer_record *timings)
{
    if (flag_value(invocation, "json") == NULL) {
        print_machine_of(&invocation->out, manifest);
        print_timer_tables(&invocation->out, timings);
        print_timer_findings(&invocation->out, timings);
    } else {
        json_t *document =
            json_pack("{s:o, s:O}", "timers", timers_json(timings), "manifest", manifest);
        write_json(invocation->out.out, document);
        json_decref(document);
    }
    fflush(invocation->out.out);
}

static xo_status store(const char *out, const struct config *config, struct session *session,
                       const struct timer_record *timings)
{
    char *text = config_text(config);
    const xo_status status =
        run_folder_start(&session->folder, out, timers_schema(), session->manifest, text);
    free(text);
    return status.code == XO_OK ? timers_append(&session->folder, timings) : status;
}

static xo_status ask_timers(const struct invocation *invocation)
{
    struct config config = {0};
    struct session session = {0};
    struct timer_record timings = {0};
    xo_status status = measure(invocation, &config, &session, &timings);
    const char *out = flag_value(invocation, "out");
    if (timings.count > 0)
        show(invocation, session.manifest, &timings);
    if (timings.count > 0 && out != NULL)
        status = first_failure(status, store(out, &config, &session, &timings));
    free(timings.items);
    config_release(&config);
    return close_and_report(&session, status, NULL, &invocation->err);
}

const struct command_mode timers_mode = {"ask", "timers", ask_timers};
