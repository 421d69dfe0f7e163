/* Translates the IR into a compute shader in WGSL, and describes what its host must bind.
 *
 * Arrays and results are storage buffers of words, laid out as they are in the host's memory. Binding 0 is
 * the uniforms, and the storage buffers follow. Those for which the device has no binding left lie together
 * in a pack. Workgroups are numbered along the grid's rows, and a dispatch runs a range of those numbers, so
 * a launch can be cut anywhere.
 *
 * Where only the data knows how long a cell is, the shader is metered. Its workgroups then take their numbers
 * from a counter, and take no more once the threads of the dispatch have used up its budget of work. The host
 * dispatches again until the counter has reached the end. */
#ifndef WEFT_BACKEND_SHADER_WGSL_COMPUTE_H
#define WEFT_BACKEND_SHADER_WGSL_COMPUTE_H

#include "backend/shader/wgsl/bindings.h"

/* Generates the shader for `fn`, which must be optimised and have no FMA, with at most this many storage
 * bindings. Fails the job with WEFT_ERROR_DEVICE if it cannot. */
weft_compute_shader weft_write_compute_shader(weft_job *job, const weft_func *fn, uint32_t most_bindings);

#endif
