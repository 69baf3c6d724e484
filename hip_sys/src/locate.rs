//! Finds a ROCm installation on disk. Nothing is loaded here.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fmt};

use crate::os;

/// The HIP release that redshim's set-up installs.
pub const INSTALLED_VERSION: &str = "6.3.3";

/// The folder that holds all that redshim installs or compiles: `REDSHIM_CACHE`, or the user's.
pub fn cache_folder() -> Option<PathBuf> {
    match setting("REDSHIM_CACHE") {
        Some(folder) => std::path::absolute(folder).ok(),
        None => user_cache_folder(),
    }
}

/// Where set-up puts ROCm. It ignores `REDSHIM_CACHE`, so that a program given an empty cache
/// still has a HIP to run on.
pub fn installed_prefix() -> Option<PathBuf> {
    Some(user_cache_folder()?.join(format!("rocm-{INSTALLED_VERSION}")))
}

/// redshim's part of the user's cache folder, whatever `REDSHIM_CACHE` says.
pub fn user_cache_folder() -> Option<PathBuf> {
    Some(os::cache_home()?.join("redshim"))
}

/// An environment variable; an empty one counts as unset.
pub(crate) fn setting(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// A folder that holds HIP's runtime library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rocm {
    prefix: PathBuf,
    folder: PathBuf,
    hip: PathBuf,
}

impl Rocm {
    /// Takes `REDSHIM_ROCM` and nothing else if that is set. Otherwise tries `ROCM_PATH`,
    /// `HIP_PATH`, the system's places and what set-up installed, in that order.
    pub fn find() -> Result<Self, NotFound> {
        let from = |name| setting(name).map(|prefix| (PathBuf::from(prefix), name));
        let places: Vec<_> = match from("REDSHIM_ROCM") {
            Some(chosen) => vec![chosen],
            None => ["ROCM_PATH", "HIP_PATH"]
                .into_iter()
                .filter_map(from)
                .chain(os::system_prefixes().map(|prefix| (prefix, "the system")))
                .chain(installed_prefix().map(|prefix| (prefix, "redshim's own")))
                .collect(),
        };
        places
            .iter()
            .find_map(|(prefix, _)| Self::in_prefix(prefix))
            .ok_or(NotFound { places })
    }

    /// The HIP under `prefix`, if it has one.
    pub fn in_prefix(prefix: &Path) -> Option<Self> {
        let prefix = std::path::absolute(prefix).ok()?;
        os::LIBRARY_FOLDERS.iter().find_map(|name| {
            let folder = prefix.join(name);
            let hip = first_file(&folder, os::HIP_NAMES)?;
            let prefix = prefix.clone();
            Some(Self {
                prefix,
                folder,
                hip,
            })
        })
    }

    pub fn prefix(&self) -> &Path {
        &self.prefix
    }

    pub fn library_folder(&self) -> &Path {
        &self.folder
    }

    pub fn hip_library(&self) -> PathBuf {
        self.hip.clone()
    }

    pub fn comgr_library(&self) -> PathBuf {
        self.beside_hip(os::COMGR_NAMES)
    }

    pub fn hiprtc_library(&self) -> PathBuf {
        self.beside_hip(os::HIPRTC_NAMES)
    }

    /// The C++ libraries that this HIP brings along because it needs newer ones than a system's.
    /// They must be in a process before any older copy.
    pub fn own_cxx_runtime(&self) -> Vec<PathBuf> {
        if os::is_system_folder(&self.folder) {
            return Vec::new();
        }
        let paths = os::CXX_RUNTIME_NAMES.iter().map(|n| self.folder.join(n));
        paths.filter(|path| path.is_file()).collect()
    }

    /// Falls back to the last name, so that the failure to load it names a path.
    fn beside_hip(&self, names: &[&str]) -> PathBuf {
        first_file(&self.folder, names)
            .unwrap_or_else(|| self.folder.join(names.last().copied().unwrap_or_default()))
    }
}

fn first_file(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    let mut paths = names.iter().map(|name| folder.join(name));
    paths.find(|path| path.is_file())
}

/// No HIP was found. Its text says what was looked for and what to do.
#[derive(Clone, Debug)]
pub struct NotFound {
    places: Vec<(PathBuf, &'static str)>,
}

impl fmt::Display for NotFound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "AMD's HIP runtime was not found. Looked for {} in {} under:",
            os::HIP_NAMES.join(" or "),
            os::LIBRARY_FOLDERS.join(", ")
        )?;
        for (prefix, source) in &self.places {
            writeln!(f, "    {} ({source})", prefix.display())?;
        }
        write!(
            f,
            "Run `redshim setup` to install one, or install ROCm 6 or later and set REDSHIM_ROCM \
             to its prefix."
        )
    }
}

impl std::error::Error for NotFound {}
