/* Lowers a cell's results: the value that the kernel returns or the colour that it sets, and the last value
 * of each mapped function. A record is a result for each field. Each waits in a local, which starts as zeros,
 * until the kernel's end. */
#include <string.h>

#include "ir/result_conversion.h"
#include "lower/lowerer.h"

enum { COLOR_COMPONENTS = 4 };

typedef struct weft_result {
    const char *function; /* the mapped function's name, or NULL for the kernel's own result */
    weft_local *local;
    uint32_t components; /* the number of its components, or 0 until it is given a value */
} result;

void weft_begin_results(weft_lowerer *l) {
    const weft_request *request = l->request;
    l->results = WEFT_NEW_ARRAY(l->job, result, WEFT_MAX_RESULTS);
    uint32_t count = 1;
    for (uint32_t i = 0; i < request->function_count; i++)
        if (request->functions[i].flags & WEFT_FUNCTION_MAPPED)
            l->results[count++].function = request->functions[i].name;
    if (count > 1 && (request->is_graphical || request->interface->collective.kind))
        weft_job_fail(l->job, WEFT_ERROR_ARGUMENT, WEFT_NO_SPAN, "A %s cannot have mapped functions",
                      request->is_graphical ? "graphical kernel" : "kernel that reduces or scatters");
    for (uint32_t i = 0; i < count; i++)
        l->results[i].local = weft_build_local(&l->build, WEFT_F64, WEFT_MAX_VECTOR);
    request->interface->result_count = count;
    request->interface->result_names = NULL;
    l->has_returned = weft_build_local(&l->build, WEFT_I32, 1);
}

static bool is_reduced(const weft_lowerer *l) {
    weft_collective collective = l->request->interface->collective;
    return collective.kind == WEFT_REDUCING && !collective.is_of_partials;
}

static void check_returned_view(weft_lowerer *l, const weft_object *view, const char *subject,
                                weft_span span) {
    double length = 0;
    bool is_known = weft_sample_number(l, weft_likely_length(l, view, view->shape->depth), NULL, &length);
    if (view->shape->depth == 0 && (length > WEFT_MAX_VECTOR || weft_view_axes_left(view) > 1))
        WEFT_REFUSE(l->job, span,
                    "%s cannot return a whole array argument; return one element, such as a[this.thread.x]",
                    subject);
    if (!is_known)
        WEFT_REFUSE(
            l->job, span,
            "%s cannot return a row of a ragged array, since every cell has as many numbers; return one "
            "element, or a vector of some",
            subject);
    if (length > WEFT_MAX_COMPONENTS)
        WEFT_REFUSE(
            l->job, span,
            "%s cannot return a row of %.0f numbers, since a cell holds at most %d; give the grid another "
            "axis, and return one element",
            subject, length, WEFT_MAX_COMPONENTS);
}

static weft_js_values components_of(weft_lowerer *l, weft_js value, const char *subject, weft_span span) {
    weft_js_values components = {0};
    bool is_view = weft_has_shape(value, WEFT_SHAPE_VIEW);
    if (is_view && weft_is_meant_flat(l, value.object))
        value = weft_read_flat(l, value.object, span);
    else if (is_view)
        check_returned_view(l, value.object, subject, span);
    if (!weft_is_array(value)) {
        value.holder = NULL; /* Being returned is no sign of being a number. */
        WEFT_PUSH(l->job, components, value);
        return components;
    }
    if (is_reduced(l))
        /* A missing vector takes no part in a reduction, so it needs no check. */
        value.tag = weft_i32(l, value.object->shape->tag);
    weft_spread(l, value, &components, span);
    if (components.count < 2 || components.count > WEFT_MAX_COMPONENTS)
        WEFT_REFUSE(l->job, span,
                    "%s cannot return an array of %u; return a number, or an array of 2 to %d numbers",
                    subject, components.count, WEFT_MAX_COMPONENTS);
    return components;
}

static void set_component(weft_lowerer *l, const result *r, uint32_t component, weft_inst *number) {
    weft_element_place place = weft_place_at(l, component);
    weft_build_set(&l->build, r->local, place.guard, place.index, number);
}

static void set_result(weft_lowerer *l, result *r, weft_js value, weft_span value_span, weft_span span) {
    weft_js_values components =
        components_of(l, value, r->function ? "A mapped function" : "A kernel", value_span);
    if (r->components && components.count != r->components)
        WEFT_REFUSE(l->job, span,
                    "This returns %u number%s, but an earlier %s gives %u; return as many everywhere",
                    components.count, components.count == 1 ? "" : "s", r->function ? "call" : "`return`",
                    r->components);
    r->components = components.count;
    if (r->local->length < components.count)
        r->local->length = components.count;
    for (uint32_t i = 0; i < components.count; i++)
        set_component(l, r, i, weft_to_number(l, components.items[i], value_span));
}

/* ---- Records ---- */

typedef WEFT_VECTOR(weft_field) fields;

/* Lists the numbers and the vectors in a record, at any depth, under names that start with `prefix`. */
static void list_fields(weft_lowerer *l, weft_js record, const char *prefix, fields *found, weft_span span) {
    const weft_shape *shape = record.object->shape;
    if (!shape->length)
        WEFT_REFUSE(l->job, span, "A kernel cannot return a record with no fields");
    weft_job_descend(l->job, span);
    for (uint32_t i = 0; i < shape->length; i++) {
        if (strchr(shape->keys[i], '.'))
            WEFT_REFUSE(l->job, span, "A kernel cannot return the field `%s`; give it a name with no dot",
                        shape->keys[i]);
        const char *name = weft_job_format(l->job, "%s%s", prefix, shape->keys[i]);
        weft_js value = weft_read_member(l, record, shape->keys[i], span);
        if (weft_has_shape(value, WEFT_SHAPE_RECORD))
            list_fields(l, value, weft_job_format(l->job, "%s.", name), found, span);
        else
            WEFT_PUSH(l->job, *found, (weft_field){.key = name, .value = value});
        if (found->count > WEFT_MAX_RESULTS)
            WEFT_REFUSE(l->job, span, "A kernel cannot return more than %d fields; put some in a vector",
                        WEFT_MAX_RESULTS);
    }
    weft_job_ascend(l->job);
}

/* Gives the kernel a result for each field of the first record that it returns. */
static void begin_fields(weft_lowerer *l, fields found, weft_span span) {
    weft_interface *interface = l->request->interface;
    if (interface->result_count > 1 || interface->collective.kind)
        WEFT_REFUSE(l->job, span, "A %s cannot return a record; return a number or a vector",
                    interface->collective.kind ? "kernel that reduces" : "kernel with mapped functions");
    interface->result_count = found.count;
    interface->result_names = WEFT_NEW_ARRAY(l->job, const char *, found.count);
    for (uint32_t i = 0; i < found.count; i++)
        interface->result_names[i] = found.items[i].key;
    for (uint32_t i = 1; i < found.count; i++) {
        l->results[i].local = weft_build_local(&l->build, WEFT_F64, WEFT_MAX_VECTOR);
        l->results[i].local->scope = l->results[0].local->scope;
    }
}

/* Takes a record, or whatever the kernel returns after it has returned one. */
static void set_fields(weft_lowerer *l, weft_js value, weft_span value_span, weft_span span) {
    const weft_interface *interface = l->request->interface;
    fields found = {0};
    if (weft_has_shape(value, WEFT_SHAPE_RECORD))
        list_fields(l, value, "", &found, value_span);
    if (!l->results[0].components)
        begin_fields(l, found, value_span);
    bool is_as_before = interface->result_names && found.count == interface->result_count;
    for (uint32_t i = 0; is_as_before && i < found.count; i++)
        is_as_before = strcmp(found.items[i].key, interface->result_names[i]) == 0;
    if (!is_as_before)
        WEFT_REFUSE(l->job, span,
                    "This does not have the fields that an earlier `return` gives; return a record with the "
                    "same fields everywhere");
    for (uint32_t i = 0; i < found.count; i++)
        set_result(l, &l->results[i], found.items[i].value, value_span, span);
}

/* ---- Returning ---- */

static bool scatters(const weft_lowerer *l) {
    return l->request->interface->collective.kind == WEFT_SCATTERING;
}

static const weft_node *last_of(const weft_node *node) {
    return node->kind == WEFT_NODE_SEQUENCE ? node->list.items[node->list.count - 1] : node;
}

/* Returns whether the expression is `void 0`, or a conditional with that among its arms. */
static bool may_spell_nothing(const weft_node *node) {
    for (node = last_of(node); node->kind == WEFT_NODE_CONDITIONAL; node = last_of(node->branch.otherwise))
        if (may_spell_nothing(node->branch.then))
            return true;
    return weft_spells_undefined(node);
}

static void return_value(weft_lowerer *l, const weft_node *operand, weft_span span) {
    weft_js value = weft_lower_expression(l, operand);
    /* An element outside an array is 0, which makes no difference to a sum. */
    bool skips_outside =
        is_reduced(l) && !value.object && l->request->interface->collective.fold != WEFT_FOLD_SUM;
    weft_inst *is_absent = weft_is_absent(l, value);
    if (is_reduced(l) && weft_is_constant(is_absent, 1) && !value.deferred_error)
        return;
    if (weft_has_shape(value, WEFT_SHAPE_RECORD) || l->request->interface->result_names)
        set_fields(l, value, operand->span, span);
    else
        set_result(l, &l->results[0], value, operand->span, span);
    if (skips_outside)
        is_absent = weft_is_nullish(l, value);
    weft_set_scalar(l, l->has_returned,
                    weft_build_select(&l->build, is_absent, weft_i32(l, 0), weft_i32(l, 1)));
}

/* Minifiers write `if (c) return v;` as `return c ? v : void 0`, which must give no value either. */
static void return_operand(weft_lowerer *l, const weft_node *operand, weft_span span) {
    weft_job_descend(l->job, operand->span);
    if (!may_spell_nothing(operand)) {
        return_value(l, operand, span);
    } else if (operand->kind == WEFT_NODE_SEQUENCE) {
        for (uint32_t i = 0; i + 1 < operand->list.count; i++)
            weft_lower_for_effect(l, operand->list.items[i]);
        return_operand(l, last_of(operand), span);
    } else if (operand->kind == WEFT_NODE_CONDITIONAL) {
        weft_inst *condition = weft_lower_condition(l, operand->branch.test);
        weft_inst *branch = weft_open_if(l, condition);
        if (!weft_is_constant(condition, 0))
            return_operand(l, operand->branch.then, span);
        weft_build_else(&l->build, branch);
        if (!weft_is_constant(condition, 1))
            return_operand(l, operand->branch.otherwise, span);
        weft_build_close(&l->build, branch);
    } else if (operand->kind == WEFT_NODE_UNARY) {
        weft_lower_for_effect(l, operand->unary.operand);
    }
    weft_job_ascend(l->job);
}

void weft_return_from_kernel(weft_lowerer *l, const weft_node *statement) {
    const weft_node *operand = statement->unary.operand;
    if (operand && (l->request->is_graphical || scatters(l)))
        weft_lower_for_effect(l, operand);
    else if (operand)
        return_operand(l, operand, statement->span);
}

void weft_record_return(weft_lowerer *l, const char *name, weft_js value, weft_span span) {
    for (uint32_t i = 1; i < l->request->interface->result_count; i++)
        if (l->results[i].function && strcmp(l->results[i].function, name) == 0)
            set_result(l, &l->results[i], value, span, span);
}

/* In a kernel that is not graphical `this.color` does nothing, as in gpu.js. */
void weft_set_color(weft_lowerer *l, const weft_js_values *arguments, weft_span span) {
    weft_js_values channels = *arguments;
    if (arguments->count == 1 && arguments->items[0].object) {
        channels = (weft_js_values){0};
        weft_spread(l, arguments->items[0], &channels, span);
    }
    if (channels.count < COLOR_COMPONENTS - 1 || channels.count > COLOR_COMPONENTS)
        WEFT_REFUSE(l->job, span,
                    "`this.color` takes red, green, blue and perhaps alpha, but is given %u number%s",
                    channels.count, channels.count == 1 ? "" : "s");
    l->has_colored = true;
    for (uint32_t i = 0; l->request->is_graphical && i < COLOR_COMPONENTS; i++) {
        weft_js channel = i < channels.count ? channels.items[i] : weft_js_undefined(l);
        weft_inst *number = weft_to_number(l, channel, span);
        if (i == COLOR_COMPONENTS - 1 && !channel.object)
            number = weft_build_select(&l->build, weft_is_absent(l, channel), weft_f64(l, 1), number);
        set_component(l, &l->results[0], i, number);
    }
}

void weft_scatter(weft_lowerer *l, const weft_js_values *arguments, weft_span span) {
    if (!scatters(l))
        WEFT_REFUSE(l->job, span,
                    "`this.scatter` needs the kernel's `scatter` setting, which gives the result's size");
    if (arguments->count != 2)
        WEFT_REFUSE(l->job, span, "`this.scatter` takes an index and a value, but is given %u argument%s",
                    arguments->count, arguments->count == 1 ? "" : "s");
    weft_builder *b = &l->build;
    weft_inst *index = weft_to_number(l, arguments->items[0], span);
    weft_inst *bins =
        weft_param_value(l, l->request->interface->collective_param + WEFT_COLLECTIVE_PARAM_BINS);
    weft_inst *is_inside = weft_build_binary(b, WEFT_OP_INSIDE, index, bins);
    index = weft_build_cast(b, WEFT_OP_TO_INDEX, WEFT_I32, index);
    weft_build(b, WEFT_OP_SCATTER, WEFT_VOID, (weft_detail){0},
               (weft_inst *[]){is_inside, index, weft_to_number(l, arguments->items[1], span)});
    l->has_scattered = true;
}

/* Converts a channel from [0, 1] to a byte. NaN gives 0. */
static weft_inst *as_byte(weft_lowerer *l, weft_inst *channel) {
    weft_builder *b = &l->build;
    weft_inst *zero = weft_f64(l, 0);
    channel = weft_build_select(b, weft_build_binary(b, WEFT_OP_LT, zero, channel), channel, zero);
    channel = weft_build_select(b, weft_build_with(b, WEFT_OP_LT, channel, 1), channel, weft_f64(l, 1));
    weft_inst *scaled = weft_build_with(b, WEFT_OP_MUL, channel, UINT8_MAX);
    if (!(l->request->flags & WEFT_LIKE_CPU_MODE))
        scaled = weft_build_with(b, WEFT_OP_ADD, scaled, 0.5);
    return weft_build_cast(b, WEFT_OP_TO_INDEX, WEFT_I32, scaled);
}

static uint32_t final_components(weft_lowerer *l, const result *r) {
    weft_span span = l->inference->kernel->span;
    weft_collective collective = l->request->interface->collective;
    if (r->components > 1 && weft_folds_to_index(collective.fold) && !collective.is_of_partials)
        WEFT_REFUSE(l->job, span, "An argmin or an argmax compares single numbers, but the kernel returns %u",
                    r->components);
    if (r->components)
        return r->components;
    if (r->function && l->request->flags & WEFT_LIKE_CPU_MODE)
        return 1;
    if (r->function)
        WEFT_REFUSE(l->job, span, "SubKernel %s never called by kernel; call it, or take it out of the map",
                    r->function);
    if (!l->request->is_graphical && l->has_written)
        return 0;
    if (!l->request->is_graphical)
        WEFT_REFUSE(l->job, span, "The kernel never returns a value; %s",
                    l->has_colored ? "to draw with `this.color`, make it graphical"
                                   : "end it with `return` and the cell's value");
    return COLOR_COMPONENTS;
}

void weft_finish_results(weft_lowerer *l) {
    weft_interface *interface = l->request->interface;
    if (scatters(l) && !l->has_scattered)
        WEFT_REFUSE(l->job, l->inference->kernel->span,
                    "The kernel is set to scatter, but never calls `this.scatter(index, value)`");
    interface->result_components[0] = 1;
    weft_inst *takes_part = weft_build_with(&l->build, WEFT_OP_NE, weft_get_scalar(l, l->has_returned), 0);
    /* For an argmin a cell has a second component, where a partial result has its index. It is 0, or -1 if
     * the cell takes no part. */
    if (is_reduced(l) && weft_folds_to_index(interface->collective.fold))
        weft_build(
            &l->build, WEFT_OP_OUTPUT, WEFT_VOID, (weft_detail){.component = 1},
            (weft_inst *[]){weft_build_select(&l->build, takes_part, weft_f64(l, 0), weft_f64(l, -1))});
    for (uint32_t index = 0; index < interface->result_count && !scatters(l); index++) {
        const result *r = &l->results[index];
        interface->result_components[index] = (uint8_t)final_components(l, r);
        for (uint32_t i = 0; i < interface->result_components[index]; i++) {
            weft_element_place place = weft_place_at(l, i);
            weft_inst *value = weft_build_get(&l->build, r->local, place.guard, place.index);
            if (is_reduced(l))
                value = weft_build_select(&l->build, takes_part, value,
                                          weft_f64(l, weft_fold_identity(interface->collective.fold)));
            if (!interface->collective.kind)
                value = l->request->is_graphical ? as_byte(l, value)
                                                 : weft_build_stored(&l->build, interface->result_element,
                                                                     interface->result_form, value);
            weft_build(&l->build, WEFT_OP_OUTPUT, WEFT_VOID, (weft_detail){.index = index, .component = i},
                       &value);
        }
    }
}
