# How every target is compiled and linked.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
# The interpreter and constant folding must round exactly where the IR says.
add_compile_options(-ffp-contract=off)
add_link_options(LINKER:--gc-sections)

if(WEFT_WERROR)
    add_compile_options(-Werror)
endif()

if(WEFT_SANITIZE)
    # Without NDEBUG, so that assertions hold and the IR is verified between passes.
    set(CMAKE_C_FLAGS_RELEASE "-O1 -g")
    add_compile_options(-fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${WEFT_SANITIZE})
else()
    set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()

# Each program links LLVM's archives, which lld does several times faster than GNU ld.
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=lld WEFT_HAS_LLD)
if(WEFT_HAS_LLD)
    add_link_options(-fuse-ld=lld)
endif()
