//! A GPU's HIP streams, which pass from one of ours to the next.

use std::collections::BTreeMap;

use crate::base::id::new_id;
use crate::error::Result;
use crate::hip::{Gpu, Queue};
use crate::locks::{Lazy, Mutex};

#[derive(Default)]
pub struct IdleQueues {
    /// By priority and age.
    idle: Mutex<BTreeMap<(i32, u64), Queue>>,
    first: Lazy<()>,
}

/// A queue that goes back to its GPU when dropped.
pub struct LentQueue {
    pub queue: Queue,
    key: (i32, u64),
    home: &'static IdleQueues,
}

impl IdleQueues {
    /// The oldest, since the first few have a hardware queue each.
    pub fn lend(&'static self, gpu: Gpu, priority: i32) -> Result<LentQueue> {
        self.first.get_or_make(|| {
            let queue = Queue::first(gpu, priority)?;
            self.idle.lock().insert((priority, new_id()), queue);
            Ok(())
        })?;
        let suitable = (priority, 0)..(priority + 1, 0);
        let oldest = self.idle.lock().extract_if(suitable, |_, _| true).next();
        let (key, queue) = match oldest {
            Some(entry) => entry,
            None => ((priority, new_id()), Queue::new(gpu, priority)?),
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
