# The C package that `cmake --install` gives. Both libraries hold the objects of `weft` and what these need of LLVM,
# and show only what weft.h declares.

include(CMakePackageConfigHelpers)

set(package_folder ${PROJECT_BINARY_DIR}/package)
set(engine_objects $<TARGET_OBJECTS:weft> $<TARGET_OBJECTS:weft_core>)

set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
add_library(weft_shared SHARED ${engine_objects})
target_link_libraries(weft_shared PRIVATE weft_llvm Threads::Threads ${CMAKE_DL_LIBS} m)
# The engine's threads outlive a dlclose: nodelete.
target_link_options(weft_shared PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete LINKER:-z,defs)
# SOVERSION counts the changes that break programs already built. The project's version follows gpu.js's instead.
set_target_properties(weft_shared PROPERTIES EXPORT_NAME weft SOVERSION 1 LINK_DEPENDS ${exports})

# One object, whose inner symbols are local and so cannot clash with a program's own LLVM. Its section groups go too,
# or the linker would drop our copy of a C++ template in favour of one that our local symbols do not reach.
set(whole_object ${PROJECT_BINARY_DIR}/weft.o)
add_custom_command(OUTPUT ${whole_object}
    COMMAND ${CMAKE_C_COMPILER} $<$<BOOL:${WEFT_HAS_LLD}>:-fuse-ld=lld> -r -nostdlib -o ${whole_object}
            ${engine_objects} ${llvm_archives} ${WEFT_ZSTD}
    COMMAND ${llvm_programs}/llvm-objcopy --wildcard --keep-global-symbol=weft_* --localize-hidden
            --remove-section=.group --remove-section=.llvm_addrsig --strip-unneeded ${whole_object}
    DEPENDS weft ${engine_objects} COMMAND_EXPAND_LISTS VERBATIM)
add_library(weft_static STATIC ${whole_object})
set(system_libraries z stdc++ m pthread ${CMAKE_DL_LIBS})
target_link_libraries(weft_static INTERFACE ${system_libraries})

set_target_properties(weft_shared weft_static PROPERTIES OUTPUT_NAME weft LINKER_LANGUAGE C
    LIBRARY_OUTPUT_DIRECTORY ${package_folder} ARCHIVE_OUTPUT_DIRECTORY ${package_folder})

install(FILES include/weft.h TYPE INCLUDE)
install(TARGETS weft_shared weft_static EXPORT weft INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE TYPE DOC)
weft_install_notices(DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses)

install(EXPORT weft NAMESPACE weft:: FILE weft-config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
write_basic_package_version_file(${package_folder}/weft-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${package_folder}/weft-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)

file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN system_libraries " -l" system_flags)
configure_file(${CMAKE_CURRENT_LIST_DIR}/weft.pc.in ${package_folder}/weft.pc @ONLY)
install(FILES ${package_folder}/weft.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
