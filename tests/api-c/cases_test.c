/* Tries every kernel case on the interpreter and one other device, the CPU unless another is named. It uses
 * both precisions where the device has them, with shapes compiled in and left to run time.
 *
 *   cases_test [--device NAME] [--shapes fixed|dynamic] FOLDER [TEXT]
 *
 * runs the cases in FOLDER whose topic/case name contains TEXT.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../unit/testing.h"
#include "backend/backend.h"
#include "cases/check.h"
#include "cases/read.h"

enum { EXIT_SKIPPED = 77 }; /* as tests/CMakeLists.txt tells CTest */

/* The others are compared with the first. */
static const char *device_names[] = {"interpreter", "cpu"};
static weft_device *devices[COUNT_OF(device_names)];

static const char *only_shapes; /* NULL for both kinds */

/* Checks the case with fixed and then dynamic shapes, or with the one kind that --shapes names. Leaves the
 * outcome of the first run in `first`. */
static bool passes_on_device(pool *memory, const cJSON *test, setup way, outcome *first) {
    const unsigned dynamic_flags = WEFT_DYNAMIC_OUTPUT | WEFT_DYNAMIC_ARGUMENTS;
    way.flags = only_shapes && strcmp(only_shapes, "dynamic") == 0 ? dynamic_flags : 0;
    *first = run_case(memory, test, way);
    if (lacks_libdevice(first))
        return true;
    if (!is_as_stated(memory, test, way, first))
        return false;
    if (only_shapes)
        return true;
    way.flags = dynamic_flags;
    outcome dynamic = run_case(memory, test, way);
    return is_as_stated(memory, test, way, &dynamic) &&
           agrees_with(test, way, &dynamic, first, "the run with fixed shapes", true);
}

static bool passes_in_precision(const cJSON *test, weft_precision precision, bool *is_incomplete) {
    pool memory = {0};
    outcome reference, seen;
    bool has_reference = passes_on_device(&memory, test, (setup){devices[0], precision, 0}, &reference);
    bool is_exact = !field(test, "transcendental");
    bool passes = has_reference;
    for (size_t i = 1; i < COUNT_OF(devices); i++) {
        setup way = {devices[i], precision, 0};
        passes &= passes_on_device(&memory, test, way, &seen) && has_reference &&
                  (lacks_libdevice(&seen) ||
                   agrees_with(test, way, &seen, &reference, "the interpreter", is_exact));
        *is_incomplete |= lacks_libdevice(&seen);
    }
    pool_release(&memory);
    return passes;
}

static void try_case(void **state) {
    const cJSON *test = *state;
    const char *only = text_field(test, "precision");
    bool passes = true, is_incomplete = false;
    if (!only || strcmp(only, "double") != 0)
        passes &= passes_in_precision(test, WEFT_PRECISION_SINGLE, &is_incomplete);
    if ((!only || strcmp(only, "single") != 0) && !is_gl(devices[1]))
        passes &= passes_in_precision(test, WEFT_PRECISION_DOUBLE, &is_incomplete);
    if (!passes)
        fail();
    if (is_incomplete) {
        print_message("Skipped in at least one precision: the CUDA toolkit's libdevice was not found\n");
        skip();
    }
}

static int try_cases(cJSON *cases, const char *filter) {
    struct CMUnitTest *tests = calloc((size_t)cJSON_GetArraySize(cases), sizeof *tests);
    size_t count = 0;
    for (cJSON *test = cases->child; tests && test; test = test->next) {
        const char *name = text_field(test, "name");
        if (strstr(name, filter))
            tests[count++] = (struct CMUnitTest){.name = name, .test_func = try_case, .initial_state = test};
    }
    if (count == 0)
        fprintf(stderr, "No case has '%s' in its name\n", filter);
    bool passes = count > 0 && _cmocka_run_group_tests("cases", tests, count, NULL, NULL) == 0;
    free(tests);
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int open_devices(void) {
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        weft_error error;
        if (weft_device_open(device_names[i], &devices[i], &error) != WEFT_OK) {
            bool is_beyond_host = getenv("WEFT_CPU") && strstr(error.message, "lacks");
            fprintf(stderr, "%s: %s\n", is_beyond_host ? "Skipped" : "Failed", error.message);
            return is_beyond_host ? EXIT_SKIPPED : EXIT_FAILURE;
        }
        printf("%s: %s\n", device_names[i], weft_device_description(devices[i]));
    }
    devices[0]->has_fma = devices[1]->has_fma; /* so that both round in the same places */
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    if (argc > 2 && strcmp(argv[1], "--device") == 0) {
        device_names[1] = argv[2];
        argc -= 2;
        argv += 2;
    }
    if (argc > 2 && strcmp(argv[1], "--shapes") == 0 &&
        (strcmp(argv[2], "fixed") == 0 || strcmp(argv[2], "dynamic") == 0)) {
        only_shapes = argv[2];
        argc -= 2;
        argv += 2;
    }
    if (argc < 2 || argc > 3) {
        fprintf(stderr, "usage: cases_test [--device NAME] [--shapes fixed|dynamic] FOLDER [TEXT]\n");
        return EXIT_FAILURE;
    }
    setlinebuf(stdout); /* keeps each fault, which goes to stderr, under the name of its case */
    cJSON *cases = read_cases(argv[1]);
    int status = cases ? open_devices() : EXIT_FAILURE;
    if (status == EXIT_SUCCESS)
        status = try_cases(cases, argc == 3 ? argv[2] : "");
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        weft_device_close(devices[i]);
    cJSON_Delete(cases);
    return status;
}
