/* Two sets of inputs with their right answers: one to check a candidate before it is timed, and one
 * after. They are kept from race to race while the problem stays the same. */
#ifndef ENGINE_EXAMPLES_H
#define ENGINE_EXAMPLES_H

#include <crossover/plugin.h>

enum { EXAMPLE_COUNT = 2 };

struct example {
    xo_call inputs;
    void *reference;
};

/* Starts zeroed, and owns its memory. */
struct examples {
    const xo_operation *op; /* NULL while it holds none */
    xo_problem problem;
    xo_work work;
    uint64_t seed;
    struct example example[EXAMPLE_COUNT];
};

/* The host memory that they hold, and the scratch that making a reference may need. */
double examples_bytes(const xo_work *work);
xo_status examples_for(struct examples *examples, const xo_operation *op, const xo_problem *problem,
                       uint64_t seed);
void examples_release(struct examples *examples);

#endif
