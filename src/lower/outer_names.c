/* Lowers the values of outer names, and finds the one that a name in the source means. */
#include "lower/outer_names.h"

#include <string.h>

#include "front/front.h"
#include "front/walk.h"

enum { LONGEST_MINIFIED_NAME = 2 };

typedef struct outer_name {
    const weft_input *input;
    weft_js value; /* its value in this attempt, which has no tag until it is lowered */
} outer_name;

typedef struct outer_text {
    weft_function stand_in;        /* a function with no body, which is its value */
    const weft_function *function; /* its syntax, or NULL until that is needed */
} outer_text;

typedef struct weft_outer_names {
    outer_name *items;
    uint32_t count;
    weft_map by_name;
    weft_map texts; /* the outer_text of each source, by its address */
    bool has_dotted_name;
} weft_outer_names;

weft_outer_names *weft_index_outer_names(weft_job *job, weft_request *request) {
    weft_input record = weft_gather_outer_inputs(job, request);
    weft_outer_names *outer = WEFT_NEW(job, weft_outer_names);
    *outer = (weft_outer_names){WEFT_NEW_ARRAY(job, outer_name, record.count), .count = record.count};
    for (uint32_t i = 0; i < record.count; i++) {
        const char *name = record.items[i].name;
        outer->items[i].input = &record.items[i];
        *weft_map_slot(job, &outer->by_name, name, strlen(name)) = &outer->items[i];
        outer->has_dotted_name |= strchr(name, '.') != NULL;
    }
    return outer;
}

/* ---- Finding names ---- */

bool weft_may_be_minified(const weft_node *name) {
    return strcspn(name->name.text, ".") <= LONGEST_MINIFIED_NAME;
}

static outer_name *find(const weft_outer_names *outer, const weft_node *name) {
    const weft_source *source = name->span.source;
    if (source && source->flags & WEFT_FUNCTION_FOREIGN && weft_may_be_minified(name))
        return NULL;
    return weft_map_get(&outer->by_name, name->name.text, strlen(name->name.text));
}

const weft_input *weft_find_outer_name(const weft_lowerer *l, const weft_node *name) {
    const outer_name *found = find(l->inference->outer, name);
    return found ? found->input : NULL;
}

bool weft_read_outer_name(weft_lowerer *l, const weft_node *name, weft_js *value) {
    const outer_name *found = find(l->inference->outer, name);
    if (!found)
        return false;
    if (found->input->kind == WEFT_OPAQUE)
        weft_refuse_opaque(l, found->input->name, name->span);
    if (!found->value.tag)
        WEFT_REFUSE(l->job, name->span, "`%s` is used before its declaration; move the declaration up",
                    name->name.text);
    *value = found->value;
    return true;
}

typedef struct linker {
    weft_walker walker;
    const weft_outer_names *outer;
} linker;

/* Returns the text of `a.b.c` if `a` is declared outside the function, or else NULL. */
static const char *outer_path_of(weft_job *job, const weft_node *node) {
    if (node->kind != WEFT_NODE_MEMBER)
        return node->kind == WEFT_NODE_NAME && !node->name.binding ? node->name.text : NULL;
    const char *owner = outer_path_of(job, node->member.operand);
    return owner ? weft_job_format(job, "%s.%s", owner, node->member.name) : NULL;
}

static void join_path(weft_walker *walker, weft_node *node) {
    const char *path = node->kind == WEFT_NODE_MEMBER ? outer_path_of(walker->job, node) : NULL;
    weft_node joined = {.kind = WEFT_NODE_NAME, .span = node->span, .name.text = path};
    if (path && find(((linker *)walker)->outer, &joined))
        *node = joined;
}

const weft_function *weft_read_linked_function(weft_job *job, const weft_outer_names *outer,
                                               const weft_source *source) {
    const weft_function *function = weft_read_function(job, source);
    if (outer->has_dotted_name) {
        linker paths = {{.job = job, .leave = join_path}, outer};
        weft_walk_list(&paths.walker, &function->parameters);
        weft_walk_list(&paths.walker, &function->body);
    }
    return function;
}

/* ---- Functions and values that are defined by their text ---- */

static outer_text *text_of(weft_lowerer *l, const weft_source *source) {
    void **slot =
        weft_map_slot(l->job, &l->inference->outer->texts, (const void *)&source, sizeof(weft_source *));
    if (!*slot) {
        outer_text *text = WEFT_NEW(l->job, outer_text);
        text->stand_in = (weft_function){.name = source->name, .span.source = source};
        *slot = text;
    }
    return *slot;
}

const weft_function *weft_outer_syntax(weft_lowerer *l, const weft_source *source) {
    outer_text *text = text_of(l, source);
    if (!text->function)
        text->function = weft_read_linked_function(l->job, l->inference->outer, source);
    return text->function;
}

const weft_function *weft_open_function(weft_lowerer *l, const weft_function *function) {
    const weft_source *source = function->span.source;
    bool stands_in =
        source && source->flags & WEFT_OUTER_FUNCTION && function == &text_of(l, source)->stand_in;
    return stands_in ? weft_outer_syntax(l, source) : function;
}

/* All cells share an outer object in JavaScript, but here each has a copy, so none may change it. */
static void freeze(weft_lowerer *l, weft_object *object, weft_span span) {
    weft_shape_kind kind = object->shape->kind;
    if (kind == WEFT_SHAPE_GROWING)
        WEFT_REFUSE(l->job, span,
                    "A list outside the kernel cannot change length; make it with `Array.from({ length: n }, "
                    "(_, i) => ...)`");
    if (kind != WEFT_SHAPE_LIST && kind != WEFT_SHAPE_RECORD)
        return;
    if (!object->may_be_input_copy)
        weft_mark_input_copy(l, object, weft_f64(l, 0),
                             (weft_inst *[]){weft_f64(l, (double)-(--l->last_identity))}, 1);
    object->is_read_only = true;
    for (uint32_t i = 0; object->slots && i < object->shape->length; i++)
        for (weft_object *held = object->slots[i].first; held; held = held->sibling)
            freeze(l, held, span);
}

/* Returns whether the code from instruction `first` on could differ between cells, or has an effect. */
static bool belongs_to_cell(const weft_lowerer *l, uint32_t first) {
    const weft_insts *insts = &l->build.fn->insts;
    for (uint32_t id = first; id < insts->count; id++) {
        const weft_inst *inst = insts->items[id];
        if (inst->op == WEFT_OP_THREAD || inst->op == WEFT_OP_PRINT ||
            (inst->op == WEFT_OP_PARAM && inst->detail.index == WEFT_PARAM_RANDOM_KEY))
            return true;
    }
    return l->has_colored || l->has_scattered;
}

static weft_js evaluate(weft_lowerer *l, const weft_source *source) {
    const weft_function *function = weft_outer_syntax(l, source);
    uint32_t first = l->build.fn->insts.count;
    /* A function that has no caller would return from the kernel. */
    l->frame = WEFT_NEW(l->job, weft_frame);
    weft_js value = weft_inline(l, &(weft_shape){.kind = WEFT_SHAPE_FUNCTION, .function = function},
                                (weft_js_values){0}, function->span);
    l->frame = NULL;
    if (belongs_to_cell(l, first))
        WEFT_REFUSE(l->job, function->body.count ? function->body.items[0]->span : function->span,
                    "`%s` has one value for all cells, so it cannot use `Math.random`, `this.thread` or "
                    "`console`; compute it inside the kernel, or pass it as an argument",
                    source->name);
    if (value.object)
        freeze(l, value.object, function->span);
    return value;
}

weft_js weft_lower_defined_input(weft_lowerer *l, const weft_source *source) {
    if (source->flags & WEFT_OUTER_VALUE)
        return evaluate(l, source);
    return weft_static_value(
        l, (weft_shape){.kind = WEFT_SHAPE_FUNCTION, .function = &text_of(l, source)->stand_in});
}

static void lower_name(weft_lowerer *l, outer_name *name) {
    if (weft_note_opaque(l, name->input))
        return;
    name->value = weft_lower_input(l, name->input);
    name->value.ownership = WEFT_SHARED;
}

static bool is_computed(const weft_input *input) {
    return input->source && input->source->flags & WEFT_OUTER_VALUE;
}

void weft_lower_outer_names(weft_lowerer *l) {
    const weft_outer_names *outer = l->inference->outer;
    for (uint32_t i = 0; i < outer->count; i++)
        outer->items[i].value = (weft_js){0};
    for (uint32_t i = 0; i < outer->count; i++)
        if (!is_computed(outer->items[i].input))
            lower_name(l, &outer->items[i]);
    for (uint32_t i = 0; i < outer->count; i++)
        if (is_computed(outer->items[i].input))
            lower_name(l, &outer->items[i]);
}
