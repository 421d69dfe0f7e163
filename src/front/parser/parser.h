/* The parser turns tokens into a syntax tree, by recursive descent and with no backtracking.
 *
 * Names are not yet resolved, and two things in the tree are not as ast.h has them: a function declaration is
 * a FUNCTION among the statements, and a `try` is a BLOCK marked `is_try`. */
#ifndef WEFT_FRONT_PARSER_PARSER_H
#define WEFT_FRONT_PARSER_PARSER_H

#include "base/map.h"
#include "front/lexer.h"

/* A binary operation, `left op`, that waits for its right operand. */
typedef struct weft_open_operation {
    weft_node *left;
    const weft_token *first, *symbol;
} weft_open_operation;

typedef struct weft_parser {
    weft_job *job;
    const weft_source *source;
    const weft_token *token; /* the next token to read */
    weft_map declared;       /* every name that the source declares, in any scope */
    WEFT_VECTOR(weft_open_operation) open_operations;
} weft_parser;

/* ---- parser.c: reading tokens and making nodes ---- */

const weft_token *weft_advance(weft_parser *parser);
bool weft_accept(weft_parser *parser, weft_token_kind kind);
/* Reads a token of this kind, or fails with a message in which `expected` completes "Expected ...". */
const weft_token *weft_expect(weft_parser *parser, weft_token_kind kind, const char *expected);
/* Refuses the next token: as a construct that kernels lack if it starts one, or else as a syntax error. */
_Noreturn void weft_refuse_token(weft_parser *parser, const char *expected);
_Noreturn void weft_refuse_at(weft_parser *parser, const weft_token *token, const char *message);
/* Steps through a list with commas, after its opening bracket. Returns false once it has read `close`. */
bool weft_next_item(weft_parser *parser, weft_token_kind close, uint32_t count_so_far);
void weft_descend(weft_parser *parser);

bool weft_word_is(const weft_token *token, const char *word);
bool weft_operator_is(const weft_token *token, weft_token_kind kind, weft_operator op);
/* Returns the token after the bracket that closes `open`, or the token after `open` if none does. */
const weft_token *weft_after_brackets(const weft_token *open);

weft_span weft_token_span(const weft_parser *parser, const weft_token *token);
/* A node's span starts at `first`, and finishing it extends the span to the last token read. */
weft_node *weft_start_node(weft_parser *parser, weft_node_kind kind, const weft_token *first);
weft_node *weft_finish_node(const weft_parser *parser, weft_node *node);
weft_node *weft_name_node(weft_parser *parser, const weft_token *name);
void weft_append(weft_job *job, weft_nodes *list, weft_node *node);

/* ---- expression.c: operators ---- */

weft_node *weft_parse_expression(weft_parser *parser);
/* Parses an expression that has no comma at its top level. */
weft_node *weft_parse_assignment(weft_parser *parser);

/* ---- operand.c: literals, names, members and calls ---- */

weft_node *weft_parse_operand(weft_parser *parser);
/* Reads a word, a string or a number that names a property, and returns its text. */
const char *weft_parse_key(weft_parser *parser);
/* Reads a key, and returns a PROPERTY that has no operand yet. */
weft_node *weft_start_property(weft_parser *parser);

/* ---- pattern.c: what is declared or assigned to ---- */

typedef enum weft_target_use { WEFT_TARGET_DECLARED, WEFT_TARGET_ASSIGNED } weft_target_use;

weft_node *weft_parse_target(weft_parser *parser, weft_target_use use);
/* Parses a target and its default, if it has one. */
weft_node *weft_parse_element(weft_parser *parser, weft_target_use use);
bool weft_may_open_pattern(const weft_token *token);
/* Refuses all but a variable, a property and an element. */
void weft_check_assignable(weft_parser *parser, const weft_node *node);
void weft_note_declared(weft_parser *parser, const char *name);

/* ---- function.c: functions ---- */

/* Parses the one function that the source holds. */
weft_node *weft_parse_source(weft_parser *parser);
const char *weft_parse_source_name(weft_parser *parser);
weft_node *weft_parse_function_expression(weft_parser *parser);
weft_node *weft_parse_function_declaration(weft_parser *parser);
weft_node *weft_parse_arrow(weft_parser *parser);
/* Parses the parameters and the body of a method whose key starts at `first`. */
weft_node *weft_parse_method(weft_parser *parser, const weft_token *first, const char *name);
bool weft_starts_arrow(const weft_token *token);
/* Refuses `get`, `set`, `async` and `*` before a method's key. */
void weft_refuse_method_modifier(weft_parser *parser);

/* ---- statement.c: statements ---- */

/* Reads `{ statements }`. */
void weft_parse_body(weft_parser *parser, weft_nodes *statements);

#endif
