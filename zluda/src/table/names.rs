//! What the declarations name.

pub use std::ffi::{c_char, c_void};

pub use cuda_types::*;

pub use crate::api::arguments::{Driver, In, Out, Text};
pub use crate::api::stream_arg::StreamArg;
pub use crate::api::*;
pub use crate::base::board::Ticket;
pub use crate::base::handle::Handle;
pub use crate::code::function::Function;
pub use crate::code::module::Module;
pub use crate::queue::context::Context;
pub use crate::queue::event::Event;
pub use crate::queue::stream::Stream;
pub use crate::resources::array::Array;

pub const FORMAT_80: &str = "the 10-bit packed format (80) needs REDSHIM_PACKED_FORMATS=gpu";
pub const SHARING: &str = "on Linux, between processes of one user that can see each other";
