/* IR values as JavaScript expressions. A value that is used once, in its own region, is written inline where
 * it is used. Any other gets a variable. */
#ifndef WEFT_BACKEND_JS_VALUES_H
#define WEFT_BACKEND_JS_VALUES_H

#include "base/text.h"
#include "ir/ir.h"

typedef struct weft_script_value {
    const char *template;
    const weft_inst *user; /* the last instruction that uses it */
    uint32_t use_count;    /* the number of placeholders that refer to it */
    uint32_t height; /* the depth of its expression if it is written inline, or 0 if it has a variable */
} weft_script_value;

/* Returns the plan for every value of the function, indexed by id. */
weft_script_value *weft_script_plan_values(weft_job *job, const weft_func *fn);

/* Appends the value's variable, or its inline expression, which the caller may need to put in brackets. */
void weft_script_write_value(weft_text *text, const weft_script_value *values, const weft_inst *value);

/* Appends the instruction's template with its operands filled in. */
void weft_script_write_template(weft_text *text, const weft_script_value *values, const weft_inst *inst);

#endif
