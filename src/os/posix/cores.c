/* Counts the cores that this process may keep busy on Linux. The container's quota matters because the kernel
 * would throttle any further threads in bursts. */
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/cores.h"
#include "os/host.h"

static bool read_line(const char *folder, const char *file, char *line, int capacity) {
    char path[PATH_MAX];
    FILE *stream = snprintf(path, sizeof path, "%s/%s", folder, file) < PATH_MAX ? fopen(path, "re") : NULL;
    if (!stream)
        return false;
    bool has_line = fgets(line, capacity, stream);
    (void)fclose(stream);
    return has_line;
}

/* Returns one group's quota in cores. cgroup v2 writes "QUOTA PERIOD" or "max PERIOD" in one file; v1 has a
 * file for each, and writes -1 for no quota. */
static double quota_in(const char *folder) {
    char line[64];
    char *rest = line;
    double quota = 0;
    if (read_line(folder, "cpu.max", line, sizeof line)) {
        quota = (double)strtol(line, &rest, 10);
    } else if (read_line(folder, "cpu.cfs_quota_us", line, sizeof line)) {
        quota = (double)strtol(line, NULL, 10);
        if (!read_line(folder, "cpu.cfs_period_us", line, sizeof line))
            return INFINITY;
    }
    return quota > 0 ? quota / fmax((double)strtol(rest, NULL, 10), 1) : INFINITY;
}

/* Returns the least quota of a group and of all the groups above it, since each of them applies. */
static double least_quota_along(const char *mount, const char *controller, const char *group) {
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s%s", mount, controller, group) >= PATH_MAX)
        return INFINITY;
    double least = quota_in(folder);
    for (char *slash = strrchr(folder, '/'); slash && slash >= folder + strlen(mount);
         slash = strrchr(folder, '/')) {
        *slash = '\0';
        least = fmin(least, quota_in(folder));
    }
    return least;
}

double weft_read_cpu_quota(const char *membership_file, const char *mount) {
    FILE *stream = fopen(membership_file, "re");
    if (!stream)
        return INFINITY;
    double least = INFINITY;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, stream)) { /* Each line is ID:CONTROLLERS:GROUP. */
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(controllers + 1, ':') : NULL;
        if (group && group == controllers + 1)
            least = fmin(least, least_quota_along(mount, "", group + 1));
        else if (group && (strncmp(controllers, ":cpu,", 5) == 0 || strncmp(controllers, ":cpu:", 5) == 0))
            least = fmin(least, least_quota_along(mount, "/cpu", group + 1));
    }
    (void)fclose(stream);
    return least;
}

uint32_t weft_count_usable_cores(void) {
    cpu_set_t allowed;
    double cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : WEFT_MAX_THREADS;
    cores = fmin(cores, ceil(weft_read_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup")));
    return (uint32_t)fmin(fmax(cores, 1), WEFT_MAX_THREADS);
}
