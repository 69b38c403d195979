#include "cli/measuring.h"

#include "base/units.h"
#include "output/wording.h"
#include "session/candidates.h"
#include "store/manifest.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_absent(const struct catalog *catalog, const char *module)
{
    for (int i = 0; i < catalog->module_count; i++)
        if (strcmp(catalog->modules[i].name, module) == 0)
            return catalog_fact(catalog, i, XO_ABSENT_FACT) != NULL;
    return false;
}

static bool is_any_size_covered(const struct recording *recording, const struct curve *curve)
{
    for (size_t i = 0; i < curve->race_count; i++)
        if (recording_covers(recording, &curve->races[i]->key))
            return true;
    return false;
}

static void print_planned_curve(const struct terminal *out, const struct session *session,
                                const struct curve *curve, const struct policy *policy)
{
    const struct race_key *key = curve_key(curve);
    const struct phrase subject = with_scenario(curve_words(key), key);
    print_paragraph(out, STYLE_BOLD, 0, phrase_of("[%s] %s", key->sweep, subject.text).text);
    struct phrase list = {""};
    for (size_t i = 0; key->size > 0 && i < curve->race_count; i++) {
        const bool is_shown = i < 24 || i + 1 == curve->race_count;
        if (is_shown || i == 24)
            phrase_join(&list, ", ",
                        is_shown ? phrase_of("%" PRId64, curve->races[i]->key.size).text : "…");
    }
    if (key->size > 0)
        print_paragraph(out, STYLE_PLAIN, 2, phrase_of("N = %s", list.text).text);

    struct race_request request;
    race_request_for(&(struct task){*key, policy, .attempt = 1}, session_catalog(session),
                     session->host.usable_cpus, &request);
    list.text[0] = '\0';
    for (int i = 0; i < request.count; i++)
        if (word_index(list.text, request.candidates[i].info.title) < 0 &&
            !is_absent(session_catalog(session), request.candidates[i].module))
            phrase_join(&list, ", ", request.candidates[i].info.title);
    if (session_is_recorded(session) && is_any_size_covered(&session->recording, curve))
        phrase_join(&list, ", ", "the recorded GPU rows");
    print_paragraph(out, STYLE_FAINT, 2,
                    phrase_of("backends: %s", list.text[0] ? list.text : "none here").text);
}

static struct phrase plan_words(const struct plan *plan, size_t done)
{
    static const char *const PURPOSES[] = {
        [STAGE_SWEEP] = ", before any refining or confirming",
        [STAGE_REFINE] = " to refine crossovers, and more may follow",
        [STAGE_CONFIRM] = " to confirm verdicts, and more may follow"};
    if (plan->count == 0)
        return phrase_of("The run is complete: no race remains.");
    struct phrase words = counted(plan->count, "race");
    if (done > 0)
        words = phrase_of("Races done: %zu. Next: %s", done, words.text);
    phrase_add(&words, "%s.", PURPOSES[plan->stage]);
    return words;
}

void print_plan(const struct terminal *out, const struct session *session,
                const struct config *config)
{
    const struct plan plan = plan_next(
        config, &session->record, session_is_recorded(session) ? &session->recording.record : NULL);
    struct record planned = {0};
    for (size_t i = 0; i < plan.count; i++)
        record_add(&planned, &(struct race){.key = plan.tasks[i].key});
    struct curves curves = curves_of(&planned);
    const struct machine machine = manifest_machine(session->manifest);
    print_machine(out, &machine);
    fputs(curves.count > 0 ? "\n" : "", out->out);
    for (size_t i = 0; i < curves.count; i++)
        print_planned_curve(out, session, &curves.items[i],
                            &config_sweep(config, curve_key(&curves.items[i])->sweep)->policy);
    fprintf(out->out, "\n%s Nothing was measured.\n",
            plan_words(&plan, session->record.race_count).text);
    curves_release(&curves);
    record_release(&planned);
    free(plan.tasks);
}
