use std::path::{Path, PathBuf};

use crate::locate::setting;

pub const LIBRARY_FOLDERS: &[&str] = &["lib", "lib64", "lib/x86_64-linux-gnu"];
// Never the bare `.so`: it may be HIP 5, whose structures and enums differ.
pub const HIP_NAMES: &[&str] = &["libamdhip64.so.7", "libamdhip64.so.6"];
pub const COMGR_NAMES: &[&str] = &["libamd_comgr.so.3", "libamd_comgr.so.2"];
pub const HIPRTC_NAMES: &[&str] = &["libhiprtc.so.7", "libhiprtc.so.6"];
pub const CXX_RUNTIME_NAMES: &[&str] = &["libgcc_s.so.1", "libstdc++.so.6"];

pub fn system_prefixes() -> impl Iterator<Item = PathBuf> {
    ["/opt/rocm", "/usr/local", "/usr"]
        .into_iter()
        .map(PathBuf::from)
}

/// Whether the dynamic loader searches `folder` unasked.
pub fn is_system_folder(folder: &Path) -> bool {
    LIBRARY_FOLDERS
        .iter()
        .any(|name| folder == Path::new("/usr").join(name))
}

pub fn cache_home() -> Option<PathBuf> {
    let chosen = setting("XDG_CACHE_HOME").map(PathBuf::from);
    chosen
        .filter(|folder| folder.is_absolute())
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))
}

/// What to do about the loader's complaint, if it is one that we know.
pub fn load_advice(complaint: &str, own_cxx_runtime: &[PathBuf]) -> Option<String> {
    let too_old = ["CXXABI_", "GLIBCXX_", "GCC_"]
        .iter()
        .any(|version| complaint.contains(version));
    let paths: Vec<_> = own_cxx_runtime
        .iter()
        .map(|path| path.to_string_lossy())
        .collect();
    (too_old && !paths.is_empty()).then(|| {
        format!(
            "The program loaded a C++ runtime that is too old for this HIP. Start it with \
             `redshim run`, or add HIP's own to LD_PRELOAD: {}",
            paths.join(":")
        )
    })
}
