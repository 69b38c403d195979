/* Time, passed in so that a simulated device can replace it. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

struct clock {
    double (*now_s)(void *context);
    void (*sleep)(void *context, double seconds);
    void *context;
};

/* The host's monotonic clock. */
struct clock host_clock(void);
double host_now_s(void);

static inline double clock_now_s(const struct clock *clock)
{
    return clock->now_s(clock->context);
}

#endif
