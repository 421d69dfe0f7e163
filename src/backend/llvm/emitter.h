/* Weft's arithmetic as LLVM IR. Everything here works alike on scalars and on vectors of any width. No
 * fast-math flag is ever set, so LLVM neither reassociates nor fuses. */
#ifndef WEFT_BACKEND_LLVM_EMITTER_H
#define WEFT_BACKEND_LLVM_EMITTER_H

#include <llvm-c/Core.h>

#include "ir/ir.h"

typedef struct weft_emitter weft_emitter;

struct weft_emitter {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    bool has_fma;
    bool lacks_fmod; /* LLVM's `frem` is not exact on the target, which has only scalars */
    bool
        saves_code; /* the kernel is huge, so an op that takes many instructions is written once and called */
    bool calls_for_all_math;   /* it does without elementary.c */
    uint32_t elementary_count; /* how many of elementary.c's functions have been asked for */
    /* The target's math library, with C's meaning. */
    LLVMValueRef (*call_library)(weft_emitter *e, weft_op op, LLVMValueRef *operands);
};

LLVMTypeRef weft_llvm_type(const weft_emitter *e, weft_type type);
LLVMTypeRef weft_llvm_element_type(const weft_emitter *e, weft_element element);

/* How many lanes a value has, or 0 for a scalar; and the type of one. */
unsigned weft_llvm_lanes(LLVMValueRef value);
LLVMTypeRef weft_llvm_lane_type(LLVMValueRef value);

/* `scalar`, or a vector of it as wide as `model`. */
LLVMTypeRef weft_llvm_shaped(LLVMTypeRef scalar, LLVMValueRef model);

/* A constant with `model`'s type, in every lane. */
LLVMValueRef weft_llvm_like(LLVMValueRef model, double number);

/* Of a CONST. */
LLVMValueRef weft_llvm_constant(const weft_emitter *e, const weft_inst *constant);

/* A global with the elements of a local that has a `table`. */
LLVMValueRef weft_llvm_table(const weft_emitter *e, weft_job *job, const weft_local *local,
                             unsigned address_space);

LLVMValueRef weft_llvm_splat(const weft_emitter *e, LLVMValueRef scalar, unsigned lanes);

/* The scalar that weft_llvm_splat made `value` from; NULL for a constant or any other value. */
LLVMValueRef weft_llvm_splatted(LLVMValueRef value);

/* The lanes `first`, `first + step`, ... of `a` followed by `b`, which may be NULL. */
LLVMValueRef weft_llvm_pick(const weft_emitter *e, LLVMValueRef a, LLVMValueRef b, int first, int step,
                            unsigned count);

LLVMValueRef weft_llvm_intrinsic(const weft_emitter *e, const char *name, LLVMTypeRef *overloads,
                                 size_t overload_count, LLVMValueRef *arguments, unsigned argument_count);

/* An intrinsic that is overloaded on the type of its first argument. `b` and `c` may be NULL. */
LLVMValueRef weft_llvm_call(const weft_emitter *e, const char *name, LLVMValueRef a, LLVMValueRef b,
                            LLVMValueRef c);

/* Calls a library's function of one or two arguments, which have the type of its result. */
LLVMValueRef weft_llvm_call_pure(const weft_emitter *e, const char *name, LLVMValueRef *arguments,
                                 unsigned count);

/* Whether a boolean is true in any lane, or in all. */
LLVMValueRef weft_llvm_any(const weft_emitter *e, LLVMValueRef booleans);
LLVMValueRef weft_llvm_all(const weft_emitter *e, LLVMValueRef booleans);

void weft_llvm_set_flag(const weft_emitter *e, LLVMValueRef function, LLVMAttributeIndex where,
                        const char *name);
LLVMBasicBlockRef weft_llvm_new_block(const weft_emitter *e, const char *name);

/* Made before `setup_end`, in the entry block, where LLVM can promote it to a register. */
LLVMValueRef weft_llvm_stack_slot(const weft_emitter *e, LLVMValueRef setup_end, LLVMTypeRef type);

/* Adds a function that only this module calls, and goes into it. */
LLVMValueRef weft_llvm_begin_function(const weft_emitter *e, const char *name, LLVMTypeRef signature);

/* Calls a function of the module that works out a value of `type` from `arguments` alone. `build` writes its
 * body, the first time that `name` is called for these argument types. */
typedef LLVMValueRef weft_body_builder(weft_emitter *e, LLVMValueRef *parameters, const void *context);
LLVMValueRef weft_llvm_outline(weft_emitter *e, const char *name, LLVMTypeRef type, LLVMValueRef *arguments,
                               unsigned count, weft_body_builder *build, const void *context);

/* A value that is worked out one way if `is_usual`, and another way if not. Begin it, emit the usual way,
 * turn, emit the other way, and join. */
typedef struct weft_fork {
    LLVMBasicBlockRef other, end, usual_end;
    LLVMValueRef usual;
} weft_fork;
weft_fork weft_llvm_fork(const weft_emitter *e, LLVMValueRef is_usual);
void weft_llvm_turn(const weft_emitter *e, weft_fork *fork, LLVMValueRef usual);
LLVMValueRef weft_llvm_join(const weft_emitter *e, const weft_fork *fork, LLVMValueRef other);

/* ops.c */
LLVMValueRef weft_llvm_convert(const weft_emitter *e, LLVMValueRef value, LLVMTypeRef to, bool is_signed);

/* For an instruction that weft_can_evaluate. The operands are all scalars or all vectors, but for a SELECT's
 * condition. */
LLVMValueRef weft_llvm_op(weft_emitter *e, const weft_inst *inst, LLVMValueRef *operands);

/* One step of a sum, a min or a max, on float64s. */
LLVMValueRef weft_llvm_fold(const weft_emitter *e, weft_fold fold, LLVMValueRef folded, LLVMValueRef value);

/* elementary.c: the library ops that have code of their own, with JavaScript's meaning. */
bool weft_llvm_is_elementary(const weft_inst *inst);
LLVMValueRef weft_llvm_elementary(weft_emitter *e, weft_op op, LLVMValueRef *operands);

/* SIN or COS of a float32 beyond 2^17, for a target whose library may be missing. */
LLVMValueRef weft_llvm_sine_of_huge(weft_emitter *e, weft_op op, LLVMValueRef x);

/* remainder.c */
LLVMValueRef weft_llvm_float_remainder(weft_emitter *e, LLVMValueRef a, LLVMValueRef b);

#endif
