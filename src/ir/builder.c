/* Appends instructions and constructs to a function, and shares equal pure instructions through a hash table
 * (value numbering). peephole.c sits on top of this file, and simplifies each instruction before it arrives
 * here. */
#include "ir/builder.h"

#include <assert.h>
#include <string.h>

#include "base/map.h"

enum { MIN_KNOWN_CAPACITY = 128 };

weft_builder weft_builder_start(weft_job *job, const weft_func *model) {
    weft_func *fn = WEFT_NEW(job, weft_func);
    *fn = *model;
    fn->body = (weft_region){.is_open = true};
    fn->insts = (weft_insts){0};
    memset(&fn->locals, 0, sizeof fn->locals);
    for (uint32_t i = 0; i < model->locals.count; i++) {
        weft_local *copy = WEFT_NEW(job, weft_local);
        *copy = *model->locals.items[i];
        WEFT_PUSH(job, fn->locals, copy);
    }
    weft_builder b = {.job = job, .fn = fn, .region = &fn->body, .known_capacity = MIN_KNOWN_CAPACITY};
    while (b.known_capacity < 2 * model->insts.count)
        b.known_capacity *= 2;
    b.known = WEFT_NEW_ARRAY(job, weft_inst *, b.known_capacity);
    return b;
}

static weft_inst *make(weft_builder *b, weft_op op, weft_type type, weft_detail detail,
                       weft_inst *const *operands, uint32_t count) {
    assert(operands || count == 0);
    weft_inst *inst = weft_job_allocate(b->job, 1, sizeof *inst + count * sizeof(weft_inst *));
    *inst =
        (weft_inst){.op = op, .type = type, .operand_count = count, .detail = detail, .region = b->region};
    for (uint32_t i = 0; i < count; i++)
        inst->operands[i] = operands[i];

    if (weft_is(inst, WEFT_LEAF))
        inst->region = &b->fn->body;
    else if (!weft_is_reachable(b))
        return inst;
    inst->id = b->fn->insts.count;
    WEFT_PUSH(b->job, b->fn->insts, inst);
    if (!weft_is(inst, WEFT_LEAF | WEFT_MERGES)) {
        *(b->region->last ? &b->region->last->next : &b->region->first) = inst;
        b->region->last = inst;
    }
    return inst;
}

static int64_t identity_of(weft_op op, weft_detail detail) {
    if (op == WEFT_OP_LOAD)
        detail.read = 0;
    return detail.constant.integer;
}

/* Returns the table's entry for this instruction, which either computes the same value or is empty. */
static weft_inst **find_known(const weft_builder *b, weft_op op, weft_type type, weft_detail detail,
                              weft_inst *const *operands) {
    uint32_t count = (uint32_t)weft_ops[op].operand_count;
    assert(operands || count == 0);
    uint64_t key[2 + WEFT_MAX_PURE_OPERANDS] = {(uint64_t)op << 8 | type, (uint64_t)identity_of(op, detail)};
    for (uint32_t i = 0; i < count; i++)
        key[2 + i] = operands[i]->id;
    for (uint64_t at = weft_hash(key, (2 + count) * sizeof key[0]);; at++) {
        weft_inst **entry = &b->known[at & (b->known_capacity - 1)];
        const weft_inst *known = *entry;
        if (!known || (known->op == op && known->type == type &&
                       identity_of(op, known->detail) == identity_of(op, detail) &&
                       (count == 0 || memcmp((const void *)known->operands, (const void *)operands,
                                             count * sizeof(weft_inst *)) == 0)))
            return entry;
    }
}

static void grow_known(weft_builder *b) {
    weft_inst **old = b->known;
    uint32_t old_capacity = b->known_capacity;
    b->known_capacity = old_capacity * 4;
    b->known = WEFT_NEW_ARRAY(b->job, weft_inst *, b->known_capacity);
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i])
            *find_known(b, old[i]->op, old[i]->type, old[i]->detail, old[i]->operands) = old[i];
}

static weft_inst *share(weft_builder *b, weft_op op, weft_type type, weft_detail detail,
                        weft_inst *const *operands) {
    if (b->known_count >= b->known_capacity / 2)
        grow_known(b);
    weft_inst **entry = find_known(b, op, type, detail, operands);
    if (*entry && ((*entry)->region->is_open || weft_is(*entry, WEFT_LEAF))) {
        if (op == WEFT_OP_LOAD && b->fn->reads && detail.read != (*entry)->detail.read)
            b->fn->reads->items[detail.read].replaced_by = (*entry)->detail.read;
        return *entry;
    }
    weft_inst *inst = make(b, op, type, detail, operands, (uint32_t)weft_ops[op].operand_count);
    if (weft_is_reachable(b) || weft_is(inst, WEFT_LEAF)) {
        b->known_count += !*entry;
        *entry = inst;
    }
    return inst;
}

weft_inst *weft_build_verbatim(weft_builder *b, weft_op op, weft_type type, weft_detail detail,
                               weft_inst *const *operands) {
    if (weft_ops[op].flags & WEFT_PURE)
        return share(b, op, type, detail, operands);
    if (op == WEFT_OP_GET || op == WEFT_OP_SET)
        detail.local = b->fn->locals.items[detail.local->index];
    return make(b, op, type, detail, operands, (uint32_t)weft_ops[op].operand_count);
}

weft_inst *weft_build_constant(weft_builder *b, weft_type type, double number) {
    return share(b, WEFT_OP_CONST, type, (weft_detail){.constant = weft_scalar_from(number, type)}, NULL);
}

weft_inst *weft_build_leaf(weft_builder *b, weft_op op, weft_type type, uint32_t index) {
    return share(b, op, type, (weft_detail){.index = index}, NULL);
}

weft_local *weft_build_local(weft_builder *b, weft_type type, uint32_t length) {
    weft_local *local = WEFT_NEW(b->job, weft_local);
    *local = (weft_local){.type = type, .index = b->fn->locals.count, .length = length, .scope = b->region};
    WEFT_PUSH(b->job, b->fn->locals, local);
    return local;
}

static void enter(weft_builder *b, weft_inst *construct, uint32_t which) {
    const weft_region *outer = construct->region;
    b->region = &construct->detail.construct->regions[which];
    *b->region = (weft_region){
        .owner = construct, .depth = outer->depth + 1, .is_open = true, .is_ended = outer->is_ended};
}

static void leave(weft_builder *b, weft_inst *construct) {
    weft_build_exit(b, construct, NULL, 0);
    b->region->is_open = false;
    b->region = construct->region;
}

/* Gives `construct` one RESULT or CARRIED for each operand of `setter`. */
static void add_merges(weft_builder *b, weft_op op, weft_inst *construct, const weft_inst *setter,
                       weft_insts *merges) {
    for (uint32_t i = 0; i < setter->operand_count; i++) {
        weft_inst *merge =
            make(b, op, setter->operands[i]->type, (weft_detail){.target = construct}, NULL, 0);
        merge->position = i;
        WEFT_PUSH(b->job, *merges, merge);
    }
}

weft_inst *weft_build_open(weft_builder *b, weft_op op, weft_inst *const *operands, uint32_t count) {
    weft_construct *parts = WEFT_NEW(b->job, weft_construct);
    weft_inst *construct = make(b, op, WEFT_VOID, (weft_detail){.construct = parts}, operands, count);
    enter(b, construct, 0);
    if (op == WEFT_OP_LOOP)
        add_merges(b, WEFT_OP_CARRIED, construct, construct, &parts->carried);
    return construct;
}

void weft_build_else(weft_builder *b, weft_inst *branch) {
    leave(b, branch);
    enter(b, branch, 1);
}

static weft_inst *jump(weft_builder *b, weft_op op, weft_inst *target, weft_inst *const *values,
                       uint32_t count) {
    weft_inst *inst = make(b, op, WEFT_VOID, (weft_detail){.target = target}, values, count);
    b->region->is_ended = true;
    return inst;
}

void weft_build_exit(weft_builder *b, weft_inst *construct, weft_inst *const *values, uint32_t count) {
    if (weft_is_reachable(b))
        WEFT_PUSH(b->job, construct->detail.construct->exits,
                  jump(b, WEFT_OP_EXIT, construct, values, count));
}

void weft_build_repeat(weft_builder *b, weft_inst *const *values, uint32_t count) {
    weft_inst *loop = b->region->owner;
    if (weft_is_reachable(b))
        loop->detail.construct->repeat = jump(b, WEFT_OP_REPEAT, loop, values, count);
}

void weft_build_close(weft_builder *b, weft_inst *construct) {
    weft_construct *parts = construct->detail.construct;
    if (construct->op == WEFT_OP_IF && b->region == &parts->regions[0])
        weft_build_else(b, construct);
    leave(b, construct);
    if (parts->exits.count)
        add_merges(b, WEFT_OP_RESULT, construct, parts->exits.items[0], &parts->results);
    else
        b->region->is_ended = true;
}

void weft_build_failure(weft_builder *b, weft_inst *condition, weft_notice notice) {
    if (weft_is_constant(condition, 0))
        return;
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &condition, 1);
    weft_build_verbatim(b, WEFT_OP_REPORT, WEFT_VOID, (weft_detail){.index = b->fn->reports.count}, NULL);
    WEFT_PUSH(b->job, b->fn->reports, notice);
    weft_build_close(b, branch);
}
