/* Works out the renames and the preamble that make GLSL written for gpu.js valid in ES 3.00. Such text may
 * use names that ES 3.00 has since taken, may overload built-in functions, which ES 3.00 forbids, and may
 * rely on what gpu.js's own shader declares.
 *
 *   int max(int a, int b) {...}   becomes   int weft_user_max(int a, int b) {...}
 *
 * The preamble then gives weft_user_max the overloads of the built-in as well. */
#include "base/memory.h"
#include "base/text.h"
#include "front/glsl/glsl.h"

/* A name among these is changed if the user declares it. */
static const char taken_names[] =
    "main layout centroid flat smooth case uint uvec2 uvec3 uvec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 "
    "mat4x2 "
    "mat4x3 mat4x4 coherent restrict readonly writeonly resource noperspective patch sample subroutine "
    "common "
    "partition active filter buffer shared precise half input output fixed image1D image2D image3D imageCube "
    "roundEven modf isnan isinf floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat packSnorm2x16 "
    "unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 packHalf2x16 unpackHalf2x16 outerProduct transpose "
    "determinant "
    "inverse texture textureSize textureProj textureLod textureOffset textureGrad texelFetch dFdx dFdy "
    "fwidth ";

/* The built-in functions, with their signatures. Each is a result and parameters, where T is float or any
 * vec, and f is float. */
static const struct {
    const char *names, *forms;
} overloadable[] = {{"radians degrees sin cos tan asin acos exp log exp2 log2 sqrt inversesqrt abs sign "
                     "floor ceil fract normalize "
                     "sinh cosh tanh asinh acosh atanh trunc round ",
                     "TT "},
                    {"atan ", "TT TTT "},
                    {"pow reflect ", "TTT "},
                    {"mod min max ", "TTT TTf "},
                    {"clamp ", "TTTT TTff "},
                    {"mix ", "TTTT TTTf "},
                    {"step ", "TTT TfT "},
                    {"smoothstep ", "TTTT TffT "},
                    {"length ", "fT "},
                    {"distance dot ", "fTT "},
                    {"faceforward ", "TTTT "},
                    {"refract ", "TTTf "}};

/* What each of these names means unless the user declares it. The backend defines weft_thread and
 * weft_grid. */
static const struct {
    const char *name, *meaning;
} implicit_names[] = {{"threadId", "weft_thread"},
                      {"uOutputDim", "weft_grid"},
                      {"gl_FragCoord", "vec4(vec2(weft_thread.xy) + 0.5, 0.5, 1.0)"},
                      {"gl_FragColor", "weft_spare_color"},
                      {"texture2D", "texture"},
                      {"texture2DProj", "textureProj"},
                      {"textureCube", "texture"}};

/* The preamble defines each of these functions that the user calls but does not define. */
static const struct {
    const char *name, *definition;
} helpers[] = {{"atan2", "float atan2(float y, float x) { return atan(y, x); }"},
               {"cbrt", "float cbrt(float x) { return sign(x) * pow(abs(x), 1.0 / 3.0); }"},
               {"expm1", "float expm1(float x) { return exp(x) - 1.0; }"},
               {"log10", "float log10(float x) { return log2(x) * 0.30102999566; }"},
               {"log1p", "float log1p(float x) { return log(1.0 + x); }"},
               {"modi", "int modi(int a, int b) { return a - a / b * b; }"}};

typedef struct dialect_search {
    weft_job *job;
    const weft_glsl_texts *texts;
    const char *prefix;
    weft_map seen; /* the names that have been handled */
    weft_map renamed;
    weft_text preamble;
} dialect_search;

static const char *type_in_form(char letter, const char *type) {
    return letter == 'T' ? type : "float";
}

static bool has_form(const weft_glsl_function *function, const char *letters, uint32_t count,
                     const char *type) {
    for (uint32_t i = 0; i < count && i < function->parameters.count; i++)
        if (strcmp(function->parameters.items[i].type, type_in_form(letters[i], type)) != 0)
            return false;
    return count == function->parameters.count;
}

static bool is_form_defined(const dialect_search *s, const char *name, const char *letters, uint32_t count,
                            const char *type) {
    for (uint32_t i = 0; i < s->texts->count; i++) {
        const weft_glsl_text *text = s->texts->items[i];
        for (uint32_t k = 0; k < text->functions.count; k++)
            if (strcmp(text->functions.items[k].name, name) == 0 &&
                has_form(&text->functions.items[k], letters, count, type))
                return true;
    }
    return false;
}

static void forward_form(dialect_search *s, const char *name, const char *form, const char *type) {
    uint32_t count = (uint32_t)strcspn(form, " ") - 1;
    bool repeats_another =
        memchr(form + 1, 'f', count) && strcmp(type, "float") == 0 && strcmp(name, "refract") != 0;
    if (repeats_another || is_form_defined(s, name, form + 1, count, type))
        return;
    weft_text_append(&s->preamble, "%s %s%s(", type_in_form(form[0], type), s->prefix, name);
    for (uint32_t i = 0; i < count; i++)
        weft_text_append(&s->preamble, "%s%s %c", i ? ", " : "", type_in_form(form[1 + i], type), "abc"[i]);
    weft_text_append(&s->preamble, ") { return %s(%.*s); }\n", name, (int)(3 * count - 2), "a, b, c");
}

/* Defines the renamed function for each overload of a built-in that the user has not replaced. Returns
 * whether `name` is such a built-in. */
static bool forward_built_in(dialect_search *s, const char *name) {
    static const char *const types[] = {"float", "vec2", "vec3", "vec4"};
    for (size_t i = 0; i < WEFT_COUNT_OF(overloadable); i++) {
        if (!weft_glsl_is_among(name, overloadable[i].names))
            continue;
        for (const char *form = overloadable[i].forms; *form; form = strchr(form, ' ') + 1)
            for (size_t k = 0; k < WEFT_COUNT_OF(types); k++)
                forward_form(s, name, form, types[k]);
        return true;
    }
    return false;
}

/* Returns what to write in the place of a name, or NULL to keep it. Adds what the name needs to the
 * preamble. */
static const char *translate_name(dialect_search *s, const char *name) {
    bool is_own = weft_glsl_any(s->texts, name, weft_glsl_declares);
    bool is_exported = weft_glsl_any(s->texts, name, weft_glsl_exports);
    if (strncmp(name, "weft_", strlen("weft_")) == 0 || (is_own && weft_glsl_is_among(name, taken_names)) ||
        (is_own && weft_glsl_any(s->texts, name, weft_glsl_defines_function) && forward_built_in(s, name)))
        return weft_job_format(s->job, "%s%s", s->prefix, name);
    for (size_t i = 0; i < WEFT_COUNT_OF(helpers); i++)
        if (!is_exported && strcmp(helpers[i].name, name) == 0)
            weft_text_append(&s->preamble, "%s\n", helpers[i].definition);
    for (size_t i = 0; i < WEFT_COUNT_OF(implicit_names); i++)
        if (!is_own && !is_exported && strcmp(implicit_names[i].name, name) == 0)
            return implicit_names[i].meaning;
    return NULL;
}

weft_glsl_dialect weft_glsl_find_dialect(weft_job *job, const weft_glsl_texts *texts, const char *prefix) {
    dialect_search s = {.job = job, .texts = texts, .prefix = prefix, .preamble = {.job = job}};
    weft_text_append(&s.preamble, "vec4 weft_spare_color;\n");
    for (uint32_t i = 0; i < texts->count; i++) {
        for (const weft_glsl_token *at = texts->items[i]->tokens.items; at->text[0]; at++) {
            size_t length = strlen(at->text);
            if (!at->is_name || weft_map_get(&s.seen, at->text, length))
                continue;
            *weft_map_slot(job, &s.seen, at->text, length) = (void *)at;
            const char *meaning = translate_name(&s, at->text);
            if (meaning)
                *weft_map_slot(job, &s.renamed, at->text, length) = (void *)meaning;
        }
    }
    return (weft_glsl_dialect){s.renamed, s.preamble.bytes};
}

const char *weft_glsl_spell(const weft_glsl_dialect *dialect, const char *name) {
    const char *renamed = weft_glsl_look_up(&dialect->renamed, name);
    return renamed ? renamed : name;
}
