/* Places a compute shader's local arrays. WGSL promises a thread only 8 KB, and drivers copy a table into
 * each thread, so large ones are spilled to a buffer. There the threads' words are interleaved by workgroup,
 * so that neighbours touch memory together. */
#include <inttypes.h>

#include "backend/shader/wgsl/writer.h"

enum { MOST_THREAD_WORDS = 1024, MOST_TABLE_WORDS = 64 };

static uint32_t words_in(weft_type type) {
    return type == WEFT_I64 || type == WEFT_F64 ? 2 : 1;
}

static void spill_table(weft_writer *w, const weft_local *local) {
    weft_compute_shader *out = &weft_wgsl(w)->out;
    weft_wgsl(w)->spilled_at[local->index] = 1 + out->spilled_tables.count;
    for (uint32_t i = 0; i < local->length; i++)
        for (uint32_t half = 0; half < words_in(local->type); half++)
            WEFT_PUSH(
                w->job, out->spilled_tables,
                weft_word_of_param((weft_word){half ? WEFT_WORD_PARAM_HIGH : WEFT_WORD_PARAM, i, local->type},
                                   local->table));
}

void weft_wgsl_place_locals(weft_writer *w) {
    weft_wgsl_writer *own = weft_wgsl(w);
    own->spilled_at = WEFT_NEW_ARRAY(w->job, uint32_t, w->fn->locals.count);
    uint32_t thread_words = 0;
    for (uint32_t i = 0; i < w->fn->locals.count; i++) {
        const weft_local *local = w->fn->locals.items[i];
        uint32_t words = local->length * words_in(local->type);
        if (thread_words + words <= MOST_THREAD_WORDS && !(local->table && words > MOST_TABLE_WORDS)) {
            thread_words += words;
        } else if (local->table) {
            spill_table(w, local);
        } else {
            own->spilled_at[i] = 1 + own->out.spilled_words;
            own->out.spilled_words += words;
        }
    }
}

static const char *spilled_word(weft_writer *w, const weft_local *local, const char *index, uint32_t half) {
    const char *word =
        WEFT_SHADER(w, "%" PRIu32 " + %s * %" PRIu32, weft_wgsl(w)->spilled_at[local->index] - 1 + half,
                    index, words_in(local->type));
    return WEFT_SHADER(w, local->table ? "spill[%s]" : "spill[own_spill + (%s) * %d]", word,
                       WEFT_GROUP_THREADS);
}

static const char *spilled_store(weft_writer *w, const weft_local *local, const char *index,
                                 const char *value) {
    const char *first = spilled_word(w, local, index, 0);
    if (words_in(local->type) == 2)
        return WEFT_SHADER(w, "%s = %s.x; %s = %s.y", first, value, spilled_word(w, local, index, 1), value);
    return WEFT_SHADER(w, local->type == WEFT_F32 ? "%s = floatBitsToUint(%s)" : "%s = uint(%s)", first,
                       value);
}

const char *weft_wgsl_spilled_access(weft_writer *w, const weft_inst *access) {
    const weft_local *local = access->detail.local;
    if (!weft_wgsl(w)->spilled_at[local->index])
        return NULL;
    const char *index = weft_shader_guarded_index(w, access, weft_shader_value(w, access->operands[1]));
    if (access->op == WEFT_OP_SET)
        return weft_shader_guarded_statement(
            w, access, spilled_store(w, local, index, weft_shader_value(w, access->operands[2])));
    const char *words = spilled_word(w, local, index, 0);
    if (words_in(local->type) == 2)
        words = WEFT_SHADER(w, "%s, %s", words, spilled_word(w, local, index, 1));
    return weft_shader_guarded_value(
        w, access,
        WEFT_SHADER(w, "%s(%s)", local->type == WEFT_F32 ? "uintBitsToFloat" : weft_shader_type(local->type),
                    words));
}

/* WGSL zeroes a variable itself. */
void weft_wgsl_write_locals(weft_writer *w) {
    const weft_wgsl_writer *own = weft_wgsl(w);
    if (own->out.spilled_words)
        WEFT_SHADER_LINE(w, "int own_spill = int(%" PRIu32 "u + dispatched.x * %" PRIu32 "u + thread);",
                         own->out.spilled_tables.count, own->out.spilled_words * WEFT_GROUP_THREADS);
    for (uint32_t i = 0; i < w->fn->locals.count; i++) {
        const weft_local *local = w->fn->locals.items[i];
        if (!own->spilled_at[i]) {
            WEFT_SHADER_LINE(w, "var local%" PRIu32 " = array<%s, %" PRIu32 ">(%s);", i,
                             weft_shader_type(local->type), local->length,
                             local->table ? weft_shader_table(w, local) : "");
        } else if (!local->table && !local->is_initialized) {
            WEFT_SHADER_LINE(
                w, "for (var i = 0; i < %" PRIu32 "; i++) { %s; }", local->length,
                spilled_store(w, local, "i", weft_shader_constant(w, (weft_scalar){0}, local->type)));
            w->total_trips += local->length + 1;
        }
    }
}
