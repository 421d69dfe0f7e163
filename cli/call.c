/* Builds a kernel call from the command line: reads the kernel's file, its arguments and its constants,
 * chooses the grid and the precision, and compiles. */
#include "call.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fail.h"
#include "formats.h"
#include "progress.h"

#define MIB(count) ((size_t)(count) << 20)

static file skip_byte_order_mark(file text) {
    static const char MARK[] = "\xef\xbb\xbf";
    size_t skipped = strncmp((const char *)text.bytes, MARK, 3) == 0 ? 3 : 0;
    if (memchr(text.bytes, '\0', text.length))
        fail("%s: It has NUL bytes, so it is not UTF-8 text; if it is UTF-16, save it as UTF-8", text.path);
    return (file){text.path, text.bytes + skipped, text.length - skipped};
}

static weft_value read_json_text(file contents) {
    return read_json(skip_byte_order_mark(contents));
}

/* Pictures often have the wrong extension, so their first bytes decide the format. */
static weft_value read_picture(file contents) {
    if (strncmp((const char *)contents.bytes, "\x89PNG", 4) == 0)
        return read_png(contents);
    if (strncmp((const char *)contents.bytes, "\xff\xd8", 2) != 0)
        fail("%s: It is neither a PNG nor a JPEG", contents.path);
    return read_jpeg(contents);
}

static weft_value read_argument(call *c, const char *word) {
    static const struct {
        const char *extension;
        reader *read;
        size_t most_bytes;
    } formats[] = {{".npy", read_npy, MIB(32 << 10)},
                   {".json", read_json_text, MIB(256)},
                   {".png", read_picture, MIB(2 << 10)},
                   {".jpg", read_picture, MIB(2 << 10)},
                   {".jpeg", read_picture, MIB(2 << 10)}};
    double number = 0;
    if (read_number(word, &number)) {
        if (is_inexact_integer(word))
            fail_usage("No JavaScript number can hold %s exactly; to have it rounded, write .0 after it",
                       word);
        c->loss = worse(c->loss, loss_of_typed(number));
        return weft_number(number);
    }
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)
        return weft_boolean(*word == 't');
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (strcasecmp(extension_of(word), formats[i].extension) != 0)
            continue;
        file contents = read_file(word, formats[i].most_bytes);
        weft_value value = formats[i].read(contents);
        free((void *)contents.bytes);
        c->loss = worse(c->loss, loss_of(&value));
        return value;
    }
    fail_usage("`%s` is not a number, true, false, or a .npy, .json, .png or .jpg file", word);
}

static void set_constant(call *c, char *assignment) {
    char *sign = strchr(assignment, '=');
    if (!sign || sign == assignment)
        fail_usage("--const takes NAME=VALUE, and not `%s`", assignment);
    *sign = '\0';
    require(weft_kernel_set_constant(c->kernel, assignment, read_argument(c, sign + 1), &error), sign + 1);
}

/* Returns the array that holds an argument's numbers, or NULL if the argument is no array. */
static const weft_array *array_in(const weft_value *argument) {
    argument = argument->kind == WEFT_IRREGULAR ? argument->as.items.values : argument;
    return argument->kind == WEFT_ARRAY ? &argument->as.array : NULL;
}

static void take_grid_from_arguments(call *c, const options *o) {
    for (size_t i = 0; i < c->argument_count && c->result.rank == 0; i++) {
        const weft_array *array = array_in(&c->arguments[i]);
        if (array) {
            if (element_count(array) == 0)
                fail("%s: The array is empty, so it gives no size for the grid", o->operands.items[2 + i]);
            c->result.rank = array->rank;
            memcpy(c->result.size, array->size, sizeof c->result.size);
        }
    }
    if (c->result.rank == 0)
        fail_usage("No argument is an array, so give the grid's size, as in --output 512x512");
}

/* Returns whether --steps feeds back an array of integers. Those may grow from step to step, and only float64
 * results would keep them exact. */
static bool feeds_back_integers(const call *c, const options *o) {
    const weft_array *first = o->steps > 1 && c->argument_count > 0 ? array_in(&c->arguments[0]) : NULL;
    return first && first->element > WEFT_FLOAT64 && !(first->flags & WEFT_ARRAY_IMAGE) && !o->has_type;
}

/* Chooses the arithmetic type. A user who names a GL device accepts float32 fractions, but not a change to
 * the whole numbers in a file. */
static void choose_precision(call *c, const options *o) {
    const char *device = o->device ? o->device : getenv("WEFT_DEVICE");
    bool is_automatic = o->precision == WEFT_PRECISION_AUTOMATIC;
    c->is_on_gl = device && strncmp(device, "gl", 2) == 0;
    if (is_automatic && c->is_on_gl && c->loss == LOST_WHOLES)
        fail("A GL device has no float64, and float32 would change large numbers in the data; use another "
             "device, or --precision single to have them rounded");
    bool needs_float64 = is_automatic && !c->is_on_gl && c->loss != NO_LOSS;
    bool is_double = o->precision == WEFT_PRECISION_DOUBLE || needs_float64 ||
                     (is_automatic && !c->is_on_gl && feeds_back_integers(c, o));
    if (is_double || !is_automatic)
        weft_kernel_set_precision(c->kernel, is_double ? WEFT_PRECISION_DOUBLE : WEFT_PRECISION_SINGLE);
    if (is_double && !o->has_type)
        c->result.element = WEFT_FLOAT64;
    c->has_open_type = is_automatic && !needs_float64 && !o->has_type;
}

static void print_line(void *user, const char *line) {
    (void)user;
    clear_progress();
    fprintf(stderr, "%s\n", line);
}

static void warn_of_kernel(void *path, const char *message) {
    warn("%s: %s", (const char *)path, message);
}

/* Makes the result an image if the kernel draws with `this.color`. The sign of that is that the engine
 * refuses the kernel for any other kind of result. */
static void choose_kind_of_result(call *c, const options *o, const char *source) {
    weft_status status = weft_kernel_prepare(c->kernel, c->arguments, c->argument_count, &c->result, &error);
    if (status != WEFT_ERROR_SOURCE || !strstr(source, "color") || !strstr(error.message, "graphical"))
        return;
    if (c->result.rank != 2 || o->has_type)
        fail(
            "%s: The kernel draws with `this.color`, so it needs a grid of 2 dimensions, and takes no --type",
            c->path);
    c->result = weft_image(NULL, c->result.size[0], c->result.size[1]).as.array;
    c->has_open_type = false;
}

call make_call(const options *o) {
    if (o->operands.count < 2)
        fail_usage("`weft %s` needs the kernel's file", o->operands.items[0]);
    call c = {.path = o->operands.items[1], .argument_count = o->operands.count - 2, .result = o->result};
    file contents = read_file(c.path, MIB(4));
    const char *source = (const char *)skip_byte_order_mark(contents).bytes;
    c.arguments = allocate(c.argument_count, sizeof *c.arguments);
    for (size_t i = 0; i < c.argument_count; i++)
        c.arguments[i] = read_argument(&c, o->operands.items[2 + i]);
    take_grid_from_arguments(&c, o);

    require(weft_device_open(o->device, &c.device, &error), NULL);
    require(weft_kernel_create_from_script(c.device, source, &c.kernel, &error), c.path);
    weft_kernel_on_warning(c.kernel, warn_of_kernel, (void *)c.path);
    weft_kernel_on_log(c.kernel, print_line, NULL);
    if (o->has_seed)
        weft_kernel_set_seed(c.kernel, o->seed);
    for (size_t i = 0; i < o->constants.count; i++)
        set_constant(&c, o->constants.items[i]);
    choose_precision(&c, o);
    choose_kind_of_result(&c, o, source);
    free((void *)contents.bytes);
    require(weft_kernel_prepare(c.kernel, c.arguments, c.argument_count, &c.result, &error), c.path);
    return c;
}
