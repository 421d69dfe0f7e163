/* Represents JavaScript values while they are being lowered, and the objects that they refer to.
 *
 * There are no pointers at run time. Whatever refers to an array or a record holds a copy of its elements,
 * with an identity number that copies share. A write goes to the copy at hand and, under a test of identity,
 * to each other copy that may be of the same object (alias.c). That keeps JavaScript's meaning for any number
 * of objects made in loops. Where nothing is written, or the identities are known, constant folding leaves
 * only scalars. */
#ifndef WEFT_LOWER_OBJECT_H
#define WEFT_LOWER_OBJECT_H

#include "front/ast.h"
#include "ir/builder.h"

typedef struct weft_lowerer weft_lowerer;
typedef struct weft_object weft_object;

typedef enum weft_shape_kind {
    WEFT_SHAPE_LIST,   /* a vector or any other local array */
    WEFT_SHAPE_RECORD, /* a list whose elements go by name */
    WEFT_SHAPE_HOLDER, /* the storage of a variable or a temporary: a list of one, never itself a value */
    WEFT_SHAPE_VIEW,   /* an array argument or constant, or a row or plane of one */
    /* The remaining kinds have no storage. */
    WEFT_SHAPE_FUNCTION,
    WEFT_SHAPE_BUILTIN, /* `this`, `Math`, `Math.sin` and so on */
    WEFT_SHAPE_ARGUMENTS,
    WEFT_SHAPE_GROWING /* a list whose length changes. Its elements belong to the shape; see growing_list.c */
} weft_shape_kind;

/* A kind of typed array that a kernel can make. */
typedef struct weft_typed_array {
    const char *name;
    weft_element element;
    bool is_clamped;
} weft_typed_array;

/* The static type of an object. Shapes are interned, so equal shapes have one address. */
typedef struct weft_shape {
    weft_shape_kind kind;
    int32_t tag;
    uint32_t length;
    const char *const *keys;          /* a RECORD's keys, sorted */
    const weft_typed_array *typed;    /* a LIST's kind of typed array, or NULL for a plain array */
    uint8_t rank, components;         /* the rank and components of a VIEW's whole array */
    uint8_t depth;                    /* the number of indices that a VIEW has been given */
    const struct weft_input *columns; /* for a VIEW of a list of records, the record of their columns */
    const char *builtin;              /* a BUILTIN's path, such as "Math.sin" */
    const weft_function *function;    /* a FUNCTION's syntax */
    struct weft_frame *frame;         /* the frame that a FUNCTION closes over, or that ARGUMENTS belong to */
    struct weft_growing_list *list;   /* the elements of a GROWING */
} weft_shape;

/* Says how long the storage of a value's object goes on holding that object. */
typedef enum weft_ownership {
    WEFT_SHARED,  /* It always does. */
    WEFT_FRESH,   /* It always does, and nothing else refers to the storage. */
    WEFT_BORROWED /* It does until the variable or element that it came from is assigned; see weft_retain. */
} weft_ownership;

/* An error that waits on a value, such as a field that a record lacks. A test sees a missing value, and any
 * other use reports the error. */
typedef struct weft_deferred_error {
    const char *message;
    weft_span span;
    bool may_be_kept; /* whether it may be stored, after which it is an ordinary missing value */
} weft_deferred_error;

/* A JavaScript value: its run-time type tag, and either a number or an object. */
typedef struct weft_js {
    weft_inst *tag;      /* an i32: WEFT_TAG_NUMBER or the like, or the shape's tag */
    weft_inst *number;   /* an f64, as `+value` gives; NULL with an object */
    weft_object *object; /* the object, though the tag may still say at run time that it is missing */
    weft_ownership ownership;
    const weft_deferred_error *deferred_error;
    weft_object *holder; /* the holder that a scalar was read from, or NULL; see flat_indexing.c */
    bool is_absent_axis; /* whether it is `this.thread.y` or `z` of a grid that has no such axis */
} weft_js;

typedef WEFT_VECTOR(weft_js) weft_js_values;

/* The stretch of lowering in which a scope's variables, or a statement's temporaries, can be read. Lifetimes
 * nest. */
typedef struct weft_lifetime {
    struct weft_lifetime *outer;
    uint32_t depth;
    uint32_t end; /* its end by the lowerer's clock, or UINT32_MAX until it is over */
} weft_lifetime;

/* The storage for the objects in one element, as a list with an entry for each shape that has been put
 * there. */
typedef struct weft_slot {
    weft_object *first;
    weft_object *current; /* the latest in the order of the source, or NULL if that was a scalar */
} weft_slot;

/* The parts of a view. Its array is counted from 1, so zeroed storage is a view of no array. */
enum { WEFT_VIEW_ARRAY, WEFT_VIEW_FIRST_INDEX, WEFT_VIEW_PART_COUNT = WEFT_MAX_RANK };

/* One copy of an object, whose elements are kept in IR locals. */
struct weft_object {
    const weft_shape *shape;
    weft_local *tags, *numbers, *identity;
    weft_slot *slots;                       /* a slot for each element, or NULL while all are scalars */
    weft_object *parent;                    /* the object of which this stores an element */
    weft_object *sibling;                   /* the next storage in the same slot */
    weft_inst *parts[WEFT_VIEW_PART_COUNT]; /* the f64 parts of a view that is not in a slot */
    /* the array that this view was last given, in the order of the source */
    struct weft_input_array *likely_array;
    const struct weft_field *inputs;  /* the elements, in order, of a record or a list among the inputs */
    const struct weft_field *initial; /* the elements that a record was made with */
    /* a bit for each of the first 64 elements, set if it was last given `null` or `undefined` */
    uint64_t nullish_elements;
    bool is_original; /* whether a literal or `new` made it, and no copy has overwritten it */
    bool is_read_only;
    bool is_being_filled;    /* whether `map` or `from` is making it, so that it has no other copy yet */
    bool may_have_holes;     /* whether it may have elements that were never set, which some methods skip */
    const weft_node *origin; /* the expression that made this list */
    struct weft_column *column; /* the column of a growing list whose objects this one stands for, or NULL */
    bool may_be_input_copy;     /* whether it may be a copy of a part of an input, which is read-only */
    bool was_returned;          /* whether a call returned it, which in gpu.js would have made it a copy */
    bool has_held_number, has_held_null, is_used_as_number; /* how a holder has been used */
    weft_object *copied_to; /* a holder that this one's scalar was copied to */

    struct weft_alias_class *aliases;
    weft_object *next_alias;
    uint32_t created_at;
    weft_lifetime *lifetime;  /* its lifetime, if it has no parent */
    const weft_binding *name; /* a variable that holds it, for the warning about gpu.js's copies */
    const weft_lifetime *named_for, *named_twice_for;
};

/* The address of one element of a list, a record or a holder. */
typedef struct weft_element_place {
    weft_inst *guard; /* whether the element exists */
    weft_inst *index; /* its index, as an i32 */
} weft_element_place;

static inline bool weft_has_shape(weft_js value, weft_shape_kind kind) {
    return value.object && value.object->shape->kind == kind;
}

static inline bool weft_is_array(weft_js value) {
    return weft_has_shape(value, WEFT_SHAPE_LIST) || weft_has_shape(value, WEFT_SHAPE_VIEW) ||
           weft_has_shape(value, WEFT_SHAPE_GROWING);
}

/* ---- shape.c: shapes ---- */
const weft_shape *weft_intern_shape(weft_lowerer *l, weft_shape shape);
const char *weft_describe_value(weft_lowerer *l, weft_js value);
bool weft_find_key(const weft_shape *record, const char *key, uint32_t *index);

/* ---- object.c: storage ---- */
weft_js weft_object_value(weft_lowerer *l, weft_object *object, weft_ownership ownership);
weft_js weft_static_value(weft_lowerer *l, weft_shape shape);
weft_object *weft_new_object(weft_lowerer *l, weft_shape shape);
weft_object *weft_new_holder(weft_lowerer *l);
weft_element_place weft_place_at(weft_lowerer *l, uint32_t index);

/* Returns the value, with its object copied if it was borrowed, so that it is safe to keep while other code
 * runs. */
weft_js weft_retain(weft_lowerer *l, weft_js value, weft_span span);

/* Keeps the object of a retained value in step with writes until `lifetime` is over. */
void weft_extend_life(weft_js value, weft_lifetime *lifetime);

weft_js weft_read_element(weft_lowerer *l, weft_object *object, weft_element_place place, weft_span span);

/* Has check_kinds.c prove that a value which was read from storage has the shape that lowering takes it to
 * have. `name` is that of its variable, or NULL. */
void weft_expect_shape(weft_lowerer *l, weft_js value, const char *name, weft_span span);

/* Returns an element's storage for objects of `shape`, and makes that the element's current storage. */
weft_object *weft_storage_for(weft_lowerer *l, weft_object *object, uint32_t index, const weft_shape *shape);

/* Stores a retained value in an element of this copy alone. */
void weft_store_element(weft_lowerer *l, weft_object *object, weft_element_place place, weft_js value,
                        weft_span span);

/* Stores an element of an object that is being made. It takes over the storage of a fresh value. */
void weft_initialize_element(weft_lowerer *l, weft_object *object, uint32_t index, weft_js value,
                             weft_span span);

/* Calls `visit` for each element's place, or once inside a loop over them if they are many scalars. */
typedef void weft_element_visitor(weft_lowerer *l, weft_element_place place, void *context);
void weft_for_each_place(weft_lowerer *l, uint32_t length, bool has_objects, weft_element_visitor *visit,
                         void *context);

/* ---- alias.c: writes to an object that has several copies ---- */
void weft_track_aliases(weft_lowerer *l, weft_object *object);
void weft_may_alias(weft_object *a, weft_object *b);
void weft_alias_as_element(weft_lowerer *l, weft_object *child);
void weft_note_name(weft_object *object, const weft_binding *name, const weft_lifetime *lifetime);

/* Stores a retained value in an element of an object, in all its copies. */
void weft_write_element(weft_lowerer *l, weft_object *object, weft_element_place place, weft_js value,
                        weft_span span);

/* Adds the writes to the other copies. It runs last, when all the copies are known. */
void weft_finish_writes(weft_lowerer *l);

#endif
