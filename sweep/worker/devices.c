/* Lists the devices that the modules have, and opens the one to measure on. */
#include "worker/modules.h"

#include "base/deferred.h"
#include "base/host.h"

/* The order in which modules are asked. */
enum { RANK_CUDA, RANK_PLUGIN, RANK_OTHER, RANK_COUNT };

static int rank_of(const struct module *module)
{
    if (strcmp(module->file.device.family, XO_CUDA_FAMILY) == 0)
        return RANK_CUDA;
    return module->is_plugin ? RANK_PLUGIN : RANK_OTHER;
}

static int count_of_family(const struct catalog *catalog, const char *family)
{
    int count = 0;
    for (int i = 0; i < catalog->device_count; i++)
        count += strcmp(catalog->devices[i].family, family) == 0;
    return count;
}

/* Adds the module's devices. Fails, with the reason, if it has none. */
static xo_status list_devices(struct catalog *catalog, int index, const struct module *module)
{
    const xo_device *interface = &module->file.device;
    for (int number = 0; catalog->device_count < MAX_DEVICES; number++) {
        struct catalog_device device = {.module = index, .number = number};
        xo_status status = xo_ok();
        if (interface->identify != NULL)
            status = interface->identify(number, &device.info);
        else if (number == 0)
            TEXT_SET(device.info.name, module->name);
        else
            break;
        if (status.code != XO_OK)
            return number > 0 ? xo_ok() : status;
        TEXT_SET(device.family, interface->family);
        TEXT_SET(
            device.name,
            phrase_of("%.32s:%d", interface->family, count_of_family(catalog, device.family)).text);
        catalog->devices[catalog->device_count++] = device;
    }
    return xo_ok();
}

/* Uses the first of the devices from `first` on that is wanted and opens. */
static xo_status open_one_of(struct modules *modules, struct catalog *catalog, int first)
{
    const char *wanted = catalog->wanted_device;
    xo_status status = xo_fail(XO_UNSUPPORTED, "another device is in use");
    for (int i = first; i < catalog->device_count && catalog->device_module == NO_INDEX; i++) {
        const struct catalog_device *device = &catalog->devices[i];
        if (wanted[0] != '\0' && strcmp(device->name, wanted) != 0)
            continue;
        if (wanted[0] == '\0' && device->info.is_no_gpu) {
            status = xo_fail(XO_UNSUPPORTED, "%s is a CPU, and is used only with --device %s",
                             device->name, device->name);
            continue;
        }
        catalog->device = i;
        status = modules_use_device(modules, catalog->modules[device->module].name);
        catalog->device_module = status.code == XO_OK ? device->module : NO_INDEX;
    }
    return status;
}

static bool is_wanted_family(const struct catalog *catalog, const char *family)
{
    const char *wanted = catalog->wanted_device;
    return strncmp(wanted, family, strlen(family)) == 0 && wanted[strlen(family)] == ':';
}

static bool has_other_uses(const struct catalog *catalog, const struct module *module)
{
    const struct catalog_device *in_use = catalog_device(catalog);
    bool has_use = module->interface->operations != NULL;
    for (const xo_backend *backend = module->file.backends;
         backend < module->file.backends + module->file.backend_count; backend++)
        has_use = has_use || backend->side == XO_CPU ||
                  (in_use != NULL && strcmp(backend->device_family, in_use->family) == 0);
    return has_use;
}

/* Listing starts a driver, so a module is asked only if one of its devices might be used. */
static void try_module(struct modules *modules, struct catalog *catalog, int index,
                       struct module *module)
{
    if (catalog->is_gpu_recorded && rank_of(module) == RANK_OTHER) {
        TEXT_SET(catalog->modules[index].why_unavailable, "--gpu-from was given");
        return;
    }
    const int first = catalog->device_count;
    const bool may_serve = catalog->device_module == NO_INDEX &&
                           (catalog->wanted_device[0] == '\0' ||
                            is_wanted_family(catalog, module->file.device.family));
    xo_status status = xo_fail(XO_UNSUPPORTED, "another device is in use");
    if (may_serve || catalog->lists_all_devices) {
        engine_heartbeat(&modules->engine, index);
        const double start_s = engine_now_s(&modules->engine);
        status = list_devices(catalog, index, module);
        /* A program pays for starting the driver too, and opening the device no longer will. */
        module->startup_s += engine_now_s(&modules->engine) - start_s;
        if (status.code == XO_OK)
            status = open_one_of(modules, catalog, first);
        catalog->has_idle_driver |=
            status.code != XO_OK && catalog->device_count > first && module->file.device.identify;
    }
    /* Without its device, a module that opens as any other may still have CPU code to offer. */
    if (may_serve || module->file.device.open_numbered != NULL || !has_other_uses(catalog, module))
        TEXT_SET(catalog->modules[index].why_unavailable, status.message);
    if (may_serve && status.code != XO_OK && catalog->no_gpu_reason[0] == '\0' &&
        (rank_of(module) != RANK_OTHER || catalog->wanted_device[0] != '\0'))
        TEXT_SET(catalog->no_gpu_reason, status.message);
}

static const struct catalog_module *module_named(const struct catalog *catalog, const char *name)
{
    for (int i = 0; i < catalog->module_count; i++)
        if (strcmp(catalog->modules[i].name, name) == 0)
            return &catalog->modules[i];
    return NULL;
}

/* For where the CUDA module has not said it itself. */
static struct phrase why_no_cuda(const struct catalog *catalog)
{
    const struct catalog_module *cuda = module_named(catalog, "cuda");
    const bool has_driver = host_has_gpu_driver("/");
    if (cuda != NULL)
        return cuda->is_broken
                   ? phrase_of("the CUDA module does not load: %s", cuda->why_unavailable)
                   : phrase_of("neither CUDA nor an NVIDIA driver is installed");
    if (is_deferred("cuda"))
        return phrase_of("%s", has_driver
                                   ? "a GPU is present, but the CUDA backends are " NOT_BUILT_YET
                                   : "no NVIDIA driver is running");
    struct phrase why = why_not_built("cuda");
    if (why.text[0] == '\0')
        why = phrase_of("this build had no CUDA toolkit");
    return phrase_of(
        has_driver ? "a GPU is present, but %s" : "%s, and no NVIDIA driver is running", why.text);
}

static struct phrase why_not_the_wanted(const struct catalog *catalog)
{
    struct phrase family, others = {""};
    const char *rest = catalog->wanted_device;
    text_next_item(&rest, ':', &family);
    for (int i = 0; i < catalog->device_count; i++) {
        if (strcmp(catalog->devices[i].name, catalog->wanted_device) == 0)
            return phrase_of("%s", catalog->modules[catalog->devices[i].module].why_unavailable);
        if (strcmp(catalog->devices[i].family, family.text) == 0)
            phrase_join(&others, ", ", catalog->devices[i].name);
    }
    if (others.text[0] != '\0')
        return phrase_of("there is only %s", others.text);
    if (catalog->no_gpu_reason[0] != '\0')
        return phrase_of("%s", catalog->no_gpu_reason);
    if (strcmp(family.text, XO_CUDA_FAMILY) == 0)
        return why_no_cuda(catalog);
    const struct catalog_module *module = module_named(catalog, family.text);
    if (module != NULL && module->why_unavailable[0] != '\0')
        return phrase_of("its module does not load: %s", module->why_unavailable);
    if (is_deferred(family.text))
        return phrase_of("its module is " NOT_BUILT_YET);
    const struct phrase why = why_not_built(family.text);
    return why.text[0] != '\0'
               ? why
               : phrase_of(
                     "no module has devices of that kind; `crossover list` shows those there are");
}

void modules_choose_device(struct modules *modules, struct catalog *catalog)
{
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        for (int i = 0; i < catalog->module_count; i++) {
            struct module *module = NULL;
            if (catalog->modules[i].why_unavailable[0] == '\0' &&
                modules_load(modules, catalog->modules[i].name, &module).code == XO_OK &&
                module->interface->device != NULL && rank_of(module) == rank)
                try_module(modules, catalog, i, module);
        }
    }
    const struct catalog_device *device = catalog_device(catalog);
    struct phrase why = phrase_of("%s", catalog->no_gpu_reason);
    if (catalog->wanted_device[0] != '\0')
        why = device != NULL ? (struct phrase){""} : why_not_the_wanted(catalog);
    else if (device != NULL && rank_of(modules->device) != RANK_OTHER)
        why = (struct phrase){""};
    else if (why.text[0] == '\0')
        why = why_no_cuda(catalog);
    if (why.text[0] != '\0' && host_lacks_wsl_driver("/"))
        phrase_add(&why, "; under WSL the driver is installed in Windows, never in Linux");
    TEXT_SET(catalog->no_gpu_reason, why.text);
}
