/* Which orderings let one stream reuse what another has freed, while the free is still pending. */
#include "pool.h"

enum { MANY = 20 };
static CUmemoryPool pool;
static CUstream freeing, taking;

static void begin(CUmemLocationType location, unsigned flags) {
    pool = new_pool(location, 0);
    freeing = new_stream(flags), taking = new_stream(CU_STREAM_NON_BLOCKING);
    MUST(POOL_SET(pool, RELEASE_THRESHOLD, UINT64_MAX));
}

static CUdeviceptr allocate(size_t bytes, CUstream stream) {
    CUdeviceptr address;
    MUST(cuMemAllocFromPoolAsync(&address, bytes, pool, stream));
    return address;
}

static void follow(CUstream later, CUstream earlier) {
    CUevent event = new_event(CU_EVENT_DISABLE_TIMING);
    MUST(cuEventRecord(event, earlier) ?: cuStreamWaitEvent(later, event, 0));
}

static void show_reuse(const char *key, CUdeviceptr freed, size_t bytes, CUstream stream) {
    cuuint64_t before = POOL_GET(pool, RESERVED_MEM_CURRENT);
    CUdeviceptr taken = allocate(bytes, stream);
    show(key, fmt("reused %s, grew %s", yes_no(taken == freed), yes_no(POOL_GET(pool, RESERVED_MEM_CURRENT) > before)));
    gate_open();
    MUST(cuMemFreeAsync(taken, stream));
}

/* A block whose free is held behind the gate. */
static CUdeviceptr pending(size_t bytes) {
    CUdeviceptr block = allocate(bytes, freeing);
    gate_close(freeing);
    MUST(cuMemFreeAsync(block, freeing));
    return block;
}

static void orders(CUmemLocationType location) {
    CUdeviceptr block, neighbour, word = new_device(4);
    for (size_t mib = 1; mib <= 64; mib *= 8) {
        begin(location, CU_STREAM_NON_BLOCKING);
        block = pending(mib * MIB);
        follow(taking, freeing);
        show_reuse(fmt("%zu MiB", mib), block, mib * MIB, taking);
    }

    begin(location, CU_STREAM_NON_BLOCKING);
    block = allocate(16 * MIB, freeing), neighbour = allocate(16 * MIB, freeing);
    gate_close(freeing);
    MUST(cuMemFreeAsync(block, freeing));
    follow(taking, freeing);
    MUST(cuMemsetD32Async(word, 0, 1, freeing) ?: cuMemFreeAsync(neighbour, freeing));
    show_reuse("its neighbour is freed after the event", block, 16 * MIB, taking);

    begin(location, CU_STREAM_NON_BLOCKING);
    CUstream between = new_stream(CU_STREAM_NON_BLOCKING);
    block = pending(32 * MIB);
    follow(between, freeing), follow(taking, between);
    show_reuse("through a third stream", block, 32 * MIB, taking);

    begin(location, CU_STREAM_NON_BLOCKING);
    block = pending(32 * MIB);
    follow(taking, freeing);
    for (int i = 0; i < MANY; i++) follow(taking, new_stream(CU_STREAM_NON_BLOCKING));
    show_reuse("after waits for many others", block, 32 * MIB, taking);

    begin(location, CU_STREAM_DEFAULT);
    block = pending(32 * MIB);
    follow(taking, NULL);
    show_reuse("through the legacy stream", block, 32 * MIB, taking);

    begin(location, CU_STREAM_NON_BLOCKING);
    block = allocate(32 * MIB, freeing);
    gate_close(freeing);
    follow(taking, freeing);
    MUST(cuMemsetD32Async(word, 0, 1, freeing) ?: cuMemFreeAsync(block, freeing));
    show_reuse("the event comes before the free", block, 32 * MIB, taking);

    begin(location, CU_STREAM_NON_BLOCKING);
    MUST(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES, &(int){0}));
    block = pending(32 * MIB);
    follow(taking, freeing);
    show_reuse("events are not followed", block, 32 * MIB, taking);
}

CASE(device) { orders(CU_MEM_LOCATION_TYPE_DEVICE); }
CASE(numa) { orders(CU_MEM_LOCATION_TYPE_HOST_NUMA); }
