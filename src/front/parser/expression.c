/* Parses the expressions that are built from operators, from the comma down to `++`. */
#include "front/parser/parser.h"

/* How tightly each binary operator binds. */
static const uint8_t precedences[] = {
    [WEFT_OPERATOR_NULLISH] = 1,
    [WEFT_OPERATOR_OR] = 1,
    [WEFT_OPERATOR_AND] = 2,
    [WEFT_OPERATOR_BIT_OR] = 3,
    [WEFT_OPERATOR_BIT_XOR] = 4,
    [WEFT_OPERATOR_BIT_AND] = 5,
    [WEFT_OPERATOR_EQUAL] = 6,
    [WEFT_OPERATOR_NOT_EQUAL] = 6,
    [WEFT_OPERATOR_STRICT_EQUAL] = 6,
    [WEFT_OPERATOR_STRICT_NOT_EQUAL] = 6,
    [WEFT_OPERATOR_LESS] = 7,
    [WEFT_OPERATOR_LESS_EQUAL] = 7,
    [WEFT_OPERATOR_GREATER] = 7,
    [WEFT_OPERATOR_GREATER_EQUAL] = 7,
    [WEFT_OPERATOR_SHIFT_LEFT] = 8,
    [WEFT_OPERATOR_SHIFT_RIGHT] = 8,
    [WEFT_OPERATOR_SHIFT_RIGHT_UNSIGNED] = 8,
    [WEFT_OPERATOR_ADD] = 9,
    [WEFT_OPERATOR_SUBTRACT] = 9,
    [WEFT_OPERATOR_MULTIPLY] = 10,
    [WEFT_OPERATOR_DIVIDE] = 10,
    [WEFT_OPERATOR_REMAINDER] = 10,
    [WEFT_OPERATOR_POWER] = 11,
};

/* Returns the operator that `token` is when it stands in front of an operand, or NONE. */
static weft_operator prefix_operator(const weft_token *token) {
    if (weft_operator_is(token, TOKEN_BINARY, WEFT_OPERATOR_ADD))
        return WEFT_OPERATOR_PLUS;
    if (weft_operator_is(token, TOKEN_BINARY, WEFT_OPERATOR_SUBTRACT))
        return WEFT_OPERATOR_NEGATE;
    if (token->kind == TOKEN_VOID)
        return WEFT_OPERATOR_VOID;
    if (token->kind == TOKEN_TYPEOF)
        return WEFT_OPERATOR_TYPEOF;
    return token->kind == TOKEN_UNARY || token->kind == TOKEN_UPDATE ? token->op : WEFT_OPERATOR_NONE;
}

/* Parses: operand [`++` | `--`], with no line break between them. */
static weft_node *parse_postfix(weft_parser *parser) {
    const weft_token *first = parser->token;
    weft_node *operand = weft_parse_operand(parser);
    if (parser->token->kind != TOKEN_UPDATE || parser->token->starts_line)
        return operand;
    weft_check_assignable(parser, operand);
    weft_node *node = weft_start_node(parser, WEFT_NODE_UPDATE, first);
    node->unary.op = weft_advance(parser)->op;
    node->unary.operand = operand;
    return weft_finish_node(parser, node);
}

static weft_node *parse_unary(weft_parser *parser) {
    weft_operator op = prefix_operator(parser->token);
    if (op == WEFT_OPERATOR_NONE)
        return parse_postfix(parser);
    bool is_update = parser->token->kind == TOKEN_UPDATE;
    weft_descend(parser);
    weft_node *node =
        weft_start_node(parser, is_update ? WEFT_NODE_UPDATE : WEFT_NODE_UNARY, weft_advance(parser));
    node->unary.op = op;
    node->unary.is_prefix = true;
    node->unary.operand = parse_unary(parser);
    if (is_update)
        weft_check_assignable(parser, node->unary.operand);
    weft_job_ascend(parser->job);
    return weft_finish_node(parser, node);
}

/* Returns whether `b` belongs to the earlier operator in `a earlier b next`. Only `**` groups to the
 * right. */
static bool binds_before(weft_operator earlier, const weft_token *next) {
    return next->kind != TOKEN_BINARY ||
           (next->op != WEFT_OPERATOR_POWER && precedences[earlier] >= precedences[next->op]);
}

static bool mixes_nullish(weft_operator op, const weft_node *operand) {
    return operand->kind == WEFT_NODE_LOGICAL && !operand->is_parenthesised &&
           (op == WEFT_OPERATOR_NULLISH) != (operand->binary.op == WEFT_OPERATOR_NULLISH);
}

static weft_node *close_operation(weft_parser *parser, const weft_open_operation *open, weft_node *right) {
    weft_operator op = open->symbol->op;
    weft_node *left = open->left;
    bool is_logical = op == WEFT_OPERATOR_AND || op == WEFT_OPERATOR_OR || op == WEFT_OPERATOR_NULLISH;
    if (is_logical && (mixes_nullish(op, left) || mixes_nullish(op, right)))
        weft_refuse_at(parser, open->symbol,
                       "JavaScript does not mix `??` with `&&` or `||`; add parentheses");
    if (op == WEFT_OPERATOR_POWER && left->kind == WEFT_NODE_UNARY && !left->is_parenthesised)
        weft_refuse_at(parser, open->first,
                       "A unary operator before `**` is ambiguous; write `(-a) ** b` or `-(a ** b)`");
    weft_node *node = weft_start_node(parser, is_logical ? WEFT_NODE_LOGICAL : WEFT_NODE_BINARY, open->first);
    node->binary.op = op;
    node->binary.left = left;
    node->binary.right = right;
    return weft_finish_node(parser, node);
}

/* Parses: unary {operator unary}. Operations wait on a stack in the arena, because a call for each precedence
 * would let one level of parentheses cost eleven frames. */
static weft_node *parse_binary(weft_parser *parser) {
    uint32_t outer_count = parser->open_operations.count;
    for (;;) {
        const weft_token *first = parser->token;
        weft_node *operand = parse_unary(parser);
        while (parser->open_operations.count > outer_count) {
            const weft_open_operation *open =
                &parser->open_operations.items[parser->open_operations.count - 1];
            if (!binds_before(open->symbol->op, parser->token))
                break;
            operand = close_operation(parser, open, operand);
            first = open->first;
            parser->open_operations.count--;
        }
        if (parser->token->kind != TOKEN_BINARY)
            return operand;
        WEFT_PUSH(parser->job, parser->open_operations,
                  (weft_open_operation){operand, first, weft_advance(parser)});
    }
}

/* Parses what follows the test: `?` assignment `:` assignment. */
static weft_node *parse_conditional(weft_parser *parser, const weft_token *first, weft_node *test) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_CONDITIONAL, first);
    weft_advance(parser);
    node->branch.test = test;
    node->branch.then = weft_parse_assignment(parser);
    weft_expect(parser, TOKEN_COLON, "`:`");
    node->branch.otherwise = weft_parse_assignment(parser);
    return weft_finish_node(parser, node);
}

/* Parses what follows the target: `=` or a compound operator, and then an assignment. */
static weft_node *parse_assigned_value(weft_parser *parser, const weft_token *first, weft_node *target) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_ASSIGN, first);
    node->binary.op = weft_expect(parser, TOKEN_ASSIGN, "`=`")->op;
    node->binary.left = target;
    node->binary.right = weft_parse_assignment(parser);
    return weft_finish_node(parser, node);
}

static bool starts_destructuring(const weft_token *token) {
    return weft_may_open_pattern(token) &&
           weft_operator_is(weft_after_brackets(token), TOKEN_ASSIGN, WEFT_OPERATOR_NONE);
}

weft_node *weft_parse_assignment(weft_parser *parser) {
    weft_descend(parser);
    const weft_token *first = parser->token;
    weft_node *node = NULL;
    if (weft_starts_arrow(first)) {
        node = weft_parse_arrow(parser);
    } else if (starts_destructuring(first)) {
        node = parse_assigned_value(parser, first, weft_parse_target(parser, WEFT_TARGET_ASSIGNED));
    } else {
        node = parse_binary(parser);
        if (parser->token->kind == TOKEN_QUESTION) {
            node = parse_conditional(parser, first, node);
        } else if (parser->token->kind == TOKEN_ASSIGN) {
            weft_check_assignable(parser, node);
            node = parse_assigned_value(parser, first, node);
        }
    }
    weft_job_ascend(parser->job);
    return node;
}

weft_node *weft_parse_expression(weft_parser *parser) {
    const weft_token *first = parser->token;
    weft_node *item = weft_parse_assignment(parser);
    if (parser->token->kind != TOKEN_COMMA)
        return item;
    weft_node *node = weft_start_node(parser, WEFT_NODE_SEQUENCE, first);
    weft_append(parser->job, &node->list, item);
    while (weft_accept(parser, TOKEN_COMMA))
        weft_append(parser->job, &node->list, weft_parse_assignment(parser));
    return weft_finish_node(parser, node);
}
