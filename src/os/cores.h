#ifndef WEFT_OS_CORES_H
#define WEFT_OS_CORES_H

#include <stdint.h>

/* How many threads can run at once, by the affinity mask and the container's quota. */
uint32_t weft_count_usable_cores(void);

/* The quota in cores, or infinity, given the places of /proc/self/cgroup and /sys/fs/cgroup. */
double weft_read_cpu_quota(const char *membership_file, const char *mount);

#endif
