/* Embeds native functions, which users write in GLSL, in a shader, and maps the driver's errors back to the
 * user's text.
 *
 * Generated code calls a native function through a wrapper that follows the user's text, and the two share
 * only a few global variables. So neither can disturb the other's names, and no prototype has to match. */
#include "backend/shader/glsl/natives.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static uint32_t count_of(weft_native_type type) {
    return type.rows * type.columns;
}

static const char *slot(weft_job *job, bool is_float, uint32_t index) {
    return weft_job_format(job, "weft_%s%" PRIu32, is_float ? "float" : "int", index);
}

static uint32_t count_slots(const weft_func *fn) {
    uint32_t most = 0;
    for (uint32_t i = 0; i < fn->natives.count; i++) {
        const weft_native *native = &fn->natives.items[i];
        uint32_t passed = 0;
        for (uint32_t k = 0; k < native->parameters.count; k++)
            passed += count_of(native->parameters.items[k]);
        most = passed > most ? passed : most;
        most = count_of(native->result) > most ? count_of(native->result) : most;
    }
    return most;
}

const char *weft_glsl_native_form(weft_job *job, const weft_inst *inst, const char *operand) {
    uint32_t index = inst->detail.index;
    if (inst->op == WEFT_OP_NATIVE)
        return weft_job_format(job, "weft_native%" PRIu32 "()", index);
    if (inst->op == WEFT_OP_RECEIVE)
        return slot(job, inst->type == WEFT_F32, index);
    return weft_job_format(job, "%s = %s", slot(job, inst->operands[0]->type == WEFT_F32, index), operand);
}

const char *weft_glsl_native_prototypes(weft_job *job, const weft_func *fn) {
    if (fn->natives.count == 0)
        return "";
    weft_text out = {.job = job};
    weft_text_append(&out, "ivec3 weft_thread, weft_grid;\nvoid weft_start_natives(ivec3, ivec3);\n");
    for (uint32_t i = 0, count = count_slots(fn); i < count; i++)
        weft_text_append(&out, "float %s;\nint %s;\n", slot(job, true, i), slot(job, false, i));
    for (uint32_t i = 0; i < fn->natives.count; i++)
        weft_text_append(&out, "void weft_native%" PRIu32 "();\n", i);
    return out.bytes;
}

static void write_call(weft_text *out, const weft_native *native) {
    weft_text_append(out, "%s(", native->name);
    for (uint32_t i = 0, index = 0; i < native->parameters.count; i++) {
        weft_native_type type = native->parameters.items[i];
        weft_text_append(out, "%s%s(", i ? ", " : "", type.name);
        for (uint32_t k = 0; k < count_of(type); k++)
            weft_text_append(out, "%s%s", k ? ", " : "", slot(out->job, type.is_float, index++));
        weft_text_append(out, ")");
    }
    weft_text_append(out, ");");
}

/* Writes a function's wrapper on one line, which the caller has numbered as the last of the user's text. */
static void write_wrapper(weft_text *out, const weft_native *native, uint32_t number) {
    weft_native_type result = native->result;
    weft_text_append(out, "void weft_native%" PRIu32 "() { ", number);
    if (result.rows)
        weft_text_append(out, "%s weft_result = ", result.name);
    write_call(out, native);
    for (uint32_t i = 0; i < count_of(result); i++) {
        weft_text_append(out, " %s = %s(weft_result", slot(out->job, result.is_float, i),
                         result.is_float ? "" : "int");
        if (result.columns > 1)
            weft_text_append(out, "[%" PRIu32 "]", i / result.rows);
        if (result.rows > 1)
            weft_text_append(out, "[%" PRIu32 "]", i % result.rows);
        weft_text_append(out, ");");
    }
    weft_text_append(out, " } ");
}

/* Returns the number of the text's last line that is not blank. The driver notices an unclosed bracket only
 * after that line. */
static uint32_t last_line(const weft_native_text *text) {
    uint32_t line = text->first_line;
    uint32_t last = line;
    for (const char *at = text->source->text; *at; at++) {
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
        last = strchr(" \t\r\n", *at) ? last : line;
    }
    return last;
}

const char *weft_glsl_native_definitions(weft_job *job, const weft_func *fn) {
    if (fn->natives.count == 0)
        return "";
    const weft_native_code *code = &fn->native_code;
    weft_text out = {.job = job};
    weft_text_append(&out, "%s", code->preamble);
    for (uint32_t i = 0; i < code->texts.count; i++) {
        weft_text_append(&out, "%s#line %" PRIu32 "\n", code->texts.items[i].code,
                         last_line(&code->texts.items[i]));
        for (uint32_t k = 0; k < fn->natives.count; k++)
            if (fn->natives.items[k].text == i)
                write_wrapper(&out, &fn->natives.items[k], k);
        /* This empty function makes an unfinished text fail here, and not in the next text. */
        weft_text_append(&out, "void weft_end%" PRIu32 "() {}", i);
    }
    weft_text_append(&out, "\nvoid weft_start_natives(ivec3 weft_place, ivec3 weft_size) {\n"
                           "weft_thread = weft_place;\nweft_grid = weft_size;\n");
    for (uint32_t i = 0; i < code->start_count; i++)
        weft_text_append(&out, "#ifdef weft_start_%" PRIu32 "\nweft_start_%" PRIu32 "();\n#endif\n", i, i);
    weft_text_append(&out, "}\n");
    return out.bytes;
}

/* This is one parsed line of a driver's log. Drivers write such lines in these ways:
 *   Mesa     0:12(5): error: message
 *   NVIDIA   0(12) : error C1008: message
 *   ANGLE    ERROR: 0:12: message */
typedef struct log_entry {
    unsigned long line; /* 0 if the log gives no line */
    char *message;
} log_entry;

static void remove_all(char *text, const char *part) {
    size_t length = strlen(part);
    for (char *at = strstr(text, part); at; at = strstr(at, part))
        memmove(at, at + length, strlen(at + length) + 1);
}

static log_entry parse_entry(char *entry) {
    char *rest = entry + (strncmp(entry, "ERROR: ", strlen("ERROR: ")) == 0 ? strlen("ERROR: ") : 0);
    size_t digits = strspn(rest, "0123456789");
    log_entry read = {0};
    if (digits && (rest[digits] == ':' || rest[digits] == '('))
        read.line = strtoul(rest + digits + 1, &rest, 10);
    rest += strspn(rest, "0123456789(): ");
    char *label = strstr(rest, "error");
    char *colon = strchr(rest, ':');
    read.message = label && colon && label < colon && rest[0] != '\'' ? colon + 1 + (colon[1] == ' ') : rest;
    remove_all(read.message, WEFT_NATIVE_PREFIX);
    return read;
}

static log_entry first_error(weft_job *job, const char *log) {
    for (size_t length = 0; *log; log += length + (log[length] != '\0')) {
        length = strcspn(log, "\n");
        char *entry = weft_job_copy_text(job, log, length);
        if (strstr(entry, "error") || strstr(entry, "ERROR"))
            return parse_entry(entry);
    }
    return (log_entry){0, weft_job_copy_text(job, "", 0)};
}

static const char name_bytes[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/* Returns where the name that the message quotes occurs between `from` and `end`, or NULL. The driver's own
 * column numbers are of no use, since they count in the preprocessor's output. */
static const char *find_quoted(const char *message, const char *from, const char *end) {
    const char *quote = strpbrk(message, "`'\"");
    size_t length = quote ? strspn(quote + 1, name_bytes) : 0;
    for (const char *at = from; length && at < end;) {
        size_t word = strspn(at, name_bytes);
        if (word == length && strncmp(at, quote + 1, length) == 0)
            return at;
        at += word ? word : 1;
    }
    return NULL;
}

static weft_span locate(const weft_native_text *text, log_entry c) {
    const char *start = text->source->text;
    const char *line = start + (strncmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (uint32_t number = text->first_line, last = last_line(text); number < c.line && number < last;
         number++) {
        line += strcspn(line, "\r\n");
        line += line[0] == '\r' && line[1] == '\n' ? 2 : 1;
    }
    const char *at = find_quoted(c.message, line, line + strcspn(line, "\r\n"));
    at = at ? at : line + strspn(line, " \t");
    return (weft_span){text->source, (uint32_t)(at - start), (uint32_t)(at - start)};
}

void weft_glsl_blame_native(weft_job *job, const weft_func *fn, const char *log) {
    log_entry c = first_error(job, log);
    for (uint32_t i = fn->native_code.texts.count; i-- > 0;) {
        const weft_native_text *text = &fn->native_code.texts.items[i];
        const char *start = text->source->text;
        /* A linker gives no line, but it names the function that has no body, or that calls itself. */
        const char *named = c.line ? NULL : find_quoted(c.message, start, start + strlen(start));
        if (named || c.line >= text->first_line)
            WEFT_REFUSE(job,
                        named ? (weft_span){text->source, (uint32_t)(named - start), 0} : locate(text, c),
                        "Error compiling fragment shader: %s", c.message);
    }
}
