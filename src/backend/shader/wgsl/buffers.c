/* Gives a compute shader's arrays and results their bindings, and writes the loads and stores. WGSL has only
 * 32-bit elements, so a smaller one is a part of a word, and a float64 is two. */
#include <inttypes.h>

#include "backend/shader/wgsl/writer.h"

static uint8_t add_binding(weft_compute_shader *out, weft_binding_kind kind, uint32_t index) {
    out->bindings[out->binding_count++] = (weft_binding){kind, index};
    return (uint8_t)out->binding_count;
}

static uint32_t mark_arrays_read(const weft_func *fn, bool *is_read) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op == WEFT_OP_LOAD && !is_read[inst->detail.index]) {
            is_read[inst->detail.index] = true;
            count++;
        }
    }
    return count;
}

/* One binding is left for the status, since only the written code tells whether there is one. */
void weft_wgsl_assign_bindings(weft_writer *w, uint32_t most_bindings) {
    const weft_interface *interface = w->fn->interface;
    weft_compute_shader *out = &weft_wgsl(w)->out;
    bool *is_read = WEFT_NEW_ARRAY(w->job, bool, interface->array_count);
    uint32_t read_count = mark_arrays_read(w->fn, is_read);
    bool has_spill = out->spilled_words || out->spilled_tables.count;
    uint32_t room = most_bindings - 1 - has_spill - (out->bin_words > 0);
    bool packs_results = interface->result_count > 2 && read_count + interface->result_count > room;
    room -= packs_results ? 1 : interface->result_count;

    out->binding_of = WEFT_NEW_ARRAY(w->job, uint8_t, interface->array_count + interface->result_count);
    uint8_t pack = read_count > room ? add_binding(out, WEFT_BIND_ARRAY_PACK, 0) : 0;
    for (uint32_t i = 0; i < interface->array_count; i++)
        if (is_read[i])
            out->binding_of[i] = out->binding_count < room ? add_binding(out, WEFT_BIND_ARRAY, i) : pack;
    pack = packs_results ? add_binding(out, WEFT_BIND_RESULT_PACK, 0) : 0;
    for (uint32_t i = 0; i < interface->result_count; i++)
        out->binding_of[interface->array_count + i] = pack ? pack : add_binding(out, WEFT_BIND_RESULT, i);
    if (out->bin_words)
        add_binding(out, WEFT_BIND_BINS, 0);
    if (has_spill)
        add_binding(out, WEFT_BIND_SPILL, 0);
}

/* Returns whether a word of some result holds parts of several cells, which different threads write. */
static bool shares_words(const weft_interface *interface) {
    bool shares = false;
    for (uint32_t i = 0; i < interface->result_count; i++)
        shares |= interface->result_components[i] * weft_element_bytes(interface->result_element) % 4 != 0;
    return shares;
}

static const char *name_of(weft_writer *w, weft_binding binding) {
    static const char *const names[] = {"array%u",       "arrays", "result%u", "results",
                                        "shared_status", "bins",   "spill"};
    return WEFT_SHADER(w, names[binding.kind], binding.index);
}

void weft_wgsl_declare_buffers(weft_writer *w) {
    weft_compute_shader *out = &weft_wgsl(w)->out;
    if (w->out.has_status)
        add_binding(out, WEFT_BIND_STATUS, 0);
    WEFT_SHADER_LINE(w, "@group(0) @binding(0) var<uniform> weft_words: array<vec4u, %" PRIu32 ">;",
                     (w->out.words.count + 3) / 4);
    for (uint32_t i = 0; i < out->binding_count; i++) {
        weft_binding_kind kind = out->bindings[i].kind;
        bool is_result = kind == WEFT_BIND_RESULT || kind == WEFT_BIND_RESULT_PACK;
        bool is_atomic =
            is_result ? shares_words(w->fn->interface) : kind == WEFT_BIND_STATUS || kind == WEFT_BIND_BINS;
        WEFT_SHADER_LINE(w, "@group(0) @binding(%" PRIu32 ") var<storage, %s> %s: array<%s>;", i + 1,
                         kind < WEFT_BIND_RESULT ? "read" : "read_write", name_of(w, out->bindings[i]),
                         is_atomic ? "atomic<u32>" : "u32");
    }
}

/* Returns a word of an array, or of a result if the number is past the arrays. `word` is a uint. */
static const char *word_of(weft_writer *w, uint32_t number, const char *word) {
    const weft_compute_shader *out = &weft_wgsl(w)->out;
    weft_binding binding = out->bindings[out->binding_of[number] - 1];
    if (binding.kind == WEFT_BIND_ARRAY_PACK || binding.kind == WEFT_BIND_RESULT_PACK)
        word = WEFT_SHADER(w, "uint(%s) + %s", weft_shader_word(w, WEFT_WORD_OFFSET, number), word);
    return WEFT_SHADER(w, "%s[%s]", name_of(w, binding), word);
}

/* Returns the number of the element that a load reads, as a uint. */
static const char *element_read_by(weft_writer *w, const weft_inst *load) {
    const weft_array_info *array = &w->fn->interface->arrays[load->detail.index];
    const char *place = weft_shader_value(w, load->operands[1]);
    if (array->components > 1)
        place = WEFT_SHADER(w, "%s * %d + %d", place, array->components, load->detail.component);
    for (uint32_t axis = 1; axis < WEFT_AXIS_COUNT; axis++)
        if (!weft_is_constant(load->operands[1 + axis], 0))
            place = WEFT_SHADER(w, "%s + %s * %s", place, weft_shader_value(w, load->operands[1 + axis]),
                                weft_shader_size(w, array->first_param + WEFT_ARRAY_PARAM_STRIDE + axis - 1));
    return WEFT_SHADER(w, "uint(%s)", weft_shader_guarded_index(w, load, place));
}

static const char *read_element(weft_writer *w, const weft_inst *load, const char *at) {
    uint32_t array = load->detail.index;
    weft_element element = w->fn->interface->arrays[array].element;
    if (element == WEFT_FLOAT32)
        return weft_shader_convert(w, WEFT_SHADER(w, "uintBitsToFloat(%s)", word_of(w, array, at)), WEFT_F32,
                                   load->type);
    if (element == WEFT_FLOAT64)
        return weft_shader_convert(w,
                                   WEFT_SHADER(w, "uvec2(%s, %s)",
                                               word_of(w, array, WEFT_SHADER(w, "%s * 2u", at)),
                                               word_of(w, array, WEFT_SHADER(w, "%s * 2u + 1u", at))),
                                   WEFT_F64, load->type);
    if (element == WEFT_UINT32)
        return weft_shader_unsigned(w, WEFT_SHADER(w, "int(%s)", word_of(w, array, at)), load->type);
    unsigned bits = 8 * (unsigned)weft_element_bytes(element), count = 32 / bits;
    const char *number = count == 1 ? word_of(w, array, at)
                                    : WEFT_SHADER(w, "extractBits(%s(%s), %s %% %uu * %uu, %uu)",
                                                  weft_element_range(element).low < 0 ? "int" : "uint",
                                                  word_of(w, array, WEFT_SHADER(w, "%s / %uu", at, count)),
                                                  at, count, bits, bits);
    return weft_shader_convert(w, WEFT_SHADER(w, "int(%s)", number), WEFT_I32, load->type);
}

const char *weft_wgsl_load(weft_writer *w, const weft_inst *load) {
    return weft_shader_guarded_value(w, load, read_element(w, load, element_read_by(w, load)));
}

/* Returns the bits of a component of the cell in hand: a uint, or a uvec2 for a float64. */
static const char *bits_of(weft_writer *w, uint32_t result, uint32_t component) {
    weft_element element = w->fn->interface->result_element;
    const weft_inst *value = weft_wgsl(w)->outputs[result][component];
    weft_type type = element == WEFT_FLOAT64 ? WEFT_F64 : element == WEFT_FLOAT32 ? WEFT_F32 : WEFT_I32;
    const char *number = weft_shader_convert(w, weft_shader_value(w, value), value->type, type);
    if (weft_element_bytes(element) < 4)
        return WEFT_SHADER(w, "(uint(%s) & %uu)", number, (1U << 8 * weft_element_bytes(element)) - 1);
    return type == WEFT_F64 ? number
                            : WEFT_SHADER(w, type == WEFT_F32 ? "floatBitsToUint(%s)" : "uint(%s)", number);
}

/* Cells beyond the grid's edge store the last one's value again, so this must bear being done twice at once.
 */
static void store_part(weft_writer *w, uint32_t result, uint32_t component) {
    const weft_interface *interface = w->fn->interface;
    unsigned bits = 8 * (unsigned)weft_element_bytes(interface->result_element), count = 32 / bits;
    const char *at = WEFT_SHADER(w, "(cell * %uu + %uu)", interface->result_components[result], component);
    const char *word = word_of(w, interface->array_count + result, WEFT_SHADER(w, "%s / %uu", at, count));
    const char *shift = WEFT_SHADER(w, "(%s %% %uu * %uu)", at, count, bits);
    WEFT_SHADER_LINE(w, "atomicAnd(&%s, ~(%uu << %s));", word, (1U << bits) - 1, shift);
    WEFT_SHADER_LINE(w, "atomicOr(&%s, %s << %s);", word, bits_of(w, result, component), shift);
}

static void store_words(weft_writer *w, uint32_t result) {
    const weft_interface *interface = w->fn->interface;
    uint32_t bytes = (uint32_t)weft_element_bytes(interface->result_element);
    uint32_t word_count = interface->result_components[result] * bytes / 4;
    for (uint32_t word = 0; word < word_count; word++) {
        uint32_t first = word * 4 / bytes;
        const char *bits = bits_of(w, result, first);
        for (uint32_t part = 1; part < 4 / bytes; part++)
            bits =
                WEFT_SHADER(w, "%s | (%s << %u)", bits, bits_of(w, result, first + part), 8 * bytes * part);
        const char *at = WEFT_SHADER(w, word_count > 1 ? "cell * %uu + %uu" : "cell", word_count, word);
        WEFT_SHADER_LINE(w, "%s = %s%s;", word_of(w, interface->array_count + result, at), bits,
                         bytes <= 4 ? ""
                         : word % 2 ? ".y"
                                    : ".x");
    }
}

void weft_wgsl_store_cell(weft_writer *w) {
    const weft_interface *interface = w->fn->interface;
    WEFT_SHADER_LINE(w, "cell = uint(%s + (%s + z * %s) * %s);", weft_shader_coordinate(w, 0, w->cell),
                     weft_shader_coordinate(w, 1, w->cell), weft_shader_size(w, WEFT_PARAM_GRID_SIZE + 1),
                     weft_shader_size(w, WEFT_PARAM_GRID_SIZE));
    for (uint32_t result = 0; result < interface->result_count; result++) {
        if (!weft_wgsl(w)->outputs[result][0])
            continue;
        if (!shares_words(interface))
            store_words(w, result);
        for (uint32_t i = 0; shares_words(interface) && i < interface->result_components[result]; i++)
            store_part(w, result, i);
    }
}
