//! Memory that graphs allocate. A node has its block from its creation on, since its address must
//! be known by then. A launch only changes whether the block counts as allocated.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use cuda_types::{CUdevice, CUmemAccessDesc};
use parking_lot::Mutex;

use super::plan::Step;
use super::{Dependency, Graph, Node, Operation, State};
use crate::core::device::Device;
use crate::core::handle::Handle;
use crate::core::memory::pool::Gauge;
use crate::core::memory::spare::{self, Kind};
use crate::core::memory::{Allocation, Location, Origin, Residence};
use crate::core::stream::Point;
use crate::error::Result;

/// How many earlier nodes a new allocation looks through for a block that one has freed.
const SEARCH_NODES: usize = 256;

/// By address. The registry itself keeps a block while it counts as allocated.
type Registry = BTreeMap<usize, (Weak<Block>, Option<Arc<Block>>)>;

static BLOCKS: Mutex<Registry> = Mutex::new(BTreeMap::new());
static GAUGES: Mutex<BTreeMap<CUdevice, Gauge>> = Mutex::new(BTreeMap::new());

pub struct Block {
    pub allocation: Arc<Allocation>,
    /// Whether the graph that allocates it also frees it.
    is_internal: AtomicBool,
    /// By stream.
    last_uses: Mutex<HashMap<u64, Point>>,
}

/// What an allocation node asked for.
pub struct Wish {
    pub device: &'static Device,
    pub bytes: usize,
    pub access: Vec<CUmemAccessDesc>,
}

/// The bytes that graphs hold on a device.
pub fn with_gauge<R>(device: &Device, action: impl FnOnce(&mut Gauge) -> R) -> R {
    action(GAUGES.lock().entry(device.ordinal()).or_default())
}

impl Block {
    fn new(&Wish { device, bytes, .. }: &Wish) -> Result<Arc<Self>> {
        let memory = spare::obtain(
            Kind::At(Location::Device(device.ordinal())),
            device.gpu,
            bytes,
        )?;
        let allocation =
            Allocation::on_device(device, memory, bytes, Residence::Device, Origin::Graph)
                .publish();
        with_gauge(device, |gauge| gauge.set(gauge.now + bytes));
        let block = Arc::new(Self {
            allocation,
            is_internal: false.into(),
            last_uses: Mutex::default(),
        });
        BLOCKS
            .lock()
            .insert(block.address(), (Arc::downgrade(&block), None));
        Ok(block)
    }

    pub fn address(&self) -> usize {
        self.allocation.base
    }

    fn at(address: usize) -> Result<Arc<Self>> {
        let block = BLOCKS
            .lock()
            .get(&address)
            .and_then(|(block, _)| block.upgrade());
        block.ok_or_else(|| {
            error!(
                INVALID_VALUE,
                "{address:#x} is not where a graph's allocation starts"
            )
        })
    }

    fn is_allocated(&self) -> bool {
        BLOCKS
            .lock()
            .get(&self.address())
            .is_some_and(|(_, kept)| kept.is_some())
    }

    /// Gives whether it was.
    fn set_allocated(self: &Arc<Self>, allocated: bool, last_use: Option<&Point>) -> bool {
        if let Some(point) = last_use {
            let mut uses = self.last_uses.lock();
            uses.retain(|&stream, earlier| stream != point.stream && !earlier.is_reached());
            uses.insert(point.stream, point.clone());
        }
        let mut blocks = BLOCKS.lock();
        let entry = blocks.get_mut(&self.address());
        entry.is_some_and(|(_, kept)| {
            std::mem::replace(kept, allocated.then(|| self.clone())).is_some()
        })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let Allocation { device, bytes, .. } = *self.allocation;
        BLOCKS.lock().remove(&self.address());
        with_gauge(device, |gauge| gauge.now -= bytes);
        if let (Ok(()), Some(memory)) = (self.allocation.withdraw(), self.allocation.memory()) {
            let last_uses = self
                .last_uses
                .get_mut()
                .drain()
                .map(|(_, point)| point)
                .collect();
            spare::keep(
                Kind::At(Location::Device(device.ordinal())),
                memory,
                last_uses,
            );
        }
    }
}

/// Frees, outside any graph, what a launch has left allocated.
pub fn free(address: usize, point: Option<&Point>) -> Result {
    let was_allocated = Block::at(address)?.set_allocated(false, point);
    ensure!(
        was_allocated,
        INVALID_VALUE,
        "no launch has left {address:#x} allocated"
    );
    Ok(())
}

/// One graph's part in this.
#[derive(Default)]
pub struct Ledger {
    /// By address: whether the graph allocates the block, and its free node if that came last.
    blocks: HashMap<usize, (bool, Option<u64>)>,
    executable: Weak<()>,
}

/// While it lives, its graph cannot be instantiated again if it has memory nodes.
pub type Claim = Arc<()>;

impl Ledger {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn claim(&mut self) -> Result<Claim> {
        let is_free = self.is_empty() || self.executable.strong_count() == 0;
        ensure!(
            is_free,
            NOT_SUPPORTED,
            "a graph that allocates or frees memory can have only one executable"
        );
        let claim = Arc::new(());
        self.executable = Arc::downgrade(&claim);
        Ok(claim)
    }
}

/// Enters a new node in its graph's ledger.
pub(super) fn note(state: &mut State, id: u64) {
    let (block, freed_by) = match &state.nodes[&id].operation {
        Operation::Allocate(block, _) => (block, None),
        Operation::Free(block) => (block, Some(id)),
        _ => return,
    };
    let entry = state
        .memory
        .blocks
        .entry(block.address())
        .or_insert((freed_by.is_none(), None));
    entry.1 = freed_by;
    if entry.0 {
        block
            .is_internal
            .store(freed_by.is_some(), Ordering::Release);
    }
}

/// A block of the graph's own that is freed before every node that follows `dependencies`.
fn reusable(state: &State, dependencies: &[u64], wish: &Wish) -> Option<Arc<Block>> {
    let (mut waiting, mut seen) = (VecDeque::from(dependencies.to_vec()), HashSet::new());
    while let Some(id) = waiting.pop_front().filter(|_| seen.len() < SEARCH_NODES) {
        let entry = &state.nodes[&id];
        if let Operation::Free(block) = &entry.operation
            && state.memory.blocks[&block.address()] == (true, Some(id))
            && std::ptr::eq(block.allocation.device, wish.device)
            && block.allocation.bytes >= wish.bytes
        {
            return Some(block.clone());
        }
        waiting.extend(
            entry
                .before
                .iter()
                .take(SEARCH_NODES)
                .filter(|id| seen.insert(**id)),
        );
    }
    None
}

impl Graph {
    /// Gives the node and the address.
    pub fn add_allocation(
        self: &Arc<Self>,
        wish: Wish,
        dependencies: &[Dependency],
    ) -> Result<(Handle<Node>, usize)> {
        self.check_outermost()?;
        let mut address = 0;
        let node = self.add_with(dependencies, |state, ids| {
            let block = reusable(state, ids, &wish).map_or_else(|| Block::new(&wish), Ok)?;
            address = block.address();
            Ok(Operation::Allocate(block, Arc::new(wish)))
        })?;
        Ok((node, address))
    }

    pub fn add_free(
        self: &Arc<Self>,
        address: usize,
        dependencies: &[Dependency],
    ) -> Result<Handle<Node>> {
        self.check_outermost()?;
        let block = Block::at(address)?;
        self.add_with(dependencies, |state, _| {
            let freed_here = state
                .memory
                .blocks
                .get(&address)
                .is_some_and(|(_, node)| node.is_some());
            let is_freed = freed_here || block.is_internal.load(Ordering::Acquire);
            ensure!(
                !is_freed,
                INVALID_VALUE,
                "a node frees {address:#x} already"
            );
            Ok(Operation::Free(block))
        })
    }

    fn check_outermost(&self) -> Result {
        ensure!(
            self.depth == 0,
            NOT_SUPPORTED,
            "a child graph cannot allocate or free memory"
        );
        Ok(())
    }
}

/// Whether each block that a launch touches is allocated after it.
pub(super) struct Change(HashMap<usize, (Arc<Block>, bool)>);

impl Change {
    pub fn of(steps: &[Step], frees_on_launch: bool) -> Result<Self> {
        let mut change = HashMap::new();
        for step in steps {
            let (block, allocates) = match &step.operation {
                Operation::Allocate(block, _) => (block, true),
                Operation::Free(block) => (block, false),
                _ => continue,
            };
            let address = block.address();
            if change.insert(address, (block.clone(), allocates)).is_some() {
                continue;
            }
            match (allocates, block.is_allocated()) {
                (true, true) if !frees_on_launch => {
                    bail!(INVALID_VALUE, "the last launch left {address:#x} allocated")
                }
                (false, false) => bail!(
                    INVALID_VALUE,
                    "the graph frees {address:#x}, which is not allocated"
                ),
                _ => {}
            }
        }
        Ok(Self(change))
    }

    pub fn apply(self, end: &Point) {
        for (block, allocated) in self.0.into_values() {
            block.set_allocated(allocated, Some(end));
        }
    }
}
