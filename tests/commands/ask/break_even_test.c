/* Which verdict a break-even on the screen belongs to. */
#include "support/support.h"

#include "commands/ask/answer.h"

#include <math.h>
#include <stdlib.h>

static struct measurement row_of(const char *backend, xo_side side, const char *setting,
                                 double time_s)
{
    struct measurement row = timed_row(backend, side, setting, time_s);
    row.setup_s = 0;
    row.startup_s = side == XO_GPU ? 1200 : 0;
    return row;
}

/* The plain call takes 8 s, and a graph 4 s. `margin` is a factor. The caller frees the text. */
static char *screen_with_cpu_time(double cpu_s, double margin)
{
    struct measurement rows[] = {
        row_of("openblas", XO_CPU, "threads=1", cpu_s),
        row_of("cublas", XO_GPU, "launch=stream transfer=copy", 8),
        row_of("cublas", XO_GPU, "launch=graph transfer=copy", 4),
    };
    rows[0].time_s.low /= margin;
    rows[0].time_s.high *= margin;
    const struct race race = {key_from("op = gemv\nshape = 100"), 1, 0.05, rows, COUNT_OF(rows)};
    char *text = NULL;
    size_t bytes = 0;
    const struct terminal terminal = {
        .out = open_memstream(&text, &bytes), .width = 200, .columns = 200};
    print_evidence(&terminal, &race, &(struct limits){NAN, NAN, NAN, 0, 0});
    fclose(terminal.out);
    return text;
}

static void each_verdict_has_its_own_break_even(void **state)
{
    (void)state;
    static const struct {
        double cpu_s;
        const char *plain, *tuned;
    } CASES[] = {
        {6, "Break-even with plain library calls: never", "tuned on both sides: after 600 calls"},
        {10, "with plain library calls: after 600 calls", "tuned on both sides: after 200 calls"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char *text = screen_with_cpu_time(CASES[i].cpu_s, 1);
        assert_non_null(strstr(text, CASES[i].plain));
        assert_non_null(strstr(text, CASES[i].tuned));
        free(text);
    }
}

static void one_line_serves_where_the_gpu_wins_neither(void **state)
{
    (void)state;
    char *text = screen_with_cpu_time(1, 1);
    assert_non_null(strstr(text, "Break-even: never"));
    assert_null(strstr(text, "Break-even with"));
    free(text);
}

static void an_unclear_race_has_an_unknown_break_even(void **state)
{
    (void)state;
    char *text = screen_with_cpu_time(6, 2);
    assert_non_null(strstr(text, "Break-even: unknown"));
    assert_null(strstr(text, "never"));
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_verdict_has_its_own_break_even),
        cmocka_unit_test(one_line_serves_where_the_gpu_wins_neither),
        cmocka_unit_test(an_unclear_race_has_an_unknown_break_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
