# libFuzzer follows the coverage of the compiler alone, and nothing of LLVM is linked.
target_compile_options(weft_core PRIVATE -fsanitize=fuzzer-no-link)

add_executable(source_fuzzer target.c)
target_link_libraries(source_fuzzer PRIVATE weft_core)
target_link_options(source_fuzzer PRIVATE -fsanitize=fuzzer)
set_target_properties(source_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
