/* Timing for the benchmarks. A measurement has up to two sides, ours and the reference, which take
 * turns sample by sample, so that both meet the same machine. Each figure is the median of its
 * samples, after one for warming up. A line is `name: ours [reference] unit`. */
#ifndef MEASURE_H
#define MEASURE_H

#define _GNU_SOURCE
#include <cuda.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)
enum { MAX_SAMPLES = 31, OURS = 0, REFERENCE = 1 };
static int samples = MAX_SAMPLES, sides = 2, side;
static double ns[2];

#define EACH_SIDE for (side = 0; side < sides; side++)

#define MUST(call) must(call, #call)
static inline void must(int result, const char *call) {
    if (!result) return;
    fprintf(stderr, "bench: error %d from %s\n", result, call);
    exit(1);
}

static inline double now_ns(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

static inline int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sets `ns` to each side's time for one `statement`, which runs `repeats` times in a sample.
 * `before` and `after` are outside the clock. The side that goes first changes with each sample. */
#define MEASURE_BETWEEN(repeats, before, statement, after)                    \
    do {                                                                      \
        double times[2][MAX_SAMPLES + 1];                                     \
        for (int sample = 0; sample <= samples; sample++)                     \
            for (int turn = 0; turn < sides; turn++) {                        \
                side = (sample + turn) % sides;                               \
                before;                                                       \
                double start = now_ns();                                      \
                for (int repeat = 0; repeat < (repeats); repeat++) statement; \
                times[side][sample] = (now_ns() - start) / (repeats);         \
                after;                                                        \
            }                                                                 \
        EACH_SIDE {                                                           \
            qsort(times[side] + 1, samples, sizeof(double), by_value);        \
            ns[side] = times[side][1 + samples / 2];                          \
        }                                                                     \
    } while (0)

static inline void report_time(const char *name, double ns_per_unit, const char *unit) {
    printf("%s:", name);
    EACH_SIDE printf(" %g", ns[side] / ns_per_unit);
    printf(" %s\n", unit);
}

/* `amount` is what one statement does, in the unit times nanoseconds. */
static inline void report_rate(const char *name, double amount, const char *unit) {
    EACH_SIDE ns[side] = amount / ns[side];
    report_time(name, 1, unit);
}

static atomic_int held, holding;

static inline void hold(void *unused) {
    for (holding = 1; held; usleep(200)) {}
    holding = 0;
}

/* Makes a stream busy through `launch`, which is CUDA's or HIP's way to queue a host function. */
#define HOLD(launch, stream) \
    held = 1;                \
    for (MUST(launch(stream, hold, NULL)); !holding; usleep(100))
#define RELEASE() for (held = 0; holding; usleep(100))

#endif
