# The `weft` command. It sees weft.h and nothing else of the engine.
find_package(PkgConfig REQUIRED)
pkg_check_modules(formats REQUIRED IMPORTED_TARGET jansson spng libturbojpeg libexif)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(weft_command ${sources})
target_link_libraries(weft_command PRIVATE weft PkgConfig::formats)
target_compile_definitions(weft_command PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
set_target_properties(weft_command PROPERTIES OUTPUT_NAME weft RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

install(TARGETS weft_command)
install(FILES weft.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
