use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use crate::mailbox::printf::Argument;

/// Both ways between a parent and its child. Unlike a pipe's, its writes never raise SIGPIPE.
pub type Channel = UnixStream;

/// Starts a child whose standard input is the channel and whose output goes to `log`.
pub fn spawn(mut command: Command, log: File) -> io::Result<(Child, Channel)> {
    // If the host has closed its standard streams, new descriptors take their numbers and would
    // receive whatever it prints. Clones are numbered from 3.
    let (ours, theirs) = {
        let (ours, theirs) = UnixStream::pair()?;
        (ours.try_clone()?, theirs.try_clone()?)
    };
    let child = command
        .stdin(OwnedFd::from(theirs))
        .stdout(log.try_clone()?)
        .stderr(log.try_clone()?)
        .env_remove("LD_PRELOAD")
        .env_remove("LD_AUDIT")
        // A Ctrl-C that the host survives must not fail its compilation.
        .process_group(0)
        .spawn()?;
    Ok((child, ours))
}

/// Makes a read or a write that waits longer than `limit` fail.
pub fn limit_time(channel: &Channel, limit: Duration) -> io::Result<()> {
    channel.set_write_timeout(Some(limit))?;
    channel.set_read_timeout(Some(limit))
}

/// The child's end of the channel.
pub fn channel_to_parent() -> io::Result<Channel> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

/// Ends the process without running exit handlers, which would race with a busy compiler.
pub fn exit_now(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}

/// Opens a file to read it and, where that is allowed, to set its date.
pub fn open_to_touch(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// The C library's `snprintf`.
///
/// # Safety
/// `format` holds one conversion, which takes `argument` and nothing else.
pub unsafe fn c_format(format: &CStr, argument: &Argument) -> Option<Vec<u8>> {
    let print = |buffer: &mut [u8]| {
        let (start, size, format) = (buffer.as_mut_ptr().cast(), buffer.len(), format.as_ptr());
        // SAFETY: the buffer has `size` bytes; the rest is the caller's promise.
        let length = unsafe {
            match *argument {
                Argument::Integer(value) => libc::snprintf(start, size, format, value),
                Argument::Character(value) => libc::snprintf(start, size, format, value),
                Argument::Float(value) => libc::snprintf(start, size, format, value),
                Argument::Pointer(value) => libc::snprintf(start, size, format, value),
                Argument::Text(value) => libc::snprintf(start, size, format, value.as_ptr()),
            }
        };
        usize::try_from(length).ok()
    };
    let length = print(&mut [])?;
    let mut text = vec![0; length + 1];
    print(&mut text)?;
    text.truncate(length);
    Some(text)
}
