/* Tries every module, and writes down what works and why the rest does not. */
#include "worker/modules.h"

#include <dirent.h>
#include <stdlib.h>

static int is_module_file(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return dot != NULL && dot != entry->d_name && strcmp(dot, ".so") == 0;
}

void modules_find(struct catalog *catalog)
{
    memset(catalog, 0, sizeof *catalog);
    catalog->device_module = NOBODY;
    struct dirent **entries = NULL;
    const int count = scandir(modules_folder().text, &entries, is_module_file, alphasort);
    for (int i = 0; i < count; i++) {
        *strrchr(entries[i]->d_name, '.') = '\0';
        if (i < MOST_MODULES) {
            TEXT_SET(catalog->modules[i].name, entries[i]->d_name);
            catalog->module_count++;
        }
        free(entries[i]);
    }
    free(entries);
}

struct fact_taker {
    struct catalog *catalog;
    int module;
};

static void add_fact(void *context, const char *key, const char *value)
{
    const struct fact_taker *taker = context;
    if (taker->catalog->fact_count == MOST_FACTS)
        return;
    struct fact *fact = &taker->catalog->facts[taker->catalog->fact_count++];
    fact->module = taker->module;
    TEXT_SET(fact->key, key);
    TEXT_SET(fact->value, value);
}

/* Returns whether the module has a use without a GPU. */
static bool list_backends(struct catalog *catalog, int index, const xo_module *interface)
{
    bool serves_cpu = false;
    for (const xo_backend *const *at = interface->backends;
         at != NULL && *at != NULL && catalog->backend_count < MOST_CATALOG_BACKENDS; at++) {
        struct catalog_backend *entry = &catalog->backends[catalog->backend_count++];
        *entry =
            (struct catalog_backend){.module = index, .side = (*at)->side, .traits = (*at)->traits};
        TEXT_SET(entry->name, (*at)->name);
        TEXT_SET(entry->op, (*at)->op);
        for (int i = 0; i < XO_MAX_CHOICES && (*at)->methods[i] != NULL; i++)
            TEXT_SET(entry->methods[i], (*at)->methods[i]);
        serves_cpu = serves_cpu || entry->side == XO_CPU;
    }
    return serves_cpu;
}

static void mark_broken(struct catalog_module *entry, xo_status status)
{
    entry->is_broken = true;
    TEXT_SET(entry->why_unavailable, status.message);
}

static struct phrase why_no_device(const struct catalog *catalog)
{
    for (int i = 0; i < catalog->module_count; i++)
        if (strcmp(catalog->modules[i].name, "cuda") == 0)
            return phrase_of("the CUDA module does not load: %s",
                             catalog->modules[i].why_unavailable);
    if (path_exists("/dev/nvidiactl"))
        return phrase_of("a GPU is present, but this build had no CUDA toolkit");
    return phrase_of("this build had no CUDA toolkit, and no NVIDIA driver is running");
}

static void find_device(struct modules *modules, struct catalog *catalog)
{
    for (int i = 0; i < catalog->module_count && catalog->device_module == NOBODY; i++) {
        struct catalog_module *entry = &catalog->modules[i];
        struct module *module = NULL;
        if (entry->is_broken)
            continue;
        rig_announce(&modules->rig, i);
        xo_status status = modules_load(modules, entry->name, &module);
        if (status.code != XO_OK) {
            mark_broken(entry, status);
        } else if (module->interface->device != NULL) {
            status = modules_use_device(modules, entry->name);
            catalog->device_module = status.code == XO_OK ? i : NOBODY;
            TEXT_SET(catalog->no_gpu_reason, status.message);
            TEXT_SET(entry->why_unavailable, status.message);
        }
    }
    if (catalog->device_module == NOBODY && catalog->no_gpu_reason[0] == '\0')
        TEXT_SET(catalog->no_gpu_reason, why_no_device(catalog).text);
}

static xo_status survey_module(struct modules *modules, struct catalog *catalog, int index)
{
    struct catalog_module *entry = &catalog->modules[index];
    struct module *module = NULL;
    XO_TRY(modules_load(modules, entry->name, &module));
    const bool serves_cpu = list_backends(catalog, index, module->interface);
    if (!serves_cpu && catalog->device_module == NOBODY)
        TEXT_SET(entry->why_unavailable, "no GPU");
    if (entry->why_unavailable[0] != '\0')
        return xo_ok();
    XO_TRY(modules_open(modules, entry->name, &module));
    if (module->interface->describe != NULL)
        module->interface->describe(module->shared,
                                    &(xo_facts){add_fact, &(struct fact_taker){catalog, index}});
    return xo_ok();
}

void modules_survey(struct modules *modules, struct catalog *catalog)
{
    catalog->backend_count = catalog->fact_count = 0;
    catalog->device_module = NOBODY;
    catalog->no_gpu_reason[0] = '\0';
    find_device(modules, catalog);
    for (int i = 0; i < catalog->module_count; i++) {
        if (catalog->modules[i].is_broken)
            continue;
        rig_announce(&modules->rig, i);
        const xo_status status = survey_module(modules, catalog, i);
        if (status.code != XO_OK)
            mark_broken(&catalog->modules[i], status);
    }
    rig_announce(&modules->rig, NOBODY);
}
