//! Writes to memory, and waits for it, in stream order.

use std::sync::Arc;

use cuda_types::{
    CUstreamBatchMemOpParams as Given, CUstreamBatchMemOpType as Type,
    CUstreamWaitValue_flags as WaitFlags, CUstreamWriteValue_flags as WriteFlags,
};

use super::stream_arg::StreamArg;
use crate::abi::In;
use crate::core::capture;
use crate::core::context::Context;
use crate::core::graph::Operation;
use crate::core::work::WordOperation;
use crate::error::{Result, known_flags};
use crate::hip::{Comparison, Word};

const MOST_OPERATIONS: u32 = 255;
const NO_FLUSH: &str = "this GPU cannot flush remote writes";

fn comparison(flags: u32) -> Result<Comparison> {
    ensure!(
        flags & WaitFlags::CU_STREAM_WAIT_VALUE_FLUSH.0 == 0,
        NOT_SUPPORTED,
        "{NO_FLUSH}"
    );
    Ok(match WaitFlags(flags) {
        WaitFlags::CU_STREAM_WAIT_VALUE_GEQ => Comparison::AtLeast,
        WaitFlags::CU_STREAM_WAIT_VALUE_EQ => Comparison::Equal,
        WaitFlags::CU_STREAM_WAIT_VALUE_AND => Comparison::And,
        WaitFlags::CU_STREAM_WAIT_VALUE_NOR => Comparison::Nor,
        _ => bail!(INVALID_VALUE, "there is no comparison {flags:#x}"),
    })
}

/// `None` for a barrier: HIP puts one between any two operations.
fn decode(given: &Given) -> Result<Option<WordOperation>> {
    // SAFETY: every member starts with the type. Waits and writes have one layout, all integers.
    let (kind, fields) = unsafe { (given.operation, &given.waitValue) };
    // SAFETY: the type says how much of the value is set.
    let value = unsafe {
        match kind {
            Type::CU_STREAM_MEM_OP_WAIT_VALUE_32 | Type::CU_STREAM_MEM_OP_WRITE_VALUE_32 => {
                Word::Narrow(fields.__bindgen_anon_1.value)
            }
            Type::CU_STREAM_MEM_OP_WAIT_VALUE_64 | Type::CU_STREAM_MEM_OP_WRITE_VALUE_64 => {
                Word::Wide(fields.__bindgen_anon_1.value64)
            }
            Type::CU_STREAM_MEM_OP_BARRIER => return Ok(None),
            Type::CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES => bail!(NOT_SUPPORTED, "{NO_FLUSH}"),
            _ => bail!(INVALID_VALUE, "there is no memory operation {}", kind.0),
        }
    };
    let comparison = match kind {
        Type::CU_STREAM_MEM_OP_WAIT_VALUE_32 | Type::CU_STREAM_MEM_OP_WAIT_VALUE_64 => {
            Some(comparison(fields.flags)?)
        }
        _ => known_flags(
            fields.flags,
            WriteFlags::CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER.0,
        )
        .map(|()| None)?,
    };
    WordOperation {
        address: fields.address as usize,
        value,
        comparison,
    }
    .check()
    .map(Some)
}

pub fn read_list<'call>(list: In<Given>, count: u32, flags: u32) -> Result<&'call [Given]> {
    known_flags(flags, 0u32)?;
    ensure!(
        count <= MOST_OPERATIONS,
        INVALID_VALUE,
        "a batch has at most {MOST_OPERATIONS} operations, not {count}"
    );
    list.slice(count as usize, "operations")
}

pub fn as_node(list: &[Given], context: Arc<Context>) -> Result<Operation> {
    let words = list
        .iter()
        .filter_map(|given| decode(given).transpose())
        .collect::<Result<_>>()?;
    Ok(Operation::Words(Arc::new((words, list.to_vec())), context))
}

fn submit(stream: StreamArg, list: &[Given]) -> Result {
    let stream = stream.get()?;
    if capture::is_on(&stream) {
        return capture::add(&stream, as_node(list, stream.context.clone())?);
    }
    list.iter().try_for_each(|given| decode(given).map(drop))?;
    stream.in_order(|queue| {
        list.iter()
            .try_for_each(|given| decode(given)?.map_or(Ok(()), |word| word.run(queue)))
    })
}

pub fn batch(stream: StreamArg, count: u32, list: In<Given>, flags: u32) -> Result {
    submit(stream, read_list(list, count, flags)?)
}

/// `kinds` are those for 32 and for 64 bits.
fn single<T: Into<u64>>(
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
    submit(stream, &[given])
}

pub fn write(stream: StreamArg, address: usize, value: impl Into<u64>, flags: u32) -> Result {
    let kinds = [
        Type::CU_STREAM_MEM_OP_WRITE_VALUE_32,
        Type::CU_STREAM_MEM_OP_WRITE_VALUE_64,
    ];
    single(stream, kinds, address, value, flags)
}

pub fn wait(stream: StreamArg, address: usize, value: impl Into<u64>, flags: u32) -> Result {
    let kinds = [
        Type::CU_STREAM_MEM_OP_WAIT_VALUE_32,
        Type::CU_STREAM_MEM_OP_WAIT_VALUE_64,
    ];
    single(stream, kinds, address, value, flags)
}
