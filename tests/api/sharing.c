/* Memory, pools and events between two processes. A case starts its program again, as its partner. */
#include "kernels.h"
#include "pool.h"
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define FD CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR
#define AS_HANDLE(descriptor) ((void *)(intptr_t)(descriptor))
#define SEND(value) MUST(write(channel, &(value), sizeof(value)) == sizeof(value) ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN)
#define RECEIVE(value) MUST(recv(channel, &(value), sizeof(value), MSG_WAITALL) == sizeof(value) ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN)

enum { SIZE = 4 << 20, LAZY = CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS };
static int channel;
static pid_t partner;

/* True in the partner. */
static int split(void) {
    int ends[2];
    if (getenv("ORACLE_CHANNEL")) return channel = atoi(getenv("ORACLE_CHANNEL")), 1;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) || fcntl(ends[0], F_SETFD, FD_CLOEXEC)) abort();
    setenv("ORACLE_CHANNEL", num(ends[1]), 1);
    if (posix_spawn(&partner, "/proc/self/exe", NULL, NULL, (char *[]){"partner", (char *)current_case, NULL}, environ)) abort();
    unsetenv("ORACLE_CHANNEL"), close(ends[1]);
    setsockopt(channel = ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){60}, sizeof(struct timeval));
    return 0;
}

static void meet(void) {
    char mark = 0;
    SEND(mark), RECEIVE(mark);
}

static void outlive_partner(void) { waitpid(partner, NULL, 0), close(channel); }

/* Sends the descriptor, and closes it. With none, receives one. */
static int pass(int descriptor) {
    union { struct cmsghdr head; char bytes[CMSG_SPACE(sizeof(int))]; } control = {{CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS}};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1}, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    memcpy(CMSG_DATA(&control.head), &descriptor, sizeof(int));
    MUST((descriptor < 0 ? recvmsg(channel, &message, 0) : sendmsg(channel, &message, 0)) == 1 ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN);
    close(descriptor);
    return *(int *)memcpy(&descriptor, CMSG_DATA(&control.head), sizeof(int));
}

static CUmemAllocationProp shareable(CUmemLocationType location, int types) {
    return (CUmemAllocationProp){CU_MEM_ALLOCATION_TYPE_PINNED, types, {location, 0}};
}

static CUmemGenericAllocationHandle new_physical(CUmemLocationType location, int types) {
    CUmemAllocationProp properties = shareable(location, types);
    CUmemGenericAllocationHandle handle;
    MUST(cuMemCreate(&handle, SIZE, &properties, 0));
    return handle;
}

static CUdeviceptr new_mapping(CUmemGenericAllocationHandle handle) {
    CUdeviceptr address;
    MUST(cuMemAddressReserve(&address, SIZE, 0, 0, 0) ?: cuMemMap(address, SIZE, 0, handle, 0));
    MUST(cuMemSetAccess(address, SIZE, &(CUmemAccessDesc){{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}, 1));
    return address;
}

static void set_word(CUdeviceptr word, unsigned value) { MUST(cuMemsetD32(word, value, 1) ?: cuCtxSynchronize()); }

static void by_kernel(CUdeviceptr word) {
    MUST(cuLaunchKernel(new_function(basic_ptx, "scale_add"), 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&word, &(int){1}, &(int){1}}, NULL) ?: cuCtxSynchronize());
}

static int handle_types(CUdeviceptr address) {
    uint64_t types = 99;
    MUST(cuPointerGetAttribute(&types, CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES, address));
    return types;
}

static void share_physical(CUmemLocationType location) {
    CUmemGenericAllocationHandle handle, again;
    CUmemAllocationProp properties;
    int descriptor;
    if (split()) {
        handle = new_physical(location, FD);
        CUdeviceptr address = new_mapping(handle);
        set_word(address, 5), set_word(address + SIZE - 4, 6);
        MUST(cuMemExportToShareableHandle(&descriptor, handle, FD, 0));
        pass(descriptor), meet();
        VALUE("the exporter sees", device_word(address + SIZE - 4));
        MUST(cuMemExportToShareableHandle(&descriptor, handle, FD, 0));
        pass(descriptor), raise(SIGKILL);
    }
    descriptor = pass(-1);
    CHECK("import", cuMemImportFromShareableHandle(&handle, AS_HANDLE(descriptor), FD));
    CHECK("again", cuMemImportFromShareableHandle(&again, AS_HANDLE(descriptor), FD) ?: cuMemRelease(again));
    FACT("the descriptor stays open", !close(descriptor));
    QUERY("properties", cuMemGetAllocationPropertiesFromHandle(&properties, handle),
          fmt("type %d, handles %d, at %d %d", properties.type, properties.requestedHandleTypes, properties.location.type, properties.location.id));
    CUdeviceptr address = new_mapping(handle);
    VALUE("the importer sees", device_word(address));
    VALUE("handle types", handle_types(address));
    if (CHECK("export it again", cuMemExportToShareableHandle(&descriptor, handle, FD, 0))) close(descriptor);
    by_kernel(address + SIZE - 4), meet();
    descriptor = pass(-1);
    outlive_partner();
    VALUE("after the exporter's death", device_word(address + SIZE - 4));
    CHECK("unmap", cuMemUnmap(address, SIZE) ?: cuMemRelease(handle));
    QUERY("the descriptor alone keeps it", cuMemImportFromShareableHandle(&handle, AS_HANDLE(descriptor), FD), num(device_word(new_mapping(handle))));
}

CASE(device_memory) { share_physical(CU_MEM_LOCATION_TYPE_DEVICE); }

CASE(host_memory) { share_physical(CU_MEM_LOCATION_TYPE_HOST_NUMA); }

static CUmemoryPool new_shareable_pool(CUmemLocationType location) {
    /* Without a limit, a few such pools use up NVIDIA's addresses. */
    CUmemPoolProps properties = pool_properties(location, 0, 256 << 20);
    CUmemoryPool pool;
    properties.handleTypes = FD;
    MUST(cuMemPoolCreate(&pool, &properties));
    return pool;
}

static int exported(CUmemoryPool pool) {
    int descriptor;
    MUST(cuMemPoolExportToShareableHandle(&descriptor, pool, FD, 0));
    return descriptor;
}

static CUdeviceptr from_pool(CUmemoryPool pool, size_t bytes) {
    CUdeviceptr address;
    MUST(cuMemAllocFromPoolAsync(&address, bytes, pool, NULL) ?: cuCtxSynchronize());
    return address;
}

static CUdeviceptr offer_from(CUmemoryPool pool, size_t bytes, unsigned value) {
    CUdeviceptr address = from_pool(pool, bytes);
    CUmemPoolPtrExportData data;
    set_word(address + bytes - 4, value);
    MUST(cuMemPoolExportPointer(&data, address));
    SEND(data);
    return address;
}

/* This comes first: after a pool has been imported, NVIDIA's driver has no room for new ones. */
CASE(arguments) {
    CUmemGenericAllocationHandle plain = new_physical(CU_MEM_LOCATION_TYPE_DEVICE, 0), handle = new_physical(CU_MEM_LOCATION_TYPE_DEVICE, FD), got;
    CUmemoryPool pool = new_shareable_pool(CU_MEM_LOCATION_TYPE_DEVICE), closed = new_pool(CU_MEM_LOCATION_TYPE_DEVICE, 0), made;
    CUmemPoolPtrExportData data;
    CUdeviceptr address = from_pool(pool, 1000), other;
    int descriptor, of_pool, null = open("/dev/null", O_RDWR);
    char room[64];
    VALUE("attribute for memory", device_attribute(CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED));
    VALUE("attribute for pools", device_attribute(CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES) & FD);
    for (int location = CU_MEM_LOCATION_TYPE_DEVICE; location <= CU_MEM_LOCATION_TYPE_HOST_NUMA; location++)
        for (int types = 1; types < 8; types *= 2) {
            CUmemAllocationProp properties = shareable(location, types);
            CHECK(fmt("memory at %d for %d", location, types), cuMemCreate(&got, SIZE, &properties, 0) ?: cuMemRelease(got));
            CHECK(fmt("pool at %d for %d", location, types), cuMemPoolCreate(&made, &(CUmemPoolProps){CU_MEM_ALLOCATION_TYPE_PINNED, types, {location}}) ?: cuMemPoolDestroy(made));
        }
    CHECK("a managed pool", cuMemPoolCreate(&made, &(CUmemPoolProps){CU_MEM_ALLOCATION_TYPE_MANAGED, FD}));
    CHECK("a graph's memory", ({ CUgraph graph; CUgraphNode node; cuGraphCreate(&graph, 0) ?: cuGraphAddMemAllocNode(&node, graph, NULL, 0,
          &(CUDA_MEM_ALLOC_NODE_PARAMS){{CU_MEM_ALLOCATION_TYPE_PINNED, FD, {CU_MEM_LOCATION_TYPE_DEVICE}}, .bytesize = 4}); }));
    CHECK("export plain memory", cuMemExportToShareableHandle(&descriptor, plain, FD, 0));
    CHECK("export into null", cuMemExportToShareableHandle(NULL, handle, FD, 0));
    CHECK("export with flags", cuMemExportToShareableHandle(&descriptor, handle, FD, 1));
    CHECK("a pointer before its pool", cuMemPoolExportPointer(&data, address));
    CHECK("export a plain pool", cuMemPoolExportToShareableHandle(&descriptor, closed, FD, 0));
    CHECK("export a pool into null", cuMemPoolExportToShareableHandle(NULL, pool, FD, 0));
    CHECK("export a pool with flags", cuMemPoolExportToShareableHandle(&descriptor, pool, FD, 1));
    MUST(cuMemExportToShareableHandle(&descriptor, handle, FD, 0));
    of_pool = exported(pool);
    show("closed on exec", fmt("%d %d", fcntl(descriptor, F_GETFD), fcntl(of_pool, F_GETFD)));
    for (int type = 0; type < 5; type += 2) {
        CHECK(fmt("export as %d", type), cuMemExportToShareableHandle(room, handle, type, 0));
        CHECK(fmt("export a pool as %d", type), cuMemPoolExportToShareableHandle(room, pool, type, 0));
        CHECK(fmt("import as %d", type), cuMemImportFromShareableHandle(&got, AS_HANDLE(descriptor), type));
        CHECK(fmt("import a pool as %d", type), cuMemPoolImportFromShareableHandle(&made, AS_HANDLE(of_pool), type, 0));
    }
    struct { const char *name; int descriptor; } given[] = {{"memory", descriptor}, {"a pool", of_pool}, {"a file", null}, {"nothing", 999}, {"-1", -1}};
    for (size_t i = 0; i < COUNT(given); i++) {
        CHECK(fmt("%s as memory", given[i].name), cuMemImportFromShareableHandle(&got, AS_HANDLE(given[i].descriptor), FD));
        CHECK(fmt("%s as a pool", given[i].name), cuMemPoolImportFromShareableHandle(&made, AS_HANDLE(given[i].descriptor), FD, 0));
    }
    CHECK("import into null", cuMemImportFromShareableHandle(NULL, AS_HANDLE(descriptor), FD));
    CHECK("import a pool with flags", cuMemPoolImportFromShareableHandle(&made, AS_HANDLE(of_pool), FD, 1));
    CHECK("a pointer into null", cuMemPoolExportPointer(NULL, address));
    CHECK("a plain pool's pointer", cuMemPoolExportPointer(&data, from_pool(closed, 4)));
    CHECK("no pool's pointer", cuMemPoolExportPointer(&data, new_device(4)));
    CHECK("an inner pointer", cuMemPoolExportPointer(&data, address + 256));
    set_word(address, 8);
    MUST(cuMemPoolExportPointer(&data, address));
    QUERY("in the same process", cuMemPoolImportFromShareableHandle(&made, AS_HANDLE(of_pool), FD, 0) ?: cuMemPoolImportPointer(&other, made, &data),
          fmt("%u, %s", device_word(other), other == address ? "the same address" : "another address"));
    show("handle types", fmt("%d %d %d %d", handle_types(new_mapping(plain)), handle_types(new_mapping(handle)), handle_types(address), handle_types(new_device(4))));
}

static void grant_host(CUmemoryPool pool, CUmemLocationType location) {
    if (location != CU_MEM_LOCATION_TYPE_DEVICE)
        CHECK("grant the host", cuMemPoolSetAccess(pool, &(CUmemAccessDesc){{location, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}, 1));
}

static void share_pool(CUmemLocationType location) {
    CUmemPoolPtrExportData small, large, foreign;
    CUdeviceptr address, far, other;
    CUmemoryPool pool, found;
    CUmemAccess_flags access;
    size_t bytes;
    int descriptor;
    /* NVIDIA's driver will not copy from an imported host pool. */
#define WORD(address) (location == CU_MEM_LOCATION_TYPE_DEVICE ? device_word(address) : *(volatile uint32_t *)HPTR(address))
    if (split()) {
        pool = new_shareable_pool(location), found = new_shareable_pool(location);
        MUST(grant_device(pool, CU_MEM_ACCESS_FLAGS_PROT_READWRITE) ?: grant_device(found, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
        from_pool(pool, 1000), pass(exported(pool)), exported(found);
        address = offer_from(pool, 5000, 5), offer_from(pool, 40 << 20, 6), offer_from(found, 4, 7);
        meet();
        VALUE("the exporter sees", WORD(address + 4996));
        meet(), raise(SIGKILL);
    }
    descriptor = pass(-1);
    RECEIVE(small), RECEIVE(large), RECEIVE(foreign);
    CHECK("import", cuMemPoolImportFromShareableHandle(&pool, AS_HANDLE(descriptor), FD, 0));
    FACT("the descriptor stays open", !close(descriptor));
    QUERY("access", cuMemPoolGetAccess(&access, pool, &(CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE, 0}), num(access));
    CHECK("grant", grant_device(pool, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
    grant_host(pool, location);
    QUERY("the importer sees", cuMemPoolImportPointer(&address, pool, &small), num(WORD(address + 4996)));
    QUERY("in a later block", cuMemPoolImportPointer(&far, pool, &large), num(WORD(far + (40 << 20) - 4)));
    QUERY("range", cuMemGetAddressRange(&other, &bytes, address + 40), fmt("%s, %zu", yes_no(other == address), bytes));
    QUERY("its pool", cuPointerGetAttribute(&found, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, address), yes_no(found == pool));
    VALUE("handle types", handle_types(address));
    QUERY("twice", cuMemPoolImportPointer(&other, pool, &small), yes_no(other == address));
    CHECK("another pool's pointer", cuMemPoolImportPointer(&other, pool, &foreign));
    CHECK("zeroes", cuMemPoolImportPointer(&other, pool, &(CUmemPoolPtrExportData){{0}}));
    CHECK("no data", cuMemPoolImportPointer(&other, pool, NULL));
    CHECK("into a pool of its own", cuMemPoolImportPointer(&other, new_shareable_pool(location), &small));
    CHECK("allocate", cuMemAllocFromPoolAsync(&other, 4, pool, NULL));
    CHECK("make it current", cuMemSetMemPool(&(CUmemLocation){location, 0}, CU_MEM_ALLOCATION_TYPE_PINNED, pool));
    CHECK("export the pool again", cuMemPoolExportToShareableHandle(&descriptor, pool, FD, 0));
    CHECK("export the pointer again", cuMemPoolExportPointer(&foreign, address));
    CHECK("trim", cuMemPoolTrimTo(pool, 0));
    by_kernel(address + 4996), meet();
    CHECK("free in order", cuMemFreeAsync(far, NULL) ?: cuCtxSynchronize());
    QUERY("import after a free", cuMemPoolImportPointer(&far, pool, &large), num(WORD(far + (40 << 20) - 4)));
    CHECK("free", cuMemFree(far));
    meet(), outlive_partner();
    VALUE("after the exporter's death", WORD(address + 4996));
    CHECK("free after that", cuMemFree(address));
    CHECK("destroy", cuMemPoolDestroy(pool));
}

CASE(device_pool) { share_pool(CU_MEM_LOCATION_TYPE_DEVICE); }

CASE(host_pool) { share_pool(CU_MEM_LOCATION_TYPE_HOST_NUMA); }

CASE(legacy_handles) {
    struct { CUipcMemHandle memory; CUipcEventHandle event; } handles, own;
    CUdeviceptr address, again;
    CUevent event;
    size_t bytes;
    float time;
    if (split()) {
        MUST(cuMemAlloc(&address, 5000));
        set_word(address, 5);
        event = new_event(CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
        MUST(cuIpcGetMemHandle(&handles.memory, address + 400) ?: cuIpcGetEventHandle(&handles.event, event));
        CHECK("its own memory", cuIpcOpenMemHandle(&again, handles.memory, LAZY));
        CHECK("its own event", cuIpcOpenEventHandle(&(CUevent){0}, handles.event));
        CHECK("close its own", cuIpcCloseMemHandle(address));
        CHECK("managed memory", cuIpcGetMemHandle(&own.memory, DPTR(new_managed(4))));
        CHECK("pinned memory", cuIpcGetMemHandle(&own.memory, DPTR(new_pinned(4))));
        CHECK("a pool's memory", cuIpcGetMemHandle(&own.memory, from_pool(new_pool(CU_MEM_LOCATION_TYPE_DEVICE, 0), 4)));
        CHECK("a plain event", cuIpcGetEventHandle(&own.event, new_event(CU_EVENT_DISABLE_TIMING)));
        CUstream s = new_stream(CU_STREAM_NON_BLOCKING);
        gate_close(s);
        MUST(cuMemsetD32Async(address + 4, 6, 1, s) ?: cuEventRecord(event, s));
        SEND(handles), meet(), gate_open(), meet();
        raise(SIGKILL);
    }
    RECEIVE(handles);
    CHECK("flags", cuIpcOpenMemHandle(&address, handles.memory, 2));
    QUERY("open", cuIpcOpenMemHandle(&address, handles.memory, LAZY), num(device_word(address)));
    QUERY("again", cuIpcOpenMemHandle(&again, handles.memory, LAZY), yes_no(again == address));
    CHECK("close once", cuIpcCloseMemHandle(address));
    QUERY("range", cuMemGetAddressRange(&again, &bytes, address + 40), fmt("%s, %zu", yes_no(again == address), bytes));
    CHECK("export it again", cuIpcGetMemHandle(&own.memory, address));
    CHECK("zeroes", cuIpcOpenMemHandle(&again, (CUipcMemHandle){{0}}, LAZY));
    CHECK("zeroes for an event", cuIpcOpenEventHandle(&event, (CUipcEventHandle){{0}}));
    CHECK("open the event", cuIpcOpenEventHandle(&event, handles.event));
    CHECK("which is pending", cuEventQuery(event));
    CHECK("has no time", cuEventElapsedTime(&time, event, event));
    CHECK("export the event again", cuIpcGetEventHandle(&own.event, event));
    MUST(cuStreamWaitEvent(NULL, event, 0) ?: cuMemcpyDtoDAsync(address, address + 4, 4, NULL));
    meet();
    VALUE("a wait", device_word(address));
    meet(), outlive_partner();
    VALUE("after the exporter's death", device_word(address));
    CHECK("close", cuIpcCloseMemHandle(address));
    CHECK("close again", cuIpcCloseMemHandle(address));
    CHECK("a stale handle", cuIpcOpenMemHandle(&again, handles.memory, LAZY));
}
