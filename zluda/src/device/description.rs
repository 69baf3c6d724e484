//! A GPU, and what all of its contexts share.

use std::ffi::CString;

use cuda_types::CUdevice;

use super::choice::Found;
use super::limits::DEFAULT_STACK_BYTES;
use super::queues::{IdleQueues, LentQueue};
use super::units::Units;
use crate::error::Result;
use crate::hip::{Gpu, Properties};
use crate::locks::Mutex;

/// A stack is not enlarged past this, which every HIP takes.
const MOST_ADDED_STACK_BYTES: usize = 64 << 10;

/// What the layers below a device's back end need to know of that.
#[derive(Clone, Copy)]
pub struct Traits {
    pub compute_capability: [i32; 2],
    /// Whether NVIDIA's driver compiles its kernels. Its hardware then decodes an array's texels, and
    /// so must be told CUDA's format.
    pub is_nvidias: bool,
    /// Recursive code gets this many times the stack that it would need on NVIDIA's GPU.
    pub stack_factor: usize,
}

pub struct Device {
    ordinal: CUdevice,
    pub gpu: Gpu,
    pub properties: Properties,
    pub name: String,
    /// As the compiler takes it, such as `gfx1100`.
    pub architecture: CString,
    pub traits: Traits,
    stack_bytes: Mutex<usize>,
    pub idle_queues: IdleQueues,
}

// SAFETY: the only pointers are two in `properties`, which nothing follows.
unsafe impl Send for Device {}
// SAFETY: as for `Send`.
unsafe impl Sync for Device {}

impl Device {
    pub fn new(ordinal: CUdevice, found: Found, traits: Traits) -> Self {
        let Found {
            gpu,
            properties,
            architecture,
        } = found;
        let name = Gpu::text(&properties.name);
        log::info!("device {ordinal}: {name} ({architecture})");
        Self {
            ordinal,
            gpu,
            name: if name.is_empty() {
                format!("AMD {architecture}")
            } else {
                name
            },
            architecture: CString::new(architecture).unwrap_or_default(),
            properties,
            traits,
            stack_bytes: Mutex::new(DEFAULT_STACK_BYTES),
            idle_queues: IdleQueues::default(),
        }
    }

    #[inline(always)]
    pub fn ordinal(&self) -> CUdevice {
        self.ordinal
    }

    pub fn lend_queue(&'static self, priority: i32) -> Result<LentQueue> {
        self.lend_queue_on(priority, None)
    }

    pub fn lend_queue_on(&'static self, priority: i32, units: Option<Units>) -> Result<LentQueue> {
        self.idle_queues.lend(self.gpu, priority, units)
    }

    /// What each thread of a recursive kernel is to have.
    pub fn stack_bytes(&self) -> usize {
        *self.stack_bytes.lock()
    }

    /// HIP has one stack size for all contexts, so it only grows.
    pub fn reserve_stack(&self, bytes: usize) -> Result {
        let mut reserved = self.stack_bytes.lock();
        let wanted = bytes
            .saturating_mul(self.traits.stack_factor)
            .min(MOST_ADDED_STACK_BYTES)
            .max(bytes);
        if wanted > *reserved {
            self.gpu.set_stack_bytes(wanted)?;
            *reserved = wanted;
        }
        Ok(())
    }
}
