/* Defines the syntax tree of the JavaScript that kernels are written in, with every name resolved.
 *
 * Parentheses leave no node. The tree is at most WEFT_MAX_NESTING deep, except along the left operands of
 * binary and logical operators (`a + b + c + ...`), which may be any length and must be walked by a loop. */
#ifndef WEFT_FRONT_AST_H
#define WEFT_FRONT_AST_H

#include "base/job.h"

typedef enum weft_operator {
    WEFT_OPERATOR_NONE, /* the operator of a plain `=` */
    /* Binary */
    WEFT_OPERATOR_ADD,
    WEFT_OPERATOR_SUBTRACT,
    WEFT_OPERATOR_MULTIPLY,
    WEFT_OPERATOR_DIVIDE,
    WEFT_OPERATOR_REMAINDER,
    WEFT_OPERATOR_POWER,
    WEFT_OPERATOR_BIT_AND,
    WEFT_OPERATOR_BIT_OR,
    WEFT_OPERATOR_BIT_XOR,
    WEFT_OPERATOR_SHIFT_LEFT,
    WEFT_OPERATOR_SHIFT_RIGHT,
    WEFT_OPERATOR_SHIFT_RIGHT_UNSIGNED,
    WEFT_OPERATOR_LESS,
    WEFT_OPERATOR_LESS_EQUAL,
    WEFT_OPERATOR_GREATER,
    WEFT_OPERATOR_GREATER_EQUAL,
    WEFT_OPERATOR_EQUAL,
    WEFT_OPERATOR_NOT_EQUAL,
    WEFT_OPERATOR_STRICT_EQUAL,
    WEFT_OPERATOR_STRICT_NOT_EQUAL,
    /* Logical */
    WEFT_OPERATOR_AND,
    WEFT_OPERATOR_OR,
    WEFT_OPERATOR_NULLISH,
    /* Unary */
    WEFT_OPERATOR_NEGATE,
    WEFT_OPERATOR_PLUS,
    WEFT_OPERATOR_NOT,
    WEFT_OPERATOR_BIT_NOT,
    WEFT_OPERATOR_VOID,
    WEFT_OPERATOR_IS_OBJECT, /* `typeof operand === "object"` */
    WEFT_OPERATOR_TYPEOF     /* any other use of `typeof`, which the resolver refuses */
} weft_operator;

/* An OBJECT with this key may stand for the exit code of a transpiled loop body; see transpiled/loop_exits.c.
 * It stands for the key's value if that is 0 or more, for a string if the value is negative, and for itself
 * if the value is NaN. */
#define WEFT_EXIT_KEY "<exit>"

/* Each comment names the member of weft_node that the kind uses. */
typedef enum weft_node_kind {
    /* Expressions */
    WEFT_NODE_NUMBER,      /* number */
    WEFT_NODE_BOOLEAN,     /* number: 0 or 1 */
    WEFT_NODE_NULL,        /* nothing */
    WEFT_NODE_STRING,      /* string. Lowering refuses it; `a["b"]` is parsed as a MEMBER */
    WEFT_NODE_NAME,        /* name. `undefined`, `NaN`, `Math` and `arguments` are names with no binding */
    WEFT_NODE_THIS,        /* nothing */
    WEFT_NODE_ARRAY,       /* list of expressions and SPREADs, NULL for a hole */
    WEFT_NODE_OBJECT,      /* list of PROPERTYs and SPREADs */
    WEFT_NODE_PROPERTY,    /* member: `name: operand`, in an OBJECT or an OBJECT_PATTERN */
    WEFT_NODE_SPREAD,      /* unary: `...operand`, in an ARRAY, an OBJECT or the arguments of a call */
    WEFT_NODE_FUNCTION,    /* function: a function expression, an arrow or a method */
    WEFT_NODE_MEMBER,      /* member: `operand.name` */
    WEFT_NODE_INDEX,       /* binary: `left[right]` */
    WEFT_NODE_OPTIONAL,    /* binary: `left?.`, with the rest of the chain in `right` */
    WEFT_NODE_CHAIN_BASE,  /* nothing: it starts an OPTIONAL's `right`, and has the value of its `left` */
    WEFT_NODE_CALL,        /* call */
    WEFT_NODE_NEW,         /* call */
    WEFT_NODE_UNARY,       /* unary */
    WEFT_NODE_UPDATE,      /* unary: `++` as ADD, `--` as SUBTRACT */
    WEFT_NODE_BINARY,      /* binary */
    WEFT_NODE_LOGICAL,     /* binary */
    WEFT_NODE_ASSIGN,      /* binary: `left op= right`, with NONE, a binary or a logical operator */
    WEFT_NODE_CONDITIONAL, /* branch */
    WEFT_NODE_SEQUENCE,    /* list of two or more */
    /* Targets. A target is one of these or a NAME; in an assignment, also a MEMBER or an INDEX. */
    WEFT_NODE_ARRAY_PATTERN,  /* list of targets, NULL for a hole */
    WEFT_NODE_OBJECT_PATTERN, /* list of PROPERTYs whose operands are targets */
    WEFT_NODE_DEFAULT,        /* binary: `left = right`, as a parameter or inside a pattern */
    /* Statements */
    WEFT_NODE_EMPTY,       /* nothing: `;`, `debugger`, a directive, or a function declaration's place */
    WEFT_NODE_EXPRESSION,  /* unary: operand */
    WEFT_NODE_DECLARATION, /* list of DECLARATORs */
    WEFT_NODE_DECLARATOR,  /* binary: target `left`, and initial value `right` or NULL */
    WEFT_NODE_BLOCK,       /* block */
    WEFT_NODE_IF,          /* branch; `otherwise` may be NULL */
    WEFT_NODE_FOR,         /* loop; `start` is a DECLARATION or an EXPRESSION; all but `body` may be NULL */
    WEFT_NODE_WHILE,       /* loop: test, body */
    WEFT_NODE_DO_WHILE,    /* loop: test, body */
    WEFT_NODE_FOR_OF,      /* for_of */
    WEFT_NODE_SWITCH,      /* block: `subject`, and CASEs for statements */
    WEFT_NODE_CASE,        /* block: `subject` (NULL for `default`) and statements, in the SWITCH's scope */
    WEFT_NODE_LABELLED,    /* member: `name: operand` */
    WEFT_NODE_BREAK,       /* jump */
    WEFT_NODE_CONTINUE,    /* jump */
    WEFT_NODE_RETURN       /* unary: operand or NULL */
} weft_node_kind;

typedef struct weft_node weft_node;
typedef struct weft_function weft_function;
typedef WEFT_VECTOR(weft_node *) weft_nodes;

typedef enum weft_binding_kind {
    WEFT_BINDING_PARAMETER,
    WEFT_BINDING_VAR,
    WEFT_BINDING_LET,
    WEFT_BINDING_CONST,
    WEFT_BINDING_FUNCTION /* a function declaration, or a function expression's own name */
} weft_binding_kind;

/* One declared variable. A `var` that repeats a `var` or a parameter is the same binding. */
typedef struct weft_binding {
    weft_binding_kind kind;
    const char *name;
    weft_span span;
    const weft_function *owner;
    uint32_t index;                /* its position among the owner's bindings */
    const weft_function *function; /* the function that a FUNCTION binding names */
    /* The number of places in the source that give it a value. Being a parameter, a declarator with an
     * initial value and the target of a for...of count as one each, and so does `let x;`, which gives it
     * `undefined`. */
    uint32_t write_count;
    bool is_assigned;         /* whether one of those places is an assignment or an update */
    const weft_node *initial; /* the right side of its first plain `name = value` declarator, or NULL */
} weft_binding;

/* The bindings that begin to exist when a scope is entered. A function's scope has its parameters, all its
 * `var`s, and what the top level of its body declares. */
typedef WEFT_VECTOR(weft_binding *) weft_scope;

struct weft_function {
    const char *name; /* its name, or NULL if it has none */
    weft_span span;
    const weft_function *outer; /* the enclosing function, or NULL for the outermost */
    bool is_arrow;
    bool is_library; /* whether it is Weft's own text, as an array method is */
    /* whether it is a named function expression, whose scope then has a FUNCTION binding for it */
    bool sees_own_name;
    weft_nodes parameters; /* targets and DEFAULTs */
    weft_nodes body;       /* its statements; an arrow's expression becomes one RETURN */
    weft_scope scope;
    uint32_t binding_count; /* the number of bindings in all its scopes */
    bool uses_arguments;    /* whether it, or an arrow inside it, names `arguments` */
};

struct weft_node {
    weft_node_kind kind;
    weft_binding_kind declares_as; /* VAR, LET or CONST, in a DECLARATION and in a FOR_OF that declares */
    weft_span span;
    /* whether this expression contains an assignment, an update or a call other than Math's */
    bool has_effects;
    bool is_parenthesised;
    bool is_try; /* whether this is the BLOCK of a `try`, which the resolver refuses */
    union {
        double number;
        const char *string;
        weft_nodes list;
        weft_function *function;
        struct {
            const char *text;      /* the name in UTF-8, with escapes decoded */
            weft_binding *binding; /* its declaration, or NULL if the source has none */
        } name;
        struct {
            weft_node *operand;
            const char *name;
            weft_span name_span;
        } member;
        struct {
            weft_node *callee;
            weft_nodes arguments;
        } call;
        struct {
            weft_operator op;
            weft_node *operand;
            bool is_prefix;
        } unary;
        struct {
            weft_operator op;
            weft_node *left, *right;
        } binary;
        struct {
            weft_node *test, *then, *otherwise;
        } branch;
        struct {
            weft_node *subject;
            weft_nodes statements;
            weft_scope scope;
        } block;
        struct {
            weft_node *start, *test, *step, *body;
            weft_scope scope; /* what `start` declares with let or const */
        } loop;
        struct {
            weft_node *target, *subject, *body;
            bool declares; /* whether the target follows `const`, `let` or `var` */
            weft_scope scope;
        } for_of;
        struct {
            const char *label;       /* the label, or NULL */
            const weft_node *target; /* a loop; for a BREAK, also a SWITCH or a LABELLED */
        } jump;
    };
};

#endif
