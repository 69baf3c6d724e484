//! The objects behind CUDA's handles. Nothing here sees a pointer that the caller passed for a
//! result or a descriptor.

pub mod array;
pub mod attributes;
pub mod capture;
pub mod context;
pub mod copy;
pub mod device;
pub mod driver;
pub mod event;
pub mod fill;
pub mod format;
pub mod graph;
pub mod handle;
pub mod hints;
pub mod launch;
pub mod library;
pub mod memory;
pub mod module;
pub mod pass_through;
pub mod scratch;
pub mod stream;
pub mod texture;
pub mod thread;
pub mod variables;
pub mod work;

use std::sync::atomic::{AtomicU64, Ordering};

/// A number that no other context, stream or allocation of this process has had.
pub fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
