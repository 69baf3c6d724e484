//! Starting the driver, and the calls that work without it.

use std::ffi::{CStr, c_char};

use cuda_macros::{DefaultStream, Entry, NEVER};
use cuda_types::{
    CUdriverProcAddress_flags as Flags, CUdriverProcAddressQueryResult as Status, CUresult,
};

use crate::abi::{Out, Text};
use crate::core::driver;
use crate::error::{Report, Result, known_flags};
use crate::table;

pub fn initialise(flags: u32) -> Result {
    known_flags(flags, 0u32)?;
    driver::start()
}

pub fn version(version: Out<i32>) -> Result {
    version.set(driver::VERSION)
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

/// The form from before CUDA 12, in which an unknown name is an error.
pub fn find_function(name: Text, address: Out<*const ()>, version: i32, flags: u64) -> Result {
    let address = address.required()?;
    let name = name.read("the function's name")?;
    match look_up(name, version, flags)? {
        Ok(entry) => address.set(entry.address),
        Err(_) => {
            Err(error!(NOT_FOUND, "version {version} has no {name:?}").reported(Report::Never))
        }
    }
}

pub fn query_function(
    name: Text,
    address: Out<*const ()>,
    version: i32,
    flags: u64,
    status: Out<Status>,
) -> Result {
    let address = address.required()?;
    let found = look_up(name.read("the function's name")?, version, flags)?;
    status.set_if_wanted(found.err().unwrap_or(Status::CU_GET_PROC_ADDRESS_SUCCESS));
    address.set(found.map_or(std::ptr::null(), |entry| entry.address))
}

/// The newest symbol of a function that is not newer than `version`.
fn look_up(
    name: &CStr,
    version: i32,
    flags: u64,
) -> Result<std::result::Result<&'static Entry, Status>> {
    let per_thread = Flags::CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM.0;
    known_flags(
        flags,
        Flags::CU_GET_PROC_ADDRESS_LEGACY_STREAM.0 | per_thread,
    )?;
    if version > driver::VERSION {
        // Newer bindings ask this at every start.
        let error = error!(
            INVALID_VALUE,
            "version {version} is newer than the driver's, {}",
            driver::VERSION
        );
        return Err(error.reported(Report::Never));
    }
    let symbols = table::symbols_of(name.to_bytes()).filter(|entry| entry.version != NEVER);
    let in_form = |form| {
        symbols
            .clone()
            .filter(move |entry| entry.default_stream == form)
    };
    // Once a function has a per-thread form, older symbols that lack one do not stand in for it.
    let form = match in_form(DefaultStream::PerThread).next() {
        Some(_) if flags == per_thread.into() => DefaultStream::PerThread,
        _ => DefaultStream::Legacy,
    };
    let newest = in_form(form)
        .filter(|entry| entry.version <= version)
        .max_by_key(|entry| entry.version);
    Ok(newest.ok_or(match in_form(form).next() {
        Some(_) => Status::CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT,
        None => Status::CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND,
    }))
}
