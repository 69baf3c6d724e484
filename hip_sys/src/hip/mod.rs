//! The part of HIP that redshim calls, as a table of function pointers.

#[allow(
    clippy::all,
    clippy::restriction,
    non_camel_case_types,
    non_snake_case,
    non_upper_case_globals,
    unpredictable_function_pointer_comparisons
)]
mod generated;

use std::error::Error as _;
use std::path::PathBuf;

pub use generated::*;

use crate::{Rocm, os};

/// Only for the adapter over NVIDIA's driver, whose kernels decode texels in hardware: from this bit
/// on, an array's flags may name the format of CUDA's that kernels are to see in its bytes.
pub const KERNEL_FORMAT_SHIFT: u32 = 16;

/// HIP is on disk, but the dynamic loader refused it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot load {}: {cause}\n{advice}", path.display())]
pub struct LoadError {
    path: PathBuf,
    cause: String,
    advice: String,
}

impl Functions {
    /// Loads HIP. A function that this release lacks is an `Err` in the table, not a failure.
    pub fn load(rocm: &Rocm) -> Result<Self, LoadError> {
        let path = rocm.hip_library();
        // SAFETY: the file has HIP's name, so its initialisers and signatures are taken as HIP's.
        unsafe { os::open(&path).and_then(|library| Self::from_library(library)) }.map_err(
            |error| {
                let cause = error.source().unwrap_or(&error).to_string();
                let advice =
                    os::load_advice(&cause, &rocm.own_cxx_runtime()).unwrap_or_else(|| {
                        "Repair that installation, or set REDSHIM_ROCM to the prefix of another."
                            .into()
                    });
                LoadError {
                    path,
                    cause,
                    advice,
                }
            },
        )
    }
}
