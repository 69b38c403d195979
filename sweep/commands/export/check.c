/* `export --check`: races sizes that the run did not, and says what following its header costs. */
#include "commands/export/export.h"

#include "base/json.h"
#include "base/units.h"
#include "store/manifest.h"

#include <stdlib.h>

enum { DEFAULT_COUNT = 50 };

struct check {
    const struct invocation *invocation;
    const struct export_subject *subject;
    struct config config;
    struct session session;
    xo_status same_machine; /* of this machine and the run's */
};

static void warn(const struct check *check, struct phrase text)
{
    print_paragraphf(&check->invocation->err, STYLE_PLAIN, 0, "warning: %s", text.text);
}

static xo_status plan_check(struct check *check, const struct config *original)
{
    const char *count_text = flag_value(check->invocation, "count");
    const char *seed_text = flag_value(check->invocation, "seed");
    const struct export_subject *subject = check->subject;
    int64_t count = DEFAULT_COUNT;
    struct draft seeded = {0};
    if (count_text != NULL)
        XO_TRY(status_at("--count", parse_count(count_text, MAX_HOLDOUT, &count)));
    XO_TRY(status_at("--seed", option_apply(OPTION_SEED, &seeded, seed_text ? seed_text : "1")));
    for (size_t i = 0; i < subject->decisions.count; i++) {
        const struct decision *decision = &subject->decisions.items[i];
        struct size_pair points[MAX_HOLDOUT];
        const size_t found = decision->variable_count > 0 && decision->span_count > 0
                                 ? draw_holdout(decision, seeded.policy.seed, points, (size_t)count)
                                 : 0;
        XO_TRY(
            add_holdout_sweeps(&check->config, original, decision, subject->limit, points, found));
        if (found < (size_t)count)
            warn(check, phrase_of("%s has %s to check", function_name(subject, decision).text,
                                  counted(found, "new size").text));
    }
    if (check->config.sweep_count == 0)
        return xo_fail(XO_BAD_INPUT, "nothing to check: that takes a range of sizes, with times on "
                                     "both sides and gaps between them");
    return config_expand(&check->config);
}

/* Another machine gets only a warning: whether the header holds there is worth knowing. */
static xo_status open_check(struct check *check)
{
    const json_t *original_manifest = check->subject->manifest;
    const char *folder = flag_value(check->invocation, "out");
    XO_TRY(open_session(check->invocation, &check->config, &check->session));
    XO_TRY(require_gpu(check->invocation, &check->session,
                       "--check measures both sides, and there is no GPU"));
    struct differences differences = {0};
    manifest_differences(&differences, original_manifest, check->session.manifest);
    check->same_machine = manifest_machine(original_manifest).is_gpu_recorded
                              ? xo_fail(XO_BAD_INPUT, "its GPU times were recorded elsewhere")
                              : differences_status(&differences);
    check->same_machine = status_at("this machine is not the run's", check->same_machine);
    if (check->same_machine.code != XO_OK) {
        warn(check, phrase_of("%s", check->same_machine.message));
        manifest_add_warning(check->session.manifest, check->same_machine.message);
    }
    return folder != NULL ? session_store_in(&check->session, folder, false, &check->config)
                          : xo_ok();
}

static void print_opening(const struct check *check)
{
    const struct terminal *out = &check->invocation->out;
    print_machine_of(out, check->session.manifest);
    print_run_warnings(out, check->session.manifest);
    print_paragraph(out, STYLE_FAINT, 0,
                    "The sizes below were not in the run. Time lost is how much longer a choice "
                    "takes than the fastest candidate at that size. Choosing a side, CPU or GPU, "
                    "counts as choosing its fastest candidate.");
}

static void report_regrets(const struct check *check, bool wants_json)
{
    const struct export_subject *subject = check->subject;
    struct curves holdout = curves_of(&check->session.record);
    json_t *functions = json_array();
    if (!wants_json)
        print_opening(check);
    for (size_t i = 0; i < subject->decisions.count; i++) {
        const struct regret regret = regret_of(&subject->decisions.items[i], &holdout);
        const bool was_raced = regret.trial_count + regret.lost_count > 0;
        if (was_raced && wants_json)
            json_array_append_new(functions, regret_json(subject, &regret));
        else if (was_raced)
            print_regret(&check->invocation->out, subject, &regret);
        free(regret.trials);
    }
    json_t *json = json_pack("{s:O, s:b, s:o}", "manifest", check->session.manifest, "same_machine",
                             check->same_machine.code == XO_OK, "functions", functions);
    if (wants_json)
        write_json(check->invocation->out.out, json);
    json_decref(json);
    curves_release(&holdout);
}

static xo_status measure(struct check *check, bool wants_json)
{
    XO_TRY(open_check(check));
    /* Sizes are raced in rising order, so a check that was cut short would favour the header. */
    XO_TRY(measure_with_progress(check->invocation, &check->config, &check->session));
    report_regrets(check, wants_json);
    return check_for_faults(&check->session.record);
}

xo_status check_export(const struct invocation *invocation, const struct export_subject *subject,
                       const struct config *original, bool wants_json)
{
    struct check check = {.invocation = invocation, .subject = subject};
    xo_status status = plan_check(&check, original);
    if (status.code == XO_OK)
        status = measure(&check, wants_json);
    fflush(invocation->out.out);
    config_release(&check.config);
    return close_and_report(&check.session, status, NULL, &invocation->err);
}
