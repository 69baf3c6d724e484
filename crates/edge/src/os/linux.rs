use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

pub(crate) const DRIVER: &str = "libcuda.so.1";

pub fn path_from(text: &CStr) -> PathBuf {
    OsStr::from_bytes(text.to_bytes()).into()
}

/// A program's standard error is always somewhere that its user chose.
pub fn fallback_log_file() -> Option<PathBuf> {
    None
}

/// Whether the byte at `address` can be read without a fault.
pub fn is_readable(address: usize) -> bool {
    const NO_OPERATION: i32 = -1;
    let word = address & !7;
    // SAFETY: the kernel reads the set of signals first, and then refuses the operation.
    unsafe { libc::syscall(libc::SYS_rt_sigprocmask, NO_OPERATION, word, 0usize, 8usize) };
    word != 0 && std::io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT)
}

/// The calling thread, as the system's tools number it.
pub fn thread_id() -> u32 {
    // SAFETY: takes no argument and cannot fail.
    unsafe { libc::gettid() as u32 }
}
