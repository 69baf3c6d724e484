//! Stream-ordered pools. They are ours, since HIP's refuse host memory.
//!
//! A pool takes chunks from `spare` and hands out ranges of them. A free notes the point that its
//! stream has reached, and the range goes only to a stream that is ordered after that point.

mod allocator;
mod ranges;
mod registry;
pub mod sharing;
mod state;

pub use allocator::{Pool, Request, Sharing, release_over_thresholds};
pub use registry::{Pools, current, set_current, standard};
pub use state::Gauge;
