/* Tests Weft's declarations of the CUDA driver API against the toolkit's. The two cannot be in one file, so
 * this writes Weft's as static assertions, and has the compiler check those against cuda.h. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "groups.h"

#define CHECK(condition, ...) fprintf(out, "HOLDS(" condition ");\n", __VA_ARGS__)

static void check_functions(FILE *out) {
#define CHECK_FUNCTION(name, suffix, parameters)                    \
    CHECK("IS(__typeof__(cu%s), CUresult %s)", #name, #parameters); \
    CHECK("__builtin_strcmp(SYMBOL(cu%s), \"cu%s\") == 0", #name, #name #suffix);
    WEFT_CUDA_FUNCTIONS(CHECK_FUNCTION)
}

static void check_constants(FILE *out) {
#define CHECK_CONSTANT(name, value) CHECK("%s == %d", #name, name);
    WEFT_CUDA_CONSTANTS(CHECK_CONSTANT)
    DOUBLE_CONSTANTS(CHECK_CONSTANT)
}

/* Each of these is checked against Weft's header as this file is compiled, and against the toolkit's in the
 * test. */
#define CHECK_TYPE(type, meaning)                                       \
    _Static_assert(__builtin_types_compatible_p(type, meaning), #type); \
    CHECK("IS(%s, %s)", #type, #meaning)

static void check_types(FILE *out) {
    CHECK_TYPE(CUresult, unsigned);
    CHECK_TYPE(CUdevice_attribute, unsigned);
    CHECK_TYPE(CUjit_option, unsigned);
    CHECK_TYPE(CUdevice, int);
    CHECK_TYPE(CUdeviceptr, unsigned long long);
    CHECK_TYPE(CUcontext, struct CUctx_st *);
    CHECK_TYPE(CUstream, struct CUstream_st *);
    CHECK_TYPE(CUevent, struct CUevent_st *);
    CHECK_TYPE(CUmodule, struct CUmod_st *);
    CHECK_TYPE(CUfunction, struct CUfunc_st *);
    CHECK_TYPE(CUkernel, struct CUkern_st *);
    CHECK_TYPE(CUgraph, struct CUgraph_st *);
    CHECK_TYPE(CUgraphNode, struct CUgraphNode_st *);
    CHECK_TYPE(CUgraphExec, struct CUgraphExec_st *);
    CHECK_TYPE(CUoccupancyB2DSize, size_t (*)(int));
}

#define CHECK_MEMBER(name, meaning)                                     \
    CHECK_TYPE(__typeof__((CUDA_KERNEL_NODE_PARAMS){0}.name), meaning); \
    CHECK("offsetof(CUDA_KERNEL_NODE_PARAMS, %s) == %zu", #name, offsetof(CUDA_KERNEL_NODE_PARAMS, name))

static void check_struct(FILE *out) {
    CHECK("sizeof(CUDA_KERNEL_NODE_PARAMS) == %zu", sizeof(CUDA_KERNEL_NODE_PARAMS));
    CHECK_MEMBER(func, CUfunction);
    CHECK_MEMBER(gridDimX, unsigned);
    CHECK_MEMBER(gridDimY, unsigned);
    CHECK_MEMBER(gridDimZ, unsigned);
    CHECK_MEMBER(blockDimX, unsigned);
    CHECK_MEMBER(blockDimY, unsigned);
    CHECK_MEMBER(blockDimZ, unsigned);
    CHECK_MEMBER(sharedMemBytes, unsigned);
    CHECK_MEMBER(kernelParams, void **);
    CHECK_MEMBER(extra, void **);
    CHECK_MEMBER(kern, CUkernel);
    CHECK_MEMBER(ctx, CUcontext);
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
    check_functions(out);
    check_constants(out);
    check_types(out);
    check_struct(out);
    assert_int_equal(pclose(out), 0);
}

int run_declaration_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(declarations_are_the_toolkits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
