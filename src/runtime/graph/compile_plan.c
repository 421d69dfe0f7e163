/* Compiles a plan into a schedule, in four phases:
 *
 *   1. select each step's variant, and fuse into it the steps whose results only it reads
 *   2. compile the fused kernels
 *   3. assign a buffer slot to each step's result
 *   4. expand the collectives into their launches */
#include "runtime/graph/compile_plan.h"

#include <string.h>

#include "runtime/collective/expand.h"
#include "runtime/graph/buffer_assignment.h"
#include "runtime/kernel/offload.h"
#include "runtime/memory/values.h"

/* What a step will launch, including the steps that have been fused into it. */
typedef struct node {
    weft_fusion *fusion; /* NULL if the step cannot be fused */
    bool has_fused;
    double *params;
    uint32_t *slots; /* the slot of each array, with room for the result's */
    uint32_t param_count, array_count;
} node;

typedef struct plan_compiler {
    weft_job *job;
    weft_plan *plan;
    weft_compiled_plan *compiled;
    const weft_value *inputs;
    uint32_t *input_slots; /* the slot of each input's first array, and then one past the last */
    weft_array *layouts;   /* the layout of each step's result */
    node *nodes;           /* one for each step */
    weft_value *arguments; /* the arguments of the current step */
    weft_map slot_by_buffer;
    const weft_device *automatic_device; /* the steps' device, if that has a small-job device; else NULL */
    double work;
} plan_compiler;

static void require(const plan_compiler *pc, weft_status status) {
    if (status != WEFT_OK)
        weft_job_propagate(pc->job, status);
}

static uint32_t count_arrays(const weft_value *value) {
    uint32_t count = value->kind == WEFT_ARRAY || value->kind == WEFT_BUFFER;
    for (size_t i = 0; weft_has_items(value) && i < value->as.items.count; i++)
        count += count_arrays(&value->as.items.values[i]);
    return count;
}

static weft_value stand_in_for_result(const plan_compiler *pc, size_t step) {
    static double never_read;
    weft_value value = {WEFT_ARRAY, .as.array = pc->layouts[step]};
    value.as.array.data = &never_read;
    return value;
}

static weft_arguments resolve_arguments(const plan_compiler *pc, const weft_step *step) {
    for (size_t i = 0; i < step->arguments.as.items.count; i++) {
        const weft_value *given = &step->arguments.as.items.values[i];
        pc->arguments[i] = given->kind == WEFT_PLAN_INPUT    ? pc->inputs[given->as.index]
                           : given->kind == WEFT_PLAN_RESULT ? stand_in_for_result(pc, given->as.index)
                                                             : *given;
    }
    return (weft_arguments){pc->arguments, step->arguments.as.items.count};
}

/* Returns the slot of a call's array that is a buffer which the plan holds, adding it on first use. */
static uint32_t slot_of_held_buffer(plan_compiler *pc, const weft_call *call, uint32_t array) {
    weft_buffer_slot held = {call->data.items[array], call->origins.items[array].buffer, false};
    uintptr_t key = (uintptr_t)held.buffer;
    void **known = weft_map_slot(pc->job, &pc->slot_by_buffer, &key, sizeof key);
    if (!*known) {
        uint32_t slot = weft_add_internal_slot(pc->job, pc->plan, (weft_internal_slot){.slot = held});
        *known = WEFT_COPY(pc->job, &slot, 1);
    }
    return *(const uint32_t *)*known;
}

/* A call's arrays are those of its arguments in order, and then those of its constants. */
static void find_array_slots(plan_compiler *pc, const weft_step *step, uint32_t *slots) {
    const weft_call *call = &step->kernel->call;
    uint32_t next = 0;
    for (size_t i = 0; i < step->arguments.as.items.count; i++) {
        const weft_value *given = &step->arguments.as.items.values[i];
        if (given->kind == WEFT_PLAN_RESULT)
            slots[next++] = WEFT_SLOT_OF_STEP + (uint32_t)given->as.index;
        else if (given->kind == WEFT_PLAN_INPUT)
            for (uint32_t at = pc->input_slots[given->as.index]; at < pc->input_slots[given->as.index + 1];)
                slots[next++] = at++;
        else
            for (uint32_t end = next + count_arrays(given); next < end; next++)
                slots[next] = slot_of_held_buffer(pc, call, next);
    }
    for (; next < call->arrays.count; next++)
        slots[next] = slot_of_held_buffer(pc, call, next);
}

/* Returns the node for a producer fused into a consumer. Its params and slots are in the order that
 * passes/optimize/kernel_fusion.h gives. */
static node join_nodes(const plan_compiler *pc, const node *producer, const node *consumer, uint32_t array) {
    node joined = {.has_fused = true, .param_count = consumer->param_count + producer->param_count};
    joined.params = WEFT_NEW_ARRAY(pc->job, double, joined.param_count);
    memcpy(joined.params, consumer->params, consumer->param_count * sizeof(double));
    memcpy(joined.params + consumer->param_count, producer->params, producer->param_count * sizeof(double));
    joined.slots = WEFT_NEW_ARRAY(pc->job, uint32_t, consumer->array_count + producer->array_count);
    for (uint32_t i = 0; i < consumer->array_count; i++)
        if (i != array)
            joined.slots[joined.array_count++] = consumer->slots[i];
    for (uint32_t i = 0; i < producer->array_count; i++)
        joined.slots[joined.array_count++] = producer->slots[i];
    return joined;
}

static void try_to_fuse(const plan_compiler *pc, node *consumer, uint32_t array) {
    if (consumer->slots[array] < WEFT_SLOT_OF_STEP)
        return;
    uint32_t source = consumer->slots[array] - WEFT_SLOT_OF_STEP;
    const weft_step *step = &pc->plan->steps.items[source];
    const node *producer = &pc->nodes[source];
    weft_fusion *fused = NULL;
    if (producer->fusion && step->use_count == 1 && !step->result)
        require(pc, weft_fuse(&pc->plan->fusions, producer->fusion, consumer->fusion, array, &fused,
                              pc->job->error));
    if (!fused)
        return;
    *consumer = join_nodes(pc, producer, consumer, array);
    consumer->fusion = fused;
    pc->compiled->schedule->launches.items[source].is_fused_away = true;
}

static void compile_step(plan_compiler *pc, uint32_t index) {
    weft_error *error = pc->job->error;
    const weft_step *step = &pc->plan->steps.items[index];
    weft_kernel *kernel = step->kernel;
    node *own = &pc->nodes[index];
    kernel->is_offloaded = pc->plan->is_offloaded;
    require(pc, weft_select_variant(kernel, resolve_arguments(pc, step), &step->grid, WEFT_TO_PLAN, error));
    if (kernel->settings.device->small_job_device)
        pc->automatic_device = kernel->settings.device;
    pc->work += weft_work_of_call(kernel);
    pc->compiled->uses_device_memory |= kernel->variant->device->backend->memory != NULL;
    require(pc, weft_check_result_count(kernel, 1, error));
    require(pc, weft_result_layout(kernel, 0, &pc->layouts[index], error));
    require(pc, weft_schedule_add(pc->compiled->schedule, kernel, &own->slots, error));
    find_array_slots(pc, step, own->slots);

    own->params = pc->compiled->schedule->launches.items[index].params;
    own->param_count = kernel->call.params.count;
    own->array_count = kernel->call.arrays.count;
    require(pc, weft_fusion_of_call(&pc->plan->fusions, kernel, &own->fusion, error));
    /* This goes backwards, because fusing one array's producer renumbers the arrays after it. */
    for (uint32_t array = own->array_count; own->fusion && array-- > 0;)
        try_to_fuse(pc, own, array);
}

/* Compiles a step's fused kernel. This waits until all steps are fused, so that no partial fusion is
 * compiled. */
static void compile_fusion(const plan_compiler *pc, uint32_t index) {
    const node *own = &pc->nodes[index];
    weft_schedule *schedule = pc->compiled->schedule;
    if (!own->has_fused || schedule->launches.items[index].is_fused_away)
        return;
    weft_variant *fused = NULL;
    require(pc, weft_fusion_variant(own->fusion, &fused, pc->job->error));
    require(pc, weft_schedule_fuse(schedule, index, fused, own->params, own->slots, pc->job->error));
}

/* All the steps run on the GPU, or all on the CPU. If an attempt finds that the other one is faster, and may
 * switch, it stops with the plan unfinished. */
typedef struct attempt {
    weft_plan *plan;
    bool may_switch_device, must_switch_device;
} attempt;

static void compile_steps(weft_job *job, void *context) {
    attempt *a = context;
    weft_plan *plan = a->plan;
    weft_compiled_plan *compiled = &plan->compiled;
    const weft_call *call = &plan->call;
    compiled->kinds_bytes = call->kinds.count;
    compiled->kinds = WEFT_COPY(job, call->kinds.items, call->kinds.count);
    compiled->params = WEFT_COPY(job, call->params.items, call->params.count);
    compiled->arrays = WEFT_COPY(job, call->arrays.items, call->arrays.count);
    compiled->layouts = WEFT_NEW_ARRAY(job, weft_array, plan->result_count);
    plan_compiler pc = {.job = job,
                        .plan = plan,
                        .compiled = compiled,
                        .inputs = call->inputs.arguments.as.items.values,
                        .input_slots = WEFT_NEW_ARRAY(job, uint32_t, plan->input_count + 1),
                        .layouts = WEFT_NEW_ARRAY(job, weft_array, plan->steps.count),
                        .nodes = WEFT_NEW_ARRAY(job, node, plan->steps.count),
                        .arguments = WEFT_NEW_ARRAY(job, weft_value, plan->most_arguments)};
    for (size_t i = 0; i < plan->input_count; i++)
        pc.input_slots[i + 1] = pc.input_slots[i] + count_arrays(&pc.inputs[i]);
    require(&pc, weft_schedule_create(&compiled->schedule, job->error));
    weft_fusion_cache_begin_round(&plan->fusions);
    for (uint32_t i = 0; i < plan->steps.count; i++)
        compile_step(&pc, i);
    a->must_switch_device =
        a->may_switch_device && pc.automatic_device &&
        plan->is_offloaded == weft_is_faster_on_cpu(pc.automatic_device, pc.work, plan->steps.count, call);
    if (a->must_switch_device)
        return;
    for (uint32_t i = 0; i < plan->steps.count; i++)
        compile_fusion(&pc, i);
    weft_assign_buffers(job, plan, pc.layouts);
    require(&pc, weft_expand_collectives(compiled->schedule, job->error));
}

/* Returns whether the compiled plan is right for these inputs. Equal kinds imply equal numbers of params and
 * of arrays. */
static bool serves(const weft_compiled_plan *compiled, const weft_call *call) {
    if (!compiled->schedule || compiled->kinds_bytes != call->kinds.count ||
        memcmp(compiled->kinds, call->kinds.items, call->kinds.count) != 0 ||
        memcmp(compiled->params, call->params.items, call->params.count * sizeof(double)) != 0)
        return false;
    for (uint32_t i = 0; i < call->arrays.count; i++)
        if (compiled->arrays[i].flags != call->arrays.items[i].flags)
            return false;
    for (uint32_t i = 0; i < compiled->schedule->launches.count; i++)
        if (atomic_load(&compiled->schedule->launches.items[i].variant->device->is_lost))
            return false;
    return true;
}

static weft_status try_compile(attempt *a, weft_error *error) {
    weft_compiled_plan *compiled = &a->plan->compiled;
    weft_clear_compiled_plan(compiled);
    compiled->storage.error = error;
    weft_status status = weft_job_run(&compiled->storage, compile_steps, a);
    if (status != WEFT_OK)
        weft_clear_compiled_plan(compiled);
    return status;
}

weft_status weft_compile_plan(weft_plan *plan, weft_value inputs, weft_error *error) {
    static const weft_value no_constants = {.kind = WEFT_RECORD, .as.items = {0}};
    weft_compiled_plan *compiled = &plan->compiled;
    plan->call.inputs = (weft_call_inputs){.arguments = inputs, .constants = &no_constants};
    WEFT_TRY(weft_flatten_call(&plan->call, error));
    if (serves(compiled, &plan->call))
        return WEFT_OK;
    attempt a = {plan, .may_switch_device = true};
    WEFT_TRY(try_compile(&a, error));
    if (!a.must_switch_device)
        return WEFT_OK;
    plan->is_offloaded = !plan->is_offloaded;
    return try_compile(&(attempt){.plan = plan}, error);
}

void weft_clear_compiled_plan(weft_compiled_plan *compiled) {
    weft_schedule_release(compiled->schedule);
    weft_job_release(&compiled->storage);
    *compiled = (weft_compiled_plan){0};
}
