/* When to stop: which candidates get another turn, and which thread counts are worth preparing.
 * These rules see only numbers. */
#ifndef ENGINE_STOPPING_H
#define ENGINE_STOPPING_H

#include "model/record.h"

enum {
    MIN_ROUNDS = 3, /* that every candidate runs */
    MIN_CALLS = 200 /* that every candidate gets, unless its time is up first */
};

/* A call this long dwarfs a launch, and one timing of it is a fair figure. */
#define LONG_CALL_S 20e-3

/* How much slower threads can be with the usual warm-up than with their longer one. */
#define MAX_SETTLING_FACTOR 1.3

enum role {
    ROLE_LOSER,     /* no verdict will name it */
    ROLE_CONTENDER, /* it may be its group's fastest, and the other side is far off */
    ROLE_CLOSE      /* it may be its group's fastest, and the other side is near */
};

struct sampling_state {
    xo_side side;
    int group;   /* see is_same_group */
    int backend; /* the same number for all its settings */
    bool is_library, has_threads;
    bool lacks_warm_up; /* its threads have had a shorter one than they need */
    int turns;
    int64_t calls;
    double spent_s;
    struct estimate time_s; /* within this process */

    /* Set by decide_next_round. */
    enum role role;
    bool goes_on;
    bool starts_over; /* with the full warm-up, and without its turns so far */
    double longest_turn_s;
};

struct sampling_limits {
    double budget_s, tie;
    bool is_repeat;  /* a first attempt picks the candidates; a repeat narrows the interval */
    bool is_brief;   /* only the verdict matters, not each candidate's time */
    bool is_for_fit; /* and only a close verdict */
};

void decide_next_round(struct sampling_state *states, int count, struct sampling_limits limits);

/* The index of the next thread count to try, or -1. `threads` rises from 1, and `time_s` is NaN for
 * those not tried yet, and INFINITY for those that failed. */
int next_thread_count(const int *threads, const double *time_s, int count);

#endif
