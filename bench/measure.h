/* Timing for the benchmarks. A figure is the median of its samples, after one for warming up. */
#ifndef MEASURE_H
#define MEASURE_H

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
enum { MAX_SAMPLES = 31 };
static int samples = MAX_SAMPLES;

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

/* Sets `ns` to the time of one `statement`, run `repeats` times in each sample. `before`, `after`
 * and a wait for the device surround each sample, outside the clock. */
#define MEASURE_BETWEEN(ns, repeats, before, statement, after)            \
    do {                                                                  \
        double times[MAX_SAMPLES + 1];                                    \
        for (int sample = 0; sample <= samples; sample++) {               \
            before;                                                       \
            double start = now_ns();                                      \
            for (int repeat = 0; repeat < (repeats); repeat++) statement; \
            times[sample] = (now_ns() - start) / (repeats);               \
            after;                                                        \
            MUST(cuCtxSynchronize());                                     \
        }                                                                 \
        qsort(times + 1, samples, sizeof(double), by_value);              \
        ns = times[1 + samples / 2];                                      \
    } while (0)

#define MEASURE(ns, repeats, statement) MEASURE_BETWEEN(ns, repeats, , statement, )

#define PER_CALL(name, repeats, call)      \
    do {                                   \
        double ns;                         \
        MEASURE(ns, repeats, MUST(call));  \
        printf("%s: %.1f ns\n", name, ns); \
    } while (0)

static atomic_int held, holding;

static inline void hold(void *unused) {
    for (holding = 1; held; usleep(200)) {}
    holding = 0;
}

/* Makes a stream busy through `launch`, which is CUDA's or HIP's way to queue a host function. */
#define HOLD(launch, stream) for (held = 1, MUST(launch(stream, hold, NULL)); !holding; usleep(100))
#define RELEASE() for (held = 0; holding; usleep(100))

#define PER_CALL_WHILE_HELD(name, stream, repeats, call)                                     \
    do {                                                                                     \
        double ns;                                                                           \
        MEASURE_BETWEEN(ns, repeats, HOLD(cuLaunchHostFunc, stream), MUST(call), RELEASE()); \
        printf("%s: %.1f ns\n", name, ns);                                                   \
    } while (0)

#endif
