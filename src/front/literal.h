/* Reads the tokens whose value has to be decoded. Each reader starts at `at`, sets the kind and the value of
 * `token` (an ERROR if the text is malformed), and returns where the token ends. */
#ifndef WEFT_FRONT_LITERAL_H
#define WEFT_FRONT_LITERAL_H

#include "front/token.h"

const char *weft_read_number(weft_job *job, const char *at, weft_token *token);
const char *weft_read_string(weft_job *job, const char *at, weft_token *token);
const char *weft_read_name(weft_job *job, const char *at, weft_token *token);

static inline void weft_set_token_error(weft_token *token, const char *message) {
    token->kind = TOKEN_ERROR;
    token->text = message;
}

#endif
