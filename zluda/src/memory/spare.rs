//! Blocks that the program has freed and HIP has not.
//!
//! Workaround *deferred frees*: HIP's frees wait for every stream, which a stream-ordered free must
//! not do. So a block stays here, ready for reuse, until the GPUs are idle. Pinned blocks stay
//! longer, up to a budget, because pinning takes milliseconds.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::kind::{Kind, Residence};
use super::reclaim::{self, Cache, Occasion};
use crate::base::id::new_id;
use crate::base::point::Point;
use crate::base::settings;
use crate::error::Result;
use crate::hip::{Gpu, Memory};
use crate::locks::{Mutex, RwLock, rank};
use crate::os;

/// Blocks whose last use may still be running are looked at, up to this many.
const PROBES: usize = 8;

struct Block {
    memory: Arc<Memory>,
    last_uses: Vec<Point>,
}

type Key = (Kind, usize, u64);

struct Store {
    /// By kind, size and age.
    blocks: BTreeMap<Key, Block>,
    /// The pinned ones, by age.
    pinned: BTreeMap<u64, Key>,
    pinned_bytes: usize,
    /// When the host was last asked whether it is short of memory, and its answer.
    shortage: Option<(Instant, bool)>,
}

static STORE: Mutex<Store, { rank::SPARE_MEMORY }> = Mutex::new(Store {
    blocks: BTreeMap::new(),
    pinned: BTreeMap::new(),
    pinned_bytes: 0,
    shortage: None,
});
/// The size of each block, by address.
static KEPT: RwLock<BTreeMap<usize, usize>> = RwLock::new(BTreeMap::new());

impl Store {
    fn remove(&mut self, key: Key) -> Option<Block> {
        if self.pinned.remove(&key.2).is_some() {
            self.pinned_bytes -= key.1;
        }
        let block = self.blocks.remove(&key)?;
        KEPT.write().remove(&block.memory.address());
        Some(block)
    }

    fn budget(&mut self) -> usize {
        const FRESH: Duration = Duration::from_millis(100);
        let known = self.shortage.filter(|(asked, _)| asked.elapsed() < FRESH);
        let (_, is_short) = *self.shortage.insert(known.unwrap_or_else(|| {
            let memory = os::available_and_total_memory();
            (
                Instant::now(),
                memory.is_some_and(|(available, total)| available < total / 16),
            )
        }));
        match settings::get() {
            Ok(settings) if !is_short => settings.pinned_budget,
            _ => 0,
        }
    }

    fn take_for(&mut self, occasion: Occasion) -> Vec<Block> {
        let has_budget = |kind: Kind| kind.residence() == Residence::Pinned;
        let goes =
            |kind| occasion.takes_all(kind) || (occasion.concerns(kind) && !has_budget(kind));
        let keys: Vec<_> = (self.blocks.keys().copied().filter(|key| goes(key.0))).collect();
        let mut taken: Vec<_> = keys
            .into_iter()
            .filter_map(|key| self.remove(key))
            .collect();
        while occasion.concerns(Kind::PINNED)
            && self.pinned_bytes > self.budget()
            && let Some((_, &oldest)) = self.pinned.first_key_value()
        {
            taken.extend(self.remove(oldest));
        }
        taken
    }
}

pub struct Spare;

impl Cache for Spare {
    fn give_back(&self, occasion: Occasion) {
        let blocks = STORE.lock().take_for(occasion);
        drop(blocks);
    }
}

/// A block of at least `bytes`, with no work pending on it.
pub fn obtain(kind: Kind, gpu: Gpu, bytes: usize) -> Result<Arc<Memory>> {
    Memory::check_size(bytes)?;
    let reused = {
        let mut store = STORE.lock();
        let fitting = store
            .blocks
            .range((kind, bytes, 0)..(kind, bytes + bytes / 4, u64::MAX));
        let mut unused = fitting
            .take(PROBES)
            .filter(|(_, block)| block.last_uses.iter().all(Point::is_reached));
        let key = unused.next().map(|(key, _)| *key);
        key.and_then(|key| store.remove(key))
    };
    match reused {
        Some(block) => Ok(block.memory),
        None => kind.allocate(gpu, bytes).map(Arc::new),
    }
}

/// Takes a block back. It is not reused until those points are passed.
pub fn keep(kind: Kind, memory: Arc<Memory>, last_uses: Vec<Point>) {
    let key = (kind, memory.bytes(), new_id());
    let mut store = STORE.lock();
    KEPT.write().insert(memory.address(), memory.bytes());
    store.blocks.insert(key, Block { memory, last_uses });
    if kind.residence() == Residence::Pinned {
        store.pinned.insert(key.2, key);
        store.pinned_bytes += key.1;
        if store.pinned_bytes <= store.budget() {
            return;
        }
    }
    reclaim::note_surplus();
}

/// Whether the address is in a kept block. To the program, such memory is unmapped.
pub fn holds(address: usize) -> bool {
    let kept = KEPT.read();
    kept.range(..=address)
        .next_back()
        .is_some_and(|(start, bytes)| address - start < *bytes)
}
