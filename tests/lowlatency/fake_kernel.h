/* A thread that plays the GPU's side of the protocol, and a clock that moves only when told to. It
 * leaves by script rather than by time, so every run takes the same course. */
#ifndef TESTS_LOWLATENCY_FAKE_KERNEL_H
#define TESTS_LOWLATENCY_FAKE_KERNEL_H

#include "lowlatency/channel.h"

#include <pthread.h>

enum { FAKE_MAX_VALUES = 100 };

typedef struct {
    int requests; /* it leaves after serving this many; 0 for never */
    /* It then still waits for one more, and answers only its first `last_words` words, wrongly. */
    bool drops_next;
    size_t last_words;
    uint64_t min_idle_ns; /* with a shorter limit, it leaves without a word */
} fake_script;

typedef struct {
    /* Set by the test, between calls. */
    fake_script script; /* for the next launch */
    bool launches_block, launches_fail, has_crashed;
    double clock_step_s;
    atomic_bool is_stalled; /* kernels do not start */
    int stalled_readings;   /* if not 0, the stall ends after this many readings of the clock */

    int launches, late_launches;
    uint64_t last_request[FAKE_MAX_VALUES / 2];
    size_t values; /* of 4 bytes, in a request and in a reply */
    double now_s;
    atomic_bool is_running;
    bool has_thread;
    pthread_t thread;
    kernel_port port;
    fake_script running_script;
} fake_gpu;

/* A reply is its request, with every bit inverted. */
static inline uint64_t fake_answer(uint64_t data)
{
    return ~data;
}

channel_peer fake_peer(fake_gpu *gpu);
/* Waits until the last kernel has ended. */
void fake_join(fake_gpu *gpu);

#endif
