/* The reference interpreter. It runs one cell at a time, one instruction at a time, and checks every access.
 * It gets the IR before any optimisation, so that it can be the oracle for all of them. */
#include <stdio.h>
#include <string.h>

#include "backend/backend.h"
#include "base/memory.h"
#include "ir/evaluate.h"
#include "ir/log.h"

typedef struct interpreted_code {
    weft_job job; /* the arena of `fn` */
    const weft_func *fn;
    weft_insts leaves;
    size_t *local_starts; /* the offset of each local array, and then the total length */
} interpreted_code;

typedef struct machine {
    const interpreted_code *code;
    const weft_launch *launch;
    int64_t thread[WEFT_AXIS_COUNT];
    weft_scalar *values; /* the value of each instruction, by its id */
    weft_scalar *passed; /* the values that a jump is about to give to its merges */
    weft_scalar *locals;
    bool is_out_of_bounds;
} machine;

static int64_t offset_of(const int64_t *index, const double *strides, uint32_t components,
                         uint32_t component) {
    return index[2] * (int64_t)strides[1] + index[1] * (int64_t)strides[0] + index[0] * components +
           component;
}

static weft_scalar read_element(const void *data, weft_element element, int64_t at, weft_type type) {
    if (element != WEFT_FLOAT32 || type != WEFT_F32)
        return weft_scalar_from(weft_element_at(data, element, at), type);
    weft_scalar value = {0};
    value.f32 = ((const float *)data)[at]; /* A plain copy keeps even a subnormal. */
    return value;
}

static void write_element(void *data, weft_element element, int64_t at, weft_scalar value, weft_type type) {
    size_t bytes = weft_element_bytes(element);
    if (bytes == 1)
        ((uint8_t *)data)[at] = (uint8_t)value.integer;
    else if (bytes == 2)
        ((uint16_t *)data)[at] = (uint16_t)value.integer;
    else if (weft_element_is_integer(element))
        ((uint32_t *)data)[at] = (uint32_t)value.integer;
    else if (element == WEFT_FLOAT64)
        ((double *)data)[at] = weft_scalar_number(value, type);
    else
        ((float *)data)[at] = type == WEFT_F32 ? value.f32 : (float)value.f64;
}

static weft_scalar load(machine *m, const weft_inst *inst, const weft_scalar *operands) {
    const weft_array_info *array = &m->code->fn->interface->arrays[inst->detail.index];
    const double *sizes = &m->launch->params[array->first_param + WEFT_ARRAY_PARAM_SIZE];
    int64_t index[] = {operands[1].integer, operands[2].integer, operands[3].integer};
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        double size = axis == 0 && array->is_read_flat ? sizes[0] * sizes[1] * sizes[2] : sizes[axis];
        m->is_out_of_bounds |= index[axis] < 0 || (double)index[axis] >= size;
    }
    if (m->is_out_of_bounds)
        return (weft_scalar){0};
    int64_t at = offset_of(index, &m->launch->params[array->first_param + WEFT_ARRAY_PARAM_STRIDE],
                           array->components, inst->detail.component);
    return read_element(m->launch->arrays[inst->detail.index], array->element, at, inst->type);
}

static void update(const weft_array *array, const weft_inst *inst, const weft_scalar *operands) {
    weft_update kind = inst->detail.component;
    weft_type type = inst->operands[2]->type;
    weft_scalar before = read_element(array->data, array->element, operands[1].integer, type),
                after = operands[2];
    uint64_t bits = UINT64_MAX >> (64 - 8 * weft_element_bytes(array->element));
    if (kind == WEFT_UPDATE_COMPARE_EXCHANGE && (uint64_t)(before.integer ^ operands[3].integer) & bits)
        return;
    if (kind <= WEFT_UPDATE_XOR)
        after = weft_evaluate(weft_updating_op(kind), type, type, (weft_scalar[]){before, after});
    if (weft_is_float(type) && weft_element_is_integer(array->element))
        after = array->flags & WEFT_ARRAY_CLAMPED
                    ? weft_scalar_from(nearbyint(fmin(fmax(after.f64, 0), UINT8_MAX)), WEFT_I32)
                    : weft_evaluate(WEFT_OP_TO_INT32, WEFT_I32, type, &after);
    write_element(array->data, array->element, operands[1].integer, after, type);
}

static weft_scalar access_in_place(machine *m, const weft_inst *inst, const weft_scalar *operands) {
    weft_array array = weft_array_of_launch(m->code->fn->interface, m->launch, inst->detail.index);
    int64_t at = operands[1].integer;
    m->is_out_of_bounds |=
        (uint64_t)at >= weft_array_extent_bytes(&array) / weft_element_bytes(array.element);
    if (m->is_out_of_bounds)
        return (weft_scalar){0};
    weft_scalar before = read_element(array.data, array.element, at, inst->type);
    if (inst->op == WEFT_OP_STORE)
        write_element(array.data, array.element, at, operands[2], inst->operands[2]->type);
    else if (inst->op == WEFT_OP_UPDATE)
        update(&array, inst, operands);
    return before;
}

static void add_to_log(const machine *m, const weft_inst *inst, const weft_scalar *operands) {
    weft_log *log = (weft_log *)m->launch->report;
    log->entries[log->count] = (weft_log_entry){inst->detail.index, (int32_t)operands[0].integer,
                                                weft_scalar_number(operands[1], inst->operands[1]->type)};
    log->count += log->count < WEFT_MAX_LOG_ENTRIES;
}

static weft_scalar access_local(machine *m, const weft_inst *inst, const weft_scalar *operands) {
    const weft_local *local = inst->detail.local;
    uint64_t index = (uint64_t)operands[1].integer;
    if (index >= local->length) {
        m->is_out_of_bounds = true;
        return (weft_scalar){0};
    }
    if (local->table)
        return weft_scalar_from(local->table[index], local->type);
    weft_scalar *element = &m->locals[m->code->local_starts[local->index] + index];
    if (inst->op == WEFT_OP_SET)
        *element = operands[2];
    return *element;
}

static void output(const machine *m, const weft_inst *inst, weft_scalar value) {
    const weft_interface *interface = m->code->fn->interface;
    const double *size = &m->launch->params[WEFT_PARAM_GRID_SIZE];
    const double *gaps =
        inst->detail.index ? (const double[]){0, 0} : &m->launch->params[WEFT_PARAM_RESULT_GAP];
    uint32_t components = interface->result_components[inst->detail.index];
    double row_stride = size[0] * components + gaps[0];
    int64_t at = offset_of(m->thread, (double[]){row_stride, size[1] * row_stride + gaps[1]}, components,
                           inst->detail.component);
    write_element(m->launch->results[inst->detail.index], interface->result_element, at, value,
                  inst->operands[0]->type);
}

static void scatter(machine *m, const weft_inst *inst, const weft_scalar *operands) {
    const weft_interface *interface = m->code->fn->interface;
    int64_t index = operands[1].integer;
    m->is_out_of_bounds |=
        index < 0 ||
        (double)index >= m->launch->params[interface->collective_param + WEFT_COLLECTIVE_PARAM_BINS];
    if (m->is_out_of_bounds)
        return;
    double *bin = (double *)m->launch->results[0] + index;
    weft_scalar pair[] = {{.f64 = *bin}, {.f64 = weft_scalar_number(operands[2], inst->operands[2]->type)}};
    *bin = weft_evaluate(weft_combining_op(interface->collective.fold), WEFT_F64, WEFT_F64, pair).f64;
}

static weft_scalar compute(machine *m, const weft_inst *inst) {
    weft_scalar operands[4] = {0};
    for (uint32_t i = 0; i < inst->operand_count; i++)
        operands[i] = m->values[inst->operands[i]->id];
    switch (inst->op) {
    case WEFT_OP_CONST: return inst->detail.constant;
    case WEFT_OP_PARAM: return weft_scalar_from(m->launch->params[inst->detail.index], inst->type);
    case WEFT_OP_THREAD: return (weft_scalar){m->thread[inst->detail.index]};
    case WEFT_OP_LOAD: return operands[0].integer ? load(m, inst, operands) : (weft_scalar){0};
    case WEFT_OP_GET:
    case WEFT_OP_SET: return operands[0].integer ? access_local(m, inst, operands) : (weft_scalar){0};
    case WEFT_OP_FETCH:
    case WEFT_OP_STORE:
    case WEFT_OP_UPDATE: return operands[0].integer ? access_in_place(m, inst, operands) : (weft_scalar){0};
    case WEFT_OP_PRINT: add_to_log(m, inst, operands); return operands[0];
    case WEFT_OP_OUTPUT: output(m, inst, operands[0]); return operands[0];
    case WEFT_OP_SCATTER:
        if (operands[0].integer)
            scatter(m, inst, operands);
        return operands[0];
    default: return weft_evaluate(inst->op, inst->type, inst->operands[0]->type, operands);
    }
}

/* Reads all the values before it writes any, because one carried value may become another in the
 * next trip. */
static void set_merges(const machine *m, const weft_inst *setter) {
    const weft_insts *merges = weft_merges_set_by(setter);
    for (uint32_t i = 0; i < merges->count; i++)
        m->passed[i] = m->values[setter->operands[i]->id];
    for (uint32_t i = 0; i < merges->count; i++)
        m->values[merges->items[i]->id] = m->passed[i];
}

static void run_cell(machine *m) {
    const weft_inst *inst = m->code->fn->body.first;
    while (inst) {
        if (inst->op == WEFT_OP_LOOP || weft_is(inst, WEFT_JUMPS))
            set_merges(m, inst);
        if (inst->op == WEFT_OP_REPORT) {
            atomic_store(m->launch->report, inst->detail.index + 1);
            inst = NULL;
        } else if (inst->op == WEFT_OP_EXIT) {
            inst = inst->detail.target->next;
        } else if (inst->op == WEFT_OP_REPEAT) {
            inst = inst->region->first;
        } else if (weft_is(inst, WEFT_CONSTRUCT)) {
            bool takes_else = inst->op == WEFT_OP_IF && !m->values[inst->operands[0]->id].integer;
            inst = inst->detail.construct->regions[takes_else].first;
        } else {
            m->values[inst->id] = compute(m, inst);
            inst = inst->next;
        }
    }
}

static void run_grid(machine *m) {
    const weft_func *fn = m->code->fn;
    const double *size = &m->launch->params[WEFT_PARAM_GRID_SIZE];
    int64_t cell_count = (int64_t)(size[0] * size[1] * size[2]);
    for (int64_t cell = 0; cell < cell_count && !m->is_out_of_bounds && !weft_is_stopped(m->launch); cell++) {
        m->thread[0] = cell % (int64_t)size[0];
        m->thread[1] = cell / (int64_t)size[0] % (int64_t)size[1];
        m->thread[2] = cell / (int64_t)(size[0] * size[1]);
        memset(m->locals, 0, m->code->local_starts[fn->locals.count] * sizeof *m->locals);
        for (uint32_t i = 0; i < m->code->leaves.count; i++)
            m->values[m->code->leaves.items[i]->id] = compute(m, m->code->leaves.items[i]);
        run_cell(m);
        if (weft_has_reported(m->launch))
            break;
        weft_tell_progress(m->launch->cancellation, (double)cell / (double)cell_count);
    }
}

static weft_status launch_code(const weft_code *opaque, const weft_launch *launch, weft_error *error) {
    const interpreted_code *code = (const interpreted_code *)opaque;
    size_t count = code->fn->insts.count;
    weft_scalar *memory =
        weft_allocate((2 * count + code->local_starts[code->fn->locals.count]) * sizeof *memory);
    if (!memory)
        return weft_fail_memory(error);
    machine m = {.code = code,
                 .launch = launch,
                 .values = memory,
                 .passed = memory + count,
                 .locals = memory + 2 * count};
    uint64_t saved = code->fn->is_single ? weft_flush_subnormals() : 0;
    run_grid(&m);
    if (code->fn->is_single)
        weft_restore_subnormals(saved);
    weft_free(memory);
    if (m.is_out_of_bounds)
        return weft_fail(error, WEFT_ERROR_INTERNAL,
                         "A fault in Weft, please report it: an access was not guarded");
    return WEFT_OK;
}

static void lay_out(weft_job *job, void *context) {
    interpreted_code *code = context;
    const weft_func *fn = code->fn;
    for (uint32_t i = 0; i < fn->insts.count; i++)
        if (weft_is(fn->insts.items[i], WEFT_LEAF))
            WEFT_PUSH(job, code->leaves, fn->insts.items[i]);
    code->local_starts = WEFT_NEW_ARRAY(job, size_t, fn->locals.count + 1);
    for (uint32_t i = 0; i < fn->locals.count; i++)
        code->local_starts[i + 1] =
            code->local_starts[i] + (fn->locals.items[i]->table ? 0 : fn->locals.items[i]->length);
}

static weft_status compile(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **out) {
    (void)device;
    interpreted_code laid_out = {.fn = fn};
    WEFT_TRY(weft_job_run(job, lay_out, &laid_out));
    interpreted_code *code = weft_allocate(sizeof *code);
    if (!code)
        return weft_fail_memory(job->error);
    *code = laid_out;
    code->job = *job;
    *job = (weft_job){.error = job->error};
    *out = (weft_code *)code;
    return WEFT_OK;
}

static void release(weft_code *code) {
    weft_job_release(&((interpreted_code *)code)->job);
    weft_free(code);
}

/* The interpreter contracts to FMA wherever the CPU does, so that the two can be compared bit for bit. */
static weft_status open_device(weft_device *device, const weft_host *host, weft_error *error) {
    device->has_fma = host->isa->has_fma;
    (void)error;
    (void)snprintf(device->description, sizeof device->description,
                   "The reference interpreter: slow, and checks every access");
    return WEFT_OK;
}

const weft_backend weft_interpreter_backend = {.name = "interpreter",
                                               .has_float64 = true,
                                               .writes_in_place = true,
                                               .logs = true,
                                               .accumulator = WEFT_FLOAT64_ACCUMULATOR,
                                               .open = open_device,
                                               .compile = compile,
                                               .launch = launch_code,
                                               .release = release};
