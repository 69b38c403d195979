/* The content of a compared run that is a sweep, for the files that make up sweep_comparer. */
#ifndef COMMANDS_RUN_COMPARE_H
#define COMMANDS_RUN_COMPARE_H

#include "base/units.h"
#include "output/comparer.h"
#include "store/run_folder.h"

#define MOVES_FILE "moves.csv"
struct sweep_folder {
    struct record record;
    struct curves curves;
    struct config config;
};

struct compared_sweep {
    struct sweep_folder *folders;
    size_t folder_count;
    struct timings curves, races; /* with no times: each `whole` is one, to be paired as rows are */
};

static inline const struct timings *run_curves(const struct comparison *comparison, size_t run)
{
    return &((const struct compared_sweep *)comparison->contents[run])->curves;
}

/* Its problem and scenario. */
struct phrase curve_title(const struct curve *curve);

/* compare_charts.c */
void add_sweep_overlays(struct chart_set *chart_set, const struct comparison *comparison);

/* compare_gpus.c */
void print_unpaired_gpus(const struct terminal *terminal, const struct comparison *comparison);

/* crossover_moves.c: how the crossovers of one curve differ between two runs. */

/* SHIFT_UNKNOWN, written "unseen": one run has the crossover, and the other has no win or tie on
 * one side of it. */
#define SHIFT_WORDS "stayed, moved, gone, new, unseen"
enum shift { SHIFT_STAYED, SHIFT_MOVED, SHIFT_GONE, SHIFT_NEW, SHIFT_UNKNOWN };

/* A fitted crossover and its interval. All 0 for no crossover. */
struct bracket {
    int64_t from, to;
    double estimate;
};

struct crossover_move {
    const struct curve *curve; /* the baseline's */
    const char *backend;
    size_t run;
    enum winner winner; /* of the larger sizes */
    struct bracket before, after;
    double factor; /* from one's estimate to the other's; NaN unless there are both */
    enum shift shift;
};

/* Starts zeroed. The owner frees `items`. */
struct moves {
    struct crossover_move *items;
    size_t count;
};

/* Adds a move for each crossover of either curve. One whose intervals overlap has stayed. */
void add_moves(struct moves *moves, const struct curve *baseline, const struct curve *curve,
               size_t run);
void print_moves(const struct terminal *terminal, const struct comparison *comparison);
xo_status write_moves(const char *folder, const struct comparison *comparison);

#endif
