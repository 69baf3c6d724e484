//! HIP's streams and events, and the work that can be put on a stream.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use hip_sys::hip::*;

use super::device::Gpu;
use super::image::Image;
use super::release::release;
use super::temporary::with_temporary_folder;
use crate::error::{Error, Result};
use crate::locks::before_waiting;

/// A non-blocking HIP stream.
///
/// Workaround *immortal queues*: it is never destroyed, only reused. Destroying one waits for its
/// work, and HIP goes on reading it whenever an event that was recorded on it is queried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Queue {
    handle: usize,
    pub gpu: Gpu,
}

/// Telling it saves HIP from looking both addresses up.
pub type Direction = hipMemcpyKind;

/// One end of a rectangular copy.
#[derive(Clone, Copy)]
pub enum Endpoint<'a> {
    /// In memory that HIP has allocated or registered. A slice has `rows` rows.
    Linear {
        address: usize,
        pitch: usize,
        rows: usize,
    },
    /// The first coordinate is in bytes.
    Image(&'a Image, [usize; 3]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Byte(u8),
    Half(u16),
    Word(u32),
}

impl Pattern {
    pub fn bytes(self) -> usize {
        match self {
            Self::Byte(_) => 1,
            Self::Half(_) => 2,
            Self::Word(_) => 4,
        }
    }
}

/// A value that a stream writes or waits for.
#[derive(Clone, Copy, Debug)]
pub enum Word {
    Narrow(u32),
    Wide(u64),
}

impl Word {
    pub fn bytes(self) -> usize {
        match self {
            Self::Narrow(_) => 4,
            Self::Wide(_) => 8,
        }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub enum Comparison {
    AtLeast = hipStreamWaitValueGte,
    Equal = hipStreamWaitValueEq,
    And = hipStreamWaitValueAnd,
    Nor = hipStreamWaitValueNor,
}

impl Queue {
    /// For a GPU that has had no queue yet.
    pub fn first(gpu: Gpu, priority: i32) -> Result<Self> {
        with_temporary_folder(|| Self::new(gpu, priority))
    }

    pub fn new(gpu: Gpu, priority: i32) -> Result<Self> {
        before_waiting();
        let mut handle = null_mut();
        let flags = hipStreamNonBlocking;
        gpu.select()?;
        // SAFETY: the place is valid.
        unsafe { call!(hipStreamCreateWithPriority(&mut handle, flags, priority)) }?;
        let handle = handle as usize;
        Ok(Self { handle, gpu })
    }

    /// One whose kernels run only on the multiprocessors whose bits are set. It has no priority.
    pub fn confined(gpu: Gpu, units: &[u32]) -> Result<Self> {
        before_waiting();
        let mut handle = null_mut();
        gpu.select()?;
        // SAFETY: the place is valid, and the mask has that many words.
        unsafe {
            call!(hipExtStreamCreateWithCUMask(
                &mut handle,
                units.len() as u32,
                units.as_ptr()
            ))
        }?;
        let handle = handle as usize;
        Ok(Self { handle, gpu })
    }

    pub fn raw(self) -> hipStream_t {
        self.handle as hipStream_t
    }

    #[inline(always)]
    pub fn is_idle(self) -> Result<bool> {
        // SAFETY: the stream lives for ever.
        let status = unsafe { call!(hipStreamQuery(self.raw())) };
        self.gpu.watch(readiness(status))
    }

    pub fn synchronize(self) -> Result {
        before_waiting();
        // SAFETY: the stream lives for ever.
        let status = unsafe { call!(hipStreamSynchronize(self.raw())) };
        self.gpu.watch(status)?;
        // A faulty GPU's work is dropped, which ends the wait too.
        self.gpu.fault().check()
    }

    /// Holds later work until the marker's present recording is reached.
    pub fn wait_for(self, marker: &Marker) -> Result {
        // SAFETY: both handles are live.
        unsafe { call!(hipStreamWaitEvent(self.raw(), marker.raw(), 0)) }
    }

    /// Holds later work until all that `other` has now is done.
    pub fn follow(self, other: Self) -> Result {
        if self == other {
            return Ok(());
        }
        self.wait_for(&Marker::at_end_of(other, false)?)
    }

    /// Has HIP's callback thread run `function` in stream order.
    pub fn call_back<F: FnOnce() + Send + 'static>(self, function: F) -> Result {
        unsafe extern "C" fn run<F: FnOnce()>(boxed: *mut c_void) {
            // SAFETY: HIP calls this once, with the box below.
            let function = unsafe { Box::from_raw(boxed.cast::<F>()) };
            let _ = catch_unwind(AssertUnwindSafe(function));
        }
        // Workaround *broken chains*: HIP has a callback keep the command before it alive, so a row
        // of callbacks is never freed. A marker keeps nothing.
        Marker::at_end_of(self, false)?;
        let boxed = Box::into_raw(Box::new(function));
        // SAFETY: `run` takes the box over; if HIP refuses, it has not seen the box.
        unsafe {
            call!(hipLaunchHostFunc(self.raw(), Some(run::<F>), boxed.cast()))
                .inspect_err(|_| drop(Box::from_raw(boxed)))
        }
    }

    /// # Safety
    /// A range that HIP does not know is host memory that stays valid until the copy is done.
    #[inline(always)]
    pub unsafe fn copy_bytes(
        self,
        dst: usize,
        src: usize,
        bytes: usize,
        kind: Direction,
    ) -> Result {
        let (dst, src) = (dst as *mut c_void, src as *const c_void);
        // SAFETY: HIP checks the ranges that it knows, and the caller answers for the others.
        unsafe { call!(hipMemcpyAsync(dst, src, bytes, kind, self.raw())) }
    }

    /// Copies `size[0]` bytes of each of `size[1]` rows of `size[2]` slices.
    ///
    /// # Safety
    /// The box lies within both ends, in memory that HIP knows.
    pub unsafe fn copy_box(self, dst: Endpoint, src: Endpoint, size: [usize; 3]) -> Result {
        let mut copy = HIP_MEMCPY3D::default();
        macro_rules! describe {
            ($side:ident) => {
                pastey::paste!(match $side {
                    Endpoint::Linear { address, pitch, rows } => {
                        copy.[<$side MemoryType>] = hipMemoryType::hipMemoryTypeDevice;
                        copy.[<$side Device>] = address as *mut c_void;
                        (copy.[<$side Pitch>], copy.[<$side Height>]) = (pitch, rows);
                    }
                    Endpoint::Image(image, origin) => {
                        copy.[<$side MemoryType>] = hipMemoryType::hipMemoryTypeArray;
                        copy.[<$side Array>] = image.raw();
                        [copy.[<$side XInBytes>], copy.[<$side Y>], copy.[<$side Z>]] = origin;
                    }
                })
            };
        }
        describe!(dst);
        describe!(src);
        [copy.WidthInBytes, copy.Height, copy.Depth] = size;
        // SAFETY: the caller's promise. HIP keeps the memory alive during the copy.
        unsafe { call!(hipDrvMemcpy3DAsync(&copy, self.raw())) }
    }

    /// # Safety
    /// The range is the caller's to overwrite: HIP also knows memory that the host has registered.
    pub unsafe fn fill(self, address: usize, pattern: Pattern, bytes: usize) -> Result {
        let (to, count, on) = (address as *mut c_void, bytes / pattern.bytes(), self.raw());
        // SAFETY: HIP refuses a range that is not within memory that it knows.
        unsafe {
            match pattern {
                Pattern::Byte(value) => call!(hipMemsetD8Async(to, value, count, on)),
                Pattern::Half(value) => call!(hipMemsetD16Async(to, value, count, on)),
                Pattern::Word(value) => call!(hipMemsetD32Async(to, value as i32, count, on)),
            }
        }
    }

    /// Moves managed memory to a GPU, or with none to the host.
    pub fn prefetch(self, address: usize, bytes: usize, to: Option<Gpu>) -> Result {
        let (range, to) = (address as *const c_void, Gpu::ordinal_or_host(to));
        // SAFETY: HIP looks the range up.
        unsafe { call!(hipMemPrefetchAsync(range, bytes, to, self.raw())) }
    }

    /// # Safety
    /// As for [`Self::fill`].
    pub unsafe fn write_value(self, address: usize, value: Word) -> Result {
        let (on, to) = (self.raw(), address as *mut c_void);
        // SAFETY: HIP refuses an address that it does not know.
        unsafe {
            match value {
                Word::Narrow(value) => call!(hipStreamWriteValue32(on, to, value, 0)),
                Word::Wide(value) => call!(hipStreamWriteValue64(on, to, value, 0)),
            }
        }
    }

    pub fn wait_for_value(self, address: usize, comparison: Comparison, value: Word) -> Result {
        let (on, at, how) = (self.raw(), address as *mut c_void, comparison as u32);
        // SAFETY: HIP refuses an address that it does not know.
        unsafe {
            match value {
                Word::Narrow(value) => call!(hipStreamWaitValue32(on, at, value, how, !0)),
                Word::Wide(value) => call!(hipStreamWaitValue64(on, at, value, how, !0)),
            }
        }
    }
}

/// A HIP event: a point on a queue.
pub struct Marker {
    handle: usize,
    gpu: Gpu,
}

impl Marker {
    /// Marks the present end of `queue`.
    pub fn at_end_of(queue: Queue, timed: bool) -> Result<Self> {
        let flags = if timed {
            hipEventDefault
        } else {
            hipEventDisableTiming
        };
        let mut handle = null_mut();
        queue.gpu.select()?;
        // SAFETY: the place is valid.
        unsafe { call!(hipEventCreateWithFlags(&mut handle, flags)) }?;
        let marker = Self {
            handle: handle as usize,
            gpu: queue.gpu,
        };
        marker.move_to_end_of(queue)?;
        Ok(marker)
    }

    fn raw(&self) -> hipEvent_t {
        self.handle as hipEvent_t
    }

    pub fn move_to_end_of(&self, queue: Queue) -> Result {
        // SAFETY: both handles are live.
        unsafe { call!(hipEventRecord(self.raw(), queue.raw())) }
    }

    pub fn is_reached(&self) -> Result<bool> {
        // SAFETY: the handle is live.
        self.gpu
            .watch(readiness(unsafe { call!(hipEventQuery(self.raw())) }))
    }

    /// Whether the work before it is known to have ended. A faulty GPU runs nothing more.
    pub fn is_passed(&self) -> bool {
        (self.is_reached()).unwrap_or_else(|_| self.gpu.fault().has_happened())
    }

    /// Workaround *polled events*: `hipEventSynchronize` keeps the event locked while it waits, so
    /// another thread could neither query it nor have a stream wait for it.
    pub fn wait(&self, spin: bool) -> Result {
        poll(spin, || self.is_reached())
    }

    pub fn milliseconds_until(&self, end: &Self) -> Result<f32> {
        let mut time = 0.0;
        // SAFETY: the place is valid and both handles are live.
        unsafe { call!(hipEventElapsedTime(&mut time, self.raw(), end.raw())) }?;
        Ok(time)
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        let handle = self.handle;
        // SAFETY: we own the event. Waits already queued do not refer to it.
        release(move || unsafe { call!(hipEventDestroy(handle as hipEvent_t)) });
    }
}

/// Each sleep is a small part of the time waited so far, which bounds the added latency.
pub fn poll(spin: bool, is_reached: impl Fn() -> Result<bool>) -> Result {
    const SPIN: Duration = Duration::from_micros(200);
    const LONGEST_SLEEP: Duration = Duration::from_millis(1);
    before_waiting();
    let start = Instant::now();
    while !is_reached()? {
        match start.elapsed() {
            waited if spin && waited < SPIN => std::thread::yield_now(),
            waited => std::thread::sleep((waited / 32).min(LONGEST_SLEEP)),
        }
    }
    Ok(())
}

/// "Not ready" is the one status that has no cause.
#[inline(always)]
fn readiness(result: Result) -> Result<bool> {
    match result {
        Err(Error { cause: None, .. }) => Ok(false),
        other => other.map(|()| true),
    }
}

macro_rules! patterns {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Pattern {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

patterns!(u8 => Byte, u16 => Half, u32 => Word);
