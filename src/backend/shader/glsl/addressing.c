/* Writes the GLSL that maps cells to texels and back, in integer arithmetic: array loads, and the thread
 * coordinates of a fragment. layout.h has the formula. */
#include <inttypes.h>

#include "backend/shader/glsl/writer.h"
#include "backend/shader/zeros.h"

/* This holds what is known about a texture's layout at compile time. */
typedef struct static_layout {
    uint32_t index;      /* the sampler's number, or WEFT_SHADER_OF_TARGETS */
    uint32_t first_size; /* the index of the param that holds the size along x */
    uint32_t texel_cells;
    bool is_known; /* whether all three sizes are compile-time constants */
    bool may_keep_rows, may_have_layers, has_rows, has_planes;
    weft_texture_shape shape; /* valid only if `is_known` */
} static_layout;

static static_layout find_layout(const weft_writer *w, uint32_t index, uint32_t first_size,
                                 uint32_t texel_cells) {
    static_layout layout = {
        .index = index, .first_size = first_size, .texel_cells = texel_cells, .is_known = true};
    const weft_param *sizes = &w->fn->interface->params[first_size];
    size_t known[WEFT_AXIS_COUNT] = {0};
    double most_cells = 1;
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        layout.is_known &= weft_range_is_single(sizes[axis].range);
        known[axis] = (size_t)sizes[axis].value;
        most_cells *= sizes[axis].range.high;
    }
    layout.shape = weft_texture_shape_of(weft_glsl(w)->can, known, texel_cells);
    layout.has_planes = sizes[2].range.high > 1;
    layout.has_rows = layout.has_planes || sizes[1].range.high > 1;
    layout.may_keep_rows = layout.is_known ? layout.shape.keeps_rows : layout.has_rows && texel_cells == 1;
    layout.may_have_layers =
        layout.is_known ? layout.shape.layers > 1 : most_cells > (double)weft_layer_texels(weft_glsl(w)->can);
    return layout;
}

/* Returns one field of the texture's shape, as a literal if it is known and otherwise as a uniform. */
static const char *shape_field(weft_writer *w, const static_layout *layout, weft_word_kind kind) {
    uint32_t known = weft_texture_shape_field(&layout->shape, kind);
    return layout->is_known ? WEFT_SHADER(w, "%" PRIu32, known) : weft_shader_word(w, kind, layout->index);
}

static const char *size_of(weft_writer *w, const static_layout *layout, uint32_t axis) {
    return weft_shader_size(w, layout->first_size + axis);
}

static uint32_t sampler_of(weft_writer *w, uint32_t array) {
    if (weft_glsl(w)->samplers[array])
        return weft_glsl(w)->samplers[array] - 1;
    if (weft_glsl(w)->out.arrays.count == weft_glsl(w)->can->samplers)
        WEFT_SHADER_REFUSE(
            w, "The kernel reads too many arrays: this GL device takes %" PRIu32 "; join some of them",
            weft_glsl(w)->can->samplers);
    WEFT_PUSH(w->job, weft_glsl(w)->out.arrays, array);
    weft_glsl(w)->samplers[array] = weft_glsl(w)->out.arrays.count;
    return weft_glsl(w)->out.arrays.count - 1;
}

static weft_gl_format format_of(const weft_writer *w, const weft_array_info *array) {
    return weft_gl_format_of(weft_glsl(w)->can, array->element, array->components, array->form);
}

void weft_glsl_declare_samplers(weft_writer *w) {
    for (uint32_t i = 0; i < weft_glsl(w)->out.arrays.count; i++) {
        weft_gl_coding coding =
            format_of(w, &w->fn->interface->arrays[weft_glsl(w)->out.arrays.items[i]]).coding;
        const char *kind = coding == WEFT_GL_INT                                    ? "i"
                           : coding == WEFT_GL_UINT || coding == WEFT_GL_FLOAT_BITS ? "u"
                                                                                    : "";
        WEFT_SHADER_LINE(w, "uniform highp %ssampler2DArray weft_array%" PRIu32 ";", kind, i);
    }
}

/* Declares the variables that compute the coordinates of the load's texel, and returns those coordinates.
 * `name` is a number that makes the variables' names unique. */
static const char *locate(weft_writer *w, const static_layout *layout, const weft_inst *load, uint32_t name) {
    const char *x = weft_shader_value(w, load->operands[1]);
    const char *row = weft_shader_value(w, load->operands[2]);
    if (!weft_is_constant(load->operands[3], 0))
        row = WEFT_SHADER(w, "(%s + %s * %s)", row, weft_shader_value(w, load->operands[3]),
                          size_of(w, layout, 1));
    bool may_pass_row =
        w->fn->interface->arrays[load->detail.index].is_read_flat && weft_is_constant(load->operands[2], 0);
    if (may_pass_row && layout->may_keep_rows) {
        WEFT_SHADER_LINE(w, "int over%" PRIu32 " = int(uint(%s) / uint(max(%s, 1)));", name, x,
                         size_of(w, layout, 0));
        x = WEFT_SHADER(w, "(%s - over%" PRIu32 " * %s)", x, name, size_of(w, layout, 0));
        row = WEFT_SHADER(w, "(%s + over%" PRIu32 ")", row, name);
    }
    if (layout->is_known && layout->shape.keeps_rows)
        return WEFT_SHADER(w, "ivec3(%s, %s, 0)", x, row);
    WEFT_SHADER_LINE(
        w, "int cell%" PRIu32 " = %s%s;", name, x,
        layout->has_rows ? WEFT_SHADER(w, " + %s * %s", row, shape_field(w, layout, WEFT_WORD_STRIDE)) : "");
    const char *at = WEFT_SHADER(w, "cell%" PRIu32 "%s", name, layout->texel_cells > 1 ? " >> 2" : "");
    const char *shift = shape_field(w, layout, WEFT_WORD_SHIFT);
    const char *column = WEFT_SHADER(w, "%s & (1 << %s) - 1", at, shift);
    if (!layout->may_have_layers)
        return WEFT_SHADER(w, "ivec3(%s, %s >> %s, 0)", column, at, shift);
    const char *layer_shift = shape_field(w, layout, WEFT_WORD_LAYER_SHIFT);
    return WEFT_SHADER(w, "ivec3(%s, %s >> %s & (1 << %s) - 1, %s >> %s >> %s)", column, at, shift,
                       layer_shift, at, shift, layer_shift);
}

static const char *decode(weft_writer *w, const weft_inst *load, weft_gl_coding coding, const char *texel,
                          const char *channel) {
    const char *element = WEFT_SHADER(w, "%s%s", texel, channel);
    switch (coding) {
    case WEFT_GL_FLOAT: break;
    case WEFT_GL_FLOAT_BITS: element = WEFT_SHADER(w, "uintBitsToFloat(%s)", element); break;
    case WEFT_GL_FLOAT_BYTES:
        element = WEFT_SHADER(w, "uintBitsToFloat(%s)", weft_shader_call(w, "weft_gather_bytes", texel));
        break;
    case WEFT_GL_COLOR:
        return weft_shader_convert(w, WEFT_SHADER(w, "int(%s * 255.0 + 0.5)", element), WEFT_I32, load->type);
    case WEFT_GL_INT:
    case WEFT_GL_UINT:
        if (load->type == WEFT_F32 && w->fn->interface->arrays[load->detail.index].element == WEFT_UINT32)
            return weft_shader_call(w, "weft_unsigned_i32_f32", WEFT_SHADER(w, "int(%s)", element));
        return WEFT_SHADER(w, "%s(%s)", weft_shader_type(load->type), element);
    }
    return weft_shader_convert(w, element, WEFT_F32, load->type);
}

/* Returns the expression that reads a texel. A fetch from outside a texture is undefined, so a fetch whose
 * guard is false reads the first texel. A sample needs no guard because it wraps around; its coordinates miss
 * the texel's centre by a five-hundredth of a texel at the most. */
static const char *read_texel(weft_writer *w, const static_layout *layout, const char *where,
                              const char *guard) {
    if (weft_glsl(w)->can->reading == WEFT_TEXEL_FETCH)
        return WEFT_SHADER(w, "texelFetch(weft_array%" PRIu32 ", %s, 0)", layout->index,
                           guard ? WEFT_SHADER(w, "%s ? %s : ivec3(0)", guard, where) : where);
    const char *sample = WEFT_SHADER(
        w, "weft_array%" PRIu32 ", (vec3(%s) + vec3(0.5, 0.5, 0.0)) * (1.0 / vec3(%s, %s, 1))", layout->index,
        where, shape_field(w, layout, WEFT_WORD_WIDTH), shape_field(w, layout, WEFT_WORD_HEIGHT));
    return WEFT_SHADER(
        w, weft_glsl(w)->can->reading == WEFT_TEXEL_SAMPLE ? "texture(%s)" : "textureLod(%s, 0.0)", sample);
}

const char *weft_glsl_load(weft_writer *w, const weft_inst *load) {
    const weft_array_info *array = &w->fn->interface->arrays[load->detail.index];
    weft_gl_format format = format_of(w, array);
    uint32_t sampler = sampler_of(w, load->detail.index);
    static_layout layout =
        find_layout(w, sampler, array->first_param + WEFT_ARRAY_PARAM_SIZE, format.texel_cells);
    const char *guard =
        weft_is_constant(load->operands[0], 1) ? NULL : weft_shader_value(w, load->operands[0]);
    const char *texel = read_texel(w, &layout, locate(w, &layout, load, load->id), guard);
    const char *channel = format.texel_cells > 1 ? WEFT_SHADER(w, "[cell%" PRIu32 " & 3]", load->id)
                                                 : WEFT_SHADER(w, ".%c", "xyzw"[load->detail.component]);
    const char *value = decode(w, load, format.coding, texel, channel);
    if (!guard)
        return value;
    WEFT_SHADER_LINE(w, "v%" PRIu32 " = %s;", load->id, value);
    return WEFT_SHADER(w, "%s ? v%" PRIu32 " : %s", guard, load->id,
                       weft_shader_safe_constant(w, (weft_scalar){0}, load->type));
}

/* Fragments past the end of the grid are shaded too, and the kernel's code is valid only for real cells, so
 * their coordinates are clamped to the grid. */
void weft_glsl_write_thread(weft_writer *w, uint32_t texel_cells, const char *offset) {
    static_layout layout = find_layout(w, WEFT_SHADER_OF_TARGETS, WEFT_PARAM_GRID_SIZE, texel_cells);
    WEFT_SHADER_LINE(w, "uvec2 at = uvec2(ivec2(gl_FragCoord.xy));");
    if (layout.may_have_layers)
        WEFT_SHADER_LINE(w, "at.y += uint(%s);", weft_shader_word(w, WEFT_WORD_FIRST_ROW, 0));
    if (!(layout.is_known && layout.shape.keeps_rows)) {
        WEFT_SHADER_LINE(w, "at.x = (at.x + (at.y << %s)) * %" PRIu32 "u + uint(%s);",
                         shape_field(w, &layout, WEFT_WORD_SHIFT), texel_cells, offset);
        const char *stride = layout.has_rows ? shape_field(w, &layout, WEFT_WORD_STRIDE) : NULL;
        WEFT_SHADER_LINE(w, "at.y = %s;", stride ? WEFT_SHADER(w, "at.x / uint(%s)", stride) : "0u");
        if (stride)
            WEFT_SHADER_LINE(w, "at.x -= at.y * uint(%s);", stride);
    }
    const char *height = size_of(w, &layout, 1);
    WEFT_SHADER_LINE(w, "at = min(at, uvec2(%s - 1, %s * %s - 1));", size_of(w, &layout, 0), height,
                     size_of(w, &layout, 2));
    WEFT_SHADER_LINE(w, "int z = %s;",
                     layout.has_planes ? WEFT_SHADER(w, "int(at.y / uint(%s))", height) : "0");
    WEFT_SHADER_LINE(w, "int x = int(at.x), y = int(at.y) - z * %s;", height);
}
