/* Tests the double of the CUDA driver itself: that it follows PTX where that differs from C, and that it
 * catches faults. */
#include <stdio.h>
#include <string.h>

#include "groups.h"

static CUstream stream;
static CUdeviceptr cell;
static uint32_t *pinned;

static int set_up(__attribute__((unused)) void **state) {
    CUcontext context = NULL;
    pretended.survives_misuse = true;
    return cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxPushCurrent_v2(context) ||
           cuStreamCreate(&stream, 0) || cuMemAlloc_v2(&cell, 8) || cuMemHostAlloc((void **)&pinned, 8, 0);
}

/* Loads a kernel that runs `body` and then stores %r0 at %rd0. */
static CUresult load(const char *body, CUmodule *module, CUfunction *function) {
    char text[640];
    snprintf(text, sizeof text,
             ".version 8.0 .target sm_75 .address_size 64 .entry kernel(.param .u64 out) .maxntid 64, 1, 1 {"
             ".local .align 4 .b8 depot[8]; .reg .pred %%p; .reg .b32 %%r<2>; .reg .b64 %%rd<2>;"
             "ld.param.u64 %%rd0, [out]; %s; st.global.u32 [%%rd0], %%r0; ret; }",
             body);
    CUresult status = cuModuleLoadDataEx(module, text, 0, NULL, NULL);
    return status ? status : cuModuleGetFunction(function, *module, "kernel");
}

static CUresult launch(CUfunction function, unsigned height, unsigned threads) {
    return cuLaunchKernel(function, 1, height, 1, threads, 1, 1, 0, stream, (void *[]){&cell}, NULL);
}

static CUresult wait_for(CUstream waited) {
    CUevent event = NULL;
    CUresult status = cuEventCreate(&event, 0);
    status = status ? status : cuEventRecord(event, waited);
    status = status ? status : cuEventSynchronize(event);
    if (event)
        cuEventDestroy_v2(event);
    return status;
}

static bool runs(const char *body) {
    CUmodule module = NULL;
    CUfunction function = NULL;
    forget_counts();
    bool has_run = !load(body, &module, &function) && !launch(function, 1, 1) &&
                   !cuMemcpyDtoHAsync_v2(pinned, cell, 4, stream) && !wait_for(stream);
    revive_contexts();
    if (module)
        cuModuleUnload(module);
    return has_run;
}

static void assert_misuse(bool has_failed, const char *words) {
    if (!has_failed || !strstr(counted.misuse, words))
        fail_msg("Expected a misuse with '%s', and got '%s'", words, counted.misuse);
}

TEST(instructions_mean_what_the_isa_says) {
    static const struct {
        const char *body;
        uint32_t answer;
    } facts[] = {
        {"mul.rn.f32 %r0, 0f00800000, 0f3F000000", 0x00400000},
        {"mul.rn.ftz.f32 %r0, 0f80800000, 0f3F000000", 0x80000000},
        {"setp.eq.ftz.f32 %p, 0f00000001, 0f00000000; selp.u32 %r0, 1, 0, %p", 1},
        {"setp.ne.f32 %p, 0f7FC00000, 0f00000000; selp.u32 %r0, 1, 0, %p", 0},
        {"add.rp.f32 %r0, 0f3F800000, 0f00800000", 0x3f800001},
        {"add.rz.f32 %r0, 0f3F800000, 0f80800000", 0x3f7fffff},
        {"fma.rn.f32 %r0, 0f3F800001, 0f3F800001, 0fBF800002", 0x28800000},
        {"div.rn.f32 %r0, 0f3F800000, 0f40400000", 0x3eaaaaab},
        {"div.approx.f32 %r0, 0f3F800000, 0f40400000", 0x3eaaaaaa},
        {"sub.rn.f32 %r0, 0f7F800000, 0f7F800000", 0x7fffffff},
        {"min.f32 %r0, 0f7FC00000, 0f3F800000", 0x3f800000},
        {"min.f32 %r0, 0f00000000, 0f80000000", 0x80000000},
        {"cvt.rzi.s32.f32 %r0, 0f7F000000", 0x7fffffff},
        {"cvt.rzi.u32.f32 %r0, 0fBF800000", 0},
        {"cvt.rzi.s32.f32 %r0, 0f7FC00000", 0},
        {"cvt.rzi.s32.f64 %r0, 0d7FF8000000000000", 0x80000000},
        {"cvt.rni.s32.f32 %r0, 0f40200000", 2},
        {"cvt.rn.f32.u64 %r0, 0x1000001000000001", 0x5d800001},
        {"mov.u32 %r1, 384; cvt.s32.s8 %r0, %r1", 0xffffff80},
        {"shl.b32 %r0, 1, 32", 0},
        {"shr.s32 %r0, -8, 64", 0xffffffff},
        {"bfe.s32 %r0, 0x80000000, 28, 8", 0xfffffff8},
        {"mul.hi.s32 %r0, -2, 3", 0xffffffff},
        {"rem.s32 %r0, -7, 3", 0xffffffff},
        {"sub.cc.u32 %r1, 0, 1; subc.u32 %r0, 5, 1", 3},
        {"and.b32 %r0, %r1, 0", 0},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (!runs(facts[i].body) || *pinned != facts[i].answer)
            fail_msg("%s gives %#x. %s", facts[i].body, *pinned, counted.misuse);
}

TEST(faulty_kernels_are_caught) {
    static const char *const faults[][2] = {
        {"add.f32 %r0, 0f3F800000, 0f3F800000", "contract"},
        {"frob.u32 %r0, 1", "not an instruction"},
        {"add.s32 %r0, %rd0, 1", "wrong width"},
        {"add.s32 %r0, %r1, 1", "undefined value is stored"},
        {"div.s32 %r0, 1, 0", "undefined value is stored"},
        {"ld.local.u32 %r0, [depot+4]", "undefined value is stored"},
        {"@%p ret", "branch"},
        {"ld.global.u32 %r0, [%rd1]", "address is undefined"},
        {"ld.global.u32 %r0, [%rd0+8]", "outside any allocation"},
        {"ld.global.u32 %r0, [%rd0+-4]", "outside any allocation"},
        {"ld.global.u32 %r0, [%rd0+2]", "misaligned"},
        {"ld.global.nc.u32 %r0, [%rd0]", "ld.global.nc"},
        {"st.local.u32 [depot+8], 1", "outside any variable"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_misuse(!runs(faults[i][0]), faults[i][1]);
}

TEST(work_waits_for_a_synchronise) {
    pinned[0] = 1;
    pinned[1] = 0;
    assert_false(cuMemcpyHtoDAsync_v2(cell, pinned, 4, stream));
    assert_false(cuMemcpyDtoHAsync_v2(pinned + 1, cell, 4, stream));
    pinned[0] = 2;
    assert_int_equal(pinned[1], 0);
    assert_false(wait_for(stream));
    assert_int_equal(pinned[1], 2);
}

TEST(faulty_calls_are_caught) {
    CUmodule module = NULL;
    CUfunction function = NULL;
    uint32_t pageable = 0;
    assert_false(load("mov.u32 %r0, 1", &module, &function));
    assert_misuse(launch(function, 65536, 1), "along y");
    assert_misuse(launch(function, 1, 65), "too many");
    assert_misuse(cuMemcpyHtoDAsync_v2(cell, &pageable, 4, stream), "pageable");
    assert_misuse(cuMemcpyHtoDAsync_v2(cell + 4, pinned, 8, stream), "not in an allocation");
    assert_misuse(wait_for(NULL), "no such STREAM");
    assert_false(launch(function, 1, 1));
    assert_misuse(cuModuleUnload(module), "queued");
    assert_false(cuCtxPopCurrent_v2(NULL));
    assert_misuse(wait_for(stream), "no current context");
}

int run_double_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_mean_what_the_isa_says),
        cmocka_unit_test(faulty_kernels_are_caught),
        cmocka_unit_test(work_waits_for_a_synchronise),
        cmocka_unit_test(faulty_calls_are_caught),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
