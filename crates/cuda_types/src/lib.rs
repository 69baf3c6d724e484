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

/// The first name of an enum's value. `kind` is the enum as `Debug` shows it.
pub fn constant_name(kind: &str, value: i64) -> Option<&'static str> {
    let constants = include_str!(concat!(env!("OUT_DIR"), "/constants.txt"));
    constants.lines().find_map(|line| {
        let (number, name) = line
            .strip_prefix(kind)?
            .strip_prefix(' ')?
            .split_once(' ')?;
        (number.parse() == Ok(value)).then_some(name)
    })
}

/// The id of redshim's own export table, whose only slot is a [`SupportQuery`].
pub const SUPPORT_TABLE: [u8; 16] = *b"redshim: support";

/// Whether the driver exports a symbol. If so, the text is why it only refuses, or else its limit.
pub type SupportQuery = unsafe extern "C" fn(
    symbol: *const u8,
    symbol_length: usize,
    is_absent: &mut bool,
    text: &mut *const u8,
    text_length: &mut usize,
) -> bool;
