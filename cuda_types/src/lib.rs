//! The types of CUDA's driver ABI. Enums are integer newtypes, so that a value we do not know is an
//! error to report and not undefined behaviour.

#![no_std]

#[allow(
    clippy::all,
    clippy::restriction,
    non_camel_case_types,
    non_snake_case,
    non_upper_case_globals,
    unpredictable_function_pointer_comparisons
)]
mod generated;
mod result_text;

pub use generated::*;
