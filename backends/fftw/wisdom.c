#include "fftw/wisdom.h"

#include <fftw3.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The lines that tell one CPU from another. A virtual machine's model name alone often does not. */
static unsigned long long cpu_model_hash(void)
{
    static const char *const KEYS[] = {"model", "cpu family", "cache size", "CPU part",
                                       "CPU implementer"};
    unsigned long long hash = 0;
    FILE *in = fopen("/proc/cpuinfo", "re");
    char line[256];
    while (in != NULL && fgets(line, sizeof line, in) != NULL && line[0] != '\n')
        for (size_t i = 0; i < sizeof KEYS / sizeof KEYS[0]; i++)
            if (strncmp(line, KEYS[i], strlen(KEYS[i])) == 0)
                for (const char *at = line; *at != '\0'; at++)
                    hash = hash * 1000003 + (unsigned char)*at;
    if (in != NULL)
        fclose(in);
    return hash;
}

static bool wisdom_path(bool is_double, char path[PATH_MAX])
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const bool has_cache = cache != NULL && cache[0] == '/';
    if (!has_cache && home == NULL)
        return false;
    return snprintf(path, PATH_MAX, "%s%s/crossover/fftw-%016llx-%s.wisdom",
                    has_cache ? cache : home, has_cache ? "" : "/.cache", cpu_model_hash(),
                    is_double ? "f64" : "f32") < PATH_MAX;
}

void wisdom_load(bool is_double)
{
    char path[PATH_MAX];
    if (wisdom_path(is_double, path))
        (is_double ? fftw_import_wisdom_from_filename : fftwf_import_wisdom_from_filename)(path);
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

void wisdom_save(bool is_double)
{
    char path[PATH_MAX], partial[PATH_MAX + 8];
    if (!wisdom_path(is_double, path))
        return;
    /* Another run may have added to it meanwhile. */
    wisdom_load(is_double);
    make_parents(path);
    snprintf(partial, sizeof partial, "%s.XXXXXX", path);
    const int fd = mkstemp(partial);
    if (fd < 0)
        return;
    close(fd);
    const int is_written =
        (is_double ? fftw_export_wisdom_to_filename : fftwf_export_wisdom_to_filename)(partial);
    if (!is_written || rename(partial, path) != 0)
        unlink(partial);
}
