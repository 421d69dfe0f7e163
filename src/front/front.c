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
