//! In `LD_PRELOAD`: adds `-lineinfo` when NVRTC or nvJitLink is asked for machine code. That changes
//! no result, and makes the cubin carry its PTX. numba-cuda and cuda.core have no switch for it.

use std::ffi::{CStr, CString, c_char, c_int, c_void};

use crate::audit::split;

type Options = *const *const c_char;
/// Both functions take an object, a count and that many options.
type Original = unsafe extern "C" fn(*mut c_void, c_int, Options) -> c_int;

const NVJITLINK_ERROR_INTERNAL: c_int = 6;
const NVRTC_ERROR_INTERNAL_ERROR: c_int = 11;

#[unsafe(no_mangle)]
unsafe extern "C" fn nvJitLinkCreate(handle: *mut c_void, count: c_int, options: Options) -> c_int {
    let original = original(b"libnvJitLink", c"nvJitLinkCreate");
    // SAFETY: the caller's arguments, for the function that it meant.
    original.map_or(NVJITLINK_ERROR_INTERNAL, |call| unsafe {
        forward(call, handle, count, options)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvrtcCompileProgram(
    program: *mut c_void,
    count: c_int,
    options: Options,
) -> c_int {
    let original = original(b"libnvrtc", c"nvrtcCompileProgram");
    // SAFETY: as above.
    original.map_or(NVRTC_ERROR_INTERNAL_ERROR, |call| unsafe {
        forward(call, program, count, options)
    })
}

/// # Safety
/// The arguments are right for `call`.
unsafe fn forward(call: Original, object: *mut c_void, count: c_int, options: Options) -> c_int {
    // SAFETY: so there are `count` options, and those that are not null are terminated.
    unsafe {
        let given = match usize::try_from(count) {
            Ok(count) if !options.is_null() => std::slice::from_raw_parts(options, count),
            _ => &[],
        };
        let texts = given.iter().filter(|option| !option.is_null());
        if !loses_ptx(texts.filter_map(|&option| CStr::from_ptr(option).to_str().ok())) {
            return call(object, count, options);
        }
        let extended = [given, &[c"-lineinfo".as_ptr()]].concat();
        call(object, count.saturating_add(1), extended.as_ptr())
    }
}

/// Whether the options name a real GPU, and ask for nothing that keeps the PTX or clashes.
fn loses_ptx<'a>(options: impl Iterator<Item = &'a str> + Clone) -> bool {
    const KEEPERS: [&str; 6] = [
        "lineinfo",
        "generate-line-info",
        "G",
        "g",
        "device-debug",
        "ptx",
    ];
    let mut options = options.map(|option| option.trim().trim_start_matches('-'));
    let is_real_gpu = |option: &str| {
        let value = option.rsplit(['=', ' ']).next();
        value.is_some_and(|value| value.starts_with("sm_"))
    };
    options.clone().any(is_real_gpu) && !options.any(|option| KEEPERS.contains(&option))
}

/// The function that ours hides. Its library may have been opened privately, or been renamed by a
/// Python wheel, so failing the usual search, each loaded library of a like name is asked.
fn original(library: &[u8], name: &CStr) -> Option<Original> {
    // SAFETY: the names are terminated, and RTLD_NOLOAD only finds what is loaded already.
    let find_in = |path: CString| unsafe {
        let handle = libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        (!handle.is_null()).then(|| libc::dlsym(handle, name.as_ptr()))
    };
    // SAFETY: the name is terminated.
    let next = unsafe { libc::dlsym(libc::RTLD_NEXT, name.as_ptr()) };
    let alike = loaded_libraries()
        .into_iter()
        .filter(|path| split(path).1.starts_with(library));
    let address = std::iter::once(next)
        .chain(alike.filter_map(find_in))
        .find(|found| !found.is_null())?;
    // SAFETY: that is the function's type in NVIDIA's header.
    Some(unsafe { std::mem::transmute::<*mut c_void, Original>(address) })
}

fn loaded_libraries() -> Vec<CString> {
    unsafe extern "C" fn add(info: *mut libc::dl_phdr_info, _: usize, list: *mut c_void) -> c_int {
        // SAFETY: the loader describes a library, with a terminated name, and passes on our list.
        unsafe { (*list.cast::<Vec<CString>>()).push(CStr::from_ptr((*info).dlpi_name).into()) };
        0
    }
    let mut list = Vec::<CString>::new();
    // SAFETY: the list outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut list).cast()) };
    list
}
