/* Finds the functions, macros and variables that a GLSL text declares. Both sides of an `#if` are read. */
#include "base/memory.h"
#include "front/glsl/glsl.h"

#define SHAPES(scalar, name, prefix)                                                    \
    {name, scalar, 1, 1}, {prefix "vec2", scalar, 2, 1}, {prefix "vec3", scalar, 3, 1}, \
        {prefix "vec4", scalar, 4, 1}
#define MATRICES(n)                            \
    {"mat" #n, WEFT_GLSL_FLOAT, n, n}, {       \
        "mat" #n "x" #n, WEFT_GLSL_FLOAT, n, n \
    }

static const weft_glsl_shape shapes[] = {SHAPES(WEFT_GLSL_FLOAT, "float", ""),
                                         SHAPES(WEFT_GLSL_INT, "int", "i"),
                                         SHAPES(WEFT_GLSL_UINT, "uint", "u"),
                                         SHAPES(WEFT_GLSL_BOOL, "bool", "b"),
                                         MATRICES(2),
                                         MATRICES(3),
                                         MATRICES(4),
                                         {"void", WEFT_GLSL_FLOAT, 0, 1}};

const weft_glsl_shape *weft_glsl_find_shape(const char *type) {
    for (size_t i = 0; i < WEFT_COUNT_OF(shapes); i++)
        if (strcmp(shapes[i].name, type) == 0)
            return &shapes[i];
    return NULL;
}

typedef weft_glsl_token token;

typedef struct scanner {
    weft_job *job;
    weft_glsl_text *text;
} scanner;

static void note(const scanner *s, weft_map *names, const token *name, const token *meaning) {
    *weft_map_slot(s->job, names, name->text, strlen(name->text)) = (void *)meaning->text;
}

static weft_span span_of(const scanner *s, const token *at) {
    return (weft_span){s->text->source, at->start, at->start + (uint32_t)strlen(at->text)};
}

/* Returns the first of `signs` from here that is outside any further brackets, or else the end of the
 * text. */
static token *find_sign(token *at, const char *signs) {
    for (int depth = 0; at->text[0]; at++) {
        if (at->is_in_directive)
            continue;
        if (depth <= 0 && strchr(signs, at->text[0]))
            break;
        depth += (strchr("([{", at->text[0]) != NULL) - (strchr(")]}", at->text[0]) != NULL);
    }
    return at;
}

static token *after(token *at) {
    return at->text[0] ? at + 1 : at;
}

static bool continues_directive(const token *at) {
    return at->is_in_directive && !at->starts_directive;
}

static void scan_macro(const scanner *s, const token *name) {
    note(s, &s->text->exported, name, name);
    if (!continues_directive(name + 1))
        return;
    if (name[1].is_name && !continues_directive(name + 2))
        note(s, &s->text->type_aliases, name, name + 1);
    if (!weft_glsl_is(name + 1, "(") || name[1].follows_space)
        return;
    weft_glsl_signature_type number = {.type = "float", .span = span_of(s, name)};
    weft_glsl_function macro = {.name = name->text, .result = number};
    for (const token *at = name + 2; continues_directive(at) && !weft_glsl_is(at, ")"); at++)
        if (at->is_name)
            WEFT_PUSH(s->job, macro.parameters, number);
    WEFT_PUSH(s->job, s->text->functions, macro);
}

static weft_glsl_signature_type read_parameter(const scanner *s, const token *first, const token *end) {
    weft_glsl_signature_type parameter = {.span = span_of(s, first)};
    for (const token *at = first; at < end; at++) {
        if (weft_glsl_is_among(at->text, "out inout "))
            parameter.unsupported = weft_job_format(s->job, "an `%s` parameter", at->text);
        else if (weft_glsl_is(at, "["))
            parameter.unsupported = "an array";
        else if (!parameter.type && !at->is_in_directive && !weft_glsl_is_among(at->text, "const in "))
            parameter.type = at->text;
    }
    return parameter;
}

static void scan_function(const scanner *s, token *name) {
    weft_glsl_function function = {.name = name->text,
                                   .result = {.type = name[-1].text, .span = span_of(s, name)}};
    function.result.unsupported = weft_glsl_is(name - 1, "]") ? "an array" : NULL;
    for (token *before = name + 1; before->text[0] && !weft_glsl_is(before, ")");) {
        token *end = find_sign(before + 1, ",)");
        weft_glsl_signature_type parameter = read_parameter(s, before + 1, end);
        if (parameter.type && strcmp(parameter.type, "void") != 0)
            WEFT_PUSH(s->job, function.parameters, parameter);
        before = end;
    }
    note(s, &s->text->exported, name, name);
    note(s, &s->text->declared, name, name);
    WEFT_PUSH(s->job, s->text->functions, function);
}

/* Returns the variables of a declaration that starts at `type`, and notes them as declared. Returns none if
 * this is not a declaration. */
static weft_glsl_declaration read_declaration(const scanner *s, token *type) {
    weft_glsl_declaration declaration = {.type = type};
    for (token *before = type; type->is_name && (before == type || weft_glsl_is(before, ","));) {
        token *name = before + 1;
        if (!name->is_name || !weft_glsl_is_among(name[1].text, "= , ; [ "))
            return (weft_glsl_declaration){0};
        token *equals = find_sign(name, "=,;");
        before = find_sign(equals, ",;");
        note(s, &s->text->declared, name, name);
        WEFT_PUSH(s->job, declaration.variables, (weft_glsl_variable){name, equals, before});
    }
    return declaration;
}

static void scan_names(const scanner *s) {
    for (token *at = s->text->tokens.items; at->text[0]; at++) {
        if (at->starts_directive && weft_glsl_is(at + 1, "define") && at[2].is_name)
            scan_macro(s, at + 2);
        if (!at->is_name || !at[1].is_name || at->is_in_directive ||
            weft_glsl_is_among(at->text, "return else do case const in out inout uniform "))
            continue;
        note(s, &s->text->declared, at + 1, at + 1);
        read_declaration(s, at);
    }
}

/* Marks the local variables that have no initial value. WebGL starts every variable at zero, and code that
 * was written for it relies on that. */
static void scan_body(const scanner *s, token *open, const token *close) {
    for (token *at = open + 1; at < close; at++) {
        if (weft_glsl_is(at, "struct") && !at->is_in_directive)
            at = find_sign(after(find_sign(at, "{")), "}");
        else if (at->is_name && at[1].is_name && !at->is_in_directive && weft_glsl_find_shape(at->text)) {
            weft_glsl_declaration locals = read_declaration(s, at);
            for (uint32_t i = 0; i < locals.variables.count; i++)
                if (locals.variables.items[i].end == locals.variables.items[i].name + 1)
                    at[locals.variables.items[i].name - at].zeroed_type = at->text;
        }
    }
}

/* Returns whether a declaration can be parted from its initial values. It cannot if an array takes its size
 * from its value, or if it contains a preprocessor directive. */
static bool can_be_split(const token *first, const token *end) {
    for (const token *at = first; at < end; at++)
        if (at->is_in_directive || (at->is_name && weft_glsl_is(at + 1, "[") && weft_glsl_is(at + 2, "]") &&
                                    !weft_glsl_is(at + 3, "(")))
            return false;
    return end->text[0];
}

static void scan_globals(const scanner *s, token *first, const token *end) {
    if (weft_glsl_is(first, "struct"))
        note(s, &s->text->exported, first + 1, first + 1);
    bool is_constant = weft_glsl_is(first, "const");
    weft_glsl_declaration declaration = read_declaration(s, first + is_constant);
    for (uint32_t i = 0; i < declaration.variables.count; i++)
        note(s, &s->text->exported, declaration.variables.items[i].name, first);
    if (declaration.variables.count && !is_constant && can_be_split(first, end))
        WEFT_PUSH(s->job, s->text->globals, declaration);
}

/* Returns the name of the function whose body starts at `open`, or NULL. */
static token *function_before(const token *first, token *open) {
    token *at = open;
    while (at > first && (at == open || at->is_in_directive))
        at--;
    if (!weft_glsl_is(open, "{") || !weft_glsl_is(at, ")"))
        return NULL;
    for (int depth = 0; at > first + 1; at--) {
        depth += weft_glsl_is(at, ")") - weft_glsl_is(at, "(");
        if (depth == 0)
            return at[-1].is_name ? at - 1 : NULL;
    }
    return NULL;
}

/* Scans the definition or the declaration that starts here, and returns the token after it. */
static token *scan_item(const scanner *s, token *first) {
    token *end = find_sign(first, "{;");
    token *name = function_before(first, end);
    if (!name) {
        end = find_sign(end, ";");
        scan_globals(s, first, end);
        return after(end);
    }
    token *close = find_sign(end + 1, "}");
    scan_function(s, name);
    scan_body(s, end, close);
    return after(close);
}

const weft_glsl_text *weft_glsl_read_declarations(weft_job *job, const weft_source *source) {
    scanner s = {job, WEFT_NEW(job, weft_glsl_text)};
    *s.text = (weft_glsl_text){.source = source, .tokens = weft_glsl_tokenize(job, source)};
    scan_names(&s);
    for (token *at = s.text->tokens.items; at->text[0];)
        at = at->is_in_directive ? at + 1 : scan_item(&s, at);
    return s.text;
}

bool weft_glsl_defines_function(const weft_glsl_text *text, const char *name) {
    for (uint32_t i = 0; weft_glsl_look_up(&text->exported, name) && i < text->functions.count; i++)
        if (strcmp(text->functions.items[i].name, name) == 0)
            return true;
    return false;
}
