/* As much of <dlfcn.h> as the areas use, for Windows: looking a name up in the driver. */
#ifndef DLFCN_H
#define DLFCN_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define RTLD_DEFAULT GetModuleHandleA("nvcuda.dll")
#define dlsym(library, name) ((void *)GetProcAddress(library, name))

#endif
