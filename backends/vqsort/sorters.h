/* Highway's sorters, one for each thread, for C. */
#ifndef BACKENDS_VQSORT_SORTERS_H
#define BACKENDS_VQSORT_SORTERS_H

#include "common/packed_sort.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NULL if there is no memory. */
void *sorters_create(int threads);
void sorters_release(void *sorters);
item_sorter sorters_sort;

/* The best instruction set that both this CPU and the library have: "AVX2". */
const char *sorters_target(void);

#ifdef __cplusplus
}
#endif

#endif
