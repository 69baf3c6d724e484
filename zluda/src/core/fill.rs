//! Memsets.

use super::copy::{Claim, Extent, Layout, Linear, Route, Side};
use super::device::Device;
use super::memory::Residence;
use crate::error::Result;
use crate::hip::{Pattern, Queue};

#[derive(Clone)]
pub struct Fill {
    pub target: Linear,
    pattern: Pattern,
    extent: Extent,
}

/// A memset as the caller described it. `width` counts elements.
#[derive(Clone, Copy)]
pub struct Request {
    pub address: usize,
    pub pitch: usize,
    pub pattern: Pattern,
    pub width: usize,
    pub height: usize,
}

impl Request {
    pub fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    pub fn check(self) -> Result<Fill> {
        ensure!(!self.is_empty(), INVALID_VALUE, "the memset is empty");
        let Self {
            address,
            pitch,
            pattern,
            width,
            height,
        } = self;
        let element = pattern.bytes();
        let Some(row_bytes) = width.checked_mul(element) else {
            bail!(INVALID_VALUE, "{width} elements overflow the address space");
        };
        // With one row, NVIDIA's driver does not look at the pitch.
        let pitch = if height == 1 { row_bytes } else { pitch };
        ensure!(
            address.is_multiple_of(element) && pitch.is_multiple_of(element),
            INVALID_VALUE,
            "the address and the pitch must be multiples of {element}"
        );
        ensure!(
            pitch >= row_bytes,
            INVALID_VALUE,
            "rows of {row_bytes} bytes exceed the pitch of {pitch}"
        );
        let (layout, extent) = (
            Layout {
                pitch,
                ..Layout::default()
            },
            Extent::plane(row_bytes, height),
        );
        let target = Linear::new(address, Claim::Device, layout, extent, "destination")?;
        target.check_writable()?;
        ensure!(
            target.residence == Residence::Device || target.seam(extent).is_none(),
            INVALID_VALUE,
            "a memset cannot span two mappings of host memory"
        );
        Ok(Fill {
            target,
            pattern,
            extent,
        })
    }
}

impl Fill {
    pub fn run(&self, device: &Device, queue: Queue) -> Result {
        let Self {
            target,
            pattern,
            extent,
        } = self;
        if target.residence == Residence::Device
            && target.is_contiguous(*extent)
            && target.seam(*extent).is_none()
        {
            return queue.fill(target.address(), *pattern, extent.bytes());
        }
        // HIP's 2D fill takes only bytes, and its fill of host memory waits (see *no host blits*).
        // Copying from a filled buffer has neither fault.
        let route = Route { device, queue };
        let mut pieces = extent.pieces().peekable();
        let largest = pieces.peek().map_or(*extent, |(_, piece)| *piece);
        let (_loan, filled) = route.temporary(Residence::Device, largest)?;
        queue.fill(filled.address(), *pattern, largest.bytes())?;
        let filled = Side::Linear(filled);
        pieces.try_for_each(|(origin, piece)| {
            route.copy(&Side::Linear(target.at(origin)), &filled, piece)
        })
    }
}
