/* JavaScript literals. Every text that is returned is constant or in the job's arena. */
#ifndef WEFT_BACKEND_JS_LITERALS_H
#define WEFT_BACKEND_JS_LITERALS_H

#include "base/job.h"

const char *weft_script_number_literal(weft_job *job, double number);

/* Returns an array literal, such as `[1, 2.5, NaN]`. */
const char *weft_script_list_literal(weft_job *job, const double *numbers, size_t count);

/* Returns a quoted and escaped string. A user's text must never enter generated code in any other way. */
const char *weft_script_string_literal(weft_job *job, const char *text);

/* Returns the name of the typed array for an element type, such as `Float32Array`. */
const char *weft_script_array_class(weft_element element);

#endif
