#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *required(void *memory)
{
    if (memory == NULL) {
        fputs("crossover: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *allocate_zeroed(size_t count, size_t item_bytes)
{
    return required(calloc(count > 0 ? count : 1, item_bytes));
}

char *duplicate_text(const char *text)
{
    return required(strdup(text));
}

void *make_room(void *items, size_t count, size_t item_bytes)
{
    const int is_full = (count & (count - 1)) == 0;
    if (!is_full && items != NULL)
        return items;
    return required(reallocarray(items, count > 0 ? 2 * count : 1, item_bytes));
}
