//! Giving memory back to HIP at the moments when that waits for nothing.

use super::pool;
use crate::memory::reclaim::{self, Occasion};
use crate::queue::context;

/// The program has waited for one stream, or for something else.
#[inline]
pub fn after_wait(stream: Option<u64>) {
    pool::release_over_thresholds(stream);
    tidy();
}

#[inline]
pub fn tidy() {
    if reclaim::has_surplus() {
        if_idle(Occasion::Idle);
    }
}

pub fn if_idle(occasion: Occasion) {
    if context::all_are_idle() {
        reclaim::give_back(occasion);
    }
}
