# Node-API is stable across Node versions, so any installation's headers give an addon that all can load.
find_program(WEFT_NODE node REQUIRED)
execute_process(COMMAND ${WEFT_NODE} --print "path.resolve(process.execPath, '../../include/node')"
                OUTPUT_VARIABLE node_headers OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_path(WEFT_NODE_HEADERS node_api.h HINTS ${node_headers} PATH_SUFFIXES node REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_library(weft_addon MODULE ${sources})
# An addon that calls itself experimental has its finalizers run by the garbage collector, not later by the event
# loop. It calls only functions of Node-API 8, with their stable signatures.
target_compile_definitions(weft_addon PRIVATE NAPI_EXPERIMENTAL NODE_API_EXPERIMENTAL_NO_WARNING
    NODE_API_EXPERIMENTAL_NOGC_ENV_OPT_OUT NODE_API_EXPERIMENTAL_BASIC_ENV_OPT_OUT)
target_include_directories(weft_addon SYSTEM PRIVATE ${WEFT_NODE_HEADERS})
target_include_directories(weft_addon PRIVATE ${PROJECT_SOURCE_DIR}/src)
# Node's macro defines an entry point that it has not declared.
set_property(SOURCE module.c PROPERTY COMPILE_OPTIONS -Wno-missing-prototypes)
target_link_libraries(weft_addon PRIVATE weft)
# Node unloads an addon when the last worker that uses it ends, but the engine's threads live on: nodelete.
target_link_options(weft_addon PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(weft_addon PROPERTIES
    OUTPUT_NAME weft PREFIX "" SUFFIX .node
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    LINK_DEPENDS ${exports})

if(WEFT_PORTABLE)
    target_sources(weft_addon PRIVATE portable/glibc.c)
    set(platform linux-${WEFT_ARCH})
else()
    execute_process(COMMAND ${WEFT_NODE} --print "process.platform + '-' + process.arch"
                    OUTPUT_VARIABLE platform OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()

# The npm package's prebuilt folder, which only `cmake --install --component addon` gives.
set(in_component COMPONENT addon EXCLUDE_FROM_ALL)
install(TARGETS weft_addon DESTINATION prebuilds/${platform} ${in_component})
weft_install_notices(DESTINATION prebuilds/${platform}/licenses ${in_component})
