//! Temporary buffers that live until a queue has passed the work that uses them.
//!
//! Workaround *kept temporaries*: HIP's frees wait for every stream, which an asynchronous call
//! must not do. So buffers are kept for reuse, and a budget bounds how many are made.

use std::collections::{BTreeMap, VecDeque};

use parking_lot::Mutex;

use super::memory::spare;
use crate::error::Result;
use crate::hip::{Marker, Memory, Queue};

/// Larger copies go in pieces.
pub const PIECE_BYTES: usize = 4 << 20;
const SMALLEST_BYTES: usize = 4096;
/// Past this, a caller first waits for its own queue. Another queue's wait might never end.
const BUDGET_BYTES: usize = 64 << 20;
/// How many busy buffers are looked at before a new one is made.
const PROBES: usize = 8;

pub struct ScratchPool {
    pinned: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    total_bytes: usize,
    /// By size, and then by how long ago they were used.
    returned: BTreeMap<usize, VecDeque<Buffer>>,
}

struct Buffer {
    memory: Memory,
    bytes: usize,
    busy: Option<(Queue, Marker)>,
}

/// A buffer on loan. Dropping it returns it for use once the queue's present work is done.
pub struct Scratch<'a> {
    pub address: usize,
    pool: &'a ScratchPool,
    buffer: Option<Buffer>,
    queue: Option<Queue>,
}

impl ScratchPool {
    pub fn pinned() -> Self {
        Self {
            pinned: true,
            state: Mutex::default(),
        }
    }

    pub fn device() -> Self {
        Self {
            pinned: false,
            state: Mutex::default(),
        }
    }

    /// At least `bytes`, for work on `queue`. Unless only that queue's work touches it, `in_order`,
    /// its last use must be over.
    pub fn lend(&self, bytes: usize, queue: Queue, in_order: bool) -> Result<Scratch<'_>> {
        let bytes = bytes.max(SMALLEST_BYTES).next_power_of_two();
        let mut buffer = self.reusable(bytes, queue, in_order, PROBES);
        if buffer.is_none() && self.state.lock().total_bytes + bytes > BUDGET_BYTES {
            buffer = self.reusable(bytes, queue, in_order, usize::MAX);
            if buffer.is_none() && self.has_buffer_on(bytes, queue) {
                queue.synchronize()?;
                buffer = self.reusable(bytes, queue, in_order, usize::MAX);
            }
        }
        let buffer = buffer.map_or_else(|| self.make(bytes, queue), Ok)?;
        Ok(Scratch {
            address: buffer.memory.address(),
            pool: self,
            buffer: Some(buffer),
            queue: Some(queue),
        })
    }

    fn reusable(
        &self,
        bytes: usize,
        queue: Queue,
        in_order: bool,
        probes: usize,
    ) -> Option<Buffer> {
        let mut state = self.state.lock();
        let buffers = state.returned.get_mut(&bytes)?;
        for _ in 0..buffers.len().min(probes) {
            let is_free = buffers[0].busy.as_ref().is_none_or(|(user, done)| {
                (in_order && *user == queue) || done.is_reached().unwrap_or(false)
            });
            if is_free {
                return buffers.pop_front();
            }
            buffers.rotate_left(1);
        }
        None
    }

    fn has_buffer_on(&self, bytes: usize, queue: Queue) -> bool {
        let state = self.state.lock();
        let mut buffers = state.returned.get(&bytes).into_iter().flatten();
        buffers.any(|buffer| buffer.busy.as_ref().is_some_and(|(user, _)| *user == queue))
    }

    fn make(&self, bytes: usize, queue: Queue) -> Result<Buffer> {
        let allocate = if self.pinned {
            Memory::pinned
        } else {
            Memory::device
        };
        let memory = spare::with_room(|| allocate(queue.gpu, bytes))?;
        self.state.lock().total_bytes += bytes;
        Ok(Buffer {
            memory,
            bytes,
            busy: None,
        })
    }
}

impl Scratch<'_> {
    /// Waits for the queue, after which the buffer is the host's alone.
    pub fn settle(&mut self) -> Result {
        self.queue.map_or(Ok(()), Queue::synchronize)?;
        self.queue = None;
        Ok(())
    }
}

impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        let Some(mut buffer) = self.buffer.take() else {
            return;
        };
        buffer.busy = self.queue.and_then(|queue| {
            let done = Marker::at_end_of(queue, false).inspect_err(|_| _ = queue.synchronize());
            Some((queue, done.ok()?))
        });
        let mut state = self.pool.state.lock();
        state
            .returned
            .entry(buffer.bytes)
            .or_default()
            .push_back(buffer);
    }
}
