#include "commands/trace/advice.h"

#include "commands/trace/preload/tables.h"

#include <math.h>

/* A race is one process calling in a loop. A port is another process, with work between its calls.
 */
static const double PORT_FASTER_BY = 1.1, PORT_SLOWER_BY = 1.15;
/* For gathering strided data, or for another form of the operation. */
static const double APPROXIMATE_WITHIN = 1.5;
/* Where the program's own library is not in the race: its calls have been seen to take up to this
 * many times as long as the same library's in a race. */
static const double PROGRAM_OVER_RACE = 1.7;
/* What PyTorch and CuPy add to a small call. */
static const struct estimate PYTHON_CALL_S = {25e-6, 10e-6, 55e-6};
/* A GPU library's first call loads its code. A recording has that in one row at most. */
static const struct estimate FIRST_CALL_S = {0.07, 0.02, 0.2};
/* Creating a context varies that much between processes. */
static const double ONCE_WITHIN = 1.5;
/* Destroying it at exit is in no race. `crossover startup` on an H100 has it take 0.12 s, after
 * 0.29 s to load the libraries, start the driver and create the context. */
static const struct estimate EXIT_PER_STARTUP = {0.4, 0.1, 0.75};

bool is_called_from_python(const struct problem *problem)
{
    const char *caller = problem->heaviest->caller;
    return strstr(caller, ".cpython-") != NULL || strstr(caller, ".abi3.") != NULL;
}

const struct measurement *library_row(const struct race *race, xo_side side)
{
    const struct measurement *best = NULL;
    for (size_t i = 0; race != NULL && i < race->row_count; i++) {
        const struct measurement *row = &race->rows[i];
        if (row->side == side && row->status == XO_OK && row->info.kind != XO_CROSSOVER_CODE &&
            !row->info.is_hand_tuned && (side == XO_GPU || row->setting.method[0] == '\0') &&
            (best == NULL || row->time_s.value < best->time_s.value))
            best = row;
    }
    return best;
}

const struct race *race_of(const struct advice *advice, size_t problem, enum placing placing,
                           xo_side side)
{
    const struct record *record = &advice->record;
    const struct race *found = NULL;
    struct race_key key;
    for (int next = 0; library_row(found, side) == NULL &&
                       next_placed_key(&advice->problems.items[problem], placing, &next, &key);)
        for (const struct race *race = record_find_same(record, &key); race != NULL;
             race = record_next_same(record, &key, race))
            if (race->row_count > 0 && race->rows[0].side == side &&
                (library_row(found, side) == NULL || library_row(race, side) != NULL))
                found = race;
    return found;
}

static struct estimate scaled(struct estimate estimate, double factor)
{
    return (struct estimate){estimate.value * factor, estimate.low * factor,
                             estimate.high * factor};
}

static struct estimate added(struct estimate a, struct estimate b)
{
    return (struct estimate){a.value + b.value, a.low + b.low, a.high + b.high};
}

static struct estimate widened(struct estimate estimate, double down, double up)
{
    return (struct estimate){estimate.value, estimate.low / down, estimate.high * up};
}

static double approximation_factor(const struct problem *problem)
{
    const unsigned slower = APPROXIMATE_STRIDES | APPROXIMATE_FORM;
    return problem->spread * (problem->approximations & slower ? APPROXIMATE_WITHIN : 1);
}

static struct move move_to(const struct race *race)
{
    struct move move = {.row = library_row(race, XO_GPU), .race = race};
    if (move.row != NULL)
        move.call_s = move.row->time_s;
    return move;
}

/* A call whose operand had changed pays for every copy. */
static struct move reusing_move(const struct advice *advice, size_t index)
{
    const struct move copy = move_to(race_of(advice, index, PLACING_HOST, XO_GPU));
    struct move move = move_to(race_of(advice, index, PLACING_REUSED, XO_GPU));
    const double share = advice->problems.items[index].reused_share;
    if (move.row == NULL || copy.row == NULL)
        return share == 1 && move.row != NULL ? move : copy;
    move.call_s = added(scaled(move.call_s, share), scaled(copy.call_s, 1 - share));
    return move;
}

/* Threads and processes that call side by side take turns on the one GPU. */
struct move gpu_move(const struct advice *advice, size_t index, enum plan_id plan)
{
    const struct problem *problem = &advice->problems.items[index];
    struct move move =
        plan == PLAN_REUSE
            ? reusing_move(advice, index)
            : move_to(
                  race_of(advice, index, plan == PLAN_BOUND ? PLACING_ALL : PLACING_HOST, XO_GPU));
    if (move.row == NULL || isnan(advice->cpu_s[index]))
        return (struct move){0};
    move.call_s = widened(move.call_s, PORT_FASTER_BY * problem->spread,
                          PORT_SLOWER_BY * approximation_factor(problem));
    if (is_called_from_python(problem))
        move.call_s = added(move.call_s, PYTHON_CALL_S);
    /* Even where it comes from a race, it has no interval: it cancels the same value in the run. */
    const struct estimate cpu_s = {advice->cpu_s[index], advice->cpu_s[index],
                                   advice->cpu_s[index]};
    move.change_s =
        added(widened(scaled(move.call_s, problem->count), advice->calls.program.concurrency, 1),
              scaled(cpu_s, -1));
    return move;
}

static const struct measurement *cpu_row(const struct race *race, const char *backend,
                                         int64_t threads)
{
    for (size_t i = 0; race != NULL && i < race->row_count; i++) {
        const struct measurement *row = &race->rows[i];
        if (row->status == XO_OK && row->setting.threads == threads &&
            row->setting.method[0] == '\0' && strcmp(row->backend, backend) == 0)
            return row;
    }
    return NULL;
}

const struct measurement *own_setting_row(const struct advice *advice, size_t index)
{
    const struct call_row *row = advice->problems.items[index].heaviest;
    return strcmp(advice->calls.program.cpu, advice->machine.cpu) == 0
               ? cpu_row(race_of(advice, index, PLACING_HOST, XO_CPU), row->backend, row->threads)
               : NULL;
}

/* A call takes longer in a program than in a race, whose data is in the cache. No setting wins that
 * back, so the gain is only what the race shows between the program's setting and the new one. */
static struct estimate call_after(double now_s, struct estimate own, struct estimate next)
{
    const double excess_s = now_s - own.value;
    if (excess_s < 0)
        return (struct estimate){fmax(next.value * now_s / own.value, fmin(next.value, now_s)),
                                 next.low * now_s / own.high, next.high * fmax(now_s / own.low, 1)};
    return (struct estimate){next.value + excess_s,
                             fmin(next.low * now_s / own.high, next.low + excess_s),
                             fmax(next.high * now_s / own.low, next.high + now_s - own.low)};
}

struct move cpu_move(const struct advice *advice, size_t index, const struct measurement *setting)
{
    const struct problem *problem = &advice->problems.items[index];
    const struct race *race = race_of(advice, index, PLACING_HOST, XO_CPU);
    struct move move = {.row = cpu_row(race, setting->backend, setting->setting.threads),
                        .race = race};
    if (move.row == NULL || isnan(problem->time_s))
        return (struct move){0};
    const double now_s = problem->time_s / problem->count;
    const struct measurement *own = own_setting_row(advice, index);
    move.is_made = own != move.row;
    move.call_s = (struct estimate){now_s, now_s, now_s};
    if (own == NULL)
        move.call_s = widened(move.row->time_s, problem->spread,
                              PROGRAM_OVER_RACE * approximation_factor(problem));
    else if (move.is_made)
        move.call_s = widened(call_after(now_s, own->time_s, move.row->time_s), problem->spread,
                              problem->spread);
    move.change_s = scaled(added(move.call_s, (struct estimate){-now_s, -now_s, -now_s}),
                           problem->count / advice->calls.program.concurrency);
    return move;
}

bool is_from_wisdom(const struct measurement *row)
{
    return strstr(row->notes.remarks, "from wisdom") != NULL;
}

double least_gpu_startup_s(const struct record *record)
{
    double least_s = NAN;
    for (size_t i = 0; i < record->race_count; i++) {
        const struct measurement *row = library_row(&record->races[i], XO_GPU);
        least_s = row != NULL ? fmin(least_s, row->startup_s) : least_s;
    }
    return fmax(least_s, 0) / ONCE_WITHIN;
}

/* Only the first race of a process shows what a library's first call costs. */
static double first_setup_s(const struct record *record, const char *backend)
{
    for (size_t i = 0; i < record->race_count; i++)
        for (size_t j = 0; j < record->races[i].row_count; j++)
            if (strcmp(record->races[i].rows[j].backend, backend) == 0 &&
                record->races[i].rows[j].status == XO_OK)
                return fmax(record->races[i].rows[j].setup_s, 0);
    return 0;
}

static struct estimate library_once_s(const struct advice *advice,
                                      const struct predicted_plan *plan,
                                      const struct measurement *library)
{
    const double first_s = first_setup_s(&advice->record, library->backend);
    double sum_s = 0, most_s = 0;
    for (size_t i = 0; i < advice->problems.count; i++) {
        const struct measurement *row = plan->moves[i].row;
        if (!plan->moves[i].is_made || strcmp(row->backend, library->backend) != 0)
            continue;
        /* A problem's first race, with all data on the host, paid for loading or compiling its
         * kernels. A later one shows the uploads. */
        const struct measurement *first =
            library_row(race_of(advice, i, PLACING_HOST, XO_GPU), XO_GPU);
        first = first != NULL ? first : row;
        sum_s += fmax(first->setup_s, 0) + (first != row ? fmax(row->setup_s, 0) : 0);
        most_s = fmax(most_s, first->setup_s);
    }
    const double once_s = sum_s + fmax(first_s - most_s, 0);
    const struct estimate once = {once_s, once_s / ONCE_WITHIN, once_s * ONCE_WITHIN};
    return measurement_is_recorded(library) && once_s < FIRST_CALL_S.low ? added(once, FIRST_CALL_S)
                                                                         : once;
}

/* Every process pays them. Those that run side by side overlap, at best. */
struct estimate gpu_once_s(const struct advice *advice, const struct predicted_plan *plan)
{
    const struct program_run *program = &advice->calls.program;
    struct estimate once_s = {0};
    struct phrase libraries = {""};
    double startup_s = 0;
    for (const struct move *move = plan->moves; move < plan->moves + advice->problems.count;
         move++) {
        if (!move->is_made || word_index(libraries.text, move->row->backend) >= 0)
            continue;
        phrase_join(&libraries, ", ", move->row->backend);
        startup_s = fmax(startup_s, move->row->startup_s);
        once_s = added(once_s, library_once_s(advice, plan, move->row));
    }
    once_s = added(once_s,
                   (struct estimate){startup_s, startup_s / ONCE_WITHIN, startup_s * ONCE_WITHIN});
    once_s = added(once_s, scaled(EXIT_PER_STARTUP, startup_s));
    const double processes = fmax(program->calling_processes, 1);
    const double in_a_row = fmax(processes / program->concurrency, 1);
    return widened(scaled(once_s, in_a_row), 1, processes / in_a_row);
}
