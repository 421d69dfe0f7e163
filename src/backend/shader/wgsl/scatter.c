/* Writes `this.scatter` as atomic updates of bins, in one of the forms of library/bins.glsl. Workgroups take
 * turns over several rows of bins, so that fewer updates wait for each other. */
#include <inttypes.h>

#include "backend/shader/wgsl/writer.h"

/* The sum of 2^31 wholes that are no larger fits in 64 bits. */
static const double largest_whole = 0x1p32;

void weft_wgsl_choose_bins(weft_writer *w) {
    static const uint32_t words[] = {2, 3, 1, 2};
    bool are_whole = true, are_float32 = true;
    for (uint32_t id = 0; id < w->fn->insts.count; id++) {
        const weft_inst *inst = w->fn->insts.items[id];
        if (inst->op != WEFT_OP_SCATTER)
            continue;
        weft_range range = weft_range_of_value(w->ranges, inst->operands[2]);
        are_whole &= weft_range_is_whole_within(range, 1 - largest_whole, largest_whole - 1);
        are_float32 &= inst->operands[2]->type == WEFT_F32 || !(range.flags & WEFT_MAY_NEED_F64);
    }
    weft_wgsl_writer *own = weft_wgsl(w);
    if (w->fn->interface->collective.fold == WEFT_FOLD_SUM)
        own->bin_form = are_whole ? WEFT_BINS_OF_WHOLES : WEFT_BINS_OF_SUMS;
    else
        own->bin_form = are_float32 ? WEFT_BINS_OF_KEYS : WEFT_BINS_OF_WIDE_KEYS;
    own->out.bin_words = words[own->bin_form];
    own->out.has_two_passes = own->bin_form == WEFT_BINS_OF_WIDE_KEYS;
}

static const char *param(weft_writer *w, uint32_t index) {
    return weft_shader_size(w, w->fn->interface->collective_param + index);
}

static const char *flip_of(const weft_writer *w) {
    return w->fn->interface->collective.fold == WEFT_FOLD_MIN ? "~0u" : "0u";
}

static const char *update(weft_writer *w, const char *name, const weft_inst *scatter, weft_type type,
                          const char *more) {
    const weft_inst *value = scatter->operands[2];
    return weft_shader_call(
        w, name,
        WEFT_SHADER(w, "uint((group & (%s - 1)) * (%s + %d) + %s) * %" PRIu32 "u, %s%s%s",
                    param(w, WEFT_COLLECTIVE_PARAM_COPIES), param(w, WEFT_COLLECTIVE_PARAM_BINS),
                    WEFT_SPARE_BINS, weft_shader_value(w, scatter->operands[1]), weft_wgsl(w)->out.bin_words,
                    weft_shader_convert(w, weft_shader_value(w, value), value->type, type), *more ? ", " : "",
                    more));
}

static const char *unguarded_update(weft_writer *w, const weft_inst *scatter) {
    switch (weft_wgsl(w)->bin_form) {
    case WEFT_BINS_OF_WHOLES: return update(w, "weft_add_whole_to_bin", scatter, WEFT_I64, "");
    case WEFT_BINS_OF_KEYS: return update(w, "weft_offer_to_bin", scatter, WEFT_F32, flip_of(w));
    case WEFT_BINS_OF_WIDE_KEYS:
        return update(w, "weft_offer_wide_to_bin", scatter, WEFT_F64,
                      WEFT_SHADER(w, "%s, bool(%s)", flip_of(w), weft_shader_word(w, WEFT_WORD_PASS, 0)));
    case WEFT_BINS_OF_SUMS: break;
    }
    /* Nothing bounds how often an exchange is tried again. */
    w->total_trips = INFINITY;
    return scatter->operands[2]->type == WEFT_F32 ? update(w, "weft_add_to_bin", scatter, WEFT_F32, "")
                                                  : update(w, "weft_add_wide_to_bin", scatter, WEFT_F64, "");
}

const char *weft_wgsl_scatter(weft_writer *w, const weft_inst *scatter) {
    return weft_shader_guarded_statement(w, scatter, unguarded_update(w, scatter));
}

void weft_wgsl_write_finish(weft_writer *w) {
    static const char *const readers[] = {"weft_whole_of_bin", "weft_sum_of_bin", "weft_best_of_bin",
                                          "weft_wide_best_of_bin"};
    const weft_wgsl_writer *own = weft_wgsl(w);
    const char *arguments = WEFT_SHADER(w, own->bin_form < WEFT_BINS_OF_KEYS ? "bin * %uu" : "bin * %uu, %s",
                                        own->out.bin_words, flip_of(w));
    WEFT_SHADER_LINE(w, "uint bin = uint(group) * %du + thread;", WEFT_GROUP_THREADS);
    WEFT_SHADER_LINE(w, "if (bin >= uint(%s * (%s + %d))) { return; }",
                     param(w, WEFT_COLLECTIVE_PARAM_COPIES), param(w, WEFT_COLLECTIVE_PARAM_BINS),
                     WEFT_SPARE_BINS);
    WEFT_SHADER_LINE(w, "uvec2 value = %s;", weft_shader_call(w, readers[own->bin_form], arguments));
    WEFT_SHADER_LINE(w, "result0[bin * 2u] = value.x;");
    WEFT_SHADER_LINE(w, "result0[bin * 2u + 1u] = value.y;");
}
