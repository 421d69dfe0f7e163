/* Runs the steps of the front end in order, and splits a file of several functions into one source for
 * each. */
#include "front/front.h"

#include <string.h>

#include "base/limits.h"
#include "base/map.h"
#include "base/position.h"
#include "front/parser/parser.h"
#include "front/resolve.h"
#include "front/transpiled/transpiled.h"
#include "front/walk.h"

static weft_parser start_parser(weft_job *job, const weft_source *source) {
    size_t length = strlen(source->text);
    if (length > WEFT_MAX_SOURCE_BYTES)
        weft_job_fail(job, WEFT_ERROR_LIMIT, (weft_span){0},
                      "The source is %zu bytes long and the limit is %d; pass tables of data as constants",
                      length, WEFT_MAX_SOURCE_BYTES);
    return (weft_parser){.job = job, .source = source, .token = weft_tokenize(job, source)};
}

static weft_node *read_resolved(weft_job *job, const weft_source *source) {
    weft_parser parser = start_parser(job, source);
    weft_node *root = weft_parse_source(&parser);
    weft_nodes steps = weft_undo_transpilation(job, root, &parser.declared);
    weft_resolve(job, root);
    weft_undo_resolved_transpilation(job, root, &steps);
    return root;
}

const weft_function *weft_read_function(weft_job *job, const weft_source *source) {
    weft_node *root = read_resolved(job, source);
    weft_clear_function_declarations(job, root);
    return root->function;
}

typedef struct relocation {
    weft_walker walker;
    weft_span span;
} relocation;

static void relocate(weft_walker *walker, weft_node *node) {
    node->span = ((relocation *)walker)->span;
    if (node->kind == WEFT_NODE_MEMBER)
        node->member.name_span = node->span;
    if (node->kind == WEFT_NODE_FUNCTION) {
        node->function->span = node->span;
        node->function->is_library = true;
    }
}

const weft_function *weft_read_library_function(weft_job *job, const char *text, weft_span call) {
    weft_node *root = read_resolved(job, &(weft_source){.text = text});
    weft_walk(&(relocation){{.job = job, .leave = relocate}, call}.walker, root);
    return root->function;
}

const char *weft_read_function_name(weft_job *job, const weft_source *source) {
    weft_parser parser = start_parser(job, source);
    return weft_parse_source_name(&parser);
}

/* Skips a bracket of this kind and all that it holds. */
static void skip_brackets(weft_parser *parser, weft_token_kind kind, const char *expected) {
    if (parser->token->kind != kind || parser->token->distance_to_close == 0)
        weft_refuse_token(parser, expected);
    parser->token = weft_after_brackets(parser->token);
}

/* Returns a source made of the text from `first` to the last token read. */
static weft_source cut(weft_parser *parser, const weft_token *first, const char *name,
                       weft_position *position) {
    weft_move_position(position, (weft_span){.source = parser->source, .start = first->start});
    return (weft_source){weft_job_copy_text(parser->job, parser->source->text + first->start,
                                            parser->token[-1].end - first->start),
                         name, .lines_before = position->line - 1, .columns_before = position->column - 1};
}

weft_declarations weft_split_functions(weft_job *job, const weft_source *source) {
    weft_parser parser = start_parser(job, source);
    weft_declarations functions = {0};
    weft_position position = {0};
    while (parser.token->kind != TOKEN_END) {
        if (weft_accept(&parser, TOKEN_SEMICOLON) || weft_accept(&parser, TOKEN_STRING))
            continue;
        const weft_token *first = weft_expect(&parser, TOKEN_FUNCTION, "a function declaration");
        weft_expect(&parser, TOKEN_NAME, "the function's name");
        skip_brackets(&parser, TOKEN_OPEN_PARENTHESIS, "a list of parameters in `(` and `)`");
        skip_brackets(&parser, TOKEN_OPEN_BRACE, "a body in `{` and `}`");
        weft_source function = cut(&parser, first, first[1].text, &position);
        WEFT_PUSH(job, functions, function);
    }
    return functions;
}

/* ---- A kernel's file ---- */

typedef struct script_reader {
    weft_parser parser;
    weft_position position;
    weft_declarations functions, values;
    weft_map called;      /* the names that some function or constant calls, apart from its own */
    const char *exported; /* the name after `module.exports =` or `export default` */
} script_reader;

static bool starts_function(const weft_token *token) {
    return token->kind == TOKEN_FUNCTION || weft_starts_arrow(token);
}

static bool starts_variable(const weft_token *token) {
    return token->kind == TOKEN_CONST || token->kind == TOKEN_VAR || weft_word_is(token, "let");
}

static bool starts_module_exports(const weft_token *token) {
    return weft_word_is(token, "module") && token[1].kind == TOKEN_DOT &&
           weft_word_is(token + 2, "exports") && token[3].kind == TOKEN_ASSIGN;
}

/* Notes the calls from `first` to the last token read, in the function or the constant that is `name`. */
static void note_calls(script_reader *reader, const weft_token *first, const char *name) {
    weft_parser *parser = &reader->parser;
    for (const weft_token *at = first; at < parser->token; at++)
        if (at->kind == TOKEN_NAME && at[1].kind == TOKEN_OPEN_PARENTHESIS && at[-1].kind != TOKEN_DOT &&
            !(name && strcmp(at->text, name) == 0))
            *weft_map_slot(parser->job, &reader->called, at->text, strlen(at->text)) = reader;
}

/* Reads one function and adds it to the list. Returns its name, which is `name`, or else its own, or else
 * NULL. */
static const char *take_function(script_reader *reader, const char *name) {
    weft_parser *parser = &reader->parser;
    const weft_token *first = parser->token;
    const weft_node *node =
        first->kind == TOKEN_FUNCTION ? weft_parse_function_expression(parser) : weft_parse_arrow(parser);
    name = name ? name : node->function->name;
    weft_source function = cut(parser, first, name, &reader->position);
    WEFT_PUSH(parser->job, reader->functions, function);
    note_calls(reader, first + 1, name);
    return name;
}

/* Reads the value of a constant, and adds it as a function that returns it. */
static void take_value(script_reader *reader, const char *name) {
    static const char head[] = "() => (";
    weft_parser *parser = &reader->parser;
    const weft_token *first = parser->token;
    weft_parse_assignment(parser);
    weft_source value = cut(parser, first, name, &reader->position);
    value.text = weft_job_format(parser->job, "%s%s)", head, value.text);
    value.columns_before -= (int)strlen(head);
    value.flags = WEFT_OUTER_VALUE;
    WEFT_PUSH(parser->job, reader->values, value);
    note_calls(reader, first, name);
}

static void take_variables(script_reader *reader) {
    weft_parser *parser = &reader->parser;
    weft_advance(parser);
    do {
        const weft_token *name = parser->token;
        if (name->kind != TOKEN_NAME || name[1].kind != TOKEN_ASSIGN)
            weft_refuse_at(parser, name,
                           "A variable outside the kernel is a constant, so it needs one name and a value; "
                           "write `const name = value`");
        parser->token += 2;
        if (starts_function(parser->token))
            take_function(reader, name->text);
        else
            take_value(reader, name->text);
    } while (weft_accept(parser, TOKEN_COMMA));
}

/* Reads what follows `export` or `module.exports =`. A list of names in braces does not say which is the
 * kernel. */
static void take_export(script_reader *reader) {
    weft_parser *parser = &reader->parser;
    if (starts_function(parser->token))
        reader->exported = take_function(reader, NULL);
    else if (!weft_accept(parser, TOKEN_OPEN_BRACE))
        reader->exported = weft_expect(parser, TOKEN_NAME, "a function or its name")->text;
    else
        for (uint32_t count = 0; weft_next_item(parser, TOKEN_CLOSE_BRACE, count); count++)
            weft_expect(parser, TOKEN_NAME, "a function's name");
}

static void take_statement(script_reader *reader) {
    weft_parser *parser = &reader->parser;
    bool exports = weft_word_is(parser->token, "export");
    parser->token += exports;
    if (exports && (weft_accept(parser, TOKEN_DEFAULT) || parser->token->kind == TOKEN_OPEN_BRACE)) {
        take_export(reader);
    } else if (starts_module_exports(parser->token)) {
        parser->token += 4;
        take_export(reader);
    } else if (starts_variable(parser->token)) {
        take_variables(reader);
    } else if (starts_function(parser->token)) {
        take_function(reader, NULL);
    } else if (!weft_accept(parser, TOKEN_SEMICOLON) && !weft_accept(parser, TOKEN_STRING)) {
        weft_refuse_token(parser, "a function or a constant, as a kernel's file holds nothing else,");
    }
}

/* Returns how strongly a function is marked as the kernel, from 0 to 3. Its name alone is not enough, since a
 * helper may well be named `kernel`, as in a convolution. */
static int kernel_score(const script_reader *reader, const char *name) {
    if (!name || (reader->exported && strcmp(name, reader->exported) == 0))
        return 3;
    if (reader->exported || weft_map_get(&reader->called, name, strlen(name)))
        return 0;
    return strcmp(name, "kernel") == 0 ? 2 : 1;
}

static uint32_t find_kernel(const script_reader *reader) {
    for (int score = 3; score > 0; score--) {
        uint32_t found = 0, count = 0;
        for (uint32_t i = 0; i < reader->functions.count; i++)
            if (kernel_score(reader, reader->functions.items[i].name) == score && count++ == 0)
                found = i;
        if (count == 1)
            return found;
        if (count > 1)
            break;
    }
    weft_job_fail(reader->parser.job, WEFT_ERROR_SOURCE, (weft_span){0},
                  "It is not clear which of the %u functions is the kernel; name that one `kernel`, and the "
                  "others otherwise",
                  reader->functions.count);
}

weft_declarations weft_split_script(weft_job *job, const weft_source *script) {
    weft_source source = *script;
    if (strncmp(source.text, "#!", 2) == 0)
        source.text += strcspn(source.text, "\r\n");
    script_reader reader = {.parser = start_parser(job, &source)};
    const weft_token *first = reader.parser.token;
    bool is_method_or_wrapped =
        !starts_function(first) && (first->kind == TOKEN_OPEN_PARENTHESIS ||
                                    (first->kind == TOKEN_NAME && first[1].kind == TOKEN_OPEN_PARENTHESIS));
    if (is_method_or_wrapped) {
        WEFT_PUSH(job, reader.functions, source);
        return reader.functions;
    }
    while (reader.parser.token->kind != TOKEN_END)
        take_statement(&reader);
    if (reader.functions.count == 0)
        weft_refuse_token(&reader.parser, "a function");
    uint32_t at = find_kernel(&reader);
    weft_source *functions = reader.functions.items, kernel = functions[at];
    memmove(functions + 1, functions, at * sizeof kernel);
    functions[0] = kernel;
    for (uint32_t i = 0; i < reader.values.count; i++)
        WEFT_PUSH(job, reader.functions, reader.values.items[i]);
    return reader.functions;
}
