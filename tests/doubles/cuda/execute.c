/* The PTX interpreter of the CUDA double. It runs a kernel one thread after another, and checks each memory
 * access. */
#include <math.h>
#include <setjmp.h>

#include "../clock.h"
#include "ptx.h"

typedef struct machine {
    ptx_program *program;
    ptx_register *registers;
    uint64_t launch_number;
    uint64_t instruction_count, longest_thread;
    bool miscomputes;
    jmp_buf way_out;
} machine;

_Noreturn static void fault(machine *m, const ptx_instruction *i, const char *reason) {
    const ptx_register *thread = &m->registers[THREAD], *block = &m->registers[BLOCK];
    misuse(CUDA_ERROR_ILLEGAL_ADDRESS, "line %d, thread %d %d %d of block %d %d %d: %s", i->line,
           (int)thread[0].value, (int)thread[1].value, (int)thread[2].value, (int)block[0].value,
           (int)block[1].value, (int)block[2].value, reason);
    longjmp(m->way_out, 1);
}

static void set(ptx_register *to, uint64_t value, bool is_defined) {
    to->value = value;
    to->is_defined = is_defined;
}

/* ---- Memory ---- */

typedef struct place {
    unsigned char *data;
    unsigned char *is_defined; /* NULL in global memory */
} place;

static void widen(span *range, uint64_t start, uint64_t end) {
    if (range->end == 0 || start < range->start)
        range->start = start;
    if (end > range->end)
        range->end = end;
}

static place locate_global(machine *m, const ptx_instruction *i, uint64_t address, size_t bytes) {
    size_t offset;
    allocation *found = find_allocation(m->program->context, address, bytes, &offset);
    if (!found)
        fault(m, i, "global memory is used outside any allocation of the context");
    if (found->launch != m->launch_number) {
        found->launch = m->launch_number;
        found->written = found->cached = (span){0};
    }
    if (i->action != LOAD) {
        widen(&found->written, offset, offset + bytes);
        counted.bytes_stored += bytes;
        if (counted.furthest_store < offset + bytes)
            counted.furthest_store = offset + bytes;
    } else if (i->modifiers & CACHED) {
        widen(&found->cached, offset, offset + bytes);
    }
    if (found->written.start < found->cached.end && found->cached.start < found->written.end)
        fault(m, i, "the kernel writes memory that it reads with ld.global.nc");
    return (place){found->data + offset, NULL};
}

static place locate_variable(machine *m, const ptx_instruction *i, uint64_t address, size_t bytes) {
    uint64_t index = (address >> VARIABLE_SHIFT) - 1, offset = address & mask_of(VARIABLE_SHIFT);
    const ptx_variable *variable = index < m->program->variable_count ? &m->program->variables[index] : NULL;
    unsigned spaces = i->modifiers & SPACE ? i->modifiers : LOCAL | CONSTANT;
    if (!variable || !(variable->space & spaces) || offset + bytes > variable->bytes)
        fault(m, i, "memory is used outside any variable of its space");
    if (i->action == STORE && variable->is_read_only)
        fault(m, i, "read-only memory is written");
    return (place){variable->data + offset, variable->is_defined + offset};
}

static place locate(machine *m, const ptx_instruction *i) {
    const ptx_register *base = &m->registers[i->in[0]];
    uint64_t address = base->value + (uint64_t)i->offset;
    size_t bytes = (size_t)i->count * i->type.bits / 8;
    if (!base->is_defined)
        fault(m, i, "an address is undefined");
    if (address & (bytes - 1))
        fault(m, i, "an address is misaligned");
    if (!(i->modifiers & SPACE) && address >= GENERIC_WINDOW)
        return locate_variable(m, i, address - GENERIC_WINDOW, bytes);
    return i->modifiers & SPACE & ~GLOBAL ? locate_variable(m, i, address, bytes)
                                          : locate_global(m, i, address, bytes);
}

/* Copies one element with a constant size, because a memcpy of variable size takes longer than all the rest
 * of a load. */
static void copy_element(void *to, const void *from, size_t bytes) {
    switch (bytes) {
    case 1: memcpy(to, from, 1); break;
    case 2: memcpy(to, from, 2); break;
    case 4: memcpy(to, from, 4); break;
    default: memcpy(to, from, 8);
    }
}

static const uint64_t ALL_TRUE = 0x0101010101010101;

static void load(machine *m, const ptx_instruction *i) {
    place from = locate(m, i);
    size_t bytes = i->type.bits / 8;
    for (size_t k = 0; k < i->count; k++) {
        uint64_t value = 0, flags = ALL_TRUE;
        copy_element(&value, from.data + k * bytes, bytes);
        if (from.is_defined)
            copy_element(&flags, from.is_defined + k * bytes, bytes);
        set(&m->registers[i->out[k]], extend(value, i->type) & i->out_mask, flags == ALL_TRUE);
    }
}

static void store(machine *m, const ptx_instruction *i) {
    place to = locate(m, i);
    size_t bytes = i->type.bits / 8;
    for (size_t k = 0; k < i->count; k++) {
        const ptx_register *from = &m->registers[i->out[k]];
        uint64_t value = from->value, flags = from->is_defined ? ALL_TRUE : 0;
        if (to.is_defined)
            copy_element(to.is_defined + k * bytes, &flags, bytes);
        else if (!from->is_defined)
            fault(m, i, "an undefined value is stored");
        else
            value ^= m->miscomputes;
        copy_element(to.data + k * bytes, &value, bytes);
    }
}

static void update(machine *m, const ptx_instruction *i) {
    unsigned char *data = locate(m, i).data;
    const ptx_register *b = &m->registers[i->in[1]], *c = &m->registers[i->in[2]];
    if (!b->is_defined || !c->is_defined)
        fault(m, i, "an undefined value is stored");
    uint64_t old = 0;
    copy_element(&old, data, i->type.bits / 8);
    uint64_t value = i->operation(i, &(ptx_operands){.a = old, .b = b->value, .c = c->value});
    copy_element(data, &value, i->type.bits / 8);
    set(&m->registers[i->out[0]], old, true);
}

/* ---- Registers ---- */

/* Returns whether the operand alone decides the result, as in an `and` with 0 or an `or` with all ones. */
static bool decides_mask(const ptx_instruction *i, const ptx_register *operand) {
    uint64_t with_none = i->operation(i, &(ptx_operands){.a = operand->value});
    return operand->is_defined &&
           with_none == i->operation(i, &(ptx_operands){.a = operand->value, .b = i->out_mask});
}

static void compute(ptx_register *registers, const ptx_instruction *i) {
    const ptx_register *a = &registers[i->in[0]], *b = &registers[i->in[1]];
    const ptx_register *c = &registers[i->in[2]], *d = &registers[i->in[3]];
    bool is_defined = a->is_defined & b->is_defined & c->is_defined & d->is_defined;
    if (!is_defined && i->action == MASK)
        is_defined = decides_mask(i, a) || decides_mask(i, b);
    uint64_t value = i->operation(i, &(ptx_operands){a->value, b->value, c->value, d->value});
    if (i->modifiers & SET_CARRY)
        set(&registers[CARRY], value >> 32 & 1, is_defined);
    set(&registers[i->out[0]], value & i->out_mask, is_defined);
}

static void choose(ptx_register *registers, const ptx_instruction *i) {
    const ptx_register *condition = &registers[i->in[2]], *chosen = &registers[i->in[!condition->value]];
    set(&registers[i->out[0]], chosen->value, condition->is_defined && chosen->is_defined);
}

static void pack(ptx_register *registers, const ptx_instruction *i) {
    const ptx_register *low = &registers[i->in[0]], *high = &registers[i->in[1]];
    set(&registers[i->out[0]], high->value << i->type.bits / 2 | low->value,
        low->is_defined && high->is_defined);
}

static void unpack(ptx_register *registers, const ptx_instruction *i) {
    ptx_register whole = registers[i->in[0]];
    set(&registers[i->out[0]], whole.value & i->out_mask, whole.is_defined);
    set(&registers[i->out[1]], whole.value >> i->type.bits / 2, whole.is_defined);
}

/* ---- Control ---- */

static void run_function(machine *m, const ptx_function *function);

static void pass(machine *m, const ptx_instruction *i, const ptx_variable *to, const ptx_variable *from) {
    if (to->bytes != from->bytes)
        fault(m, i, "an argument has the wrong size");
    memcpy(to->data, from->data, to->bytes);
    memcpy(to->is_defined, from->is_defined, to->bytes);
}

static void call(machine *m, const ptx_instruction *i) {
    ptx_function *callee = &m->program->functions[i->offset];
    const ptx_variable *variables = m->program->variables, *own = &variables[callee->first_variable];
    const uint32_t *given = &m->program->arguments[i->first_argument];
    if (callee->is_running || i->count != callee->parameter_count)
        fault(m, i, "a call is recursive, or has the wrong number of arguments");
    if (callee->has_result)
        memset(own->is_defined, false, own->bytes);
    for (size_t k = callee->has_result; k < i->count; k++)
        pass(m, i, &own[k], &variables[given[k]]);
    callee->is_running = true;
    run_function(m, callee);
    callee->is_running = false;
    if (callee->has_result)
        pass(m, i, &variables[given[0]], own);
}

static void forget_values(machine *m, const ptx_function *function) {
    ptx_register *registers = &m->registers[function->first_register];
    for (uint32_t k = 0; k < function->register_count; k++)
        registers[k].is_defined = registers[k].is_constant;
    const ptx_variable *variables = &m->program->variables[function->first_variable];
    for (uint32_t k = function->parameter_count; k < function->variable_count; k++)
        memset(variables[k].is_defined, false, variables[k].bytes);
}

static void run_function(machine *m, const ptx_function *function) {
    ptx_register *registers = m->registers;
    const ptx_instruction *code = m->program->instructions;
    forget_values(m, function);
    for (const ptx_instruction *next = &code[function->first_instruction];;) {
        const ptx_instruction *i = next++;
        m->instruction_count++;
        if (i->guard != ZERO && !registers[i->guard].is_defined)
            fault(m, i, "a branch depends on an undefined value");
        if (i->guard != ZERO && registers[i->guard].value != i->runs_if)
            continue;
        switch (i->action) {
        case DIVIDE:
            if (registers[i->in[1]].value == 0) {
                set(&registers[i->out[0]], 0, false);
                break;
            }
            /* fall through */
        case COMPUTE:
        case COMPUTE_WITH_CARRY:
        case MASK: compute(registers, i); break;
        case SELECT: choose(registers, i); break;
        case PACK: pack(registers, i); break;
        case UNPACK: unpack(registers, i); break;
        case LOAD: load(m, i); break;
        case STORE: store(m, i); break;
        case ATOMIC: update(m, i); break;
        case BRANCH: next = &code[i->offset]; break;
        case CALL: call(m, i); break;
        case RETURN: return;
        case TRAP: fault(m, i, "unreachable code is reached");
        }
    }
}

/* Counts three registers down, x first. Returns false once they have wrapped round to their last values. */
static bool count_down(ptx_register *index, const ptx_register *size) {
    for (int axis = 0; axis < 3; axis++) {
        if (index[axis].value-- > 0)
            return true;
        index[axis].value = size[axis].value - 1;
    }
    return false;
}

static void run_thread(machine *m) {
    uint64_t before = m->instruction_count;
    run_function(m, &m->program->functions[m->program->entry]);
    if (m->instruction_count - before > m->longest_thread)
        m->longest_thread = m->instruction_count - before;
}

/* Returns how long the card would have taken. Blocks that were not run count as the one that was. */
static double modelled_duration(const machine *m, const card_settings *card, const launch *described) {
    double blocks = pretended.runs_only_last_block
                        ? (double)described->grid[0] * described->grid[1] * described->grid[2]
                        : 1;
    return fmax(blocks * (double)m->instruction_count / card->instruction_rate,
                (double)m->longest_thread / card->thread_rate);
}

/* Runs the threads in reverse order. If one wrongly writes past the end of its row, the cell's own thread has
 * then already run, and cannot hide the damage. */
static void run_grid(machine *m, const launch *described) {
    ptx_register *registers = m->registers;
    for (int axis = 0; axis < 3; axis++) {
        registers[BLOCK_SIZE + axis].value = described->block[axis];
        registers[THREAD + axis].value = described->block[axis] - 1;
        registers[GRID_SIZE + axis].value = described->grid[axis];
        registers[BLOCK + axis].value = described->grid[axis] - 1;
    }
    do {
        do
            run_thread(m);
        while (count_down(&registers[THREAD], &registers[BLOCK_SIZE]));
    } while (!pretended.runs_only_last_block && count_down(&registers[BLOCK], &registers[GRID_SIZE]));
}

CUresult execute_ptx(ptx_program *program, const launch *described) {
    static uint64_t launch_count;
    const ptx_function *entry = &program->functions[program->entry];
    const unsigned char *next = described->parameters;
    for (uint32_t k = 0; k < entry->parameter_count; k++) {
        const ptx_variable *parameter = &program->variables[entry->first_variable + k];
        memcpy(parameter->data, next, parameter->bytes);
        memset(parameter->is_defined, true, parameter->bytes);
        next += parameter->bytes;
    }
    machine m = {.program = program,
                 .registers = program->registers,
                 .launch_number = ++launch_count,
                 .miscomputes = pretended.cards[program->context->card].miscomputes};
    if (setjmp(m.way_out))
        return CUDA_ERROR_ILLEGAL_ADDRESS;
    const card_settings *card = &pretended.cards[program->context->card];
    double start = real_time();
    run_grid(&m, described);
    if (card->instruction_rate == 0)
        return CUDA_SUCCESS;
    double duration = modelled_duration(&m, card, described);
    advance_clock(duration - (real_time() - start));
    return card->timeout > 0 && duration > card->timeout ? CUDA_ERROR_LAUNCH_TIMEOUT : CUDA_SUCCESS;
}
