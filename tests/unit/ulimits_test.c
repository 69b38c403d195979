/* The check for threads, as on a machine with more CPUs than this one. */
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counting_threads_takes_no_more_addresses_than_their_stacks),
        cmocka_unit_test(threads_that_lack_addresses_name_that_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
