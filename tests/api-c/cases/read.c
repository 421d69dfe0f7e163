/* Parses the files of tests/cases into JSON objects, one for each case. */
#include "read.h"

#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const TEXT_FIELDS[] = {"case", "about", "departs", "precision", NULL};
static const char *const JSON_FIELDS[] = {
    "output",      "args",    "constants", "loopLimit", "seed", "expect", "tolerance", "transcendental",
    "signedZeros", "warning", "mayWarn",   "error",     "at",   "name",   NULL};

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Ends `text` at the first blank line that is followed by an unindented one. Returns what follows, or NULL.
 */
static char *cut_paragraph(char *text) {
    for (char *gap = text; (gap = strstr(gap, "\n\n")); gap++) {
        if (gap[2] != ' ' && gap[2] != '\n') {
            *gap = '\0';
            return gap[2] ? gap + 2 : NULL;
        }
    }
    return NULL;
}

/* Ends the header line at `text`, joined with those that continue it. Returns what follows. */
static char *cut_header_line(char *text) {
    char *end = strchrnul(text, '\n');
    for (; starts_with(end, "\n//  "); end = strchrnul(end, '\n'))
        memset(end, ' ', strlen("\n//"));
    if (*end)
        *end++ = '\0';
    return end;
}

/* Adds `name: value` to `object`. */
static bool add_field(cJSON *object, char *line) {
    char *value = line;
    const char *name = strsep(&value, ":");
    if (value && is_among(name, TEXT_FIELDS))
        return cJSON_AddStringToObject(object, name, value + strspn(value, " "));
    if (value && is_among(name, JSON_FIELDS))
        return cJSON_AddItemToObject(object, name, cJSON_ParseWithOpts(value, NULL, true));
    return false;
}

/* Adds the fields of the paragraph's leading comment to `object`, and the rest as "source". */
static bool read_paragraph(cJSON *object, char *text, const char *path) {
    while (starts_with(text, "// ")) {
        char *line = text + strlen("// ");
        text = cut_header_line(line);
        if (!add_field(object, line)) {
            fprintf(stderr, "%s: the field '%s' is unknown or is not JSON\n", path, line);
            return false;
        }
    }
    return cJSON_AddStringToObject(object, "source", text);
}

static void add_full_name(cJSON *test, const char *path) {
    const char *file = strrchr(path, '/') + 1;
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s/%s", (int)strcspn(file, "."), file, text_field(test, "case"));
    cJSON_AddStringToObject(test, "name", name);
}

static bool read_paragraphs(cJSON *cases, char *text, const char *path) {
    cJSON *functions = NULL; /* the added functions of the latest case */
    for (char *rest; text; text = rest) {
        text += strspn(text, "\n");
        rest = cut_paragraph(text);
        bool is_case = starts_with(text, "// case: ");
        if (!is_case && !functions)
            continue;
        cJSON *object = cJSON_CreateObject();
        cJSON_AddItemToArray(is_case ? cases : functions, object);
        if (!read_paragraph(object, text, path))
            return false;
        if (is_case) {
            add_full_name(object, path);
            functions = cJSON_AddArrayToObject(object, "functions");
        }
    }
    return true;
}

static bool read_file(cJSON *cases, const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        return false;
    }
    char *text = NULL;
    size_t capacity = 0;
    bool is_read = getdelim(&text, &capacity, '\0', file) > 0 && read_paragraphs(cases, text, path);
    free(text);
    fclose(file);
    return is_read;
}

cJSON *read_cases(const char *folder) {
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*.js", folder);
    glob_t files;
    if (glob(pattern, 0, NULL, &files) != 0) {
        fprintf(stderr, "No file matches %s\n", pattern);
        return NULL;
    }
    cJSON *cases = cJSON_CreateArray();
    for (size_t i = 0; cases && i < files.gl_pathc; i++) {
        if (!read_file(cases, files.gl_pathv[i])) {
            cJSON_Delete(cases);
            cases = NULL;
        }
    }
    globfree(&files);
    return cases;
}
