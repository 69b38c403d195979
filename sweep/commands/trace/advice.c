#include "commands/trace/advice.h"

#include <math.h>

/* A plan is advised only if even the slow end of its interval gains this much. */
static const double MIN_GAIN = 1.05;
/* A plan that is more work to carry out must beat an easier one by this much. */
static const double MIN_FURTHER_GAIN = 1.1;
/* With more of the run than this in calls that have no GPU time, "stay" would be a guess. */
static const double MAX_UNJUDGED_SHARE = 0.1;
/* Another CPU setting that saves less of the run than this is within the noise. */
static const double MIN_SETTING_SHARE = 0.02;
/* The kernel counts a thread's time in steps of 10 ms. */
static const double MIN_CPU_TIME_S = 0.03;

static void add_times(struct advice *advice)
{
    const struct program_run *program = &advice->calls.program;
    const struct problems *problems = &advice->problems;
    advice->calls_s = (problems->named_s + problems->left_out_s) / program->concurrency;
    for (size_t i = 0; i < problems->count; i++) {
        const struct problem *problem = &problems->items[i];
        const struct measurement *cpu =
            library_row(race_of(advice, i, PLACING_HOST, XO_CPU), XO_CPU);
        const double time_s = isnan(problem->time_s) && cpu != NULL
                                  ? problem->count * cpu->time_s.value
                                  : problem->time_s;
        advice->cpu_s[i] = time_s / program->concurrency;
        advice->calls_s += fmax(advice->cpu_s[i], 0);
    }
    advice->run_s = fmax(program->run_s, advice->calls_s);
}

bool main_thread_works_meanwhile(const struct advice *advice)
{
    const double rest_s = advice->run_s - advice->calls_s;
    return advice->calls.program.main_thread_s - rest_s >
           fmax(advice->run_s * (MIN_GAIN - 1), MIN_CPU_TIME_S);
}

static void add_up(const struct advice *advice, struct predicted_plan *plan)
{
    plan->run_s =
        (struct estimate){advice->run_s + plan->once_s.value, advice->run_s + plan->once_s.low,
                          advice->run_s + plan->once_s.high};
    for (const struct move *move = plan->moves; move < plan->moves + advice->problems.count;
         move++) {
        if (!move->is_made)
            continue;
        plan->is_possible = true;
        plan->run_s.value += move->change_s.value;
        plan->run_s.low += move->change_s.low;
        plan->run_s.high += move->change_s.high;
    }
    /* Only the slow end, since a thread that waits by spinning looks just as busy. */
    if (main_thread_works_meanwhile(advice))
        plan->run_s.high =
            fmax(plan->run_s.high, advice->calls.program.main_thread_s + plan->once_s.value);
}

/* It moves the calls that gain. If none does, it shows what moving the heaviest would cost. */
static void predict_gpu_plan(struct advice *advice, enum plan_id id)
{
    struct predicted_plan *plan = &advice->plans[id];
    struct move *heaviest = NULL;
    bool has_gain = false, has_reuse = false;
    for (size_t i = 0; i < advice->problems.count; i++) {
        struct move *move = &plan->moves[i];
        *move = gpu_move(advice, i, id);
        if (move->row == NULL)
            continue;
        heaviest = heaviest != NULL ? heaviest : move;
        move->is_made = move->change_s.value < 0;
        has_gain = has_gain || move->is_made;
        has_reuse = has_reuse || keeps_data_on_gpu(move);
    }
    if (heaviest == NULL || (id == PLAN_REUSE && !has_reuse)) {
        *plan = (struct predicted_plan){0};
        return;
    }
    heaviest->is_made = heaviest->is_made || !has_gain;
    plan->once_s = gpu_once_s(advice, plan);
    add_up(advice, plan);
}

static bool is_fft(const char *op)
{
    return strcmp(op, "fft") == 0;
}

/* A thread count holds for the calls that were not raced too, which may need those threads. */
static double unraced_risk_s(const struct advice *advice, bool for_fft, int threads,
                             const struct predicted_plan *plan)
{
    double risk_s = 0;
    for (size_t i = 0; i < advice->calls.count; i++) {
        const struct call_row *row = &advice->calls.rows[i];
        if ((strstr(row->symbol, "fftw") != NULL) == for_fft && row->threads > threads)
            risk_s += fmax(row->time_s, 0) * ((double)row->threads / threads - 1);
    }
    for (size_t i = 0; i < advice->problems.count; i++) {
        const struct problem *problem = &advice->problems.items[i];
        if (is_fft(problem->key.problem.op) == for_fft && plan->moves[i].row != NULL &&
            problem->heaviest->threads > threads)
            risk_s -= problem->time_s * ((double)problem->heaviest->threads / threads - 1);
    }
    return fmax(risk_s, 0) / advice->calls.program.concurrency;
}

/* Returns the change to the run, or NaN if the setting lacks a time for a problem that was raced.
 */
static double try_setting(const struct advice *advice, bool for_fft,
                          const struct measurement *setting, struct predicted_plan *plan)
{
    double change_s = 0;
    for (size_t i = 0; i < advice->problems.count; i++) {
        if (is_fft(advice->problems.items[i].key.problem.op) != for_fft ||
            isnan(advice->problems.items[i].time_s) ||
            library_row(race_of(advice, i, PLACING_HOST, XO_CPU), XO_CPU) == NULL)
            continue;
        plan->moves[i] = cpu_move(advice, i, setting);
        if (plan->moves[i].row == NULL)
            return NAN;
        change_s += plan->moves[i].change_s.value;
        if (plan->moves[i].is_made) {
            const double setup_s = fmax(plan->moves[i].row->setup_s, 0);
            plan->once_s.value += setup_s;
            plan->once_s.high += 2 * setup_s;
            change_s += setup_s;
        }
    }
    return change_s;
}

/* A program has one BLAS with one thread count, and likewise one FFT library. Returns what the
 * calls that were not raced may lose by it. */
static double choose_setting(struct advice *advice, bool for_fft)
{
    const struct predicted_plan before = advice->plans[PLAN_CPU];
    const double max_threads =
        fmax(advice->machine.cpu_count / round(advice->calls.program.concurrency), 1);
    const struct race *race = NULL;
    for (size_t i = 0; i < advice->problems.count && library_row(race, XO_CPU) == NULL; i++)
        if (is_fft(advice->problems.items[i].key.problem.op) == for_fft)
            race = race_of(advice, i, PLACING_HOST, XO_CPU);
    double least_s = -MIN_SETTING_SHARE * advice->run_s;
    int threads = 0;
    for (size_t i = 0; race != NULL && i < race->row_count; i++) {
        const struct measurement *row = &race->rows[i];
        struct predicted_plan plan = before;
        if (row->status != XO_OK || row->setting.threads > max_threads ||
            row->info.kind == XO_CROSSOVER_CODE || row->info.is_hand_tuned)
            continue;
        const double change_s = try_setting(advice, for_fft, row, &plan);
        const double setup_s = plan.once_s.value - before.once_s.value;
        if (strcmp(row->backend, "fftw") == 0 &&
            change_s - setup_s < -MIN_SETTING_SHARE * advice->run_s)
            advice->gains_without_planning = true;
        if (change_s < least_s) {
            least_s = change_s;
            threads = row->setting.threads;
            advice->plans[PLAN_CPU] = plan;
        }
    }
    return threads > 0 ? unraced_risk_s(advice, for_fft, threads, &advice->plans[PLAN_CPU]) : 0;
}

bool has_much_unjudged(const struct advice *advice)
{
    return advice->unjudged_s > MAX_UNJUDGED_SHARE * advice->run_s &&
           (is_traced_in_part(&advice->calls.program) ||
            advice->calls_s > least_gpu_startup_s(&advice->record));
}

static void choose_answer(struct advice *advice)
{
    double to_beat_s = advice->run_s, least_s = advice->run_s / MIN_GAIN;
    bool has_unknown_time = advice->problems.left_out_untimed > 0;
    for (size_t i = 0; i < advice->problems.count; i++)
        has_unknown_time = has_unknown_time || isnan(advice->cpu_s[i]);
    advice->answer = advice->calls.count == 0                        ? ANSWER_NO_CALLS
                     : has_unknown_time || has_much_unjudged(advice) ? ANSWER_UNKNOWN
                                                                     : ANSWER_STAY;
    for (enum plan_id id = 0; id < PLAN_BOUND; id++) {
        const struct estimate run_s = advice->plans[id].run_s;
        if (!advice->plans[id].is_possible || run_s.value >= to_beat_s)
            continue;
        if (run_s.high <= advice->run_s / MIN_GAIN) {
            advice->answer = ANSWER_CHANGE;
            advice->advised = id;
            to_beat_s = run_s.value / MIN_FURTHER_GAIN;
        } else if (id != PLAN_CPU && run_s.value < least_s && advice->answer != ANSWER_CHANGE) {
            advice->answer = ANSWER_UNSURE;
            advice->advised = id;
            least_s = run_s.value;
        }
    }
}

void predict(struct advice *advice)
{
    add_times(advice);
    const double risk_s = choose_setting(advice, false) + choose_setting(advice, true);
    add_up(advice, &advice->plans[PLAN_CPU]);
    advice->plans[PLAN_CPU].run_s.high += risk_s;
    for (enum plan_id id = PLAN_COPY; id < PLAN_COUNT; id++)
        predict_gpu_plan(advice, id);
    advice->unjudged_s = advice->calls_s;
    for (size_t i = 0; i < advice->problems.count; i++) {
        const struct move move = gpu_move(advice, i, PLAN_REUSE);
        /* Without the time on resident operands, a loss with copies says little. */
        if (move.row != NULL &&
            (advice->problems.items[i].reused == 0 || move.change_s.value < 0 ||
             keeps_data_on_gpu(&move) || advice->plans[PLAN_BOUND].moves[i].change_s.value > 0))
            advice->unjudged_s = fmax(advice->unjudged_s - advice->cpu_s[i], 0);
    }
    choose_answer(advice);
}
