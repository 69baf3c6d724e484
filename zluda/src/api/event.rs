//! Events.

use std::sync::Arc;

use cuda_types::{CUevent_flags, CUevent_record_flags};

use super::stream_arg::StreamArg;
use crate::abi::Out;
use crate::core::context::Context;
use crate::core::event::Event;
use crate::core::handle::Handle;
use crate::core::work::Work;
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

pub fn record_with(event: Handle<Event>, stream: StreamArg, flags: u32) -> Result {
    let (stream, event) = (stream.get()?, event.get()?);
    known_flags(flags, CUevent_record_flags::CU_EVENT_RECORD_EXTERNAL.0)?;
    ensure!(
        flags == 0,
        ILLEGAL_STATE,
        "CU_EVENT_RECORD_EXTERNAL needs a stream that is being captured"
    );
    ensure!(
        Arc::ptr_eq(&event.context, &stream.context),
        INVALID_HANDLE,
        "the event and the stream belong to different contexts"
    );
    stream.submit(Work::Record(event))
}

pub fn query(event: Handle<Event>) -> Result {
    if event.get()?.is_complete()? {
        Ok(())
    } else {
        Err(Error::NOT_READY)
    }
}

pub fn synchronize(event: Handle<Event>) -> Result {
    event.get()?.synchronize()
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
