# The engine as WebAssembly. This is a project of its own, since it has another compiler: see scripts/build-web.
cmake_minimum_required(VERSION 3.20)
project(weft_web LANGUAGES C)

option(WEFT_WERROR "Treat compiler warnings as errors" OFF)
get_filename_component(root ../.. ABSOLUTE)

include(${root}/cmake/language.cmake)
include(${root}/cmake/glsl.cmake)

# The one header is all of xxHash. It is copied, since the system's other headers are for another processor.
find_file(WEFT_XXHASH xxhash.h REQUIRED NO_CMAKE_FIND_ROOT_PATH PATHS /usr/include /usr/local/include)
configure_file(${WEFT_XXHASH} generated/xxhash.h COPYONLY)

set(folders base os/wasm front ir lower passes lir math backend/interp backend/js backend/simd backend/wasm backend/cpu
    backend/shader backend/gl backend/webgpu runtime web)
list(TRANSFORM folders REPLACE "(.+)" "${root}/src/\\1/*.c")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders})
# src/web/ has what takes the place of these.
list(FILTER sources EXCLUDE REGEX "/src/(base/escape|backend/cpu/pool|backend/gl/(egl|thread)|runtime/(api/device_open|device/devices|exec/queue))\\.c$")

add_executable(weft glue.c ${root}/src/os/environment.c ${sources})
set_target_properties(weft PROPERTIES SUFFIX .wasm)
target_include_directories(weft PRIVATE ${root}/include ${root}/src)
target_include_directories(weft SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(weft PRIVATE NDEBUG XXH_NO_INLINE_HINTS XXH_FORCE_MEMORY_ACCESS=1)
target_compile_options(weft PRIVATE -Oz -flto -mbulk-memory -mnontrapping-fptoint -msign-ext -matomics)

# The rest is compiled for size. These run at every call, or once for each element.
set(hot backend/cpu/launch.c backend/cpu/scatter.c backend/cpu/partition.c ir/array.c ir/numbers.c
    runtime/api/kernel_run.c runtime/exec/launch.c runtime/kernel/bind.c runtime/kernel/patch_call.c
    runtime/kernel/offload.c)
list(TRANSFORM hot PREPEND ${root}/src/)
set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS -O2)
# After -Oz, Emscripten inlines nothing unless it is told to.
set_source_files_properties(${root}/src/backend/cpu/compaction.c ${root}/src/backend/cpu/prefix_sums.c
    PROPERTIES COMPILE_OPTIONS "-O2;-msimd128;-finline-functions")

# None of Emscripten's JavaScript is used. The stack is as large as a Linux program's, and lies below the data so that
# running past it traps. Workers share the memory, but never call the parts of the C library that would need locks.
target_link_options(weft PRIVATE -Oz -flto -mbulk-memory -mnontrapping-fptoint -msign-ext --no-entry
    -sSTANDALONE_WASM -sWASM_BIGINT -sALLOW_MEMORY_GROWTH -sSUPPORT_LONGJMP=0 -sERROR_ON_UNDEFINED_SYMBOLS=0
    -sWARN_ON_UNDEFINED_SYMBOLS=0 -sTOTAL_STACK=8MB -Wl,--stack-first
    -Wl,--import-memory,--shared-memory,--no-check-features -sALLOW_TABLE_GROWTH
    -sBINARYEN_EXTRA_PASSES=--flatten,--rereloop,-Oz,-Oz
    -sEXPORTED_FUNCTIONS=@${CMAKE_CURRENT_SOURCE_DIR}/exports.txt)
set_property(TARGET weft PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.txt)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS ${root}/js/*js)
find_program(WEFT_NODE node REQUIRED NO_CMAKE_FIND_ROOT_PATH)
add_custom_command(OUTPUT ${root}/dist/weft.js
    COMMAND ${WEFT_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/bundle.js $<TARGET_FILE:weft>
    DEPENDS weft bundle.js ${scripts} ${root}/package.json ${root}/package-lock.json VERBATIM)
add_custom_target(bundles ALL DEPENDS ${root}/dist/weft.js)
