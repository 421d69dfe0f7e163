/* Assembles a compute shader around the code for a thread's cells: finding those cells, and reporting faults.
 */
#include <inttypes.h>
#include <math.h>

#include "backend/shader/wgsl/compute.h"
#include "backend/shader/wgsl/writer.h"

/* Published matrix products for WebGPU give a thread 4 by 4 cells or more, on every maker's hardware, and
 * start to spill registers on the smaller GPUs beyond that. 16 floats are a line of those GPUs' caches. */
static const weft_tile_limits tile_limits = {
    .spacing = 16, .most_side = 4, .summing_threads = 4096, .streaming_threads = 32768};

/* A shader is written before the adapter has answered, so it allows for every driver. WGSL promises 16 KB of
 * uniforms, and Mesa's software driver has the faults of its GL. */
static const weft_shader_quirks any_driver = {.words = WEFT_SHADER_MAX_WORDS,
                                              .loop_trips = UINT16_MAX,
                                              .loses_exit_values = true,
                                              .needs_no_anchors = true,
                                              .is_told_of_rounding = true};

static const char *form_of(weft_writer *w, const weft_inst *inst) {
    switch (inst->op) {
    case WEFT_OP_LOAD: return weft_wgsl_load(w, inst);
    case WEFT_OP_GET:
    case WEFT_OP_SET: return weft_wgsl_spilled_access(w, inst);
    case WEFT_OP_SCATTER: return weft_wgsl_scatter(w, inst);
    case WEFT_OP_OUTPUT:
        weft_wgsl(w)->outputs[inst->detail.index][inst->detail.component] = inst->operands[0];
        return "";
    case WEFT_OP_START: return "";
    default: return NULL;
    }
}

/* Returns the smallest power of two that is at least `count`, or `most` if that is less. */
static uint32_t covering(double count, uint32_t most) {
    uint32_t side = 1;
    while (side < count && side < most)
        side *= 2;
    return side;
}

/* A workgroup is a line of the cache wide, and then as high as it can be, so that its rows share reads. Where
 * the grid is narrow or low, the other axes make up for it. */
static void shape_group(const weft_writer *w, uint32_t *size) {
    const weft_param *grid = weft_grid_of(w->fn->interface);
    double across = grid[0].value / w->tile.columns;
    size[1] =
        covering(grid[1].value / w->tile.rows, WEFT_GROUP_THREADS / covering(across, tile_limits.spacing));
    size[0] = covering(across, WEFT_GROUP_THREADS / size[1]);
    size[2] = covering(grid[2].value, WEFT_GROUP_THREADS / size[0] / size[1]);
    size[0] = WEFT_GROUP_THREADS / size[1] / size[2];
}

static const char *shared_word(weft_writer *w, int index) {
    return WEFT_SHADER(w, "&shared_status[%d]", index);
}

static void write_dispatched_group(weft_writer *w) {
    WEFT_SHADER_LINE(w, "int group = int(dispatched.x) + %s;", weft_shader_word(w, WEFT_WORD_FIRST_GROUP, 0));
}

static void write_claimed_group(weft_writer *w) {
    const char *count = weft_shader_word(w, WEFT_WORD_GROUP_COUNT, 0);
    WEFT_SHADER_LINE(w, "if (thread == 0u) {");
    WEFT_SHADER_LINE(w, "  claimed = %s;", count);
    WEFT_SHADER_LINE(w, "  if (atomicLoad(%s) <= uint(%s)) { claimed = int(atomicAdd(%s, 1u)); }",
                     shared_word(w, WEFT_STATUS_SPENT), weft_shader_word(w, WEFT_WORD_BUDGET, 0),
                     shared_word(w, WEFT_STATUS_NEXT_GROUP));
    WEFT_SHADER_LINE(w, "}");
    WEFT_SHADER_LINE(w, "int group = workgroupUniformLoad(&claimed);");
    WEFT_SHADER_LINE(w, "if (group >= %s) { return; }", count);
}

/* Declares the coordinates of the thread's cells along an axis, from `rest`, which is what the earlier axes
 * have left of the workgroup's number. Where a tile overhangs the grid, the cells beyond stand for the last
 * one. */
static void write_coordinates(weft_writer *w, uint32_t axis) {
    const weft_param *grid = weft_grid_of(w->fn->interface);
    uint32_t count = axis == 0 ? w->tile.columns : axis == 1 ? w->tile.rows : 1;
    uint32_t threads = weft_wgsl(w)->out.group_size[axis], span = count * threads;
    const char *size = weft_shader_size(w, WEFT_PARAM_GRID_SIZE + axis);
    const char *groups = WEFT_SHADER(w, "((uint(%s) + %" PRIu32 "u) / %" PRIu32 "u)", size, span - 1, span);
    bool is_last = axis == 2 || (grid[2].range.high == 1 && grid[axis + 1].range.high == 1);
    bool may_overhang = !weft_range_is_single(grid[axis].range) || fmod(grid[axis].range.low, span) != 0;
    char name = "xyz"[axis];
    if (grid[axis].range.high == 1 && threads == 1) {
        WEFT_SHADER_LINE(w, "int %c = 0;", name);
        return;
    }
    WEFT_SHADER_LINE(w, "int %c = int(%s * %" PRIu32 "u + place.%c * %" PRIu32 "u);", name,
                     is_last ? "rest" : WEFT_SHADER(w, "rest %% %s", groups), span, name, axis ? count : 1);
    if (!is_last)
        WEFT_SHADER_LINE(w, "rest /= %s;", groups);
    if (may_overhang)
        WEFT_SHADER_LINE(w, "if (uint(%c) >= uint(%s)) { return; }", name, size);
    for (uint32_t i = 1; i < count; i++)
        WEFT_SHADER_LINE(w, may_overhang ? "int %c%u = %c + min(%u, %s - 1 - %c);" : "int %c%u = %c + %u;",
                         name, i, name, axis ? i : i * threads, size, name);
}

static void write_epilogue(weft_writer *w) {
    if (w->out.work.needs_metering) {
        const char *usual = weft_shader_word(w, WEFT_WORD_USUAL_WORK, 0);
        WEFT_SHADER_LINE(w, "if (spent > uint(%s)) { atomicAdd(%s, spent / %du); }", usual,
                         shared_word(w, WEFT_STATUS_SPENT), WEFT_BUDGET_UNIT);
    }
    if (!w->out.has_status)
        return;
    WEFT_SHADER_LINE(w, "if (status != 0u) {");
    WEFT_SHADER_LINE(w, "  atomicMax(%s, status);", shared_word(w, WEFT_STATUS_FAULT));
    WEFT_SHADER_LINE(w, "  atomicStore(%s, uint(%s));", shared_word(w, WEFT_STATUS_LAUNCH),
                     weft_shader_word(w, WEFT_WORD_LAUNCH, 0));
    WEFT_SHADER_LINE(w, "}");
}

static const char *write_cells(weft_writer *w) {
    weft_shader_take_text(w, 1);
    weft_wgsl_write_locals(w);
    weft_shader_write_body(w);
    WEFT_SHADER_LINE(w, "uint cell;");
    for (w->cell = 0; !weft_wgsl(w)->out.bin_words && w->cell < w->end_cell; w->cell++)
        weft_wgsl_store_cell(w);
    if (weft_shader_may_be_cut_short(w, 1)) {
        w->out.has_status = true;
        weft_shader_write_canary(w);
    }
    write_epilogue(w);
    return weft_shader_take_text(w, 1);
}

static const char *write_entry(weft_writer *w, const char *name, const char *start, const char *rest) {
    const uint32_t *size = weft_wgsl(w)->out.group_size;
    weft_shader_take_text(w, 1);
    weft_text_append(
        &w->text,
        "@compute @workgroup_size(%u, %u, %u)\nfn %s(@builtin(workgroup_id) dispatched: vec3u, "
        "@builtin(local_invocation_id) place: vec3u,\n    @builtin(local_invocation_index) thread: u32) {",
        size[0], size[1], size[2], name);
    weft_shader_write_prologue(w);
    weft_text_append(&w->text, "%s%s\n}\n", start, rest);
    return weft_shader_take_text(w, 1);
}

static const char *write_main(weft_writer *w) {
    const char *cells = write_cells(w);
    (w->out.work.needs_metering ? write_claimed_group : write_dispatched_group)(w);
    if (w->out.has_status)
        WEFT_SHADER_LINE(w, "if (atomicLoad(%s) != 0u) { return; }", shared_word(w, WEFT_STATUS_FAULT));
    WEFT_SHADER_LINE(w, "uint rest = uint(group);");
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        write_coordinates(w, axis);
    return write_entry(w, "main", weft_shader_take_text(w, 1), cells);
}

static const char *write_finish(weft_writer *w) {
    write_dispatched_group(w);
    weft_wgsl_write_finish(w);
    return write_entry(w, "finish", weft_shader_take_text(w, 1), "");
}

weft_compute_shader weft_write_compute_shader(weft_job *job, const weft_func *fn, uint32_t most_bindings) {
    static const weft_dialect wgsl = {"WebGPU", form_of};
    weft_wgsl_writer *own = WEFT_NEW(job, weft_wgsl_writer);
    weft_writer *w = &own->common;
    *w = weft_shader_begin(job, fn, &wgsl, &any_driver);
    if (!fn->is_single && !fn->interface->emulates_float64)
        WEFT_SHADER_REFUSE(w, "WebGPU has no float64 arithmetic; use the CPU for double precision");
    w->tile = weft_choose_thread_tile(job, w->fn, w->ranges, tile_limits);
    w->end_cell = (own->out.rows = w->tile.rows) * (own->out.columns = w->tile.columns);
    shape_group(w, own->out.group_size);
    if (fn->interface->collective.kind == WEFT_SCATTERING)
        weft_wgsl_choose_bins(w);
    weft_wgsl_place_locals(w);
    weft_wgsl_assign_bindings(w, most_bindings);

    const char *main = write_main(w);
    const char *finish = own->out.bin_words ? write_finish(w) : "";
    weft_shader_take_text(w, 0);
    weft_wgsl_declare_buffers(w);
    if (w->out.work.needs_metering)
        WEFT_SHADER_LINE(w, "var<workgroup> claimed: i32;");
    const char *text = WEFT_SHADER(w, "%s\n\n%s%s%s", w->text.bytes, w->library.text.bytes, main, finish);
    own->out.text =
        WEFT_SHADER(w, "%s%s", weft_wgsl_define_names(job, text), weft_wgsl_turn_declarations(job, text));
    own->out.cell = w->out;
    return own->out;
}
