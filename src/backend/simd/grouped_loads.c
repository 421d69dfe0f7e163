/* Reads that take neighbouring elements of a row that each lane has to itself, as `a[x][0]` to `a[x][11]` do.
 *
 * Four elements are loaded from each lane's row at once, and transposed into four vectors. Each read builds
 * all of that, and the builder shares it. Only elements between those that the reads name are touched. */
#include "backend/simd/reading.h"
#include "passes/analysis/affine.h"
#include "passes/analysis/induction_stride.h"

enum { QUAD = 4, MAX_DISTANCE = 160, MAX_SPAN = 64 };

/* Returns whether `other` reads the same row as `load` in every lane, and gives how much further along. */
static bool is_in_same_row(const weft_inst *load, const weft_inst *other, int32_t *distance) {
    weft_affine difference;
    if (other->op != WEFT_OP_LOAD || other->detail.index != load->detail.index ||
        other->operands[0] != load->operands[0] || other->operands[2] != load->operands[2] ||
        other->operands[3] != load->operands[3] ||
        !weft_subtract_affine(other->operands[1], load->operands[1], &difference))
        return false;
    *distance = (int32_t)difference.constant;
    return difference.count == 0 && *distance > -MAX_SPAN && *distance < MAX_SPAN;
}

/* The group is within a stretch of code that has no branch, so all its reads are made if one is. */
bool weft_find_load_group(const weft_vectorizer *g, const weft_inst *load, weft_load_group *group) {
    if (g->mask.parts[0] || !weft_is_constant(load->operands[0], 1) || g->tile.width < QUAD ||
        g->disabled & WEFT_WITHOUT_TRANSPOSES || weft_prefers_less_code(g) ||
        !weft_suits_grouping(g->fn, g->tile.lanes, load))
        return false;
    int32_t low = 0, high = 0;
    *group = (weft_load_group){.leader = load};
    for (int direction = -1; direction <= 1; direction += 2) {
        for (int steps = 1; steps <= MAX_DISTANCE; steps++) {
            uint32_t id = load->id + (uint32_t)(direction * steps);
            const weft_inst *other = id < g->fn->insts.count ? g->fn->insts.items[id] : NULL;
            if (!other || weft_is(other, WEFT_CONSTRUCT | WEFT_JUMPS))
                break;
            int32_t distance = 0;
            if (!is_in_same_row(load, other, &distance) || !weft_suits_grouping(g->fn, g->tile.lanes, other))
                continue;
            low = distance < low ? distance : low;
            high = distance > high ? distance : high;
            if (direction < 0)
                *group = (weft_load_group){.leader = other, .start = -distance};
        }
    }
    int32_t start = low + -low / QUAD * QUAD;
    start = start + QUAD - 1 > high ? high - (QUAD - 1) : start;
    group->start += start;
    group->place = (uint32_t)-start;
    return high - low >= QUAD - 1;
}

/* Joins the quads of the lanes `first`, `first + 4` and so on into a vector of `count` quads. */
static weft_lir_value *load_quads(const weft_reading *r, int32_t start, uint32_t first, uint32_t count) {
    if (count > 1) {
        weft_lir_value *low = load_quads(r, start, first, count / 2);
        weft_lir_value *high = load_quads(r, start, first + QUAD * count / 2, count / 2);
        return weft_lir_slice(low, high, 0, 1, QUAD * count);
    }
    uint32_t bytes = weft_lir_bytes(r->element);
    return weft_lir_load(weft_lir_vector(r->element, QUAD),
                         weft_lir_advance(weft_lane_address(r, first), (int64_t)start * bytes),
                         (weft_lir_access){bytes, WEFT_LIR_READ_ONLY, NULL});
}

/* Makes each quad from two lanes of `a`'s and two of `b`'s. In `picks`, those of `b` count from 4. */
static weft_lir_value *shuffle_quads(weft_lir_value *a, weft_lir_value *b, const uint8_t *picks) {
    uint32_t width = weft_lir_lanes(a->type);
    uint8_t order[WEFT_MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < width; lane++) {
        uint32_t pick = picks[lane % QUAD];
        order[lane] = (uint8_t)(pick / QUAD * width + lane / QUAD * QUAD + pick % QUAD);
    }
    return weft_lir_shuffle(a, b, order, width);
}

weft_units weft_load_grouped(const weft_reading *r, const weft_load_group *group) {
    static const uint8_t interleaved[][QUAD] = {{0, 4, 1, 5}, {2, 6, 3, 7}},
                         paired[][QUAD] = {{0, 1, 4, 5}, {2, 3, 6, 7}};
    weft_note_load_kind(r, WEFT_LOAD_GROUPED);
    weft_reading leader = *r;
    leader.load = group->leader;
    weft_lir_value *pairs[2];
    for (uint32_t i = 0; i < 2; i++) {
        weft_lir_value *even = load_quads(&leader, group->start, 2 * i, r->g->tile.width / QUAD);
        weft_lir_value *odd = load_quads(&leader, group->start, 2 * i + 1, r->g->tile.width / QUAD);
        pairs[i] = shuffle_quads(even, odd, interleaved[group->place / 2]);
    }
    return (weft_units){{shuffle_quads(pairs[0], pairs[1], paired[group->place % 2])}};
}
