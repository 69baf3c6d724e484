//! Workaround *faults apart*: after a kernel's fault, HIP 6 ends the process, and HIP 7 refuses every
//! call for every GPU. CUDA loses only that GPU.
//!
//! So where there are several GPUs, HIP must not hear of a fault. On Linux it would from the HSA
//! runtime, through callbacks that we wrap. Windows' HIP has no such layer.

#[cfg(target_os = "linux")]
mod callbacks;
#[cfg(target_os = "linux")]
mod dead_queue;
#[cfg(target_os = "linux")]
pub use callbacks::{intercept, keep_apart};
#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::{intercept, keep_apart};
