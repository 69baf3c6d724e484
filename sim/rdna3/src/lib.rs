//! An interpreter for the compute instructions of AMD's RDNA3 (gfx1100, 32 lanes a wave).
//!
//! The caller describes memory and code in an [`AddressSpace`] and runs a [`Dispatch`] in it.
//! Device addresses are host addresses, and every access is checked against that space.
//!
//! Code is decoded on first use, a basic block at a time, into closures that each act on a whole
//! wave (`isa`). Waves take turns within a work-group (`group`), and work-groups take turns on the
//! host's threads (`dispatch`).

mod bits;
mod code;
mod dispatch;
mod fault;
mod float;
mod group;
mod host;
mod isa;
mod kernel;
mod memory;
pub mod texture;
mod wave;

pub use code::Code;
pub use dispatch::{Counts, Dispatch, Machine};
pub use fault::{Cause, Fault, Segment};
pub use kernel::KernelDescriptor;
pub use memory::{Access, AddressSpace, Lease, View};

/// The number of lanes in a wave.
pub const LANES: usize = 32;
/// The number of compute units that the device has.
pub const COMPUTE_UNITS: u32 = 16;
/// The number of waves that one compute unit keeps resident.
pub const WAVES_PER_COMPUTE_UNIT: u32 = 32;
/// The most work-items in a work-group.
pub const MAX_GROUP_SIZE: u32 = 1024;
/// The most LDS bytes that a work-group can have.
pub const MAX_LDS_BYTES: u32 = 64 << 10;
/// The most scratch bytes that a lane can have.
pub const MAX_SCRATCH_BYTES: u32 = 256 << 10;
/// The upper half of a flat address that points into LDS.
pub const LDS_APERTURE: u32 = 0x1_0000;
/// The upper half of a flat address that points into scratch.
pub const SCRATCH_APERTURE: u32 = 0x2_0000;
/// The rate of the constant clock that kernels can read.
pub const REALTIME_HZ: u64 = 100_000_000;
/// The rate at which the shader's cycle counter advances.
pub const SHADER_CLOCK_MHZ: u32 = 2400;
