# The toolchain file for a released addon, which needs only glibc 2.28. WEFT_ARCH is x64 or arm64, and WEFT_TOOLCHAINS
# is the folder that scripts/package/fetch-toolchains has filled.
#
# glibc and the C++ runtime are conda-forge's, which are built for old systems. LLVM and the other archives are
# Debian's, as in a local build. An archive names no versions of glibc's symbols, so it binds to the old ones.

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES WEFT_ARCH WEFT_TOOLCHAINS)
set(CMAKE_SYSTEM_NAME Linux)
if(WEFT_ARCH STREQUAL x64)
    set(CMAKE_SYSTEM_PROCESSOR x86_64)
    set(WEFT_LLVM_TARGET x86 CACHE STRING "")
else()
    set(CMAKE_SYSTEM_PROCESSOR aarch64)
    set(WEFT_LLVM_TARGET aarch64 CACHE STRING "")
endif()

set(WEFT_PORTABLE ON)
set(WEFT_PACKAGES_ROOT ${WEFT_TOOLCHAINS}/${WEFT_ARCH})
set(WEFT_RUNTIME_NOTICE ${WEFT_TOOLCHAINS}/conda/share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION)
set(conda_triple ${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu)
set(archives ${WEFT_PACKAGES_ROOT}/usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
file(GLOB gcc_folder ${WEFT_TOOLCHAINS}/conda/lib/gcc/${conda_triple}/*)

set(CMAKE_C_COMPILER clang-19)
set(CMAKE_C_COMPILER_TARGET ${conda_triple})
set(CMAKE_SYSROOT ${WEFT_TOOLCHAINS}/conda/${conda_triple}/sysroot)
set(CMAKE_STRIP llvm-strip-19 CACHE FILEPATH "")
set(CMAKE_C_FLAGS_INIT "--gcc-install-dir=${gcc_folder} -isystem ${WEFT_PACKAGES_ROOT}/usr/include")
foreach(kind EXE MODULE SHARED)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -static-libgcc -L${archives}")
endforeach()
set(WEFT_ZSTD ${archives}/libzstd.a CACHE FILEPATH "")
