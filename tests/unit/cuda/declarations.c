/* Our declarations of the driver API cannot be in one file with the toolkit's. So this writes what ours say
 * as static assertions, and has the compiler hold them against cuda.h. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "groups.h"

#define HOLD(condition, ...) fprintf(out, "HOLDS(" condition ");\n", __VA_ARGS__)

static void hold_functions(FILE *out) {
#define HOLD_FUNCTION(name, suffix, parameters)                    \
    HOLD("IS(__typeof__(cu%s), CUresult %s)", #name, #parameters); \
    HOLD("__builtin_strcmp(SYMBOL(cu%s), \"cu%s\") == 0", #name, #name #suffix);
    WEFT_CUDA_FUNCTIONS(HOLD_FUNCTION)
}

static void hold_constants(FILE *out) {
#define HOLD_CONSTANT(name, value) HOLD("%s == %d", #name, name);
    WEFT_CUDA_CONSTANTS(HOLD_CONSTANT)
    DOUBLE_CONSTANTS(HOLD_CONSTANT)
}

/* Each of these holds for our header as this file is compiled, and for theirs in the test. */
#define HOLD_TYPE(type, meaning)                                        \
    _Static_assert(__builtin_types_compatible_p(type, meaning), #type); \
    HOLD("IS(%s, %s)", #type, #meaning)

static void hold_types(FILE *out) {
    HOLD_TYPE(CUresult, unsigned);
    HOLD_TYPE(CUdevice_attribute, unsigned);
    HOLD_TYPE(CUjit_option, unsigned);
    HOLD_TYPE(CUdevice, int);
    HOLD_TYPE(CUdeviceptr, unsigned long long);
    HOLD_TYPE(CUcontext, struct CUctx_st *);
    HOLD_TYPE(CUstream, struct CUstream_st *);
    HOLD_TYPE(CUevent, struct CUevent_st *);
    HOLD_TYPE(CUmodule, struct CUmod_st *);
    HOLD_TYPE(CUfunction, struct CUfunc_st *);
    HOLD_TYPE(CUkernel, struct CUkern_st *);
    HOLD_TYPE(CUgraph, struct CUgraph_st *);
    HOLD_TYPE(CUgraphNode, struct CUgraphNode_st *);
    HOLD_TYPE(CUgraphExec, struct CUgraphExec_st *);
    HOLD_TYPE(CUoccupancyB2DSize, size_t (*)(int));
}

#define HOLD_MEMBER(name, meaning)                                     \
    HOLD_TYPE(__typeof__((CUDA_KERNEL_NODE_PARAMS){0}.name), meaning); \
    HOLD("offsetof(CUDA_KERNEL_NODE_PARAMS, %s) == %zu", #name, offsetof(CUDA_KERNEL_NODE_PARAMS, name))

static void hold_struct(FILE *out) {
    HOLD("sizeof(CUDA_KERNEL_NODE_PARAMS) == %zu", sizeof(CUDA_KERNEL_NODE_PARAMS));
    HOLD_MEMBER(func, CUfunction);
    HOLD_MEMBER(gridDimX, unsigned);
    HOLD_MEMBER(gridDimY, unsigned);
    HOLD_MEMBER(gridDimZ, unsigned);
    HOLD_MEMBER(blockDimX, unsigned);
    HOLD_MEMBER(blockDimY, unsigned);
    HOLD_MEMBER(blockDimZ, unsigned);
    HOLD_MEMBER(sharedMemBytes, unsigned);
    HOLD_MEMBER(kernelParams, void **);
    HOLD_MEMBER(extra, void **);
    HOLD_MEMBER(kern, CUkernel);
    HOLD_MEMBER(ctx, CUcontext);
}

TEST(declarations_are_the_toolkits) {
    if (access(CUDA_HEADER, R_OK) != 0) {
        print_message("Skipped: the CUDA toolkit's cuda.h was not found\n");
        skip();
    }
    signal(SIGPIPE, SIG_IGN);
    FILE *out = popen("'" C_COMPILER "' -fsyntax-only -x c -", "w");
    if (!out) {
        fail_msg("The compiler did not start");
        return;
    }
    fputs("#include <stddef.h>\n"
          "#include \"" CUDA_HEADER "\"\n"
          "#define IS __builtin_types_compatible_p\n"
          "#define TEXT(...) #__VA_ARGS__\n"
          "#define SYMBOL(name) TEXT(name)\n"
          "#define HOLDS(...) _Static_assert(__VA_ARGS__, #__VA_ARGS__)\n",
          out);
    hold_functions(out);
    hold_constants(out);
    hold_types(out);
    hold_struct(out);
    assert_int_equal(pclose(out), 0);
}

int run_declaration_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(declarations_are_the_toolkits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
