//! A range of memory that the program may use.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::advice;
use super::kind::Residence;
use super::location::{Access, Location};
use crate::base::board::Offer;
use crate::base::handle::AnyHandle;
use crate::base::id::{Owner, new_id};
use crate::base::point::Point;
use crate::device::Device;
use crate::error::Result;
use crate::hip::Memory;
use crate::locks::Mutex;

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
    Backed(Box<dyn Backing>),
}

/// What keeps an allocation's memory in its place: a pool, a graph, or a mapping.
pub trait Backing: Any + Send + Sync {
    /// For `cuMemFree`, or with the point at which a stream frees it, for `cuMemFreeAsync`.
    fn free(&self, allocation: &Allocation, at: Option<Point>) -> Result;

    fn access(&self, _: Location) -> Access {
        Access::ReadWrite
    }

    /// The start and size of the reserved addresses that it is mapped into.
    fn reserved_range(&self) -> Option<(usize, usize)> {
        None
    }

    fn has_shareable_handle(&self) -> bool {
        false
    }

    fn pool(&self) -> AnyHandle {
        AnyHandle::NULL
    }
}

pub struct Allocation {
    pub base: usize,
    /// Differs from `base` only for registered memory.
    pub base_on_device: usize,
    /// As asked for, not as rounded.
    pub bytes: usize,
    pub residence: Residence,
    pub origin: Origin,
    pub owner: Option<Owner>,
    pub device: &'static Device,
    pub id: u64,
    /// Of managed memory.
    pub advice: Mutex<advice::Pages>,
    /// Set once it is shared with other processes.
    pub(super) offer: Mutex<Option<Box<Offer>>>,
    pub(super) sync_memops: AtomicBool,
    pub(super) withdrawn: AtomicBool,
    memory: Option<Arc<Memory>>,
}

impl Allocation {
    /// The first `bytes` of `memory`; change `base` for another part.
    pub fn new(
        device: &'static Device,
        owner: Option<Owner>,
        memory: Arc<Memory>,
        bytes: usize,
        residence: Residence,
        origin: Origin,
    ) -> Self {
        let range = Self::unowned(device, memory.address(), bytes, residence, origin);
        Self {
            owner,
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
            offer: Mutex::default(),
            sync_memops: AtomicBool::new(false),
            withdrawn: AtomicBool::new(false),
            memory: None,
        }
    }

    pub fn memory(&self) -> Option<Arc<Memory>> {
        self.memory.clone()
    }

    pub fn is_shareable(&self) -> bool {
        matches!(self.origin, Origin::Alloc) && self.residence == Residence::Device
    }

    /// Whether even a copy within the device waits, if its call is synchronous.
    pub fn sync_memops(&self) -> bool {
        self.sync_memops.load(Ordering::Relaxed)
    }

    /// What a device's kernels have been allowed to do with it.
    pub fn access_of(&self, device: &Device) -> Access {
        let location = Location::Device(device.ordinal());
        (self.backing()).map_or(Access::ReadWrite, |backing| backing.access(location))
    }

    pub fn backing(&self) -> Option<&dyn Backing> {
        match &self.origin {
            Origin::Backed(backing) => Some(&**backing),
            _ => None,
        }
    }

    pub fn reserved_range(&self) -> Option<(usize, usize)> {
        self.backing()?.reserved_range()
    }
}
