//! Every call of HIP goes through `call!`.

use std::ffi::CStr;
use std::sync::OnceLock;

use hip_sys::hip::{Functions, hipError_t};

use super::status;
use crate::error::{Error, NOT_READY, Report, Result};

pub static FUNCTIONS: OnceLock<Functions> = OnceLock::new();

/// Calls a HIP function and turns its status into a `Result`. As unsafe as that function.
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?)) => {
        match $crate::hip::call::FUNCTIONS.get().map(|table| &table.$name) {
            Some(Ok(function)) => $crate::hip::call::check(
                stringify!($name),
                $crate::hip::injection::pass(stringify!($name), || function($($argument),*)),
            ),
            _ => Err($crate::hip::call::missing(stringify!($name))),
        }
    };
}

#[inline]
#[track_caller]
pub fn check(function: &str, status: hipError_t) -> Result {
    match status {
        hipError_t::hipSuccess => Ok(()),
        hipError_t::hipErrorNotReady => Err(NOT_READY),
        _ => Err(failure(function, status)),
    }
}

#[cold]
#[track_caller]
fn failure(function: &str, status: hipError_t) -> Error {
    let cause = format!("{function} failed: {}", describe(status));
    Error::new(status::translate(status), cause).reported(Report::EachText)
}

#[cold]
#[track_caller]
pub fn missing(function: &str) -> Error {
    error!(NOT_SUPPORTED, "this release of HIP lacks {function}")
}

fn describe(status: hipError_t) -> String {
    let Some(Ok(text_of)) = FUNCTIONS.get().map(|table| &table.hipGetErrorString) else {
        return format!("error {}", status.0);
    };
    // SAFETY: HIP gives a static string for every code, known or not.
    let text = unsafe { CStr::from_ptr(text_of(status)) };
    format!("{} ({})", text.to_string_lossy(), status.0)
}
