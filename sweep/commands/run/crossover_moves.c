#include "commands/run/compare.h"

#include "base/memory.h"
#include "output/wording.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_MOVES_SHOWN = 20 };

/* One backend's crossovers towards one winner. */
struct crossover_list {
    struct bracket *items;
    size_t count;
    struct bracket judged; /* the least and the greatest size with a win or a tie */
};

static struct crossover_list crossovers_towards(const struct curve *curve, const char *backend,
                                                enum winner winner)
{
    const struct fit fit = fit_curve(curve, backend);
    struct crossover_list crossovers = {0};
    for (size_t i = 0; i < curve->race_count; i++) {
        const enum winner own = winner_at(curve, i, backend);
        if (!is_decisive(own) && own != WINNER_TIE)
            continue;
        crossovers.judged.to = curve->races[i]->key.size;
        if (crossovers.judged.from == 0)
            crossovers.judged.from = crossovers.judged.to;
    }
    for (const struct crossover *each = fit.crossovers; each < fit.crossovers + fit.count; each++) {
        const struct bracket bracket = {llround(each->size.low), llround(each->size.high),
                                        each->size.value};
        if (each->winner_above == winner)
            APPEND(crossovers.items, crossovers.count, bracket);
    }
    return crossovers;
}

static double factor_between(struct bracket a, struct bracket b)
{
    return b.estimate / a.estimate;
}

static const struct bracket *nearest(const struct crossover_list *crossovers, struct bracket to)
{
    const struct bracket *best = NULL;
    for (size_t i = 0; i < crossovers->count; i++)
        if (best == NULL || fabs(log(factor_between(to, crossovers->items[i]))) <
                                fabs(log(factor_between(to, *best))))
            best = &crossovers->items[i];
    return best;
}

/* Two crossovers are paired only if each is the other's nearest, so that an extra one in one run
 * does not shift the other pairs. */
static const struct bracket *partner_of(const struct bracket *bracket,
                                        const struct crossover_list *own,
                                        const struct crossover_list *other)
{
    const struct bracket *partner = nearest(other, *bracket);
    return partner != NULL && nearest(own, *partner) == bracket ? partner : NULL;
}

static bool covers(const struct crossover_list *crossovers, struct bracket bracket)
{
    return (double)crossovers->judged.from < bracket.estimate &&
           bracket.estimate < (double)crossovers->judged.to;
}

static void add_moves_towards(struct moves *moves, struct crossover_move like,
                              const struct curve *curve)
{
    const struct crossover_list before = crossovers_towards(like.curve, like.backend, like.winner);
    const struct crossover_list after = crossovers_towards(curve, like.backend, like.winner);
    for (size_t i = 0; i < before.count; i++) {
        const struct bracket *partner = partner_of(&before.items[i], &before, &after);
        struct crossover_move move = like;
        move.before = before.items[i];
        move.shift = covers(&after, move.before) ? SHIFT_GONE : SHIFT_UNKNOWN;
        if (partner != NULL) {
            const bool overlaps =
                (partner->from < move.before.to && move.before.from < partner->to) ||
                partner->from == move.before.from;
            move.after = *partner;
            move.factor = factor_between(move.before, move.after);
            move.shift = overlaps ? SHIFT_STAYED : SHIFT_MOVED;
        }
        APPEND(moves->items, moves->count, move);
    }
    for (size_t i = 0; i < after.count; i++) {
        like.after = after.items[i];
        like.shift = covers(&before, like.after) ? SHIFT_NEW : SHIFT_UNKNOWN;
        if (partner_of(&after.items[i], &after, &before) == NULL)
            APPEND(moves->items, moves->count, like);
    }
    free(before.items);
    free(after.items);
}

static bool is_among(const struct backend_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->name[i], name) == 0)
            return true;
    return false;
}

/* Whether the plain call is anywhere another candidate than its library's best. */
static bool has_plain_line(const struct curve *curve)
{
    for (size_t i = 0; i < curve->race_count; i++) {
        const struct measurement *plain = race_leader(curve->races[i], XO_GPU, PLAIN_BACKEND);
        if (plain != NULL && plain != race_leader(curve->races[i], XO_GPU, plain->backend))
            return true;
    }
    return false;
}

void add_moves(struct moves *moves, const struct curve *baseline, const struct curve *curve,
               size_t run)
{
    const struct backend_names before = curve_backends(baseline, XO_GPU);
    const struct backend_names after = curve_backends(curve, XO_GPU);
    const char *backends[2 * MAX_BACKENDS + 2];
    size_t count = 0;
    if (has_plain_line(baseline) && has_plain_line(curve))
        backends[count++] = PLAIN_BACKEND;
    if (before.count > 1 || after.count > 1)
        backends[count++] = BEST_BACKEND;
    for (size_t i = 0; i < before.count; i++)
        backends[count++] = before.name[i];
    for (size_t i = 0; i < after.count; i++)
        if (!is_among(&before, after.name[i]))
            backends[count++] = after.name[i];
    for (size_t i = 0; i < count; i++) {
        struct crossover_move like = {baseline, backends[i], run, WINNER_GPU, .factor = NAN};
        add_moves_towards(moves, like, curve);
        like.winner = WINNER_CPU;
        add_moves_towards(moves, like, curve);
    }
}

static struct moves moves_of(const struct comparison *comparison)
{
    struct moves moves = {0};
    for (size_t run = 1; run < comparison->runs.count; run++) {
        const struct timings *baseline = run_curves(comparison, 0);
        for (size_t i = 0; i < baseline->count; i++) {
            const struct timing *partner =
                partner_in(run_curves(comparison, run), &baseline->items[i]);
            if (partner != NULL)
                add_moves(&moves, baseline->items[i].whole, partner->whole, run);
        }
    }
    return moves;
}

static struct phrase bracket_words(struct bracket bracket)
{
    return bracket.to == 0 ? phrase_of("-")
                           : phrase_of("%" PRId64 " to %" PRId64, bracket.from, bracket.to);
}

static struct phrase shift_words(const struct crossover_move *move)
{
    if (move->shift == SHIFT_MOVED)
        return phrase_of("%s× the size", readable_number(move->factor).text);
    return move->shift == SHIFT_UNKNOWN ? phrase_of("no verdict in the other")
                                        : word_at(SHIFT_WORDS, (int)move->shift);
}

static double move_magnitude(const struct crossover_move *move)
{
    if (move->shift == SHIFT_GONE || move->shift == SHIFT_NEW)
        return INFINITY;
    return move->shift == SHIFT_MOVED ? fabs(log(move->factor)) : 0;
}

static int by_magnitude(const void *a, const void *b)
{
    const struct crossover_move *left = a, *right = b;
    return FIRST_OF(ORDER(move_magnitude(right), move_magnitude(left)),
                    ORDER(left->run, right->run));
}

static void print_table(const struct terminal *terminal, const struct comparison *comparison,
                        const struct crossover_move *moves, size_t count)
{
    const bool is_two = comparison->runs.count == 2;
    struct table table = {.alignments = "lllrrl"};
    table_add_headings(&table, "run, curve, takes the lead, in baseline, in run, change");
    for (const struct crossover_move *move = moves; move < moves + count; move++) {
        const char *title = strcmp(move->backend, PLAIN_BACKEND) == 0
                                ? "the plain call"
                                : backend_title(move->curve, move->backend);
        const bool repeats = is_two && move > moves && move[-1].curve == move->curve;
        table_add(&table, STYLE_PLAIN, is_two ? "" : run_name(comparison, move->run));
        table_add(&table, STYLE_PLAIN, repeats ? "" : curve_title(move->curve).text);
        table_add(&table, move->winner == WINNER_GPU ? STYLE_GPU : STYLE_CPU,
                  move->winner == WINNER_GPU ? title : phrase_of("the CPU, from %s", title).text);
        table_add(&table, STYLE_PLAIN, bracket_words(move->before).text);
        table_add(&table, STYLE_PLAIN, bracket_words(move->after).text);
        table_add(&table, move_magnitude(move) > 0 ? STYLE_BOLD : STYLE_FAINT,
                  shift_words(move).text);
    }
    table_print(&table, terminal, true);
}

void print_moves(const struct terminal *terminal, const struct comparison *comparison)
{
    const struct moves moves = moves_of(comparison);
    if (moves.count == 0)
        return;
    size_t changed = 0, shown = moves.count;
    for (size_t i = 0; i < moves.count; i++)
        changed += move_magnitude(&moves.items[i]) > 0;
    struct phrase heading = phrase_of("Crossovers: %zu of %zu changed", changed, moves.count);
    if (comparison->runs.count > 2) {
        qsort(moves.items, moves.count, sizeof *moves.items, by_magnitude);
        shown = changed < MAX_MOVES_SHOWN ? changed : MAX_MOVES_SHOWN;
    }
    if (shown < changed)
        phrase_add(&heading, "; the %zu that changed most", shown);
    print_heading(terminal, heading.text);
    if (shown > 0)
        print_table(terminal, comparison, moves.items, shown);
    free(moves.items);
}

static void write_move(FILE *out, const struct comparison *comparison,
                       const struct crossover_move *move)
{
    const struct race_key *key = curve_key(move->curve);
    write_field(out, true, key->sweep);
    write_field(out, false, curve_words(key).text);
    write_field(out, false, scenario_words(key).text);
    write_field(out, false, move->backend);
    write_field(out, false, run_name(comparison, 0));
    write_field(out, false, run_name(comparison, move->run));
    fprintf(out, ",%s,%.0" PRId64 ",%.0" PRId64 ",%.0" PRId64 ",%.0" PRId64 ",%s,%s\n",
            word_at(WINNER_WORDS, (int)move->winner).text, move->before.from, move->before.to,
            move->after.from, move->after.to, number_text(move->factor).text,
            word_at(SHIFT_WORDS, (int)move->shift).text);
}

static void write_all(FILE *out, const void *comparison)
{
    const struct moves moves = moves_of(comparison);
    fputs("sweep,curve,scenario,backend,baseline,run,winner,baseline_from,baseline_to,size_from,"
          "size_to,factor,change\n",
          out);
    for (size_t i = 0; i < moves.count; i++)
        write_move(out, comparison, &moves.items[i]);
    free(moves.items);
}

xo_status write_moves(const char *folder, const struct comparison *comparison)
{
    return replace_file(path_join(folder, MOVES_FILE).text, write_all, comparison);
}
