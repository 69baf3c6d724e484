//! Address ranges, physical memory, and mappings of the one onto the other.

use std::ffi::c_void;
use std::ptr::null_mut;

use hip_sys::hip::*;

use super::device::Gpu;
use super::release::{release, retry_releases};
use super::version::{needs_equal_mappings, takes_descriptor_by_value};
use crate::error::Result;
use crate::locks::before_waiting;
use crate::os;

/// NVIDIA's, which programs assume. HIP's own is a divisor of it.
pub const GRANULARITY: usize = 2 << 20;

const BY_DESCRIPTOR: hipMemAllocationHandleType =
    hipMemAllocationHandleType::hipMemHandleTypePosixFileDescriptor;

pub struct AddressRange {
    pub base: usize,
    pub bytes: usize,
    /// What HIP reserved, which may be more.
    reserved: (usize, usize),
}

/// One of HIP's handles, or with workaround *equal mappings* one for each granule.
pub struct Pages {
    pieces: Vec<Piece>,
    piece_bytes: usize,
}

struct Piece(usize);

/// Keeps its [`Pages`] alive inside HIP.
pub struct Mapping(Vec<MappedPiece>);

/// An address and a size.
struct MappedPiece(usize, usize);

impl AddressRange {
    /// `hint` may be 0.
    pub fn new(bytes: usize, alignment: usize, hint: usize) -> Result<Self> {
        let hint = if os::TAKES_ADDRESS_HINTS { hint } else { 0 };
        let exact = Self::reserve(bytes, alignment, hint)?;
        if exact.base.is_multiple_of(alignment) {
            return Ok(exact);
        }
        // Workaround *own alignment*: some releases of HIP ignore the one asked for.
        let mut padded = Self::reserve(bytes + alignment, 0, 0)?;
        (padded.base, padded.bytes) = (padded.base.next_multiple_of(alignment), bytes);
        Ok(padded)
    }

    fn reserve(bytes: usize, alignment: usize, hint: usize) -> Result<Self> {
        let (mut base, hint) = (null_mut(), hint as *mut c_void);
        // SAFETY: the place is valid, and a hint displaces nothing.
        unsafe { call!(hipMemAddressReserve(&mut base, bytes, alignment, hint, 0)) }?;
        let base = base as usize;
        Ok(Self {
            base,
            bytes,
            reserved: (base, bytes),
        })
    }
}

impl Drop for AddressRange {
    fn drop(&mut self) {
        let (base, bytes) = self.reserved;
        retry_releases();
        // SAFETY: we own the range.
        release(move || unsafe { call!(hipMemAddressFree(base as *mut c_void, bytes)) });
    }
}

fn location(gpu: Gpu) -> hipMemLocation {
    hipMemLocation {
        type_: hipMemLocationType::hipMemLocationTypeDevice,
        id: gpu.ordinal(),
    }
}

impl Pages {
    /// The size is a multiple of [`GRANULARITY`].
    pub fn new(gpu: Gpu, bytes: usize, is_shareable: bool) -> Result<Self> {
        let properties = hipMemAllocationProp {
            type_: hipMemAllocationType::hipMemAllocationTypePinned,
            location: location(gpu),
            requestedHandleType: if is_shareable {
                BY_DESCRIPTOR
            } else {
                hipMemAllocationHandleType::hipMemHandleTypeNone
            },
            ..Default::default()
        };
        let piece_bytes = if needs_equal_mappings()
            && (!is_shareable || (..=os::MOST_DESCRIPTORS).contains(&(bytes / GRANULARITY)))
        {
            GRANULARITY
        } else {
            bytes
        };
        let create = |_| {
            let mut handle = null_mut();
            // SAFETY: both pointers are valid.
            unsafe { call!(hipMemCreate(&mut handle, piece_bytes, &properties, 0)) }?;
            Ok(Piece(handle as usize))
        };
        gpu.select()?;
        let pieces = (0..bytes / piece_bytes)
            .map(create)
            .collect::<Result<_>>()?;
        Ok(Self {
            pieces,
            piece_bytes,
        })
    }

    /// A descriptor for each piece.
    pub fn export(&self) -> Result<Vec<os::Descriptor>> {
        let export = |piece: &Piece| {
            let mut number = -1;
            // SAFETY: the place is valid, and the new descriptor is ours.
            unsafe {
                call!(hipMemExportToShareableHandle(
                    (&raw mut number).cast(),
                    piece.0 as _,
                    BY_DESCRIPTOR,
                    0
                ))?;
                Ok(os::Descriptor::from_number(number))
            }
        };
        self.pieces.iter().map(export).collect()
    }

    /// There is a piece at least.
    pub fn import(gpu: Gpu, bytes: usize, pieces: &[os::Descriptor]) -> Result<Self> {
        let import = |piece: &os::Descriptor| {
            let (mut handle, mut number) = (null_mut(), piece.number());
            let given = match takes_descriptor_by_value() {
                true => number as usize as *mut c_void,
                false => (&raw mut number).cast(),
            };
            // SAFETY: the pointers are valid, and HIP hands the descriptor to the kernel, which checks it.
            unsafe {
                call!(hipMemImportFromShareableHandle(
                    &mut handle,
                    given,
                    BY_DESCRIPTOR
                ))
            }?;
            Ok(Piece(handle as usize))
        };
        gpu.select()?;
        Ok(Self {
            piece_bytes: bytes / pieces.len(),
            pieces: pieces.iter().map(import).collect::<Result<_>>()?,
        })
    }

    /// # Safety
    /// The address starts an unmapped part of an [`AddressRange`], as large as these pages, which
    /// stays reserved while the mapping lasts.
    pub unsafe fn map(&self, address: usize) -> Result<Mapping> {
        retry_releases();
        let bytes = self.piece_bytes;
        let map = |(address, piece): (usize, &Piece)| {
            // SAFETY: the caller's promise.
            unsafe { call!(hipMemMap(address as *mut c_void, bytes, 0, piece.0 as _, 0)) }?;
            Ok(MappedPiece(address, bytes))
        };
        let pieces = (address..).step_by(bytes).zip(&self.pieces);
        pieces.map(map).collect::<Result<_>>().map(Mapping)
    }
}

impl Drop for Piece {
    fn drop(&mut self) {
        let handle = self.0;
        // SAFETY: we own the handle.
        release(move || unsafe { call!(hipMemRelease(handle as _)) });
    }
}

impl Mapping {
    pub fn set_access(&self, gpu: Gpu, read: bool, write: bool) -> Result {
        let flags = match (read, write) {
            (_, true) => hipMemAccessFlags::hipMemAccessFlagsProtReadWrite,
            (true, false) => hipMemAccessFlags::hipMemAccessFlagsProtRead,
            (false, false) => hipMemAccessFlags::hipMemAccessFlagsProtNone,
        };
        let access = hipMemAccessDesc {
            location: location(gpu),
            flags,
        };
        self.0.iter().try_for_each(|&MappedPiece(address, bytes)| {
            // SAFETY: we own the mapping, and there is one descriptor.
            unsafe { call!(hipMemSetAccess(address as *mut c_void, bytes, &access, 1)) }
        })
    }
}

impl Drop for MappedPiece {
    fn drop(&mut self) {
        let Self(address, bytes) = *self;
        before_waiting();
        // SAFETY: we own the mapping.
        release(move || unsafe { call!(hipMemUnmap(address as *mut c_void, bytes)) });
    }
}
