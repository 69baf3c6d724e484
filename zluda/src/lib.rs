//! The CUDA driver API over HIP.
//!
//! The modules below are its layers, from the lowest up. Each imports only from those before it,
//! and `tests/layers.rs` keeps it so. `docs/architecture.md` says who owns what.

/// Error codes with their causes.
#[macro_use]
mod error;

/// Locks, and the order in which they are taken.
mod locks;

/// What differs between operating systems.
mod os;

/// The only layer that calls HIP.
mod hip;

/// Handles, ids, the process's phase, settings, formats, and points in a stream.
mod base;

/// The GPUs, their attributes and their limits.
mod device;

/// The allocation map, mapped memory, and what is kept for reuse.
mod memory;

/// Streams, contexts, events, and each thread's stack of contexts.
mod queue;

/// Pools, arrays, copies, fills and host work.
mod resources;

/// Modules, libraries, launches and textures, and each GPU's back end for them.
mod code;

/// Graphs, capture, and `submit`: the one way into a stream.
mod graph;

/// Start-up, primary contexts and teardown.
mod lifecycle;

/// The handlers, which check arguments.
mod api;

/// The private tables of NVIDIA's runtime library.
mod runtime;

/// The exports.
mod table;
