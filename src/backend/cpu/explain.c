/* Writes the CPU's part of `explain()`, which tells a kernel's author how it runs: its tile, and what each
 * read in its source became. */
#include <stdlib.h>

#include "backend/cpu/code.h"
#include "base/memory.h"
#include "base/position.h"

/* Each pass may merge a read into an equal one, so the chain of those is no longer than this. */
enum { MAX_REPLACEMENTS = 32 };

static weft_load_kinds kinds_of(const weft_reads *reads, const weft_load_kinds *load_kinds, uint32_t read) {
    for (int i = 0; i < MAX_REPLACEMENTS && !load_kinds[read]; i++)
        read = reads->items[read].replaced_by;
    return load_kinds[read];
}

static int by_place(const void *left, const void *right) {
    weft_span a = ((const weft_remark *)left)->span, b = ((const weft_remark *)right)->span;
    if (a.source != b.source)
        return a.source < b.source ? -1 : 1;
    return a.start != b.start ? (a.start < b.start ? -1 : 1) : (a.end < b.end) - (a.end > b.end);
}

/* A read in a function that is called twice gets one remark, which covers both calls. */
void weft_keep_remarks(weft_cpu_code *code, const weft_reads *reads, weft_load_kinds *const *load_kinds) {
    weft_remark *remarks = code->remarks.items = WEFT_NEW_ARRAY(&code->storage, weft_remark, reads->count);
    for (uint32_t i = 0; i < reads->count; i++)
        remarks[i] = (weft_remark){
            reads->items[i].span,
            {kinds_of(reads, load_kinds[WEFT_GENERAL], i), kinds_of(reads, load_kinds[WEFT_INTERIOR], i)}};
    qsort(remarks, reads->count, sizeof *remarks, by_place);
    for (uint32_t i = 0; i < reads->count; i++) {
        weft_remark *last = code->remarks.count ? &remarks[code->remarks.count - 1] : NULL;
        bool is_again = last && by_place(last, &remarks[i]) == 0;
        for (int partition = 0; is_again && partition < WEFT_PARTITION_COUNT; partition++)
            last->load_kinds[partition] |= remarks[i].load_kinds[partition];
        if (!is_again && remarks[i].span.source)
            remarks[code->remarks.count++] = remarks[i];
    }
}

static void append_kinds(weft_text *text, weft_load_kinds load_kinds) {
    static const char *const names[] = {"broadcast",       "load",  "shuffled load", "grouped load",
                                        "transposed load", "gather"};
    const char *between = "";
    for (size_t i = 0; i < WEFT_COUNT_OF(names); i++) {
        if (load_kinds & 1U << i) {
            weft_text_append(text, "%s%s", between, names[i]);
            between = " or ";
        }
    }
    if (load_kinds & WEFT_LOAD_IN_PLACE)
        weft_text_append(text, "%sin place", between);
    weft_text_append(text, "%s",
                     !load_kinds                          ? "not needed"
                     : load_kinds & WEFT_LOAD_PRECOMPUTED ? ", shared"
                                                          : "");
}

static void append_remark(weft_text *text, const weft_remark *remark, bool has_interior,
                          weft_position *position) {
    weft_move_position(position, remark->span);
    const char *name = remark->span.source->name;
    weft_text_append(text, "  %s%s%d:%d  ", name ? name : "", name ? ":" : "", position->line,
                     position->column);
    weft_append_excerpt(text, remark->span);
    weft_text_append(text, "  ");
    append_kinds(text, remark->load_kinds[has_interior ? WEFT_INTERIOR : WEFT_GENERAL]);
    if (has_interior && remark->load_kinds[WEFT_GENERAL] != remark->load_kinds[WEFT_INTERIOR]) {
        weft_text_append(text, " (at the border: ");
        append_kinds(text, remark->load_kinds[WEFT_GENERAL]);
        weft_text_append(text, ")");
    }
    weft_text_append(text, "\n");
}

/* Names the first read that no vector load can serve, if there is one. */
static void append_advice(weft_text *text, const weft_cpu_code *code) {
    for (uint32_t i = 0; i < code->remarks.count; i++) {
        const weft_remark *remark = &code->remarks.items[i];
        weft_load_kinds kinds = remark->load_kinds[code->has_interior ? WEFT_INTERIOR : WEFT_GENERAL];
        if (kinds != WEFT_LOAD_GATHERED && kinds != WEFT_LOAD_TRANSPOSED)
            continue;
        weft_position position = {0};
        weft_move_position(&position, remark->span);
        weft_text_append(text, "Advice: at line %d, neighbouring cells read far apart; %s\n", position.line,
                         kinds == WEFT_LOAD_TRANSPOSED
                             ? "store the array transposed, so that this.thread.x is its last index"
                             : "if the data allows, order it so that the last index is this.thread.x plus "
                               "what all cells share");
        return;
    }
}

void weft_cpu_explain(const weft_code *code, weft_text *text) {
    const weft_cpu_code *own = (const weft_cpu_code *)code;
    const weft_partition *partition = weft_main_partition(own);
    int rows = (int)partition->tile_height, vectors = (int)(partition->tile_width / own->vector_width);
    weft_text_append(text, "Tile: %d row%s by %d vector%s of %d lanes%s\n", rows, rows == 1 ? "" : "s",
                     vectors, vectors == 1 ? "" : "s", (int)own->vector_width,
                     partition->strip_tiles ? ", in strips down the grid" : "");
    if (own->has_scalars)
        weft_text_append(text, "Scalar code: %s\n",
                         atomic_load(&own->race.do_scalars_lead)
                             ? "runs in the tile's place, one cell at a time"
                             : "held in reserve");
    if (own->has_speculation)
        weft_text_append(text, "Guard: a tile runs the loops behind it together, unless no cell passes\n");
    if (own->has_inline_math || own->has_math_calls)
        weft_text_append(text, "Math: %s\n",
                         !own->has_math_calls   ? "in line"
                         : own->has_inline_math ? "in line, and library calls"
                                                : "library calls");
    if (weft_is_baseline_code(own->machine))
        weft_text_append(text, "Code: a draft, until it has run for long enough to repay a better compile\n");
    if (own->rewrites.has_sunk_exits)
        weft_text_append(text, "Exits: the work on the way out of a loop is done after it\n");
    if (own->rewrites.has_unrolled_loops)
        weft_text_append(text, "Loops: unrolled\n");
    if (own->rewrites.has_shared_quotients)
        weft_text_append(text, "Division: once for a tile, unless a new period starts in it\n");
    if (own->rewrites.has_skewed_rows)
        weft_text_append(text, "Window: the rows of a tile share its loads\n");
    if (own->has_coalesced_runs)
        weft_text_append(text, "Runs: joined where one ends at the start of the next\n");
    if (own->rewrites.has_shared_counters)
        weft_text_append(text, "Runs: a tile's cells share one counter where their runs overlap\n");
    if (own->rewrites.has_packets)
        weft_text_append(text, "Packets: a tile's cells walk a tree together, and wait for each other\n");
    if (own->rewrites.has_uniform_branches)
        weft_text_append(text, "Skipping: a tile passes over work on a test that its cells share\n");
    if (own->has_separate_rows)
        weft_text_append(text, "Rows: read where they lie\n");
    if (own->rewrites.has_joined_exits)
        weft_text_append(text, "Branches: a long run of them is taken in groups\n");
    if (own->has_interior)
        weft_text_append(text, "Edges: tested only at the border, which has code of its own\n");
    if (own->has_own_grid && own->row_length)
        weft_text_append(text, "Grid: run as rows of %d\n", (int)own->row_length);
    else if (own->has_own_grid)
        weft_text_append(text, "Grid: run as one row\n");
    if (partition->has_precomputation)
        weft_text_append(text, "Shared work: done once for each %s\n",
                         partition->precomputed_axes & WEFT_ALONG_X   ? "column"
                         : partition->precomputed_axes & WEFT_ALONG_Y ? "row"
                         : partition->precomputed_axes & WEFT_ALONG_Z ? "plane"
                                                                      : "thread");
    weft_text_append(text, "Reads:%s\n", own->remarks.count ? "" : " none");
    weft_position position = {0};
    for (uint32_t i = 0; i < own->remarks.count; i++)
        append_remark(text, &own->remarks.items[i], own->has_interior, &position);
    append_advice(text, own);
}
