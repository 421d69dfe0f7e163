/* Claims batches of a run's items with one compare-and-swap each. */
#include "backend/cpu/shares.h"

#include "os/clock.h"

/* A batch is one third of what is left of a share. So batches are large at first and small at the end, where
 * uneven cells would otherwise leave threads idle. */
enum { BATCHES_A_SHARE = 3, LONG_SHARE = 1 << 12 };

/* Before it steals from a thread that is at work, another waits for half the time that its own share took, up
 * to this long. A stolen item's data moves to the thief's cache, and back in the next run, which makes the
 * owner late again. Between cores that share no cache, a chain of short runs would take twice as long. */
enum { MOST_GRACE_NANOSECONDS = 50000 };

static uint64_t pack_range(uint64_t first, uint64_t end) {
    return first | end << 32;
}

/* Directions alternate, so that a run starts on what the last left in the cache. That does not matter to a
 * run with very many costly items, which always goes forward, so that what it has done when it is stopped
 * does not depend on earlier runs. */
void weft_share_out(weft_shared_work *shared, weft_share *shares, weft_work work, uint32_t thread_count,
                    unsigned run_number) {
    uint64_t count = thread_count < WEFT_MAX_SHARES ? thread_count : WEFT_MAX_SHARES;
    uint64_t items = work.end - work.first;
    bool is_long = work.min_batch == 1 && items / count >= LONG_SHARE;
    *shared = (weft_shared_work){work, shares, (uint32_t)count, .is_backward = run_number % 2 && !is_long};
    for (uint64_t i = 0; i < count; i++) {
        shares[i].whole = pack_range(work.first + items * i / count, work.first + items * (i + 1) / count);
        atomic_init(&shares[i].left, shares[i].whole);
    }
}

static void drain_share(const weft_work *work, weft_share *share, bool from_front, uint32_t worker) {
    uint_fast64_t left = atomic_load(&share->left);
    for (;;) {
        uint64_t first = left & UINT32_MAX, end = left >> 32;
        if (first == end)
            return;
        uint64_t batch = (end - first) / BATCHES_A_SHARE;
        batch = batch > work->min_batch         ? batch
                : work->min_batch < end - first ? work->min_batch
                                                : end - first;
        uint64_t cut = from_front ? first + batch : end - batch;
        if (atomic_compare_exchange_weak(&share->left, &left,
                                         from_front ? pack_range(cut, end) : pack_range(first, cut))) {
            work->task(work->context, from_front ? first : cut, from_front ? cut : end, worker);
            left = atomic_load(&share->left);
        }
    }
}

static bool is_under_way(const weft_share *share) {
    uint64_t left = atomic_load(&share->left);
    return left != share->whole && (left & UINT32_MAX) != left >> 32;
}

void weft_drain_shares(weft_shared_work *shared, uint32_t home, uint32_t worker) {
    int64_t start = weft_nanoseconds();
    drain_share(&shared->work, &shared->shares[home % shared->share_count], !shared->is_backward, worker);
    int64_t now = weft_nanoseconds(), grace = (now - start) / 2;
    int64_t deadline = now + (grace < MOST_GRACE_NANOSECONDS ? grace : MOST_GRACE_NANOSECONDS);
    for (uint32_t i = 1; i < shared->share_count && !atomic_load(&shared->is_drained); i++) {
        weft_share *share = &shared->shares[(home + i) % shared->share_count];
        while (is_under_way(share) && weft_nanoseconds() < deadline)
            weft_relax();
        drain_share(&shared->work, share, shared->is_backward, worker);
    }
    atomic_store(&shared->is_drained, true);
}
