/* Reads the GLSL of the user's native functions. It finds enough of the declarations to call the functions,
 * and to translate the text to ES 3.00. Checking the text is left to the driver. */
#ifndef WEFT_FRONT_GLSL_GLSL_H
#define WEFT_FRONT_GLSL_GLSL_H

#include <string.h>

#include "base/map.h"

typedef struct weft_glsl_token {
    const char *text; /* its text, which is empty for the token that ends the list */
    uint32_t start;   /* its offset in bytes */
    uint32_t line;    /* its line, counted from 0 */
    bool is_name;
    bool follows_space;
    bool is_in_directive, starts_directive;
    const char *zeroed_type; /* the type of a local variable that is declared here with no value */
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

/* The type of a function's parameter or result. */
typedef struct weft_glsl_signature_type {
    const char *type;
    const char *unsupported; /* what it is, such as "an array", if no kernel could use it whatever its type */
    weft_span span;
} weft_glsl_signature_type;

typedef struct weft_glsl_function {
    const char *name;
    weft_glsl_signature_type result;
    WEFT_VECTOR(weft_glsl_signature_type) parameters;
} weft_glsl_function;

/* One of the variables of a declaration. Its value, if it has one, lies between `equals` and `end`. */
typedef struct weft_glsl_variable {
    const weft_glsl_token *name, *equals, *end;
} weft_glsl_variable;

/* A declaration of one or more variables. */
typedef struct weft_glsl_declaration {
    const weft_glsl_token *type;
    WEFT_VECTOR(weft_glsl_variable) variables;
} weft_glsl_declaration;

typedef struct weft_glsl_text {
    const weft_source *source;
    weft_glsl_tokens tokens;
    /* the functions with a body; a macro with parameters counts as a function of floats */
    WEFT_VECTOR(weft_glsl_function) functions;
    WEFT_VECTOR(weft_glsl_declaration) globals;
    weft_map exported;     /* the names that it defines at the top level */
    weft_map declared;     /* the names that follow a type, in any scope */
    weft_map type_aliases; /* the word that each one-word macro stands for, by the macro's name */
} weft_glsl_text;

typedef WEFT_VECTOR(const weft_glsl_text *) weft_glsl_texts;

static inline bool weft_glsl_is(const weft_glsl_token *token, const char *text) {
    return strcmp(token->text, text) == 0;
}

static inline void *weft_glsl_look_up(const weft_map *names, const char *name) {
    return weft_map_get(names, name, strlen(name));
}

typedef bool weft_glsl_test(const weft_glsl_text *text, const char *name);

static inline bool weft_glsl_exports(const weft_glsl_text *text, const char *name) {
    return weft_glsl_look_up(&text->exported, name);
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

/* Returns the tokens of a text. It leaves out comments, `#version`, `#extension`, `#line`, and all that asks
 * for less than full precision. */
weft_glsl_tokens weft_glsl_tokenize(weft_job *job, const weft_source *source);

/* Returns whether `word` is one of `words`, each of which is followed by a space. */
bool weft_glsl_is_among(const char *word, const char *words);

/* Finds the declarations of a text. It accepts any text, since one that is never used is not checked. */
const weft_glsl_text *weft_glsl_read_declarations(weft_job *job, const weft_source *source);
bool weft_glsl_defines_function(const weft_glsl_text *text, const char *name);
const weft_glsl_shape *weft_glsl_find_shape(const char *type);

/* What the texts that share a shader need in order to be valid ES 3.00. */
typedef struct weft_glsl_dialect {
    weft_map renamed;     /* the replacement for each name that has to change */
    const char *preamble; /* the definitions that the texts take for granted */
} weft_glsl_dialect;

/* Finds the dialect of some texts. `prefix` goes before each name that has to change. */
weft_glsl_dialect weft_glsl_find_dialect(weft_job *job, const weft_glsl_texts *texts, const char *prefix);
const char *weft_glsl_spell(const weft_glsl_dialect *dialect, const char *name);

/* Returns the text as ES 3.00, with its lines numbered from `first_line`. Its global variables get their
 * values from functions named weft_start_0 and so on, which are counted in `start_count`. Each of those
 * functions comes with a macro of the same name, which shows whether the preprocessor kept it. */
const char *weft_glsl_translate(weft_job *job, const weft_glsl_text *text, const weft_glsl_dialect *dialect,
                                uint32_t first_line, uint32_t *start_count);

#endif
