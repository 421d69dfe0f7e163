/* Queues the engine's warnings and the lines of its logs, until JavaScript can safely take them. */
#include <stdlib.h>
#include <string.h>

#include "exports.h"
#include "state.h"

static void keep(weft_addon_message **queue, const char *text) {
    size_t bytes = strlen(text) + 1;
    weft_addon_message *kept = malloc(sizeof *kept + bytes);
    if (!kept)
        return;
    kept->next = *queue;
    memcpy(kept->text, text, bytes);
    *queue = kept;
}

void weft_addon_keep_warning(void *state, const char *message) {
    keep(&((weft_addon_state *)state)->warnings, message);
}

void weft_addon_keep_line(void *state, const char *line) {
    keep(&((weft_addon_state *)state)->log, line);
}

/* Empties a queue into an array of strings, the oldest first. */
static napi_value take(napi_env env, weft_addon_message **queue) {
    weft_addon_message *taken = *queue;
    *queue = NULL;
    uint32_t count = 0;
    for (const weft_addon_message *each = taken; each; each = each->next)
        count++;
    napi_value list = NULL;
    bool ok = weft_addon_napi_ok(env, napi_create_array_with_length(env, count, &list));
    for (const weft_addon_message *each = taken; ok && each; each = each->next) {
        napi_value text = weft_addon_string(env, each->text);
        ok = text && weft_addon_napi_ok(env, napi_set_element(env, list, --count, text));
    }
    weft_addon_drop_messages(&taken);
    return ok ? list : NULL;
}

napi_value weft_addon_take_warnings(weft_addon_state *state) {
    return state->warnings || state->log ? take(state->env, &state->warnings) : NULL;
}

napi_value weft_addon_take_log(napi_env env, napi_callback_info call) {
    weft_addon_state *state = weft_addon_enter(env, call, 0, NULL);
    return state ? take(env, &state->log) : NULL;
}
