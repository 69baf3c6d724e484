//! The log of failures, as programs read it.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::fs::File;
use std::io::Write;
use std::sync::Arc;

use super::arguments::{Out, Text};
use crate::base::handle::{Handle, object};
use crate::base::id::new_id;
use crate::base::log_book;
use crate::error::{Result, known_flags};

/// It takes the program's data, the level, and the message with its length.
pub type LogFunction = Option<unsafe extern "C" fn(*mut c_void, u32, *mut c_char, usize)>;

pub struct LogCallback(u64);

object!(LogCallback, "log callback", INVALID_VALUE);

/// # Safety
/// The function can be called with that data, from any thread, until it is unregistered.
pub unsafe fn register(
    function: LogFunction,
    data: *mut c_void,
    handle: Out<Handle<LogCallback>>,
) -> Result {
    const ERROR: u32 = 0;
    thread_local!(static IS_TELLING: Cell<bool> = const { Cell::new(false) });
    let function = function.ok_or_else(|| error!(INVALID_VALUE, "the callback is null"))?;
    let (id, data) = (new_id(), data as usize);
    handle.set_if_wanted(Handle::new(None, Arc::new(LogCallback(id)))?);
    let tell = move |line: &str| {
        // A call that fails inside the callback would otherwise call it without end.
        if !IS_TELLING.replace(true) {
            let mut text = [line.as_bytes(), b"\0"].concat();
            // SAFETY: the caller's promise.
            unsafe { function(data as _, ERROR, text.as_mut_ptr().cast(), line.len()) };
            IS_TELLING.set(false);
        }
    };
    log_book::set_listener(id, Some(Arc::new(tell)));
    Ok(())
}

pub fn unregister(handle: Handle<LogCallback>) -> Result {
    log_book::set_listener(handle.remove()?.0, None);
    Ok(())
}

pub fn current(position: Out<u32>, _flags: u32) -> Result {
    position.set(log_book::end())
}

pub fn dump_to_file(position: Out<u32>, path: Text, flags: u32) -> Result {
    known_flags(flags, 0u32)?;
    let path = path.read_path()?;
    let (text, end) = log_book::read(position.as_input().read_if_given().unwrap_or(0), usize::MAX);
    let file = File::options().append(true).create(true).open(&path);
    (file.and_then(|mut file| file.write_all(text.as_bytes())))
        .map_err(|cause| error!(INVALID_VALUE, "cannot write to {}: {cause}", path.display()))?;
    position.set_if_wanted(end);
    Ok(())
}

/// # Safety
/// The buffer has as many bytes as `size` says.
pub unsafe fn dump_to_memory(
    position: Out<u32>,
    buffer: Out<u8>,
    size: Out<usize>,
    flags: u32,
) -> Result {
    known_flags(flags, 0u32)?;
    let capacity = size.as_input().read("the size")?;
    ensure!(capacity > 0, INVALID_VALUE, "the size is 0");
    // SAFETY: the caller's promise.
    let buffer = unsafe { buffer.with_length(capacity) }.required()?;
    let (text, end) = log_book::read(
        position.as_input().read_if_given().unwrap_or(0),
        capacity - 1,
    );
    size.set(buffer.set_text(text.as_bytes())?)?;
    position.set_if_wanted(end);
    Ok(())
}
