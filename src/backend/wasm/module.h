/* Translates an LIR module to a WebAssembly module with 128-bit SIMD.
 *
 * The module imports the engine's memory as `engine.memory`, and `engine.math(op, a, b)` for the float64
 * functions of `Math`. It exports its entries under their names, in their order. The LIR must have been built
 * for a target with 32-bit addresses, no FMA and no stack, and with no masked loads. */
#ifndef WEFT_BACKEND_WASM_MODULE_H
#define WEFT_BACKEND_WASM_MODULE_H

#include "backend/wasm/binary.h"
#include "lir/lir.h"

/* Returns how much memory the module's constant data needs. */
size_t weft_wasm_data_bytes(const weft_lir_module *module);

/* Returns the binary, in the arena of the module's job. Instantiating it writes the constant data at
 * `data_address`. */
weft_binary weft_wasm_translate(const weft_lir_module *module, uint32_t data_address, bool is_memory_shared);

#endif
