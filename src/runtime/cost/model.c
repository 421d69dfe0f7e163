/* Estimates a job's time as the longest of three: for all its work, for one cell, and for its memory. */
#include "runtime/cost/model.h"

static double most(double a, double b) {
    return a > b ? a : b;
}

static double estimate_computing(const weft_demand *demand, double extra_work, const weft_speeds *speeds) {
    double work = demand->work * (demand->is_float64 ? speeds->float64_penalty : 1) + extra_work;
    return most(most(work / speeds->work_rate, demand->cell_work / speeds->cell_rate),
                demand->touched_bytes / speeds->memory_rate);
}

double weft_estimate_launches(const weft_demand *demand, const weft_speeds *speeds) {
    return demand->launch_count * speeds->launch + estimate_computing(demand, 0, speeds);
}

static double to_upload(double bytes, const weft_speeds *gpu) {
    return bytes > 0 ? gpu->launch + bytes / gpu->transfer_rate : 0;
}

static double to_download(double bytes, const weft_speeds *gpu) {
    return bytes > 0 ? gpu->round_trip + bytes / gpu->transfer_rate : 0;
}

void weft_estimate_job(const weft_demand *demand, const weft_speeds *cpu, const weft_speeds *gpu,
                       weft_estimate *estimates) {
    estimates[WEFT_ON_CPU] = (weft_estimate){.computing = estimate_computing(demand, 0, cpu),
                                             .overhead = demand->launch_count * cpu->launch,
                                             .delivering = to_upload(demand->kept_bytes, gpu),
                                             .moving = to_download(demand->absent_bytes[WEFT_ON_CPU], gpu)};
    estimates[WEFT_ON_GPU] =
        (weft_estimate){.computing = estimate_computing(demand, demand->gpu_work, gpu),
                        .overhead = (demand->launch_count + demand->gpu_launch_count) * gpu->launch +
                                    to_upload(demand->sent_bytes, gpu) +
                                    to_download(demand->fetched_bytes + demand->is_metered, gpu),
                        .delivering = to_download(demand->kept_bytes, gpu),
                        .moving = to_upload(demand->absent_bytes[WEFT_ON_GPU], gpu),
                        .compiling = gpu->compiling};
}
