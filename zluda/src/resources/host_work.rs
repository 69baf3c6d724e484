//! The program's own functions, run in stream order.

use std::ffi::c_void;
use std::sync::Arc;

use cuda_types::{CUhostFn, CUresult, CUstream, CUstreamCallback};

use crate::base::phase;
use crate::error::Result;
use crate::hip::Queue;
use crate::queue::state::ContextState;

/// `call` gets the context's sticky error, if it has one.
fn call_back(
    context: &Arc<ContextState>,
    queue: Queue,
    call: impl FnOnce(CUresult) + Send + 'static,
) -> Result {
    let context = context.clone();
    queue.call_back(move || {
        let fault = context.after_wait().err().map(|error| error.code);
        phase::run_callback(|| call(fault.unwrap_or(CUresult::CUDA_SUCCESS)));
    })
}

/// One of the program's functions, with its argument.
#[derive(Clone, Copy)]
pub struct HostCall {
    function: unsafe extern "C" fn(*mut c_void),
    data: usize,
}

impl HostCall {
    /// # Safety
    /// The program gave the function to be called with that argument, from any thread.
    pub unsafe fn new(function: CUhostFn, data: *mut c_void) -> Result<Self> {
        let function =
            function.ok_or_else(|| error!(INVALID_VALUE, "the host function is null"))?;
        Ok(Self {
            function,
            data: data as usize,
        })
    }

    pub fn parts(self) -> (CUhostFn, *mut c_void) {
        (Some(self.function), self.data as *mut c_void)
    }

    pub fn call(self) {
        // SAFETY: promised to `new`.
        unsafe { (self.function)(self.data as *mut c_void) };
    }

    /// CUDA skips a host function once its context has a fault.
    pub fn run(self, context: &Arc<ContextState>, queue: Queue) -> Result {
        call_back(context, queue, move |status| {
            if status == CUresult::CUDA_SUCCESS {
                self.call();
            }
        })
    }
}

/// The older kind, which is told of its stream and of any fault.
#[derive(Clone, Copy)]
pub struct StreamCallback {
    function: unsafe extern "C" fn(CUstream, CUresult, *mut c_void),
    stream: usize,
    data: usize,
}

impl StreamCallback {
    /// # Safety
    /// As for [`HostCall::new`].
    pub unsafe fn new(
        function: CUstreamCallback,
        stream: CUstream,
        data: *mut c_void,
    ) -> Result<Self> {
        Ok(Self {
            function: function.ok_or_else(|| error!(INVALID_VALUE, "the callback is null"))?,
            stream: stream as usize,
            data: data as usize,
        })
    }

    pub fn run(self, context: &Arc<ContextState>, queue: Queue) -> Result {
        // SAFETY: promised to `new`.
        call_back(context, queue, move |status| unsafe {
            (self.function)(self.stream as CUstream, status, self.data as *mut c_void);
        })
    }
}
