//! A GPU's HIP streams, which pass from one of ours to the next.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::units::Units;
use crate::base::id::new_id;
use crate::base::launch_attributes::LEAST_PRIORITY;
use crate::error::Result;
use crate::hip::{Gpu, Queue, hardware_queues};
use crate::locks::{Lazy, Mutex};

/// A priority, the multiprocessors if it is confined to some, and an age.
type Key = (i32, Option<Units>, u64);

#[derive(Default)]
pub struct IdleQueues {
    idle: Mutex<BTreeMap<Key, Queue>>,
    first: Lazy<()>,
    /// How many have the usual priority, and so share one set of hardware queues.
    usual: AtomicUsize,
    claimed: Lazy<()>,
}

/// A queue that goes back to its GPU when dropped.
pub struct LentQueue {
    pub queue: Queue,
    key: Key,
    home: &'static IdleQueues,
}

impl IdleQueues {
    /// The oldest, since the first few have a hardware queue each.
    pub fn lend(&'static self, gpu: Gpu, priority: i32, units: Option<Units>) -> Result<LentQueue> {
        self.first.get_or_make(|| {
            let queue = Queue::first(gpu, priority)?;
            self.count(priority);
            self.idle.lock().insert((priority, None, new_id()), queue);
            Ok(())
        })?;
        let suitable = (priority, units, 0)..(priority, units, u64::MAX);
        let oldest = self.idle.lock().extract_if(suitable, |_, _| true).next();
        let (key, queue) = match oldest {
            Some(entry) => entry,
            None => (
                (priority, units, new_id()),
                match units {
                    Some(units) => Queue::confined(gpu, units.mask())?,
                    None => Queue::new(gpu, priority).inspect(|_| self.count(priority))?,
                },
            ),
        };
        Ok(LentQueue {
            queue,
            key,
            home: self,
        })
    }

    fn count(&self, priority: i32) {
        self.usual
            .fetch_add(usize::from(priority == LEAST_PRIORITY), Ordering::Relaxed);
    }

    /// Comes before HIP makes streams for its graphs. They would use up the hardware queues, and two of the
    /// program's later streams would then share one, and hold each other up.
    #[inline]
    pub fn claim_hardware_queues(&self, gpu: Gpu) -> Result {
        self.claimed
            .get_or_make(|| {
                while self.usual.load(Ordering::Relaxed) < hardware_queues() {
                    let queue = Queue::new(gpu, LEAST_PRIORITY)?;
                    self.count(LEAST_PRIORITY);
                    self.idle
                        .lock()
                        .insert((LEAST_PRIORITY, None, new_id()), queue);
                }
                Ok(())
            })
            .copied()
    }

    pub fn has_claimed(&self) -> bool {
        self.claimed.get().is_some()
    }
}

impl Drop for LentQueue {
    fn drop(&mut self) {
        self.home.idle.lock().insert(self.key, self.queue);
    }
}
