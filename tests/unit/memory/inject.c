/* Injects an allocation failure at each point of a scenario in turn, and checks for leaks after each run. */
#include "inject.h"

#include "allocator.h"
#include "runtime/device/devices.h"
#include "runtime/memory/storage_pool.h"

static struct {
    size_t refused_request;
    bool gives_up, has_failed;
} attempt;

bool has_succeeded(weft_status status, const char *file, int line) {
    if (status == WEFT_OK)
        return true;
    if (!end_shortage() || status != WEFT_ERROR_MEMORY || last_error.status != status) {
        print_error("When request %zu is refused:\n", attempt.refused_request);
        check_ok(status, file, line);
    }
    last_error = (weft_error){0};
    attempt.has_failed = true;
    return false;
}

bool gives_up(void) {
    return attempt.gives_up;
}

static void destroy(objects *made) {
    weft_queue_destroy(made->queue);
    for (size_t i = 0; i < COUNT_OF(made->kernels); i++)
        weft_kernel_destroy(made->kernels[i]);
    for (size_t i = 0; i < COUNT_OF(made->buffers); i++)
        weft_buffer_release(made->buffers[i]);
    weft_plan_destroy(made->plan);
    weft_text_free(made->text);
}

/* Returns whether the scenario got as far as the shortage. */
static bool play_under(scenario *play, shortage lack, bool is_to_give_up) {
    objects made = {0};
    attempt.refused_request = lack.first;
    attempt.gives_up = is_to_give_up;
    attempt.has_failed = false;
    begin_shortage(lack);
    play(&made);
    destroy(&made);
    return end_shortage() || attempt.has_failed;
}

static void inject(scenario *play, shortage lack, bool is_to_give_up, void (*forget)(void)) {
    forget();
    size_t blocks_before = live_blocks();
    for (lack.first = 1; play_under(play, lack, is_to_give_up); lack.first++) {
        forget();
        if (live_blocks() != blocks_before)
            fail_msg("%zu blocks leak when request %zu is refused", live_blocks() - blocks_before,
                     lack.first);
    }
    assert_true(lack.first > 1);
}

void inject_cold(scenario *play) {
    inject(play, (shortage){.lasts = true}, false, weft_release_caches);
    inject(play, (shortage){.lasts = false}, true, weft_release_caches);
}

static void forget_all_but_code(void) {
    weft_storage_flush();
    weft_release_device_caches();
}

void inject_warm(scenario *play) {
    weft_release_caches();
    size_t blocks_before = live_blocks();
    play_under(play, (shortage){0}, false);
    for (int way = 0; way < 4; way++)
        inject(play, (shortage){.lasts = way & 1, .covers_arenas = true}, way & 2, forget_all_but_code);
    weft_release_caches(); /* a lost reference to code shows only now */
    assert_int_equal(live_blocks(), blocks_before);
}
