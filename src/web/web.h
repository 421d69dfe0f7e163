/* Declares what the WebAssembly build exports besides weft.h, for the JavaScript in js/engine/web/ to call.
 */
#ifndef WEFT_WEB_WEB_H
#define WEFT_WEB_WEB_H

#include "weft.h"

#define WEFT_IMPORT(module, name) __attribute__((import_module(#module), import_name(#name)))

/* ---- devices.c ---- */

/* Opens a device, unless it is open. Only C calls this. */
weft_status weft_web_open_once(weft_device *device, weft_error *error);

/* ---- device_open.c ---- */

/* Opens a device on the WebGL context that JavaScript knows by `number`. It is never freed, because cached
 * variants refer to it. */
WEFT_API weft_status weft_web_open_context(uint32_t number, weft_device **gl, weft_error *error);

/* Makes the kernel run on `device` from its next call on. */
WEFT_API void weft_web_move_kernel(weft_kernel *kernel, weft_device *device);

/* ---- queue.c ---- */

/* Runs the queue's oldest task until it is done, would wait for a GPU, or has run for about `milliseconds`.
 * With 0 it always runs the task to its end. */
WEFT_API void weft_web_advance(weft_queue *queue, uint32_t milliseconds);

/* Does the same for a task that is in no queue, and returns whether it is done. */
WEFT_API bool weft_web_advance_task(weft_task *task, uint32_t milliseconds);

/* Returns whether any of a task's launches is on a GPU. */
WEFT_API bool weft_web_task_uses_gpu(const weft_task *task);

/* ---- machine_code.c ---- */

/* Computes a float64 function of `Math`, given its weft_op, for a kernel's module. */
WEFT_API double weft_web_math(unsigned function, double a, double b);

/* ---- pool.c ---- */

/* A worker calls the first, which returns only if the pool has given it up, and the second if that throws.
 * JavaScript also calls the second for a worker that has ended. */
struct weft_web_worker;
WEFT_API void weft_web_serve(struct weft_web_worker *self);
WEFT_API void weft_web_note_failure(struct weft_web_worker *self);

/* ---- canvas.c ---- */

/* Draws an image over the whole canvas of a context. */
WEFT_API weft_status weft_web_show(weft_buffer *image, weft_device *gl, weft_error *error);

/* Returns whether a GPU alone has the buffer's contents. */
WEFT_API bool weft_web_is_on_gpu(const weft_buffer *buffer);

/* Fills a new image, taking each plane from one of the pictures that JavaScript has made ready. */
WEFT_API weft_status weft_web_take_pictures(weft_buffer *image, weft_device *gl, weft_error *error);

#endif
