/* The type check. It proves what lowering took for granted: that wherever a variable is read, every path
 * leaves the same kind of thing in it. Each EXPECT is proved and removed, or becomes a run-time check, or
 * else the kernel is refused.
 *
 *   let v = 0; if (c) v = [1, 2]; return v[0];     refused: a number or an array may arrive
 *   let v;     if (c) v = [1, 2]; else v = [3, 4];  accepted, and the tag of v becomes a constant
 *
 * A tag that can have just one value becomes that constant, and so does a test that all its values answer
 * alike, which removes nearly all the tags. */
#include "ir/rewrite.h"
#include "passes/passes.h"

enum {
    NO_SHAPE = 0,
    MANY_SHAPES = -1,
    MISSING = 1 << WEFT_TAG_OUTSIDE | 1 << WEFT_TAG_UNDEFINED | 1 << WEFT_TAG_NULL,
    ALL_SCALARS = (1 << WEFT_TAG_OBJECT) - 1
};

/* The values that an i32 may have, if it is a tag. */
typedef struct tags {
    unsigned scalars; /* a bit for each tag below WEFT_TAG_OBJECT */
    int32_t shape;
} tags;

typedef struct checker {
    weft_rewriter r;
    tags *of_value, *of_local;
} checker;

static bool include(tags *set, tags more) {
    tags old = *set;
    set->scalars |= more.scalars;
    if (more.shape != NO_SHAPE && more.shape != set->shape)
        set->shape = set->shape == NO_SHAPE ? more.shape : MANY_SHAPES;
    return set->scalars != old.scalars || set->shape != old.shape;
}

static tags possible_tags(const checker *c, const weft_inst *inst) {
    tags set = {0};
    if (inst->op == WEFT_OP_CONST && inst->detail.constant.integer >= 0) {
        int32_t tag = (int32_t)inst->detail.constant.integer;
        return tag < WEFT_TAG_OBJECT ? (tags){1U << tag, NO_SHAPE} : (tags){0, tag};
    }
    /* The only i32s in memory are tags, and lowering selects away a failed read. */
    if (inst->op == WEFT_OP_GET)
        return c->of_local[inst->detail.local->index];
    if (inst->op == WEFT_OP_SELECT) {
        include(&set, c->of_value[inst->operands[1]->id]);
        include(&set, c->of_value[inst->operands[2]->id]);
        return set;
    }
    if (!weft_is(inst, WEFT_MERGES))
        return (tags){ALL_SCALARS, MANY_SHAPES};
    for (uint32_t i = 0; i < weft_incoming_count(inst); i++)
        include(&set, c->of_value[weft_incoming(inst, i)->id]);
    return set;
}

static void find_tags(checker *c, const weft_func *fn) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < fn->insts.count; i++) {
            const weft_inst *inst = fn->insts.items[i];
            if (inst->type == WEFT_I32)
                has_changed |= include(&c->of_value[i], possible_tags(c, inst));
            else if (inst->op == WEFT_OP_SET)
                has_changed |=
                    include(&c->of_local[inst->detail.local->index], c->of_value[inst->operands[2]->id]);
        }
    }
}

static void check_assertion(weft_job *job, const weft_assertion *assertion, tags found) {
    bool holds = assertion->tag < WEFT_TAG_OBJECT
                     ? found.shape == NO_SHAPE
                     : !(found.scalars & ~(unsigned)MISSING) &&
                           (found.shape == NO_SHAPE || found.shape == assertion->tag);
    if (holds)
        return;
    WEFT_REFUSE(
        job, assertion->span,
        "%s%s%s may be %s, depending on the way here; give it one shape from the start, such as `[0, 0, 0]` "
        "for a vector",
        assertion->name ? "`" : "", assertion->name ? assertion->name : "This value",
        assertion->name ? "`" : "",
        found.shape == MANY_SHAPES
            ? "arrays of different lengths or dimensions, or objects with different fields"
        : found.scalars & ~(unsigned)MISSING ? "either a number or an array or object"
                                             : "either empty or an array or object");
}

static weft_inst *known_tag(checker *c, const weft_inst *old) {
    tags set = c->of_value[old->id];
    if (set.shape > NO_SHAPE && !set.scalars)
        return weft_build_constant(&c->r.build, WEFT_I32, set.shape);
    if (set.shape == NO_SHAPE && __builtin_popcount(set.scalars) == 1)
        return weft_build_constant(&c->r.build, WEFT_I32, __builtin_ctz(set.scalars));
    return NULL;
}

/* Returns the answer of `tag == constant` or `tag <= constant`, if every possible tag gives it; else NULL. */
static weft_inst *known_answer(checker *c, const weft_inst *test) {
    if (test->operands[0]->type != WEFT_I32 || test->operands[1]->op != WEFT_OP_CONST)
        return NULL;
    tags set = c->of_value[test->operands[0]->id];
    int64_t bound = test->operands[1]->detail.constant.integer;
    if (set.shape == MANY_SHAPES || bound < 0 || bound >= WEFT_TAG_OBJECT)
        return NULL;
    unsigned passing = test->op == WEFT_OP_EQ ? 1U << bound : (2U << bound) - 1;
    bool may_pass = set.scalars & passing, may_fail = set.scalars & ~passing || set.shape != NO_SHAPE;
    return may_pass == may_fail ? NULL : weft_build_constant(&c->r.build, WEFT_BOOL, may_pass);
}

static void check_at_run_time(weft_builder *b, const weft_assertion *assertion, weft_inst *tag, tags found) {
    weft_inst *is_forbidden = weft_build_constant(b, WEFT_BOOL, 0);
    for (int each = 0; each < WEFT_TAG_OBJECT; each++)
        if (found.scalars & assertion->forbidden & 1U << each)
            is_forbidden =
                weft_build_binary(b, WEFT_OP_OR, is_forbidden, weft_build_with(b, WEFT_OP_EQ, tag, each));
    weft_build_failure(b, is_forbidden, (weft_notice){assertion->failure, assertion->span});
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    checker *c = (checker *)r;
    if (old->op == WEFT_OP_EXPECT) {
        const weft_assertion *assertion = old->detail.assertion;
        tags found = c->of_value[old->operands[0]->id];
        if (assertion->failure)
            check_at_run_time(&r->build, assertion, weft_new_operand(r, old, 0), found);
        else
            check_assertion(r->build.job, assertion, found);
        return NULL;
    }
    weft_inst *known =
        old->op == WEFT_OP_EQ || old->op == WEFT_OP_LE ? known_answer(c, old) : known_tag(c, old);
    return known ? known : weft_rewrite_copy(r, old);
}

static void take_values(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                        weft_inst *const *values) {
    (void)old;
    for (uint32_t i = 0; i < merges->count; i++) {
        weft_inst *known = known_tag((checker *)r, merges->items[i]);
        r->map[merges->items[i]->id] = known ? known : values[i];
    }
}

weft_func *weft_check_kinds(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite, .take_values = take_values};
    checker c = {.of_value = WEFT_NEW_ARRAY(job, tags, fn->insts.count),
                 .of_local = WEFT_NEW_ARRAY(job, tags, fn->locals.count)};
    find_tags(&c, fn);
    return weft_rewrite(job, fn, &c.r, &hooks);
}
