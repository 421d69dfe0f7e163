/* Parses function declarations, function expressions, arrows and methods, and the source as a whole. */
#include "front/parser/parser.h"

static void refuse_generator(weft_parser *parser) {
    if (weft_operator_is(parser->token, TOKEN_BINARY, WEFT_OPERATOR_MULTIPLY))
        weft_refuse_at(parser, parser->token,
                       "A kernel cannot use generators; write a loop or return an array instead");
}

/* An engine prints the body of a built-in or bound function as `{ [native code] }`. */
static void refuse_native_code(weft_parser *parser) {
    const weft_token *body = parser->token;
    if (body[0].kind == TOKEN_OPEN_BRACE && body[1].kind == TOKEN_OPEN_BRACKET &&
        weft_word_is(&body[2], "native") && weft_word_is(&body[3], "code"))
        weft_refuse_at(parser, &body[1],
                       "A built-in or bound function has no source to compile; pass the original function, "
                       "or write one that calls the built-in");
}

static bool starts_key(const weft_token *token) {
    return weft_is_word(token) || token->kind == TOKEN_STRING || token->kind == TOKEN_NUMBER ||
           token->kind == TOKEN_OPEN_BRACKET;
}

void weft_refuse_method_modifier(weft_parser *parser) {
    const weft_token *token = parser->token;
    refuse_generator(parser);
    if ((weft_word_is(token, "get") || weft_word_is(token, "set")) && starts_key(token + 1))
        weft_refuse_at(parser, token,
                       "A kernel cannot use getters or setters; use a plain property or a function instead");
    if (weft_word_is(token, "async") &&
        (starts_key(token + 1) || token[1].kind == TOKEN_BINARY || weft_starts_arrow(token + 1)))
        weft_refuse_token(parser, "a plain function");
}

static weft_node *start_function(weft_parser *parser, const weft_token *first, const char *name) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_FUNCTION, first);
    node->function = WEFT_NEW(parser->job, weft_function);
    node->function->name = name;
    return node;
}

static weft_node *finish_function(const weft_parser *parser, weft_node *node) {
    node->function->span = weft_finish_node(parser, node)->span;
    return node;
}

static void parse_parameters(weft_parser *parser, weft_nodes *parameters) {
    weft_expect(parser, TOKEN_OPEN_PARENTHESIS, "`(`");
    while (weft_next_item(parser, TOKEN_CLOSE_PARENTHESIS, parameters->count)) {
        if (parser->token->kind == TOKEN_ELLIPSIS)
            weft_refuse_at(
                parser, parser->token,
                "A kernel cannot use rest parameters; name each parameter, or pass an array, instead");
        weft_append(parser->job, parameters, weft_parse_element(parser, WEFT_TARGET_DECLARED));
    }
}

weft_node *weft_parse_method(weft_parser *parser, const weft_token *first, const char *name) {
    weft_node *node = start_function(parser, first, name);
    parse_parameters(parser, &node->function->parameters);
    refuse_native_code(parser);
    weft_parse_body(parser, &node->function->body);
    return finish_function(parser, node);
}

/* Parses: `function` [name]. */
static const char *parse_function_name(weft_parser *parser) {
    weft_advance(parser);
    refuse_generator(parser);
    if (parser->token->kind != TOKEN_NAME)
        return NULL;
    weft_note_declared(parser, parser->token->text);
    return weft_advance(parser)->text;
}

weft_node *weft_parse_function_expression(weft_parser *parser) {
    const weft_token *first = parser->token;
    const char *name = parse_function_name(parser);
    weft_node *node = weft_parse_method(parser, first, name);
    node->function->sees_own_name = name != NULL;
    return node;
}

weft_node *weft_parse_function_declaration(weft_parser *parser) {
    const weft_token *first = parser->token;
    const char *name = parse_function_name(parser);
    if (!name)
        weft_refuse_token(parser, "the function's name");
    return weft_parse_method(parser, first, name);
}

bool weft_starts_arrow(const weft_token *token) {
    if (token->kind == TOKEN_OPEN_PARENTHESIS)
        return weft_after_brackets(token)->kind == TOKEN_ARROW;
    return token->kind == TOKEN_NAME && token[1].kind == TOKEN_ARROW;
}

weft_node *weft_parse_arrow(weft_parser *parser) {
    weft_node *node = start_function(parser, parser->token, NULL);
    weft_function *function = node->function;
    function->is_arrow = true;
    if (parser->token->kind == TOKEN_NAME)
        weft_append(parser->job, &function->parameters, weft_parse_target(parser, WEFT_TARGET_DECLARED));
    else
        parse_parameters(parser, &function->parameters);
    if (weft_expect(parser, TOKEN_ARROW, "`=>`")->starts_line)
        weft_refuse_at(parser, parser->token - 1,
                       "A line cannot start with `=>`; move it up to the parameters");

    if (parser->token->kind == TOKEN_OPEN_BRACE) {
        weft_parse_body(parser, &function->body);
    } else {
        weft_node *result = weft_start_node(parser, WEFT_NODE_RETURN, parser->token);
        result->unary.operand = weft_parse_assignment(parser);
        weft_append(parser->job, &function->body, weft_finish_node(parser, result));
    }
    return finish_function(parser, node);
}

/* ---- The whole source ---- */

/* Returns how many parentheses wrap the function. */
static uint32_t skip_to_function(weft_parser *parser) {
    uint32_t count = 0;
    while (!weft_starts_arrow(parser->token) && weft_accept(parser, TOKEN_OPEN_PARENTHESIS))
        count++;
    weft_refuse_method_modifier(parser);
    return count;
}

/* A method that was taken off its object starts with its key. A computed key gives it no name. */
static const char *parse_method_name(weft_parser *parser) {
    const weft_token *key = parser->token;
    bool is_computed = key->kind == TOKEN_OPEN_BRACKET;
    const weft_token *after = is_computed ? weft_after_brackets(key) : key + 1;
    if (!starts_key(key) || after->kind != TOKEN_OPEN_PARENTHESIS ||
        (is_computed && after[-1].kind != TOKEN_CLOSE_BRACKET))
        weft_refuse_token(parser, "a function, such as `function (a) { return a[this.thread.x]; }`,");
    if (!is_computed)
        return weft_parse_key(parser);
    parser->token = after;
    return NULL;
}

const char *weft_parse_source_name(weft_parser *parser) {
    skip_to_function(parser);
    if (weft_starts_arrow(parser->token))
        return NULL;
    return parser->token->kind == TOKEN_FUNCTION ? parse_function_name(parser) : parse_method_name(parser);
}

weft_node *weft_parse_source(weft_parser *parser) {
    uint32_t parenthesis_count = skip_to_function(parser);
    const weft_token *first = parser->token;
    weft_node *node = NULL;
    if (weft_starts_arrow(first))
        node = weft_parse_arrow(parser);
    else if (first->kind == TOKEN_FUNCTION)
        node = weft_parse_function_expression(parser);
    else
        node = weft_parse_method(parser, first, parse_method_name(parser));

    for (; parenthesis_count > 0; parenthesis_count--)
        weft_expect(parser, TOKEN_CLOSE_PARENTHESIS, "`)`");
    weft_accept(parser, TOKEN_SEMICOLON);
    weft_expect(parser, TOKEN_END, "nothing after the function");
    return node;
}
