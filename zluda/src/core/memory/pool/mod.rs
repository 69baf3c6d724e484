//! Stream-ordered pools. They are ours, since HIP's refuse host memory.
//!
//! A pool takes chunks from `spare` and hands out ranges of them. A free notes the point that its
//! stream has reached, and the range goes only to a stream that is ordered after that point.

mod ranges;
mod registry;

use std::collections::BTreeMap;
use std::sync::Arc;

use cuda_types::CUresult;
use parking_lot::Mutex;
use ranges::{EarlierFrees, Range, Ranges, Taken};
pub use registry::{after_wait, any, current, set_current, standard, trim_all};

use super::spare::{self, Kind};
use super::{Access, Allocation, Grants, Location, Origin};
use crate::core::device::Device;
use crate::core::handle::{Handle, Object};
use crate::core::stream::{Point, Stream};
use crate::error::Result;
use crate::hip::Memory;

const ALIGNMENT: usize = 256;
/// As on NVIDIA, a pool's limit and its reserved size are multiples of this.
const GRANULE: usize = 32 << 20;

pub struct Pool {
    pub handle: Handle<Pool>,
    pub kind: Kind,
    /// Whether it is its location's default pool, which cannot be destroyed.
    pub is_standard: bool,
    limit: Option<usize>,
    state: Mutex<State>,
}

/// When a stream may have what another one has freed.
#[derive(Clone, Copy)]
pub struct Settings {
    /// If it has waited for an event recorded after the free.
    pub follow_events: bool,
    /// If the free turns out to be done.
    pub opportunistic: bool,
    /// If the pool cannot grow; the stream is then made to wait for the free.
    pub insert_waits: bool,
    pub release_threshold: u64,
}

/// A count of bytes, with its high-water mark.
#[derive(Clone, Copy, Default)]
pub struct Gauge {
    pub now: usize,
    pub highest: usize,
}

impl Gauge {
    pub fn set(&mut self, bytes: usize) {
        (self.now, self.highest) = (bytes, self.highest.max(bytes));
    }

    pub fn reset_mark(&mut self) {
        self.highest = self.now;
    }
}

struct Chunk {
    memory: Arc<Memory>,
    bytes: usize,
    loans: usize,
}

pub struct State {
    pub settings: Settings,
    /// The bytes asked for.
    pub used: Gauge,
    pub reserved: Gauge,
    grants: Grants,
    chunks: BTreeMap<usize, Chunk>,
    chunk_bytes: usize,
    /// `used`, with each allocation rounded up.
    lent_bytes: usize,
    free: Ranges,
    /// Whether the registry will have it release memory at the next wait.
    listed: bool,
}

/// What an allocation has from its pool.
pub struct Loan {
    pub pool: Arc<Pool>,
    chunk: usize,
    earlier: EarlierFrees,
}

impl Object for Pool {
    const NAME: &'static str = "memory pool";
    const INVALID: CUresult = CUresult::CUDA_ERROR_INVALID_VALUE;
}

impl Pool {
    /// A `max_bytes` of 0 sets no limit.
    pub fn create(kind: Kind, max_bytes: usize, is_standard: bool) -> Result<Arc<Self>> {
        let mut grants = Grants::default();
        if let Kind::At(location) = kind {
            grants.set(location, Access::ReadWrite);
        }
        let settings = Settings {
            follow_events: true,
            opportunistic: true,
            insert_waits: true,
            release_threshold: 0,
        };
        let pool = Handle::create(None, |handle| Self {
            handle,
            kind,
            is_standard,
            limit: max_bytes
                .checked_next_multiple_of(GRANULE)
                .filter(|&limit| limit > 0),
            state: Mutex::new(State {
                settings,
                used: Gauge::default(),
                reserved: Gauge::default(),
                grants,
                chunks: BTreeMap::new(),
                chunk_bytes: 0,
                lent_bytes: 0,
                free: Ranges::default(),
                listed: false,
            }),
        })?;
        registry::add(&pool);
        Ok(pool)
    }

    /// Memory that is in use stays so, and goes back when it is freed.
    pub fn destroy(self: &Arc<Self>) -> Result {
        ensure!(
            !self.is_standard,
            INVALID_VALUE,
            "a default pool cannot be destroyed"
        );
        self.handle.remove()?;
        registry::remove(self);
        self.change(|state| {
            state.settings.release_threshold = 0;
            state.release(self.kind, true, |_, _| true);
        });
        Ok(())
    }

    /// Reads or changes the settings and the gauges.
    pub fn change<R>(self: &Arc<Self>, action: impl FnOnce(&mut State) -> R) -> R {
        let mut state = self.state.lock();
        let result = action(&mut state);
        self.list_if_over_threshold(&mut state);
        result
    }

    fn list_if_over_threshold(self: &Arc<Self>, state: &mut State) {
        if !state.listed && state.is_over_threshold() {
            state.listed = true;
            registry::list_for_release(self);
        }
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
    pub fn allocate(self: &Arc<Self>, bytes: usize, stream: &Arc<Stream>) -> Result<usize> {
        Memory::check_size(bytes)?;
        let device = match self.kind {
            Kind::At(Location::Device(ordinal)) => Device::get(ordinal)?,
            _ => stream.context.device,
        };
        let rounded = bytes.next_multiple_of(ALIGNMENT);
        let mut state = self.state.lock();
        if let Some(limit) = self.limit {
            let used = state.lent_bytes;
            ensure!(
                used + rounded <= limit,
                OUT_OF_MEMORY,
                "the pool has {used} of its {limit} bytes in use, so {bytes} more do not fit"
            );
        }
        let Taken {
            address,
            chunk,
            earlier,
        } = match state.free.take(rounded, stream.id) {
            Some(taken) => taken,
            None => self.make_room(&mut state, rounded, stream)?,
        };
        state
            .chunks
            .entry(chunk)
            .and_modify(|chunk| chunk.loans += 1);
        state.lent_bytes += rounded;
        let used = state.used.now + bytes;
        state.used.set(used);
        drop(state);
        let origin = Origin::Pool(Loan {
            pool: self.clone(),
            chunk,
            earlier,
        });
        Ok(
            Allocation::unowned(device, address, bytes, self.kind.residence(), origin)
                .publish()
                .base,
        )
    }

    /// Tries each way to find `bytes`, from the cheapest on.
    fn make_room(&self, state: &mut State, bytes: usize, stream: &Arc<Stream>) -> Result<Taken> {
        let settings = state.settings;
        if settings.opportunistic {
            state.free.settle(Point::is_reached);
        }
        let ordered = |point: &Point| {
            point.stream == stream.id || (settings.follow_events && stream.follows(point))
        };
        if let Some(taken) = state
            .free
            .take(bytes, stream.id)
            .or_else(|| state.free.take_across(bytes, ordered))
        {
            return Ok(taken);
        }
        // What is left idle was too small, and the new chunk can do its job too.
        state.release(self.kind, false, |_, _| true);
        let room = |state: &State| {
            self.limit
                .map_or(usize::MAX, |limit| limit.saturating_sub(state.chunk_bytes))
        };
        if room(state) < bytes {
            if settings.insert_waits
                && let Some(taken) = state.take_after_waits(bytes, stream)?
            {
                return Ok(taken);
            }
            let limit = self.limit.unwrap_or(usize::MAX);
            state.release(self.kind, true, |state, _| {
                state.chunk_bytes + bytes > limit
            });
        }
        // Under a limit, a large request gets no more than it asks for: a chunk's tail might be lost.
        let exact = self.limit.is_some() && bytes > GRANULE / 16;
        let size = if exact {
            bytes
        } else {
            bytes.next_multiple_of(GRANULE).min(room(state).max(bytes))
        };
        let gpu = stream.context.device.gpu;

        let memory = match spare::obtain(self.kind, gpu, size) {
            Ok(memory) => memory,
            Err(shortage) if settings.insert_waits => {
                return state.take_after_waits(bytes, stream)?.ok_or(shortage);
            }
            Err(shortage) => return Err(shortage),
        };
        let chunk = memory.address();
        state.chunks.insert(
            chunk,
            Chunk {
                memory,
                bytes: size,
                loans: 0,
            },
        );
        state.set_chunk_bytes(state.chunk_bytes + size);
        if size > bytes {
            state.free.add(
                chunk + bytes,
                Range {
                    bytes: size - bytes,
                    chunk,
                    freed: None,
                },
            );
        }
        Ok(Taken {
            address: chunk,
            chunk,
            earlier: EarlierFrees::new(),
        })
    }

    /// Gives back what is idle, as long as `keep` bytes stay.
    pub fn trim(&self, keep: usize) {
        self.state.lock().trim(self.kind, keep);
    }
}

impl Loan {
    /// `point` is where a stream frees it. With none, the program has finished with it.
    pub fn end(&self, allocation: &Allocation, point: Option<Point>) -> Result {
        let freed = match point {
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
        let (bytes, chunk) = (allocation.bytes.next_multiple_of(ALIGNMENT), self.chunk);
        self.pool.change(|state| {
            state.free.add(
                allocation.base,
                Range {
                    bytes,
                    chunk,
                    freed,
                },
            );
            state
                .chunks
                .entry(chunk)
                .and_modify(|chunk| chunk.loans -= 1);
            state.lent_bytes -= bytes;
            state.used.now -= allocation.bytes;
        });
        Ok(())
    }
}

impl State {
    fn set_chunk_bytes(&mut self, bytes: usize) {
        self.chunk_bytes = bytes;
        self.reserved.set(bytes.next_multiple_of(GRANULE));
    }

    fn is_over_threshold(&self) -> bool {
        self.reserved.now as u64 > self.settings.release_threshold
    }

    fn take_after_waits(&mut self, bytes: usize, stream: &Arc<Stream>) -> Result<Option<Taken>> {
        let Some(taken) = self.free.take_across(bytes, |_| true) else {
            return Ok(None);
        };
        stream.in_order(|queue| taken.earlier.iter().try_for_each(|point| point.hold(queue)))?;
        Ok(Some(taken))
    }

    fn trim(&mut self, kind: Kind, keep: usize) {
        self.free.settle(Point::is_reached);
        self.release(kind, false, |state, bytes| {
            (state.chunk_bytes - bytes).next_multiple_of(GRANULE) >= keep
        });
    }

    /// Passes on each chunk that has nothing in use and whose size `may_go` accepts.
    fn release(&mut self, kind: Kind, even_pending: bool, may_go: impl Fn(&Self, usize) -> bool) {
        let unused = self.chunks.iter().filter(|(_, chunk)| chunk.loans == 0);
        let unused: Vec<_> = unused
            .map(|(&address, chunk)| (address, chunk.bytes))
            .collect();
        for (address, bytes) in unused {
            if may_go(self, bytes)
                && let Some(taken) = self.free.take_chunk(address, bytes, even_pending)
                && let Some(chunk) = self.chunks.remove(&address)
            {
                self.set_chunk_bytes(self.chunk_bytes - bytes);
                spare::keep(kind, chunk.memory, taken.earlier.into_vec());
            }
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.state.get_mut().release(self.kind, true, |_, _| true);
    }
}
