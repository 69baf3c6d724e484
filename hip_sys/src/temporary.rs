//! Where temporary files can go. `TMPDIR` may name a folder that is missing or read-only.

use std::path::PathBuf;
use std::{env, fs, iter};

use crate::{os, user_cache_folder};

/// The folders that can take a temporary file, from the one that the environment names on.
pub fn temporary_folders() -> impl Iterator<Item = PathBuf> {
    let own = iter::once_with(|| {
        let folder = user_cache_folder()?.join("temporary");
        fs::create_dir_all(&folder).ok().map(|()| folder)
    });
    (std::path::absolute(env::temp_dir()).into_iter())
        .chain(os::TEMPORARY_FOLDERS.iter().map(PathBuf::from))
        .chain(own.flatten())
        .filter(|folder| tempfile::tempfile_in(folder).is_ok())
}

/// The first of them. With none it is the environment's, so that the failure names that.
pub fn temporary_folder() -> PathBuf {
    temporary_folders().next().unwrap_or_else(env::temp_dir)
}
