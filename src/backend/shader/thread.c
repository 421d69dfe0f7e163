/* Writes what surrounds the code for the cells in a shader's thread, as far as it is the same in both
 * languages. */
#include "backend/shader/writer.h"
#include "passes/passes.h"

weft_writer weft_shader_begin(weft_job *job, const weft_func *fn, const weft_dialect *dialect,
                              const weft_shader_quirks *can) {
    fn = weft_hoist_invariants(job, weft_join_exits(job, fn));
    weft_writer w = {job,
                     fn,
                     dialect,
                     can,
                     weft_find_ranges(job, fn),
                     .library = weft_shader_open_library(job),
                     .tile = {.rows = 1, .columns = 1},
                     .end_cell = 1,
                     .text.job = job,
                     .trips = 1};
    w.out.work = weft_find_work_formula(job, fn, w.ranges);
    w.out.has_status = w.out.work.needs_metering;
    return w;
}

const char *weft_shader_take_text(weft_writer *w, uint32_t depth) {
    const char *text = w->text.bytes ? w->text.bytes : "";
    w->text = (weft_text){.job = w->job};
    w->depth = depth;
    return text;
}

void weft_shader_write_prologue(weft_writer *w) {
    WEFT_SHADER_LINE(w, "uint status = 0u;");
    if (w->out.work.needs_metering)
        WEFT_SHADER_LINE(w, "uint spent = 0u;");
    if (weft_shader_is_paragraph_used(&w->library, "weft_zero"))
        WEFT_SHADER_LINE(w, "weft_zero = uint(%s - %d);", weft_shader_word(w, WEFT_WORD_SECRET, 0),
                         WEFT_SHADER_SECRET);
}

const char *weft_shader_table(weft_writer *w, const weft_local *table) {
    weft_text text = {.job = w->job};
    for (uint32_t i = 0; i < table->length; i++)
        weft_text_append(
            &text, "%s%s", i ? ", " : "",
            weft_shader_constant(w, weft_scalar_from(table->table[i], table->type), table->type));
    return text.bytes;
}

bool weft_shader_may_be_cut_short(const weft_writer *w, double runs) {
    return w->can->loop_trips &&
           (w->fn->natives.count || runs * (w->total_trips + WEFT_SHADER_SECRET) >= w->can->loop_trips);
}

/* Once the driver's allowance of trips is used up, every loop ends after one. This one should make several,
 * because the driver's compiler may move the counting by a trip. */
void weft_shader_write_canary(weft_writer *w) {
    WEFT_SHADER_LINE(w, "int trips = 0;");
    WEFT_SHADER_LINE(w, "for (;;) { trips++; if (trips >= %s) { break; } }",
                     weft_shader_word(w, WEFT_WORD_SECRET, 0));
    WEFT_SHADER_LINE(w, "if (trips != %d) { status |= 1u << %d; }", WEFT_SHADER_SECRET,
                     WEFT_STATUS_CUT_SHORT_BIT);
}
