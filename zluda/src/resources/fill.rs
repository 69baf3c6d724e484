//! Memsets.

use super::copy::{Claim, Extent, Layout, Linear, Route, Side};
use crate::error::Result;
use crate::hip::Pattern;
use crate::memory::Residence;

/// One that has passed its checks.
pub struct Fill {
    target: Linear<'static>,
    pattern: Pattern,
}

/// A memset as the caller described it. `width` counts elements.
#[derive(Clone, Copy)]
pub struct Description {
    pub address: usize,
    pub pitch: usize,
    pub pattern: Pattern,
    pub width: usize,
    pub height: usize,
}

impl Description {
    pub fn is_empty(&self) -> bool {
        self.width == 0 || self.height == 0
    }
}

/// A graph keeps these, and checks them again at each launch.
#[derive(Clone, Copy)]
pub struct Request(Description);

impl Request {
    /// # Safety
    /// The program asked for this memset, and keeps its memory until that is done.
    pub unsafe fn new(description: Description) -> Self {
        Self(description)
    }

    pub fn description(&self) -> Description {
        self.0
    }

    pub fn check(&self) -> Result<Fill> {
        ensure!(!self.0.is_empty(), INVALID_VALUE, "the memset is empty");
        let Description {
            address,
            pitch,
            pattern,
            width,
            height,
        } = self.0;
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
        // SAFETY: promised to `new`.
        let target = unsafe { Linear::new(address, Claim::Device, layout, extent, "destination") }?;
        target.check_writable()?;
        ensure!(
            target.residence() == Residence::Device || target.seam().is_none(),
            INVALID_VALUE,
            "a memset cannot span two mappings of host memory"
        );
        let target = target.flattened();
        Ok(Fill { target, pattern })
    }
}

impl Fill {
    pub fn synchronous_call_waits(&self) -> bool {
        self.target.synchronous_call_waits()
    }

    /// HIP's pitched fill takes only bytes. So the first row is filled, and then what is filled is
    /// doubled by copies, which takes no other memory.
    pub fn run(&self, route: &Route) -> Result {
        let Self { target, pattern } = self;
        if target.residence() != Residence::Device {
            return route.fill_off_device(target, *pattern);
        }
        if route.is_rehearsing() {
            return Ok(());
        }
        let Extent { width, height, .. } = target.extent();
        let rows = |first, count| target.part([0, first, 0], Extent::plane(width, count));
        // SAFETY: it gets only the first bytes of a part of the target.
        let fill =
            |row: &Linear, bytes| unsafe { route.queue.fill(row.address(), *pattern, bytes) };
        let mut row = rows(0, 1);
        while let Some(seam) = row.seam() {
            fill(&row, seam)?;
            row = row.part([seam, 0, 0], Extent::line(row.extent().width - seam));
        }
        fill(&row, row.extent().width)?;
        let mut filled = 1;
        while filled < height {
            let count = filled.min(height - filled);
            route.copy(
                &Side::Linear(rows(filled, count)),
                &Side::Linear(rows(0, count)),
            )?;
            filled += count;
        }
        Ok(())
    }
}
