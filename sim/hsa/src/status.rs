//! HSA's status codes, and our messages to the user.

use crate::abi::*;
use std::ffi::CStr;
use std::fmt::Display;
use std::io::Write;

pub type Result<T = ()> = std::result::Result<T, hsa_status_t>;

pub const INVALID_ARGUMENT: hsa_status_t = HSA_STATUS_ERROR_INVALID_ARGUMENT;
pub const OUT_OF_RESOURCES: hsa_status_t = HSA_STATUS_ERROR_OUT_OF_RESOURCES;

/// Fails with `status` unless `condition` holds.
pub fn require(condition: bool, status: hsa_status_t) -> Result {
    if condition { Ok(()) } else { Err(status) }
}

/// Writes one line to stderr, in one piece.
pub fn report(message: impl Display) {
    // With no stderr there is nobody to tell.
    drop(std::io::stderr().write_all(format!("redshim simulator: {message}\n").as_bytes()));
}

/// Says why a call fails, and returns its status.
pub fn refuse(status: hsa_status_t, reason: impl Display) -> hsa_status_t {
    report(reason);
    status
}

/// Covers the codes that this library returns.
pub fn describe(status: hsa_status_t) -> Option<&'static CStr> {
    Some(match status {
        HSA_STATUS_SUCCESS => c"success",
        HSA_STATUS_INFO_BREAK => c"the iteration was stopped",
        HSA_STATUS_ERROR => c"failure",
        HSA_STATUS_ERROR_INVALID_ARGUMENT => c"an argument is invalid",
        HSA_STATUS_ERROR_INVALID_ALLOCATION => c"the allocation is invalid",
        HSA_STATUS_ERROR_INVALID_AGENT => c"the agent is invalid",
        HSA_STATUS_ERROR_INVALID_SIGNAL => c"the signal is invalid",
        HSA_STATUS_ERROR_INVALID_QUEUE => c"the queue is invalid",
        HSA_STATUS_ERROR_OUT_OF_RESOURCES => c"out of resources",
        HSA_STATUS_ERROR_INVALID_PACKET_FORMAT => c"a packet is malformed",
        HSA_STATUS_ERROR_NOT_INITIALIZED => c"the runtime is not initialised",
        HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS => c"the code object is for another GPU",
        HSA_STATUS_ERROR_INVALID_ISA => c"the instruction set is invalid",
        HSA_STATUS_ERROR_INVALID_CODE_OBJECT => c"the code object is invalid",
        HSA_STATUS_ERROR_INVALID_CODE_OBJECT_READER => c"the code object reader is invalid",
        HSA_STATUS_ERROR_INVALID_EXECUTABLE => c"the executable is invalid",
        HSA_STATUS_ERROR_INVALID_EXECUTABLE_SYMBOL => c"the symbol is invalid",
        HSA_STATUS_ERROR_FROZEN_EXECUTABLE => c"the executable is frozen",
        HSA_STATUS_ERROR_INVALID_SYMBOL_NAME => c"there is no symbol of that name",
        HSA_STATUS_ERROR_VARIABLE_ALREADY_DEFINED => c"the variable is already defined",
        HSA_STATUS_ERROR_VARIABLE_UNDEFINED => c"a variable is undefined",
        HSA_STATUS_ERROR_EXCEPTION => c"a kernel trapped",
        HSA_STATUS_ERROR_INVALID_MEMORY_POOL => c"the memory pool is invalid",
        HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION => {
            c"an access was outside LDS or scratch memory"
        }
        HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION => c"an instruction is unknown or not supported",
        HSA_STATUS_ERROR_MEMORY_FAULT => c"an access was outside any allocation",
        HSA_EXT_STATUS_ERROR_IMAGE_FORMAT_UNSUPPORTED => c"the image format is not supported",
        HSA_EXT_STATUS_ERROR_IMAGE_SIZE_UNSUPPORTED => c"the image size is not supported",
        HSA_EXT_STATUS_ERROR_IMAGE_PITCH_UNSUPPORTED => c"the image pitch is not supported",
        _ => return None,
    })
}
