/* The check for threads, as on a machine with more CPUs than this one, and which limit is named. */
#include "support/support.h"

#include "base/host.h"
#include "session/resources.h"

#include <sys/resource.h>
#include <unistd.h>

static double mapped_bytes(void)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); /* it maps terabytes, and more for each thread */
#endif
    return host_footprint("/", getpid()).mapped_bytes;
}

static void counting_threads_takes_no_more_addresses_than_their_stacks(void **state)
{
    (void)state;
    const double before_bytes = mapped_bytes();
    assert_ok(check_thread_limit(16));
    assert_true(mapped_bytes() - before_bytes < 16 << 20);
}

static void threads_that_lack_addresses_name_that_limit(void **state)
{
    (void)state;
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_AS, &usual), 0);
    const struct rlimit tight = {(rlim_t)mapped_bytes() + (4 << 20), usual.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_AS, &tight), 0);
    const xo_status status = check_thread_limit(256);
    assert_int_equal(setrlimit(RLIMIT_AS, &usual), 0);
    assert_int_equal(status.code, XO_ERROR);
    assert_non_null(strstr(status.message, "`ulimit -v`"));
}

/* For a child that has 1 MiB left of that limit. */
static const char *tightest_with_limit_on(int resource)
{
    const double used_bytes = mapped_bytes();
    struct rlimit usual;
    assert_int_equal(getrlimit(resource, &usual), 0);
    const struct rlimit tight = {(rlim_t)used_bytes + (1 << 20), usual.rlim_max};
    assert_int_equal(setrlimit(resource, &tight), 0);
    const char *words = host_tightest_memory_limit(
        "/", (struct footprint){.mapped_bytes = used_bytes, .resident_bytes = used_bytes});
    assert_int_equal(setrlimit(resource, &usual), 0);
    return words;
}

static void the_tightest_limit_on_memory_is_named(void **state)
{
    (void)state;
    assert_non_null(strstr(tightest_with_limit_on(RLIMIT_AS), "`ulimit -v`"));
    assert_non_null(strstr(tightest_with_limit_on(RLIMIT_RSS), "`ulimit -m`"));
    assert_string_equal(host_tightest_memory_limit("/", (struct footprint){0}),
                        "the host's memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counting_threads_takes_no_more_addresses_than_their_stacks),
        cmocka_unit_test(threads_that_lack_addresses_name_that_limit),
        cmocka_unit_test(the_tightest_limit_on_memory_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
