/* Bridges what is left between the generator's text and WGSL: the form of declarations, and the names of
 * types and casts.
 *
 *   float weft_head(float a) {     becomes     fn weft_head(a: float) -> float {
 *     int shift = 3;                             var shift: int = 3; */
#include <string.h>

#include "backend/shader/wgsl/writer.h"
#include "base/memory.h"

static const char name_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

typedef struct declaration {
    int type_length, name_length;
    const char *type, *name, *rest;
} declaration;

/* Returns a declaration with no name unless the text starts with one. */
static declaration read_declaration(const char *text) {
    static const char *const types[] = {"bool ", "int ", "uint ", "float ", "uvec2 ", "void "};
    for (size_t i = 0; i < WEFT_COUNT_OF(types); i++) {
        size_t length = strlen(types[i]);
        if (strncmp(text, types[i], length) != 0)
            continue;
        size_t name_length = strspn(text + length, name_letters);
        return (declaration){(int)length - 1, (int)name_length, text, text + length,
                             text + length + name_length};
    }
    return (declaration){0};
}

static void append_typed_name(weft_text *out, const char *before, declaration d) {
    weft_text_append(out, "%s%.*s: %.*s", before, d.name_length, d.name, d.type_length, d.type);
}

/* These two return the rest of the line. */
static const char *turn_function(weft_text *out, declaration head) {
    weft_text_append(out, "fn %.*s(", head.name_length, head.name);
    const char *at = head.rest + 1;
    for (const char *comma = ""; *at != ')'; comma = ", ") {
        declaration parameter = read_declaration(at + strlen(comma));
        append_typed_name(out, comma, parameter);
        at = parameter.rest;
    }
    weft_text_append(out, *head.type == 'v' ? ")" : ") -> %.*s", head.type_length, head.type);
    return at + 1;
}

static const char *turn_line(weft_text *out, const char *line) {
    static const char constant[] = "const ";
    size_t indent = strspn(line, " ");
    bool is_constant = strncmp(line, constant, strlen(constant)) == 0;
    declaration d = read_declaration(line + (is_constant ? strlen(constant) : indent));
    if (!d.name)
        return line;
    if (*d.rest == '(')
        return turn_function(out, d);
    weft_text_append(out, "%*s", (int)indent, "");
    append_typed_name(out, is_constant ? constant : indent ? "var " : "var<private> ", d);
    return d.rest;
}

const char *weft_wgsl_turn_declarations(weft_job *job, const char *text) {
    weft_text out = {.job = job};
    do {
        text = turn_line(&out, text);
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        weft_text_append(&out, "%s", weft_job_copy_text(job, text, length));
        text += length;
    } while (*text);
    return out.bytes;
}

const char *weft_wgsl_define_names(weft_job *job, const char *text) {
    static const char *const definitions[][2] = {
        {"int", "alias %s = i32;\n"},
        {"uint", "alias %s = u32;\n"},
        {"float", "alias %s = f32;\n"},
        {"uvec2", "alias %s = vec2u;\n"},
        {"bvec2", "alias %s = vec2<bool>;\n"},
        {"bvec3", "alias %s = vec3<bool>;\n"},
        /* `&&` and `||` become branches, and SwiftShader takes exponential time over many in one loop. */
        {"weft_and", "fn %s(a: bool, b: bool) -> bool { return a & b; }\n"},
        {"weft_or", "fn %s(a: bool, b: bool) -> bool { return a | b; }\n"},
        {"weft_rounds_correctly", "override %s = false;\n"},
        {"floatBitsToInt", "fn %s(a: f32) -> i32 { return bitcast<i32>(a); }\n"},
        {"floatBitsToUint", "fn %s(a: f32) -> u32 { return bitcast<u32>(a); }\n"},
        {"intBitsToFloat", "fn %s(a: i32) -> f32 { return bitcast<f32>(a); }\n"},
        {"uintBitsToFloat", "fn %s(a: u32) -> f32 { return bitcast<f32>(a); }\n"}};
    weft_text out = {.job = job};
    for (size_t i = 0; i < WEFT_COUNT_OF(definitions); i++)
        if (strstr(text, definitions[i][0]))
            weft_text_append(&out, definitions[i][1], definitions[i][0]);
    return out.bytes;
}
