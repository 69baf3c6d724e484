//! All pools: the default and the current one of each location, and those with memory to release.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::{Mutex, RwLock};

use super::Pool;
use crate::core::memory::spare::{self, Kind};
use crate::core::stream::Point;
use crate::error::Result;

/// The default pool of a kind of memory, and the current one.
static CHOSEN: RwLock<BTreeMap<Kind, [Arc<Pool>; 2]>> = RwLock::new(BTreeMap::new());
static ALL: Mutex<BTreeMap<usize, Weak<Pool>>> = Mutex::new(BTreeMap::new());
/// Those that have had a free and are over their thresholds.
static LISTED: Mutex<Vec<Arc<Pool>>> = Mutex::new(Vec::new());
static ANY_MADE: AtomicBool = AtomicBool::new(false);
static ANY_LISTED: AtomicBool = AtomicBool::new(false);

fn chosen(kind: Kind, which: usize) -> Result<Arc<Pool>> {
    if let Some(pools) = CHOSEN.read().get(&kind) {
        return Ok(pools[which].clone());
    }
    let mut chosen = CHOSEN.write();
    if let std::collections::btree_map::Entry::Vacant(vacant) = chosen.entry(kind) {
        let pool = Pool::create(kind, 0, true)?;
        vacant.insert([pool.clone(), pool]);
    }
    Ok(chosen[&kind][which].clone())
}

pub fn standard(kind: Kind) -> Result<Arc<Pool>> {
    chosen(kind, 0)
}

pub fn current(kind: Kind) -> Result<Arc<Pool>> {
    chosen(kind, 1)
}

pub fn set_current(kind: Kind, pool: Arc<Pool>) -> Result {
    ensure!(
        pool.kind == kind,
        INVALID_VALUE,
        "the pool's memory is {:?}, not {kind:?}",
        pool.kind
    );
    let standard = standard(kind)?;
    CHOSEN.write().insert(kind, [standard, pool]);
    Ok(())
}

/// Whether the program has ever had a pool.
#[inline]
pub fn any() -> bool {
    ANY_MADE.load(Ordering::Relaxed)
}

pub(super) fn add(pool: &Arc<Pool>) {
    ANY_MADE.store(true, Ordering::Relaxed);
    ALL.lock().insert(pool.handle.bits(), Arc::downgrade(pool));
}

pub(super) fn remove(pool: &Arc<Pool>) {
    ALL.lock().remove(&pool.handle.bits());
    if let Some([standard, current]) = CHOSEN.write().get_mut(&pool.kind)
        && Arc::ptr_eq(current, pool)
    {
        *current = standard.clone();
    }
}

pub(super) fn list_for_release(pool: &Arc<Pool>) {
    LISTED.lock().push(pool.clone());
    ANY_LISTED.store(true, Ordering::Release);
}

/// The program has waited for one stream, or for something else: pools release what is over their
/// thresholds.
#[inline]
pub fn after_wait(stream: Option<u64>) {
    if ANY_LISTED.load(Ordering::Acquire) {
        release_listed(stream);
    }
    spare::tidy();
}

#[cold]
fn release_listed(stream: Option<u64>) {
    ANY_LISTED.store(false, Ordering::Release);
    let listed = std::mem::take(&mut *LISTED.lock());
    for pool in listed {
        let mut state = pool.state.lock();
        let passed =
            |point: &Point| stream.is_none_or(|id| id == point.stream) && point.is_reached();
        let any_pending = state.free.settle(passed);
        state.release(pool.kind, false, |state, _| state.is_over_threshold());
        state.listed = false;
        if any_pending {
            pool.list_if_over_threshold(&mut state);
        }
    }
}

/// For a shortage of memory. A pool that is busy, as the one that met the shortage is, is skipped.
pub fn trim_all() {
    let all: Vec<_> = ALL.lock().values().filter_map(Weak::upgrade).collect();
    for pool in all {
        if let Some(mut state) = pool.state.try_lock() {
            state.trim(pool.kind, 0);
        }
    }
}
