/* Passes each call on unchanged, and has the outermost ones counted. */
#include "counters.h"

/* ?geevx has the most: 23 arguments and the lengths of 4 strings. */
#define FIRST_WORDS(each) each(0), each(1), each(2), each(3), each(4), each(5), each(6), each(7)
#define MIDDLE_WORDS(each)                                                                         \
    each(8), each(9), each(10), each(11), each(12), each(13), each(14), each(15), each(16), each(17)
#define ALL_WORDS(each)                                                                            \
    FIRST_WORDS(each), MIDDLE_WORDS(each), each(18), each(19), each(20), each(21), each(22),       \
        each(23), each(24), each(25), each(26)
#define PARAMETER(index) word w##index
#define ARGUMENT(index) w##index
#define KEEP(index) (open.call.words[index] = w##index)

/* The registers in which a float, a double or either kind of complex number comes back. */
struct real_result {
    double first, second;
};

word forward_word(ALL_WORDS(PARAMETER), double first, double second, double routine);
struct real_result forward_real(FIRST_WORDS(PARAMETER), double first, double second,
                                double routine);

/* On the stack of the outermost call. `check` is the complement of its own address. */
struct open_call {
    volatile uintptr_t check;
    struct call call;
    struct site site;
    struct timed_call timing;
};

static _Thread_local const struct open_call *outermost;

/* An error handler may leave a call by longjmp or an exception. A later call then lies no deeper in
 * the stack than that one did, or has overwritten it. */
static bool is_nested(const struct open_call *open)
{
    const struct open_call *outer = outermost;
    return (uintptr_t)open < (uintptr_t)outer && outer->check == ~(uintptr_t)outer;
}

/* The words are in place. Returns whether the call is being timed. */
static inline bool begin(struct open_call *open, double first, double second, double routine,
                         const void *return_address)
{
    struct call *call = &open->call;
    memcpy(&call->routine, &routine, sizeof routine);
    open->check = 0;
    find_site(call->routine, return_address, &open->site);
    if (is_nested(open) || !is_recording())
        return false;
    call->reals[0] = first;
    call->reals[1] = second;
    call->first_word = open->site.returns_by_pointer;
    call->is_not_counted = false;
    call->problem = (struct traced_problem){0};
    call->fft_threads = 0;
    call->inputs[0].start = call->inputs[1].start = NULL;
    if (call->routine->read != NULL && !open->site.is_inner)
        call->routine->read(call);
    open->check = ~(uintptr_t)open;
    outermost = open;
    begin_timing(call, &open->site, &open->timing);
    return true;
}

static inline void end(struct open_call *open)
{
    end_timing(&open->timing);
    open->check = 0;
    outermost = NULL;
}

word forward_word(ALL_WORDS(PARAMETER), double first, double second, double routine)
{
    struct open_call open;
    FIRST_WORDS(KEEP), MIDDLE_WORDS(KEEP);
    const bool is_timed = begin(&open, first, second, routine, __builtin_return_address(0));
    word result = ((word(*)(ALL_WORDS(PARAMETER), double, double))open.site.real)(
        ALL_WORDS(ARGUMENT), first, second);
    if (!is_timed)
        return result;
    end(&open);
    if (is_planner(open.call.routine) && result != NULL)
        remember_plan(&open.call, result, site_threads(&open.site));
    return result;
}

struct real_result forward_real(FIRST_WORDS(PARAMETER), double first, double second, double routine)
{
    struct open_call open;
    FIRST_WORDS(KEEP);
    const bool is_timed = begin(&open, first, second, routine, __builtin_return_address(0));
    const struct real_result result =
        ((struct real_result(*)(FIRST_WORDS(PARAMETER), double, double))open.site.real)(
            FIRST_WORDS(ARGUMENT), first, second);
    if (is_timed)
        end(&open);
    return result;
}
