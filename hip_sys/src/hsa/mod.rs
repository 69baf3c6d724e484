//! The few functions of the HSA runtime, under Linux's HIP, that keep one GPU's fault from others.

#[allow(
    clippy::all,
    clippy::restriction,
    non_camel_case_types,
    non_snake_case,
    non_upper_case_globals
)]
mod generated;

use std::path::Path;

pub use generated::*;

impl Functions {
    /// Those of the runtime that a HIP library links to.
    pub fn under(hip: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: the file is HIP, so functions of these names are taken as HSA's.
        unsafe { Self::new(hip) }
    }
}
