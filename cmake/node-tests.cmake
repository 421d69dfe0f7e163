# Each Node test file is a test of CTest's, such as api-js/textures, so that one schedule keeps every core busy.

set(node_environment WEFT_ADDON=$<TARGET_FILE:weft_addon>)
if(WEFT_SANITIZE MATCHES address)
    # Node is not built with ASan, whose runtime must be the first library in the process. A smaller quarantine lets
    # tests see that memory stays flat. GCC 12's guess at the size of a loaded library's thread-local memory can crash
    # the leak check.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                    OUTPUT_VARIABLE asan_runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    list(APPEND node_environment LD_PRELOAD=${asan_runtime} ASAN_OPTIONS=quarantine_size_mb=16:intercept_tls_get_addr=0
         LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_LIST_DIR}/node-leaks.txt:print_suppressions=0)
endif()

# Runs tests/FILE.test.js as the test `name`, with any further arguments added to the environment.
function(weft_add_node_test name file)
    add_test(NAME ${name} COMMAND ${WEFT_NODE} --test-reporter=spec tests/${file}.test.js
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${node_environment};${ARGN}" LABELS node)
endfunction()

file(GLOB node_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} api-js/*.test.js codegen/math/*.test.js)
foreach(file IN LISTS node_tests)
    string(REPLACE .test.js "" name ${file})
    weft_add_node_test(${name} ${name})
endforeach()

# These have dist/ under test, and not this build.
if(NOT WEFT_SANITIZE)
    foreach(topic api assert cases page playground)
        weft_add_node_test(browser/${topic} browser/${topic})
    endforeach()
    set_tests_properties(browser/api browser/cases browser/playground PROPERTIES COST 70)

    # The rest need the addon or GL, or do not depend on the engine.
    list(FILTER node_tests EXCLUDE REGEX
         "/(addon|cuda|dev-cases|examples|generated|gl.*|memory|native-functions|tools|typings|webassembly|without-.*)\\.test")
    foreach(file IN LISTS node_tests)
        string(REPLACE .test.js "" name ${file})
        weft_add_node_test(${name}-without-addon ${name} WEFT_ADDON=off)
    endforeach()
endif()

if(WEFT_BUILD_CLI)
    foreach(topic files numbers usage)
        weft_add_node_test(command/${topic} command/${topic} WEFT_COMMAND=$<TARGET_FILE:weft_command>)
    endforeach()
endif()

# The API's tests again with GL as the default device, and those that depend on how textures are stored once more with
# only what OpenGL ES 3.0 promises.
foreach(topic arguments async brain combine constants export gpu graphical json maps pipeline pipeline-calls results
              repeated-calls settings source textures)
    weft_add_node_test(api-js/${topic}-on-gl api-js/${topic} WEFT_DEVICE=gl)
endforeach()
foreach(topic gl graphical maps pipeline textures)
    weft_add_node_test(api-js/${topic}-on-minimal-gl api-js/${topic} WEFT_DEVICE=gl WEFT_GL=minimal)
endforeach()

# Those that move the most kinds of data again with CUDA, on the double of the driver.
set_property(TEST api-js/cuda codegen/math/math codegen/math/without-libdevice APPEND PROPERTY ENVIRONMENT ${with_cuda_double})
foreach(topic arguments collectives combine gradient-values gradients graphical in-place many-axes maps pipeline
              pipeline-stages primitives record-calls scope sort textures typed-results)
    weft_add_node_test(api-js/${topic}-on-cuda-double api-js/${topic} WEFT_DEVICE=cuda ${with_cuda_double})
endforeach()

# WebGPU runs on SwiftShader, which leaks and is slow under the sanitizers, so they see only the backend's hard paths.
weft_add_node_test(webgpu/api webgpu/api)
weft_add_node_test(webgpu/limits webgpu/limits)
if(NOT WEFT_SANITIZE)
    foreach(topic cases process)
        weft_add_node_test(webgpu/${topic} webgpu/${topic})
    endforeach()
    foreach(topic api choice process)
        weft_add_node_test(webgpu/${topic}-without-addon webgpu/${topic} WEFT_ADDON=off)
    endforeach()
    foreach(topic arguments collectives combine constants gradient-values gradients graphical many-axes maps pipeline
                  pipeline-calls pipeline-stages primitives record-calls records results scope sort textures typed-results)
        weft_add_node_test(api-js/${topic}-on-webgpu api-js/${topic} "NODE_OPTIONS=--require ./tests/webgpu/blocking.js")
    endforeach()
    weft_add_node_test(browser/webgpu browser/webgpu)
    set_tests_properties(webgpu/cases browser/webgpu PROPERTIES COST 60)
endif()

set_tests_properties(api-js/tools PROPERTIES COST 60)
set_tests_properties(api-js/generated api-js/cases PROPERTIES COST 30)
set_tests_properties(api-js/gl api-js/gl-on-minimal-gl PROPERTIES COST 10)
