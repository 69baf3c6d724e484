//! Temporary buffers that live until a queue has passed the work that uses them.
//!
//! Workaround *kept temporaries*: HIP's frees wait for every stream, which an asynchronous call
//! must not do. So buffers are kept for reuse, and go back to HIP as [`Occasion`] says.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use cuda_types::CUresult;

use crate::device::{Device, PerDevice};
use crate::error::Result;
use crate::hip::{Marker, Memory, Queue};
use crate::locks::Mutex;
use crate::memory::Kind;
use crate::memory::reclaim::{self, Cache, Occasion};

/// Larger copies go in pieces.
pub const PIECE_BYTES: usize = 4 << 20;
const SMALLEST_BYTES: usize = 4096;
/// Of each kind, for each device. Only buffers that are all in use at once take more.
const BUDGET_BYTES: usize = 64 << 20;
/// How many busy buffers are looked at before a new one is made.
const PROBES: usize = 8;
/// How long a shortage waits for busy buffers. Their work may itself be waiting for the program.
const PATIENCE: Duration = Duration::from_secs(1);

static ON_DEVICE: PerDevice<Shelf> = PerDevice::new();
static PINNED: PerDevice<Shelf> = PerDevice::new();

#[derive(Default)]
struct Shelf(Mutex<State>);

#[derive(Default)]
struct State {
    /// With those on loan.
    total_bytes: usize,
    /// By size, and then by how long ago they were used.
    returned: BTreeMap<usize, VecDeque<Buffer>>,
}

struct Buffer {
    memory: Memory,
    busy: Option<(Queue, Marker)>,
    /// Whether a shortage has waited for its present work in vain.
    is_stuck: bool,
}

/// A buffer on loan. Dropping it returns it for use once the queue's present work is done.
pub struct Scratch {
    shelf: &'static Shelf,
    /// `None` only while it is dropped.
    buffer: Option<Buffer>,
    /// `None` once that has been waited for.
    queue: Option<Queue>,
}

impl Buffer {
    fn is_idle(&self) -> bool {
        self.busy.as_ref().is_none_or(|(_, done)| done.is_passed())
    }

    fn is_on(&self, queue: Queue) -> bool {
        self.busy.as_ref().is_some_and(|(user, _)| *user == queue)
    }
}

fn rounded(bytes: usize) -> usize {
    match bytes {
        ..=PIECE_BYTES => bytes.max(SMALLEST_BYTES).next_power_of_two(),
        _ => bytes.next_multiple_of(PIECE_BYTES),
    }
}

/// All but the first are for work that only the queue does, so they may still be busy on that queue.
impl Scratch {
    /// Pinned memory that the host can use at once. Past the budget it first waits for its own
    /// queue; another's wait might never end.
    pub fn for_host(device: &'static Device, queue: Queue, bytes: usize) -> Result<Self> {
        let (shelf, bytes) = (PINNED.of(device), rounded(bytes));
        let mut buffer = shelf.reusable(bytes, Buffer::is_idle);
        if buffer.is_none() && !shelf.has_room(bytes) && shelf.has_buffer_on(bytes, queue) {
            queue.synchronize()?;
            buffer = shelf.reusable(bytes, Buffer::is_idle);
        }
        shelf.lend(buffer, queue, || Kind::PINNED.allocate(device.gpu, bytes))
    }

    pub fn pinned(device: &'static Device, queue: Queue, bytes: usize) -> Result<Self> {
        let (shelf, bytes) = (PINNED.of(device), rounded(bytes));
        let buffer = shelf.reusable_on(bytes, queue);
        shelf.lend(buffer, queue, || Kind::PINNED.allocate(device.gpu, bytes))
    }

    /// Device memory, for which other caches give way.
    pub fn on_device(device: &'static Device, queue: Queue, bytes: usize) -> Result<Self> {
        Memory::check_size(bytes)?;
        let (shelf, bytes) = (ON_DEVICE.of(device), rounded(bytes));
        let buffer = shelf.reusable_on(bytes, queue);
        shelf.lend(buffer, queue, || {
            Kind::on(device).allocate(device.gpu, bytes)
        })
    }

    /// The same for a caller that can do without: `None` on a full GPU or past the budget.
    pub fn on_device_if_room(
        device: &'static Device,
        queue: Queue,
        bytes: usize,
    ) -> Result<Option<Self>> {
        let (shelf, bytes) = (ON_DEVICE.of(device), rounded(bytes));
        let buffer = shelf.reusable_on(bytes, queue);
        if buffer.is_none() && !shelf.has_room(bytes) {
            return Ok(None);
        }
        match shelf.lend(buffer, queue, || {
            Kind::on(device).try_allocate(device.gpu, bytes)
        }) {
            Err(error) if error.code == CUresult::CUDA_ERROR_OUT_OF_MEMORY => Ok(None),
            lent => lent.map(Some),
        }
    }

    pub fn memory(&self) -> &Memory {
        &self.buffer.as_ref().expect("a buffer").memory
    }

    /// Waits for the queue, after which the buffer is the host's alone.
    pub fn settle(&mut self) -> Result {
        self.queue.map_or(Ok(()), Queue::synchronize)?;
        self.queue = None;
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let Some(mut buffer) = self.buffer.take() else {
            return;
        };
        let bytes = buffer.memory.bytes();
        let mark = |queue| Ok((queue, Marker::at_end_of(queue, false)?));
        let busy: Result<_> = self.queue.map(mark).transpose();
        let Ok(busy) = busy else {
            // Nothing would tell when its work is done, and a free waits for that.
            self.shelf.0.lock().total_bytes -= bytes;
            return;
        };
        (buffer.busy, buffer.is_stuck) = (busy, false);
        let mut state = self.shelf.0.lock();
        state.returned.entry(bytes).or_default().push_back(buffer);
        if state.total_bytes > BUDGET_BYTES {
            reclaim::note_surplus();
        }
    }
}

impl Shelf {
    fn has_room(&self, bytes: usize) -> bool {
        self.0.lock().total_bytes + bytes <= BUDGET_BYTES
    }

    fn has_buffer_on(&self, bytes: usize, queue: Queue) -> bool {
        let state = self.0.lock();
        let mut buffers = state.returned.get(&bytes).into_iter().flatten();
        buffers.any(|buffer| buffer.is_on(queue))
    }

    fn reusable_on(&self, bytes: usize, queue: Queue) -> Option<Buffer> {
        self.reusable(bytes, |buffer| buffer.is_on(queue) || buffer.is_idle())
    }

    /// It looks at them all only when a new one would be past the budget.
    fn reusable(&self, bytes: usize, suits: impl Fn(&Buffer) -> bool) -> Option<Buffer> {
        let probes = if self.has_room(bytes) {
            PROBES
        } else {
            usize::MAX
        };
        let mut state = self.0.lock();
        let buffers = state.returned.get_mut(&bytes)?;
        for _ in 0..buffers.len().min(probes) {
            if suits(&buffers[0]) {
                return buffers.pop_front();
            }
            buffers.rotate_left(1);
        }
        None
    }

    fn lend(
        &'static self,
        reused: Option<Buffer>,
        queue: Queue,
        allocate: impl FnOnce() -> Result<Memory>,
    ) -> Result<Scratch> {
        let buffer = match reused {
            Some(buffer) => buffer,
            None => {
                let memory = allocate()?;
                self.0.lock().total_bytes += memory.bytes();
                Buffer {
                    memory,
                    busy: None,
                    is_stuck: false,
                }
            }
        };
        Ok(Scratch {
            shelf: self,
            buffer: Some(buffer),
            queue: Some(queue),
        })
    }

    fn wait_for_busy(&self) {
        let (deadline, mut returned) = (
            Instant::now() + PATIENCE,
            std::mem::take(&mut self.0.lock().returned),
        );
        for buffer in returned.values_mut().flatten() {
            while !buffer.is_stuck && !buffer.is_idle() {
                buffer.is_stuck = Instant::now() > deadline;
                std::thread::sleep(Duration::from_micros(200));
            }
        }
        let mut state = self.0.lock();
        for (bytes, buffers) in returned {
            state.returned.entry(bytes).or_default().extend(buffers);
        }
    }

    /// Frees idle buffers, from the largest on, while it has more than `keep` bytes.
    fn trim(&self, keep: usize) {
        let (mut guard, mut freed) = (self.0.lock(), Vec::new());
        let state = &mut *guard;
        for (bytes, buffers) in state.returned.iter_mut().rev() {
            for buffer in std::mem::take(buffers) {
                if state.total_bytes > keep && buffer.is_idle() {
                    state.total_bytes -= bytes;
                    freed.push(buffer);
                } else {
                    buffers.push_back(buffer);
                }
            }
        }
        drop(guard);
        drop(freed);
    }
}

pub struct Temporaries;

impl Cache for Temporaries {
    fn give_back(&self, occasion: Occasion) {
        for (device, on_device) in ON_DEVICE.each() {
            for (kind, shelf) in [
                (Kind::on(device), on_device),
                (Kind::PINNED, PINNED.of(device)),
            ] {
                if occasion.takes_all(kind) {
                    shelf.wait_for_busy();
                    shelf.trim(0);
                } else if occasion == Occasion::Inspection && kind != Kind::PINNED {
                    shelf.trim(0);
                } else if occasion.concerns(kind) {
                    shelf.trim(BUDGET_BYTES);
                }
            }
        }
    }
}
