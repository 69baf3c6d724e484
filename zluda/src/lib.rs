//! The CUDA driver API over HIP.
//!
//! A call enters through `table`, which declares every export. `abi` guards it and gives C's
//! pointers safe types, `api` checks its arguments, `core` owns the objects, and `hip` is the only
//! module that calls HIP.

#[macro_use]
mod error;

mod abi;
mod api;
mod core;
#[cfg(test)]
mod coverage;
mod hip;
mod logging;
mod os;
mod runtime;
mod table;
mod trace;
