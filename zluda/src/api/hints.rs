//! The launch attributes of streams and kernel nodes.

use cuda_types::CUlaunchAttributeID as Id;

use super::stream_arg::StreamArg;
use crate::abi::{In, Out};
use crate::core::graph::{KernelCall, Node, Operation};
use crate::core::handle::Handle;
use crate::core::hints::{Hints, Holder, Value, value_bytes};
use crate::error::Result;

fn write(hints: &Hints, holder: Holder, id: Id, value: Out<u8>) -> Result {
    value
        .fill(value_bytes(holder, id)?, hints.get(id))
        .map(drop)
}

pub fn read(holder: Holder, id: Id, value: In<u8>) -> Result<Value> {
    let (mut read, bytes) = (Value::default(), value_bytes(holder, id)?);
    read[..bytes].copy_from_slice(value.slice(bytes, "the value")?);
    Ok(read)
}

pub fn of_stream(stream: StreamArg, id: Id, value: Out<u8>) -> Result {
    write(&stream.get()?.hints.lock(), Holder::Stream, id, value)
}

pub fn set_of_stream(stream: StreamArg, id: Id, value: In<u8>) -> Result {
    stream
        .get()?
        .hints
        .lock()
        .set(id, read(Holder::Stream, id, value)?)
}

pub fn copy_between_streams(dst: StreamArg, src: StreamArg) -> Result {
    let (dst, src) = (dst.get()?, src.get()?);
    ensure!(
        dst.context.id == src.context.id,
        INVALID_VALUE,
        "the streams belong to different contexts"
    );
    let hints = src.hints.lock().clone();
    *dst.hints.lock() = hints;
    Ok(())
}

fn with_call<R>(
    node: Handle<Node>,
    action: impl FnOnce(&mut KernelCall) -> Result<R>,
) -> Result<R> {
    node.get()?.with_operation(|operation| match operation {
        Operation::Kernel(call) => action(call),
        other => bail!(
            INVALID_VALUE,
            "the node is a {} node, not a kernel node",
            other.name()
        ),
    })
}

pub fn of_node(node: Handle<Node>, id: Id, value: Out<u8>) -> Result {
    with_call(node, |call| {
        write(&call.hints, Holder::KernelNode, id, value)
    })
}

pub fn set_of_node(node: Handle<Node>, id: Id, value: In<u8>) -> Result {
    with_call(node, |call| {
        let mut hints = call.hints.clone();
        hints.set(id, read(Holder::KernelNode, id, value)?)?;
        call.set_hints(hints);
        Ok(())
    })
}

pub fn copy_between_nodes(dst: Handle<Node>, src: Handle<Node>) -> Result {
    let hints = with_call(src, |call| Ok(call.hints.clone()))?;
    with_call(dst, |call| {
        call.set_hints(hints);
        Ok(())
    })
}
