//! The device's properties.

use cuda_types::{CUdevice_attribute, CUresult};
use hip_sys::hip::{hipDeviceAttribute_t, hipDeviceProp_tR0600};

/// The value of `CU_DEVICE_ATTRIBUTE_NAME`, or 0.
macro_rules! attribute {
    ($name:ident, $device:expr) => {
        $crate::device::attribute(pastey::paste!(cuda_types::CUdevice_attribute::[<CU_DEVICE_ATTRIBUTE_ $name>]), $device)
    };
}

pub(crate) use attribute as named_attribute;

pub fn attribute(attribute: CUdevice_attribute, device: i32) -> i32 {
    let mut value = 0;
    // SAFETY: the place is valid.
    unsafe { call_unbound!(cuDeviceGetAttribute(&raw mut value, attribute, device)) };
    value
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hipDeviceGetAttribute(
    value: &mut i32,
    asked: hipDeviceAttribute_t,
    device: i32,
) -> CUresult {
    if asked != hipDeviceAttribute_t::hipDeviceAttributeVirtualMemoryManagementSupported {
        return CUresult::CUDA_ERROR_NOT_SUPPORTED;
    }
    *value = attribute!(VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, device);
    CUresult::CUDA_SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hipGetDevicePropertiesR0600(
    hip: &mut hipDeviceProp_tR0600,
    device: i32,
) -> CUresult {
    macro_rules! copy {
        ($($field:ident $([$index:literal])? = $name:ident,)*) => {
            $(hip.$field$([$index])? = attribute!($name, device) as _;)*
        };
    }
    copy! {
        major = COMPUTE_CAPABILITY_MAJOR,
        minor = COMPUTE_CAPABILITY_MINOR,
        sharedMemPerBlock = MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
        maxSharedMemoryPerMultiProcessor = MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
        regsPerBlock = MAX_REGISTERS_PER_BLOCK,
        regsPerMultiprocessor = MAX_REGISTERS_PER_MULTIPROCESSOR,
        warpSize = WARP_SIZE,
        multiProcessorCount = MULTIPROCESSOR_COUNT,
        maxThreadsPerMultiProcessor = MAX_THREADS_PER_MULTIPROCESSOR,
        clockRate = CLOCK_RATE,
        memoryClockRate = MEMORY_CLOCK_RATE,
        memoryBusWidth = GLOBAL_MEMORY_BUS_WIDTH,
        memPitch = MAX_PITCH,
        l2CacheSize = L2_CACHE_SIZE,
        ECCEnabled = ECC_ENABLED,
        integrated = INTEGRATED,
        pciDomainID = PCI_DOMAIN_ID,
        pciBusID = PCI_BUS_ID,
        pciDeviceID = PCI_DEVICE_ID,
        asyncEngineCount = ASYNC_ENGINE_COUNT,
        hostNativeAtomicSupported = HOST_NATIVE_ATOMIC_SUPPORTED,
        canUseHostPointerForRegisteredMem = CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM,
        concurrentManagedAccess = CONCURRENT_MANAGED_ACCESS,
        cooperativeLaunch = COOPERATIVE_LAUNCH,
        // Every array is made fit for surfaces.
        maxTexture1D = MAXIMUM_SURFACE1D_WIDTH,
        maxTexture2D[0] = MAXIMUM_SURFACE2D_WIDTH,
        maxTexture2D[1] = MAXIMUM_SURFACE2D_HEIGHT,
        maxTexture3D[0] = MAXIMUM_SURFACE3D_WIDTH,
        maxTexture3D[1] = MAXIMUM_SURFACE3D_HEIGHT,
        maxTexture3D[2] = MAXIMUM_SURFACE3D_DEPTH,
        maxTexture2DLayered[0] = MAXIMUM_SURFACE2D_LAYERED_WIDTH,
        maxTexture2DLayered[1] = MAXIMUM_SURFACE2D_LAYERED_HEIGHT,
        maxTexture2DLayered[2] = MAXIMUM_SURFACE2D_LAYERED_LAYERS,
    }
    let architecture = format!("sm_{}{}\0", hip.major, hip.minor);
    hip.gcnArchName
        .iter_mut()
        .zip(architecture.bytes())
        .for_each(|(place, byte)| *place = byte as _);
    // SAFETY: each place has the size that the function fills.
    unsafe {
        attempt!(call_unbound!(cuDeviceGetName(
            hip.name.as_mut_ptr(),
            hip.name.len() as i32,
            device
        )));
        attempt!(call_unbound!(cuDeviceGetUuid_v2(&raw mut hip.uuid, device)));
        call_unbound!(cuDeviceTotalMem_v2(&raw mut hip.totalGlobalMem, device))
    }
}
