//! The device's attributes, in CUDA's terms. A feature is reported only if redshim has it.

use cuda_types::CUdevice_attribute;

use super::description::Device;
use super::limits::{DEFAULT_SHARED_BYTES, MAX_BLOCK, MAX_GRID, MAX_THREADS, WARP_SIZE};
use super::texture_limits;
use crate::error::Result;
use crate::hip::registers_in_place;
use crate::os;

/// Of the rows of pitched memory, so that a texture can start at any of them.
pub const PITCH_ALIGNMENT: usize = texture_limits::BASE_ALIGNMENT;

// These came after CUDA 13.0, whose names we have.
const LOCALITY_DOMAINS: u32 = 149;
const LOCALITY_DOMAIN_SIZE: u32 = 157;
const LAST_ATTRIBUTE: u32 = 161;

pub fn get(device: &Device, attribute: CUdevice_attribute) -> Result<i32> {
    if let Some(limit) = texture_limits::attribute(device, attribute) {
        return Ok(limit);
    }
    let hip = &device.properties;
    let clamp = |value: usize| i32::try_from(value).unwrap_or(i32::MAX);
    macro_rules! table {
        ($($($name:ident)|+ => $value:expr,)*) => {
            pastey::paste!(match attribute {
                $($(CUdevice_attribute::[<CU_DEVICE_ATTRIBUTE_ $name>])|+ => $value,)*
                CUdevice_attribute(LOCALITY_DOMAINS) => 1,
                CUdevice_attribute(LOCALITY_DOMAIN_SIZE) => hip.multiProcessorCount,
                // Every other attribute is a feature, or the size of one, that is absent.
                CUdevice_attribute(1..=LAST_ATTRIBUTE) => 0,
                _ => bail!(INVALID_VALUE, "there is no device attribute {}", attribute.0),
            })
        };
    }
    Ok(table! {
        COMPUTE_CAPABILITY_MAJOR => device.traits.compute_capability[0],
        COMPUTE_CAPABILITY_MINOR => device.traits.compute_capability[1],
        WARP_SIZE => WARP_SIZE,
        MAX_THREADS_PER_BLOCK => MAX_THREADS as i32,
        MAX_BLOCK_DIM_X => MAX_BLOCK[0] as i32,
        MAX_BLOCK_DIM_Y => MAX_BLOCK[1] as i32,
        MAX_BLOCK_DIM_Z => MAX_BLOCK[2] as i32,
        MAX_GRID_DIM_X => MAX_GRID[0] as i32,
        MAX_GRID_DIM_Y => MAX_GRID[1] as i32,
        MAX_GRID_DIM_Z => MAX_GRID[2] as i32,
        MAX_SHARED_MEMORY_PER_BLOCK => clamp(DEFAULT_SHARED_BYTES),
        MAX_SHARED_MEMORY_PER_BLOCK_OPTIN => clamp(super::large_shared::reported_limit(hip.sharedMemPerBlock)?),
        MAX_SHARED_MEMORY_PER_MULTIPROCESSOR => clamp(hip.maxSharedMemoryPerMultiProcessor),
        TOTAL_CONSTANT_MEMORY => 64 << 10,
        MAX_REGISTERS_PER_BLOCK => hip.regsPerBlock,
        MAX_REGISTERS_PER_MULTIPROCESSOR => hip.regsPerMultiprocessor,
        MULTIPROCESSOR_COUNT => hip.multiProcessorCount,
        MAX_THREADS_PER_MULTIPROCESSOR => hip.maxThreadsPerMultiProcessor,
        // HIP's figure is for the largest blocks, and CUDA's for the smallest.
        MAX_BLOCKS_PER_MULTIPROCESSOR => hip.maxThreadsPerMultiProcessor / WARP_SIZE,
        CLOCK_RATE => hip.clockRate,
        MEMORY_CLOCK_RATE => hip.memoryClockRate,
        GLOBAL_MEMORY_BUS_WIDTH => hip.memoryBusWidth,
        L2_CACHE_SIZE => hip.l2CacheSize,
        ECC_ENABLED => hip.ECCEnabled,
        INTEGRATED => hip.integrated,
        PCI_DOMAIN_ID => hip.pciDomainID,
        PCI_BUS_ID => hip.pciBusID,
        PCI_DEVICE_ID => hip.pciDeviceID,
        ASYNC_ENGINE_COUNT => hip.asyncEngineCount.min(2),
        CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM => registers_in_place(device.gpu).into(),
        CONCURRENT_MANAGED_ACCESS => hip.concurrentManagedAccess,
        COOPERATIVE_LAUNCH => hip.cooperativeLaunch,
        // That of RDNA's vector units.
        SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO => 32,
        MEM_SYNC_DOMAIN_COUNT => 1,
        NUMA_ID => -1,
        // With more nodes than one, nothing says which is nearest.
        HOST_NUMA_ID => if os::has_memory_node(1) { -1 } else { 0 },
        HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED | HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED => {
            i32::from(os::HAS_SHARED_PAGES && (hip.concurrentManagedAccess != 0 || registers_in_place(device.gpu)))
        },

        MAX_PITCH => clamp(hip.memPitch),

        MEMORY_POOLS_SUPPORTED | HOST_MEMORY_POOLS_SUPPORTED | HOST_NUMA_MEMORY_POOLS_SUPPORTED => 1,
        VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED => device.gpu.has_virtual_memory()?.into(),
        IPC_EVENT_SUPPORTED | MEMPOOL_SUPPORTED_HANDLE_TYPES => os::HAS_PROCESS_SHARING.into(),
        HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED => (os::HAS_PROCESS_SHARING && device.gpu.has_virtual_memory()?).into(),
        GPU_OVERLAP | CONCURRENT_KERNELS | STREAM_PRIORITIES_SUPPORTED => 1,
        UNIFIED_ADDRESSING | CAN_MAP_HOST_MEMORY | HOST_REGISTER_SUPPORTED | MANAGED_MEMORY => 1,
        GLOBAL_L1_CACHE_SUPPORTED | LOCAL_L1_CACHE_SUPPORTED => 1,
        CAN_USE_64_BIT_STREAM_MEM_OPS | CAN_USE_STREAM_WAIT_VALUE_NOR => 1,
    })
}
