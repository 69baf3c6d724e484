//! A launch, and the device that it runs on.

use crate::code::CodeSpace;
use crate::kernel::KernelDescriptor;
use crate::memory::AddressSpace;
use crate::target::Generation;
use std::sync::atomic::AtomicBool;

/// Where a dispatch runs.
pub struct Machine<'a> {
    pub generation: Generation,
    pub compute_units: u32,
    pub memory: &'a AddressSpace,
    pub code: &'a CodeSpace,
    /// The most host threads to use, the caller's included.
    pub threads: usize,
    /// Ends the dispatch soon after it is set.
    pub cancel: &'a AtomicBool,
    /// Called when a wave interrupts the host. It must not change `memory`.
    pub interrupt: &'a (dyn Fn() + Sync),
}

/// One launch of a kernel.
#[derive(Clone, Debug)]
pub struct Dispatch {
    pub kernel: KernelDescriptor,
    /// In work-items, like `group_size`.
    pub grid_size: [u32; 3],
    pub group_size: [u32; 3],
    pub lds_bytes: u32,
    /// Whether a write outside the LDS is dropped, as on a Radeon, and not reported.
    pub drops_stray_lds_writes: bool,
    /// For each lane.
    pub scratch_bytes: u32,
    /// The address of the kernel's arguments.
    pub arguments: u64,
    /// This and the next two are only handed to a kernel that asks for them.
    pub packet_address: u64,
    pub queue_address: u64,
    pub id: u64,
}

impl Dispatch {
    pub(crate) fn scratch_per_lane(&self) -> usize {
        (self.scratch_bytes as usize).next_multiple_of(16)
    }
}
