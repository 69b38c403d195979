#include "cli/measuring.h"

#include "store/manifest.h"

#include <stdlib.h>

/* Neither locks nor repairs the folder, which a run may be writing. */
static xo_status read_progress(const char *folder, const struct config *config,
                               struct session *session)
{
    if (run_folder_kind(folder) == NULL)
        return xo_ok();
    char *text = config_text(config);
    xo_status status = run_folder_check_sameness(folder, session->manifest, text);
    if (status.code == XO_OK)
        status = run_folder_read_rows(folder, &session->record);
    free(text);
    return status_at(phrase_of("cannot resume %.200s", folder).text, status);
}

static xo_status measure(const struct invocation *invocation, const struct config *config,
                         struct session *session, struct path *folder)
{
    XO_TRY(open_session(invocation, config, session));
    if (flag_value(invocation, "dry-run") != NULL) {
        if (flag_value(invocation, "resume") != NULL)
            XO_TRY(read_progress(flag_value(invocation, "out"), config, session));
        print_plan(&invocation->out, session, config);
        return xo_ok();
    }
    const char *name = basename(invocation->words[0]);
    XO_TRY(
        choose_folder(invocation, phrase_of("%.*s", (int)strcspn(name, "."), name).text, folder));
    XO_TRY(
        session_store_in(session, folder->text, flag_value(invocation, "resume") != NULL, config));
    const xo_status status = measure_with_progress(invocation, config, session);
    if (status.code == XO_STOPPED)
        return xo_fail(XO_STOPPED,
                       "stopped; to carry on, give the same command with --resume --out %.400s",
                       folder->text);
    return first_failure(status, check_for_faults(&session->record));
}

static xo_status read_config(const struct invocation *invocation, struct config *config)
{
    if (flag_value(invocation, "resume") != NULL && flag_value(invocation, "out") == NULL)
        return xo_fail(XO_BAD_INPUT, "--resume needs --out, to name the run");
    struct path path;
    XO_TRY(find_config(invocation->words[0], &path));
    XO_TRY(config_read(config, path.text));
    json_t *resumed = resumed_manifest(invocation);
    if (resumed != NULL) {
        config->timing_method = manifest_timing_method(resumed);
        config->purpose = manifest_purpose(resumed);
    }
    json_decref(resumed);
    for (size_t i = 0; i < invocation->flag_count; i++)
        if (strcmp(invocation->flags[i].name.text, "set") == 0)
            XO_TRY(config_override(config, invocation->flags[i].value));
    return config_expand(config);
}

/* Only for a config that was recorded: another's sizes may well have no rows. */
static void suggest_recording(const struct terminal *terminal, const char *config_name)
{
    if (find_recording(phrase_of("h100/%s", config_name).text, &(struct path){""}).code == XO_OK)
        fprintf(terminal->out,
                "\nNo GPU was measured. To use the times of a recorded H100:\n"
                "  crossover run %s --gpu-from h100\n",
                config_name);
}

static xo_status run(const struct invocation *invocation)
{
    struct config config = {0};
    struct session session = {0};
    struct path folder = {""};
    xo_status status = read_config(invocation, &config);
    if (status.code == XO_OK)
        status = measure(invocation, &config, &session, &folder);
    const bool has_run = session.folder.is_open;
    const bool lacks_gpu = has_run && session_lacks_gpu(&session);
    status = first_failure(session_close(&session), status);
    const struct report_job report = {folder.text, folder.text, &invocation->out, &invocation->out,
                                      flag_value(invocation, "brief") ? REPORT_BRIEF
                                                                      : REPORT_WHOLE};
    if (has_run)
        status = first_failure(status, write_report(&report));
    if (lacks_gpu && status.code == XO_OK)
        suggest_recording(&invocation->out, invocation->words[0]);
    config_release(&config);
    return status;
}

const struct command run_command = {
    .name = "run",
    .words = "CONFIG",
    .min_words = 1,
    .max_words = 1,
    .summary = "run a config, yours or a shipped one, and write tables and charts under results/",
    .flags =
        (const struct flag[]){
            OUT_FLAG,
            {"set", "KEY=VALUE", "override a key in every sweep; may be repeated"},
            DRY_RUN_FLAG,
            BRIEF_FLAG,
            {"resume", NULL, "carry on with the run in --out, or start it if there is none"},
            MACHINE_FLAGS,
            {NULL, NULL, NULL},
        },
    .measures = true,
    .shows_config_keys = true,
    .examples = "  crossover run quick\n"
                "  crossover run gemv --set type=f64 --set sizes=64..1k --dry-run\n"
                "  crossover run my-fft.ini --out results/my-fft --resume --label node7\n"
                "  crossover run quick --gpu-from h100\n",
    .run = run,
};
