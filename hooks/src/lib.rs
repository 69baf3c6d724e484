//! What the launcher adds to a Linux program besides the driver, which exports only CUDA's names.
//! One library serves both as `LD_AUDIT` and in `LD_PRELOAD`; each use ignores the other's part.

#![cfg(target_os = "linux")]

mod audit;
mod line_info;
