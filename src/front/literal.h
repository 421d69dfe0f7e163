/* The tokens whose value has to be decoded. Each reader starts at `at`, sets the kind and the value of
 * `token` (a FAULT if the text is malformed), and returns where the token ends. */
#ifndef WEFT_FRONT_LITERAL_H
#define WEFT_FRONT_LITERAL_H

#include "front/lexer.h"

const char *weft_read_number(weft_job *job, const char *at, weft_token *token);
const char *weft_read_string(weft_job *job, const char *at, weft_token *token);
const char *weft_read_name(weft_job *job, const char *at, weft_token *token);

static inline void weft_set_fault(weft_token *token, const char *message) {
    token->kind = TOKEN_FAULT;
    token->text = message;
}

#endif
