#include "base/clock.h"

#include <errno.h>
#include <math.h>
#include <time.h>

double host_now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double now_s(void *context)
{
    (void)context;
    return host_now_s();
}

static void sleep_for(void *context, double seconds)
{
    (void)context;
    struct timespec left = {(time_t)seconds, (long)(1e9 * (seconds - floor(seconds)))};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

struct clock host_clock(void)
{
    return (struct clock){now_s, sleep_for, NULL};
}
