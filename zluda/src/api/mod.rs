//! The handlers that `table` names. Each checks its arguments in the order that NVIDIA's driver
//! does, which is usually context, result pointers, and then the rest, and calls a lower
//! layer. One that is `unsafe` trusts its arguments to be what CUDA's manual asks of its caller.

pub mod arguments;
pub mod array;
pub mod batch;
pub mod capture;
pub mod context;
pub mod copy;
pub mod device;
pub mod event;
pub mod fill;
pub mod function;
pub mod graph;
pub mod green;
pub mod init;
pub mod jit;
pub mod launch;
pub mod launch_attributes;
pub mod library;
pub mod link;
pub mod logs;
pub mod managed;
pub mod memory;
pub mod module;
pub mod pinned;
pub mod pointer;
pub mod pool;
pub mod preset_launch;
pub mod processes;
pub mod stream;
pub mod stream_arg;
pub mod stream_value;
pub mod texture;
pub mod virtual_memory;
