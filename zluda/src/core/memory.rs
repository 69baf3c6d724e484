//! The map of every allocation, which tells what a pointer is and how far it may be followed.
//!
//! Workaround *own allocation map*: HIP frees a block through a pointer into its middle, answers
//! some pointer attributes with other sizes or not at all, and knows nothing of contexts.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::RwLock;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub sync_memops: AtomicBool,
    _memory: Arc<Memory>,
}

/// A pointer, as an allocation and an offset into it.
pub struct Found {
    pub allocation: Arc<Allocation>,
    pub offset: usize,
}

/// By first address. Registered memory is here twice if kernels see it at another address.
static MAP: RwLock<BTreeMap<usize, Arc<Allocation>>> = RwLock::new(BTreeMap::new());

impl Allocation {
    /// The first `bytes` of `memory`; change `base` for another part.
    pub fn new(
        context: &Context,
        memory: Arc<Memory>,
        bytes: usize,
        residence: Residence,
        origin: Origin,
    ) -> Self {
        Self {
            base: memory.address(),
            base_on_device: memory.address(),
            bytes,
            residence,
            origin,
            owner: context.as_owner(),
            device: context.device,
            id: new_id(),
            sync_memops: AtomicBool::new(false),
            _memory: memory,
        }
    }

    /// Enters it in the map.
    pub fn publish(self) -> Arc<Self> {
        let allocation = Arc::new(self);
        let mut map = MAP.write();
        map.insert(allocation.base, allocation.clone());
        map.insert(allocation.base_on_device, allocation.clone());
        allocation
    }

    /// Takes it out of the map. Its memory goes with the last reference, after the GPU's work.
    pub fn withdraw(self: &Arc<Self>) -> Result {
        let mut map = MAP.write();
        let present = map
            .get(&self.base)
            .is_some_and(|entry| Arc::ptr_eq(entry, self));
        ensure!(
            present,
            INVALID_VALUE,
            "another thread has freed {:#x}",
            self.base
        );
        map.remove(&self.base);
        map.remove(&self.base_on_device);
        Ok(())
    }
}

impl Found {
    pub fn host_address(&self) -> usize {
        self.allocation.base + self.offset
    }

    pub fn device_address(&self) -> usize {
        self.allocation.base_on_device + self.offset
    }
}

pub fn find(address: usize) -> Option<Found> {
    let map = MAP.read();
    let (start, allocation) = map.range(..=address).next_back()?;
    let offset = address - start;
    (offset < allocation.bytes).then(|| Found {
        allocation: allocation.clone(),
        offset,
    })
}

/// The first allocation that shares a byte with the range and that `wanted` accepts.
pub fn overlapping(
    start: usize,
    end: usize,
    wanted: impl Fn(&Allocation) -> bool,
) -> Option<Arc<Allocation>> {
    let map = MAP.read();
    let before_end = map.range(..end).rev();
    let inside = before_end.take_while(|(base, allocation)| *base + allocation.bytes > start);
    inside
        .map(|(_, allocation)| allocation)
        .find(|allocation| wanted(allocation))
        .cloned()
}

pub fn remove_owned_by(context: Handle<Context>) {
    // Freeing waits for the GPU, so it comes after the lock is released.
    let owned: Vec<_> = MAP
        .write()
        .extract_if(.., |_, allocation| allocation.owner == Some(context))
        .collect();
    drop(owned);
}
