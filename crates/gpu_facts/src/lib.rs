//! The GPUs, their sensors and their processes, for NVML and `redshim smi`.
//!
//! Nothing here starts HIP in the calling process: programs ask before they fork, or before they
//! choose which GPUs to see. So each source derives a GPU's identity in the way that HIP does.

#[cfg(target_os = "linux")]
mod amdgpu;
mod gpu;
mod identity;
#[cfg(target_os = "linux")]
mod linux;
pub mod order;
#[cfg(target_os = "linux")]
mod procfs;
mod releases;
#[cfg(target_os = "linux")]
pub mod simulated;
#[cfg(target_os = "linux")]
mod visible;
#[cfg(windows)]
mod windows;

pub use gpu::{Gpu, Label, Process, Quantity, Reading, Work};
pub use identity::{PciAddress, Uuid};
#[cfg(target_os = "linux")]
pub use linux::*;
pub use releases::advice_on_release;
#[cfg(windows)]
pub use windows::*;

/// What redshim's driver reports.
pub const CUDA_VERSION: i32 = 13050;
/// What it reports of every Radeon.
pub const COMPUTE_CAPABILITY: [i32; 2] = [8, 6];
/// The release of NVIDIA's driver whose answers redshim follows. Programs compare it with minimums.
pub const DRIVER_VERSION: &str = "580.178.04";
