/* What the host and a kernel agree on. This header is C and CUDA alike.
 *
 * A request and its reply are arrays of aligned 8-byte words in mapped host memory. The host writes
 * every word of the request once, the kernel every word of the reply, and each side polls until all
 * that it reads differ from the last call's. A word is 8 bytes of data, XORed with a mask that
 * depends on the call's sequence number, its tag. So it changes even if the data does not, and no
 * byte is spent on saying "ready". A kernel's first request is there before its launch, unless its
 * port says that it is late.
 *
 * Once in 2^64 words, the data and the mask change alike, or a word comes out as DISMISSAL. That
 * never gives a wrong result: the kernel leaves, and the host asks again under another tag.
 *
 * Memory ordering. Every access to a word is a relaxed atomic one: C11's on the host, and on the
 * GPU PTX's ld.relaxed and st.relaxed, at system scope for host memory and GPU scope for the relay.
 * The protocol relies on three guarantees that both models give: such an access is never torn, a
 * store becomes visible to a reader that keeps polling, and a reader never sees an older value
 * after a newer one. It relies on no order between different words, so it needs no fence, and no
 * second trip over the bus. A word is never overwritten too early, because the host posts a request
 * only when it has the whole of the last reply, which depends on the whole of the last request, or
 * when the last kernel has ended.
 *
 * An FFT differs in three ways. Its output is plain data in host memory, and a reply word is a
 * flag: the block's barrier and a system-wide fence come before its store, and the host's acquire
 * fence after its load. If its input is plain data too, the launch orders the host's earlier writes
 * before the kernel's reads. If the input is a request, the first load of each word is an ordinary
 * one, and DISMISSAL is data like any other. */
#ifndef LOWLATENCY_PROTOCOL_H
#define LOWLATENCY_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define PROTOCOL_FUNCTION __host__ __device__ inline
#else
#define PROTOCOL_FUNCTION static inline
#endif

enum {
    WORD_BYTES = 8,
    /* A request is padded with zeros to whole packs, and has at least one. */
    PACK_WORDS = 2,
    PACK_BYTES = PACK_WORDS * WORD_BYTES,
    /* A kernel that finds this in a word of a request leaves. */
    DISMISSAL = 0,
    /* Tags wrap this soon in every channel's life, so that wrapping is no rare event. */
    CALLS_BEFORE_WRAP = 1000
};

/* Different for every tag, and never zero. The factor is 2^64 over the golden ratio. */
PROTOCOL_FUNCTION uint64_t mask_of(uint32_t tag)
{
    return ((uint64_t)tag + 1) * 0x9e3779b97f4a7c15U;
}

/* A kernel's end of the channel. */
typedef struct {
    const uint64_t *request;
    uint64_t *reply;
    uint64_t *has_left; /* a block of a persistent kernel sets it to 1 as it leaves */
    uint64_t idle_ns;   /* the bound on every wait for a word */
    /* The tag of the first request to serve is `tag` plus the block's count of earlier launches, in
     * GPU memory. A launch can then be replayed with its arguments unchanged. */
    uint32_t *launch_counts;
    uint32_t tag;
    bool stays; /* for the requests that follow the first */
    /* The host may still be writing the request. The words that it has not reached are those that
     * the last kernel read; after any failure they may not be, so the next request is not late. */
    bool is_late;
} kernel_port;

#endif
