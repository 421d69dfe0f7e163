/* Compares the outcome of a kernel case with its stated numbers, error and warning. */
#include "check.h"

#include <math.h>
#include <string.h>

#include "../../unit/testing.h"
#include "read.h"

/* Libraries of float64 functions may differ by this much, with room for a few operations on their results. */
static const double FLOAT64_TOLERANCE = 1e-12;

/* This is four ulps. A GPU's driver may contract a product and a sum into an FMA, and has its own
 * division. */
static const double GPU_TOLERANCE = 0x1p-21;

/* Prints a fault, and returns false. */
__attribute__((format(printf, 2, 3))) static bool report(setup way, const char *format, ...) {
    print_error("  %s, %s%s: ", weft_device_name(way.device),
                way.precision == WEFT_PRECISION_SINGLE ? "single" : "double", way.flags ? ", dynamic" : "");
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    return false;
}

/* ---- Messages ---- */

/* Looks only at the first line: the rest quotes the source, where the offending name would always be found.
 */
static bool has_words(setup way, const char *message, const cJSON *words) {
    for (const cJSON *word = words->child; word; word = word->next) {
        const char *found = strcasestr(message, word->valuestring);
        if (!found || found >= strchrnul(message, '\n'))
            return report(way, "'%s' is missing from: %s", word->valuestring, message);
    }
    return true;
}

static bool has_stated_error(const cJSON *test, setup way, const outcome *seen) {
    const weft_error *error = &seen->error;
    if (seen->status == WEFT_OK)
        return report(way, "the kernel was not refused");
    if (seen->status != WEFT_ERROR_SOURCE && seen->status != WEFT_ERROR_LIMIT)
        return report(way, "status %d does not blame the kernel: %s", seen->status, error->message);
    const cJSON *at = field(test, "at");
    if (at) {
        int line = at->child->valueint, column = at->child->next->valueint;
        if (error->line != line || error->column != column)
            return report(way, "expected an error at line %d, column %d: %s", line, column, error->message);
    }
    return has_words(way, error->message, field(test, "error"));
}

static bool has_stated_warning(const cJSON *test, setup way, const outcome *seen) {
    const cJSON *due = field(test, "warning"), *allowed = due ? due : field(test, "mayWarn");
    if (seen->warning_count == 0)
        return !due || report(way, "no warning came");
    if (!allowed || seen->warning_count > 1)
        return report(way, "unexpected warning (%d in all): %s", seen->warning_count, seen->warning);
    /* Unlike an error, a warning is searched beyond its first line. */
    for (const cJSON *word = allowed->child; word; word = word->next)
        if (!strcasestr(seen->warning, word->valuestring))
            return report(way, "'%s' is missing from: %s", word->valuestring, seen->warning);
    return true;
}

/* ---- Numbers ---- */

typedef struct standard {
    double tolerance; /* relative */
    bool has_signed_zeros;
} standard;

static standard stated_standard(const cJSON *test, setup way) {
    standard stated = {.has_signed_zeros = cJSON_IsTrue(field(test, "signedZeros"))};
    const cJSON *tolerance = field(test, "tolerance");
    if (way.precision == WEFT_PRECISION_SINGLE && tolerance)
        stated.tolerance = tolerance->valuedouble;
    else if (field(test, "transcendental"))
        stated.tolerance = FLOAT64_TOLERANCE;
    return stated;
}

static bool matches(double actual, double expected, standard rule) {
    if (isnan(expected))
        return isnan(actual);
    if (actual == expected)
        return !rule.has_signed_zeros || !signbit(actual) == !signbit(expected);
    return isfinite(expected) && fabs(actual - expected) <= rule.tolerance * fabs(expected);
}

/* Whole numbers must still be exact. A sum may cancel, so the error is measured against 1 at the least. */
static bool is_near_enough_for_a_gpu(double actual, double expected) {
    if (actual == trunc(actual) && expected == trunc(expected))
        return actual == expected;
    return isfinite(expected) && fabs(actual - expected) <= GPU_TOLERANCE * fmax(fabs(expected), 1);
}

static bool all_match(setup way, numbers actual, numbers expected, const char *source, standard rule) {
    if (actual.count != expected.count)
        return report(way, "%zu elements, but %s has %zu", actual.count, source, expected.count);
    for (size_t i = 0; i < actual.count; i++)
        if (!matches(actual.items[i], expected.items[i], rule) &&
            !(is_gpu(way.device) && is_near_enough_for_a_gpu(actual.items[i], expected.items[i])))
            return report(way, "element %zu is %.17g, but %s has %.17g", i, actual.items[i], source,
                          expected.items[i]);
    return true;
}

static bool has_stated_answer(pool *memory, const cJSON *test, setup way, const outcome *seen) {
    if (!field(test, "expect"))
        return true;
    numbers answer = flatten(memory, field(test, "expect"));
    if (way.precision == WEFT_PRECISION_SINGLE)
        for (size_t i = 0; i < answer.count; i++)
            answer.items[i] = (float)answer.items[i];
    return all_match(way, seen->result, answer, "the case", stated_standard(test, way));
}

bool is_as_stated(pool *memory, const cJSON *test, setup way, const outcome *seen) {
    if (field(test, "error"))
        return has_stated_error(test, way, seen);
    if (seen->status != WEFT_OK)
        return report(way, "%s", seen->error.message);
    return has_stated_answer(memory, test, way, seen) && has_stated_warning(test, way, seen);
}

bool agrees_with(const cJSON *test, setup way, const outcome *seen, const outcome *other,
                 const char *other_name, bool is_exact) {
    standard rule =
        is_exact && !is_gpu(way.device) ? (standard){.has_signed_zeros = true} : stated_standard(test, way);
    return all_match(way, seen->result, other->result, other_name, rule);
}
