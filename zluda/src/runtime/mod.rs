//! The undocumented interface that NVIDIA's runtime library expects of its driver: tables of
//! functions, each fetched by an id. `docs/programs.md` says where the facts come from.

#![cfg(feature = "runtime")]

mod handshake;
mod layouts;
mod storage;
mod tables;

pub use tables::export_table;
