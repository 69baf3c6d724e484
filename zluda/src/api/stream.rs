//! Streams.

use std::ffi::c_void;

use cuda_types::{
    CUdevice, CUevent_wait_flags, CUhostFn, CUlaunchAttributeID, CUstream_flags, CUstreamCallback,
};

use super::arguments::Out;
use super::stream_arg::StreamArg;
use crate::base::handle::{Borrowed, Handle};
use crate::base::launch_attributes::LEAST_PRIORITY;
use crate::error::{NOT_READY, Result, known_flags};
use crate::graph::{Operation, submit};
use crate::queue::capture;
use crate::queue::context::Context;
use crate::queue::event::Event;
use crate::queue::stream::{Kind, Stream};
use crate::resources::host_work::{HostCall, StreamCallback};
use crate::resources::housekeeping;

const NON_BLOCKING: u32 = CUstream_flags::CU_STREAM_NON_BLOCKING.0;

pub fn create(stream: Out<Handle<Stream>>, flags: u32) -> Result {
    create_with_priority(stream, flags, LEAST_PRIORITY)
}

pub fn create_with_priority(stream: Out<Handle<Stream>>, flags: u32, priority: i32) -> Result {
    let (context, stream) = (Context::current()?, stream.required()?);
    known_flags(flags, NON_BLOCKING)?;
    let kind = if flags == NON_BLOCKING {
        Kind::NonBlocking
    } else {
        Kind::Blocking
    };
    stream.set(context.create_stream(kind, priority)?)
}

pub fn destroy(stream: Handle<Stream>) -> Result {
    let stream = stream.remove()?;
    stream.capture().inspect(|capture| capture.leave(stream.id));
    Ok(())
}

/// A stream about which the host may ask now.
#[inline(always)]
fn observable(stream: StreamArg) -> Result<Borrowed<Stream>> {
    let stream = stream.get()?;
    stream.forbid_capture()?;
    capture::forbid_by_mode()?;
    Ok(stream)
}

#[inline(always)]
pub fn query(stream: StreamArg) -> Result {
    if observable(stream)?.is_idle()? {
        Ok(())
    } else {
        Err(NOT_READY)
    }
}

pub fn synchronize(stream: StreamArg) -> Result {
    let stream = observable(stream)?;
    stream.synchronize()?;
    housekeeping::after_wait((stream.kind != Kind::Legacy).then_some(stream.id));
    Ok(())
}

pub fn flags(stream: StreamArg, flags: Out<u32>) -> Result {
    flags.set(if stream.get()?.kind == Kind::NonBlocking {
        NON_BLOCKING
    } else {
        0
    })
}

pub fn priority(stream: StreamArg, priority: Out<i32>) -> Result {
    priority.set(
        stream
            .get()?
            .attributes
            .lock()
            .number(CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PRIORITY),
    )
}

pub fn id(stream: StreamArg, id: Out<u64>) -> Result {
    id.set(stream.get()?.id)
}

pub fn context(stream: StreamArg, context: Out<Handle<Context>>) -> Result {
    let stream = stream.get()?;
    context.set(
        stream
            .green()
            .map_or(Context::handle_of(&stream.context), |green| {
                green.handle.cast()
            }),
    )
}

/// Null unless the stream is in a green context.
fn green_of(stream: &Stream) -> Handle<Context> {
    stream
        .green()
        .map_or(Handle::NULL, |green| green.handle.cast())
}

pub fn contexts(
    stream: StreamArg,
    context: Out<Handle<Context>>,
    green: Out<Handle<Context>>,
) -> Result {
    let stream = stream.get()?;
    context.set(Context::handle_of(&stream.context))?;
    green.set_if_wanted(green_of(&stream));
    Ok(())
}

pub fn green_context(stream: StreamArg, green: Out<Handle<Context>>) -> Result {
    green.set(green_of(&*stream.get()?))
}

pub fn device(stream: StreamArg, device: Out<CUdevice>) -> Result {
    device.set(stream.get()?.context.device.ordinal())
}

pub fn wait_for_event(stream: StreamArg, handle: Handle<Event>, flags: u32) -> Result {
    let (stream, event) = (stream.get()?, handle.borrow()?);
    known_flags(flags, CUevent_wait_flags::CU_EVENT_WAIT_EXTERNAL.0)?;
    submit(
        &stream,
        Operation::Wait {
            event: &event,
            is_external: flags != 0,
        },
    )
}

pub unsafe fn launch_host_function(
    stream: StreamArg,
    function: CUhostFn,
    data: *mut c_void,
) -> Result {
    let stream = stream.get()?;
    // SAFETY: the caller's promise.
    submit(
        &stream,
        Operation::Host(unsafe { HostCall::new(function, data) }?),
    )
}

/// The mode says whether the thread that runs it sleeps or spins meanwhile, which HIP decides.
pub unsafe fn launch_host_function_with(
    stream: StreamArg,
    function: CUhostFn,
    data: *mut c_void,
    mode: u32,
) -> Result {
    ensure!(
        mode <= 1,
        INVALID_VALUE,
        "there is no synchronisation mode {mode}"
    );
    // SAFETY: the caller's promise.
    unsafe { launch_host_function(stream, function, data) }
}

pub unsafe fn add_callback(
    stream: StreamArg,
    callback: CUstreamCallback,
    data: *mut c_void,
    flags: u32,
) -> Result {
    let resolved = stream.get()?;
    known_flags(flags, 0u32)?;
    // SAFETY: the caller's promise.
    let callback = unsafe { StreamCallback::new(callback, stream.to_pointer(), data) }?;
    submit(&resolved, Operation::Callback(callback))
}
