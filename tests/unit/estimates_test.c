/* GPU times between recorded sizes, from made-up recordings whose true times are known. */
#include "support/support.h"

#include "analysis/enclosure.h"
#include "base/random.h"
#include "ops/ops.h"

#include <math.h>
#include <stdlib.h>

#define PLAIN "launch=stream transfer=copy"

static const struct policy EVERYTHING = {.launches = ~0U, .transfers = ~0U};

/* A launch, the link, and the arithmetic. */
static double true_time_s(const struct race_key *key)
{
    xo_work work;
    assert_ok(describe_work(operation_named(key->problem.op), &key->problem, &work));
    return 1e-5 + crossing_bytes(key, XO_GPU) / 1e10 + work.flops / 1e12;
}

/* As cuBLAS does, the one backend runs a batch of gemm by a method of its own. */
static struct recording recording_with(struct config config)
{
    struct recording recording = {0};
    for (const struct sweep *sweep = config.sweeps; sweep < config.sweeps + config.sweep_count;
         sweep++) {
        for (const struct race_key *key = sweep->races; key < sweep->races + sweep->race_count;
             key++) {
            const bool is_batched = strcmp(key->problem.op, "gemm") == 0 && key->problem.batch > 1;
            struct race race = {.key = *key, .attempt = 1};
            struct measurement row = timed_row(
                "cublas", XO_GPU, is_batched ? PLAIN " method=batched" : PLAIN, true_time_s(key));
            TEXT_SET(row.origin, "recorded on another machine: G");
            APPEND(race.rows, race.row_count, row);
            record_add(&recording.record, &race);
        }
    }
    config_release(&config);
    return recording;
}

static struct recording recording_of(const char *keys)
{
    struct config config = {0};
    assert_ok(config_from(phrase_of("[recorded]\n%s", keys).text, &config));
    return recording_with(config);
}

static void add_row(struct recording *recording, size_t index, struct measurement row)
{
    struct race *race = &recording->record.races[index];
    TEXT_SET(row.origin, race->rows[0].origin);
    APPEND(race->rows, race->row_count, row);
}

struct answer {
    struct measurement first, last;
    size_t count;
};

static struct answer answer_to(const struct recording *recording, const char *keys)
{
    struct race race = {.key = key_from(keys)};
    recording_add_rows(recording, &EVERYTHING, &race);
    const struct answer answer = {race.rows[0], race.rows[race.row_count - 1], race.row_count};
    assert_int_equal(recording_covers(recording, &race.key), answer.first.status == XO_OK);
    free(race.rows);
    return answer;
}

static void assert_estimated(const struct recording *recording, const char *keys)
{
    const struct race_key key = key_from(keys);
    const struct measurement row = answer_to(recording, keys).first;
    assert_string_equal(row.origin, "estimated from sizes recorded on another machine: G");
    assert_near(row.time_s.value, true_time_s(&key), 0.02);
    assert_true(row.time_s.low < row.time_s.value / 1.05 &&
                row.time_s.high > 1.05 * row.time_s.value);
}

static void assert_refused(const struct recording *recording, const char *keys, const char *why)
{
    const struct measurement row = answer_to(recording, keys).first;
    assert_fails(xo_fail(row.status, "%s", row.notes.remarks), XO_UNSUPPORTED, why);
}

static void an_estimate_follows_the_bend_between_two_sizes(void **state)
{
    (void)state;
    struct recording recording = recording_of("op = gemm\nsizes = 16..4k *4\ndata = resident");
    assert_estimated(&recording, "op = gemm\nshape = 128\ndata = resident");
    assert_estimated(&recording, "op = gemm\nshape = 2000\ndata = resident");
    const struct estimate odd =
        answer_to(&recording, "op = gemm\nshape = 1023\ndata = resident").first.time_s;
    assert_true(odd.high / odd.value > 1.05 * odd.value / odd.low);
    const struct answer exact = answer_to(&recording, "op = gemm\nshape = 256\ndata = resident");
    assert_string_equal(exact.first.origin, "recorded on another machine: G");
    recording_release(&recording);
}

static void nothing_is_extrapolated(void **state)
{
    (void)state;
    struct recording recording = recording_of("op = gemv\nsizes = 16..4k");
    assert_refused(&recording, "op = gemv\nshape = 4097", "the nearest recorded: 4096x4096");
    assert_refused(&recording, "op = gemv\nshape = 15", "the nearest recorded: 16x16");
    assert_refused(&recording, "op = gemv\nshape = 4000x4001", "2048x2048 and 4096x4096");
    recording_release(&recording);
    recording = recording_of("op = dot\nsizes = 1, 1M");
    assert_refused(&recording, "op = dot\nshape = 1000", "near enough");
    recording_release(&recording);
}

static void shapes_and_batches_are_estimated_at_once(void **state)
{
    (void)state;
    struct recording recording = recording_of(
        "op = gemm\nshape = NxPx8, NxPx64\nsizes = 8, 64\nsizes2 = 8, 64\nbatch = 1, 2, 64");
    assert_estimated(&recording, "op = gemm\nshape = 10x20x50");
    assert_estimated(&recording, "op = gemm\nshape = 10x20x50\nbatch = 3");
    assert_int_equal(answer_to(&recording, "op = gemm\nshape = 10\nbatch = 3").count, 1);
    assert_refused(&recording, "op = gemm\nshape = 10x20x65", "nearest recorded");
    assert_refused(&recording, "op = gemm\nshape = 8\nbatch = 65",
                   "batch = 65 is not recorded for gemm f32 nn, data = host; recorded: 1 to 64");
    recording_release(&recording);
}

static void an_fft_is_estimated_within_its_class_alone(void **state)
{
    (void)state;
    struct recording recording = recording_of("op = fft\nsizes = 256, 1000, 3000, 4096");
    assert_estimated(&recording, "op = fft\nshape = 1024");
    assert_estimated(&recording, "op = fft\nshape = 2000");
    assert_refused(&recording, "op = fft\nshape = 500", "the nearest recorded: 1000");
    assert_refused(&recording, "op = fft\nshape = 1009",
                   "size class = large-prime is not recorded");
    recording_release(&recording);
}

static void each_missing_key_is_named_with_its_recorded_values(void **state)
{
    (void)state;
    struct recording recording = recording_of("op = gemv\nsizes = 8, 64\ndata = host, resident");
    const char *const cases[][2] = {
        {"op = dot", "op = dot is not recorded; recorded: gemv"},
        {"op = dgemv", "type = f64 is not recorded for gemv; recorded: f32"},
        {"op = gemv\nvariant = t", "variant = t is not recorded for gemv f32; recorded: n"},
        {"op = gemv\ndata = gpu",
         "data = gpu is not recorded for gemv f32 n; recorded: host, resident"},
        {"op = gemv\nmemory = pinned", "memory = pinned is not recorded"},
        {"op = gemv\ncalls = queued", "calls = queued:100 is not recorded"},
        {"op = gemv\ncache = cold", "cache = cold is not recorded"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(&recording, phrase_of("shape = 16\n%s", cases[i][0]).text, cases[i][1]);
    assert_estimated(&recording, "op = gemv\nshape = 16\ndata = resident\nmemory = pinned");
    recording_release(&recording);
}

static void a_candidate_is_estimated_only_where_it_ran_on_every_side(void **state)
{
    (void)state;
    struct recording recording = recording_of("op = gemv\nsizes = 16..256");
    struct measurement declined = timed_row("persistent", XO_GPU, "", 1);
    measurement_fail(&declined, xo_fail(XO_UNSUPPORTED, "too large"));
    add_row(&recording, 0, timed_row("persistent", XO_GPU, "", 3e-6));
    add_row(&recording, 2, timed_row("persistent", XO_GPU, "", 3e-6));
    add_row(&recording, 3, declined);

    /* It was not raced at 32, so 16 and 64 serve, also for 32 itself. */
    assert_near(answer_to(&recording, "op = gemv\nshape = 20").last.time_s.value, 3e-6, 0.01);
    const struct answer at_32 = answer_to(&recording, "op = gemv\nshape = 32");
    assert_false(measurement_is_estimated(&at_32.first));
    assert_true(measurement_is_estimated(&at_32.last));

    const struct answer at_100 = answer_to(&recording, "op = gemv\nshape = 100");
    assert_int_equal(at_100.count, 1);
    assert_non_null(
        strstr(at_100.first.notes.caveats, "the fastest at 64x64, cannot be estimated"));
    recording_release(&recording);
}

static void phases_set_up_and_notes_are_estimated_or_left_out(void **state)
{
    (void)state;
    struct recording recording = recording_of("op = gemv\nsizes = 64, 256, 1024");
    for (size_t i = 0; i < 3; i++) {
        struct measurement *row = recording.record.races[i].rows;
        const double phase_s[] = {row->time_s.value - 1e-5, 1e-5, 0, 0};
        if (i < 2)
            memcpy(row->phase_s, phase_s, sizeof phase_s);
        row->setup_s = (const double[]){0.001, 0.002, 0.5}[i];
        row->residual = row->time_p99_s = 1;
        notes_add_remark(&row->notes, phrase_of("uses %zu blocks", i + 1).text);
    }
    notes_add_caveat(&recording.record.races[0].rows->notes, "throttled");
    const struct measurement row = answer_to(&recording, "op = gemv\nshape = 200").first;
    assert_near(row.phase_s[PHASE_LAUNCH], 1e-5, 1e-9);
    assert_near(row.phase_s[PHASE_UPLOAD], row.time_s.value - 1e-5, 1e-9);
    assert_near(row.gflops, 2 * 200 * 200 / row.time_s.value / 1e9, 1e-9);
    assert_true(row.setup_s > 0.001 && row.setup_s < 0.002);
    assert_true(isnan(row.residual) && isnan(row.time_p99_s) && row.iterations == 0);
    assert_string_equal(notes_text(&row.notes).text,
                        "caveat: throttled; note: as recorded at 256x256, uses 2 blocks");
    const struct measurement larger = answer_to(&recording, "op = gemv\nshape = 500").first;
    assert_true(isnan(larger.setup_s) && isnan(larger.phase_s[PHASE_UPLOAD]));
    recording_release(&recording);
}

/* A grid is the hard case, since many enclosures tie. */
static void a_point_is_enclosed_by_its_own_cell_of_a_grid(void **state)
{
    (void)state;
    enum { SIDE = 3, COUNT = SIDE * SIDE * SIDE * SIDE };
    for (uint64_t trial = 0; trial < 500; trial++) {
        struct location points[COUNT];
        bool is_inside = true;
        for (int axis = 0, stride = 1; axis < POINT_AXES; axis++, stride *= SIDE) {
            const double at = (double)(random_branch(trial, (uint64_t)axis) % 10) / 4;
            is_inside = is_inside && at <= SIDE - 1;
            for (int i = 0; i < COUNT; i++)
                points[i].at[axis] = (double)(i / stride % SIDE) - at;
        }
        const struct enclosure enclosure = enclose_origin(points, COUNT);
        assert_int_equal(enclosure.count > 0, is_inside);
        for (int axis = 0; axis < POINT_AXES; axis++) {
            double mean = 0;
            for (size_t i = 0; i < enclosure.count; i++) {
                assert_true(fabs(points[enclosure.corner[i]].at[axis]) < 1);
                mean += enclosure.weight[i] * points[enclosure.corner[i]].at[axis];
            }
            assert_true(fabs(mean) < 1e-9);
        }
    }
}

static void the_atlas_covers_typical_problems(void **state)
{
    (void)state;
    static const char *const PROBLEMS[] = {
        "op = dgemv\nshape = 100000x5000\nvariant = t",
        "op = dgemv\nshape = 20000x2000",
        "op = zgemv\nshape = 1000",
        "op = zdotu\nshape = 1000\ndata = x:resident+y:resident",
        "op = ddot\nshape = 10000\ndata = x:resident+y:resident",
        "op = gemv\nshape = 96",
        "op = gemv\nshape = 10x100\ndata = A:resident",
        "op = gemm\nshape = 10\nbatch = 2000",
        "op = gemm\nshape = 2000\ndata = A:resident+B:resident",
        "op = gemm\nshape = 1000",
        "op = dgemm\nshape = 900\ndata = A:resident",
        "op = gemm\nshape = 4503",
        "op = gemm\nshape = 4096x1x25088",
        "op = gemm\nshape = 1000\ntype = f16",
        "op = gemm\nshape = 4096x1x25088\nvariant = accumulate",
        "op = svd\nshape = 10\nbatch = 100",
        "op = solve\nvariant = cholesky\nshape = 16\nbatch = 10",
        "op = eigh\nshape = 500",
        "op = dsymv\nshape = 2000",
        "op = dsyrk\nshape = 2000",
        "op = dpotrf\nshape = 2000",
        "op = fft\nshape = 1024\nidle = 1ms",
        "op = fft\nshape = 1024x512\nvariant = r2c",
        "op = fft\nshape = 34x34x34",
        "op = fft\nshape = 35x35x35",
        "op = fft\nshape = 128x128\nbatch = 128",
        "op = fft\nshape = 128x128x128\nvariant = r2c",
        "op = fft\nshape = 1024x1024\ntype = f64",
        "op = ifft\nshape = 1024x1024\ntype = f64\nvariant = inplace",
        "op = convolve\nshape = 4096\nidle = 1ms",
        "op = zdotu\nshape = 1000\ndata = resident",
        "op = fft\nshape = 1920x1080",
        "op = sort\nshape = 1000000\ntype = u32\ndata = resident",
    };
    struct config config = {0};
    assert_ok(config_read(&config, ATLAS_FILE));
    assert_ok(config_expand(&config));
    struct recording recording = recording_with(config);
    for (size_t i = 0; i < COUNT_OF(PROBLEMS); i++) {
        const struct measurement row = answer_to(&recording, PROBLEMS[i]).first;
        if (row.status != XO_OK)
            fail_msg("%s: %s", PROBLEMS[i], row.notes.remarks);
    }
    recording_release(&recording);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_estimate_follows_the_bend_between_two_sizes),
        cmocka_unit_test(nothing_is_extrapolated),
        cmocka_unit_test(shapes_and_batches_are_estimated_at_once),
        cmocka_unit_test(an_fft_is_estimated_within_its_class_alone),
        cmocka_unit_test(each_missing_key_is_named_with_its_recorded_values),
        cmocka_unit_test(a_candidate_is_estimated_only_where_it_ran_on_every_side),
        cmocka_unit_test(phases_set_up_and_notes_are_estimated_or_left_out),
        cmocka_unit_test(a_point_is_enclosed_by_its_own_cell_of_a_grid),
        cmocka_unit_test(the_atlas_covers_typical_problems),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
