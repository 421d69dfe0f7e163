add_executable(matrix-product matrix-product.c)
target_link_libraries(matrix-product PRIVATE weft)
