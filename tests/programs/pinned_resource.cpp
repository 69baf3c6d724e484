// A C++ memory resource over a pinned pool on a NUMA node, as data-frame libraries build one.
#include <cuda.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory_resource>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#define OK(call) require((call) == CUDA_SUCCESS, #call)
#define ASSERT(condition) require(condition, #condition)

static void require(bool holds, const char *what) {
    if (!holds) throw std::runtime_error(what);
}

class PinnedPool : public std::pmr::memory_resource {
public:
    static bool is_supported() {
        int version, pools, numa_pools;
        OK(cuDriverGetVersion(&version));
        OK(cuDeviceGetAttribute(&pools, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 0));
        OK(cuDeviceGetAttribute(&numa_pools, CU_DEVICE_ATTRIBUTE_HOST_NUMA_MEMORY_POOLS_SUPPORTED, 0));
        return version >= 12060 && pools && numa_pools;
    }

    PinnedPool(int node, size_t max_size, CUstream stream) : stream(stream) {
        CUmemPoolProps properties{};
        properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
        properties.location = {CU_MEM_LOCATION_TYPE_HOST_NUMA, node};
        properties.maxSize = max_size;
        CUmemAccessDesc device{{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
        OK(cuMemPoolCreate(&pool, &properties));
        OK(cuMemPoolSetAccess(pool, &device, 1));
    }

    ~PinnedPool() override { cuMemPoolDestroy(pool); }

    cuuint64_t used() const {
        cuuint64_t bytes;
        OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &bytes));
        return bytes;
    }

private:
    void *do_allocate(size_t bytes, size_t) override {
        CUdeviceptr address;
        CUresult result = cuMemAllocFromPoolAsync(&address, bytes, pool, stream);
        if (result == CUDA_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        OK(result);
        OK(cuStreamSynchronize(stream));
        ASSERT(address % 256 == 0);
        return reinterpret_cast<void *>(address);
    }

    void do_deallocate(void *address, size_t, size_t) override { OK(cuMemFreeAsync(reinterpret_cast<CUdeviceptr>(address), stream)); }

    bool do_is_equal(const memory_resource &other) const noexcept override { return this == &other; }

    CUmemoryPool pool;
    CUstream stream;
};

// What the kernel says of a page. Where it has no NUMA or a container forbids asking, nothing is shown.
static std::string placement(const void *address) {
    enum { BIND = 2, NODE = 1, ADDRESS = 2 };
    unsigned long mask[16] = {};
    int policy, node;
    if (syscall(SYS_get_mempolicy, &policy, mask, 1024, address, ADDRESS)) return errno == ENOSYS || errno == EPERM ? "unknown" : "error";
    ASSERT(!syscall(SYS_get_mempolicy, &node, nullptr, 0, address, NODE | ADDRESS));
    return policy == BIND && mask[0] == 1ul << node ? "bound to node " + std::to_string(node) : "not bound";
}

int main() {
    CUcontext context;
    CUstream stream;
    CUdeviceptr device;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    ASSERT(PinnedPool::is_supported());
    PinnedPool pool(0, 32 << 20, stream);
    {
        std::pmr::vector<int> sent(&pool), got(300000, &pool);
        for (int i = 0; i < 300000; i++) sent.push_back(i);
        OK(cuMemAllocAsync(&device, 1200000, stream));
        OK(cuMemcpyHtoDAsync(device, sent.data(), 1200000, stream));
        OK(cuMemcpyDtoHAsync(got.data(), device, 1200000, stream));
        OK(cuMemFreeAsync(device, stream));
        OK(cuStreamSynchronize(stream));
        ASSERT(sent == got);
        int on_stack = 0;
        std::printf("pool: %s; stack: %s\n", placement(&got.back()).c_str(), placement(&on_stack).c_str());
        try {
            got.reserve(10 << 20);
            ASSERT(!"the pool's limit holds");
        } catch (const std::bad_alloc &) {
        }
    }
    ASSERT(pool.used() == 0);
}
