//! Every allocation, which tells what a pointer is and how far it may be followed.
//!
//! Workaround *own allocation map*: HIP frees a block through a pointer into its middle, answers
//! some pointer attributes with other sizes or not at all, and knows nothing of contexts.

pub mod advice;
mod index;
mod location;
pub mod mapped;
pub mod pool;
pub mod spare;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use index::{Found, find, overlapping, summary};
pub use location::{Access, Grants, Location};
use parking_lot::Mutex;

use super::context::Context;
use super::device::Device;
use super::handle::{Handle, Owner};
use super::new_id;
use crate::error::Result;
use crate::hip::Memory;

/// Where bytes live, which decides how they are copied and who waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Residence {
    /// Host memory that the driver knows nothing about.
    Pageable,
    Pinned,
    Managed,
    Device,
}

/// The call that made an allocation, which decides the call that may free it.
pub enum Origin {
    /// `cuMemAlloc` and its kin.
    Alloc,
    HostAlloc {
        flags: u32,
    },
    Registered {
        flags: u32,
    },
    /// A module's variable.
    Variable,
    Pool(pool::Loan),
    /// A graph's allocation node.
    Graph,
    Mapped(mapped::Mapping),
}

pub struct Allocation {
    pub base: usize,
    /// Differs from `base` only for registered memory.
    pub base_on_device: usize,
    /// As asked for, not as rounded.
    pub bytes: usize,
    pub residence: Residence,
    pub origin: Origin,
    pub owner: Owner,
    pub device: &'static Device,
    pub id: u64,
    /// Of managed memory.
    pub advice: Mutex<advice::Pages>,
    sync_memops: AtomicBool,
    withdrawn: AtomicBool,
    memory: Option<Arc<Memory>>,
}

impl Allocation {
    /// The first `bytes` of `memory`; change `base` for another part.
    pub fn new(
        context: &Context,
        memory: Arc<Memory>,
        bytes: usize,
        residence: Residence,
        origin: Origin,
    ) -> Self {
        let unowned = Self::on_device(context.device, memory, bytes, residence, origin);
        Self {
            owner: context.as_owner(),
            ..unowned
        }
    }

    /// The same, for memory that outlives every context.
    pub fn on_device(
        device: &'static Device,
        memory: Arc<Memory>,
        bytes: usize,
        residence: Residence,
        origin: Origin,
    ) -> Self {
        let range = Self::unowned(device, memory.address(), bytes, residence, origin);
        Self {
            memory: Some(memory),
            ..range
        }
    }

    /// A range whose origin keeps the memory.
    pub fn unowned(
        device: &'static Device,
        base: usize,
        bytes: usize,
        residence: Residence,
        origin: Origin,
    ) -> Self {
        Self {
            base,
            base_on_device: base,
            bytes,
            residence,
            origin,
            owner: None,
            device,
            id: new_id(),
            advice: Mutex::default(),
            sync_memops: AtomicBool::new(false),
            withdrawn: AtomicBool::new(false),
            memory: None,
        }
    }

    /// Enters it in the map.
    pub fn publish(self) -> Arc<Self> {
        let allocation = Arc::new(self);
        index::insert(&allocation);
        allocation
    }

    /// Takes it out of the map. Its memory goes with the last reference, after the GPU's work.
    pub fn withdraw(&self) -> Result {
        let already = self.withdrawn.swap(true, Ordering::AcqRel);
        ensure!(
            !already,
            INVALID_VALUE,
            "another thread has freed {:#x}",
            self.base
        );
        index::remove(self);
        Ok(())
    }

    pub fn memory(&self) -> Option<Arc<Memory>> {
        self.memory.clone()
    }

    /// Whether even a copy within the device waits, if its call is synchronous.
    pub fn sync_memops(&self) -> bool {
        self.sync_memops.load(Ordering::Relaxed)
    }

    pub fn set_sync_memops(&self, wanted: bool) {
        self.sync_memops.store(wanted, Ordering::Relaxed);
        index::forget_summaries();
    }

    /// What a device's kernels have been allowed to do with it.
    pub fn access_of(&self, device: &Device) -> Access {
        let location = Location::Device(device.ordinal());
        match &self.origin {
            Origin::Pool(loan) => loan.pool.access(location),
            Origin::Mapped(mapping) => mapping.access(location),
            _ => Access::ReadWrite,
        }
    }
}

/// The allocation that starts at `address`.
#[track_caller]
pub fn starting_at(address: usize) -> Result<Arc<Allocation>> {
    let Some(Found { allocation, offset }) = find(address) else {
        bail!(INVALID_VALUE, "{address:#x} is not in any live allocation");
    };
    ensure!(
        offset == 0,
        INVALID_VALUE,
        "{address:#x} is {offset} bytes into its allocation"
    );
    Ok(allocation)
}

pub fn remove_owned_by(context: Handle<Context>) {
    for allocation in index::all(|allocation| allocation.owner == Some(context)) {
        let _ = allocation.withdraw();
    }
}
