//! HIP's status codes in CUDA's terms.

use std::ffi::CStr;
use std::sync::OnceLock;

use cuda_types::CUresult;
use hip_sys::hip::hipError_t;

use crate::error::{Error, Report, Result};

#[inline]
#[track_caller]
pub fn check(function: &str, status: hipError_t) -> Result {
    match status {
        hipError_t::hipSuccess => Ok(()),
        hipError_t::hipErrorNotReady => Err(Error::NOT_READY),
        _ => Err(failure(function, status)),
    }
}

/// A kernel's fault that HIP has reported. HIP does not recover from one.
static FAULT: OnceLock<Error> = OnceLock::new();

/// HIP has no names for the last five, which only NVIDIA's adapter reports.
const FAULTS: [CUresult; 8] = [
    CUresult::CUDA_ERROR_ILLEGAL_ADDRESS,
    CUresult::CUDA_ERROR_LAUNCH_FAILED,
    CUresult::CUDA_ERROR_ASSERT,
    CUresult::CUDA_ERROR_HARDWARE_STACK_ERROR,
    CUresult::CUDA_ERROR_ILLEGAL_INSTRUCTION,
    CUresult::CUDA_ERROR_MISALIGNED_ADDRESS,
    CUresult::CUDA_ERROR_INVALID_ADDRESS_SPACE,
    CUresult::CUDA_ERROR_INVALID_PC,
];

#[inline]
pub fn has_fault() -> bool {
    FAULT.get().is_some()
}

pub fn check_no_fault() -> Result {
    FAULT.get().map_or(Ok(()), |fault| Err(fault.clone()))
}

#[cold]
#[track_caller]
fn failure(function: &str, status: hipError_t) -> Error {
    let error = Error::new(
        translate(status),
        format!("{function} failed: {}", describe(status)),
    )
    .reported(Report::EachText);
    if FAULTS.contains(&error.code) {
        FAULT.get_or_init(|| error.clone());
    }
    error
}

#[cold]
#[track_caller]
pub fn missing(function: &str) -> Error {
    error!(NOT_SUPPORTED, "this release of HIP lacks {function}")
}

fn describe(status: hipError_t) -> String {
    let Some(Ok(text_of)) = super::functions().map(|table| &table.hipGetErrorString) else {
        return format!("error {}", status.0);
    };
    // SAFETY: HIP gives a static string for every code, known or not.
    let text = unsafe { CStr::from_ptr(text_of(status)) };
    format!("{} ({})", text.to_string_lossy(), status.0)
}

fn translate(status: hipError_t) -> CUresult {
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

/// Logs the failure of a release, which has no caller to go to.
pub fn released(result: Result) {
    if let Err(error) = result {
        log::warn!("{}", error.text());
    }
}
