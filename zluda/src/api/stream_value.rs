//! Writes to memory, and waits for it, in stream order.

use cuda_types::{CUstreamWaitValue_flags as WaitFlags, CUstreamWriteValue_flags as WriteFlags};

use super::stream_arg::StreamArg;
use crate::core::copy::{Claim, Extent, Layout, Linear};
use crate::core::work::Work;
use crate::error::{Result, known_flags};
use crate::hip::{Comparison, Word};

impl From<u32> for Word {
    fn from(value: u32) -> Self {
        Self::Narrow(value)
    }
}

impl From<u64> for Word {
    fn from(value: u64) -> Self {
        Self::Wide(value)
    }
}

fn place_of<T>(address: usize) -> Result<Linear> {
    let bytes = size_of::<T>();
    ensure!(
        address.is_multiple_of(bytes),
        INVALID_VALUE,
        "{address:#x} is not aligned to {bytes} bytes"
    );
    Linear::new(
        address,
        Claim::Device,
        Layout::default(),
        Extent::line(bytes),
        "word",
    )
}

fn writing<T: Into<Word>>(address: usize, value: T, flags: u32) -> Result<Work> {
    known_flags(flags, WriteFlags::CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER.0)?;
    Ok(Work::WriteValue(place_of::<T>(address)?, value.into()))
}

fn waiting<T: Into<Word>>(address: usize, value: T, flags: u32) -> Result<Work> {
    let flush = WaitFlags::CU_STREAM_WAIT_VALUE_FLUSH.0;
    ensure!(
        flags & flush == 0,
        NOT_SUPPORTED,
        "this GPU cannot flush remote writes"
    );
    let comparison = match WaitFlags(flags) {
        WaitFlags::CU_STREAM_WAIT_VALUE_GEQ => Comparison::AtLeast,
        WaitFlags::CU_STREAM_WAIT_VALUE_EQ => Comparison::Equal,
        WaitFlags::CU_STREAM_WAIT_VALUE_AND => Comparison::And,
        WaitFlags::CU_STREAM_WAIT_VALUE_NOR => Comparison::Nor,
        _ => bail!(INVALID_VALUE, "there is no comparison {flags:#x}"),
    };
    Ok(Work::WaitValue(
        place_of::<T>(address)?,
        comparison,
        value.into(),
    ))
}

pub fn write(stream: StreamArg, address: usize, value: impl Into<Word>, flags: u32) -> Result {
    stream.get()?.submit(writing(address, value, flags)?)
}

pub fn wait(stream: StreamArg, address: usize, value: impl Into<Word>, flags: u32) -> Result {
    stream.get()?.submit(waiting(address, value, flags)?)
}
