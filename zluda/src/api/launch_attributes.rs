//! The launch attributes of streams and kernel nodes.

use cuda_types::CUlaunchAttributeID as Id;

use super::arguments::{In, Out};
use super::stream_arg::StreamArg;
use crate::base::handle::Handle;
use crate::base::launch_attributes::{Holder, LaunchAttributes, Value, value_bytes};
use crate::error::Result;
use crate::graph::{Content, KernelNode, Node};

/// # Safety
/// `value` has room for that attribute's.
unsafe fn write(attributes: &LaunchAttributes, holder: Holder, id: Id, value: Out<u8>) -> Result {
    // SAFETY: the caller's promise.
    unsafe { value.with_length(value_bytes(holder, id)?) }.fill(attributes.get(id))
}

/// # Safety
/// `value` is that attribute's.
unsafe fn read(holder: Holder, id: Id, value: In<u8>) -> Result<Value> {
    let (mut read, bytes) = (Value::default(), value_bytes(holder, id)?);
    // SAFETY: the caller's promise.
    read[..bytes].copy_from_slice(unsafe { value.with_length(bytes) }.read("the value")?);
    Ok(read)
}

pub unsafe fn of_stream(stream: StreamArg, id: Id, value: Out<u8>) -> Result {
    let stream = stream.get()?;
    // SAFETY: the caller's promise.
    unsafe { write(&stream.attributes.lock(), Holder::Stream, id, value) }
}

pub unsafe fn set_of_stream(stream: StreamArg, id: Id, value: In<u8>) -> Result {
    let stream = stream.get()?;
    // SAFETY: the caller's promise.
    let value = unsafe { read(Holder::Stream, id, value) }?;
    stream.attributes.lock().set(id, value)
}

pub fn copy_between_streams(dst: StreamArg, src: StreamArg) -> Result {
    let (dst, src) = (dst.get()?, src.get()?);
    ensure!(
        dst.context.id == src.context.id,
        INVALID_VALUE,
        "the streams belong to different contexts"
    );
    let attributes = src.attributes.lock().clone();
    *dst.attributes.lock() = attributes;
    Ok(())
}

fn with_kernel<R>(
    node: Handle<Node>,
    action: impl FnOnce(&mut KernelNode) -> Result<R>,
) -> Result<R> {
    node.get()?.with_content(|content| match content {
        Content::Kernel(kernel) => action(kernel),
        other => bail!(
            INVALID_VALUE,
            "the node is a {} node, not a kernel node",
            other.name()
        ),
    })
}

pub unsafe fn of_node(node: Handle<Node>, id: Id, value: Out<u8>) -> Result {
    ensure!(
        id != Id::CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING,
        INVALID_VALUE,
        "that hint can be set, but not read"
    );

    with_kernel(node, |kernel| {
        // SAFETY: the caller's promise.
        unsafe { write(&kernel.attributes, Holder::KernelNode, id, value) }
    })
}

pub unsafe fn set_of_node(node: Handle<Node>, id: Id, value: In<u8>) -> Result {
    with_kernel(node, |kernel| {
        let mut attributes = kernel.attributes.clone();
        // SAFETY: the caller's promise.
        attributes.set(id, unsafe { read(Holder::KernelNode, id, value) }?)?;
        kernel.set_attributes(attributes);
        Ok(())
    })
}

pub fn copy_between_nodes(dst: Handle<Node>, src: Handle<Node>) -> Result {
    let attributes = with_kernel(src, |kernel| Ok(kernel.attributes.clone()))?;
    with_kernel(dst, |kernel| {
        kernel.set_attributes(attributes);
        Ok(())
    })
}
