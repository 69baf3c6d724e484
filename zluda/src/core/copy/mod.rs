//! Copies of every shape between every kind of memory.
//!
//! All are one thing, a [`Transfer`] of a box of bytes. `side` checks each end, `route` finds the
//! steps that HIP can make, and `packed` converts format 80 on the way.

mod deferred;
mod direct;
mod extent;
mod packed;
mod request;
mod route;
mod side;

pub use direct::DirectLine;
pub use extent::Extent;
pub use request::{End, Request};
pub use route::Route;
pub use side::{Claim, Layout, Linear, Side, Window};

use super::device::Device;
use super::memory::Residence;
use crate::error::Result;
use crate::hip::Queue;

/// A copy whose extent is not empty and lies within both sides.
#[derive(Clone)]
pub struct Transfer {
    pub dst: Side,
    pub src: Side,
    pub extent: Extent,
}

impl Transfer {
    /// Refuses a copy that cannot outlive its call.
    fn check_asynchronous(&self) -> Result {
        ensure!(
            !packed::needs_conversion(&self.dst, &self.src, self.extent),
            NOT_SUPPORTED,
            "an asynchronous copy cannot convert CU_AD_FORMAT_UNORM_INT_101010_2 (format 80) on the \
             CPU. Use a synchronous copy, or set REDSHIM_PACKED_FORMATS=gpu"
        );
        Ok(())
    }

    /// Even a synchronous copy returns at once if the host cannot see either side.
    pub fn synchronous_call_waits(&self) -> bool {
        self.dst.synchronous_call_waits() || self.src.synchronous_call_waits()
    }

    /// Queues the copy. It waits for the queue where CUDA's does: when the destination is pageable,
    /// or when both sides are host memory.
    pub fn run(&self, device: &Device, queue: Queue) -> Result {
        Route { device, queue }.copy(&self.dst, &self.src, self.extent)
    }

    /// Queues the copy and never waits. Pageable memory must stay until it is done.
    pub fn run_deferred(&self, device: &Device, queue: Queue) -> Result {
        deferred::copy(Route { device, queue }, &self.dst, &self.src, self.extent)
    }

    /// Queues the copy, and is done with a source in host memory when it returns.
    pub fn run_reading_now(&self, device: &Device, queue: Queue) -> Result {
        self.run(device, queue)?;
        match &self.src {
            Side::Linear(from)
                if matches!(from.residence, Residence::Pinned | Residence::Managed) =>
            {
                queue.synchronize()
            }
            _ => Ok(()),
        }
    }
}

impl Residence {
    fn is_host(self) -> bool {
        matches!(self, Self::Pageable | Self::Pinned)
    }
}
