//! Which other streams' frees a stream comes after, so that a pool can reuse that memory at once.
//!
//! It is a vector clock over the streams that have freed something. A wait passes it on, whether for
//! an event or for the legacy stream, and so through any number of streams.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use crate::base::point::Point;
use crate::locks::Mutex;

/// For each stream, how many of its operations have been waited for, and whether it still exists.
#[derive(Clone, Default)]
pub struct Clock(BTreeMap<u64, (u64, Weak<()>)>);

impl Clock {
    pub fn is_after(&self, point: &Point) -> bool {
        (self.0.get(&point.stream)).is_some_and(|(serial, _)| *serial >= point.serial)
    }

    pub fn streams(&self) -> impl Iterator<Item = u64> {
        self.0.keys().copied()
    }

    fn advance(&mut self, stream: u64, serial: u64, life: &Weak<()>) {
        let (known, _) = self.0.entry(stream).or_insert_with(|| (0, life.clone()));
        *known = serial.max(*known);
    }
}

/// What waiting for a point tells of frees. It must be taken before the point is.
#[derive(Clone, Default)]
pub(super) struct Past {
    /// Set if the point's own stream has freed something.
    life: Option<Weak<()>>,
    inherited: Option<Arc<Clock>>,
}

#[derive(Default)]
pub(super) struct History {
    life: Arc<()>,
    has_freed: AtomicBool,
    /// Spares a stream that has nothing to do with pools the lock.
    has_clock: AtomicBool,
    clock: Mutex<Arc<Clock>>,
}

impl History {
    pub fn note_free(&self) {
        self.has_freed.store(true, Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn clock(&self) -> Option<Arc<Clock>> {
        (self.has_clock.load(Ordering::Relaxed)).then(|| self.clock.lock().clone())
    }

    #[inline(always)]
    pub fn past(&self) -> Past {
        Past {
            life: (self.has_freed.load(Ordering::Relaxed)).then(|| Arc::downgrade(&self.life)),
            inherited: self.clock(),
        }
    }

    /// The stream has been made to wait for that many operations of another.
    #[inline(always)]
    pub fn learn(&self, stream: u64, serial: u64, past: &Past) {
        if past.life.is_some() || past.inherited.is_some() {
            self.merge(stream, serial, past);
        }
    }

    fn merge(&self, stream: u64, serial: u64, past: &Past) {
        let mut shared = self.clock.lock();
        let clock = Arc::make_mut(&mut shared);
        for (&stream, (serial, life)) in past.inherited.iter().flat_map(|clock| &clock.0) {
            clock.advance(stream, *serial, life);
        }
        if let Some(life) = &past.life {
            clock.advance(stream, serial, life);
        }
        // A stream goes only when its work is done, and pools see that by themselves.
        clock.0.retain(|_, (_, life)| life.strong_count() > 0);
        self.has_clock.store(true, Ordering::Relaxed);
    }
}
