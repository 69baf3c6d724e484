//! The commonest copy, without the cost of treating it as a box.

use cuda_types::CUmemorytype;

use super::linear::Layout;
use super::request::{End, Request};
use crate::error::Result;
use crate::hip::{Direction, Queue};
use crate::memory::{self, Residence};

/// Bytes in a row within live allocations, which HIP copies in one step that does not wait.
pub struct DirectLine {
    dst: usize,
    src: usize,
    bytes: usize,
    direction: Direction,
}

impl DirectLine {
    /// `None` for any other copy, faulty ones included.
    #[inline(always)]
    pub fn new(request: &Request) -> Option<Self> {
        let bytes = request
            .extent()
            .is_line()
            .then_some(request.extent().width)?;
        let ((dst, to), (src, from)) =
            (locate(request.dst(), bytes)?, locate(request.src(), bytes)?);
        (to == Residence::Device || from == Residence::Device).then(|| Self {
            dst,
            src,
            bytes,
            direction: direction(to, from),
        })
    }

    #[inline(always)]
    pub fn run(&self, queue: Queue) -> Result {
        // SAFETY: HIP knows both ranges, which were promised to `Request::new`.
        unsafe { queue.copy_bytes(self.dst, self.src, self.bytes, self.direction) }
    }
}

#[inline(always)]
fn locate(end: &End, bytes: usize) -> Option<(usize, Residence)> {
    let is_linear = matches!(
        end.kind,
        CUmemorytype::CU_MEMORYTYPE_HOST
            | CUmemorytype::CU_MEMORYTYPE_DEVICE
            | CUmemorytype::CU_MEMORYTYPE_UNIFIED
    );
    if !is_linear || end.layout != Layout::default() {
        return None;
    }
    let found = memory::summary(end.place).filter(|found| !found.is_mapping)?;
    let offset = end.place - found.start;
    let fits = (1..=found.bytes - offset).contains(&bytes);
    fits.then_some((found.base + offset, found.residence))
}

#[inline]
pub(super) fn direction(to: Residence, from: Residence) -> Direction {
    use Residence::{Device, Pageable, Pinned};
    match (from, to) {
        (Pinned | Pageable, Device) => Direction::hipMemcpyHostToDevice,
        (Device, Pinned | Pageable) => Direction::hipMemcpyDeviceToHost,
        _ => Direction::hipMemcpyDefault,
    }
}
