//! Copies. Each call describes its two ends and an extent.

use super::arguments::In;
use super::stream_arg::Ordered;
use crate::base::handle::Handle;
use crate::error::Result;
use crate::graph::{Operation, submit};
use crate::queue::context::Context;
use crate::queue::stream::Stream;
use crate::resources::array::Array;
use crate::resources::copy::{Descriptor, End, Extent, Request, Timing};

#[inline(always)]
fn run<O: Ordered>(stream: &Stream, request: &Request) -> Result {
    if request.extent().is_empty() {
        return Ok(());
    }
    let timing = match O::SYNCHRONOUS {
        true => Timing::Synchronous,
        false => Timing::Asynchronous,
    };
    submit(stream, Operation::Copy(request, timing))
}

/// `cuMemcpy2D`, `cuMemcpy3D` and their kin.
pub unsafe fn described<O: Ordered>(descriptor: In<impl Descriptor>, order: O) -> Result {
    let (stream, descriptor) = (order.stream()?, descriptor.read("the copy's descriptor")?);
    // SAFETY: the caller's promise.
    run::<O>(&stream, &unsafe { descriptor.request() })
}

#[inline(always)]
unsafe fn line<O: Ordered>(dst: End, src: End, bytes: usize, order: O) -> Result {
    // SAFETY: the caller's promise.
    run::<O>(&*order.stream()?, &unsafe {
        Request::new(dst, src, Extent::line(bytes))
    })
}

/// Each line is a handler, its arguments before the size, and the destination and the source.
macro_rules! lines {
    ($($name:ident($($argument:ident: $type:ty),*) => $dst:expr, $src:expr;)*) => {$(
        pub unsafe fn $name($($argument: $type,)* bytes: usize, order: impl Ordered) -> Result {
            // SAFETY: the caller's promise.
            unsafe { line($dst, $src, bytes, order) }
        }
    )*};
}

lines! {
    unified(dst: usize, src: usize) => End::any(dst), End::any(src);
    host_to_device(dst: usize, src: usize) => End::device(dst), End::host(src);
    device_to_host(dst: usize, src: usize) => End::host(dst), End::device(src);
    device_to_device(dst: usize, src: usize) => End::device(dst), End::device(src);
    host_to_array(dst: Handle<Array>, at: usize, src: usize) => End::array(dst, at), End::host(src);
    device_to_array(dst: Handle<Array>, at: usize, src: usize) => End::array(dst, at), End::device(src);
    array_to_host(dst: usize, src: Handle<Array>, at: usize) => End::host(dst), End::array(src, at);
    array_to_device(dst: usize, src: Handle<Array>, at: usize) => End::device(dst), End::array(src, at);
    array_to_array(dst: Handle<Array>, to: usize, src: Handle<Array>, from: usize) => End::array(dst, to), End::array(src, from);
}

pub unsafe fn between_contexts(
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
    // SAFETY: the caller's promise.
    unsafe { device_to_device(dst, src, bytes, order) }
}
