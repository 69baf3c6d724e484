//! HIP and comgr, found and loaded at run time, so that a build needs neither.

pub mod comgr;
pub mod hip;
mod locate;
mod os;

pub use locate::{
    INSTALLED_VERSION, NotFound, Rocm, cache_folder, installed_prefix, user_cache_folder,
};
#[cfg(windows)]
pub use os::{short_path, system_folder};
