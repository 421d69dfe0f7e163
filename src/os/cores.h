/* Finds how many processor cores the process may use. */
#ifndef WEFT_OS_CORES_H
#define WEFT_OS_CORES_H

#include <stdint.h>

/* Returns how many threads can run at once, going by the affinity mask and the container's quota. */
uint32_t weft_count_usable_cores(void);

/* Returns the cgroup quota in cores, or infinity if there is none. The arguments are the paths of
 * /proc/self/cgroup and /sys/fs/cgroup, which a test replaces. */
double weft_read_cpu_quota(const char *membership_file, const char *mount);

#endif
