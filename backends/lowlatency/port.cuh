/* A kernel's side of protocol.h, which also says what these accesses guarantee. */
#ifndef LOWLATENCY_PORT_CUH
#define LOWLATENCY_PORT_CUH

#include "protocol.h"

enum class scope { gpu, system };

/* Two words that move in one access. Each is atomic by itself; the pair need not be. */
struct alignas(PACK_BYTES) word_pair {
    uint64_t low, high;
};

template <typename To, typename From> __device__ To same_bits(From from)
{
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <scope reach> __device__ word_pair load_pair(const uint64_t *from)
{
    word_pair pair;
    if constexpr (reach == scope::system)
        asm volatile("ld.relaxed.sys.global.v2.u64 {%0, %1}, [%2];"
                     : "=l"(pair.low), "=l"(pair.high)
                     : "l"(from)
                     : "memory");
    else
        asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                     : "=l"(pair.low), "=l"(pair.high)
                     : "l"(from)
                     : "memory");
    return pair;
}

template <scope reach> __device__ void store_pair(uint64_t *to, word_pair pair)
{
    if constexpr (reach == scope::system)
        asm volatile("st.relaxed.sys.global.v2.u64 [%0], {%1, %2};" ::"l"(to), "l"(pair.low),
                     "l"(pair.high)
                     : "memory");
    else
        asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(to), "l"(pair.low),
                     "l"(pair.high)
                     : "memory");
}

__device__ inline uint64_t load_from_host(const uint64_t *from)
{
    uint64_t word;
    asm volatile("ld.relaxed.sys.global.u64 %0, [%1];" : "=l"(word) : "l"(from) : "memory");
    return word;
}

__device__ inline void store_to_host(uint64_t *to, uint64_t word)
{
    asm volatile("st.relaxed.sys.global.u64 [%0], %1;" ::"l"(to), "l"(word) : "memory");
}

__device__ inline void send_word(const kernel_port &port, int64_t index, uint64_t data,
                                 uint32_t tag)
{
    store_to_host(port.reply + index, data ^ mask_of(tag));
}

/* Bounds every loop in which a kernel waits for anyone. The clock that counts nanoseconds is slow
 * to read, so it is read only every few microseconds, and not at all in a short wait. */
class idle_timer
{
  public:
    __device__ explicit idle_timer(uint64_t idle_ns) : limit_ns(idle_ns)
    {
    }

    __device__ bool has_expired()
    {
        if (cycles() - read_at_cycles < cycles_per_reading)
            return false;
        read_at_cycles = cycles();
        uint64_t now_ns;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now_ns));
        start_ns = start_ns == 0 ? now_ns : start_ns;
        return now_ns - start_ns > limit_ns;
    }

  private:
    static constexpr uint32_t cycles_per_reading = 8192;

    __device__ static uint32_t cycles()
    {
        return static_cast<uint32_t>(clock64());
    }

    const uint64_t limit_ns;
    uint64_t start_ns = 0;
    uint32_t read_at_cycles = cycles();
};

/* Waits for a pack of the request, and puts it in `data`, which holds the last request's unless
 * this is the kernel's first. False if the kernel is to leave. Each load that came too early is
 * added to `misses`. */
__device__ inline bool await_request(const kernel_port &port, int index, uint32_t tag,
                                     bool is_first, word_pair &data, int &misses)
{
    const uint64_t last_mask = mask_of(tag - 1), mask = mask_of(tag);
    const word_pair last = data;
    for (idle_timer timer(port.idle_ns);; misses++) {
        const word_pair pair = load_pair<scope::system>(port.request + PACK_WORDS * int64_t{index});
        data = {pair.low ^ mask, pair.high ^ mask};
        const bool is_dismissed = pair.low == DISMISSAL || pair.high == DISMISSAL;
        const bool is_new =
            (pair.low ^ last_mask) != last.low && (pair.high ^ last_mask) != last.high;
        if (is_dismissed || is_first || is_new)
            return !is_dismissed;
        if (timer.has_expired())
            return false;
    }
}

/* The same for a warp whose lanes each always wait for the same pack. The whole warp calls it. */
class request_reader
{
  public:
    __device__ request_reader(const kernel_port &port, int index)
        : address(port.request + PACK_WORDS * index), idle_ns(port.idle_ns)
    {
    }

    __device__ bool await(int &misses)
    {
        const word_pair last = words;
        for (idle_timer timer(idle_ns);; misses++) {
            words = load_pair<scope::system>(address);
            if (__all_sync(~0u, (words.low != last.low && words.high != last.high) ||
                                    last.low == DISMISSAL))
                return words.low != DISMISSAL && words.high != DISMISSAL;
            if (__any_sync(~0u, timer.has_expired()))
                return false;
        }
    }

    __device__ word_pair data(uint64_t mask) const
    {
        return {words.low ^ mask, words.high ^ mask};
    }

  private:
    const uint64_t *const address;
    const uint64_t idle_ns;
    word_pair words{DISMISSAL, DISMISSAL}; /* only before the first request */
};

/* Has a value computed here, before a wait, rather than where it is used. Compilers see through
 * anything less than a shuffle. */
__device__ inline uint64_t computed_now(uint64_t value)
{
    return __shfl_sync(~0u, value, 0);
}

/* Times a warp's first poll after a reply. Polls of one address cross the bus one at a time, so a
 * poll that leaves just too early delays the next by a whole round trip, and in a tight loop of
 * calls that would happen every time. The pause grows quickly after such near misses, and otherwise
 * shrinks slowly. It decides only when to look, never what is seen. */
class poll_pacer
{
  public:
    int misses = 0; /* since the last pause */

    /* The pause is at most about what the host needs to read a reply and post a request, of `bytes`
     * together, so a caller with work of its own between calls never waits long for it. */
    __device__ explicit poll_pacer(int64_t bytes)
        : max_cycles(static_cast<int>(
              min(turnaround_cycles + bytes / bytes_per_cycle, int64_t{limit_cycles})))
    {
    }

    /* The whole warp calls it, and keeps one pause. */
    __device__ void pause()
    {
        const bool was_near = __any_sync(~0u, misses == 1);
        cycles = was_near ? min(cycles + growth_cycles, max_cycles) : max(cycles - 1, 0);
        misses = 0;
        for (const long long start = clock64(); clock64() - start < cycles;) {
        }
    }

  private:
    /* Tuned on an H100 at 2 GHz, on PCIe 5 to a Xeon. */
    static constexpr int growth_cycles = 64;
    static constexpr int turnaround_cycles = 1600, bytes_per_cycle = 2, limit_cycles = 8000;

    const int max_cycles;
    int cycles = max_cycles / 3; /* a little short, since growing is the quick way */
};

__device__ inline uint32_t first_tag(const kernel_port &port)
{
    return port.tag + port.launch_counts[blockIdx.x];
}

/* Ends every block, after a barrier that follows first_tag. */
__device__ inline void leave(const kernel_port &port)
{
    if (threadIdx.x != 0)
        return;
    atomicAdd(&port.launch_counts[blockIdx.x], 1);
    if (port.stays)
        store_to_host(port.has_left, 1);
}

#endif
