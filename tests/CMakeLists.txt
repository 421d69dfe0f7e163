# Each NAME_test.c in unit/ or api-c/ is a program, together with the C files in the folder NAME beside it.

find_library(WEFT_CMOCKA cmocka REQUIRED)
find_library(WEFT_CJSON cjson REQUIRED)

# These need no device, which spares them the slow link with LLVM.
set(core_tests cores front ir lir)

file(GLOB test_mains CONFIGURE_DEPENDS unit/*_test.c api-c/*_test.c)
foreach(main IN LISTS test_mains)
    string(REGEX REPLACE ".*/(.+)_test\\.c$" "\\1" name ${main})
    get_filename_component(folder ${main} DIRECTORY)
    file(GLOB parts CONFIGURE_DEPENDS ${folder}/${name}/*.c)
    add_executable(${name}_test ${main} ${parts})
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
    if(name IN_LIST core_tests)
        target_link_libraries(${name}_test PRIVATE weft_core ${WEFT_CMOCKA})
    else()
        target_link_libraries(${name}_test PRIVATE weft Threads::Threads ${WEFT_CMOCKA})
    endif()
    if(NOT name STREQUAL cases)
        add_test(NAME ${name} COMMAND ${name}_test)
    endif()
endforeach()

target_link_libraries(cases_test PRIVATE ${WEFT_CJSON})

target_sources(cache_test PRIVATE api-c/api/support.c)
target_link_libraries(cache_test PRIVATE weft_llvm)
target_link_options(cache_test PRIVATE LINKER:--wrap=weft_jit_emit,--wrap=geteuid)

# The double of NVIDIA's driver. A test that has `with_cuda_double` in its environment finds it in place of any other.
file(GLOB double_sources CONFIGURE_DEPENDS doubles/cuda/*.c)
add_library(cuda_double SHARED ${double_sources} doubles/clock.c)
target_include_directories(cuda_double PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cuda_double PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)
set_target_properties(cuda_double PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY cuda-double)
set(with_cuda_double LD_LIBRARY_PATH=$<TARGET_FILE_DIR:cuda_double>)

# The double of the GL driver, which passes its work on to the machine's own libEGL.
find_library(WEFT_REAL_EGL libEGL.so.1 REQUIRED)
file(GLOB double_sources CONFIGURE_DEPENDS doubles/gl/*.c)
add_library(gl_double SHARED ${double_sources} doubles/clock.c)
target_include_directories(gl_double PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(gl_double PRIVATE REAL_EGL="${WEFT_REAL_EGL}")
target_link_libraries(gl_double PRIVATE ${CMAKE_DL_LIBS} m)
set_target_properties(gl_double PROPERTIES OUTPUT_NAME EGL SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY gl-double)

# The toolkit is only for checking against. A test that lacks its part is skipped.
find_program(WEFT_PTXAS ptxas HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
find_file(WEFT_CUDA_HEADER cuda.h HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda PATH_SUFFIXES include)

# These have the double loaded from the start, and so can control it.
foreach(name collectives cuda memory threads)
    target_link_libraries(${name}_test PRIVATE cuda_double)
endforeach()

target_sources(collectives_test PRIVATE api-c/api/support.c)
target_link_options(collectives_test PRIVATE
                    LINKER:--wrap=weft_shared_state_create,--wrap=weft_program_acquire,--wrap=weft_task_submit)
# The program calls nothing in the double, so the linker must be told to keep it.
target_link_options(collectives_test PRIVATE LINKER:--no-as-needed)

target_sources(cuda_test PRIVATE api-c/api/support.c)
set_property(SOURCE unit/cuda/declarations.c PROPERTY COMPILE_DEFINITIONS
             CUDA_HEADER="${WEFT_CUDA_HEADER}" C_COMPILER="${CMAKE_C_COMPILER}")

target_sources(gl_test PRIVATE api-c/api/support.c)
target_link_libraries(gl_test PRIVATE gl_double)

target_sources(memory_test PRIVATE api-c/api/support.c)
foreach(wrapped allocate allocate_bulk duplicate free start_thread job_allocate job_grow job_copy job_copy_text)
    target_link_options(memory_test PRIVATE LINKER:--wrap=weft_${wrapped})
endforeach()

# The code that threads share is compiled again for TSan, and takes the place of the archive's. The compiler, whose
# state is all in its job, is not: -DWEFT_SANITIZE=thread covers that too.
target_sources(threads_test PRIVATE api-c/api/support.c)
if(NOT WEFT_SANITIZE)
    weft_sources(shared_by_threads base os/posix runtime backend/interp)
    set(gl_host compile.c context.c draw.c egl.c gl.c launch.c texture.c thread.c transfer.c)
    list(TRANSFORM gl_host PREPEND ../src/backend/gl/)
    set(cpu_host cpu.c launch.c partition.c pool.c shares.c ../llvm/object.c ../llvm/tiers.c)
    list(TRANSFORM cpu_host PREPEND ../src/backend/cpu/)
    set(cuda_host context.c cuda.c launch.c open.c pool.c queue.c replay.c transfer.c)
    list(TRANSFORM cuda_host PREPEND ../src/backend/cuda/)
    add_library(weft_tsan OBJECT ${shared_by_threads} ${gl_host} ${cpu_host} ${cuda_host})
    target_link_libraries(weft_tsan PRIVATE weft_core weft_llvm)
    target_compile_options(weft_tsan PUBLIC -fsanitize=thread -O1 -g1)
    target_link_options(weft_tsan PUBLIC -fsanitize=thread)
    # Else clang-tidy would check these files twice.
    set_target_properties(weft_tsan PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_link_libraries(threads_test PRIVATE weft_tsan)
endif()

# Runs the kernel cases as the test `name`, with any further arguments added to the environment. CTest starts the tests
# that cost most first; the unit is about a second.
function(weft_add_cases name)
    add_test(NAME ${name} COMMAND cases_test ${CMAKE_CURRENT_SOURCE_DIR}/cases)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${ARGN}" SKIP_RETURN_CODE 77 COST 15)
endfunction()

# Few cases are large enough to be shared out, so a thread count gets a run of its own only where there is no other.
weft_add_cases(cases)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    weft_add_cases(cases-sse-5-threads WEFT_CPU=x86-64-v2 WEFT_THREADS=5)
    weft_add_cases(cases-avx2-1-thread WEFT_CPU=x86-64-v3 WEFT_THREADS=1 WEFT_DISABLE=drafts)
else()
    weft_add_cases(cases-5-threads WEFT_THREADS=5)
    weft_add_cases(cases-1-thread WEFT_THREADS=1 WEFT_DISABLE=drafts)
endif()

add_test(NAME api-gl COMMAND api_test gl)
add_test(NAME cases-gl COMMAND cases_test --device gl ${CMAKE_CURRENT_SOURCE_DIR}/cases)
set_tests_properties(api-gl cases-gl PROPERTIES COST 30)

# The least GL takes the other side of the backend's choices: how arrays are stored and read, and how floats divide.
# The time is nearly all the driver's, and the runs above leave the sanitizers little more to see.
if(NOT WEFT_SANITIZE)
    add_test(NAME api-gl-minimal COMMAND api_test gl)
    set_tests_properties(api-gl-minimal PROPERTIES ENVIRONMENT WEFT_GL=minimal COST 15)
    foreach(topic arithmetic indexing vectors)
        set(name ${topic}-gl-minimal)
        add_test(NAME ${name} COMMAND cases_test --device gl ${CMAKE_CURRENT_SOURCE_DIR}/cases ${topic}/)
        set_tests_properties(${name} PROPERTIES ENVIRONMENT WEFT_GL=minimal)
    endforeach()
endif()

add_test(NAME api-cuda-double COMMAND api_test cuda)
set_tests_properties(api-cuda-double PROPERTIES ENVIRONMENT ${with_cuda_double})

# Runs the kernel cases on the double of a card, with one kind of shapes, and then has ptxas assemble what it was given.
function(weft_add_cuda_cases capability shapes)
    set(name cases-cuda-double-sm${capability})
    set(kept ${CMAKE_CURRENT_BINARY_DIR}/${name}.modules)
    add_test(NAME ${name} COMMAND cases_test --device cuda --shapes ${shapes} ${CMAKE_CURRENT_SOURCE_DIR}/cases)
    set_tests_properties(${name} PROPERTIES FIXTURES_SETUP ${name} COST 15 ENVIRONMENT
                         "${with_cuda_double};CUDA_DOUBLE_CAPABILITY=${capability};CUDA_DOUBLE_KEEP_PTX=${kept}")
    if(WEFT_BUILD_ADDON AND NOT WEFT_SANITIZE)
        add_test(NAME ptxas-sm${capability}
                 COMMAND ${WEFT_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/doubles/cuda/assemble.js ${WEFT_PTXAS} ${kept})
        set_tests_properties(ptxas-sm${capability} PROPERTIES FIXTURES_REQUIRED ${name} SKIP_RETURN_CODE 77)
    endif()
endfunction()

weft_add_cuda_cases(90 dynamic)
if(NOT WEFT_SANITIZE)
    weft_add_cuda_cases(75 fixed)
endif()

if(WEFT_BUILD_EXAMPLES)
    add_test(NAME diffusion COMMAND diffusion)
    set_tests_properties(diffusion PROPERTIES PASS_REGULAR_EXPRESSION "^1 8 28 56 70 56 28 8 1\n$")
endif()
if(WEFT_BUILD_ADDON AND NOT WEFT_SANITIZE MATCHES thread)
    include(../cmake/node-tests.cmake)
endif()

# Tests neither fill the user's cache of compiled code nor depend on it.
get_property(all_tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${all_tests} APPEND PROPERTY ENVIRONMENT WEFT_CACHE=off)
