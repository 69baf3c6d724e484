//! Breaks a copy into steps that HIP makes correctly and without an unwanted wait.

use super::direct::direction;
use super::{Extent, Linear, Side, packed};
use crate::core::device::Device;
use crate::core::memory::Residence;
use crate::core::scratch::{PIECE_BYTES, Scratch};
use crate::error::Result;
use crate::hip::Queue;

#[derive(Clone, Copy)]
pub struct Route<'a> {
    pub device: &'a Device,
    pub queue: Queue,
}

impl<'a> Route<'a> {
    pub fn copy(self, dst: &Side, src: &Side, extent: Extent) -> Result {
        use Residence::{Device, Managed, Pageable};
        if packed::is_involved(dst, src) {
            return packed::copy(self, dst, src, extent);
        }
        if let Some(seam) = dst.seam(extent).or_else(|| src.seam(extent)) {
            let (first, at, rest) = extent.split_near(seam);
            self.copy(dst, src, first)?;
            return self.copy(&dst.at(at), &src.at(at), rest);
        }
        match (dst, src) {
            (Side::Linear(to), Side::Linear(from))
                if (to.residence.is_host() && from.residence.is_host())
                    || (to.residence, from.residence) == (Pageable, Managed) =>
            {
                self.queue.synchronize()?;
                to.copy_on_host(from, extent);
                Ok(())
            }
            // HIP pins a large range in place, which beats copying it twice.
            (Side::Linear(to), Side::Linear(from))
                if matches!(
                    (to.residence, from.residence),
                    (Device, Pageable) | (Pageable, Device)
                ) && extent.bytes() > PIECE_BYTES
                    && to.is_contiguous(extent)
                    && from.is_contiguous(extent) =>
            {
                self.step(dst, src, extent).and(self.queue.synchronize())
            }
            (_, Side::Linear(from)) if from.residence == Pageable => {
                in_pieces(extent, |at, piece| {
                    self.upload(&dst.at(at), &from.at(at), piece)
                })
            }
            (Side::Linear(to), _) if to.residence == Pageable => in_pieces(extent, |at, piece| {
                self.download(&to.at(at), &src.at(at), piece)
            }),
            _ if is_one_step(dst, src, extent) => self.step(dst, src, extent),
            _ => in_pieces(extent, |at, piece| {
                self.bounce(&dst.at(at), &src.at(at), piece)
            }),
        }
    }

    /// Workaround *own staging*: HIP waits for the stream before it reads pageable memory, or reads
    /// it after the call has returned. CUDA reads it during the call and does not wait.
    fn upload(self, dst: &Side, src: &Linear, extent: Extent) -> Result {
        let (_loan, staged) = self.temporary(Residence::Pinned, extent)?;
        staged.copy_on_host(src, extent);
        self.copy(dst, &Side::Linear(staged), extent)
    }

    fn download(self, dst: &Linear, src: &Side, extent: Extent) -> Result {
        let (mut loan, staged) = self.temporary(Residence::Pinned, extent)?;
        self.copy(&Side::Linear(staged), src, extent)?;
        loan.settle()?;
        dst.copy_on_host(&staged, extent);
        Ok(())
    }

    /// Goes through device memory, in which an array's elements can be changed in part.
    fn bounce(self, dst: &Side, src: &Side, extent: Extent) -> Result {
        match (dst, src) {
            (Side::Array(window), _) => {
                let (whole, size, inside) = window.widened(extent);
                let (_loan, buffer) = self.temporary(Residence::Device, size)?;
                let (whole, buffer) = (Side::Array(whole), Side::Linear(buffer));
                if size != extent {
                    self.step(&buffer, &whole, size)?;
                }
                self.copy(&buffer.at(inside), src, extent)?;
                self.step(&whole, &buffer, size)
            }
            (_, Side::Array(window)) => {
                let (whole, size, inside) = window.widened(extent);
                let (_loan, buffer) = self.temporary(Residence::Device, size)?;
                let buffer = Side::Linear(buffer);
                self.step(&buffer, &Side::Array(whole), size)?;
                self.step(dst, &buffer.at(inside), extent)
            }
            _ => {
                let (_loan, buffer) = self.temporary(Residence::Device, extent)?;
                let buffer = Side::Linear(buffer);
                self.step(&buffer, src, extent)?;
                self.step(dst, &buffer, extent)
            }
        }
    }

    /// A buffer for `extent`. It may be used until the loan is dropped, and by work queued by then.
    pub fn temporary(self, residence: Residence, extent: Extent) -> Result<(Scratch<'a>, Linear)> {
        self.borrow(residence, extent, residence == Residence::Device)
    }

    /// A buffer that only the queue's own work will touch, so it may still be busy on that queue.
    pub(super) fn ordered_temporary(
        self,
        residence: Residence,
        extent: Extent,
    ) -> Result<(Scratch<'a>, Linear)> {
        self.borrow(residence, extent, true)
    }

    fn borrow(
        self,
        residence: Residence,
        extent: Extent,
        in_order: bool,
    ) -> Result<(Scratch<'a>, Linear)> {
        let pool = match residence {
            Residence::Device => &self.device.scratch,
            _ => &self.device.staging,
        };
        let loan = pool.lend(extent.bytes(), self.queue, in_order)?;
        // SAFETY: the pool's buffers are of that kind, and are never freed.
        let buffer = unsafe { Linear::temporary(loan.address, residence, extent) };
        Ok((loan, buffer))
    }

    /// One call to HIP.
    fn step(self, dst: &Side, src: &Side, extent: Extent) -> Result {
        match (dst, src) {
            (Side::Linear(to), Side::Linear(from))
                if to.is_contiguous(extent) && from.is_contiguous(extent) =>
            {
                let direction = direction(to.residence, from.residence);
                // SAFETY: both ranges are checked, and `copy` waits if one is pageable.
                unsafe {
                    self.queue
                        .copy_bytes(to.address(), from.address(), extent.bytes(), direction)
                }
            }
            _ => self
                .queue
                .copy_box(dst.endpoint(), src.endpoint(), extent.as_array()),
        }
    }
}

fn is_one_step(dst: &Side, src: &Side, extent: Extent) -> bool {
    match (dst, src) {
        // Workaround *no host blits*: when the host can reach both sides, HIP waits for the stream
        // and then copies or fills on the CPU.
        (Side::Linear(to), Side::Linear(from)) => {
            to.residence == Residence::Device || from.residence == Residence::Device
        }
        (Side::Array(window), Side::Linear(linear))
        | (Side::Linear(linear), Side::Array(window)) => {
            window.has_whole_elements(extent) && linear.suits_elements_of(window.element_bytes())
        }
        // Between formats HIP would convert the values, where CUDA moves the bytes.
        (Side::Array(to), Side::Array(from)) => {
            to.array.image.format == from.array.image.format
                && to.has_whole_elements(extent)
                && from.has_whole_elements(extent)
        }
    }
}

pub(super) fn in_pieces(
    extent: Extent,
    mut copy: impl FnMut([usize; 3], Extent) -> Result,
) -> Result {
    extent
        .pieces()
        .try_for_each(|(origin, piece)| copy(origin, piece))
}
