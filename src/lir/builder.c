/* Adds instructions to an LIR function, folding and sharing them as it goes. */
#include "lir/builder.h"

#include <assert.h>
#include <string.h>

#include "lir/fold.h"
#include "lir/schedule.h"

#define OPERANDS(...) \
    (weft_lir_value *[]){__VA_ARGS__}, sizeof((weft_lir_value *[]){__VA_ARGS__}) / sizeof(weft_lir_value *)

static const weft_lir_detail NO_DETAIL = {0};

enum { MAX_SHARED_OPERANDS = 3 };

/* What two pure instructions have in common if they compute the same value. It has no padding. */
typedef struct sharing_key {
    uint8_t op, flags;
    weft_lir_type type;
    uint32_t operands[MAX_SHARED_OPERANDS];
    weft_lir_detail detail;
} sharing_key;

/* A detail whose member is narrower than the union must have zeros in the rest, since it is hashed whole. */
static weft_lir_detail small_detail(uint32_t number) {
    weft_lir_detail detail = NO_DETAIL;
    detail.index = number;
    return detail;
}

static weft_lir_value *append(weft_lir_function *fn, weft_lir_op op, weft_lir_type type, unsigned flags,
                              weft_lir_detail detail, weft_lir_value *const *operands, uint32_t count) {
    weft_job *job = fn->module->job;
    weft_lir_value *value = weft_job_allocate(job, 1, sizeof *value + count * sizeof(weft_lir_value *));
    *value =
        (weft_lir_value){op, type, (uint8_t)flags, false, 0, fn->values.count, count, detail, .function = fn};
    for (uint32_t i = 0; i < count; i++)
        value->operands[i] = operands[i];
    value->region = weft_lir_has(value, WEFT_LIR_IS_LEAF) ? NULL : fn->current;
    WEFT_PUSH(job, fn->values, value);
    return value;
}

static bool is_visible(const weft_lir_function *fn, const weft_lir_value *value) {
    if (!value->region || value->region == &fn->prologue)
        return true;
    return value->region->is_open && fn->current != &fn->prologue;
}

static bool is_shareable(weft_lir_op op, unsigned flags, weft_lir_detail detail) {
    return weft_lir_ops[op].properties & WEFT_LIR_IS_PURE || flags & WEFT_LIR_READ_ONLY ||
           (op == WEFT_LIR_CALL && detail.callee->linkage == WEFT_LIR_PURE);
}

/* While a loop is being built, its second region collects what is hoisted to just before it. */
static weft_lir_region *preheader_of(const weft_lir_value *loop) {
    return &loop->detail.regions[1];
}

/* Moves a new pure value out of every loop in which none of its operands changes. Nothing traps, so it may be
 * computed where it was not asked for. */
static void hoist(weft_lir_value *value) {
    uint32_t depth = value->region->hoist_limit;
    for (uint32_t i = 0; i < value->operand_count; i++)
        depth =
            weft_lir_loop_depth(value->operands[i]) > depth ? weft_lir_loop_depth(value->operands[i]) : depth;
    if (depth < value->region->loop_depth)
        value->region = preheader_of(value->function->open_loops.items[depth]);
}

/* If every lane of an instruction computes the same, returns the splat of one scalar that does; or else NULL.
 */
static weft_lir_value *compute_once(weft_lir_function *fn, weft_lir_op op, weft_lir_type type,
                                    weft_lir_detail detail, weft_lir_value *const *operands, uint32_t count) {
    weft_lir_value *scalars[MAX_SHARED_OPERANDS];
    if (op < WEFT_LIR_ADD || op > WEFT_LIR_BITCAST || !weft_lir_is_vector(type))
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        weft_lir_value *operand = operands[i];
        if (operand->op == WEFT_LIR_CONST)
            scalars[i] = weft_lir_build(fn, WEFT_LIR_CONST, weft_lir_element(operand->type), 0,
                                        operand->detail, NULL, 0);
        else if (operand->op == WEFT_LIR_SPLAT)
            scalars[i] = operand->operands[0];
        else
            return NULL;
    }
    return weft_lir_splat(weft_lir_build(fn, op, weft_lir_element(type), 0, detail, scalars, count),
                          weft_lir_lanes(type));
}

weft_lir_value *weft_lir_build(weft_lir_function *fn, weft_lir_op op, weft_lir_type type, unsigned flags,
                               weft_lir_detail detail, weft_lir_value *const *operands, uint32_t count) {
    if (!is_shareable(op, flags, detail) || count > MAX_SHARED_OPERANDS)
        return append(fn, op, type, flags, detail, operands, count);
    weft_lir_folded folded = count ? weft_lir_fold(op, type, operands) : (weft_lir_folded){0};
    if (folded.value || folded.is_integer)
        return folded.value ? folded.value : weft_lir_integer(fn, type, folded.integer);
    bool optimizes = fn->module->target.lacks_optimizer;
    weft_lir_value *uniform = optimizes ? compute_once(fn, op, type, detail, operands, count) : NULL;
    if (uniform)
        return uniform;
    sharing_key key = {(uint8_t)op, (uint8_t)flags, type, {0}, detail};
    for (uint32_t i = 0; i < count; i++)
        key.operands[i] = operands[i]->id + 1;
    void **known = weft_map_slot(fn->module->job, &fn->shared, &key, sizeof key);
    if (*known && is_visible(fn, *known))
        return *known;
    weft_lir_value *made = *known = append(fn, op, type, flags, detail, operands, count);
    if (optimizes && made->region && op != WEFT_LIR_LOAD)
        hoist(made);
    return made;
}

/* ---- Modules and functions ---- */

weft_lir_module *weft_lir_new_module(weft_job *job, weft_lir_target target) {
    weft_lir_module *module = WEFT_NEW(job, weft_lir_module);
    *module = (weft_lir_module){.job = job, .target = target};
    return module;
}

weft_lir_function *weft_lir_new_function(weft_lir_module *module, const char *name,
                                         weft_lir_linkage linkage) {
    weft_lir_function *fn = WEFT_NEW(module->job, weft_lir_function);
    *fn = (weft_lir_function){
        module, name, module->functions.count, linkage, .body.is_open = true, .current = &fn->body};
    WEFT_PUSH(module->job, module->functions, fn);
    return fn;
}

weft_lir_value *weft_lir_new_argument(weft_lir_function *fn, weft_lir_type type) {
    weft_lir_value *argument =
        append(fn, WEFT_LIR_ARGUMENT, type, 0, small_detail(fn->arguments.count), NULL, 0);
    WEFT_PUSH(fn->module->job, fn->arguments, argument);
    return argument;
}

/* Puts what was hoisted from a loop in front of it. The loop is first in its region so far. */
static void place_preheader(weft_lir_value *loop) {
    weft_lir_value **end = &preheader_of(loop)->first;
    while (*end)
        end = &(*end)->next;
    *end = loop;
    loop->region->first = preheader_of(loop)->first;
}

/* An operand comes before its user, so one pass backwards finds all that is live, and links it into its
 * region. */
void weft_lir_finish(weft_lir_function *fn) {
    assert(fn->current == &fn->body);
    for (uint32_t id = fn->values.count; id-- > 0;) {
        weft_lir_value *value = fn->values.items[id];
        value->is_live |= weft_lir_has(value, WEFT_LIR_IS_EFFECT) ||
                          (value->op == WEFT_LIR_CALL && value->detail.callee->linkage != WEFT_LIR_PURE);
        for (uint32_t i = 0; value->is_live && i < value->operand_count; i++)
            value->operands[i]->is_live = true;
        if (value->is_live && value->region) {
            value->next = value->region->first;
            value->region->first = value;
        }
        if (value->op == WEFT_LIR_LOOP && value->region)
            place_preheader(value);
    }
    if (fn->module->target.keeps_order)
        weft_lir_schedule(fn);
}

static weft_lir_function *find_function(const weft_lir_module *module, const char *name) {
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (strcmp(module->functions.items[i]->name, name) == 0)
            return module->functions.items[i];
    return NULL;
}

weft_lir_value *weft_lir_outline(const char *name, weft_lir_linkage linkage, weft_lir_value *const *arguments,
                                 uint32_t count, weft_lir_body_builder *build, const void *context) {
    weft_lir_function *caller = arguments[0]->function;
    weft_job *job = caller->module->job;
    name = weft_job_format(job, "%s.%s", name, weft_lir_type_name(job, arguments[0]->type));
    weft_lir_function *callee = find_function(caller->module, name);
    if (!callee) {
        callee = weft_lir_new_function(caller->module, name, linkage);
        for (uint32_t i = 0; i < count; i++)
            weft_lir_new_argument(callee, arguments[i]->type);
        weft_lir_return(callee, build(callee->arguments.items, context));
        weft_lir_finish(callee);
    }
    weft_lir_detail detail = NO_DETAIL;
    detail.callee = callee;
    return weft_lir_build(caller, WEFT_LIR_CALL, callee->result, 0, detail, arguments, count);
}

/* ---- Leaves ---- */

weft_lir_value *weft_lir_integer(weft_lir_function *fn, weft_lir_type type, int64_t number) {
    weft_lir_detail detail = {.integer = weft_lir_wrap(type, (uint64_t)number)};
    return weft_lir_build(fn, WEFT_LIR_CONST, type, 0, detail, NULL, 0);
}

weft_lir_value *weft_lir_constant(weft_lir_function *fn, weft_lir_type type, double number) {
    if (!weft_lir_is_float(type))
        return weft_lir_integer(fn, type, (int64_t)number);
    weft_lir_detail detail = {.real =
                                  weft_lir_element(type) == WEFT_LIR_F32 ? (double)(float)number : number};
    return weft_lir_build(fn, WEFT_LIR_CONST, type, 0, detail, NULL, 0);
}

weft_lir_value *weft_lir_like(const weft_lir_value *model, double number) {
    return weft_lir_constant(model->function, model->type, number);
}

weft_lir_value *weft_lir_ramp(weft_lir_function *fn, weft_lir_type type, int64_t first, int64_t step) {
    if (step == 0)
        return weft_lir_integer(fn, type, first);
    weft_lir_detail detail = {.ramp = {(int32_t)first, (int32_t)step}};
    return weft_lir_build(fn, WEFT_LIR_RAMP, type, 0, detail, NULL, 0);
}

weft_lir_value *weft_lir_table(weft_lir_function *fn, weft_lir_type element, const double *numbers,
                               uint32_t length) {
    weft_lir_module *module = fn->module;
    weft_lir_detail detail = NO_DETAIL;
    for (uint32_t i = 0; !detail.data && i < module->data.count; i++) {
        const weft_lir_data *data = module->data.items[i];
        if (data->numbers == numbers && data->element == element && data->length == length)
            detail.data = data;
    }
    if (!detail.data) {
        weft_lir_data *data = WEFT_NEW(module->job, weft_lir_data);
        *data = (weft_lir_data){element, module->data.count, length, numbers};
        WEFT_PUSH(module->job, module->data, data);
        detail.data = data;
    }
    return weft_lir_build(fn, WEFT_LIR_DATA, WEFT_LIR_PTR, 0, detail, NULL, 0);
}

weft_lir_value *weft_lir_stack(weft_lir_function *fn, weft_lir_type type, uint32_t count) {
    return append(fn, WEFT_LIR_STACK, WEFT_LIR_PTR, 0, (weft_lir_detail){.stack = {type, count}}, NULL, 0);
}

/* ---- Arithmetic ---- */

weft_lir_value *weft_lir_unary(weft_lir_op op, weft_lir_value *a) {
    return weft_lir_build(a->function, op, a->type, 0, NO_DETAIL, &a, 1);
}

weft_lir_value *weft_lir_flagged(weft_lir_op op, unsigned flags, weft_lir_value *a, weft_lir_value *b) {
    unsigned properties = weft_lir_ops[op].properties;
    if (properties & WEFT_LIR_COMMUTES && a->op == WEFT_LIR_CONST && b->op != WEFT_LIR_CONST)
        return weft_lir_flagged(op, flags, b, a);
    weft_lir_type type =
        properties & WEFT_LIR_COMPARES ? weft_lir_vector(WEFT_LIR_BOOL, weft_lir_lanes(a->type)) : a->type;
    return weft_lir_build(a->function, op, type, flags, NO_DETAIL, OPERANDS(a, b));
}

weft_lir_value *weft_lir_binary(weft_lir_op op, weft_lir_value *a, weft_lir_value *b) {
    return weft_lir_flagged(op, 0, a, b);
}

weft_lir_value *weft_lir_with(weft_lir_op op, weft_lir_value *a, double number) {
    return weft_lir_binary(op, a, weft_lir_like(a, number));
}

weft_lir_value *weft_lir_fma(weft_lir_value *a, weft_lir_value *b, weft_lir_value *c) {
    return weft_lir_build(a->function, WEFT_LIR_FMA, a->type, 0, NO_DETAIL, OPERANDS(a, b, c));
}

weft_lir_value *weft_lir_select(weft_lir_value *condition, weft_lir_value *yes, weft_lir_value *no) {
    return weft_lir_build(yes->function, WEFT_LIR_SELECT, yes->type, 0, NO_DETAIL,
                          OPERANDS(condition, yes, no));
}

weft_lir_value *weft_lir_library(weft_op function, weft_lir_value *a, weft_lir_value *b) {
    weft_lir_detail detail = NO_DETAIL;
    detail.function = function;
    return weft_lir_build(a->function, WEFT_LIR_LIBRARY, a->type, 0, detail, (weft_lir_value *[]){a, b},
                          b ? 2 : 1);
}

weft_lir_value *weft_lir_cast(weft_lir_op op, weft_lir_value *a, weft_lir_type element) {
    return weft_lir_build(a->function, op, weft_lir_vector(element, weft_lir_lanes(a->type)), 0, NO_DETAIL,
                          &a, 1);
}

/* ---- Lanes ---- */

weft_lir_value *weft_lir_splat(weft_lir_value *scalar, uint32_t lanes) {
    weft_lir_type type = weft_lir_vector(scalar->type, lanes);
    if (scalar->op == WEFT_LIR_CONST)
        return weft_lir_build(scalar->function, WEFT_LIR_CONST, type, 0, scalar->detail, NULL, 0);
    return lanes == 1 ? scalar
                      : weft_lir_build(scalar->function, WEFT_LIR_SPLAT, type, 0, NO_DETAIL, &scalar, 1);
}

weft_lir_value *weft_lir_extract(weft_lir_value *vector, uint32_t lane) {
    return weft_lir_build(vector->function, WEFT_LIR_EXTRACT, weft_lir_element(vector->type), 0,
                          small_detail(lane), &vector, 1);
}

weft_lir_value *weft_lir_insert(weft_lir_value *vector, uint32_t lane, weft_lir_value *scalar) {
    return weft_lir_build(vector->function, WEFT_LIR_INSERT, vector->type, 0, small_detail(lane),
                          OPERANDS(vector, scalar));
}

weft_lir_value *weft_lir_shuffle(weft_lir_value *a, weft_lir_value *b, const uint8_t *lanes, uint32_t count) {
    weft_lir_function *fn = a->function;
    uint32_t width = weft_lir_lanes(a->type);
    weft_lir_value *source = lanes[0] < width ? a : b;
    if (count == 1)
        return weft_lir_extract(source, lanes[0] % width);
    bool is_copy = count == width;
    for (uint32_t i = 0; i < count; i++)
        is_copy &= lanes[i] == (lanes[0] < width ? i : width + i);
    if (is_copy)
        return source;
    /* Equal lists get one address, so that equal shuffles are shared. */
    void **list = weft_map_slot(fn->module->job, &fn->lane_lists, lanes, count);
    *list = *list ? *list : weft_job_copy(fn->module->job, lanes, count, 1);
    weft_lir_detail detail = NO_DETAIL;
    detail.lanes = *list;
    return weft_lir_build(fn, WEFT_LIR_SHUFFLE, weft_lir_vector(a->type, count), 0, detail, OPERANDS(a, b));
}

weft_lir_value *weft_lir_slice(weft_lir_value *a, weft_lir_value *b, uint32_t first, uint32_t step,
                               uint32_t count) {
    uint8_t lanes[WEFT_LIR_MAX_LANES] = {0};
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = (uint8_t)(first + i * step);
    return weft_lir_shuffle(a, b, lanes, count);
}

weft_lir_value *weft_lir_any(weft_lir_value *mask) {
    return weft_lir_build(mask->function, WEFT_LIR_ANY, WEFT_LIR_BOOL, 0, NO_DETAIL, &mask, 1);
}

weft_lir_value *weft_lir_all(weft_lir_value *mask) {
    return weft_lir_build(mask->function, WEFT_LIR_ALL, WEFT_LIR_BOOL, 0, NO_DETAIL, &mask, 1);
}

/* ---- Memory ---- */

/* Adds a memory access whose last operand is its mask. That is left out if it is NULL or true in every lane.
 */
static weft_lir_value *build_masked(weft_lir_op op, weft_lir_type type, unsigned flags, uint32_t detail,
                                    weft_lir_value *const *operands, uint32_t count) {
    const weft_lir_value *mask = operands[count - 1];
    count -= !mask || (mask->op == WEFT_LIR_CONST && mask->detail.integer);
    return weft_lir_build(operands[0]->function, op, type, flags, small_detail(detail), operands, count);
}

static uint32_t alignment_for(const weft_lir_value *address, weft_lir_type type, weft_lir_access access) {
    return access.alignment
               ? access.alignment
               : weft_lir_bytes(type == WEFT_LIR_PTR ? weft_lir_target_of(address)->index : type);
}

weft_lir_value *weft_lir_load(weft_lir_type type, weft_lir_value *address, weft_lir_access access) {
    return build_masked(WEFT_LIR_LOAD, type, access.flags, alignment_for(address, type, access),
                        OPERANDS(address, access.mask));
}

void weft_lir_store(weft_lir_value *address, weft_lir_value *value, weft_lir_access access) {
    build_masked(WEFT_LIR_STORE, WEFT_LIR_VOID, access.flags, alignment_for(address, value->type, access),
                 OPERANDS(address, value, access.mask));
}

weft_lir_value *weft_lir_gather(weft_lir_type element, weft_lir_value *base, weft_lir_value *indices,
                                uint32_t scale, weft_lir_value *mask) {
    return build_masked(WEFT_LIR_GATHER, weft_lir_vector(element, weft_lir_lanes(indices->type)), 0, scale,
                        OPERANDS(base, indices, mask));
}

void weft_lir_scatter(weft_lir_value *base, weft_lir_value *indices, weft_lir_value *values,
                      weft_lir_value *mask) {
    build_masked(WEFT_LIR_SCATTER, WEFT_LIR_VOID, 0, weft_lir_bytes(weft_lir_element(values->type)),
                 OPERANDS(base, indices, values, mask));
}

void weft_lir_clear(weft_lir_value *address, uint32_t bytes) {
    append(address->function, WEFT_LIR_CLEAR, WEFT_LIR_VOID, 0, small_detail(bytes), &address, 1);
}

/* ---- Variables ---- */

const weft_lir_variable *weft_lir_new_variable(weft_lir_function *fn, weft_lir_type type) {
    weft_lir_variable *variable = WEFT_NEW(fn->module->job, weft_lir_variable);
    *variable = (weft_lir_variable){type, fn->variables.count};
    WEFT_PUSH(fn->module->job, fn->variables, variable);
    WEFT_PUSH(fn->module->job, fn->last_sets, NULL);
    return variable;
}

const weft_lir_variable *weft_lir_take_variable(weft_lir_function *fn, weft_lir_type type) {
    for (uint32_t i = fn->spare_variables.count; i-- > 0;) {
        const weft_lir_variable *spare = fn->spare_variables.items[i];
        if (spare->type == type) {
            fn->spare_variables.items[i] = fn->spare_variables.items[--fn->spare_variables.count];
            return spare;
        }
    }
    return weft_lir_new_variable(fn, type);
}

void weft_lir_release_variable(weft_lir_function *fn, const weft_lir_variable *variable) {
    WEFT_PUSH(fn->module->job, fn->spare_variables, variable);
}

/* If the latest SET is sure to have run, and no loop can bring a later one round, its value is the
 * variable's. */
weft_lir_value *weft_lir_get(weft_lir_function *fn, const weft_lir_variable *variable) {
    const weft_lir_value *set = fn->last_sets.items[variable->index];
    if (set && set->region->is_open && set->region->loop_depth == fn->current->loop_depth)
        return set->operands[0];
    return append(fn, WEFT_LIR_GET, variable->type, 0, (weft_lir_detail){.variable = variable}, NULL, 0);
}

void weft_lir_set(const weft_lir_variable *variable, weft_lir_value *value) {
    value->function->last_sets.items[variable->index] = append(
        value->function, WEFT_LIR_SET, WEFT_LIR_VOID, 0, (weft_lir_detail){.variable = variable}, &value, 1);
}

/* ---- Control flow ---- */

static void enter(weft_lir_value *construct, uint32_t which) {
    weft_lir_region *region = construct->function->current = &construct->detail.regions[which];
    region->is_open = true;
}

static weft_lir_value *begin(weft_lir_function *fn, weft_lir_op op, unsigned flags,
                             weft_lir_value *condition) {
    weft_lir_detail detail = {.regions = WEFT_NEW_ARRAY(fn->module->job, weft_lir_region, 2)};
    weft_lir_value *construct = append(fn, op, WEFT_LIR_VOID, flags, detail, &condition, condition != NULL);
    detail.regions[0] = detail.regions[1] =
        (weft_lir_region){NULL, construct, fn->current->loop_depth, fn->current->hoist_limit, false};
    /* Hoisting from a slow path would slow the fast one. */
    if (flags & WEFT_LIR_LIKELY)
        detail.regions[1].hoist_limit = fn->current->loop_depth;
    if (op == WEFT_LIR_LOOP) {
        detail.regions[0].loop_depth++;
        preheader_of(construct)->is_open = true;
        WEFT_PUSH(fn->module->job, fn->open_loops, construct);
    }
    enter(construct, 0);
    return construct;
}

weft_lir_value *weft_lir_begin_block(weft_lir_function *fn) {
    return begin(fn, WEFT_LIR_BLOCK, 0, NULL);
}

weft_lir_value *weft_lir_begin_loop(weft_lir_function *fn) {
    return begin(fn, WEFT_LIR_LOOP, 0, NULL);
}

weft_lir_value *weft_lir_begin_if(weft_lir_value *condition, unsigned flags) {
    return begin(condition->function, WEFT_LIR_IF, flags, condition);
}

void weft_lir_end(const weft_lir_value *construct) {
    weft_lir_function *fn = construct->function;
    assert(fn->current->owner == construct);
    fn->current->is_open = false;
    if (construct->op == WEFT_LIR_LOOP) {
        preheader_of(construct)->is_open = false;
        fn->open_loops.count--;
    }
    fn->current = construct->region;
}

void weft_lir_begin_else(const weft_lir_value *construct) {
    weft_lir_end(construct);
    enter(construct->detail.regions[1].owner, 1);
}

void weft_lir_branch(const weft_lir_value *target, unsigned flags) {
    append(target->function, WEFT_LIR_BRANCH, WEFT_LIR_VOID, flags, (weft_lir_detail){.target = target}, NULL,
           0);
}

void weft_lir_branch_if(const weft_lir_value *target, weft_lir_value *condition) {
    if (condition->op != WEFT_LIR_CONST)
        append(target->function, WEFT_LIR_BRANCH_IF, WEFT_LIR_VOID, 0, (weft_lir_detail){.target = target},
               &condition, 1);
    else if (condition->detail.integer)
        weft_lir_branch(target, 0);
}

void weft_lir_return(weft_lir_function *fn, weft_lir_value *result) {
    fn->result = result ? result->type : WEFT_LIR_VOID;
    append(fn, WEFT_LIR_RETURN, WEFT_LIR_VOID, 0, NO_DETAIL, &result, result != NULL);
}

weft_lir_region *weft_lir_enter_prologue(weft_lir_function *fn) {
    weft_lir_region *interrupted = fn->current;
    fn->current = &fn->prologue;
    return interrupted;
}

void weft_lir_leave_prologue(weft_lir_function *fn, weft_lir_region *interrupted) {
    fn->current = interrupted;
}

weft_lir_paths weft_lir_begin_fast_path(weft_lir_value *condition) {
    return (weft_lir_paths){.construct = weft_lir_begin_if(condition, WEFT_LIR_LIKELY)};
}

void weft_lir_begin_slow_path(weft_lir_paths *paths, weft_lir_value *const *fast, uint32_t count) {
    paths->count = count;
    for (uint32_t i = 0; i < count; i++) {
        paths->variables[i] = weft_lir_take_variable(paths->construct->function, fast[i]->type);
        weft_lir_set(paths->variables[i], fast[i]);
    }
    weft_lir_begin_else(paths->construct);
}

void weft_lir_join_paths(const weft_lir_paths *paths, weft_lir_value **values) {
    weft_lir_function *fn = paths->construct->function;
    for (uint32_t i = 0; i < paths->count; i++)
        weft_lir_set(paths->variables[i], values[i]);
    weft_lir_end(paths->construct);
    for (uint32_t i = 0; i < paths->count; i++) {
        values[i] = weft_lir_get(fn, paths->variables[i]);
        weft_lir_release_variable(fn, paths->variables[i]);
    }
}
