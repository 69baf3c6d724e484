//! Events.

use std::sync::Arc;

use parking_lot::Mutex;

use super::capture::Snapshot;
use super::context::Context;
use super::handle::Object;
use super::stream::{Point, Stream};
use crate::error::{Error, Result};
use crate::hip::{Marker, Queue};

pub struct Event {
    pub context: Arc<Context>,
    timed: bool,
    /// Whether a waiting thread sleeps from the start.
    blocking: bool,
    last: Mutex<Record>,
}

enum Record {
    Never,
    /// Waiters share the marker, so a new record does not change what they wait for.
    At(Point),
    /// Recorded on an idle stream. The marker is an earlier record's, kept for the next.
    Passed(Point),
    Captured(Snapshot),
}

impl Record {
    fn take_marker(&mut self) -> Option<Arc<Marker>> {
        match self {
            Self::At(point) | Self::Passed(point) => point.marker.take(),
            _ => None,
        }
    }
}

impl Object for Event {
    const NAME: &'static str = "event";
}

impl Event {
    pub fn new(context: Arc<Context>, timed: bool, blocking: bool) -> Self {
        Self {
            context,
            timed,
            blocking,
            last: Mutex::new(Record::Never),
        }
    }

    /// Shows `action` the last record, if there is one. The event is locked meanwhile.
    #[inline(always)]
    pub fn with_point<R>(&self, action: impl FnOnce(Option<&Point>) -> Result<R>) -> Result<R> {
        match &*self.last.lock() {
            Record::Never => action(None),
            Record::At(point) => action(Some(point)),
            Record::Passed(point) => action(Some(&Point {
                marker: None,
                ..*point
            })),
            Record::Captured(snapshot) => Err(snapshot.refuse_use()),
        }
    }

    pub fn point(&self) -> Result<Option<Point>> {
        self.with_point(|point| Ok(point.cloned()))
    }

    pub fn captured(&self) -> Option<Snapshot> {
        match &*self.last.lock() {
            Record::Captured(snapshot) => Some(snapshot.clone()),
            _ => None,
        }
    }

    pub fn set_captured(&self, snapshot: Snapshot) {
        *self.last.lock() = Record::Captured(snapshot);
    }

    /// On an idle stream, an event without a time is complete at once and needs no HIP call.
    #[inline(always)]
    pub fn record(&self, stream: &Arc<Stream>) -> Result {
        let (serial, is_pending) = stream.position()?;
        match (self.timed, is_pending) {
            (true, _) => stream.in_order(|queue| self.mark(queue, stream.id, serial)),
            (false, true) => self.mark(stream.queue(), stream.id, serial),
            (false, false) => {
                let mut last = self.last.lock();
                let marker = last.take_marker();
                *last = Record::Passed(Point {
                    stream: stream.id,
                    serial,
                    marker,
                });
                Ok(())
            }
        }
    }

    /// Records it on a queue that is no stream's own.
    pub fn record_on(&self, queue: Queue) -> Result {
        self.mark(queue, 0, 0)
    }

    #[inline(always)]
    fn mark(&self, queue: Queue, stream: u64, serial: u64) -> Result {
        let mut last = self.last.lock();
        let marker = match &*last {
            // Only a holder can share it, so the count cannot rise from one.
            Record::At(Point {
                marker: Some(held), ..
            })
            | Record::Passed(Point {
                marker: Some(held), ..
            }) if Arc::strong_count(held) == 1 => {
                held.move_to_end_of(queue)?;
                last.take_marker()
            }
            _ => Some(Arc::new(Marker::at_end_of(queue, self.timed)?)),
        };
        *last = Record::At(Point {
            stream,
            serial,
            marker,
        });
        Ok(())
    }

    fn marker(&self) -> Result<Option<Arc<Marker>>> {
        Ok(self.point()?.and_then(|point| point.marker))
    }

    pub fn is_complete(&self) -> Result<bool> {
        let complete = self
            .marker()?
            .map_or(Ok(true), |marker| marker.is_reached())?;
        self.context.check()?;
        Ok(complete)
    }

    pub fn synchronize(&self) -> Result {
        if let Some(marker) = self.marker()? {
            marker.wait(!self.blocking)?;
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
            return Err(Error::NOT_READY);
        }
        from.milliseconds_until(&to)
    }
}
