//! Streams.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cuda_types::{CUlaunchAttributeID, CUstreamCaptureMode};

use super::capture::{self, Capture, Frontier, Member, Snapshot};
use super::history::{Clock, Past};
use super::state::ContextState;
use super::stream_set::{Green, StreamSet};
use super::timeline::Timeline;
use crate::base::handle::object;
use crate::base::launch_attributes::{GREATEST_PRIORITY, LEAST_PRIORITY, LaunchAttributes};
use crate::base::point::Point;
use crate::device::Device;
use crate::error::{Error, Result};
use crate::hip::Queue;
use crate::locks::Mutex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Legacy,
    /// Ordered with the legacy stream. Per-thread streams are of this kind.
    Blocking,
    NonBlocking,
}

pub struct Stream {
    pub id: u64,
    pub context: Arc<ContextState>,
    pub kind: Kind,
    /// With its priority. A later change of that is only read back.
    pub attributes: Mutex<LaunchAttributes>,
    pub(super) timeline: Arc<Timeline>,
    siblings: Arc<StreamSet>,
    /// Spares a stream that is not being captured the lock.
    has_capture: AtomicBool,
    /// It may have ended since.
    capture: Mutex<Option<Arc<Capture>>>,
}

object!(Stream, "stream", INVALID_HANDLE);

impl Stream {
    pub(super) fn new(
        context: &Arc<ContextState>,
        siblings: &Arc<StreamSet>,
        kind: Kind,
        priority: i32,
    ) -> Result<Self> {
        let priority = priority.clamp(GREATEST_PRIORITY, LEAST_PRIORITY);
        let mut attributes = LaunchAttributes::default();
        attributes.set_number(CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PRIORITY, priority)?;
        siblings.drop_some_finished();
        let timeline = Arc::new(Timeline::new(
            context.device,
            priority,
            siblings.green.as_ref().map(|green| green.units),
        )?);
        siblings.add(&timeline);
        Ok(Self {
            id: timeline.id,
            context: context.clone(),
            kind,
            attributes: Mutex::new(attributes),
            timeline,
            siblings: siblings.clone(),
            has_capture: false.into(),
            capture: Mutex::default(),
        })
    }

    pub fn green(&self) -> Option<&Green> {
        self.siblings.green.as_ref()
    }

    /// Has `operation` put work on the queue, after whatever CUDA orders before it.
    #[inline(always)]
    pub fn in_order(&self, operation: impl FnOnce(Queue) -> Result) -> Result {
        let (timeline, siblings) = (&self.timeline, &self.siblings);
        let queue = timeline.queue();
        self.forbid_capture()?;
        queue.gpu.select()?;
        match self.kind {
            Kind::Legacy => siblings.before_legacy_operation(timeline)?,
            Kind::Blocking => siblings.before_blocking_operation(timeline)?,
            Kind::NonBlocking => {}
        }
        let result = operation(queue);
        // Even a failed operation may have queued waits.
        timeline.count_operation();
        match self.kind {
            Kind::Legacy => siblings.after_legacy_operation(),
            Kind::Blocking => siblings.after_blocking_operation(timeline),
            Kind::NonBlocking => {}
        }
        result
    }

    /// Queues the waits that would come before its next operation.
    #[inline(always)]
    pub(super) fn catch_up(&self) -> Result {
        let must_wait = match self.kind {
            Kind::Legacy => self.siblings.has_unjoined(),
            Kind::Blocking => self.siblings.is_behind_legacy(&self.timeline),
            Kind::NonBlocking => false,
        };
        match must_wait {
            true => self.in_order(|_| Ok(())),
            false => self.forbid_capture(),
        }
    }

    /// Where its work ends now.
    pub fn point(&self) -> Result<Point> {
        self.catch_up()?;
        self.timeline.point()
    }

    /// The same, for memory that other streams may reuse once they have waited for this one.
    pub fn point_of_free(&self) -> Result<Point> {
        self.timeline.history.note_free();
        self.point()
    }

    /// The frees of other streams that this one comes after.
    pub fn followed_frees(&self) -> Result<Option<Arc<Clock>>> {
        self.catch_up()?;
        Ok(self.timeline.history.clock())
    }

    #[inline(always)]
    pub(super) fn wait_for(&self, point: &Point, past: &Past) -> Result {
        self.in_order(|_| self.timeline.hold_for(point, past))
    }

    /// For a graph's branches: see [`Timeline::branch_queues`].
    pub fn branch_queues(&self, devices: &[&'static Device]) -> Result<Vec<Queue>> {
        self.timeline.branch_queues(devices)
    }

    /// The other streams whose work counts as this one's.
    fn covered(&self) -> Vec<Arc<Timeline>> {
        match self.kind {
            Kind::Legacy => self.siblings.unjoined(),
            _ => Vec::new(),
        }
    }

    fn covered_work_is_done(&self) -> Result<bool> {
        for timeline in self.covered() {
            if !timeline.is_done()? {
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
        let idle = self.timeline.is_done()?;
        if idle {
            self.context.check()?;
        }
        Ok(idle)
    }

    pub fn synchronize(&self) -> Result {
        (self.covered().iter()).try_for_each(|timeline| timeline.wait())?;
        self.timeline.wait()?;
        self.context.after_wait()
    }
}

/// Its part in captures.
impl Stream {
    #[inline(always)]
    pub fn capture(&self) -> Option<Arc<Capture>> {
        match self.has_capture.load(Ordering::Acquire) {
            true => self.capture_unless_ended(),
            false => None,
        }
    }

    #[cold]
    fn capture_unless_ended(&self) -> Option<Arc<Capture>> {
        let mut capture = self.capture.lock();
        let ended = capture.take_if(|capture| capture.has_ended());
        self.has_capture.store(capture.is_some(), Ordering::Release);
        let active = capture.clone();
        drop(capture);
        drop(ended);
        active
    }

    #[inline(always)]
    fn would_wait_for_capture(&self) -> bool {
        self.kind == Kind::Legacy
            && self
                .context
                .captured_blocking_streams
                .load(Ordering::Acquire)
                > 0
    }

    /// For work that must really run on the stream, or a wait for it.
    #[inline(always)]
    pub fn forbid_capture(&self) -> Result {
        match self.capture() {
            Some(capture) => Err(capture.refuse_call()),
            None if self.would_wait_for_capture() => capture::forbid_legacy(self.context.id),
            None => Ok(()),
        }
    }

    /// Its capture, for a program that asks about that.
    pub fn inspect_capture(&self) -> Result<Option<Arc<Capture>>> {
        match self.would_wait_for_capture() {
            true => Err(capture::implicit()),
            false => Ok(self.capture()),
        }
    }

    /// For the calls whose failure invalidates a capture on NVIDIA.
    #[cold]
    pub fn invalidate_capture(&self, error: Error) -> Error {
        match self.capture() {
            Some(capture) => capture.invalidate(error),
            None => error,
        }
    }

    fn as_member(&self) -> Member {
        Member::new(self.id, self.context.clone(), self.kind == Kind::Blocking)
    }

    /// It fails if another thread has brought the stream into another capture meanwhile.
    fn enter(&self, capture: &Arc<Capture>) -> Result {
        let mut own = self.capture.lock();
        if own.get_or_insert_with(|| capture.clone()).id == capture.id {
            self.has_capture.store(true, Ordering::Release);
            return Ok(());
        }
        drop(own);
        capture.leave(self.id);
        bail!(ILLEGAL_STATE, "the stream is being captured already")
    }

    /// `graph` gives the capture's graph and the stream's first dependencies.
    pub fn begin_capture(
        &self,
        mode: CUstreamCaptureMode,
        graph: impl FnOnce() -> Result<(Box<dyn Any + Send>, Frontier)>,
    ) -> Result {
        ensure!(
            self.kind != Kind::Legacy,
            STREAM_CAPTURE_UNSUPPORTED,
            "the legacy stream cannot be captured"
        );
        ensure!(
            mode.0 <= CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED.0,
            INVALID_VALUE,
            "there is no capture mode {}",
            mode.0
        );
        ensure!(
            self.capture().is_none(),
            ILLEGAL_STATE,
            "the stream is being captured already"
        );
        let (graph, frontier) = graph()?;
        self.enter(&Capture::begin(self.as_member(), mode, graph, frontier))
    }

    /// A wait for a captured event, which brings the stream into that capture.
    pub(super) fn join_capture(&self, Snapshot { capture, frontier }: &Snapshot) -> Result {
        if capture.has_ended() {
            return Err(self.invalidate_capture(capture::outdated()));
        }
        capture.check_valid()?;
        if let Some(own) = self.capture().filter(|own| own.id != capture.id) {
            let error = error!(STREAM_CAPTURE_MERGE, "the event belongs to another capture");
            return Err(capture.invalidate(own.invalidate(error)));
        }
        if self.kind == Kind::Legacy {
            return Err(capture.invalidate(capture::implicit()));
        }
        capture.join(self.as_member(), frontier)?;
        self.enter(capture)
    }
}

impl Drop for Stream {
    /// Its work goes on.
    fn drop(&mut self) {
        self.siblings.retire(&self.timeline);
    }
}
