/* Declares access to the first CUDA card, for the columns that use it without Weft. Any failure ends the
 * process. */
#ifndef BENCH_CUDA_CARD_H
#define BENCH_CUDA_CARD_H

#include "backend/cuda/functions.h"
#include "backend/cuda/types.h"
#include "column.h"

/* This lists the driver functions that Weft uses, and those that stand behind cudaMemcpy and a wait. */
#define BENCH_CUDA_FUNCTIONS(X)                             \
    WEFT_CUDA_FUNCTIONS(X)                                  \
    X(StreamSynchronize, , (CUstream))                      \
    X(MemcpyHtoD, _v2, (CUdeviceptr, const void *, size_t)) \
    X(MemcpyDtoH, _v2, (void *, CUdeviceptr, size_t))       \
    X(MemcpyDtoDAsync, _v2, (CUdeviceptr, CUdeviceptr, size_t, CUstream))

typedef struct bench_card {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define AS_MEMBER(name, suffix, parameters) CUresult(*name) parameters;
    BENCH_CUDA_FUNCTIONS(AS_MEMBER)
#undef AS_MEMBER
    char name[96];
    int multiprocessor_count;
    CUstream stream;
} bench_card;

#define BENCH_CALL(card, name, ...) bench_check_card(card, (card)->name(__VA_ARGS__), "cu" #name)
void bench_check_card(const bench_card *card, CUresult result, const char *call);

/* Opens the card, and makes its context current. */
const bench_card *bench_open_card(void);
CUdeviceptr bench_card_allocate(const bench_card *card, size_t bytes);

/* A trial's arrays on the card, and the function that queues its work on the card's stream. This is the first
 * member of a column's state. */
typedef struct bench_card_trial {
    const bench_card *card;
    const bench_trial *trial;
    CUdeviceptr arrays[BENCH_MOST_ARGUMENTS], result;
    void (*launch)(void *state);
} bench_card_trial;

bench_card_trial bench_open_card_trial(const bench_trial *trial, void (*launch)(void *state));

/* These serve as a column's `takes`, `run` and `finish`. */
bool bench_card_takes(const bench_job *job);
void bench_card_run(void *state);
void bench_card_finish(void *state);

#endif
