//! The driver's life in a process: not started, running, inherited by a fork, or past exit.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, OnceLock};

use hip_sys::Rocm;
use kernels::Compiler;

use super::context::Context;
use super::device::Device;
use super::format::PackedFormats;
use super::memory::spare;
use super::thread;
use crate::error::{Error, Report, Result};
use crate::{hip, os};

/// What `cuDriverGetVersion` reports.
pub const VERSION: i32 = 13000;

const NOT_STARTED: u8 = 0;
const RUNNING: u8 = 1;
const FORKED: u8 = 2;
const EXITED: u8 = 3;

static PHASE: AtomicU8 = AtomicU8::new(NOT_STARTED);
static DRIVER: OnceLock<Result<Driver>> = OnceLock::new();

pub struct Driver {
    pub devices: Vec<Device>,
    pub packed_formats: PackedFormats,
    /// The most freed pinned memory to keep for reuse.
    pub pinned_budget: usize,
    compiler: Option<Compiler>,
}

#[inline]
fn phase() -> u8 {
    match os::is_detaching() {
        true => EXITED,
        false => PHASE.load(Ordering::Acquire),
    }
}

/// Starts the driver once. Every later call gets the first one's answer.
pub fn start() -> Result {
    if phase() != NOT_STARTED {
        return running();
    }
    DRIVER
        .get_or_init(Driver::new)
        .as_ref()
        .map_err(Error::clone)?;
    let _ = PHASE.compare_exchange(NOT_STARTED, RUNNING, Ordering::AcqRel, Ordering::Acquire);
    Ok(())
}

/// Whether this thread may use the driver now.
#[inline(always)]
pub fn running() -> Result {
    match phase() == RUNNING && !thread::is_in_callback() {
        true => Ok(()),
        false => explain_refusal(),
    }
}

#[cold]
fn explain_refusal() -> Result {
    match phase() {
        // A callback holds up its stream and all other callbacks, so the call might never return.
        RUNNING if thread::is_in_callback() => bail!(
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

pub fn get() -> Result<&'static Driver> {
    let driver = DRIVER.get().and_then(|started| started.as_ref().ok());
    driver.ok_or_else(|| error!(NOT_INITIALIZED, "cuInit has not succeeded"))
}

/// The contexts of every device.
pub fn contexts() -> Vec<Arc<Context>> {
    let devices = get().into_iter().flat_map(|driver| &driver.devices);
    let handles = devices.flat_map(|device| device.contexts.lock().clone());
    handles.filter_map(|handle| handle.find()).collect()
}

/// Whether no stream has work, so that HIP would free memory without waiting.
pub fn is_idle() -> bool {
    contexts().iter().all(|context| context.streams.are_idle())
}

impl Driver {
    fn new() -> Result<Self> {
        extern "C" fn forked() {
            PHASE.store(FORKED, Ordering::Release);
        }
        extern "C" fn exited() {
            PHASE.store(EXITED, Ordering::Release);
        }

        let packed_formats = PackedFormats::from_environment()?;
        let pinned_budget = spare::budget_from_environment()?;
        let rocm = Rocm::find().map_err(|cause| error!(NO_DEVICE, "{cause}"))?;
        let devices = hip::start(&rocm)?.into_iter().map(Device::new);
        let devices: Vec<_> = devices.collect::<Result<_>>()?;
        if devices.iter().any(Device::takes_ptx) {
            kernels::Source::keep_texts();
        }
        // Registered after HIP's own handlers, so that calls stop before HIP is torn down.
        os::at_exit(exited);
        os::in_forked_child(forked);
        Ok(Self {
            devices,
            packed_formats,
            pinned_budget,
            compiler: os::compile_child().map(|child| Compiler::new(rocm.comgr_library(), child)),
        })
    }

    pub fn compiler(&self) -> Result<&Compiler> {
        self.compiler.as_ref().ok_or_else(|| {
            error!(
                JIT_COMPILER_NOT_FOUND,
                "cannot find the driver's own file, which it runs to compile kernels"
            )
        })
    }
}
