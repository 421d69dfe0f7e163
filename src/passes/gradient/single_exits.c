/* Keeps each construct's results in variables, and a flag that says whether it has been left. What follows a
 * construct that may leave an outer one runs under a test of those flags. */
#include "passes/gradient/single_exits.h"

#include "passes/gradient/building.h"

typedef struct exit_state {
    weft_insts escapes[2]; /* the outer constructs that each of its regions may leave */
    weft_local *has_left, **results, **carried;
} exit_state;

typedef struct restructurer {
    weft_rewriter r;
    exit_state *states; /* by id */
} restructurer;

static void add_once(weft_job *job, weft_insts *list, weft_inst *inst) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == inst)
            return;
    WEFT_PUSH(job, *list, inst);
}

static void find_escapes(weft_job *job, const weft_func *fn, exit_state *states) {
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *exit = fn->insts.items[id];
        for (const weft_inst *at = exit; exit->op == WEFT_OP_EXIT && weft_parent(at) != exit->detail.target;
             at = weft_parent(at)) {
            const weft_inst *parent = weft_parent(at);
            add_once(job, &states[parent->id].escapes[at->region - parent->detail.construct->regions],
                     exit->detail.target);
        }
    }
}

/* Returns whether any of the constructs has been left, or NULL if there are none. */
static weft_inst *has_any_left(restructurer *n, const weft_insts *constructs, weft_inst *so_far) {
    weft_builder *b = &n->r.build;
    for (uint32_t i = 0; i < constructs->count; i++) {
        weft_inst *flag = weft_value_in(b, n->states[constructs->items[i]->id].has_left);
        so_far = so_far ? weft_build_binary(b, WEFT_OP_OR, so_far, flag) : flag;
    }
    return so_far;
}

static weft_local **make_variables(weft_builder *b, const weft_insts *merges) {
    weft_local **variables = WEFT_NEW_ARRAY(b->job, weft_local *, merges->count);
    for (uint32_t i = 0; i < merges->count; i++)
        variables[i] = weft_new_variable(b, merges->items[i]->type);
    return variables;
}

static void put_operands(restructurer *n, const weft_inst *setter, weft_local *const *variables) {
    for (uint32_t i = 0; i < setter->operand_count; i++)
        weft_put_in(&n->r.build, variables[i], weft_new_operand(&n->r, setter, i));
}

static void take_merges(restructurer *n, const weft_insts *merges, weft_local *const *variables) {
    for (uint32_t i = 0; i < merges->count; i++)
        n->r.map[merges->items[i]->id] = weft_value_in(&n->r.build, variables[i]);
}

static void emit_from(restructurer *n, const weft_inst *inst);

/* Emits what follows a construct, unless `has_escaped`. That is not NULL. */
static void emit_guarded_rest(restructurer *n, const weft_inst *construct, weft_inst *has_escaped) {
    weft_builder *b = &n->r.build;
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &has_escaped, 1);
    weft_build_else(b, branch);
    take_merges(n, &construct->detail.construct->results, n->states[construct->id].results);
    emit_from(n, construct->next);
    weft_build_close(b, branch);
}

/* Returns the only arm of an IF that has exits to the IF itself, or -1. */
static int surviving_arm(const weft_inst *branch) {
    const weft_construct *parts = branch->detail.construct;
    unsigned arms = 0;
    for (uint32_t i = 0; i < parts->exits.count; i++) {
        const weft_inst *at = parts->exits.items[i];
        while (weft_parent(at) != branch)
            at = weft_parent(at);
        arms |= 1U << (at->region - parts->regions);
    }
    return arms == 1 ? 0 : arms == 2 ? 1 : -1;
}

/* Returns whether what follows the IF has been emitted too, inside the only arm that leads there. */
static bool emit_if(restructurer *n, const weft_inst *old) {
    weft_builder *b = &n->r.build;
    const exit_state *state = &n->states[old->id];
    int survivor = surviving_arm(old);
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &n->r.map[old->operands[0]->id], 1);
    for (int arm = 0; arm < 2; arm++) {
        if (arm)
            weft_build_else(b, branch);
        emit_from(n, old->detail.construct->regions[arm].first);
        if (arm == survivor && state->escapes[arm].count) {
            emit_guarded_rest(n, old, has_any_left(n, &state->escapes[arm], NULL));
        } else if (arm == survivor) {
            take_merges(n, &old->detail.construct->results, state->results);
            emit_from(n, old->next);
        }
    }
    weft_build_close(b, branch);
    return survivor >= 0;
}

static bool have_same_operands(const weft_inst *a, const weft_inst *b) {
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (a->operands[i] != b->operands[i])
            return false;
    return true;
}

/* Returns the first instruction after the tests at a loop's head, if nothing else leaves it; or NULL. */
static const weft_inst *find_body(const restructurer *n, const weft_inst *loop) {
    const weft_insts *exits = &loop->detail.construct->exits;
    uint32_t count = 0;
    const weft_inst *inst = loop->detail.construct->regions[0].first;
    for (; count < exits->count; inst = inst->next) {
        if (weft_leaving_arm(inst, loop) >= 0 && have_same_operands(exits->items[count], exits->items[0]))
            count++;
        else if (!weft_is(inst, WEFT_PURE))
            return NULL;
    }
    return count && !n->states[loop->id].escapes[0].count ? inst : NULL;
}

/* Emits the pure code before a loop's body, and returns whether any test in it leaves. */
static weft_inst *emit_head(restructurer *n, const weft_inst *loop, const weft_inst *body) {
    weft_builder *b = &n->r.build;
    weft_inst *stays = NULL;
    take_merges(n, &loop->detail.construct->carried, n->states[loop->id].carried);
    for (const weft_inst *inst = loop->detail.construct->regions[0].first; inst != body; inst = inst->next) {
        int arm = weft_leaving_arm(inst, loop);
        if (arm < 0) {
            n->r.map[inst->id] = weft_rewrite_copy(&n->r, inst);
            continue;
        }
        weft_inst *test = weft_new_operand(&n->r, inst, 0);
        stays = weft_both(b, stays, arm ? test : weft_build_unary(b, WEFT_OP_NOT, test));
    }
    return weft_build_unary(b, WEFT_OP_NOT, stays);
}

/* A result takes the variable of the carried value that it is the last of. A sum with a `break` in its loop
 * is then still just a sum. */
static void share_variables(restructurer *n, const weft_inst *loop) {
    const weft_construct *parts = loop->detail.construct;
    exit_state *state = &n->states[loop->id];
    for (uint32_t c = 0; parts->repeat && c < parts->carried.count; c++) {
        bool is_shared = false;
        for (uint32_t i = 0; !is_shared && i < parts->results.count; i++) {
            for (uint32_t k = 0; !is_shared && k < parts->exits.count; k++) {
                const weft_inst *value = weft_incoming(parts->results.items[i], k);
                is_shared = state->results[i]->index < state->carried[0]->index &&
                            (value == parts->carried.items[c] ||
                             (value == parts->repeat->operands[c] && !weft_is(value, WEFT_LEAF)));
            }
            state->results[i] = is_shared ? state->carried[c] : state->results[i];
        }
    }
}

static void emit_loop(restructurer *n, const weft_inst *old) {
    weft_builder *b = &n->r.build;
    const weft_construct *parts = old->detail.construct;
    exit_state *state = &n->states[old->id];
    const weft_inst *body = find_body(n, old);
    state->carried = make_variables(b, &parts->carried);
    put_operands(n, old, state->carried);
    weft_inst *loop = weft_build_open(b, WEFT_OP_LOOP, NULL, 0);
    if (body) {
        weft_leave_if(b, emit_head(n, old, body), loop);
    } else {
        share_variables(n, old);
        weft_leave_if(b, has_any_left(n, &state->escapes[0], weft_value_in(b, state->has_left)), loop);
        take_merges(n, &parts->carried, state->carried);
    }
    emit_from(n, body ? body : parts->regions[0].first);
    weft_build_repeat(b, NULL, 0);
    weft_build_close(b, loop);
    if (body) {
        emit_head(n, old, body);
        put_operands(n, parts->exits.items[0], state->results);
    }
}

/* Returns whether what follows the construct has been emitted too. */
static bool emit_construct(restructurer *n, const weft_inst *old) {
    const weft_construct *parts = old->detail.construct;
    exit_state *state = &n->states[old->id];
    state->has_left = weft_new_variable(&n->r.build, WEFT_BOOL);
    state->results = make_variables(&n->r.build, &parts->results);
    if (old->op == WEFT_OP_LOOP)
        emit_loop(n, old);
    else if (old->op == WEFT_OP_BLOCK)
        emit_from(n, parts->regions[0].first);
    else if (emit_if(n, old))
        return true;
    weft_inst *has_escaped = has_any_left(n, &state->escapes[1], has_any_left(n, &state->escapes[0], NULL));
    if (has_escaped)
        emit_guarded_rest(n, old, has_escaped);
    else
        take_merges(n, &parts->results, state->results);
    return has_escaped;
}

static void emit_from(restructurer *n, const weft_inst *inst) {
    weft_builder *b = &n->r.build;
    weft_job_descend(b->job, (weft_span){0});
    for (; inst; inst = inst->next) {
        if (inst->op == WEFT_OP_REPEAT) {
            put_operands(n, inst, n->states[inst->detail.target->id].carried);
        } else if (inst->op == WEFT_OP_EXIT) {
            put_operands(n, inst, n->states[inst->detail.target->id].results);
            weft_put_in(b, n->states[inst->detail.target->id].has_left, weft_true(b));
        } else if (!weft_is(inst, WEFT_CONSTRUCT)) {
            n->r.map[inst->id] = weft_rewrite_copy(&n->r, inst);
        } else if (emit_construct(n, inst)) {
            break;
        }
    }
    weft_job_ascend(b->job);
}

weft_func *weft_make_single_exits(weft_job *job, const weft_func *fn) {
    restructurer n = {{.build = weft_start_with_variables(job, fn),
                       .map = WEFT_NEW_ARRAY(job, weft_inst *, fn->insts.count)},
                      WEFT_NEW_ARRAY(job, exit_state, fn->insts.count)};
    find_escapes(job, fn, n.states);
    for (uint32_t id = 0; id < fn->insts.count; id++)
        if (weft_is(fn->insts.items[id], WEFT_LEAF))
            n.r.map[id] = weft_rewrite_copy(&n.r, fn->insts.items[id]);
    emit_from(&n, fn->body.first);
    return weft_finish_with_variables(&n.r.build);
}
