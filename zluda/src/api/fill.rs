//! Memsets.

use super::stream_arg::Ordered;
use crate::core::capture;
use crate::core::fill::Request;
use crate::core::graph::Operation;
use crate::error::Result;
use crate::hip::Pattern;

pub fn line(
    address: usize,
    value: impl Into<Pattern>,
    count: usize,
    order: impl Ordered,
) -> Result {
    plane(address, 0, value, count, 1, order)
}

pub fn plane<O: Ordered>(
    address: usize,
    pitch: usize,
    value: impl Into<Pattern>,
    width: usize,
    height: usize,
    order: O,
) -> Result {
    let stream = order.stream()?;
    let request = Request {
        address,
        pitch,
        pattern: value.into(),
        width,
        height,
    };
    if request.is_empty() {
        return Ok(());
    }
    let fill = request.check()?;
    if !O::SYNCHRONOUS && capture::is_on(&stream) {
        return capture::add(&stream, Operation::Fill(request, stream.context.clone()));
    }
    let waits = O::SYNCHRONOUS && fill.target.synchronous_call_waits();
    stream.in_order(|queue| fill.run(stream.context.device, queue))?;
    if waits { stream.synchronize() } else { Ok(()) }
}

macro_rules! patterns {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Pattern {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

patterns!(u8 => Byte, u16 => Half, u32 => Word);
