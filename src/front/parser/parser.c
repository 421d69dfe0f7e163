/* Holds what all parts of the parser share: reading tokens, reporting syntax errors and making nodes. */
#include "front/parser/parser.h"

#include <string.h>

#include "base/memory.h"

enum { MAX_QUOTED_BYTES = 40 };

/* The grammar has no place for these words, so each is explained wherever parsing stops at it. */
static const struct {
    const char *word, *advice;
} refused_words[] = {
    {"async", "write a plain function instead"},
    {"await", "wait for the value outside the kernel and pass it as an argument instead"},
    {"class", "use object literals and plain functions instead"},
    {"delete", "an object keeps its properties, so assign another value instead"},
    {"export", "pass the function itself instead"},
    {"import", "pass values as arguments or constants, and add functions to the kernel, instead"},
    {"in", "types are fixed when it compiles, so compare with `.length` or pass a flag instead"},
    {"instanceof", "types are fixed when it compiles, so pass a flag instead"},
    {"super", "add the method to the kernel as a plain function instead"},
    {"throw", "return a value that marks the bad case instead"},
    {"with", "name the object at each use, or destructure it, instead"},
    {"yield", "return the value instead"}};

const weft_token *weft_advance(weft_parser *parser) {
    return parser->token++;
}

bool weft_accept(weft_parser *parser, weft_token_kind kind) {
    if (parser->token->kind != kind)
        return false;
    parser->token++;
    return true;
}

const weft_token *weft_expect(weft_parser *parser, weft_token_kind kind, const char *expected) {
    if (parser->token->kind != kind)
        weft_refuse_token(parser, expected);
    return weft_advance(parser);
}

void weft_refuse_at(weft_parser *parser, const weft_token *token, const char *message) {
    WEFT_REFUSE(parser->job, weft_token_span(parser, token), "%s", message);
}

static const char *describe_token(const weft_parser *parser, const weft_token *token) {
    int length = (int)(token->end - token->start);
    if (token->kind == TOKEN_END)
        return "the end of the source";
    if (token->kind == TOKEN_STRING)
        return "a string";
    if (length > MAX_QUOTED_BYTES)
        return token->kind == TOKEN_NUMBER ? "a number" : "a name";
    return weft_job_format(parser->job, "`%.*s`", length, parser->source->text + token->start);
}

void weft_refuse_token(weft_parser *parser, const char *expected) {
    const weft_token *token = parser->token;
    if (token->kind == TOKEN_ERROR)
        weft_refuse_at(parser, token, token->text);
    weft_span span = weft_token_span(parser, token);
    for (size_t i = 0; i < WEFT_COUNT_OF(refused_words); i++)
        if (weft_word_is(token, refused_words[i].word))
            WEFT_REFUSE(parser->job, span, "A kernel cannot use `%s`; %s", token->text,
                        refused_words[i].advice);
    WEFT_REFUSE(parser->job, span, "Expected %s but found %s", expected, describe_token(parser, token));
}

bool weft_next_item(weft_parser *parser, weft_token_kind close, uint32_t count_so_far) {
    static const char *const expected[] = {[TOKEN_CLOSE_PARENTHESIS] = "`,` or `)`",
                                           [TOKEN_CLOSE_BRACKET] = "`,` or `]`",
                                           [TOKEN_CLOSE_BRACE] = "`,` or `}`"};
    if (count_so_far > 0 && parser->token->kind != close)
        weft_expect(parser, TOKEN_COMMA, expected[close]);
    return !weft_accept(parser, close);
}

void weft_descend(weft_parser *parser) {
    weft_job_descend(parser->job, weft_token_span(parser, parser->token));
}

bool weft_word_is(const weft_token *token, const char *word) {
    return weft_is_word(token) && strcmp(token->text, word) == 0;
}

bool weft_operator_is(const weft_token *token, weft_token_kind kind, weft_operator op) {
    return token->kind == kind && token->op == op;
}

const weft_token *weft_after_brackets(const weft_token *open) {
    return open + open->distance_to_close + 1;
}

weft_span weft_token_span(const weft_parser *parser, const weft_token *token) {
    return (weft_span){parser->source, token->start, token->end};
}

weft_node *weft_start_node(weft_parser *parser, weft_node_kind kind, const weft_token *first) {
    weft_node *node = WEFT_NEW(parser->job, weft_node);
    node->kind = kind;
    node->span = weft_token_span(parser, first);
    return node;
}

weft_node *weft_finish_node(const weft_parser *parser, weft_node *node) {
    node->span.end = parser->token[-1].end;
    return node;
}

weft_node *weft_name_node(weft_parser *parser, const weft_token *name) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_NAME, name);
    node->name.text = name->text;
    return node;
}

void weft_append(weft_job *job, weft_nodes *list, weft_node *node) {
    WEFT_PUSH(job, *list, node);
}
