//! Streams.

use std::ffi::c_void;

use cuda_types::{
    CUdevice, CUevent_wait_flags, CUhostFn, CUlaunchAttributeID, CUstream_flags, CUstreamCallback,
};

use super::stream_arg::{StreamArg, StreamRef};
use crate::abi::Out;
use crate::core::capture;
use crate::core::context::Context;
use crate::core::event::Event;
use crate::core::graph::Operation;
use crate::core::handle::Handle;
use crate::core::memory::pool;
use crate::core::stream::{Kind, LEAST_PRIORITY, Stream};
use crate::core::work::{self, HostCall};
use crate::error::{Error, Result, known_flags};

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
    stream.set(Handle::new(
        context.as_owner(),
        Stream::new(&context, kind, priority)?,
    )?)
}

pub fn destroy(stream: Handle<Stream>) -> Result {
    let stream = stream.remove()?;
    capture::abandon(|other| other.id == stream.id);
    stream.retire();
    Ok(())
}

/// A stream about which the host may ask now.
#[inline(always)]
fn observable(stream: StreamArg) -> Result<StreamRef> {
    let stream = stream.borrow()?;
    capture::forbid(&stream)?;
    capture::unsafe_call()?;
    Ok(stream)
}

#[inline(always)]
pub fn query(stream: StreamArg) -> Result {
    if observable(stream)?.is_idle()? {
        Ok(())
    } else {
        Err(Error::NOT_READY)
    }
}

pub fn synchronize(stream: StreamArg) -> Result {
    // Another thread may destroy the stream during the wait.
    let stream = observable(stream)?.clone();
    stream.synchronize()?;
    pool::after_wait((stream.kind != Kind::Legacy).then_some(stream.id));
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
            .hints
            .lock()
            .number(CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PRIORITY),
    )
}

pub fn id(stream: StreamArg, id: Out<u64>) -> Result {
    id.set(stream.get()?.id)
}

pub fn context(stream: StreamArg, context: Out<Handle<Context>>) -> Result {
    context.set(stream.get()?.context.handle)
}

/// No stream is in a green context.
pub fn contexts(
    stream: StreamArg,
    context: Out<Handle<Context>>,
    green_context: Out<usize>,
) -> Result {
    self::context(stream, context)?;
    green_context.set_if_wanted(0);
    Ok(())
}

pub fn device(stream: StreamArg, device: Out<CUdevice>) -> Result {
    device.set(stream.get()?.context.device.ordinal())
}

pub fn wait_for_event(stream: StreamArg, handle: Handle<Event>, flags: u32) -> Result {
    let (stream, event) = (stream.borrow()?, handle.borrow()?);
    known_flags(flags, CUevent_wait_flags::CU_EVENT_WAIT_EXTERNAL.0)?;
    if flags != 0 {
        ensure!(
            capture::is_on(&stream),
            ILLEGAL_STATE,
            "CU_EVENT_WAIT_EXTERNAL needs a stream that is being captured"
        );
        return capture::add(&stream, Operation::Wait(handle, event.clone()));
    }
    if !capture::any() && stream.kind == Kind::NonBlocking {
        // Such a wait takes no other lock, so the event can stay locked.
        return event.with_point(|point| stream.wait_for(point));
    }
    if capture::any()
        && let Some(snapshot) = event.captured()
    {
        return capture::join(&stream, &snapshot);
    }
    match (event.point()?, capture::is_on(&stream)) {
        (point, false) => stream.wait_for(point.as_ref()),
        (None, true) => Ok(()),
        (Some(_), true) => {
            let error = error!(
                STREAM_CAPTURE_ISOLATION,
                "the event was recorded outside the capture"
            );
            Err(capture::invalidate(&stream, error))
        }
    }
}

pub fn launch_host_function(stream: StreamArg, function: CUhostFn, data: *mut c_void) -> Result {
    let (stream, call) = (stream.get()?, HostCall::new(function, data)?);
    if capture::is_on(&stream) {
        return capture::add(&stream, Operation::Host(call));
    }
    stream.in_order(|queue| call.run(&stream.context, queue))
}

pub fn add_callback(
    stream: StreamArg,
    callback: CUstreamCallback,
    data: *mut c_void,
    flags: u32,
) -> Result {
    let (resolved, data) = (stream.get()?, data as usize);
    known_flags(flags, 0u32)?;
    let callback = callback.ok_or_else(|| error!(INVALID_VALUE, "the callback is null"))?;
    // SAFETY: the program gave this function and these arguments for just this.
    let call = move |status| unsafe { callback(stream.to_pointer(), status, data as *mut c_void) };
    resolved.in_order(|queue| work::call_back(&resolved.context, queue, call))
}
