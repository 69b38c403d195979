/* NVML comes with the driver, not always with the toolkit, so it is looked up at run time. Every
 * function returns 0 for success. */
#include "cuda/cuda_module.h"

#include "common/facts.h"

#include <dlfcn.h>

enum { NVML_INSUFFICIENT_SIZE = 7 };

struct nvml {
    int (*init)(void);
    int (*shutdown)(void);
    int (*driver_version)(char *text, unsigned bytes);
    int (*device_by_bus_id)(const char *bus_id, void **device);
    int (*link_generation)(void *device, unsigned *generation);
    int (*link_width)(void *device, unsigned *lanes);
    int (*processes)(void *device, unsigned *count, void *details);
};

static bool find(void *library, const char *name, void *function)
{
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

static bool find_all(void *library, struct nvml *nvml)
{
    return find(library, "nvmlInit_v2", &nvml->init) &&
           find(library, "nvmlShutdown", &nvml->shutdown) &&
           find(library, "nvmlSystemGetDriverVersion", &nvml->driver_version) &&
           find(library, "nvmlDeviceGetHandleByPciBusId_v2", &nvml->device_by_bus_id) &&
           find(library, "nvmlDeviceGetMaxPcieLinkGeneration", &nvml->link_generation) &&
           find(library, "nvmlDeviceGetCurrPcieLinkWidth", &nvml->link_width) &&
           find(library, "nvmlDeviceGetComputeRunningProcesses_v3", &nvml->processes);
}

static void describe_device(const struct nvml *nvml, void *device, const xo_facts *facts)
{
    unsigned generation = 0, lanes = 0, processes = 0;
    if (nvml->link_generation(device, &generation) == 0 && nvml->link_width(device, &lanes) == 0)
        add_fact(facts, "link", "PCIe %u.0 x%u", generation, lanes);
    /* Counted, not matched by id: inside a container the ids are the host's. One of them is ours.
     */
    if (nvml->processes(device, &processes, NULL) == NVML_INSUFFICIENT_SIZE && processes > 1)
        add_fact(facts, "warning", "%u other process%s using the GPU, so its times may be too long",
                 processes - 1, processes == 2 ? " is" : "es are");
}

void describe_from_nvml(const char *pci_bus_id, const xo_facts *facts)
{
    struct nvml nvml;
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library == NULL || !find_all(library, &nvml) || nvml.init() != 0)
        return;
    char driver[96];
    void *device = NULL;
    if (nvml.driver_version(driver, sizeof driver) == 0)
        add_fact(facts, "driver", "%s", driver);
    if (nvml.device_by_bus_id(pci_bus_id, &device) == 0)
        describe_device(&nvml, device, facts);
    nvml.shutdown();
}
