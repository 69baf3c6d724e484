//! How a device runs modules and textures. Each has one back end, chosen as the driver starts.

mod choice;
mod compiled;
mod interface;
mod native_texture;
mod pass_through;

pub use choice::{choose, install, of};
pub use interface::Code;
