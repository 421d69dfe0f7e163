/* Values as JavaScript source text, in the job's arena. */
#ifndef WEFT_BACKEND_JS_LITERALS_H
#define WEFT_BACKEND_JS_LITERALS_H

#include "base/job.h"

const char *weft_script_number_literal(weft_job *job, double number);

/* `[1, 2.5, NaN]` */
const char *weft_script_list_literal(weft_job *job, const double *numbers, size_t count);

/* The only way for a user's text to enter the code. */
const char *weft_script_string_literal(weft_job *job, const char *text);

/* `Float32Array` */
const char *weft_script_array_class(weft_element element);

#endif
