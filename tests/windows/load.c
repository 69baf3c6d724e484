/* Gets the driver in one of the ways that programs do, and says which it got and whether it starts.
 *
 *   load name|bare|flag|path     by LoadLibrary
 *   load                         built with LINKED: by its import table
 *
 * Built with AS_DLL it asks System32 from its DllMain, and with DECOY it is another vendor's driver.
 */
#include <stdio.h>
#include <string.h>
#include <windows.h>

#ifdef DECOY
__declspec(dllexport) int cuDriverGetVersion(int *version) { return *version = 1, 0; }
__declspec(dllexport) int cuInit(unsigned flags) { return 999; }
#else

typedef int AskVersion(int *), Init(unsigned);

static int report(AskVersion *get_version, Init *init) {
    int version = 0;
    get_version(&version);
    printf("version %d, cuInit %d\n", version, init(0));
    return 0;
}

static inline int report_on(HMODULE driver) {
    if (!driver) return printf("not loaded: error %lu\n", GetLastError()), 1;
    return report((void *)GetProcAddress(driver, "cuDriverGetVersion"), (void *)GetProcAddress(driver, "cuInit"));
}

#if defined LINKED
AskVersion cuDriverGetVersion;
Init cuInit;
int main(void) { return report(cuDriverGetVersion, cuInit); }

#elif defined AS_DLL
static HMODULE driver;
BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, void *unused) {
    if (reason == DLL_PROCESS_ATTACH) driver = LoadLibraryExA("nvcuda.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return TRUE;
}
__declspec(dllexport) int report_early(void) { return report_on(driver); }

#elif defined WITH_DLL
int report_early(void);
int main(void) { return report_early(); }

#else
int main(int argc, char **argv) {
    if (!strcmp(argv[1], "name")) return report_on(LoadLibraryA("nvcuda.dll"));
    if (!strcmp(argv[1], "bare")) return report_on(LoadLibraryW(L"NVCUDA"));
    if (!strcmp(argv[1], "flag")) return report_on(LoadLibraryExA("nvcuda.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32));
    WCHAR path[MAX_PATH + 16];
    GetSystemDirectoryW(path, MAX_PATH);
    return report_on(LoadLibraryExW(wcscat(path, L"\\nvcuda.dll"), NULL, 0));
}
#endif
#endif
