//! What `redshim doctor` needs to know about a Windows machine.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use windows_sys::Wdk::System::SystemServices::RtlGetVersion;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::System::SystemInformation::OSVERSIONINFOW;
use windows_sys::{s, w};

use crate::doctor::Finding;
use crate::run::Device;

pub const RIVAL_ADVICE: &str = "Start programs with `redshim run`, which outranks it.";

pub fn system_name() -> String {
    let mut version = OSVERSIONINFOW {
        dwOSVersionInfoSize: size_of::<OSVERSIONINFOW>() as u32,
        ..Default::default()
    };
    // SAFETY: the structure states its size, and the names are terminated.
    let wine = unsafe {
        RtlGetVersion(&mut version);
        GetProcAddress(GetModuleHandleW(w!("ntdll.dll")), s!("wine_get_version"))
    };
    let (major, minor, build) = (
        version.dwMajorVersion,
        version.dwMinorVersion,
        version.dwBuildNumber,
    );
    let system = if wine.is_some() {
        "Wine, as Windows"
    } else {
        "Windows"
    };
    format!("{system} {major}.{minor}.{build}")
}

/// There is no simulator to fall back on, so it is left to HIP to say that there is none.
pub fn has_amd_gpu() -> bool {
    true
}

/// Every user may use the GPU.
pub fn gpu_access(_: Device) -> Vec<Finding> {
    Vec::new()
}

fn path_folders() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

/// Each nvcuda.dll that the loader would find by itself.
pub fn other_drivers() -> BTreeSet<PathBuf> {
    let folders = hip_sys::system_folder().into_iter().chain(path_folders());
    let paths = folders.map(|folder| folder.join(super::DRIVER));
    paths.filter(|path| path.is_file()).collect()
}

/// Where a program gets a DLL from, unless that is Windows' own folder.
pub fn own_library(name: &str, user: &Path, _search_path: &str) -> Option<PathBuf> {
    let beside = user.with_file_name(name);
    if beside.is_file() {
        return Some(beside);
    }
    if hip_sys::system_folder()?.join(name).is_file() {
        return None;
    }
    let mut paths = path_folders().into_iter().map(|folder| folder.join(name));
    paths.find(|path| path.is_file())
}
