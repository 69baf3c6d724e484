//! HIP's status codes in CUDA's terms.

use cuda_types::CUresult;
use hip_sys::hip::hipError_t;

/// What a kernel can leave behind. HIP has no names for the last five, which only NVIDIA's adapter
/// reports.
pub const FAULTS: [CUresult; 8] = [
    CUresult::CUDA_ERROR_ILLEGAL_ADDRESS,
    CUresult::CUDA_ERROR_LAUNCH_FAILED,
    CUresult::CUDA_ERROR_ASSERT,
    CUresult::CUDA_ERROR_HARDWARE_STACK_ERROR,
    CUresult::CUDA_ERROR_ILLEGAL_INSTRUCTION,
    CUresult::CUDA_ERROR_MISALIGNED_ADDRESS,
    CUresult::CUDA_ERROR_INVALID_ADDRESS_SPACE,
    CUresult::CUDA_ERROR_INVALID_PC,
];

pub fn translate(status: hipError_t) -> CUresult {
    macro_rules! table {
        ($($($hip:ident)|+ => $cuda:ident,)*) => {
            pastey::paste!(match status {
                $($(hipError_t::[<hipError $hip>])|+ => CUresult::[<CUDA_ERROR_ $cuda>],)*
                _ if FAULTS.contains(&CUresult(status.0)) => CUresult(status.0),
                _ => CUresult::CUDA_ERROR_UNKNOWN,
            })
        };
    }
    table! {
        InvalidValue | InvalidConfiguration | InvalidPitchValue => INVALID_VALUE,
        InvalidDevicePointer | InvalidMemcpyDirection => INVALID_VALUE,
        InvalidChannelDescriptor | InvalidTexture => INVALID_VALUE,
        OutOfMemory | RuntimeMemory => OUT_OF_MEMORY,
        NotInitialized => NOT_INITIALIZED,
        Deinitialized => DEINITIALIZED,
        InsufficientDriver => SYSTEM_DRIVER_MISMATCH,
        NoDevice => NO_DEVICE,
        InvalidDevice => INVALID_DEVICE,
        InvalidImage | InvalidKernelFile => INVALID_IMAGE,
        InvalidContext => INVALID_CONTEXT,
        MapFailed => MAP_FAILED,
        UnmapFailed => UNMAP_FAILED,
        NoBinaryForGpu => NO_BINARY_FOR_GPU,
        ECCNotCorrectable => ECC_UNCORRECTABLE,
        UnsupportedLimit => UNSUPPORTED_LIMIT,
        PeerAccessUnsupported => PEER_ACCESS_UNSUPPORTED,
        PeerAccessAlreadyEnabled => PEER_ACCESS_ALREADY_ENABLED,
        SharedObjectInitFailed => SHARED_OBJECT_INIT_FAILED,
        OperatingSystem => OPERATING_SYSTEM,
        InvalidHandle | InvalidDeviceFunction => INVALID_HANDLE,
        IllegalState => ILLEGAL_STATE,
        NotFound | InvalidSymbol => NOT_FOUND,
        IllegalAddress => ILLEGAL_ADDRESS,
        LaunchOutOfResources => LAUNCH_OUT_OF_RESOURCES,
        LaunchTimeOut => LAUNCH_TIMEOUT,
        ContextIsDestroyed => CONTEXT_IS_DESTROYED,
        Assert => ASSERT,
        HostMemoryAlreadyRegistered => HOST_MEMORY_ALREADY_REGISTERED,
        HostMemoryNotRegistered => HOST_MEMORY_NOT_REGISTERED,
        LaunchFailure | PriorLaunchFailure => LAUNCH_FAILED,
        CooperativeLaunchTooLarge => COOPERATIVE_LAUNCH_TOO_LARGE,
        NotSupported => NOT_SUPPORTED,
    }
}
