/* The command line of the native benchmark. */
#include "process.h"
#include "table.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEVICE_PREFIX "weft:"

static const bench_column *const known_columns[] = {&bench_weft, &bench_one_thread, &bench_c,
                                                    &bench_ispc, &bench_openblas,   &bench_copy};
enum { KNOWN_COUNT = sizeof known_columns / sizeof *known_columns };

/* `word` is what was not understood, or NULL. */
static _Noreturn void refuse(const char *word) {
    if (word)
        fprintf(stderr, "'%s' is not one of the choices\n", word);
    fputs("\nusage: weft-bench [--only WORKLOAD,...] [--columns COLUMN,...]\n\n"
          "Prints a Markdown table of times. Fails if any column fails or gives a wrong result.\nWorkloads: ",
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

static void add_column(bench_columns *columns, bench_column column) {
    const char *reason = column.why_missing ? column.why_missing() : NULL;
    if (reason)
        printf("The column '%s' is missing: %s.\n", column.name, reason);
    else if (columns->count == BENCH_MOST_COLUMNS)
        bench_fail("there is room for %d columns", BENCH_MOST_COLUMNS);
    else
        columns->items[columns->count++] = column;
}

/* These two take names with commas between them, or NULL for all. */
static bench_columns choose_columns(char *names) {
    bench_columns columns = {0};
    for (size_t i = 0; i < KNOWN_COUNT && !names; i++)
        add_column(&columns, *known_columns[i]);
    while (names)
        add_column(&columns, find_column(strsep(&names, ",")));
    return columns;
}

static const bool *choose_jobs(char *names) {
    bool *is_chosen = memset(bench_allocate(bench_job_count), names == NULL, bench_job_count);
    while (names)
        is_chosen[find_job(strsep(&names, ","))] = true;
    return is_chosen;
}

static bool has_fault(const bench_row *row) {
    for (size_t i = 0; i < BENCH_MOST_COLUMNS; i++)
        if (row->cells[i].outcome == BENCH_FAILED || row->cells[i].outcome == BENCH_WRONG)
            return true;
    return false;
}

static int print_table(const bool *is_chosen, const bench_columns *columns) {
    bench_row *rows = bench_allocate(bench_job_count * sizeof *rows);
    size_t row_count = 0;
    int status = EXIT_SUCCESS;
    bench_print_heading(columns);
    for (size_t i = 0; i < bench_job_count; i++) {
        if (!is_chosen[i])
            continue;
        bench_row *row = &rows[row_count++];
        *row = bench_measure_row(&bench_jobs[i], columns);
        bench_print_row(columns, row);
        if (has_fault(row))
            status = EXIT_FAILURE;
    }
    bench_print_summary(columns, rows, row_count);
    return status;
}

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"only", required_argument, NULL, 'o'}, {"columns", required_argument, NULL, 'c'}, {0}};
    char *job_names = NULL, *column_names = NULL;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'o')
            job_names = optarg;
        else if (option == 'c')
            column_names = optarg;
        else
            refuse(NULL);
    }
    if (optind < argc)
        refuse(argv[optind]);

    setvbuf(stdout, NULL, _IOLBF, 0);
    const bool *is_chosen = choose_jobs(job_names);
    bench_columns columns = choose_columns(column_names);
    return print_table(is_chosen, &columns);
}
