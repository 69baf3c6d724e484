//! Memsets.

use super::stream_arg::Ordered;
use crate::error::Result;
use crate::graph::{Operation, submit};
use crate::hip::Pattern;
use crate::resources::fill::{Description, Request};

pub unsafe fn line(
    address: usize,
    value: impl Into<Pattern>,
    count: usize,
    order: impl Ordered,
) -> Result {
    // SAFETY: the caller's promise.
    unsafe { plane(address, 0, value, count, 1, order) }
}

pub unsafe fn plane<O: Ordered>(
    address: usize,
    pitch: usize,
    value: impl Into<Pattern>,
    width: usize,
    height: usize,
    order: O,
) -> Result {
    let stream = order.stream()?;
    let description = Description {
        address,
        pitch,
        pattern: value.into(),
        width,
        height,
    };
    if description.is_empty() {
        return Ok(());
    }
    // SAFETY: the caller's promise.
    let request = &unsafe { Request::new(description) };
    submit(
        &stream,
        Operation::Fill {
            request,
            is_synchronous: O::SYNCHRONOUS,
        },
    )
}
