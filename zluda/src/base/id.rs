use std::sync::atomic::{AtomicU64, Ordering};

/// A number that nothing else in this process has had. It is never 0, and later ones are larger.
pub fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// The context whose end also ends an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner {
    pub id: u64,
    /// As programs know it. A primary context keeps its handle across a reset, but not its id.
    pub handle: usize,
}
