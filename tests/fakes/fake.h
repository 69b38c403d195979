/* A simulated machine. Its GPU keeps its memory apart and does no work until it is waited for, so a
 * missing copy or wait gives a wrong answer. Its clock moves by a cost model, so the true crossover
 * is known. The variable CROSSOVER_FAKE changes the model: "noise=0.05 drift=0.1". */
#ifndef TESTS_FAKES_FAKE_H
#define TESTS_FAKES_FAKE_H

#include <crossover/operations.h>

#define FAKE_QUEUE_LENGTH 1024 /* beyond which a launch waits for room */
#define FAKE_CONTEXT_S 0.3
#define FAKE_LAUNCH_S 2e-6 /* on the host, for a copy, a kernel or a whole graph */
#define FAKE_WAIT_S 5e-6
#define FAKE_COPY_S 3e-6
#define FAKE_PAGEABLE_BYTES_PER_S 10e9
#define FAKE_PINNED_BYTES_PER_S 40e9
#define FAKE_KERNEL_S 3e-6
#define FAKE_GPU_ELEMENT_S 0.01e-9
#define FAKE_CPU_ELEMENT_S 1e-9
#define FAKE_FORK_S 100e-6 /* for more than one thread */
#define FAKE_STALL_S 1e-3
#define FAKE_GPU_BYTES (256 << 20)

struct fake_model {
    double
        noise;   /* of each turn, as a standard deviation; one turn in twenty is far slower still */
    double bias; /* of each candidate in each process, likewise */
    double drift;   /* the amplitude of a slow wave that all candidates share */
    double spill;   /* from this many elements on, the GPU is slower than the CPU again */
    double glitch;  /* at this many rows the CPU is far too slow, except in a fresh process */
    double process; /* what all the races of one process, side and number of columns share, as
                       `noise` */
    double equal;   /* if not 0, the CPU takes as long as a plain call on resident data */
    double stall;   /* one in this many of the GPU library's calls takes FAKE_STALL_S longer */
    double paced;   /* if not 0, only the calls that follow a pause of this length count for that */
    double compile; /* at this many rows the GPU library never finishes preparing, in real time */
    double settle;  /* threads are slower by this share from 0.5 to 2.5 ms into each turn */
    double plan;    /* the seconds that the CPU takes to prepare */
};

/* Each comment starts with the name in CROSSOVER_FAKE. */
struct fake_script {
    double pace;             /* pace: multiplies every cost, so that minutes take few calls */
    double from_s, until_s;  /* from, until: when there is trouble; until=0 is for good */
    double ramp_s;           /* ramp: how long it takes to build up */
    double factor;           /* slower: what it then multiplies every cost by */
    unsigned throttling;     /* throttle: the reasons that it shows, with a clock to match */
    double others;           /* others: the processes that it brings, each with its memory */
    double leak_bytes;       /* leak: the GPU memory that it comes to take */
    double subnormal_factor; /* subnormal: the same for a subnormal x. Every call then computes */
    bool is_always_capped;   /* capped */
    bool hides_processes;    /* hidden */
    bool is_blind;           /* blind: there are no sensors */
};

struct fake_work {
    void (*run)(const struct fake_work *work);
    double cost_s;
    void *to;
    const void *from;
    uint64_t bytes;
    int byte;
    const void *plan;
    xo_call call;
};

struct fake_queue {
    struct fake_work *items;
    size_t count, capacity;
};

struct fake_block {
    char *start;
    uint64_t bytes;
    xo_place place;
};

struct fake {
    struct fake_model model;
    double end_s[FAKE_QUEUE_LENGTH], mark_s[2];
    struct fake_script script;
    bool has_subnormals; /* in the latest call's input */
    double now_s, gpu_free_at_s;
    double slowdown; /* of everything, during the current turn */
    double race_start_s;
    uint64_t process_seed; /* that of its first race */
    bool is_first_worker;  /* it has seen 8 rows, where a sweep starts */
    bool is_poisoned;      /* every wait fails, as after an illegal access */
    struct fake_queue pending, *recording;
    struct fake_block blocks[256];
};

extern const xo_device fake_device;
extern const xo_backend fake_cpu, fake_gpu, fake_direct, fake_cpu_c2r, fake_gpu_c2r;
extern const xo_backend fake_wrong, fake_nan, fake_lazy, fake_tiring, fake_overrun, fake_crash,
    fake_exit, fake_hang, fake_poison, fake_greedy, fake_scribbler;

xo_status fake_enqueue(struct fake *fake, struct fake_work work);
void fake_spend(struct fake *fake, double seconds);
/* XO_IN_HOST for memory that the device did not hand out. */
xo_place fake_place_of(const struct fake *fake, const void *pointer);

/* script.c */
double fake_scripted_slowdown(const struct fake *fake);
xo_status fake_read_sensors(void *shared, xo_sensors *sensors);

/* gemv.c: what the honest and the faulty backends share. f32 and untransposed only. */
struct fake_gemv {
    struct fake *fake;
    int64_t rows, cols, batch;
    int threads;
    uint64_t random;
    double bias;
    double turn_start_s;
    int turns;
    int64_t calls; /* that count towards a stall */
    float *own_matrix;
};

xo_status fake_gemv_prepare(void *state, const xo_request *request, const xo_call *buffers);
void fake_multiply(const struct fake_gemv *plan, const xo_call *call);

#endif
