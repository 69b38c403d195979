/* The kernels that measure overhead: one does nothing, and one only moves bytes. */
#ifndef BACKENDS_KERNELS_OVERHEAD_KERNELS_H
#define BACKENDS_KERNELS_OVERHEAD_KERNELS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { COPY_BYTES_PER_THREAD = 16 };

typedef struct {
    void *to; /* both ends are aligned to COPY_BYTES_PER_THREAD */
    const void *from;
    int64_t bytes;
} copy_arguments;

const void *empty_kernel(void);
const void *copy_kernel(void);

#ifdef __cplusplus
}
#endif

#endif
