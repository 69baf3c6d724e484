//! A copy that has passed its checks.

use super::packed;
use super::request::Request;
use super::route::Route;
use super::side::Side;
use crate::error::Result;
use crate::memory::Residence;

/// When a copy touches host memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// As `cuMemcpy` does.
    Synchronous,
    /// As `cuMemcpyAsync` does: it is done with pageable memory when it returns.
    Asynchronous,
    /// It is done with any source in host memory when it returns.
    ReadsNow,
    /// Only when its stream gets there, as in graphs and batches. The call never waits.
    Deferred,
}

pub struct Transfer {
    dst: Side<'static>,
    src: Side<'static>,
    timing: Timing,
}

impl Transfer {
    #[inline(always)]
    pub fn new(request: &Request, timing: Timing) -> Result<Self> {
        let (dst, src) = request.sides()?;
        let transfer = Self { dst, src, timing };
        match packed::is_involved(&transfer.dst, &transfer.src) {
            true => transfer.with_packed_format(),
            false => Ok(transfer),
        }
    }

    fn with_packed_format(self) -> Result<Self> {
        if let Some((dst, src)) = packed::as_stored(&self.dst, &self.src) {
            return Ok(Self { dst, src, ..self });
        }
        ensure!(
            self.timing == Timing::Synchronous,
            NOT_SUPPORTED,
            "an asynchronous copy cannot convert CU_AD_FORMAT_UNORM_INT_101010_2 (format 80) on the \
             CPU. Use a synchronous copy, or set REDSHIM_PACKED_FORMATS=gpu"
        );
        Ok(self)
    }

    pub fn touches_pageable(&self) -> bool {
        let is_pageable = |side| matches!(side, &Side::Linear(linear) if linear.residence() == Residence::Pageable);
        is_pageable(&self.dst) || is_pageable(&self.src)
    }

    /// Even a synchronous copy returns at once if the host cannot see either side.
    #[inline(always)]
    pub fn call_waits(&self) -> bool {
        self.timing == Timing::Synchronous
            && (self.dst.synchronous_call_waits() || self.src.synchronous_call_waits())
    }

    #[inline(always)]
    pub fn run(&self, route: &Route) -> Result {
        let Self { dst, src, timing } = self;
        match (timing, src) {
            (Timing::Deferred, _) => route.copy_deferred(dst, src),
            // The others touch host memory as they go, and give each buffer back for the next piece.
            _ if route.is_rehearsing() => Ok(()),
            (Timing::Synchronous, _) if packed::is_involved(dst, src) => {
                packed::copy(route, dst, src)
            }
            (Timing::ReadsNow, Side::Linear(from))
                if matches!(from.residence(), Residence::Pinned | Residence::Managed) =>
            {
                route.copy(dst, src)?;
                route.queue.synchronize()
            }
            _ => route.copy(dst, src),
        }
    }
}
