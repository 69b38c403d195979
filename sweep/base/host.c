#include "base/host.h"

#include "base/clock.h"
#include "base/cpu_sensors.h"
#include "base/files.h"
#include "base/memory.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ASSUMED_CACHE_BYTES = 32 << 20, MAX_CACHE_LEVELS = 8 };

/* Returns NaN where the cgroup's folder sets no limit, which fmin ignores. */
typedef double (*limit_reader)(const char *folder);

static double cpus_in(const char *folder)
{
    const struct phrase both = proc_file_text(folder, "cpu.max", "");
    const char *period = strchr(both.text, ' ');
    const double cpus = period != NULL
                            ? proc_file_number(folder, "cpu.max", "") / strtod(period, NULL)
                            : proc_file_number(folder, "cpu.cfs_quota_us", "") /
                                  proc_file_number(folder, "cpu.cfs_period_us", "");
    return cpus > 0 ? cpus : NAN;
}

static double free_bytes_in(const char *folder)
{
    /* Beyond memory.high the process is not killed, but each new page stalls it. */
    static const char *const LIMITS[] = {"memory.max", "memory.high", "memory.limit_in_bytes"};
    /* The kernel can reclaim the file cache, but not shared memory (tmpfs and pinned buffers). */
    static const char *const USES[] = {"anon ", "shmem ", "total_rss ", "total_shmem "};
    double limit = NAN, used[COUNT_OF(USES)];
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++)
        limit = fmin(limit, proc_file_number(folder, LIMITS[i], ""));
    if (isnan(limit))
        return limit;
    for (size_t i = 0; i < COUNT_OF(USES); i++)
        used[i] = fmax(proc_file_number(folder, "memory.stat", USES[i]), 0);
    return limit - fmax(used[0] + used[1], used[2] + used[3]);
}

static double min_upwards(const char *mount, char *group, limit_reader read)
{
    double least = read(mount);
    for (char *slash = strchr(group, '\0'); slash != NULL; slash = strrchr(group, '/')) {
        *slash = '\0';
        least = fmin(least, read(path_join(mount, group).text));
    }
    return least;
}

static double min_limit(const char *root, const char *controller, limit_reader read)
{
    double least = INFINITY;
    FILE *in = fopen(path_join(root, "proc/self/cgroup").text, "re");
    if (in == NULL)
        return least;
    const struct path unified = path_join(root, "sys/fs/cgroup");
    char line[PATH_MAX];
    while (fgets(line, sizeof line, in) != NULL) {
        char *group = text_trim(line);
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group == NULL)
            continue;
        if (controllers[0] == '\0')
            least = fmin(least, min_upwards(unified.text, group, read));
        else if (word_index(controllers, controller) >= 0)
            least = fmin(least, min_upwards(path_join(unified.text, controller).text, group, read));
    }
    fclose(in);
    return least;
}

double cgroup_cpus(const char *root)
{
    return min_limit(root, "cpu", cpus_in);
}

static uint64_t last_level_bytes(const char *root, const cpu_set_t *allowed)
{
    cpu_set_t counted;
    CPU_ZERO(&counted);
    double bytes = 0;
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        for (int index = MAX_CACHE_LEVELS; index >= 0 && CPU_ISSET(cpu, allowed); index--) {
            const struct path cache = path_join(
                root, phrase_of("sys/devices/system/cpu/cpu%zu/cache/index%d", cpu, index).text);
            const double kibibytes = proc_file_number(cache.text, "size", "");
            if (isnan(kibibytes))
                continue;
            /* A cache is identified by the first CPU that shares it. */
            const size_t owner =
                (size_t)fmax(proc_file_number(cache.text, "shared_cpu_list", ""), 0);
            bytes += CPU_ISSET(owner, &counted) ? 0 : 1024 * kibibytes;
            CPU_SET(owner, &counted);
            break;
        }
    }
    return bytes > 0 ? (uint64_t)bytes : ASSUMED_CACHE_BYTES;
}

struct host host_describe(const char *root)
{
    struct host host = {0};
    TEXT_SET(host.cpu, host_cpu_name(root).text);
    TEXT_SET(host.affinity, proc_file_text(root, "proc/self/status", "Cpus_allowed_list").text);

    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        CPU_SET(0, &allowed);
    const double quota = cgroup_cpus(root);
    host.affinity_count = CPU_COUNT(&allowed);
    host.quota_cpus = isinf(quota) ? 0 : quota;
    host.usable_cpus = (int)fmax(1, fmin(host.affinity_count, floor(quota)));
    unsigned cpu = 0, node = 0;
    /* glibc has getcpu only since 2.29. */
    host.numa_node = syscall(SYS_getcpu, &cpu, &node, NULL) == 0 ? (int)node : -1;
    host.cache_bytes = last_level_bytes(root, &allowed);
    return host;
}

struct footprint host_footprint(const char *root, pid_t pid)
{
    const struct path process =
        path_join(root, pid != 0 ? phrase_of("proc/%d", (int)pid).text : "proc/self");
    return (struct footprint){1024 * proc_file_number(process.text, "status", "VmRSS"),
                              1024 * proc_file_number(process.text, "status", "VmSize"),
                              proc_file_number(process.text, "status", "Threads")};
}

static double left_of(int resource, double used_bytes)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? (double)limit.rlim_cur - used_bytes : NAN;
}

double host_free_bytes_for(const char *root, struct footprint child)
{
    const double available = 1024 * proc_file_number(root, "proc/meminfo", "MemAvailable");
    /* Linux does not enforce the resident limit, but a batch system that sets it does. */
    const double allowed =
        fmin(left_of(RLIMIT_RSS, child.resident_bytes), left_of(RLIMIT_AS, child.mapped_bytes));
    const double in_cgroup = min_limit(root, "memory", free_bytes_in);
    return fmax(0, fmin(fmin(available, in_cgroup), fmin(allowed, 0x1p62)));
}

const char *host_tightest_memory_limit(const char *root, struct footprint child)
{
    const double free_bytes = host_free_bytes_for(root, child);
    if (left_of(RLIMIT_AS, child.mapped_bytes) <= free_bytes)
        return "the memory that `ulimit -v` allows";
    if (left_of(RLIMIT_RSS, child.resident_bytes) <= free_bytes)
        return "the memory that `ulimit -m` allows";
    return "the host's memory";
}

uint64_t host_free_bytes(const char *root)
{
    return (uint64_t)host_free_bytes_for(root, host_footprint(root, 0));
}

double host_busy_cpus(void)
{
    const struct cpu_counters before = cpu_counters_now("/");
    host_clock().sleep(NULL, 0.1);
    const struct cpu_counters after = cpu_counters_now("/");
    return after.cpus * (after.busy_s - before.busy_s) / fmax(after.all_s - before.all_s, 1e-9);
}

static bool has(const char *root, const char *file)
{
    return path_exists(path_join(root, file).text);
}

bool host_has_gpu_driver(const char *root)
{
    /* A Jetson's has its own files. WSL has /dev/dxg for any make of GPU, and the library only for
     * NVIDIA's. */
    return has(root, "dev/nvidiactl") || has(root, "proc/driver/nvidia") ||
           has(root, "dev/nvgpu") || has(root, "dev/nvhost-gpu") ||
           (has(root, "dev/dxg") && has(root, "usr/lib/wsl/lib/libcuda.so.1"));
}

bool host_lacks_wsl_driver(const char *root)
{
    return has(root, "dev/dxg") && !host_has_gpu_driver(root);
}
