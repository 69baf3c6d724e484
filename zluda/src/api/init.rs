//! Starting the driver, and the calls that work without it.

use std::ffi::{CStr, c_char};

use cuda_types::CUresult;

use super::arguments::Out;
use crate::base::phase::DRIVER_VERSION;
use crate::error::{Result, known_flags};
use crate::lifecycle::start;

pub fn initialise(flags: u32) -> Result {
    known_flags(flags, 0u32)?;
    start::start()
}

pub fn version(version: Out<i32>) -> Result {
    version.set(DRIVER_VERSION)
}

pub fn error_name(code: CUresult, name: Out<*const c_char>) -> Result {
    describe(code, code.text().map(|text| text.0), name)
}

pub fn error_string(code: CUresult, description: Out<*const c_char>) -> Result {
    describe(code, code.text().map(|text| text.1), description)
}

fn describe(code: CUresult, text: Option<&'static CStr>, out: Out<*const c_char>) -> Result {
    out.set(text.map_or(std::ptr::null(), CStr::as_ptr))?;
    ensure!(
        text.is_some(),
        INVALID_VALUE,
        "{} is no result code",
        code.0 as i32
    );
    Ok(())
}
