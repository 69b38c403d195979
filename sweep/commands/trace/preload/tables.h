/* The memory that a traced program's processes share with the command. Its size is fixed, it has no
 * locks, and it is up to date after every call, so it survives any end of the program. */
#ifndef TRACE_PRELOAD_TABLES_H
#define TRACE_PRELOAD_TABLES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Holds "TOKEN:PATH". The token tells these tables from what the path names on another node. */
#define TABLES_VARIABLE "CROSSOVER_TRACE"

enum { MAX_SITES = 1 << 12, MAX_COUNTERS = 1 << 16, MAX_LANES = 1 << 12, MAX_INPUTS = 2 };

/* Each list of words is in the order of its enumeration, or of its bits. */
#define TRACED_OP_WORDS                                                                            \
    "none, gemv, gemm, dot, axpy, symv, syrk, trsm, nrm2, scal, factor, solve, eigh, svd, fft"
enum traced_op {
    OP_NONE, /* timed by name */
    OP_GEMV,
    OP_GEMM,
    OP_DOT,
    OP_AXPY,
    OP_SYMV,
    OP_SYRK,
    OP_TRSM,
    OP_NRM2,
    OP_SCAL,
    OP_FACTOR,
    OP_SOLVE,
    OP_EIGH,
    OP_SVD,
    OP_FFT,
    OP_COUNT
};

#define TRACED_VARIANT_WORDS                                                                       \
    "n, t, nn, nt, tn, tt, c2c, r2c, c2r, lu, cholesky, vectors, values, col, accumulate, "        \
    "inverse, inplace"
enum {
    VARIANT_N = 1 << 0,
    VARIANT_T = 1 << 1,
    VARIANT_NN = 1 << 2, /* nt, tn and tt follow */
    VARIANT_C2C = 1 << 6,
    VARIANT_R2C = 1 << 7,
    VARIANT_C2R = 1 << 8,
    VARIANT_LU = 1 << 9,
    VARIANT_CHOLESKY = 1 << 10,
    VARIANT_VECTORS = 1 << 11,
    VARIANT_VALUES = 1 << 12,
    VARIANT_COL = 1 << 13,
    VARIANT_ACCUMULATE = 1 << 14,
    VARIANT_INVERSE = 1 << 15,
    VARIANT_INPLACE = 1 << 16
};

/* How a call differs from the problem that stands for it. */
#define APPROXIMATION_WORDS "strides, padding, conjugate, form, shape, reuse, inner, unfinished"
enum {
    APPROXIMATE_STRIDES = 1 << 0,
    APPROXIMATE_PADDING = 1 << 1,
    APPROXIMATE_CONJUGATE = 1 << 2,
    APPROXIMATE_FORM = 1 << 3,  /* another side, algorithm or update of the same operation */
    APPROXIMATE_SHAPE = 1 << 4, /* the mean of near shapes */
    APPROXIMATE_REUSE = 1 << 5, /* a reused operand was sampled, and never compared in full */
    APPROXIMATE_INNER = 1 << 6, /* made by a library's routine that is not itself traced */
    APPROXIMATE_UNFINISHED = 1 << 7
};

/* It has no padding, since it is compared as bytes. */
struct traced_problem {
    uint32_t variant;
    uint8_t op, type, rank, approximations;
    int64_t dim[3], batch;
};

/* One routine, called from one place. */
struct shared_site {
    _Atomic uint64_t key;          /* 0 while it is free */
    _Atomic uint64_t count, ticks; /* of the calls that found no room for a counter */
    uint64_t offset;               /* of the call, in `object` */
    char symbol[48], function[96], library[64], backend[16], object[512];
};

struct input_reuse {
    _Atomic uint64_t unchanged; /* calls, by a sample of its elements */
    /* Comparisons of all its elements, where the sample was unchanged. */
    uint32_t comparisons, differences;
    uint64_t address, hash; /* the first half of the next comparison */
    uint64_t spent_ticks;
};

/* One problem at one site. Threads have counters of their own, until there are many threads. */
struct counter {
    _Alignas(64) _Atomic uint64_t key; /* 0 while it is free */
    _Atomic uint64_t count, ticks;
    _Atomic uint64_t last_ticks; /* of the last call that was timed */
    struct traced_problem problem;
    _Atomic uint64_t dim_sums[3]; /* with APPROXIMATE_SHAPE */
    uint32_t site, threads;       /* the library's; 0 if not known */
    _Atomic uint64_t sampled;     /* the calls whose inputs were looked at */
    struct input_reuse inputs[MAX_INPUTS];
};

/* When one thread made its calls. */
struct lane {
    _Alignas(64) uint64_t first_tick;
    uint64_t last_tick, busy_ticks;
    uint64_t open_tick; /* the start of the call that it is in, or 0 */
    uint32_t open_site;
    int32_t thread_id; /* the kernel's */
};

struct tables {
    uint64_t token;
    uint64_t ticks_per_us;
    atomic_bool is_closed;
    _Alignas(64) _Atomic uint32_t loaded_processes;
    _Atomic uint32_t calling_processes, lane_count, counter_count;
    struct lane lanes[MAX_LANES];
    struct shared_site sites[MAX_SITES]; /* the first takes all that find no room */
    struct counter counters[MAX_COUNTERS];
};

/* The CPU's counter of constant rate, at less than half the cost of clock_gettime. */
static inline uint64_t ticks_now(void)
{
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return 0;
#endif
}

static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

#endif
