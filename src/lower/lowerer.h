/* The state of lowering, and what its files offer each other. */
#ifndef WEFT_LOWER_LOWERER_H
#define WEFT_LOWER_LOWERER_H

#include "base/map.h"
#include "lower/load.h"
#include "lower/lower.h"
#include "lower/object.h"

typedef struct weft_variable {
    bool is_declared;                /* false before a `let` or `const` is reached, and after its scope */
    weft_object *cell;               /* NULL while `value` serves for every read */
    weft_js value;                   /* of a variable that is given just one */
    const weft_region *value_region; /* where that was given; it serves while this region is open */
    const weft_region *region;       /* of its scope */
    weft_lifetime *lifetime;
    uint32_t born, loop_depth;
} weft_variable;

typedef struct weft_jump_target {
    const struct weft_jump_target *outer;
    const weft_node *statement;
    weft_inst *on_break, *on_continue;
} weft_jump_target;

/* One inlined call. */
typedef struct weft_frame {
    const weft_function *function;
    struct weft_frame *caller; /* NULL for the kernel */
    struct weft_frame *outer;  /* of the function whose text contains this one */
    weft_variable *variables;  /* by binding */
    weft_js_values arguments;
    const weft_jump_target *targets;
    weft_inst *block;         /* what an early return leaves; NULL if there is none */
    weft_object *result_cell; /* where early returns meet */
    weft_js result;           /* without early returns */
} weft_frame;

enum { WEFT_MAX_ATTEMPTS = 8 };

/* What lasts from one attempt at lowering to the next; see hindsight.c. */
typedef struct weft_memory_of_attempts {
    const weft_function *kernel;
    weft_map functions;             /* by name: weft_added_function */
    struct weft_outlines *outlines; /* of the GLSL texts, once one is needed */
    weft_map lessons;               /* by binding or node */
    int attempt;                    /* from 1 */
    bool has_learned;
    bool has_short_arrays, reads_short_arrays_as_vectors;
} weft_memory_of_attempts;

struct weft_lowerer {
    weft_job *job;
    weft_builder build;
    const weft_request *request;
    weft_memory_of_attempts *memory;
    weft_notices warnings;
    bool is_scouting;

    weft_frame *frame;
    weft_lifetime *lifetime; /* the innermost */
    uint32_t clock;          /* ticks at each write to an object */
    uint32_t loop_depth;
    uint32_t step_count; /* statements and expressions lowered */

    weft_map shapes;
    WEFT_VECTOR(struct weft_write *) writes;
    bool is_finishing_writes;
    int64_t last_identity;     /* of the objects made outside loops, counting down */
    weft_local *next_identity; /* of those made in loops, counting up */

    weft_map constants;       /* by name: weft_js */
    weft_map opaque_names;    /* of the constants and the fields that cannot be read */
    weft_input_array *arrays; /* by the interface's index */
    WEFT_VECTOR(struct weft_doubt) doubts;
    weft_js chain_base;       /* of the `?.` that has just been entered */
    weft_local *has_returned; /* in a reduction: whether the cell takes part */
    weft_local *draw_count;
    struct weft_result *results;
    bool has_colored, has_scattered;
    WEFT_VECTOR(struct weft_native_use) native_uses; /* one for each of the function's natives */
};

#define WEFT_NO_SPAN ((weft_span){0})

/* lower.c */
/* `cause` is a string literal. A warning is given once, where its cause is first met. */
void weft_warn(weft_lowerer *l, weft_span span, const char *cause);
void weft_check_size(weft_lowerer *l, weft_span span);

/* result.c */
void weft_begin_results(weft_lowerer *l);
void weft_return_from_kernel(weft_lowerer *l, const weft_node *statement);
void weft_scatter(weft_lowerer *l, const weft_js_values *arguments, weft_span span);
void weft_set_color(weft_lowerer *l, const weft_js_values *arguments, weft_span span);

/* Notes what the added function of this name has returned, if it is mapped. */
void weft_record_return(weft_lowerer *l, const char *name, weft_js value, weft_span span);
void weft_finish_results(weft_lowerer *l);

/* scalar.c */
weft_inst *weft_f64(weft_lowerer *l, double number);
weft_inst *weft_i32(weft_lowerer *l, int32_t number);
weft_inst *weft_bool(weft_lowerer *l, bool truth);
weft_inst *weft_param_value(weft_lowerer *l, uint32_t index);
weft_inst *weft_get_scalar(weft_lowerer *l, weft_local *local);
void weft_set_scalar(weft_lowerer *l, weft_local *local, weft_inst *value);
weft_js weft_js_number(weft_lowerer *l, weft_inst *number);
weft_js weft_js_boolean(weft_lowerer *l, weft_inst *boolean);
weft_js weft_js_undefined(weft_lowerer *l);
weft_js weft_js_null(weft_lowerer *l);

void weft_require_present(weft_lowerer *l, weft_js value);
weft_inst *weft_to_number(weft_lowerer *l, weft_js value, weft_span span);
weft_inst *weft_to_boolean(weft_lowerer *l, weft_js value);

/* The value of `number` for this call, if that follows from params alone. Those params are then compiled in.
 */
bool weft_know_number(weft_lowerer *l, weft_inst *number, double *known);

/* Its value in one cell of this call, if that follows from params and the cell's place. Nothing is compiled
 * in. */
bool weft_sample_number(weft_lowerer *l, const weft_inst *number, const double *cell, double *sample);

/* missing.c */
/* These ask whether a value is `null` or `undefined`. A read outside an array is so to the first two. */
weft_inst *weft_is_nullish(weft_lowerer *l, weft_js value);
weft_inst *weft_is_undefined(weft_lowerer *l, weft_js value);
weft_inst *weft_is_absent(weft_lowerer *l, weft_js value);

/* Notes that the kernel asks what kind of value this is, which an exported kernel has to know. */
void weft_note_kind_test(weft_lowerer *l, weft_js value);

/* These go by what lowering can see of a tag, which is not what a variable holds. */
bool weft_may_be_absent(const weft_inst *tag);
bool weft_is_surely_nullish(const weft_inst *tag);

/* A value that is known to be missing, as a scalar. */
weft_js weft_as_missing(weft_lowerer *l, weft_js value);

/* `value` where `exists`, and elsewhere a read outside an array. What it holds must be zeros there. */
weft_js weft_or_outside(weft_lowerer *l, weft_inst *exists, weft_js value);
weft_js weft_js_absence(weft_lowerer *l, weft_js missing, weft_absence absence);

/* Has the kernel fail, as JavaScript throws, where an object that is read or written turns out to be missing.
 */
void weft_check_base(weft_lowerer *l, weft_js base, bool is_written, weft_span span);

/* loop_exit.c. The first two give NULL where no operand is such a record, and do not test for a missing one.
 */
weft_inst *weft_exit_code(weft_lowerer *l, weft_js value, weft_span span);
weft_inst *weft_is_same_exit(weft_lowerer *l, weft_js left, weft_js right, weft_span span);
bool weft_is_exit_shape(const weft_shape *shape);
weft_inst *weft_is_object(weft_lowerer *l, weft_js value, weft_span span);

/* operator.c */
weft_inst *weft_to_int32(weft_lowerer *l, weft_inst *number);
weft_inst *weft_equals(weft_lowerer *l, weft_js left, weft_js right, bool is_strict, weft_span span);
weft_js weft_apply_unary(weft_lowerer *l, weft_operator op, weft_js operand, weft_span span);
weft_js weft_apply_binary(weft_lowerer *l, weft_operator op, weft_js left, weft_span left_span, weft_js right,
                          weft_span right_span);

/* expression.c */
weft_js weft_lower_expression(weft_lowerer *l, const weft_node *node);
weft_js weft_lower_retained(weft_lowerer *l, const weft_node *node);
weft_inst *weft_lower_number(weft_lowerer *l, const weft_node *node);
weft_inst *weft_lower_condition(weft_lowerer *l, const weft_node *node);
void weft_lower_for_effect(weft_lowerer *l, const weft_node *node);

/* Whether `left op right`, for a logical operator, goes on to its right side. */
weft_inst *weft_needs_right(weft_lowerer *l, weft_operator op, weft_js left);

/* `condition ? lower(then) : otherwise`, where `otherwise` is retained. */
weft_js weft_lower_either(weft_lowerer *l, weft_inst *condition, const weft_node *then, weft_js otherwise);

/* variable.c */
void weft_begin_lifetime(weft_lowerer *l);
void weft_end_lifetime(weft_lowerer *l);
void weft_open_scope(weft_lowerer *l, const weft_scope *scope);
void weft_close_scope(weft_lowerer *l, const weft_scope *scope);
weft_variable *weft_find_variable(weft_lowerer *l, const weft_binding *binding);
weft_js weft_read_variable(weft_lowerer *l, const weft_node *name);
void weft_declare_variable(weft_lowerer *l, const weft_node *name, weft_js value);
void weft_assign_variable(weft_lowerer *l, const weft_node *name, weft_js value);

/* A cell where several values meet. `site` names the place from one attempt at lowering to the next. */
void weft_store_in_cell(weft_lowerer *l, weft_object *cell, const void *site, weft_js value, weft_span span);

/* What a cell that is no variable's ended up with. */
weft_js weft_take_from_cell(weft_lowerer *l, weft_object *cell, weft_span span);

/* hindsight.c */
weft_js weft_read_row_as_learned(weft_lowerer *l, weft_object *cell, const void *site, weft_js row,
                                 weft_span span);
void weft_learn_from_store(weft_lowerer *l, const weft_object *cell, const void *site, weft_js value);
void weft_prepare_cell(weft_lowerer *l, weft_object *cell, const weft_binding *binding);

/* For a variable that is read in a loop before it has a value: whether to take it to stay so. */
bool weft_scouts_for(weft_lowerer *l, const weft_binding *binding);

/* assign.c */
void weft_require_writable(weft_lowerer *l, weft_js base, weft_span span);
weft_js weft_lower_assignment(weft_lowerer *l, const weft_node *node);
weft_js weft_lower_update(weft_lowerer *l, const weft_node *node);
void weft_bind_target(weft_lowerer *l, const weft_node *target, weft_js value, bool declares);

/* member.c */
weft_js weft_lower_member(weft_lowerer *l, const weft_node *node);
weft_js weft_lower_index(weft_lowerer *l, const weft_node *node);
weft_js weft_read_member(weft_lowerer *l, weft_js base, const char *name, weft_span span);
weft_js weft_read_index(weft_lowerer *l, weft_js base, weft_inst *index, weft_span span);
weft_element_place weft_place_of_index(weft_lowerer *l, const weft_object *list, weft_inst *index);
bool weft_find_named_element(const weft_shape *shape, const char *name, uint32_t *index);
weft_inst *weft_length_of(weft_lowerer *l, weft_js base, weft_span span);

/* Whether running `node` may put another object in a variable or an element. */
bool weft_may_rebind(const weft_node *node);

/* view.c */
weft_js weft_make_view(weft_lowerer *l, weft_shape shape, weft_input_array *array, weft_inst *const *indices);
weft_js weft_view_of_array(weft_lowerer *l, weft_input_array *array);
weft_js weft_index_view(weft_lowerer *l, const weft_object *view, weft_inst *const *indices, uint32_t count,
                        weft_span span);
weft_js weft_view_as_vector(weft_lowerer *l, weft_js view, weft_span span);
weft_inst *weft_view_length(weft_lowerer *l, const weft_object *view);
uint32_t weft_view_axes_left(const weft_object *view);

/* The length of the list that the view's first `depth` indices give, in its likely array. */
weft_inst *weft_likely_length(weft_lowerer *l, const weft_object *view, uint32_t depth);

/* Turns a whole index over, as an image's y is: its rows lie in memory with the last first. */
weft_inst *weft_count_from_end(weft_lowerer *l, weft_inst *index, weft_inst *size);

/* A view with too few indices, read as gpu.js reads it: as the element at that flat index. */
bool weft_can_read_flat(const weft_object *view);
weft_js weft_read_flat(weft_lowerer *l, const weft_object *view, weft_span span);

/* `m[this.thread.y][index]` on a grid of one axis, which is flat if the grid is as long as all of `m`. */
weft_js weft_read_along_grid(weft_lowerer *l, const weft_object *view, weft_inst *index, weft_span span);

/* The length of a view that is to be copied, which is then compiled in; false if it cannot be known. */
bool weft_know_view_length(weft_lowerer *l, const weft_object *view, double *length, weft_span span);

/* Makes an object a read-only copy of what some indices give of an array, which is counted from 1 as in a
 * view; 0 is for the inputs that are no arrays. Copies of the same part are the same object. */
void weft_stand_for_input(weft_lowerer *l, weft_object *copy, weft_inst *array, weft_inst *const *indices,
                          uint32_t count);
weft_inst *weft_stands_for_input(weft_lowerer *l, const weft_object *object);

/* columns.c */
weft_js weft_view_of_columns(weft_lowerer *l, const weft_input *columns, weft_inst *const *indices,
                             uint32_t count);
weft_js weft_read_columns(weft_lowerer *l, const weft_input *record, weft_inst *const *indices,
                          uint32_t count, weft_span span);

/* row.c */
/* Whether a row that is returned, or kept in the place of a number, cannot be meant as a row. */
bool weft_is_meant_flat(weft_lowerer *l, const weft_object *row);
/* Whether `a[i] === b[j]` asks if two rows are the same row, where gpu.js compares flat elements. */
bool weft_are_compared_as_rows(weft_lowerer *l, const weft_object *left, const weft_object *right);
weft_js weft_keep_row_as_number(weft_lowerer *l, weft_object *cell, const weft_object *row, weft_span span);
void weft_settle_doubts(weft_lowerer *l);

/* input.c */
weft_js weft_lower_input(weft_lowerer *l, const weft_input *input);
void weft_lower_constants(weft_lowerer *l);

/* Notes the name of a constant or a field that cannot be read, and says whether `input` is one. */
bool weft_set_aside_opaque(weft_lowerer *l, const weft_input *input);
void weft_refuse_opaque(weft_lowerer *l, const char *name, weft_span span);
weft_js weft_read_constant(weft_lowerer *l, const char *name, weft_span span);

/* list.c */
typedef struct weft_field {
    const char *key;
    weft_js value;
    uint32_t order;
} weft_field;
weft_js weft_make_list(weft_lowerer *l, const weft_js_values *elements, const weft_typed_array *typed,
                       weft_span span);
weft_js weft_make_record(weft_lowerer *l, weft_field *fields, uint32_t count, weft_span span);
weft_js_values weft_lower_elements(weft_lowerer *l, const weft_nodes *nodes);
weft_js weft_lower_record(weft_lowerer *l, const weft_node *node);
void weft_spread(weft_lowerer *l, weft_js value, weft_js_values *elements, weft_span span);

/* array_builtins.c */
const weft_typed_array *weft_find_typed_array(const char *name);

/* A kernel that makes a Float64Array has float64 data, as if it had been given one. */
void weft_note_typed_array(weft_lowerer *l, const weft_typed_array *typed);
weft_js weft_as_element(weft_lowerer *l, const weft_shape *shape, weft_js value, weft_span span);
weft_js weft_lower_new(weft_lowerer *l, const weft_node *node);
bool weft_call_array_builtin(weft_lowerer *l, const char *path, const weft_js_values *arguments,
                             weft_span span, weft_js *result);
bool weft_lower_filled_array(weft_lowerer *l, const weft_node *call, weft_js *result);
weft_js weft_call_array_method(weft_lowerer *l, weft_js array, const weft_node *call);

/* builtins.c */
weft_js weft_builtin_value(weft_lowerer *l, const char *path);
bool weft_read_global(weft_lowerer *l, const char *name, weft_js *value);
weft_js weft_read_builtin_member(weft_lowerer *l, const char *path, const char *name, weft_span span);
weft_js weft_call_builtin(weft_lowerer *l, const char *path, const weft_js_values *arguments, weft_span span);

/* math.c */
bool weft_is_math_function(const char *name);
weft_inst *weft_call_math(weft_lowerer *l, const char *name, const weft_js_values *arguments, weft_span span);

/* added.c */
void weft_index_added_functions(weft_job *job, const weft_request *request, weft_memory_of_attempts *memory);
bool weft_read_added_function(weft_lowerer *l, const char *name, weft_js *function);

/* The same for a function that a GLSL text defines beside the one that it was added for. */
bool weft_read_unlisted_native(weft_lowerer *l, const char *name, weft_js *function);

/* The same for the NAME or MEMBER that a call names, which is refused if it may mean another function. */
bool weft_read_added_callee(weft_lowerer *l, const weft_node *callee, weft_js *function);

/* Inlines a call of any function, with what the definition of an added one says about it. */
weft_js weft_call_function(weft_lowerer *l, const weft_shape *callee, weft_js_values arguments,
                           weft_span span);

/* call.c */
weft_js weft_function_value(weft_lowerer *l, const weft_function *function);
weft_js weft_lower_call(weft_lowerer *l, const weft_node *node);

/* inline.c */
bool weft_spells_undefined(const weft_node *node);
weft_js weft_inline(weft_lowerer *l, const weft_shape *callee, weft_js_values arguments, weft_span span);
void weft_lower_return(weft_lowerer *l, const weft_node *statement);

/* statement.c */
void weft_lower_statement(weft_lowerer *l, const weft_node *node);
void weft_lower_statements(weft_lowerer *l, const weft_nodes *statements);
weft_inst *weft_open_if(weft_lowerer *l, weft_inst *condition);
void weft_exit_if(weft_lowerer *l, weft_inst *condition, weft_inst *construct);

/* loop.c */
void weft_lower_loop(weft_lowerer *l, const weft_node *node);
void weft_lower_for_of(weft_lowerer *l, const weft_node *node);

/* gpujs_loops.c */
bool weft_gpujs_caps_loop(const weft_node *loop, unsigned flags);

#endif
