/* Weft compiles a JavaScript function, written for one cell of a grid, and fills the grid with it.
 *
 * Errors. A call that can fail returns a weft_status. On failure it describes the cause in `error`, which
 * may be NULL, and leaves its other outputs as they were. The library never exits, aborts or prints, unless
 * LLVM itself runs out of memory.
 *
 * Ownership. What a `_create` or `_open` call hands out, the matching `_destroy`, `_close` or `_release`
 * takes back, in any order; those accept NULL. Text and values are copied unless a call says otherwise.
 *
 * Threads. Devices, queues, and buffers that nobody is writing, may be shared freely. A kernel belongs to one
 * thread at a time; kernels made from the same source share their compiled code. To use a plan, or to
 * finish a task, is to use the kernels in it.
 *
 * Sizes and indices are given x first, and x varies fastest in memory. */
#ifndef WEFT_H
#define WEFT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WEFT_API __attribute__((visibility("default")))

/* Keeps GCC from warning when the memory for a result is not initialised. */
#if defined(__GNUC__) && __GNUC__ >= 11
#define WEFT_UNREAD(position) __attribute__((access(none, position)))
#else
#define WEFT_UNREAD(position)
#endif

/* ---- Errors ---- */

typedef enum weft_status {
    WEFT_OK = 0,
    WEFT_ERROR_SOURCE,   /* the kernel cannot be compiled; the error has its position */
    WEFT_ERROR_ARGUMENT, /* a value given to the call is not valid */
    WEFT_ERROR_LIMIT,    /* the job is past one of the limits in docs/language.md */
    WEFT_ERROR_DEVICE,   /* the device is missing or has failed */
    WEFT_ERROR_MEMORY,   /* out of memory */
    WEFT_ERROR_INTERNAL, /* a fault in Weft */
    WEFT_ERROR_STOPPED   /* weft_task_stop or a progress handler has stopped the work */
} weft_status;

typedef struct weft_error {
    weft_status status;
    int line, column;   /* in the kernel's or function's text, from 1; 0 where there is no position */
    char message[1024]; /* UTF-8. With a position, it ends with the source line and a caret */
} weft_error;

/* ---- Values ---- */

typedef enum weft_element {
    WEFT_FLOAT32,
    WEFT_FLOAT64,
    WEFT_INT8,
    WEFT_UINT8,
    WEFT_INT16,
    WEFT_UINT16,
    WEFT_INT32,
    WEFT_UINT32
} weft_element;

enum {
    /* The input stands for a JavaScript typed array, so the copies that `map` and `slice` make of it have its
     * element type. Otherwise an array of floats counts as a plain array. */
    WEFT_ARRAY_TYPED = 1,
    /* An input of integers stands for a plain array of whole numbers, so its copies can hold any number. */
    WEFT_ARRAY_PLAIN = 2,
    /* RGBA bytes with the top row first, as in an image file. To a kernel a pixel is four numbers from 0 to
     * 1, and y = 0 is the bottom row. A kernel whose result is an image sets each pixel with `this.color`. */
    WEFT_ARRAY_IMAGE = 4,
    /* These two choose how a GL device keeps float32s, and change no value. The first stores each number
     * as the four bytes of a texel, and so needs no float texture. The second puts four numbers in each
     * texel. */
    WEFT_ARRAY_AS_BYTES = 8,
    WEFT_ARRAY_FOUR_TO_A_TEXEL = 16,
    /* A result of bytes is rounded and clamped as in a Uint8ClampedArray. Otherwise integers wrap. */
    WEFT_ARRAY_CLAMPED = 32,
    /* The rows of an input lie anywhere: `data` points to a pointer for each, plane by plane, and the strides
     * are 0. The CPU reads them in place where it can, and otherwise they are copied. */
    WEFT_ARRAY_OF_ROWS = 64
};

/* A flag that promises that every element of a float32 input is a whole number, of magnitude at most
 * 2^bits, so that arithmetic on them is exact, as on integers. `bits` is from 1 to 128, where 128 is no
 * bound at all. */
#define WEFT_ARRAY_WHOLES(bits) ((unsigned)(bits) << 8)

/* Describes memory that the caller owns. A stride or component count of 0 means no gaps, or one component. */
typedef struct weft_array {
    void *data;
    weft_element element;
    int rank;            /* how many axes: 1 to 3, or 0 for a single vector */
    size_t size[3];      /* cells along x, y and z; those past `rank` are ignored */
    size_t row_stride;   /* elements from one row to the next */
    size_t plane_stride; /* elements from one plane to the next */
    int components;      /* elements in a cell: 1 for numbers, 2 to 128 for vectors */
    unsigned flags;
} weft_array;

typedef struct weft_buffer weft_buffer;

typedef enum weft_kind {
    WEFT_NUMBER,
    WEFT_BOOLEAN,
    WEFT_ARRAY,
    WEFT_BUFFER,
    WEFT_RECORD,      /* `{x: 1, y: 2}`: items with names */
    WEFT_LIST,        /* `[{...}, {...}]`: items without names */
    WEFT_PLAN_INPUT,  /* a plan's input, valid only as an argument of a step */
    WEFT_PLAN_RESULT, /* a step's result, valid only as an argument of a step */
    WEFT_NULL,
    WEFT_UNDEFINED,
    WEFT_OPAQUE, /* a constant or a field, such as a string, that a kernel may have but not read */
    /* An array whose rows differ in length, or whose elements are not all numbers.
     *
     * Item 0 is the elements as numbers, in an array or a buffer.
     *
     * Item 1 is their weft_kinds, as WEFT_UINT8s in the same shape, or else one number or boolean, whose kind
     * all have. A kind is WEFT_NUMBER, WEFT_BOOLEAN, WEFT_NULL or WEFT_UNDEFINED.
     *
     * Items 2 and 3 are there only if it is ragged, and the elements then lie along one axis. There is one
     * for each further axis, outermost first: the WEFT_INT32 positions at which its lists start in the next,
     * and then where the last one ends. So [[7], [8, 9]] has the elements {7, 8, 9} and the starts {0, 1, 3}.
     *
     * An array of 4 to 6 axes has numbers in their place: the size of each axis but the last two, outermost
     * first. Its elements have 3 axes, of which z runs through all of those. weft_array_nd makes one.
     */
    WEFT_IRREGULAR,
    /* A list of records, stored by field, so that its length does not affect the time to compile. Its one
     * item is a record with a column for each field: an array with the list's axis in front of the field's
     * own. A field may also be such a record, or WEFT_COLUMNS; and so may the item, for a list of lists. */
    WEFT_COLUMNS
} weft_kind;

/* An argument, a constant, or the place for a result. */
typedef struct weft_value {
    weft_kind kind;
    union {
        double number;
        bool boolean;
        weft_array array;
        weft_buffer *buffer;
        size_t index; /* the position of a plan's input or step */
        struct {
            size_t count;
            const struct weft_value *values;
            const char *const *names;
        } items;
    } as;
} weft_value;

WEFT_API weft_value weft_number(double number);
WEFT_API weft_value weft_boolean(bool boolean);
WEFT_API weft_value weft_array_1d(weft_element element, const void *data, size_t width) WEFT_UNREAD(2);
WEFT_API weft_value weft_array_2d(weft_element element, const void *data, size_t width, size_t height)
    WEFT_UNREAD(2);
WEFT_API weft_value weft_array_3d(weft_element element, const void *data, size_t width, size_t height,
                                  size_t depth) WEFT_UNREAD(2);
WEFT_API weft_value weft_image(const void *rgba, size_t width, size_t height) WEFT_UNREAD(1);
WEFT_API weft_value weft_buffer_value(weft_buffer *buffer);

enum { WEFT_MAX_RANK = 6 };

/* The memory that the value of an array with more than 3 axes points to. */
typedef struct weft_array_parts {
    weft_value items[WEFT_MAX_RANK];
} weft_array_parts;

/* Describes an argument or a constant of 1 to WEFT_MAX_RANK axes, with no gaps. `parts` must last as long as
 * the value is used. Any other rank gives a value that calls refuse. */
WEFT_API weft_value weft_array_nd(weft_element element, const void *data, int rank, const size_t *sizes,
                                  weft_array_parts *parts) WEFT_UNREAD(2);

/* ---- Devices ---- */

typedef struct weft_device weft_device;

/* Opens "cpu", "interpreter", or the best "cuda" or "gl" device; "cuda:0", "gl:1" and so on each name one
 * device. NULL opens the one that WEFT_DEVICE names, or else the automatic device: that runs each call
 * on the CPU, or on the best GPU if that is expected to be faster. "gpu" is the same, but always prefers the
 * GPU. Both have the name of that GPU, so asking for it loads the driver, or else that of the CPU. */
WEFT_API weft_status weft_device_open(const char *name, weft_device **device, weft_error *error);
WEFT_API void weft_device_close(weft_device *device);

/* Waits until the device has finished its work. A run whose results are all buffers may return while a GPU
 * is still at work. Whatever uses them waits, so this is only for timing. */
WEFT_API weft_status weft_device_wait(const weft_device *device, weft_error *error);

/* Returns the name of a device, the best first, or NULL past the last. A kind of device that is absent is
 * listed once, so that opening it can say why. */
WEFT_API const char *weft_device_listed(size_t index);

/* These return the name that opens a device, and a line that describes it. Both last as long as the
 * device. */
WEFT_API const char *weft_device_name(const weft_device *device);
WEFT_API const char *weft_device_description(const weft_device *device);

/* ---- Buffers: arrays that Weft owns, for passing results from kernel to kernel ---- */

/* A buffer lives where it was last written, and may be used on any device.
 *
 * Makes a buffer with the element type, sizes and components of `array`, holding a copy of its data, or
 * zeros if that is NULL. */
WEFT_API weft_status weft_buffer_create(weft_device *device, const weft_array *array, weft_buffer **buffer,
                                        weft_error *error);

/* Makes a buffer that is to be a result. It is not filled, so it must not be read before a run has written
 * it. */
WEFT_API weft_status weft_buffer_allocate(weft_device *device, const weft_array *layout, weft_buffer **buffer,
                                          weft_error *error);

/* Like weft_buffer_allocate, but hands out a new reference to `earlier` if that has this layout and is not
 * shared. So a constant, a plan or a task that holds the earlier result keeps its values. `earlier` may be
 * NULL, and the caller's own reference to it is not released. */
WEFT_API weft_status weft_buffer_reuse(weft_device *device, const weft_array *layout, weft_buffer *earlier,
                                       weft_buffer **buffer, weft_error *error);

WEFT_API weft_buffer *weft_buffer_retain(weft_buffer *buffer);
WEFT_API void weft_buffer_release(weft_buffer *buffer);

/* Returns whether there is another reference besides the caller's: a constant's, a plan's or a task's. */
WEFT_API bool weft_buffer_is_shared(const weft_buffer *buffer);

/* Returns the buffer's element type, sizes, components and flags, with NULL for data. */
WEFT_API weft_array weft_buffer_layout(const weft_buffer *buffer);
WEFT_API size_t weft_buffer_bytes(const weft_buffer *buffer);

/* Copies the contents to `data`, with no gaps. Fails if they take more than `capacity_bytes`. */
WEFT_API weft_status weft_buffer_read(const weft_buffer *buffer, void *data, size_t capacity_bytes,
                                      weft_error *error);

/* ---- Kernels ---- */

typedef struct weft_kernel weft_kernel;

typedef enum weft_precision {
    WEFT_PRECISION_SINGLE,
    WEFT_PRECISION_DOUBLE,
    WEFT_PRECISION_AUTOMATIC /* float32, but float64 for a call whose data needs it; see docs/language.md */
} weft_precision;

/* Creates a kernel. `source` is the UTF-8 text of one function. It is compiled when it is first given
 * arguments, and that is when faults in it are reported. */
WEFT_API weft_status weft_kernel_create(weft_device *device, const char *source, weft_kernel **kernel,
                                        weft_error *error);

/* Creates a kernel from the text of a file, which may hold several functions. docs/command.md says which
 * is the kernel; the rest are added to it. */
WEFT_API weft_status weft_kernel_create_from_script(weft_device *device, const char *script,
                                                    weft_kernel **kernel, weft_error *error);
WEFT_API void weft_kernel_destroy(weft_kernel *kernel);

/* Settings may change at any time, and hold from the next run. */

/* Lets the kernel call the function in `source`, by `name` or, if that is NULL, by its own name. Of two
 * with one name the later wins, but a call such as `module.name(x)`, which may mean either, is refused. */
WEFT_API weft_status weft_kernel_add_function(weft_kernel *kernel, const char *name, const char *source,
                                              weft_error *error);

/* Adds every function of a text that holds only function declarations. */
WEFT_API weft_status weft_kernel_add_functions(weft_kernel *kernel, const char *source, weft_error *error);

enum {
    /* What the function last returned in each cell is a further result of the kernel: see
     * weft_kernel_run_map. It is 0 in a cell that did not call it. */
    WEFT_FUNCTION_MAPPED = 1,
    WEFT_FUNCTION_RETURNS_INTEGER = 2, /* its result is truncated */
    /* The source is GLSL, so a kernel that calls it needs a GL device. With no name it goes before all other
     * GLSL. */
    WEFT_FUNCTION_GLSL = 4,
    /* These two are for a name that a build tool may also have given to another function. The first refuses
     * a call through a module, as in `module.name(x)`, and the second refuses every call. */
    WEFT_FUNCTION_UNQUALIFIED = 8,
    WEFT_FUNCTION_AMBIGUOUS = 16,
    /* It may have been minified apart from the kernel, so it sees no outer name of one or two letters. */
    WEFT_FUNCTION_FOREIGN = 32,
    /* Each of these defines an outer name, which the kernel and its functions can read as they would a
     * variable around them. The name may have dots, as `lib.G` has, or be a path to a part of a value; see
     * docs/scope.md. */
    WEFT_OUTER_ARGUMENT = 64,  /* its value follows the kernel's own arguments, in the order of defining */
    WEFT_OUTER_VALUE = 128,    /* the source is a function with no parameters, which returns its value */
    WEFT_OUTER_FUNCTION = 256, /* its value is the function in the source */
    WEFT_OUTER_OPAQUE = 512    /* a kernel that reads it is refused */
};

typedef struct weft_definition {
    const char *name, *source; /* as for weft_kernel_add_function */
    unsigned flags;
    uint64_t integer_parameters; /* bit n truncates argument n */
} weft_definition;

/* Works like weft_kernel_add_function, and also takes flags and integer parameters. */
WEFT_API weft_status weft_kernel_define(weft_kernel *kernel, const weft_definition *function,
                                        weft_error *error);

/* Defines `name` as a WEFT_OUTER_ARGUMENT, so each call must give its value as one more argument. */
WEFT_API weft_status weft_kernel_add_outer_name(weft_kernel *kernel, const char *name, weft_error *error);

/* Removes every function and outer name that was added. */
WEFT_API void weft_kernel_clear_functions(weft_kernel *kernel);

/* Sets `this.constants.<name>`. An array's data is not copied: it is read at each run, and must last until
 * the constant is replaced or the kernel destroyed. A buffer is retained. */
WEFT_API weft_status weft_kernel_set_constant(weft_kernel *kernel, const char *name, weft_value value,
                                              weft_error *error);
WEFT_API void weft_kernel_clear_constants(weft_kernel *kernel);

/* Sets the arithmetic type, which is automatic by default. */
WEFT_API void weft_kernel_set_precision(weft_kernel *kernel, weft_precision precision);

/* Sets gpu.js's `loopMaxIterations`, which silently ends, after `trips`, the loops that gpu.js would cap.
 * Above 1,000 it spares counted loops, and above the device's limit on trips it raises that. 0 unsets it.
 * A run in which a loop passes the limit fails with WEFT_ERROR_LIMIT. */
WEFT_API void weft_kernel_set_loop_limit(weft_kernel *kernel, uint32_t trips);

/* Restarts the stream of Math.random(). Without a seed each kernel has a stream of its own. */
WEFT_API void weft_kernel_set_seed(weft_kernel *kernel, uint64_t seed);

enum {
    WEFT_DYNAMIC_OUTPUT = 1,    /* the grid's size will change, so do not compile it in */
    WEFT_DYNAMIC_ARGUMENTS = 2, /* the arguments' sizes will change */
    /* Follows gpu.js's cpu mode where it differs from its GL: in which loops it would cap, in rounding
     * colours down, and in letting a mapped function go uncalled. */
    WEFT_LIKE_CPU_MODE = 4,
    /* Lets GL and WebGPU use the driver's exp, log, pow, sin, cos and tan, however inaccurate. */
    WEFT_FAST_MATH = 8,
    /* Lets WebGPU, which only JavaScript can open, take a kernel in double precision. It is for Weft's own
     * small kernels: it is slow, and most Math functions have only float32's accuracy. */
    WEFT_EMULATE_FLOAT64 = 16,
    /* Lets the kernel write to the arrays and buffers among its arguments, as `a[i] = v` does. Without it
     * such a call is refused, so no other array that Weft is given ever changes. */
    WEFT_WRITES_IN_PLACE = 32,
    /* Refuses a run, before it does anything, if weft_kernel_writes or weft_kernel_field_name would answer
     * otherwise than after the last weft_kernel_prepare. So a caller need not prepare each call to rely on
     * them. */
    WEFT_AS_PREPARED = 64
};
WEFT_API void weft_kernel_set_flags(weft_kernel *kernel, unsigned flags);

/* Sets a handler that receives each warning about this kernel once, on the thread that uses it, before the
 * run returns or the task is finished. It must not call this kernel. The kernel's plans and tasks use it
 * even after the kernel is destroyed. */
typedef void weft_warning_handler(void *user, const char *message);
WEFT_API void weft_kernel_on_warning(weft_kernel *kernel, weft_warning_handler *handler, void *user);

/* Sets a handler that receives each line of the kernel's `console.log`, at the same moments and on the same
 * terms. A run that fails still gives the lines that it had come to. */
typedef void weft_log_handler(void *user, const char *line);
WEFT_API void weft_kernel_on_log(weft_kernel *kernel, weft_log_handler *handler, void *user);

/* Sets a handler that is told what fraction of a run or task is done, up to 50 times a second and at its
 * end, on the thread that runs it. If it returns false, the work is stopped. It must call nothing in Weft.
 * A task keeps the handler that it was submitted with. */
typedef bool weft_progress_handler(void *user, double fraction);
WEFT_API void weft_kernel_on_progress(weft_kernel *kernel, weft_progress_handler *handler, void *user);

/* Runs the kernel once for each cell of `result`: an image, or an array or buffer with as many components as
 * the kernel returns. Numbers are converted as in a JavaScript typed array. An input that it overlaps is read
 * as it was before the run. If the kernel only writes in place, `result` is an array with NULL for data. */
WEFT_API weft_status weft_kernel_run(weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                                     weft_value result, weft_error *error);

/* Compiles for these arguments without running. Reads the element type and sizes of `result` and sets its
 * components, so that the caller can allocate it. They are 0 if the kernel returns nothing. */
WEFT_API weft_status weft_kernel_prepare(weft_kernel *kernel, const weft_value *arguments,
                                         size_t argument_count, weft_array *result, weft_error *error);

/* These work like weft_kernel_run and weft_kernel_prepare, for a kernel with mapped functions. The
 * kernel's own result comes first, and then one for each such function, in the order in which they were
 * added. These have the element type and sizes of the first, and no gaps; weft_kernel_prepare_map fills in
 * their whole layouts.
 *
 * They also serve a kernel that returns a record, which has a result for each field. To learn its fields,
 * prepare it with a count of 1, and ask weft_kernel_field_name. */
WEFT_API weft_status weft_kernel_run_map(weft_kernel *kernel, const weft_value *arguments,
                                         size_t argument_count, const weft_value *results,
                                         size_t result_count, weft_error *error);
WEFT_API weft_status weft_kernel_prepare_map(weft_kernel *kernel, const weft_value *arguments,
                                             size_t argument_count, weft_array *results, size_t result_count,
                                             weft_error *error);

/* Returns whether the code of the kernel's last run or weft_kernel_prepare writes in place to an array or a
 * buffer. They are counted from 0, in the order in which they come in the arguments and the items of those.
 */
WEFT_API bool weft_kernel_writes(const weft_kernel *kernel, size_t array);

/* Returns the field that a result of that code holds, or NULL past the last or if the kernel returns no
 * record. The fields are sorted, and those of a record within it have names such as "hit.distance". The text
 * lasts until the kernel is next used. */
WEFT_API const char *weft_kernel_field_name(const weft_kernel *kernel, size_t result);

/* The first returns the device of the kernel's last call, or before any call the one that compiles it. The
 * second returns why a better device was not used, or NULL. Its text lasts until the kernel is next used. */
WEFT_API const weft_device *weft_kernel_device(const weft_kernel *kernel);
WEFT_API const char *weft_kernel_fallback_reason(const weft_kernel *kernel);

/* Writes the code that a run would use, as text for weft_text_free. The formats are "ir"; "js", which
 * needs no library and is described in docs/c-api.md; "lir" and "llvm"; the CPU's "asm"; CUDA's "ptx";
 * GL's "glsl"; and WebGPU's "wgsl". A format that is not that of the kernel's device is written for a typical
 * device of its kind, which need not be there. */
WEFT_API weft_status weft_kernel_emit(weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                                      const weft_array *result, const char *format, char **text,
                                      weft_error *error);

/* Tells how the code of the kernel's last run or weft_kernel_prepare works, as text for weft_text_free: its
 * device, and on the CPU its tile and what each read of an array became. The wording is for people, and may
 * change. */
WEFT_API weft_status weft_kernel_explain(const weft_kernel *kernel, char **text, weft_error *error);
WEFT_API void weft_text_free(char *text);

/* ---- Reductions, scatters, scans and compactions ---- */

/* The operator of a reduction or a scatter. Sums are taken in float64. NaN is both the least and the
 * greatest value. */
typedef enum weft_fold {
    WEFT_FOLD_NONE,
    WEFT_FOLD_SUM,
    WEFT_FOLD_MIN,
    WEFT_FOLD_MAX,
    WEFT_FOLD_ARGMIN, /* the first index of the least value: along the axis, or else the flat index */
    WEFT_FOLD_ARGMAX
} weft_fold;

typedef enum weft_axis { WEFT_AXIS_X, WEFT_AXIS_Y, WEFT_AXIS_Z, WEFT_AXIS_ALL } weft_axis;

typedef struct weft_grid {
    int rank; /* 1 to 3 */
    size_t size[3];
} weft_grid;

/* Makes the kernel a reduction, which runs over `grid` and combines the values of the cells along an axis,
 * component by component. Its result has the other axes of the grid, or one cell if there are none.
 * WEFT_FOLD_NONE makes a reduction or a scatter an ordinary kernel again. */
WEFT_API weft_status weft_kernel_set_reduce(weft_kernel *kernel, weft_fold fold, weft_axis axis,
                                            weft_grid grid, weft_error *error);

/* Returns the rank and the sizes that the result of such a reduction must have, and the element type that
 * suits it: float64 if no axis is left, else int32 for an argmin or an argmax, else float32 unless the
 * precision is double. A result may have any other element type. weft_kernel_prepare sets its components. */
WEFT_API weft_array weft_reduction_layout(weft_fold fold, weft_axis axis, weft_grid grid,
                                          weft_precision precision);

/* Makes the kernel a scatter, which runs over `grid` and combines the value of each `this.scatter(index,
 * value)` into that cell of its result, which has one axis. The operator is a sum, a min or a max; a cell
 * that is given nothing holds 0, Infinity or -Infinity. */
WEFT_API weft_status weft_kernel_set_scatter(weft_kernel *kernel, weft_fold fold, weft_grid grid,
                                             weft_error *error);

/* The primitives are built-in kernels, whose arguments and results are numbers along one axis.
 *
 * A scan takes `values`, and fills a result of that length with their inclusive prefix sums. An exclusive
 * scan leaves each cell's own value out of its sum, so its result starts with 0.
 *
 * A compaction takes `values` and `keep`, of one length. It fills the start of its result with the values
 * whose `keep` is neither 0 nor NaN, as far as they fit, and the rest with 0. To learn how many there are,
 * run a count on `keep`.
 *
 * A sort takes `values`, and fills a result of that length and element type with them in ascending order. -0
 * comes before 0, and every NaN comes last, though not always with its own bits. An argsort fills a result of
 * int32s with their indices in that order, and keeps equal values in the order that they had. */
typedef enum weft_primitive {
    WEFT_SCAN,
    WEFT_COMPACT,
    WEFT_COUNT,
    WEFT_EXCLUSIVE_SCAN,
    WEFT_SORT,
    WEFT_ARGSORT
} weft_primitive;
WEFT_API weft_status weft_kernel_create_primitive(weft_device *device, weft_primitive primitive,
                                                  weft_kernel **kernel, weft_error *error);

/* ---- Plans: many calls, recorded once and run as one ---- */

typedef struct weft_plan weft_plan;

WEFT_API weft_status weft_plan_create(weft_plan **plan, weft_error *error);
WEFT_API void weft_plan_destroy(weft_plan *plan);

/* Returns a placeholder for the input that each run will have at this position. */
WEFT_API weft_value weft_plan_input(size_t index);

/* Records a call on a grid with the rank, sizes and element type of `grid`, and sets `result` to a value that
 * stands for its result in later steps. The plan keeps the kernel as it is now, and a copy of every array in
 * the arguments and constants; buffers are retained. Warnings and random numbers remain the kernel's. */
WEFT_API weft_status weft_plan_add_step(weft_plan *plan, weft_kernel *kernel, const weft_value *arguments,
                                        size_t argument_count, const weft_array *grid, weft_value *result,
                                        weft_error *error);

/* Makes a step's result the plan's next result. The others take as little memory as their lifetimes allow.
 */
WEFT_API weft_status weft_plan_add_result(weft_plan *plan, weft_value step, weft_error *error);

/* Works like weft_kernel_on_progress, for the whole plan. */
WEFT_API void weft_plan_on_progress(weft_plan *plan, weft_progress_handler *handler, void *user);

/* Compiles for these inputs without running, and describes each result, so that the caller can allocate it.
 */
WEFT_API weft_status weft_plan_prepare(weft_plan *plan, const weft_value *inputs, size_t input_count,
                                       weft_array *results, size_t result_count, weft_error *error);

/* Like weft_kernel_explain: tells which steps of the plan's last run or weft_plan_prepare were fused. */
WEFT_API weft_status weft_plan_explain(const weft_plan *plan, char **text, weft_error *error);

/* Runs the steps. The results must have no gaps, and overlap neither each other nor anything that a step
 * reads. */
WEFT_API weft_status weft_plan_run(weft_plan *plan, const weft_value *inputs, size_t input_count,
                                   const weft_value *results, size_t result_count, weft_error *error);

/* ---- Gradients ---- */

/* Makes a plan that runs `plan` as it is now, and finds the gradient of its results with respect to the
 * inputs whose positions `wrt` lists. It is prepared, run and destroyed as any plan is. docs/gradients.md has
 * the rules.
 *
 * Its inputs are the `input_count` of `plan`, and then the seeds: for each result of `plan` its gradient, in
 * an array of the same shape, or WEFT_NULL for none. If `plan` gives just one number, the seed may be a
 * number, or be left out for 1.
 *
 * Its results are those of `plan`, and then the gradients of each input in `wrt`. An input has one for each
 * number in it, as an array of one cell, and one for each array of floats that is not empty, in its shape. Of
 * a WEFT_IRREGULAR only the elements count. weft_plan_prepare gives their element types. */
WEFT_API weft_status weft_plan_create_gradient(const weft_plan *plan, size_t input_count, const size_t *wrt,
                                               size_t wrt_count, weft_plan **gradient, weft_error *error);

/* Does the same for one call of a kernel, whose arguments are the inputs. `grid` is as for
 * weft_plan_add_step. */
WEFT_API weft_status weft_kernel_create_gradient(weft_kernel *kernel, size_t argument_count,
                                                 const weft_array *grid, const size_t *wrt, size_t wrt_count,
                                                 weft_plan **gradient, weft_error *error);

/* ---- Queues: running in the background ---- */

/* A queue runs tasks one after another, in the order of their submission, on a thread of its own. */
typedef struct weft_queue weft_queue;
typedef struct weft_task weft_task;

/* `on_done`, which may be NULL, is called on the queue's thread after each task. It is for waking an event
 * loop, and must call nothing in Weft. */
typedef void weft_queue_handler(void *user);
WEFT_API weft_status weft_queue_create(weft_queue_handler *on_done, void *user, weft_queue **queue,
                                       weft_error *error);

/* Waits for the tasks that were submitted. They must still be finished. */
WEFT_API void weft_queue_destroy(weft_queue *queue);

/* These do the work of weft_kernel_run_map and weft_plan_run in a task. They compile, copy the arrays that
 * are read and retain the buffers before they return, so the kernel, the plan and those arrays are free at
 * once. Until the task is done, its results may be used, and the buffers that it reads written, only by
 * later tasks of the same queue; to pass a result on in that way, make it a buffer. A buffer that a failed
 * task was to fill gives an error when it is read. No task or plan can write in place, or have a result that
 * overlaps a buffer that it reads. */
WEFT_API weft_status weft_kernel_submit(weft_kernel *kernel, const weft_value *arguments,
                                        size_t argument_count, const weft_value *results, size_t result_count,
                                        weft_queue *queue, weft_task **task, weft_error *error);
WEFT_API weft_status weft_plan_submit(weft_plan *plan, const weft_value *inputs, size_t input_count,
                                      const weft_value *results, size_t result_count, weft_queue *queue,
                                      weft_task **task, weft_error *error);

/* Any thread may call these three. A task that is stopped ends once the cells that it has started are
 * done. */
WEFT_API bool weft_task_is_done(const weft_task *task);
WEFT_API void weft_task_wait(const weft_task *task);
WEFT_API void weft_task_stop(weft_task *task);

/* Waits for the task, gives its warnings, frees it, and returns how it ended. */
WEFT_API weft_status weft_task_finish(weft_task *task, weft_error *error);

/* ---- The process ---- */

/* Returns how many times this process has compiled a kernel. */
WEFT_API uint64_t weft_compile_count(void);

/* Frees what Weft keeps for reuse: the memory of released buffers, and the code of destroyed kernels. Both
 * are bounded, so no program needs to call this. */
WEFT_API void weft_release_caches(void);

#ifdef __cplusplus
}
#endif

#endif
