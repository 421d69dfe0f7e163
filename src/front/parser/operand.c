/* Parses the operands of operators: literals and names, and the members, elements and calls that follow
 * them. */
#include "front/parser/parser.h"

static const double LARGEST_EXACT_WHOLE = 0x1p53;

static weft_node *parse_item_or_spread(weft_parser *parser) {
    if (parser->token->kind != TOKEN_ELLIPSIS)
        return weft_parse_assignment(parser);
    weft_node *node = weft_start_node(parser, WEFT_NODE_SPREAD, weft_advance(parser));
    node->unary.operand = weft_parse_assignment(parser);
    return weft_finish_node(parser, node);
}

static weft_node *parse_array(weft_parser *parser) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_ARRAY, weft_advance(parser));
    while (weft_next_item(parser, TOKEN_CLOSE_BRACKET, node->list.count)) {
        bool is_hole = parser->token->kind == TOKEN_COMMA;
        weft_append(parser->job, &node->list, is_hole ? NULL : parse_item_or_spread(parser));
    }
    return weft_finish_node(parser, node);
}

/* Returns the text of a numeric key, so that `0x10` and `16` are one key. A number that is not whole keeps
 * its spelling, since no index can reach it. */
static const char *number_key(weft_parser *parser, const weft_token *token) {
    if (token->number <= LARGEST_EXACT_WHOLE && token->number == (double)(uint64_t)token->number)
        return weft_job_format(parser->job, "%.0f", token->number);
    return weft_job_copy_text(parser->job, parser->source->text + token->start, token->end - token->start);
}

const char *weft_parse_key(weft_parser *parser) {
    const weft_token *key = parser->token;
    if (key->kind == TOKEN_OPEN_BRACKET)
        weft_refuse_at(parser, key,
                       "A kernel cannot use computed keys; write the property's name, or use an array");
    if (key->kind == TOKEN_NUMBER)
        return number_key(parser, weft_advance(parser));
    if (key->kind != TOKEN_STRING && !weft_is_word(key))
        weft_refuse_token(parser, "a property name");
    return weft_advance(parser)->text;
}

weft_node *weft_start_property(weft_parser *parser) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_PROPERTY, parser->token);
    node->member.name_span = node->span;
    node->member.name = weft_parse_key(parser);
    return node;
}

/* Parses: key `:` assignment | key `(` parameters `)` body | name. */
static weft_node *parse_property(weft_parser *parser) {
    weft_refuse_method_modifier(parser);
    const weft_token *key = parser->token;
    weft_node *node = weft_start_property(parser);
    if (weft_accept(parser, TOKEN_COLON))
        node->member.operand = weft_parse_assignment(parser);
    else if (parser->token->kind == TOKEN_OPEN_PARENTHESIS)
        node->member.operand = weft_parse_method(parser, key, node->member.name);
    else if (key->kind == TOKEN_NAME)
        node->member.operand = weft_name_node(parser, key);
    else
        weft_refuse_token(parser, "`:`");
    return weft_finish_node(parser, node);
}

static weft_node *parse_object(weft_parser *parser) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_OBJECT, weft_advance(parser));
    while (weft_next_item(parser, TOKEN_CLOSE_BRACE, node->list.count)) {
        bool is_spread = parser->token->kind == TOKEN_ELLIPSIS;
        weft_append(parser->job, &node->list,
                    is_spread ? parse_item_or_spread(parser) : parse_property(parser));
    }
    return weft_finish_node(parser, node);
}

static weft_node *parse_parenthesised(weft_parser *parser) {
    weft_advance(parser);
    weft_node *node = weft_parse_expression(parser);
    weft_expect(parser, TOKEN_CLOSE_PARENTHESIS, "`)`");
    node->is_parenthesised = true;
    return node;
}

/* `async`, `await` and `yield` are ordinary names unless an operand follows on the same line. */
static bool is_used_as_keyword(const weft_token *name) {
    const weft_token *next = name + 1;
    bool operand_follows = weft_is_word(next) || next->kind == TOKEN_NUMBER || weft_starts_arrow(next);
    return operand_follows && !next->starts_line &&
           (weft_word_is(name, "async") || weft_word_is(name, "await") || weft_word_is(name, "yield"));
}

static weft_node *parse_literal(weft_parser *parser, weft_node_kind kind) {
    const weft_token *token = weft_advance(parser);
    weft_node *node = weft_start_node(parser, kind, token);
    if (kind == WEFT_NODE_STRING)
        node->string = token->text;
    else
        node->number = kind == WEFT_NODE_NUMBER ? token->number : token->kind == TOKEN_TRUE;
    return node;
}

static weft_node *parse_new(weft_parser *parser);

static weft_node *parse_primary(weft_parser *parser) {
    const weft_token *token = parser->token;
    switch (token->kind) {
    case TOKEN_NUMBER: return parse_literal(parser, WEFT_NODE_NUMBER);
    case TOKEN_STRING: return parse_literal(parser, WEFT_NODE_STRING);
    case TOKEN_TRUE:
    case TOKEN_FALSE: return parse_literal(parser, WEFT_NODE_BOOLEAN);
    case TOKEN_NULL: return parse_literal(parser, WEFT_NODE_NULL);
    case TOKEN_THIS: return parse_literal(parser, WEFT_NODE_THIS);
    case TOKEN_OPEN_PARENTHESIS: return parse_parenthesised(parser);
    case TOKEN_OPEN_BRACKET: return parse_array(parser);
    case TOKEN_OPEN_BRACE: return parse_object(parser);
    case TOKEN_FUNCTION: return weft_parse_function_expression(parser);
    case TOKEN_NEW: return parse_new(parser);
    case TOKEN_NAME:
        if (!is_used_as_keyword(token))
            return weft_name_node(parser, weft_advance(parser));
        break;
    case TOKEN_BINARY:
    case TOKEN_ASSIGN:
        if (token->op == WEFT_OPERATOR_DIVIDE)
            weft_refuse_at(parser, token,
                           "A kernel cannot use regular expressions; work with numbers and booleans instead");
        break;
    default: break;
    }
    weft_refuse_token(parser, "an expression");
}

/* Parses the name after a dot. */
static weft_node *parse_member(weft_parser *parser, const weft_token *first, weft_node *object) {
    if (!weft_is_word(parser->token))
        weft_refuse_token(parser, "a property name");
    weft_node *node = weft_start_node(parser, WEFT_NODE_MEMBER, first);
    node->member.operand = object;
    node->member.name_span = weft_token_span(parser, parser->token);
    node->member.name = weft_advance(parser)->text;
    return weft_finish_node(parser, node);
}

/* Parses: `[` expression `]`. */
static weft_node *parse_index(weft_parser *parser, const weft_token *first, weft_node *object) {
    weft_advance(parser);
    weft_node *index = weft_parse_expression(parser);
    weft_expect(parser, TOKEN_CLOSE_BRACKET, "`]`");
    bool is_member = index->kind == WEFT_NODE_STRING;
    weft_node *node = weft_start_node(parser, is_member ? WEFT_NODE_MEMBER : WEFT_NODE_INDEX, first);
    if (is_member) {
        node->member.operand = object;
        node->member.name = index->string;
        node->member.name_span = index->span;
    } else {
        node->binary.left = object;
        node->binary.right = index;
    }
    return weft_finish_node(parser, node);
}

/* Parses: [`(` arguments `)`]. Only `new` may leave them out. */
static weft_node *parse_call(weft_parser *parser, weft_node_kind kind, const weft_token *first,
                             weft_node *callee) {
    weft_node *node = weft_start_node(parser, kind, first);
    node->call.callee = callee;
    if (weft_accept(parser, TOKEN_OPEN_PARENTHESIS))
        while (weft_next_item(parser, TOKEN_CLOSE_PARENTHESIS, node->call.arguments.count))
            weft_append(parser->job, &node->call.arguments, parse_item_or_spread(parser));
    return weft_finish_node(parser, node);
}

/* Parses a primary expression and the accesses and calls after it. A kernel's functions are known when it
 * compiles, so `f?.()` is read as a plain call. */
static weft_node *parse_chain(weft_parser *parser, bool takes_calls) {
    const weft_token *first = parser->token;
    weft_node *node = parse_primary(parser);
    weft_nodes optionals = {0};
    for (;;) {
        bool is_optional = weft_accept(parser, TOKEN_QUESTION_DOT);
        if (is_optional && parser->token->kind != TOKEN_OPEN_PARENTHESIS) {
            weft_append(parser->job, &optionals, weft_start_node(parser, WEFT_NODE_OPTIONAL, first));
            optionals.items[optionals.count - 1]->binary.left = node;
            node = weft_finish_node(parser, weft_start_node(parser, WEFT_NODE_CHAIN_BASE, first));
        }
        if (parser->token->kind == TOKEN_OPEN_BRACKET)
            node = parse_index(parser, first, node);
        else if (takes_calls && parser->token->kind == TOKEN_OPEN_PARENTHESIS)
            node = parse_call(parser, WEFT_NODE_CALL, first, node);
        else if (is_optional || weft_accept(parser, TOKEN_DOT))
            node = parse_member(parser, first, node);
        else
            break;
    }
    while (optionals.count) {
        weft_node *optional = optionals.items[--optionals.count];
        optional->binary.right = node;
        node = weft_finish_node(parser, optional);
    }
    return node;
}

static weft_node *parse_new(weft_parser *parser) {
    weft_descend(parser);
    const weft_token *first = weft_advance(parser);
    weft_node *node = parse_call(parser, WEFT_NODE_NEW, first, parse_chain(parser, false));
    weft_job_ascend(parser->job);
    return node;
}

weft_node *weft_parse_operand(weft_parser *parser) {
    return parse_chain(parser, true);
}
