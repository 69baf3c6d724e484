//! The driver's life in a process: not started, running, inherited by a fork, or past exit.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};

use crate::error::{Report, Result};
use crate::os;

/// What `cuDriverGetVersion` reports.
pub const DRIVER_VERSION: i32 = gpu_facts::CUDA_VERSION;

const NOT_STARTED: u8 = 0;
const RUNNING: u8 = 1;
const FORKED: u8 = 2;
const EXITED: u8 = 3;

static PHASE: AtomicU8 = AtomicU8::new(NOT_STARTED);

/// Whether NVIDIA's runtime library has started in this process.
pub static HAS_RUNTIME: AtomicBool = AtomicBool::new(false);

thread_local!(static IN_CALLBACK: Cell<bool> = const { Cell::new(false) });

#[inline]
fn phase() -> u8 {
    match os::is_detaching() {
        true => EXITED,
        false => PHASE.load(Ordering::Acquire),
    }
}

pub fn has_started() -> bool {
    phase() != NOT_STARTED
}

/// Comes once, after HIP has started, so that calls stop before its exit handlers tear it down.
pub fn begin_running() {
    extern "C" fn forked() {
        PHASE.store(FORKED, Ordering::Release);
    }
    extern "C" fn exited() {
        PHASE.store(EXITED, Ordering::Release);
    }
    PHASE.store(RUNNING, Ordering::Release);
    os::at_exit(exited);
    os::in_forked_child(forked);
}

/// Runs one of the program's callbacks, which must not call the driver.
pub fn run_callback(callback: impl FnOnce()) {
    let outer = IN_CALLBACK.replace(true);
    callback();
    IN_CALLBACK.set(outer);
}

/// Whether this thread may use the driver now.
#[inline(always)]
pub fn check_running() -> Result {
    match phase() == RUNNING && !IN_CALLBACK.get() {
        true => Ok(()),
        false => explain_refusal(),
    }
}

#[cold]
fn explain_refusal() -> Result {
    match phase() {
        // A callback holds up its stream and all other callbacks, so the call might never return.
        RUNNING if IN_CALLBACK.get() => bail!(
            NOT_PERMITTED,
            "a stream's host function or callback must not call CUDA"
        ),
        RUNNING => Ok(()),
        NOT_STARTED => bail!(NOT_INITIALIZED, "cuInit has not succeeded"),
        FORKED => bail!(
            NOT_INITIALIZED,
            "this process was forked after cuInit, and cannot use its parent's GPU"
        ),
        _ => Err(error!(DEINITIALIZED, "the process is exiting").reported(Report::Never)),
    }
}
