/* Queues the engine's warnings until JavaScript can safely take them. */
#include <stdlib.h>
#include <string.h>

#include "state.h"

void weft_addon_keep_warning(void *state, const char *message) {
    size_t bytes = strlen(message) + 1;
    weft_addon_warning *kept = malloc(sizeof *kept + bytes);
    if (!kept)
        return;
    kept->next = NULL;
    memcpy(kept->message, message, bytes);
    weft_addon_warning **end = &((weft_addon_state *)state)->warnings;
    while (*end)
        end = &(*end)->next;
    *end = kept;
}

napi_value weft_addon_take_warnings(weft_addon_state *state) {
    if (!state->warnings)
        return NULL;
    napi_env env = state->env;
    weft_addon_state taken = {.warnings = state->warnings};
    state->warnings = NULL;
    napi_value list = NULL;
    uint32_t count = 0;
    bool ok = weft_addon_napi_ok(env, napi_create_array(env, &list));
    for (const weft_addon_warning *each = taken.warnings; ok && each; each = each->next) {
        napi_value text = weft_addon_string(env, each->message);
        ok = text && weft_addon_napi_ok(env, napi_set_element(env, list, count++, text));
    }
    weft_addon_drop_warnings(&taken);
    return ok ? list : NULL;
}
