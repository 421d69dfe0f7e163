/* This is weft-bench, which times Weft beside native code. It reads the command line, chooses the rows and
 * columns, and prints one table for the CPU and two for a GPU. */
#include "cores.h"
#include "process.h"
#include "table.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft.h>

#define DEVICE_PREFIX "weft:"
#define CPU_COLUMNS "weft,one-thread,c,ispc,halide,openblas,copy"
#define RESIDENT_COLUMNS "weft:cuda,cuda-c,cublas,card-copy,weft:gl"
#define TRANSFER_COLUMNS "weft:cuda,cuda-c,cublas,weft:gl,weft:cpu"

static const bench_column *const known_columns[] = {
    &bench_weft,     &bench_one_thread, &bench_c,      &bench_ispc,   &bench_halide,
    &bench_openblas, &bench_copy,       &bench_cuda_c, &bench_cublas, &bench_card_copy};
enum { KNOWN_COUNT = sizeof known_columns / sizeof *known_columns, DEFAULT_SECONDS = 4 };

typedef struct request {
    const bool *is_chosen; /* one flag for each job */
    double seconds;
    const char *column_names;
    bool is_resident, is_untimed, is_gpu_only;
} request;

/* Prints the usage and exits. `word` is the argument that was not understood, or NULL. */
static _Noreturn void refuse(const char *word) {
    if (word)
        fprintf(stderr, "'%s' is not one of the choices\n", word);
    fputs("\nusage: weft-bench [--only WORKLOAD,...] [--seconds N | --untimed]\n"
          "                  [--gpu | --columns COLUMN,... [--resident]]\n\n"
          "Prints Markdown tables of times. Fails if any column fails or gives a wrong result.\n"
          "  --seconds   how long a row may repeat while its ratios settle\n"
          "  --untimed   only check the results\n"
          "  --gpu       only the GPU's tables, which otherwise follow the CPU's where there is a GPU\n"
          "  --resident  keep the arguments and the result on the device\nWorkloads: ",
          stderr);
    for (size_t i = 0; i < bench_job_count; i++)
        fprintf(stderr, "%s%s", i > 0 ? ", " : "", bench_jobs[i].name);
    fputs("\nColumns: ", stderr);
    for (size_t i = 0; i < KNOWN_COUNT; i++)
        fprintf(stderr, "%s, ", known_columns[i]->name);
    fputs(DEVICE_PREFIX "DEVICE\n", stderr);
    exit(2);
}

static size_t find_job(const char *name) {
    for (size_t i = 0; i < bench_job_count; i++)
        if (strcmp(bench_jobs[i].name, name) == 0)
            return i;
    refuse(name);
}

static bench_column find_column(const char *name) {
    for (size_t i = 0; i < KNOWN_COUNT; i++)
        if (strcmp(known_columns[i]->name, name) == 0)
            return *known_columns[i];
    if (strncmp(name, DEVICE_PREFIX, strlen(DEVICE_PREFIX)) != 0)
        refuse(name);
    bench_column column = bench_weft;
    column.name = column.title = name;
    column.device = name + strlen(DEVICE_PREFIX);
    return column;
}

static const char *probe(const void *subject) {
    const bench_column *column = subject;
    return column->probe ? column->probe(column) : NULL;
}

static void add_column(bench_columns *columns, bench_column column) {
    bench_answer device = bench_ask_child(probe, &column);
    if (device.has_failed) {
        printf("The column '%s' is missing: %s.\n", column.name, device.text);
        return;
    }
    if (columns->count == BENCH_MOST_COLUMNS)
        bench_fail("there is room for %d columns", BENCH_MOST_COLUMNS);
    bool is_double = strstr(device.text, "Test double");
    bool is_software = strstr(device.text, "llvmpipe") || strstr(device.text, "softpipe");
    column.is_gpu = *device.text && !is_double && !is_software;
    if (*device.text)
        printf("The column '%s' runs on %s.%s\n", column.name, device.text,
               is_double ? " THIS IS NO GPU RUN: a test double stands in for the driver, so nothing is timed."
               : is_software ? " THIS IS NO GPU RUN: that is a software renderer."
                             : "");
    columns->is_untimed |= is_double;
    columns->items[columns->count++] = column;
}

/* `names` is a list with commas, here and in choose_jobs. */
static bench_columns choose_columns(const request *asked, const char *names, bool is_resident) {
    bench_columns columns = {
        .is_resident = is_resident, .is_untimed = asked->is_untimed, .seconds = asked->seconds};
    size_t bytes = strlen(names) + 1;
    for (char *rest = memcpy(bench_allocate(bytes), names, bytes); rest;)
        add_column(&columns, find_column(strsep(&rest, ",")));
    return columns;
}

static const bool *choose_jobs(char *names) {
    bool *is_chosen = bench_allocate(bench_job_count);
    for (size_t i = 0; i < bench_job_count; i++)
        is_chosen[i] = !names && !bench_jobs[i].is_long;
    while (names)
        is_chosen[find_job(strsep(&names, ","))] = true;
    return is_chosen;
}

static bool has_fault(const bench_row *row) {
    for (size_t i = 0; i < BENCH_MOST_COLUMNS; i++)
        if (row->outcomes[i] == BENCH_FAILED || row->outcomes[i] == BENCH_WRONG)
            return true;
    return false;
}

static bool has_gpu_column(const bench_columns *columns) {
    for (size_t i = 0; i < columns->count; i++)
        if (columns->items[i].is_gpu)
            return true;
    return false;
}

/* A GPU's table keeps all results on the device or none, so it omits the job that ends in a buffer. */
static bool has_row(const request *asked, const bench_columns *columns, size_t index) {
    const bench_job *job = &bench_jobs[index];
    return asked->is_chosen[index] && !(job->is_large && !has_gpu_column(columns)) &&
           !(job->ends_in_buffer && asked->is_gpu_only);
}

static void print_method(const request *asked, const bench_columns *columns) {
    if (columns->is_resident)
        printf("Without transfers: the arguments and the result stay on the device.");
    else if (asked->is_gpu_only || has_gpu_column(columns))
        printf("With transfers: the arguments and the result are in the host's memory.");
    else
        printf("Native code on %d cores, on arrays that are already allocated.", bench_core_count());
    printf("%s\n\n", columns->is_untimed ? "" : " Each ratio is a column's time over the first column's.");
}

/* Returns whether every column ran and gave right results, as print_gpu_tables does too. */
static bool print_table(const request *asked, const char *column_names, bool is_resident) {
    bench_columns columns = choose_columns(asked, column_names, is_resident);
    bench_row *rows = bench_allocate(bench_job_count * sizeof *rows);
    size_t row_count = 0;
    bool is_right = true;
    if (columns.count > 0) {
        print_method(asked, &columns);
        bench_print_heading(&columns);
    }
    for (size_t i = 0; i < bench_job_count && columns.count > 0; i++) {
        if (!has_row(asked, &columns, i))
            continue;
        bench_row *row = &rows[row_count++];
        *row = bench_measure_row(&bench_jobs[i], &columns);
        bench_print_row(&columns, row);
        is_right &= !has_fault(row);
    }
    bench_print_summary(&columns, rows, row_count);
    if (asked->is_gpu_only && is_resident)
        bench_print_goals(&columns, rows, row_count);
    return is_right;
}

static bool print_gpu_tables(request asked) {
    asked.is_gpu_only = true;
    bool is_right = print_table(&asked, RESIDENT_COLUMNS, true);
    printf("\n");
    return print_table(&asked, TRANSFER_COLUMNS, false) && is_right;
}

/* Returns the name of the device that Weft picks when none is named. */
static const char *default_device_name(const void *unused) {
    (void)unused;
    weft_device *device = NULL;
    unsetenv("WEFT_DEVICE");
    return weft_device_open(NULL, &device, NULL) == WEFT_OK ? weft_device_name(device) : "cpu";
}

static double read_seconds(const char *word) {
    char *end = NULL;
    double seconds = strtod(word, &end);
    if (end == word || *end || !(seconds >= 0))
        refuse(word);
    return seconds;
}

static request read_request(int argc, char **argv) {
    static const struct option options[] = {{"only", required_argument, NULL, 'o'},
                                            {"columns", required_argument, NULL, 'c'},
                                            {"resident", no_argument, NULL, 'r'},
                                            {"untimed", no_argument, NULL, 'u'},
                                            {"gpu", no_argument, NULL, 'g'},
                                            {"seconds", required_argument, NULL, 's'},
                                            {0}};
    request asked = {.seconds = DEFAULT_SECONDS};
    char *job_names = NULL;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        switch (option) {
        case 'o': job_names = optarg; break;
        case 'c': asked.column_names = optarg; break;
        case 's': asked.seconds = read_seconds(optarg); break;
        case 'r': asked.is_resident = true; break;
        case 'u': asked.is_untimed = true; break;
        case 'g': asked.is_gpu_only = true; break;
        default: refuse(NULL);
        }
    }
    if (optind < argc)
        refuse(argv[optind]);
    if (asked.column_names ? asked.is_gpu_only : asked.is_resident)
        refuse(NULL);
    asked.is_chosen = choose_jobs(job_names);
    return asked;
}

static bool print_tables(const request *asked) {
    if (asked->is_gpu_only)
        return print_gpu_tables(*asked);
    if (asked->column_names)
        return print_table(asked, asked->column_names, asked->is_resident);
    bool is_right = print_table(asked, CPU_COLUMNS, false);
    if (strcmp(bench_ask_child(default_device_name, NULL).text, "cpu") == 0)
        return is_right;
    printf("\n");
    return print_gpu_tables(*asked) && is_right;
}

int main(int argc, char **argv) {
    request asked = read_request(argc, argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    return print_tables(&asked) ? EXIT_SUCCESS : EXIT_FAILURE;
}
