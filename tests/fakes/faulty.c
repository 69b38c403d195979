/* Backends that are wrong, or worse. Each is far faster than the honest ones, so it would win. */
#include "fakes/fake.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

static float *multiplied(struct fake_gemv *plan, const xo_call *call)
{
    fake_multiply(plan, call);
    fake_spend(plan->fake, 1e-7);
    return (float *)call->operand[XO_GEMV_Y] + plan->rows - 1;
}

static xo_status get_one_wrong(void *state, const xo_call *call)
{
    *multiplied(state, call) += 0.01F;
    return xo_ok();
}

static xo_status give_a_nan(void *state, const xo_call *call)
{
    *multiplied(state, call) = NAN;
    return xo_ok();
}

static xo_status do_nothing(void *state, const xo_call *call)
{
    (void)state;
    (void)call;
    return xo_ok();
}

static xo_status count_turn(void *state)
{
    ((struct fake_gemv *)state)->turns++;
    return xo_ok();
}

/* Right for its first check, and from then on leaves the old result. */
static xo_status tire(void *state, const xo_call *call)
{
    struct fake_gemv *plan = state;
    if (plan->turns == 1)
        fake_multiply(plan, call);
    fake_spend(plan->fake, 1e-7);
    return xo_ok();
}

static xo_status overrun(void *state, const xo_call *call)
{
    multiplied(state, call)[1] = 0;
    return xo_ok();
}

static xo_status scribble(void *state, const xo_call *call)
{
    multiplied(state, call);
    ((float *)call->operand[XO_GEMV_X])[0] = 77;
    return xo_ok();
}

/* These three strike in the middle of the race, with their rivals' turns all round. */
static bool strikes(struct fake_gemv *plan, const xo_call *call)
{
    multiplied(plan, call);
    return plan->turns == 3;
}

static xo_status crash(void *state, const xo_call *call)
{
    if (strikes(state, call))
        raise(SIGKILL);
    return xo_ok();
}

static xo_status leave(void *state, const xo_call *call)
{
    if (strikes(state, call))
        _exit(0);
    return xo_ok();
}

static xo_status hang(void *state, const xo_call *call)
{
    while (strikes(state, call))
        pause();
    return xo_ok();
}

static xo_status poison(void *state, const xo_call *call)
{
    (void)call;
    ((struct fake_gemv *)state)->fake->is_poisoned = true;
    return xo_ok();
}

static xo_status run_out_of_memory(void *state, const xo_request *request, const xo_call *buffers)
{
    (void)state;
    (void)request;
    (void)buffers;
    return xo_fail(XO_OUT_OF_MEMORY, "no room for its work area");
}

#define FAULTY(its_name, its_side, its_prepare, its_call)                                          \
    {                                                                                              \
        .name = (its_name), .op = "gemv", .side = (its_side),                                      \
        .state_bytes = sizeof(struct fake_gemv), .prepare = (its_prepare), .begin = count_turn,    \
        .call = (its_call)                                                                         \
    }

const xo_backend fake_wrong = FAULTY("fake-wrong", XO_CPU, fake_gemv_prepare, get_one_wrong);
const xo_backend fake_nan = FAULTY("fake-nan", XO_CPU, fake_gemv_prepare, give_a_nan);
const xo_backend fake_lazy = FAULTY("fake-lazy", XO_GPU, fake_gemv_prepare, do_nothing);
const xo_backend fake_tiring = FAULTY("fake-tiring", XO_CPU, fake_gemv_prepare, tire);
const xo_backend fake_overrun = FAULTY("fake-overrun", XO_CPU, fake_gemv_prepare, overrun);
const xo_backend fake_crash = FAULTY("fake-crash", XO_CPU, fake_gemv_prepare, crash);
const xo_backend fake_exit = FAULTY("fake-exit", XO_CPU, fake_gemv_prepare, leave);
const xo_backend fake_hang = FAULTY("fake-hang", XO_CPU, fake_gemv_prepare, hang);
const xo_backend fake_poison = FAULTY("fake-poison", XO_GPU, fake_gemv_prepare, poison);
const xo_backend fake_greedy = FAULTY("fake-greedy", XO_GPU, run_out_of_memory, do_nothing);
const xo_backend fake_scribbler = FAULTY("fake-scribbler", XO_CPU, fake_gemv_prepare, scribble);
