/* Finds libdevice and links it in. It is LLVM bitcode, and is part of the CUDA toolkit and not of the driver,
 * so it may well be missing. */
#include "backend/llvm/libdevice.h"

#include <limits.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

static const char PREFIX[] = "__nv_";

LLVMValueRef weft_call_libdevice(const weft_translator *t, weft_op function, LLVMValueRef *operands) {
    bool is_single = LLVMGetTypeKind(LLVMTypeOf(operands[0])) == LLVMFloatTypeKind;
    char name[24];
    (void)snprintf(name, sizeof name, "%s%s%s", PREFIX, weft_ops[function].text, is_single ? "f" : "");
    return weft_llvm_call_pure(t, name, operands);
}

static bool try_path(char *path, size_t capacity, const char *folder, const char *rest) {
    return folder && *folder && (size_t)snprintf(path, capacity, "%s%s", folder, rest) < capacity &&
           access(path, R_OK) == 0;
}

bool weft_find_libdevice(char *path, size_t capacity) {
    const char *chosen = secure_getenv("WEFT_LIBDEVICE");
    if (chosen && *chosen)
        return try_path(path, capacity, chosen, "");
    const char *toolkits[] = {secure_getenv("CUDA_HOME"),
                              secure_getenv("CUDA_PATH"),
                              "/usr/local/cuda",
                              "/opt/cuda",
                              "/usr/lib/cuda",
                              secure_getenv("CONDA_PREFIX")};
    for (size_t i = 0; i < WEFT_COUNT_OF(toolkits); i++)
        if (try_path(path, capacity, toolkits[i], "/nvvm/libdevice/libdevice.10.bc"))
            return true;
    return false;
}

static LLVMMemoryBufferRef read_libdevice(void) {
    char path[PATH_MAX], *message = NULL;
    LLVMMemoryBufferRef contents = NULL;
    if (weft_find_libdevice(path, sizeof path) &&
        LLVMCreateMemoryBufferWithContentsOfFile(path, &contents, &message))
        contents = NULL;
    LLVMDisposeMessage(message);
    return contents;
}

/* Returns the name of a libdevice function that is called and not defined, or NULL. */
static const char *first_missing(LLVMModuleRef module) {
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        const char *name = LLVMGetValueName2(function, &(size_t){0});
        if (LLVMIsDeclaration(function) && strncmp(name, PREFIX, strlen(PREFIX)) == 0)
            return name + strlen(PREFIX);
    }
    return NULL;
}

/* The linker takes a function that is `linkonce` only if it is called. */
static bool link_needed(LLVMModuleRef module, LLVMMemoryBufferRef bitcode) {
    LLVMModuleRef library = NULL;
    if (LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(module), bitcode, &library)) {
        LLVMDisposeMemoryBuffer(bitcode);
        return false;
    }
    LLVMSetTarget(library, LLVMGetTarget(module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(module));
    for (LLVMValueRef function = LLVMGetFirstFunction(library); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    return !LLVMLinkModules2(module, library);
}

weft_status weft_link_libdevice(LLVMModuleRef module, weft_error *error) {
    const char *needed = first_missing(module);
    if (!needed)
        return WEFT_OK;
    LLVMMemoryBufferRef bitcode = read_libdevice();
    if (!bitcode)
        return weft_fail(
            error, WEFT_ERROR_DEVICE,
            "On CUDA the kernel needs `%s` from NVIDIA's libdevice, which was not found; install the CUDA "
            "toolkit, or set WEFT_LIBDEVICE to the path of libdevice.10.bc",
            needed);
    if (!link_needed(module, bitcode) || first_missing(module))
        return weft_fail(
            error, WEFT_ERROR_DEVICE,
            "On CUDA the kernel needs NVIDIA's libdevice, and the one that was found cannot be read; set "
            "WEFT_LIBDEVICE to the path of another libdevice.10.bc");
    return WEFT_OK;
}
