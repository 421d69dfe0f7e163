# The licence notices of the code that is linked in, from the packages that it came in.

set(notice_names LLVM xxHash Zstandard Apache-2.0)
set(notice_files doc/llvm-19-dev/copyright doc/libxxhash-dev/copyright doc/libzstd-dev/copyright
    common-licenses/Apache-2.0)
list(TRANSFORM notice_files PREPEND "${WEFT_PACKAGES_ROOT}/usr/share/")
if(WEFT_PORTABLE)
    list(APPEND notice_names zlib GCC)
    list(APPEND notice_files ${WEFT_PACKAGES_ROOT}/usr/share/doc/zlib1g-dev/copyright ${WEFT_RUNTIME_NOTICE})
endif()

# Takes the options of install(FILES). A system that keeps its notices elsewhere can still install for its own use,
# but a release needs them all.
function(weft_install_notices)
    foreach(name file IN ZIP_LISTS notice_names notice_files)
        if(EXISTS ${file})
            file(REAL_PATH ${file} notice)
            install(FILES ${notice} RENAME ${name}.txt ${ARGN})
        elseif(WEFT_PORTABLE)
            message(FATAL_ERROR "The licence notice of ${name} is not at ${file}")
        endif()
    endforeach()
endfunction()
