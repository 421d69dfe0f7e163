/* Tests the front end, by printing its syntax trees back as JavaScript with every operation in
 * parentheses. */
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/limits.h"
#include "base/text.h"
#include "front/front.h"
#include "front/walk.h"

/* ---- Printing ---- */

/* clang-format off */
static const char *const operators[] = {
    "", "+", "-", "*", "/", "%", "**", "&", "|", "^", "<<", ">>", ">>>", "<", "<=", ">", ">=", "==", "!=",
    "===", "!==", "&&", "||", "??", "-", "+", "!", "~", "void "};

/* `$` is the next child, `@` all the others with commas, `#` the same with spaces, and `%` the node's word. */
static const char *const layouts[] = {
    [WEFT_NODE_NUMBER] = "%", [WEFT_NODE_BOOLEAN] = "%", [WEFT_NODE_NULL] = "null", [WEFT_NODE_STRING] = "'%'",
    [WEFT_NODE_NAME] = "%", [WEFT_NODE_THIS] = "this", [WEFT_NODE_ARRAY] = "[@]", [WEFT_NODE_OBJECT] = "{@}",
    [WEFT_NODE_PROPERTY] = "%: $", [WEFT_NODE_SPREAD] = "...$", [WEFT_NODE_MEMBER] = "$.%",
    [WEFT_NODE_OPTIONAL] = "($?$)", [WEFT_NODE_CHAIN_BASE] = "",
    [WEFT_NODE_INDEX] = "$[$]", [WEFT_NODE_CALL] = "$(@)", [WEFT_NODE_NEW] = "(new $(@))",
    [WEFT_NODE_UNARY] = "(%$)", [WEFT_NODE_UPDATE] = "($%%)", [WEFT_NODE_BINARY] = "($ % $)",
    [WEFT_NODE_LOGICAL] = "($ % $)", [WEFT_NODE_ASSIGN] = "($ %= $)", [WEFT_NODE_CONDITIONAL] = "($ ? $ : $)",
    [WEFT_NODE_SEQUENCE] = "(@)", [WEFT_NODE_ARRAY_PATTERN] = "[@]", [WEFT_NODE_OBJECT_PATTERN] = "{@}",
    [WEFT_NODE_DEFAULT] = "$ = $", [WEFT_NODE_EMPTY] = ";", [WEFT_NODE_EXPRESSION] = "$;",
    [WEFT_NODE_DECLARATION] = "%@;", [WEFT_NODE_DECLARATOR] = "$ = $", [WEFT_NODE_BLOCK] = "${#}",
    [WEFT_NODE_IF] = "if ($) $ else $", [WEFT_NODE_FOR] = "for ($ $; $) $", [WEFT_NODE_WHILE] = "while ($$$) $",
    [WEFT_NODE_DO_WHILE] = "do $ while ($);", [WEFT_NODE_FOR_OF] = "for (%$ of $) $",
    [WEFT_NODE_SWITCH] = "switch ($) {#}", [WEFT_NODE_CASE] = "case $: #", [WEFT_NODE_LABELLED] = "%: $",
    [WEFT_NODE_BREAK] = "break%;", [WEFT_NODE_CONTINUE] = "continue%;", [WEFT_NODE_RETURN] = "return $;"};
/* clang-format on */

static const char *layout_of(const weft_node *node) {
    switch (node->kind) {
    case WEFT_NODE_UPDATE: return node->unary.is_prefix ? "(%%$)" : layouts[node->kind];
    case WEFT_NODE_DECLARATOR: return node->binary.right ? layouts[node->kind] : "$";
    case WEFT_NODE_IF: return node->branch.otherwise ? layouts[node->kind] : "if ($) $";
    case WEFT_NODE_FOR: return node->loop.start ? layouts[node->kind] : "for (;$ $; $) $";
    case WEFT_NODE_CASE: return node->block.subject ? layouts[node->kind] : "default$: #";
    default: return layouts[node->kind];
    }
}

static const char *word_of(weft_job *job, const weft_node *node) {
    static const char *const keywords[] = {"", "var ", "let ", "const "};
    switch (node->kind) {
    case WEFT_NODE_NUMBER: return weft_job_format(job, "%.17g", node->number);
    case WEFT_NODE_BOOLEAN: return node->number == 1 ? "true" : "false";
    case WEFT_NODE_STRING: return node->string;
    case WEFT_NODE_NAME: return node->name.text;
    case WEFT_NODE_UNARY:
    case WEFT_NODE_UPDATE: return operators[node->unary.op];
    case WEFT_NODE_BINARY:
    case WEFT_NODE_LOGICAL:
    case WEFT_NODE_ASSIGN: return operators[node->binary.op];
    case WEFT_NODE_DECLARATION:
    case WEFT_NODE_FOR_OF: return keywords[node->declares_as];
    case WEFT_NODE_BREAK:
    case WEFT_NODE_CONTINUE: return node->jump.label ? weft_job_format(job, " %s", node->jump.label) : "";
    default: return node->member.name;
    }
}

static void print_node(weft_text *out, const weft_node *node);

static void print_list(weft_text *out, const weft_nodes *list, const char *separator) {
    for (uint32_t i = 0; i < list->count; i++) {
        weft_text_append(out, "%s", i > 0 ? separator : "");
        print_node(out, list->items[i]);
    }
}

static void print_function(weft_text *out, const weft_function *function) {
    weft_text_append(out, function->is_arrow ? "%s(" : "function %s(", function->name ? function->name : "");
    print_list(out, &function->parameters, ", ");
    weft_text_append(out, function->is_arrow ? ") => {" : ") {");
    print_list(out, &function->body, " ");
    weft_text_append(out, "}");
}

static void print_node(weft_text *out, const weft_node *node) {
    if (!node)
        return;
    if (node->kind == WEFT_NODE_FUNCTION) {
        print_function(out, node->function);
        return;
    }
    uint32_t next = 0;
    for (const char *at = layout_of(node); *at; at++) {
        if (*at == '$') {
            print_node(out, weft_child(node, next++));
        } else if (*at == '@' || *at == '#') {
            weft_nodes others = {0};
            while (next < weft_child_count(node))
                WEFT_PUSH(out->job, others, weft_child(node, next++));
            print_list(out, &others, *at == '@' ? ", " : " ");
        } else if (*at == '%') {
            weft_text_append(out, "%s", word_of(out->job, node));
        } else {
            weft_text_append(out, "%c", *at);
        }
    }
}

/* ---- Reading ---- */

static weft_error error;
static weft_job job = {.error = &error}; /* released after each test */

typedef struct reading {
    weft_source source;
    const weft_function *function;
    const char *name;
} reading;

static void read_function(weft_job *current, void *context) {
    reading *result = context;
    result->function = weft_read_function(current, &result->source);
}

static void read_name(weft_job *current, void *context) {
    reading *result = context;
    result->name = weft_read_function_name(current, &result->source);
}

static reading *try_reading(void (*work)(weft_job *, void *), const char *source) {
    reading *result = WEFT_NEW(&job, reading);
    result->source.text = source;
    error = (weft_error){0};
    weft_job_run(&job, work, result);
    return result;
}

static const weft_function *parse(const char *source) {
    const weft_function *function = try_reading(read_function, source)->function;
    assert_string_equal(error.message, "");
    return function;
}

static const char *in_function(const char *body) {
    return weft_job_format(&job, "function () {%s}", body);
}

static const weft_function *parse_body(const char *body) {
    return parse(in_function(body));
}

static const weft_node *parse_expression(const char *expression) {
    return parse_body(weft_job_format(&job, "return %s", expression))->body.items[0]->unary.operand;
}

static const char *reprint(const char *source) {
    weft_text out = {.job = &job};
    print_function(&out, parse(source));
    return out.bytes;
}

#define ASSERT_BODY(body, expected) assert_string_equal(reprint(in_function(body)), in_function(expected))
#define ASSERT_EXPRESSION(expression, expected) ASSERT_BODY("return " expression, "return " expected ";")
#define ASSERT_NUMBER(text, expected) assert_true(parse_expression(text)->number == (expected))

/* `marked` is a one-line ASCII source with a `§` where the fault is. */
static void assert_source_refused(const char *marked, const char *message) {
    int offset = (int)(strstr(marked, "§") - marked);
    try_reading(read_function,
                weft_job_format(&job, "%.*s%s", offset, marked, marked + offset + strlen("§")));
    if (strncmp(error.message, message, strlen(message)) != 0 || error.line != 1 ||
        error.column != offset + 1)
        fail_msg("%s\nshould give: %s\ngave: %s", marked, message, error.message);
    assert_int_equal(error.status, WEFT_ERROR_SOURCE);
}

static void assert_refused(const char *marked_body, const char *message) {
    assert_source_refused(in_function(marked_body), message);
}

static const weft_binding *binding_in(const weft_scope *scope, const char *name) {
    for (uint32_t i = scope->count; i-- > 0;)
        if (strcmp(scope->items[i]->name, name) == 0)
            return scope->items[i];
    fail_msg("`%s` is not in the scope", name);
    return NULL;
}

static int release_job(void **state) {
    (void)state;
    weft_job_release(&job);
    return 0;
}

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* ---- Tokens ---- */

TEST(numbers_in_every_form) {
    ASSERT_EXPRESSION("[0, 12, .5, 5., 1.e2, 25e-2, 1E+3, 1_000.2_5]",
                      "[0, 12, 0.5, 5, 100, 0.25, 1000, 1000.25]");
    ASSERT_EXPRESSION("[0xfF, 0X1_0, 0o17, 017, 019, 08.5, 0b101, 00]", "[255, 16, 15, 15, 19, 8.5, 5, 0]");
    ASSERT_EXPRESSION("c?.5:1..x", "(c ? 0.5 : 1.x)");
    ASSERT_NUMBER("0.1", 0.1);
    ASSERT_NUMBER("5e-324", 0x1p-1074);
    ASSERT_NUMBER("1e99999999999999999999", INFINITY);
    ASSERT_NUMBER("1e-99999999999999999999", 0);
}

TEST(ties_round_to_even_unless_a_far_digit_breaks_them) {
    ASSERT_NUMBER("9007199254740993", 0x1p53);
    ASSERT_NUMBER("9007199254740993.0000000000000000000001", 0x1.0000000000001p53);
    ASSERT_NUMBER("0x200000000000010000000", 0x1p81);
    ASSERT_NUMBER("0x200000000000010000001", 0x1.0000000000001p81);
}

TEST(strings_names_and_gaps) {
    ASSERT_EXPRESSION("'\\x41\\u0042\\u{43}\\104\\t\\q\\\r\n\"'", "'ABCD\tq\"'");
    ASSERT_EXPRESSION("a['\\uD835\\uDC65'] + gr\\u00f6\\u{df}e + π_$1", "((a.𝑥 + größe) + π_$1)");
    assert_string_equal(reprint("\xef\xbb\xbf/* ( */\u00a0function\u3000(a /**/, // )\r\n b)\u2003{\v\f}"),
                        "function (a, b) {}");
}

TEST(malformed_tokens_are_refused) {
    assert_refused("a = §0x", "This is not a valid number");
    assert_refused("a = §1__0", "This is not a valid number");
    assert_refused("a = §2e+", "This is not a valid number");
    assert_refused("a = §0b12", "This is not a valid number");
    assert_refused("a = §'text", "This string never ends");
    assert_refused("a = §'\\u{110000}'", "This string has a malformed escape");
    assert_refused("§a\\u00 = 1", "This name has a malformed escape");
    assert_refused("a §/* b", "This comment never ends");
    assert_refused("a §@ b", "The character `@` has no meaning here");
    assert_refused("a§\u2212b", "The character U+2212 has no meaning here");
    assert_refused("a §\xe2\x80", "The source is not valid UTF-8");
}

/* ---- Grammar ---- */

TEST(precedence_and_grouping) {
    ASSERT_EXPRESSION("a || b && c | d ^ e & f == g < h << i + j * k ** l",
                      "(a || (b && (c | (d ^ (e & (f == (g < (h << (i + (j * (k ** l)))))))))))");
    ASSERT_EXPRESSION("a ** b % c - d >>> e >= f !== g & h ^ i | j && k || l",
                      "(((((((((((a ** b) % c) - d) >>> e) >= f) !== g) & h) ^ i) | j) && k) || l)");
    ASSERT_EXPRESSION("a - b - c / d / e", "((a - b) - ((c / d) / e))");
    ASSERT_EXPRESSION("a ** -b * (-c) ** d ** e", "((a ** (-b)) * ((-c) ** (d ** e)))");
    ASSERT_EXPRESSION("(a || b) ?? c ?? d", "(((a || b) ?? c) ?? d)");
    ASSERT_EXPRESSION("a ? b = 1 : c ? d : e >>>= f ?\?= 2, g",
                      "((a ? (b = 1) : (c ? d : (e >>>= (f ?\?= 2)))), g)");
    ASSERT_EXPRESSION("- -a+++b - !~--c[0] + void 0", "((((-(-(a++))) + b) - (!(~(--c[0])))) + (void 0))");
    ASSERT_EXPRESSION("new a.b(1,).fill(0)?.[2]?.default?.(new C)",
                      "((new a.b(1)).fill(0)?([2]?.default((new C()))))");
}

TEST(literals_and_patterns) {
    ASSERT_EXPRESSION("[, true, , ...a, null,]", "[, true, , ...a, null]");
    ASSERT_EXPRESSION("{a, 'b': 1, 0x10: 2, if: 3, get(x) {}, ...c,}",
                      "{a: a, b: 1, 16: 2, if: 3, get: function get(x) {}, ...c}");
    ASSERT_BODY("const {a, b: [c, , d = 1], e = 2} = f", "const {a: a, b: [c, , d = 1], e: e = 2} = f;");
    ASSERT_BODY("({a = 1, b: c.d} = e); [[f, g][0][1], [h]] = i",
                "({a: a = 1, b: c.d} = e); ([[f, g][0][1], [h]] = i);");
    const weft_node *swap = parse_expression("[a, b] = [b, a]");
    assert_int_equal(swap->binary.left->kind, WEFT_NODE_ARRAY_PATTERN);
    assert_int_equal(swap->binary.right->kind, WEFT_NODE_ARRAY);
    assert_int_equal(parse_expression("a && b")->kind, WEFT_NODE_LOGICAL);
}

TEST(statements) {
    ASSERT_BODY("'use strict'; debugger; if (a) if (b) c; else d", "; ; if (a) if (b) c; else d;");
    ASSERT_BODY("for (;;) ; for (let i = 0, j; i; i++) {} for (i = 0;;) while (a) b",
                "for (; ; ) ; for (let i = 0, j; i; (i++)) {} for ((i = 0); ; ) while (a) b;");
    ASSERT_BODY("for (const [a] of b) ; for (c.d of e) ; for ({f} of g) ; for (var of of of) ;",
                "for (const [a] of b) ; for (c.d of e) ; for ({f: f} of g) ; for (var of of of) ;");
    ASSERT_BODY("switch (a) { case 1: default: b; break; case 2: }",
                "switch (a) {case 1:  default: b; break; case 2: }");
    ASSERT_BODY("var let, async, get; let = async(get)", "var let, async, get; (let = async(get));");
}

TEST(semicolons_are_inserted) {
    ASSERT_BODY("a\n++\nb", "a; (++b);");
    ASSERT_BODY("a\n(b)\n[c]\n+ d", "(a(b)[c] + d);");
    ASSERT_BODY("return\na", "return ; a;");
    ASSERT_BODY("return /*\n*/ a", "return ; a;");
    ASSERT_BODY("a // b\u2028c\u2029d\re", "a; c; d; e;");
    ASSERT_BODY("a: for (;;) { break\na\ncontinue\na }", "a: for (; ; ) {break; a; continue; a;}");
    ASSERT_BODY("do a; while (b) c", "do a; while (b); c;");
    ASSERT_BODY("f = () => {}\n[a] = b", "(f = () => {}); ([a] = b);");
    assert_null(try_reading(read_function, in_function("for (a\nb\nc) {}"))->function);
    assert_null(try_reading(read_function, "(a)\n=> a")->function);
}

TEST(source_forms) {
    assert_string_equal(reprint(" ((function f(a, b = 1,) {}));\n"), "function f(a, b = 1) {}");
    assert_string_equal(reprint("a => b => (a, b)"), "(a) => {return (b) => {return (a, b);};}");
    assert_string_equal(reprint("(([a], {b} = c) => {})"), "([a], {b: b} = c) => {}");
    assert_string_equal(reprint("async(a) {}"), "function async(a) {}");
    assert_string_equal(reprint("'two words'(a) {}"), "function two words(a) {}");
    assert_string_equal(reprint("[keys[0]](a) {}"), "function (a) {}");
    assert_string_equal(try_reading(read_name, "(function f(a) { try `")->name, "f");
    assert_string_equal(try_reading(read_name, "scale(a) {}")->name, "scale");
    assert_null(try_reading(read_name, "function (a) {}")->name);
    assert_null(try_reading(read_name, "a => a")->name);
    assert_int_equal(error.status, WEFT_OK);
}

TEST(spans_cover_their_text) {
    const weft_node *product = parse("x => (a + b) * c.def")->body.items[0]->unary.operand;
    assert_int_equal(product->span.start, 5);
    assert_int_equal(product->span.end, 20);
    assert_int_equal(product->binary.left->span.start, 6);
    assert_int_equal(product->binary.right->member.name_span.start, 17);
}

TEST(constructs_that_kernels_lack_are_refused) {
    assert_refused("§try { a() } catch (e) { throw e }",
                   "A kernel cannot use `try`; test for the bad case with `if` instead");
    assert_refused("if (a) §throw 1", "A kernel cannot use `throw`; return");
    assert_refused("§class A {}", "A kernel cannot use `class`;");
    assert_refused("§with (a) {}", "A kernel cannot use `with`;");
    assert_refused("§for (const k in a) {}", "A kernel cannot use `for...in`;");
    assert_refused("§for (k in a) {}", "A kernel cannot use `for...in`;");
    assert_refused("a = §/'\\d/", "A kernel cannot use regular expressions;");
    assert_refused("a = §`b`", "A kernel cannot use template strings;");
    assert_refused("a = §1n", "A kernel cannot use BigInt;");
    assert_refused("a = §typeof b", "A kernel cannot use `typeof`;");
    assert_refused("§delete a.b", "A kernel cannot use `delete`;");
    assert_refused("if (a §in b) {}", "A kernel cannot use `in`;");
    assert_refused("return a §instanceof b", "A kernel cannot use `instanceof`;");
    assert_refused("a = §await b", "A kernel cannot use `await`;");
    assert_refused("a = §async () => 1", "A kernel cannot use `async`;");
    assert_refused("function §*g() {}", "A kernel cannot use generators;");
    assert_refused("a = {§get b() {}}", "A kernel cannot use getters or setters;");
    assert_refused("a = {§[b]: 1}", "A kernel cannot use computed keys;");
    assert_refused("const [a, §...b] = c", "A kernel cannot use rest elements;");
    assert_refused("({a, §...b} = c)", "A kernel cannot use rest elements;");
    assert_refused("§import('a')", "A kernel cannot use `import`;");
    assert_source_refused("(a, §...b) => a", "A kernel cannot use rest parameters;");
    assert_source_refused("§async function () {}", "A kernel cannot use `async`;");
    assert_source_refused("§class A {}", "A kernel cannot use `class`;");
    assert_source_refused("§*method() {}", "A kernel cannot use generators;");
    assert_source_refused("function sin() { §[native code] }", "A built-in or bound function has no source");
}

TEST(syntax_errors_say_what_was_expected) {
    assert_refused("a §b", "Expected `;` or a new line but found `b`");
    assert_refused("a = (b§]", "Expected `)` but found `]`");
    assert_refused("f(a §2)", "Expected `,` or `)` but found `2`");
    assert_refused("a = b +§;", "Expected an expression but found `;`");
    assert_refused("const a§;", "Expected `=` and a value but found `;`");
    assert_refused("let [§1] = a", "Expected a name but found `1`");
    assert_refused("§a + b = c", "This cannot be assigned to");
    assert_refused("++§f()", "This cannot be assigned to");
    assert_refused("§-a ** 2", "A unary operator before `**` is ambiguous");
    assert_refused("a §?? b && c", "JavaScript does not mix `??`");
    assert_refused("if (a) §let b = 1", "This declaration needs a block");
    assert_refused("switch (a) { default: §default: }", "This `switch` already has a `default`");
    assert_source_refused("§", "Expected a function");
    assert_source_refused("§a + 1", "Expected a function");
    assert_source_refused("§[(a) {}", "Expected a function");
    assert_source_refused("function () { a§", "Expected `}` but found the end of the source");
    assert_source_refused("function () {} §()", "Expected nothing after the function but found `(`");
}

/* ---- Names and jumps ---- */

TEST(names_find_the_innermost_binding) {
    const weft_function *outer = parse("function (a) { { let a = 1; a; } a; b; return () => a + v; var v; }");
    const weft_node *block = outer->body.items[0];
    assert_ptr_equal(block->block.statements.items[1]->unary.operand->name.binding,
                     binding_in(&block->block.scope, "a"));
    assert_ptr_equal(outer->body.items[1]->unary.operand->name.binding, binding_in(&outer->scope, "a"));
    assert_null(outer->body.items[2]->unary.operand->name.binding);
    assert_int_equal(outer->binding_count, 3);
    assert_int_equal(binding_in(&block->block.scope, "a")->index, 2);

    const weft_function *arrow = outer->body.items[3]->unary.operand->function;
    const weft_binding *captured = arrow->body.items[0]->unary.operand->binary.right->name.binding;
    assert_ptr_equal(captured, binding_in(&outer->scope, "v"));
    assert_ptr_equal(captured->owner, outer);
    assert_ptr_equal(arrow->outer, outer);
    assert_null(parse("function (a = b) { var b; }")->parameters.items[0]->binary.right->name.binding);
}

TEST(vars_and_functions_are_hoisted) {
    const weft_function *outer =
        parse("function k(a) { f(); for (var i of a) { var a; } function f() {} function f(x) {} }");
    assert_int_equal(outer->scope.count, 4);
    assert_int_equal(binding_in(&outer->scope, "a")->kind, WEFT_BINDING_PARAMETER);
    assert_int_equal(binding_in(&outer->scope, "i")->kind, WEFT_BINDING_VAR);
    assert_ptr_equal(binding_in(&outer->scope, "k")->function, outer);
    assert_int_equal(
        outer->body.items[0]->unary.operand->call.callee->name.binding->function->parameters.count, 1);
    assert_int_equal(outer->body.items[2]->kind, WEFT_NODE_EMPTY);
    assert_int_equal(binding_in(&parse("function f() { let f; }")->scope, "f")->kind, WEFT_BINDING_LET);
    assert_int_equal(parse("method() {}")->scope.count, 0);
}

static void assert_writes(const weft_function *function, const char *name, uint32_t count, bool is_assigned) {
    assert_int_equal(binding_in(&function->scope, name)->write_count, count);
    assert_int_equal(binding_in(&function->scope, name)->is_assigned, is_assigned);
}

TEST(writes_are_counted) {
    const weft_function *function =
        parse("function (p, q) { var u, v, w; let x; const [y] = p; var v = 1, v = 2;"
              "[x, p[0]] = p; () => q++; for (w of p) ; }");
    assert_writes(function, "p", 1, false);
    assert_writes(function, "q", 2, true);
    assert_writes(function, "u", 0, false);
    assert_writes(function, "v", 2, false);
    assert_writes(function, "w", 1, true);
    assert_writes(function, "x", 2, true);
    assert_writes(function, "y", 1, false);
    assert_true(binding_in(&function->scope, "v")->initial->number == 1);
    assert_null(binding_in(&function->scope, "y")->initial);
}

TEST(effects_and_arguments_are_noted) {
    assert_false(parse_expression("Math.sin(a[i]) + new Array(2)[0] + (() => i++)")->has_effects);
    assert_true(parse_expression("a[i++] + 1 + 2")->binary.left->has_effects);
    assert_true(parse_expression("Math.sin([{a: f()}])")->has_effects);
    assert_true(parse_expression("a[i++] = 1")->binary.left->has_effects);
    assert_true(parse("Math => Math.sin(1)")->body.items[0]->unary.operand->has_effects);
    assert_true(parse_body("() => () => arguments")->uses_arguments);
    assert_false(parse_body("function f() { arguments }")->uses_arguments);
}

TEST(jumps_find_their_targets) {
    const weft_node *labelled =
        parse_body("a: b: for (;;) while (1) switch (0) { case 0: break; continue; break a; continue a; }")
            ->body.items[0];
    const weft_node *outer = labelled->member.operand->member.operand, *inner = outer->loop.body;
    weft_node **jumps = inner->loop.body->block.statements.items[0]->block.statements.items;
    assert_ptr_equal(jumps[0]->jump.target, inner->loop.body);
    assert_ptr_equal(jumps[1]->jump.target, inner);
    assert_ptr_equal(jumps[2]->jump.target, labelled);
    assert_ptr_equal(jumps[3]->jump.target, outer);
}

TEST(scope_rules_are_enforced) {
    assert_refused("const a = 1; () => [§a] = b",
                   "`a` is a constant and cannot be assigned to; declare it with `let`");
    assert_refused("function f() {} §f++", "`f` is a function and cannot be assigned to");
    assert_refused("let a; const §a = 1", "`a` is declared twice");
    assert_refused("let a; { var §a }", "`a` is declared twice");
    assert_refused("{ let a; { var §a = 1 } }", "`a` is declared twice");
    assert_refused("switch (0) { case 0: let a; case 1: let §a }", "`a` is declared twice");
    assert_source_refused("a => { let §a }", "`a` is declared twice");
    assert_refused("for (;;) §break a", "No statement around here has the label `a`");
    assert_refused("a: for (;;) () => { §continue a }", "No statement around here has the label `a`");
    assert_refused("a: { §continue a }", "`a` does not label a loop");
    assert_refused("a: { §a: ; }", "The label `a` is already in use");
    assert_refused("for (;;) () => { §break }", "`break` is not inside a loop or a `switch`");
    assert_refused("switch (0) { case 0: §continue }", "`continue` is not inside a loop");
}

/* ---- What tools leave behind ---- */

TEST(coverage_counters_vanish) {
    ASSERT_BODY("cov_1x().f[0]++; for (let i = (cov_1x().s[1]++, 0); (cov_1x().b[0][0]++, i < 3); i++) {"
                "if (i) { ++cov_1x.s[2]; a; } else { __cov_$y.b['1'][1]++; } }",
                "for (let i = 0; (i < 3); (i++)) {if (i) {a;}}");
    ASSERT_EXPRESSION(
        "(cov_x().b[0][0]++, cov_x().t = a, cov_x().t ? cov_x().bT[0][0]++ : null, cov_x().t) && b",
        "(a && b)");
    ASSERT_BODY("let cov_x; cov_x.s[0]++; cov_y[0]++", "let cov_x; (cov_x.s[0]++); (cov_y[0]++);");
}

TEST(helper_calls_become_syntax) {
    ASSERT_EXPRESSION("(0, _lib.f)(__pow(a, 2), __name(g, 'g'))", "_lib.f((a ** 2), g)");
    ASSERT_EXPRESSION(
        "[_slicedToArray(a, 2), (0, _slicedToArray2.default)(b, 2), tslib_1.__read(c), __read$1(d)]",
        "[a, b, c, d]");
    ASSERT_EXPRESSION("_toConsumableArray(a)", "[...a]");
    ASSERT_EXPRESSION("__spreadArray(__spreadArray([], __read(a), false), [1], false)", "[...a, 1]");
    ASSERT_EXPRESSION("_objectSpread(_objectSpread({x: x}, a), {}, {y: 2})", "{x: x, ...a, y: 2}");
    ASSERT_EXPRESSION("__spreadProps(__spreadValues({}, a), {y: __assign({}, b)})", "{...a, y: {...b}}");
    ASSERT_EXPRESSION("[Object.assign({}, a), Object.assign(a, b)]", "[{...a}, Object.assign(a, b)]");
    ASSERT_BODY("var __pow; __pow(a, 2); __reader(a); __read(...a)",
                "var __pow; __pow(a, 2); __reader(a); __read(...a);");
    assert_refused("2, §_readOnlyError('x')", "`x` is a constant");
}

TEST(iterator_loops_become_for_of) {
    ASSERT_BODY("var it = _createForOfIteratorHelper(a), e; try { o: for (it.s(); !(e = it.n()).done;) {"
                "f(e.value.value, e => e.value, () => e.value); continue o; } } catch (x) { it.e(x) } "
                "finally { it.f() }",
                "var it = a, e; {{o: for (var e of it) "
                "{f(e.value, (e) => {return e.value;}, () => {return e;}); continue o;}}}");
    ASSERT_BODY(
        "o: p: for (var s = 0, e, it = _createForOfIteratorHelperLoose(a); !(e = it()).done;) s += e.value",
        "{var s = 0, e, it = a; o: p: for (var e of it) (s += e);}");
    ASSERT_BODY(
        "try { for (var it = (x = void 0, __values(a)), e = it.next(); !e.done; e = it.next()) f(e.value) }"
        "catch (y) { x = {error: y} } finally { try { it.return() } finally { if (x) throw x.error } }",
        "{{var it = a, e; for (var e of it) f(e);}}");
    ASSERT_BODY("for (var it = f(a), e; !(e = it()).done;) e.value",
                "for (var it = f(a), e; (!(e = it()).done); ) e.value;");
    assert_refused(
        "§try { for (var it = _createForOfIteratorHelperLoose(a), e; !(e = it()).done;) ; } finally {}",
        "A kernel cannot use `try`");
}

/* ---- Limits ---- */

static const char *repeat(const char *part, size_t count) {
    size_t length = strlen(part);
    char *text = weft_job_allocate(&job, length * count + 1, 1);
    for (size_t i = 0; i < count; i++)
        memcpy(text + i * length, part, length + 1);
    return text;
}

static void *read_on_thread(void *source) {
    return try_reading(read_function, source);
}

/* Reads `start open... middle close...` on a stack of 1 MB. */
static weft_status read_nested(const char *const parts[4], size_t depth) {
    char *source = weft_job_format(&job, "function () {%s%s%s%s}", parts[0], repeat(parts[1], depth),
                                   parts[2], repeat(parts[3], depth));
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, 1 << 20), 0);
    assert_int_equal(pthread_create(&thread, &attributes, read_on_thread, source), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    weft_job_release(&job);
    return error.status;
}

TEST(deep_nesting_is_a_limit_error) {
    /* clang-format off */
    static const char *const shapes[][4] = {
        {"", "(", "1", ")"}, {"", "[", "", "]"}, {"", "{", "", "}"}, {"", "f(", "", ")"}, {"", "a[", "0", "]"},
        {"", "!", "a", ""}, {"", "new ", "a", ""}, {"", "a = ", "1", ""}, {"", "a ? 1 : ", "2", ""},
        {"", "2 ** ", "2", ""}, {"a", "", "", ".b"}, {"a", "", "", "()"}, {"", "a => ", "1", ""},
        {"a = ", "{a: ", "1", "}"}, {"a = ", "{a() {b = ", "1", "}}"}, {"var ", "[", "a", "] = b"},
        {"", "(a = ", "1", ") => 1"}, {"", "if (a) ", "c", ""}, {"", "for (var i of a) ", ";", ""},
        {"", "function f() {", "", "}"}, {"", "switch (a) { case 1: ", "", "}"}};
    /* clang-format on */
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        assert_int_equal(read_nested(shapes[i], WEFT_MAX_NESTING / 10), WEFT_OK);
        assert_int_equal(read_nested(shapes[i], WEFT_MAX_NESTING + 1), WEFT_ERROR_LIMIT);
        assert_int_equal(read_nested(shapes[i], 50000), WEFT_ERROR_LIMIT);
    }
    assert_non_null(strstr(error.message, "nested more than 1000 levels deep"));
}

TEST(depth_is_that_of_the_tree) {
    assert_int_equal(read_nested((const char *[]){"", "(1 + ", "1", ")"}, WEFT_MAX_NESTING - 5), WEFT_OK);
    assert_int_equal(read_nested((const char *[]){"a", "", "", " + a * 2 || b"}, 50000), WEFT_OK);
    assert_int_equal(read_nested((const char *[]){"", "(", "a", ".b.c.d.e)"}, 300), WEFT_ERROR_LIMIT);
    assert_int_equal(read_nested((const char *[]){"", "(a || b && c | d ^ e & f == g < ", "1", ")"}, 990),
                     WEFT_ERROR_LIMIT);
}

TEST(source_size_is_limited) {
    size_t room = WEFT_MAX_SOURCE_BYTES - strlen(in_function(""));
    assert_int_equal(read_nested((const char *[]){"", " ", "", ""}, room), WEFT_OK);
    assert_int_equal(read_nested((const char *[]){"", " ", "", ""}, room + 1), WEFT_ERROR_LIMIT);
}

#define RUN(test) cmocka_unit_test_teardown(test, release_job)

int main(void) {
    const struct CMUnitTest tests[] = {
        RUN(numbers_in_every_form),
        RUN(ties_round_to_even_unless_a_far_digit_breaks_them),
        RUN(strings_names_and_gaps),
        RUN(malformed_tokens_are_refused),
        RUN(precedence_and_grouping),
        RUN(literals_and_patterns),
        RUN(statements),
        RUN(semicolons_are_inserted),
        RUN(source_forms),
        RUN(spans_cover_their_text),
        RUN(constructs_that_kernels_lack_are_refused),
        RUN(syntax_errors_say_what_was_expected),
        RUN(names_find_the_innermost_binding),
        RUN(vars_and_functions_are_hoisted),
        RUN(writes_are_counted),
        RUN(effects_and_arguments_are_noted),
        RUN(jumps_find_their_targets),
        RUN(scope_rules_are_enforced),
        RUN(coverage_counters_vanish),
        RUN(helper_calls_become_syntax),
        RUN(iterator_loops_become_for_of),
        RUN(deep_nesting_is_a_limit_error),
        RUN(depth_is_that_of_the_tree),
        RUN(source_size_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
