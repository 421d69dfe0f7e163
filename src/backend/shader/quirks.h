/* What the shader generator must know of a driver, in either language. */
#ifndef WEFT_BACKEND_SHADER_QUIRKS_H
#define WEFT_BACKEND_SHADER_QUIRKS_H

#include <stdbool.h>
#include <stdint.h>

/* This is Weft's own upper bound. */
enum { WEFT_SHADER_MAX_WORDS = 4096 };

typedef struct weft_shader_quirks {
    uint32_t words;            /* the most 32-bit words in a shader's uniforms */
    uint32_t loop_trips;       /* the trips after which the driver may silently end a thread's loops, or 0 */
    bool loses_exit_values;    /* a value can change after its lane has left a loop; see control.c */
    bool keeps_grouping;       /* `invariant` stops the reassociation of floats; see grouping.c */
    bool needs_no_anchors;     /* floats need not be tied to an invariant output; see glsl/fragment.c */
    bool min_favours_one_side; /* min and max return a fixed operand if the two are equal or unordered */
    bool rounds_correctly;     /* division and sqrt are correctly rounded */
    bool is_told_of_rounding;  /* the host says whether they are, through the constant `weft_rounds_correctly`
                                */
} weft_shader_quirks;

#endif
