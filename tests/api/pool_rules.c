/* When pools reuse and release memory, and the pools that each location has. */
#include "kernels.h"
#include "pool.h"

static CUmemoryPool keeping(CUmemLocationType location, size_t max_size) {
    CUmemoryPool pool = new_pool(location, max_size);
    MUST(POOL_SET(pool, RELEASE_THRESHOLD, UINT64_MAX));
    return pool;
}

static void reuse(CUmemLocationType location) {
    CUmemoryPool pool = keeping(location, 0), full = keeping(location, 32 * MIB);
    CUstream s = new_stream(CU_STREAM_NON_BLOCKING), t = new_stream(CU_STREAM_NON_BLOCKING);
    CUevent e = new_event(0);
    CUdeviceptr a, b, c;
    MUST(cuMemAllocFromPoolAsync(&a, 32 * MIB, pool, s));
    gate_close(s);
    MUST(cuMemFreeAsync(a, s));
    VALUE("used, with the free pending", POOL_GET(pool, USED_MEM_CURRENT));
    MUST(cuEventRecord(e, s) ?: cuStreamWaitEvent(t, e, 0));
    QUERY("a stream that waited for the free reuses it", cuMemAllocFromPoolAsync(&b, 32 * MIB, pool, t), yes_no(a == b));
    MUST(cuMemFreeAsync(b, t));
    QUERY("a stream that did not, does not", cuMemAllocFromPoolAsync(&c, 32 * MIB, pool, s), yes_no(c != b));
    MUST(cuMemFreeAsync(c, s));
    QUERY("trim spares pending memory", cuMemPoolTrimTo(pool, 0), fmt("%d MiB, %s", (int)(POOL_GET(pool, RESERVED_MEM_CURRENT) / MIB), gate.passed ? "waited" : "did not wait"));
    gate_open();
    QUERY("trim to 1 byte", cuMemPoolTrimTo(pool, 1), num(POOL_GET(pool, RESERVED_MEM_CURRENT) / MIB));
    VALUE("reserved high-water mark", POOL_GET(pool, RESERVED_MEM_HIGH) / MIB);
    QUERY("reset it", POOL_SET(pool, RESERVED_MEM_HIGH, 0), num(POOL_GET(pool, RESERVED_MEM_HIGH) / MIB));

    MUST(cuMemAllocFromPoolAsync(&a, 32 * MIB, full, s));
    gate_close(s);
    MUST(cuMemFreeAsync(a, s));
    if (CHECK("a full pool, with the free pending elsewhere", cuMemAllocFromPoolAsync(&b, 32 * MIB, full, t))) MUST(cuMemFreeAsync(b, t));
    gate_open();
}

CASE(device_reuse) { reuse(CU_MEM_LOCATION_TYPE_DEVICE); }
CASE(numa_reuse) { reuse(CU_MEM_LOCATION_TYPE_HOST_NUMA); }

CASE(release) {
    CUmemoryPool pool = new_pool(CU_MEM_LOCATION_TYPE_DEVICE, 0);
    CUstream s = new_stream(0), t = new_stream(0);
    CUevent e = new_event(0);
    CUdeviceptr a, b;
#define RESERVED_AFTER(key, call)                                               \
    MUST(cuMemAllocFromPoolAsync(&a, MIB, pool, s) ?: cuMemFreeAsync(a, s));    \
    usleep(50000);                                                              \
    QUERY(key, call, num(POOL_GET(pool, RESERVED_MEM_CURRENT) / MIB))
    RESERVED_AFTER("nothing", CUDA_SUCCESS);
    RESERVED_AFTER("a query", cuStreamQuery(s));
    RESERVED_AFTER("another stream's synchronize", cuStreamSynchronize(t));
    RESERVED_AFTER("an event's synchronize", cuEventRecord(e, s) ?: cuEventSynchronize(e));
    RESERVED_AFTER("the context's synchronize", cuCtxSynchronize());
    MUST(POOL_SET(pool, RELEASE_THRESHOLD, MIB));
    RESERVED_AFTER("a threshold of 1 MiB", cuCtxSynchronize());
    MUST(POOL_SET(pool, RELEASE_THRESHOLD, 40 * MIB));
    MUST(cuMemAllocFromPoolAsync(&b, 100 * MIB, pool, s));
    VALUE("with 100 MiB in use", POOL_GET(pool, RESERVED_MEM_CURRENT) / MIB);
    QUERY("cuMemFree", cuStreamSynchronize(s) ?: cuMemFree(b) ?: cuCtxSynchronize(), num(POOL_GET(pool, USED_MEM_CURRENT)));
    MUST(cuMemAllocFromPoolAsync(&b, MIB, pool, s));
    BLOCKS("cuMemFree behind held work", s, cuMemFree(b));
}

CASE(fragments) {
    CUmemoryPool pool = keeping(CU_MEM_LOCATION_TYPE_HOST_NUMA, 64 * MIB);
    CUstream s = new_stream(0);
    CUdeviceptr parts[4], whole;
    for (int i = 0; i < 4; i++) MUST(cuMemAllocFromPoolAsync(&parts[i], 16 * MIB, pool, s));
    for (int i = 0; i < 4; i++) MUST(cuMemFreeAsync(parts[i], s));
    if (CHECK("all of it after four frees", cuMemAllocFromPoolAsync(&whole, 64 * MIB, pool, s))) MUST(cuMemFreeAsync(whole, s));
    for (int i = 0; i < 3; i++) CHECK(fmt("20 MiB, %d", i), cuMemAllocFromPoolAsync(&parts[i], 20 * MIB, pool, s));
}

CASE(settings) {
    CUmemoryPool pool = new_pool(CU_MEM_LOCATION_TYPE_DEVICE, 0), host = new_pool(CU_MEM_LOCATION_TYPE_HOST, 0);
    CUmemLocation gpu = {CU_MEM_LOCATION_TYPE_DEVICE, 0}, cpu = {CU_MEM_LOCATION_TYPE_HOST, 0}, bad = {CU_MEM_LOCATION_TYPE_DEVICE, 99};
    CUmemAccess_flags flags;
    CUdeviceptr d, base;
    size_t bytes;
    for (int attribute = 1; attribute <= 3; attribute++) {
        int value[2] = {7, 7};
        QUERY(fmt("switch %d", attribute), cuMemPoolGetAttribute(pool, attribute, value), fmt("%d %d", value[0], value[1]));
        QUERY(fmt("switch %d set to 5", attribute), cuMemPoolSetAttribute(pool, attribute, &(int){5}) ?: cuMemPoolGetAttribute(pool, attribute, value), num(*value));
    }
    CHECK("get into null", cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, NULL));
    CHECK("trim null", cuMemPoolTrimTo(NULL, 0));
    QUERY("host pool from the device", cuMemPoolGetAccess(&flags, host, &gpu), num(flags));
    QUERY("host pool from the host", cuMemPoolGetAccess(&flags, host, &cpu), num(flags));
    QUERY("device pool from the host", cuMemPoolGetAccess(&flags, pool, &cpu), num(flags));
    QUERY("from a bad device", cuMemPoolGetAccess(&flags, host, &bad), num(flags));
    CHECK("grant to a bad device", cuMemPoolSetAccess(host, &(CUmemAccessDesc){bad, 3}, 1));
    CHECK("grant flags 2", grant_device(host, 2));
    CHECK("grant the device its own", grant_device(pool, 3));
    CHECK("grant the host a device pool", cuMemPoolSetAccess(pool, &(CUmemAccessDesc){cpu, 3}, 1));
    CHECK("grant the host its own", cuMemPoolSetAccess(host, &(CUmemAccessDesc){cpu, 3}, 1));
    CHECK("revoke the host's own", cuMemPoolSetAccess(host, &(CUmemAccessDesc){cpu, 0}, 1));
    CHECK("no grants", cuMemPoolSetAccess(host, NULL, 0));
    MUST(cuMemAllocFromPoolAsync(&d, 1000, host, NULL) ?: cuCtxSynchronize());
    QUERY("address range", cuMemGetAddressRange(&base, &bytes, d + 9), fmt("%s %zu", yes_no(base == d), bytes));
    CHECK("cuMemFreeHost", cuMemFreeHost(HPTR(d)));
    MUST(cuMemAllocFromPoolAsync(&d, 1000, host, NULL));
    CHECK("cuMemFree of host memory", cuMemFree(d));
    MUST(cuMemAllocManaged(&d, 64, CU_MEM_ATTACH_GLOBAL));
    CHECK("cuMemFreeAsync of managed memory", cuMemFreeAsync(d, NULL));
    CUstream s = new_stream(0);
    MUST(cuMemAlloc(&d, 64));
    BLOCKS("cuMemFreeAsync of cuMemAlloc memory", s, cuMemFreeAsync(d, s));
}

CASE(locations) {
    CUmemLocation places[] = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, {CU_MEM_LOCATION_TYPE_HOST, 0}, {CU_MEM_LOCATION_TYPE_HOST_NUMA, 0},
                              {CU_MEM_LOCATION_TYPE_NONE, 0}, {CU_MEM_LOCATION_TYPE_DEVICE, 99}};
    CUmemPoolProps properties = pool_properties(CU_MEM_LOCATION_TYPE_DEVICE, 0, 0);
    CUmemoryPool standard, current, mine, devices;
    const CUmemAllocationType pinned = CU_MEM_ALLOCATION_TYPE_PINNED;
    MUST(cuDeviceGetDefaultMemPool(&devices, 0));
    for (int i = 0; i < COUNT(places); i++)
        QUERY(fmt("default %d", i), cuMemGetDefaultMemPool(&standard, &places[i], pinned) ?: cuMemGetMemPool(&current, &places[i], pinned),
              fmt("current %s, the device's %s", yes_no(current == standard), yes_no(standard == devices)));
    MUST(cuMemPoolCreate(&mine, &properties));
    CHECK("set a device pool for the host", cuMemSetMemPool(&places[1], pinned, mine));
    QUERY("set it for the device", cuMemSetMemPool(&places[0], pinned, mine) ?: cuDeviceGetMemPool(&current, 0), yes_no(current == mine));
    QUERY("destroying it brings the default back", cuMemPoolDestroy(mine) ?: cuDeviceGetMemPool(&current, 0), yes_no(current == devices));
    CHECK("allocation type 0", cuMemGetDefaultMemPool(&standard, &places[0], 0));
}

CASE(managed_pool) {
    CUmemPoolProps properties = pool_properties(CU_MEM_LOCATION_TYPE_NONE, 0, 0);
    CUmemoryPool pool;
    CUdeviceptr d;
    unsigned managed;
    properties.allocType = CU_MEM_ALLOCATION_TYPE_MANAGED;
    CHECK("default", cuMemGetDefaultMemPool(&pool, &properties.location, properties.allocType));
    MUST(cuMemPoolCreate(&pool, &properties) ?: cuMemAllocFromPoolAsync(&d, 64, pool, NULL));
    QUERY("the host sees a memset", cuMemsetD32(d, 31, 4) ?: cuCtxSynchronize(), num(*(uint32_t *)HPTR(d)));
    QUERY("is managed", cuPointerGetAttribute(&managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, d), num(managed));
    CHECK("tear down", cuMemFreeAsync(d, NULL) ?: cuMemPoolDestroy(pool));
}

CASE(contexts) {
    CUmemoryPool pool = new_pool(CU_MEM_LOCATION_TYPE_HOST_NUMA, 0), other;
    CUmemPoolProps properties = pool_properties(CU_MEM_LOCATION_TYPE_HOST_NUMA, 0, 0);
    CUcontext context;
    CUdeviceptr d, host;
    MUST(cuCtxCreate_v2(&context, 0, 0));
    MUST(cuMemAllocAsync(&d, 64, NULL) ?: cuMemAllocFromPoolAsync(&host, 64, pool, NULL) ?: cuMemsetD32(d, 4, 1));
    MUST(cuCtxSynchronize() ?: cuCtxDestroy(context));
    VALUE("memory outlives its context", device_word(d));
    CHECK("and is freed in another", cuMemFreeAsync(d, NULL) ?: cuMemFreeAsync(host, NULL));
    MUST(cuCtxSetCurrent(NULL));
    CHECK("create with no context", cuMemPoolCreate(&other, &properties));
    CHECK("allocate with no context", cuMemAllocFromPoolAsync(&host, 64, pool, NULL));
    CHECK("trim with no context", cuMemPoolTrimTo(pool, 0));
}
