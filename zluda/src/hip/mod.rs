//! Owned, typed wrappers over HIP.
//!
//! Where HIP would break a promise of CUDA's, a comment names the *workaround*;
//! `docs/architecture.md` lists them.

#[macro_use]
mod call;

mod chain;
mod device;
mod fault;
mod image;
mod injection;
mod isolation;
#[cfg(target_os = "linux")]
mod late_destructors;
mod memory;
mod module;
mod queue;
mod release;
mod start;
mod status;
mod temporary;
mod version;
mod virtual_memory;

pub use chain::{Chain, Link};
pub use device::{Gpu, Properties};
pub use image::{ByReading, Image, ImageFormat, Reading, TextureObject};
pub use memory::{Hint, Memory, advise, bind_to_node, registers_in_place};
pub use module::{Function, Module, Shape};
pub use queue::{Comparison, Direction, Endpoint, Marker, Pattern, Queue, Word, poll};
pub use release::retry_releases;
pub use start::{hardware_queues, start};
pub use temporary::has_temporary_folder;
pub use version::largest_dynamic_stack;
pub use virtual_memory::{AddressRange, GRANULARITY, Mapping, Pages};
