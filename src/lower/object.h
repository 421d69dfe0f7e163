/* JavaScript values while they are being lowered, and the objects that they refer to.
 *
 * There are no pointers at run time. Whatever refers to an array or a record holds a copy of its elements,
 * with an identity number that copies share. A write goes to the copy at hand and, under a test of identity,
 * to each other copy that may be of the same object (alias.c). That is JavaScript's meaning, for any number
 * of objects made in loops, and where nothing is written or the identities are known it all folds away to
 * scalars. */
#ifndef WEFT_LOWER_OBJECT_H
#define WEFT_LOWER_OBJECT_H

#include "front/ast.h"
#include "ir/builder.h"

typedef struct weft_lowerer weft_lowerer;
typedef struct weft_object weft_object;

typedef enum weft_shape_kind {
    WEFT_SHAPE_LIST,   /* a vector or any other local array */
    WEFT_SHAPE_RECORD, /* a list whose elements go by name */
    WEFT_SHAPE_CELL,   /* the storage of a variable: a list of one that is never a value itself */
    WEFT_SHAPE_VIEW,   /* an array argument or constant, or a row or plane of one */
    /* The rest have no storage. */
    WEFT_SHAPE_FUNCTION,
    WEFT_SHAPE_BUILTIN, /* `this`, `Math`, `Math.sin` and so on */
    WEFT_SHAPE_ARGUMENTS
} weft_shape_kind;

/* A kind of typed array that a kernel can make. */
typedef struct weft_typed_array {
    const char *name;
    weft_element element;
    bool is_clamped;
} weft_typed_array;

/* What is known of an object before it runs. Shapes are interned. */
typedef struct weft_shape {
    weft_shape_kind kind;
    int32_t tag;
    uint32_t length;
    const char *const *keys;          /* RECORD: sorted */
    const weft_typed_array *typed;    /* LIST: NULL for a plain one */
    uint8_t rank, components;         /* VIEW: of the whole array */
    uint8_t depth;                    /* VIEW: how many indices have been given */
    const struct weft_input *columns; /* VIEW of a list of records: the record that has their columns */
    const char *builtin;              /* BUILTIN: its path, such as "Math.sin" */
    const weft_function *function;    /* FUNCTION */
    struct weft_frame *frame;         /* FUNCTION: the one it sees; ARGUMENTS: the one they belong to */
} weft_shape;

/* How long the object in a value stays what it is. */
typedef enum weft_hold {
    WEFT_SHARED,  /* for good */
    WEFT_FRESH,   /* for good, and nothing else has it */
    WEFT_BORROWED /* until the variable or element that it was read from is assigned; see weft_retain */
} weft_hold;

/* Such as a field that a record does not have: it is missing to a test, and a mistake in any other use. */
typedef struct weft_absence {
    const char *message;
    weft_span span;
    bool may_be_kept; /* in a variable or an element, where it is an ordinary missing value */
} weft_absence;

typedef struct weft_js {
    weft_inst *tag;      /* an i32: WEFT_TAG_NUMBER and the like, or the shape's */
    weft_inst *number;   /* an f64, as `+value` gives; NULL with an object */
    weft_object *object; /* the tag may still say at run time that it is null or undefined */
    weft_hold hold;
    const weft_absence *absence;
    weft_object *cell;   /* that a scalar was read from, or NULL; see row.c */
    bool is_absent_axis; /* it is `this.thread.y` or `z` of a grid that has no such axis */
} weft_js;

typedef WEFT_VECTOR(weft_js) weft_js_values;

/* The stretch of lowering in which a scope's variables, or a statement's temporaries, can be read. They nest.
 */
typedef struct weft_lifetime {
    struct weft_lifetime *outer;
    uint32_t depth;
    uint32_t end; /* in the lowerer's clock; UINT32_MAX until it is over */
} weft_lifetime;

/* The storage for objects in one element: one for each shape that has been put there. */
typedef struct weft_slot {
    weft_object *first;
    weft_object *current; /* the latest in the order of the source, or NULL if that was a scalar */
} weft_slot;

/* The parts of a view. Its array is counted from 1, so storage that is all zeros is a view of none. */
enum { WEFT_VIEW_ARRAY, WEFT_VIEW_FIRST_INDEX, WEFT_VIEW_PART_COUNT = 3 };

struct weft_object {
    const weft_shape *shape;
    weft_local *tags, *numbers, *identity;
    weft_slot *slots;                       /* by element; NULL while all are scalars */
    weft_object *parent;                    /* whose element this is the storage of */
    weft_object *sibling;                   /* the next in that slot */
    weft_inst *parts[WEFT_VIEW_PART_COUNT]; /* of a view that is not in a slot: f64s */
    struct weft_input_array *likely_array; /* of a view: the last that was put there, in the source's order */
    const struct weft_field *inputs; /* of a record or a list among the inputs: its elements, in order */
    uint64_t nullish_elements; /* a bit for each of the first that was last given `null` or `undefined` */
    bool is_original;          /* made by a literal or `new`, and never overwritten by a copy */
    bool is_read_only;
    bool may_stand_for_input; /* may be a copy of a part of an argument or a constant, which is read-only */
    bool was_returned;        /* by a call, which in gpu.js would have made it a copy */
    bool has_held_number, has_held_null, is_used_as_number; /* of a cell */
    weft_object *heir;                                      /* a cell that this one's scalar was copied to */

    struct weft_alias_class *aliases;
    weft_object *next_alias;
    uint32_t born;
    weft_lifetime *lifetime;  /* without a parent */
    const weft_binding *name; /* a variable that holds it, for the warning about gpu.js's copies */
    const weft_lifetime *named_for, *named_twice_for;
};

/* One element of a list, a record or a cell. */
typedef struct weft_element_place {
    weft_inst *guard; /* whether it exists */
    weft_inst *index; /* an i32 */
} weft_element_place;

static inline bool weft_has_shape(weft_js value, weft_shape_kind kind) {
    return value.object && value.object->shape->kind == kind;
}

/* shape.c */
const weft_shape *weft_intern_shape(weft_lowerer *l, weft_shape shape);
const char *weft_describe_value(weft_lowerer *l, weft_js value);
bool weft_find_key(const weft_shape *record, const char *key, uint32_t *index);

/* object.c */
weft_js weft_object_value(weft_lowerer *l, weft_object *object, weft_hold hold);
weft_js weft_static_value(weft_lowerer *l, weft_shape shape);
weft_object *weft_new_object(weft_lowerer *l, weft_shape shape);
weft_object *weft_new_cell(weft_lowerer *l);
weft_element_place weft_place_at(weft_lowerer *l, uint32_t index);

/* The value, made safe to keep while other code runs. */
weft_js weft_retain(weft_lowerer *l, weft_js value, weft_span span);

/* Keeps the object of a retained value in step with writes until `lifetime` is over. */
void weft_extend_life(weft_js value, weft_lifetime *lifetime);

weft_js weft_read_element(weft_lowerer *l, weft_object *object, weft_element_place place, weft_span span);

/* The storage in an element for objects of `shape`, which becomes its current one. */
weft_object *weft_storage_for(weft_lowerer *l, weft_object *object, uint32_t index, const weft_shape *shape);

/* Sets an element of this copy alone, to a retained value. */
void weft_store_element(weft_lowerer *l, weft_object *object, weft_element_place place, weft_js value,
                        weft_span span);

/* The same for an object that is being made. It takes over a fresh value's storage. */
void weft_initialize_element(weft_lowerer *l, weft_object *object, uint32_t index, weft_js value,
                             weft_span span);

/* Calls `visit` for each element's place, or once inside a loop over them if they are many scalars. */
typedef void weft_element_visitor(weft_lowerer *l, weft_element_place place, void *context);
void weft_for_each_place(weft_lowerer *l, uint32_t length, bool has_objects, weft_element_visitor *visit,
                         void *context);

/* alias.c */
void weft_track_aliases(weft_lowerer *l, weft_object *object);
void weft_may_alias(weft_object *a, weft_object *b);
void weft_note_adoption(weft_lowerer *l, weft_object *child);
void weft_note_name(weft_object *object, const weft_binding *name, const weft_lifetime *lifetime);

/* Sets an element of an object, in all its copies, to a retained value. */
void weft_write_element(weft_lowerer *l, weft_object *object, weft_element_place place, weft_js value,
                        weft_span span);

/* Adds the writes to other copies, once it is known which there are. */
void weft_finish_writes(weft_lowerer *l);

#endif
