//! All pools, and the default and the current one of each location.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use super::allocator::{Pool, Request, Sharing};
use crate::base::handle::Handle;
use crate::error::Result;
use crate::locks::{Lazy, Mutex, RwLock};
use crate::memory::Kind;
use crate::memory::reclaim::{Cache, Occasion};

static STANDARD: Mutex<BTreeMap<Kind, Arc<Lazy<Arc<Pool>>>>> = Mutex::new(BTreeMap::new());
static CURRENT: RwLock<BTreeMap<Kind, Arc<Pool>>> = RwLock::new(BTreeMap::new());
/// With those that have been destroyed but still have memory in use.
static ALL: Mutex<Vec<Weak<Pool>>> = Mutex::new(Vec::new());

impl Pool {
    pub fn create(kind: Kind, request: Request, sharing: Sharing) -> Result<Arc<Self>> {
        let pool = Handle::create(None, |handle| Self::new(handle, kind, request, sharing))?;
        let mut all = ALL.lock();
        if all.len() == all.capacity() {
            all.retain(|pool| pool.strong_count() > 0);
        }
        all.push(Arc::downgrade(&pool));
        Ok(pool)
    }

    /// Memory that is in use stays so, and goes back when it is freed.
    pub fn destroy(self: &Arc<Self>) -> Result {
        ensure!(
            !self.request.is_standard,
            INVALID_VALUE,
            "a default pool cannot be destroyed"
        );
        self.handle.remove()?;
        CURRENT
            .write()
            .retain(|_, current| !Arc::ptr_eq(current, self));
        self.change(|state| {
            state.settings.release_threshold = 0;
            state.release(true, |_, _| true);
        });
        Ok(())
    }
}

pub fn standard(kind: Kind) -> Result<Arc<Pool>> {
    let place = STANDARD.lock().entry(kind).or_default().clone();
    let request = Request {
        max_bytes: 0,
        is_standard: true,
    };
    place
        .get_or_make(|| Pool::create(kind, request, Sharing::Forbidden))
        .cloned()
}

pub fn current(kind: Kind) -> Result<Arc<Pool>> {
    if let Some(pool) = CURRENT.read().get(&kind) {
        return Ok(pool.clone());
    }
    let standard = standard(kind)?;
    Ok(CURRENT.write().entry(kind).or_insert(standard).clone())
}

pub fn set_current(kind: Kind, pool: Arc<Pool>) -> Result {
    pool.check_own()?;
    ensure!(
        pool.kind == kind,
        INVALID_VALUE,
        "the pool's memory is {:?}, not {kind:?}",
        pool.kind
    );
    let earlier = CURRENT.write().insert(kind, pool);
    drop(earlier);
    Ok(())
}

/// They pass their chunks on to `spare`. As on NVIDIA, a free that is still pending keeps its own.
pub struct Pools;

impl Cache for Pools {
    fn give_back(&self, occasion: Occasion) {
        super::sharing::unmap_unused();
        if let Occasion::Shortage(_) = occasion {
            let all: Vec<_> = ALL.lock().iter().filter_map(Weak::upgrade).collect();
            let competing = all.iter().filter(|pool| occasion.takes_all(pool.kind));
            competing.for_each(|pool| pool.trim(0));
        }
    }
}
