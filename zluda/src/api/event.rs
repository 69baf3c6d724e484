//! Events.

use std::sync::Arc;

use cuda_types::{CUevent_flags, CUevent_record_flags};

use super::arguments::Out;
use super::stream_arg::StreamArg;
use crate::base::handle::{Borrowed, Handle};
use crate::error::{NOT_READY, Result, known_flags};
use crate::graph::{Operation, submit};
use crate::queue::capture;
use crate::queue::context::Context;
use crate::queue::event::Event;
use crate::queue::stream::Stream;
use crate::resources::housekeeping;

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
    let has = |flag| flags & flag != 0;
    let made = match has(shared) {
        true => Event::create_shared(&context.state, has(blocking)),
        false => Event::create(&context.state, !has(untimed), has(blocking)),
    };
    event.set(made?.handle)
}

pub fn destroy(event: Handle<Event>) -> Result {
    event.remove().map(drop)
}

pub fn record(event: Handle<Event>, stream: StreamArg) -> Result {
    record_with(event, stream, 0)
}

#[inline(always)]
pub fn check_record(event: &Event, stream: &Stream, flags: u32) -> Result {
    known_flags(flags, CUevent_record_flags::CU_EVENT_RECORD_EXTERNAL.0)?;
    ensure!(
        Arc::ptr_eq(&event.context, &stream.context),
        INVALID_HANDLE,
        "the event and the stream belong to different contexts"
    );
    Ok(())
}

#[inline]
pub fn record_with(handle: Handle<Event>, stream: StreamArg, flags: u32) -> Result {
    let (stream, event) = (stream.get()?, handle.borrow()?);
    check_record(&event, &stream, flags)?;
    submit(
        &stream,
        Operation::Record {
            event: &event,
            is_external: flags != 0,
        },
    )
}

/// An event about which the host may ask now.
fn observable(event: Handle<Event>) -> Result<Borrowed<Event>> {
    let event = event.borrow()?;
    if capture::any_active() {
        event.point()?;
        capture::forbid_by_mode()?;
    }
    Ok(event)
}

pub fn query(event: Handle<Event>) -> Result {
    if observable(event)?.is_complete()? {
        Ok(())
    } else {
        Err(NOT_READY)
    }
}

pub fn synchronize(event: Handle<Event>) -> Result {
    observable(event)?.synchronize()?;
    housekeeping::after_wait(None);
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
