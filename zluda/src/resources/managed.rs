//! Ranges of managed memory. HIP hears of advice and prefetches only if it can move pages.

use std::ops::Range;
use std::sync::Arc;

use crate::error::Result;
use crate::hip::{self, Gpu, Hint, Queue};
use crate::memory::advice::Advice;
use crate::memory::{self, Allocation, Location, Residence};

pub struct ManagedRange {
    pub allocation: Arc<Allocation>,
    addresses: Range<usize>,
}

fn gpu_at(location: Location) -> Result<Option<Gpu>> {
    let device = (!location.is_host()).then(|| location.device());
    Ok(device.transpose()?.map(|device| device.gpu))
}

impl ManagedRange {
    #[track_caller]
    pub fn new(address: usize, bytes: usize) -> Result<Self> {
        let fits =
            |found: &memory::Found| (1..=found.allocation.bytes - found.offset).contains(&bytes);
        match memory::find(address).filter(fits) {
            Some(found) if found.allocation.residence == Residence::Managed => Ok(Self {
                allocation: found.allocation,
                addresses: address..address + bytes,
            }),
            _ => bail!(
                INVALID_VALUE,
                "{bytes} bytes at {address:#x} are no range of one managed allocation"
            ),
        }
    }

    /// What holds for all of it.
    pub fn advice(&self) -> Advice {
        self.allocation.advice.lock().common(self.addresses.clone())
    }

    /// `change` is what the program will read back.
    pub fn advise(&self, hint: Hint, location: Location, change: impl Fn(&mut Advice)) -> Result {
        if self.can_move() {
            hip::advise(
                self.addresses.start,
                self.addresses.len(),
                hint,
                gpu_at(location)?,
            )?;
        }
        self.remember(change);
        Ok(())
    }

    pub fn prefetch(&self, to: Location, queue: Queue) -> Result {
        if self.can_move() {
            queue.prefetch(self.addresses.start, self.addresses.len(), gpu_at(to)?)?;
        }
        self.remember(|advice| advice.last_prefetch = Some(to));
        Ok(())
    }

    fn can_move(&self) -> bool {
        self.allocation.device.properties.concurrentManagedAccess != 0
    }

    fn remember(&self, change: impl Fn(&mut Advice)) {
        self.allocation
            .advice
            .lock()
            .change(self.addresses.clone(), change);
    }
}
