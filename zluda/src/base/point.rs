//! A place in a stream's work.

use std::sync::Arc;

use crate::error::Result;
use crate::hip::{Marker, Queue};

#[derive(Clone)]
pub struct Point {
    pub stream: u64,
    /// How many of the stream's operations come before it.
    pub serial: u64,
    /// `None` if they were all done already.
    pub marker: Option<Arc<Marker>>,
}

impl Point {
    /// Whether the work before it is known to have ended.
    pub fn is_reached(&self) -> bool {
        self.marker.as_deref().is_none_or(Marker::is_passed)
    }

    pub fn wait(&self) -> Result {
        self.marker
            .as_ref()
            .map_or(Ok(()), |marker| marker.wait(true))
    }

    /// Holds the queue's later work until this is reached.
    #[inline]
    pub fn hold(&self, queue: Queue) -> Result {
        self.marker
            .as_ref()
            .map_or(Ok(()), |marker| queue.wait_for(marker))
    }
}
