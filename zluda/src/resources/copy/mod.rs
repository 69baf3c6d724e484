//! Copies of every shape between every kind of memory.
//!
//! All are one thing, a [`Transfer`] of a box of bytes. `linear` and `side` check each end, `route`
//! finds the steps that HIP can make, and `packed` converts the 10-bit packed format on the way.
//! `crew` shares the host's part of a large copy among threads.

mod crew;
mod direct;
mod extent;
mod linear;
mod packed;
mod request;
mod route;
mod side;
mod transfer;

pub use direct::DirectLine;
pub use extent::Extent;
pub use linear::{Claim, Layout, Linear};
pub use request::{Descriptor, End, Request};
pub use route::{Route, upload};
pub use side::Side;
pub use transfer::{Timing, Transfer};
