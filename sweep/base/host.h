/* What Linux says about this machine and this process. `root` is "/" except in tests. */
#ifndef BASE_HOST_H
#define BASE_HOST_H

#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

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
/* cpu_name.c */
struct phrase host_cpu_name(const char *root);

/* A process's share of the host. What cannot be read is NaN. */
struct footprint {
    double resident_bytes, mapped_bytes, threads;
};

/* A `pid` of 0 is this process. */
struct footprint host_footprint(const char *root, pid_t pid);
/* What this process can still allocate and touch, within its cgroup's limit and its ulimits. */
uint64_t host_free_bytes(const char *root);
/* The same for a child, which has those limits too. */
double host_free_bytes_for(const char *root, struct footprint child);
/* Which limit leaves the child the least, in words: one of its ulimits, or the host's memory. */
const char *host_tightest_memory_limit(const char *root, struct footprint child);
/* Watches for a tenth of a second: how many CPUs of the affinity mask others keep busy. */
double host_busy_cpus(void);
/* NVIDIA's. */
bool host_has_gpu_driver(const char *root);
/* Whether this is WSL, and Windows gives it no NVIDIA driver. */
bool host_lacks_wsl_driver(const char *root);

/* The CPU quota of this process's control group and its ancestors, version 1 or 2, or INFINITY. */
double cgroup_cpus(const char *root);

#endif
