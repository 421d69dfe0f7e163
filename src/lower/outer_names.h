/* Gives a meaning to the names that a kernel and its functions use without declaring them.
 *
 * Each is defined by a source with one of the WEFT_OUTER flags, whose name is a path as weft.h describes. The
 * paths are put together as a tree of inputs, so an outer record or list is lowered as a constant one is. */
#ifndef WEFT_LOWER_OUTER_NAMES_H
#define WEFT_LOWER_OUTER_NAMES_H

#include "lower/lowerer.h"

/* ---- outer_paths.c: from definitions to inputs ---- */
bool weft_is_outer_source(const weft_source *source);

/* Returns a record with a field for each outer name. It takes their arguments out of the request, and adds to
 * the request's constants whatever is defined among them. */
weft_input weft_gather_outer_inputs(weft_job *job, weft_request *request);

/* ---- outer_names.c: their values ---- */
struct weft_outer_names *weft_index_outer_names(weft_job *job, weft_request *request);

/* Reads a function, and turns each `module.name` in it that is an outer name into one NAME. */
const weft_function *weft_read_linked_function(weft_job *job, const struct weft_outer_names *outer,
                                               const weft_source *source);

/* Gives each outer name its value, at the start of the kernel. */
void weft_lower_outer_names(weft_lowerer *l);

/* Returns the input of a NAME that has no binding, or NULL if it is not an outer name. */
const weft_input *weft_find_outer_name(const weft_lowerer *l, const weft_node *name);
bool weft_read_outer_name(weft_lowerer *l, const weft_node *name, weft_js *value);

/* Returns whether a NAME is so short that a minifier may have made it up. */
bool weft_may_be_minified(const weft_node *name);

/* Returns the syntax of a function or a value that is defined by its text. */
const weft_function *weft_outer_syntax(weft_lowerer *l, const weft_source *source);

/* Returns the function that a value stands for. An outer function is not read until it is called. */
const weft_function *weft_open_function(weft_lowerer *l, const weft_function *function);

/* ---- unknown_names.c: names that have no meaning ---- */
_Noreturn void weft_refuse_unknown_name(weft_lowerer *l, const weft_node *name);
_Noreturn void weft_refuse_unknown_function(weft_lowerer *l, const char *name, weft_span span);

#endif
