use std::ffi::{CStr, OsString, c_void};
use std::io;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::AsRawHandle;
use std::path::PathBuf;

use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar};
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_UNKNOWN, GetFileType};
use windows_sys::Win32::System::Memory::IsBadReadPtr;
use windows_sys::Win32::System::Threading::GetCurrentThreadId;

pub(crate) const DRIVER: &str = "nvcuda.dll";

/// The name is in the program's code page, as `fopen` takes it. Many programs pass UTF-8 all the
/// same, so that counts if the file exists.
pub fn path_from(text: &CStr) -> PathBuf {
    let (bytes, mut wide) = (text.to_bytes(), vec![0; text.count_bytes()]);
    let length = i32::try_from(bytes.len()).unwrap_or(0);
    // SAFETY: both buffers have that length.
    let length = unsafe {
        MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), length, wide.as_mut_ptr(), length)
    };
    let path = PathBuf::from(OsString::from_wide(&wide[..length as usize]));
    let unicode = text.to_str().ok().map(PathBuf::from);
    let unicode = unicode.filter(|unicode| *unicode != path && !path.exists() && unicode.exists());
    unicode.unwrap_or(path)
}

/// Whether the byte at `address` can be read without a fault.
pub fn is_readable(address: usize) -> bool {
    // SAFETY: it catches its own faults.
    unsafe { IsBadReadPtr(address as *const c_void, 1) == 0 }
}

/// Where the log goes if the program has no standard error, as one with no console has not.
pub fn fallback_log_file() -> Option<PathBuf> {
    // SAFETY: it takes any value as a handle.
    if unsafe { GetFileType(io::stderr().as_raw_handle()) } != FILE_TYPE_UNKNOWN {
        return None;
    }
    let program = std::env::current_exe().ok()?.with_extension("log");
    let folder = hip_sys::user_cache_folder()?.join("logs");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join(program.file_name()?))
}

/// The calling thread, as the system's tools number it.
pub fn thread_id() -> u32 {
    // SAFETY: takes no argument and cannot fail.
    unsafe { GetCurrentThreadId() }
}
