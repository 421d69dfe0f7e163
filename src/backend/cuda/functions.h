/* The functions of the CUDA driver API that Weft calls, as of version 12.0. Each returns a CUresult. */
#ifndef WEFT_BACKEND_CUDA_FUNCTIONS_H
#define WEFT_BACKEND_CUDA_FUNCTIONS_H

/* Each entry gives the name without `cu`, the version suffix of its symbol, and the parameters. */
#define WEFT_CUDA_FUNCTIONS(X)                                                                              \
    X(Init, , (unsigned))                                                                                   \
    X(DriverGetVersion, , (int *))                                                                          \
    X(GetErrorString, , (CUresult, const char **))                                                          \
    X(DeviceGetCount, , (int *))                                                                            \
    X(DeviceGet, , (CUdevice *, int))                                                                       \
    X(DeviceGetName, , (char *, int, CUdevice))                                                             \
    X(DeviceGetAttribute, , (int *, CUdevice_attribute, CUdevice))                                          \
    X(DeviceTotalMem, _v2, (size_t *, CUdevice))                                                            \
    X(DevicePrimaryCtxRetain, , (CUcontext *, CUdevice))                                                    \
    X(DevicePrimaryCtxRelease, _v2, (CUdevice))                                                             \
    X(CtxPushCurrent, _v2, (CUcontext))                                                                     \
    X(CtxPopCurrent, _v2, (CUcontext *))                                                                    \
    X(StreamCreate, , (CUstream *, unsigned))                                                               \
    X(StreamDestroy, _v2, (CUstream))                                                                       \
    X(StreamQuery, , (CUstream))                                                                            \
    X(EventCreate, , (CUevent *, unsigned))                                                                 \
    X(EventDestroy, _v2, (CUevent))                                                                         \
    X(EventRecord, , (CUevent, CUstream))                                                                   \
    X(EventQuery, , (CUevent))                                                                              \
    X(EventSynchronize, , (CUevent))                                                                        \
    X(MemAlloc, _v2, (CUdeviceptr *, size_t))                                                               \
    X(MemFree, _v2, (CUdeviceptr))                                                                          \
    X(MemHostAlloc, , (void **, size_t, unsigned))                                                          \
    X(MemFreeHost, , (void *))                                                                              \
    X(MemcpyHtoDAsync, _v2, (CUdeviceptr, const void *, size_t, CUstream))                                  \
    X(MemcpyDtoHAsync, _v2, (void *, CUdeviceptr, size_t, CUstream))                                        \
    X(ModuleLoadDataEx, , (CUmodule *, const void *, unsigned, CUjit_option *, void **))                    \
    X(ModuleUnload, , (CUmodule))                                                                           \
    X(ModuleGetFunction, , (CUfunction *, CUmodule, const char *))                                          \
    X(OccupancyMaxPotentialBlockSize, , (int *, int *, CUfunction, CUoccupancyB2DSize, size_t, int))        \
    X(LaunchKernel, ,                                                                                       \
      (CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream, void **, \
       void **))                                                                                            \
    X(GraphCreate, , (CUgraph *, unsigned))                                                                 \
    X(GraphDestroy, , (CUgraph))                                                                            \
    X(GraphAddKernelNode, _v2,                                                                              \
      (CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_KERNEL_NODE_PARAMS *))               \
    X(GraphInstantiateWithFlags, , (CUgraphExec *, CUgraph, unsigned long long))                            \
    X(GraphExecKernelNodeSetParams, _v2, (CUgraphExec, CUgraphNode, const CUDA_KERNEL_NODE_PARAMS *))       \
    X(GraphLaunch, , (CUgraphExec, CUstream))                                                               \
    X(GraphExecDestroy, , (CUgraphExec))

#endif
