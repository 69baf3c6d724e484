//! A kernel's fault that has reached HIP or the runtime under it. It lasts, for that GPU alone.

use std::sync::OnceLock;

use super::status::FAULTS;
use crate::error::{Error, Result};

#[derive(Debug, Default)]
pub struct Fault(OnceLock<Error>);

impl Fault {
    #[inline(always)]
    pub fn has_happened(&self) -> bool {
        self.0.get().is_some()
    }

    pub fn check(&self) -> Result {
        self.0.get().cloned().map_or(Ok(()), Err)
    }

    /// Keeps an error that a kernel has caused. Gives whether this is the GPU's first.
    #[cold]
    pub(super) fn note(&self, error: &Error) -> bool {
        FAULTS.contains(&error.code) && self.0.set(error.clone()).is_ok()
    }
}
