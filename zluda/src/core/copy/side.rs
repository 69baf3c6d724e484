//! One end of a copy, checked against what is really there.

use std::sync::Arc;

use super::Extent;
use crate::core::array::Array;
use crate::core::memory::{self, Access, Allocation, Residence, mapped, spare};
use crate::error::Result;
use crate::hip::Endpoint;
use crate::os;

#[derive(Clone)]
pub enum Side {
    Linear(Linear),
    Array(Window),
}

/// What the caller says that a pointer is. The allocation map has the last word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// It may be pageable.
    Any,
    /// It must be memory that the GPU can reach.
    Device,
}

/// Where a box lies in linear memory. A pitch or a row count of 0 means tightly packed.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub origin: [usize; 3],
    pub pitch: usize,
    pub rows: usize,
}

/// A box in linear memory. Every byte of the extent that it was made for is valid.
#[derive(Clone, Copy)]
pub struct Linear {
    address: usize,
    pitch: usize,
    rows: usize,
    pub residence: Residence,
    sync_memops: bool,
    read_only: bool,
    /// Whether it may span several mappings, which HIP takes one at a time.
    has_seams: bool,
}

/// A box in an array.
#[derive(Clone)]
pub struct Window {
    pub array: Arc<Array>,
    /// The first coordinate is in bytes, and may split an element.
    pub origin: [usize; 3],
    /// Whether those are the bytes of the program's elements, and the stored ones differ.
    pub converted: bool,
}

impl Linear {
    /// `role` names the side in the log.
    #[inline(always)]
    pub fn new(
        address: usize,
        claim: Claim,
        layout: Layout,
        extent: Extent,
        role: &str,
    ) -> Result<Self> {
        ensure!(address != 0, INVALID_VALUE, "the {role} is null");
        let [x, y, z] = layout.origin;
        let pitch = stride(layout.pitch, x, extent.width).ok_or_else(|| {
            let (width, pitch) = (extent.width, layout.pitch);
            error!(
                INVALID_VALUE,
                "{width} bytes at {x} do not fit the {role}'s pitch of {pitch}"
            )
        })?;
        let rows = stride(layout.rows, y, extent.height).ok_or_else(|| {
            let (height, rows) = (extent.height, layout.rows);
            error!(
                INVALID_VALUE,
                "{height} rows at {y} do not fit the {role}'s height of {rows}"
            )
        })?;
        let offset_of = |[x, y, z]: [usize; 3]| {
            z.checked_mul(rows)?
                .checked_add(y)?
                .checked_mul(pitch)?
                .checked_add(x)
        };
        let bounds = || {
            let start = offset_of([x, y, z])?;
            let end = start.checked_add(offset_of([
                extent.width,
                extent.height - 1,
                extent.depth - 1,
            ])?)?;
            address.checked_add(end).and(Some((start, end)))
        };
        let Some((start, end)) = bounds() else {
            bail!(
                INVALID_VALUE,
                "the {role}'s size overflows the address space"
            );
        };
        let found = memory::summary(address);
        let (base, access) = match found {
            Some(found) if found.is_mapping => {
                let access = mapped::access_over(address + start, address + end, found.residence);
                let Some(access @ (Access::Read | Access::ReadWrite)) = access else {
                    bail!(
                        INVALID_VALUE,
                        "not all of the {role} is mapped and given access by cuMemSetAccess"
                    );
                };
                (address, access)
            }
            Some(found) => {
                let (offset, bytes) = (address - found.start, found.bytes);
                ensure!(
                    end <= bytes - offset,
                    INVALID_VALUE,
                    "the {role} needs {end} bytes from offset {offset} of an allocation of {bytes}"
                );
                (found.base + offset, Access::ReadWrite)
            }
            None => {
                ensure!(
                    claim == Claim::Any,
                    INVALID_VALUE,
                    "the {role}, {address:#x}, is not in any live allocation"
                );
                check_pageable(address + start, address + end, role)?;
                (address, Access::ReadWrite)
            }
        };
        // HIP checks strides even where there is nothing to stride over.
        let one_row = extent.height == 1 && extent.depth == 1;
        Ok(Self {
            address: base + start,
            pitch: if one_row { extent.width } else { pitch },
            rows: if extent.depth == 1 {
                extent.height
            } else {
                rows
            },
            residence: found.map_or(Residence::Pageable, |found| found.residence),
            sync_memops: found.is_some_and(|found| found.sync_memops),
            read_only: access == Access::Read,
            has_seams: found.is_some_and(|found| found.is_mapping),
        })
    }

    /// A tightly packed box in the driver's own memory.
    ///
    /// # Safety
    /// The memory is of that kind, holds `extent`, and outlives the work that uses it.
    pub unsafe fn temporary(address: usize, residence: Residence, extent: Extent) -> Self {
        Self {
            address,
            pitch: extent.width,
            rows: extent.height,
            residence,
            sync_memops: false,
            read_only: false,
            has_seams: false,
        }
    }

    pub fn address(&self) -> usize {
        self.address
    }

    /// The part of the box that starts at `origin`.
    pub fn at(&self, origin: [usize; 3]) -> Self {
        Self {
            address: self.address_of(origin),
            ..*self
        }
    }

    fn address_of(&self, [x, y, z]: [usize; 3]) -> usize {
        self.address + (z * self.rows + y) * self.pitch + x
    }

    pub fn is_contiguous(&self, extent: Extent) -> bool {
        (extent.height == 1 || self.pitch == extent.width)
            && (extent.depth == 1 || self.pitch * self.rows == extent.width * extent.height)
    }

    /// Workaround *whole elements*: HIP's image copies divide offsets and pitches by the element
    /// size, and silently drop the remainder.
    pub(super) fn suits_elements_of(&self, bytes: usize) -> bool {
        self.address.is_multiple_of(bytes.min(4)) && self.pitch.is_multiple_of(bytes)
    }

    pub fn synchronous_call_waits(&self) -> bool {
        self.residence != Residence::Device || self.sync_memops
    }

    pub fn check_writable(&self) -> Result {
        ensure!(
            !self.read_only,
            INVALID_VALUE,
            "the destination is mapped read-only"
        );
        Ok(())
    }

    /// How many bytes come before the end of a mapping, if the box goes on past it.
    pub fn seam(&self, extent: Extent) -> Option<usize> {
        let first = self.has_seams.then(|| memory::summary(self.address))??;
        let end = self.address_of([extent.width, extent.height - 1, extent.depth - 1]);
        let seam = first.start + first.bytes;
        (seam < end).then(|| seam - self.address)
    }

    /// Fills each row from the same row of `src`, whose width differs. The two boxes are in host
    /// memory, and one is the driver's own.
    #[inline]
    pub(super) fn convert_on_host(
        &self,
        extent: Extent,
        src: &Self,
        src_extent: Extent,
        convert: impl Fn(&mut [u8], &[u8]),
    ) {
        self.for_each_row(src, extent, |to, from| {
            // SAFETY: both rows are valid host memory, and they do not overlap.
            unsafe {
                convert(
                    std::slice::from_raw_parts_mut(to, extent.width),
                    std::slice::from_raw_parts(from, src_extent.width),
                );
            }
        });
    }

    /// Copies on the CPU. Neither box is in device memory.
    pub(super) fn copy_on_host(&self, src: &Self, extent: Extent) {
        let whole = self.is_contiguous(extent) && src.is_contiguous(extent);
        let extent = if whole {
            Extent::line(extent.bytes())
        } else {
            extent
        };
        self.for_each_row(src, extent, |to, from| {
            // SAFETY: both rows are valid host memory, as their constructors established.
            unsafe { std::ptr::copy(from, to, extent.width) };
        });
    }

    /// Visits the start of each row, with that of the same row of `src`.
    #[inline]
    fn for_each_row(&self, src: &Self, extent: Extent, visit: impl Fn(*mut u8, *const u8)) {
        for z in 0..extent.depth {
            for y in 0..extent.height {
                let row = [0, y, z];
                visit(self.address_of(row) as _, src.address_of(row) as _);
            }
        }
    }
}

/// The distance between rows or slices that each hold `count` items from `start`.
fn stride(given: usize, start: usize, count: usize) -> Option<usize> {
    match given {
        0 => start.checked_add(count),
        _ => (start.checked_add(count)? <= given).then_some(given),
    }
}

/// NVIDIA's driver would crash on these; an error is kinder.
fn check_pageable(start: usize, end: usize, role: &str) -> Result {
    let on_device = |allocation: &Allocation| allocation.residence == Residence::Device;
    ensure!(
        os::is_mapped(start, end - start)
            && memory::overlapping(start, end, on_device).is_none()
            && !mapped::is_reserved(start)
            && !spare::holds(start),
        INVALID_VALUE,
        "the {role}, {start:#x} to {end:#x}, is neither a live allocation nor host memory"
    );
    Ok(())
}

impl Window {
    pub fn new(array: Arc<Array>, origin: [usize; 3], extent: Extent, role: &str) -> Result<Self> {
        let (size, wanted) = (array.size(), extent.as_array());
        ensure!(
            (0..3).all(|axis| origin[axis] <= size[axis] && wanted[axis] <= size[axis] - origin[axis]),
            INVALID_VALUE,
            "{wanted:?} at {origin:?} does not fit the {role} array's {size:?} (bytes, rows, slices)"
        );
        let converted = array.format.converted;
        Ok(Self {
            array,
            origin,
            converted,
        })
    }

    pub(super) fn element_bytes(&self) -> usize {
        let format = self.array.format;
        if self.converted {
            format.element_bytes()
        } else {
            format.stored.element_bytes()
        }
    }

    pub(super) fn has_whole_elements(&self, extent: Extent) -> bool {
        let element = self.element_bytes();
        self.origin[0].is_multiple_of(element) && extent.width.is_multiple_of(element)
    }

    /// The smallest box of whole elements around this one, and where this one starts in it.
    pub(super) fn widened(&self, extent: Extent) -> (Self, Extent, [usize; 3]) {
        let element = self.element_bytes();
        let lead = self.origin[0] % element;
        let mut window = self.clone();
        window.origin[0] -= lead;
        let width = (lead + extent.width).next_multiple_of(element);
        (window, Extent { width, ..extent }, [lead, 0, 0])
    }
}

impl Side {
    pub(super) fn seam(&self, extent: Extent) -> Option<usize> {
        match self {
            Self::Linear(linear) => linear.seam(extent),
            Self::Array(_) => None,
        }
    }

    pub(super) fn synchronous_call_waits(&self) -> bool {
        matches!(self, Self::Linear(linear) if linear.synchronous_call_waits())
    }

    /// The part of the box that starts at `origin`.
    pub(super) fn at(&self, origin: [usize; 3]) -> Self {
        match self {
            Self::Linear(linear) => Self::Linear(linear.at(origin)),
            Self::Array(window) => Self::Array(Window {
                origin: std::array::from_fn(|axis| window.origin[axis] + origin[axis]),
                ..window.clone()
            }),
        }
    }

    pub(super) fn endpoint(&self) -> Endpoint<'_> {
        match *self {
            Self::Linear(Linear {
                address,
                pitch,
                rows,
                ..
            }) => Endpoint::Linear {
                address,
                pitch,
                rows,
            },
            Self::Array(ref window) => Endpoint::Image(&window.array.image, window.origin),
        }
    }
}
