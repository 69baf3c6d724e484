//! Tests of the built product. Each starts a program that loads the driver as a user's would, on
//! AMD's HIP over the simulator.

#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "this is how a test fails"
)]

mod advice;
mod clients;
mod conformance;
mod cublas;
mod cublaslt;
mod cudnn;
mod cufft;
mod cufile;
mod driver;
mod fast_paths;
mod hip_releases;
mod install;
mod launcher;
mod loading;
mod memory;
mod nvidia;
mod nvml;
mod ptx;
mod radeons;
mod self_check;
mod stand_in;
mod support;
mod textures;
mod tools;
mod verify;
