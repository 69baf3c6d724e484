//! Copies. Each call describes its two ends and an extent; `run` does the rest.

use std::sync::Arc;

use super::stream_arg::Ordered;
use crate::abi::In;
use crate::core::array::Array;
use crate::core::capture;
use crate::core::context::Context;
use crate::core::copy::{DirectLine, End, Extent, Request};
use crate::core::graph::Operation;
use crate::core::handle::Handle;
use crate::core::stream::Stream;
use crate::error::Result;

#[inline(always)]
fn run<O: Ordered>(stream: &Arc<Stream>, request: Request) -> Result {
    if request.extent.is_empty() {
        return Ok(());
    }
    let transfer = if O::SYNCHRONOUS {
        request.check()
    } else {
        request.check_asynchronous()
    }?;
    if !O::SYNCHRONOUS && capture::is_on(stream) {
        return capture::add(
            stream,
            Operation::Copy(Box::new(request), stream.context.clone()),
        );
    }
    stream.in_order(|queue| transfer.run(stream.context.device, queue))?;
    if O::SYNCHRONOUS && transfer.synchronous_call_waits() {
        stream.synchronize()
    } else {
        Ok(())
    }
}

#[inline(always)]
fn line<O: Ordered>(dst: End, src: End, bytes: usize, order: O) -> Result {
    let stream = order.stream()?;
    if !O::SYNCHRONOUS
        && !capture::any()
        && let Some(copy) = DirectLine::new(&dst, &src, bytes)
    {
        return stream.in_order(|queue| copy.run(queue));
    }
    any_line::<O>(&stream, dst, src, bytes)
}

#[inline(never)]
fn any_line<O: Ordered>(stream: &Arc<Stream>, dst: End, src: End, bytes: usize) -> Result {
    let extent = Extent::line(bytes);
    run::<O>(stream, Request { dst, src, extent })
}

/// `cuMemcpy2D`, `cuMemcpy3D` and their kin.
pub fn described<D: Copy + Into<Request>, O: Ordered>(descriptor: In<D>, order: O) -> Result {
    let stream = order.stream()?;
    run::<O>(&stream, descriptor.read("the copy's descriptor")?.into())
}

pub fn unified(dst: usize, src: usize, bytes: usize, order: impl Ordered) -> Result {
    line(End::any(dst), End::any(src), bytes, order)
}

pub fn host_to_device(dst: usize, src: usize, bytes: usize, order: impl Ordered) -> Result {
    line(End::device(dst), End::host(src), bytes, order)
}

pub fn device_to_host(dst: usize, src: usize, bytes: usize, order: impl Ordered) -> Result {
    line(End::host(dst), End::device(src), bytes, order)
}

pub fn device_to_device(dst: usize, src: usize, bytes: usize, order: impl Ordered) -> Result {
    line(End::device(dst), End::device(src), bytes, order)
}

pub fn between_contexts(
    dst: usize,
    dst_context: Handle<Context>,
    src: usize,
    src_context: Handle<Context>,
    bytes: usize,
    order: impl Ordered,
) -> Result {
    // The addresses alone say where the memory is.
    Context::given_or_current(dst_context)?;
    Context::given_or_current(src_context)?;
    device_to_device(dst, src, bytes, order)
}

pub fn host_to_array(
    dst: Handle<Array>,
    offset: usize,
    src: usize,
    bytes: usize,
    order: impl Ordered,
) -> Result {
    line(End::array(dst, offset), End::host(src), bytes, order)
}

pub fn device_to_array(
    dst: Handle<Array>,
    offset: usize,
    src: usize,
    bytes: usize,
    order: impl Ordered,
) -> Result {
    line(End::array(dst, offset), End::device(src), bytes, order)
}

pub fn array_to_host(
    dst: usize,
    src: Handle<Array>,
    offset: usize,
    bytes: usize,
    order: impl Ordered,
) -> Result {
    line(End::host(dst), End::array(src, offset), bytes, order)
}

pub fn array_to_device(
    dst: usize,
    src: Handle<Array>,
    offset: usize,
    bytes: usize,
    order: impl Ordered,
) -> Result {
    line(End::device(dst), End::array(src, offset), bytes, order)
}

pub fn array_to_array(
    dst: Handle<Array>,
    dst_offset: usize,
    src: Handle<Array>,
    src_offset: usize,
    bytes: usize,
    order: impl Ordered,
) -> Result {
    line(
        End::array(dst, dst_offset),
        End::array(src, src_offset),
        bytes,
        order,
    )
}
