/* Spreads heat along a rod, as a plan of several steps, and prints the result. */
#include <stdio.h>
#include <stdlib.h>

#include "weft.h"

enum { CELL_COUNT = 9, STEP_COUNT = 4 };

static const char source[] = "function (heat) {\n"
                             "  const x = this.thread.x;\n"
                             "  return (heat[x - 1] + 2 * heat[x] + heat[x + 1]) / 4;\n"
                             "}";

/* Adds the steps to the plan. Each reads the one before, and the first reads the plan's input. */
static weft_status record(weft_plan *plan, weft_kernel *kernel, weft_error *error) {
    weft_array grid = {.element = WEFT_FLOAT32, .rank = 1, .size = {CELL_COUNT}};
    weft_value heat = weft_plan_input(0);
    weft_status status = WEFT_OK;
    for (int i = 0; status == WEFT_OK && i < STEP_COUNT; i++)
        status = weft_plan_add_step(plan, kernel, &heat, 1, &grid, &heat, error);
    return status == WEFT_OK ? weft_plan_add_result(plan, heat, error) : status;
}

static weft_status diffuse(weft_value before, weft_value after, weft_error *error) {
    weft_device *device = NULL;
    weft_kernel *kernel = NULL;
    weft_plan *plan = NULL;
    weft_status status = weft_device_open(NULL, &device, error);
    if (status == WEFT_OK)
        status = weft_kernel_create(device, source, &kernel, error);
    if (status == WEFT_OK)
        status = weft_plan_create(&plan, error);
    if (status == WEFT_OK)
        status = record(plan, kernel, error);
    if (status == WEFT_OK)
        status = weft_plan_run(plan, &before, 1, &after, 1, error);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
    weft_device_close(device);
    return status;
}

int main(void) {
    const float before[CELL_COUNT] = {[CELL_COUNT / 2] = 256};
    float after[CELL_COUNT] = {0};
    weft_error error;
    if (diffuse(weft_array_1d(WEFT_FLOAT32, before, CELL_COUNT),
                weft_array_1d(WEFT_FLOAT32, after, CELL_COUNT), &error) != WEFT_OK) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    for (int x = 0; x < CELL_COUNT; x++)
        printf("%g%c", after[x], x + 1 < CELL_COUNT ? ' ' : '\n');
    return EXIT_SUCCESS;
}
