#include "cli/measuring.h"

#include "config/spellings.h"
#include "output/progress.h"
#include "output/wording.h"
#include "session/device.h"
#include "worker/requests.h"

xo_status config_from_flags(const struct invocation *invocation, const char *name,
                            struct config *config)
{
    XO_TRY(config_add_sweep(config, name, name));
    struct section *section = &config->sweeps[0].typed;
    XO_TRY(section_set(section, "op", invocation->words[0], name));
    config->command = name;
    struct phrase shape = {""};
    for (size_t i = 1; i < invocation->word_count; i++)
        phrase_join(&shape, " ", invocation->words[i]);
    if (invocation->word_count > 1)
        XO_TRY(section_set(section, "shape",
                           invocation->word_count > 2 ? shape.text : invocation->words[1], name));
    for (size_t i = 0; i < invocation->flag_count; i++) {
        const struct given_flag *flag = &invocation->flags[i];
        if (word_index(option_names().text, flag->name.text) >= 0)
            XO_TRY(section_set(section, flag->name.text, flag->value, "the command line"));
    }
    const struct typed_value *shapes = &section->value[OPTION_SHAPE];
    if (shapes->text != NULL)
        XO_TRY(status_at(shapes->place, status_at("shape", check_no_repeated_shape(shapes->text))));
    return config_expand(config);
}

xo_status choose_folder(const struct invocation *invocation, const char *stem, struct path *folder)
{
    const char *out = flag_value(invocation, "out");
    if (out == NULL)
        return run_folder_name_new("results", stem, folder);
    *folder = path_join("", out);
    return xo_ok();
}

json_t *resumed_manifest(const struct invocation *invocation)
{
    json_t *manifest = NULL;
    const char *folder = flag_value(invocation, "out");
    if (flag_value(invocation, "resume") != NULL && folder != NULL &&
        run_folder_kind(folder) != NULL)
        run_folder_manifest(folder, &manifest);
    return manifest;
}

static xo_status open_as_flagged(const struct invocation *invocation, const struct config *config,
                                 bool lists_all_devices, struct session *session)
{
    const char *device = flag_value(invocation, "device");
    const char *label = flag_value(invocation, "label");
    const char *gpu_from = flag_value(invocation, "gpu-from");
    struct path recording = {""};
    struct session_options options = {label != NULL ? label : "",
                                      gpu_from != NULL ? recording.text : NULL,
                                      invocation->stop_fd,
                                      &invocation->plugins,
                                      NULL,
                                      device,
                                      lists_all_devices};
    const bool requires_gpu = flag_value(invocation, "require-gpu") != NULL;
    *session = (struct session){0};
    if (requires_gpu && options.gpu_from != NULL)
        return xo_fail(XO_BAD_INPUT, "--require-gpu and --gpu-from exclude each other");
    if (device != NULL && gpu_from != NULL)
        return xo_fail(XO_BAD_INPUT, "--device and --gpu-from exclude each other");
    if (device != NULL)
        XO_TRY(status_at("--device", check_device_name(device)));
    if (gpu_from != NULL)
        XO_TRY(status_at("--gpu-from", find_recording(gpu_from, &recording)));
    json_t *resumed = resumed_manifest(invocation);
    options.resumed = resumed;
    const xo_status opened = session_open(session, &options, config);
    json_decref(resumed);
    XO_TRY(opened);
    if (device != NULL)
        XO_TRY(require_gpu(invocation, session, phrase_of("cannot use %s", device).text));
    if (requires_gpu)
        XO_TRY(require_gpu(invocation, session, "no GPU"));
    print_warnings(&invocation->err, session->manifest, "warning: ");
    return xo_ok();
}

xo_status open_session(const struct invocation *invocation, const struct config *config,
                       struct session *session)
{
    return open_as_flagged(invocation, config, false, session);
}

xo_status open_listing_session(const struct invocation *invocation, struct session *session)
{
    return open_as_flagged(invocation, NULL, true, session);
}

xo_status require_gpu(const struct invocation *invocation, const struct session *session,
                      const char *lead)
{
    const struct catalog *catalog = session_catalog(session);
    if (catalog->device_module != NO_INDEX)
        return xo_ok();
    return fail_because(invocation, EXIT_NO_GPU, phrase_of("%s: %s", lead, catalog->no_gpu_reason));
}

xo_status close_and_report(struct session *session, xo_status status,
                           const struct terminal *terminal, const struct terminal *notes)
{
    const struct run_folder folder = session->folder;
    const struct report_job job = {folder.path.text, folder.path.text, terminal, notes,
                                   REPORT_WHOLE};
    /* A process that has used a GPU takes about as long to exit as the charts take to draw. */
    worker_hang_up(&session->worker);
    status = first_failure(run_folder_close(&session->folder), status);
    if (folder.is_open)
        status = first_failure(status, write_report(&job));
    return first_failure(session_close(session), status);
}

static void show_step(void *context)
{
    struct watched_worker *watched = context;
    const struct candidate *candidate = running_candidate(watched->worker);
    watched->progress.step = phrase_of("preparing");
    if (candidate != NULL) {
        const struct measurement row = blank_row(candidate);
        watched->progress.step = candidate_words(&row);
    }
    progress_draw(&watched->progress);
}

void watch_progress(const struct invocation *invocation, struct session *session, bool is_quiet,
                    struct watched_worker *watched)
{
    *watched = (struct watched_worker){{invocation->err, .is_quiet = is_quiet}, &session->worker};
    session->observer = (struct observer){progress_starting, progress_finished, &watched->progress};
    session->worker.tick = show_step;
    session->worker.tick_context = watched;
}

void end_progress(struct session *session, struct watched_worker *watched)
{
    progress_clear(&watched->progress);
    session->observer = (struct observer){0};
    session->worker.tick = NULL;
    session->worker.tick_context = NULL;
}

xo_status measure_with_progress(const struct invocation *invocation, const struct config *config,
                                struct session *session)
{
    struct watched_worker watched;
    watch_progress(invocation, session, flag_value(invocation, "brief") != NULL, &watched);
    const xo_status status = session_measure(session, config);
    end_progress(session, &watched);
    return status;
}

xo_status check_for_faults(const struct record *record)
{
    struct curves curves = curves_of(record);
    size_t faults = 0;
    for (size_t i = 0; i < curves.race_count; i++)
        for (size_t j = 0; j < curves.all_races[i]->row_count; j++)
            faults += measurement_is_fault(&curves.all_races[i]->rows[j]);
    curves_release(&curves);
    if (faults == 0)
        return xo_ok();
    return xo_fail(XO_WRONG, "%zu candidate%s wrong, crashed or timed out; all else was measured",
                   faults, faults == 1 ? " was" : "s were");
}
