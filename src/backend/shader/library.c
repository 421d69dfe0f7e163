/* Splits the shaders' library into paragraphs, and copies out each that a shader needs, with those that it
 * calls.
 */
#include "backend/shader/library.h"

#include <string.h>

/* This is all the files as one text; see cmake/glsl.cmake. */
static const char source[] = {
#include "glsl_library.inc"
    0};

static const char prefix[] = "weft_";
static const char name_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

typedef struct paragraph {
    const char *start, *end;
    weft_shader_use use; /* It is WEFT_SHADER_MISSING until the paragraph is used. */
} paragraph;

weft_shader_library weft_shader_open_library(weft_job *job) {
    weft_shader_library library = {.text.job = job};
    weft_text_append(&library.text, "%s", "");
    for (const char *start = source, *end = NULL; *start; start = end + strspn(end, "\n")) {
        end = strstr(start, "\n\n");
        end = end ? end + 1 : source + sizeof source - 1;
        const char *name = strstr(start, prefix);
        if (!name)
            continue;
        paragraph *found = WEFT_NEW(job, paragraph);
        *found = (paragraph){.start = start, .end = end};
        *weft_map_slot(job, &library.paragraphs, name, strspn(name, name_letters)) = found;
    }
    return library;
}

static weft_shader_use use(weft_shader_library *library, const char *name, size_t length) {
    paragraph *found = weft_map_get(&library->paragraphs, name, length);
    if (!found || found->use != WEFT_SHADER_MISSING)
        return found ? found->use : WEFT_SHADER_MISSING;
    const char *text =
        weft_job_copy_text(library->text.job, found->start, (size_t)(found->end - found->start));
    found->use = strstr(text, "for (") || strstr(text, "while (") ? WEFT_SHADER_LOOPS : WEFT_SHADER_STRAIGHT;
    for (const char *next = strstr(text, prefix); next; next = strstr(next + 1, prefix))
        if (use(library, next, strspn(next, name_letters)) == WEFT_SHADER_LOOPS)
            found->use = WEFT_SHADER_LOOPS;
    weft_text_append(&library->text, "%s\n", text);
    return found->use;
}

weft_shader_use weft_shader_use_paragraph(weft_shader_library *library, const char *name) {
    return use(library, name, strlen(name));
}

bool weft_shader_is_paragraph_used(const weft_shader_library *library, const char *name) {
    const paragraph *found = weft_map_get(&library->paragraphs, name, strlen(name));
    return found && found->use != WEFT_SHADER_MISSING;
}
