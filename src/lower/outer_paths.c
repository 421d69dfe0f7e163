/* Builds a tree of inputs from the paths by which outer names and their parts are defined.
 *
 *   "wind/x", "wind/y"         wind = {x, y}
 *   "lamps/[0]/power"          lamps = [{power}]
 *   "bodies/[]/mass"           bodies = a WEFT_COLUMNS of {mass} */
#include <stdlib.h>
#include <string.h>

#include "lower/outer_names.h"

enum { MAX_STEPS = 32 };

static const char CONSTANTS[] = "this.constants";

bool weft_is_outer_source(const weft_source *source) {
    return source->flags & (WEFT_OUTER_ARGUMENT | WEFT_OUTER_VALUE | WEFT_OUTER_FUNCTION | WEFT_OUTER_OPAQUE);
}

static _Noreturn void refuse_path(weft_job *job, const weft_source *source) {
    weft_job_fail(job, WEFT_ERROR_ARGUMENT, WEFT_NO_SPAN,
                  "The outer name `%.200s` is not a valid path, or does not fit those defined before it",
                  source->name);
}

/* Copies the items to storage that has room for more. Its size is a power of two, so the count shows when it
 * is full. */
static weft_input *move_items(weft_job *job, weft_input *parent) {
    uint32_t capacity = 1;
    while (capacity <= parent->count)
        capacity *= 2;
    weft_input *items = WEFT_NEW_ARRAY(job, weft_input, capacity);
    if (parent->count)
        memcpy(items, parent->items, parent->count * sizeof *items);
    parent->items = items;
    return items;
}

static void copy_tree(weft_job *job, weft_input *input) {
    weft_input *items = input->count ? move_items(job, input) : NULL;
    for (uint32_t i = 0; i < input->count; i++)
        copy_tree(job, &items[i]);
}

/* Adds an item, which is WEFT_UNDEFINED until a later step or the definition says what it is. */
static weft_input *add_item(weft_job *job, weft_input *parent, const char *name) {
    bool is_full = (parent->count & (parent->count - 1)) == 0;
    weft_input *items = is_full ? move_items(job, parent) : (weft_input *)parent->items;
    items[parent->count] = (weft_input){WEFT_UNDEFINED, name, .source = NULL};
    return &items[parent->count++];
}

/* Returns the item that a step leads to, which is added if it is new; or NULL if there can be none. */
static weft_input *take_step(weft_job *job, weft_input *parent, const char *step) {
    weft_kind kind = step[0] != '[' ? WEFT_RECORD : step[1] == ']' ? WEFT_COLUMNS : WEFT_LIST;
    if (parent->kind == WEFT_UNDEFINED && !parent->source)
        parent->kind = kind;
    if (parent->kind != kind)
        return NULL;
    if (kind == WEFT_RECORD) {
        for (uint32_t i = parent->count; i-- > 0;)
            if (strcmp(parent->items[i].name, step) == 0)
                return (weft_input *)&parent->items[i];
        return add_item(job, parent, step);
    }
    unsigned long index = strtoul(step + 1, NULL, 10);
    if (index < parent->count)
        return (weft_input *)&parent->items[index];
    return index == parent->count ? add_item(job, parent, NULL) : NULL;
}

/* Returns the input at the end of a definition's path. A column must be an argument, or else opaque. */
static weft_input *follow_path(weft_job *job, weft_input *input, const char *path,
                               const weft_source *source) {
    for (int count = 0;; count++) {
        size_t length = strcspn(path, "/");
        input = take_step(job, input, weft_job_copy_text(job, path, length));
        bool is_column = strncmp(path, "[]", 2) == 0;
        if (!input || count == MAX_STEPS ||
            (is_column && source->flags & (WEFT_OUTER_VALUE | WEFT_OUTER_FUNCTION)))
            refuse_path(job, source);
        if (!path[length])
            return input;
        path += length + 1;
    }
}

static void take_arguments(weft_job *job, weft_request *request) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < request->function_count; i++)
        count += (request->functions[i].flags & WEFT_OUTER_ARGUMENT) != 0;
    if (count > request->arguments.count)
        weft_job_fail(job, WEFT_ERROR_ARGUMENT, WEFT_NO_SPAN,
                      "The kernel has %u outer names, whose values come after its own arguments, but the "
                      "call has only %u arguments",
                      count, request->arguments.count);
    request->arguments.count -= count;
}

weft_input weft_gather_outer_inputs(weft_job *job, weft_request *request) {
    weft_input names = {.kind = WEFT_RECORD};
    take_arguments(job, request);
    uint32_t next_argument = request->arguments.count;
    bool has_copied_constants = false;
    for (uint32_t i = 0; i < request->function_count; i++) {
        const weft_source *source = &request->functions[i];
        if (!weft_is_outer_source(source))
            continue;
        size_t length = sizeof CONSTANTS - 1;
        bool is_constant = strncmp(source->name, CONSTANTS, length) == 0 && source->name[length] == '/';
        if (is_constant && !has_copied_constants)
            copy_tree(job, &request->constants);
        has_copied_constants |= is_constant;
        weft_input *input = is_constant
                                ? follow_path(job, &request->constants, source->name + length + 1, source)
                                : follow_path(job, &names, source->name, source);
        const char *name = input->name;
        if (source->flags & WEFT_OUTER_ARGUMENT) {
            *input = request->arguments.items[next_argument++];
            copy_tree(job, input);
        } else if (source->flags & WEFT_OUTER_OPAQUE) {
            *input = (weft_input){.kind = WEFT_OPAQUE};
        } else {
            *input = (weft_input){.kind = WEFT_UNDEFINED, .source = source};
        }
        input->name = name;
    }
    return names;
}
