/* Writes the body of one WebAssembly function. LIR's control flow is already WebAssembly's, and each other
 * instruction pushes its operands, computes, and sets its registers. */
#include "backend/wasm/emitter.h"

/* An engine builds a vector constant from immediates wherever it is used, so each is made once, at the
 * function's start. Past this many, holding them all would cost more. */
enum { MAX_HELD_CONSTANTS = 256 };

static void write_region(weft_wasm_emitter *e, const weft_lir_region *region);

static void push_all(weft_wasm_emitter *e, const weft_lir_value *value) {
    for (uint32_t i = 0; i < weft_wasm_register_count(value->type); i++)
        weft_wasm_push(e, value, i);
}

/* Moves a value of this type from the stack into registers. */
static void pop_all(weft_wasm_emitter *e, weft_lir_type type, const uint32_t *registers) {
    for (uint32_t i = weft_wasm_register_count(type); registers && i-- > 0;)
        weft_wasm_op_with(e, WASM_LOCAL_SET, registers[i]);
}

static void write_construct(weft_wasm_emitter *e, const weft_lir_value *construct) {
    bool is_loop = construct->op == WEFT_LIR_LOOP;
    weft_wasm_op_with(e,
                      is_loop                        ? WASM_LOOP
                      : construct->op == WEFT_LIR_IF ? WASM_IF
                                                     : WASM_BLOCK,
                      WASM_NO_RESULT);
    e->values[construct->id].label_depth = ++e->label_depth;
    if (is_loop)
        WEFT_PUSH(e->job, e->loops, construct);
    write_region(e, &construct->detail.regions[0]);
    if (construct->op == WEFT_LIR_IF && construct->detail.regions[1].first) {
        weft_wasm_op(e, WASM_ELSE);
        write_region(e, &construct->detail.regions[1]);
    }
    e->loops.count -= is_loop;
    e->label_depth--;
    weft_wasm_op(e, WASM_END);
}

/* Writes an instruction that takes all the registers of its operands, in order. */
static void write_on_operands(weft_wasm_emitter *e, const weft_lir_value *value) {
    for (uint32_t i = 0; i < value->operand_count; i++)
        push_all(e, value->operands[i]);
    switch (value->op) {
    case WEFT_LIR_SET:
        pop_all(e, value->operands[0]->type, e->variables[value->detail.variable->index]);
        break;
    case WEFT_LIR_CALL:
        weft_wasm_op_with(e, WASM_CALL, WEFT_WASM_FIRST_FUNCTION + value->detail.callee->index);
        break;
    case WEFT_LIR_RETURN: weft_wasm_op(e, WASM_RETURN); break;
    case WEFT_LIR_BLOCK:
    case WEFT_LIR_LOOP:
    case WEFT_LIR_IF: write_construct(e, value); break;
    case WEFT_LIR_BRANCH:
    case WEFT_LIR_BRANCH_IF:
        weft_wasm_op_with(e, value->op == WEFT_LIR_BRANCH ? WASM_BR : WASM_BR_IF,
                          e->label_depth - e->values[value->detail.target->id].label_depth);
        break;
    case WEFT_LIR_CLEAR:
        weft_wasm_push_i32(e, 0);
        weft_wasm_push_i32(e, (int32_t)value->detail.bytes);
        weft_wasm_op_with(e, WASM_MEMORY_FILL, 0);
        break;
    case WEFT_LIR_FENCE: break; /* It only follows a streaming store, and those are ordinary ones here. */
    default: weft_wasm_unsupported(value);
    }
}

static void push_register(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    if (value->op == WEFT_LIR_GET)
        weft_wasm_op_with(e, WASM_LOCAL_GET, e->variables[value->detail.variable->index][index]);
    else if (value->op == WEFT_LIR_LOAD || value->op == WEFT_LIR_GATHER)
        weft_wasm_load(e, value, index);
    else if (weft_lir_is_vector(value->type))
        weft_wasm_compute_register(e, value, index);
    else
        weft_wasm_compute_lane(e, value, 0);
}

/* V8 moves a pure value down to its first use, even into a loop. A use that has an effect keeps it where it
 * is. */
static void pin(weft_wasm_emitter *e, const weft_lir_value *value) {
    for (uint32_t i = 0; i < weft_wasm_register_count(value->type); i++) {
        weft_wasm_push(e, value, i);
        weft_wasm_op_with(e, WASM_GLOBAL_SET, weft_wasm_type_of(value->type) - WASM_V128);
    }
}

static void write_instruction(weft_wasm_emitter *e, const weft_lir_value *value) {
    weft_wasm_value *known = &e->values[value->id];
    bool is_effect = weft_lir_has(value, WEFT_LIR_IS_EFFECT) || value->op == WEFT_LIR_CALL;
    e->current = value;
    known->loop_depth = e->loops.count;
    /* A value is unused if all its users look through it, as a load does through a constant offset. */
    if (!e->is_dry_run && !is_effect && !known->last_user)
        return;
    if (value->op == WEFT_LIR_STORE || value->op == WEFT_LIR_SCATTER)
        weft_wasm_store(e, value);
    else if (is_effect)
        write_on_operands(e, value);
    else
        for (uint32_t i = 0; i < weft_wasm_register_count(value->type); i++)
            push_register(e, value, i);
    if (e->is_dry_run || value->type == WEFT_LIR_VOID)
        return;
    pop_all(e, value->type, known->registers = weft_wasm_take_registers(e, value->type));
    if (known->is_used_in_deeper_loop && weft_lir_has(value, WEFT_LIR_IS_PURE))
        pin(e, value);
}

static void write_region(weft_wasm_emitter *e, const weft_lir_region *region) {
    WEFT_LIR_EACH (value, region) {
        write_instruction(e, value);
        weft_wasm_free_registers_after(e, value);
    }
}

/* Turns what the dry run found into a list, for each instruction, of the values that die with it. */
static void list_deaths(const weft_wasm_emitter *e) {
    for (uint32_t id = 0; id < e->fn->values.count; id++) {
        weft_wasm_value *known = &e->values[id];
        known->type = e->fn->values.items[id]->type;
        if (known->last_user && e->fn->values.items[id]->region) {
            known->next_dying = e->values[known->last_user->id].dying;
            e->values[known->last_user->id].dying = known;
        }
    }
}

static void hold_constants(weft_wasm_emitter *e) {
    for (uint32_t id = 0, count = 0; id < e->fn->values.count && count < MAX_HELD_CONSTANTS; id++) {
        const weft_lir_value *value = e->fn->values.items[id];
        bool is_costly =
            value->op == WEFT_LIR_RAMP || (value->op == WEFT_LIR_CONST && value->detail.integer != 0);
        if (is_costly && weft_lir_is_vector(value->type) && e->values[id].last_user) {
            push_all(e, value);
            pop_all(e, value->type, e->values[id].registers = weft_wasm_take_registers(e, value->type));
            pin(e, value);
            count++;
        }
    }
}

void weft_wasm_write_function(weft_binary *out, const weft_lir_function *fn, const uint32_t *data_addresses) {
    weft_job *job = out->job;
    weft_wasm_emitter e = {job,
                           fn,
                           data_addresses,
                           .code.job = job,
                           .is_dry_run = true,
                           .values = WEFT_NEW_ARRAY(job, weft_wasm_value, fn->values.count),
                           .variables = WEFT_NEW_ARRAY(job, uint32_t *, fn->variables.count)};
    for (uint32_t i = 0; i < fn->arguments.count; i++)
        e.values[fn->arguments.items[i]->id].registers =
            weft_wasm_take_registers(&e, fn->arguments.items[i]->type);
    uint32_t parameter_count = e.local_types.count;
    for (uint32_t i = 0; i < fn->variables.count; i++)
        e.variables[i] = weft_wasm_take_registers(&e, fn->variables.items[i]->type);
    e.temporary = *weft_wasm_take_registers(&e, weft_lir_vector(WEFT_LIR_I32, 4));
    write_region(&e, &fn->prologue);
    write_region(&e, &fn->body);
    list_deaths(&e);

    e.is_dry_run = false;
    e.code.bytes.count = 0;
    hold_constants(&e);
    write_region(&e, &fn->prologue);
    write_region(&e, &fn->body);
    weft_wasm_op(&e, WASM_END);

    weft_binary locals = {.job = job};
    weft_put_unsigned(&locals, e.local_types.count - parameter_count);
    for (uint32_t i = parameter_count; i < e.local_types.count; i++)
        weft_put_bytes(&locals, (uint8_t[]){1, e.local_types.items[i]}, 2);
    weft_put_unsigned(out, locals.bytes.count + e.code.bytes.count);
    weft_put_bytes(out, locals.bytes.items, locals.bytes.count);
    weft_put_bytes(out, e.code.bytes.items, e.code.bytes.count);
}
