#include "front/front.h"

#include <assert.h>
#include <string.h>

#include "base/limits.h"
#include "base/map.h"
#include "base/position.h"
#include "front/artefacts/artefacts.h"
#include "front/parser.h"
#include "front/resolve.h"

static weft_parser start_parser(weft_job *job, const weft_source *source) {
    size_t length = strlen(source->text);
    if (length > WEFT_MAX_SOURCE_BYTES)
        weft_job_fail(job, WEFT_ERROR_LIMIT, (weft_span){0},
                      "The source is %zu bytes long and the limit is %d; pass tables of data as constants",
                      length, WEFT_MAX_SOURCE_BYTES);
    return (weft_parser){.job = job, .source = source, .token = weft_tokenize(job, source)};
}

const weft_function *weft_read_function(weft_job *job, const weft_source *source) {
    weft_parser parser = start_parser(job, source);
    weft_node *root = weft_parse_source(&parser);
    weft_nodes steps = weft_undo_artefacts(job, root, &parser.declared);
    weft_resolve(job, root);
    weft_unwrap_steps(job, root, &steps);
    weft_undo_resolved_artefacts(job, root);
    weft_clear_function_declarations(job, root);
    return root->function;
}

const char *weft_read_function_name(weft_job *job, const weft_source *source) {
    weft_parser parser = start_parser(job, source);
    return weft_parse_source_name(&parser);
}

/* Goes past a bracket of this kind and all that it holds. */
static void skip_brackets(weft_parser *parser, weft_token_kind kind, const char *expected) {
    if (parser->token->kind != kind || parser->token->distance_to_close == 0)
        weft_refuse_token(parser, expected);
    parser->token = weft_after_brackets(parser->token);
}

static weft_source cut_declaration(weft_parser *parser, weft_position *position) {
    const weft_token *first = parser->token;
    weft_expect(parser, TOKEN_FUNCTION, "a function declaration");
    weft_expect(parser, TOKEN_NAME, "the function's name");
    skip_brackets(parser, TOKEN_OPEN_PARENTHESIS, "a list of parameters in `(` and `)`");
    skip_brackets(parser, TOKEN_OPEN_BRACE, "a body in `{` and `}`");
    weft_move_position(position, (weft_span){.source = parser->source, .start = first->start});
    return (weft_source){weft_job_copy_text(parser->job, parser->source->text + first->start,
                                            parser->token[-1].end - first->start),
                         first[1].text, .lines_before = position->line - 1,
                         .columns_before = position->column - 1};
}

/* `named` gets each name that one function has in it, but for that function's own. */
static weft_declarations split(weft_parser *parser, weft_map *named) {
    weft_declarations functions = {0};
    weft_position position = {0};
    while (parser->token->kind != TOKEN_END) {
        if (weft_accept(parser, TOKEN_SEMICOLON) || weft_accept(parser, TOKEN_STRING))
            continue;
        const weft_token *first = parser->token;
        weft_source function = cut_declaration(parser, &position);
        WEFT_PUSH(parser->job, functions, function);
        for (const weft_token *at = first; named && at < parser->token; at++)
            if (at->kind == TOKEN_NAME && strcmp(at->text, function.name) != 0)
                *weft_map_slot(parser->job, named, at->text, strlen(at->text)) = named;
    }
    return functions;
}

weft_declarations weft_split_functions(weft_job *job, const weft_source *source) {
    weft_parser parser = start_parser(job, source);
    return split(&parser, NULL);
}

static uint32_t find_kernel(weft_job *job, weft_declarations functions, const weft_map *named) {
    uint32_t found = 0, count = 0;
    for (uint32_t i = functions.count; i-- > 0;) {
        const char *name = functions.items[i].name;
        if (strcmp(name, "kernel") == 0)
            return i;
        if (!weft_map_get(named, name, strlen(name)) && count++ == 0)
            found = i;
    }
    if (count != 1)
        weft_job_fail(job, WEFT_ERROR_SOURCE, (weft_span){0},
                      "It is not clear which of the %u functions is the kernel; name that one `kernel`",
                      functions.count);
    return found;
}

weft_declarations weft_split_script(weft_job *job, const weft_source *script) {
    weft_parser parser = start_parser(job, script);
    weft_declarations functions = {0};
    const weft_token *first = parser.token;
    while (first->kind == TOKEN_STRING || first->kind == TOKEN_SEMICOLON) /* "use strict" */
        first++;
    if (first->kind != TOKEN_FUNCTION || first[1].kind != TOKEN_NAME) {
        WEFT_PUSH(job, functions, *script);
        return functions;
    }
    weft_map named = {0};
    functions = split(&parser, &named);
    assert(functions.count > 0);
    uint32_t at = find_kernel(job, functions, &named);
    weft_source kernel = functions.items[at];
    memmove(functions.items + 1, functions.items, at * sizeof kernel);
    functions.items[0] = kernel;
    return functions;
}
