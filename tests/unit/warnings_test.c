#include "support/support.h"

#include "session/warnings.h"

#include <stdlib.h>

/* The first warning, or an empty phrase. */
static struct phrase warning_for(struct host host, double busy_cpus, const struct config *config)
{
    struct catalog *catalog = allocate_zeroed(1, sizeof *catalog);
    json_t *manifest = json_pack("{s:[]}", "warnings");
    add_warnings(manifest, &host, busy_cpus, catalog, config);
    const char *first = json_string_value(json_array_get(json_object_get(manifest, "warnings"), 0));
    const struct phrase warning = phrase_of("%s", first != NULL ? first : "");
    json_decref(manifest);
    free(catalog);
    return warning;
}

static void others_load_is_warned_of_once_it_takes_a_cpu_that_the_run_needs(void **state)
{
    (void)state;
    const struct host whole = {.affinity_count = 8, .usable_cpus = 8},
                      with_quota = {.affinity_count = 64, .usable_cpus = 4};
    assert_string_equal(warning_for(whole, 0.3, NULL).text, "");
    assert_non_null(strstr(warning_for(whole, 1, NULL).text, "keep 1.0 of 8 CPUs busy"));
    assert_string_equal(warning_for(with_quota, 60, NULL).text, "");
    assert_non_null(strstr(warning_for(with_quota, 61, NULL).text, "keep 61.0 of 64 CPUs busy"));
}

static void more_threads_than_cpus_are_warned_of(void **state)
{
    (void)state;
    struct config config;
    assert_ok(config_from("[s]\nop = gemv\nthreads = 8, max, 2\n", &config));
    assert_string_equal(
        warning_for((struct host){.affinity_count = 8, .usable_cpus = 8}, 0, &config).text, "");
    assert_non_null(
        strstr(warning_for((struct host){.affinity_count = 8, .usable_cpus = 4}, 0, &config).text,
               "8 threads are more than the 4 CPUs"));
    config_release(&config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(others_load_is_warned_of_once_it_takes_a_cpu_that_the_run_needs),
        cmocka_unit_test(more_threads_than_cpus_are_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
