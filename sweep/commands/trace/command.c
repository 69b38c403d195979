#include "cli/measuring.h"

#include "base/clock.h"
#include "base/json.h"
#include "commands/trace/advice.h"
#include "commands/trace/races.h"
#include "commands/trace/recorder.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Leaves time to name the callers and to write the page, and the whole within twenty seconds. */
#define DEFAULT_WITHIN "14s"

struct trace {
    const struct invocation *invocation;
    double limit_s, within_s;
    struct path folder;
    struct calls calls;
    struct problems problems;
    struct session session;
    int stop_signal;
    bool is_saved, can_advise;
};

/* All that can be refused is, before the program spends its time. */
static xo_status read_flags(struct trace *trace)
{
    const struct invocation *invocation = trace->invocation;
    const char *limit = flag_value(invocation, "for"), *within = flag_value(invocation, "within");
    const char *gpu_from = flag_value(invocation, "gpu-from");
    const bool has_program = invocation->program != NULL && invocation->program[0] != NULL;
    if (has_program == (flag_value(invocation, "from") != NULL))
        return xo_fail(XO_BAD_INPUT, "give either -- PROGRAM [ARG]..., or --from with a trace's "
                                     "folder or a calls.csv; --help has examples");
    if (has_program && flag_value(invocation, "json") != NULL)
        return xo_fail(XO_BAD_INPUT, "stdout is the program's, so --json goes with --from; the run "
                                     "folder has the same in " ADVICE_FILE);
    if (!has_program && limit != NULL)
        return xo_fail(XO_BAD_INPUT, "--for ends a program, and --from runs none");
    if (limit != NULL)
        XO_TRY(status_at("--for", parse_duration(limit, &trace->limit_s)));
    if (gpu_from != NULL)
        XO_TRY(status_at("--gpu-from", find_recording(gpu_from, &(struct path){""})));
    return status_at("--within",
                     parse_seconds(within != NULL ? within : DEFAULT_WITHIN, &trace->within_s));
}

/* In a session of its own, so that no worker holds the GPU or a core while the program runs. */
static xo_status check_machine(const struct invocation *invocation)
{
    const char *backends = flag_value(invocation, "backends");
    struct session session;
    if (backends == NULL && flag_value(invocation, "require-gpu") == NULL &&
        flag_value(invocation, "device") == NULL)
        return xo_ok();
    xo_status status = open_session(invocation, NULL, &session);
    if (status.code == XO_OK)
        status = check_backends(&session, backends);
    return first_failure(session_close(&session), status);
}

/* Making the folder of the races keeps a second trace out. */
static xo_status claim_folder(struct trace *trace)
{
    XO_TRY(choose_folder(trace->invocation, "trace", &trace->folder));
    const char *folder = trace->folder.text;
    if (run_folder_kind(folder) != NULL)
        return xo_fail(XO_BAD_INPUT, "%.400s already holds %s; name another folder", folder,
                       run_folder_kind(folder)->rows_file);
    struct phrase name;
    for (const char *rest = MANIFEST_FILE ", " CONFIG_FILE ", " PROGRAM_FILE ", " RACES_FOLDER;
         text_next_item(&rest, ',', &name);)
        if (path_exists(path_join(folder, name.text).text))
            return xo_fail(XO_BAD_INPUT, "%.400s would be overwritten; give --out another folder",
                           path_join(folder, name.text).text);
    XO_TRY(check_no_users_files(folder, ADVICE_FILE));
    XO_TRY(make_folders(folder));
    const struct path races = path_join(folder, RACES_FOLDER);
    return mkdir(races.text, 0777) == 0 ? xo_ok() : file_failure(XO_ERROR, "create", races.text);
}

static xo_status get_calls(struct trace *trace)
{
    const char *from = flag_value(trace->invocation, "from");
    if (from != NULL)
        XO_TRY(calls_read(from, &trace->calls));
    else
        XO_TRY(check_machine(trace->invocation));
    XO_TRY(claim_folder(trace));
    const xo_status status = from != NULL ? xo_ok()
                                          : record_program(trace->invocation, trace->limit_s,
                                                           &trace->calls, &trace->stop_signal);
    if (status.code != XO_OK) {
        rmdir(path_join(trace->folder.text, RACES_FOLDER).text);
        if (flag_value(trace->invocation, "out") == NULL)
            rmdir(trace->folder.text);
    }
    return status;
}

static xo_status save_calls(struct trace *trace)
{
    XO_TRY(calls_save(trace->folder.text, &trace->calls));
    trace->is_saved = true;
    choose_problems(&trace->calls, &trace->problems);
    if (trace->problems.count == 0)
        return xo_ok();
    char *text = problems_config_text(&trace->problems);
    const xo_status status =
        replace_file_with_text(path_join(trace->folder.text, CONFIG_FILE).text, text);
    free(text);
    return status;
}

static xo_status record_and_race(struct trace *trace)
{
    const struct invocation *invocation = trace->invocation;
    XO_TRY(read_flags(trace));
    XO_TRY(get_calls(trace));
    const struct race_limits limits = {flag_value(invocation, "backends"),
                                       host_now_s() + trace->within_s};
    XO_TRY(save_calls(trace));
    if (trace->stop_signal != 0)
        return fail_because(invocation, (enum exit_reason)(EXIT_SIGNALLED + trace->stop_signal),
                            phrase_of("stopped"));
    XO_TRY(open_session(invocation, NULL, &trace->session));
    XO_TRY(replace_file(path_join(trace->folder.text, MANIFEST_FILE).text, write_json,
                        trace->session.manifest));
    struct watched_worker watched;
    watch_progress(invocation, &trace->session, true, &watched);
    const xo_status status =
        race_problems(&trace->session, &trace->problems, &limits, trace->folder.text);
    end_progress(&trace->session, &watched);
    trace->can_advise = status.code != XO_BAD_INPUT;
    return first_failure(status, check_for_faults(&trace->session.record));
}

static xo_status advise(const struct trace *trace)
{
    const struct invocation *invocation = trace->invocation;
    const char *folder = trace->folder.text;
    const bool is_json = flag_value(invocation, "json") != NULL;
    const struct terminal *terminal =
        invocation->program != NULL || is_json ? &invocation->err : &invocation->out;
    XO_TRY(write_report(
        &(struct report_job){folder, folder, is_json ? NULL : terminal, terminal, REPORT_WHOLE}));
    char *text = NULL;
    if (is_json)
        XO_TRY(read_file(path_join(folder, ADVICE_FILE).text, 1 << 30, &text, NULL));
    fputs(text != NULL ? text : "", invocation->out.out);
    free(text);
    return xo_ok();
}

/* The program's failure is the exit status, whatever became of ours. */
static xo_status with_program_status(const struct trace *trace, xo_status status)
{
    const struct program_run *program = &trace->calls.program;
    if (trace->invocation->program == NULL || program->exit_code == 0)
        return status;
    struct phrase message =
        program->ending == ENDING_SIGNAL
            ? phrase_of("%s was ended by a signal: %s", program->name,
                        strsignal(program->exit_code - EXIT_SIGNALLED))
            : phrase_of("%s exited with status %d", program->name, program->exit_code);
    phrase_join(&message, "; ", status.message);
    /* It is blocked, and so stays pending until main has printed the message. */
    if (program->ending == ENDING_SIGNAL && program->exit_code == EXIT_SIGNALLED + SIGINT)
        raise(SIGINT);
    return fail_because(trace->invocation, (enum exit_reason)program->exit_code, message);
}

static xo_status run_trace(const struct invocation *invocation)
{
    struct trace trace = {.invocation = invocation, .limit_s = INFINITY};
    xo_status status = record_and_race(&trace);
    status = first_failure(session_close(&trace.session), status);
    if (trace.can_advise)
        status = first_failure(status, advise(&trace));
    else if (trace.is_saved)
        fprintf(invocation->err.out,
                "The calls are kept. To race them: crossover trace --from %s\n", trace.folder.text);
    free(trace.problems.named);
    free(trace.calls.rows);
    return with_program_status(&trace, status);
}

const struct command trace_command = {
    .name = "trace",
    .words = "-- PROGRAM [ARG]...",
    .summary =
        "run your program, race its BLAS, LAPACK and FFTW calls, and say what a GPU would gain",
    .flags =
        (const struct flag[]){
            {"for", "TIME", "end the program after this long"},
            {"from", "PATH", "run no program: take the calls from a trace's folder or a calls.csv"},
            {"json", NULL, "with --from, print the advice as JSON"},
            {"within", "TIME",
             "stop racing this long after the program's end (" DEFAULT_WITHIN ")"},
            {"backends", "NAMES", "race only these; by default, every library"},
            OUT_FLAG,
            MACHINE_FLAGS,
            {NULL, NULL, NULL},
        },
    .takes_program = true,
    .measures = true,
    .examples = "  crossover trace -- ./my-program input.dat\n"
                "  crossover trace --for 30s --gpu-from h100 -- python3 train.py\n"
                "  crossover trace --from results/my-trace\n"
                "  crossover trace --from calls.csv --json\n",
    .run = run_trace,
};
