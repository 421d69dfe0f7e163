# A user's project. The test puts the example beside it.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES C)

find_package(weft 2.25 REQUIRED)

add_executable(shared matrix-product.c)
target_link_libraries(shared PRIVATE weft::weft)

add_executable(static matrix-product.c)
target_link_libraries(static PRIVATE weft::weft_static)
target_link_options(static PRIVATE -fuse-ld=lld)
