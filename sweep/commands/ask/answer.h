/* The answer to one question, for people and for programs. The screen comes in four parts, since
 * each is printed as soon as it is known. */
#ifndef COMMANDS_ASK_ANSWER_H
#define COMMANDS_ASK_ANSWER_H

#include "commands/ask/what_if.h"
#include "output/terminal.h"

/* headline.c */
/* Whether they set the same two candidates against each other. */
bool is_same_pairing(const struct verdict *a, const struct verdict *b);
bool has_plain_verdict(const struct race *race);
void print_verdict(const struct terminal *terminal, const struct race *race,
                   const struct machine *machine, bool is_unconfirmed);
void print_crossovers(const struct terminal *terminal, const struct record *record,
                      const struct race *asked, const struct crossover_search *search);

/* answer.c */
void print_evidence(const struct terminal *terminal, const struct race *race,
                    const struct limits *limits);
void print_what_ifs(const struct terminal *terminal, const struct record *record,
                    const struct what_if *what_ifs, size_t count);

/* answer_json.c. The caller owns the results. */
json_t *answer_json(const struct race *race, const struct limits *limits);
/* The rows of thresholds.csv for one curve, added to an array. */
void add_thresholds_json(json_t *list, const struct curve *curve);
json_t *limits_json(const struct limits *limits);
json_t *what_ifs_json(const struct record *record, const struct what_if *what_ifs, size_t count);
json_t *crossovers_json(const struct curves *curves);

/* costs.c */

struct break_even {
    double cpu_once_s, gpu_once_s;
    double calls; /* after which the GPU is ahead in total; INFINITY for never */
    double calls_without_cpu_setup;
};

/* For a verdict with both sides. */
struct break_even break_even_of(const struct race *race, const struct verdict *verdict);

#define BOUND_WORDS "RAM, GPU memory, link"
enum bound { BOUND_HOST, BOUND_GPU, BOUND_LINK };

struct share {
    enum bound bound;
    double fraction; /* of that limit; NaN if it is not known */
    bool is_cached;  /* the operands fit in that side's cache, so the limit need not hold */
};

/* `crossing_bytes` is what one call of the row's candidate moves over the link. */
struct share share_of_limit(const struct race *race, const struct measurement *row,
                            double crossing_bytes, const struct limits *limits);

#endif
