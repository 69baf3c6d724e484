//! Streams, and the ordering between the legacy stream and the blocking ones.
//!
//! Workaround *own default streams*: HIP's belong to a GPU and not to a context, and its handle for
//! the legacy stream crashes several calls. So every stream here is a non-blocking queue, and waits
//! between queues give CUDA's ordering. A wait is queued only if the other side has new work.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::{Mutex, RwLock};

use super::context::Context;
use super::device::LentQueue;
use super::handle::Object;
use super::new_id;
use super::work::Work;
use crate::error::Result;
use crate::hip::{Marker, Queue};

/// HIP's priorities are -1, 0 and 1, and CUDA's lowest is 0.
pub const LEAST_PRIORITY: i32 = 0;
pub const GREATEST_PRIORITY: i32 = -1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Legacy,
    /// Ordered with the legacy stream. Per-thread streams are of this kind.
    Blocking,
    NonBlocking,
}

pub struct Stream {
    pub id: u64,
    pub context: Arc<Context>,
    pub kind: Kind,
    pub priority: i32,
    lent: LentQueue,
    /// Counts of operations. While they are equal the stream is idle, and HIP need not be asked.
    submitted: AtomicU64,
    finished: AtomicU64,
    /// How many of the legacy stream's operations this blocking stream has waited for.
    legacy_seen: AtomicU64,
    /// Whether it is in [`Streams::unjoined`].
    unjoined: AtomicBool,
}

/// The streams of one context.
#[derive(Default)]
pub struct Streams {
    legacy: RwLock<Option<Arc<Stream>>>,
    legacy_operations: AtomicU64,
    /// With those that the program has destroyed but that may still have work.
    all: Mutex<HashMap<u64, Arc<Stream>>>,
    retired: Mutex<Vec<Arc<Stream>>>,
    /// Blocking streams with work that the legacy stream has not waited for.
    unjoined: Mutex<HashMap<u64, Arc<Stream>>>,
}

impl Object for Stream {
    const NAME: &'static str = "stream";
}

impl Stream {
    pub fn new(context: &Arc<Context>, kind: Kind, priority: i32) -> Result<Arc<Self>> {
        context.streams.drop_finished_retirees();
        let priority = priority.clamp(GREATEST_PRIORITY, LEAST_PRIORITY);
        let stream = Arc::new(Self {
            id: new_id(),
            context: context.clone(),
            kind,
            priority,
            lent: context.device.lend_queue(priority)?,
            submitted: AtomicU64::new(0),
            finished: AtomicU64::new(0),
            legacy_seen: AtomicU64::new(0),
            unjoined: AtomicBool::new(false),
        });
        context.streams.all.lock().insert(stream.id, stream.clone());
        Ok(stream)
    }

    /// The context's legacy stream, made on first use.
    pub fn legacy(context: &Arc<Context>) -> Result<Arc<Self>> {
        if let Some(stream) = &*context.streams.legacy.read() {
            return Ok(stream.clone());
        }
        match &mut *context.streams.legacy.write() {
            Some(stream) => Ok(stream.clone()),
            none => Ok(none.insert(Self::new(context, Kind::Legacy, 0)?).clone()),
        }
    }

    /// Runs the driver's own work, ordered with none of the program's, and waits for it.
    pub fn run_apart(context: &Arc<Context>, work: impl FnOnce(Queue) -> Result) -> Result {
        let stream = Self::new(context, Kind::NonBlocking, GREATEST_PRIORITY)?;
        let result = stream.in_order(work).and(stream.wait_for_own_work());
        stream.retire();
        result
    }

    /// Lets the stream go once its work is done, without waiting for that. It calls no HIP
    /// function, since it also runs when a thread's HIP state is already gone.
    pub fn retire(self: &Arc<Self>) {
        let streams = &self.context.streams;
        if streams.all.lock().contains_key(&self.id) {
            streams.retired.lock().push(self.clone());
        }
    }

    pub fn submit(self: &Arc<Self>, work: Work) -> Result {
        self.in_order(|queue| work.run(&self.context, queue))
    }

    /// Has `operation` put work on the queue, after whatever CUDA orders before it.
    #[inline]
    pub fn in_order(self: &Arc<Self>, operation: impl FnOnce(Queue) -> Result) -> Result {
        let (queue, streams) = (self.lent.queue, &self.context.streams);
        queue.gpu.select()?;
        match self.kind {
            Kind::Legacy => self.join_blocking_streams()?,
            Kind::Blocking => self.follow_legacy_stream()?,
            Kind::NonBlocking => {}
        }
        let result = operation(queue);
        // Even a failed operation may have queued waits.
        self.submitted.fetch_add(1, SeqCst);
        match self.kind {
            Kind::Legacy => _ = streams.legacy_operations.fetch_add(1, SeqCst),
            Kind::Blocking if !self.unjoined.load(SeqCst) => {
                let mut unjoined = streams.unjoined.lock();
                unjoined.insert(self.id, self.clone());
                self.unjoined.store(true, SeqCst);
            }
            _ => {}
        }
        result
    }

    fn join_blocking_streams(&self) -> Result {
        // Held throughout, so that another thread's operation cannot overtake these waits.
        let mut unjoined = self.context.streams.unjoined.lock();
        if unjoined.is_empty() {
            return Ok(());
        }
        let mut result = Ok(());
        for (_, stream) in unjoined.drain() {
            stream.unjoined.store(false, SeqCst);
            result = result.and(self.follow(&stream));
        }
        self.submitted.fetch_add(1, SeqCst);
        result
    }

    fn follow_legacy_stream(&self) -> Result {
        let streams = &self.context.streams;
        let operations = streams.legacy_operations.load(SeqCst);
        if self.legacy_seen.load(SeqCst) < operations {
            let legacy = streams.legacy.read().clone();
            legacy.map_or(Ok(()), |legacy| self.follow(&legacy))?;
            self.legacy_seen.fetch_max(operations, SeqCst);
        }
        Ok(())
    }

    fn follow(&self, other: &Self) -> Result {
        if other.outstanding().is_none() {
            return Ok(());
        }
        let end = Marker::at_end_of(other.lent.queue, false)?;
        self.lent.queue.wait_for(&end)
    }

    /// The count of operations submitted, unless all are known to be done.
    fn outstanding(&self) -> Option<u64> {
        let submitted = self.submitted.load(SeqCst);
        (self.finished.load(SeqCst) < submitted).then_some(submitted)
    }

    fn own_work_is_done(&self) -> Result<bool> {
        let Some(submitted) = self.outstanding() else {
            return Ok(true);
        };
        let idle = self.lent.queue.is_idle()?;
        if idle {
            self.finished.fetch_max(submitted, SeqCst);
        }
        Ok(idle)
    }

    fn wait_for_own_work(&self) -> Result {
        if let Some(submitted) = self.outstanding() {
            self.lent.queue.synchronize()?;
            self.finished.fetch_max(submitted, SeqCst);
        }
        Ok(())
    }

    /// The other streams whose work counts as this one's.
    fn covered(&self) -> Vec<Arc<Self>> {
        match self.kind {
            Kind::Legacy => self
                .context
                .streams
                .unjoined
                .lock()
                .values()
                .cloned()
                .collect(),
            _ => Vec::new(),
        }
    }

    pub fn is_idle(&self) -> Result<bool> {
        for stream in self.covered() {
            if !stream.own_work_is_done()? {
                return Ok(false);
            }
        }
        let idle = self.own_work_is_done()?;
        self.context.check()?;
        Ok(idle)
    }

    pub fn synchronize(&self) -> Result {
        self.covered()
            .iter()
            .try_for_each(|stream| stream.wait_for_own_work())?;
        self.wait_for_own_work()?;
        self.context.after_wait()
    }
}

impl Streams {
    pub fn wait_for_all(&self) -> Result {
        let all: Vec<_> = self.all.lock().values().cloned().collect();
        all.iter()
            .try_for_each(|stream| stream.wait_for_own_work())?;
        self.drop_finished_retirees();
        Ok(())
    }

    fn drop_finished_retirees(&self) {
        let retired = std::mem::take(&mut *self.retired.lock());
        for stream in retired {
            if stream.own_work_is_done().unwrap_or(true) {
                self.all.lock().remove(&stream.id);
                self.unjoined.lock().remove(&stream.id);
            } else {
                self.retired.lock().push(stream);
            }
        }
    }

    /// Streams refer to their context, so it must let go of them to be freed itself.
    pub fn clear(&self) {
        self.legacy.write().take();
        self.all.lock().clear();
        self.retired.lock().clear();
        self.unjoined.lock().clear();
    }
}
