//! Virtual memory management: reserved addresses, physical memory, and mappings between them.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cuda_types::CUmemAllocationProp;

use super::allocation::{Allocation, Backing, Origin};
use super::claim::Claim;
use super::kind::{Kind, Residence};
use super::location::{Access, Grants, Location};
use super::parcel::{Parcel, Subject};
use super::reclaim::with_room;
use super::{host_regions, map};
use crate::base::handle::{Handle, object};
use crate::base::point::Point;
use crate::device::{self, Device};
use crate::error::Result;
use crate::hip::{self, AddressRange, Hint, Memory};
use crate::locks::Mutex;
use crate::os;

pub use crate::hip::GRANULARITY;

struct Space {
    ranges: BTreeMap<usize, AddressRange>,
    mappings: BTreeMap<usize, Arc<Allocation>>,
}

static SPACE: Mutex<Space> = Mutex::new(Space {
    ranges: BTreeMap::new(),
    mappings: BTreeMap::new(),
});

static ANY_RANGES: AtomicBool = AtomicBool::new(false);

pub struct Physical {
    pub handle: Handle<Physical>,
    pub properties: CUmemAllocationProp,
    location: Location,
    bytes: usize,
    pages: Pages,
    holders: Mutex<Holders>,
}

// SAFETY: the only pointer is in `properties`, where it is null.
unsafe impl Send for Physical {}
// SAFETY: as for `Send`.
unsafe impl Sync for Physical {}

/// The handle lasts while there is either kind, since a mapping can be asked for it.
struct Holders {
    program: usize,
    mappings: usize,
}

enum Pages {
    Device(hip::Pages),
    /// HIP 6 cannot create these, so we map them ourselves and have HIP register the mapping.
    Host(os::SharedPages),
}

pub struct Mapping {
    /// The first address and the size of the reserved range that it lies in.
    range: (usize, usize),
    grants: Mutex<Grants>,
    /// Taken by the unmap, so that another thread's look-up cannot delay that.
    view: Mutex<Option<View>>,
    physical: Arc<Physical>,
}

enum View {
    Device(hip::Mapping),
    Host {
        _registration: Memory,
        _pages: os::PageView,
    },
}

object!(Physical, "allocation handle", INVALID_VALUE);

fn check_granular(address: usize, bytes: usize) -> Result {
    ensure!(
        bytes > 0
            && (address | bytes).is_multiple_of(GRANULARITY)
            && address.checked_add(bytes).is_some(),
        INVALID_VALUE,
        "{bytes} bytes at {address:#x} are not whole granules of {GRANULARITY} bytes"
    );
    Ok(())
}

/// Nothing else is mapped, unmapped or freed there while the claim lasts.
fn claim(address: usize, bytes: usize) -> Result<Claim> {
    check_granular(address, bytes)?;
    Claim::new(address..address + bytes).ok_or_else(|| {
        error!(
            INVALID_VALUE,
            "another thread is changing a part of the range"
        )
    })
}

pub fn reserve(bytes: usize, alignment: usize, hint: usize) -> Result<usize> {
    check_granular(hint, bytes)?;
    ensure!(
        alignment.count_ones() <= 1,
        INVALID_VALUE,
        "the alignment, {alignment}, is no power of two"
    );
    Memory::check_size(bytes.max(alignment))?;
    let range = AddressRange::new(bytes, alignment.max(GRANULARITY), hint)?;
    let base = range.base;
    ANY_RANGES.store(true, Ordering::Relaxed);
    SPACE.lock().ranges.insert(base, range);
    Ok(base)
}

pub fn free_range(address: usize, bytes: usize) -> Result {
    let _claim = claim(address, bytes)?;
    let mut space = SPACE.lock();
    let is_range = space
        .ranges
        .get(&address)
        .is_some_and(|range| range.bytes == bytes);
    ensure!(
        is_range,
        INVALID_VALUE,
        "{bytes} bytes at {address:#x} are not one reserved range"
    );
    let is_empty = space
        .mappings
        .range(address..address + bytes)
        .next()
        .is_none();
    ensure!(
        is_empty,
        INVALID_VALUE,
        "a part of the range is still mapped"
    );
    let range = space.ranges.remove(&address);
    drop(space);
    drop(range);
    Ok(())
}

impl Physical {
    pub fn create(
        bytes: usize,
        location: Location,
        properties: CUmemAllocationProp,
    ) -> Result<Handle<Self>> {
        check_granular(0, bytes)?;
        Memory::check_size(bytes)?;
        let pages = match location {
            Location::Device(ordinal) => {
                let gpu = Device::get(ordinal)?.gpu;
                Pages::Device(with_room(Kind::At(location), || {
                    hip::Pages::new(gpu, bytes, properties.requestedHandleTypes.0 != 0)
                })?)
            }
            _ => {
                ensure!(
                    os::HAS_SHARED_PAGES,
                    NOT_SUPPORTED,
                    "on this system, only device memory can be mapped"
                );
                let total = os::available_and_total_memory().map_or(usize::MAX, |(_, total)| total);
                ensure!(
                    bytes <= total,
                    OUT_OF_MEMORY,
                    "the host has only {total} bytes"
                );
                let pages = os::SharedPages::new(bytes);
                Pages::Host(
                    pages.map_err(|cause| {
                        error!(OUT_OF_MEMORY, "cannot make host pages: {cause}")
                    })?,
                )
            }
        };
        Self::with_pages(bytes, location, properties, pages)
    }

    /// Gives a new descriptor.
    pub fn export(&self) -> Result<i32> {
        ensure!(
            self.properties.requestedHandleTypes.0 != 0,
            INVALID_VALUE,
            "the memory was imported, or made with no requestedHandleTypes"
        );
        let pieces =
            match &self.pages {
                Pages::Device(pages) => pages.export()?,
                Pages::Host(pages) => vec![pages.descriptor().map_err(|cause| {
                    error!(OPERATING_SYSTEM, "cannot make a descriptor: {cause}")
                })?],
            };
        Parcel {
            subject: Subject::Memory,
            location: self.location,
            number: self.bytes as u64,
            pieces,
        }
        .pack()
    }

    pub fn import(descriptor: i32) -> Result<Handle<Self>> {
        let Parcel {
            location,
            number,
            mut pieces,
            ..
        } = Parcel::unpack(descriptor, Subject::Memory)?;
        let bytes = number as usize;
        ensure!(
            !pieces.is_empty(),
            UNKNOWN,
            "descriptor {descriptor} holds no memory"
        );
        let pages = match location.is_host() {
            true => Pages::Host(os::SharedPages::of(pieces.remove(0))),
            false => Pages::Device(hip::Pages::import(location.device()?.gpu, bytes, &pieces)?),
        };
        let properties = CUmemAllocationProp {
            type_: cuda_types::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
            location: location.into(),
            ..Default::default()
        };
        Self::with_pages(bytes, location, properties, pages)
    }

    fn with_pages(
        bytes: usize,
        location: Location,
        properties: CUmemAllocationProp,
        pages: Pages,
    ) -> Result<Handle<Self>> {
        let holders = Mutex::new(Holders {
            program: 1,
            mappings: 0,
        });
        let make = |handle| Self {
            handle,
            properties,
            location,
            bytes,
            pages,
            holders,
        };
        Ok(Handle::create(None, make)?.handle)
    }

    pub fn release(&self) -> Result {
        self.let_go(|holders| &mut holders.program)
    }

    fn let_go(&self, count: fn(&mut Holders) -> &mut usize) -> Result {
        let mut holders = self.holders.lock();
        let count = count(&mut holders);
        ensure!(*count > 0, INVALID_VALUE, "the handle has been released");
        *count -= 1;
        if holders.program + holders.mappings == 0 {
            drop(holders);
            self.handle.remove()?;
        }
        Ok(())
    }

    pub fn map(self: Arc<Self>, address: usize, bytes: usize, offset: usize) -> Result {
        let _claim = claim(address, bytes)?;
        let size = self.bytes;
        ensure!(
            offset == 0 && bytes == size,
            NOT_SUPPORTED,
            "only all {size} bytes of the handle can be mapped"
        );
        let range = SPACE.lock().vacant_range(address, address + bytes)?;
        // SAFETY: the range is reserved, vacant and of this size. The claim keeps it so, and a range
        // that holds a mapping is not freed.
        let view = Mutex::new(Some(unsafe { self.view(address) }?));
        let (device, residence) = (self.location.device()?, Kind::At(self.location).residence());
        self.holders.lock().mappings += 1;
        let origin = Origin::Backed(Box::new(Mapping {
            range,
            grants: Mutex::default(),
            view,
            physical: self,
        }));
        let allocation = Allocation::unowned(device, address, bytes, residence, origin).publish();
        SPACE.lock().mappings.insert(address, allocation);
        Ok(())
    }

    /// # Safety
    /// As for [`hip::Pages::map`].
    unsafe fn view(&self, address: usize) -> Result<View> {
        let pages = match &self.pages {
            Pages::Device(pages) => {
                // SAFETY: the caller's promise.
                return unsafe { pages.map(address) }.map(View::Device);
            }
            // SAFETY: the caller's promise.
            Pages::Host(pages) => unsafe { pages.map(address, self.bytes) },
        };
        let pages =
            pages.map_err(|cause| error!(OPERATING_SYSTEM, "cannot map host pages: {cause}"))?;
        Ok(View::Host {
            // SAFETY: the pages are new, and are for the program.
            _registration: unsafe { pin_in_place(self.location, address, self.bytes, ()) }?,
            _pages: pages,
        })
    }
}

/// Pins pages that other mappings may show too. `keeper` is dropped once they are unpinned.
///
/// # Safety
/// As for [`Memory::registered`].
pub(super) unsafe fn pin_in_place(
    location: Location,
    address: usize,
    bytes: usize,
    keeper: impl Any + Send + Sync,
) -> Result<Memory> {
    if let Location::Node(node) = location {
        hip::bind_to_node(address, bytes, node);
    }
    let gpu = location.device()?.gpu;
    // SAFETY: the caller's promise.
    let memory = with_room(Kind::PINNED, || unsafe {
        Memory::registered(gpu, address, bytes)
    })?
    .with_companion(keeper);
    if memory.address_on_device()? != address {
        show_in_place(address, bytes)?;
    }
    host_regions::noted(memory, address)
}

/// Has kernels see host memory at the host's address, by the means that managed memory uses.
fn show_in_place(address: usize, bytes: usize) -> Result {
    for device in device::all() {
        ensure!(
            device.properties.concurrentManagedAccess != 0,
            NOT_SUPPORTED,
            "this HIP cannot show host memory to kernels at a chosen address"
        );
        hip::advise(
            address,
            bytes,
            Hint::hipMemAdviseSetAccessedBy,
            Some(device.gpu),
        )?;
    }
    Ok(())
}

impl Space {
    fn holds(&self, address: usize) -> bool {
        let range = self.ranges.range(..=address).next_back();
        range.is_some_and(|(base, range)| address - base < range.bytes)
    }

    /// The reserved range that holds `start`, if it and those that adjoin it reach `end`.
    fn range_around(&self, start: usize, end: usize) -> Result<(usize, usize)> {
        let first = self
            .ranges
            .range(..=start)
            .next_back()
            .map(|(_, range)| (range.base, range.bytes));
        let mut reached = first.map_or(0, |(base, bytes)| base + bytes);
        while reached > start
            && reached < end
            && let Some(next) = self.ranges.get(&reached)
        {
            reached += next.bytes;
        }
        let range = first.filter(|_| reached >= end);
        range.ok_or_else(|| error!(INVALID_VALUE, "{start:#x} to {end:#x} is not all reserved"))
    }

    /// The same, if nothing is mapped from `start` to `end`.
    fn vacant_range(&self, start: usize, end: usize) -> Result<(usize, usize)> {
        let range = self.range_around(start, end)?;
        let before_end = self.mappings.range(..end).next_back();
        let is_vacant = before_end.is_none_or(|(base, other)| base + other.bytes <= start);
        ensure!(
            is_vacant,
            INVALID_VALUE,
            "a part of the range is mapped already"
        );
        Ok(range)
    }

    /// The mappings in a claimed range, which must not split one.
    fn mappings_in(&self, address: usize, bytes: usize) -> Result<Vec<Arc<Allocation>>> {
        let end = address + bytes;
        self.range_around(address, end)?;
        for edge in [address, end] {
            let before = self.mappings.range(..edge).next_back();
            let splits = before.is_some_and(|(start, mapping)| start + mapping.bytes > edge);
            ensure!(!splits, INVALID_VALUE, "{edge:#x} is inside a mapping");
        }
        Ok(self
            .mappings
            .range(address..end)
            .map(|(_, mapping)| mapping.clone())
            .collect())
    }
}

pub fn unmap(address: usize, bytes: usize) -> Result {
    let _claim = claim(address, bytes)?;
    let all = SPACE.lock().mappings_in(address, bytes)?;
    for allocation in &all {
        SPACE.lock().mappings.remove(&allocation.base);
        allocation.withdraw()?;
        let mapping = Mapping::of(allocation)?;
        let view = mapping.view.lock().take();
        drop(view);
        mapping.physical.let_go(|holders| &mut holders.mappings)?;
    }
    Ok(())
}

pub fn set_access(address: usize, bytes: usize, grants: &[(Location, Access)]) -> Result {
    check_granular(address, bytes)?;
    // Threads may well give different devices access to one range at once.
    let _claim = loop {
        match claim(address, bytes) {
            Ok(claim) => break claim,
            Err(_) => std::thread::yield_now(),
        }
    };
    let all = SPACE.lock().mappings_in(address, bytes)?;
    let ends = all
        .first()
        .zip(all.last())
        .map(|(first, last)| (first.base, last.base + last.bytes));
    ensure!(
        ends == Some((address, address + bytes)),
        INVALID_VALUE,
        "the range does not start and end with mappings"
    );
    let on_device = all
        .iter()
        .any(|allocation| allocation.residence == Residence::Device);
    let for_host = grants.iter().any(|(location, _)| location.is_host());
    ensure!(
        !(on_device && for_host),
        NOT_SUPPORTED,
        "the host cannot be given device memory"
    );
    let mut changes = Vec::new();
    for allocation in &all {
        let mapping = Mapping::of(allocation)?;
        let old = mapping.grants.lock().clone();
        let mut new = old.clone();
        (grants.iter()).for_each(|&(location, access)| new.set(location, access));
        let told = mapping.tell_hip(&new, &old);
        changes.push((mapping, old, new));
        if told.is_err() {
            (changes.iter()).for_each(|(mapping, old, new)| _ = mapping.tell_hip(old, new));
            return told;
        }
    }
    for (mapping, _, new) in changes {
        *mapping.grants.lock() = new;
    }
    Ok(())
}

impl Backing for Mapping {
    fn free(&self, allocation: &Allocation, _: Option<Point>) -> Result {
        bail!(
            INVALID_VALUE,
            "{:#x} came from cuMemMap, and needs cuMemUnmap",
            allocation.base
        )
    }

    fn access(&self, location: Location) -> Access {
        self.grants.lock().get(location)
    }

    fn reserved_range(&self) -> Option<(usize, usize)> {
        Some(self.range)
    }

    fn has_shareable_handle(&self) -> bool {
        self.physical.properties.requestedHandleTypes.0 != 0
    }
}

impl Mapping {
    pub fn of(allocation: &Allocation) -> Result<&Self> {
        let mapping =
            (allocation.backing()).and_then(|backing| (backing as &dyn Any).downcast_ref());
        mapping.ok_or_else(|| {
            error!(
                INVALID_VALUE,
                "{:#x} did not come from cuMemMap", allocation.base
            )
        })
    }

    /// Workaround *access for all*: HIP copies with a kernel, on a GPU of its own choice, which
    /// faults if that one has no access. So each GPU that can have it gets the most that any has.
    fn tell_hip(&self, new: &Grants, old: &Grants) -> Result {
        let Some(View::Device(view)) = &*self.view.lock() else {
            return Ok(());
        };
        let widest = new.widest();
        for device in device::all() {
            let result = view.set_access(
                device.gpu,
                widest != Access::None,
                widest == Access::ReadWrite,
            );
            let location = Location::Device(device.ordinal());
            let is_revoked = widest == Access::None && old.get(location) != Access::None;
            if new.get(location) != Access::None || is_revoked {
                result?;
            }
        }
        Ok(())
    }

    pub fn retain_handle(&self) -> Handle<Physical> {
        self.physical.holders.lock().program += 1;
        self.physical.handle
    }
}

/// Checks that adjoining mappings of one kind cover a range, and gives the least access among them.
pub fn access_over(start: usize, end: usize, residence: Residence) -> Option<Access> {
    let (mut next, mut least) = (start, Access::ReadWrite);
    while next < end {
        let allocation = map::find(next)?.allocation;
        let mapping = Mapping::of(&allocation)
            .ok()
            .filter(|_| allocation.residence == residence)?;
        least = least.min(mapping.grants.lock().widest());
        next = allocation.base + allocation.bytes;
    }
    Some(least)
}

/// A reserved address with nothing behind it would pass for the host's own memory.
pub fn is_reserved(address: usize) -> bool {
    ANY_RANGES.load(Ordering::Relaxed) && SPACE.lock().holds(address)
}
