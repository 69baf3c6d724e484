//! Events.

use std::sync::Arc;

use cuda_types::{CUevent_flags, CUevent_record_flags};

use super::stream_arg::StreamArg;
use crate::abi::Out;
use crate::core::capture;
use crate::core::context::Context;
use crate::core::event::Event;
use crate::core::graph::Operation;
use crate::core::handle::Handle;
use crate::core::memory::pool;
use crate::error::{Error, Result, known_flags};

pub fn create(event: Out<Handle<Event>>, flags: u32) -> Result {
    let (context, event) = (Context::current()?, event.required()?);
    let blocking = CUevent_flags::CU_EVENT_BLOCKING_SYNC.0;
    let untimed = CUevent_flags::CU_EVENT_DISABLE_TIMING.0;
    let shared = CUevent_flags::CU_EVENT_INTERPROCESS.0;
    known_flags(flags, blocking | untimed | shared)?;
    ensure!(
        flags & (shared | untimed) != shared,
        INVALID_VALUE,
        "CU_EVENT_INTERPROCESS needs CU_EVENT_DISABLE_TIMING"
    );
    let created = Event::new(context.clone(), flags & untimed == 0, flags & blocking != 0);
    event.set(Handle::new(context.as_owner(), Arc::new(created))?)
}

pub fn destroy(event: Handle<Event>) -> Result {
    event.remove().map(drop)
}

pub fn record(event: Handle<Event>, stream: StreamArg) -> Result {
    record_with(event, stream, 0)
}

#[inline]
pub fn record_with(handle: Handle<Event>, stream: StreamArg, flags: u32) -> Result {
    let (stream, event) = (stream.borrow()?, handle.borrow()?);
    known_flags(flags, CUevent_record_flags::CU_EVENT_RECORD_EXTERNAL.0)?;
    ensure!(
        Arc::ptr_eq(&event.context, &stream.context),
        INVALID_HANDLE,
        "the event and the stream belong to different contexts"
    );
    match (flags, capture::is_on(&stream)) {
        (0, false) => event.record(&stream),
        (0, true) => capture::record(&stream, &event),
        (_, true) => capture::add(&stream, Operation::Record(handle, event.clone())),
        (_, false) => bail!(
            ILLEGAL_STATE,
            "CU_EVENT_RECORD_EXTERNAL needs a stream that is being captured"
        ),
    }
}

/// An event about which the host may ask now.
fn observable(event: Handle<Event>) -> Result<Arc<Event>> {
    let event = event.get()?;
    if capture::any() {
        event.point()?;
        capture::unsafe_call()?;
    }
    Ok(event)
}

pub fn query(event: Handle<Event>) -> Result {
    if observable(event)?.is_complete()? {
        Ok(())
    } else {
        Err(Error::NOT_READY)
    }
}

pub fn synchronize(event: Handle<Event>) -> Result {
    observable(event)?.synchronize()?;
    pool::after_wait(None);
    Ok(())
}

pub fn elapsed_time(milliseconds: Out<f32>, start: Handle<Event>, end: Handle<Event>) -> Result {
    // The code is odd, but it is NVIDIA's.
    ensure!(
        !milliseconds.is_null(),
        INVALID_HANDLE,
        "the result pointer is null"
    );
    milliseconds.set(start.get()?.milliseconds_until(&*end.get()?)?)
}
