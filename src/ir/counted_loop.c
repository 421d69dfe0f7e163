/* Builds the counted loops that passes add. */
#include "ir/builder.h"

weft_inst *weft_build_open_counted(weft_builder *b, weft_inst *const *first, uint32_t count, weft_inst *end) {
    weft_inst *loop = weft_build_open(b, WEFT_OP_LOOP, first, count);
    weft_inst **carried = loop->detail.construct->carried.items;
    weft_inst *is_done = weft_build_unary(b, WEFT_OP_NOT, weft_build_binary(b, WEFT_OP_LT, carried[0], end));
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &is_done, 1);
    weft_build_exit(b, loop, carried + 1, count - 1);
    weft_build_else(b, branch);
    weft_build_close(b, branch);
    return loop;
}

void weft_build_close_counted(weft_builder *b, weft_inst *loop, weft_inst **next, uint32_t count) {
    next[0] = weft_build_with(b, WEFT_OP_ADD, loop->detail.construct->carried.items[0], 1);
    weft_build_repeat(b, next, count);
    weft_build_close(b, loop);
}
