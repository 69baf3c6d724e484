//! Writes to memory, and waits for it, in stream order.

use cuda_types::{CUstreamBatchMemOpParams as Given, CUstreamBatchMemOpType as Type};

use super::arguments::List;
use super::stream_arg::StreamArg;
use crate::error::{Result, known_flags};
use crate::graph::{Operation, submit};
use crate::resources::words::Words;

const MOST_OPERATIONS: usize = 255;

pub unsafe fn read_list(list: List<Given>, flags: u32) -> Result<Words> {
    let count = list.count();
    known_flags(flags, 0u32)?;
    ensure!(
        count <= MOST_OPERATIONS,
        INVALID_VALUE,
        "a batch has at most {MOST_OPERATIONS} operations, not {count}"
    );
    // SAFETY: the caller's promise.
    Ok(unsafe { Words::new(list.read("operations")?) })
}

pub unsafe fn batch(stream: StreamArg, list: List<Given>, flags: u32) -> Result {
    // SAFETY: the caller's promise.
    let words = unsafe { read_list(list, flags) }?;
    submit(&*stream.get()?, Operation::Words(&words))
}

/// `kinds` are those for 32 and for 64 bits.
unsafe fn single<T: Into<u64>>(
    stream: StreamArg,
    kinds: [Type; 2],
    address: usize,
    value: T,
    flags: u32,
) -> Result {
    let mut given = Given::default();
    given.waitValue.operation = kinds[size_of::<T>() / 8];
    (given.waitValue.address, given.waitValue.flags) = (address as u64, flags);
    given.waitValue.__bindgen_anon_1.value64 = value.into();
    // SAFETY: the caller's promise.
    submit(
        &*stream.get()?,
        Operation::Words(&unsafe { Words::new(&[given]) }),
    )
}

pub unsafe fn write(
    stream: StreamArg,
    address: usize,
    value: impl Into<u64>,
    flags: u32,
) -> Result {
    let kinds = [
        Type::CU_STREAM_MEM_OP_WRITE_VALUE_32,
        Type::CU_STREAM_MEM_OP_WRITE_VALUE_64,
    ];
    // SAFETY: the caller's promise.
    unsafe { single(stream, kinds, address, value, flags) }
}

pub unsafe fn wait(stream: StreamArg, address: usize, value: impl Into<u64>, flags: u32) -> Result {
    let kinds = [
        Type::CU_STREAM_MEM_OP_WAIT_VALUE_32,
        Type::CU_STREAM_MEM_OP_WAIT_VALUE_64,
    ];
    // SAFETY: the caller's promise.
    unsafe { single(stream, kinds, address, value, flags) }
}
