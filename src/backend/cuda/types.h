/* The types and constants of the CUDA driver API that Weft uses, declared here so that building needs no
 * toolkit. A test compares them with the toolkit's cuda.h.
 * NOLINTBEGIN(readability-identifier-naming): the names are the API's */
#ifndef WEFT_BACKEND_CUDA_TYPES_H
#define WEFT_BACKEND_CUDA_TYPES_H

#include <stddef.h>

typedef unsigned CUresult, CUdevice_attribute, CUjit_option;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUkern_st *CUkernel;
typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphNode_st *CUgraphNode;
typedef struct CUgraphExec_st *CUgraphExec;
typedef size_t (*CUoccupancyB2DSize)(int);

typedef struct CUDA_KERNEL_NODE_PARAMS {
    CUfunction func;
    unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
    void **kernelParams, **extra;
    CUkernel kern;
    CUcontext ctx;
} CUDA_KERNEL_NODE_PARAMS;

#define WEFT_CUDA_CONSTANTS(X)                                       \
    X(CUDA_SUCCESS, 0)                                               \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                   \
    X(CUDA_ERROR_NOT_READY, 600)                                     \
    X(CU_STREAM_NON_BLOCKING, 1)                                     \
    X(CU_EVENT_BLOCKING_SYNC, 1)                                     \
    X(CU_EVENT_DISABLE_TIMING, 2)                                    \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                  \
    X(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 17)                   \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)              \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)              \
    X(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 87) \
    X(CU_JIT_ERROR_LOG_BUFFER, 5)                                    \
    X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)

#define WEFT_AS_CONSTANT(name, value) name = (value),
enum { WEFT_CUDA_CONSTANTS(WEFT_AS_CONSTANT) };
#undef WEFT_AS_CONSTANT

/* NOLINTEND(readability-identifier-naming) */
#endif
