//! Each thread's stack of contexts, and its per-thread streams.

use std::cell::RefCell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::context::Context;
use super::stream::{Kind, Stream};
use crate::base::handle::Handle;
use crate::base::launch_attributes::LEAST_PRIORITY;
use crate::base::phase::HAS_RUNTIME;
use crate::error::{Error, Report, Result};
use crate::os;

struct State {
    /// Handles rather than contexts: one that is destroyed stays on the stack.
    contexts: Vec<Handle<Context>>,
    /// Each with the id of the context that owns it.
    streams: Vec<(u64, Handle<Stream>)>,
}

const EMPTY: State = State {
    contexts: Vec::new(),
    streams: Vec::new(),
};

thread_local! {
    // No destructor: it would run before the exit handlers, which still need their context.
    static STATE: ManuallyDrop<RefCell<State>> = const { ManuallyDrop::new(RefCell::new(EMPTY)) };
}

fn change<R>(action: impl FnOnce(&mut State) -> R) -> R {
    extern "C" fn thread_ended(_: *mut c_void) {
        let state = STATE.with(|state| state.replace(EMPTY));
        state
            .streams
            .iter()
            .for_each(|(_, stream)| _ = stream.remove());
    }
    os::at_thread_end(thread_ended);
    STATE.with(|state| action(&mut state.borrow_mut()))
}

#[inline(always)]
pub fn top() -> Option<Handle<Context>> {
    STATE.with(|state| state.borrow().contexts.last().copied())
}

pub fn push(context: Handle<Context>) {
    change(|state| state.contexts.push(context));
}

pub fn pop() -> Option<Handle<Context>> {
    STATE.with(|state| state.borrow_mut().contexts.pop())
}

/// NVIDIA's runtime makes a thread's first call without a context, and this answer has it set one.
#[cold]
fn no_context() -> Error {
    let report = match HAS_RUNTIME.load(Ordering::Relaxed) {
        true => Report::Never,
        false => Report::Once,
    };
    error!(INVALID_CONTEXT, "this thread has no current context").reported(report)
}

impl Context {
    /// The calling thread's context, ready for work.
    #[inline]
    pub fn current() -> Result<Arc<Self>> {
        let handle = top().ok_or_else(no_context)?;
        let context = handle.find().ok_or_else(|| {
            error!(
                CONTEXT_IS_DESTROYED,
                "this thread's context has been destroyed or released"
            )
        })?;
        context.check()?;
        Ok(context)
    }

    /// For parameters in which null means the current context.
    pub fn given_or_current(handle: Handle<Self>) -> Result<Arc<Self>> {
        if handle.is_null() {
            Self::current()
        } else {
            handle.get()
        }
    }

    /// This thread's own stream here, made on first use.
    pub fn per_thread_stream(&self) -> Result<Handle<Stream>> {
        let is_here = |(context, _): &(u64, _)| *context == self.own_id();
        let existing = STATE.with(|state| state.borrow().streams.iter().copied().find(is_here));
        if let Some((_, stream)) = existing {
            return Ok(stream);
        }
        let stream = self.create_stream(Kind::Blocking, LEAST_PRIORITY)?;
        change(|state| {
            state.streams.retain(|(_, stream)| stream.is_open());
            state.streams.push((self.own_id(), stream));
        });
        Ok(stream)
    }
}
