# Defines weft_llvm: LLVM 19's headers and static libraries. Linked statically, it cannot clash with another
# LLVM in the process, such as the one that Mesa loads.

find_program(WEFT_LLVM_CONFIG llvm-config-19 REQUIRED NO_CMAKE_FIND_ROOT_PATH)
set(WEFT_LLVM_TARGET native CACHE STRING "LLVM's component for the processor that Weft will run on")

function(weft_ask_llvm variable)
    execute_process(COMMAND ${WEFT_LLVM_CONFIG} --link-static ${ARGN}
                    OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(answer UNIX_COMMAND "${answer}")
    set(${variable} ${answer} PARENT_SCOPE)
endfunction()

weft_ask_llvm(llvm_headers --includedir)
weft_ask_llvm(llvm_programs --bindir)
weft_ask_llvm(llvm_archives --libfiles orcjit passes ${WEFT_LLVM_TARGET} nvptx)
list(TRANSFORM llvm_headers PREPEND "${WEFT_PACKAGES_ROOT}")
list(TRANSFORM llvm_archives PREPEND "${WEFT_PACKAGES_ROOT}")
# Not every machine that runs Weft has the shared one.
find_library(WEFT_ZSTD NAMES libzstd.a REQUIRED)

add_library(weft_llvm INTERFACE IMPORTED)
target_include_directories(weft_llvm INTERFACE ${llvm_headers})
# --system-libs would add Z3 and libxml2, which these components never call.
target_link_libraries(weft_llvm INTERFACE ${llvm_archives} ${WEFT_ZSTD}
    $<IF:$<BOOL:${WEFT_PORTABLE}>,-l:libz.a$<SEMICOLON>-l:libstdc++.a,z$<SEMICOLON>stdc++>)
