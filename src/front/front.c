#include "front/front.h"

#include <string.h>

#include "base/limits.h"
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

weft_texts weft_split_functions(weft_job *job, const weft_source *source) {
    weft_parser parser = start_parser(job, source);
    weft_texts texts = {0};
    while (parser.token->kind != TOKEN_END) {
        if (weft_accept(&parser, TOKEN_SEMICOLON))
            continue;
        uint32_t start = parser.token->start;
        weft_expect(&parser, TOKEN_FUNCTION, "a function declaration");
        weft_expect(&parser, TOKEN_NAME, "the function's name");
        skip_brackets(&parser, TOKEN_OPEN_PARENTHESIS, "a list of parameters in `(` and `)`");
        skip_brackets(&parser, TOKEN_OPEN_BRACE, "a body in `{` and `}`");
        WEFT_PUSH(job, texts, weft_job_copy_text(job, source->text + start, parser.token[-1].end - start));
    }
    return texts;
}
