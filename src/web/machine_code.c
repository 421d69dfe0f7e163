/* Compiles LIR for the CPU in the WebAssembly build. backend/wasm/ writes a module, which JavaScript has the
 * host's engine compile. The module's entries go in this one's table of functions, so C calls them as it
 * would any other. */
#include "backend/machine_code.h"

#include <math.h>
#include <string.h>

#include "backend/wasm/module.h"
#include "base/memory.h"
#include "web/web.h"

enum { MAX_ENTRIES = 5, REASON_BYTES = 400 };

struct weft_machine_code {
    uint32_t serial;     /* No other code has had this number. */
    uint32_t first_slot; /* Where the entries lie in the table, or 0. */
    uintptr_t entries[MAX_ENTRIES];
    void *data;
    uint8_t *binary; /* Each worker compiles this for itself, which an engine answers from its cache. */
    size_t binary_bytes;
};

/* Instantiates a module and returns the first of its slots in the table. If the engine throws, it returns 0
 * and writes the message to `reason`. */
WEFT_IMPORT(kernels, load)
uint32_t weft_js_load(const uint8_t *binary, size_t bytes, char *reason, size_t capacity);
WEFT_IMPORT(kernels, unload) void weft_js_unload(uint32_t first_slot);

/* Instantiates the module in a worker, at the same slots, unless that worker already has. */
WEFT_IMPORT(kernels, share)
void weft_js_share(uint32_t serial, uint32_t first_slot, const uint8_t *binary, size_t bytes);
WEFT_IMPORT(kernels, isMemoryShared) bool weft_js_is_memory_shared(void);

/* These are the C library's functions, and not the host's, so that a result has the same bits in every
 * browser. */
double weft_web_math(unsigned function, double a, double b) {
#define OPERANDS_1 a
#define OPERANDS_2 a, b
#define AS_CASE(id, name, count) \
    case WEFT_OP_##id: return name(OPERANDS_##count);
    if (function == WEFT_OP_ACOSH && a < 1)
        return NAN; /* This C library gives -Infinity for some negative numbers. */
    switch (function) {
        WEFT_LIBRARY_OPS(AS_CASE)
    default: return fmod(a, b);
    }
}

weft_status weft_open_machine(const weft_host *host, const char **name, weft_error *error) {
    (void)host, (void)error;
    *name = "WebAssembly";
    return WEFT_OK;
}

typedef struct translation {
    const weft_lir_module *module;
    const weft_machine_code *code;
    weft_binary binary;
} translation;

static void translate(weft_job *job, void *context) {
    translation *t = context;
    (void)job;
    t->binary = weft_wasm_translate(t->module, (uintptr_t)t->code->data, weft_js_is_memory_shared());
}

static void find_entries(weft_machine_code *code, const weft_lir_module *module, const char *const *names) {
    for (uint32_t i = 0, slot = code->first_slot; i < module->functions.count; i++)
        for (uint32_t k = 0; names[k]; k++)
            if (strcmp(names[k], module->functions.items[i]->name) == 0)
                code->entries[k] = slot++;
}

/* The host's engine has tiers of its own. */
weft_status weft_compile_machine_code(const weft_lir_module *module, weft_effort effort,
                                      const char *const *names, double work, weft_machine_code **code) {
    static uint32_t latest_serial;
    (void)effort, (void)work;
    weft_error *error = module->job->error;
    weft_machine_code *made = *code = weft_allocate(sizeof *made);
    if (made)
        *made = (weft_machine_code){++latest_serial, .data = weft_allocate(weft_wasm_data_bytes(module))};
    if (!made || !made->data)
        return weft_fail_memory(error);
    translation t = {.module = module, .code = made};
    WEFT_TRY(weft_job_run(module->job, translate, &t));
    made->binary_bytes = t.binary.bytes.count;
    made->binary = weft_allocate(made->binary_bytes);
    if (!made->binary)
        return weft_fail_memory(error);
    memcpy(made->binary, t.binary.bytes.items, made->binary_bytes);
    char reason[REASON_BYTES];
    made->first_slot = weft_js_load(made->binary, made->binary_bytes, reason, sizeof reason);
    if (!made->first_slot)
        return weft_fail(
            error, WEFT_ERROR_DEVICE,
            "The CPU runs a kernel as WebAssembly with SIMD, and the engine here refuses this one: %s",
            reason);
    find_entries(made, module, names);
    return WEFT_OK;
}

uintptr_t weft_entry_address(const weft_machine_code *code, uint32_t entry) {
    return code->entries[entry];
}

void weft_share_machine_code(const weft_machine_code *code) {
    weft_js_share(code->serial, code->first_slot, code->binary, code->binary_bytes);
}

bool weft_is_baseline_code(const weft_machine_code *code) {
    (void)code;
    return false;
}

bool weft_count_baseline_work(weft_machine_code *code, double work) {
    (void)code, (void)work;
    return false;
}

void weft_release_machine_code(weft_machine_code *code) {
    if (!code)
        return;
    if (code->first_slot)
        weft_js_unload(code->first_slot);
    weft_free(code->binary);
    weft_free(code->data);
    weft_free(code);
}

weft_status weft_list_machine_code(const weft_lir_module *module, weft_effort effort, bool is_assembly,
                                   const char **text) {
    (void)module, (void)effort, (void)is_assembly;
    *text = NULL;
    return WEFT_OK;
}
