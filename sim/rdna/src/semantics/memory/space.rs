//! The spaces that a lane's address can be in.

use crate::fault::{Access, Cause, Outcome, Segment};
use crate::limits::{LDS_APERTURE, SCRATCH_APERTURE};
use crate::memory::Word;
use crate::wave::Bus;

/// Where an address leads.
pub(super) enum Place<'a> {
    Global(u64),
    /// Memory that only this work-group, and so only this thread, can reach.
    Local(&'a mut [u8]),
}

pub(super) trait Space: 'static {
    fn locate<'a>(
        bus: &'a mut Bus,
        lane: usize,
        address: u64,
        size: usize,
        access: Access,
    ) -> Outcome<Place<'a>>;

    #[inline(always)]
    fn read(bus: &mut Bus, lane: usize, address: u64, bytes: &mut [u8]) -> Outcome {
        match Self::locate(bus, lane, address, bytes.len(), Access::Read)? {
            Place::Global(address) => return bus.memory.read(address, bytes),
            Place::Local(memory) => bytes.copy_from_slice(memory),
        }
        Ok(())
    }

    #[inline(always)]
    fn write(bus: &mut Bus, lane: usize, address: u64, bytes: &[u8]) -> Outcome {
        match Self::locate(bus, lane, address, bytes.len(), Access::Write)? {
            Place::Global(address) => return bus.memory.write(address, bytes),
            Place::Local(memory) => memory.copy_from_slice(bytes),
        }
        Ok(())
    }

    /// Atomically replaces a word, and returns its old value.
    fn update(
        bus: &mut Bus,
        lane: usize,
        address: u64,
        word: Word,
        new: impl Fn(u64) -> u64,
    ) -> Outcome<u64> {
        let size = word.bytes();
        match Self::locate(bus, lane, address, size, Access::Write)? {
            Place::Global(address) => bus.memory.update(address, word, new),
            Place::Local(_) if !address.is_multiple_of(size as u64) => Err(Cause::Misaligned {
                address: (address as u32).into(),
                size: size as u64,
            }
            .into()),
            Place::Local(memory) => {
                let mut bytes = [0; 8];
                bytes[..size].copy_from_slice(memory);
                let old = u64::from_le_bytes(bytes);
                memory.copy_from_slice(&new(old).to_le_bytes()[..size]);
                Ok(old)
            }
        }
    }
}

/// Local addresses have 32 bits.
#[inline(always)]
fn within(
    memory: &mut [u8],
    segment: Segment,
    address: u64,
    size: usize,
    access: Access,
) -> Outcome<Place<'_>> {
    #[cold]
    fn outside(segment: Segment, start: usize, size: usize, access: Access) -> Box<Cause> {
        Cause::OutOfBounds {
            access,
            segment,
            address: start as u64,
            size: size as u64,
        }
        .into()
    }
    let start = address as u32 as usize;
    memory
        .get_mut(start..start + size)
        .map(Place::Local)
        .ok_or_else(|| outside(segment, start, size, access))
}

pub(super) struct Global;

impl Space for Global {
    #[inline(always)]
    fn locate<'a>(
        _: &'a mut Bus,
        _: usize,
        address: u64,
        _: usize,
        _: Access,
    ) -> Outcome<Place<'a>> {
        Ok(Place::Global(address))
    }
}

pub(super) struct Lds;

impl Space for Lds {
    #[inline(always)]
    fn locate<'a>(
        bus: &'a mut Bus,
        _: usize,
        address: u64,
        size: usize,
        access: Access,
    ) -> Outcome<Place<'a>> {
        within(bus.lds, Segment::Lds, address, size, access)
    }

    #[inline(always)]
    fn write(bus: &mut Bus, _: usize, address: u64, bytes: &[u8]) -> Outcome {
        match within(bus.lds, Segment::Lds, address, bytes.len(), Access::Write) {
            Ok(Place::Local(memory)) => memory.copy_from_slice(bytes),
            Err(cause) if !bus.drops_stray_lds_writes => return Err(cause),
            _ => {}
        }
        Ok(())
    }

    /// The hardware gives zero for a read outside it, and rocFFT's idle threads make such reads.
    #[inline(always)]
    fn read(bus: &mut Bus, _: usize, address: u64, bytes: &mut [u8]) -> Outcome {
        let start = address as u32 as usize;
        match bus.lds.get(start..start + bytes.len()) {
            Some(memory) => bytes.copy_from_slice(memory),
            None => bytes.fill(0),
        }
        Ok(())
    }
}

pub(super) struct Scratch;

impl Space for Scratch {
    #[inline(always)]
    fn locate<'a>(
        bus: &'a mut Bus,
        lane: usize,
        address: u64,
        size: usize,
        access: Access,
    ) -> Outcome<Place<'a>> {
        let own = &mut bus.scratch[(bus.first_lane + lane) * bus.scratch_per_lane..];
        within(
            &mut own[..bus.scratch_per_lane],
            Segment::Scratch,
            address,
            size,
            access,
        )
    }
}

/// Any of the others, as the upper half of the address says.
pub(super) struct Flat;

impl Space for Flat {
    #[inline(always)]
    fn locate<'a>(
        bus: &'a mut Bus,
        lane: usize,
        address: u64,
        size: usize,
        access: Access,
    ) -> Outcome<Place<'a>> {
        match (address >> 32) as u32 {
            LDS_APERTURE => Lds::locate(bus, lane, address, size, access),
            SCRATCH_APERTURE => Scratch::locate(bus, lane, address, size, access),
            _ => Ok(Place::Global(address)),
        }
    }
}
