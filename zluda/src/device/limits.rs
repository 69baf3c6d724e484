//! The limits of a launch.

pub const WARP_SIZE: i32 = 32;
pub const MAX_THREADS: u32 = 1024;
pub const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];
pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
/// A kernel must ask for more through its attribute.
pub const DEFAULT_SHARED_BYTES: usize = 48 << 10;
/// For each thread, in CUDA and in HIP.
pub const DEFAULT_STACK_BYTES: usize = 1024;
