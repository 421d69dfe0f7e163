/* Parses the targets of declarations, parameters and assignments, which may be destructuring patterns. */
#include <string.h>

#include "front/parser/parser.h"

bool weft_may_open_pattern(const weft_token *token) {
    return token->kind == TOKEN_OPEN_BRACKET || token->kind == TOKEN_OPEN_BRACE;
}

void weft_check_assignable(weft_parser *parser, const weft_node *node) {
    if (node->kind != WEFT_NODE_NAME && node->kind != WEFT_NODE_MEMBER && node->kind != WEFT_NODE_INDEX)
        WEFT_REFUSE(parser->job, node->span,
                    "This cannot be assigned to; write a variable, an element or a property here");
}

void weft_note_declared(weft_parser *parser, const char *name) {
    *weft_map_slot(parser->job, &parser->declared, name, strlen(name)) = parser;
}

static void refuse_rest_element(weft_parser *parser) {
    if (parser->token->kind == TOKEN_ELLIPSIS)
        weft_refuse_at(parser, parser->token,
                       "A kernel cannot use rest elements; name each part that you need instead");
}

static weft_node *parse_array_pattern(weft_parser *parser, weft_target_use use) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_ARRAY_PATTERN, weft_advance(parser));
    while (weft_next_item(parser, TOKEN_CLOSE_BRACKET, node->list.count)) {
        refuse_rest_element(parser);
        bool is_hole = parser->token->kind == TOKEN_COMMA;
        weft_append(parser->job, &node->list, is_hole ? NULL : weft_parse_element(parser, use));
    }
    return weft_finish_node(parser, node);
}

/* Parses what may follow a target: [`=` assignment]. */
static weft_node *parse_default(weft_parser *parser, const weft_token *first, weft_node *target) {
    if (!weft_operator_is(parser->token, TOKEN_ASSIGN, WEFT_OPERATOR_NONE))
        return target;
    weft_advance(parser);
    weft_node *node = weft_start_node(parser, WEFT_NODE_DEFAULT, first);
    node->binary.left = target;
    node->binary.right = weft_parse_assignment(parser);
    return weft_finish_node(parser, node);
}

static weft_node *name_target(weft_parser *parser, const weft_token *name, weft_target_use use) {
    if (use == WEFT_TARGET_DECLARED)
        weft_note_declared(parser, name->text);
    return weft_name_node(parser, name);
}

/* Parses: key `:` element | name [`=` assignment]. */
static weft_node *parse_property_pattern(weft_parser *parser, weft_target_use use) {
    refuse_rest_element(parser);
    const weft_token *key = parser->token;
    weft_node *node = weft_start_property(parser);
    if (weft_accept(parser, TOKEN_COLON))
        node->member.operand = weft_parse_element(parser, use);
    else if (key->kind == TOKEN_NAME)
        node->member.operand = parse_default(parser, key, name_target(parser, key, use));
    else
        weft_refuse_token(parser, "`:`");
    return weft_finish_node(parser, node);
}

static weft_node *parse_object_pattern(weft_parser *parser, weft_target_use use) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_OBJECT_PATTERN, weft_advance(parser));
    while (weft_next_item(parser, TOKEN_CLOSE_BRACE, node->list.count))
        weft_append(parser->job, &node->list, parse_property_pattern(parser, use));
    return weft_finish_node(parser, node);
}

/* Returns whether a bracket opens a literal and not a pattern, as the inner one does in `[[u, v][k][0]] =
 * pair`. */
static bool opens_accessed_literal(const weft_token *open) {
    weft_token_kind next = weft_after_brackets(open)->kind;
    return open->distance_to_close > 0 && (next == TOKEN_DOT || next == TOKEN_OPEN_BRACKET);
}

weft_node *weft_parse_target(weft_parser *parser, weft_target_use use) {
    weft_descend(parser);
    const weft_token *first = parser->token;
    weft_node *node = NULL;
    if (use == WEFT_TARGET_ASSIGNED && (!weft_may_open_pattern(first) || opens_accessed_literal(first))) {
        node = weft_parse_operand(parser);
        weft_check_assignable(parser, node);
    } else if (first->kind == TOKEN_OPEN_BRACKET) {
        node = parse_array_pattern(parser, use);
    } else if (first->kind == TOKEN_OPEN_BRACE) {
        node = parse_object_pattern(parser, use);
    } else {
        node = name_target(parser, weft_expect(parser, TOKEN_NAME, "a name"), use);
    }
    weft_job_ascend(parser->job);
    return node;
}

weft_node *weft_parse_element(weft_parser *parser, weft_target_use use) {
    const weft_token *first = parser->token;
    return parse_default(parser, first, weft_parse_target(parser, use));
}
