/* Reads, writes and trims the disk cache of compiled code.
 *
 * An entry is a file that is named after its key, and holds the bytes and then a digest of both. It gets its
 * name by a rename, so readers need no lock, and the digest shows up whatever a crash leaves half written.
 * Owners and modes are checked on open descriptors, so a path that is swapped meanwhile changes nothing. */
#include "backend/llvm/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/job.h"
#include "base/memory.h"

enum { MOST_BYTES = 64 << 20, MOST_FILES = 1000, KEY_DIGITS = 32, NAME_BYTES = 64 };

static const char suffix[] = ".weft";

weft_digest weft_digest_of(weft_digest earlier, const void *bytes, size_t count) {
    XXH128_hash_t own = XXH3_128bits(bytes, count);
    const uint64_t both[] = {earlier.low, earlier.high, own.low64, own.high64};
    XXH128_hash_t joined = XXH3_128bits(both, sizeof both);
    return (weft_digest){joined.low64, joined.high64};
}

/* Under sudo, HOME may be another user's, who would be locked out of a ~/.cache that we made. */
static bool is_own_path(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_uid == geteuid();
}

weft_status weft_find_cache(weft_cache *cache, weft_error *error) {
    *cache = (weft_cache){.most_bytes = MOST_BYTES, .most_files = MOST_FILES};
    const char *chosen = secure_getenv("WEFT_CACHE");
    const char *caches = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    int length = 0;
    if (chosen && *chosen == '/')
        length = snprintf(cache->folder, sizeof cache->folder, "%s", chosen);
    else if (chosen && strcmp(chosen, "off") == 0)
        return WEFT_OK;
    else if (chosen && *chosen)
        return weft_fail(error, WEFT_ERROR_DEVICE,
                         "WEFT_CACHE is `%s`; it must be `off` or the absolute path of a folder", chosen);
    else if (caches && *caches == '/')
        length = snprintf(cache->folder, sizeof cache->folder, "%s/weft", caches);
    else if (home && *home == '/' && is_own_path(home))
        length = snprintf(cache->folder, sizeof cache->folder, "%s/.cache/weft", home);
    if ((size_t)length >= sizeof cache->folder)
        cache->folder[0] = '\0';
    return WEFT_OK;
}

/* Returns -1 for what another user owns or may write. A pipe in the place of a file must not make us wait. */
static int open_private(int folder, const char *name, int flags, struct stat *status) {
    int opened = openat(folder, name, flags | O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (opened < 0)
        return -1;
    if (fstat(opened, status) == 0 && status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH)))
        return opened;
    close(opened);
    return -1;
}

static int open_folder(const weft_cache *cache) {
    struct stat status;
    return *cache->folder ? open_private(AT_FDCWD, cache->folder, O_DIRECTORY, &status) : -1;
}

static void make_folder(const weft_cache *cache) {
    char path[sizeof cache->folder];
    memcpy(path, cache->folder, sizeof path);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

static void name_entry(char name[NAME_BYTES], weft_digest key) {
    (void)snprintf(name, NAME_BYTES, "%016" PRIx64 "%016" PRIx64 "%s", key.high, key.low, suffix);
}

static void *read_entry(int file, weft_digest key, size_t count) {
    char *bytes = weft_allocate_bulk(count + sizeof key);
    if (bytes && read(file, bytes, count + sizeof key) == (ssize_t)(count + sizeof key)) {
        weft_digest expected = weft_digest_of(key, bytes, count);
        if (memcmp(bytes + count, &expected, sizeof expected) == 0) {
            futimens(file, NULL); /* Trimming takes this for the time of last use. */
            return bytes;
        }
    }
    weft_free(bytes);
    return NULL;
}

void *weft_cache_read(const weft_cache *cache, weft_digest key, size_t *count) {
    int folder = open_folder(cache);
    if (folder < 0)
        return NULL;
    char name[NAME_BYTES];
    name_entry(name, key);
    struct stat status;
    int file = open_private(folder, name, O_NOFOLLOW, &status);
    close(folder);
    if (file < 0)
        return NULL;
    size_t size = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    *count = size - sizeof key;
    void *bytes = size > sizeof key && size <= cache->most_bytes ? read_entry(file, key, *count) : NULL;
    close(file);
    return bytes;
}

static bool write_entry(int folder, weft_digest key, const void *bytes, size_t count) {
    char name[NAME_BYTES];
    char temporary[2 * NAME_BYTES];
    name_entry(name, key);
    (void)snprintf(temporary, sizeof temporary, "%s.%d", name, (int)syscall(SYS_gettid));
    int file = openat(folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return false;
    weft_digest digest = weft_digest_of(key, bytes, count);
    bool is_whole =
        write(file, bytes, count) == (ssize_t)count && write(file, &digest, sizeof digest) == sizeof digest;
    if (close(file) == 0 && is_whole && renameat(folder, temporary, folder, name) == 0)
        return true;
    unlinkat(folder, temporary, 0);
    return false;
}

typedef struct listed_file {
    char name[NAME_BYTES];
    size_t bytes;
    struct timespec used;
} listed_file;

/* Returns whether the file is an entry, or what a writer that died left of one. The user may keep other files
 * in the same folder. */
static bool is_our_name(const char *name) {
    return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           strncmp(name + KEY_DIGITS, suffix, strlen(suffix)) == 0 && strlen(name) < NAME_BYTES;
}

static int newest_first(const void *a, const void *b) {
    struct timespec x = ((const listed_file *)a)->used;
    struct timespec y = ((const listed_file *)b)->used;
    return x.tv_sec != y.tv_sec ? (x.tv_sec < y.tv_sec) - (x.tv_sec > y.tv_sec)
                                : (int)(y.tv_nsec - x.tv_nsec);
}

typedef struct trimming {
    const weft_cache *cache;
    int folder;
    DIR *listing;
} trimming;

static void trim(weft_job *job, void *context) {
    const trimming *t = context;
    WEFT_VECTOR(listed_file) files = {0};
    for (const struct dirent *found; (found = readdir(t->listing));) {
        struct stat status;
        if (!is_our_name(found->d_name) ||
            fstatat(t->folder, found->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        listed_file file = {.bytes = (size_t)status.st_size, .used = status.st_mtim};
        memcpy(file.name, found->d_name, strlen(found->d_name));
        WEFT_PUSH(job, files, file);
    }
    if (!files.items)
        return;
    qsort(files.items, files.count, sizeof *files.items, newest_first);
    size_t kept_bytes = 0;
    for (uint32_t i = 0; i < files.count; i++) {
        if (i < t->cache->most_files && kept_bytes + files.items[i].bytes <= t->cache->most_bytes)
            kept_bytes += files.items[i].bytes;
        else
            unlinkat(t->folder, files.items[i].name, 0);
    }
}

/* A write past `ulimit -f` would end the process with a signal. */
static bool fits(const weft_cache *cache, size_t bytes) {
    struct rlimit limit;
    return bytes <= cache->most_bytes && getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

void weft_cache_write(const weft_cache *cache, weft_digest key, const void *bytes, size_t count) {
    if (!*cache->folder || !fits(cache, count + sizeof key))
        return;
    make_folder(cache);
    int folder = open_folder(cache);
    if (folder < 0)
        return;
    DIR *listing = write_entry(folder, key, bytes, count) ? fdopendir(folder) : NULL;
    if (!listing) {
        close(folder);
        return;
    }
    weft_job job = {0};
    (void)weft_job_run(&job, trim, &(trimming){cache, folder, listing});
    weft_job_release(&job);
    closedir(listing);
}
