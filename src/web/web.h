/* Declares what the WebAssembly build exports besides weft.h, for the JavaScript in js/engine/web/ to call.
 */
#ifndef WEFT_WEB_WEB_H
#define WEFT_WEB_WEB_H

#include "weft.h"

#define WEFT_IMPORT(module, name) __attribute__((import_module(#module), import_name(#name)))

/* ---- devices.c ---- */

/* The first opens a device on the WebGL context that JavaScript knows by `number`. The second returns an
 * automatic device that has that one first and the CPU second. Neither device is ever freed, because cached
 * variants refer to them. */
WEFT_API weft_status weft_web_open_context(uint32_t number, weft_device **gl, weft_error *error);
WEFT_API weft_device *weft_web_automatic_on(weft_device *gl);

/* Makes the kernel run on `device` from its next call on. */
WEFT_API void weft_web_move_kernel(weft_kernel *kernel, weft_device *device);

/* ---- queue.c ---- */

/* Runs the queue's oldest task until it is done, would wait for a GPU, or has run for about `milliseconds`.
 * With 0 it always runs the task to its end. */
WEFT_API void weft_web_advance(weft_queue *queue, uint32_t milliseconds);

/* ---- canvas.c ---- */

/* Draws an image over the whole canvas of a context. */
WEFT_API weft_status weft_web_show(weft_buffer *image, weft_device *gl, weft_error *error);

/* Fills a new image, taking each plane from one of the pictures that JavaScript has made ready. */
WEFT_API weft_status weft_web_take_pictures(weft_buffer *image, weft_device *gl, weft_error *error);

#endif
