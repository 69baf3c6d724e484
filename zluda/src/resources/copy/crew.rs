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

use super::extent::{Extent, WIDEST_ELEMENT};
use super::linear::Linear;
use super::route::{Route, box_in};
use super::side::Side;
use crate::error::Result;
use crate::resources::scratch::Scratch;

/// With the caller. More would only wait for memory.
const MOST_THREADS: usize = 8;
const PIECE_BYTES: usize = 2 << 20;
const SLICE_BYTES: usize = 128 << 10;
/// The pinned memory that a copy has on loan at a time.
const BATCH_BYTES: usize = 24 << 20;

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
type Piece<'a> = ([usize; 3], Linear<'a>);

pub fn has_helpers() -> bool {
    HELPERS.is_some()
}

/// It does not wait for the last transfers.
pub fn upload(route: &Route, dst: &Side, fill: impl Work) -> Result {
    in_batches(route, dst.extent(), |pieces| {
        share(pieces, &fill, |&(at, staged)| {
            route.copy(&dst.part(at, staged.extent()), &Side::Linear(staged))
        })
    })
}

pub fn download(route: &Route, src: &Side, read: impl Work) -> Result {
    in_batches(route, src.extent(), |pieces| {
        for &(at, staged) in pieces {
            route.copy(&Side::Linear(staged), &src.part(at, staged.extent()))?;
        }
        route.queue.synchronize()?;
        share(pieces, &read, |_| Ok(()))
    })
}

fn in_batches(route: &Route, extent: Extent, work: impl Fn(&[Piece]) -> Result) -> Result {
    let mut rest = extent
        .pieces_of(PIECE_BYTES - 2 * WIDEST_ELEMENT)
        .peekable();
    while rest.peek().is_some() {
        let lend = |(at, piece)| Ok((at, piece, route.for_host(piece)?));
        let loans: Vec<(_, _, Scratch)> =
            (rest.by_ref().take(BATCH_BYTES / PIECE_BYTES).map(lend)).collect::<Result<_>>()?;
        let pieces: Vec<_> = loans
            .iter()
            .map(|(at, piece, loan)| (*at, box_in(loan, *piece)))
            .collect();
        work(&pieces)?;
    }
    Ok(())
}

/// Has `work` done for every slice, and calls `finish` on this thread for each piece in turn.
fn share(pieces: &[Piece], work: &impl Work, finish: impl Fn(&Piece) -> Result) -> Result {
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
