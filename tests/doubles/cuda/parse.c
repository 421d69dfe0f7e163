/* The PTX parser of the CUDA double. It accepts the PTX that LLVM writes, and refuses whatever it does not
 * know. */
#include <ctype.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "ptx.h"

enum { MOST_LOCAL_BYTES = 512 * 1024 };

typedef struct token {
    const char *text;
    size_t length;
} token;

typedef enum symbol_kind { REGISTER, ADDRESS, FUNCTION } symbol_kind;

typedef struct symbol {
    token name;
    symbol_kind kind;
    uint64_t value;
    uint64_t range; /* the count, for registers declared as in `%r<9>` */
} symbol;

typedef struct label {
    token name;
    size_t instruction;
} label;

typedef struct parser {
    ptx_program *program;
    token next;
    int line;
    symbol *symbols;
    label *labels, *branches;
    size_t symbol_count, label_count, branch_count;
    jmp_buf way_out;
    char *fault;
    size_t fault_bytes;
} parser;

/* ---- Tokens ---- */

_Noreturn static void refuse(parser *p, token what, const char *reason) {
    snprintf(p->fault, p->fault_bytes, "line %d: '%.*s' %s", p->line, (int)what.length, what.text, reason);
    longjmp(p->way_out, 1);
}

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '%' || c == '.';
}

static token take(parser *p) {
    token taken = p->next;
    const char *at = taken.text + taken.length;
    while (isspace((unsigned char)*at) || (at[0] == '/' && at[1] == '/')) {
        p->line += *at == '\n';
        at = *at == '/' ? strchrnul(at, '\n') : at + 1;
    }
    size_t length = 0;
    while (is_in_word(at[length]))
        length++;
    p->next = (token){at, length ? length : *at != '\0'};
    if (taken.length == 0 && p->next.length == 0)
        refuse(p, taken, "the text ends too soon");
    return taken;
}

static bool are_same(token a, token b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static bool is_next(const parser *p, const char *word) {
    return are_same(p->next, (token){word, strlen(word)});
}

static bool accept(parser *p, const char *word) {
    return is_next(p, word) && take(p).length;
}

static void expect(parser *p, const char *word) {
    if (!accept(p, word))
        refuse(p, p->next, "is not expected");
}

static uint64_t parse_digits(parser *p, token digits, size_t skipped, int base) {
    char *end;
    uint64_t value = strtoull(digits.text + skipped, &end, base);
    if (end + (*end == 'U') != digits.text + digits.length)
        refuse(p, digits, "is not a number");
    return value;
}

static uint64_t parse_integer(parser *p) {
    bool is_negative = accept(p, "-");
    uint64_t value = parse_digits(p, take(p), 0, 0);
    return is_negative ? -value : value;
}

static ptx_type parse_type(parser *p) {
    token name = take(p);
    ptx_type type = type_named(name.text + 1, name.length - 1);
    if (type.bits == 0)
        refuse(p, name, "is not a type");
    return type;
}

/* ---- Symbols ---- */

static void declare(parser *p, token name, symbol_kind kind, uint64_t value, uint64_t range) {
    APPEND(p->symbols, p->symbol_count) = (symbol){name, kind, value, range};
}

static bool find_symbol(const parser *p, token name, symbol *found) {
    token stem = name;
    while (stem.length > 0 && isdigit((unsigned char)stem.text[stem.length - 1]))
        stem.length--;
    uint64_t number = stem.length < name.length ? strtoull(name.text + stem.length, NULL, 10) : UINT64_MAX;
    for (size_t i = p->symbol_count; i-- > 0;) {
        *found = p->symbols[i];
        if (found->range ? number < found->range && are_same(found->name, stem)
                         : are_same(found->name, name)) {
            found->value += found->range ? number : 0;
            return true;
        }
    }
    return false;
}

static symbol parse_symbol(parser *p, unsigned kinds) {
    token name = take(p);
    symbol found;
    if (!find_symbol(p, name, &found) || !(kinds & 1u << found.kind))
        refuse(p, name, "is not declared, or not of this kind");
    return found;
}

static uint32_t add_register(parser *p, ptx_register added) {
    APPEND(p->program->registers, p->program->register_count) = added;
    return (uint32_t)p->program->register_count - 1;
}

static uint32_t add_constant(parser *p, uint64_t value, unsigned bits) {
    return add_register(p, (ptx_register){value & mask_of(bits), true, true, bits});
}

/* .reg TYPE NAME[<COUNT>], ... */
static void parse_registers(parser *p) {
    ptx_type type = parse_type(p);
    do {
        token name = take(p);
        uint64_t range = accept(p, "<") ? parse_integer(p) : 0;
        if (range)
            expect(p, ">");
        declare(p, name, REGISTER, p->program->register_count, range);
        for (uint64_t i = 0; i < (range ? range : 1); i++)
            add_register(p, (ptx_register){.bits = type.bits});
    } while (accept(p, ","));
}

/* = {INTEGER, ...} */
static void parse_initialiser(parser *p, ptx_type type, unsigned char *data, size_t bytes) {
    size_t step = type.bits / 8;
    memset(data, 0, bytes);
    if (!accept(p, "="))
        return;
    expect(p, "{");
    for (size_t at = 0; at + step <= bytes && (at == 0 || accept(p, ",")); at += step)
        memcpy(data + at, &(uint64_t){parse_integer(p)}, step);
    expect(p, "}");
}

static uint64_t add_global(parser *p, ptx_type type, size_t bytes) {
    ptx_program *program = p->program;
    CUdeviceptr address = create_allocation(program->context, bytes);
    APPEND(program->globals, program->global_count) = address;
    size_t offset;
    parse_initialiser(p, type, find_allocation(program->context, address, bytes, &offset)->data, bytes);
    return address;
}

static uint64_t add_variable(parser *p, unsigned space, ptx_type type, size_t bytes) {
    ptx_variable added = {space, space == CONSTANT, bytes, allocate(bytes), allocate(bytes)};
    APPEND(p->program->variables, p->program->variable_count) = added;
    if (space == CONSTANT) {
        memset(added.is_defined, true, bytes);
        parse_initialiser(p, type, added.data, bytes);
    }
    return address_of_variable(p->program->variable_count - 1);
}

/* [.align N] TYPE NAME [[COUNT]]. Adds its size, with any padding, to `total_bytes`. */
static void parse_variable(parser *p, unsigned space, size_t *total_bytes) {
    size_t alignment = accept(p, ".align") ? parse_integer(p) : 0;
    ptx_type type = parse_type(p);
    token name = take(p);
    size_t bytes = (type.bits + 7u) / 8;
    alignment = alignment ? alignment : bytes;
    if (accept(p, "[")) {
        bytes *= parse_integer(p);
        expect(p, "]");
    }
    *total_bytes += -*total_bytes % alignment + bytes;
    declare(p, name, ADDRESS,
            space == GLOBAL ? add_global(p, type, bytes) : add_variable(p, space, type, bytes), 0);
}

/* ---- Instructions ---- */

/* Only ld, st and cvt may have a register that is wider than their type. */
static uint32_t fitting_register(parser *p, symbol found, unsigned bits, bool may_be_wider) {
    unsigned held = p->program->registers[found.value].bits;
    if (held < bits || (held > bits && !may_be_wider))
        refuse(p, found.name, "has the wrong width");
    return (uint32_t)found.value;
}

static uint32_t parse_source(parser *p, unsigned bits, bool may_be_wider) {
    const char *text = p->next.text;
    if (text[0] == '0' && (text[1] == 'f' || text[1] == 'd')) {
        if (bits != (text[1] == 'f' ? 32 : 64))
            refuse(p, p->next, "has the wrong width");
        return add_constant(p, parse_digits(p, take(p), 2, 16), bits);
    }
    if (text[0] == '-' || isdigit((unsigned char)text[0]))
        return add_constant(p, parse_integer(p), bits);
    symbol found = parse_symbol(p, 1u << REGISTER | 1u << ADDRESS);
    return found.kind == ADDRESS ? add_constant(p, found.value, bits)
                                 : fitting_register(p, found, bits, may_be_wider);
}

static uint32_t parse_destination(parser *p, ptx_instruction *i, unsigned bits, bool may_be_wider) {
    symbol found = parse_symbol(p, 1u << REGISTER);
    if (found.value < FIXED_REGISTERS)
        refuse(p, found.name, "cannot be written");
    i->out_mask = mask_of(p->program->registers[found.value].bits);
    return fitting_register(p, found, bits, may_be_wider);
}

/* [BASE[+OFFSET]] */
static void parse_address(parser *p, ptx_instruction *i) {
    expect(p, "[");
    i->in[0] = parse_source(p, 64, false);
    i->offset = accept(p, "+") ? (int64_t)parse_integer(p) : 0;
    if (i->offset != (int32_t)i->offset)
        refuse(p, p->next, "follows an offset of more than 32 bits");
    expect(p, "]");
}

/* Parses one element, or `i->count` of them in braces. */
static void parse_elements(parser *p, ptx_instruction *i, unsigned bits, bool are_written) {
    if (i->count > 1)
        expect(p, "{");
    bool may_be_wider = i->action == LOAD || i->action == STORE;
    for (int k = 0; k < i->count; k++) {
        if (k > 0)
            expect(p, ",");
        uint32_t *place = i->action == PACK ? &i->in[k] : &i->out[k];
        *place =
            are_written ? parse_destination(p, i, bits, may_be_wider) : parse_source(p, bits, may_be_wider);
    }
    if (i->count > 1)
        expect(p, "}");
}

static void parse_access(parser *p, ptx_instruction *i) {
    i->count = i->modifiers & QUAD ? 4 : i->modifiers & PAIR ? 2 : 1;
    if (i->action == STORE) {
        parse_address(p, i);
        expect(p, ",");
    }
    parse_elements(p, i, i->type.bits, i->action == LOAD);
    if (i->action == LOAD) {
        expect(p, ",");
        parse_address(p, i);
    }
}

/* The form lists just the operands that follow the address. */
static void parse_atomic(parser *p, ptx_instruction *i) {
    i->count = 1;
    i->out[0] = parse_destination(p, i, i->type.bits, false);
    expect(p, ",");
    parse_address(p, i);
    for (size_t k = 0; i->form->operands[k]; k++) {
        expect(p, ",");
        i->in[1 + k] = parse_source(p, i->type.bits, false);
    }
}

static void parse_arguments(parser *p, ptx_instruction *i) {
    expect(p, "(");
    for (bool is_first = true; !accept(p, ")"); is_first = false, i->count++) {
        if (!is_first)
            expect(p, ",");
        uint64_t address = parse_symbol(p, 1u << ADDRESS).value;
        APPEND(p->program->arguments, p->program->argument_count) = (uint32_t)(address >> VARIABLE_SHIFT) - 1;
    }
}

/* [(RESULT),] FUNCTION, (ARGUMENT, ...) */
static void parse_call(parser *p, ptx_instruction *i) {
    i->first_argument = (uint32_t)p->program->argument_count;
    if (is_next(p, "(")) {
        parse_arguments(p, i);
        expect(p, ",");
    }
    i->offset = (int64_t)parse_symbol(p, 1u << FUNCTION).value;
    if (accept(p, ","))
        parse_arguments(p, i);
}

static unsigned operand_bits(const ptx_instruction *i, char letter) {
    switch (letter) {
    case 's': return i->source_type.bits;
    case 'w': return 2 * i->type.bits;
    case 'u': return 32;
    case 'p': return 1;
    default: return i->type.bits;
    }
}

/* A mov may have two halves in braces on either side. */
static bool parse_halves(parser *p, ptx_instruction *i, ptx_action action) {
    if (!is_next(p, "{") || strcmp(i->form->name, "mov") != 0)
        return false;
    i->action = action;
    i->count = 2;
    parse_elements(p, i, i->type.bits / 2, action == UNPACK);
    return true;
}

static void parse_operands(parser *p, ptx_instruction *i) {
    const char *letters = i->form->operands;
    bool may_be_wider = i->source_type.bits != 0;
    if (!parse_halves(p, i, UNPACK))
        i->out[0] = parse_destination(p, i, operand_bits(i, letters[0]), may_be_wider);
    for (int k = 1; letters[k]; k++) {
        expect(p, ",");
        if (!parse_halves(p, i, PACK))
            i->in[k - 1] = parse_source(p, operand_bits(i, letters[k]), may_be_wider);
    }
    if (i->action == COMPUTE_WITH_CARRY)
        i->in[3] = CARRY;
}

/* LABEL:  or  [@[!]PREDICATE] OPCODE OPERANDS; */
static void parse_instruction(parser *p) {
    ptx_instruction i = {.line = p->line};
    if (accept(p, "@")) {
        i.runs_if = !accept(p, "!");
        i.guard = parse_source(p, 1, false);
    }
    token opcode = take(p);
    if (accept(p, ":")) {
        APPEND(p->labels, p->label_count) = (label){opcode, p->program->instruction_count};
        return;
    }
    const char *refusal = decode_opcode(opcode.text, opcode.length, &i);
    if (refusal)
        refuse(p, opcode, refusal);
    if (i.action == LOAD || i.action == STORE)
        parse_access(p, &i);
    else if (i.action == ATOMIC)
        parse_atomic(p, &i);
    else if (i.action == BRANCH)
        APPEND(p->branches, p->branch_count) = (label){take(p), p->program->instruction_count};
    else if (i.action == CALL)
        parse_call(p, &i);
    else if (i.form->operands[0])
        parse_operands(p, &i);
    expect(p, ";");
    APPEND(p->program->instructions, p->program->instruction_count) = i;
}

/* ---- Functions ---- */

static bool parse_declaration(parser *p, size_t *local_bytes) {
    if (accept(p, ".reg")) {
        parse_registers(p);
    } else if (accept(p, ".local")) {
        parse_variable(p, LOCAL, local_bytes);
    } else if (accept(p, ".param")) {
        parse_variable(p, PARAMETER, &(size_t){0});
    } else if (accept(p, ".pragma")) {
        while (!is_next(p, ";"))
            take(p);
    } else {
        return false;
    }
    expect(p, ";");
    return true;
}

static void parse_block(parser *p, size_t *local_bytes) {
    size_t outer_count = p->symbol_count;
    expect(p, "{");
    while (!accept(p, "}")) {
        if (is_next(p, "{"))
            parse_block(p, local_bytes);
        else if (!parse_declaration(p, local_bytes))
            parse_instruction(p);
    }
    p->symbol_count = outer_count;
}

static void parse_body(parser *p, token name) {
    size_t local_bytes = 0;
    p->label_count = p->branch_count = 0;
    parse_block(p, &local_bytes);
    if (local_bytes > MOST_LOCAL_BYTES)
        refuse(p, name, "has too much local memory");
    APPEND(p->program->instructions, p->program->instruction_count) =
        (ptx_instruction){.action = TRAP, .line = p->line};
    for (size_t i = 0; i < p->branch_count; i++) {
        size_t k = 0;
        while (k < p->label_count && !are_same(p->labels[k].name, p->branches[i].name))
            k++;
        if (k == p->label_count)
            refuse(p, p->branches[i].name, "is not a label");
        p->program->instructions[p->branches[i].instruction].offset = (int64_t)p->labels[k].instruction;
    }
}

/* (.param VARIABLE, ...). Returns their bytes. */
static size_t parse_parameters(parser *p) {
    size_t bytes = 0;
    expect(p, "(");
    while (!accept(p, ")")) {
        if (bytes > 0)
            expect(p, ",");
        expect(p, ".param");
        parse_variable(p, PARAMETER, &bytes);
    }
    return bytes;
}

static void parse_entry_details(parser *p, token name, const ptx_function *function, size_t parameter_bytes) {
    ptx_program *program = p->program;
    if (program->entry_name[0])
        refuse(p, name, "is a second kernel");
    if (parameter_bytes > MOST_PARAMETER_BYTES)
        refuse(p, name, "has more than 4 KB of parameters");
    snprintf(program->entry_name, sizeof program->entry_name, "%.*s", (int)name.length, name.text);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        program->variables[function->first_variable + i].is_read_only = true;
    if (accept(p, ".maxntid"))
        for (program->most_threads = (unsigned)parse_integer(p); accept(p, ",");)
            program->most_threads *= (unsigned)parse_integer(p);
    if (accept(p, ".minnctapersm"))
        parse_integer(p);
}

/* [(RESULT)] NAME (PARAMETERS), and then a body or a semicolon. */
static void parse_function(parser *p, bool is_entry) {
    ptx_program *program = p->program;
    ptx_function function = {.first_instruction = (uint32_t)program->instruction_count,
                             .first_register = (uint32_t)program->register_count,
                             .first_variable = (uint32_t)program->variable_count};
    size_t outer_count = p->symbol_count;
    function.has_result = is_next(p, "(") && parse_parameters(p) > 0;
    token name = take(p);
    size_t parameter_bytes = parse_parameters(p);
    function.parameter_count = (uint32_t)program->variable_count - function.first_variable;
    if (is_entry)
        parse_entry_details(p, name, &function, parameter_bytes);
    function.has_body = !accept(p, ";");
    if (function.has_body)
        parse_body(p, name);
    function.register_count = (uint32_t)program->register_count - function.first_register;
    function.variable_count = (uint32_t)program->variable_count - function.first_variable;

    p->symbol_count = outer_count;
    symbol known;
    if (!find_symbol(p, name, &known)) {
        known.value = program->function_count;
        declare(p, name, FUNCTION, known.value, 0);
        APPEND(program->functions, program->function_count) = function;
    }
    program->functions[known.value] = function;
    if (is_entry)
        program->entry = known.value;
}

/* ---- Modules ---- */

static void declare_fixed_registers(parser *p) {
    static const char *const names[] = {"%tid.x",   "%tid.y",    "%tid.z",    "%ntid.x",
                                        "%ntid.y",  "%ntid.z",   "%ctaid.x",  "%ctaid.y",
                                        "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z"};
    for (int i = 0; i < FIXED_REGISTERS; i++)
        add_constant(p, 0, 32);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        declare(p, (token){names[i], strlen(names[i])}, REGISTER, THREAD + i, 0);
}

static void parse_header(parser *p) {
    expect(p, ".version");
    char *dot;
    long major = strtol(take(p).text, &dot, 10);
    p->program->version = (int)(10 * major + strtol(dot + 1, NULL, 10));
    expect(p, ".target");
    p->program->target = (int)parse_digits(p, take(p), strlen("sm_"), 10);
    expect(p, ".address_size");
    expect(p, "64");
}

static void parse_module(parser *p) {
    for (const char *c = p->next.text; *c; c++)
        if (!isascii(*c))
            refuse(p, (token){c, 1}, "is not ASCII, which ptxas needs even in a comment");
    declare_fixed_registers(p);
    take(p);
    parse_header(p);
    while (p->next.length > 0) {
        accept(p, ".visible");
        if (is_next(p, ".entry") || is_next(p, ".func")) {
            parse_function(p, take(p).text[1] == 'e');
        } else if (is_next(p, ".global") || is_next(p, ".const")) {
            parse_variable(p, take(p).text[1] == 'g' ? GLOBAL : CONSTANT, &(size_t){0});
            expect(p, ";");
        } else {
            refuse(p, p->next, "is not a directive that the double knows");
        }
    }
    for (size_t i = 0; i < p->symbol_count; i++)
        if (p->symbols[i].kind == FUNCTION && !p->program->functions[p->symbols[i].value].has_body)
            refuse(p, p->symbols[i].name, "has no body");
    if (!p->program->entry_name[0])
        refuse(p, p->next, "the module has no kernel");
}

static bool try_module(parser *p) {
    if (setjmp(p->way_out))
        return false;
    parse_module(p);
    return true;
}

bool parse_ptx(const char *text, CUcontext context, ptx_program *program, char *fault, size_t fault_bytes) {
    *program = (ptx_program){.context = context};
    *fault = '\0';
    parser p = {.program = program, .next = {text, 0}, .line = 1, .fault = fault, .fault_bytes = fault_bytes};
    bool is_parsed = try_module(&p);
    free(p.symbols);
    free(p.labels);
    free(p.branches);
    return is_parsed;
}

void release_ptx(ptx_program *program) {
    for (size_t i = 0; i < program->variable_count; i++) {
        free(program->variables[i].data);
        free(program->variables[i].is_defined);
    }
    for (size_t i = 0; i < program->global_count; i++)
        destroy_allocation(program->globals[i]);
    free(program->functions);
    free(program->instructions);
    free(program->registers);
    free(program->variables);
    free(program->arguments);
    free(program->globals);
}
