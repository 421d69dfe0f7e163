/* The cost model. It estimates how long a job would take on the CPU and on a GPU, from what the job asks for
 * and from the two devices' speeds. A job is one call of a kernel, or one run of a plan. */
#ifndef WEFT_RUNTIME_COST_MODEL_H
#define WEFT_RUNTIME_COST_MODEL_H

#include <stdbool.h>

#include "backend/speeds.h"

typedef enum weft_side { WEFT_ON_CPU, WEFT_ON_GPU, WEFT_SIDE_COUNT } weft_side;

/* What a job asks of a device. The work of several launches is added up. */
typedef struct weft_demand {
    double launch_count;
    double work, cell_work; /* the likely work of all the cells, and of one */
    /* What a GPU does beyond those, where its algorithm is not the CPU's. */
    double gpu_launch_count, gpu_work;
    double touched_bytes; /* of all the arrays and results */
    bool is_float64;
    bool is_guess;   /* whether the data may make the work far from the likely one */
    bool is_metered; /* whether a GPU must report back that no cell was too long */
    bool runs_later; /* whether the caller waits for the job in the background */

    double sent_bytes, fetched_bytes;     /* of the arrays and the results that are in the caller's memory */
    double kept_bytes;                    /* of the results that are buffers */
    double absent_bytes[WEFT_SIDE_COUNT]; /* of the buffers that are read, and that each side lacks */
} weft_demand;

/* The parts of a job's time on one side, in nanoseconds. */
typedef struct weft_estimate {
    double computing;
    double overhead;   /* for launches, and for copying the caller's memory */
    double delivering; /* for copying the kept results to the other side, should they be wanted there */
    double moving;     /* for copying the absent buffers, which then stay for later jobs */
    double compiling;
} weft_estimate;

/* Returns the time of the job's launches on the CPU, with nothing copied. */
double weft_estimate_launches(const weft_demand *demand, const weft_speeds *speeds);

/* Fills in an estimate for each side. */
void weft_estimate_job(const weft_demand *demand, const weft_speeds *cpu, const weft_speeds *gpu,
                       weft_estimate *estimates);

#endif
