//! Places in a stream's work, and what each stream is known to come after.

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
    /// A queue that has failed will run nothing more, so that counts too.
    pub fn is_reached(&self) -> bool {
        self.marker
            .as_ref()
            .is_none_or(|marker| marker.is_reached().unwrap_or(true))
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

/// The latest points of a few other streams that a stream has waited for. Forgetting one only
/// delays a pool's reuse of memory.
#[derive(Default)]
pub(super) struct Followed([(u64, u64); 8]);

impl Followed {
    pub fn add(&mut self, point: &Point) {
        match self
            .0
            .iter_mut()
            .find(|(stream, _)| *stream == point.stream)
        {
            Some((_, serial)) => *serial = point.serial.max(*serial),
            None => {
                self.0.rotate_right(1);
                self.0[0] = (point.stream, point.serial);
            }
        }
    }

    pub fn contains(&self, point: &Point) -> bool {
        self.0
            .iter()
            .any(|&(stream, serial)| stream == point.stream && serial >= point.serial)
    }
}
