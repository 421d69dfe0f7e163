/* No kernel of the benchmark spills registers, or has any other local memory. Weft compiles each job at its
 * real size for the double of the driver, which keeps the PTX for ptxas.
 *
 *   spills_test PTXAS CAPABILITY MULTIPROCESSORS
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../doubles/cuda/control.h"
#include "columns/compile.h"
#include "process.h"

enum { EXIT_SKIPPED = 77 }; /* as CMakeLists.txt tells CTest */

#define NO_LOCAL_MEMORY " 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads"

static char folder[] = "/tmp/weft-spills-XXXXXX";
static char modules_path[64], module_path[64];

static FILE *opened(FILE *file, const char *what) {
    if (!file)
        bench_fail("cannot open %s", what);
    return file;
}

static void compile(const bench_job *job) {
    bench_trial trial = {.job = job, .device = "cuda"};
    for (size_t i = 0; i < job->argument_count; i++)
        if (job->arguments[i].shape.rank > 0)
            trial.call.arrays[i] = bench_allocate(bench_argument_bytes(job, i));
    bench_compile_job(&trial);
}

static bool stays_in_registers(const char *ptxas, const char *job, const char *ptx) {
    FILE *module = opened(fopen(module_path, "w"), module_path);
    fputs(ptx, module);
    fclose(module);

    char command[1024], report[4096] = {0};
    snprintf(command, sizeof command, "'%s' -v -arch=sm_%d -o /dev/null %s 2>&1", ptxas,
             pretended.cards[0].capability, module_path);
    FILE *output = opened(popen(command, "r"), ptxas); // NOLINT(cert-env33-c)
    size_t length = fread(report, 1, sizeof report - 1, output);
    bool passes = pclose(output) == 0 && length > 0 && strstr(report, NO_LOCAL_MEMORY);
    for (const char *at = report; (at = strstr(at, " bytes stack frame")); at++)
        passes &= strncmp(at - 2, NO_LOCAL_MEMORY, strlen(NO_LOCAL_MEMORY)) == 0;
    if (!passes)
        printf("%s:\n%s", job, report);
    return passes;
}

typedef struct tally {
    size_t bytes_read, module_count, fault_count;
} tally;

/* Assembles the modules that the double has kept since the last call. */
static void check_new_modules(const char *ptxas, const char *job, tally *so_far) {
    FILE *modules = opened(fopen(modules_path, "r"), modules_path);
    if (fseek(modules, (long)so_far->bytes_read, SEEK_SET) != 0)
        bench_fail("cannot read %s", modules_path);
    char *ptx = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getdelim(&ptx, &capacity, '\0', modules)) > 0;) {
        so_far->bytes_read += (size_t)length;
        so_far->module_count++;
        so_far->fault_count += !stays_in_registers(ptxas, job, ptx);
    }
    free(ptx);
    fclose(modules);
}

static bool all_stay_in_registers(const char *ptxas) {
    tally all = {0};
    for (size_t i = 0; i < bench_job_count; i++) {
        if (bench_jobs[i].is_long)
            continue;
        compile(&bench_jobs[i]);
        check_new_modules(ptxas, bench_jobs[i].name, &all);
    }
    printf("%zu of %zu kernels, from %zu jobs, have local memory\n", all.fault_count, all.module_count,
           bench_job_count);
    return all.fault_count == 0 && all.module_count >= bench_job_count;
}

int main(int argc, char **argv) {
    if (argc != 4)
        bench_fail("usage: spills_test PTXAS CAPABILITY MULTIPROCESSORS");
    if (access(argv[1], X_OK) != 0) {
        puts("Skipped: there is no ptxas");
        return EXIT_SKIPPED;
    }
    pretended.cards[0].capability = (int)strtol(argv[2], NULL, 10);
    pretended.cards[0].multiprocessors = (int)strtol(argv[3], NULL, 10);
    pretended.driver_version = 12000; /* so that any toolkit's ptxas knows the PTX */
    if (!mkdtemp(folder))
        bench_fail("cannot make a folder");
    snprintf(modules_path, sizeof modules_path, "%s/all", folder);
    snprintf(module_path, sizeof module_path, "%s/kernel.ptx", folder);
    setenv("CUDA_DOUBLE_KEEP_PTX", modules_path, true);

    bool passes = all_stay_in_registers(argv[1]);
    unlink(modules_path);
    unlink(module_path);
    rmdir(folder);
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
