/* Assembles a fragment shader around the code for one cell: its declarations, its render targets, and the
 * passes that share out the results. */
#include "backend/shader/shader.h"

#include <inttypes.h>

#include "backend/shader/natives.h"
#include "backend/shader/writer.h"
#include "passes/passes.h"

weft_gl_format weft_gl_result_format(const weft_gl_abilities *can, const weft_interface *interface,
                                     uint32_t index) {
    return weft_gl_format_of(can, interface->result_element, interface->result_components[index],
                             interface->result_form);
}

/* Returns the text in hand, and starts another. */
static const char *take_text(weft_glsl *w, uint32_t depth) {
    const char *text = w->text.bytes ? w->text.bytes : "";
    w->text = (weft_text){.job = w->job};
    w->depth = depth;
    return text;
}

static void declare_table(weft_glsl *w, const weft_local *local) {
    const char *type = weft_glsl_type(local->type);
    WEFT_GLSL_LINE(w, "const %s local%" PRIu32 "[%" PRIu32 "] = %s[](", type, local->index, local->length,
                   type);
    for (uint32_t i = 0; i < local->length; i++)
        weft_text_append(&w->text, "%s%s", i ? ", " : "",
                         weft_glsl_constant(w, weft_scalar_from(local->table[i], local->type), local->type));
    weft_text_append(&w->text, ");");
}

static void declare_local(weft_glsl *w, const weft_local *local) {
    WEFT_GLSL_LINE(w, "%s local%" PRIu32 "[%" PRIu32 "];", weft_glsl_type(local->type), local->index,
                   local->length);
    if (local->is_initialized)
        return;
    WEFT_GLSL_LINE(w, "for (int i = 0; i < %" PRIu32 "; i++) local%" PRIu32 "[i] = %s;", local->length,
                   local->index, weft_glsl_constant(w, (weft_scalar){0}, local->type));
    w->total_trips += local->length + 1;
}

/* Drivers take minutes to compile larger local arrays, and a GPU has no room for them. */
static void check_locals(weft_glsl *w) {
    enum { MAX_LOCAL_ELEMENTS = 4096 };
    uint64_t elements = 0;
    for (uint32_t i = 0; i < w->fn->locals.count; i++)
        elements += w->fn->locals.items[i]->length;
    if (elements > MAX_LOCAL_ELEMENTS)
        WEFT_GLSL_REFUSE(w,
                         "The kernel's local arrays hold %" PRIu64
                         " elements, and a GL device takes %d; pass large data as an argument",
                         elements, MAX_LOCAL_ELEMENTS);
}

static const char *write_cell(weft_glsl *w) {
    check_locals(w);
    take_text(w, 2);
    for (uint32_t i = 0; i < w->fn->interface->result_count; i++)
        WEFT_GLSL_LINE(w, "vec4 result%" PRIu32 " = vec4(0.0);", i);
    for (uint32_t i = 0; i < w->fn->locals.count; i++)
        (w->fn->locals.items[i]->table ? declare_table : declare_local)(w, w->fn->locals.items[i]);
    weft_glsl_write_body(w);
    return take_text(w, 0);
}

static const char *encode(weft_glsl *w, weft_gl_coding coding, const char *value) {
    switch (coding) {
    case WEFT_GL_FLOAT_BITS: return WEFT_GLSL(w, "floatBitsToUint(%s)", value);
    case WEFT_GL_FLOAT_BYTES:
        return weft_glsl_call(w, "weft_spread_bytes", WEFT_GLSL(w, "floatBitsToUint(%s.x)", value));
    case WEFT_GL_COLOR: return WEFT_GLSL(w, "%s * (1.0 / 255.0)", value);
    default: return value;
    }
}

/* Detects that the driver has cut a loop short. Once its allowance of trips is used up, every loop ends after
 * one. This one should make several, because the driver's compiler may move the counting by a trip. */
static void write_canary(weft_glsl *w) {
    WEFT_GLSL_LINE(w, "int trips = 0;");
    WEFT_GLSL_LINE(w, "do trips++; while (trips < %s);", weft_glsl_word(w, WEFT_GL_WORD_SECRET, 0));
    WEFT_GLSL_LINE(w, "if (trips != %d) status |= 1u << %d;", WEFT_GL_SECRET, WEFT_GL_CUT_SHORT_BIT);
}

/* `invariant` keeps Mesa from reassociating what flows into a target, but it does not reach back through a
 * call or a branch. So all float arithmetic is gathered in `rounded`, and all comparisons in `decisions`, and
 * both flow straight into the first target without changing it. The first is dropped once Mesa has marked it,
 * and costs nothing. */
static void anchor_to_target(weft_glsl *w, weft_gl_coding coding) {
    const char *zero = w->has_decisions ? "rounded & 0u | decisions & weft_zero" : "rounded & 0u";
    if (coding == WEFT_GL_FLOAT_BITS)
        WEFT_GLSL_LINE(w, "weft_target0.x |= %s;", zero);
    else
        WEFT_GLSL_LINE(w, "weft_target0.x = uintBitsToFloat(floatBitsToUint(weft_target0.x) | %s);", zero);
}

static const char *write_main(weft_glsl *w, const weft_gl_pass *pass, const char *cell, bool has_canary) {
    const weft_interface *interface = w->fn->interface;
    uint32_t texel_cells = weft_gl_result_format(w->can, interface, pass->results[0]).texel_cells;
    take_text(w, 1);
    WEFT_GLSL_LINE(w, "uint status = 0u, rounded = 0u, decisions = 0u;");
    if (w->out.work.needs_metering)
        WEFT_GLSL_LINE(w, "uint spent = 0u;");
    if (weft_glsl_is_paragraph_used(&w->library, "weft_zero"))
        WEFT_GLSL_LINE(w, "weft_zero = uint(%s - %d);", weft_glsl_word(w, WEFT_GL_WORD_SECRET, 0),
                       WEFT_GL_SECRET);
    for (uint32_t i = 0; i < pass->result_count; i++)
        WEFT_GLSL_LINE(w, "vec4 texel%" PRIu32 " = vec4(0.0);", i);
    WEFT_GLSL_LINE(w, "%s{", texel_cells > 1 ? "for (int offset = 0; offset < 4; offset++) " : "");
    w->depth++;
    weft_glsl_write_thread(w, texel_cells, texel_cells > 1 ? "offset" : "0");
    weft_text_append(&w->text, "%s", cell);
    for (uint32_t i = 0; i < pass->result_count; i++)
        WEFT_GLSL_LINE(
            w, texel_cells > 1 ? "texel%" PRIu32 "[offset] = result%d.x;" : "texel%" PRIu32 " = result%d;", i,
            pass->results[i]);
    w->depth--;
    WEFT_GLSL_LINE(w, "}");
    for (uint32_t i = 0; i < pass->result_count; i++)
        WEFT_GLSL_LINE(w, "weft_target%" PRIu32 " = %s;", i,
                       encode(w, weft_gl_result_format(w->can, interface, pass->results[i]).coding,
                              WEFT_GLSL(w, "texel%" PRIu32, i)));
    if (!w->can->needs_no_anchors)
        anchor_to_target(w, weft_gl_result_format(w->can, interface, pass->results[0]).coding);
    if (has_canary)
        write_canary(w);
    if (w->out.has_status)
        WEFT_GLSL_LINE(w, "weft_target%" PRIu32 " = %s;", pass->result_count,
                       weft_glsl_call(w, "weft_spread_bytes", "status"));
    return take_text(w, 0);
}

/* Without `invariant`, Mesa reassociates. */
static const char *write_shader(weft_glsl *w, const weft_gl_pass *pass, const char *main) {
    weft_text_append(&w->text, "#version 300 es\nprecision highp float;\nprecision highp int;");
    if (w->out.words.count)
        WEFT_GLSL_LINE(w, "uniform uvec4 weft_words[%" PRIu32 "];", (w->out.words.count + 3) / 4);
    weft_glsl_declare_samplers(w);
    for (uint32_t i = 0; i < pass->result_count + w->out.has_status; i++) {
        bool holds_bits =
            i < pass->result_count &&
            weft_gl_result_format(w->can, w->fn->interface, pass->results[i]).coding == WEFT_GL_FLOAT_BITS;
        WEFT_GLSL_LINE(w, "layout(location = %" PRIu32 ") out %svec4 weft_target%" PRIu32 ";", i,
                       holds_bits ? "u" : "", i);
        WEFT_GLSL_LINE(w, "invariant weft_target%" PRIu32 ";", i);
    }
    weft_text_append(&w->text, "\n\n%s%s\nvoid main() {%s\n}\n%s", w->library.text.bytes,
                     weft_glsl_native_prototypes(w->job, w->fn), main,
                     weft_glsl_native_definitions(w->job, w->fn));
    return take_text(w, 0);
}

/* The targets of a pass must have the same shape. */
static void plan_passes(weft_glsl *w) {
    const weft_interface *interface = w->fn->interface;
    for (uint32_t texel_cells = 1; texel_cells <= WEFT_MAX_VECTOR; texel_cells *= WEFT_MAX_VECTOR) {
        weft_gl_pass *pass = NULL;
        for (uint32_t i = 0; i < interface->result_count; i++) {
            if (weft_gl_result_format(w->can, interface, i).texel_cells != texel_cells)
                continue;
            if (!pass || pass->result_count + w->out.has_status == w->can->targets) {
                WEFT_PUSH(w->job, w->out.passes, (weft_gl_pass){0});
                pass = &w->out.passes.items[w->out.passes.count - 1];
            }
            pass->results[pass->result_count++] = (uint8_t)i;
        }
    }
}

static bool may_be_cut_short(const weft_glsl *w) {
    double cells = w->fn->interface->result_form & WEFT_ARRAY_FOUR_TO_A_TEXEL ? WEFT_MAX_VECTOR : 1;
    return w->can->loop_trips &&
           (w->fn->natives.count || cells * (w->total_trips + WEFT_GL_SECRET) >= w->can->loop_trips);
}

static void check_cells(weft_glsl *w) {
    const weft_interface *interface = w->fn->interface;
    bool is_wide = false;
    for (uint32_t i = 0; i < interface->result_count; i++)
        is_wide |= interface->result_components[i] > WEFT_MAX_VECTOR;
    for (uint32_t i = 0; i < interface->array_count; i++)
        is_wide |= interface->arrays[i].components > WEFT_MAX_VECTOR;
    if (is_wide)
        WEFT_GLSL_REFUSE(w, "A GL device has at most 4 values in a cell; use the CPU or CUDA for more");
    if (weft_element_is_integer(interface->result_element) && !(interface->result_form & WEFT_ARRAY_IMAGE))
        WEFT_GLSL_REFUSE(w, "A GL device has no integer results; use the CPU or CUDA for this output type");
    for (const weft_inst *inst = w->fn->body.first; inst && interface->result_element == WEFT_FLOAT64;
         inst = inst->next)
        if (inst->op == WEFT_OP_OUTPUT && inst->operands[0]->type == WEFT_F64 &&
            weft_range_of_operand(w->ranges, inst, 0).flags & WEFT_MAY_NEED_F64)
            WEFT_GLSL_REFUSE(w, "A GL device keeps results as float32, which cannot hold this kernel's whole "
                                "numbers; use the CPU or CUDA for a float64 output");
}

weft_gl_shaders weft_gl_write_shaders(weft_job *job, const weft_func *fn, const weft_gl_abilities *can) {
    fn = weft_hoist_invariants(job, weft_join_exits(job, fn));
    weft_glsl w = {.job = job,
                   .fn = fn,
                   .can = can,
                   .ranges = weft_find_ranges(job, fn),
                   .library = weft_glsl_open_library(job),
                   .samplers = WEFT_NEW_ARRAY(job, uint32_t, fn->interface->array_count),
                   .trips = 1};
    if (!fn->is_single)
        WEFT_GLSL_REFUSE(&w, "A GL device has no float64 arithmetic; use the CPU for double precision");
    check_cells(&w);
    w.out.work = weft_find_work_formula(job, fn, w.ranges);
    w.out.has_status = w.out.work.needs_metering;
    const char *cell = write_cell(&w);
    bool has_canary = may_be_cut_short(&w);
    w.out.has_status |= has_canary;
    plan_passes(&w);
    /* Every pass declares all the words, so they must all be known first. */
    for (uint32_t i = 0; i < w.out.passes.count; i++)
        w.out.passes.items[i].text = write_main(&w, &w.out.passes.items[i], cell, has_canary);
    for (uint32_t i = 0; i < w.out.passes.count; i++)
        w.out.passes.items[i].text = write_shader(&w, &w.out.passes.items[i], w.out.passes.items[i].text);
    return w.out;
}
