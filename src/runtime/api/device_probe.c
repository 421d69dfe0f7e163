/* Runs a small kernel for each class of operation on a GPU and on the interpreter, and compares the answers.
 * The kernel has a column for each pair of numbers `x` and `y`, and a row for each of the class's
 * expressions. */
#include "runtime/api/device_probe.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/compile/operation_classes.h"
#include "runtime/device/devices.h"

enum { MAX_EXPRESSIONS = 8, MAX_PAIRS = 24 };

typedef struct pairs {
    size_t count;
    float x[MAX_PAIRS], y[MAX_PAIRS];
} pairs;

/* These need all of float32's digits and much of its range. Some sums lose an operand, unless regrouped. */
static const pairs FRACTIONS = {9,
                                {1.0000001F, 0.1F, -3.25F, 16777216, 1e18F, 1e-15F, 4097.5F, 0.3F, -70000.5F},
                                {3, 1e8F, 0.7F, 1, -2.5F, 3e-15F, 4099, 1000.1F, 65537}};
static const pairs WHOLES = {
    9,
    {7, -123456, 16777215, 2147483520.0F, -2147483648.0F, 4294967040.0F, 65537, 1e10F, -1.5F},
    {3, 1001, 16777213, 31, 7, 65521, 65535, 33, 5}};
static const pairs SPECIALS = {10,
                               {NAN, 1, NAN, INFINITY, -INFINITY, INFINITY, 0, 2, 3e38F, -1},
                               {1, NAN, NAN, 1, INFINITY, INFINITY, 0, -3, 3e38F, 0}};
static const pairs QUOTIENTS = {12,
                                {6, 49, 16769025, 1, -7, 5.5F, 1, 0, 1e30F, 123456, 3, 16777214},
                                {3, 7, 4095, 3, 2, 1.25F, 0, 0, 1e-5F, 0.1F, INFINITY, 41}};
static const pairs HALVES = {9, {0.5F, -0.5F, 1.5F, 2.5F, -2.5F, 0.49999997F, 8388609, -1e20F, NAN}, {0}};
static const pairs ARGUMENTS = {
    20,
    {3,    -1,   -1,    2,    10,         -2,     0,  1,   0.001F,     0.1F,
     0.5F, 0.9F, -0.3F, 1.5F, 3.1415927F, 37.25F, 80, -77, 12345.678F, NAN},
    {4, 3, 2, 10, -2, 0.5F, 0, 7, 1.5F, -3, 20.5F, 100, 5, -0.25F, 2, 3.5F, 0.1F, -1, 0.75F, 1}};

typedef struct probe {
    const pairs *pairs;
    float tolerance;   /* in units in the last place */
    bool keeps_wholes; /* whether an answer that is whole must be exact all the same */
    const char *expressions[MAX_EXPRESSIONS];
} probe;

#define AS_PROBE(id, name, operands)                        \
    [WEFT_CLASS_##id] = {&ARGUMENTS,                        \
                         16,                                \
                         WEFT_CLASS_##id == WEFT_CLASS_POW, \
                         {(operands) == 1 ? "Math." #name "(x)" : "Math." #name "(x, y)"}},

/* A product is not added to anything, since a driver may fuse the two. */
static const probe probes[] = {
    [WEFT_CLASS_BASIC] = {&FRACTIONS, .expressions = {"x * y", "x + y - y", "x - (x - y)",
                                                      "x + 1048576.5 - 1048576.5", "sum", "a[column + 5]"}},
    [WEFT_CLASS_INTEGER] = {&WHOLES,
                            .expressions = {"Math.imul(x, y) >> 8", "Math.imul(x, y) & 65535",
                                            "(x ^ y) >>> 9", "(x << y) >> 12", "(x & 2147483647) % (y | 1)",
                                            "Math.floor((x & 2147483647) / 1001)", "Math.clz32(x)"}},
    [WEFT_CLASS_WIDE] = {&WHOLES, .expressions = {"((x >> 8) * (y | 0) + 1) % 1009",
                                                  "Math.floor(((x >> 8) * (y | 0)) / 1000003) % 65536"}},
    [WEFT_CLASS_SPECIAL] = {&SPECIALS,
                            .expressions = {"isNaN(x - y) ? 1 : 2", "isFinite(x + y) ? 1 : 2",
                                            "x < y ? 1 : x >= y ? 2 : 3", "x === y ? 1 : 2", "x ? 1 : 2",
                                            "Math.min(x, y)", "Math.max(x, y)", "b[x]"}},
    [WEFT_CLASS_DIVISION] = {&QUOTIENTS, 3, true, {"x / y", "x % y", "Math.sqrt(x)"}},
    [WEFT_CLASS_ROUNDING] = {&HALVES, .expressions = {"Math.floor(x)", "Math.ceil(x)", "Math.trunc(x)",
                                                      "Math.round(x)"}},
    WEFT_LIBRARY_OPS(AS_PROBE)};

/* What is known of one kind of GPU in one precision. A page has a device for each WebGL context, and most of
 * them are the same hardware. */
typedef struct verdict {
    const weft_device *gpu; /* the first of its kind */
    bool is_float64;
    uint32_t passed; /* a bit for each class that is known to have no fault */
    char *faults[WEFT_CLASS_COUNT];
    struct verdict *next;
} verdict;

static pthread_mutex_t verdicts_lock = PTHREAD_MUTEX_INITIALIZER;
static verdict *verdicts;

/* Writes the probe's kernel, and returns its number of rows. */
static size_t write_source(const probe *p, char *source, size_t capacity) {
    size_t count = 0;
    size_t length =
        (size_t)snprintf(source, capacity,
                         "function (a, b) { const column = this.thread.x, x = a[column], y = b[column];"
                         "let sum = x; for (let i = 0; i <= column; i++) sum += b[i];");
    for (; count < MAX_EXPRESSIONS && p->expressions[count]; count++)
        length += (size_t)snprintf(source + length, capacity - length, "if (this.thread.y === %u) return %s;",
                                   (unsigned)count, p->expressions[count]);
    (void)snprintf(source + length, capacity - length, "return 0; }");
    return count;
}

/* One class's test. A deferred device reads its kernel and fills `given` only when its recording is played.
 */
typedef struct test {
    uint32_t index; /* its class */
    size_t height;
    weft_kernel *kernels[2];
    float given[MAX_EXPRESSIONS * MAX_PAIRS], right[MAX_EXPRESSIONS * MAX_PAIRS];
} test;

struct weft_trial {
    const weft_device *gpu;
    uint32_t count;
    test tests[];
};

static weft_status start_test(const weft_device *gpu, bool is_float64, test *t, weft_error *error) {
    const pairs *given = probes[t->index].pairs;
    weft_value arguments[] = {weft_array_1d(WEFT_FLOAT32, given->x, given->count),
                              weft_array_1d(WEFT_FLOAT32, given->y, given->count)};
    char source[1024];
    t->height = write_source(&probes[t->index], source, sizeof source);
    weft_device *devices[] = {NULL, (weft_device *)gpu};
    WEFT_TRY(weft_open_named_device(weft_interpreter_backend.name, "", &devices[0], error));
    for (int i = 0; i < 2; i++) {
        WEFT_TRY(weft_kernel_create(devices[i], source, &t->kernels[i], error));
        weft_kernel_set_precision(t->kernels[i], is_float64 ? WEFT_PRECISION_DOUBLE : WEFT_PRECISION_SINGLE);
        weft_value result = weft_array_2d(WEFT_FLOAT32, i ? t->given : t->right, given->count, t->height);
        WEFT_TRY(weft_kernel_run(t->kernels[i], arguments, 2, result, error));
    }
    return WEFT_OK;
}

static void release_test(const test *t) {
    weft_kernel_destroy(t->kernels[0]);
    weft_kernel_destroy(t->kernels[1]);
}

static bool agrees(const probe *p, float given, float right) {
    if (given == right || (isnan(given) && isnan(right)))
        return true;
    bool must_be_exact =
        !isfinite(right) || (p->keeps_wholes && fabsf(right) < WEFT_EXACT_IN_F32 && weft_is_whole(right));
    return !must_be_exact && fabsf(given - right) <= p->tolerance * FLT_EPSILON * fabsf(right);
}

static weft_status judge(const test *t, weft_error *error) {
    const probe *p = &probes[t->index];
    size_t width = p->pairs->count;
    for (size_t i = 0; i < width * t->height; i++)
        if (!agrees(p, t->given[i], t->right[i]))
            return weft_fail(error, WEFT_ERROR_DEVICE,
                             "`%s` gave %.9g for x = %.9g and y = %.9g, where %.9g is right",
                             p->expressions[i / width], t->given[i], p->pairs->x[i % width],
                             p->pairs->y[i % width], t->right[i]);
    return WEFT_OK;
}

static weft_status fail_class(const verdict *v, const weft_device *gpu, uint32_t index, weft_error *error) {
    return v->faults[index]
               ? weft_fail(error, WEFT_ERROR_DEVICE,
                           "The device `%s` failed a test of operations that this kernel needs: %.600s",
                           gpu->name, v->faults[index])
               : weft_fail_memory(error);
}

static weft_status remember(verdict *v, const weft_device *gpu, uint32_t index, const weft_error *fault,
                            weft_error *error) {
    if (!fault) {
        v->passed |= 1U << index;
        return WEFT_OK;
    }
    v->faults[index] = v->faults[index] ? v->faults[index] : weft_duplicate(fault->message);
    return fail_class(v, gpu, index, error);
}

/* A lack of memory or the loss of the GPU says nothing of the class, so it is not remembered. */
static weft_status check_class(const weft_device *gpu, verdict *v, uint32_t index, weft_error *error) {
    if (v->faults[index])
        return fail_class(v, gpu, index, error);
    if (gpu->backend->is_deferred)
        return WEFT_OK;
    weft_error fault;
    test t = {.index = index};
    weft_status status = start_test(gpu, v->is_float64, &t, &fault);
    status = status == WEFT_OK ? judge(&t, &fault) : status;
    release_test(&t);
    if (status != WEFT_OK && (status == WEFT_ERROR_MEMORY || atomic_load(&gpu->is_lost)))
        return weft_fail(error, status, "%s", fault.message);
    return remember(v, gpu, index, status == WEFT_OK ? NULL : &fault, error);
}

/* Returns NULL if memory is short. */
static verdict *verdict_on(const weft_device *gpu, bool is_float64) {
    for (verdict *v = verdicts; v; v = v->next)
        if (v->is_float64 == is_float64 && strcmp(v->gpu->description, gpu->description) == 0)
            return v;
    verdict *made = weft_allocate(sizeof *made);
    if (made) {
        *made = (verdict){gpu, is_float64, .next = verdicts};
        verdicts = made;
    }
    return made;
}

weft_status weft_probe_device(const weft_device *gpu, uint32_t classes, bool is_float64, weft_error *error) {
    pthread_mutex_lock(&verdicts_lock);
    verdict *v = verdict_on(gpu, is_float64);
    weft_status status = v ? WEFT_OK : weft_fail_memory(error);
    for (uint32_t index = 0; v && status == WEFT_OK && index < WEFT_CLASS_COUNT; index++)
        if ((classes & ~v->passed) >> index & 1)
            status = check_class(gpu, v, index, error);
    pthread_mutex_unlock(&verdicts_lock);
    return status;
}

weft_status weft_begin_trial(const weft_device *gpu, uint32_t classes, weft_trial **trial,
                             weft_error *error) {
    pthread_mutex_lock(&verdicts_lock);
    const verdict *v = verdict_on(gpu, false);
    classes &= v ? ~v->passed : ~0U;
    pthread_mutex_unlock(&verdicts_lock);
    if (!classes)
        return WEFT_OK;
    weft_trial *made = *trial =
        weft_allocate(sizeof *made + (size_t)__builtin_popcount(classes) * sizeof(test));
    if (!made)
        return weft_fail_memory(error);
    made->gpu = gpu;
    for (uint32_t index = 0; index < WEFT_CLASS_COUNT; index++) {
        if (classes >> index & 1) {
            made->tests[made->count].index = index;
            WEFT_TRY(start_test(gpu, false, &made->tests[made->count++], error));
        }
    }
    return WEFT_OK;
}

weft_status weft_end_trial(weft_trial *trial, bool was_played, weft_error *error) {
    if (!trial)
        return WEFT_OK;
    pthread_mutex_lock(&verdicts_lock);
    verdict *v = was_played ? verdict_on(trial->gpu, false) : NULL;
    weft_status status = v || !was_played ? WEFT_OK : weft_fail_memory(error);
    for (const test *t = trial->tests; t < trial->tests + trial->count; t++) {
        weft_error fault;
        if (v && status == WEFT_OK)
            status = remember(v, trial->gpu, t->index, judge(t, &fault) == WEFT_OK ? NULL : &fault, error);
        release_test(t);
    }
    pthread_mutex_unlock(&verdicts_lock);
    weft_free(trial);
    return status;
}
