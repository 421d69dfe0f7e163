add_executable(spills_test main.c)
target_include_directories(spills_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(spills_test PRIVATE weft_bench_jobs cuda_double)

# The tile depends on how many multiprocessors there are to fill, so these are a T4 and an H100.
add_test(NAME spills-sm75 COMMAND spills_test ${WEFT_PTXAS} 75 40)
add_test(NAME spills-sm90 COMMAND spills_test ${WEFT_PTXAS} 90 132)
set_tests_properties(spills-sm75 spills-sm90 PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "WEFT_CACHE=off;LD_LIBRARY_PATH=$<TARGET_FILE_DIR:cuda_double>")
