//! A box in linear memory, checked against what is really there.

use std::marker::PhantomData;

use super::extent::Extent;
use crate::error::Result;
use crate::hip::{Endpoint, Memory, Pattern};
use crate::memory::{self, Access, Allocation, Residence, mapped, spare};
use crate::os;

/// What the caller says that a pointer is. The allocation map has the last word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// It may be pageable.
    Any,
    /// It must be memory that the GPU can reach.
    Device,
}

/// Where a box lies in linear memory. A pitch or a row count of 0 means tightly packed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Layout {
    pub origin: [usize; 3],
    pub pitch: usize,
    pub rows: usize,
}

/// Every byte of the box stays valid for `'a`. It is never empty.
#[derive(Clone, Copy)]
pub struct Linear<'a> {
    address: usize,
    pitch: usize,
    rows: usize,
    extent: Extent,
    residence: Residence,
    sync_memops: bool,
    read_only: bool,
    /// Whether it may span several mappings, which HIP takes one at a time.
    has_seams: bool,
    _memory: PhantomData<&'a [u8]>,
}

impl Linear<'static> {
    /// `role` names the side in the log.
    ///
    /// # Safety
    /// The box is the program's to have read or written, and stays so until that is done. The checks
    /// here catch mistakes, but any mapped byte of the process would pass them.
    #[inline(always)]
    pub unsafe fn new(
        address: usize,
        claim: Claim,
        layout: Layout,
        extent: Extent,
        role: &str,
    ) -> Result<Self> {
        ensure!(address != 0, INVALID_VALUE, "the {role} is null");
        ensure!(!extent.is_empty(), INVALID_VALUE, "the {role} is empty");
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
            extent,
            _memory: PhantomData,
        })
    }
}

impl<'a> Linear<'a> {
    /// A tightly packed box in the driver's own memory, which no Rust value is in.
    pub fn within(memory: &'a Memory, address: usize, extent: Extent) -> Self {
        assert!(memory.contains(address, extent.bytes()));
        let residence = match memory.is_on_device() {
            true => Residence::Device,
            false if memory.is_managed() => Residence::Managed,
            false => Residence::Pinned,
        };
        Self::packed(address, residence, extent)
    }

    /// One row, which can only be read.
    pub fn of_bytes(bytes: &'a [u8]) -> Self {
        let line = Self::packed(
            bytes.as_ptr() as usize,
            Residence::Pageable,
            Extent::line(bytes.len()),
        );
        Self {
            read_only: true,
            ..line
        }
    }

    pub(super) fn of_buffer(buffer: &'a mut [u8], extent: Extent) -> Self {
        assert_eq!(buffer.len(), extent.bytes());
        Self::packed(buffer.as_mut_ptr() as usize, Residence::Pageable, extent)
    }

    fn packed(address: usize, residence: Residence, extent: Extent) -> Self {
        assert!(!extent.is_empty());
        Self {
            address,
            pitch: extent.width,
            rows: extent.height,
            extent,
            residence,
            sync_memops: false,
            read_only: false,
            has_seams: false,
            _memory: PhantomData,
        }
    }

    /// # Safety
    /// The memory outlives every use of the result.
    pub(super) unsafe fn detached(self) -> Linear<'static> {
        Linear {
            _memory: PhantomData,
            ..self
        }
    }

    pub fn address(&self) -> usize {
        self.address
    }

    pub fn extent(&self) -> Extent {
        self.extent
    }

    pub fn residence(&self) -> Residence {
        self.residence
    }

    pub fn part(&self, origin: [usize; 3], extent: Extent) -> Self {
        assert!(self.extent.contains(origin, extent) && !extent.is_empty());
        Self {
            address: self.address_of(origin),
            extent,
            ..*self
        }
    }

    fn address_of(&self, [x, y, z]: [usize; 3]) -> usize {
        self.address + (z * self.rows + y) * self.pitch + x
    }

    pub fn is_contiguous(&self) -> bool {
        let extent = self.extent;
        (extent.height == 1 || self.pitch == extent.width)
            && (extent.depth == 1 || self.pitch * self.rows == extent.width * extent.height)
    }

    /// The same bytes as one row, if they are contiguous.
    pub fn flattened(&self) -> Self {
        match self.is_contiguous() {
            true => Self {
                pitch: self.extent.bytes(),
                rows: 1,
                extent: Extent::line(self.extent.bytes()),
                ..*self
            },
            false => *self,
        }
    }

    pub(super) fn endpoint(&self) -> Endpoint<'static> {
        Endpoint::Linear {
            address: self.address,
            pitch: self.pitch,
            rows: self.rows,
        }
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
    pub fn seam(&self) -> Option<usize> {
        let extent = self.extent;
        let first = self.has_seams.then(|| memory::summary(self.address))??;
        let end = self.address_of([extent.width, extent.height - 1, extent.depth - 1]);
        let seam = first.start + first.bytes;
        (seam < end).then(|| seam - self.address)
    }

    /// Fills each row from the same row of `src`, whose width may differ. They do not overlap.
    #[inline]
    pub(super) fn convert_on_host(&self, src: &Linear, convert: impl Fn(&mut [u8], &[u8])) {
        let span = |side: &Linear| {
            side.address
                ..side.address_of([
                    side.extent.width,
                    side.extent.height - 1,
                    side.extent.depth - 1,
                ])
        };
        assert!(span(self).end <= span(src).start || span(src).end <= span(self).start);
        self.for_each_row(src, |to, from| {
            // SAFETY: both rows are valid host memory, and they do not overlap.
            unsafe {
                convert(
                    std::slice::from_raw_parts_mut(to, self.extent.width),
                    std::slice::from_raw_parts(from, src.extent.width),
                );
            }
        });
    }

    pub fn copy_on_host(&self, src: &Linear) {
        assert_eq!(self.extent, src.extent);
        let (dst, src) = match self.is_contiguous() && src.is_contiguous() {
            true => (self.flattened(), src.flattened()),
            false => (*self, *src),
        };
        // SAFETY: both rows are valid host memory.
        dst.for_each_row(&src, |to, from| unsafe {
            to.copy_from(from, dst.extent.width)
        });
    }

    /// Rows start with a whole element.
    pub fn fill_on_host(&self, pattern: Pattern) {
        const RUN: usize = 4096;
        let word = match pattern {
            Pattern::Byte(byte) => u32::from(byte) * 0x0101_0101,
            Pattern::Half(half) => u32::from(half) * 0x0001_0001,
            Pattern::Word(word) => word,
        };
        let (run, width) = ([word; RUN / 4], self.extent.width);
        self.for_each_row(self, |row, _| {
            for start in (0..width).step_by(RUN) {
                // SAFETY: within a row of valid host memory, and within the run.
                unsafe {
                    row.add(start)
                        .copy_from(run.as_ptr().cast(), RUN.min(width - start))
                };
            }
        });
    }

    /// Visits the start of each row, which the host may write, with that of the same row of `src`.
    #[inline]
    fn for_each_row(&self, src: &Linear, visit: impl Fn(*mut u8, *const u8)) {
        let Extent { height, depth, .. } = self.extent;
        assert!((height, depth) == (src.extent.height, src.extent.depth) && !self.read_only);
        assert!(self.residence != Residence::Device && src.residence != Residence::Device);
        for z in 0..depth {
            for y in 0..height {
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
