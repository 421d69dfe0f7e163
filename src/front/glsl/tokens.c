/* The lexer for the user's GLSL, which also drops the directives and precision qualifiers that Weft sets
 * itself. */
#include "front/glsl/glsl.h"

typedef struct reader {
    weft_job *job;
    const char *text;
    uint32_t at, line;
    bool is_line_fresh, is_in_directive;
} reader;

bool weft_glsl_is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *next = words; *next; next = strchr(next, ' ') + 1)
        if (strncmp(next, word, length) == 0 && next[length] == ' ')
            return true;
    return false;
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static bool is_letter(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_';
}

static bool accept(reader *r, const char *text) {
    bool is_here = strncmp(r->text + r->at, text, strlen(text)) == 0;
    r->at += is_here ? (uint32_t)strlen(text) : 0;
    return is_here;
}

static bool accept_line_end(reader *r) {
    bool is_here = accept(r, "\r\n") || accept(r, "\n") || accept(r, "\r");
    r->line += is_here;
    return is_here;
}

/* A comment that never ends is left for the driver to refuse. */
static bool skip_block_comment(reader *r) {
    const char *end = strncmp(r->text + r->at, "/*", 2) == 0 ? strstr(r->text + r->at + 2, "*/") : NULL;
    while (end && r->text + r->at < end + 2)
        r->at += !accept_line_end(r);
    return end;
}

static bool skip_space(reader *r) {
    if (accept_line_end(r)) {
        r->is_line_fresh = true;
        r->is_in_directive = false;
        return true;
    }
    if (accept(r, "//")) {
        r->at += (uint32_t)strcspn(r->text + r->at, "\r\n");
        return true;
    }
    const char *next = r->text + r->at;
    if (next[0] == '\\' && (next[1] == '\r' || next[1] == '\n'))
        return accept(r, "\\") && accept_line_end(r);
    r->at += (uint32_t)strspn(next, " \t\v\f");
    return r->text + r->at > next || accept(r, "\xef\xbb\xbf") || accept(r, "\xc2\xa0") ||
           skip_block_comment(r);
}

/* An operator of several signs is several tokens with no space between them, and is written back as it was.
 */
static weft_glsl_token read_token(reader *r) {
    uint32_t before = r->at;
    while (skip_space(r))
        continue;
    const char *first = r->text + r->at;
    bool is_number = is_digit(first[0]);
    uint32_t length = first[0] != '\0';
    while ((is_number || is_letter(first[0])) &&
           (is_letter(first[length]) || is_digit(first[length]) || (is_number && first[length] == '.')))
        length++;
    bool starts_directive = r->is_line_fresh && first[0] == '#';
    r->is_line_fresh = false;
    r->is_in_directive = length > 0 && (r->is_in_directive || starts_directive);
    weft_glsl_token token = {.text = weft_job_copy_text(r->job, first, length),
                             .start = r->at,
                             .line = r->line,
                             .is_name = is_letter(first[0]),
                             .follows_space = r->at > before,
                             .is_in_directive = r->is_in_directive,
                             .starts_directive = starts_directive};
    r->at += length;
    return token;
}

static bool is_precision(const weft_glsl_token *token) {
    return weft_glsl_is_among(token->text, "lowp mediump highp ");
}

/* Returns how many tokens to leave out from here. */
static uint32_t needless_count(const weft_glsl_token *first) {
    uint32_t count = 1;
    if (first->starts_directive && weft_glsl_is_among(first[1].text, "version extension line ")) {
        while (first[count].is_in_directive && !first[count].starts_directive)
            count++;
        return count;
    }
    if (first->is_in_directive)
        return 0;
    if (weft_glsl_is(first, "precision") && first[1].is_name && first[2].is_name &&
        weft_glsl_is(&first[3], ";"))
        return 4;
    return is_precision(first);
}

weft_glsl_tokens weft_glsl_tokenize(weft_job *job, const weft_source *source) {
    reader r = {.job = job, .text = source->text, .is_line_fresh = true};
    weft_glsl_tokens tokens = {0};
    do {
        WEFT_PUSH(job, tokens, read_token(&r));
    } while (tokens.items[tokens.count - 1].text[0]);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < tokens.count;) {
        weft_glsl_token token = tokens.items[i];
        uint32_t needless = needless_count(&tokens.items[i]);
        i += needless ? needless : 1;
        token.text = is_precision(&token) ? "highp" : token.text;
        if (!needless)
            tokens.items[kept++] = token;
    }
    tokens.count = kept;
    return tokens;
}
