/* Reads whole files, and writes the output through a temporary file that replaces its target only on
 * success. */
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fail.h"
#include "progress.h"

static char target[PATH_MAX], temporary[PATH_MAX + 16];

static _Noreturn void fail_on(const char *path) {
    fail("%s: %s", path, strerror(errno));
}

file read_file(const char *path, size_t most_bytes) {
    struct stat facts;
    FILE *stream = fopen(path, "rb");
    if (!stream || fstat(fileno(stream), &facts) != 0)
        fail_on(path);
    size_t length = 0, room = (size_t)facts.st_size + 1; /* a pipe reports a size of 0 */
    unsigned char *bytes = NULL;
    for (; !feof(stream); room = 2 * length + 1) {
        if (length > most_bytes || (size_t)facts.st_size > most_bytes)
            fail("%s: The file is too large; the limit for its kind is %zu MiB", path, most_bytes >> 20);
        bytes =
            realloc(bytes, room + 1); /* NOLINT(bugprone-suspicious-realloc-usage): a failure is the end */
        if (!bytes)
            fail_on(path);
        length += fread(bytes + length, 1, room - length, stream);
        if (ferror(stream))
            fail_on(path);
    }
    fclose(stream);
    if (length == 0)
        fail("%s: The file is empty", path);
    bytes[length] = '\0';
    return (file){path, bytes, length};
}

const char *extension_of(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : "";
}

static void remove_temporary(void) {
    if (*temporary)
        unlink(temporary);
}

static void end_by_signal(int number) {
    remove_temporary();
    clear_progress(); /* NOLINT(bugprone-signal-handler): it calls only write */
    signal(number, SIG_DFL);
    raise(number);
}

/* Installs the handlers that remove the temporary file. A signal that is ignored, as under nohup or in a
 * shell's background, stays ignored. */
static void catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], end_by_signal) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

FILE *open_output(const char *path) {
    catch_signals();
    if (!path)
        return stdout;
    /* If standard error is closed, the output could take its descriptor and receive the warnings. */
    while (fcntl(STDERR_FILENO, F_GETFD) < 0)
        if (open("/dev/null", O_RDONLY) < 0)
            fail_on("/dev/null");
    if (!realpath(path, target)) /* writing to a symbolic link must not replace the link */
        snprintf(target, sizeof target, "%s", path);
    mode_t mask = umask(0);
    umask(mask);
    struct stat facts = {.st_mode = 0666 & ~mask};
    bool exists = stat(target, &facts) == 0;
    if (exists && access(target, W_OK) != 0)
        fail_on(path);
    FILE *output = NULL;
    if (exists && !S_ISREG(facts.st_mode)) {
        output = fopen(target, "wb");
    } else {
        atexit(remove_temporary);
        snprintf(temporary, sizeof temporary, "%s.XXXXXX", target);
        int descriptor = mkstemp(temporary);
        output = descriptor >= 0 && fchmod(descriptor, facts.st_mode & 0777) == 0 ? fdopen(descriptor, "wb")
                                                                                  : NULL;
    }
    if (!output)
        fail_on(path);
    return output;
}

void close_output(FILE *output, const char *path) {
    if (ferror(output) || fclose(output) != 0 || (*temporary && rename(temporary, target) != 0))
        fail_on(path ? path : "Standard output");
    *temporary = '\0';
}
