# The licence notices of the code that is linked in or carried along, from the Debian packages that it came in.

set(notice_names LLVM SLEEF xxHash Zstandard Apache-2.0)
set(notice_files doc/llvm-19-dev/copyright doc/libsleef3/copyright doc/libxxhash-dev/copyright
    doc/libzstd-dev/copyright common-licenses/Apache-2.0)

# Takes the options of install(FILES). A system that keeps its notices elsewhere can still install for its own use.
function(weft_install_notices)
    foreach(name file IN ZIP_LISTS notice_names notice_files)
        file(REAL_PATH /usr/share/${file} notice)
        install(FILES ${notice} RENAME ${name}.txt OPTIONAL ${ARGN})
    endforeach()
endfunction()
