/* The math functions that Weft has no code of its own for come from NVIDIA's libdevice, which is LLVM
 * bitcode. It is part of the toolkit and not of the driver, so it may well be missing. */
#include <limits.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/generator.h"
#include "base/memory.h"

static const char PREFIX[] = "__nv_";

LLVMValueRef weft_call_libdevice(weft_emitter *e, weft_op op, LLVMValueRef *operands) {
    bool is_single = LLVMTypeOf(operands[0]) == weft_llvm_type(e, WEFT_F32);
    if (is_single && (op == WEFT_OP_SIN || op == WEFT_OP_COS))
        return weft_llvm_sine_of_huge(e, op, operands[0]);
    char name[24];
    (void)snprintf(name, sizeof name, "%s%s%s", PREFIX, weft_ops[op].text, is_single ? "f" : "");
    return weft_llvm_call_pure(e, name, operands, (unsigned)weft_ops[op].operand_count);
}

static LLVMMemoryBufferRef read_file(const char *folder, const char *rest) {
    char path[PATH_MAX];
    LLVMMemoryBufferRef contents = NULL;
    char *message = NULL;
    (void)snprintf(path, sizeof path, "%s%s", folder ? folder : "", rest);
    if (folder && *folder && LLVMCreateMemoryBufferWithContentsOfFile(path, &contents, &message))
        contents = NULL;
    LLVMDisposeMessage(message);
    return contents;
}

static LLVMMemoryBufferRef find_libdevice(void) {
    const char *chosen = secure_getenv("WEFT_LIBDEVICE");
    if (chosen && *chosen)
        return read_file(chosen, "");
    const char *toolkits[] = {secure_getenv("CUDA_HOME"),
                              secure_getenv("CUDA_PATH"),
                              "/usr/local/cuda",
                              "/opt/cuda",
                              "/usr/lib/cuda",
                              secure_getenv("CONDA_PREFIX")};
    LLVMMemoryBufferRef contents = NULL;
    for (size_t i = 0; !contents && i < WEFT_COUNT_OF(toolkits); i++)
        contents = read_file(toolkits[i], "/nvvm/libdevice/libdevice.10.bc");
    return contents;
}

/* The name of one that is called and not defined, or NULL. */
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
    LLVMMemoryBufferRef bitcode = find_libdevice();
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
