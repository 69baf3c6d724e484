//! Streams, and the ordering between the legacy stream and the blocking ones.
//!
//! Workaround *own default streams*: HIP's belong to a GPU and not to a context, and its handle for
//! the legacy stream crashes several calls. So every stream here is a non-blocking queue, and waits
//! between queues give CUDA's ordering. A wait is queued only if the other side has new work.

mod point;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

use cuda_types::CUlaunchAttributeID;
use parking_lot::{Mutex, RwLock};
use point::Followed;
pub use point::Point;

use super::context::Context;
use super::device::{Device, LentQueue};
use super::event::Event;
use super::handle::Object;
use super::hints::Hints;
use super::memory::pool;
use super::{capture, new_id};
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
    /// With its priority. A later change of that is only read back.
    pub hints: Mutex<Hints>,
    lent: LentQueue,
    /// For the branches of the graphs that it launches.
    side_queues: Mutex<Vec<LentQueue>>,
    last_point: Mutex<Option<Point>>,
    followed: Mutex<Followed>,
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
    /// What the context as a whole has been told to wait for, and so each new stream must.
    awaited: Mutex<Vec<Point>>,
}

impl Object for Stream {
    const NAME: &'static str = "stream";
}

impl Stream {
    pub fn new(context: &Arc<Context>, kind: Kind, priority: i32) -> Result<Arc<Self>> {
        let stream = Self::unhindered(context, kind, priority)?;
        let mut awaited = context.streams.awaited.lock();
        awaited.retain(|point| !point.is_reached());
        awaited
            .iter()
            .try_for_each(|point| stream.hold_for(point))
            .inspect_err(|_| stream.retire())?;
        Ok(stream)
    }

    fn unhindered(context: &Arc<Context>, kind: Kind, priority: i32) -> Result<Arc<Self>> {
        context.streams.drop_finished_retirees();
        let priority = priority.clamp(GREATEST_PRIORITY, LEAST_PRIORITY);
        let mut hints = Hints::default();
        hints.set_number(CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PRIORITY, priority)?;
        let stream = Arc::new(Self {
            id: new_id(),
            context: context.clone(),
            kind,
            hints: Mutex::new(hints),
            lent: context.device.lend_queue(priority)?,
            side_queues: Mutex::default(),
            last_point: Mutex::default(),
            followed: Mutex::default(),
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
        let stream = Self::unhindered(context, Kind::NonBlocking, GREATEST_PRIORITY)?;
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

    /// For what is not work, and so needs no ordering.
    pub fn queue(&self) -> Queue {
        self.lent.queue
    }

    /// A queue on each of these devices, all different. The first is the stream's own if it can be.
    pub fn lanes(&self, devices: &[&'static Device]) -> Result<Vec<Queue>> {
        let (mut sides, mut lanes) = (self.side_queues.lock(), Vec::new());
        for device in devices {
            let own = lanes.is_empty().then_some(&self.lent);
            let mut queues = own.into_iter().chain(sides.iter()).map(|lent| lent.queue);
            match queues.find(|queue| queue.gpu == device.gpu && !lanes.contains(queue)) {
                Some(queue) => lanes.push(queue),
                None => {
                    let lent = device.lend_queue(LEAST_PRIORITY)?;
                    lanes.push(lent.queue);
                    sides.push(lent);
                }
            }
        }
        Ok(lanes)
    }

    /// How many operations come before the next, and whether any may not be done.
    #[inline(always)]
    pub fn position(self: &Arc<Self>) -> Result<(u64, bool)> {
        let streams = &self.context.streams;
        let must_wait = match self.kind {
            Kind::Legacy => !streams.unjoined.lock().is_empty(),
            Kind::Blocking => {
                self.legacy_seen.load(SeqCst) < streams.legacy_operations.load(SeqCst)
            }
            Kind::NonBlocking => false,
        };
        if must_wait {
            self.in_order(|_| Ok(()))
        } else {
            capture::forbid(self)
        }?;
        let submitted = self.submitted.load(SeqCst);
        Ok((submitted, self.finished.load(SeqCst) < submitted))
    }

    /// Where its work ends now.
    pub fn point(self: &Arc<Self>) -> Result<Point> {
        let (serial, is_pending) = self.position()?;
        let mut point = Point {
            stream: self.id,
            serial,
            marker: None,
        };
        if is_pending {
            let mut last = self.last_point.lock();
            point.marker = match last
                .take()
                .and_then(|last| Some((last.serial, last.marker?)))
            {
                Some((same, marker)) if same == serial => Some(marker),
                other => Some(Arc::new(
                    match other.and_then(|(_, marker)| Arc::into_inner(marker)) {
                        Some(unshared) => {
                            unshared.move_to_end_of(self.queue()).map(|()| unshared)?
                        }
                        None => Marker::at_end_of(self.queue(), false)?,
                    },
                )),
            };
            *last = Some(point.clone());
        }
        Ok(point)
    }

    #[inline(always)]
    pub fn wait_for(self: &Arc<Self>, point: Option<&Point>) -> Result {
        let Some(point) = point else {
            return self.position().map(drop);
        };
        self.in_order(|queue| point.hold(queue))?;
        if pool::any() {
            self.followed.lock().add(point);
        }
        Ok(())
    }

    /// Holds this stream alone: a legacy stream takes no others along.
    fn hold_for(&self, point: &Point) -> Result {
        point.hold(self.queue())?;
        self.submitted.fetch_add(1, SeqCst);
        Ok(())
    }

    /// Whether it is known to have waited for another stream's point.
    pub fn follows(&self, point: &Point) -> bool {
        self.followed.lock().contains(point)
    }

    /// Has `operation` put work on the queue, after whatever CUDA orders before it.
    #[inline(always)]
    pub fn in_order(self: &Arc<Self>, operation: impl FnOnce(Queue) -> Result) -> Result {
        let (queue, streams) = (self.lent.queue, &self.context.streams);
        capture::forbid(self)?;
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
        self.queue().follow(other.queue())
    }

    /// The count of operations submitted, unless all are known to be done.
    fn outstanding(&self) -> Option<u64> {
        let submitted = self.submitted.load(SeqCst);
        (self.finished.load(SeqCst) < submitted).then_some(submitted)
    }

    #[inline(always)]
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

    fn covered_work_is_done(&self) -> Result<bool> {
        for stream in self.covered() {
            if !stream.own_work_is_done()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    pub fn is_idle(&self) -> Result<bool> {
        if self.kind == Kind::Legacy && !self.covered_work_is_done()? {
            return Ok(false);
        }
        let idle = self.own_work_is_done()?;
        if idle {
            self.context.check()?;
        }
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
    fn list(&self) -> Vec<Arc<Stream>> {
        self.all.lock().values().cloned().collect()
    }

    pub fn are_idle(&self) -> bool {
        self.list()
            .iter()
            .all(|stream| stream.own_work_is_done().unwrap_or(true))
    }

    /// Records `event` after all the work of `context`, whose streams these are.
    pub fn record(&self, context: &Arc<Context>, event: &Event) -> Result {
        let collector = Stream::new(context, Kind::NonBlocking, LEAST_PRIORITY)?;
        let waits = collector.in_order(|_| {
            self.list()
                .iter()
                .try_for_each(|stream| collector.follow(stream))
        });
        let result = waits.and_then(|()| event.record(&collector));
        collector.retire();
        result
    }

    /// Holds all later work, on streams that exist and on those to come.
    pub fn hold_for(&self, point: Point) -> Result {
        let mut awaited = self.awaited.lock();
        self.list()
            .iter()
            .try_for_each(|stream| stream.hold_for(&point))?;
        awaited.retain(|point| !point.is_reached());
        awaited.push(point);
        Ok(())
    }

    pub fn wait_for_all(&self) -> Result {
        self.list()
            .iter()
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
        self.awaited.lock().clear();
    }
}
