/* Reads kernel cases. tests/cases/README.md describes the format. */
#ifndef WEFT_TESTS_CASES_READ_H
#define WEFT_TESTS_CASES_READ_H

#include <cjson/cJSON.h>

/* Reads the cases of every .js file in `folder` into an array of objects. Each has its header's fields,
 * "name" (as topic/case), "source" and "functions": an array of objects with "source" and perhaps "name".
 * Prints the reason and returns NULL if a file is unreadable or malformed. */
cJSON *read_cases(const char *folder);

/* Returns a member of an object, or NULL. */
static inline const cJSON *field(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static inline const char *text_field(const cJSON *object, const char *name) {
    return cJSON_GetStringValue(field(object, name));
}

#endif
