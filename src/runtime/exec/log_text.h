/* Turns the log of a launch into lines of text. */
#ifndef WEFT_RUNTIME_EXEC_LOG_TEXT_H
#define WEFT_RUNTIME_EXEC_LOG_TEXT_H

#include "ir/ir.h"
#include "ir/log.h"

/* Gives the lines of the first WEFT_MAX_LOGGED_CELLS cells, for weft_free. Each ends with a NUL, and an empty
 * one ends them all. `texts` are the reports of the function that logged. */
weft_status weft_write_log(const weft_log *log, const weft_notices *texts, char **lines, weft_error *error);

#endif
