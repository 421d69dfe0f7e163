/* Tells a kernel's author how it runs: its tile, and what each read in its source became. */
#include <stdlib.h>

#include "backend/cpu/code.h"
#include "base/memory.h"
#include "base/position.h"

/* Each pass may join a read to another. */
enum { MAX_TWINS = 32 };

static weft_ways ways_of(const weft_reads *reads, const weft_ways *ways, uint32_t read) {
    for (int i = 0; i < MAX_TWINS && !ways[read]; i++)
        read = reads->items[read].twin;
    return ways[read];
}

static int by_place(const void *left, const void *right) {
    weft_span a = ((const weft_fate *)left)->span, b = ((const weft_fate *)right)->span;
    if (a.source != b.source)
        return a.source < b.source ? -1 : 1;
    return a.start != b.start ? (a.start < b.start ? -1 : 1) : (a.end < b.end) - (a.end > b.end);
}

/* A read in a function that is called twice has one fate, made of both. */
void weft_keep_fates(weft_cpu_code *code, const weft_reads *reads, weft_ways *const *ways) {
    weft_fate *fates = code->fates.items = WEFT_NEW_ARRAY(&code->storage, weft_fate, reads->count);
    for (uint32_t i = 0; i < reads->count; i++)
        fates[i] =
            (weft_fate){reads->items[i].span,
                        {ways_of(reads, ways[WEFT_GENERAL], i), ways_of(reads, ways[WEFT_INTERIOR], i)}};
    qsort(fates, reads->count, sizeof *fates, by_place);
    for (uint32_t i = 0; i < reads->count; i++) {
        weft_fate *last = code->fates.count ? &fates[code->fates.count - 1] : NULL;
        bool is_again = last && by_place(last, &fates[i]) == 0;
        for (int zone = 0; is_again && zone < WEFT_ZONE_COUNT; zone++)
            last->ways[zone] |= fates[i].ways[zone];
        if (!is_again && fates[i].span.source)
            fates[code->fates.count++] = fates[i];
    }
}

static void append_ways(weft_text *text, weft_ways ways) {
    static const char *const names[] = {"broadcast", "load", "shuffled load", "transposed load", "gather"};
    const char *between = "";
    for (size_t i = 0; i < WEFT_COUNT_OF(names); i++) {
        if (ways & 1U << i) {
            weft_text_append(text, "%s%s", between, names[i]);
            between = " or ";
        }
    }
    weft_text_append(text, "%s", !ways ? "not needed" : ways & WEFT_WAY_TAPED ? ", shared" : "");
}

static void append_fate(weft_text *text, const weft_fate *fate, bool has_interior, weft_position *position) {
    weft_move_position(position, fate->span);
    const char *name = fate->span.source->name;
    weft_text_append(text, "  %s%s%d:%d  ", name ? name : "", name ? ":" : "", position->line,
                     position->column);
    weft_append_excerpt(text, fate->span);
    weft_text_append(text, "  ");
    append_ways(text, fate->ways[has_interior ? WEFT_INTERIOR : WEFT_GENERAL]);
    if (has_interior && fate->ways[WEFT_GENERAL] != fate->ways[WEFT_INTERIOR]) {
        weft_text_append(text, " (at the border: ");
        append_ways(text, fate->ways[WEFT_GENERAL]);
        weft_text_append(text, ")");
    }
    weft_text_append(text, "\n");
}

void weft_cpu_explain(const weft_code *code, weft_text *text) {
    const weft_cpu_code *own = (const weft_cpu_code *)code;
    const weft_zone *zone = weft_main_zone(own);
    int rows = (int)zone->tile_height, vectors = (int)(zone->tile_width / own->vector_width);
    weft_text_append(text, "Tile: %d row%s by %d vector%s of %d lanes%s\n", rows, rows == 1 ? "" : "s",
                     vectors, vectors == 1 ? "" : "s", (int)own->vector_width,
                     zone->strip_tiles ? ", in strips down the grid" : "");
    if (own->has_inline_math || own->has_math_calls)
        weft_text_append(text, "Math: %s\n",
                         !own->has_math_calls   ? "in line"
                         : own->has_inline_math ? "in line, and library calls"
                                                : "library calls");
    if (weft_tiers_are_counting(&own->tiers))
        weft_text_append(text, "Code: a draft, until it has run for long enough to repay a better compile\n");
    if (own->has_joined_exits)
        weft_text_append(text, "Branches: a long run of them is taken in groups\n");
    if (own->has_interior)
        weft_text_append(text, "Edges: tested only at the border, which has code of its own\n");
    if (own->has_own_grid && own->row_length)
        weft_text_append(text, "Grid: run as rows of %d\n", (int)own->row_length);
    else if (own->has_own_grid)
        weft_text_append(text, "Grid: run as one row\n");
    if (zone->has_tape)
        weft_text_append(text, "Shared work: done once for each %s\n",
                         zone->tape_axes & WEFT_ALONG_X   ? "column"
                         : zone->tape_axes & WEFT_ALONG_Y ? "row"
                         : zone->tape_axes & WEFT_ALONG_Z ? "plane"
                                                          : "thread");
    weft_text_append(text, "Reads:%s\n", own->fates.count ? "" : " none");
    weft_position position = {0};
    for (uint32_t i = 0; i < own->fates.count; i++)
        append_fate(text, &own->fates.items[i], own->has_interior, &position);
}
