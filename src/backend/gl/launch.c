/* Launches a kernel on a GL device: uploads the arrays, draws each pass, and downloads the results.
 *
 * Each band (see draw.c) is a separate piece of work for the context's thread, so a long launch can be
 * cancelled between bands and other threads get their turn. A launch that is allowed to pause does so
 * wherever it would otherwise wait for the device. */
#include <math.h>

#include "backend/gl/code.h"
#include "backend/gl/draw.h"
#include "backend/gl/status.h"
#include "base/memory.h"

/* An allowance grows in large steps, so that the discarded draws cost little beside the final one. */
enum { LEAST_ALLOWANCE = 1 << 15, ALLOWANCE_GROWTH = 8 };

typedef struct run {
    const weft_gl_code *code;
    const weft_launch *launch;
    size_t size[WEFT_AXIS_COUNT];
    const weft_gl_texture *inputs[WEFT_SHADER_MAX_SAMPLERS];
    weft_gl_texture *uploaded[WEFT_SHADER_MAX_SAMPLERS], *results[WEFT_MAX_RESULTS], *status;
    uint32_t pass, layer; /* the pass and the layer that are being drawn */
    weft_gl_progress progress;
    double most_cell_work;
    double allowance; /* the work that a fragment may now do, which may be INFINITY; see status.h */
} run;

static weft_status prepare_input(weft_gl *gl, run *r, uint32_t sampler, weft_error *error) {
    uint32_t index = r->code->shaders.arrays.items[sampler];
    r->inputs[sampler] = (const weft_gl_texture *)r->launch->residents[index];
    if (r->inputs[sampler])
        return WEFT_OK;
    weft_array array = weft_array_of_launch(&r->code->interface, r->launch, index);
    WEFT_TRY(weft_gl_upload(gl, &array, &r->uploaded[sampler], error));
    r->inputs[sampler] = r->uploaded[sampler];
    return WEFT_OK;
}

static uint32_t word_value(const run *r, weft_word word, const weft_texture_shape *targets, uint32_t layer) {
    if (word.kind == WEFT_WORD_PARAM || word.kind == WEFT_WORD_PARAM_HIGH)
        return weft_word_of_param(word, r->launch->params);
    if (word.kind == WEFT_WORD_ALLOWANCE)
        return (uint32_t)fmin(r->allowance, UINT32_MAX);
    if (word.kind == WEFT_WORD_SECRET || word.kind == WEFT_WORD_FIRST_ROW)
        return word.kind == WEFT_WORD_SECRET ? WEFT_SHADER_SECRET : layer * targets->height;
    const weft_texture_shape *shape =
        word.index == WEFT_SHADER_OF_TARGETS ? targets : &r->inputs[word.index]->shape;
    return weft_texture_shape_field(shape, word.kind);
}

static void send_words(const weft_gl *gl, const run *r, GLint location, const weft_texture_shape *targets,
                       uint32_t layer) {
    GLuint words[WEFT_SHADER_MAX_WORDS];
    uint32_t count = r->code->shaders.cell.words.count;
    uint32_t vectors = (count + 3) / 4;
    for (uint32_t i = 0; i < 4 * vectors; i++)
        words[i] = i < count ? word_value(r, r->code->shaders.cell.words.items[i], targets, layer) : 0;
    if (vectors)
        gl->api.Uniform4uiv(location, (GLsizei)vectors, words);
}

/* Allocates the status target, which has the shape of the other targets and four bytes in each texel. */
static weft_status take_status_target(weft_gl *gl, run *r, const weft_gl_texture *other, weft_error *error) {
    size_t texels[] = {other->shape.texels, 1, 1};
    return weft_gl_take_texture(gl, weft_gl_format_of(&gl->can, WEFT_FLOAT32, 1, WEFT_ARRAY_AS_BYTES),
                                other->shape.keeps_rows ? r->size : texels, &r->status, error);
}

static weft_status set_state(weft_gl *gl, const run *r, weft_error *error) {
    const weft_gl_shaders *shaders = &r->code->shaders;
    const weft_gl_pass *pass = &shaders->passes.items[r->pass];
    for (uint32_t i = 0; i < shaders->arrays.count; i++) {
        gl->api.ActiveTexture(GL_TEXTURE0 + i);
        gl->api.BindTexture(GL_TEXTURE_2D_ARRAY, r->inputs[i]->name);
    }
    gl->api.UseProgram(r->code->programs[r->pass].name);
    send_words(gl, r, r->code->programs[r->pass].words, &r->results[pass->results[0]]->shape, r->layer);
    weft_gl_texture *targets[WEFT_SHADER_MAX_TARGETS];
    uint32_t count = pass->result_count + shaders->cell.has_status;
    for (uint32_t i = 0; i < count; i++)
        targets[i] = i < pass->result_count ? r->results[pass->results[i]] : r->status;
    return weft_gl_attach(gl, targets, count, r->layer, error);
}

static const weft_gl_texture *first_target(const run *r) {
    return r->results[r->code->shaders.passes.items[r->pass].results[0]];
}

/* Returns how many rows of the current layer hold cells. */
static uint32_t count_rows(const run *r) {
    const weft_texture_shape *shape = &first_target(r)->shape;
    uint32_t rows_left = (shape->texels - 1) / shape->width + 1 - r->layer * shape->height;
    return rows_left < shape->height ? rows_left : shape->height;
}

static weft_status start_band(weft_gl *gl, run *r, weft_error *error) {
    const weft_gl_shaders *shaders = &r->code->shaders;
    const weft_gl_texture *first = first_target(r);
    if (shaders->cell.has_status && !r->status)
        WEFT_TRY(take_status_target(gl, r, first, error));
    WEFT_TRY(set_state(gl, r, error));
    double work = fmin(r->most_cell_work * first->format.texel_cells, r->allowance + shaders->cell.work.cost);
    weft_gl_start_band(gl, first->shape.width, count_rows(r), work, &r->progress);
    return WEFT_OK;
}

static double largest_allowance(const run *r) {
    return r->code->interface.has_fallback && r->code->shaders.cell.work.needs_metering
               ? WEFT_MOST_GPU_CELL_WORK
               : INFINITY;
}

/* A shader counts in 32 bits, so past 2^31 it is not metered at all. */
static void raise_allowance(run *r, double wanted) {
    r->allowance = fmin(wanted < 0x1p31 ? wanted : INFINITY, largest_allowance(r));
}

/* Redraws the faulting texel alone with the largest allowance, and replaces `fault` with the outcome. */
static weft_status retry_alone(weft_gl *gl, const run *r, weft_gl_fault *fault, weft_error *error) {
    run unbounded = *r;
    unbounded.allowance = largest_allowance(r);
    WEFT_TRY(set_state(gl, &unbounded, error));
    gl->api.Viewport(0, 0, (GLsizei)first_target(r)->shape.width, (GLsizei)count_rows(r));
    weft_gl_shade(gl, fault->texel);
    return weft_gl_find_fault(gl, r->status, r->layer, fault->texel, fault, error);
}

/* Looks for a fault in the band. If there is one, either the launch fails or the band is set up to be redrawn
 * with a larger allowance. */
static weft_status check_band(weft_gl *gl, run *r, weft_gl_band band, weft_error *error) {
    weft_gl_fault fault;
    WEFT_TRY(weft_gl_find_fault(gl, r->status, r->layer, band, &fault, error));
    if (fault.has_overspent && r->allowance < largest_allowance(r)) {
        WEFT_TRY(retry_alone(gl, r, &fault, error));
        raise_allowance(r, r->allowance * ALLOWANCE_GROWTH);
        r->progress = (weft_gl_progress){.column = band.column, .row = band.row};
    }
    if (fault.has_overspent) {
        atomic_store(r->launch->report, WEFT_REPORT_LONG_CELL);
        return WEFT_OK;
    }
    uint32_t suspect = fault.report ? fault.report : r->code->shaders.cell.first_loop_report;
    if (fault.is_cut_short && !suspect)
        return weft_fail(error, WEFT_ERROR_LIMIT,
                         "This GL device ends a cell's loops after %u iterations, and the kernel needs more; "
                         "run it on the CPU, or share the work among several calls",
                         gl->device->most_repeats);
    if (fault.report || fault.is_cut_short)
        atomic_store(r->launch->report, fault.is_cut_short ? suspect : fault.report);
    return WEFT_OK;
}

/* Finishes the band, and moves on to the next layer or pass if it was the last of this one. */
static weft_status end_band(weft_gl *gl, run *r, weft_error *error) {
    const weft_texture_shape *shape = &first_target(r)->shape;
    weft_gl_band band = r->progress.band;
    WEFT_TRY(weft_gl_end_band(gl, shape->width, &r->progress, error));
    if (r->status)
        WEFT_TRY(check_band(gl, r, band, error));
    if (r->progress.row < count_rows(r) || weft_has_reported(r->launch))
        return WEFT_OK;
    r->progress = (weft_gl_progress){0};
    if (++r->layer < shape->layers)
        return WEFT_OK;
    weft_gl_release_texture(r->status);
    r->status = NULL;
    r->layer = 0;
    r->pass++;
    return WEFT_OK;
}

static weft_status download_result(weft_gl *gl, const run *r, uint32_t index, weft_error *error) {
    weft_array to = weft_result_of_launch(&r->code->interface, r->launch, index);
    return weft_gl_download(gl, r->results[index], &to, error);
}

static weft_status prepare_textures(weft_gl *gl, run *r, weft_error *error) {
    const weft_gl_code *code = r->code;
    for (uint32_t i = 0; i < code->shaders.arrays.count; i++)
        WEFT_TRY(prepare_input(gl, r, i, error));
    for (uint32_t i = 0; i < code->interface.result_count; i++)
        WEFT_TRY(weft_gl_take_texture(gl, weft_gl_result_format(&gl->can, &code->interface, i), r->size,
                                      &r->results[i], error));
    return WEFT_OK;
}

static bool is_drawn(const run *r) {
    return r->pass == r->code->shaders.passes.count;
}

static bool pauses_after_band(const run *r) {
    bool waits = r->progress.is_split || r->status;
    for (uint32_t i = 0; i < r->code->interface.result_count; i++)
        waits |= r->launch->results[i] != NULL;
    return waits && weft_may_pause(r->launch->cancellation);
}

/* Draws one band. The first call also uploads the inputs, and the last downloads the results. */
static weft_status draw_band(weft_gl *gl, void *context, weft_error *error) {
    run *r = context;
    if (!r->results[0])
        WEFT_TRY(prepare_textures(gl, r, error));
    if (!r->progress.band.width) {
        WEFT_TRY(start_band(gl, r, error));
        if (pauses_after_band(r))
            gl->api.SetFence();
    }
    if (pauses_after_band(r) && !gl->api.IsPastFence())
        return WEFT_PAUSED;
    WEFT_TRY(end_band(gl, r, error));
    for (uint32_t i = 0; is_drawn(r) && i < r->code->interface.result_count; i++)
        if (r->launch->results[i])
            WEFT_TRY(download_result(gl, r, i, error));
    return weft_gl_check(gl, "run the kernel", error);
}

static void plan_work(run *r) {
    const weft_work_formula *formula = &r->code->shaders.cell.work;
    weft_cell_work work = weft_evaluate_work(formula, r->launch->params);
    r->most_cell_work = work.most;
    raise_allowance(r, formula->needs_metering ? fmax(ALLOWANCE_GROWTH * work.likely, LEAST_ALLOWANCE)
                                               : INFINITY);
}

static void start_or_resume(run *r, const weft_code *code, const weft_launch *launch) {
    run *paused = launch->cancellation ? launch->cancellation->paused : NULL;
    *r = paused ? *paused : (run){.code = (const weft_gl_code *)code};
    r->launch = launch;
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        r->size[axis] = (size_t)launch->params[WEFT_PARAM_GRID_SIZE + axis];
    if (paused)
        launch->cancellation->paused = NULL;
    else
        plan_work(r);
    weft_free(paused);
}

weft_status weft_gl_launch(const weft_code *code, const weft_launch *launch, weft_error *error) {
    run r;
    start_or_resume(&r, code, launch);
    weft_status status = WEFT_OK;
    while (status == WEFT_OK && !is_drawn(&r) && !weft_has_reported(launch))
        status = weft_is_stopped(launch) ? weft_fail(error, WEFT_ERROR_STOPPED, "The task was stopped")
                                         : weft_gl_with_context(r.code->gl, draw_band, &r, error);
    if (status == WEFT_PAUSED)
        status = weft_pause(launch->cancellation, &r, sizeof r, error);
    if (status == WEFT_PAUSED)
        return status;
    for (uint32_t i = 0; i < r.code->interface.result_count; i++)
        if (status == WEFT_OK && !launch->results[i])
            launch->kept[i] = &r.results[i]->resident;
        else
            weft_gl_release_texture(r.results[i]);
    for (uint32_t i = 0; i < r.code->shaders.arrays.count; i++)
        weft_gl_release_texture(r.uploaded[i]);
    weft_gl_release_texture(r.status);
    return weft_gl_recover(r.code->gl, status);
}
