//! Memsets.

use super::stream_arg::Ordered;
use crate::core::fill::Fill;
use crate::core::work::Work;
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
    if width == 0 || height == 0 {
        return Ok(());
    }
    let fill = Fill::new(address, pitch, value.into(), width, height)?;
    let waits = O::SYNCHRONOUS && fill.target.synchronous_call_waits();
    stream.submit(Work::Fill(fill))?;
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
