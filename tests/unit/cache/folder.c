/* Tests the disk cache's folder and files: where they are, damage, permissions and eviction. */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/llvm/disk_cache.h"
#include "base/memory.h"
#include "groups.h"

enum { ENTRY_BYTES = 1000 };

static weft_cache cache;
static bool is_stranger;

WRAP(uid_t, geteuid, void) {
    return __real_geteuid() + is_stranger;
}

void choose_new_folder(void) {
    static int count;
    char here[256];
    char path[512];
    assert_non_null(getcwd(here, sizeof here));
    (void)snprintf(path, sizeof path, "%s/%d/caches/weft", here, count++);
    setenv("WEFT_CACHE", path, true);
    assert_ok(weft_find_cache(&cache, &last_error));
}

static const char *in_folder(const char *name) {
    static char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", cache.folder, name);
    return path;
}

size_t count_files(void) {
    glob_t found;
    size_t count = glob(in_folder("*"), 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

void assert_in_processes(int count, bool (*work)(int number)) {
    for (int i = 0; i < count; i++)
        if (fork() == 0)
            _exit(!work(i));
    for (int i = 0; i < count; i++) {
        int status = -1;
        wait(&status);
        assert_int_equal(status, 0);
    }
}

/* Writes an entry whose every byte is its key. */
static void put(unsigned key) {
    char bytes[ENTRY_BYTES];
    memset(bytes, (int)key, sizeof bytes);
    weft_cache_write(&cache, (weft_digest){key, 0}, bytes, sizeof bytes);
}

static bool has(unsigned key) {
    char expected[ENTRY_BYTES];
    memset(expected, (int)key, sizeof expected);
    size_t count = 0;
    char *bytes = weft_cache_read(&cache, (weft_digest){key, 0}, &count);
    if (bytes && (count != ENTRY_BYTES || memcmp(bytes, expected, count) != 0))
        abort();
    bool is_there = bytes;
    weft_free(bytes);
    return is_there;
}

static const char *path_of(unsigned key) {
    char name[64];
    (void)snprintf(name, sizeof name, "%032x.weft", key);
    return in_folder(name);
}

static unsigned mode_of(const char *path) {
    struct stat status = {0};
    assert_int_equal(stat(path, &status), 0);
    return status.st_mode & ALLPERMS;
}

static int begin(void **state) {
    (void)state;
    is_stranger = false;
    choose_new_folder();
    return 0;
}

static const char *folder_given(const char *chosen, const char *caches, const char *home) {
    setenv("WEFT_CACHE", chosen, true);
    setenv("XDG_CACHE_HOME", caches, true);
    setenv("HOME", home, true);
    assert_ok(weft_find_cache(&cache, &last_error));
    return cache.folder;
}

TEST(the_environment_chooses_the_folder) {
    assert_string_equal(folder_given("/a", "/b", "/proc/self/cwd"), "/a");
    assert_string_equal(folder_given("off", "/b", "/proc/self/cwd"), "");
    assert_string_equal(folder_given("", "/b", "/proc/self/cwd"), "/b/weft");
    assert_string_equal(folder_given("", "b", "/proc/self/cwd"), "/proc/self/cwd/.cache/weft");
    assert_string_equal(folder_given("", "", ""), "");
    is_stranger = true;
    assert_string_equal(folder_given("", "", "/proc/self/cwd"), "");
    setenv("WEFT_CACHE", "0", true);
    assert_fails(weft_find_cache(&cache, &last_error), WEFT_ERROR_DEVICE, "WEFT_CACHE is `0`");
}

TEST(what_is_written_is_found_and_private) {
    assert_false(has(1));
    put(1);
    assert_true(has(1));
    assert_false(has(2));
    assert_int_equal(count_files(), 1);
    assert_int_equal(mode_of(cache.folder), 0700);
    assert_int_equal(mode_of(path_of(1)), 0600);
}

static void assert_missed_then_rewritten(void) {
    assert_false(has(1));
    put(1);
    assert_true(has(1));
}

TEST(a_file_of_the_wrong_length_is_missed) {
    put(1);
    const off_t lengths[] = {0, 5, 16, ENTRY_BYTES, ENTRY_BYTES + 15, ENTRY_BYTES + 17, (off_t)1 << 32};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        assert_int_equal(truncate(path_of(1), lengths[i]), 0);
        assert_missed_then_rewritten();
    }
}

TEST(a_changed_byte_is_missed) {
    put(1);
    for (off_t at = 0; at < ENTRY_BYTES + 16; at += 101) {
        int file = open(path_of(1), O_RDWR);
        char byte = 0;
        assert_int_equal(pread(file, &byte, 1, at), 1);
        byte ^= 1;
        assert_int_equal(pwrite(file, &byte, 1, at), 1);
        close(file);
        assert_missed_then_rewritten();
    }
}

TEST(something_else_in_the_place_of_an_entry_is_missed) {
    put(2);
    assert_int_equal(rename(path_of(2), "moved") | rename("moved", path_of(1)), 0);
    assert_missed_then_rewritten();
    assert_int_equal(rename(path_of(1), "moved") | symlink("/proc/self/cwd/moved", path_of(1)), 0);
    assert_missed_then_rewritten();
    assert_int_equal(unlink(path_of(1)), 0);
    assert_int_equal(mkfifo(path_of(1), 0600), 0);
    assert_missed_then_rewritten();
    assert_int_equal(mkdir(path_of(3), 0700), 0);
    put(3);
    assert_false(has(3));
    assert_int_equal(count_files(), 2);
}

TEST(what_others_can_write_is_not_used) {
    put(1);
    const mode_t modes[] = {S_IWGRP, S_IWOTH};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        assert_int_equal(chmod(path_of(1), 0600 | modes[i]), 0);
        assert_missed_then_rewritten();
        assert_int_equal(chmod(cache.folder, 0700 | modes[i]), 0);
        assert_false(has(1));
        put(2);
        assert_int_equal(count_files(), 1);
        assert_int_equal(chmod(cache.folder, 0755), 0);
        assert_true(has(1));
    }
}

TEST(what_another_user_owns_is_not_used) {
    put(1);
    is_stranger = true;
    assert_false(has(1));
    put(2);
    assert_int_equal(count_files(), 1);
}

static bool write_past_the_limit_on_files(int number) {
    (void)number;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ENTRY_BYTES, ENTRY_BYTES});
    put(1);
    return count_files() == 0;
}

TEST(a_folder_that_cannot_be_written_is_empty) {
    assert_in_processes(1, write_past_the_limit_on_files);
    folder_given("/dev/null/weft", "", "");
    put(1);
    assert_false(has(1));
}

static void age(const char *path, time_t seconds) {
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){{seconds, 0}, {seconds, 0}}, 0), 0);
}

static void assert_holds_three(void) {
    for (unsigned key = 1; key <= 3; key++) {
        put(key);
        age(path_of(key), key);
    }
    close(creat(in_folder("notes.txt"), 0600));
    age(in_folder("notes.txt"), 0);
    assert_true(has(1));
    put(4);
    assert_true(has(1) && !has(2) && has(3) && has(4));
    assert_int_equal(count_files(), 4);
}

TEST(the_least_recently_used_is_evicted) {
    cache.most_files = 3;
    assert_holds_three();
    choose_new_folder();
    cache.most_bytes = 4 * (size_t)ENTRY_BYTES;
    assert_holds_three();
    cache.most_bytes = ENTRY_BYTES;
    put(5);
    assert_int_equal(count_files(), 4);
}

static bool write_and_read(int number) {
    unsigned hits = 0;
    for (unsigned i = 0; i < 300; i++) {
        put((i + (unsigned)number) % 12);
        for (unsigned key = 0; key < 12; key++)
            hits += has(key);
    }
    return hits > 0;
}

TEST(processes_share_a_full_folder) {
    cache.most_files = 8;
    assert_in_processes(4, write_and_read);
    assert_in_range(count_files(), 1, 8);
}

int run_folder_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_environment_chooses_the_folder, begin),
        cmocka_unit_test_setup(what_is_written_is_found_and_private, begin),
        cmocka_unit_test_setup(a_file_of_the_wrong_length_is_missed, begin),
        cmocka_unit_test_setup(a_changed_byte_is_missed, begin),
        cmocka_unit_test_setup(something_else_in_the_place_of_an_entry_is_missed, begin),
        cmocka_unit_test_setup(what_others_can_write_is_not_used, begin),
        cmocka_unit_test_setup(what_another_user_owns_is_not_used, begin),
        cmocka_unit_test_setup(a_folder_that_cannot_be_written_is_empty, begin),
        cmocka_unit_test_setup(the_least_recently_used_is_evicted, begin),
        cmocka_unit_test_setup(processes_share_a_full_folder, begin)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
