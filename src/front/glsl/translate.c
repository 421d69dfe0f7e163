/* Writes a GLSL text out as ES 3.00. `#line` keeps every token on the line that it came from. */
#include <inttypes.h>

#include "base/text.h"
#include "front/glsl/glsl.h"

static const uint32_t unknown_line = UINT32_MAX - 1;

typedef struct writer {
    const weft_glsl_dialect *dialect;
    weft_text out;
    uint32_t first_line;
    /* the current line of the user's text; unknown after a directive, which may have ended a skipped part */
    uint32_t line;
} writer;

static void go_to(writer *w, const weft_glsl_token *token) {
    if (token->is_in_directive && !token->starts_directive)
        return;
    if (token->line == w->line + 1)
        weft_text_append(&w->out, "\n");
    else if (token->line != w->line || token->starts_directive)
        weft_text_append(&w->out, "\n#line %" PRIu32 "\n", w->first_line + token->line);
    w->line = token->starts_directive ? unknown_line : token->line;
}

static void write_tokens(writer *w, const weft_glsl_token *first, const weft_glsl_token *end) {
    for (const weft_glsl_token *at = first; at < end; at++) {
        go_to(w, at);
        bool is_method = at > first && weft_glsl_is(at - 1, ".") && weft_glsl_is(at + 1, "(");
        /* The start of a comment that never ends must not hide the code after this text. */
        bool is_apart =
            at->follows_space || (at > first && weft_glsl_is(at - 1, "/") && weft_glsl_is(at, "*"));
        weft_text_append(&w->out, "%s%s", is_apart ? " " : "",
                         at->is_name && !is_method ? weft_glsl_spell(w->dialect, at->text) : at->text);
        if (at->zeroed_type)
            weft_text_append(&w->out, " = %s(0)", at->zeroed_type);
    }
}

/* Writes global variables, and a function that gives them their initial values. One fragment may compute
 * several cells, and each must start afresh. ES 3.00 also wants a constant in the declaration, where WebGL 1
 * took anything. */
static void write_globals(writer *w, const weft_glsl_declaration *declaration, uint32_t number) {
    write_tokens(w, declaration->type, declaration->type + 1);
    for (uint32_t i = 0; i < declaration->variables.count; i++) {
        const weft_glsl_variable *variable = &declaration->variables.items[i];
        write_tokens(w, variable->name, variable->equals);
        write_tokens(w, variable->end, variable->end + 1);
    }
    weft_text_append(&w->out, " void weft_start_%" PRIu32 "() {", number);
    for (uint32_t i = 0; i < declaration->variables.count; i++) {
        const weft_glsl_variable *variable = &declaration->variables.items[i];
        write_tokens(w, variable->name, variable->name + 1);
        write_tokens(w, variable->equals, variable->end);
        if (variable->end == variable->name + 1 && weft_glsl_find_shape(declaration->type->text))
            weft_text_append(&w->out, " = %s(0)", declaration->type->text);
        weft_text_append(&w->out, ";");
    }
    weft_text_append(&w->out, " }\n#define weft_start_%" PRIu32 " weft_start_%" PRIu32, number, number);
    w->line = unknown_line;
}

const char *weft_glsl_translate(weft_job *job, const weft_glsl_text *text, const weft_glsl_dialect *dialect,
                                uint32_t first_line, uint32_t *start_count) {
    writer w = {.dialect = dialect, .out = {.job = job}, .first_line = first_line, .line = unknown_line};
    const weft_glsl_token *next = text->tokens.items;
    for (uint32_t i = 0; i < text->globals.count; i++) {
        const weft_glsl_declaration *declaration = &text->globals.items[i];
        write_tokens(&w, next, declaration->type);
        write_globals(&w, declaration, (*start_count)++);
        next = declaration->variables.items[declaration->variables.count - 1].end + 1;
    }
    write_tokens(&w, next, &text->tokens.items[text->tokens.count - 1]);
    weft_text_append(&w.out, "\n");
    return w.out.bytes;
}
