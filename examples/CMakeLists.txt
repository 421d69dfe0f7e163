foreach(name diffusion matrix-product)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE weft)
endforeach()
