/* Supplies the three things that Debian's LLVM takes from a glibc newer than 2.28. A released addon has this
 * file, and exports none of it. */
#include <stdint.h>
#include <sys/random.h>

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*,*-naming): These are glibc's names. */

/* At 0, this tells the C++ library that there may be other threads. */
char __libc_single_threaded;

/* LLVM asks this for the names of temporary files, which Weft does not have it make. */
uint32_t arc4random(void);
uint32_t arc4random(void) {
    uint32_t bits = 0;
    return getrandom(&bits, sizeof bits, 0) == sizeof bits ? bits : 0;
}

/* Only LLVM's timers read the allocator's statistics, and Weft does not turn them on. */
struct mallinfo2 {
    size_t counts[10];
};
struct mallinfo2 mallinfo2(void);
struct mallinfo2 mallinfo2(void) {
    return (struct mallinfo2){0};
}

/* NOLINTEND(*-reserved-identifier,cert-dcl*,*-naming) */
