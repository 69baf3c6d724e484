//! Blocks that the program has freed and HIP has not.
//!
//! Workaround *deferred frees*: HIP's frees wait for every stream, which a stream-ordered free must
//! not do. So a block stays here, ready for reuse, until the GPUs are idle. Pinned blocks stay
//! longer, up to a budget, because pinning takes milliseconds.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cuda_types::CUresult;
use parking_lot::{Mutex, RwLock};

use super::{Location, Residence, pool};
use crate::core::stream::Point;
use crate::core::{driver, new_id};
use crate::error::Result;
use crate::hip::{Gpu, Memory};
use crate::os;

const DEFAULT_BUDGET_MIB: usize = 256;
/// Blocks whose last use may still be running are looked at, up to this many.
const PROBES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    At(Location),
    Managed,
}

impl Kind {
    pub const PINNED: Self = Self::At(Location::Host);

    pub fn residence(self) -> Residence {
        match self {
            Self::At(Location::Device(_)) => Residence::Device,
            Self::At(_) => Residence::Pinned,
            Self::Managed => Residence::Managed,
        }
    }

    fn allocate(self, gpu: Gpu, bytes: usize) -> Result<Memory> {
        match self {
            Self::At(Location::Device(ordinal)) => Memory::device(Gpu(ordinal), bytes),
            Self::At(Location::Host) => Memory::pinned(gpu, bytes),
            Self::At(Location::Node(node)) => Memory::pinned_on_node(gpu, bytes, node),
            Self::Managed => Memory::managed(gpu, bytes),
        }
    }
}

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

static STORE: Mutex<Store> = Mutex::new(Store {
    blocks: BTreeMap::new(),
    pinned: BTreeMap::new(),
    pinned_bytes: 0,
    shortage: None,
});
/// The size of each block, by address.
static KEPT: RwLock<BTreeMap<usize, usize>> = RwLock::new(BTreeMap::new());
static HAS_EXCESS: AtomicBool = AtomicBool::new(false);

/// The most pinned memory to keep.
pub fn budget_from_environment() -> Result<usize> {
    let text = std::env::var_os("REDSHIM_PINNED_CACHE_MIB").unwrap_or_default();
    let mebibytes = match text.to_str().map(str::trim) {
        Some("") => Some(DEFAULT_BUDGET_MIB),
        digits => digits.and_then(|digits| digits.parse().ok()),
    };
    let bytes = mebibytes.map(|count: usize| count.saturating_mul(1 << 20));
    bytes.ok_or_else(|| {
        error!(
            INVALID_VALUE,
            "REDSHIM_PINNED_CACHE_MIB is {text:?}, not a whole number"
        )
    })
}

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
        match driver::get() {
            Ok(driver) if !is_short => driver.pinned_budget,
            _ => 0,
        }
    }

    /// Every block that is not pinned, and the oldest pinned ones beyond `budget`.
    fn take_excess(&mut self, budget: usize) -> Vec<Block> {
        HAS_EXCESS.store(false, Ordering::Relaxed);
        let others: Vec<_> = self
            .blocks
            .keys()
            .copied()
            .filter(|key| key.0.residence() != Residence::Pinned)
            .collect();
        let mut excess: Vec<_> = others
            .into_iter()
            .filter_map(|key| self.remove(key))
            .collect();
        while self.pinned_bytes > budget
            && let Some((_, &oldest)) = self.pinned.first_key_value()
        {
            excess.extend(self.remove(oldest));
        }
        excess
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
        None => with_room(|| kind.allocate(gpu, bytes)).map(Arc::new),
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
    HAS_EXCESS.store(true, Ordering::Relaxed);
}

/// Frees what is not worth keeping, if that would not have to wait.
#[inline]
pub fn tidy() {
    if HAS_EXCESS.load(Ordering::Relaxed) && driver::is_idle() {
        let mut store = STORE.lock();
        let budget = store.budget();
        let excess = store.take_excess(budget);
        drop(store);
        drop(excess);
    }
}

/// Frees every block, which waits for the GPUs.
pub fn release_all() -> bool {
    let all = STORE.lock().take_excess(0);
    !all.is_empty()
}

/// Tries `allocate` again, if it lacked memory that pools and this store can give back.
pub fn with_room<T>(allocate: impl Fn() -> Result<T>) -> Result<T> {
    allocate().or_else(|error| {
        if error.code != CUresult::CUDA_ERROR_OUT_OF_MEMORY {
            return Err(error);
        }
        pool::trim_all();
        if release_all() {
            allocate()
        } else {
            Err(error)
        }
    })
}

/// Whether the address is in a kept block. To the program, such memory is unmapped.
pub fn holds(address: usize) -> bool {
    let kept = KEPT.read();
    kept.range(..=address)
        .next_back()
        .is_some_and(|(start, bytes)| address - start < *bytes)
}
