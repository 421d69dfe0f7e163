/* A kernel's own copy of its constants. */
#ifndef WEFT_RUNTIME_CONSTANTS_H
#define WEFT_RUNTIME_CONSTANTS_H

#include "base/error.h"

/* `constants` is a WEFT_RECORD, and `value` has passed weft_check_value. */
weft_status weft_set_constant(weft_value *constants, const char *name, const weft_value *value,
                              weft_error *error);

/* Leaves a record with no items. */
void weft_clear_constants(weft_value *constants);

#endif
