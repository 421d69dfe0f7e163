/* Splits source text into tokens, skips white space and comments, and pairs the brackets. */
#include "front/lexer.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "front/literal.h"
#include "front/unicode.h"

typedef struct spelling {
    const char *text;
    weft_token_kind kind;
    weft_operator op;
} spelling;

/* clang-format off */
#define PLAIN(text, kind) {text, TOKEN_##kind, WEFT_OPERATOR_NONE}
#define OPERATOR(text, kind, op) {text, TOKEN_##kind, WEFT_OPERATOR_##op}
#define COMPOUND(text, op) OPERATOR(text "=", ASSIGN, op), OPERATOR(text, BINARY, op)

/* The first match wins, so each comes before any other that it starts with. */
static const spelling punctuators[] = {
    PLAIN("(", OPEN_PARENTHESIS), PLAIN(")", CLOSE_PARENTHESIS),
    PLAIN("[", OPEN_BRACKET), PLAIN("]", CLOSE_BRACKET),
    PLAIN("{", OPEN_BRACE), PLAIN("}", CLOSE_BRACE),
    PLAIN(";", SEMICOLON), PLAIN(",", COMMA), PLAIN(":", COLON), PLAIN("...", ELLIPSIS), PLAIN(".", DOT),
    OPERATOR("===", BINARY, STRICT_EQUAL), OPERATOR("==", BINARY, EQUAL), PLAIN("=>", ARROW), PLAIN("=", ASSIGN),
    OPERATOR("++", UPDATE, ADD), COMPOUND("+", ADD),
    OPERATOR("--", UPDATE, SUBTRACT), COMPOUND("-", SUBTRACT),
    COMPOUND("**", POWER), COMPOUND("*", MULTIPLY), COMPOUND("/", DIVIDE), COMPOUND("%", REMAINDER),
    COMPOUND("<<", SHIFT_LEFT), OPERATOR("<=", BINARY, LESS_EQUAL), OPERATOR("<", BINARY, LESS),
    COMPOUND(">>>", SHIFT_RIGHT_UNSIGNED), COMPOUND(">>", SHIFT_RIGHT),
    OPERATOR(">=", BINARY, GREATER_EQUAL), OPERATOR(">", BINARY, GREATER),
    OPERATOR("!==", BINARY, STRICT_NOT_EQUAL), OPERATOR("!=", BINARY, NOT_EQUAL), OPERATOR("!", UNARY, NOT),
    COMPOUND("&&", AND), COMPOUND("&", BIT_AND), COMPOUND("||", OR), COMPOUND("|", BIT_OR),
    COMPOUND("^", BIT_XOR), OPERATOR("~", UNARY, BIT_NOT),
    COMPOUND("??", NULLISH), PLAIN("?.", QUESTION_DOT), PLAIN("?", QUESTION)};

/* These are in alphabetical order, for a binary search. */
static const spelling keywords[] = {
    PLAIN("break", BREAK), PLAIN("case", CASE), PLAIN("catch", CATCH), PLAIN("class", RESERVED),
    PLAIN("const", CONST), PLAIN("continue", CONTINUE), PLAIN("debugger", DEBUGGER), PLAIN("default", DEFAULT),
    PLAIN("delete", RESERVED), PLAIN("do", DO), PLAIN("else", ELSE), PLAIN("enum", RESERVED),
    PLAIN("export", RESERVED), PLAIN("extends", RESERVED), PLAIN("false", FALSE), PLAIN("finally", FINALLY),
    PLAIN("for", FOR), PLAIN("function", FUNCTION), PLAIN("if", IF), PLAIN("import", RESERVED),
    PLAIN("in", RESERVED), PLAIN("instanceof", RESERVED), PLAIN("new", NEW), PLAIN("null", NULL),
    PLAIN("return", RETURN), PLAIN("super", RESERVED), PLAIN("switch", SWITCH), PLAIN("this", THIS),
    PLAIN("throw", RESERVED), PLAIN("true", TRUE), PLAIN("try", TRY), PLAIN("typeof", TYPEOF),
    PLAIN("var", VAR), PLAIN("void", VOID), PLAIN("while", WHILE), PLAIN("with", RESERVED)};
/* clang-format on */

/* Skips characters up to `end`, and notes in `token` whether a line ended among them. */
static const char *skip_block_comment(const char *at, const char *end, weft_token *token) {
    while (at < end)
        token->starts_line |= weft_is_line_end(weft_read_character(&at));
    return end + strlen("*/");
}

static const char *skip_line_comment(const char *at) {
    for (const char *next = at; *at && !weft_is_line_end(weft_read_character(&next));)
        at = next;
    return at;
}

static const char *find_comment_end(const char *at) {
    for (at = strchr(at, '*'); at && at[1] != '/';)
        at = strchr(at + 1, '*');
    return at;
}

/* Skips white space and comments. Stops at a comment that is never closed. */
static const char *skip_gap(const char *at, weft_token *token) {
    for (;;) {
        const char *next = at;
        uint32_t character = weft_read_character(&next);
        const char *comment_end = character == '/' && *next == '*' ? find_comment_end(next + 1) : NULL;
        if (comment_end)
            next = skip_block_comment(next, comment_end, token);
        else if (character == '/' && *next == '/')
            next = skip_line_comment(next);
        else if (weft_is_line_end(character))
            token->starts_line = true;
        else if (!weft_is_space(character))
            return at;
        at = next;
    }
}

static int compare_spelling(const void *text, const void *keyword) {
    return strcmp(text, ((const spelling *)keyword)->text);
}

static const char *read_word(weft_job *job, const char *at, weft_token *token) {
    const char *end = weft_read_name(job, at, token);
    const spelling *keyword =
        bsearch(token->text, keywords, WEFT_COUNT_OF(keywords), sizeof *keywords, compare_spelling);
    if (keyword)
        token->kind = keyword->kind;
    return end;
}

static const spelling *find_punctuator(const char *at) {
    for (size_t i = 0; i < WEFT_COUNT_OF(punctuators); i++) {
        const spelling *candidate = &punctuators[i];
        if (candidate->text[0] != *at || strncmp(at, candidate->text, strlen(candidate->text)) != 0)
            continue;
        bool is_before_fraction = candidate->kind == TOKEN_QUESTION_DOT && weft_is_digit((uint32_t)at[2]);
        if (!is_before_fraction) /* In `c?.5:1` the `?` is a conditional. */
            return candidate;
    }
    return NULL;
}

static const char *describe_stray(weft_job *job, uint32_t character) {
    if (character == '`')
        return "A kernel cannot use template strings; work with numbers and booleans instead";
    if (character == WEFT_NO_CHARACTER)
        return "The source is not valid UTF-8 here";
    if (character > ' ' && character <= '~')
        return weft_job_format(job, "The character `%c` has no meaning here; remove it", (char)character);
    return weft_job_format(job, "The character U+%04X has no meaning here; remove it, or retype it in ASCII",
                           (unsigned)character);
}

/* Fills in the token that starts at `at`, and returns its end. */
static const char *read_token(weft_job *job, const char *at, weft_token *token) {
    const char *next = at;
    uint32_t first = weft_read_character(&next);
    if (first == '\0')
        return at;
    if (weft_is_digit(first) || (first == '.' && weft_is_digit((uint32_t)*next)))
        return weft_read_number(job, at, token);
    if (weft_is_name_part(first) || first == '\\')
        return read_word(job, at, token);
    if (first == '"' || first == '\'')
        return weft_read_string(job, at, token);

    const spelling *punctuator = find_punctuator(at);
    if (first == '/' && *next == '*') {
        weft_set_token_error(token, "This comment never ends; close it with `*/`");
    } else if (!punctuator) {
        weft_set_token_error(token, describe_stray(job, first));
    } else {
        token->kind = punctuator->kind;
        token->op = punctuator->op;
        return at + strlen(punctuator->text);
    }
    return next;
}

/* Pairs brackets by depth alone. The parser reports a pair of different shapes when it gets there. */
static void pair_brackets(weft_job *job, weft_token *tokens, uint32_t count) {
    WEFT_VECTOR(uint32_t) open = {0};
    for (uint32_t i = 0; i < count; i++) {
        weft_token_kind kind = tokens[i].kind;
        if (kind >= TOKEN_OPEN_PARENTHESIS && kind <= TOKEN_OPEN_BRACE) {
            tokens[i].distance_to_close = 0;
            WEFT_PUSH(job, open, i);
        } else if (kind >= TOKEN_CLOSE_PARENTHESIS && kind <= TOKEN_CLOSE_BRACE && open.count > 0) {
            uint32_t opener = open.items[--open.count];
            tokens[opener].distance_to_close = i - opener;
        }
    }
}

const weft_token *weft_tokenize(weft_job *job, const weft_source *source) {
    WEFT_VECTOR(weft_token) tokens = {0};
    const char *at = source->text;
    weft_token token;
    do {
        token = (weft_token){.kind = TOKEN_END};
        at = skip_gap(at, &token);
        token.start = (uint32_t)(at - source->text);
        at = read_token(job, at, &token);
        token.end = (uint32_t)(at - source->text);
        WEFT_PUSH(job, tokens, token);
    } while (token.kind != TOKEN_END && token.kind != TOKEN_ERROR);
    pair_brackets(job, tokens.items, tokens.count);
    return tokens.items;
}
