#include "decided_run.h"

#include "ops/ops.h"

#include <inttypes.h>
#include <stdlib.h>

/* Compiles the run's header into a program that prints the side of its only function, for each N
 * in a range. The caller reads that and gives it to pclose. */
static FILE *sides_printed(const struct run *run, int64_t from, int64_t to, int64_t size2)
{
    const struct path folder = scratch_folder("header");
    const struct export_subject subject = {
        .curves = &run->curves, .decisions = run->decisions, .prefix = "x"};
    FILE *out = fopen(path_join(folder.text, "main.c").text, "w");
    assert_non_null(out);
    write_export_header(out, &subject);
    fprintf(out,
            "#include <stdio.h>\nint main(void) {\n"
            "for (int64_t n = %" PRId64 "; n <= %" PRId64 "; n++)\n"
            "putchar('0' + (int)x_%s(n%s%.0" PRId64 ").side);\n}\n",
            from, to, run->decisions.items[0].name, size2 > 0 ? ", " : "", size2);
    assert_int_equal(fclose(out), 0);
    setenv("FOLDER", folder.text, 1);
    return popen("cd \"$FOLDER\" && ${CC:-cc} -std=c99 -Wall -Wextra -Wconversion -Wshadow "
                 "-Werror -pedantic main.c && ./a.out",
                 "r");
}

static void assert_header_agrees(const struct run *run, int64_t from, int64_t to, int64_t size2)
{
    FILE *sides = sides_printed(run, from, to, size2);
    for (int64_t size = from; size <= to; size++)
        if (fgetc(sides) != '1' + side_at(run->decisions.items, size, size2))
            fail_msg("the header differs at %" PRId64, size);
    assert_int_equal(pclose(sides), 0);
}

static void the_header_classes_every_fft_length_as_the_operation_does(void **state)
{
    (void)state;
    /* With the GPU winning one class alone, the side tells whether a length is of it. */
    for (int winning = 0; winning < FFT_CLASS_COUNT; winning++) {
        struct run run = {0};
        add_fft_classes(&run, "op = fft\nsizes = 8", 0);
        for (struct race *race = run.record.races; race < run.record.races + run.record.race_count;
             race++)
            race->rows[0] = timed_row("fftw", XO_CPU, "threads=1",
                                      (int)fft_class_of(race->key.size) == winning ? 1 : 1e-9);
        const struct decision *decision = decide(&run);
        xo_problem problem = decision_key(decision)->problem;
        FILE *sides = sides_printed(&run, 131, 150000, 0);
        for (problem.dim[0] = 131; problem.dim[0] <= 150000; problem.dim[0]++) {
            const char *size_class = operation_named("fft")->size_class(&problem);
            if (fgetc(sides) != (strcmp(size_class, FFT_CLASSES[winning].name) == 0 ? '2' : '1'))
                fail_msg("%" PRId64 " is %s", problem.dim[0], size_class);
        }
        assert_int_equal(pclose(sides), 0);
        if (winning % 2 == 1)
            assert_header_agrees(&run, -2, 131, 0);
        release(&run);
    }
}

static void the_header_of_a_map_answers_as_its_decision_does(void **state)
{
    (void)state;
    struct run run = {0};
    const char *keys = "op = fft\nshape = NxP\nsizes = 8\nsizes2 = 8";
    add_fft_classes(&run, keys, 4);
    add_fft_classes(&run, keys, 16);
    add_fft_classes(&run, keys, 17);
    const struct decision *decision = decide(&run);
    assert_int_equal(side_at(decision, 16384, 6), XO_GPU);
    assert_int_equal(side_at(decision, 8, 6), UNMEASURED);
    const int64_t sizes2[] = {3, 4, 6, 11, 17, 18};
    for (size_t i = 0; i < COUNT_OF(sizes2); i++)
        assert_header_agrees(&run, 0, 20000, sizes2[i]);
    release(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_header_classes_every_fft_length_as_the_operation_does),
        cmocka_unit_test(the_header_of_a_map_answers_as_its_decision_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
