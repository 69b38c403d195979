/* What Linux says about this machine and this process's share of it. `root` is "/" but in tests. */
#ifndef SYSTEM_HOST_H
#define SYSTEM_HOST_H

#include <stdint.h>

struct host {
    char cpu[128];
    char affinity[128]; /* "0-7,16-23" */
    int affinity_count;
    double quota_cpus; /* the cgroup's; 0 if it has none */
    int usable_cpus;   /* within both */
    int numa_node;
    uint64_t cache_bytes; /* all last-level caches within the affinity mask */
};

struct host host_describe(const char *root);
/* What can still be allocated and touched, within the cgroup's limit. */
uint64_t host_free_bytes(const char *root);
/* Watches for a tenth of a second: how many CPUs of the affinity mask others keep busy. */
double host_busy_cpus(void);

#endif
