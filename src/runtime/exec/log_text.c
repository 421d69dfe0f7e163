/* Writes the entries of a log as JavaScript would print their values. */
#include "runtime/exec/log_text.h"

#include <string.h>

#include "backend/js/literals.h"
#include "base/memory.h"
#include "base/text.h"

typedef struct writing {
    const weft_log *log;
    const weft_notices *texts;
    weft_text lines;
} writing;

static const char *text_of_value(weft_job *job, weft_log_entry entry) {
    switch (entry.tag) {
    case WEFT_TAG_NUMBER: return weft_script_number_literal(job, entry.number);
    case WEFT_TAG_BOOLEAN: return entry.number != 0 ? "true" : "false";
    case WEFT_TAG_NULL: return "null";
    case WEFT_TAG_OUTSIDE:
    case WEFT_TAG_UNDEFINED: return "undefined";
    default: return "";
    }
}

/* A line starts with the place of its cell, in brackets, and a cell's lines follow each other. */
static void write_lines(weft_job *job, void *context) {
    writing *w = context;
    weft_text line = {.job = job};
    const char *last = "";
    uint32_t cell_count = 0;
    for (uint32_t i = 0; i < w->log->count && cell_count <= WEFT_MAX_LOGGED_CELLS; i++) {
        weft_log_entry entry = w->log->entries[i];
        weft_text_append(&line, "%s%s", w->texts->items[entry.text].cause, text_of_value(job, entry));
        if (entry.tag != WEFT_LOG_LINE_END)
            continue;
        cell_count += strncmp(last, line.bytes, strcspn(line.bytes, "]") + 1) != 0;
        if (cell_count <= WEFT_MAX_LOGGED_CELLS)
            weft_text_append(&w->lines, "%s%c", line.bytes, 0);
        last = line.bytes;
        line = (weft_text){.job = job};
    }
    if (cell_count > WEFT_MAX_LOGGED_CELLS || w->log->count == WEFT_MAX_LOG_ENTRIES)
        weft_text_append(&w->lines,
                         "The rest is not shown: a call logs for at most %d cells and %d values. To see "
                         "other cells, test `this.thread` first%c",
                         WEFT_MAX_LOGGED_CELLS, WEFT_MAX_LOG_ENTRIES, 0);
}

weft_status weft_write_log(const weft_log *log, const weft_notices *texts, char **lines, weft_error *error) {
    weft_job job = {.error = error};
    writing w = {log, texts, {.job = &job}};
    weft_status status = weft_job_run(&job, write_lines, &w);
    if (status == WEFT_OK && w.lines.bytes) {
        *lines = weft_allocate(w.lines.length + 1);
        if (*lines)
            memcpy(*lines, w.lines.bytes, w.lines.length);
        else
            status = weft_fail_memory(error);
    }
    weft_job_release(&job);
    return status;
}
