//! The driver and the simulator: beside this program if it came in an archive, and else unpacked
//! from inside it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::os::{self, LIBRARIES};

/// The folder that holds all of [`LIBRARIES`].
pub fn folder() -> Result<PathBuf> {
    let program = std::env::current_exe().ok();
    let beside = program.and_then(|program| os::libraries_beside(&program));
    // All must be there: /usr/lib may hold NVIDIA's driver.
    if let Some(folder) = beside.filter(|folder| {
        LIBRARIES
            .iter()
            .all(|(name, _)| folder.join(name).is_file())
    }) {
        return Ok(folder);
    }
    let name = concat!("lib-", env!("LIBRARIES_HASH"));
    let cached = hip_sys::user_cache_folder().map(|cache| cache.join(name));
    if let Some(folder) = cached.filter(|folder| complete(folder).is_ok()) {
        return Ok(folder);
    }
    // The home folder may be missing or read-only, as in many containers.
    let folder = os::private_temporary_folder()?.join(name);
    complete(&folder).map(|()| folder)
}

/// Unpacks into a folder that is named for its contents, unless they are all there.
fn complete(folder: &Path) -> Result<()> {
    let is_there = |(name, bytes): &(&str, &[u8])| {
        fs::metadata(folder.join(name)).is_ok_and(|file| file.len() == bytes.len() as u64)
    };
    if LIBRARIES.iter().all(is_there) {
        Ok(())
    } else {
        unpack(folder)
    }
}

pub fn unpack(folder: &Path) -> Result<()> {
    let unpack = || {
        fs::create_dir_all(folder)?;
        os::link_development_name(folder)?;
        LIBRARIES
            .iter()
            .try_for_each(|(name, bytes)| replace(&folder.join(name), bytes))
    };
    unpack().with_context(|| format!("cannot write the libraries to {}", folder.display()))
}

/// A running program keeps the old file, and a starting one never sees half of the new.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = os::new_library_file(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
