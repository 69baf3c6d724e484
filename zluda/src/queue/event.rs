//! Events.

use std::sync::Arc;

use super::capture::{Capture, Snapshot};
use super::history::Past;
use super::shared_event::{Record, SharedEvent};
use super::state::ContextState;
use super::stream::Stream;
use crate::base::board::Ticket;
use crate::base::handle::{Handle, object};
use crate::base::point::Point;
use crate::error::{NOT_READY, Result};
use crate::hip::{Marker, Queue, poll};
use crate::locks::{Mutex, rank};

pub struct Event {
    pub handle: Handle<Event>,
    pub context: Arc<ContextState>,
    timed: bool,
    /// Whether a waiting thread sleeps from the start.
    blocking: bool,
    /// With `CU_EVENT_INTERPROCESS`. One that cannot be shared still serves its own process.
    shared: Option<Box<Result<SharedEvent>>>,
    last: Mutex<Last, { rank::EVENT }>,
}

/// The last record.
#[derive(Default)]
struct Last {
    /// Waiters share the marker, so a new record does not change what they wait for.
    point: Option<Point>,
    past: Past,
    /// An earlier record's marker, kept for the next that needs one.
    idle_marker: Option<Arc<Marker>>,
    /// Outranks the point.
    captured: Option<Box<Snapshot>>,
}

object!(Event, "event", INVALID_HANDLE);

impl Event {
    pub fn create(context: &Arc<ContextState>, timed: bool, blocking: bool) -> Result<Arc<Self>> {
        Self::new(context, timed, blocking, None)
    }

    pub fn create_shared(context: &Arc<ContextState>, blocking: bool) -> Result<Arc<Self>> {
        Self::new(
            context,
            false,
            blocking,
            Some(SharedEvent::new(context.device.gpu)),
        )
    }

    /// Another process's event.
    pub fn open(context: &Arc<ContextState>, ticket: Ticket) -> Result<Arc<Self>> {
        let shared = SharedEvent::open(ticket, context.device.gpu)?;
        Self::new(context, false, false, Some(Ok(shared)))
    }

    #[inline(always)]
    fn new(
        context: &Arc<ContextState>,
        timed: bool,
        blocking: bool,
        shared: Option<Result<SharedEvent>>,
    ) -> Result<Arc<Self>> {
        Handle::create(Some(context.owner()), |handle| Self {
            handle,
            context: context.clone(),
            timed,
            blocking,
            shared: shared.map(Box::new),
            last: Mutex::default(),
        })
    }

    pub fn is_plain(&self) -> bool {
        !self.timed && self.shared.is_none()
    }

    pub fn ticket(&self) -> Result<Ticket> {
        match self.shared.as_deref() {
            Some(shared) => shared.as_ref().map_err(Clone::clone)?.ticket(),
            None => bail!(
                INVALID_HANDLE,
                "the event was made without CU_EVENT_INTERPROCESS"
            ),
        }
    }

    #[inline(always)]
    fn shared(&self) -> Option<&SharedEvent> {
        self.shared.as_deref()?.as_ref().ok()
    }

    /// Its last record, if another process made that. It outranks the point.
    #[inline(always)]
    pub(super) fn foreign_record(&self) -> Option<Record> {
        self.shared()?.foreign_record()
    }

    /// Its last record in this process, if there is one.
    pub fn point(&self) -> Result<Option<Point>> {
        let last = self.last.lock();
        match &last.captured {
            Some(snapshot) => Err(snapshot.refuse_use()),
            None => Ok(last.point.clone()),
        }
    }

    pub(super) fn past(&self) -> Past {
        self.last.lock().past.clone()
    }

    /// On an idle stream, an event without a time is complete at once and needs no HIP call.
    #[inline(always)]
    pub fn record(&self, stream: &Stream) -> Result {
        stream.catch_up()?;
        let timeline = &stream.timeline;
        let past = timeline.history.past();
        let (serial, is_pending) = timeline.position();
        match self.timed || self.shared.is_some() {
            true => stream.in_order(|queue| self.set(Some(queue), stream.id, serial, past)),
            false => self.set(
                is_pending.then(|| timeline.queue()),
                stream.id,
                serial,
                past,
            ),
        }
    }

    /// Records it on a queue that is no stream's own.
    pub fn record_on(&self, queue: Queue) -> Result {
        self.set(Some(queue), 0, 0, Past::default())
    }

    /// With a queue it marks that one's end. If that fails, the last record stays.
    #[inline(always)]
    fn set(&self, queue: Option<Queue>, stream: u64, serial: u64, past: Past) -> Result {
        let last = &mut *self.last.lock();
        if let (Some(shared), Some(queue)) = (self.shared(), queue) {
            shared.record(queue)?;
        }
        let held = match &mut last.point {
            Some(point) if point.marker.is_some() => &mut point.marker,
            _ => &mut last.idle_marker,
        };
        let marker = match (queue, &*held) {
            // Only a holder can share it, so the count cannot rise from one.
            (Some(queue), Some(unshared)) if Arc::strong_count(unshared) == 1 => {
                unshared.move_to_end_of(queue)?;
                held.take()
            }
            (Some(queue), _) => {
                let marker = Arc::new(Marker::at_end_of(queue, self.timed)?);
                *held = None;
                Some(marker)
            }
            (None, _) => {
                last.idle_marker = held.take();
                None
            }
        };
        last.point = Some(Point {
            stream,
            serial,
            marker,
        });
        (last.past, last.captured) = (past, None);
        Ok(())
    }

    /// Has it stand for what a captured stream's next node would depend on.
    pub fn record_in(&self, capture: &Arc<Capture>, stream: &Stream) -> Result {
        capture.check_valid()?;
        let frontier = capture.with_frontier(stream.id, |_, frontier| {
            Ok(frontier.dependencies().collect())
        })?;
        let capture = capture.clone();
        self.last.lock().captured = Some(Box::new(Snapshot { capture, frontier }));
        Ok(())
    }

    /// Holds the stream's later work. One that is not being captured joins the event's capture.
    #[inline(always)]
    pub fn hold(&self, stream: &Stream) -> Result {
        let last = self.last.lock();
        if let Some(snapshot) = last.captured.clone() {
            drop(last);
            return stream.join_capture(&snapshot);
        }
        if let Some(record) = self.foreign_record() {
            return stream.in_order(|queue| record.hold(queue));
        }
        match (&last.point, stream.capture()) {
            (Some(point), None) => stream.wait_for(point, &last.past),
            (None, None) => stream.catch_up(),
            (None, Some(_)) => Ok(()),
            (Some(_), Some(capture)) => Err(capture.invalidate(error!(
                STREAM_CAPTURE_ISOLATION,
                "the event was recorded outside the capture"
            ))),
        }
    }

    /// Holds a queue that is no stream's own.
    pub fn hold_queue(&self, queue: Queue) -> Result {
        match (self.point()?, self.foreign_record()) {
            (_, Some(record)) => record.hold(queue),
            (point, None) => point.map_or(Ok(()), |point| point.hold(queue)),
        }
    }

    fn marker(&self) -> Result<Option<Arc<Marker>>> {
        Ok(self.point()?.and_then(|point| point.marker))
    }

    pub fn is_complete(&self) -> Result<bool> {
        let complete = match (self.marker()?, self.foreign_record()) {
            (_, Some(record)) => record.is_reached(),
            (marker, None) => marker.map_or(Ok(true), |marker| marker.is_reached())?,
        };
        self.context.check()?;
        Ok(complete)
    }

    pub fn synchronize(&self) -> Result {
        match (self.marker()?, self.foreign_record()) {
            (_, Some(record)) => poll(!self.blocking, || Ok(record.is_reached()))?,
            (Some(marker), None) => marker.wait(!self.blocking)?,
            (None, None) => {}
        }
        self.context.after_wait()
    }

    pub fn milliseconds_until(&self, end: &Self) -> Result<f32> {
        ensure!(
            Arc::ptr_eq(&self.context, &end.context),
            INVALID_HANDLE,
            "the events belong to different contexts"
        );
        self.context.check()?;
        ensure!(
            self.timed && end.timed,
            INVALID_HANDLE,
            "an event was made with CU_EVENT_DISABLE_TIMING"
        );
        let (Some(from), Some(to)) = (self.marker()?, end.marker()?) else {
            bail!(INVALID_HANDLE, "an event has not been recorded");
        };
        if !from.is_reached()? || !to.is_reached()? {
            return Err(NOT_READY);
        }
        from.milliseconds_until(&to)
    }
}
