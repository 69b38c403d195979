/* The first visible NVIDIA GPU as a device, and the runtime's own copy as a backend. */
#ifndef BACKENDS_CUDA_CUDA_MODULE_H
#define BACKENDS_CUDA_CUDA_MODULE_H

#include "cuda_support/cuda_status.h"

#include <crossover/plugin.h>

struct gpu {
    cudaEvent_t marks[2]; /* made on first use, and gone with the context */
    cudaStream_t stream;
    uint64_t cache_bytes;
};

extern const xo_device cuda_device;
extern const xo_backend cuda_copy;

/* Adds what only NVML knows, if it is there: the driver, the link, and who else uses the GPU. */
void describe_from_nvml(const char *pci_bus_id, const xo_facts *facts);

#endif
