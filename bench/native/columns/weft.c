/* These columns run Weft through its C API, with the calls that the workload makes in JavaScript. Either each
 * kernel writes to a buffer of its own, or all run as one plan. The last writes to the caller's array. */
#include "columns/compile.h"
#include "process.h"

#include <stdlib.h>
#include <string.h>
#include <weft.h>

typedef struct call {
    weft_value operands[BENCH_MOST_ARGUMENTS];
    weft_value result;
} call;

typedef struct program {
    const bench_trial *trial;
    weft_device *device;
    weft_value arguments[BENCH_MOST_ARGUMENTS];
    weft_value result;
    weft_kernel **kernels;
    call *calls;
    weft_plan *plan;
    weft_error error;
} program;

static void check(const program *p, weft_status status) {
    if (status != WEFT_OK)
        bench_fail("%s, on %s: %s", p->trial->job->name, p->trial->device, p->error.message);
}

static weft_value array_of(const float *data, bench_shape shape) {
    weft_value value = weft_array_3d(WEFT_FLOAT32, data, shape.size[0], shape.size[1], shape.size[2]);
    value.as.array.rank = shape.rank;
    return value;
}

static weft_value new_buffer(program *p, const weft_array *layout) {
    weft_buffer *buffer = NULL;
    check(p, weft_buffer_allocate(p->device, layout, &buffer, &p->error));
    return weft_buffer_value(buffer);
}

/* The buffer moves to the device in the first run, which is not timed, and stays there. */
static weft_value copy_to_buffer(program *p, const weft_array *array) {
    weft_buffer *buffer = NULL;
    check(p, weft_buffer_create(p->device, array, &buffer, &p->error));
    return weft_buffer_value(buffer);
}

static weft_kernel *new_kernel(program *p, const bench_kernel *from) {
    weft_kernel *kernel = NULL;
    check(p, weft_kernel_create(p->device, from->source, &kernel, &p->error));
    if (p->trial->job->functions)
        check(p, weft_kernel_add_functions(kernel, p->trial->job->functions, &p->error));
    for (size_t i = 0; i < from->constant_count; i++) {
        bench_constant constant = from->constants[i];
        check(p, weft_kernel_set_constant(kernel, constant.name, weft_number(constant.value), &p->error));
    }
    weft_kernel_set_loop_limit(kernel, from->loop_limit);
    return kernel;
}

static weft_value operand_value(const program *p, bench_operand operand) {
    if (operand.kind == BENCH_NUMBER)
        return weft_number(operand.number);
    if (operand.kind == BENCH_RESULT)
        return p->calls[operand.index].result;
    return p->plan ? weft_plan_input(operand.index) : p->arguments[operand.index];
}

/* Sets up one step. `textures` holds each kernel's result buffer, which its first call allocates. */
static void add_call(program *p, size_t index, weft_value *textures) {
    const bench_job *job = p->trial->job;
    const bench_step *step = &job->steps[index];
    weft_kernel *kernel = p->kernels[step->kernel];
    weft_array grid = array_of(NULL, job->kernels[step->kernel].grid).as.array;
    call *c = &p->calls[index];
    if (step->operand_count > BENCH_MOST_ARGUMENTS)
        bench_fail("a kernel of %s has more than %d arguments", job->name, BENCH_MOST_ARGUMENTS);
    for (size_t i = 0; i < step->operand_count; i++)
        c->operands[i] = operand_value(p, step->operands[i]);

    if (p->plan) {
        check(p, weft_plan_add_step(p->plan, kernel, c->operands, step->operand_count, &grid, &c->result,
                                    &p->error));
    } else if (index == job->step_count - 1) {
        c->result = p->result;
    } else {
        if (textures[step->kernel].kind != WEFT_BUFFER) {
            check(p, weft_kernel_prepare(kernel, c->operands, step->operand_count, &grid, &p->error));
            textures[step->kernel] = new_buffer(p, &grid);
        }
        c->result = textures[step->kernel];
    }
}

static void *prepare(bench_trial *trial) {
    const bench_job *job = trial->job;
    program *p = bench_allocate(sizeof *p);
    p->trial = trial;
    check(p, weft_device_open(trial->device, &p->device, &p->error));
    for (size_t i = 0; i < job->argument_count; i++) {
        const bench_argument *argument = &job->arguments[i];
        const float *data = trial->call.arrays[i];
        p->arguments[i] = data ? array_of(data, argument->shape) : weft_number(argument->low);
        if (data && trial->is_resident)
            p->arguments[i] = copy_to_buffer(p, &p->arguments[i].as.array);
    }
    p->result = array_of(trial->call.result, bench_result_grid(job));
    p->result.as.array.components = job->result_components;
    if (job->ends_in_buffer || trial->is_resident)
        p->result = new_buffer(p, &p->result.as.array);

    p->kernels = bench_allocate(job->kernel_count * sizeof *p->kernels);
    for (size_t i = 0; i < job->kernel_count; i++)
        p->kernels[i] = new_kernel(p, &job->kernels[i]);

    if (job->is_plan)
        check(p, weft_plan_create(&p->plan, &p->error));
    weft_value *textures = bench_allocate(job->kernel_count * sizeof *textures);
    p->calls = bench_allocate(job->step_count * sizeof *p->calls);
    for (size_t i = 0; i < job->step_count; i++)
        add_call(p, i, textures);
    if (job->is_plan)
        check(p, weft_plan_add_result(p->plan, p->calls[job->step_count - 1].result, &p->error));
    return p;
}

static void run(void *state) {
    program *p = state;
    const bench_job *job = p->trial->job;
    if (p->plan) {
        check(p, weft_plan_run(p->plan, p->arguments, job->argument_count, &p->result, 1, &p->error));
    } else {
        for (size_t i = 0; i < job->step_count; i++)
            check(p, weft_kernel_run(p->kernels[job->steps[i].kernel], p->calls[i].operands,
                                     job->steps[i].operand_count, p->calls[i].result, &p->error));
    }
    check(p, weft_device_wait(p->device, &p->error));
}

static void finish(void *state) {
    program *p = state;
    if (p->result.kind == WEFT_BUFFER)
        check(p, weft_buffer_read(p->result.as.buffer, p->trial->call.result, p->trial->result_bytes,
                                  &p->error));
}

void bench_compile_job(bench_trial *trial) {
    program *p = prepare(trial);
    const bench_job *job = trial->job;
    if (p->plan)
        check(p,
              weft_plan_prepare(p->plan, p->arguments, job->argument_count, &(weft_array){0}, 1, &p->error));
    for (size_t i = 0; i < job->step_count && !p->plan; i++) {
        const bench_step *step = &job->steps[i];
        weft_array grid = array_of(NULL, job->kernels[step->kernel].grid).as.array;
        check(p, weft_kernel_prepare(p->kernels[step->kernel], p->calls[i].operands, step->operand_count,
                                     &grid, &p->error));
    }
}

static const char *probe(const bench_column *column) {
    weft_device *device = NULL;
    weft_error error;
    if (strcmp(column->device, "cpu") == 0 || strcmp(column->device, "interpreter") == 0)
        return NULL;
    if (weft_device_open(column->device, &device, &error) != WEFT_OK)
        bench_fail("%s", error.message);
    return weft_device_description(device);
}

static bool is_compute_bound(const bench_job *job) {
    return job->is_compute_bound;
}

static void *prepare_one_thread(bench_trial *trial) {
    setenv("WEFT_THREADS", "1", true);
    return prepare(trial);
}

const bench_column bench_weft = {
    .name = "weft",
    .title = "Weft",
    .device = "cpu",
    .probe = probe,
    .prepare = prepare,
    .run = run,
    .finish = finish,
};

const bench_column bench_one_thread = {
    .name = "one-thread",
    .title = "Weft, one thread",
    .device = "cpu",
    .takes = is_compute_bound,
    .prepare = prepare_one_thread,
    .run = run,
    .finish = finish,
};
