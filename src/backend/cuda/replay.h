/* Replaying a repeated sequence of launches as one CUDA graph. */
#ifndef WEFT_BACKEND_CUDA_REPLAY_H
#define WEFT_BACKEND_CUDA_REPLAY_H

#include "backend/cuda/call.h"

/* Launches the sequence as a graph, if it has been seen before and a graph can be built. `*has_launched` must
 * start as false, and says whether that happened. */
weft_status weft_cuda_try_replay(weft_cuda *cuda, const weft_cuda_sequence *sequence, bool *has_launched,
                                 weft_error *error);

/* Forgets the sequences that call `function`, or all of them if it is NULL. */
void weft_cuda_drop_replays(weft_cuda *cuda, CUfunction function);

#endif
