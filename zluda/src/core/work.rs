//! What can be put on a stream besides copies, memsets and launches.

use std::ffi::c_void;
use std::sync::Arc;

use cuda_types::{CUhostFn, CUresult};

use super::context::Context;
use super::copy::{Claim, Extent, Layout, Linear};
use super::thread;
use crate::error::Result;
use crate::hip::{Comparison, Queue, Word};

/// Runs the program's code in queue order, given the context's sticky error if it has one.
pub fn call_back(
    context: &Arc<Context>,
    queue: Queue,
    call: impl FnOnce(CUresult) + Send + 'static,
) -> Result {
    let context = context.clone();
    queue.call_back(move || {
        let fault = context.after_wait().err().map(|error| error.code);
        thread::run_callback(|| call(fault.unwrap_or(CUresult::CUDA_SUCCESS)));
    })
}

/// One of the program's functions, with its argument.
#[derive(Clone, Copy)]
pub struct HostCall {
    pub function: unsafe extern "C" fn(*mut c_void),
    pub data: usize,
}

impl HostCall {
    pub fn new(function: CUhostFn, data: *mut c_void) -> Result<Self> {
        let function =
            function.ok_or_else(|| error!(INVALID_VALUE, "the host function is null"))?;
        Ok(Self {
            function,
            data: data as usize,
        })
    }

    pub fn call(self) {
        // SAFETY: the program gave this function and this argument for just this.
        unsafe { (self.function)(self.data as *mut c_void) };
    }

    /// CUDA skips a host function once its context has a fault.
    pub fn run(self, context: &Arc<Context>, queue: Queue) -> Result {
        call_back(context, queue, move |status| {
            if status == CUresult::CUDA_SUCCESS {
                self.call();
            }
        })
    }
}

/// A write of one word, or with a comparison a wait for it.
#[derive(Clone, Copy)]
pub struct WordOperation {
    pub address: usize,
    pub value: Word,
    pub comparison: Option<Comparison>,
}

impl WordOperation {
    /// The same operation, on the address by which HIP knows the word.
    pub fn check(self) -> Result<Self> {
        let (address, bytes) = (self.address, self.value.bytes());
        ensure!(
            address.is_multiple_of(bytes),
            INVALID_VALUE,
            "{address:#x} is not aligned to {bytes} bytes"
        );
        let word = Linear::new(
            address,
            Claim::Device,
            Layout::default(),
            Extent::line(bytes),
            "word",
        )?;
        if self.comparison.is_none() {
            word.check_writable()?;
        }
        Ok(Self {
            address: word.address(),
            ..self
        })
    }

    pub fn run(self, queue: Queue) -> Result {
        match self.comparison {
            None => queue.write_value(self.address, self.value),
            Some(comparison) => queue.wait_for_value(self.address, comparison, self.value),
        }
    }
}
