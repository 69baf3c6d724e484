//! Threads that share the host's part of a large copy. They start with the first such copy.
//!
//! A copy goes through pinned memory in pieces. All the threads work on one piece, a slice each, and go on
//! to the next while the caller queues its transfer. Only the caller calls HIP, whose locks are slow to share.

use std::cell::Cell;
use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon_core::{Scope, ThreadPool, ThreadPoolBuilder};

use super::linear::Linear;
use crate::error::Result;

/// With the caller. More would only wait for memory.
const MOST_THREADS: usize = 8;
const SLICE_BYTES: usize = 128 << 10;

/// `None` with one processor, or if threads cannot be started.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
    let helpers = NonZero::new(threads.min(MOST_THREADS) - 1)?;
    let builder = ThreadPoolBuilder::new().num_threads(helpers.get());
    builder.thread_name(|_| "redshim-copy".into()).build().ok()
});

/// The host's work on a slice of pinned memory, which stands for the part of the GPU's side at that origin.
pub trait Work: Fn(&Linear, [usize; 3]) + Sync {}
impl<F: Fn(&Linear, [usize; 3]) + Sync> Work for F {}

/// A piece's origin, and its pinned memory.
pub type Piece<'a> = ([usize; 3], Linear<'a>);

pub fn has_helpers() -> bool {
    HELPERS.is_some()
}

/// Has `work` done for every slice, and calls `finish` on this thread for each piece in turn.
pub fn share(pieces: &[Piece], work: &impl Work, finish: impl Fn(&Piece) -> Result) -> Result {
    let cut = |(_, staged): &Piece| staged.extent().pieces_of(SLICE_BYTES);
    let slices: Vec<_> = (0..pieces.len())
        .flat_map(|index| cut(&pieces[index]).map(move |slice| (index, slice)))
        .collect();
    let unfinished: Vec<_> = pieces
        .iter()
        .map(|piece| AtomicUsize::new(cut(piece).count()))
        .collect();
    let next = AtomicUsize::new(0);
    let take_slice = || {
        let &(index, (at, slice)) = slices.get(next.fetch_add(1, Ordering::Relaxed))?;
        let ((origin, staged), _done) = (pieces[index], Done(&unfinished[index]));
        work(
            &staged.part(at, slice),
            [0, 1, 2].map(|axis| origin[axis] + at[axis]),
        );
        Some(())
    };
    let lead = || {
        pieces
            .iter()
            .zip(&unfinished)
            .try_for_each(|(piece, count)| {
                while count.load(Ordering::Acquire) > 0 {
                    take_slice().unwrap_or_else(std::thread::yield_now);
                }
                finish(piece)
            })
    };
    let Some(helpers) = &*HELPERS else {
        return lead();
    };
    let help = || {
        while take_slice().is_some() {}
        linger();
    };
    helpers.in_place_scope(|scope| {
        recruit(
            scope,
            helpers.current_num_threads().min(slices.len() / 2),
            &help,
        );
        lead()
    })
}

/// Counts a slice as finished even after a panic, which the scope then passes to the caller.
struct Done<'a>(&'a AtomicUsize);

impl Drop for Done<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Release);
    }
}

/// Waking a thread takes a system call, so each that wakes up wakes two more.
fn recruit<'a>(scope: &Scope<'a>, count: usize, help: &'a (impl Fn() + Sync)) {
    if let Some(others) = count.checked_sub(1) {
        scope.spawn(move |scope| {
            recruit(scope, others / 2, help);
            recruit(scope, others - others / 2, help);
            help();
        });
    }
}

/// Keeps this helper awake while the last pieces travel, since the next frame's copy often follows.
fn linger() {
    const TIME: Duration = Duration::from_micros(300);
    thread_local! {
        static UNTIL: Cell<Option<Instant>> = const { Cell::new(None) };
        static IS_LINGERING: Cell<bool> = const { Cell::new(false) };
    }
    UNTIL.set(Some(Instant::now() + TIME));
    if IS_LINGERING.get() {
        return;
    }
    // As a job of its own, so that the copy does not wait for it. It runs other jobs as they come.
    rayon_core::spawn(|| {
        if !IS_LINGERING.replace(true) {
            while UNTIL.get().is_some_and(|until| Instant::now() < until) {
                rayon_core::yield_now();
                std::hint::spin_loop();
            }
            IS_LINGERING.set(false);
        }
    });
}
