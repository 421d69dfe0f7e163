# Turns the GLSL library into glsl_library.inc, for src/backend/shader/library.c: the bytes of all its files, without
# the comments that start a line.

file(GLOB glsl_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/../src/backend/shader/library/*.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${glsl_files})

set(glsl_hex "")
foreach(file IN LISTS glsl_files)
    file(READ ${file} text)
    string(REGEX REPLACE "\n//[^\n]*" "" text "\n${text}")
    string(STRIP "${text}" text)
    string(HEX "${text}\n\n" hex)
    string(APPEND glsl_hex "${hex}")
endforeach()
string(REGEX REPLACE "(..)" "'\\\\x\\1'," glsl_bytes "${glsl_hex}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/glsl_library.inc CONTENT "${glsl_bytes}\n")
