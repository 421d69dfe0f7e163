/* Refuses a name that has no meaning. The message lists every such name in the kernel and in the functions
 * that it reaches, so that one edit mends them all. */
#include <string.h>

#include "base/text.h"
#include "front/walk.h"
#include "lower/native.h"
#include "lower/outer_names.h"

/* A longer list would push the rest out of the message. */
enum { MAX_LIST_BYTES = 300 };

typedef struct search {
    weft_walker walker;
    weft_lowerer *l;
    weft_map seen_names, seen_functions;
    WEFT_VECTOR(const weft_function *) functions; /* those that have been reached, in order */
    weft_text list;
    bool is_cut;
    bool may_be_renamed; /* whether a build tool may have given one of the names its spelling */
} search;

static void list_name(search *s, const char *name) {
    void **seen = weft_map_slot(s->walker.job, &s->seen_names, name, strlen(name));
    if (*seen)
        return;
    *seen = s;
    s->is_cut |= s->list.length + strlen(name) > MAX_LIST_BYTES;
    if (!s->is_cut)
        weft_text_append(&s->list, "%s%s", s->list.length ? ", " : "", name);
}

static void reach_function(search *s, const weft_function *function) {
    void **seen =
        weft_map_slot(s->walker.job, &s->seen_functions, (const void *)&function, sizeof(weft_function *));
    if (*seen)
        return;
    *seen = s;
    WEFT_PUSH(s->walker.job, s->functions, function);
}

static void reach_input(search *s, const weft_input *input) {
    if (input->source)
        reach_function(s, weft_outer_syntax(s->l, input->source));
    for (uint32_t i = 0; i < input->count; i++)
        reach_input(s, &input->items[i]);
}

/* Reaches the added function of this name, and returns whether there is one. */
static bool reach_added(search *s, const char *name) {
    weft_js function;
    if (weft_find_native_text(s->l, name))
        return true;
    if (!weft_read_added_function(s->l, name, &function))
        return false;
    reach_function(s, function.object->shape->function);
    return true;
}

/* Returns whether a node is a NAME that means nothing. If it means a function, that is reached. */
static bool is_unknown(search *s, const weft_node *node) {
    if (node->kind != WEFT_NODE_NAME || node->name.binding)
        return false;
    const char *name = node->name.text;
    const weft_input *outer = weft_find_outer_name(s->l, node);
    if (outer)
        reach_input(s, outer);
    bool is_built_in = strcmp(name, "console") == 0 || strcmp(name, "arguments") == 0 ||
                       (s->l->request->is_graphical && strcmp(name, "color") == 0);
    return !outer && !is_built_in && !reach_added(s, name) && !weft_read_global(s->l, name, &(weft_js){0});
}

/* Returns whether a name is of the sort that build tools give a module: `_lib`, `lib_1` or `import_lib`. */
static bool is_module_name(const char *name) {
    const char *last = strrchr(name, '_');
    return name[0] == '_' || strcmp(name, "exports") == 0 ||
           strncmp(name, "import_", strlen("import_")) == 0 ||
           (last && last[1] && strspn(last + 1, "0123456789") == strlen(last + 1));
}

static bool visit(weft_walker *walker, weft_node *node) {
    search *s = (search *)walker;
    const weft_node *callee = node->kind == WEFT_NODE_CALL ? node->call.callee : NULL;
    if (callee && callee->kind == WEFT_NODE_MEMBER && reach_added(s, callee->member.name) &&
        is_unknown(s, callee->member.operand)) {
        weft_walk_list(walker, &node->call.arguments);
        return false;
    }
    bool is_member = node->kind == WEFT_NODE_MEMBER;
    const weft_node *root = is_member ? node->member.operand : node;
    if (!is_unknown(s, root))
        return true;
    bool is_import = is_member && is_module_name(root->name.text);
    s->may_be_renamed |= is_import || weft_may_be_minified(root);
    list_name(s, is_import ? node->member.name : root->name.text);
    return false;
}

/* Returns the setting that would give each unknown name a meaning, or NULL if no setting would. */
static const char *missing_scope(weft_lowerer *l) {
    search s = {.walker = {.job = l->job, .enter = visit}, .l = l, .list.job = l->job};
    reach_function(&s, l->inference->kernel);
    reach_input(&s, &l->request->constants);
    for (const weft_frame *frame = l->frame; frame && frame->function; frame = frame->caller)
        reach_function(&s, frame->function);
    for (uint32_t i = 0; i < s.functions.count; i++) {
        const weft_function *function = s.functions.items[i];
        weft_walk_list(&s.walker, &function->parameters);
        weft_walk_list(&s.walker, &function->body);
    }
    if (!s.list.length)
        return NULL;
    return weft_job_format(l->job,
                           s.may_be_renamed
                               ? "`scope: () => ({ %s%s })`, with the names that your source has. "
                                 "Only a scope that is a function survives a minifier or a "
                                 "module wrapper"
                               : "`scope: { %s%s }`",
                           s.list.bytes, s.is_cut ? ", ..." : "");
}

static void refuse_if_foreign(weft_lowerer *l, const char *name, weft_span span) {
    if (span.source && span.source->flags & WEFT_FUNCTION_FOREIGN &&
        weft_may_be_minified(&(weft_node){.name.text = name}))
        WEFT_REFUSE(l->job, span,
                    "Identifier is not defined: `%s`. This function may have been minified apart from the "
                    "`scope`, so the name could mean something else there; make the value a parameter, or "
                    "bundle the modules before they are minified and give `scope` as a function",
                    name);
}

void weft_refuse_unknown_name(weft_lowerer *l, const weft_node *name) {
    const char *text = name->name.text;
    if (weft_map_get(&l->constants, text, strlen(text)))
        WEFT_REFUSE(l->job, name->span,
                    "Identifier is not defined: `%s` is a constant; write `this.constants.%s`", text, text);
    refuse_if_foreign(l, text, name->span);
    const char *scope = missing_scope(l);
    WEFT_REFUSE(l->job, name->span,
                "Identifier is not defined: `%s`. A kernel cannot see the variables around it; pass it as an "
                "argument or in `constants`%s%s",
                text, scope ? ", or add to its settings " : "", scope ? scope : "");
}

void weft_refuse_unknown_function(weft_lowerer *l, const char *name, weft_span span) {
    if (weft_is_math_function(name))
        WEFT_REFUSE(l->job, span, "Unknown function `%s`; write `Math.%s`", name, name);
    refuse_if_foreign(l, name, span);
    const char *scope = missing_scope(l);
    WEFT_REFUSE(l->job, span,
                "Unknown function `%s`; declare it inside the kernel, or add it with `addFunction`%s%s", name,
                scope ? ", or add to the kernel's settings " : "", scope ? scope : "");
}
