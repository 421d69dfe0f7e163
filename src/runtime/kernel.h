#ifndef WEFT_RUNTIME_KERNEL_H
#define WEFT_RUNTIME_KERNEL_H

#include "base/map.h"
#include "runtime/program.h"

struct weft_kernel {
    weft_job storage; /* holds the sources and the warnings given */
    WEFT_VECTOR(weft_source) sources;
    weft_value constants;
    weft_settings settings;
    uint32_t loop_limit;
    uint64_t seed, run_count;

    weft_warning_handler *on_warning;
    void *warning_user;
    weft_map warned;

    weft_program *program; /* NULL until it is needed, and after the sources change */
    weft_variant *variant; /* of the last call */
    weft_call call;
};

#endif
