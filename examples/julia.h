/* One point of a Julia set, for the kernel and for the host's check of it. */
#ifndef JULIA_H
#define JULIA_H

#ifdef __CUDACC__
#define SHARED_CODE __device__
#else
#include <math.h>
#define SHARED_CODE static inline
#ifdef __MINGW32__
/* MinGW's own rounds partial products. In a double the product is exact. */
#define fmaf(a, b, c) ((float)((double)(a) * (b) + (c)))
#endif
#endif

enum { JULIA_STEPS = 200 };

/* Every product is in an fmaf, so both compilers round alike and the counts must be equal. */
SHARED_CODE int escape_steps(int column, int row, int width, int height) {
    float x = fmaf((float)column, 3.2f / (float)width, -1.6f), y = fmaf((float)row, 1.9f / (float)height, -0.95f);
    int steps = 0;
    for (; steps < JULIA_STEPS && fmaf(x, x, fmaf(y, y, -4.0f)) < 0; steps++) {
        float next_x = fmaf(x, x, fmaf(-y, y, -0.8f));
        y = fmaf(x + x, y, 0.156f);
        x = next_x;
    }
    return steps;
}

#endif
