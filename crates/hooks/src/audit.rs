//! As `LD_AUDIT`: gives our driver to whoever asks for a libcuda, even by `RPATH` or a full path.

use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::mem::MaybeUninit;
use std::sync::OnceLock;

const DRIVER: &[u8] = b"libcuda.so.1";

#[unsafe(no_mangle)]
extern "C" fn la_version(_: c_uint) -> c_uint {
    1
}

#[unsafe(no_mangle)]
unsafe extern "C" fn la_objsearch(name: *const c_char, _: *mut usize, _: c_uint) -> *const c_char {
    static OURS: OnceLock<Option<CString>> = OnceLock::new();
    // SAFETY: the loader passes a terminated name.
    let (_, file) = split(unsafe { CStr::from_ptr(name) });
    if file != b"libcuda.so" && !file.starts_with(b"libcuda.so.") {
        return name;
    }
    let ours = OURS.get_or_init(driver_beside_us).as_deref();
    ours.map_or(name, CStr::as_ptr)
}

fn driver_beside_us() -> Option<CString> {
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: the place is valid, and on success it is filled with a terminated name.
    let own = unsafe {
        if libc::dladdr(driver_beside_us as *const c_void, info.as_mut_ptr()) == 0 {
            return None;
        }
        CStr::from_ptr(info.assume_init().dli_fname)
    };
    CString::new([split(own).0, DRIVER].concat()).ok()
}

/// A path's folder, with its slash, and its file name.
pub fn split(path: &CStr) -> (&[u8], &[u8]) {
    let path = path.to_bytes();
    let slash = path.iter().rposition(|&byte| byte == b'/');
    path.split_at(slash.map_or(0, |slash| slash + 1))
}
