//! Streams.

use std::ffi::c_void;
use std::sync::Arc;

use cuda_types::{
    CUdevice, CUevent_wait_flags, CUhostFn, CUresult, CUstream_flags, CUstreamCallback,
};

use super::stream_arg::StreamArg;
use crate::abi::Out;
use crate::core::context::Context;
use crate::core::event::Event;
use crate::core::handle::Handle;
use crate::core::stream::{Kind, LEAST_PRIORITY, Stream};
use crate::core::work::{HostCall, Work};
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
    stream.remove()?.retire();
    Ok(())
}

pub fn query(stream: StreamArg) -> Result {
    if stream.get()?.is_idle()? {
        Ok(())
    } else {
        Err(Error::NOT_READY)
    }
}

pub fn synchronize(stream: StreamArg) -> Result {
    stream.get()?.synchronize()
}

pub fn flags(stream: StreamArg, flags: Out<u32>) -> Result {
    flags.set(if stream.get()?.kind == Kind::NonBlocking {
        NON_BLOCKING
    } else {
        0
    })
}

pub fn priority(stream: StreamArg, priority: Out<i32>) -> Result {
    priority.set(stream.get()?.priority)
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

pub fn wait_for_event(stream: StreamArg, event: Handle<Event>, flags: u32) -> Result {
    let (stream, event) = (stream.get()?, event.get()?);
    known_flags(flags, CUevent_wait_flags::CU_EVENT_WAIT_EXTERNAL.0)?;
    ensure!(
        flags == 0,
        ILLEGAL_STATE,
        "CU_EVENT_WAIT_EXTERNAL needs a stream that is being captured"
    );
    stream.submit(Work::Wait(event))
}

/// CUDA skips a host function once its context has a fault.
pub fn host_call(function: CUhostFn, data: *mut c_void) -> Result<HostCall> {
    let function = function.ok_or_else(|| error!(INVALID_VALUE, "the host function is null"))?;
    let data = data as usize;
    Ok(Arc::new(move |status| {
        if status == CUresult::CUDA_SUCCESS {
            // SAFETY: the program gave this function and this argument for just this.
            unsafe { function(data as *mut c_void) };
        }
    }))
}

pub fn launch_host_function(stream: StreamArg, function: CUhostFn, data: *mut c_void) -> Result {
    stream.get()?.submit(Work::Host(host_call(function, data)?))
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
    resolved.submit(Work::Host(Arc::new(call)))
}
