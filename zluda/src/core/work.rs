//! Everything that can be put on a stream, checked and ready to run.

use std::sync::Arc;

use cuda_types::CUresult;

use super::context::Context;
use super::copy::{Linear, Transfer};
use super::event::Event;
use super::fill::Fill;
use super::launch::Launch;
use super::thread;
use crate::error::Result;
use crate::hip::{Comparison, Queue, Word};

/// The program's code, given the context's sticky error if it has one.
pub type HostCall = Arc<dyn Fn(CUresult) + Send + Sync>;

#[derive(Clone)]
pub enum Work {
    Copy(Transfer),
    Fill(Fill),
    Launch(Launch),
    Host(HostCall),
    Record(Arc<Event>),
    Wait(Arc<Event>),
    WriteValue(Linear, Word),
    WaitValue(Linear, Comparison, Word),
}

impl Work {
    pub fn run(&self, context: &Arc<Context>, queue: Queue) -> Result {
        match self {
            Self::Copy(transfer) => transfer.run(context.device, queue),
            Self::Fill(fill) => fill.run(context.device, queue),
            Self::Launch(launch) => launch.run(queue),
            Self::Host(call) => {
                let (call, context) = (call.clone(), context.clone());
                queue.call_back(move || {
                    let fault = context.after_wait().err().map(|error| error.code);
                    thread::run_callback(|| call(fault.unwrap_or(CUresult::CUDA_SUCCESS)));
                })
            }
            Self::Record(event) => event.record(queue),
            Self::Wait(event) => event.hold(queue),
            Self::WriteValue(place, value) => queue.write_value(place.address(), *value),
            Self::WaitValue(place, comparison, value) => {
                queue.wait_for_value(place.address(), *comparison, *value)
            }
        }
    }
}
