/* Records a launch on a WebGPU device: the uploads and the packing of its arrays, its dispatches, and the
 * reading of its results. */
#include "backend/webgpu/dispatch.h"
#include "backend/webgpu/memory.h"
#include "base/memory.h"

/* An array or a result. */
typedef struct operand {
    weft_webgpu_copy *copy;
    bool is_own; /* whether this launch has made the copy, and must release it or hand it on */
} operand;

typedef struct run {
    weft_dispatcher d;
    uint32_t operand_count;
    operand *operands; /* the arrays, and then the results */
    uint32_t *offsets;
    weft_webgpu_copy *helpers[WEFT_MAX_STORAGE_BINDINGS]; /* by binding: a pack, the bins or the spill */
} run;

static bool find_array(run *r, uint32_t index) {
    const weft_launch *launch = r->d.launch;
    operand *own = &r->operands[index];
    own->copy = (weft_webgpu_copy *)launch->residents[index];
    if (own->copy)
        return true;
    weft_array array = weft_array_of_launch(&r->d.code->interface, launch, index);
    size_t bytes = weft_array_extent_bytes(&array);
    own->copy = (weft_webgpu_copy *)weft_source_of(r->d.recording, array.data);
    if (!own->copy)
        *own = (operand){weft_webgpu_upload(r->d.recording, array.data, bytes, bytes), true};
    return own->copy;
}

static size_t result_bytes(const run *r, uint32_t index) {
    weft_array result = weft_result_of_launch(&r->d.code->interface, r->d.launch, index);
    return weft_array_extent_bytes(&result);
}

/* A result overwrites the copy that its buffer has, so that a program which draws from it can keep its
 * bindings. */
static bool find_result(run *r, uint32_t index) {
    const weft_launch *launch = r->d.launch;
    operand *own = &r->operands[r->d.code->interface.array_count + index];
    own->copy = (weft_webgpu_copy *)(launch->bins ? launch->bins : launch->kept[index]);
    if (!own->copy)
        *own = (operand){weft_webgpu_new_copy(r->d.recording, result_bytes(r, index)), true};
    return own->copy;
}

static bool is_in(const run *r, uint32_t number, uint32_t binding) {
    return r->d.code->shader.binding_of[number] == binding + 1;
}

static uint64_t lay_out_pack(run *r, uint32_t binding) {
    uint64_t words = 0;
    for (uint32_t i = 0; i < r->operand_count; i++) {
        r->offsets[i] = is_in(r, i, binding) ? (uint32_t)words : r->offsets[i];
        words += is_in(r, i, binding) ? r->operands[i].copy->buffer->words : 0;
    }
    return words;
}

/* The bins are float64s, of two words each. */
static uint64_t count_bins(const run *r) {
    return ((const weft_webgpu_copy *)r->d.launch->bins)->buffer->words / 2;
}

static bool find_helper(run *r, uint32_t binding) {
    const weft_compute_shader *shader = &r->d.code->shader;
    weft_binding_kind kind = shader->bindings[binding].kind;
    weft_webgpu_copy **helper = &r->helpers[binding];
    size_t table_bytes = shader->spilled_tables.count * sizeof(uint32_t);
    if (kind == WEFT_BIND_ARRAY_PACK || kind == WEFT_BIND_RESULT_PACK)
        *helper = weft_webgpu_new_copy(r->d.recording, 4 * lay_out_pack(r, binding));
    else if (kind == WEFT_BIND_BINS)
        *helper = weft_webgpu_new_copy(r->d.recording, 4 * count_bins(r) * shader->bin_words);
    else if (kind == WEFT_BIND_SPILL) {
        uint64_t bytes = table_bytes + 4ULL * shader->spilled_words * WEFT_GROUP_THREADS * r->d.slice_groups;
        *helper = table_bytes
                      ? weft_webgpu_upload(r->d.recording, shader->spilled_tables.items, table_bytes, bytes)
                      : weft_webgpu_new_copy(r->d.recording, bytes);
    } else
        return true;
    return *helper;
}

static bool find_buffers(run *r) {
    const weft_webgpu_code *code = r->d.code;
    bool has_all = true;
    for (uint32_t i = 0; has_all && i < code->interface.array_count; i++)
        has_all = code->shader.binding_of[i] == WEFT_UNBOUND || find_array(r, i);
    for (uint32_t i = 0; has_all && i < code->interface.result_count; i++)
        has_all = find_result(r, i);
    for (uint32_t i = 0; has_all && i < code->shader.binding_count; i++)
        has_all = find_helper(r, i);
    return has_all;
}

static void copy_packs(const run *r, weft_binding_kind kind) {
    const weft_compute_shader *shader = &r->d.code->shader;
    for (uint32_t i = 0; i < r->operand_count; i++) {
        uint32_t binding = shader->binding_of[i] - 1U;
        if (shader->binding_of[i] == WEFT_UNBOUND || shader->bindings[binding].kind != kind)
            continue;
        const weft_webgpu_object *own = r->operands[i].copy->buffer;
        if (kind == WEFT_BIND_ARRAY_PACK)
            WEFT_RECORD(r->d.recording, WEFT_COMMAND_COPY, own->number, 0, r->d.buffers[binding],
                        r->offsets[i], own->words);
        else
            WEFT_RECORD(r->d.recording, WEFT_COMMAND_COPY, r->d.buffers[binding], r->offsets[i], own->number,
                        0, own->words);
    }
}

static void bind(run *r) {
    const weft_compute_shader *shader = &r->d.code->shader;
    weft_recording *recording = r->d.recording;
    for (uint32_t i = 0; i < r->operand_count; i++) {
        weft_webgpu_copy *copy = r->operands[i].copy;
        if (copy)
            r->d.buffers[shader->binding_of[i] - 1] = i < r->d.code->interface.array_count
                                                          ? weft_webgpu_read(recording, copy)
                                                          : weft_webgpu_overwrite(recording, copy);
    }
    for (uint32_t i = 0; i < shader->binding_count; i++) {
        if (!r->helpers[i])
            continue;
        r->d.buffers[i] = weft_webgpu_overwrite(recording, r->helpers[i]);
        if (shader->bindings[i].kind == WEFT_BIND_BINS)
            WEFT_RECORD(recording, WEFT_COMMAND_CLEAR, r->d.buffers[i], 0, r->helpers[i]->buffer->words);
    }
}

static void deliver_results(run *r) {
    const weft_launch *launch = r->d.launch;
    for (uint32_t i = 0; i < r->d.code->interface.result_count; i++) {
        operand *result = &r->operands[r->d.code->interface.array_count + i];
        if (launch->results[i]) {
            weft_webgpu_object buffer = *result->copy->buffer;
            uint32_t part =
                weft_add_part(r->d.recording, (weft_recording_part){launch->results[i], result_bytes(r, i),
                                                                    false, &result->copy->resident});
            WEFT_RECORD(r->d.recording, WEFT_COMMAND_READ, buffer.number, buffer.words, part);
        } else {
            launch->kept[i] = &result->copy->resident;
        }
        result->is_own = false;
    }
}

static bool record(run *r) {
    weft_plan_dispatches(&r->d);
    if (!find_buffers(r))
        return false;
    bind(r);
    copy_packs(r, WEFT_BIND_ARRAY_PACK);
    weft_dispatch_grid(&r->d);
    copy_packs(r, WEFT_BIND_RESULT_PACK);
    if (r->d.launch->bins)
        weft_dispatch_finish(&r->d, count_bins(r));
    else
        deliver_results(r);
    return true;
}

weft_status weft_webgpu_launch(const weft_code *code, const weft_launch *launch, weft_error *error) {
    const weft_webgpu_code *own = (const weft_webgpu_code *)code;
    uint32_t count = own->interface.array_count + own->interface.result_count;
    run r = {.d = {.recording = weft_current_recording(own->gpu), .code = own, .launch = launch},
             .operand_count = count,
             .operands = weft_allocate(count * (sizeof(operand) + sizeof(uint32_t)))};
    if (!r.operands)
        return weft_fail_memory(error);
    r.d.offsets = r.offsets = (uint32_t *)(r.operands + count);
    bool is_recorded = r.d.recording && record(&r);
    for (uint32_t i = 0; i < count; i++)
        weft_webgpu_release(r.operands[i].is_own ? r.operands[i].copy : NULL);
    for (uint32_t i = 0; i < own->shader.binding_count; i++)
        weft_webgpu_release(r.helpers[i]);
    weft_free(r.operands);
    return is_recorded ? WEFT_OK : weft_fail_memory(error);
}
