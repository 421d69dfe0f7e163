/* Records the sweeps of one step as steps of their own, each with a kernel that is derived from the step's.
 */
#include "runtime/gradient/sweep_steps.h"

#include <string.h>

#include "runtime/api/kernel.h"
#include "runtime/call/targets.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/values.h"

static const weft_value NOTHING = {.kind = WEFT_UNDEFINED};
static const weft_array CELL = {.rank = 1, .size = {1, 1, 1}, .components = 1};

/* What tells one derived kernel from another. It has no padding, because it is compared as bytes. */
typedef struct derived_key {
    uint64_t kernel;
    weft_derivative setting;
    uint64_t scattered_grid[WEFT_AXIS_COUNT]; /* It is all zeros unless the sweep is a scatter. */
} derived_key;

typedef struct deriving {
    weft_backward *w;
    uint32_t index;
    const weft_step *step;
    const size_t *grid; /* the sizes of the grid that the step's kernel runs over */
    weft_derivative setting;
    WEFT_VECTOR(weft_flow *) targets;
    weft_value *arguments; /* room for those of any sweep */
    weft_value early[WEFT_MAX_EARLY_SWEEPS];
} deriving;

static weft_kernel *derived_kernel(const deriving *s, weft_derivative setting, bool scatters) {
    derived_key key = {(uintptr_t)s->step->kernel, setting, {0}};
    for (int axis = 0; scatters && axis < WEFT_AXIS_COUNT; axis++)
        key.scattered_grid[axis] = s->grid[axis];
    weft_kernel **kernel = weft_kernel_for(s->w, &key, sizeof key);
    if (*kernel)
        return *kernel;
    weft_require(s->w, weft_kernel_snapshot(s->step->kernel, kernel, s->w->job->error));
    weft_settings *settings = &(*kernel)->settings;
    settings->flags &= (uint8_t)~(WEFT_DYNAMIC_OUTPUT | WEFT_DYNAMIC_ARGUMENTS);
    settings->derivative = setting;
    settings->collective = scatters ? (weft_collective){WEFT_SCATTERING, WEFT_FOLD_SUM, .rank = setting.rank}
                                    : (weft_collective){0};
    memcpy((*kernel)->collective_grid, s->grid, sizeof(*kernel)->collective_grid);
    return *kernel;
}

/* The values that a kernel's steps give for one of its arguments, as far as they are few. */
typedef struct history {
    double values[4];
    uint32_t count;
} history;

static uint64_t find_restless(weft_backward *w, const weft_kernel *kernel) {
    void **known = weft_map_slot(w->job, &w->restless, (const void *)&kernel, sizeof(weft_kernel *));
    if (*known)
        return *(uint64_t *)*known;
    history histories[WEFT_MAX_DERIVED_ARGUMENTS] = {0};
    uint64_t restless = 0;
    for (const weft_step *step = w->forward->steps.items;
         step < w->forward->steps.items + w->forward->steps.count; step++) {
        for (size_t i = 0;
             step->kernel == kernel && i < step->arguments.as.items.count && i < WEFT_MAX_DERIVED_ARGUMENTS;
             i++) {
            const weft_value *argument = &step->arguments.as.items.values[i];
            history *h = &histories[i];
            bool is_new = argument->kind == WEFT_NUMBER;
            for (uint32_t k = 0; k < h->count; k++)
                is_new = is_new && h->values[k] != argument->as.number;
            if (is_new && h->count == sizeof h->values / sizeof *h->values)
                restless |= (uint64_t)1 << i;
            else if (is_new)
                h->values[h->count++] = argument->as.number;
        }
    }
    *known = WEFT_COPY(w->job, &restless, 1);
    return restless;
}

static void find_targets(deriving *s) {
    const weft_value *arguments = &s->step->arguments;
    for (size_t i = 0; i < arguments->as.items.count; i++) {
        weft_value argument = arguments->as.items.values[i];
        weft_flow *flow = weft_flows_of(s->w, argument);
        if (flow && i >= WEFT_MAX_DERIVED_ARGUMENTS)
            weft_job_fail(&s->w->plan->storage, WEFT_ERROR_LIMIT, (weft_span){0},
                          "Only a kernel's first %d arguments can have gradients",
                          WEFT_MAX_DERIVED_ARGUMENTS);
        s->setting.targets |= flow ? (uint64_t)1 << i : 0;
        if (flow && argument.kind == WEFT_PLAN_RESULT)
            WEFT_PUSH(s->w->job, s->targets, flow);
        for (; flow && argument.kind == WEFT_PLAN_INPUT && flow->layout.rank; flow++)
            WEFT_PUSH(s->w->job, s->targets, flow);
    }
}

static bool has_ties(const deriving *s) {
    return s->setting.collective.fold == WEFT_FOLD_MIN || s->setting.collective.fold == WEFT_FOLD_MAX;
}

static const weft_adjoint *describe(deriving *s) {
    weft_backward *w = s->w;
    weft_value *arguments = s->arguments;
    weft_derivative setting = s->setting;
    setting.sweep = WEFT_DESCRIBES_ADJOINT;
    arguments[WEFT_DERIVED_SEED] = arguments[WEFT_DERIVED_RESULT] = weft_stand_in_for(&w->layouts[s->index]);
    arguments[WEFT_DERIVED_TIES] = weft_stand_in_for(&CELL);
    arguments[WEFT_DERIVED_PRIOR] = NOTHING;
    size_t count = weft_resolve_arguments(&s->step->arguments, w->inputs, w->layouts,
                                          arguments + WEFT_DERIVED_ARGUMENT_COUNT)
                       .count;
    weft_kernel *kernel = derived_kernel(s, setting, false);
    weft_require(w,
                 weft_select_variant(kernel, (weft_arguments){arguments, WEFT_DERIVED_ARGUMENT_COUNT + count},
                                     &CELL, WEFT_TO_COMPILE, w->job->error));
    return &kernel->variant->adjoint;
}

static weft_value blank_like(weft_backward *w, const weft_array *layout) {
    size_t key[] = {layout->element, (size_t)layout->rank,       layout->size[0], layout->size[1],
                    layout->size[2], (size_t)layout->components, layout->flags};
    void **known = weft_map_slot(w->job, &w->blanks, key, sizeof key);
    if (!*known) {
        weft_gradient *gradient = w->gradient;
        WEFT_PUSH(&w->plan->storage, gradient->blanks, NULL);
        weft_buffer **blank = &gradient->blanks.items[gradient->blanks.count - 1];
        weft_require(w, weft_buffer_like(layout, blank, w->job->error));
        *known = *blank;
    }
    return weft_buffer_value(*known);
}

static weft_value list_arguments(deriving *s, const weft_sweep *sweep) {
    weft_backward *w = s->w;
    weft_value *arguments = s->arguments, result = {WEFT_PLAN_RESULT, .as.index = s->index};
    size_t count = WEFT_DERIVED_ARGUMENT_COUNT;
    arguments[WEFT_DERIVED_SEED] = w->steps[s->index].flow.value;
    arguments[WEFT_DERIVED_RESULT] = has_ties(s) ? weft_primal_of(w, result) : NOTHING;
    arguments[WEFT_DERIVED_TIES] = sweep->kind == WEFT_SWEEP_TIES ? blank_like(w, &CELL)
                                   : has_ties(s)                  ? s->early[0]
                                                                  : NOTHING;
    arguments[WEFT_DERIVED_PRIOR] =
        sweep->kind == WEFT_SWEEP_GATHER ? s->targets.items[sweep->target]->value : NOTHING;
    for (uint64_t earlier = sweep->earlier_sweeps; earlier; earlier &= earlier - 1)
        arguments[count++] = s->early[__builtin_ctzll(earlier)];
    for (size_t i = 0; i < s->step->arguments.as.items.count; i++) {
        weft_value given = s->step->arguments.as.items.values[i];
        bool is_read = i >= WEFT_MAX_DERIVED_ARGUMENTS || sweep->read_arguments >> i & 1;
        arguments[count++] = is_read || given.kind != WEFT_PLAN_RESULT
                                 ? weft_primal_of(w, given)
                                 : blank_like(w, &w->layouts[given.as.index]);
    }
    return weft_list_of(arguments, count);
}

static void add_sweep(deriving *s, const weft_adjoint *adjoint, uint32_t index) {
    const weft_sweep *sweep = &adjoint->sweeps[index];
    weft_flow *target = sweep->kind == WEFT_SWEEP_GATHER ? s->targets.items[sweep->target] : NULL;
    const size_t *size = target ? target->layout.size : sweep->grid.size;
    weft_array grid = {.element = adjoint->is_single ? WEFT_FLOAT32 : WEFT_FLOAT64,
                       .rank = target ? target->layout.rank : sweep->grid.rank,
                       .size = {size[0], size[1], size[2]},
                       .components = sweep->components};
    weft_require(s->w,
                 weft_complete_array(&grid, "What the gradient keeps between its sweeps", s->w->job->error));
    weft_derivative setting = s->setting;
    setting.sweep = WEFT_FIRST_SWEEP + index;
    setting.signature = adjoint->signature;
    setting.earlier_sweeps = sweep->earlier_sweeps;
    weft_kernel *kernel =
        derived_kernel(s, setting, sweep->kind == WEFT_SWEEP_TIES || sweep->kind == WEFT_SWEEP_SCATTER);
    *(target ? &target->value : &s->early[index]) = weft_append_step(
        s->w->plan, (weft_step){kernel, list_arguments(s, sweep), grid, .replayed = s->index + 1});
    s->w->gradient->gather_count += target != NULL;
    s->w->gradient->scatter_count += sweep->kind == WEFT_SWEEP_SCATTER;
}

void weft_add_sweeps(weft_backward *w, uint32_t step) {
    const weft_step *own = &w->forward->steps.items[step];
    weft_collective collective = own->kernel->settings.collective;
    deriving s = {w, step, own, collective.kind ? own->kernel->collective_grid : own->grid.size,
                  .setting = {.restless = find_restless(w, own->kernel),
                              .collective = collective,
                              .rank = collective.kind ? collective.rank : (uint8_t)own->grid.rank,
                              .result_element = (uint8_t)own->grid.element,
                              .result_form = weft_form_of(&own->grid),
                              .has_wide_data = w->steps[step].has_wide_data,
                              .has_cut_seed = own->use_count > 0}};
    weft_value arguments[WEFT_DERIVED_ARGUMENT_COUNT + WEFT_MAX_EARLY_SWEEPS + WEFT_MAX_DERIVED_ARGUMENTS];
    size_t count = own->arguments.as.items.count;
    s.arguments =
        count <= WEFT_MAX_DERIVED_ARGUMENTS
            ? arguments
            : WEFT_NEW_ARRAY(w->job, weft_value, WEFT_DERIVED_ARGUMENT_COUNT + WEFT_MAX_EARLY_SWEEPS + count);
    for (uint32_t i = 0; i < WEFT_COLLECTIVE_PARAM_COUNT; i++)
        s.arguments[WEFT_DERIVED_NUMBERS + i] =
            weft_number((double)(i < WEFT_AXIS_COUNT ? s.grid[i] : own->grid.size[0]));
    find_targets(&s);
    const weft_adjoint *adjoint = describe(&s);
    for (uint32_t i = 0; i < adjoint->sweep_count; i++)
        add_sweep(&s, adjoint, i);
}
