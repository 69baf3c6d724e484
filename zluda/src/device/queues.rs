//! A GPU's HIP streams, which pass from one of ours to the next.

use std::collections::BTreeMap;

use super::units::Units;
use crate::base::id::new_id;
use crate::error::Result;
use crate::hip::{Gpu, Queue};
use crate::locks::{Lazy, Mutex};

/// A priority, the multiprocessors if it is confined to some, and an age.
type Key = (i32, Option<Units>, u64);

#[derive(Default)]
pub struct IdleQueues {
    idle: Mutex<BTreeMap<Key, Queue>>,
    first: Lazy<()>,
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
                    None => Queue::new(gpu, priority)?,
                },
            ),
        };
        Ok(LentQueue {
            queue,
            key,
            home: self,
        })
    }
}

impl Drop for LentQueue {
    fn drop(&mut self) {
        self.home.idle.lock().insert(self.key, self.queue);
    }
}
