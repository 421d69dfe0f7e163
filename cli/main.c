/* The entry point of the `weft` command, and its subcommands run, explain, emit and devices. docs/command.md
 * is its manual. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "call.h"
#include "fail.h"
#include "formats.h"
#include "in_place.h"
#include "progress.h"

typedef struct step_counter {
    uint64_t done, count;
} step_counter;

static bool report_progress(void *user, double fraction) {
    const step_counter *steps = user;
    show_progress(((double)steps->done + fraction) / (double)steps->count);
    return true;
}

/* Compiles the kernel for a float64 result, which has the same fractions as a float32 one but holds whole
 * numbers exactly. */
static weft_status prepare_for_float64(call *c) {
    c->result.element = WEFT_FLOAT64;
    return weft_kernel_prepare(c->kernel, c->arguments, c->argument_count, &c->result, &error);
}

/* Fails if GL may have rounded a whole number in the result. GL refuses a float64 result when the kernel's
 * whole numbers may be too large for float32, so this asks for one if a value has turned out that large. */
static void check_gl_result(call *c, const weft_array *result) {
    double most = 0;
    for (size_t i = 0; i < element_count(result); i++)
        most = isfinite(element_at(result, i)) ? fmax(most, fabs(element_at(result, i))) : most;
    if (most >= EXACT_IN_FLOAT32 && prepare_for_float64(c) != WEFT_OK)
        fail("%s: A GL device keeps results as float32, which may have changed a whole number near %.0f; use "
             "another device, or --type float32 to have it rounded",
             c->path, most);
}

/* Runs the kernel `count` times and returns the last result. Each result stays on its device as the next
 * step's first argument. */
static weft_array run_steps(call *c, uint64_t count) {
    step_counter steps = {.count = count};
    weft_buffer *last = NULL;
    if (start_progress())
        weft_kernel_on_progress(c->kernel, report_progress, &steps);
    for (; steps.done < count; steps.done++) {
        weft_buffer *next = NULL;
        if (last) {
            c->arguments[0] = weft_buffer_value(last);
            if (weft_kernel_prepare(c->kernel, c->arguments, c->argument_count, &c->result, &error) !=
                WEFT_OK)
                fail("%s: With the result as the first argument, for --steps: %s", c->path, error.message);
        }
        if (c->has_open_type && !c->is_on_gl && steps.done + 1 == count)
            require(prepare_for_float64(c), c->path);
        require(weft_buffer_allocate(c->device, &c->result, &next, &error), NULL);
        require(weft_kernel_run(c->kernel, c->arguments, c->argument_count, weft_buffer_value(next), &error),
                c->path);
        weft_buffer_release(last);
        last = next;
    }
    weft_array result = weft_buffer_layout(last);
    result.data = allocate(weft_buffer_bytes(last), 1);
    require(weft_buffer_read(last, result.data, weft_buffer_bytes(last), &error), NULL);
    clear_progress();
    if (count > 1)
        c->arguments[0] = weft_buffer_value(last); /* the previous first argument has been released */
    if (c->has_open_type && c->is_on_gl)
        check_gl_result(c, &result);
    if (c->has_open_type)
        narrow_to_float32(&result);
    weft_buffer_release(last);
    return result;
}

/* Runs a kernel that only writes in place, `count` times on the same arrays. */
static void run_in_place(call *c, uint64_t count) {
    step_counter steps = {.count = count};
    if (start_progress())
        weft_kernel_on_progress(c->kernel, report_progress, &steps);
    for (; steps.done < count; steps.done++)
        require(weft_kernel_run(c->kernel, c->arguments, c->argument_count, value_of(c->result), &error),
                c->path);
    clear_progress();
}

static writer *choose_writer(const char *path) {
    const char *extension = path ? extension_of(path) : ".json";
    if (strcasecmp(extension, ".json") == 0)
        return write_json;
    if (strcasecmp(extension, ".npy") == 0)
        return write_npy;
    if (strcasecmp(extension, ".png") != 0)
        fail_usage("-o takes a .npy, .json or .png file, and not `%s`", path);
    return write_png;
}

/* Implements `weft run`. It checks everything that it can about the output before it starts the work. */
static void run(const options *o) {
    writer *write = choose_writer(o->file);
    if (o->steps > 1 && o->operands.count < 3)
        fail_usage("--steps feeds the result back as the first argument, but there is none");
    FILE *output = open_output(o->file);
    call c = make_call(o);
    if (weft_kernel_field_name(c.kernel, 0))
        fail("%s: The kernel returns a record, but the command has one output; return a vector", c.path);
    const weft_array *written = prepare_writes(&c, o);
    if (written && o->has_type)
        fail("%s: The output is the array that the kernel writes to, so it takes no --type", c.path);
    if (write == write_png) {
        check_picture(written ? written : &c.result, o->file);
        c.has_open_type = false;
    }
    if (written)
        run_in_place(&c, o->steps);
    weft_array result = written ? *written : run_steps(&c, o->steps);
    if (write == write_png)
        check_picture(&result, o->file);
    write(output, &result, o->file);
    close_output(output, o->file);
    free(result.data);
}

/* Implements `weft explain` and `weft emit`. */
static void describe(const options *o) {
    FILE *output = open_output(o->file);
    call c = make_call(o);
    char *text = NULL;
    require(o->format ? weft_kernel_emit(c.kernel, c.arguments, c.argument_count, &c.result, o->format, &text,
                                         &error)
                      : weft_kernel_explain(c.kernel, &text, &error),
            c.path);
    fprintf(output, "%s%s", text, *text && text[strlen(text) - 1] == '\n' ? "" : "\n");
    weft_text_free(text);
    close_output(output, o->file);
}

static void list_devices(const options *o) {
    if (o->operands.count > 1)
        fail_usage("`weft devices` takes no arguments");
    FILE *output = open_output(o->file);
    weft_device *device = NULL;
    for (size_t i = 0; weft_device_listed(i); i++) {
        if (weft_device_open(weft_device_listed(i), &device, &error) == WEFT_OK)
            fprintf(output, "%-12s %s\n", weft_device_listed(i), weft_device_description(device));
        else
            fprintf(output, "%-12s Unavailable. %s\n", weft_device_listed(i), error.message);
    }
    require(weft_device_open(NULL, &device, &error), NULL);
    fprintf(output, "\nWithout --device, the choice for large jobs is %s.\n", weft_device_name(device));
    close_output(output, o->file);
}

int main(int argc, char **argv) {
    options o = read_options(argc, argv);
    if (o.operands.count == 0)
        fail_usage("Give a command: run, explain, emit or devices");
    const char *command = o.operands.items[0];
    bool emits = strcmp(command, "emit") == 0;
    if (emits != (o.format != NULL))
        fail_usage(emits ? "`weft emit` needs --to and a format" : "--to is only for `weft emit`");
    if (strcmp(command, "run") == 0)
        run(&o);
    else if (emits || strcmp(command, "explain") == 0)
        describe(&o);
    else if (strcmp(command, "devices") == 0)
        list_devices(&o);
    else
        fail_usage("There is no command `%s`; there are run, explain, emit and devices", command);
    return EXIT_SUCCESS;
}
