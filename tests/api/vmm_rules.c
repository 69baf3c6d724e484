/* Virtual memory: aliases, access, and ranges that span or split mappings. */
#include "image.h"
#include "kernels.h"

static const CUmemLocation gpu = {CU_MEM_LOCATION_TYPE_DEVICE, 0};

static CUresult grant(CUdeviceptr address, size_t bytes, CUmemAccess_flags flags) {
    return cuMemSetAccess(address, bytes, &(CUmemAccessDesc){gpu, flags}, 1);
}

static void mappings(CUmemLocationType location) {
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = {location, 0}};
    CUmemGenericAllocationHandle small, large;
    CUfunction f = new_function(basic_ptx, "scale_add");
    CUdeviceptr va, base, d = new_device(4096);
    unsigned long long value = 0;
    size_t g, bytes;
    uint32_t word;
    int on_device = location == CU_MEM_LOCATION_TYPE_DEVICE;
    MUST(cuMemGetAllocationGranularity(&g, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
    VALUE("granularity", g);
    MUST(cuMemAddressReserve(&va, 6 * g, 0, 0, 0));
    MUST(cuMemCreate(&small, g, &properties, 0) ?: cuMemCreate(&large, 2 * g, &properties, 0));
    CHECK("pointer attribute before mapping", cuPointerGetAttribute(&value, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, va));
    CHECK("copy before mapping", cuMemcpyDtoD(d, va, 4));
    CHECK("map a part", cuMemMap(va, g, 0, large, 0));
    CHECK("map from an offset", cuMemMap(va, g, g, large, 0));
    CHECK("map 0 bytes", cuMemMap(va, 0, 0, small, 0));
    CHECK("unmap nothing", cuMemUnmap(va + 4 * g, g));
    MUST(cuMemMap(va, g, 0, small, 0) ?: cuMemMap(va + g, 2 * g, 0, large, 0) ?: cuMemMap(va + 4 * g, g, 0, small, 0));
    /* NVIDIA's driver reads host memory on the CPU, and crashes if that has no access. */
    if (on_device) CHECK("copy without access", cuMemcpyDtoD(d, va, 4));
    CHECK("access to a part", grant(va + g, g, 3));
    CHECK("access over a hole", grant(va, 5 * g, 3));
    CHECK("access flags 2", grant(va, g, 2));
    CHECK("access for a bad device", cuMemSetAccess(va, g, &(CUmemAccessDesc){{CU_MEM_LOCATION_TYPE_DEVICE, 99}, 3}, 1));
    CHECK("no access descriptors", cuMemSetAccess(va, g, NULL, 0));
    MUST(grant(va, 3 * g, 3) ?: grant(va + 4 * g, g, 3));
    CUmemAccessDesc for_host = {properties.location, 3};
    if (!on_device) MUST(cuMemSetAccess(va, 3 * g, &for_host, 1) ?: cuMemSetAccess(va + 4 * g, g, &for_host, 1));
    QUERY("an alias sees a memset", cuMemsetD32(va + 16, 9, 1), num(device_word(va + 4 * g + 16)));
    QUERY("a memset and a kernel across two", cuMemsetD32(va + g - 128, 2, 64) ?: launch_scale_add(f, va + g - 128, 64, 1, NULL), device_checksum(va + g - 128, 256));
    CUDA_MEMCPY2D rows = copy_2d((Image){CU_MEMORYTYPE_DEVICE, .device = d, .pitch = 64}, (Image){CU_MEMORYTYPE_DEVICE, .device = va + g - 100, .pitch = 48, .rows = 4});
    rows.WidthInBytes = 40;
    QUERY("rows across two", cuMemcpy2D(&rows), device_checksum(d, 256));
    CHECK("a 2D memset across two", cuMemsetD2D8(va + g - 1024, 512, 7, 16, 4));
    CHECK("an asynchronous memset across two", cuMemsetD8Async(va + g - 512, 7, 1024, NULL) ?: cuCtxSynchronize());
    if (on_device) CHECK("a copy into the hole", cuMemcpyDtoD(va + 3 * g - 4, d, 8));
    if (on_device) QUERY("address range", cuMemGetAddressRange(&base, &bytes, va + 2 * g), fmt("%zu + %zu", (size_t)(base - va) / g, bytes / g));
#define ATTRIBUTE(name, text) QUERY(#name, (value = 0, cuPointerGetAttribute(&value, CU_POINTER_ATTRIBUTE_##name, va + 2 * g)), text)
    ATTRIBUTE(RANGE_START_ADDR, num((value - va) / g));
    ATTRIBUTE(RANGE_SIZE, num(value / g));
    ATTRIBUTE(MAPPING_BASE_ADDR, num((value - va) / g));
    ATTRIBUTE(MAPPING_SIZE, num(value / g));
    ATTRIBUTE(CONTEXT, yes_no(!!value));
    ATTRIBUTE(HOST_POINTER, yes_no(!!value));
    QUERY("read only", grant(va + g, 2 * g, 1) ?: cuMemGetAccess(&value, &gpu, va + 2 * g), num(value));
    ATTRIBUTE(ACCESS_FLAGS, num(value));
    QUERY("read it", cuMemcpyDtoH(&word, va + g, 4), num(word));
    QUERY("the host's access", cuMemGetAccess(&value, &properties.location, va), num(value));
    CHECK("access of the hole", cuMemGetAccess(&value, &gpu, va + 3 * g));
    CHECK("cuMemFree", cuMemFree(va));
    CHECK("unmap a part", cuMemUnmap(va + g, g));
    CHECK("unmap over a hole", cuMemUnmap(va, 5 * g));
    cuMemUnmap(va, 3 * g), cuMemUnmap(va + 4 * g, g);
    CHECK("tear down", cuMemRelease(small) ?: cuMemRelease(large) ?: cuMemAddressFree(va, 6 * g));
}

CASE(device) { mappings(CU_MEM_LOCATION_TYPE_DEVICE); }
CASE(numa) { mappings(CU_MEM_LOCATION_TYPE_HOST_NUMA); }

CASE(growing) {
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = gpu};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr va, wanted;
    CUstream s = new_stream(0);
    size_t g;
    MUST(cuMemGetAllocationGranularity(&g, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    CHECK("a page of addresses", cuMemAddressReserve(&va, 4096, 0, 0, 0));
    CHECK("a misaligned hint", cuMemAddressReserve(&va, g, 0, 12345, 0));
    CHECK("a petabyte of addresses", cuMemAddressReserve(&va, PETABYTE, 0, 0, 0));
    CHECK("a petabyte of memory", cuMemCreate(&handle, PETABYTE, &properties, 0));
    CHECK_EDITED("on the host", properties, cuMemCreate(&handle, g, &c, 0), c.location.type = CU_MEM_LOCATION_TYPE_HOST);
    CHECK_EDITED("on a bad node", properties, cuMemCreate(&handle, g, &c, 0), c.location = ((CUmemLocation){CU_MEM_LOCATION_TYPE_HOST_NUMA, 99}));
    CHECK_EDITED("nowhere", properties, cuMemCreate(&handle, g, &c, 0), c.location.type = 0);
    CHECK_EDITED("granularity of a bad device", properties, cuMemGetAllocationGranularity(&g, &c, 0), c.location.id = 99);
    MUST(cuMemAddressReserve(&wanted, 64 * 1024 * MIB, 0, 0, 0) ?: cuMemCreate(&handle, g, &properties, 0));
    MUST(cuMemMap(wanted, g, 0, handle, 0) ?: grant(wanted, g, 3) ?: cuMemRelease(handle));
    BLOCKS("unmap behind held work", s, cuMemUnmap(wanted, g));
    CHECK("free", cuMemAddressFree(wanted, 64 * 1024 * MIB));
}
