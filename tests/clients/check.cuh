// Checks that end the program at the first wrong answer, from whichever thread.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

#define EXPECT(condition)                                                        \
    do {                                                                         \
        if (!(condition)) {                                                      \
            std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            std::_Exit(1);                                                       \
        }                                                                        \
    } while (0)

// For the runtime's results and the driver's alike.
#define MUST(call)                                                                         \
    do {                                                                                   \
        if (int code = (call)) {                                                           \
            std::fprintf(stderr, "%s:%d: %s gave %d\n", __FILE__, __LINE__, #call, code); \
            std::_Exit(1);                                                                 \
        }                                                                                  \
    } while (0)

// Runs the part that the command line names, or else all of them.
#define PART(name)                                                  \
    if (argc < 2 || std::string(argv[1]) == #name) {                \
        name();                                                     \
        MUST(cudaDeviceSynchronize());                              \
        MUST(cudaGetLastError());                                   \
        std::printf("%s: right\n", #name);                          \
    }

template <class T> T *managed(size_t count) {
    T *values;
    MUST(cudaMallocManaged(&values, count * sizeof(T)));
    for (size_t i = 0; i < count; i++) values[i] = T();
    return values;
}
