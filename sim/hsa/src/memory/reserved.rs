//! Virtual memory management: reserved addresses, physical memory, and the mappings between them.

use super::{Charge, Grant, Memory};
use crate::abi::*;
use crate::os::{self, Mapping};
use crate::status::{INVALID_ARGUMENT, OUT_OF_RESOURCES, Result, require};
use crate::threads::lock;
use crate::topology::{Agent, Pool};
use sim_rdna::Access;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::ops::Range;
use std::sync::{Arc, Mutex};

const UNKNOWN: hsa_status_t = HSA_STATUS_ERROR_INVALID_ALLOCATION;

struct Reservation {
    addresses: Mapping,
    end: u64,
}

/// Lives until its handle is released and its last mapping is gone.
struct Physical {
    pages: Mutex<Mapping>,
    pool: Pool,
    size: u64,
    /// Only in the process that made it.
    _charge: Option<Charge>,
}

struct Mapped {
    end: u64,
    grants: Vec<Grant>,
    handle: u64,
    offset: u64,
    physical: Arc<Physical>,
}

#[derive(Default)]
pub(super) struct Reserved {
    reservations: BTreeMap<u64, Reservation>,
    /// A handle is here once for its creation and once for each retention.
    handles: HashMap<u64, Vec<Arc<Physical>>>,

    mappings: BTreeMap<u64, Mapped>,
}

impl Reserved {
    fn reservation_around(&self, range: &Range<u64>) -> Result<&Mapping> {
        let before = self
            .reservations
            .range(..=range.start)
            .next_back()
            .map(|(_, it)| it);
        before
            .filter(|it| range.end <= it.end)
            .map(|it| &it.addresses)
            .ok_or(INVALID_ARGUMENT)
    }

    fn mapping_at(&self, address: u64) -> Result<&Mapped> {
        let before = self.mappings.range(..=address).next_back();
        before
            .map(|(_, it)| it)
            .filter(|it| address < it.end)
            .ok_or(UNKNOWN)
    }

    fn is_unmapped(&self, range: &Range<u64>) -> bool {
        self.mappings
            .range(..range.end)
            .next_back()
            .is_none_or(|(_, last)| last.end <= range.start)
    }

    /// The mappings that make up exactly this range.
    fn mappings_of(&self, range: &Range<u64>) -> Result<Vec<Range<u64>>> {
        let (mut parts, mut next) = (Vec::new(), range.start);
        while next < range.end {
            let end = self.mappings.get(&next).ok_or(UNKNOWN)?.end;
            parts.push(next..end);
            next = end;
        }
        require(next == range.end, INVALID_ARGUMENT).map(|()| parts)
    }
}

fn require_whole_pages(numbers: &[u64]) -> Result {
    require(
        numbers.iter().all(|it| it.is_multiple_of(os::page_size())),
        INVALID_ARGUMENT,
    )
}

impl Memory {
    pub fn reserve(
        &self,
        hint: u64,
        size: u64,
        alignment: u64,
        is_host_memory: bool,
    ) -> Result<u64> {
        require(
            size > 0 && (is_host_memory || size.is_multiple_of(os::page_size())),
            INVALID_ARGUMENT,
        )?;
        let map = |hint, size| match is_host_memory {
            true => Mapping::new(size),
            false => Mapping::reserve(hint, size),
        };
        let alignment = alignment.max(os::page_size());
        require(alignment.is_power_of_two(), INVALID_ARGUMENT)?;
        let mut addresses = map(hint, size)?;
        if !addresses.address().is_multiple_of(alignment) {
            addresses = map(0, size.checked_add(alignment).ok_or(OUT_OF_RESOURCES)?)?;
        }
        let start = addresses.address().next_multiple_of(alignment);
        lock(&self.reserved).reservations.insert(
            start,
            Reservation {
                addresses,
                end: start + size,
            },
        );
        Ok(start)
    }

    pub fn free_reservation(&self, range: Range<u64>) -> Result {
        let mut reserved = lock(&self.reserved);
        require(
            reserved.reservations.get(&range.start).ok_or(UNKNOWN)?.end == range.end,
            INVALID_ARGUMENT,
        )?;
        require(reserved.is_unmapped(&range), HSA_STATUS_ERROR_RESOURCE_FREE)?;
        reserved.reservations.remove(&range.start);
        Ok(())
    }

    pub fn create_physical(&'static self, pool: Pool, size: u64) -> Result<u64> {
        require_whole_pages(&[size])?;
        let charge = self
            .charge(pool, size)
            .map_err(|status| if size > 0 { OUT_OF_RESOURCES } else { status })?;
        Ok(self.add_physical(Mapping::shareable(size)?, pool, size, Some(charge)))
    }

    fn add_physical(&self, pages: Mapping, pool: Pool, size: u64, _charge: Option<Charge>) -> u64 {
        // As in AMD's runtime, a handle is an address that nothing else has. HIP relies on that.
        let handle = pages.address();
        let physical = Arc::new(Physical {
            pages: pages.into(),
            pool,
            size,
            _charge,
        });
        lock(&self.reserved).handles.insert(handle, vec![physical]);
        handle
    }

    /// A file stands in for a dma-buf. It is longer than the pages by the number of their GPU.
    pub fn export_physical(&self, handle: u64) -> Result<File> {
        let physical = Arc::clone(&lock(&self.reserved).handles.get(&handle).ok_or(UNKNOWN)?[0]);
        let Agent::Gpu(gpu) = physical.pool.owner else {
            return Err(INVALID_ARGUMENT);
        };
        let (mut pages, _pauses) = (lock(&physical.pages), self.pause_all());
        let file = pages.move_to_file(physical.size)?;
        (file
            .set_len(physical.size + gpu as u64)
            .and_then(|()| file.try_clone()))
        .map_err(|_| OUT_OF_RESOURCES)
    }

    pub fn import_physical(&self, file: &File) -> Result<u64> {
        let length = file.metadata().map_err(|_| INVALID_ARGUMENT)?.len();
        let gpu = length % os::page_size();
        let (size, pool) = (
            length - gpu,
            Pool::own((gpu as usize).min(self.gpus.len() - 1)),
        );
        require(size > 0, INVALID_ARGUMENT)?;
        Ok(self.add_physical(Mapping::of_open_file(file, size)?, pool, size, None))
    }

    pub fn release_physical(&self, handle: u64) -> Result {
        let handles = &mut lock(&self.reserved).handles;
        let holds = handles.get_mut(&handle).ok_or(UNKNOWN)?;
        holds.pop();
        if holds.is_empty() {
            handles.remove(&handle);
        }
        Ok(())
    }

    /// The handle of the memory that is mapped at an address, which must be released once more.
    pub fn retain_physical(&self, address: u64) -> Result<u64> {
        let mut reserved = lock(&self.reserved);
        let mapped = reserved.mapping_at(address)?;
        let (handle, physical) = (mapped.handle, mapped.physical.clone());
        reserved.handles.entry(handle).or_default().push(physical);
        Ok(handle)
    }

    /// No agent has access yet.
    pub fn map(&self, range: Range<u64>, handle: u64, offset: u64) -> Result {
        require_whole_pages(&[range.start, range.end, offset])?;
        let mut reserved = lock(&self.reserved);
        let physical = Arc::clone(&reserved.handles.get(&handle).ok_or(INVALID_ARGUMENT)?[0]);
        let fits = offset.saturating_add(range.end - range.start) <= physical.size;
        require(fits && reserved.is_unmapped(&range), INVALID_ARGUMENT)?;
        let reservation = reserved.reservation_around(&range)?;
        if physical.pool.owner == Agent::Cpu {
            reservation.show(&range, &lock(&physical.pages), offset)?;
        }
        reserved.mappings.insert(
            range.start,
            Mapped {
                end: range.end,
                grants: Vec::new(),
                handle,
                offset,
                physical,
            },
        );
        Ok(())
    }

    pub fn unmap(&self, range: Range<u64>) -> Result {
        let mut reserved = lock(&self.reserved);
        for part in reserved.mappings_of(&range)? {
            reserved.mappings.remove(&part.start);
            // SAFETY: the grants went with the mapping.
            unsafe { reserved.reservation_around(&part)?.hide(&part) }?;
        }
        Ok(())
    }

    pub fn set_access(
        &'static self,
        range: Range<u64>,
        agent: Agent,
        access: Option<Access>,
    ) -> Result {
        let mut reserved = lock(&self.reserved);
        for part in reserved.mappings_of(&range)? {
            let Mapped {
                grants,
                physical,
                offset,
                ..
            } = reserved.mappings.get_mut(&part.start).ok_or(UNKNOWN)?;
            let (pool, host_address) = (physical.pool, lock(&physical.pages).address() + *offset);
            // SAFETY: the mapping holds the pages, and drops its grants first.
            let new =
                access.map(|access| unsafe { self.grant(agent, part, access, pool, host_address) });
            grants.retain(|grant| grant.agent != agent);
            grants.extend(new);
        }
        Ok(())
    }

    pub fn access(&self, address: u64, agent: Agent) -> Result<Option<Access>> {
        let reserved = lock(&self.reserved);
        let mapped = reserved.mapping_at(address)?;
        Ok(mapped
            .grants
            .iter()
            .find(|grant| grant.agent == agent)
            .map(|grant| grant.access))
    }
}
