#include "engine/touches.h"

#include "ops/ops.h"

#include <math.h>

enum { COST_TRIES = 3, LINES_PER_TRY = 4096 };

static void add_operand(struct touched_operands *list, char *start, uint64_t bytes)
{
    list->operand[list->count].start = start;
    list->operand[list->count++].end = start + bytes;
}

struct touches touches_of(const struct buffers *buffers, const xo_place home[XO_MAX_OPERANDS])
{
    struct touches touches = {0};
    for (int i = 0; i < XO_MAX_OPERANDS && !buffers->examples->op->has_no_verdict; i++) {
        const uint64_t bytes = operand_bytes(buffers, i);
        /* One that rotates is either meant to be cold, or has just been refilled by this core. */
        if (bytes == 0 || bytes > MAX_TOUCHED_BYTES || home[i] == XO_IN_GPU ||
            buffers->stride[i] > 0 ||
            !changes_between_calls(buffers->examples->op, &buffers->scenario.data,
                                   &buffers->examples->work, buffers->home, i))
            continue;
        if (operand_is(buffers, i, XO_READ))
            add_operand(&touches.inputs, buffers_at(buffers, home[i], i, 0), bytes);
        if (operand_is(buffers, i, XO_WRITTEN))
            add_operand(&touches.outputs, buffers_at(buffers, home[i], i, 0), bytes);
    }
    return touches;
}

static int line_count(const struct touched_operands *list)
{
    int lines = 0;
    for (int i = 0; i < list->count; i++)
        lines += (int)(list->operand[i].end - list->operand[i].start) / TOUCH_STEP_BYTES + 1;
    return lines;
}

double touches_cost_s(const struct touches *touches, const struct clock *clock)
{
    const int lines = line_count(&touches->inputs) + line_count(&touches->outputs);
    if (lines == 0)
        return 0;
    const int rounds = LINES_PER_TRY / lines + 1;
    double least_s = INFINITY;
    for (int i = 0; i < COST_TRIES; i++) {
        const double start_s = clock_now_s(clock);
        for (int round = 0; round < rounds; round++) {
            write_inputs(touches);
            read_outputs(touches);
        }
        least_s = fmin(least_s, clock_now_s(clock) - start_s);
    }
    return least_s / rounds;
}
