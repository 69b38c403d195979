/* cmocka, and an assertion that shows a status's message. */
#ifndef TESTS_LOWLATENCY_ASSERT_OK_H
#define TESTS_LOWLATENCY_ASSERT_OK_H

#include <crossover/status.h>

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_ok(expression)                                                                      \
    do {                                                                                           \
        const xo_status asserted = (expression);                                                   \
        if (asserted.code != XO_OK)                                                                \
            fail_msg("%s", asserted.message);                                                      \
    } while (0)

#endif
