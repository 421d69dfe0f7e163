/* Implements runner.h. Over a socket, a byte from the parent asks for a turn, and one from the child says
 * that the report is filled. */
#include "runner.h"
#include "process.h"
#include "rounds.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT_SECONDS = 60, UNTIMED_LIMIT_SECONDS = 600 };

static bool signal_peer(int socket) {
    return send(socket, "", 1, MSG_NOSIGNAL) == 1;
}

static bool await_peer(int socket) {
    char byte = 0;
    return read(socket, &byte, 1) == 1;
}

static void *prepare(const bench_runner *runner, bench_trial *trial) {
    trial->device = runner->column->device;
    trial->call.result = bench_allocate(trial->result_bytes);
    /* Weft's buffers have huge pages, so a peer that is compared with one gets them too. */
    if (trial->job->ends_in_buffer)
        madvise(trial->call.result, trial->result_bytes, MADV_HUGEPAGE);
    /* The result starts as NaNs, so that a cell that is never written is wrong. */
    memset(trial->call.result, 0xff, trial->result_bytes);
    void *state = runner->column->prepare(trial);
    /* This makes at least the first call, which compiles. */
    bench_call_for(runner->is_timed ? trial->job->warm_up_ms : 0, runner->column->run, state);
    return state;
}

static _Noreturn void serve_turns(const bench_runner *runner, int socket) {
    const bench_column *column = runner->column;
    bench_trial trial = *runner->trial;
    void *state = NULL;
    for (bool is_first = true; await_peer(socket); is_first = false) {
        alarm(runner->is_timed ? TIME_LIMIT_SECONDS : UNTIMED_LIMIT_SECONDS);
        if (is_first)
            state = prepare(runner, &trial);
        if (runner->is_timed)
            runner->report->ms = bench_call_for(BENCH_TURN_MS, column->run, state);
        if (column->finish)
            column->finish(state);
        memcpy(runner->report->numbers, trial.call.result, trial.result_bytes);
        alarm(0);
        signal_peer(socket);
    }
    _Exit(EXIT_SUCCESS);
}

static void start(bench_runner *runner) {
    int ends[2];
    runner->child = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 ? fork() : -1;
    if (runner->child < 0)
        bench_fail("cannot run a process: %s", strerror(errno));
    close(ends[runner->child != 0]);
    if (runner->child == 0)
        serve_turns(runner, ends[1]);
    runner->socket = ends[0];
}

bool bench_take_turn(bench_runner *runner) {
    if (!runner->child)
        start(runner);
    bool has_reported = signal_peer(runner->socket) && await_peer(runner->socket);
    if (!has_reported || !runner->column->is_gpu)
        bench_stop_runner(runner);
    return has_reported;
}

void bench_stop_runner(bench_runner *runner) {
    if (!runner->child)
        return;
    /* Later children have copies of this end, so closing it would not tell the child. */
    shutdown(runner->socket, SHUT_WR);
    int status = 0;
    if (waitpid(runner->child, &status, 0) < 0)
        bench_fail("cannot wait for a process: %s", strerror(errno));
    close(runner->socket);
    runner->child = 0;
    if (WIFSIGNALED(status))
        fprintf(stderr, "%s, %s: %s\n", runner->trial->job->name, runner->column->name,
                WTERMSIG(status) == SIGALRM ? "took too long" : strsignal(WTERMSIG(status)));
}
