/* How fast a device is expected to be. A backend sets this from the kind of device that it has found, and the
 * cost model corrects it from measured calls. Times are in nanoseconds, and work is in the units of
 * passes/analysis/cost.h. */
#ifndef WEFT_BACKEND_SPEEDS_H
#define WEFT_BACKEND_SPEEDS_H

typedef struct weft_speeds {
    double launch;          /* the time of a launch that nothing waits for */
    double round_trip;      /* the time that waiting for the device adds */
    double compiling;       /* the time to compile a kernel */
    double work_rate;       /* the work done in a nanosecond, when there are cells for every lane */
    double cell_rate;       /* the work that one cell does in a nanosecond, however few there are */
    double float64_penalty; /* how many times as long work takes in float64 */
    double memory_rate;     /* the bytes of its own memory that it reads or writes in a nanosecond */
    double transfer_rate;   /* the bytes that pass between it and the host in a nanosecond */
} weft_speeds;

/* A driver resets a GPU that stays busy with one submission: Intel's on Linux after 640 ms, and Windows after
 * two seconds. A submission is sized to take this long if every cell does the most that it may, which leaves
 * room for a device that is ten times slower than its kind. */
enum { WEFT_SUBMISSION_NANOSECONDS = 50000000 };

/* A cell cannot be split. One that does this much work takes about a tenth of a second on a GPU. */
enum { WEFT_MOST_GPU_CELL_WORK = 1 << 25 };

#endif
