#include "cli/measuring.h"

#include "report/summary.h"
#include "report/wording.h"
#include "session/candidates.h"
#include "store/manifest.h"

#include <inttypes.h>

static void print_planned_curve(const struct terminal *out, const struct session *session,
                                const struct curve *curve, const struct policy *policy)
{
    const struct race_key *key = curve_key(curve);
    struct phrase subject = phrase_of("[%s] %s", key->sweep, curve_words(key).text), list = {""};
    phrase_join(&subject, ", ", scenario_words(key).text);
    print_paragraph(out, STYLE_BOLD, 0, subject.text);
    for (size_t i = 0; key->size > 0 && i < curve->race_count; i++) {
        const bool is_shown = i < 24 || i + 1 == curve->race_count;
        if (is_shown || i == 24)
            phrase_join(&list, ", ",
                        is_shown ? phrase_of("%" PRId64, curve->races[i]->key.size).text : "…");
    }
    if (key->size > 0)
        print_paragraph(out, STYLE_PLAIN, 2, phrase_of("N = %s", list.text).text);

    struct order order;
    order_for(&(struct task){*key, policy, .attempt = 1}, session_catalog(session),
              session->host.usable_cpus, &order);
    list.text[0] = '\0';
    for (int i = 0; i < order.count; i++)
        if (word_index(list.text, backend_title(order.candidates[i].backend)) < 0)
            phrase_join(&list, ", ", backend_title(order.candidates[i].backend));
    if (session_is_recorded(session))
        phrase_join(&list, ", ", "the recorded GPU rows");
    print_paragraph(out, STYLE_FAINT, 2,
                    phrase_of("backends: %s", list.text[0] ? list.text : "none here").text);
}

static void print_plan(const struct terminal *out, const struct session *session,
                       const struct config *config)
{
    struct record planned = {0};
    for (size_t i = 0; i < config->sweep_count; i++)
        for (size_t j = 0; j < config->sweeps[i].race_count; j++)
            record_add(&planned, &(struct race){.key = config->sweeps[i].races[j]});
    struct curves curves = curves_of(&planned);
    const struct machine machine = manifest_machine(session->manifest);
    print_machine(out, &machine);
    fputc('\n', out->out);
    for (size_t i = 0; i < curves.count; i++)
        print_planned_curve(out, session, &curves.items[i],
                            &config_sweep(config, curve_key(&curves.items[i])->sweep)->policy);
    fprintf(out->out, "\n%zu race%s, before any refining or confirming. Nothing was measured.\n",
            planned.race_count, planned.race_count == 1 ? "" : "s");
    curves_release(&curves);
    record_release(&planned);
}

static xo_status measure(const struct invocation *invocation, const struct config *config,
                         struct session *session, struct path *folder)
{
    XO_TRY(open_session(invocation, config, session));
    if (flag_value(invocation, "dry-run") != NULL) {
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
    XO_TRY(config_read(config, invocation->words[0]));
    for (size_t i = 0; i < invocation->flag_count; i++)
        if (strcmp(invocation->flags[i].name.text, "set") == 0)
            XO_TRY(config_override(config, invocation->flags[i].value));
    return config_expand(config);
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
    status = first_failure(session_close(&session), status);
    if (has_run)
        status =
            first_failure(status, report_folder(folder.text, &invocation->out, &invocation->out));
    config_release(&config);
    return status;
}

const struct command run_command = {
    .name = "run",
    .words = "CONFIG",
    .fewest_words = 1,
    .most_words = 1,
    .summary = "run a config's sweeps, and write their tables and charts under results/",
    .flags =
        (const struct flag[]){
            OUT_FLAG,
            {"set", "KEY=VALUE", "override a key in every sweep; may be repeated"},
            {"dry-run", NULL, "show the races, and measure nothing"},
            {"resume", NULL, "carry on with the run in --out, or start it if there is none"},
            MACHINE_FLAGS,
            {NULL, NULL, NULL},
        },
    .measures = true,
    .shows_config_keys = true,
    .examples = "  crossover run configs/quick.ini\n"
                "  crossover run configs/gemv.ini --set type=f64 --set sizes=64..1k --dry-run\n"
                "  crossover run configs/fft.ini --out results/my-fft --resume --label node7\n"
                "  crossover run configs/quick.ini --gpu-from results/h100\n",
    .run = run,
};
