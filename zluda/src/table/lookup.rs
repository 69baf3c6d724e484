//! Finding functions by name, and the tables of those that have none.

use std::ffi::CStr;
use std::sync::LazyLock;

use cuda_types::{
    CUdriverProcAddress_flags as Flags, CUdriverProcAddressQueryResult as Status, SUPPORT_TABLE,
    SupportQuery,
};
use edge::{DefaultStream, Entry, NEVER, Support};

use super::{arrays, basics, graphs, modules, os, pools, stand_ins, unsupported};
use crate::api::arguments::{Driver, In, Out, Text};
use crate::base::phase::DRIVER_VERSION;
use crate::error::{Report, Result, known_flags};

edge::declare_api! {
    library: Driver;

    #[before_init] cuGetProcAddress @11030 (name: Text, address: Out<*const ()>, version: i32, flags: u64) => find_function;
    #[before_init] cuGetProcAddress _v2 @12000 (name: Text, address: Out<*const ()>, version: i32, flags: u64, status: Out<Status>) => query_function;
    #[before_init] cuGetExportTable @3000 (table: Out<*const usize>, id: In<[u8; 16]>) => export_table | "the tables of runtimes 11.8 to 13.5";
}

pub(super) fn entries() -> impl Iterator<Item = &'static Entry> {
    ENTRIES
        .iter()
        .chain(arrays::ENTRIES)
        .chain(basics::ENTRIES)
        .chain(graphs::ENTRIES)
        .chain(modules::ENTRIES)
        .chain(os::ENTRIES)
        .chain(pools::ENTRIES)
        .chain(unsupported::ENTRIES)
        .copied()
        .flatten()
}

/// Each copy of NVIDIA's runtime asks for some 450 functions as it starts.
fn symbols_of(function: &[u8]) -> impl Iterator<Item = &'static Entry> + Clone {
    static SORTED: LazyLock<Vec<&Entry>> = LazyLock::new(|| {
        let mut sorted: Vec<_> = entries().collect();
        sorted.sort_by_key(|entry| entry.function);
        sorted
    });
    let first = SORTED.partition_point(|entry| entry.function.as_bytes() < function);
    SORTED[first..]
        .iter()
        .copied()
        .take_while(move |entry| entry.function.as_bytes() == function)
}

/// The form from before CUDA 12, in which an unknown name is an error.
fn find_function(name: Text, address: Out<*const ()>, version: i32, flags: u64) -> Result {
    let address = address.required()?;
    let name = name.read("the function's name")?;
    match look_up(name, version, flags)? {
        Ok(entry) => address.set(entry.address),
        Err(_) => {
            Err(error!(NOT_FOUND, "version {version} has no {name:?}").reported(Report::Never))
        }
    }
}

fn query_function(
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
    if version > DRIVER_VERSION {
        // Newer bindings ask this at every start.
        let error = error!(
            INVALID_VALUE,
            "version {version} is newer than the driver's, {}", DRIVER_VERSION
        );
        return Err(error.reported(Report::Never));
    }
    let symbols = symbols_of(name.to_bytes()).filter(|entry| entry.version != NEVER);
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

/// Besides the runtime's: one through which `redshim doctor` reads the declarations, and the stand-ins'.
fn export_table(table: Out<*const usize>, id: In<[u8; 16]>) -> Result {
    static OURS: SupportQuery = support;
    #[cfg(feature = "runtime")]
    let address = id.as_ptr().cast();
    let (place, id) = (table.required()?, id.read("the table's id")?);
    if id == SUPPORT_TABLE {
        return place.set((&raw const OURS).cast());
    }
    if id == edge::driver::table::ID {
        return place.set(stand_ins::table().cast());
    }
    table.set(std::ptr::null())?;
    #[cfg(feature = "runtime")]
    return place.set(crate::runtime::export_table(id, address)?);
    #[cfg(not(feature = "runtime"))]
    bail!(
        NOT_SUPPORTED,
        "NVIDIA's runtime library needs a driver built with the feature `runtime`"
    )
}

unsafe extern "C" fn support(
    symbol: *const u8,
    symbol_length: usize,
    is_absent: &mut bool,
    text: &mut *const u8,
    text_length: &mut usize,
) -> bool {
    // SAFETY: the launcher passes a string's address and length.
    let symbol = unsafe { std::slice::from_raw_parts(symbol, symbol_length) };
    let Some(entry) = entries().find(|entry| entry.symbol.as_bytes() == symbol) else {
        return false;
    };
    let words = match entry.support {
        Support::Full => "",
        Support::Partial(words) | Support::Absent(words) => words,
    };
    *is_absent = matches!(entry.support, Support::Absent(_));
    (*text, *text_length) = (words.as_ptr(), words.len());
    true
}
