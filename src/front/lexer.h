/* The lexer turns source text into tokens.
 *
 * Kernels have no regular expressions or templates, so tokens do not depend on the grammar and are all read
 * before parsing. Brackets are paired on the way, which lets the parser tell `(a, b) =>` from `(a, b)`, and
 * `[a, b] =` from `[a, b]`, in constant time. */
#ifndef WEFT_FRONT_LEXER_H
#define WEFT_FRONT_LEXER_H

#include "front/token.h"

/* Returns all the tokens of `source`. The last is an END or an ERROR. */
const weft_token *weft_tokenize(weft_job *job, const weft_source *source);

#endif
