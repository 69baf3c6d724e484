//! A pool's chunks, settings and counts.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::ranges::{EarlierFrees, Range, Ranges, Taken};
use crate::base::id::new_id;
use crate::base::point::Point;
use crate::error::Result;
use crate::hip::Memory;
use crate::memory::{Access, Grants, Kind, spare};
use crate::queue::stream::Stream;

pub const ALIGNMENT: usize = 256;
/// As on NVIDIA, a pool's limit and its reserved size are multiples of this.
const GRANULE: usize = 32 << 20;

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
    id: u64,
    memory: Arc<Memory>,
    bytes: usize,
    loans: usize,
}

pub struct State {
    pub settings: Settings,
    /// The bytes asked for.
    pub used: Gauge,
    pub reserved: Gauge,
    pub(super) grants: Grants,
    /// Whether it will release memory at the next wait.
    pub(super) is_listed: bool,
    kind: Kind,
    limit: Option<usize>,
    chunks: BTreeMap<usize, Chunk>,
    chunk_bytes: usize,
    /// `used`, with each allocation rounded up.
    lent_bytes: usize,
    free: Ranges,
}

/// Where a request can go.
pub enum Room {
    Found(Taken),
    /// Into a new chunk of this size.
    Wanted(usize),
}

impl State {
    /// A `max_bytes` of 0 sets no limit.
    pub(super) fn new(kind: Kind, max_bytes: usize) -> Self {
        let mut grants = Grants::default();
        if let Kind::At(location) = kind {
            grants.set(location, Access::ReadWrite);
        }
        Self {
            settings: Settings {
                follow_events: true,
                opportunistic: true,
                insert_waits: true,
                release_threshold: 0,
            },
            used: Gauge::default(),
            reserved: Gauge::default(),
            grants,
            is_listed: false,
            kind,
            limit: max_bytes
                .checked_next_multiple_of(GRANULE)
                .filter(|&limit| limit > 0),
            chunks: BTreeMap::new(),
            chunk_bytes: 0,
            lent_bytes: 0,
            free: Ranges::default(),
        }
    }

    pub(super) fn check_limit(&self, bytes: usize) -> Result {
        let (used, limit) = (self.lent_bytes, self.limit.unwrap_or(usize::MAX));
        ensure!(
            used + bytes <= limit,
            OUT_OF_MEMORY,
            "the pool has {used} of its {limit} bytes in use, so {bytes} more do not fit"
        );
        Ok(())
    }

    /// Tries each way to find `bytes`, from the cheapest on.
    #[inline]
    pub(super) fn find_room(&mut self, bytes: usize, stream: &Stream) -> Result<Room> {
        match self.free.take_own(bytes, stream.id) {
            Some(taken) => Ok(Room::Found(taken)),
            None => self.look_further(bytes, stream),
        }
    }

    #[inline(never)]
    fn look_further(&mut self, bytes: usize, stream: &Stream) -> Result<Room> {
        let settings = self.settings;
        let clock = stream.followed_frees()?.filter(|_| settings.follow_events);
        let is_ordered = |point: &Point| {
            point.stream == stream.id || clock.as_ref().is_some_and(|clock| clock.is_after(point))
        };
        let mut followed = clock.iter().flat_map(|clock| clock.streams());
        let taken = (followed.find_map(|other| self.free.take_freed_by(bytes, other, is_ordered)))
            .or_else(|| self.free.take_settled(bytes))
            .or_else(|| {
                if settings.opportunistic {
                    self.free.settle(Point::is_reached);
                }
                self.free.take_settled(bytes)
            })
            .or_else(|| {
                self.free
                    .take_at(self.free.find_across(bytes, is_ordered)?, bytes)
            });
        if let Some(taken) = taken {
            return Ok(Room::Found(taken));
        }
        // What is left idle was too small, and the new chunk can do its job too.
        self.release(false, |_, _| true);
        let limit = self.limit.unwrap_or(usize::MAX);
        let room = |state: &Self| limit.saturating_sub(state.chunk_bytes);
        if room(self) < bytes {
            if let Some(taken) = self.take_after_waits(bytes, stream)? {
                return Ok(Room::Found(taken));
            }
            self.release(true, |state, _| state.chunk_bytes + bytes > limit);
        }
        // Under a limit, a large request gets no more than it asks for: a chunk's tail might be lost.
        Ok(Room::Wanted(
            match self.limit.is_some() && bytes > GRANULE / 16 {
                true => bytes,
                false => bytes.next_multiple_of(GRANULE).min(room(self).max(bytes)),
            },
        ))
    }

    /// Makes the stream wait for other streams' frees, if the settings allow that.
    pub(super) fn take_after_waits(
        &mut self,
        bytes: usize,
        stream: &Stream,
    ) -> Result<Option<Taken>> {
        let found = (self.settings.insert_waits).then(|| self.free.find_across(bytes, |_| true));
        let Some(address) = found.flatten() else {
            return Ok(None);
        };
        stream.in_order(|queue| {
            self.free
                .frees_in(address, bytes)
                .try_for_each(|point| point.hold(queue))
        })?;
        Ok(self.free.take_at(address, bytes))
    }

    /// Adds a chunk of `size` bytes, and takes the first `bytes` of it.
    pub(super) fn grow(&mut self, memory: Arc<Memory>, size: usize, bytes: usize) -> Taken {
        let chunk = memory.address();
        self.chunks.insert(
            chunk,
            Chunk {
                id: new_id(),
                memory,
                bytes: size,
                loans: 0,
            },
        );
        self.set_chunk_bytes(self.chunk_bytes + size);
        if size > bytes {
            self.free.add(
                chunk + bytes,
                Range {
                    bytes: size - bytes,
                    chunk,
                    freed: None,
                },
            );
        }
        Taken {
            address: chunk,
            chunk,
            earlier: EarlierFrees::new(),
        }
    }

    /// With an id that no other chunk has had.
    pub(super) fn block_at(&self, chunk: usize) -> Option<(Arc<Memory>, u64)> {
        self.chunks.get(&chunk).map(|it| (it.memory.clone(), it.id))
    }

    pub(super) fn lend(&mut self, chunk: usize, bytes: usize) {
        self.chunks
            .entry(chunk)
            .and_modify(|chunk| chunk.loans += 1);
        self.lent_bytes += bytes.next_multiple_of(ALIGNMENT);
        self.used.set(self.used.now + bytes);
    }

    pub(super) fn take_back(
        &mut self,
        chunk: usize,
        address: usize,
        bytes: usize,
        freed: Option<Point>,
    ) {
        self.used.now -= bytes;
        let bytes = bytes.next_multiple_of(ALIGNMENT);
        self.free.add(
            address,
            Range {
                bytes,
                chunk,
                freed,
            },
        );
        self.chunks
            .entry(chunk)
            .and_modify(|chunk| chunk.loans -= 1);
        self.lent_bytes -= bytes;
    }

    fn set_chunk_bytes(&mut self, bytes: usize) {
        self.chunk_bytes = bytes;
        self.reserved.set(bytes.next_multiple_of(GRANULE));
    }

    pub(super) fn is_over_threshold(&self) -> bool {
        self.reserved.now as u64 > self.settings.release_threshold
    }

    /// Releases what is over the threshold among the frees that are `passed`. Tells whether any are
    /// still pending.
    pub(super) fn release_to_threshold(&mut self, passed: impl Fn(&Point) -> bool) -> bool {
        let any_pending = self.free.settle(passed);
        self.release(false, |state, _| state.is_over_threshold());
        any_pending
    }

    /// Gives back what is idle, as long as `keep` bytes stay.
    pub fn trim(&mut self, keep: usize) {
        self.free.settle(Point::is_reached);
        self.release(false, |state, bytes| {
            (state.chunk_bytes - bytes).next_multiple_of(GRANULE) >= keep
        });
    }

    /// Passes on each chunk that has nothing in use and whose size `may_go` accepts.
    pub(super) fn release(&mut self, even_pending: bool, may_go: impl Fn(&Self, usize) -> bool) {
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
                spare::keep(self.kind, chunk.memory, taken.earlier.into_vec());
            }
        }
    }
}
