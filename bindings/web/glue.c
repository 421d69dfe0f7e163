/* Provides what js/engine/web/ needs in order to call weft.h: checks of the structures' layouts, and the
 * addresses of its callbacks. */
#include "runtime/api/webgpu.h"
#include "web/web.h"

/* JavaScript reads and writes these structures itself: see js/engine/web/frame-reader.js, arena.js and
 * engine.js. */
#define AT(type, member, offset) _Static_assert(offsetof(type, member) == (offset), #member " has moved")
_Static_assert(sizeof(weft_value) == 48 && sizeof(weft_array) == 40 && sizeof(weft_error) == 1036,
               "a size has changed");
AT(weft_value, as, 8);
AT(weft_value, as.items.values, 12);
AT(weft_value, as.items.names, 16);
AT(weft_array, element, 4);
AT(weft_array, rank, 8);
AT(weft_array, size, 12);
AT(weft_array, row_stride, 24);
AT(weft_array, plane_stride, 28);
AT(weft_array, components, 32);
AT(weft_array, flags, 36);
AT(weft_error, line, 4);
AT(weft_error, column, 8);
AT(weft_error, message, 12);
AT(weft_definition, source, 4);
AT(weft_definition, flags, 8);
AT(weft_definition, integer_parameters, 16);
AT(weft_grid, size, 4);
AT(weft_webgpu_ending, message, 20);

WEFT_IMPORT(engine, warn) weft_warning_handler weft_js_warn;
WEFT_IMPORT(engine, log) weft_log_handler weft_js_log;
WEFT_IMPORT(engine, progress) weft_progress_handler weft_js_progress;

WEFT_API weft_warning_handler *weft_web_warning_handler(void);
WEFT_API weft_log_handler *weft_web_log_handler(void);
WEFT_API weft_progress_handler *weft_web_progress_handler(void);

weft_warning_handler *weft_web_warning_handler(void) {
    return weft_js_warn;
}

weft_log_handler *weft_web_log_handler(void) {
    return weft_js_log;
}

weft_progress_handler *weft_web_progress_handler(void) {
    return weft_js_progress;
}
