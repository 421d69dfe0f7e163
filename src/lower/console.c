/* Lowers `console.log`, as PRINTs of constant texts and of the numbers between them.
 *
 *   console.log('v is', [a, b])     logs   "cell [" x   "]: v is [ " a   ", " b   " ]" */
#include <string.h>

#include "base/text.h"
#include "ir/log.h"
#include "lower/lowerer.h"

/* Like Node, this prints only the start of a long array. */
enum { MAX_SHOWN_ELEMENTS = 100 };

/* A string of the source, or else a value. */
typedef struct piece {
    const char *text;
    weft_js value;
} piece;

typedef struct printer {
    weft_lowerer *l;
    weft_span span;
    weft_text pending; /* the text that goes before the next entry */
    WEFT_VECTOR(piece) pieces;
} printer;

static void add_entry(printer *p, weft_inst *tag, weft_inst *number) {
    weft_lowerer *l = p->l;
    weft_check_size(l, p->span);
    weft_build(&l->build, WEFT_OP_PRINT, WEFT_VOID, (weft_detail){.index = l->build.fn->reports.count},
               (weft_inst *[]){tag, number});
    WEFT_PUSH(l->job, l->build.fn->reports, (weft_notice){p->pending.bytes ? p->pending.bytes : "", p->span});
    p->pending = (weft_text){.job = l->job};
}

/* Logs the pending text, as it must be before control branches. */
static void flush(printer *p, int32_t tag) {
    if (p->pending.bytes || tag != WEFT_LOG_TEXT)
        add_entry(p, weft_i32(p->l, tag), weft_f64(p->l, 0));
}

static void print_if(printer *p, weft_inst *condition, const char *text) {
    weft_inst *branch = weft_open_if(p->l, condition);
    weft_text_append(&p->pending, "%s", text);
    flush(p, WEFT_LOG_TEXT);
    weft_build_close(&p->l->build, branch);
}

static void print_value(printer *p, weft_js value);

static void print_array(printer *p, weft_js array) {
    weft_lowerer *l = p->l;
    weft_builder *b = &l->build;
    weft_inst *length = weft_length_of(l, array, p->span), *zero = weft_f64(l, 0);
    weft_text_append(&p->pending, "[");
    flush(p, WEFT_LOG_TEXT);
    weft_inst *shown = weft_build_with(b, WEFT_OP_MIN, length, MAX_SHOWN_ELEMENTS);
    weft_inst *loop = weft_build_open(b, WEFT_OP_LOOP, &zero, 1);
    weft_inst *index = loop->detail.construct->carried.items[0];
    weft_exit_if(l, weft_build_unary(b, WEFT_OP_NOT, weft_build_binary(b, WEFT_OP_LT, index, shown)), loop);
    print_if(p, weft_build_binary(b, WEFT_OP_LT, zero, index), ",");
    weft_text_append(&p->pending, " ");
    print_value(p, weft_read_index(l, array, index, p->span));
    flush(p, WEFT_LOG_TEXT);
    weft_build_repeat(b, (weft_inst *[]){weft_build_with(b, WEFT_OP_ADD, index, 1)}, 1);
    weft_build_close(b, loop);
    print_if(p, weft_build_binary(b, WEFT_OP_LT, shown, length), ", ...");
    print_if(p, weft_build_binary(b, WEFT_OP_LT, zero, length), " ");
    weft_text_append(&p->pending, "]");
}

static void print_record(printer *p, weft_object *record) {
    const weft_shape *shape = record->shape;
    weft_text_append(&p->pending, "{");
    for (uint32_t i = 0; i < shape->length; i++) {
        weft_text_append(&p->pending, "%s %s: ", i ? "," : "", shape->keys[i]);
        print_value(p, weft_read_element(p->l, record, weft_place_at(p->l, i), p->span));
    }
    weft_text_append(&p->pending, "%s}", shape->length ? " " : "");
}

static void print_builtin(printer *p, const char *path) {
    if (strcmp(path, "this.thread") != 0 && strcmp(path, "this.output") != 0) {
        weft_text_append(&p->pending, "[%s]", path);
        return;
    }
    for (const char *axis = "xyz"; *axis; axis++) {
        weft_text_append(&p->pending, "%s %c: ", *axis == 'x' ? "{" : ",", *axis);
        print_value(p, weft_read_builtin_member(p->l, path, (char[]){*axis, 0}, p->span));
    }
    weft_text_append(&p->pending, " }");
}

static void print_value(printer *p, weft_js value) {
    weft_lowerer *l = p->l;
    if (!value.object) {
        add_entry(p, value.tag, value.number);
        return;
    }
    flush(p, WEFT_LOG_TEXT);
    weft_inst *branch = weft_open_if(l, weft_is_nullish(l, value));
    add_entry(p, value.tag, weft_f64(l, 0));
    weft_build_else(&l->build, branch);
    value = weft_object_value(l, value.object, WEFT_SHARED);
    if (weft_is_array(value))
        print_array(p, value);
    else if (weft_has_shape(value, WEFT_SHAPE_RECORD))
        print_record(p, value.object);
    else if (weft_has_shape(value, WEFT_SHAPE_BUILTIN))
        print_builtin(p, value.object->shape->builtin);
    else
        weft_text_append(&p->pending, "[%s]", weft_is_callable(value) ? "Function" : "Arguments");
    flush(p, WEFT_LOG_TEXT);
    weft_build_close(&l->build, branch);
}

static bool is_sum(const weft_node *node) {
    return node->kind == WEFT_NODE_BINARY && node->binary.op == WEFT_OPERATOR_ADD;
}

/* Returns whether an expression is a string, or a sum with a string in it. */
static bool is_text(const weft_node *node) {
    for (; is_sum(node); node = node->binary.left)
        if (is_text(node->binary.right))
            return true;
    return node->kind == WEFT_NODE_STRING;
}

static void add_text(printer *p, const char *text) {
    WEFT_PUSH(p->l->job, p->pieces, (piece){.text = text});
}

static void add_pieces(printer *p, const weft_node *node) {
    weft_lowerer *l = p->l;
    weft_job_descend(l->job, node->span);
    if (node->kind == WEFT_NODE_STRING) {
        add_text(p, node->string);
    } else if (is_text(node)) {
        add_pieces(p, node->binary.left);
        add_pieces(p, node->binary.right);
    } else {
        weft_js_values values = weft_lower_elements(l, &(weft_nodes){(weft_node **)&node, 1, 1});
        for (uint32_t i = 0; i < values.count; i++) {
            add_text(p, i ? " " : "");
            WEFT_PUSH(l->job, p->pieces, (piece){.value = values.items[i]});
        }
    }
    weft_job_ascend(l->job);
}

/* Takes a first argument such as 'x = %d', with the arguments that it names. Returns how many that is. */
static uint32_t add_format(printer *p, const weft_nodes *arguments) {
    const char *text = arguments->items[0]->string;
    uint32_t count = 1;
    for (const char *at = strchr(text, '%'); at && at[1]; at = strchr(at + 2, '%')) {
        bool takes_value = strchr("dfsoO", at[1]) && count < arguments->count;
        if (!takes_value && at[1] != '%')
            continue;
        add_text(p, weft_job_copy_text(p->l->job, text, (size_t)(at - text) + !takes_value));
        if (takes_value)
            add_pieces(p, arguments->items[count++]);
        text = at + 2;
    }
    add_text(p, text);
    return count;
}

bool weft_is_console_call(const weft_node *call) {
    const weft_node *callee = call->call.callee;
    const weft_node *owner = callee->kind == WEFT_NODE_MEMBER ? callee->member.operand : callee;
    return owner != callee && owner->kind == WEFT_NODE_NAME && !owner->name.binding &&
           strcmp(owner->name.text, "console") == 0;
}

void weft_lower_console_call(weft_lowerer *l, const weft_node *call) {
    const weft_node *callee = call->call.callee;
    if (!strstr(" log info debug warn error ", weft_job_format(l->job, " %s ", callee->member.name)))
        WEFT_REFUSE(l->job, callee->member.name_span, "A kernel has no `console.%s`; use `console.log`",
                    callee->member.name);
    printer p = {l, call->span, {.job = l->job}, {0}};
    const weft_nodes *arguments = &call->call.arguments;
    bool has_format = arguments->count > 1 && arguments->items[0]->kind == WEFT_NODE_STRING;
    for (uint32_t i = has_format ? add_format(&p, arguments) : 0; i < arguments->count; i++) {
        add_text(&p, i ? " " : "");
        add_pieces(&p, arguments->items[i]);
    }
    for (int axis = 0; axis < l->request->grid_rank; axis++) {
        weft_text_append(&p.pending, "%s", axis ? ", " : "cell [");
        print_value(&p, weft_read_builtin_member(l, "this.thread", (char[]){"xyz"[axis], 0}, p.span));
    }
    weft_text_append(&p.pending, "]: ");
    for (uint32_t i = 0; i < p.pieces.count; i++) {
        if (p.pieces.items[i].text)
            weft_text_append(&p.pending, "%s", p.pieces.items[i].text);
        else
            print_value(&p, p.pieces.items[i].value);
    }
    flush(&p, WEFT_LOG_LINE_END);
}
