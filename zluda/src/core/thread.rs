//! What the driver keeps for each of the program's threads.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Weak};

use cuda_types::CUstreamCaptureMode;

use super::context::Context;
use super::handle::Handle;
use super::stream::{Kind, Stream};
use crate::error::Result;
use crate::os;

struct State {
    /// Handles rather than contexts: one that is destroyed stays on the stack.
    contexts: Vec<Handle<Context>>,
    /// The per-thread stream of each context, which owns it.
    streams: Vec<Weak<Stream>>,
}

const EMPTY: State = State {
    contexts: Vec::new(),
    streams: Vec::new(),
};

thread_local! {
    // No destructor: it would run before the exit handlers, which still need their context.
    static STATE: ManuallyDrop<RefCell<State>> = const { ManuallyDrop::new(RefCell::new(EMPTY)) };
    static CAPTURE_MODE: Cell<CUstreamCaptureMode> = const { Cell::new(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL) };
    static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

fn change<R>(action: impl FnOnce(&mut State) -> R) -> R {
    extern "C" fn thread_ended(_: *mut c_void) {
        let state = STATE.with(|state| state.replace(EMPTY));
        let streams = state.streams.iter().filter_map(Weak::upgrade);
        streams.for_each(|stream| stream.retire());
    }
    os::at_thread_end(thread_ended);
    STATE.with(|state| action(&mut state.borrow_mut()))
}

#[inline]
pub fn current_context() -> Option<Handle<Context>> {
    STATE.with(|state| state.borrow().contexts.last().copied())
}

pub fn push_context(context: Handle<Context>) {
    change(|state| state.contexts.push(context));
}

pub fn pop_context() -> Option<Handle<Context>> {
    STATE.with(|state| state.borrow_mut().contexts.pop())
}

/// This thread's stream in `context`, made on first use.
pub fn stream(context: &Arc<Context>) -> Result<Arc<Stream>> {
    let existing = STATE.with(|state| {
        let state = state.borrow();
        let mut streams = state.streams.iter().filter_map(Weak::upgrade);
        streams.find(|stream| Arc::ptr_eq(&stream.context, context))
    });
    if let Some(stream) = existing {
        return Ok(stream);
    }
    let stream = Stream::new(context, Kind::Blocking, 0)?;
    change(|state| {
        state.streams.retain(|stream| stream.strong_count() > 0);
        state.streams.push(Arc::downgrade(&stream));
    });
    Ok(stream)
}

/// Differs from that of every other live thread.
pub fn id() -> usize {
    CAPTURE_MODE.with(|mode| mode.as_ptr() as usize)
}

pub fn capture_mode() -> CUstreamCaptureMode {
    CAPTURE_MODE.get()
}

pub fn exchange_capture_mode(mode: CUstreamCaptureMode) -> CUstreamCaptureMode {
    CAPTURE_MODE.replace(mode)
}

/// Runs one of the program's stream callbacks.
pub fn run_callback(callback: impl FnOnce()) {
    let outer = IN_CALLBACK.replace(true);
    callback();
    IN_CALLBACK.set(outer);
}

#[inline(always)]
pub fn is_in_callback() -> bool {
    IN_CALLBACK.get()
}
