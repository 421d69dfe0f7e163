/* Compiles LIR to code that the CPU backend can call. backend/llvm/tiers.c does so with LLVM, and
 * web/machine_code.c with the host's WebAssembly engine. Work is counted in the units of
 * passes/analysis/cost.h. */
#ifndef WEFT_BACKEND_MACHINE_CODE_H
#define WEFT_BACKEND_MACHINE_CODE_H

#include "lir/lir.h"
#include "os/host.h"

typedef struct weft_machine_code weft_machine_code;

/* How much of the compiler's time a kernel gets. LLVM's loop passes and its better code generator take
 * seconds on a huge one. */
typedef enum weft_effort { WEFT_EFFORT_FULL, WEFT_EFFORT_NO_UNROLLING, WEFT_EFFORT_LEAST } weft_effort;

/* Sets up the compiler, and gives the name of the processor that it compiles for. It is called once, before
 * the rest. */
weft_status weft_open_machine(const weft_host *host, const char **name, weft_error *error);

/* Compiles a module for launches of about this much work. `names` lists the entries up to a NULL, and must
 * last for ever; the module need not have them all. The caller releases `*code` after a failure too. */
weft_status weft_compile_machine_code(const weft_lir_module *module, weft_effort effort,
                                      const char *const *names, double work, weft_machine_code **code);

/* Returns the address of the entry with that place among the names, or 0. It may be asked just
 * after compiling, and by the caller to whom weft_count_baseline_work has returned true. */
uintptr_t weft_entry_address(const weft_machine_code *code, uint32_t entry);

/* Makes the entries callable on a thread of the pool. */
void weft_share_machine_code(const weft_machine_code *code);

/* Returns whether the code was compiled quickly, and is to be compiled better once it has done enough work.
 */
bool weft_is_baseline_code(const weft_machine_code *code);

/* Counts the work of a launch of baseline code, on any thread. Returns true to one caller once the final
 * code is ready. If compiling fails, the baseline stays. */
bool weft_count_baseline_work(weft_machine_code *code, double work);

/* `code` may be NULL. */
void weft_release_machine_code(weft_machine_code *code);

/* Gives a module's optimised LLVM IR, or its assembly, as text in the module's arena. Without LLVM it gives
 * none. */
weft_status weft_list_machine_code(const weft_lir_module *module, weft_effort effort, bool is_assembly,
                                   const char **text);

#endif
