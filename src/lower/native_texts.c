/* Decides which of the user's GLSL texts go into the shader, and in what order. */
#include "base/limits.h"
#include "base/text.h"
#include "lower/native.h"

/* FIRST_LINE is past any line of generated code. */
enum { FIRST_LINE = 2000000, MAX_ALIAS_STEPS = 8 };

typedef struct weft_glsl_index {
    weft_glsl_texts texts; /* each different text, in the order that they were added */
    weft_map by_entry;     /* the same texts, by the name that each was added under */
} glsl_index;

static const weft_glsl_text *read_once(weft_job *job, glsl_index *all, const weft_source *source) {
    if (strlen(source->text) > WEFT_MAX_SOURCE_BYTES)
        weft_job_fail(job, WEFT_ERROR_LIMIT, WEFT_NO_SPAN, "A GLSL text is longer than the limit of %d bytes",
                      WEFT_MAX_SOURCE_BYTES);
    for (uint32_t i = 0; i < all->texts.count; i++)
        if (strcmp(all->texts.items[i]->source->text, source->text) == 0 &&
            (!weft_is_injected(source) || weft_is_injected(all->texts.items[i]->source)))
            return all->texts.items[i];
    WEFT_PUSH(job, all->texts, weft_glsl_read_declarations(job, source));
    return all->texts.items[all->texts.count - 1];
}

static bool is_replaced(const weft_request *request, uint32_t index) {
    for (uint32_t i = index + 1; i < request->function_count; i++)
        if (strcmp(request->functions[i].name, request->functions[index].name) == 0)
            return true;
    return false;
}

static const glsl_index *index_of_texts(weft_lowerer *l) {
    if (l->inference->glsl_index)
        return l->inference->glsl_index;
    glsl_index *all = WEFT_NEW(l->job, glsl_index);
    const weft_request *request = l->request;
    for (uint32_t i = 0; i < request->function_count; i++)
        if (weft_is_injected(&request->functions[i]))
            read_once(l->job, all, &request->functions[i]);
    for (uint32_t i = 0; i < request->function_count; i++) {
        const weft_source *source = &request->functions[i];
        if (source->flags & WEFT_FUNCTION_GLSL && !weft_is_injected(source) && !is_replaced(request, i)) {
            const weft_glsl_text *text = read_once(l->job, all, source);
            *weft_map_slot(l->job, &all->by_entry, source->name, strlen(source->name)) = (void *)text;
        }
    }
    return l->inference->glsl_index = all;
}

static const weft_glsl_text *find_text(weft_lowerer *l, const char *name, weft_glsl_test *has) {
    const glsl_index *all = index_of_texts(l);
    const weft_glsl_text *own = weft_glsl_look_up(&all->by_entry, name);
    if (own && has(own, name))
        return own;
    for (uint32_t i = all->texts.count; i-- > 0;)
        if (has(all->texts.items[i], name))
            return all->texts.items[i];
    return NULL;
}

const weft_glsl_text *weft_find_native_text(weft_lowerer *l, const char *name) {
    return find_text(l, name, weft_glsl_defines_function);
}

const weft_glsl_shape *weft_resolve_native_type(weft_lowerer *l, const weft_glsl_text *text,
                                                const char *type) {
    for (int i = 0; type && i < MAX_ALIAS_STEPS; i++) {
        const weft_glsl_text *owner =
            weft_glsl_exports(text, type) ? text : find_text(l, type, weft_glsl_exports);
        if (!owner)
            return weft_glsl_find_shape(type);
        type = weft_glsl_look_up(&owner->type_aliases, type);
    }
    return NULL;
}

typedef struct gathering {
    weft_lowerer *l;
    weft_glsl_texts met;    /* the texts visited, including those that still wait for their dependencies */
    weft_glsl_texts placed; /* the finished texts, in the shader's order */
} gathering;

static uint32_t position_of(const weft_glsl_texts *texts, const weft_glsl_text *text) {
    uint32_t at = 0;
    while (at < texts->count && texts->items[at] != text)
        at++;
    return at;
}

/* Returns whether another text may define this name. A function may be declared here by no more than a
 * prototype. */
static bool may_come_from_elsewhere(const weft_glsl_text *text, const weft_glsl_token *at) {
    bool is_member = at > text->tokens.items && weft_glsl_is(at - 1, ".");
    return at->is_name && !is_member && (weft_glsl_is(at + 1, "(") || !weft_glsl_declares(text, at->text));
}

static void place(gathering *g, const weft_glsl_text *text) {
    weft_job *job = g->l->job;
    if (position_of(&g->met, text) < g->met.count)
        return;
    WEFT_PUSH(job, g->met, text);
    weft_job_descend(job, WEFT_NO_SPAN);
    for (const weft_glsl_token *at = text->tokens.items; at->text[0]; at++) {
        /* Injected text stays first, so it can only call later functions through a prototype. */
        bool is_wanted = !weft_is_injected(text->source) && may_come_from_elsewhere(text, at) &&
                         !weft_glsl_any(&g->met, at->text, weft_glsl_exports);
        const weft_glsl_text *other = is_wanted ? find_text(g->l, at->text, weft_glsl_exports) : NULL;
        if (other)
            place(g, other);
    }
    weft_job_ascend(job);
    WEFT_PUSH(job, g->placed, text);
}

static bool mentions(const weft_glsl_text *text, const char *name) {
    for (const weft_glsl_token *at = text->tokens.items; at->text[0]; at++)
        if (weft_glsl_is(at, name))
            return true;
    return false;
}

/* In gpu.js's shaders the number or boolean `this.constants.n` is `constants_n`. */
static void declare_constants(weft_lowerer *l, const weft_glsl_texts *texts, weft_text *code) {
    const weft_input *constants = &l->request->constants;
    for (uint32_t i = 0; i < constants->count; i++) {
        const weft_input *constant = &constants->items[i];
        const char *name = weft_job_format(l->job, "constants_%s", constant->name);
        double number = 0;
        if ((constant->kind != WEFT_NUMBER && constant->kind != WEFT_BOOLEAN) ||
            !weft_glsl_any(texts, name, mentions) || weft_glsl_any(texts, name, weft_glsl_exports) ||
            !weft_specialize_number(l, weft_param_value(l, constant->index), &number))
            continue;
        uint32_t bits = 0;
        memcpy(&bits, &(float){(float)number}, sizeof bits);
        const char *type = constant->kind == WEFT_BOOLEAN ? "bool" : "float";
        weft_text_append(code, "const %s %s = %s(uintBitsToFloat(%uu));\n", type, name, type, bits);
    }
}

static weft_glsl_texts choose_texts(weft_lowerer *l) {
    gathering g = {.l = l};
    const weft_glsl_texts *all = &index_of_texts(l)->texts;
    for (uint32_t i = 0; i < all->count; i++)
        if (weft_is_injected(all->items[i]->source))
            place(&g, all->items[i]);
    for (uint32_t i = 0; i < l->native_uses.count; i++)
        place(&g, l->native_uses.items[i].text);
    return g.placed;
}

void weft_gather_native_code(weft_lowerer *l) {
    weft_func *fn = l->build.fn;
    if (fn->natives.count == 0)
        return;
    weft_glsl_texts texts = choose_texts(l);
    weft_glsl_dialect dialect = weft_glsl_find_dialect(l->job, &texts, WEFT_NATIVE_PREFIX);
    weft_text preamble = {.job = l->job};
    weft_text_append(&preamble, "%s", dialect.preamble);
    declare_constants(l, &texts, &preamble);
    weft_native_code *code = &fn->native_code;
    code->preamble = preamble.bytes;
    for (uint32_t i = 0, line = FIRST_LINE; i < texts.count; i++) {
        const weft_glsl_text *text = texts.items[i];
        WEFT_PUSH(l->job, code->texts,
                  (weft_native_text){text->source,
                                     weft_glsl_translate(l->job, text, &dialect, line, &code->start_count),
                                     line});
        line += text->tokens.items[text->tokens.count - 1].line + 1;
    }
    for (uint32_t i = 0; i < fn->natives.count; i++) {
        fn->natives.items[i].name = weft_glsl_spell(&dialect, l->native_uses.items[i].function->name);
        fn->natives.items[i].text = position_of(&texts, l->native_uses.items[i].text);
    }
}
