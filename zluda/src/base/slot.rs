//! A place for one value that any thread may use or take away at any time, with no lock.
//!
//! A user pins the value. Closing the slot turns new users away at once, and waits for none: whoever
//! lets go last drops the value.

use std::cell::UnsafeCell;
use std::ops::Deref;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

/// The state's upper half is the value's tag. An empty slot's state is 0.
const TAG_SHIFT: u32 = 32;
const OPEN: u64 = 1 << 31;
const OCCUPIED: u64 = 1 << 30;
/// Counts the pins, and one more while the slot is open.
const USERS: u64 = OCCUPIED - 1;

/// On a cache line of its own, since each use writes to it.
#[repr(align(64))]
pub struct Slot<T> {
    state: AtomicU64,
    value: UnsafeCell<Option<T>>,
}

// SAFETY: the value is written only while it has no users, and is otherwise shared as an `Arc`'s is.
unsafe impl<T: Send + Sync> Sync for Slot<T> {}

pub struct Pinned<'a, T>(&'a Slot<T>);

impl<T> Slot<T> {
    pub const fn new() -> Self {
        Self {
            state: AtomicU64::new(0),
            value: UnsafeCell::new(None),
        }
    }

    /// A closed slot is not, as long as its value has a user.
    pub fn is_empty(&self) -> bool {
        self.state.load(Acquire) == 0
    }

    pub fn open_tag(&self) -> Option<u32> {
        let state = self.state.load(Acquire);
        (state & OPEN != 0).then_some((state >> TAG_SHIFT) as u32)
    }

    /// Waits until the slot is empty.
    pub fn fill(&self, tag: u32, value: T) {
        while (self.state.compare_exchange(0, OCCUPIED, Acquire, Relaxed)).is_err() {
            std::thread::yield_now();
        }
        // SAFETY: it is not open, and we are the one thread that found it empty.
        unsafe { *self.value.get() = Some(value) };
        let state = u64::from(tag) << TAG_SHIFT | OPEN | OCCUPIED | 1;
        self.state.store(state, Release);
    }

    /// The value, if the slot is open and `accepts` its tag.
    #[inline(always)]
    pub fn pin(&self, accepts: impl Fn(u32) -> bool) -> Option<Pinned<'_, T>> {
        let add_user = |state: u64| {
            (state & OPEN != 0 && accepts((state >> TAG_SHIFT) as u32)).then_some(state + 1)
        };
        self.state.try_update(Acquire, Relaxed, add_user).ok()?;
        Some(Pinned(self))
    }

    /// # Safety
    /// The last user has left.
    #[cold]
    unsafe fn empty(&self) {
        // SAFETY: with no users it is closed, so none can come.
        let value = unsafe { (*self.value.get()).take() };
        self.state.store(0, Release);
        drop(value);
    }
}

impl<T> Pinned<'_, T> {
    pub fn tag(&self) -> u32 {
        (self.0.state.load(Relaxed) >> TAG_SHIFT) as u32
    }

    /// Of several threads that try, one gets true.
    pub fn close(&self) -> bool {
        let close = |state: u64| (state & OPEN != 0).then(|| state - OPEN - 1);
        self.0.state.try_update(AcqRel, Relaxed, close).is_ok()
    }
}

impl<T> Deref for Pinned<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: a value that has a user is there, and is not written.
        unsafe { (*self.0.value.get()).as_ref().unwrap_unchecked() }
    }
}

impl<T> Clone for Pinned<'_, T> {
    fn clone(&self) -> Self {
        // As `Arc` does, long before the count could wrap.
        if self.0.state.fetch_add(1, Relaxed) & USERS > USERS / 2 {
            std::process::abort();
        }
        Self(self.0)
    }
}

impl<T> Drop for Pinned<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.0.state.fetch_sub(1, AcqRel) & USERS == 1 {
            // SAFETY: we were the last.
            unsafe { self.0.empty() };
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, AtomicU32};

    use super::*;

    #[test]
    fn a_closed_value_lasts_until_its_last_user_leaves() {
        let (slot, value) = (Slot::new(), Arc::new(()));
        slot.fill(7, value.clone());
        let user = slot.pin(|tag| tag == 7).unwrap();
        assert!(user.clone().close() && !user.close());
        assert!(slot.pin(|_| true).is_none() && !slot.is_empty());
        assert_eq!(Arc::strong_count(&value), 2);
        drop(user);
        assert!(slot.is_empty());
        assert_eq!(Arc::strong_count(&value), 1);
    }

    #[test]
    fn racing_threads_see_whole_values_and_close_each_once() {
        const VALUES: u32 = 20_000;
        let (slot, alive) = (Slot::<(Box<u32>, Arc<()>)>::new(), Arc::new(()));
        let (closed, done) = (AtomicU32::new(0), AtomicBool::new(false));
        let close = || {
            if let Some(value) = slot.pin(|_| true) {
                assert_eq!(*(*value).0, value.tag());
                closed.fetch_add(value.close().into(), Relaxed);
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while !done.load(Relaxed) {
                    close();
                    std::thread::yield_now();
                }
            });
            for tag in 0..VALUES {
                slot.fill(tag, (Box::new(tag), alive.clone()));
                close();
            }
            done.store(true, Relaxed);
        });
        assert_eq!(
            (closed.into_inner(), Arc::strong_count(&alive)),
            (VALUES, 1)
        );
    }
}
