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
#include "runtime/graph/gradient.h"
#include "runtime/graph/steps.h"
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
    weft_fusion_cache *fusions;
    const weft_value *inputs;
    uint32_t *input_slots; /* the slot of each input's first array, and then one past the last */
    weft_array *layouts;   /* the layout of each step's result */
    node *nodes;           /* one for each step */
    weft_value *arguments; /* the arguments of the current step */
    weft_map slot_by_buffer;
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

static weft_arguments resolve_arguments(const plan_compiler *pc, const weft_step *step) {
    return weft_resolve_arguments(&step->arguments, pc->inputs, pc->layouts, pc->arguments);
}

/* Returns the slot of a call's array that is a buffer which the plan holds, adding it on first use. */
static uint32_t slot_of_held_buffer(plan_compiler *pc, const weft_call *call, uint32_t array) {
    weft_buffer_slot held = {call->data.items[array], call->origins.items[array].buffer, false};
    uintptr_t key = (uintptr_t)held.buffer;
    void **known = weft_map_slot(pc->job, &pc->slot_by_buffer, &key, sizeof key);
    if (!*known) {
        uint32_t slot =
            weft_add_internal_slot(pc->job, pc->plan, pc->compiled, (weft_internal_slot){.slot = held});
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
        require(pc,
                weft_fuse(pc->fusions, producer->fusion, consumer->fusion, array, &fused, pc->job->error));
    if (!fused)
        return;
    *consumer = join_nodes(pc, producer, consumer, array);
    consumer->fusion = fused;
    pc->compiled->schedule->launches.items[source].is_fused_away = true;
}

/* A refusal is remembered with the step's variant for the CPU, so that it is not compiled for the GPU again.
 * Failures are not heeded here, since the plan has a history of its own. */
static void place_step(const plan_compiler *pc, weft_kernel *kernel) {
    weft_compiled_plan *compiled = pc->compiled;
    compiled->automatic = weft_placer_of(kernel);
    weft_demand_work(&compiled->demand, kernel);
    if (!compiled->gpu)
        return;
    weft_history *history = weft_history_on(kernel->variant->history, compiled->gpu);
    const char *objection = weft_refusal_of(history);
    objection = objection ? objection : weft_offload_call(kernel, compiled->gpu, WEFT_TO_COMPILE);
    compiled->offloaded_count += !objection;
    compiled->is_provisional |= objection && !weft_refusal_of(history);
    if (objection && !compiled->objection)
        compiled->objection = WEFT_COPY(pc->job, objection, strlen(objection) + 1);
}

static void compile_step(plan_compiler *pc, uint32_t index) {
    weft_error *error = pc->job->error;
    const weft_step *step = &pc->plan->steps.items[index];
    weft_kernel *kernel = step->kernel;
    node *own = &pc->nodes[index];
    require(pc,
            weft_select_variant(kernel, resolve_arguments(pc, step), &step->grid, WEFT_TO_COMPILE, error));
    pc->plan->joins_rows |= kernel->call.has_joined_rows;
    if (weft_placer_of(kernel))
        place_step(pc, kernel);
    pc->compiled->uses_device_memory |= kernel->variant->device->backend->memory != NULL;
    if (kernel->variant->interface.result_names)
        weft_job_fail(pc->job, WEFT_ERROR_ARGUMENT, (weft_span){0},
                      "A kernel that returns a record cannot be a step of a pipeline; return a vector, or "
                      "call it by itself");
    require(pc, weft_refuse_deferred_writes(kernel, error));
    require(pc, weft_check_result_count(kernel, 1, error));
    require(pc, weft_result_layout(kernel, 0, &pc->layouts[index], error));
    require(pc, weft_schedule_add(pc->compiled->schedule, kernel, &own->slots, error));
    find_array_slots(pc, step, own->slots);

    pc->compiled->schedule->launches.items[index].replayed_call = step->replayed;
    own->params = pc->compiled->schedule->launches.items[index].params;
    own->param_count = kernel->call.params.count;
    own->array_count = kernel->call.arrays.count;
    require(pc, weft_fusion_of_call(pc->fusions, kernel, &own->fusion, error));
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
    pc->plan->joins_rows |= !fused->code;
    require(pc, weft_schedule_fuse(schedule, index, fused, own->params, own->slots, pc->job->error));
}

typedef struct request {
    weft_plan *plan;
    weft_side side;
} request;

static void compile_steps(weft_job *job, void *context) {
    const request *r = context;
    weft_plan *plan = r->plan;
    weft_compiled_plan *compiled = &plan->compiled[r->side];
    const weft_call *call = &plan->call;
    compiled->kinds_bytes = call->kinds.count;
    compiled->kinds = WEFT_COPY(job, call->kinds.items, call->kinds.count);
    compiled->params = WEFT_COPY(job, call->params.items, call->params.count);
    compiled->arrays = WEFT_COPY(job, call->arrays.items, call->arrays.count);
    compiled->layouts = WEFT_NEW_ARRAY(job, weft_array, plan->result_count);
    plan_compiler pc = {.job = job,
                        .plan = plan,
                        .compiled = compiled,
                        .fusions = &plan->fusions[r->side],
                        .inputs = call->inputs.arguments.as.items.values,
                        .input_slots = WEFT_NEW_ARRAY(job, uint32_t, plan->input_count + 1),
                        .layouts = WEFT_NEW_ARRAY(job, weft_array, plan->steps.count),
                        .nodes = WEFT_NEW_ARRAY(job, node, plan->steps.count),
                        .arguments = WEFT_NEW_ARRAY(job, weft_value, plan->most_arguments)};
    for (size_t i = 0; i < plan->input_count; i++)
        pc.input_slots[i + 1] = pc.input_slots[i] + count_arrays(&pc.inputs[i]);
    require(&pc, weft_schedule_create(&compiled->schedule, job->error));
    weft_fusion_cache_begin_round(pc.fusions);
    for (uint32_t i = 0; i < plan->steps.count; i++)
        compile_step(&pc, i);
    for (uint32_t i = 0; i < plan->steps.count; i++)
        compile_fusion(&pc, i);
    weft_assign_buffers(job, plan, compiled, pc.layouts);
    require(&pc, weft_expand_collectives(compiled->schedule, job->error));
}

/* Returns whether the compiled plan is right for these inputs. Equal kinds imply equal numbers of params and
 * of arrays. */
static bool serves(const weft_compiled_plan *compiled, const weft_call *call) {
    if (!compiled->schedule || compiled->is_provisional || compiled->kinds_bytes != call->kinds.count ||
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

static void clear(weft_compiled_plan *compiled) {
    weft_schedule_release(compiled->schedule);
    weft_job_release(&compiled->storage);
    *compiled = (weft_compiled_plan){0};
}

static weft_status compile_unless_served(weft_plan *plan, const weft_device *gpu, weft_error *error) {
    request r = {plan, gpu ? WEFT_ON_GPU : WEFT_ON_CPU};
    weft_compiled_plan *compiled = &plan->compiled[r.side];
    if (compiled->gpu == gpu && serves(compiled, &plan->call))
        return WEFT_OK;
    clear(compiled);
    compiled->gpu = gpu;
    compiled->storage.error = error;
    weft_status status = weft_job_run(&compiled->storage, compile_steps, &r);
    if (status != WEFT_OK)
        clear(compiled);
    return status;
}

weft_status weft_compile_plan(weft_plan *plan, weft_value inputs, weft_error *error) {
    static const weft_value no_constants = {.kind = WEFT_RECORD, .as.items = {0}};
    plan->call.inputs = (weft_call_inputs){.arguments = inputs, .constants = &no_constants};
    plan->last_side = WEFT_ON_CPU;
    plan->fallback_reason = NULL;
    WEFT_TRY(weft_flatten_call(&plan->call, error));
    if (plan->gradient && !serves(&plan->compiled[WEFT_ON_CPU], &plan->call)) {
        weft_clear_compiled_plan(plan);
        WEFT_TRY(weft_record_gradient(plan, error));
    }
    return compile_unless_served(plan, NULL, error);
}

weft_status weft_offload_plan(weft_plan *plan, const weft_device *gpu, weft_error *error) {
    return compile_unless_served(plan, gpu, error);
}

void weft_clear_compiled_plan(weft_plan *plan) {
    plan->fallback_reason = NULL;
    for (int side = 0; side < WEFT_SIDE_COUNT; side++)
        clear(&plan->compiled[side]);
}
