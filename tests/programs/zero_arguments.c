/* Calls every export with all arguments zero: before cuInit, with no context, and with one. */
#include "expect.h"
#include "../api/exports.h"
#include <dlfcn.h>

typedef CUresult (*Export)(size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t,
                           size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t);

static void call_all(void (*before_each)(void)) {
    for (size_t i = 0; i < COUNT(exports); i++) {
        const char *name;
        Export function = (Export)dlsym(RTLD_DEFAULT, exports[i]);
        if (!function) FAIL("%s is not exported", exports[i]);
        if (!strcmp(exports[i], "cuInit")) continue;
        if (before_each) before_each();
        CUresult result = function(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        /* UNKNOWN is what a caught panic gives. */
        if (result == CUDA_ERROR_UNKNOWN || cuGetErrorName(result, &name)) FAIL("%s gave %d", exports[i], (int)result);
    }
}

static void with_context(void) { start(); }

int main(void) {
    call_all(NULL);
    OK(cuInit(0));
    call_all(NULL);
    call_all(with_context);
    return 0;
}
