/* Builds SSA form. It turns locals into values, with results and carried values where control flow joins.
 *
 *   set s, 0;  loop { ... set s, add(get s, 1) }   becomes   loop (%s = 0) { ... repeat add(%s, 1) }
 *
 * A local is promoted if all its indices are constants, or if it is short enough to index by selects. One
 * that only ever holds the constants it started with becomes a table. The rest stay in memory. The pass needs
 * the scopes that lowering gave the locals, so it runs first. To run it again, give each the whole body. */
#include "ir/rewrite.h"
#include "passes/passes.h"

enum { MAX_SELECTED_LENGTH = 4 };

/* An element of a promoted local. Times count instructions in the order of the text, from 1. */
typedef struct slot {
    const weft_local *local;
    weft_inst *value; /* its current value, or NULL for zero */
    uint32_t last_read, last_written;
} slot;

typedef WEFT_VECTOR(slot *) slots;

typedef struct construct_facts {
    uint32_t start, end;
    const weft_inst *loop; /* the innermost loop around the construct */
    slots written;         /* the slots of outer locals that are written inside it */
    slots live_after;      /* those of them that may be read later */
    weft_inst **on_entry;  /* the values of `written`, for an IF's second region */
} construct_facts;

typedef struct local_facts {
    slot *slots; /* a slot for each element, or NULL unless the local is promoted */
    bool has_computed_index, is_changed;
    double *constants;
    bool *is_set;
} local_facts;

typedef struct promoter {
    weft_rewriter r;
    weft_job *job;
    local_facts *locals;
    construct_facts **constructs; /* the facts of each construct, by id */
    uint32_t time;
} promoter;

static bool is_access(const weft_inst *inst) {
    return inst->op == WEFT_OP_GET || inst->op == WEFT_OP_SET;
}

static void note_constant_store(promoter *p, const weft_inst *set, local_facts *facts) {
    const weft_local *local = set->detail.local;
    facts->is_changed |= !weft_is_constant(set->operands[0], 1) || set->operands[1]->op != WEFT_OP_CONST ||
                         set->operands[2]->op != WEFT_OP_CONST ||
                         (uint64_t)set->operands[1]->detail.constant.integer >= local->length;
    if (facts->is_changed || local->length <= MAX_SELECTED_LENGTH)
        return;
    if (!facts->constants) {
        facts->constants = WEFT_NEW_ARRAY(p->job, double, local->length);
        facts->is_set = WEFT_NEW_ARRAY(p->job, bool, local->length);
    }
    int64_t index = set->operands[1]->detail.constant.integer;
    facts->is_changed = facts->is_set[index] && !weft_is_constant(set->operands[2], facts->constants[index]);
    facts->constants[index] = weft_constant_number(set->operands[2]);
    facts->is_set[index] = true;
}

static void choose_storage(promoter *p, const weft_func *fn) {
    for (uint32_t i = 0; i < fn->insts.count; i++) {
        const weft_inst *inst = fn->insts.items[i];
        if (!is_access(inst))
            continue;
        local_facts *facts = &p->locals[inst->detail.local->index];
        facts->has_computed_index |= inst->operands[1]->op != WEFT_OP_CONST;
        if (inst->op == WEFT_OP_SET)
            note_constant_store(p, inst, facts);
    }
    for (uint32_t i = 0; i < fn->locals.count; i++) {
        weft_local *local = fn->locals.items[i];
        local_facts *facts = &p->locals[i];
        if (local->table)
            continue;
        if (!facts->has_computed_index || local->length <= MAX_SELECTED_LENGTH) {
            facts->slots = WEFT_NEW_ARRAY(p->job, slot, local->length);
            for (uint32_t k = 0; k < local->length; k++)
                facts->slots[k].local = local;
        } else if (local->is_initialized && !facts->is_changed && local->type == WEFT_F64) {
            local->table = facts->constants;
        }
    }
}

/* Returns the first of the slots that an access may touch, and sets `end` to one past the last. There are
 * none if the local stays in memory. */
static slot *slots_of(const promoter *p, const weft_inst *access, slot **end) {
    const weft_local *local = access->detail.local;
    const weft_inst *index = access->operands[1];
    slot *first = *end = p->locals[local->index].slots;
    if (first && index->op != WEFT_OP_CONST) {
        *end = first + local->length;
    } else if (first && (uint64_t)index->detail.constant.integer < local->length) {
        first += index->detail.constant.integer;
        *end = first + 1;
    }
    return first;
}

static void note_write(promoter *p, slot *written, const weft_inst *set) {
    for (const weft_region *region = set->region; region->depth > written->local->scope->depth;
         region = region->owner->region) {
        construct_facts *facts = p->constructs[region->owner->id];
        if (written->last_written > facts->start)
            break;
        WEFT_PUSH(p->job, facts->written, written);
    }
    written->last_written = p->time;
}

static void record_accesses(promoter *p, const weft_region *region, const weft_inst *loop) {
    WEFT_EACH_INST (inst, region) {
        p->time++;
        if (is_access(inst)) {
            for (slot *end = NULL, *at = slots_of(p, inst, &end); at != end; at++) {
                if (inst->op == WEFT_OP_SET)
                    note_write(p, at, inst);
                else
                    at->last_read = p->time;
            }
        } else if (weft_is(inst, WEFT_CONSTRUCT)) {
            construct_facts *facts = p->constructs[inst->id] = WEFT_NEW(p->job, construct_facts);
            *facts = (construct_facts){.start = p->time, .loop = loop};
            for (uint32_t i = 0; i < weft_region_count(inst); i++)
                record_accesses(p, &inst->detail.construct->regions[i],
                                inst->op == WEFT_OP_LOOP ? inst : loop);
            facts->end = p->time;
        }
    }
}

static void find_live_slots(promoter *p, construct_facts *facts) {
    for (uint32_t i = 0; i < facts->written.count; i++) {
        slot *written = facts->written.items[i];
        bool is_carried = facts->loop && facts->loop->region->depth >= written->local->scope->depth;
        if (written->last_read > facts->end || is_carried)
            WEFT_PUSH(p->job, facts->live_after, written);
    }
}

static weft_inst *value_of(promoter *p, const slot *at) {
    return at->value ? at->value : weft_build_constant(&p->r.build, at->local->type, 0);
}

static weft_inst *is_slot(promoter *p, const weft_inst *access, const slot *at) {
    double position = (double)(at - p->locals[at->local->index].slots);
    return weft_build_with(&p->r.build, WEFT_OP_EQ, weft_new_operand(&p->r, access, 1), position);
}

static weft_inst *promote_access(promoter *p, const weft_inst *old) {
    weft_builder *b = &p->r.build;
    weft_inst *guard = weft_new_operand(&p->r, old, 0);
    weft_inst *value = NULL;
    for (slot *end = NULL, *at = slots_of(p, old, &end); at != end; at++) {
        if (old->op == WEFT_OP_GET) {
            value =
                value ? weft_build_select(b, is_slot(p, old, at), value_of(p, at), value) : value_of(p, at);
        } else if (at->last_read) {
            weft_inst *is_written = weft_build_binary(b, WEFT_OP_AND, guard, is_slot(p, old, at));
            at->value = weft_build_select(b, is_written, weft_new_operand(&p->r, old, 2), value_of(p, at));
        }
    }
    if (old->op == WEFT_OP_SET)
        return NULL;
    weft_inst *zero = weft_build_constant(b, old->type, 0);
    return value ? weft_build_select(b, guard, value, zero) : zero;
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    promoter *p = (promoter *)r;
    if (weft_is(old, WEFT_CONSTRUCT))
        find_live_slots(p, p->constructs[old->id]);
    else if (is_access(old) && p->locals[old->detail.local->index].slots)
        return promote_access(p, old);
    else if (old->op == WEFT_OP_SET && old->detail.local->table)
        return NULL;
    return weft_rewrite_copy(r, old);
}

static const slots *slots_passed(const promoter *p, const weft_inst *construct, bool are_results) {
    const construct_facts *facts = p->constructs[construct->id];
    return are_results ? &facts->live_after : &facts->written;
}

static void pass_values(weft_rewriter *r, const weft_inst *old, weft_insts *values) {
    promoter *p = (promoter *)r;
    for (uint32_t i = 0; i < old->operand_count; i++)
        WEFT_PUSH(p->job, *values, weft_new_operand(r, old, i));
    const slots *passed =
        slots_passed(p, old->op == WEFT_OP_LOOP ? old : old->detail.target, old->op == WEFT_OP_EXIT);
    for (uint32_t i = 0; i < passed->count; i++)
        WEFT_PUSH(p->job, *values, value_of(p, passed->items[i]));
}

static void take_values(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                        weft_inst *const *values) {
    for (uint32_t i = 0; i < merges->count; i++)
        r->map[merges->items[i]->id] = values[i];
    /* A slot that nothing reads later is not passed on, and its value from inside is no longer visible. */
    const slots *written = slots_passed((promoter *)r, old, false);
    for (uint32_t i = 0; i < written->count; i++)
        written->items[i]->value = NULL;
    const slots *passed = slots_passed((promoter *)r, old, merges == &old->detail.construct->results);
    for (uint32_t i = 0; i < passed->count; i++)
        passed->items[i]->value = values[merges->count + i];
}

static void enter_branch(weft_rewriter *r, const weft_inst *old, uint32_t which) {
    promoter *p = (promoter *)r;
    construct_facts *facts = p->constructs[old->id];
    if (which == 0)
        facts->on_entry = WEFT_NEW_ARRAY(p->job, weft_inst *, facts->written.count);
    for (uint32_t i = 0; i < facts->written.count; i++) {
        if (which == 0)
            facts->on_entry[i] = facts->written.items[i]->value;
        else
            facts->written.items[i]->value = facts->on_entry[i];
    }
}

weft_func *weft_promote_locals(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {rewrite, pass_values, take_values, enter_branch};
    promoter p = {.job = job,
                  .locals = WEFT_NEW_ARRAY(job, local_facts, fn->locals.count),
                  .constructs = WEFT_NEW_ARRAY(job, construct_facts *, fn->insts.count)};
    choose_storage(&p, fn);
    record_accesses(&p, &fn->body, NULL);
    return weft_rewrite(job, fn, &p.r, &hooks);
}
