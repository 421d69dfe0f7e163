/* Compiles a kernel for a GL device: generates its shaders, has the driver compile and link them, and turns
 * the driver's errors into Weft's. */
#include <stdio.h>

#include "backend/gl/code.h"
#include "backend/gl/texture.h"
#include "backend/shader/glsl/natives.h"
#include "base/memory.h"

/* This vertex shader draws one triangle that covers the whole viewport. */
static const char vertex_text[] = "#version 300 es\n"
                                  "void main() { gl_Position = vec4(float(gl_VertexID & 1) * 4.0 - 1.0, "
                                  "float(gl_VertexID & 2) * 2.0 - 1.0, 0.0, 1.0); }\n";

typedef struct compilation {
    const weft_func *fn;
    weft_gl *gl;
    weft_gl_shaders shaders;
    weft_gl_code *code;
    bool is_refused;
    char log[WEFT_GL_LOG_BYTES];
} compilation;

/* Returns the compiled shader, or 0 if the driver refuses it. */
static GLuint compile_shader(const weft_gl_api *api, GLenum kind, const char *text, char *log) {
    GLuint shader = api->CreateShader(kind);
    GLint is_compiled = 0;
    api->ShaderSource(shader, 1, &text, NULL);
    api->CompileShader(shader);
    api->GetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (is_compiled)
        return shader;
    api->GetShaderInfoLog(shader, WEFT_GL_LOG_BYTES, NULL, log);
    api->DeleteShader(shader);
    return 0;
}

bool weft_gl_link(weft_gl *gl, const char *text, uint32_t sampler_count, weft_gl_program *program,
                  char *log) {
    const weft_gl_api *api = &gl->api;
    if (!gl->vertex_shader)
        gl->vertex_shader = compile_shader(api, GL_VERTEX_SHADER, vertex_text, log);
    GLuint fragment_shader = gl->vertex_shader ? compile_shader(api, GL_FRAGMENT_SHADER, text, log) : 0;
    if (!fragment_shader)
        return false;
    GLint is_linked = 0;
    program->name = api->CreateProgram();
    api->AttachShader(program->name, gl->vertex_shader);
    api->AttachShader(program->name, fragment_shader);
    api->LinkProgram(program->name);
    api->DeleteShader(fragment_shader);
    api->GetProgramiv(program->name, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        api->GetProgramInfoLog(program->name, WEFT_GL_LOG_BYTES, NULL, log);
        return false;
    }
    api->UseProgram(program->name);
    program->words = api->GetUniformLocation(program->name, "weft_words");
    for (uint32_t i = 0; i < sampler_count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "weft_array%u", i);
        api->Uniform1i(api->GetUniformLocation(program->name, name), (GLint)i);
    }
    return true;
}

static weft_status link_programs(weft_gl *gl, void *context, weft_error *error) {
    compilation *c = context;
    for (uint32_t i = 0; i < c->shaders.passes.count && !c->is_refused; i++)
        c->is_refused = !weft_gl_link(gl, c->shaders.passes.items[i].text, c->shaders.arrays.count,
                                      &c->code->programs[i], c->log);
    return weft_gl_check(gl, "compile the kernel", error);
}

static void write_shaders(weft_job *job, void *context) {
    compilation *c = context;
    c->shaders = weft_gl_write_shaders(job, c->fn, &c->gl->can);
}

static void keep_description(weft_job *storage, void *context) {
    const compilation *c = context;
    weft_gl_code *code = c->code;
    const weft_interface *interface = c->fn->interface;
    weft_gl_shaders kept = c->shaders;
    kept.passes.items = WEFT_COPY(storage, kept.passes.items, kept.passes.count);
    kept.arrays.items = WEFT_COPY(storage, kept.arrays.items, kept.arrays.count);
    kept.cell = weft_copy_cell_code(storage, kept.cell);
    for (uint32_t i = 0; i < kept.passes.count; i++)
        kept.passes.items[i].text = NULL;
    code->interface = *interface;
    code->interface.params = NULL;
    code->interface.arrays = WEFT_COPY(storage, interface->arrays, interface->array_count);
    code->shaders = kept;
}

static void explain_refusal(weft_job *job, void *context) {
    const compilation *c = context;
    weft_glsl_blame_native(job, c->fn, c->log);
    weft_job_fail(job, WEFT_ERROR_DEVICE, (weft_span){0}, "The GL driver cannot take this kernel: %.800s",
                  c->log);
}

weft_status weft_gl_compile(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **code) {
    compilation c = {.fn = fn, .gl = device->state};
    WEFT_TRY(weft_job_run(job, write_shaders, &c));
    c.code = weft_allocate(sizeof *c.code + c.shaders.passes.count * sizeof(weft_gl_program));
    if (!c.code)
        return weft_fail_memory(job->error);
    c.code->gl = c.gl;
    c.code->storage.error = job->error;
    weft_status status = weft_job_run(&c.code->storage, keep_description, &c);
    if (status == WEFT_OK)
        status = weft_gl_recover(c.gl, weft_gl_with_context(c.gl, link_programs, &c, job->error));
    if (status == WEFT_OK && c.is_refused)
        status = weft_job_run(job, explain_refusal, &c);
    if (status == WEFT_OK)
        *code = (weft_code *)c.code;
    else
        weft_gl_release((weft_code *)c.code);
    return status;
}

static weft_status delete_programs(weft_gl *gl, void *context, weft_error *error) {
    (void)error;
    const weft_gl_code *code = context;
    for (uint32_t i = 0; i < code->shaders.passes.count; i++)
        gl->api.DeleteProgram(code->programs[i].name);
    return WEFT_OK;
}

void weft_gl_release(weft_code *code) {
    weft_gl_code *own = (weft_gl_code *)code;
    weft_gl_with_context(own->gl, delete_programs, own, NULL);
    weft_job_release(&own->storage);
    weft_free(own);
}
