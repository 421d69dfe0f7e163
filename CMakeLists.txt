cmake_minimum_required(VERSION 3.20)
project(weft VERSION 2.25.0 LANGUAGES C)

option(WEFT_WERROR "Treat compiler warnings as errors" OFF)
option(WEFT_BUILD_ADDON "Build the Node addon, weft.node" ON)
option(WEFT_BUILD_EXAMPLES "Build the C examples" ON)
option(WEFT_BUILD_TESTS "Build the C tests, which need cmocka and cJSON" ON)
option(WEFT_BUILD_BENCH "Build the native benchmark, which needs Node and OpenMP" OFF)
option(WEFT_BUILD_GPU_CHECK "Build for `make gpu-check`, whose programs share one copy of the engine" OFF)
option(WEFT_BUILD_FUZZER "Build the libFuzzer target, which needs Clang" OFF)
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

include(cmake/flags.cmake)
include(cmake/glsl.cmake)
include(cmake/llvm.cmake)
find_package(Threads REQUIRED)

# The C files in the given folders of src/.
function(weft_sources variable)
    list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# The compiler and the interpreter, which need only libc.
weft_sources(core_sources base front ir lower passes backend/interp backend/js)
add_library(weft_core STATIC ${core_sources})
target_include_directories(weft_core PUBLIC include src)
target_link_libraries(weft_core PUBLIC m)
# For the vectoriser.
set_property(SOURCE src/ir/numbers.c PROPERTY COMPILE_OPTIONS -O3)

# The whole engine in one archive. Its users see weft.h and nothing else.
weft_sources(engine_sources backend/llvm backend/cpu backend/cuda backend/gl runtime)
if(WEFT_BUILD_GPU_CHECK)
    add_library(weft SHARED)
    target_link_options(weft PRIVATE LINKER:--exclude-libs,ALL) # else our LLVM would clash with Mesa's
    target_link_libraries(weft INTERFACE weft_core) # the tests call a few functions that are not exported
    set(CMAKE_SKIP_RPATH ON)
else()
    add_library(weft STATIC)
endif()
target_sources(weft PRIVATE ${engine_sources} $<TARGET_OBJECTS:weft_core>)
target_include_directories(weft PUBLIC include PRIVATE src ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(weft PRIVATE weft_llvm Threads::Threads ${CMAKE_DL_LIBS} PUBLIC m)
set_property(SOURCE src/backend/cpu/jit.c PROPERTY COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")

if(WEFT_BUILD_ADDON)
    add_subdirectory(bindings/node)
endif()
if(WEFT_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(WEFT_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
# The test for spills compiles the benchmark's jobs, which Node writes. It would show the sanitizers nothing new.
if(WEFT_BUILD_TESTS AND WEFT_BUILD_ADDON AND NOT WEFT_SANITIZE)
    add_subdirectory(tests/spills)
endif()
if(WEFT_BUILD_BENCH OR TARGET spills_test)
    add_subdirectory(bench/native)
endif()
if(WEFT_BUILD_FUZZER)
    add_subdirectory(tests/fuzz/source)
endif()
