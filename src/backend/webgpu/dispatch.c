/* Cuts a launch into dispatches that keep within the device's limits, and a recording into submissions that
 * are short enough for its driver's watchdog. */
#include "backend/webgpu/dispatch.h"

#include <math.h>
#include <string.h>

enum { LEAST_USUAL_WORK = 1 << 15, USUAL_OVER_LIKELY = 8, MOST_SPILLED_WORDS = 1 << 24 };

typedef struct slice {
    uint32_t first, count;
    uint32_t pass;
    bool is_finish;
} slice;

static const weft_speeds *speeds_of(const weft_dispatcher *d) {
    return &d->code->gpu->device.speeds;
}

/* Returns the work, as the shader's meter counts it, that the device does in the time of a submission. */
static double budget_of(const weft_dispatcher *d) {
    return WEFT_SUBMISSION_NANOSECONDS * speeds_of(d)->work_rate / d->code->wide_weight;
}

/* A slice with fewer threads than the device has lanes would end no sooner. */
void weft_plan_dispatches(weft_dispatcher *d) {
    const weft_compute_shader *shader = &d->code->shader;
    const double *grid = &d->launch->params[WEFT_PARAM_GRID_SIZE];
    d->group_count = (uint32_t)(ceil(grid[0] / (shader->group_size[0] * shader->columns)) *
                                ceil(grid[1] / (shader->group_size[1] * shader->rows)) *
                                ceil(grid[2] / shader->group_size[2]));
    weft_cell_work work = weft_evaluate_work(&shader->cell.work, d->launch->params);
    double usual = fmax(USUAL_OVER_LIKELY * work.likely, LEAST_USUAL_WORK);
    d->thread_work = (shader->cell.work.needs_metering ? fmin(usual, work.most) : work.most) * shader->rows *
                     shader->columns;
    d->thread_work += 1 + shader->spilled_words;
    double threads = fmax(budget_of(d) / d->thread_work, speeds_of(d)->work_rate / speeds_of(d)->cell_rate);
    if (shader->spilled_words)
        threads = fmin(threads, (double)MOST_SPILLED_WORDS / shader->spilled_words);
    d->slice_groups = (uint32_t)fmin(fmax(threads / WEFT_GROUP_THREADS, 1),
                                     fmin(d->group_count, d->code->gpu->most_groups));
}

static uint32_t word_value(const weft_dispatcher *d, weft_word word, slice part) {
    switch (word.kind) {
    case WEFT_WORD_ALLOWANCE:
        return d->code->interface.has_fallback ? (uint32_t)(WEFT_MOST_GPU_CELL_WORK / d->code->wide_weight)
                                               : UINT32_MAX;
    case WEFT_WORD_SECRET: return WEFT_SHADER_SECRET;
    case WEFT_WORD_FIRST_GROUP: return part.first;
    case WEFT_WORD_GROUP_COUNT: return d->group_count;
    case WEFT_WORD_OFFSET: return d->offsets[word.index];
    case WEFT_WORD_LAUNCH: return d->code->module->number;
    case WEFT_WORD_PASS: return part.pass;
    case WEFT_WORD_USUAL_WORK: return (uint32_t)fmin(d->thread_work, UINT32_MAX);
    case WEFT_WORD_BUDGET: return (uint32_t)(budget_of(d) / WEFT_BUDGET_UNIT);
    default: return weft_word_of_param(word, d->launch->params);
    }
}

static void declare_shader(const weft_dispatcher *d) {
    const weft_compute_shader *shader = &d->code->shader;
    uint32_t read_count = 0;
    while (shader->bindings[read_count].kind < WEFT_BIND_RESULT)
        read_count++;
    uint32_t part = weft_add_part(
        d->recording, (weft_recording_part){.data = (void *)shader->text, .bytes = strlen(shader->text)});
    WEFT_RECORD(d->recording, WEFT_COMMAND_SHADER, d->code->module->number, part, read_count,
                shader->binding_count - read_count, (shader->cell.words.count + 3) / 4 * 4);
    d->code->module->declared_in = d->code->gpu->serial;
}

static void dispatch(const weft_dispatcher *d, slice part) {
    const weft_compute_shader *shader = &d->code->shader;
    uint32_t words[WEFT_SHADER_MAX_WORDS];
    for (uint32_t i = 0; i < shader->cell.words.count; i++)
        words[i] = word_value(d, shader->cell.words.items[i], part);
    uint32_t offset = weft_record_uniforms(d->recording, words, shader->cell.words.count);
    WEFT_RECORD(d->recording, WEFT_COMMAND_DISPATCH, d->code->module->number, part.is_finish, offset,
                part.count, shader->binding_count);
    weft_record_words(d->recording, d->buffers, shader->binding_count);
}

/* Returns the progress of the whole task once this many workgroups of a pass have run. */
static uint32_t progress_at(const weft_dispatcher *d, uint32_t pass, uint32_t groups) {
    const weft_cancellation *cancellation = d->launch->cancellation;
    double fraction = (pass + (double)groups / d->group_count) / (1 + d->code->shader.has_two_passes);
    return cancellation
               ? (uint32_t)(WEFT_FULL_PROGRESS * (cancellation->done + cancellation->share * fraction))
               : 0;
}

/* Submits what has been recorded, if it would take too long together with this slice. */
static void make_time_for(const weft_dispatcher *d, slice part) {
    double work = d->thread_work * d->code->wide_weight;
    double nanoseconds = fmax(work * part.count * WEFT_GROUP_THREADS / speeds_of(d)->work_rate,
                              work / speeds_of(d)->cell_rate);
    double *unsent = &d->recording->unsent_nanoseconds;
    if (*unsent > 0 && *unsent + nanoseconds > WEFT_SUBMISSION_NANOSECONDS) {
        WEFT_RECORD(d->recording, WEFT_COMMAND_SUBMIT, progress_at(d, part.pass, part.first));
        *unsent = 0;
    }
    *unsent += nanoseconds;
}

/* Each dispatch of a metered shader may use up a budget, so each is a submission. */
static void dispatch_metered(const weft_dispatcher *d, uint32_t pass) {
    weft_recording *recording = d->recording;
    WEFT_RECORD(recording, WEFT_COMMAND_CLEAR, WEFT_STATUS_BUFFER, WEFT_STATUS_NEXT_GROUP, 1);
    uint32_t start = (uint32_t)(recording->commands.length / 4);
    WEFT_RECORD(recording, WEFT_COMMAND_CLEAR, WEFT_STATUS_BUFFER, WEFT_STATUS_SPENT, 1);
    dispatch(d, (slice){0, d->slice_groups, pass, false});
    WEFT_RECORD(recording, WEFT_COMMAND_REPEAT, start, d->group_count, progress_at(d, pass, 0),
                progress_at(d, pass, d->group_count));
    recording->unsent_nanoseconds = 0;
}

static void dispatch_slices(const weft_dispatcher *d, slice part, uint32_t total, uint32_t most) {
    for (; part.first < total; part.first += part.count) {
        part.count = total - part.first < most ? total - part.first : most;
        if (!part.is_finish)
            make_time_for(d, part);
        dispatch(d, part);
    }
}

void weft_dispatch_grid(const weft_dispatcher *d) {
    const weft_compute_shader *shader = &d->code->shader;
    if (d->code->module->declared_in != d->code->gpu->serial)
        declare_shader(d);
    if (shader->cell.has_status && !d->recording->uses_status) {
        WEFT_RECORD(d->recording, WEFT_COMMAND_BUFFER, WEFT_STATUS_BUFFER, WEFT_STATUS_WORDS);
        WEFT_RECORD(d->recording, WEFT_COMMAND_CLEAR, WEFT_STATUS_BUFFER, 0, WEFT_STATUS_WORDS);
        d->recording->uses_status = true;
    }
    for (uint32_t pass = 0; pass < (shader->has_two_passes ? 2 : 1); pass++)
        if (shader->cell.work.needs_metering)
            dispatch_metered(d, pass);
        else
            dispatch_slices(d, (slice){.pass = pass}, d->group_count, d->slice_groups);
}

void weft_dispatch_finish(const weft_dispatcher *d, uint64_t bin_count) {
    dispatch_slices(d, (slice){.is_finish = true},
                    (uint32_t)((bin_count + WEFT_GROUP_THREADS - 1) / WEFT_GROUP_THREADS),
                    d->code->gpu->most_groups);
}
