/* The export tables, as a runtime newer than ours would use them. */
#include "expect.h"

typedef CUresult (*Slot)();

static const Slot *table(const char id[16]) {
    const void *slots;
    OK(cuGetExportTable(&slots, (const CUuuid *)id));
    return slots;
}

static void count_end(CUcontext context, void *key, void *value) {
    size_t free, total;
    OK(cuMemGetInfo(&free, &total));
    ASSERT(context && key == value);
    ++*(int *)value;
}

int main(void) {
    const void *unknown = "untouched";
    EXPECT(CUDA_ERROR_INVALID_VALUE, cuGetExportTable(&unknown, (const CUuuid *)"0123456789abcdef"));
    ASSERT(!unknown);
    const Slot *core = table("\x6b\xd5\xfb\x6c\x5b\xf4\xe7\x4a\x89\x87\xd9\x39\x12\xfd\x9d\xf9");
    const Slot *storage = table("\xc6\x93\x33\x6e\x11\x21\xdf\x11\xa8\xc3\x68\xf3\x55\xd8\x95\x93");
    ASSERT(DPTR(core[0]) == 13 * sizeof(void *));
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, core[4]());
    EXPECT(CUDA_ERROR_NOT_SUPPORTED, core[13]());

    int kept = 0, removed = 0;
    void *value;
    OK(cuInit(0));
    EXPECT(CUDA_ERROR_INVALID_CONTEXT, storage[2](&value, NULL, &kept));
    CUcontext context = start();
    EXPECT(CUDA_ERROR_INVALID_HANDLE, storage[2](&value, NULL, &kept));
    OK(storage[0](NULL, &kept, &kept, count_end));
    OK(storage[0](context, &removed, &removed, count_end));
    OK(storage[1](NULL, &removed));
    OK(storage[2](&value, context, &kept));
    ASSERT(value == &kept);
    OK(cuDevicePrimaryCtxReset(0));
    ASSERT(kept == 1 && removed == 0);
    EXPECT(CUDA_ERROR_INVALID_CONTEXT, storage[2](&value, NULL, &kept));
    start();
    EXPECT(CUDA_ERROR_INVALID_HANDLE, storage[2](&value, NULL, &kept));
}
