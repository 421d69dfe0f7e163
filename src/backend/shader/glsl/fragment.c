/* Assembles a fragment shader around the code for one cell: its declarations, its render targets, and the
 * passes that share out the results. */
#include "backend/shader/glsl/fragment.h"

#include <inttypes.h>

#include "backend/shader/glsl/natives.h"
#include "backend/shader/glsl/writer.h"

weft_gl_format weft_gl_result_format(const weft_gl_abilities *can, const weft_interface *interface,
                                     uint32_t index) {
    return weft_gl_format_of(can, interface->result_element, interface->result_components[index],
                             interface->result_form);
}

static const char *start_form(weft_writer *w) {
    if (w->fn->natives.count == 0)
        return "";
    const char *sizes[WEFT_AXIS_COUNT];
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        sizes[axis] = weft_shader_size(w, WEFT_PARAM_GRID_SIZE + axis);
    return WEFT_SHADER(w, "weft_start_natives(ivec3(x, y, z), ivec3(%s, %s, %s))", sizes[0], sizes[1],
                       sizes[2]);
}

static const char *form_of(weft_writer *w, const weft_inst *inst) {
    switch (inst->op) {
    case WEFT_OP_LOAD: return weft_glsl_load(w, inst);
    case WEFT_OP_OUTPUT:
        return WEFT_SHADER(
            w, "result%" PRIu32 "[%" PRIu32 "] = %s", inst->detail.index, inst->detail.component,
            weft_shader_convert(w, weft_shader_operand(w, inst, 0), inst->operands[0]->type, WEFT_F32));
    case WEFT_OP_START: return start_form(w);
    case WEFT_OP_PASS: return weft_glsl_native_form(w->job, inst, weft_shader_operand(w, inst, 0));
    case WEFT_OP_NATIVE:
    case WEFT_OP_RECEIVE: return weft_glsl_native_form(w->job, inst, NULL);
    default: return NULL;
    }
}

static void declare_table(weft_writer *w, const weft_local *local) {
    const char *type = weft_shader_type(local->type);
    WEFT_SHADER_LINE(w, "const %s local%" PRIu32 "[%" PRIu32 "] = %s[](%s);", type, local->index,
                     local->length, type, weft_shader_table(w, local));
}

static void declare_local(weft_writer *w, const weft_local *local) {
    WEFT_SHADER_LINE(w, "%s local%" PRIu32 "[%" PRIu32 "];", weft_shader_type(local->type), local->index,
                     local->length);
    if (local->is_initialized)
        return;
    WEFT_SHADER_LINE(w, "for (int i = 0; i < %" PRIu32 "; i++) local%" PRIu32 "[i] = %s;", local->length,
                     local->index, weft_shader_constant(w, (weft_scalar){0}, local->type));
    w->total_trips += local->length + 1;
}

/* Drivers take minutes to compile larger local arrays, and a GPU has no room for them. */
static void check_locals(weft_writer *w) {
    enum { MAX_LOCAL_ELEMENTS = 4096 };
    uint64_t elements = 0;
    for (uint32_t i = 0; i < w->fn->locals.count; i++)
        elements += w->fn->locals.items[i]->length;
    if (elements > MAX_LOCAL_ELEMENTS)
        WEFT_SHADER_REFUSE(w,
                           "The kernel's local arrays hold %" PRIu64
                           " elements, and a GL device takes %d; pass large data as an argument",
                           elements, MAX_LOCAL_ELEMENTS);
}

static const char *write_cell(weft_writer *w) {
    check_locals(w);
    weft_shader_take_text(w, 2);
    for (uint32_t i = 0; i < w->fn->interface->result_count; i++)
        WEFT_SHADER_LINE(w, "vec4 result%" PRIu32 " = vec4(0.0);", i);
    for (uint32_t i = 0; i < w->fn->locals.count; i++)
        (w->fn->locals.items[i]->table ? declare_table : declare_local)(w, w->fn->locals.items[i]);
    weft_shader_write_body(w);
    return weft_shader_take_text(w, 0);
}

static const char *encode(weft_writer *w, weft_gl_coding coding, const char *value) {
    switch (coding) {
    case WEFT_GL_FLOAT_BITS: return WEFT_SHADER(w, "floatBitsToUint(%s)", value);
    case WEFT_GL_FLOAT_BYTES:
        return weft_shader_call(w, "weft_spread_bytes", WEFT_SHADER(w, "floatBitsToUint(%s.x)", value));
    case WEFT_GL_COLOR: return WEFT_SHADER(w, "%s * (1.0 / 255.0)", value);
    default: return value;
    }
}

/* `invariant` keeps Mesa from reassociating what flows into a target, but it does not reach back through a
 * call or a branch. So all float arithmetic is gathered in `rounded`, and all comparisons in `decisions`, and
 * both flow straight into the first target without changing it. The first is dropped once Mesa has marked it,
 * and costs nothing. */
static void anchor_to_target(weft_writer *w, weft_gl_coding coding) {
    const char *zero = w->has_decisions ? "rounded & 0u | decisions & weft_zero" : "rounded & 0u";
    if (coding == WEFT_GL_FLOAT_BITS)
        WEFT_SHADER_LINE(w, "weft_target0.x |= %s;", zero);
    else
        WEFT_SHADER_LINE(w, "weft_target0.x = uintBitsToFloat(floatBitsToUint(weft_target0.x) | %s);", zero);
}

static const char *write_main(weft_writer *w, const weft_gl_pass *pass, const char *cell, bool has_canary) {
    const weft_interface *interface = w->fn->interface;
    uint32_t texel_cells = weft_gl_result_format(weft_glsl(w)->can, interface, pass->results[0]).texel_cells;
    weft_shader_take_text(w, 1);
    weft_shader_write_prologue(w);
    WEFT_SHADER_LINE(w, "uint rounded = 0u, decisions = 0u;");
    for (uint32_t i = 0; i < pass->result_count; i++)
        WEFT_SHADER_LINE(w, "vec4 texel%" PRIu32 " = vec4(0.0);", i);
    WEFT_SHADER_LINE(w, "%s{", texel_cells > 1 ? "for (int offset = 0; offset < 4; offset++) " : "");
    w->depth++;
    weft_glsl_write_thread(w, texel_cells, texel_cells > 1 ? "offset" : "0");
    weft_text_append(&w->text, "%s", cell);
    for (uint32_t i = 0; i < pass->result_count; i++)
        WEFT_SHADER_LINE(
            w, texel_cells > 1 ? "texel%" PRIu32 "[offset] = result%d.x;" : "texel%" PRIu32 " = result%d;", i,
            pass->results[i]);
    w->depth--;
    WEFT_SHADER_LINE(w, "}");
    for (uint32_t i = 0; i < pass->result_count; i++)
        WEFT_SHADER_LINE(w, "weft_target%" PRIu32 " = %s;", i,
                         encode(w,
                                weft_gl_result_format(weft_glsl(w)->can, interface, pass->results[i]).coding,
                                WEFT_SHADER(w, "texel%" PRIu32, i)));
    if (!weft_glsl(w)->can->quirks.needs_no_anchors)
        anchor_to_target(w, weft_gl_result_format(weft_glsl(w)->can, interface, pass->results[0]).coding);
    if (has_canary)
        weft_shader_write_canary(w);
    if (w->out.has_status)
        WEFT_SHADER_LINE(w, "weft_target%" PRIu32 " = %s;", pass->result_count,
                         weft_shader_call(w, "weft_spread_bytes", "status"));
    return weft_shader_take_text(w, 0);
}

/* Without `invariant`, Mesa reassociates. */
static const char *write_shader(weft_writer *w, const weft_gl_pass *pass, const char *main) {
    weft_text_append(&w->text, "#version 300 es\nprecision highp float;\nprecision highp int;");
    if (w->out.words.count)
        WEFT_SHADER_LINE(w, "uniform uvec4 weft_words[%" PRIu32 "];", (w->out.words.count + 3) / 4);
    weft_glsl_declare_samplers(w);
    for (uint32_t i = 0; i < pass->result_count + w->out.has_status; i++) {
        bool holds_bits =
            i < pass->result_count &&
            weft_gl_result_format(weft_glsl(w)->can, w->fn->interface, pass->results[i]).coding ==
                WEFT_GL_FLOAT_BITS;
        WEFT_SHADER_LINE(w, "layout(location = %" PRIu32 ") out %svec4 weft_target%" PRIu32 ";", i,
                         holds_bits ? "u" : "", i);
        WEFT_SHADER_LINE(w, "invariant weft_target%" PRIu32 ";", i);
    }
    weft_text_append(&w->text,
                     "\n#define select(no, yes, test) ((test) ? (yes) : (no))\n"
                     "#define weft_and(a, b) ((a) && (b))\n#define weft_or(a, b) ((a) || (b))\n"
                     "\n%s%s\nvoid main() {%s\n}\n#undef select\n%s",
                     w->library.text.bytes, weft_glsl_native_prototypes(w->job, w->fn), main,
                     weft_glsl_native_definitions(w->job, w->fn));
    return weft_shader_take_text(w, 0);
}

/* The targets of a pass must have the same shape. */
static void plan_passes(weft_writer *w) {
    const weft_interface *interface = w->fn->interface;
    for (uint32_t texel_cells = 1; texel_cells <= WEFT_MAX_VECTOR; texel_cells *= WEFT_MAX_VECTOR) {
        weft_gl_pass *pass = NULL;
        for (uint32_t i = 0; i < interface->result_count; i++) {
            if (weft_gl_result_format(weft_glsl(w)->can, interface, i).texel_cells != texel_cells)
                continue;
            if (!pass || pass->result_count + w->out.has_status == weft_glsl(w)->can->targets) {
                WEFT_PUSH(w->job, weft_glsl(w)->out.passes, (weft_gl_pass){0});
                pass = &weft_glsl(w)->out.passes.items[weft_glsl(w)->out.passes.count - 1];
            }
            pass->results[pass->result_count++] = (uint8_t)i;
        }
    }
}

static void check_cells(weft_writer *w) {
    const weft_interface *interface = w->fn->interface;
    bool is_wide = false;
    for (uint32_t i = 0; i < interface->result_count; i++)
        is_wide |= interface->result_components[i] > WEFT_MAX_VECTOR;
    for (uint32_t i = 0; i < interface->array_count; i++)
        is_wide |= interface->arrays[i].components > WEFT_MAX_VECTOR;
    if (is_wide)
        WEFT_SHADER_REFUSE(w, "A GL device has at most 4 values in a cell; use the CPU or CUDA for more");
    if (weft_element_is_integer(interface->result_element) && !(interface->result_form & WEFT_ARRAY_IMAGE))
        WEFT_SHADER_REFUSE(w, "A GL device has no integer results; use the CPU or CUDA for this output type");
    for (const weft_inst *inst = w->fn->body.first; inst && interface->result_element == WEFT_FLOAT64;
         inst = inst->next)
        if (inst->op == WEFT_OP_OUTPUT && inst->operands[0]->type == WEFT_F64 &&
            weft_range_of_operand(w->ranges, inst, 0).flags & WEFT_MAY_NEED_F64)
            WEFT_SHADER_REFUSE(w,
                               "A GL device keeps results as float32, which cannot hold this kernel's whole "
                               "numbers; use the CPU or CUDA for a float64 output");
}

weft_gl_shaders weft_gl_write_shaders(weft_job *job, const weft_func *fn, const weft_gl_abilities *can) {
    static const weft_dialect glsl = {"GL", form_of};
    weft_glsl_writer own = {weft_shader_begin(job, fn, &glsl, &can->quirks), can,
                            .samplers = WEFT_NEW_ARRAY(job, uint32_t, fn->interface->array_count)};
    weft_writer *w = &own.common;
    if (!fn->is_single)
        WEFT_SHADER_REFUSE(w, "A GL device has no float64 arithmetic; use the CPU for double precision");
    check_cells(w);
    const char *cell = write_cell(w);
    bool has_canary = weft_shader_may_be_cut_short(
        w, fn->interface->result_form & WEFT_ARRAY_FOUR_TO_A_TEXEL ? WEFT_MAX_VECTOR : 1);
    w->out.has_status |= has_canary;
    plan_passes(w);
    /* Every pass declares all the words, so they must all be known first. */
    weft_gl_pass *passes = own.out.passes.items;
    for (uint32_t i = 0; i < own.out.passes.count; i++)
        passes[i].text = write_main(w, &passes[i], cell, has_canary);
    for (uint32_t i = 0; i < own.out.passes.count; i++)
        passes[i].text = write_shader(w, &passes[i], passes[i].text);
    own.out.cell = w->out;
    return own.out;
}
