/* The user's GLSL: enough of its outline to call its functions, and to bring it up to ES 3.00. Checking it is
 * left to the driver. */
#ifndef WEFT_FRONT_GLSL_GLSL_H
#define WEFT_FRONT_GLSL_GLSL_H

#include <string.h>

#include "base/map.h"

typedef struct weft_glsl_token {
    const char *text; /* "" for the one that ends the list */
    uint32_t start;   /* in bytes */
    uint32_t line;    /* from 0 */
    bool is_name;
    bool follows_space;
    bool is_in_directive, starts_directive;
    const char *zeroed_type; /* of a local variable that is declared here with no value */
} weft_glsl_token;

typedef WEFT_VECTOR(weft_glsl_token) weft_glsl_tokens;

typedef enum weft_glsl_scalar {
    WEFT_GLSL_FLOAT,
    WEFT_GLSL_INT,
    WEFT_GLSL_UINT,
    WEFT_GLSL_BOOL
} weft_glsl_scalar;

/* A scalar, a vector or a square matrix; `void` has no rows. */
typedef struct weft_glsl_shape {
    const char *name;
    weft_glsl_scalar scalar;
    uint32_t rows, columns;
} weft_glsl_shape;

/* A parameter or a result. */
typedef struct weft_glsl_port {
    const char *type;
    const char *obstacle; /* what it is, if no kernel could use it whatever its type */
    weft_span span;
} weft_glsl_port;

typedef struct weft_glsl_function {
    const char *name;
    weft_glsl_port result;
    WEFT_VECTOR(weft_glsl_port) parameters;
} weft_glsl_function;

/* One of the variables of a declaration. Its value, if it has one, lies between `equals` and `end`. */
typedef struct weft_glsl_variable {
    const weft_glsl_token *name, *equals, *end;
} weft_glsl_variable;

/* A declaration of global variables that can be assigned. */
typedef struct weft_glsl_state {
    const weft_glsl_token *type;
    WEFT_VECTOR(weft_glsl_variable) variables;
} weft_glsl_state;

typedef struct weft_glsl_text {
    const weft_source *source;
    weft_glsl_tokens tokens;
    WEFT_VECTOR(weft_glsl_function)
    functions; /* with a body; a macro with parameters counts, as one of floats */
    WEFT_VECTOR(weft_glsl_state) states;
    weft_map offered;  /* by name: what it defines at the top level */
    weft_map declared; /* by name: all that follows a type, in any scope */
    weft_map synonyms; /* by name: the one word that a macro stands for */
} weft_glsl_text;

typedef WEFT_VECTOR(const weft_glsl_text *) weft_glsl_texts;

static inline bool weft_glsl_is(const weft_glsl_token *token, const char *text) {
    return strcmp(token->text, text) == 0;
}

static inline void *weft_glsl_look_up(const weft_map *names, const char *name) {
    return weft_map_get(names, name, strlen(name));
}

typedef bool weft_glsl_test(const weft_glsl_text *text, const char *name);

static inline bool weft_glsl_offers(const weft_glsl_text *text, const char *name) {
    return weft_glsl_look_up(&text->offered, name);
}

static inline bool weft_glsl_declares(const weft_glsl_text *text, const char *name) {
    return weft_glsl_look_up(&text->declared, name);
}

static inline bool weft_glsl_any(const weft_glsl_texts *texts, const char *name, weft_glsl_test *test) {
    for (uint32_t i = 0; i < texts->count; i++)
        if (test(texts->items[i], name))
            return true;
    return false;
}

/* tokens.c. Leaves out comments, `#version`, `#extension`, `#line`, and all that asks for less than full
 * precision. */
weft_glsl_tokens weft_glsl_tokenize(weft_job *job, const weft_source *source);

/* Whether `word` is one of `words`, each of which is followed by a space. */
bool weft_glsl_is_among(const char *word, const char *words);

/* outline.c. It takes any text, since one that is never used is not checked. */
const weft_glsl_text *weft_glsl_outline(weft_job *job, const weft_source *source);
bool weft_glsl_defines_function(const weft_glsl_text *text, const char *name);
const weft_glsl_shape *weft_glsl_find_shape(const char *type);

/* dialect.c. What texts that share a shader need in order to be ES 3.00. */
typedef struct weft_glsl_dialect {
    weft_map renamed;     /* by name: what to write instead */
    const char *preamble; /* what they take for granted */
} weft_glsl_dialect;

/* `prefix` goes before each name that has to change. */
weft_glsl_dialect weft_glsl_find_dialect(weft_job *job, const weft_glsl_texts *texts, const char *prefix);
const char *weft_glsl_spell(const weft_glsl_dialect *dialect, const char *name);

/* translate.c. The text as ES 3.00, with its lines numbered from `first_line`. Its global variables get their
 * values from functions named weft_start_0 and so on, counted in `start_count`. Each of those that the
 * preprocessor keeps has a macro of its own name. */
const char *weft_glsl_translate(weft_job *job, const weft_glsl_text *text, const weft_glsl_dialect *dialect,
                                uint32_t first_line, uint32_t *start_count);

#endif
