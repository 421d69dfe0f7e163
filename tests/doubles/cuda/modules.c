/* Loads modules and checks launches, in the double of the CUDA driver. A module has one kernel, and doubles
 * as that kernel's handle. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ptx.h"

struct CUmod_st {
    object base;
    ptx_program program;
};

static ptx_program *program_of(CUfunction function) {
    return &((CUmodule)function)->program;
}

/* Appends a module's text and a NUL to the file that CUDA_DOUBLE_KEEP_PTX names, for ptxas to check. */
static void keep_text(const char *text) {
    static const char *mode = "w";
    const char *path = getenv("CUDA_DOUBLE_KEEP_PTX");
    if (!path)
        return;
    FILE *file = fopen(path, mode);
    mode = "a";
    if (!file || fwrite(text, strlen(text) + 1, 1, file) != 1 || fclose(file) != 0)
        abort();
}

/* CUDA 12.4 has PTX 8.4. From 12.6 to 12.9 it is one behind. */
static int newest_ptx_version(int driver_version) {
    int major = driver_version / 1000, minor = driver_version % 1000 / 10;
    return (major - 4) * 10 + minor - (major == 12 && minor >= 6);
}

static CUresult load(const char *text, ptx_program *program) {
    char fault[200];
    int capability = pretended.cards[current_context()->card].capability;
    REQUIRE(parse_ptx(text, current_context(), program, fault, sizeof fault), CUDA_ERROR_INVALID_PTX, "%s",
            fault);
    REQUIRE(program->version <= newest_ptx_version(pretended.driver_version), CUDA_ERROR_INVALID_PTX,
            "PTX version %d is too new for the driver", program->version);
    REQUIRE(program->target <= capability, CUDA_ERROR_INVALID_PTX, "PTX for sm_%d on a card with sm_%d",
            program->target, capability);
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *text, unsigned count,
                            CUjit_option *options, // NOLINT(readability-non-const-parameter)
                            void **values) {
    ENTER_TO_FREE(ModuleLoadDataEx, CONTEXT);
    char *log = NULL;
    size_t log_bytes = 0;
    for (unsigned i = 0; i < count; i++) {
        if (options[i] == CU_JIT_ERROR_LOG_BUFFER)
            log = values[i];
        else if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
            log_bytes = (uintptr_t)values[i];
        else
            return misuse(CUDA_ERROR_INVALID_VALUE, "unknown option %u for a module", options[i]);
    }
    if (status == CUDA_ERROR_INVALID_PTX && log)
        snprintf(log, log_bytes, "ptxas fatal: the test asked for this");
    if (status != CUDA_SUCCESS)
        return status;
    keep_text(text);
    ptx_program program;
    CUresult loaded = load(text, &program);
    if (loaded != CUDA_SUCCESS) {
        release_ptx(&program);
        return loaded;
    }
    *module = create_object(MODULE, sizeof **module);
    (*module)->program = program;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    ENTER_TO_FREE(ModuleUnload, CONTEXT);
    REQUIRE_USABLE(module, MODULE);
    REQUIRE(status != CUDA_SUCCESS || !is_queued((CUfunction)module), CUDA_ERROR_INVALID_VALUE,
            "a module is unloaded while its kernel is queued");
    if (is_queued((CUfunction)module))
        drain_context(current_context());
    release_ptx(&module->program);
    destroy_object(module);
    return status;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    ENTER(ModuleGetFunction, CONTEXT);
    REQUIRE_USABLE(module, MODULE);
    REQUIRE(strcmp(module->program.entry_name, name) == 0, CUDA_ERROR_NOT_FOUND, "no kernel '%s'", name);
    *function = (CUfunction)module;
    return CUDA_SUCCESS;
}

static unsigned most_threads(CUfunction function) {
    unsigned declared = program_of(function)->most_threads;
    return declared && declared < pretended.most_block_threads ? declared : pretended.most_block_threads;
}

CUresult cuOccupancyMaxPotentialBlockSize(int *least_blocks, int *threads, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int limit) {
    ENTER(OccupancyMaxPotentialBlockSize, CONTEXT);
    REQUIRE_USABLE(function, MODULE);
    REQUIRE(!shared_bytes_for && !shared_bytes && limit >= 0, CUDA_ERROR_INVALID_VALUE,
            "bad occupancy query");
    *threads = (int)most_threads(function);
    if (limit && limit < *threads)
        *threads = limit;
    *least_blocks = pretended.cards[current_context()->card].multiprocessors * (1024 / *threads);
    return CUDA_SUCCESS;
}

static CUresult check_geometry(const launch *described) {
    static const unsigned most_grid[] = {INT32_MAX, 65535, 65535}, most_block[] = {1024, 1024, 64};
    const unsigned *grid = described->grid, *block = described->block;
    for (int axis = 0; axis < 3; axis++)
        REQUIRE(grid[axis] - 1 < most_grid[axis] && block[axis] - 1 < most_block[axis],
                CUDA_ERROR_INVALID_VALUE, "%u blocks of %u threads along %c", grid[axis], block[axis],
                "xyz"[axis]);
    unsigned threads = block[0] * block[1] * block[2];
    REQUIRE(threads <= 1024 && threads <= most_threads(described->function),
            CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "%u threads in a block are too many for the kernel", threads);
    return CUDA_SUCCESS;
}

CUresult describe_launch(const CUDA_KERNEL_NODE_PARAMS *given, launch *described) {
    REQUIRE_USABLE(given->func, MODULE);
    REQUIRE(!given->sharedMemBytes && !given->extra && !given->kern, CUDA_ERROR_INVALID_VALUE,
            "the double has no shared memory, packed parameters or libraries");
    *described = (launch){.function = given->func,
                          .grid = {given->gridDimX, given->gridDimY, given->gridDimZ},
                          .block = {given->blockDimX, given->blockDimY, given->blockDimZ}};
    const ptx_program *program = program_of(given->func);
    const ptx_function *entry = &program->functions[program->entry];
    unsigned char *next = described->parameters;
    for (uint32_t i = 0; i < entry->parameter_count; i++) {
        size_t bytes = program->variables[entry->first_variable + i].bytes;
        next = mempcpy(next, given->kernelParams[i], bytes);
    }
    return check_geometry(described);
}

CUresult cuLaunchKernel(CUfunction function, // NOLINT(readability-function-size): the API's parameters
                        unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
                        unsigned block_z, unsigned shared_bytes, CUstream stream, void **parameters,
                        void **extra) {
    ENTER(LaunchKernel, CONTEXT);
    CUDA_KERNEL_NODE_PARAMS given = {function, grid_x,       grid_y,     grid_z, block_x, block_y,
                                     block_z,  shared_bytes, parameters, extra,  NULL,    NULL};
    launch described;
    CUresult checked = describe_launch(&given, &described);
    return checked == CUDA_SUCCESS ? queue_launch(stream, &described) : checked;
}

CUresult run_launch(const launch *described) {
    ptx_program *program = program_of(described->function);
    counted.kernels_run[program->context->card]++;
    memcpy(counted.grid, described->grid, sizeof counted.grid);
    memcpy(counted.block, described->block, sizeof counted.block);
    return execute_ptx(program, described);
}
