/* Launches a kernel from nvcc's PTX, checks every pixel against the CPU, and draws the result.
 *
 *   julia PATH/TO/julia.ptx
 */
#include "check.h"
#include "julia.h"

enum { COLUMNS = 78, ROWS = 22, SAMPLES = 8, WIDTH = COLUMNS * SAMPLES, HEIGHT = ROWS * SAMPLES };

static int steps[HEIGHT][WIDTH];

static unsigned render(const char *ptx) {
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr image, sum;
    int width = WIDTH, height = HEIGHT;
    unsigned total;
    void *arguments[] = {&image, &sum, &width, &height};
    CUDA(cuModuleLoad(&module, ptx));
    CUDA(cuModuleGetFunction(&kernel, module, "julia"));
    CUDA(cuMemAlloc(&image, sizeof steps));
    CUDA(cuMemAlloc(&sum, sizeof total));
    CUDA(cuMemsetD32(sum, 0, 1));
    CUDA(cuLaunchKernel(kernel, (WIDTH + 31) / 32, (HEIGHT + 7) / 8, 1, 32, 8, 1, 0, NULL, arguments, NULL));
    CUDA(cuMemcpyDtoH(steps, image, sizeof steps));
    CUDA(cuMemcpyDtoH(&total, sum, sizeof total));
    CUDA(cuMemFree(image));
    CUDA(cuMemFree(sum));
    CUDA(cuModuleUnload(module));
    return total;
}

static void draw(void) {
    static const char shades[] = " .:-=+*#%@";
    for (int row = 0; row < ROWS; row++, putchar('\n'))
        for (int column = 0; column < COLUMNS; column++) {
            int sum = 0;
            for (int i = 0; i < SAMPLES * SAMPLES; i++) sum += steps[row * SAMPLES + i / SAMPLES][column * SAMPLES + i % SAMPLES];
            putchar(shades[sum * (sizeof shades - 2) / (SAMPLES * SAMPLES * JULIA_STEPS)]);
        }
}

int main(int argc, char **argv) {
    if (argc != 2) FAIL("usage: julia PATH/TO/julia.ptx");
    start_cuda();
    unsigned total = render(argv[1]), expected_total = 0;
    draw();
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++) {
            int expected = escape_steps(column, row, WIDTH, HEIGHT);
            if (steps[row][column] != expected) FAIL("pixel %d, %d is %d, not %d", column, row, steps[row][column], expected);
            expected_total += (unsigned)expected;
        }
    if (total != expected_total) FAIL("the kernel counted %u steps, not %u", total, expected_total);
    printf("all %d pixels, and their sum of %u steps, equal the CPU's\n", WIDTH * HEIGHT, total);
    CUDA(cuDevicePrimaryCtxRelease(0));
    puts("PASSED");
    return 0;
}
