//! Events.

use std::sync::Arc;

use parking_lot::Mutex;

use super::context::Context;
use super::handle::Object;
use crate::error::{Error, Result};
use crate::hip::{Marker, Queue};

pub struct Event {
    pub context: Arc<Context>,
    timed: bool,
    /// Whether a waiting thread sleeps from the start.
    blocking: bool,
    /// Waiters share it, so a new record does not change what they wait for.
    last_record: Mutex<Option<Arc<Marker>>>,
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
            last_record: Mutex::default(),
        }
    }

    fn marker(&self) -> Option<Arc<Marker>> {
        self.last_record.lock().clone()
    }

    pub fn record(&self, queue: Queue) -> Result {
        let mut last = self.last_record.lock();
        match last.as_mut().and_then(Arc::get_mut) {
            Some(unshared) => unshared.move_to_end_of(queue)?,
            None => *last = Some(Arc::new(Marker::at_end_of(queue, self.timed)?)),
        }
        Ok(())
    }

    /// Makes `queue` wait for the last record, if there is one.
    pub fn hold(&self, queue: Queue) -> Result {
        self.marker()
            .map_or(Ok(()), |marker| queue.wait_for(&marker))
    }

    pub fn is_complete(&self) -> Result<bool> {
        let complete = self
            .marker()
            .map_or(Ok(true), |marker| marker.is_reached())?;
        self.context.check()?;
        Ok(complete)
    }

    pub fn synchronize(&self) -> Result {
        if let Some(marker) = self.marker() {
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
        let (Some(from), Some(to)) = (self.marker(), end.marker()) else {
            bail!(INVALID_HANDLE, "an event has not been recorded");
        };
        if !from.is_reached()? || !to.is_reached()? {
            return Err(Error::NOT_READY);
        }
        from.milliseconds_until(&to)
    }
}
