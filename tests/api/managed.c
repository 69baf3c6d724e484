/* Advice for managed memory, prefetching, and what the driver remembers of both. */
#include "oracle.h"

#define PAGE ((size_t)64 << 10)
static const CUmemLocation gpu = {CU_MEM_LOCATION_TYPE_DEVICE, 0}, host = {CU_MEM_LOCATION_TYPE_HOST, 0}, node = {CU_MEM_LOCATION_TYPE_HOST_NUMA, 0};

/* Every attribute of a range, in the order of their numbers. */
static const char *attributes(CUdeviceptr address, size_t bytes) {
    int v[8][3];
    void *places[8];
    size_t sizes[8];
    CUmem_range_attribute which[8];
    for (int i = 0; i < 8; i++) which[i] = i + 1, places[i] = v[i], sizes[i] = which[i] == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY ? 12 : 4;
    CUresult result = cuMemRangeGetAttributes(places, sizes, which, 8, address, bytes);
    if (result) return result_name(result);
    return fmt("read-mostly %d, preferred %d (%d %d), accessed by %d %d %d, prefetched %d (%d %d)", v[0][0], v[1][0], v[4][0], v[5][0],
               v[2][0], v[2][1], v[2][2], v[3][0], v[6][0], v[7][0]);
}

CASE(advice) {
    CUresult (*advise_v1)(CUdeviceptr, size_t, CUmem_advise, CUdevice);
    CUdeviceptr m = DPTR(new_managed(4 * PAGE));
    int value[2];
#define ADVISE(key, bytes, advice, where) QUERY(key, cuMemAdvise(m, bytes, CU_MEM_ADVISE_##advice, where), attributes(m, bytes))
    show("at first", attributes(m, 4 * PAGE));
    ADVISE("read mostly", 2 * PAGE, SET_READ_MOSTLY, gpu);
    ADVISE("prefer the device", 2 * PAGE, SET_PREFERRED_LOCATION, gpu);
    ADVISE("accessed by the device", 2 * PAGE, SET_ACCESSED_BY, gpu);
    ADVISE("prefer the host", PAGE, SET_PREFERRED_LOCATION, host);
    ADVISE("accessed by the host", PAGE, SET_ACCESSED_BY, host);
    show("two pages", attributes(m, 2 * PAGE));
    show("all", attributes(m, 4 * PAGE));
    show("one byte of the second", attributes(m + PAGE + 9, 1));
    ADVISE("prefer a node", PAGE, SET_PREFERRED_LOCATION, node);
    ADVISE("no preference", PAGE, UNSET_PREFERRED_LOCATION, gpu);
    ADVISE("not accessed by the device", PAGE, UNSET_ACCESSED_BY, gpu);
    ADVISE("not read mostly", 1, UNSET_READ_MOSTLY, gpu);
    ADVISE("accessed by a node", PAGE, SET_ACCESSED_BY, node);
    ADVISE("0 bytes", 0, SET_READ_MOSTLY, gpu);
    ADVISE("past the end", 4 * PAGE + 1, SET_READ_MOSTLY, gpu);
    ADVISE("prefer a bad device", PAGE, SET_PREFERRED_LOCATION, ((CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE, 99}));
    ADVISE("prefer a bad node", PAGE, SET_PREFERRED_LOCATION, ((CUmemLocation){CU_MEM_LOCATION_TYPE_HOST_NUMA, 99}));
    ADVISE("read mostly, nowhere", PAGE, SET_READ_MOSTLY, (CUmemLocation){0});
    CHECK("unknown advice", cuMemAdvise(m, PAGE, 9, gpu));
    CHECK("device memory", cuMemAdvise(new_device(PAGE), PAGE, CU_MEM_ADVISE_SET_READ_MOSTLY, gpu));
    show("attributes of device memory", attributes(new_device(PAGE), PAGE));
    QUERY("one attribute", cuMemRangeGetAttribute(value, 4, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, m + PAGE, PAGE), num(*value));
    CHECK("the wrong size", cuMemRangeGetAttribute(value, 8, CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, m, PAGE));
    CHECK("a list of odd size", cuMemRangeGetAttribute(value, 6, CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, m, PAGE));
    CHECK("an unknown attribute", cuMemRangeGetAttribute(value, 4, 99, m, PAGE));
    MUST(cuGetProcAddress("cuMemAdvise", (void **)&advise_v1, 11000, 0, NULL));
    QUERY("the form of CUDA 11", advise_v1(m + 3 * PAGE, PAGE, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, CU_DEVICE_CPU), attributes(m + 3 * PAGE, PAGE));
}

CASE(prefetch) {
    CUresult (*prefetch_v1)(CUdeviceptr, size_t, CUdevice, CUstream);
    CUdeviceptr m = DPTR(fill_pattern(new_managed(2 * PAGE), 2 * PAGE, 1)), halves[] = {m, m + PAGE};
    size_t sizes[] = {PAGE, PAGE}, starts[] = {0, 1};
    CUmemLocation places[] = {gpu, host};
    CUstream s = new_stream(0);
#define PREFETCH(key, call) QUERY(key, (call) ?: cuStreamSynchronize(s), attributes(m, PAGE))
    PREFETCH("to the device", cuMemPrefetchAsync(m, PAGE, gpu, 0, s));
    PREFETCH("to the host", cuMemPrefetchAsync(m, PAGE, host, 0, s));
    PREFETCH("to a node", cuMemPrefetchAsync(m, PAGE, node, 0, s));
    MUST(cuGetProcAddress("cuMemPrefetchAsync", (void **)&prefetch_v1, 11000, 0, NULL));
    PREFETCH("the form of CUDA 11", prefetch_v1(m, PAGE, CU_DEVICE_CPU, s));
    PREFETCH("a batch", cuMemPrefetchBatchAsync(halves, sizes, 2, places, starts, 2, 0, s));
    show("its second half", attributes(m + PAGE, PAGE));
    show("contents", checksum(HPTR(m), 2 * PAGE));
    CHECK("flags", cuMemPrefetchAsync(m, PAGE, gpu, 1, s));
    CHECK("0 bytes", cuMemPrefetchAsync(m, 0, gpu, 0, s));
    CHECK("past the end", cuMemPrefetchAsync(m, 3 * PAGE, gpu, 0, s));
    CHECK("nowhere", cuMemPrefetchAsync(m, PAGE, (CUmemLocation){0}, 0, s));
    CHECK("a bad device", prefetch_v1(m, PAGE, 99, s));
    CHECK("device memory", cuMemPrefetchAsync(new_device(PAGE), PAGE, gpu, 0, s));
    CHECK("an empty batch", cuMemPrefetchBatchAsync(halves, sizes, 0, places, starts, 1, 0, s));
    CHECK("a batch that starts at 1", cuMemPrefetchBatchAsync(halves, sizes, 2, places, starts + 1, 1, 0, s));
    CHECK("a batch on the null stream", cuMemPrefetchBatchAsync(halves, sizes, 2, places, starts, 2, 0, NULL));
    CHECK("discard", cuMemDiscardBatchAsync(halves, sizes, 2, 0, s) ?: cuStreamSynchronize(s));
    CHECK("discard with flags", cuMemDiscardBatchAsync(halves, sizes, 2, 1, s));
    CHECK("discard and prefetch", cuMemDiscardAndPrefetchBatchAsync(halves, sizes, 2, places, starts, 1, 0, s) ?: cuStreamSynchronize(s));
}

CASE(attach) {
    CUdeviceptr m = DPTR(new_managed(PAGE));
    CUstream s = new_stream(0);
    for (unsigned flags = 1; flags <= 4; flags *= 2) CHECK(fmt("flags %u", flags), cuStreamAttachMemAsync(s, m, 0, flags));
    CHECK("to the null stream alone", cuStreamAttachMemAsync(NULL, m, 0, CU_MEM_ATTACH_SINGLE));
    CHECK("the whole length", cuStreamAttachMemAsync(s, m, PAGE, CU_MEM_ATTACH_GLOBAL));
    CHECK("a part", cuStreamAttachMemAsync(s, m, 4096, CU_MEM_ATTACH_GLOBAL));
    CHECK("an interior pointer", cuStreamAttachMemAsync(s, m + 4096, 0, CU_MEM_ATTACH_GLOBAL));
    CHECK("device memory", cuStreamAttachMemAsync(s, new_device(PAGE), 0, CU_MEM_ATTACH_GLOBAL));
}
