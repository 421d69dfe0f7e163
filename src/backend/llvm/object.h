/* An object: the machine code of one module, loaded. Modules that are the same share one, and those that are
 * slow to compile come from the disk cache. */
#ifndef WEFT_BACKEND_LLVM_OBJECT_H
#define WEFT_BACKEND_LLVM_OBJECT_H

#include "backend/llvm/jit.h"

enum { WEFT_MAX_ENTRIES = 5 };

typedef struct weft_object weft_object;

/* Finds the disk cache. It is called once, and then any thread may call the rest. */
weft_status weft_open_objects(weft_error *error);

/* Finds or compiles the code of a module that is not optimised yet, and is of no further use afterwards.
 * `bitcode` was written from it. `names` lists its entries up to a NULL, though it need not have them all. */
weft_status weft_object_obtain(const weft_compilation *compilation, LLVMMemoryBufferRef bitcode,
                               const char *const *names, weft_object **out, weft_error *error);

/* Returns the address of the entry with that place among the names, or 0. */
uintptr_t weft_object_address(const weft_object *object, uint32_t entry);
void weft_object_release(weft_object *object);

#endif
