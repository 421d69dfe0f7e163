# Builds weft-bench and its two small companions. Node writes the jobs at build time, and is not needed to run them.

find_program(WEFT_NODE node REQUIRED)
file(GLOB workloads CONFIGURE_DEPENDS ../workloads/*.js)
add_custom_command(OUTPUT jobs.c
    COMMAND ${WEFT_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/write-jobs.js jobs.c
    DEPENDS write-jobs.js record.js ${workloads})

# This library has the jobs and Weft's column, which the tests use too.
set(job_sources process.c columns/weft.c)
add_library(weft_bench_jobs STATIC ${job_sources} ${CMAKE_CURRENT_BINARY_DIR}/jobs.c)
target_include_directories(weft_bench_jobs PUBLIC .)
target_link_libraries(weft_bench_jobs PUBLIC weft ${CMAKE_DL_LIBS})
if(NOT WEFT_BUILD_BENCH)
    return()
endif()

file(GLOB harness CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c columns/*.c cuda/*.c)
list(REMOVE_ITEM harness ${job_sources})
file(GLOB loops CONFIGURE_DEPENDS loops/*.c)
add_executable(weft-bench ${harness} ${loops} ${CMAKE_CURRENT_BINARY_DIR}/kernels.c)
set_target_properties(weft-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(weft-bench PRIVATE ${PROJECT_SOURCE_DIR}/src) # for the declarations of CUDA's driver
target_compile_options(weft-bench PRIVATE -fopenmp)
target_link_libraries(weft-bench PRIVATE weft_bench_jobs -fopenmp)

add_executable(weft-bench-dot dot/main.c dot/read.c)
add_executable(weft-bench-in-place in_place/main.c in_place/add_scaled.c)
foreach(program weft-bench-dot weft-bench-in-place)
    target_sources(${program} PRIVATE cores.c rounds.c statistics.c)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_compile_options(${program} PRIVATE -fopenmp)
    target_link_libraries(${program} PRIVATE weft_bench_jobs -fopenmp m)
endforeach()

# These flags let the C vectorise as freely as Weft does: it fuses multiplies and adds, sets no errno, raises no
# floating-point traps, and uses the widest vectors. They stop short of -ffast-math, which approximates divisions.
set(WEFT_BENCH_ARCH native CACHE STRING "The -march of the benchmark's C loops")
set(loop_options -O3 -march=${WEFT_BENCH_ARCH} -ffp-contract=fast -fno-math-errno -fno-trapping-math)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND loop_options -mprefer-vector-width=512)
endif()
set_source_files_properties(${loops} dot/read.c in_place/add_scaled.c PROPERTIES COMPILE_OPTIONS "${loop_options}")

find_program(WEFT_ISPC ispc)
if(WEFT_ISPC AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # ISPC writes one object for each instruction set, and one that chooses among them at run time.
    set(objects ispc.o ispc_avx512skx.o ispc_avx2.o)
    add_custom_command(OUTPUT ${objects}
        COMMAND ${WEFT_ISPC} -O3 --pic --wno-perf --target=avx512skx-i32x16,avx2-i32x16
            ${CMAKE_CURRENT_SOURCE_DIR}/loops/compute.ispc -o ispc.o
        DEPENDS loops/compute.ispc loops/call.h)
    target_sources(weft-bench PRIVATE ${objects})
endif()

# Debian's python3-halide is for the system's own Python.
execute_process(COMMAND /usr/bin/python3 -c "import halide" RESULT_VARIABLE lacks_halide ERROR_QUIET)
if(NOT lacks_halide AND WEFT_BENCH_ARCH STREQUAL native)
    set(objects convolution life sweeps large_sweeps filter blur)
    list(TRANSFORM objects REPLACE "(.+)" "halide_\\1.o")
    add_custom_command(OUTPUT ${objects} COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/loops/images.py .
        DEPENDS loops/images.py)
    target_sources(weft-bench PRIVATE ${objects})
endif()

# The driver compiles this PTX for the card, as it does Weft's.
find_program(WEFT_NVCC nvcc PATHS /usr/local/cuda/bin)
set(ptx_files)
if(WEFT_NVCC)
    foreach(topic chains compute memory)
        list(APPEND ptx_files ${topic}.ptx)
        add_custom_command(OUTPUT ${topic}.ptx
            COMMAND ${WEFT_NVCC} --ptx -arch=compute_75 ${CMAKE_CURRENT_SOURCE_DIR}/cuda/${topic}.cu -o ${topic}.ptx
            DEPENDS cuda/${topic}.cu cuda/cell.cuh loops/call.h)
    endforeach()
endif()
add_custom_command(OUTPUT kernels.c
    COMMAND ${WEFT_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/cuda/write-kernels.js kernels.c ${ptx_files}
    DEPENDS cuda/write-kernels.js ${ptx_files})
