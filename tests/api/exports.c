/* Every exported name, what cuGetProcAddress makes of it at every version, and every error code. */
#include "oracle.h"
#include "exports.h"
#include <dlfcn.h>

BARE_CASE(symbols) {
    int missing = 0;
    MUST(cuInit(0));
    for (size_t i = 0; i < COUNT(exports); i++)
        if (!dlsym(RTLD_DEFAULT, exports[i])) show(exports[i], "missing"), missing++;
    VALUE("missing", missing);
}

static size_t base_length(const char *symbol) { return strcspn(symbol, "_"); }

/* The suffix of the export at `address` among those of function `base`. */
static const char *suffix_at(const char *base, void *address) {
    if (!address) return "null";
    for (size_t i = 0; i < COUNT(exports); i++) {
        const char *suffix = exports[i] + base_length(exports[i]);
        if (base_length(exports[i]) == strlen(base) && !strncmp(exports[i], base, strlen(base)) &&
            dlsym(RTLD_DEFAULT, exports[i]) == address)
            return *suffix ? suffix : "plain";
    }
    return "unexported";
}

/* Each version at which the answer changes, with the new answer. */
static const char *history(const char *base, cuuint64_t flags) {
    char text[128] = "";
    void *last = NULL, *address;
    for (int version = 0; version <= 13000; version += 10) {
        MUST(cuGetProcAddress(base, &address, version, flags, NULL));
        if (address != last) strcat(text, fmt("%s%d %s", *text ? ", " : "", version, suffix_at(base, address)));
        last = address;
    }
    return fmt("%s", *text ? text : "never");
}

BARE_CASE(versions) {
    MUST(cuInit(0));
    for (size_t i = 0; i < COUNT(exports); i++) {
        char base[96], legacy[128];
        size_t first = 0;
        snprintf(base, sizeof base, "%.*s", (int)base_length(exports[i]), exports[i]);
        while (base_length(exports[first]) != strlen(base) || strncmp(exports[first], base, strlen(base))) first++;
        if (first != i) continue;
        strcpy(legacy, history(base, CU_GET_PROC_ADDRESS_LEGACY_STREAM));
        const char *per_thread = history(base, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
        show(base, strcmp(legacy, per_thread) ? fmt("%s; per thread %s", legacy, per_thread) : legacy);
    }
}

BARE_CASE(errors) {
    const char *name, *text;
    for (int code = 0; code < 1100; code++)
        if (cuGetErrorName(code, &name) == CUDA_SUCCESS)
            QUERY(num(code), cuGetErrorString(code, &text), fmt("%s, %s", name, text));
}
