/* The entry points of the front end, which turns source text into a syntax tree with resolved names. */
#ifndef WEFT_FRONT_FRONT_H
#define WEFT_FRONT_FRONT_H

#include "front/ast.h"

/* Reads the one function that `source` holds: a declaration, an expression, an arrow or a method. Refuses
 * what is not JavaScript, and what no kernel may contain. The tree points into `source`. */
const weft_function *weft_read_function(weft_job *job, const weft_source *source);

/* Reads a function that Weft itself writes in JavaScript. All its parts take the span of the user's call, so
 * that errors point there. */
const weft_function *weft_read_library_function(weft_job *job, const char *text, weft_span call);

/* Returns the name that the function in `source` gives itself, or NULL. Errors past the name go
 * unreported. */
const char *weft_read_function_name(weft_job *job, const weft_source *source);

typedef WEFT_VECTOR(weft_source) weft_declarations;

/* Returns each function of a source that holds only function declarations. Their bodies are not read. */
weft_declarations weft_split_functions(weft_job *job, const weft_source *source);

/* Returns each function of a kernel's file, whatever form it is written in, with the kernel first. Its
 * constants follow in order, each as a WEFT_OUTER_VALUE. */
weft_declarations weft_split_script(weft_job *job, const weft_source *script);

#endif
