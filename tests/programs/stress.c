/* Sixteen threads mix allocations, copies, pools, events and destruction. Each buffer has a model,
 * and is compared with it in full before it is freed. Buffers change threads through a shared shelf.
 *
 *   stress [OPERATIONS] */
#include "expect.h"
#include <pthread.h>

enum { THREADS = 16, SLOTS = 6, SHELF = 8, MOST_BYTES = 6000 };
typedef enum { DEVICE, PINNED, MANAGED, REGISTERED, DEFAULT_POOL, OWN_POOL, NODE_POOL, KINDS } Kind;

typedef struct {
    Kind kind;
    CUdeviceptr address;
    size_t bytes;
    uint8_t *model;
    CUevent ready; /* recorded after the last work on it, when it goes to the shelf */
} Buffer;

typedef struct {
    uint64_t random;
    CUstream stream;
    CUmemoryPool pool;
    Buffer *buffers[SLOTS];
} Worker;

static CUcontext context;
static CUmemoryPool node_pool;
static Buffer *_Atomic shelf[SHELF];
static atomic_long operations_left, bytes_checked;

static size_t below(Worker *w, size_t limit) { return next_random(&w->random) % limit; }

static CUmemoryPool new_pool(CUmemLocationType location) {
    CUmemoryPool pool;
    OK(cuMemPoolCreate(&pool, &(CUmemPoolProps){CU_MEM_ALLOCATION_TYPE_PINNED, 0, {location, 0}}));
    OK(cuMemPoolSetAccess(pool, &(CUmemAccessDesc){{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}, 1));
    OK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &(cuuint64_t){32 * MIB}));
    return pool;
}

static int is_host(const Buffer *b) { return b->kind == PINNED || b->kind == REGISTERED || b->kind == NODE_POOL || b->kind == MANAGED; }

static void upload(Worker *w, Buffer *b, size_t start, size_t bytes) {
    fill_randomly(b->model + start, bytes, &w->random);
    OK(cuMemcpyAsync(b->address + start, DPTR(b->model + start), bytes, w->stream));
    /* Between two kinds of host memory, CUDA does not promise that the source has been read. */
    if (is_host(b)) OK(cuStreamSynchronize(w->stream));
}

static void verify(Worker *w, const Buffer *b) {
    uint8_t actual[MOST_BYTES];
    OK(cuMemcpyAsync(DPTR(actual), b->address, b->bytes, w->stream));
    OK(cuStreamSynchronize(w->stream));
    if (memcmp(actual, b->model, b->bytes)) FAIL("a buffer of kind %d is wrong, with %ld operations left", b->kind, (long)operations_left);
    bytes_checked += b->bytes;
}

static Buffer *create(Worker *w) {
    Buffer *b = calloc(1, sizeof *b);
    void *host = NULL;
    /* The other kinds wait for every stream when they are freed, so they are rarer. */
    b->kind = below(w, 8) ? DEFAULT_POOL + below(w, 3) : below(w, DEFAULT_POOL);
    b->model = malloc(b->bytes = 1 + below(w, MOST_BYTES));
    switch (b->kind) {
    case DEVICE: OK(cuMemAlloc(&b->address, b->bytes)); break;
    case PINNED: OK(cuMemAllocHost(&host, b->bytes)); break;
    case MANAGED: OK(cuMemAllocManaged(&b->address, b->bytes, CU_MEM_ATTACH_GLOBAL)); break;
    case REGISTERED: OK(cuMemHostRegister(host = aligned_alloc(4096, 8192), b->bytes, 0)); break;
    case DEFAULT_POOL: OK(cuMemAllocAsync(&b->address, b->bytes, w->stream)); break;
    default: OK(cuMemAllocFromPoolAsync(&b->address, b->bytes, b->kind == OWN_POOL ? w->pool : node_pool, w->stream));
    }
    if (host) b->address = DPTR(host);
    OK(cuEventCreate(&b->ready, below(w, 2) ? CU_EVENT_DISABLE_TIMING : 0));
    upload(w, b, 0, b->bytes);
    return b;
}

static void destroy(Worker *w, Buffer *b) {
    verify(w, b);
    /* Still running at the free: it would spoil a buffer that got this memory too early. */
    OK(cuMemsetD8Async(b->address, 0xdd, b->bytes, w->stream));
    switch (b->kind) {
    case DEVICE: OK(below(w, 2) ? cuMemFree(b->address) : cuMemFreeAsync(b->address, w->stream)); break;
    case MANAGED: OK(cuMemFree(b->address)); break;
    case PINNED: OK(cuMemFreeHost(HPTR(b->address))); break;
    case REGISTERED:
        OK(cuStreamSynchronize(w->stream) ?: cuMemHostUnregister(HPTR(b->address)));
        free(HPTR(b->address));
        break;
    default: OK(cuMemFreeAsync(b->address, w->stream));
    }
    OK(cuEventDestroy(b->ready));
    free(b->model), free(b);
}

static Buffer *swap_with_shelf(Worker *w, Buffer *b) {
    OK(cuEventRecord(b->ready, w->stream));
    b = atomic_exchange(&shelf[below(w, SHELF)], b);
    if (b) OK(cuStreamWaitEvent(w->stream, b->ready, 0));
    return b;
}

static void renew_stream(Worker *w) {
    CUstream old = w->stream;
    CUevent done;
    OK(cuStreamCreateWithPriority(&w->stream, below(w, 2), -(int)below(w, 2)));
    if (!old) return;
    OK(cuEventCreate(&done, CU_EVENT_DISABLE_TIMING) ?: cuEventRecord(done, old) ?: cuStreamDestroy(old));
    OK(cuStreamWaitEvent(w->stream, done, 0) ?: cuEventDestroy(done));
}

static void step(Worker *w) {
    Buffer **slot = &w->buffers[below(w, SLOTS)], *b = *slot, *other = w->buffers[below(w, SLOTS)];
    size_t choice = below(w, 100), start = b ? below(w, b->bytes) : 0, bytes = b ? 1 + below(w, b->bytes - start) : 0;
    if (!b) *slot = create(w);
    else if (choice < 18) destroy(w, b), *slot = NULL;
    else if (choice < 32) upload(w, b, start, bytes);
    else if (choice < 46) {
        memset(b->model + start, (int)choice, bytes);
        OK(cuMemsetD8Async(b->address + start, choice, bytes, w->stream));
    } else if (choice < 66 && other && other != b) {
        bytes = bytes < other->bytes ? bytes : other->bytes;
        memcpy(b->model + start, other->model, bytes);
        OK(cuMemcpyAsync(b->address + start, other->address, bytes, w->stream));
    } else if (choice < 74) verify(w, b);
    else if (choice < 90) *slot = swap_with_shelf(w, b);
    else if (choice < 95) OK(cuEventRecord(b->ready, w->stream) ?: cuEventSynchronize(b->ready) ?: cuEventQuery(b->ready));
    else if (choice < 98) renew_stream(w);
    else if (choice < 99) OK(cuMemPoolTrimTo(below(w, 2) ? node_pool : w->pool, 0));
    else {
        OK(cuMemPoolDestroy(w->pool));
        w->pool = new_pool(CU_MEM_LOCATION_TYPE_DEVICE);
    }
}

static void *work(void *argument) {
    Worker *w = argument;
    OK(cuCtxSetCurrent(context));
    renew_stream(w);
    w->pool = new_pool(CU_MEM_LOCATION_TYPE_DEVICE);
    while (operations_left-- > 0) step(w);
    for (int i = 0; i < SLOTS; i++)
        if (w->buffers[i]) destroy(w, w->buffers[i]);
    OK(cuMemPoolDestroy(w->pool));
    return NULL;
}

int main(int argc, char **argv) {
    static Worker workers[THREADS];
    pthread_t threads[THREADS];
    long operations = operations_left = argc > 1 ? atol(argv[1]) : 100000;
    cuuint64_t used;
    context = start();
    node_pool = new_pool(CU_MEM_LOCATION_TYPE_HOST_NUMA);
    for (int i = 0; i < THREADS; i++) {
        workers[i].random = 20261225 + i;
        ASSERT(!pthread_create(&threads[i], NULL, work, &workers[i]));
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    OK(cuCtxSynchronize());
    for (int i = 0; i < SHELF; i++)
        if (shelf[i]) destroy(workers, shelf[i]);
    OK(cuCtxSynchronize() ?: cuMemPoolGetAttribute(node_pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used));
    ASSERT(used == 0);
    printf("%ld operations, %ld bytes checked\n", operations, (long)bytes_checked);
    return 0;
}
