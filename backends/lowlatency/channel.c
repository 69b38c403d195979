#include "channel.h"

#include "lines.h"

_Static_assert(ATOMIC_LLONG_LOCK_FREE == 2 && sizeof(_Atomic uint64_t) == sizeof(uint64_t),
               "the GPU reads the host's atomic words as plain ones");

enum {
    /* Words written by different sides never share a cache line, of the CPU or of the GPU. */
    SEPARATION_WORDS = 16,
    /* A few microseconds of polling, so that a quick reply never waits for a clock reading. */
    POLLS_PER_CLOCK_READ = 1024,
    /* The lines of a reply land together; fetching this many at once is what a Xeon core can do. */
    PREFETCH_WORDS = 16 * LINE_WORDS,
    /* An H100 reads a longer request sooner from a Xeon's memory than from its caches. */
    MAX_CACHED_REQUEST_WORDS = 5120 / WORD_BYTES,
    /* A late request fails if its launch blocks, or if this thread is held up for the idle limit.
     * Each failure costs that limit, so the next try is this many calls away. */
    EARLY_REQUESTS_AFTER_FAILURE = 10000
};

/* Asking the driver takes a microsecond or two, so it is rare unless the kernel says it has left.
 */
static const double query_interval_s = 200e-6;
/* A longer gap between two looks at the clock means that this process was stopped. */
static const double max_step_s = 0.05;

/* Time spent waiting. Time for which the process was stopped is not held against the GPU. */
typedef struct {
    bool is_started;
    double last_s, waited_s, queried_at_s;
} stopwatch;

static size_t round_up(size_t count, size_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

/* A word, or half of one where that is all that is left. */
static void copy_word(void *to, const void *from, size_t bytes_left)
{
    if (bytes_left >= WORD_BYTES)
        memcpy(to, from, WORD_BYTES);
    else
        memcpy(to, from, WORD_BYTES / 2);
}

static size_t request_words_of(const channel_settings *settings)
{
    return settings->request_bytes > 0 ? round_up(settings->request_bytes, PACK_BYTES) / WORD_BYTES
                                       : PACK_WORDS;
}

static size_t reply_words_of(const channel_settings *settings)
{
    return round_up(settings->reply_bytes, WORD_BYTES) / WORD_BYTES;
}

size_t channel_bytes(const channel_settings *settings)
{
    return WORD_BYTES * (SEPARATION_WORDS + round_up(request_words_of(settings), SEPARATION_WORDS) +
                         2 * round_up(reply_words_of(settings), SEPARATION_WORDS));
}

void channel_move(channel *link, void *memory)
{
    link->request = memset(memory, 0, channel_bytes(&link->settings));
    link->reply = link->request + round_up(link->request_words, SEPARATION_WORDS);
    link->has_left = link->reply + round_up(link->reply_words, SEPARATION_WORDS);
    link->last_reply = (uint64_t *)link->has_left + SEPARATION_WORDS;
}

void channel_open(channel *link, const channel_settings *settings, void *memory)
{
    *link = (channel){.settings = *settings,
                      .request_words = request_words_of(settings),
                      .reply_words = reply_words_of(settings),
                      .tag = UINT32_MAX - CALLS_BEFORE_WRAP};
    channel_move(link, memory);
}

/* Writes the request's words under the current tag, from the line at byte `from` up to byte `to`.
 * With no data it writes zeros. */
static void post_part(channel *link, const char *data, size_t from, size_t to)
{
    _Atomic uint64_t *request = link->request;
    const size_t bytes = data != NULL ? link->settings.request_bytes : 0;
    const uint64_t mask = mask_of(link->tag);
    const bool bypasses_cache = link->request_words > MAX_CACHED_REQUEST_WORDS;
    size_t at = from;
    for (; at + LINE_BYTES <= (bytes < to ? bytes : to); at += LINE_BYTES)
        write_line(&request[at / WORD_BYTES], data + at, mask, bypasses_cache);
    for (; at < to; at += WORD_BYTES) {
        uint64_t word = 0;
        if (at < bytes)
            copy_word(&word, data + at, bytes - at);
        atomic_store_explicit(&request[at / WORD_BYTES], word ^ mask, memory_order_relaxed);
    }
    if (bypasses_cache)
        flush_lines();
    else
        demote_lines((const char *)request + from, to - from);
}

static void post(channel *link, const char *data)
{
    link->tag++;
    post_part(link, data, 0, link->request_words * WORD_BYTES);
}

/* Reads a line of the reply, or near its end a word. Returns how many words that was, or 0. */
static size_t read_reply(const channel *link, char *data, size_t index, uint64_t mask)
{
    const size_t at = index * WORD_BYTES, bytes_left = link->settings.reply_bytes - at;
    _Atomic uint64_t *words = &link->reply[index];
    uint64_t *last = &link->last_reply[index];
    if (data != NULL && bytes_left >= LINE_BYTES)
        return read_line(words, last, data + at, mask) ? LINE_WORDS : 0;
    if (!read_word(words, last))
        return 0;
    if (data != NULL)
        copy_word(data + at, &(uint64_t){*last ^ mask}, bytes_left);
    return 1;
}

static void prefetch_reply(const channel *link, size_t first, size_t end)
{
    for (size_t i = first; i < end && i < link->reply_words; i += LINE_WORDS)
        __builtin_prefetch((const void *)&link->reply[i]);
}

/* Polls the reply for a short while, from word `*next` on. True once it is complete. Halfway
 * through the usual wait the GPU has read the request, whose lines are then claimed for the next
 * call. */
static bool collect(channel *link, char *data, size_t *next)
{
    const uint64_t mask = mask_of(link->tag);
    size_t i = *next;
    for (int misses = 0; i < link->reply_words && misses < POLLS_PER_CLOCK_READ;) {
        const size_t words = read_reply(link, data, i, mask);
        if (words == 0) {
            if (++misses == link->last_misses / 2 &&
                link->request_words <= MAX_CACHED_REQUEST_WORDS)
                prefetch_for_writing((const void *)link->request, link->request_words * WORD_BYTES);
            prefetch_reply(link, i + LINE_WORDS, i + PREFETCH_WORDS);
            continue;
        }
        if (i == 0)
            link->last_misses = misses;
        prefetch_reply(link, i == 0 ? LINE_WORDS : i + PREFETCH_WORDS, i + PREFETCH_WORDS + 1);
        i += words;
    }
    *next = i;
    atomic_thread_fence(memory_order_acquire);
    return i == link->reply_words;
}

static bool kernel_has_left(const channel *link)
{
    return atomic_load_explicit(link->has_left, memory_order_relaxed) == 1;
}

static xo_status check_deadline(const channel *link, stopwatch *watch)
{
    const channel_peer *peer = &link->settings.peer;
    const double now_s = peer->now_s(peer->context);
    const double step_s = watch->is_started ? now_s - watch->last_s : 0;
    watch->is_started = true;
    watch->last_s = now_s;
    watch->waited_s += step_s < max_step_s ? step_s : max_step_s;
    if (watch->waited_s > link->settings.deadline_s)
        return xo_fail(XO_TIMEOUT,
                       "the GPU did not answer within %g s; other work may be holding it",
                       link->settings.deadline_s);
    return xo_ok();
}

static void dismiss(channel *link)
{
    if (!link->has_kernel || link->is_dismissed)
        return;
    for (size_t i = 0; i < link->request_words; i++)
        atomic_store_explicit(&link->request[i], DISMISSAL, memory_order_relaxed);
    link->is_dismissed = true;
}

/* Once every kernel has ended. The last may have left a part of a reply, and in its relay the tag
 * after the one that it was waiting for. */
static void forget_kernel(channel *link)
{
    for (size_t i = 0; i < link->reply_words; i++)
        link->last_reply[i] = atomic_load_explicit(&link->reply[i], memory_order_relaxed);
    link->tag += 2;
    link->early_requests = EARLY_REQUESTS_AFTER_FAILURE;
    link->has_kernel = link->is_dismissed = link->has_failed = false;
}

static xo_status park(channel *link, stopwatch *watch)
{
    const channel_peer *peer = &link->settings.peer;
    dismiss(link);
    for (;;) {
        bool busy;
        XO_TRY(peer->is_busy(peer->context, &busy));
        if (!busy)
            break;
        XO_TRY(check_deadline(link, watch));
    }
    if (link->has_kernel || link->has_failed)
        forget_kernel(link);
    return xo_ok();
}

/* How much of the next request to write before its launch. */
static size_t take_early_bytes(channel *link)
{
    const size_t bytes = link->request_words * WORD_BYTES, late_bytes = link->settings.late_bytes;
    const bool is_whole = link->early_requests > 0 || late_bytes == 0;
    link->early_requests -= link->early_requests > 0;
    if (is_whole)
        return bytes;
    return late_bytes < bytes ? (bytes - late_bytes) / LINE_BYTES * LINE_BYTES : 0;
}

/* A launch that blocks until its kernel ends must find the request there. A late request fails
 * then, and its second attempt is posted first.
 *
 * One failed attempt is a request that crossed with a leaving kernel. More mean that blocks give up
 * on each other, as under a debugger or with a long x and a short idle limit. They then get more
 * patience each time, for this one request only. */
static xo_status post_and_launch(channel *link, const void *in, int failed_attempts)
{
    const channel_settings *settings = &link->settings;
    double idle_s = settings->idle_s;
    for (int i = 1; i < failed_attempts && 2 * idle_s <= CHANNEL_MAX_IDLE_S; i++)
        idle_s *= 2;
    const size_t bytes = link->request_words * WORD_BYTES, early_bytes = take_early_bytes(link);
    link->tag++;
    if (in != NULL || settings->persistent)
        post_part(link, in, 0, early_bytes);
    atomic_store_explicit(link->has_left, 0, memory_order_relaxed);
    const kernel_port port = {.request = (const uint64_t *)link->request,
                              .reply = (uint64_t *)link->reply,
                              .has_left = (uint64_t *)link->has_left,
                              .idle_ns = (uint64_t)(idle_s * 1e9),
                              .tag = link->tag,
                              .stays = settings->persistent && failed_attempts <= 1,
                              .is_late = early_bytes < bytes};
    const xo_status launched = settings->peer.launch(settings->peer.context, &port);
    if (launched.code != XO_OK) {
        channel_post_early(link); /* no kernel has read the words that are there now */
        return launched;
    }
    if (port.is_late)
        post_part(link, in, early_bytes, bytes);
    if (settings->peer.after_launch != NULL)
        settings->peer.after_launch(settings->peer.context);
    link->has_kernel = port.stays;
    if (port.stays)
        link->launched_at_s = settings->peer.now_s(settings->peer.context);
    return xo_ok();
}

/* A kernel may leave just as a request arrives, having served all of it, a part or nothing. Once it
 * has ended, its writes are all visible; a reply that is incomplete then is asked for again, under
 * a new tag, so that no two kernels ever answer the same one. */
static xo_status await_reply(channel *link, const void *in, void *out, size_t next,
                             stopwatch *watch)
{
    const channel_peer *peer = &link->settings.peer;
    bool busy = true;
    int failed_attempts = 0;
    while (!collect(link, out, &next)) {
        XO_TRY(check_deadline(link, watch));
        if (!busy) {
            forget_kernel(link);
            XO_TRY(post_and_launch(link, in, ++failed_attempts));
            next = 0;
            busy = true;
        } else if (kernel_has_left(link) ||
                   watch->waited_s > watch->queried_at_s + query_interval_s) {
            watch->queried_at_s = watch->waited_s;
            XO_TRY(peer->is_busy(peer->context, &busy));
        }
    }
    return xo_ok();
}

static bool has_lived_long(const channel *link)
{
    const channel_peer *peer = &link->settings.peer;
    return link->has_kernel &&
           peer->now_s(peer->context) - link->launched_at_s > CHANNEL_LIFETIME_S;
}

xo_status channel_call(channel *link, const void *in, void *out)
{
    stopwatch watch = {0};
    if (link->has_failed || (link->has_kernel && (link->is_dismissed || kernel_has_left(link))))
        XO_TRY(park(link, &watch));
    if (link->has_kernel)
        post(link, in);
    else
        XO_TRY(post_and_launch(link, in, 0));
    /* The clock is read while the request is on its way, where that costs nothing. */
    const bool is_old = has_lived_long(link);
    size_t next = 0;
    if (!collect(link, out, &next)) { /* a quick call is spared copying a status */
        const xo_status status = await_reply(link, in, out, next, &watch);
        link->has_failed = status.code != XO_OK;
        if (link->has_failed) {
            dismiss(link);
            return status;
        }
    }
    if (is_old)
        dismiss(link);
    return xo_ok();
}

void channel_post_early(channel *link)
{
    link->early_requests += link->early_requests == 0;
}

xo_status channel_park(channel *link)
{
    stopwatch watch = {0};
    return park(link, &watch);
}
