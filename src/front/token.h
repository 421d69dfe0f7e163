/* Defines the tokens of JavaScript, which the lexer makes and the parser reads. */
#ifndef WEFT_FRONT_TOKEN_H
#define WEFT_FRONT_TOKEN_H

#include "front/ast.h"

typedef enum weft_token_kind {
    TOKEN_END,
    /* This takes the place of END where lexing failed, so that errors are reported in source order. */
    TOKEN_ERROR,
    TOKEN_NUMBER,
    TOKEN_STRING,
    /* Punctuation */
    TOKEN_OPEN_PARENTHESIS,
    TOKEN_OPEN_BRACKET,
    TOKEN_OPEN_BRACE,
    TOKEN_CLOSE_PARENTHESIS,
    TOKEN_CLOSE_BRACKET,
    TOKEN_CLOSE_BRACE,
    TOKEN_SEMICOLON,
    TOKEN_COMMA,
    TOKEN_COLON,
    TOKEN_QUESTION,
    TOKEN_DOT,
    TOKEN_QUESTION_DOT,
    TOKEN_ELLIPSIS,
    TOKEN_ARROW,
    /* Operators, told apart by `op` */
    TOKEN_BINARY, /* a binary operator, or the sign `+` or `-` */
    TOKEN_UNARY,
    TOKEN_UPDATE,
    TOKEN_ASSIGN,
    /* Words. Any of them may name a property. */
    TOKEN_NAME,     /* a name, or a contextual keyword such as `let`, `of`, `get` or `async` */
    TOKEN_RESERVED, /* a keyword that no kernel uses */
    TOKEN_BREAK,
    TOKEN_CASE,
    TOKEN_CATCH,
    TOKEN_CONST,
    TOKEN_CONTINUE,
    TOKEN_DEBUGGER,
    TOKEN_DEFAULT,
    TOKEN_DO,
    TOKEN_ELSE,
    TOKEN_FALSE,
    TOKEN_FINALLY,
    TOKEN_FOR,
    TOKEN_FUNCTION,
    TOKEN_IF,
    TOKEN_NEW,
    TOKEN_NULL,
    TOKEN_RETURN,
    TOKEN_SWITCH,
    TOKEN_THIS,
    TOKEN_TRUE,
    TOKEN_TRY,
    TOKEN_TYPEOF,
    TOKEN_VAR,
    TOKEN_VOID,
    TOKEN_WHILE
} weft_token_kind;

typedef struct weft_token {
    weft_token_kind kind;
    bool starts_line;
    uint32_t start, end;
    union {
        double number;
        const char *text;           /* a word or a string, with escapes decoded; or an ERROR's message */
        weft_operator op;           /* which operator it is */
        uint32_t distance_to_close; /* the tokens from an opening bracket to its match; 0 if it has none */
    };
} weft_token;

static inline bool weft_is_word(const weft_token *token) {
    return token->kind >= TOKEN_NAME;
}

#endif
