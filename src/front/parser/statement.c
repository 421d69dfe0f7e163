/* Parses statements and declarations. */
#include "front/parser/parser.h"

static weft_node *parse_statement(weft_parser *parser);

/* A semicolon may be left out before a line break, a `}` and the end of the source. */
static bool is_at_statement_end(const weft_parser *parser) {
    const weft_token *next = parser->token;
    return next->starts_line || next->kind == TOKEN_SEMICOLON || next->kind == TOKEN_CLOSE_BRACE ||
           next->kind == TOKEN_END;
}

static weft_node *end_statement(weft_parser *parser, weft_node *node) {
    if (!is_at_statement_end(parser))
        weft_refuse_token(parser, "`;` or a new line");
    weft_accept(parser, TOKEN_SEMICOLON);
    return weft_finish_node(parser, node);
}

/* ---- Declarations ---- */

/* `let` is an ordinary name unless a target follows. */
static bool starts_declaration(const weft_token *token) {
    return token->kind == TOKEN_VAR || token->kind == TOKEN_CONST ||
           (weft_word_is(token, "let") && (token[1].kind == TOKEN_NAME || weft_may_open_pattern(token + 1)));
}

static weft_node *start_declaration(weft_parser *parser) {
    const weft_token *keyword = weft_advance(parser);
    weft_node *node = weft_start_node(parser, WEFT_NODE_DECLARATION, keyword);
    node->declares_as = keyword->kind == TOKEN_VAR     ? WEFT_BINDING_VAR
                        : keyword->kind == TOKEN_CONST ? WEFT_BINDING_CONST
                                                       : WEFT_BINDING_LET;
    return node;
}

/* Parses what follows a declarator's target: [`=` assignment]. */
static weft_node *parse_declarator(weft_parser *parser, weft_binding_kind kind, weft_node *target) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_DECLARATOR, parser->token);
    node->span = target->span;
    node->binary.left = target;
    if (weft_operator_is(parser->token, TOKEN_ASSIGN, WEFT_OPERATOR_NONE)) {
        weft_advance(parser);
        node->binary.right = weft_parse_assignment(parser);
    } else if (kind == WEFT_BINDING_CONST || target->kind != WEFT_NODE_NAME) {
        weft_refuse_token(parser, "`=` and a value");
    }
    return weft_finish_node(parser, node);
}

/* Parses the rest of a declaration, after its first target. */
static weft_node *parse_declarators(weft_parser *parser, weft_node *node, weft_node *target) {
    for (;;) {
        weft_append(parser->job, &node->list, parse_declarator(parser, node->declares_as, target));
        if (!weft_accept(parser, TOKEN_COMMA))
            return weft_finish_node(parser, node);
        target = weft_parse_target(parser, WEFT_TARGET_DECLARED);
    }
}

static weft_node *parse_declaration(weft_parser *parser) {
    weft_node *node = start_declaration(parser);
    return end_statement(parser,
                         parse_declarators(parser, node, weft_parse_target(parser, WEFT_TARGET_DECLARED)));
}

/* ---- Blocks and branches ---- */

void weft_parse_body(weft_parser *parser, weft_nodes *statements) {
    weft_expect(parser, TOKEN_OPEN_BRACE, "`{`");
    while (!weft_accept(parser, TOKEN_CLOSE_BRACE)) {
        if (parser->token->kind == TOKEN_END)
            weft_refuse_token(parser, "`}`");
        weft_append(parser->job, statements, parse_statement(parser));
    }
}

static weft_node *parse_block(weft_parser *parser) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_BLOCK, parser->token);
    weft_parse_body(parser, &node->block.statements);
    return weft_finish_node(parser, node);
}

/* Parses the body of a branch, a loop or a label, which has no scope to declare anything in. */
static weft_node *parse_inner_statement(weft_parser *parser) {
    const weft_token *first = parser->token;
    if (first->kind == TOKEN_FUNCTION || (starts_declaration(first) && first->kind != TOKEN_VAR))
        weft_refuse_at(parser, first, "This declaration needs a block; put `{` and `}` around it");
    return parse_statement(parser);
}

/* Parses: `(` expression `)`. */
static weft_node *parse_condition(weft_parser *parser) {
    weft_expect(parser, TOKEN_OPEN_PARENTHESIS, "`(`");
    weft_node *condition = weft_parse_expression(parser);
    weft_expect(parser, TOKEN_CLOSE_PARENTHESIS, "`)`");
    return condition;
}

/* A chain of `else if` may be any length, so it takes a loop and counts as one level. */
static weft_node *parse_if(weft_parser *parser) {
    weft_node *first = NULL, **link = &first;
    bool has_else = false;
    do {
        weft_node *node = *link = weft_start_node(parser, WEFT_NODE_IF, weft_advance(parser));
        node->branch.test = parse_condition(parser);
        node->branch.then = parse_inner_statement(parser);
        link = &node->branch.otherwise;
        has_else = weft_accept(parser, TOKEN_ELSE);
    } while (has_else && parser->token->kind == TOKEN_IF);
    weft_node *last = has_else ? *link = parse_inner_statement(parser) : NULL;
    for (weft_node *node = first; node != last; node = node->branch.otherwise)
        weft_finish_node(parser, node);
    return first;
}

static bool ends_case(weft_token_kind kind) {
    return kind == TOKEN_CASE || kind == TOKEN_DEFAULT || kind == TOKEN_CLOSE_BRACE || kind == TOKEN_END;
}

static weft_node *parse_case(weft_parser *parser) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_CASE, parser->token);
    if (!weft_accept(parser, TOKEN_DEFAULT)) {
        weft_expect(parser, TOKEN_CASE, "`case`, `default` or `}`");
        node->block.subject = weft_parse_expression(parser);
    }
    weft_expect(parser, TOKEN_COLON, "`:`");
    while (!ends_case(parser->token->kind))
        weft_append(parser->job, &node->block.statements, parse_statement(parser));
    return weft_finish_node(parser, node);
}

static weft_node *parse_switch(weft_parser *parser) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_SWITCH, weft_advance(parser));
    node->block.subject = parse_condition(parser);
    weft_expect(parser, TOKEN_OPEN_BRACE, "`{`");
    bool has_default = false;
    while (!weft_accept(parser, TOKEN_CLOSE_BRACE)) {
        bool is_default = parser->token->kind == TOKEN_DEFAULT;
        if (is_default && has_default)
            weft_refuse_at(parser, parser->token,
                           "This `switch` already has a `default`; remove one of them");
        has_default |= is_default;
        weft_append(parser->job, &node->block.statements, parse_case(parser));
    }
    return weft_finish_node(parser, node);
}

static void skip_brackets(weft_parser *parser, weft_token_kind open) {
    if (parser->token->kind == open && parser->token->distance_to_close > 0)
        parser->token = weft_after_brackets(parser->token);
}

/* Transpilers wrap their ES5 form of for...of in a `try`, so a `try` is refused only once that has been
 * undone. The handlers are dropped unread either way. */
static weft_node *parse_try(weft_parser *parser) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_BLOCK, weft_advance(parser));
    node->is_try = true;
    weft_parse_body(parser, &node->block.statements);
    while (weft_accept(parser, TOKEN_CATCH) || weft_accept(parser, TOKEN_FINALLY)) {
        skip_brackets(parser, TOKEN_OPEN_PARENTHESIS);
        skip_brackets(parser, TOKEN_OPEN_BRACE);
    }
    return weft_finish_node(parser, node);
}

/* ---- Loops ---- */

static weft_node *parse_while(weft_parser *parser) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_WHILE, weft_advance(parser));
    node->loop.test = parse_condition(parser);
    node->loop.body = parse_inner_statement(parser);
    return weft_finish_node(parser, node);
}

static weft_node *parse_do_while(weft_parser *parser) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_DO_WHILE, weft_advance(parser));
    node->loop.body = parse_inner_statement(parser);
    weft_expect(parser, TOKEN_WHILE, "`while`");
    node->loop.test = parse_condition(parser);
    weft_accept(parser, TOKEN_SEMICOLON); /* The semicolon is optional here, even with no line break. */
    return weft_finish_node(parser, node);
}

/* Parses what follows the target: `of` assignment `)` statement. */
static weft_node *parse_for_of(weft_parser *parser, const weft_token *keyword, weft_node *target) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_FOR_OF, keyword);
    weft_advance(parser);
    node->for_of.target = target;
    node->for_of.subject = weft_parse_assignment(parser);
    weft_expect(parser, TOKEN_CLOSE_PARENTHESIS, "`)`");
    node->for_of.body = parse_inner_statement(parser);
    return weft_finish_node(parser, node);
}

/* Parses what follows the start: `;` [expression] `;` [expression] `)` statement. */
static weft_node *parse_counting_for(weft_parser *parser, const weft_token *keyword, weft_node *start) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_FOR, keyword);
    node->loop.start = start;
    weft_expect(parser, TOKEN_SEMICOLON, "`;`");
    if (parser->token->kind != TOKEN_SEMICOLON)
        node->loop.test = weft_parse_expression(parser);
    weft_expect(parser, TOKEN_SEMICOLON, "`;`");
    if (parser->token->kind != TOKEN_CLOSE_PARENTHESIS)
        node->loop.step = weft_parse_expression(parser);
    weft_expect(parser, TOKEN_CLOSE_PARENTHESIS, "`)`");
    node->loop.body = parse_inner_statement(parser);
    return weft_finish_node(parser, node);
}

/* Returns whether the next word in the head of a loop is `of`, and refuses `in`. */
static bool is_before_of(weft_parser *parser, const weft_token *keyword) {
    if (weft_word_is(parser->token, "in"))
        weft_refuse_at(parser, keyword,
                       "A kernel cannot use `for...in`; count with an index or use `for...of` instead");
    return weft_word_is(parser->token, "of");
}

static weft_node *parse_declaring_for(weft_parser *parser, const weft_token *keyword) {
    weft_node *declaration = start_declaration(parser);
    weft_node *target = weft_parse_target(parser, WEFT_TARGET_DECLARED);
    if (!is_before_of(parser, keyword))
        return parse_counting_for(parser, keyword, parse_declarators(parser, declaration, target));
    weft_node *node = parse_for_of(parser, keyword, target);
    node->for_of.declares = true;
    node->declares_as = declaration->declares_as;
    return node;
}

static weft_node *parse_expression_statement(weft_parser *parser) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_EXPRESSION, parser->token);
    node->unary.operand = weft_parse_expression(parser);
    return weft_finish_node(parser, node);
}

static weft_node *parse_for(weft_parser *parser) {
    const weft_token *keyword = weft_advance(parser);
    weft_expect(parser, TOKEN_OPEN_PARENTHESIS, "`(`");
    const weft_token *first = parser->token;
    if (first->kind == TOKEN_SEMICOLON)
        return parse_counting_for(parser, keyword, NULL);
    if (starts_declaration(first))
        return parse_declaring_for(parser, keyword);
    if (weft_may_open_pattern(first) && first->distance_to_close > 0 &&
        weft_word_is(weft_after_brackets(first), "of"))
        return parse_for_of(parser, keyword, weft_parse_target(parser, WEFT_TARGET_ASSIGNED));
    weft_node *start = parse_expression_statement(parser);
    if (!is_before_of(parser, keyword))
        return parse_counting_for(parser, keyword, start);
    weft_check_assignable(parser, start->unary.operand);
    return parse_for_of(parser, keyword, start->unary.operand);
}

/* ---- Jumps and simple statements ---- */

static weft_node *parse_jump(weft_parser *parser, weft_node_kind kind) {
    weft_node *node = weft_start_node(parser, kind, weft_advance(parser));
    if (parser->token->kind == TOKEN_NAME && !parser->token->starts_line)
        node->jump.label = weft_advance(parser)->text;
    return end_statement(parser, node);
}

static weft_node *parse_return(weft_parser *parser) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_RETURN, weft_advance(parser));
    if (!is_at_statement_end(parser))
        node->unary.operand = weft_parse_expression(parser);
    return end_statement(parser, node);
}

static weft_node *parse_labelled(weft_parser *parser) {
    weft_node *node = weft_start_node(parser, WEFT_NODE_LABELLED, parser->token);
    node->member.name_span = node->span;
    node->member.name = weft_advance(parser)->text;
    weft_advance(parser);
    node->member.operand = parse_inner_statement(parser);
    return weft_finish_node(parser, node);
}

/* Parses a statement that starts with no keyword. A string by itself is a directive, or at least does
 * nothing. */
static weft_node *parse_plain_statement(weft_parser *parser) {
    if (starts_declaration(parser->token))
        return parse_declaration(parser);
    if (parser->token->kind == TOKEN_NAME && parser->token[1].kind == TOKEN_COLON)
        return parse_labelled(parser);
    weft_node *node = parse_expression_statement(parser);
    if (node->unary.operand->kind == WEFT_NODE_STRING)
        node->kind = WEFT_NODE_EMPTY;
    return end_statement(parser, node);
}

static weft_node *parse_by_keyword(weft_parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_SEMICOLON: return weft_start_node(parser, WEFT_NODE_EMPTY, weft_advance(parser));
    case TOKEN_DEBUGGER:
        return end_statement(parser, weft_start_node(parser, WEFT_NODE_EMPTY, weft_advance(parser)));
    case TOKEN_OPEN_BRACE: return parse_block(parser);
    case TOKEN_FUNCTION: return weft_parse_function_declaration(parser);
    case TOKEN_IF: return parse_if(parser);
    case TOKEN_SWITCH: return parse_switch(parser);
    case TOKEN_TRY: return parse_try(parser);
    case TOKEN_FOR: return parse_for(parser);
    case TOKEN_WHILE: return parse_while(parser);
    case TOKEN_DO: return parse_do_while(parser);
    case TOKEN_BREAK: return parse_jump(parser, WEFT_NODE_BREAK);
    case TOKEN_CONTINUE: return parse_jump(parser, WEFT_NODE_CONTINUE);
    case TOKEN_RETURN: return parse_return(parser);
    default: return parse_plain_statement(parser);
    }
}

static weft_node *parse_statement(weft_parser *parser) {
    weft_descend(parser);
    weft_node *node = parse_by_keyword(parser);
    weft_job_ascend(parser->job);
    return node;
}
