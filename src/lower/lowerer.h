/* Holds the state of lowering, and declares the functions that the files of this folder share. lower.h is the
 * entry point, and object.h explains how values are represented. */
#ifndef WEFT_LOWER_LOWERER_H
#define WEFT_LOWER_LOWERER_H

#include "base/map.h"
#include "lower/load.h"
#include "lower/lower.h"
#include "lower/object.h"

typedef struct weft_variable {
    bool is_declared;                /* false before a `let` or `const` is reached, and after its scope */
    weft_object *holder;             /* its storage, or NULL while `value` serves for every read */
    weft_js value;                   /* the value of a variable that is given just one */
    const weft_region *value_region; /* where that value was given; it serves while this region is open */
    const weft_region *region;       /* the region of its scope */
    weft_lifetime *lifetime;
    uint32_t created_at, loop_depth;
} weft_variable;

typedef struct weft_jump_target {
    const struct weft_jump_target *outer;
    const weft_node *statement;
    weft_inst *on_break, *on_continue;
} weft_jump_target;

/* The state of one inlined call. */
typedef struct weft_frame {
    const weft_function *function;
    struct weft_frame *caller; /* the calling frame, or NULL for the kernel */
    struct weft_frame *outer;  /* the frame of the function whose text contains this one */
    weft_variable *variables;  /* the variables, by the index of their binding */
    weft_js_values arguments;
    const weft_jump_target *targets;
    weft_inst *block;           /* the BLOCK that an early return leaves, or NULL if there is none */
    weft_object *result_holder; /* where the values of early returns meet */
    weft_js result;             /* the result of a function with no early return */
} weft_frame;

enum { WEFT_MAX_ATTEMPTS = 8 };

/* The state that lasts from one attempt at lowering to the next; see inference.c. */
typedef struct weft_inference {
    const weft_function *kernel;
    weft_map functions;                 /* the added functions, by name */
    struct weft_outer_names *outer;     /* the names that are defined outside the kernel's text */
    struct weft_glsl_index *glsl_index; /* the declarations of the GLSL texts, once one is needed */
    weft_map inferred;                  /* what has been inferred, by binding or by node */
    int attempt;                        /* the number of this attempt, from 1 */
    bool has_new_facts;
    bool has_new_growing_list;  /* whether this attempt was given up on finding that a list changes length */
    bool has_new_written_array; /* whether this attempt found a write to an array that it took to be constant
                                 */
    weft_map library;           /* the library function that was read for each text and call */
    bool has_short_arrays, reads_short_arrays_as_vectors;
} weft_inference;

struct weft_lowerer {
    weft_job *job;
    weft_builder build;
    const weft_request *request;
    weft_inference *inference;
    weft_notices warnings;
    bool is_trial;

    weft_frame *frame;
    weft_lifetime *lifetime; /* the innermost lifetime */
    uint32_t clock;          /* a logical time, which advances at each write to an object */
    uint32_t loop_depth;
    uint32_t step_count; /* the statements and expressions lowered so far */

    weft_map shapes;
    WEFT_VECTOR(struct weft_write *) writes;
    bool is_finishing_writes;
    int64_t last_identity;     /* the identity of the last object made outside loops, counting down */
    weft_local *next_identity; /* the run-time counter of the objects made in loops, counting up */

    weft_map constants;       /* the weft_js of each constant, by name */
    weft_map opaque_names;    /* the names of the constants and the fields that cannot be read */
    weft_input_array *arrays; /* the input arrays, by their index in the interface */
    WEFT_VECTOR(struct weft_ambiguous_row) ambiguous_rows;
    weft_js chain_base;       /* the left side of the `?.` that has just been entered */
    weft_local *has_returned; /* whether the cell takes part in a reduction */
    weft_local *draw_count;
    struct weft_result *results;
    bool has_colored, has_scattered, has_written;
    WEFT_VECTOR(struct weft_native_use) native_uses; /* one entry for each of the function's natives */
};

#define WEFT_NO_SPAN ((weft_span){0})

/* ---- lower.c: warnings and limits ---- */
/* Gives a warning once, where its cause is first met. `cause` must be a string literal, as its address is
 * compared. */
void weft_warn(weft_lowerer *l, weft_span span, const char *cause);
void weft_check_size(weft_lowerer *l, weft_span span);

/* ---- result.c: what a cell returns ---- */
void weft_begin_results(weft_lowerer *l);
void weft_return_from_kernel(weft_lowerer *l, const weft_node *statement);
void weft_scatter(weft_lowerer *l, const weft_js_values *arguments, weft_span span);
void weft_set_color(weft_lowerer *l, const weft_js_values *arguments, weft_span span);

/* Notes what the added function of this name has returned, if it is mapped. */
void weft_record_return(weft_lowerer *l, const char *name, weft_js value, weft_span span);
void weft_finish_results(weft_lowerer *l);

/* ---- scalar.c: scalars and their conversions ---- */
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

/* Finds the value of `number` in this call, and specialises the code for the params that it depends on.
 * Returns false if it depends on anything but params. */
bool weft_specialize_number(weft_lowerer *l, weft_inst *number, double *known);

/* Finds the value of `number` in one cell of this call, and specialises nothing. Returns false if it depends
 * on anything but params and the cell's place. */
bool weft_sample_number(weft_lowerer *l, const weft_inst *number, const double *cell, double *sample);

/* ---- missing.c: null, undefined and reads outside an array ---- */
/* These build tests for a missing value. A read outside an array is nullish and undefined, but it is not
 * absent: only a real `null` or `undefined` is. */
weft_inst *weft_is_nullish(weft_lowerer *l, weft_js value);
weft_inst *weft_is_undefined(weft_lowerer *l, weft_js value);
weft_inst *weft_is_absent(weft_lowerer *l, weft_js value);

/* Notes that the kernel asks what kind of value this is, which an exported kernel has to know. */
void weft_note_kind_test(weft_lowerer *l, weft_js value);

/* These go by the constants that lowering can see in a tag. It can see none in a tag that was read from
 * storage. */
bool weft_may_be_absent(const weft_inst *tag);
bool weft_is_surely_nullish(const weft_inst *tag);

/* Returns a value that is known to be missing as a scalar, without its object. */
weft_js weft_as_missing(weft_lowerer *l, weft_js value);

/* Returns `value` where `exists` holds, and elsewhere the result of a read outside an array. The value's
 * contents must already be zeros there. */
weft_js weft_or_outside(weft_lowerer *l, weft_inst *exists, weft_js value);
weft_js weft_defer_error(weft_lowerer *l, weft_js missing, weft_deferred_error deferred_error);

/* Makes the kernel fail, where JavaScript would throw, if an object that is read or written turns out to be
 * missing. */
void weft_check_base(weft_lowerer *l, weft_js base, bool is_written, weft_span span);

/* ---- loop_exit.c: the exit codes of transpiled loops ----
 * The first two functions return NULL if no operand is such a code, and do not test for a missing one. */
weft_inst *weft_exit_code(weft_lowerer *l, weft_js value, weft_span span);
weft_inst *weft_is_same_exit(weft_lowerer *l, weft_js left, weft_js right, weft_span span);
bool weft_is_exit_shape(const weft_shape *shape);
weft_inst *weft_is_object(weft_lowerer *l, weft_js value, weft_span span);

/* ---- operator.c: unary and binary operators ---- */
weft_inst *weft_to_int32(weft_lowerer *l, weft_inst *number);
weft_inst *weft_equals(weft_lowerer *l, weft_js left, weft_js right, bool is_strict, weft_span span);
weft_js weft_apply_unary(weft_lowerer *l, weft_operator op, weft_js operand, weft_span span);
weft_js weft_apply_binary(weft_lowerer *l, weft_operator op, weft_js left, weft_span left_span, weft_js right,
                          weft_span right_span);

/* ---- expression.c: expressions ---- */
weft_js weft_lower_expression(weft_lowerer *l, const weft_node *node);
weft_js weft_lower_retained(weft_lowerer *l, const weft_node *node);
weft_inst *weft_lower_number(weft_lowerer *l, const weft_node *node);
weft_inst *weft_lower_condition(weft_lowerer *l, const weft_node *node);
void weft_lower_for_effect(weft_lowerer *l, const weft_node *node);

/* Builds the test of whether `left op right`, for a logical operator, evaluates its right side. */
weft_inst *weft_needs_right(weft_lowerer *l, weft_operator op, weft_js left);

/* Lowers `condition ? then : otherwise`, where `otherwise` is already lowered and retained. */
weft_js weft_lower_either(weft_lowerer *l, weft_inst *condition, const weft_node *then, weft_js otherwise);

/* ---- variable.c: scopes and variables ---- */
void weft_begin_lifetime(weft_lowerer *l);
void weft_end_lifetime(weft_lowerer *l);
void weft_open_scope(weft_lowerer *l, const weft_scope *scope);
void weft_close_scope(weft_lowerer *l, const weft_scope *scope);
weft_variable *weft_find_variable(weft_lowerer *l, const weft_binding *binding);
weft_js weft_read_variable(weft_lowerer *l, const weft_node *name);
void weft_declare_variable(weft_lowerer *l, const weft_node *name, weft_js value);
void weft_assign_variable(weft_lowerer *l, const weft_node *name, weft_js value);

/* Stores one of the values that meet in a holder. `site` identifies the holder from one attempt at lowering
 * to the next. */
void weft_store_in_holder(weft_lowerer *l, weft_object *holder, const void *site, weft_js value,
                          weft_span span);

/* Returns the final value of a temporary holder, which must not be used again. */
weft_js weft_take_from_holder(weft_lowerer *l, weft_object *holder, weft_span span);

/* ---- inference.c: what one attempt at lowering infers for the next ---- */
weft_js weft_read_row_as_inferred(weft_lowerer *l, weft_object *holder, const void *site, weft_js row,
                                  weft_span span);
void weft_infer_from_store(weft_lowerer *l, const weft_object *holder, const void *site, weft_js value);
void weft_prepare_holder(weft_lowerer *l, weft_object *holder, const weft_binding *binding);

/* If a field or an element has held both a vector and a row of an input, later attempts copy that input's
 * rows wherever they are put in a field or an element. */
void weft_infer_from_element(weft_lowerer *l, const weft_slot *slot);
weft_js weft_keep_row_as_inferred(weft_lowerer *l, weft_js value, weft_span span);

/* Takes a variable's binding, or a growing list's origin, that is read in a loop before it has a value.
 * Returns whether this attempt is the trial that assumes it to stay empty. */
bool weft_assume_empty(weft_lowerer *l, const void *site);

/* These record and return the object that a trial saw being put in such a place. */
void weft_note_model(weft_lowerer *l, const void *site, const weft_object *model);
const weft_object *weft_model_of(const weft_lowerer *l, const void *site);

/* Returns this attempt's array for one that an earlier attempt described. */
weft_input_array *weft_same_array(weft_lowerer *l, const weft_input_array *earlier);

/* Gives up this attempt, so that the next makes a growing list wherever this one was made. */
_Noreturn void weft_infer_growth(weft_lowerer *l, const weft_object *list, weft_span span);
bool weft_is_known_to_grow(const weft_lowerer *l, const weft_node *origin);

/* ---- assign.c: assignments ---- */
void weft_require_writable(weft_lowerer *l, weft_js base, weft_span span);
weft_js weft_lower_assignment(weft_lowerer *l, const weft_node *node);
weft_js weft_lower_update(weft_lowerer *l, const weft_node *node);
void weft_bind_target(weft_lowerer *l, const weft_node *target, weft_js value, bool declares);

/* ---- member.c: members and indices ---- */
weft_js weft_lower_member(weft_lowerer *l, const weft_node *node);
weft_js weft_lower_index(weft_lowerer *l, const weft_node *node);
/* Lowers what an assignment's target is a part of. That may be a view that several steps lead from. They are
 * left in `steps`, the last first, if each is an index or a channel. */
weft_js weft_lower_target_base(weft_lowerer *l, const weft_node *target, weft_nodes *steps);

weft_js weft_read_member(weft_lowerer *l, weft_js base, const char *name, weft_span span);
weft_js weft_read_index(weft_lowerer *l, weft_js base, weft_inst *index, weft_span span);
weft_element_place weft_place_of_index(weft_lowerer *l, const weft_object *list, weft_inst *index);
bool weft_find_named_element(const weft_shape *shape, const char *name, uint32_t *index);
weft_inst *weft_length_of(weft_lowerer *l, weft_js base, weft_span span);

/* Returns whether running `node` may put another object in a variable or an element. */
bool weft_may_rebind(const weft_node *node);

/* ---- view.c: array arguments and their rows ---- */
weft_js weft_make_view(weft_lowerer *l, weft_shape shape, weft_input_array *array, weft_inst *const *indices);
weft_js weft_view_of_array(weft_lowerer *l, weft_input_array *array);
weft_js weft_index_view(weft_lowerer *l, const weft_object *view, weft_inst *const *indices, uint32_t count,
                        weft_span span);
/* Takes an index for each axis that is left, and returns a location for each array that the view may be of.
 */
weft_locations weft_locate_in_view(weft_lowerer *l, const weft_object *view, weft_inst *const *indices,
                                   uint32_t component, weft_span span);

weft_js weft_view_as_vector(weft_lowerer *l, weft_js view, weft_span span);
weft_inst *weft_view_length(weft_lowerer *l, const weft_object *view);
uint32_t weft_view_axes_left(const weft_object *view);

/* Returns the length of the list that the view's first `depth` indices select, in its `likely_array`. */
weft_inst *weft_likely_length(weft_lowerer *l, const weft_object *view, uint32_t depth);

/* Returns `size - 1 - index`. An image's y needs this, since its rows lie in memory with the last first. */
weft_inst *weft_count_from_end(weft_lowerer *l, weft_inst *index, weft_inst *size);

/* These read a view that has too few indices as gpu.js does: as the element at that flat index. */
bool weft_can_read_flat(const weft_object *view);
weft_js weft_read_flat(weft_lowerer *l, const weft_object *view, weft_span span);

/* Reads `m[this.thread.y][index]` on a grid of one axis. The index is flat if the grid is as long as all of
 * `m`. */
weft_js weft_read_along_grid(weft_lowerer *l, const weft_object *view, weft_inst *index, weft_span span);

/* Finds the length of a view that is to be copied, and specialises the code for it. Returns false if it
 * cannot be known. */
bool weft_specialize_view_length(weft_lowerer *l, const weft_object *view, double *length, weft_span span);

/* Marks an object as a read-only copy of the part of an input array that `indices` select. The array is
 * counted from 1, as in a view, and 0 stands for the inputs that are not arrays. Copies of the same part get
 * the same identity. */
void weft_mark_input_copy(weft_lowerer *l, weft_object *copy, weft_inst *array, weft_inst *const *indices,
                          uint32_t count);
weft_inst *weft_is_input_copy(weft_lowerer *l, const weft_object *object);

/* ---- columns.c: lists of records that are stored by field ---- */
weft_js weft_view_of_columns(weft_lowerer *l, const weft_input *columns, weft_inst *const *indices,
                             uint32_t count);
weft_js weft_read_columns(weft_lowerer *l, const weft_input *record, weft_inst *const *indices,
                          uint32_t count, weft_span span);

/* ---- flat_indexing.c: rows that gpu.js reads as numbers ---- */
/* Returns whether a row that is returned, or kept in the place of a number, cannot be meant as a row. */
bool weft_is_meant_flat(weft_lowerer *l, const weft_object *row);
/* Returns whether `a[i] === b[j]` asks if two rows are the same row, where gpu.js compares flat elements. */
bool weft_are_compared_as_rows(weft_lowerer *l, const weft_object *left, const weft_object *right);
weft_js weft_keep_row_as_number(weft_lowerer *l, weft_object *holder, const weft_object *row, weft_span span);
void weft_check_ambiguous_rows(weft_lowerer *l);

/* ---- input.c: arguments and constants ---- */
weft_js weft_lower_input(weft_lowerer *l, const weft_input *input);
void weft_lower_constants(weft_lowerer *l);

/* Returns whether `input` is a constant or a field that cannot be read, and notes its name if so. */
bool weft_note_opaque(weft_lowerer *l, const weft_input *input);
void weft_refuse_opaque(weft_lowerer *l, const char *name, weft_span span);
weft_js weft_read_constant(weft_lowerer *l, const char *name, weft_span span);

/* ---- list.c: array and object literals ---- */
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

/* Finds an array's length and specialises the code for it. Returns false if it cannot be known. */
bool weft_specialize_length(weft_lowerer *l, weft_js array, double *length, weft_span span);
void weft_spread(weft_lowerer *l, weft_js value, weft_js_values *elements, weft_span span);

/* ---- array_builtins.c: array constructors, and the methods that copy and fill ---- */
const weft_typed_array *weft_find_typed_array(const char *name);

/* Notes that a kernel which makes a Float64Array has float64 data, as if it had been given one. */
void weft_note_typed_array(weft_lowerer *l, const weft_typed_array *typed);
weft_js weft_as_element(weft_lowerer *l, const weft_shape *shape, weft_js value, weft_span span);
weft_js weft_lower_new(weft_lowerer *l, const weft_node *node);
bool weft_call_array_builtin(weft_lowerer *l, const char *path, const weft_js_values *arguments,
                             weft_span span, weft_js *result);
bool weft_lower_filled_array(weft_lowerer *l, const weft_node *call, weft_js *result);

/* Returns the kind of typed array that an array is known to be, or NULL. */
const weft_typed_array *weft_typed_kind_of(weft_lowerer *l, weft_js array);

/* Makes a list whose elements the caller must all set. */
weft_js weft_blank_list(weft_lowerer *l, double length, const weft_typed_array *typed, weft_span span);

/* Lowers `fill`, `slice` or `concat`, and returns false for another method. */
bool weft_call_copying_method(weft_lowerer *l, weft_js array, const char *name,
                              const weft_js_values *arguments, weft_span span, weft_js *result);

/* ---- array_methods.c: the methods that are written in JavaScript ---- */
weft_js weft_call_array_method(weft_lowerer *l, weft_js array, const weft_node *call);

/* Fills a blank list as `Array.from(source, callback)` does. `source` may be `undefined`. */
weft_js weft_fill_from(weft_lowerer *l, weft_js list, weft_js source, weft_js callback, weft_span span);

/* Inlines a function of Weft's own. `text` must be a string literal, as its address is compared. */
weft_js weft_call_library(weft_lowerer *l, const char *text, weft_js_values arguments, weft_span span);

/* ---- growing_list.c: lists that `push` and `pop` ---- */
/* Notes which expression made a new list, and returns a growing list in its place if it is known to be one.
 */
weft_js weft_note_origin(weft_lowerer *l, const weft_node *node, weft_js made);

/* Returns the growing list that a value is, or else refuses the kernel or starts another attempt. */
struct weft_growing_list *weft_require_growing(weft_lowerer *l, weft_js value, weft_span span);

weft_inst *weft_list_length(weft_lowerer *l, struct weft_growing_list *list);
weft_js weft_read_listed(weft_lowerer *l, struct weft_growing_list *list, weft_inst *index, weft_span span);

/* Sets an element. The list grows if the index is its length. */
void weft_set_listed(weft_lowerer *l, struct weft_growing_list *list, weft_inst *index, weft_js value,
                     weft_span span);
weft_js weft_pop(weft_lowerer *l, struct weft_growing_list *list, weft_span span);
void weft_shorten_list(weft_lowerer *l, struct weft_growing_list *list, weft_inst *length, weft_span span);

/* Counts the methods that are calling back over an array, which must not change its length meanwhile. */
void weft_count_visitors(weft_js array, int change);

/* Refuses to keep a growing list in an object or a holder that could outlast its elements. */
void weft_check_list_keeper(weft_lowerer *l, const weft_shape *list, const weft_object *keeper,
                            weft_span span);

/* Repeats a write to an object on each copy of it in a column. */
void weft_write_to_listed(weft_lowerer *l, struct weft_column *objects, weft_inst *identity,
                          weft_element_place place, weft_js value, weft_span span);

/* ---- builtins.c: `this` and the globals ---- */
weft_js weft_builtin_value(weft_lowerer *l, const char *path);
bool weft_read_global(weft_lowerer *l, const char *name, weft_js *value);
weft_js weft_read_builtin_member(weft_lowerer *l, const char *path, const char *name, weft_span span);
weft_js weft_call_builtin(weft_lowerer *l, const char *path, const weft_js_values *arguments, weft_span span);

/* ---- console.c: `console.log` ---- */
bool weft_is_console_call(const weft_node *call);
void weft_lower_console_call(weft_lowerer *l, const weft_node *call);

/* ---- math.c: Math ---- */
bool weft_is_math_function(const char *name);
weft_inst *weft_call_math(weft_lowerer *l, const char *name, const weft_js_values *arguments, weft_span span);

/* ---- added_functions.c: functions from outside the kernel's text ---- */
void weft_index_added_functions(weft_job *job, const weft_request *request, weft_inference *inference);
bool weft_read_added_function(weft_lowerer *l, const char *name, weft_js *function);

/* Finds a function that a GLSL text defines beside the one that the text was added for. */
bool weft_read_unlisted_native(weft_lowerer *l, const char *name, weft_js *function);

/* Finds the added function that a call's NAME or MEMBER means, and refuses the call if it may mean
 * another. */
bool weft_read_added_callee(weft_lowerer *l, const weft_node *callee, weft_js *function);

/* Inlines a call of any function, and applies the flags that an added function was defined with. */
weft_js weft_call_function(weft_lowerer *l, const weft_shape *callee, weft_js_values arguments,
                           weft_span span);

/* ---- outer_names.c: the names around the kernel; see outer_names.h for the rest ---- */
weft_js weft_lower_defined_input(weft_lowerer *l, const weft_source *source);

/* ---- call.c: calls ---- */
weft_js weft_function_value(weft_lowerer *l, const weft_function *function);
bool weft_is_callable(weft_js value);
weft_js weft_lower_call(weft_lowerer *l, const weft_node *node);

/* ---- inline.c: inlining ---- */
bool weft_spells_undefined(const weft_node *node);
weft_js weft_inline(weft_lowerer *l, const weft_shape *callee, weft_js_values arguments, weft_span span);
void weft_lower_return(weft_lowerer *l, const weft_node *statement);

/* ---- statement.c: statements ---- */
void weft_lower_statement(weft_lowerer *l, const weft_node *node);
void weft_lower_statements(weft_lowerer *l, const weft_nodes *statements);
weft_inst *weft_open_if(weft_lowerer *l, weft_inst *condition);
void weft_exit_if(weft_lowerer *l, weft_inst *condition, weft_inst *construct);

/* ---- loop.c: loops ---- */
void weft_lower_loop(weft_lowerer *l, const weft_node *node);
void weft_lower_for_of(weft_lowerer *l, const weft_node *node);

/* ---- gpujs_loops.c: the loops that gpu.js caps ---- */
bool weft_gpujs_caps_loop(const weft_node *loop, unsigned flags);

#endif
