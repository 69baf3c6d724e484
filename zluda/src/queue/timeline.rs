//! A stream's work: its HIP queue, and how much has been put there and is known to be done. It
//! outlasts its stream until all of that is.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::history::{History, Past};
use crate::base::id::new_id;
use crate::base::launch_attributes::LEAST_PRIORITY;
use crate::base::point::Point;
use crate::device::Units;
use crate::device::{Device, LentQueue};
use crate::error::Result;
use crate::hip::{Marker, Queue};
use crate::locks::Mutex;
use crate::memory::Kind;
use crate::memory::reclaim::with_room;

pub struct Timeline {
    pub id: u64,
    pub history: History,
    /// How many of the legacy stream's operations this blocking stream has waited for.
    pub legacy_seen: AtomicU64,
    /// Whether it is a blocking stream with work that the legacy stream has not waited for.
    pub is_unjoined: AtomicBool,
    lent: LentQueue,
    /// For the branches of the graphs that it launches.
    side_queues: Mutex<Vec<LentQueue>>,
    /// The marker of the last point that needed one, with that point's serial.
    last_marker: Mutex<Option<(u64, Arc<Marker>)>>,
    /// Counts of operations. While they are equal the stream is idle, and HIP need not be asked.
    submitted: AtomicU64,
    finished: AtomicU64,
}

fn lend_queue(device: &'static Device, priority: i32, units: Option<Units>) -> Result<LentQueue> {
    with_room(Kind::on(device), || device.lend_queue_on(priority, units))
}

impl Timeline {
    pub fn new(device: &'static Device, priority: i32, units: Option<Units>) -> Result<Self> {
        Ok(Self {
            id: new_id(),
            history: History::default(),
            legacy_seen: AtomicU64::new(0),
            is_unjoined: AtomicBool::new(false),
            lent: lend_queue(device, priority, units)?,
            side_queues: Mutex::default(),
            last_marker: Mutex::default(),
            submitted: AtomicU64::new(0),
            finished: AtomicU64::new(0),
        })
    }

    #[inline(always)]
    pub fn queue(&self) -> Queue {
        self.lent.queue
    }

    /// A queue on each of these devices, all different. The first is its own if it can be.
    pub fn branch_queues(&self, devices: &[&'static Device]) -> Result<Vec<Queue>> {
        let mut queues = Vec::new();
        for device in devices {
            let suits = |queue: &Queue| queue.gpu == device.gpu && !queues.contains(queue);
            let own = Some(self.queue()).filter(|own| queues.is_empty() && suits(own));
            let found = own.or_else(|| {
                self.side_queues
                    .lock()
                    .iter()
                    .map(|lent| lent.queue)
                    .find(suits)
            });
            queues.push(match found {
                Some(queue) => queue,
                None => {
                    let lent = lend_queue(device, LEAST_PRIORITY, None)?;
                    self.side_queues.lock().push_mut(lent).queue
                }
            });
        }
        Ok(queues)
    }

    /// Comes after the queue has been given the operation.
    #[inline(always)]
    pub fn count_operation(&self) {
        self.submitted.fetch_add(1, SeqCst);
    }

    /// How many operations come before the next, and whether any may not be done.
    #[inline(always)]
    pub fn position(&self) -> (u64, bool) {
        let submitted = self.submitted.load(SeqCst);
        (submitted, self.finished.load(SeqCst) < submitted)
    }

    /// Where its work ends now.
    pub fn point(&self) -> Result<Point> {
        let (serial, is_pending) = self.position();
        Ok(Point {
            stream: self.id,
            serial,
            marker: is_pending.then(|| self.marker(serial)).transpose()?,
        })
    }

    fn marker(&self, serial: u64) -> Result<Arc<Marker>> {
        let mut last = self.last_marker.lock();
        let marker = match &*last {
            Some((same, marker)) if *same == serial => return Ok(marker.clone()),
            Some((_, unshared)) if Arc::strong_count(unshared) == 1 => {
                unshared.move_to_end_of(self.queue())?;
                unshared.clone()
            }
            _ => Arc::new(Marker::at_end_of(self.queue(), false)?),
        };
        *last = Some((serial, marker.clone()));
        Ok(marker)
    }

    /// Holds its later work until the point is reached. The caller counts that as an operation.
    #[inline(always)]
    pub fn hold_for(&self, point: &Point, past: &Past) -> Result {
        point.hold(self.queue())?;
        self.history.learn(point.stream, point.serial, past);
        Ok(())
    }

    /// The same, until all that `other` has now is done.
    pub fn follow(&self, other: &Self) -> Result {
        let past = other.history.past();
        let (serial, is_pending) = other.position();
        if is_pending {
            self.queue().follow(other.queue())?;
        }
        self.history.learn(other.id, serial, &past);
        Ok(())
    }

    #[inline(always)]
    pub fn is_done(&self) -> Result<bool> {
        let (submitted, is_pending) = self.position();
        if !is_pending {
            return Ok(true);
        }
        let idle = self.queue().is_idle()?;
        if idle {
            self.finished.fetch_max(submitted, SeqCst);
        }
        Ok(idle)
    }

    /// Whether its work is known to have ended. A faulty GPU runs nothing more.
    pub fn has_ended(&self) -> bool {
        (self.is_done()).unwrap_or_else(|_| self.queue().gpu.fault().has_happened())
    }

    pub fn wait(&self) -> Result {
        if let (submitted, true) = self.position() {
            self.queue().synchronize()?;
            self.finished.fetch_max(submitted, SeqCst);
        }
        Ok(())
    }
}
