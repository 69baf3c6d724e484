/* A comgr that reports version 2 and numbers its actions as version 3 does, like one that AMD has
 * shipped for Windows. A Linux library, linked against the real one. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

void amd_comgr_get_version(size_t *major, size_t *minor) { *major = 2, *minor = 9; }

unsigned amd_comgr_do_action(unsigned action, uint64_t info, uint64_t inputs, uint64_t outputs) {
    static const unsigned in_version_2[] = {[3] = 4, [4] = 6, [7] = 9};
    size_t major, minor;
    ((__typeof__(&amd_comgr_get_version))dlsym(RTLD_NEXT, "amd_comgr_get_version"))(&major, &minor);
    if (action > 7 || !in_version_2[action]) return 2;
    __typeof__(&amd_comgr_do_action) real = dlsym(RTLD_NEXT, "amd_comgr_do_action");
    return real(major == 2 ? in_version_2[action] : action, info, inputs, outputs);
}
