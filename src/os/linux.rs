use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, DirBuilder, Permissions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use gpu_facts::{Gpu, Reading};
use hip_sys::Rocm;
use tempfile::NamedTempFile;

use super::linux_checks::SYSTEM_FOLDERS;
use crate::run::{Device, Injection};

pub const DRIVER: &str = "libcuda.so.1";
/// In a folder of its own, or `LD_LIBRARY_PATH` could put it in place of AMD's runtime.
pub const SIMULATOR: &str = "sim/libhsa-runtime64.so.1";
/// Its first folder serves as a ROCm prefix.
pub const NVIDIA_ADAPTER: &str = "nvidia/lib/libamdhip64.so.6";
pub const HOOKS: &str = "libredshim_hooks.so";

/// A folder for the search path when some stand-in is turned off.
const DRIVER_ALONE: &str = "driver";

pub static LIBRARIES: &[(&str, &[u8])] = &[
    (DRIVER, embedded!("cuda")),
    (SIMULATOR, embedded!("hsa_runtime64")),
    (NVIDIA_ADAPTER, embedded!("hip_nvidia")),
    (HOOKS, embedded!("redshim_hooks")),
    (
        "python/jax_plugins/redshim.py",
        include_bytes!("../jax_plugin.py"),
    ),
];

/// Where the archive has the libraries.
pub fn libraries_beside(launcher: &Path) -> Option<PathBuf> {
    Some(launcher.parent()?.parent()?.join("lib"))
}

pub fn program_path(word: &OsStr) -> PathBuf {
    word.into()
}

/// The exit status and signals need no passing on, since there is only one process.
pub fn become_program(mut command: Command) -> io::Error {
    command.exec()
}

/// Where programs are sought if `PATH` is not set.
pub const DEFAULT_PATH: &str = "/bin:/usr/bin";

/// Gives the launcher another name.
pub fn link_launcher(launcher: &Path, name: &Path) -> io::Result<()> {
    link(launcher, name)
}

/// With no device, those that the driver would find in this very process.
pub fn monitored_gpus(device: Option<Device>) -> Reading<Vec<Gpu>> {
    match device {
        Some(Device::Sim) => gpu_facts::simulated_gpus(),
        Some(Device::Amd) => gpu_facts::radeons(),
        Some(Device::Auto) if !gpu_facts::simulated::is_loaded() && !super::has_amd_gpu() => {
            eprintln!("redshim: no AMD GPU found; showing the simulated Radeon");
            gpu_facts::simulated_gpus()
        }
        _ => gpu_facts::gpus(),
    }
}

pub fn new_library_file(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o755))
        .tempfile_in(folder)
}

/// The names without a version are for linkers, and for programs that open a library by those.
pub fn link_other_names(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder.join(DRIVER_ALONE))?;
    for name in [DRIVER, "libcuda.so"] {
        link(
            &Path::new("..").join(DRIVER),
            &folder.join(DRIVER_ALONE).join(name),
        )?;
    }
    for stand_in in &stand_ins::ALL {
        let newest = stand_in.files(false).pop().unwrap_or_default();
        link(newest.as_ref(), &folder.join(stand_in.development_name()))?;
    }
    link(Path::new(DRIVER), &folder.join("libcuda.so"))
}

fn link(target: &Path, path: &Path) -> io::Result<()> {
    match symlink(target, path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        result => result,
    }
}

/// Sets the loader's variables so that the program gets our driver.
pub fn inject(command: &mut Command, injection: &Injection) -> Result<()> {
    let libraries = without_separators(injection.libraries)?;
    // What the user preloads stays first: a sanitizer must be, and a tracer must wrap the driver.
    let mut preload = inherited("LD_PRELOAD", b" :");
    for library in injection
        .rocm
        .map(Rocm::own_cxx_runtime)
        .filter(|own| is_newer_than_systems(own))
        .unwrap_or_default()
    {
        preload.push(without_separators(&library)?);
    }
    preload.push(libraries.join(DRIVER));
    preload.extend(injection.simulator.then(|| libraries.join(SIMULATOR)));
    preload.extend(injection.line_info.then(|| libraries.join(HOOKS)));
    command.env("LD_PRELOAD", env::join_paths(preload)?);
    let mut auditors = inherited("LD_AUDIT", b":");
    if injection.audit || injection.line_info || !injection.stand_ins.is_empty() {
        auditors.push(libraries.join(HOOKS));
        // The last value of a tunable counts, and that is the user's.
        let reserve = format!("{}={}", stand_ins::TLS_TUNABLE, stand_ins::TLS_RESERVE);
        command.env("GLIBC_TUNABLES", in_front(reserve.into(), "GLIBC_TUNABLES"));
    }
    match auditors.is_empty() {
        true => command.env_remove("LD_AUDIT"),
        false => command.env("LD_AUDIT", env::join_paths(auditors)?),
    };
    match injection.audit {
        true => command.env_remove(stand_ins::SPARE_DRIVER),
        false => command.env(stand_ins::SPARE_DRIVER, "1"),
    };

    // Preloading does not answer `dlopen("libcuda.so")`; the search path does.
    let search = match injection.stand_ins.len() == stand_ins::ALL.len() {
        true => libraries.clone(),
        false => libraries.join(DRIVER_ALONE),
    };
    let search = in_front(search.into(), "LD_LIBRARY_PATH");
    // An outer `redshim run` may have put every stand-in on it.
    let places = env::split_paths(&search).enumerate();
    let kept = places.filter(|(index, place)| *index == 0 || *place != libraries);
    command.env("LD_LIBRARY_PATH", env::join_paths(kept.map(|it| it.1))?);
    Ok(())
}

/// A variable's list, with one more entry first.
fn in_front(mut entry: OsString, variable: &str) -> OsString {
    if let Some(inherited) = env::var_os(variable).filter(|list| !list.is_empty()) {
        entry.extend([":".as_ref(), inherited.as_os_str()]);
    }
    entry
}

/// The libraries in one of the loader's lists, without those that an outer `redshim run` added.
fn inherited(variable: &str, separators: &[u8]) -> Vec<PathBuf> {
    let list = env::var_os(variable).unwrap_or_default();
    let entries = list.as_bytes().split(|byte| separators.contains(byte));
    entries
        .filter(|entry| !entry.is_empty())
        .map(|entry| PathBuf::from(OsStr::from_bytes(entry)))
        .filter(|path| {
            ![DRIVER, SIMULATOR, HOOKS]
                .iter()
                .any(|ours| path.ends_with(ours))
        })
        .collect()
}

/// Preloading an older C++ runtime than the system's would break the system's programs.
fn is_newer_than_systems(own: &[PathBuf]) -> bool {
    // The link leads to a name that ends in the release, such as libstdc++.so.6.0.33.
    let release = |path: PathBuf| {
        fs::canonicalize(path)
            .ok()?
            .extension()?
            .to_str()?
            .parse::<u32>()
            .ok()
    };
    let Some(library) = own.last() else {
        return false;
    };
    let name = library.file_name().unwrap_or_default();
    let system = SYSTEM_FOLDERS
        .iter()
        .find_map(|folder| release(Path::new(folder).join(name)));
    release(library.clone()).is_none_or(|own| Some(own) > system)
}

/// The loader's variables have no quoting.
fn suits_loader(path: &Path) -> bool {
    let bytes = path.as_os_str().as_bytes();
    !bytes.iter().any(|byte| b" :;$".contains(byte))
}

/// A path that does not suit the loader is reached through a link.
fn without_separators(path: &Path) -> Result<PathBuf> {
    if suits_loader(path) {
        return Ok(path.to_owned());
    }
    let mut hasher = DefaultHasher::new();
    path.hash(&mut hasher);
    let folder = private_temporary_folder();
    let folder = folder.with_context(|| format!("{} cannot go in LD_PRELOAD", path.display()))?;
    let alias = folder.join(format!("{:016x}", hasher.finish()));
    link(path, &alias).with_context(|| format!("cannot create {}", alias.display()))?;
    Ok(alias)
}

/// A lasting folder that no other user can write to, since code is loaded from it.
pub fn private_temporary_folder() -> Result<PathBuf> {
    // SAFETY: takes no argument and cannot fail.
    let user = unsafe { libc::geteuid() };
    let folder = hip_sys::temporary_folders()
        .find(|folder| suits_loader(folder))
        .context(
            "set TMPDIR to a writable folder with no space, colon, semicolon or $ in its path",
        )?
        .join(format!("redshim-{user}"));
    let made = DirBuilder::new().mode(0o700).create(&folder);
    let found = fs::symlink_metadata(&folder).or_else(|error| made.and(Err(error)));
    let found = found.with_context(|| format!("cannot create {}", folder.display()))?;
    ensure!(
        found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0,
        "{} is not a folder that only you can write to",
        folder.display()
    );
    Ok(folder)
}

/// The GPUs, as far as they are known without HIP.
pub fn radeons(device: Device) -> Vec<gpu_facts::Gpu> {
    let found = match device.chosen() {
        Device::Sim => gpu_facts::simulated_gpus(),
        _ => gpu_facts::radeons(),
    };
    found.unwrap_or_default()
}
