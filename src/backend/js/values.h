/* Values as expressions. One that is used once, in its own region, is written where it is used; any other
 * gets a variable. */
#ifndef WEFT_BACKEND_JS_VALUES_H
#define WEFT_BACKEND_JS_VALUES_H

#include "base/text.h"
#include "ir/ir.h"

typedef struct weft_script_value {
    const char *form;
    const weft_inst *user; /* the last one */
    uint32_t use_count;    /* of places in the text */
    uint32_t height;       /* of the expression, if it is written in place; 0 if it has a variable */
} weft_script_value;

/* By id. */
weft_script_value *weft_script_plan_values(weft_job *job, const weft_func *fn);

/* The value's variable, or its expression, which may need brackets around it. */
void weft_script_write_value(weft_text *text, const weft_script_value *values, const weft_inst *value);

/* The instruction's form, with its operands filled in. */
void weft_script_write_form(weft_text *text, const weft_script_value *values, const weft_inst *inst);

#endif
