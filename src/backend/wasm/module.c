/* Writes the sections of a WebAssembly module. */
#include "backend/wasm/module.h"

#include <string.h>

#include "backend/wasm/emitter.h"

enum {
    TYPE_SECTION = 1,
    IMPORT_SECTION,
    FUNCTION_SECTION,
    GLOBAL_SECTION = 6,
    EXPORT_SECTION,
    CODE_SECTION = 10,
    DATA_SECTION
};
enum {
    FUNCTION_TYPE = 0x60,
    FUNCTION_KIND = 0,
    MEMORY_KIND = 2,
    SHARED_WITH_MAXIMUM = 3,
    MOST_PAGES = 1 << 16
};

/* Appends a section that lists `count` things, and empties `contents`. */
static void put_section(weft_binary *out, unsigned id, uint32_t count, weft_binary *contents) {
    weft_binary head = {.job = out->job};
    weft_put_unsigned(&head, count);
    weft_put_byte(out, id);
    weft_put_unsigned(out, head.bytes.count + contents->bytes.count);
    weft_put_bytes(out, head.bytes.items, head.bytes.count);
    weft_put_bytes(out, contents->bytes.items, contents->bytes.count);
    contents->bytes.count = 0;
}

static void put_name(weft_binary *out, const char *name) {
    weft_put_sized(out, name, strlen(name));
}

static void put_register_types(weft_binary *out, weft_lir_type type) {
    for (uint32_t i = 0; i < weft_wasm_register_count(type); i++)
        weft_put_byte(out, weft_wasm_type_of(type));
}

static void put_signature(weft_binary *out, const weft_lir_function *fn) {
    weft_binary parameters = {.job = out->job};
    for (uint32_t i = 0; i < fn->arguments.count; i++)
        put_register_types(&parameters, fn->arguments.items[i]->type);
    weft_put_byte(out, FUNCTION_TYPE);
    weft_put_sized(out, parameters.bytes.items, parameters.bytes.count);
    weft_put_unsigned(out, weft_wasm_register_count(fn->result));
    put_register_types(out, fn->result);
}

static void put_imports(weft_binary *out, bool is_memory_shared) {
    put_name(out, "engine");
    put_name(out, "math");
    weft_put_bytes(out, (uint8_t[]){FUNCTION_KIND, WEFT_WASM_LIBRARY_FUNCTION}, 2);
    put_name(out, "engine");
    put_name(out, "memory");
    weft_put_bytes(out, (uint8_t[]){MEMORY_KIND, is_memory_shared ? SHARED_WITH_MAXIMUM : 0, 0}, 3);
    if (is_memory_shared)
        weft_put_unsigned(out, MOST_PAGES);
}

/* There is a mutable global of each type, from v128 to i32, to which function.c writes the values that it
 * pins. */
static void put_globals(weft_binary *out) {
    enum { MUTABLE = 1 };
    static const uint8_t zero_bytes[WEFT_WASM_TYPE_COUNT] = {16, 8, 4, 1, 1},
                         zeros[WEFT_WASM_VECTOR_BYTES] = {0};
    for (uint32_t i = 0; i < WEFT_WASM_TYPE_COUNT; i++) {
        weft_put_bytes(out, (uint8_t[]){(uint8_t)(WASM_V128 + i), MUTABLE}, 2);
        weft_put_opcode(out, i ? WASM_F64_CONST + 1 - i : WASM_V128_CONST);
        weft_put_bytes(out, zeros, zero_bytes[i]);
        weft_put_byte(out, WASM_END);
    }
}

static uint32_t bytes_of(const weft_lir_data *data) {
    return (data->length * weft_lir_bytes(data->element) + 7) / 8 * 8;
}

size_t weft_wasm_data_bytes(const weft_lir_module *module) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < module->data.count; i++)
        bytes += bytes_of(module->data.items[i]);
    return bytes;
}

static void put_data(weft_binary *out, const weft_lir_data *data, uint32_t address) {
    weft_put_bytes(out, (uint8_t[]){0, WASM_I32_CONST}, 2);
    weft_put_signed(out, (int32_t)address);
    weft_put_byte(out, WASM_END);
    weft_put_unsigned(out, data->length * weft_lir_bytes(data->element));
    for (uint32_t i = 0; i < data->length; i++) {
        double real = data->numbers ? data->numbers[i] : 0;
        float single = (float)real;
        int64_t integer = weft_lir_is_float(data->element) ? 0 : (int64_t)real;
        weft_put_bytes(out,
                       data->element == WEFT_LIR_F64   ? (void *)&real
                       : data->element == WEFT_LIR_F32 ? (void *)&single
                                                       : &integer,
                       weft_lir_bytes(data->element));
    }
}

/* Each function has a type of its own, with the same index. */
weft_binary weft_wasm_translate(const weft_lir_module *module, uint32_t data_address, bool is_memory_shared) {
    weft_binary out = {.job = module->job}, section = out;
    weft_lir_function *const *functions = module->functions.items;
    uint32_t count = module->functions.count, entry_count = 0;
    uint32_t *addresses = WEFT_NEW_ARRAY(module->job, uint32_t, module->data.count);
    for (uint32_t i = 0; i < module->data.count; i++)
        addresses[i] = i ? addresses[i - 1] + bytes_of(module->data.items[i - 1]) : data_address;
    weft_put_bytes(&out, "\0asm\1\0\0\0", 8);

    weft_put_bytes(&section, (uint8_t[]){FUNCTION_TYPE, 3, WASM_I32, WASM_F64, WASM_F64, 1, WASM_F64}, 7);
    for (uint32_t i = 0; i < count; i++)
        put_signature(&section, functions[i]);
    put_section(&out, TYPE_SECTION, WEFT_WASM_FIRST_FUNCTION + count, &section);

    put_imports(&section, is_memory_shared);
    put_section(&out, IMPORT_SECTION, 2, &section);

    for (uint32_t i = 0; i < count; i++)
        weft_put_unsigned(&section, WEFT_WASM_FIRST_FUNCTION + i);
    put_section(&out, FUNCTION_SECTION, count, &section);

    put_globals(&section);
    put_section(&out, GLOBAL_SECTION, WEFT_WASM_TYPE_COUNT, &section);

    for (uint32_t i = 0; i < count; i++) {
        if (functions[i]->linkage != WEFT_LIR_ENTRY)
            continue;
        put_name(&section, functions[i]->name);
        weft_put_byte(&section, FUNCTION_KIND);
        weft_put_unsigned(&section, WEFT_WASM_FIRST_FUNCTION + i);
        entry_count++;
    }
    put_section(&out, EXPORT_SECTION, entry_count, &section);

    for (uint32_t i = 0; i < count; i++)
        weft_wasm_write_function(&section, functions[i], addresses);
    put_section(&out, CODE_SECTION, count, &section);

    for (uint32_t i = 0; i < module->data.count; i++)
        put_data(&section, module->data.items[i], addresses[i]);
    put_section(&out, DATA_SECTION, module->data.count, &section);
    return out;
}
