/* The host's side of protocol.h: posts a request, has a kernel there to serve it, and collects the
 * reply before a deadline. It knows nothing of CUDA, so a thread can play the GPU. */
#ifndef LOWLATENCY_CHANNEL_H
#define LOWLATENCY_CHANNEL_H

#include "protocol.h"

#include <crossover/status.h>

#include <stdatomic.h>
#include <stddef.h>

/* No kernel waits longer, which keeps clear of the watchdog of a GPU that drives a display. */
#define CHANNEL_MAX_IDLE_S 1.0

/* Nor does a busy one live much longer than this: the watchdog again, and whatever another thread
 * of the program does that must wait for every kernel to end. */
#define CHANNEL_LIFETIME_S 0.5

/* The GPU and the clock. Launches run in order, one after the other. */
typedef struct {
    xo_status (*launch)(void *context, const kernel_port *port);
    /* Whether any launch has yet to end. Fails if one has crashed. */
    xo_status (*is_busy)(void *context, bool *busy);
    double (*now_s)(void *context);
    /* Optional: work for the time in which a new kernel starts. */
    void (*after_launch)(void *context);
    void *context;
} channel_peer;

typedef struct {
    size_t request_bytes, reply_bytes; /* multiples of 4 */
    /* This much of the end of a direct request is written while its launch is on its way. */
    size_t late_bytes;
    bool persistent;
    double idle_s, deadline_s;
    channel_peer peer;
} channel_settings;

typedef struct {
    channel_settings settings;
    _Atomic uint64_t *request, *reply, *has_left;
    uint64_t *last_reply; /* a copy that only the host uses */
    size_t request_words, reply_words;
    int last_misses;      /* polls before the last reply began to arrive */
    int early_requests;   /* the next so many are whole before their launch */
    uint32_t tag;         /* the last one used */
    bool has_kernel;      /* a persistent one was launched, and was not yet seen to have ended */
    bool is_dismissed;    /* and has been told to leave */
    bool has_failed;      /* the last call did, so its launch may still be queued */
    double launched_at_s; /* for a persistent one */
} channel;

/* `memory` is channel_bytes long, aligned to 128 bytes, addressable by the peer, and outlives every
 * kernel. The caller owns it. */
size_t channel_bytes(const channel_settings *settings);
void channel_open(channel *link, const channel_settings *settings, void *memory);

/* Has a parked channel use other memory, of the same kind. */
void channel_move(channel *link, void *memory);

/* `in` is NULL if the request travels some other way, and `out` if the reply is only a signal. */
xo_status channel_call(channel *link, const void *in, void *out);

/* Has the next request written before its launch. For a call that overwrites its own input, and so
 * cannot be repeated if its kernel gives up waiting. */
void channel_post_early(channel *link);

/* Dismisses a persistent kernel, and waits until every launch has ended. */
xo_status channel_park(channel *link);

#endif
