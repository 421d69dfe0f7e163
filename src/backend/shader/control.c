/* Writes the IR's structured control flow in a shader. Neither language has labels, so an exit that is
 * neither a `break` nor the end of its own construct sets the variable `skip` to a label of its target, and
 * the code in between runs only while `skip` is 0:
 *
 *   %9 = block @3 {                     if (v4) { v9 = v5; skip = 3; }
 *     if %4 { exit @3 (%5) }            if (skip == 0) { v9 = v6; }
 *     exit @3 (%6)                      if (skip == 3) { skip = 0; }
 *   }
 *
 * Those guards follow each other and never nest. Deeply nested branches are flattened into such guards too,
 * because llvmpipe silently ignores conditions past a depth of 80.
 *
 * The cells of a thread's tile go together through control flow that they share, and a value that they share
 * is computed once. A construct in which they may part is written for each cell in turn. */
#include <inttypes.h>

#include "backend/shader/cells.h"
#include "backend/shader/writer.h"
#include "passes/analysis/limit_check.h"

enum { MAX_BRANCH_DEPTH = 24, MAX_DEPTH = 60 };

/* This summarises the exits that may be in progress (`skip` is not 0) at a point in the code. It is the least
 * depth of any region that holds one of their targets. */
typedef uint32_t pending;
static const pending nothing = UINT32_MAX;

typedef struct flow {
    weft_writer *w;
    const weft_inst *loop; /* the innermost loop around the code being written */
    bool *is_skipped_to;   /* for each construct's id, whether an exit sets `skip` to reach its end */
    bool *is_flat;         /* for each IF's id, whether it is written as guards */
    bool *has_report; /* for each construct's id, whether it holds a report that does not leave it at once */
    bool is_past_report;
} flow;

static pending weft_or(pending a, pending b) {
    return a < b ? a : b;
}

static void open_braces(weft_writer *w, const char *head) {
    WEFT_SHADER_LINE(w, "%s {", head);
    if (++w->depth > MAX_DEPTH)
        WEFT_SHADER_REFUSE(w, "The kernel's loops are nested too deeply for a %s device", w->dialect->device);
}

static void close_braces(weft_writer *w) {
    w->depth--;
    WEFT_SHADER_LINE(w, "}");
}

/* Declares a value's variable. A construct's result gets an initial value, which write_untaken_exit relies
 * on. */
static void declare(weft_writer *w, const weft_inst *value) {
    if (value->type == WEFT_VOID)
        return;
    const char *type = weft_shader_type(value->type);
    const char *initial = "";
    if (value->op == WEFT_OP_RESULT)
        initial = WEFT_SHADER(w, " = %s(%s(%s))", type, *type == 'u' ? "uint" : "int",
                              w->can->loses_exit_values ? weft_shader_word(w, WEFT_WORD_SECRET, 0) : "0");
    WEFT_EACH_CELL (w, value)
        WEFT_SHADER_LINE(w, "%s %s%s;", type, weft_shader_value(w, value), initial);
}

/* Declares all of a region's values before its first guard, so that they are in scope in every guard. */
static void declare_values(weft_writer *w, const weft_region *region) {
    WEFT_EACH_INST (inst, region) {
        declare(w, inst);
        if (!weft_is(inst, WEFT_CONSTRUCT))
            continue;
        const weft_construct *construct = inst->detail.construct;
        for (uint32_t i = 0; i < construct->results.count; i++)
            declare(w, construct->results.items[i]);
        for (uint32_t i = 0; i < construct->carried.count; i++)
            declare(w, construct->carried.items[i]);
    }
}

static bool is_carried_by(const weft_inst *value, const weft_inst *repeat) {
    return repeat->op == WEFT_OP_REPEAT && value->op == WEFT_OP_CARRIED &&
           value->detail.target == repeat->detail.target;
}

/* Assigns the operands of an EXIT, a LOOP or a REPEAT to the variables that receive them. A REPEAT may assign
 * one loop-carried value to another, so such operands are first copied to temporaries. */
static void assign_merges(weft_writer *w, const weft_inst *inst) {
    const weft_insts *merges = weft_merges_set_by(inst);
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (is_carried_by(inst->operands[i], inst))
            WEFT_EACH_CELL (w, merges->items[i])
                WEFT_SHADER_LINE(w, "%s next_%s = %s;", weft_shader_type(merges->items[i]->type),
                                 weft_shader_value(w, merges->items[i]),
                                 weft_shader_value(w, inst->operands[i]));
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        WEFT_EACH_CELL (w, merges->items[i]) {
            const char *name = weft_shader_value(w, merges->items[i]);
            WEFT_SHADER_LINE(w, "%s = %s;", name,
                             is_carried_by(inst->operands[i], inst)
                                 ? WEFT_SHADER(w, "next_%s", name)
                                 : weft_shader_value(w, inst->operands[i]));
        }
    }
}

/* Returns the value of `skip` that leads to the construct's end. The next number leads to the else region of
 * a flattened IF. */
static uint32_t end_label(const weft_inst *construct) {
    return 2 * construct->id + 1;
}

static pending write_exit(flow *f, const weft_inst *exit) {
    const weft_inst *target = exit->detail.target;
    assign_merges(f->w, exit);
    if (target == f->loop) {
        WEFT_SHADER_LINE(f->w, "break;");
        return nothing;
    }
    bool ends_first_flat_region =
        f->is_flat[target->id] && exit->region == &target->detail.construct->regions[0];
    if (target == weft_parent(exit) && !ends_first_flat_region)
        return nothing;
    f->is_skipped_to[target->id] = true;
    WEFT_SHADER_LINE(f->w, "skip = %" PRIu32 ";", end_label(target));
    if (f->loop && target->region->depth < f->loop->region->depth)
        WEFT_SHADER_LINE(f->w, "break;");
    return target->region->depth;
}

static pending write_region(flow *f, const weft_region *region, pending skips);

/* Writes the end of a construct, where exits to it clear `skip`. Returns the exits that are still pending. */
static pending end_construct(flow *f, const weft_inst *construct, pending skips) {
    if (f->is_skipped_to[construct->id])
        WEFT_SHADER_LINE(f->w, "if (skip == %" PRIu32 ") { skip = 0; }", end_label(construct));
    return skips < construct->region->depth ? skips : nothing;
}

static bool does_nothing(const weft_region *region) {
    const weft_inst *first = region->first;
    return first->op == WEFT_OP_EXIT && first->operand_count == 0 && first->detail.target == region->owner;
}

static pending write_branch(flow *f, const weft_inst *branch) {
    weft_writer *w = f->w;
    const weft_region *regions = branch->detail.construct->regions;
    open_braces(w, WEFT_SHADER(w, "if (%s)", weft_shader_value(w, branch->operands[0])));
    pending skips = write_region(f, &regions[0], nothing);
    close_braces(w);
    if (does_nothing(&regions[1]))
        return skips;
    open_braces(w, "else");
    skips = weft_or(skips, write_region(f, &regions[1], nothing));
    close_braces(w);
    return skips;
}

static pending write_flat_branch(flow *f, const weft_inst *branch, pending skips) {
    weft_writer *w = f->w;
    const weft_region *regions = branch->detail.construct->regions;
    uint32_t second = end_label(branch) + 1;
    skips = weft_or(skips, branch->region->depth);
    WEFT_SHADER_LINE(w, "if (weft_and(skip == 0, !%s)) { skip = %" PRIu32 "; }",
                     weft_shader_value(w, branch->operands[0]), second);
    skips = write_region(f, &regions[0], skips);
    WEFT_SHADER_LINE(w, "if (skip == %" PRIu32 ") { skip = 0; }", second);
    return write_region(f, &regions[1], weft_or(skips, branch->region->depth));
}

/* Returns whether the value is the same in all cells, provided that they all make the same trips of the loops
 * around it. */
static bool is_uniform(const weft_inst *value, const weft_inst *assumed, int *steps) {
    if (value->op == WEFT_OP_THREAD || --*steps < 0)
        return false;
    if (value->op == WEFT_OP_CARRIED)
        return value == assumed || (value->detail.target->detail.construct->repeat &&
                                    is_uniform(weft_incoming(value, 0), assumed, steps) &&
                                    is_uniform(weft_incoming(value, 1), value, steps));
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!is_uniform(value->operands[i], assumed, steps))
            return false;
    return weft_is(value, WEFT_PURE);
}

/* Returns whether an exit in `region` may make cells leave `loop` on different trips. */
static bool may_diverge(const weft_region *region, const weft_inst *loop, bool is_divergent) {
    WEFT_EACH_INST (inst, region) {
        int steps = 64;
        if (inst->op == WEFT_OP_EXIT && is_divergent && weft_is_outside(inst->detail.target, loop))
            return true;
        bool diverges = inst->op != WEFT_OP_IF || !is_uniform(inst->operands[0], NULL, &steps);
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            if (may_diverge(&inst->detail.construct->regions[i], loop, is_divergent || diverges))
                return true;
    }
    return false;
}

/* Works around a fault of llvmpipe, which keeps computing in lanes that have left a loop. A value that such a
 * lane took out of the loop can then change, unless it is merged from two exits. So this adds a second exit,
 * which is never taken and leaves all the results at their initial values. */
static void write_untaken_exit(weft_writer *w, const weft_inst *loop) {
    if (w->can->loses_exit_values && may_diverge(&loop->detail.construct->regions[0], loop, false))
        WEFT_SHADER_LINE(w, "if (%s == -%" PRIu32 ") { break; }", weft_shader_word(w, WEFT_WORD_SECRET, 0),
                         loop->id);
}

/* Returns whether the shader must count the loop's trips to enforce the device's limit. The driver's own
 * limit does not suffice: range analysis assumes the limit and removes an exit that lies past it, and the
 * driver may then delete the loop. The analysis may also bound such a loop a little under the limit, hence
 * the margin. */
static bool needs_counting(const weft_writer *w, const weft_inst *loop) {
    return weft_most_repeats(w->ranges, loop) >= w->fn->interface->most_repeats / 2.0;
}

static void open_loop(weft_writer *w, const weft_inst *loop) {
    if (!needs_counting(w, loop)) {
        open_braces(w, "for (;;)");
        return;
    }
    w->out.has_status = true;
    WEFT_SHADER_LINE(w, "int repeats%" PRIu32 " = 0;", loop->id);
    open_braces(w, WEFT_SHADER(w, "for (;; repeats%" PRIu32 "++)", loop->id));
    WEFT_SHADER_LINE(w, "if (repeats%" PRIu32 " > %" PRIu32 ") { status |= 1u << %d; break; }", loop->id,
                     w->fn->interface->most_repeats, WEFT_STATUS_CUT_SHORT_BIT);
}

/* Charges a trip of the loop to the thread. Once that has overspent, each such loop ends at once. */
static void write_meter(weft_writer *w, const weft_inst *loop) {
    uint32_t charge = w->out.work.needs_metering ? weft_trip_charge(loop, w->ranges) : 0;
    if (charge)
        WEFT_SHADER_LINE(w, "spent += %" PRIu32 "u; if (spent > uint(%s)) { status |= 1u << %d; break; }",
                         charge * (w->end_cell - w->first_cell), weft_shader_word(w, WEFT_WORD_ALLOWANCE, 0),
                         WEFT_STATUS_OVERSPENT_BIT);
}

static pending write_loop(flow *f, const weft_inst *loop) {
    weft_writer *w = f->w;
    const weft_inst *outer = f->loop;
    double outer_trips = w->trips;
    f->loop = loop;
    w->trips *= weft_most_repeats(w->ranges, loop) + 1;
    w->total_trips += w->trips;
    assign_merges(w, loop);
    const weft_inst *check = weft_limit_check_of(loop);
    if (check && !w->out.first_loop_report)
        w->out.first_loop_report = weft_checked_report(check)->detail.index + 1;
    bool is_past_report = f->is_past_report;
    if (is_past_report)
        open_braces(w, "if (status == 0u)");
    open_loop(w, loop);
    if (f->has_report[loop->id])
        WEFT_SHADER_LINE(w, "if (status != 0u) { break; }");
    write_meter(w, loop);
    write_untaken_exit(w, loop);
    pending skips = write_region(f, &loop->detail.construct->regions[0], nothing);
    if (skips != nothing)
        WEFT_SHADER_LINE(w, "if (skip != 0) { break; }");
    close_braces(w);
    if (is_past_report)
        close_braces(w);
    f->loop = outer;
    w->trips = outer_trips;
    return skips;
}

/* Returns whether the construct is written without braces of its own, and so needs no guard around it. */
static bool is_written_flat(const flow *f, const weft_inst *inst) {
    return inst->op == WEFT_OP_BLOCK || (inst->op == WEFT_OP_IF && f->w->depth >= MAX_BRANCH_DEPTH);
}

/* Writes a report. A shader cannot end early, so the cell goes on with whatever values it has, but makes no
 * more trips of any loop and no more reports. */
static void write_report(flow *f, const weft_inst *report) {
    weft_writer *w = f->w;
    f->is_past_report = true;
    open_braces(w, "if (status == 0u)");
    weft_shader_write_inst(w, report);
    close_braces(w);
}

/* Writes an instruction that can stand inside a guard, and returns the exits that it leaves pending. */
static pending write_guardable(flow *f, const weft_inst *inst) {
    switch (inst->op) {
    case WEFT_OP_IF: return end_construct(f, inst, write_branch(f, inst));
    case WEFT_OP_LOOP: return end_construct(f, inst, write_loop(f, inst));
    case WEFT_OP_EXIT: return write_exit(f, inst);
    case WEFT_OP_REPEAT: assign_merges(f->w, inst); return nothing;
    case WEFT_OP_REPORT: write_report(f, inst); return nothing;
    default: break;
    }
    WEFT_EACH_CELL (f->w, inst)
        weft_shader_write_inst(f->w, inst);
    return nothing;
}

/* Writes a construct that needs no braces of its own, given the exits that may be pending on entry. */
static pending write_flat(flow *f, const weft_inst *inst, pending skips) {
    f->is_flat[inst->id] = inst->op == WEFT_OP_IF;
    return end_construct(f, inst,
                         inst->op == WEFT_OP_IF
                             ? write_flat_branch(f, inst, skips)
                             : write_region(f, &inst->detail.construct->regions[0], skips));
}

static bool parts_cells(const weft_writer *w, const weft_inst *inst) {
    return w->end_cell - w->first_cell > 1 && weft_is(inst, WEFT_CONSTRUCT) &&
           w->tile.lanes[inst->id].is_divergent;
}

/* No cell leaves the outermost divergent construct for another, or that one would be divergent too. */
static pending write_for_each_cell(flow *f, const weft_inst *construct) {
    weft_writer *w = f->w;
    uint32_t cell_count = w->end_cell;
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        w->cell = w->first_cell = cell;
        w->end_cell = cell + 1;
        open_braces(w, "");
        if (is_written_flat(f, construct))
            write_flat(f, construct, nothing);
        else
            write_guardable(f, construct);
        close_braces(w);
    }
    w->cell = w->first_cell = 0;
    return nothing;
}

/* Writes a region, given the exits that may be pending on entry. Returns those pending at its end. */
static pending write_region(flow *f, const weft_region *region, pending skips) {
    bool is_guarded = false;
    declare_values(f->w, region);
    WEFT_EACH_INST (inst, region) {
        bool is_flat = is_written_flat(f, inst) && !parts_cells(f->w, inst);
        if (is_flat && is_guarded)
            close_braces(f->w);
        else if (!is_flat && !is_guarded && skips != nothing)
            open_braces(f->w, "if (skip == 0)");
        is_guarded = !is_flat && skips != nothing;
        if (is_flat) {
            skips = write_flat(f, inst, skips);
            continue;
        }
        pending added = parts_cells(f->w, inst) ? write_for_each_cell(f, inst) : write_guardable(f, inst);
        if (added != nothing && is_guarded)
            close_braces(f->w);
        is_guarded &= added == nothing;
        skips = weft_or(skips, added);
    }
    if (is_guarded)
        close_braces(f->w);
    return skips;
}

static bool *find_reports(weft_writer *w) {
    bool *has_report = WEFT_NEW_ARRAY(w->job, bool, w->fn->insts.count);
    for (uint32_t id = 0; id < w->fn->insts.count; id++) {
        const weft_inst *inst = w->fn->insts.items[id];
        const weft_inst *at = inst->op == WEFT_OP_REPORT ? weft_parent(inst) : NULL;
        if (at && weft_is_limit_check(at))
            at = weft_parent(weft_parent(at));
        for (; at && !has_report[at->id]; at = weft_parent(at))
            has_report[at->id] = true;
    }
    return has_report;
}

void weft_shader_write_body(weft_writer *w) {
    flow f = {.w = w,
              .is_skipped_to = WEFT_NEW_ARRAY(w->job, bool, w->fn->insts.count),
              .is_flat = WEFT_NEW_ARRAY(w->job, bool, w->fn->insts.count),
              .has_report = find_reports(w)};
    WEFT_SHADER_LINE(w, "int skip = 0;");
    write_region(&f, &w->fn->body, nothing);
}
