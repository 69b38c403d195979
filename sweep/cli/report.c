#include "cli/measuring.h"

#include "report/charts.h"
#include "report/derived.h"
#include "report/summary.h"
#include "report/view.h"
#include "store/manifest.h"

#include <stdlib.h>

static void print_where(const struct terminal *notes, const char *folder,
                        const struct charts_outcome *charts)
{
    fprintf(notes->out, "\nRun folder: %s\n", folder);
    if (charts->lacks_gnuplot && charts->written > 0)
        fprintf(notes->out,
                "No chart is drawn, since gnuplot is not installed. Install it, then run:\n"
                "  crossover report %s\n",
                folder);
    else if (charts->first.text[0] != '\0')
        fprintf(notes->out, "Charts: %zu, as SVG and PNG. Start with %s\n", charts->written,
                charts->first.text);
}

static void print_if_unfinished(const struct terminal *terminal, const char *folder,
                                const struct record *record, const struct machine *machine)
{
    struct config config = run_folder_config(folder);
    const struct plan plan =
        plan_next(&config, record, machine->is_gpu_recorded ? &(struct record){0} : NULL);
    if (plan.count > 0)
        print_paragraph(
            terminal, STYLE_BOLD, 0,
            phrase_of(
                "This run is unfinished, so its verdicts may change: at least %zu more race%s due. "
                "`run --resume` carries on.",
                plan.count, plan.count == 1 ? " is" : "s are")
                .text);
    free(plan.tasks);
    config_release(&config);
}

/* The files come first: a reader that hangs up on the summary must not cost them. */
static xo_status report_record(const char *folder, const json_t *manifest,
                               const struct record *record, const struct terminal *terminal,
                               const struct terminal *notes)
{
    const struct machine machine = manifest_machine(manifest);
    struct curves curves = curves_of(record);
    struct charts_outcome charts = {0};
    const xo_status tables = derived_write(folder, &curves);
    const xo_status status =
        first_failure(tables, charts_write(folder, &curves, &machine, &charts));
    if (terminal != NULL) {
        print_summary(terminal, &curves, &machine);
        print_warnings(terminal, manifest, "When this was measured: ");
        print_if_unfinished(terminal, folder, record, &machine);
        fflush(terminal->out);
    }
    print_where(notes, folder, &charts);
    curves_release(&curves);
    return status;
}

static xo_status report_sweep(const char *folder, const struct terminal *terminal,
                              const struct terminal *notes)
{
    json_t *manifest = NULL;
    struct record record = {0};
    xo_status status = run_folder_read(folder, &manifest, &record);
    if (status.code == XO_OK)
        status = report_record(folder, manifest, &record, terminal, notes);
    record_release(&record);
    json_decref(manifest);
    return status;
}

static xo_status report_view(const struct view *view, const char *folder,
                             const struct terminal *terminal, const struct terminal *notes)
{
    json_t *manifest = NULL;
    void *run = NULL;
    struct album album;
    XO_TRY(run_folder_manifest(folder, &manifest));
    xo_status status = view->read(folder, manifest, &run);
    if (status.code == XO_OK)
        status = album_open(&album, folder);
    if (status.code == XO_OK) {
        struct charts_outcome charts;
        view->add_charts(&album, run);
        status = album_finish(&album, &charts);
        if (terminal != NULL) {
            const struct machine machine = manifest_machine(manifest);
            print_machine(terminal, &machine);
            view->print_tables(terminal, run);
            view->print_verdicts(terminal, run);
            print_warnings(terminal, manifest, "When this was measured: ");
            fflush(terminal->out);
        }
        print_where(notes, folder, &charts);
    }
    view->release(run);
    json_decref(manifest);
    return status;
}

xo_status report_folder(const char *folder, const struct terminal *terminal,
                        const struct terminal *notes)
{
    static const struct view *const VIEWS[RUN_KIND_COUNT] = {
        [RUN_STARTUP] = &startup_view, [RUN_SOAK] = &soak_view, [RUN_TIMERS] = &timers_view};
    enum run_kind kind = RUN_SWEEP;
    XO_TRY(run_folder_kind(folder, &kind));
    return kind == RUN_SWEEP ? report_sweep(folder, terminal, notes)
                             : report_view(VIEWS[kind], folder, terminal, notes);
}

static xo_status report(const struct invocation *invocation)
{
    return report_folder(invocation->words[0], &invocation->out, &invocation->out);
}

const struct command report_command = {
    .name = "report",
    .words = "DIR",
    .fewest_words = 1,
    .most_words = 1,
    .summary = "make a run's tables and charts again, from its saved rows; needs no GPU",
    .flags = (const struct flag[]){{NULL, NULL, NULL}},
    .examples = "  crossover report results/h100/quick\n",
    .run = report,
};
