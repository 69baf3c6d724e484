//! Long runs of other people's programs, unmodified, on AMD's HIP over the simulator.
//! `cargo xtask programs` runs them. CI runs those whose names have `sample`.

#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "this is how a test fails"
)]

mod amds_tests;
mod every_kernel;
mod generated;
mod llama;
mod native;
mod other_radeons;
mod page;
mod python;
mod pytorch;
#[allow(dead_code, reason = "the rest is for the other tests")]
#[path = "../suite/support.rs"]
mod support;
#[allow(dead_code, reason = "the rest is for the other tests")]
#[path = "../suite/clients/toolchains.rs"]
mod toolchains;

use toolchains::prefix;
