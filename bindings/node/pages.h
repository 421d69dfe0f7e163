/* What pages.c remembers for one Node environment. */
#ifndef WEFT_ADDON_PAGES_H
#define WEFT_ADDON_PAGES_H

#include <stddef.h>

typedef struct weft_addon_pages {
    void *fence;       /* the block that keeps the heap from shrinking, or NULL */
    size_t kept_bytes; /* at least as much as the fence keeps from the system */
    size_t cold_count; /* how many results have had pages that were fresh from the system */
} weft_addon_pages;

#endif
