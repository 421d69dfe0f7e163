/* Defines the macro with which the CUDA C kernels are written. Each is a translation of its workload's kernel,
 * with one thread for each cell. It takes the result and the grid's size, and then the same parameters. */
#include "../loops/call.h"

typedef const float *__restrict__ floats;
typedef const float2 *__restrict__ pairs;

/* Defines a kernel. The body of a function that returns the value of cell (x, y) must follow it. */
#define KERNEL(type, name, parameters, arguments)                                                        \
    static __device__ __forceinline__ type name##_cell(int x, int y, LIST parameters);                   \
    extern "C" __global__ void name(type *__restrict__ result, int width, int height, LIST parameters) { \
        int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;        \
        if (x < width && y < height)                                                                     \
            result[y * width + x] = name##_cell(x, y, LIST arguments);                                   \
    }                                                                                                    \
    static __device__ __forceinline__ type name##_cell(int x, int y, LIST parameters)
#define LIST(...) __VA_ARGS__

static __device__ __forceinline__ int clamp(int index, int last) {
    return min(max(index, 0), last);
}
