//! NVIDIA's driver. It has the same name as ours, so it is opened by its full path.

use std::cell::Cell;
use std::ffi::{CStr, CString, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::{env, fs};

use cuda_types::CUresult;

use crate::Pointer;

const NAME: &str = "libcuda.so.1";
const WSL: &str = "/usr/lib/wsl/lib";
const FOLDERS: [&str; 5] = [
    "/usr/lib/x86_64-linux-gnu",
    "/usr/lib64",
    "/usr/lib",
    "/usr/local/nvidia/lib64",
    WSL,
];
const MAX_DEVICES: usize = 64;

static LIBRARY: OnceLock<Result<usize, CString>> = OnceLock::new();

/// Calls NVIDIA's function with arguments of exactly these types, whatever context is current.
macro_rules! call_unbound {
    ($name:ident($($argument:expr),*)) => {{
        static ADDRESS: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
        match *ADDRESS.get_or_init(|| $crate::driver::find(concat!(stringify!($name), "\0"))) {
            0 => cuda_types::CUresult::CUDA_ERROR_NOT_SUPPORTED,
            #[allow(clippy::missing_transmute_annotations, reason = "the arguments give the type")]
            address => std::mem::transmute::<usize, unsafe extern "C" fn($(inferred!($argument)),*) -> cuda_types::CUresult>(address)($($argument),*),
        }
    }};
}

macro_rules! inferred {
    ($argument:expr) => {
        _
    };
}

/// The same, on device 0 unless this thread has chosen another.
macro_rules! call {
    ($($call:tt)*) => {{
        $crate::driver::bind();
        call_unbound!($($call)*)
    }};
}

/// Returns the result unless it is success.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            cuda_types::CUresult::CUDA_SUCCESS => {}
            failure => return failure,
        }
    };
}

fn locate() -> Result<PathBuf, String> {
    if let Some(chosen) = env::var_os("REDSHIM_NVIDIA_DRIVER").filter(|path| !path.is_empty()) {
        return std::path::absolute(chosen).map_err(|cause| cause.to_string());
    }
    let searched = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let folders = env::split_paths(&searched).chain(FOLDERS.map(PathBuf::from));
    // NVIDIA's is a link to a file that has its release in its name. Ours is the file itself.
    let mut files = folders.filter_map(|folder| fs::canonicalize(folder.join(NAME)).ok());
    files.find(|file| !file.ends_with(NAME) || file.starts_with(Path::new(WSL))).ok_or_else(|| {
        format!("NVIDIA's {NAME} is in neither LD_LIBRARY_PATH nor {}; set REDSHIM_NVIDIA_DRIVER to its path", FOLDERS.join(", "))
    })
}

fn open() -> Result<usize, String> {
    let path = CString::new(locate()?.as_os_str().as_bytes()).map_err(|cause| cause.to_string())?;
    // SAFETY: the path is terminated, and after a failure `dlerror` has a text. The last flag keeps
    // the library's calls of its own exports from reaching ours.
    unsafe {
        match libc::dlopen(
            path.as_ptr(),
            libc::RTLD_NOW | libc::RTLD_LOCAL | libc::RTLD_DEEPBIND,
        ) as usize
        {
            0 => Err(CStr::from_ptr(libc::dlerror())
                .to_string_lossy()
                .into_owned()),
            library => Ok(library),
        }
    }
}

pub fn failure_to_load() -> Option<&'static CStr> {
    LIBRARY.get()?.as_ref().err().map(CString::as_c_str)
}

/// `name` ends in a NUL. Gives 0 if there is no such function.
pub fn find(name: &str) -> usize {
    match LIBRARY.get_or_init(|| open().map_err(|cause| CString::new(cause).unwrap_or_default())) {
        // SAFETY: the library stays open, and the name is terminated.
        Ok(library) => unsafe {
            libc::dlsym(*library as *mut c_void, name.as_ptr().cast()) as usize
        },
        Err(_) => 0,
    }
}

/// HIP has one context for each device, which is NVIDIA's primary one. Null if there is none.
pub fn context_of(device: i32) -> Pointer {
    static CONTEXTS: [OnceLock<usize>; MAX_DEVICES] = [const { OnceLock::new() }; MAX_DEVICES];
    let retain = || {
        let mut context = 0usize;
        // SAFETY: the place is valid.
        unsafe { call_unbound!(cuDevicePrimaryCtxRetain(&raw mut context, device)) };
        context
    };
    CONTEXTS.get(device as usize).map_or(null_mut(), |context| {
        *context.get_or_init(retain) as Pointer
    })
}

thread_local!(static DEVICE: Cell<Option<i32>> = const { Cell::new(None) });

#[inline]
pub fn bind() -> i32 {
    DEVICE.get().unwrap_or_else(|| {
        hipSetDevice(0);
        0
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipSetDevice(device: i32) -> CUresult {
    let context = context_of(device);
    if context.is_null() {
        return CUresult::CUDA_ERROR_INVALID_DEVICE;
    }
    DEVICE.set(Some(device));
    // SAFETY: the context is retained for good.
    unsafe { call_unbound!(cuCtxSetCurrent(context)) }
}

#[unsafe(no_mangle)]
extern "C" fn hipInit(flags: u32) -> CUresult {
    // SAFETY: takes no pointer.
    unsafe { call_unbound!(cuInit(flags)) }
}
