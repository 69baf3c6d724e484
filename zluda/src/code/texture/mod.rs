//! What a texture or a surface is, checked, and the header through which our kernels read it.

mod description;
mod resource;
mod sampler;
mod slot;
mod templates;
mod unit;

pub use description::Description;
pub use sampler::{KNOWN_FLAGS, check as check_sampler};
pub use slot::{HeaderSlots, Slot};
