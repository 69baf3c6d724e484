//! Memory that graphs allocate. A node has its block from its creation on, since its address must
//! be known by then. A launch only changes whether the block counts as allocated.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use cuda_types::CUmemAccessDesc;

use crate::base::point::Point;
use crate::device::{Device, PerDevice};
use crate::error::Result;
use crate::locks::Mutex;
use crate::memory::{Allocation, Backing, Kind, Location, Origin, Residence, spare};
use crate::resources::pool::Gauge;

/// By address. The registry itself keeps a block while it counts as allocated.
type Registry = BTreeMap<usize, (Weak<Block>, Option<Arc<Block>>)>;

static BLOCKS: Mutex<Registry> = Mutex::new(BTreeMap::new());
static GAUGES: PerDevice<Mutex<Gauge>> = PerDevice::new();

pub struct Block {
    pub allocation: Arc<Allocation>,
    /// Whether the graph that allocates it also frees it.
    is_internal: AtomicBool,
    /// By stream.
    last_uses: Mutex<HashMap<u64, Point>>,
}

/// What an allocation node asked for.
pub struct BlockRequest {
    pub device: &'static Device,
    pub bytes: usize,
    pub access: Vec<CUmemAccessDesc>,
}

impl BlockRequest {
    pub fn new(kind: Kind, bytes: usize) -> Result<Self> {
        let Kind::At(Location::Device(ordinal)) = kind else {
            bail!(NOT_SUPPORTED, "a graph can allocate only device memory");
        };
        ensure!(bytes > 0, INVALID_VALUE, "the size is 0");
        Ok(Self {
            device: Device::get(ordinal)?,
            bytes,
            access: Vec::new(),
        })
    }
}

/// The bytes that graphs hold on a device.
pub fn with_gauge<R>(device: &Device, action: impl FnOnce(&mut Gauge) -> R) -> R {
    action(&mut GAUGES.of(device).lock())
}

impl Block {
    pub(super) fn new(&BlockRequest { device, bytes, .. }: &BlockRequest) -> Result<Arc<Self>> {
        let memory = spare::obtain(Kind::on(device), device.gpu, bytes)?;
        let origin = Origin::Backed(Box::new(InGraph));
        let allocation =
            Allocation::new(device, None, memory, bytes, Residence::Device, origin).publish();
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

    pub(super) fn at(address: usize) -> Result<Arc<Self>> {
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

    /// Its memory is not reused before this point.
    fn note_use(&self, point: &Point) {
        let mut uses = self.last_uses.lock();
        uses.retain(|&stream, earlier| stream != point.stream && !earlier.is_reached());
        uses.insert(point.stream, point.clone());
    }

    /// Gives whether it was.
    fn set_allocated(self: &Arc<Self>, allocated: bool) -> bool {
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
            spare::keep(Kind::on(device), memory, last_uses);
        }
    }
}

struct InGraph;

impl Backing for InGraph {
    /// Frees, outside any graph, what a launch has left allocated.
    fn free(&self, allocation: &Allocation, at: Option<Point>) -> Result {
        let block = Block::at(allocation.base)?;
        at.inspect(|point| block.note_use(point));
        ensure!(
            block.set_allocated(false),
            INVALID_VALUE,
            "no launch has left {:#x} allocated",
            allocation.base
        );
        Ok(())
    }
}

/// One graph's part in this.
#[derive(Default)]
pub struct Ledger {
    /// By address: whether the graph allocates the block, and its free node if that came last.
    blocks: HashMap<usize, (bool, Option<u64>)>,
    executable: Weak<()>,
}

/// While it lives, its graph cannot be instantiated again if it has conditional or memory nodes.
pub type Instantiation = Arc<()>;

impl Ledger {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn instantiate(&mut self, must_be_alone: bool) -> Result<Instantiation> {
        ensure!(
            !must_be_alone || self.executable.strong_count() == 0,
            NOT_SUPPORTED,
            "a graph with conditional or memory nodes can have only one executable"
        );
        let instantiation = Arc::new(());
        self.executable = Arc::downgrade(&instantiation);
        Ok(instantiation)
    }

    /// Enters a new node: one that allocates, or with its id one that frees.
    pub fn note(&mut self, block: &Block, freed_by: Option<u64>) {
        let entry = self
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

    /// Whether the block is the graph's own, and that node is the last to touch it.
    pub fn is_left_free_by(&self, block: &Block, node: u64) -> bool {
        self.blocks.get(&block.address()) == Some(&(true, Some(node)))
    }

    /// Whether a node frees the block already, here or in the graph that allocates it.
    pub fn has_free_of(&self, block: &Block) -> bool {
        let here = self.blocks.get(&block.address());
        here.is_some_and(|(_, node)| node.is_some()) || block.is_internal.load(Ordering::Acquire)
    }
}

/// Whether each block that a launch touches is allocated after it.
pub(super) struct Change<'a>(HashMap<usize, (&'a Arc<Block>, bool)>);

impl<'a> Change<'a> {
    /// `nodes` are in their order, each with whether it allocates.
    pub fn of(
        nodes: impl Iterator<Item = (&'a Arc<Block>, bool)>,
        frees_on_launch: bool,
    ) -> Result<Self> {
        let mut change = HashMap::new();
        for (block, allocates) in nodes {
            let address = block.address();
            if change.insert(address, (block, allocates)).is_some() {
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

    /// Even a launch that has failed may have queued work on the blocks.
    pub fn note_use(&self, end: &Point) {
        self.0.values().for_each(|(block, _)| block.note_use(end));
    }

    pub fn apply(self) {
        for (block, allocated) in self.0.into_values() {
            block.set_allocated(allocated);
        }
    }
}
