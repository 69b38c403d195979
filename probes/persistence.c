/* Answers "on" or "off": whether the driver stays up while no process uses the GPU. NVML comes with
 * the driver, so it is looked up at run time. Its functions return 0 for success. */
#include "probe.h"

#include "cuda_support/cuda_status.h"

#include <dlfcn.h>
#include <string.h>

static bool find(void *library, const char *name, void *function)
{
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

static xo_status read_mode(const struct probe_call *call)
{
    int (*init)(void) = NULL;
    int (*device_by_bus_id)(const char *bus_id, void **device) = NULL;
    int (*persistence_mode)(void *device, int *is_on) = NULL;
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL), *device = NULL;
    if (library == NULL || !find(library, "nvmlInit_v2", &init) ||
        !find(library, "nvmlDeviceGetHandleByPciBusId_v2", &device_by_bus_id) ||
        !find(library, "nvmlDeviceGetPersistenceMode", &persistence_mode) || init() != 0)
        return xo_fail(XO_UNSUPPORTED, "NVML is not available");
    char bus_id[32];
    int is_on = 0;
    XO_TRY(cuda_status(cudaDeviceGetPCIBusId(bus_id, sizeof bus_id, 0)));
    if (device_by_bus_id(bus_id, &device) != 0 || persistence_mode(device, &is_on) != 0)
        return xo_fail(XO_UNSUPPORTED, "NVML does not tell it for this GPU");
    snprintf(call->slate->answer, sizeof call->slate->answer, "%s", is_on ? "on" : "off");
    return xo_ok();
}

const struct probe crossover_probe = {.steps = (const struct probe_step[]){{0}},
                                      .prepare = read_mode};
