//! Memory that the driver keeps for reuse, and when it gives that back.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use cuda_types::CUresult;

use super::kind::Kind;
use crate::error::Result;
use crate::hip::{self, Gpu, Memory};
use crate::locks::before_waiting;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// No stream has work, so a free does not wait. What is over a cache's budget goes.
    Idle,
    /// The same, and the program expects all of its device memory back: it asks how much is free, or
    /// has ended a context. That of temporaries goes too.
    Inspection,
    /// The last context has ended. All goes but what the program has told a pool to keep.
    NoContext,
    /// An allocation of this kind has failed. All that competes with it goes.
    Shortage(Kind),
}

impl Occasion {
    /// Whether a cache of this kind of memory must give up even what is within its budget.
    pub fn takes_all(self, kind: Kind) -> bool {
        match self {
            Self::Idle | Self::Inspection => false,
            Self::NoContext => true,
            Self::Shortage(wanted) => wanted.competes_with(kind),
        }
    }

    /// Whether it must give up anything. A free waits for the GPU, so a shortage spares other kinds.
    pub fn concerns(self, kind: Kind) -> bool {
        !matches!(self, Self::Shortage(_)) || self.takes_all(kind)
    }
}

pub trait Cache: Sync {
    /// Called with no lock held.
    fn give_back(&self, occasion: Occasion);
}

static CACHES: OnceLock<&[&dyn Cache]> = OnceLock::new();
static HAS_SURPLUS: AtomicBool = AtomicBool::new(false);
/// How many threads are in [`give_back`].
static GIVING: AtomicUsize = AtomicUsize::new(0);

/// A cache that passes its memory on to another comes before that.
pub fn install(caches: &'static [&'static dyn Cache]) {
    CACHES.get_or_init(|| caches);
}

/// A cache has something for the next [`Occasion::Idle`].
pub fn note_surplus() {
    HAS_SURPLUS.store(true, Ordering::Relaxed);
}

#[inline]
pub fn has_surplus() -> bool {
    HAS_SURPLUS.load(Ordering::Relaxed)
}

pub fn give_back(occasion: Occasion) {
    struct Giving;
    impl Drop for Giving {
        fn drop(&mut self) {
            GIVING.fetch_sub(1, Ordering::Release);
        }
    }
    before_waiting();
    GIVING.fetch_add(1, Ordering::Relaxed);
    let _giving = Giving;
    if !matches!(occasion, Occasion::Shortage(_)) {
        HAS_SURPLUS.store(false, Ordering::Relaxed);
    }
    for cache in CACHES.get().copied().unwrap_or_default() {
        cache.give_back(occasion);
    }
    hip::retry_releases();
}

/// Tries a call that needs this kind of memory again, once the caches have given way.
pub fn with_room<T>(kind: Kind, call: impl Fn() -> Result<T>) -> Result<T> {
    before_waiting();
    match call() {
        Err(error) if error.code == CUresult::CUDA_ERROR_OUT_OF_MEMORY => {
            give_back(Occasion::Shortage(kind));
            // Another thread may have taken what there was, and still be freeing it.
            while GIVING.load(Ordering::Acquire) > 0 {
                std::thread::sleep(Duration::from_micros(200));
            }
            call()
        }
        result => result,
    }
}

impl Kind {
    pub fn allocate(self, gpu: Gpu, bytes: usize) -> Result<Memory> {
        with_room(self, || self.try_allocate(gpu, bytes))
    }
}
