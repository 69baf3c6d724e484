//! The free parts of a pool's chunks.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;

use crate::base::point::Point;

/// The frees that a piece of memory had been waiting for when it was handed out again.
pub type EarlierFrees = SmallVec<[Point; 1]>;

/// No stream has this id.
const SETTLED: u64 = 0;

#[derive(Clone)]
pub struct Range {
    pub bytes: usize,
    /// The chunk's address. Ranges of different chunks never merge.
    pub chunk: usize,
    /// Until a stream is known to have passed this, work may be using the range.
    pub freed: Option<Point>,
}

impl Range {
    fn stream(&self) -> u64 {
        self.freed.as_ref().map_or(SETTLED, |point| point.stream)
    }
}

pub struct Taken {
    pub address: usize,
    pub chunk: usize,
    pub earlier: EarlierFrees,
}

#[derive(Default)]
pub struct Ranges {
    by_address: BTreeMap<usize, Range>,
    /// By stream, size and address.
    by_size: BTreeSet<(u64, usize, usize)>,
}

impl Ranges {
    fn insert(&mut self, address: usize, range: Range) {
        self.by_size.insert((range.stream(), range.bytes, address));
        self.by_address.insert(address, range);
    }

    fn remove(&mut self, address: usize) -> Option<Range> {
        let range = self.by_address.remove(&address)?;
        self.by_size.remove(&(range.stream(), range.bytes, address));
        Some(range)
    }

    /// Merges the range with neighbours that wait for the same stream, or like it for none.
    pub fn add(&mut self, mut address: usize, mut range: Range) {
        let alike = |other: &Range| other.chunk == range.chunk && other.stream() == range.stream();
        let before = self.by_address.range(..address).next_back();
        let before =
            before.filter(|(start, other)| *start + other.bytes == address && alike(other));
        let end = address + range.bytes;
        let after = self.by_address.get(&end).is_some_and(alike).then_some(end);
        for start in [before.map(|(start, _)| *start), after]
            .into_iter()
            .flatten()
        {
            let Some(other) = self.remove(start) else {
                continue;
            };
            address = address.min(start);
            range.bytes += other.bytes;
            let serial = |range: &Range| range.freed.as_ref().map(|point| point.serial);
            if serial(&other) > serial(&range) {
                range.freed = other.freed;
            }
        }
        self.insert(address, range);
    }

    /// The best fit among what `stream` itself has freed.
    #[inline(always)]
    pub fn take_own(&mut self, bytes: usize, stream: u64) -> Option<Taken> {
        let address = self.fits(bytes, stream).next()?;
        self.take_at(address, bytes)
    }

    pub fn take_settled(&mut self, bytes: usize) -> Option<Taken> {
        self.take_own(bytes, SETTLED)
    }

    /// The best fit among those frees of another stream that are `usable`.
    pub fn take_freed_by(
        &mut self,
        bytes: usize,
        stream: u64,
        usable: impl Fn(&Point) -> bool,
    ) -> Option<Taken> {
        let is_usable =
            |address: &usize| self.by_address[address].freed.as_ref().is_some_and(&usable);
        let address = self.fits(bytes, stream).find(is_usable)?;
        self.take_at(address, bytes)
    }

    #[inline(always)]
    fn fits(&self, bytes: usize, stream: u64) -> impl Iterator<Item = usize> {
        let fits = self.by_size.range((stream, bytes, 0)..);
        fits.map_while(move |&(owner, _, address)| (owner == stream).then_some(address))
    }

    /// The first fit, which may span ranges that wait for different streams.
    pub fn find_across(&self, bytes: usize, usable: impl Fn(&Point) -> bool) -> Option<usize> {
        let (mut start, mut end, mut chunk) = (0, 0, 0);
        for (&address, range) in &self.by_address {
            if range.freed.as_ref().is_none_or(&usable) {
                if address != end || range.chunk != chunk {
                    (start, chunk) = (address, range.chunk);
                }
                end = address + range.bytes;
                if end - start >= bytes {
                    return Some(start);
                }
            }
        }
        None
    }

    /// `bytes` of free memory start at `address`, here and below.
    pub fn frees_in(&self, address: usize, bytes: usize) -> impl Iterator<Item = &Point> {
        let ranges = self.by_address.range(address..address + bytes);
        ranges.filter_map(|(_, range)| range.freed.as_ref())
    }

    #[inline]
    pub fn take_at(&mut self, address: usize, bytes: usize) -> Option<Taken> {
        let (mut next, end) = (address, address + bytes);
        let mut taken = Taken {
            address,
            chunk: 0,
            earlier: EarlierFrees::new(),
        };
        while next < end {
            let range = self.remove(next)?;
            next += range.bytes;
            if next > end {
                self.insert(
                    end,
                    Range {
                        bytes: next - end,
                        ..range.clone()
                    },
                );
            }
            taken.chunk = range.chunk;
            taken.earlier.extend(range.freed);
        }
        Some(taken)
    }

    /// Takes a chunk that has nothing in use. Unless `even_pending`, all of it must be settled.
    pub fn take_chunk(&mut self, chunk: usize, bytes: usize, even_pending: bool) -> Option<Taken> {
        let is_settled = |range: &Range| range.bytes == bytes && range.freed.is_none();
        let may = even_pending || self.by_address.get(&chunk).is_some_and(is_settled);
        may.then(|| self.take_at(chunk, bytes))?
    }

    /// Settles the ranges whose frees are `passed`. Tells whether any are still pending.
    pub fn settle(&mut self, passed: impl Fn(&Point) -> bool) -> bool {
        let pending = self.by_size.range((SETTLED + 1, 0, 0)..);
        let pending: Vec<_> = pending.map(|&(_, _, address)| address).collect();
        let mut any_left = false;
        for address in pending {
            if !self.by_address[&address]
                .freed
                .as_ref()
                .is_some_and(&passed)
            {
                any_left = true;
            } else if let Some(range) = self.remove(address) {
                self.add(
                    address,
                    Range {
                        freed: None,
                        ..range
                    },
                );
            }
        }
        any_left
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy, PartialEq, Debug)]
    enum Unit {
        Free,
        Used,
        FreedOn(u64, u64),
    }

    #[test]
    fn memory_is_reused_only_by_streams_that_follow_its_free_and_none_is_lost() {
        const CHUNK: usize = 64;
        let mut seed = 20261225u64;
        let mut below = |limit: usize| {
            seed = seed
                .wrapping_mul(6364136223846793005)
                .wrapping_add(1442695040888963407);
            (seed >> 33) as usize % limit
        };
        let (mut ranges, mut model) = (Ranges::default(), [Unit::Free; 3 * CHUNK]);
        let (mut live, mut passed, mut grants) = (Vec::new(), [0; 4], 0);
        for chunk in [CHUNK, 2 * CHUNK] {
            ranges.add(
                chunk,
                Range {
                    bytes: CHUNK,
                    chunk,
                    freed: None,
                },
            );
        }
        for serial in 1..20_000 {
            let (stream, followed, bytes) =
                (1 + below(3) as u64, 1 + below(3) as u64, 1 + below(20));
            match below(5) {
                0 | 1 => {
                    let usable = |point: &Point| [stream, followed].contains(&point.stream);
                    let taken = ranges
                        .take_own(bytes, stream)
                        .or_else(|| ranges.take_freed_by(bytes, followed, usable))
                        .or_else(|| ranges.take_settled(bytes))
                        .or_else(|| ranges.take_at(ranges.find_across(bytes, usable)?, bytes));
                    let Some(Taken { address, chunk, .. }) = taken else {
                        continue;
                    };
                    assert!(chunk <= address && address + bytes <= chunk + CHUNK);
                    for unit in &mut model[address..address + bytes] {
                        assert!(match std::mem::replace(unit, Unit::Used) {
                            Unit::FreedOn(on, at) =>
                                [stream, followed].contains(&on) || at <= passed[on as usize],
                            other => other == Unit::Free,
                        });
                    }
                    live.push((address, bytes, chunk));
                    grants += 1;
                }
                2 | 3 if !live.is_empty() => {
                    let (address, bytes, chunk) = live.swap_remove(below(live.len()));
                    model[address..address + bytes].fill(Unit::FreedOn(stream, serial));
                    let freed = Some(Point {
                        stream,
                        serial,
                        marker: None,
                    });
                    ranges.add(
                        address,
                        Range {
                            bytes,
                            chunk,
                            freed,
                        },
                    );
                }
                _ => {
                    passed[stream as usize] = serial.saturating_sub(20);
                    ranges.settle(|point| point.serial <= passed[point.stream as usize]);
                }
            }
        }
        assert!(grants > 4000, "{grants}");
        for (address, bytes, chunk) in live {
            ranges.add(
                address,
                Range {
                    bytes,
                    chunk,
                    freed: None,
                },
            );
        }
        assert!(!ranges.settle(|_| true));
        assert!(
            [CHUNK, 2 * CHUNK]
                .iter()
                .all(|&chunk| ranges.take_chunk(chunk, CHUNK, false).is_some())
        );
    }
}
