/* Tests how the CPU device counts its usable cores, from the affinity mask and from a container's quota. */
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>

#include "os/cores.h"
#include "scratch_folder.h"
#include "testing.h"

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    if (!file) {
        fail_msg("cannot write %s", path);
        return;
    }
    fputs(text, file);
    fclose(file);
}

static void v2_quota_is_the_least_along_the_path(void **state) {
    (void)state;
    assert_int_equal(mkdir("pod", 0700) | mkdir("pod/app", 0700), 0);
    write_file("groups", "0::/pod/app\n");
    write_file("pod/app/cpu.max", "max 100000\n");
    assert_true(isinf(weft_read_cpu_quota("groups", ".")));
    write_file("pod/cpu.max", "250000 100000\n");
    assert_true(weft_read_cpu_quota("groups", ".") == 2.5);
}

/* Inside a container the group's own folder is mounted as the root. */
static void v1_quota_is_found_at_the_mount(void **state) {
    (void)state;
    assert_int_equal(mkdir("cpu", 0700), 0);
    write_file("groups", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n");
    write_file("cpu/cpu.cfs_period_us", "100000\n");
    write_file("cpu/cpu.cfs_quota_us", "-1\n");
    assert_true(isinf(weft_read_cpu_quota("groups", ".")));
    write_file("cpu/cpu.cfs_quota_us", "300000\n");
    assert_true(weft_read_cpu_quota("groups", ".") == 3);
}

static void affinity_limits_the_count(void **state) {
    (void)state;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(weft_count_usable_cores(), 1);
}

static int run_groups(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(v2_quota_is_the_least_along_the_path),
                                       cmocka_unit_test(v1_quota_is_found_at_the_mount),
                                       cmocka_unit_test(affinity_limits_the_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(void) {
    return run_in_scratch_folder(run_groups);
}
