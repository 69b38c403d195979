/* Seeded choices and re-encoding, for tests that write one input in many ways. */
#ifndef TESTS_SUPPORT_CHANCE_H
#define TESTS_SUPPORT_CHANCE_H

#include "support/support.h"

#include "base/random.h"

#include <iconv.h>
#include <stdlib.h>

static inline size_t random_below(uint64_t *random, size_t bound)
{
    return (size_t)(random_next(random) % bound);
}

static inline double random_between(uint64_t *random, double low, double high)
{
    return low + (high - low) * (double)(random_next(random) >> 11) / 0x1p53;
}

#define ONE_OF(random, ...)                                                                        \
    ((const char *const[]){                                                                        \
        __VA_ARGS__})[random_below((random), COUNT_OF(((const char *const[]){__VA_ARGS__})))]

/* As some editor would save it, in a scratch file. All of `text` must be in Windows-1252. */
static inline struct path saved_somehow(uint64_t *random, const char *name, const char *text)
{
    const char *encoding = ONE_OF(random, "UTF-8", "UTF-16LE", "UTF-16BE", "CP1252");
    const char *line_end = ONE_OF(random, "\n", "\r\n", "\r");
    char *marked = allocate_zeroed(2 * strlen(text) + 4, 1), *end = marked;
    if (strcmp(encoding, "CP1252") != 0)
        end = stpcpy(end, ONE_OF(random, "", "\xEF\xBB\xBF"));
    for (; *text != '\0'; text++)
        end = *text == '\n' ? stpcpy(end, line_end) : mempcpy(end, text, 1);

    size_t left = (size_t)(end - marked), room = 2 * left;
    char *encoded = allocate_zeroed(room, 1), *from = marked, *to = encoded;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &from, &left, &to, &room), 0);
    iconv_close(converter);

    const struct path path = path_join(scratch_folder("saved").text, name);
    FILE *out = required(fopen(path.text, "w"));
    fwrite(encoded, 1, (size_t)(to - encoded), out);
    assert_int_equal(fclose(out), 0);
    free(marked);
    free(encoded);
    return path;
}

#endif
