/* Opens a driver by the name given, and prints its version. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
    void *driver = dlopen(argv[argc - 1], RTLD_NOW);
    if (!driver) return fprintf(stderr, "%s\n", dlerror());
    int version, (*get_version)(int *) = dlsym(driver, "cuDriverGetVersion");
    return get_version(&version) || printf("%d", version) < 0;
}
