//! Keeps two threads from mapping or registering the same addresses at once. HIP may wait for the GPU
//! in those calls, so they are made under a claim and not under a lock.

use std::ops::Range;

use crate::locks::Mutex;

static CLAIMED: Mutex<Vec<Range<usize>>> = Mutex::new(Vec::new());

pub struct Claim(Range<usize>);

impl Claim {
    /// `None` if another thread has a part of the range, which is not empty.
    pub fn new(range: Range<usize>) -> Option<Self> {
        let mut claimed = CLAIMED.lock();
        let overlaps = |other: &Range<usize>| other.start < range.end && range.start < other.end;
        if claimed.iter().any(overlaps) {
            return None;
        }
        claimed.push(range.clone());
        Some(Self(range))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        CLAIMED.lock().retain(|range| *range != self.0);
    }
}
