use std::env;
use std::ffi::OsStr;
use std::fs::{self, DirBuilder, Permissions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use hip_sys::Rocm;

pub const DRIVER: &str = "libcuda.so.1";
/// In a folder of its own, or `LD_LIBRARY_PATH` could put it in place of AMD's runtime.
pub const SIMULATOR: &str = "sim/libhsa-runtime64.so.1";

/// The exit status and signals need no passing on, since there is only one process.
pub fn become_program(mut command: Command) -> io::Error {
    command.exec()
}

pub fn library_permissions() -> Permissions {
    Permissions::from_mode(0o755)
}

/// For linkers, and for programs that open the driver by this name.
pub fn link_development_name(folder: &Path) -> io::Result<()> {
    link(Path::new(DRIVER), &folder.join("libcuda.so"))
}

fn link(target: &Path, path: &Path) -> io::Result<()> {
    match symlink(target, path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        result => result,
    }
}

/// Whether the kernel's compute driver lists a GPU. It lists CPUs too, with no SIMD units.
pub fn has_amd_gpu() -> bool {
    let nodes = fs::read_dir("/sys/class/kfd/kfd/topology/nodes")
        .into_iter()
        .flatten()
        .flatten();
    let mut properties =
        nodes.filter_map(|node| fs::read_to_string(node.path().join("properties")).ok());
    Path::new("/dev/kfd").exists()
        && properties.any(|text| {
            text.lines()
                .any(|line| line.starts_with("simd_count ") && line != "simd_count 0")
        })
}

/// Sets the loader's variables so that the program gets our driver.
pub fn inject(
    command: &mut Command,
    libraries: &Path,
    simulate: bool,
    rocm: Option<&Rocm>,
) -> Result<()> {
    let libraries = without_separators(libraries)?;
    // What the user preloads stays first: a sanitizer must be, and a tracer must wrap the driver.
    let inherited = env::var_os("LD_PRELOAD").unwrap_or_default();
    let inherited = inherited.as_bytes().split(|byte| b" :".contains(byte));
    let mut preload: Vec<_> = inherited
        .map(|entry| PathBuf::from(OsStr::from_bytes(entry)))
        .filter(|path| {
            path != Path::new("") && !path.ends_with(DRIVER) && !path.ends_with(SIMULATOR)
        })
        .collect();
    for library in rocm
        .map(Rocm::own_cxx_runtime)
        .filter(|own| is_newer_than_systems(own))
        .unwrap_or_default()
    {
        preload.push(without_separators(&library)?);
    }
    preload.push(libraries.join(DRIVER));
    preload.extend(simulate.then(|| libraries.join(SIMULATOR)));
    command.env("LD_PRELOAD", env::join_paths(preload)?);

    // Preloading does not answer `dlopen("libcuda.so")`; the search path does.
    let mut search = libraries.into_os_string();
    if let Some(inherited) = env::var_os("LD_LIBRARY_PATH").filter(|paths| !paths.is_empty()) {
        search.extend([":".as_ref(), inherited.as_os_str()]);
    }
    command.env("LD_LIBRARY_PATH", search);
    Ok(())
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
    let folders = ["/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"];
    let system = folders
        .iter()
        .find_map(|folder| release(Path::new(folder).join(name)));
    release(library.clone()).is_none_or(|own| Some(own) > system)
}

/// The loader's variables have no quoting, so a path with one of their special characters is
/// reached through a link.
fn without_separators(path: &Path) -> Result<PathBuf> {
    let is_plain = |path: &Path| {
        !path
            .as_os_str()
            .as_bytes()
            .iter()
            .any(|byte| b" :;$".contains(byte))
    };
    if is_plain(path) {
        return Ok(path.to_owned());
    }
    let mut hasher = DefaultHasher::new();
    path.hash(&mut hasher);
    let alias = private_temporary_folder()?.join(format!("{:016x}", hasher.finish()));
    ensure!(
        is_plain(&alias),
        "neither {} nor {} can go in LD_PRELOAD",
        path.display(),
        alias.display()
    );
    link(path, &alias).with_context(|| format!("cannot create {}", alias.display()))?;
    Ok(alias)
}

/// A lasting folder that no other user can write to, since code is loaded from it.
pub fn private_temporary_folder() -> Result<PathBuf> {
    // SAFETY: takes no argument and cannot fail.
    let user = unsafe { libc::geteuid() };
    let folder = std::path::absolute(env::temp_dir())?.join(format!("redshim-{user}"));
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
