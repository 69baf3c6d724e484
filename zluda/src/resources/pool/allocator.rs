//! A pool, and the allocations that it hands out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::ranges::{EarlierFrees, Taken};
use super::state::{ALIGNMENT, Room, State};
use crate::base::handle::{AnyHandle, Handle, object};
use crate::base::point::Point;
use crate::device::Device;
use crate::error::Result;
use crate::hip::Memory;
use crate::locks::{Mutex, rank};
use crate::memory::shared;
use crate::memory::{Access, Allocation, Backing, Kind, Location, Origin, spare};
use crate::queue::stream::Stream;

/// The pools that have had a free and are over their thresholds.
static LISTED: Mutex<Vec<Arc<Pool>>> = Mutex::new(Vec::new());
static ANY_LISTED: AtomicBool = AtomicBool::new(false);

pub struct Pool {
    pub handle: Handle<Pool>,
    pub kind: Kind,
    pub request: Request,
    pub sharing: Sharing,
    state: Mutex<State, { rank::POOL }>,
}

/// What a pool was made with.
#[derive(Clone, Copy, Default)]
pub struct Request {
    /// Zero sets no limit.
    pub max_bytes: usize,
    /// Whether it is its location's default pool, which cannot be destroyed.
    pub is_standard: bool,
}

/// A key tells a pool from all others of any process.
pub enum Sharing {
    Forbidden,
    Allowed { key: u64, is_exported: AtomicBool },
    Imported { key: u64 },
}

/// What an allocation has from its pool.
pub(super) struct Loan {
    pub pool: Arc<Pool>,
    pub chunk: usize,
    earlier: EarlierFrees,
}

object!(Pool, "memory pool", INVALID_VALUE);

impl Pool {
    pub(super) fn new(
        handle: Handle<Self>,
        kind: Kind,
        request: Request,
        sharing: Sharing,
    ) -> Self {
        Self {
            handle,
            kind,
            request,
            sharing,
            state: Mutex::new(State::new(kind, request.max_bytes)),
        }
    }

    pub fn check_own(&self) -> Result {
        ensure!(
            !matches!(self.sharing, Sharing::Imported { .. }),
            INVALID_VALUE,
            "an imported pool has only the pointers that are imported into it"
        );
        Ok(())
    }

    fn new_chunk(&self, stream: &Stream, bytes: usize) -> Result<Arc<Memory>> {
        self.check_own()?;
        match (self.kind, &self.sharing) {
            (Kind::At(location), Sharing::Allowed { key, .. }) if location.is_host() => {
                shared::new_host_block(*key, location, bytes).map(Arc::new)
            }
            _ => spare::obtain(self.kind, stream.context.device.gpu, bytes),
        }
    }

    /// Reads or changes the settings and the gauges.
    pub fn change<R>(self: &Arc<Self>, action: impl FnOnce(&mut State) -> R) -> R {
        let mut state = self.state.lock();
        let result = action(&mut state);
        self.list_if_over_threshold(&mut state);
        result
    }

    fn list_if_over_threshold(self: &Arc<Self>, state: &mut State) {
        if !state.is_listed && state.is_over_threshold() {
            state.is_listed = true;
            LISTED.lock().push(self.clone());
            ANY_LISTED.store(true, Ordering::Release);
        }
    }

    /// Gives back what is idle, as long as `keep` bytes stay.
    pub fn trim(&self, keep: usize) {
        self.state.lock().trim(keep);
    }

    pub fn access(&self, location: Location) -> Access {
        match self.kind {
            Kind::Managed => Access::ReadWrite,
            Kind::At(_) => self.state.lock().grants.get(location),
        }
    }

    pub fn set_access(&self, grants: &[(Location, Access)]) -> Result {
        let Kind::At(home) = self.kind else {
            bail!(
                NOT_SUPPORTED,
                "every processor may always use managed memory"
            );
        };
        for &(location, access) in grants {
            ensure!(
                access != Access::Read,
                NOT_SUPPORTED,
                "a pool cannot be made read-only"
            );
            match (home, location) {
                (Location::Device(owner), Location::Device(user)) if owner == user => {
                    ensure!(
                        access != Access::None,
                        INVALID_DEVICE,
                        "device {owner} cannot lose its own pool"
                    );
                }
                (Location::Device(owner), Location::Device(user)) if access != Access::None => {
                    let (from, to) = (Device::get(user)?.gpu, Device::get(owner)?.gpu);
                    ensure!(
                        from.can_reach(to)?,
                        INVALID_DEVICE,
                        "device {owner} is no peer of device {user}"
                    );
                    from.reach(to)?;
                }
                (_, Location::Device(_)) => {}
                _ => ensure!(
                    home.is_host() == (access == Access::ReadWrite),
                    NOT_SUPPORTED,
                    "the host's access to a pool cannot change"
                ),
            }
        }
        let mut state = self.state.lock();
        grants
            .iter()
            .for_each(|&(location, access)| state.grants.set(location, access));
        Ok(())
    }

    /// Memory that work queued on `stream` from now on may use.
    pub fn allocate(self: &Arc<Self>, bytes: usize, stream: &Stream) -> Result<usize> {
        Memory::check_size(bytes)?;
        let device = match self.kind {
            Kind::At(Location::Device(ordinal)) => Device::get(ordinal)?,
            _ => stream.context.device,
        };
        let rounded = bytes.next_multiple_of(ALIGNMENT);
        let mut state = self.state.lock();
        state.check_limit(rounded)?;
        let Taken {
            address,
            chunk,
            earlier,
        } = match state.find_room(rounded, stream)? {
            Room::Found(taken) => taken,
            Room::Wanted(size) => {
                drop(state);
                let memory = self.new_chunk(stream, size);
                state = self.state.lock();
                // Another thread may have used the limit up meanwhile.
                match (state.check_limit(rounded), memory) {
                    (Ok(()), Ok(memory)) => state.grow(memory, size, rounded),
                    (Ok(()), Err(shortage)) => {
                        state.take_after_waits(rounded, stream)?.ok_or(shortage)?
                    }
                    (Err(full), memory) => {
                        memory
                            .into_iter()
                            .for_each(|memory| spare::keep(self.kind, memory, Vec::new()));
                        return Err(full);
                    }
                }
            }
        };
        state.lend(chunk, bytes);
        drop(state);
        let pool = self.clone();
        let origin = Origin::Backed(Box::new(Loan {
            pool,
            chunk,
            earlier,
        }));
        let allocation = Allocation::unowned(device, address, bytes, self.kind.residence(), origin);
        Ok(allocation.publish_address())
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.state.get_mut().release(true, |_, _| true);
    }
}

impl Backing for Loan {
    fn free(&self, allocation: &Allocation, at: Option<Point>) -> Result {
        let freed = match at {
            Some(point) => Some(point),
            // Its last owner may not have finished, and a range can wait for only one point.
            None => {
                let mut pending = self.earlier.iter().filter(|point| !point.is_reached());
                let first = pending.next().cloned();
                pending.try_for_each(Point::wait)?;
                first
            }
        };
        allocation.withdraw()?;
        (self.pool)
            .change(|state| state.take_back(self.chunk, allocation.base, allocation.bytes, freed));
        Ok(())
    }

    fn access(&self, location: Location) -> Access {
        self.pool.access(location)
    }

    fn has_shareable_handle(&self) -> bool {
        matches!(self.pool.sharing, Sharing::Allowed { .. })
    }

    fn pool(&self) -> AnyHandle {
        self.pool.handle.cast()
    }
}

/// The program has waited for one stream, or for something else.
#[inline]
pub fn release_over_thresholds(stream: Option<u64>) {
    if ANY_LISTED.load(Ordering::Acquire) {
        release_listed(stream);
    }
}

#[cold]
fn release_listed(stream: Option<u64>) {
    ANY_LISTED.store(false, Ordering::Release);
    let listed = std::mem::take(&mut *LISTED.lock());
    let passed = |point: &Point| stream.is_none_or(|id| id == point.stream) && point.is_reached();
    for pool in &listed {
        let mut state = pool.state.lock();
        state.is_listed = false;
        if state.release_to_threshold(passed) {
            pool.list_if_over_threshold(&mut state);
        }
    }
}
