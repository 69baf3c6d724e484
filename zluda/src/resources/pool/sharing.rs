//! Pools that other processes import. A pool's handle holds only a key; each exported pointer says
//! how to map the block that it lies in.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::allocator::{Loan, Pool, Sharing};
use crate::base::board::Ticket;
use crate::base::handle::AnyHandle;
use crate::base::point::Point;
use crate::error::Result;
use crate::hip::Memory;
use crate::locks::{Mutex, rank};
use crate::memory::parcel::{Parcel, Subject};
use crate::memory::shared::{self, PoolPiece};
use crate::memory::{Access, Allocation, Backing, Kind, Location, Origin};
use crate::queue::context;

/// What this process has of another's pool.
#[derive(Default)]
struct Mapped {
    /// By their ids in that process.
    blocks: BTreeMap<u64, Arc<Memory>>,
    addresses: BTreeMap<Ticket, usize>,
}

/// By each imported pool's handle.
static MAPPED: Mutex<BTreeMap<usize, Mapped>, { rank::SHARED_MEMORY }> =
    Mutex::new(BTreeMap::new());

impl Sharing {
    pub fn allowed() -> Self {
        Self::Allowed {
            key: RandomState::new().hash_one(()) | 1,
            is_exported: AtomicBool::new(false),
        }
    }
}

fn location_of(pool: &Pool) -> Result<Location> {
    match pool.kind {
        Kind::At(location) => Ok(location),
        Kind::Managed => bail!(INVALID_VALUE, "managed memory cannot be shared"),
    }
}

/// Gives a new descriptor.
pub fn export(pool: &Pool) -> Result<i32> {
    let Sharing::Allowed { key, is_exported } = &pool.sharing else {
        bail!(
            INVALID_VALUE,
            "the pool was imported, or made with no handleTypes"
        );
    };
    let parcel = Parcel {
        subject: Subject::Pool,
        location: location_of(pool)?,
        number: *key,
        pieces: Vec::new(),
    };
    parcel
        .pack()
        .inspect(|_| is_exported.store(true, Ordering::Release))
}

pub fn import(descriptor: i32) -> Result<Arc<Pool>> {
    let parcel = Parcel::unpack(descriptor, Subject::Pool)?;
    Pool::create(
        Kind::At(parcel.location),
        Default::default(),
        Sharing::Imported { key: parcel.number },
    )
}

pub fn export_pointer(allocation: &Allocation) -> Result<Ticket> {
    let loan =
        (allocation.backing()).and_then(|it| (it as &dyn std::any::Any).downcast_ref::<Loan>());
    if let Some(loan) = loan
        && let Sharing::Allowed { key, is_exported } = &loan.pool.sharing
        && is_exported.load(Ordering::Acquire)
        && let Some((block, id)) = loan.pool.change(|state| state.block_at(loan.chunk))
    {
        return shared::export_from_pool(allocation, *key, &block, id);
    }
    bail!(
        INVALID_VALUE,
        "{:#x} is not from a pool that this process has exported",
        allocation.base
    )
}

/// Until it is freed, the same ticket gives the same address of device memory.
pub fn import_pointer(pool: &Arc<Pool>, ticket: Ticket) -> Result<usize> {
    let Sharing::Imported { key } = pool.sharing else {
        bail!(INVALID_VALUE, "the pool was not imported");
    };
    let (piece, location) = (PoolPiece::find(ticket, key)?, location_of(pool)?);
    let (device, mut fresh) = (location.device()?, None);
    loop {
        let mut all = MAPPED.lock();
        let mapped = all.entry(pool.handle.bits()).or_default();
        if let Some(&address) = mapped.addresses.get(&ticket) {
            ensure!(
                !location.is_host(),
                ALREADY_MAPPED,
                "the pointer has been imported already"
            );
            return Ok(address);
        }
        let Some(block) = mapped
            .blocks
            .get(&piece.block_id())
            .or(fresh.as_ref())
            .cloned()
        else {
            drop(all);
            unmap_unused();
            fresh = Some(Arc::new(piece.map_block(location)?));
            continue;
        };
        mapped.blocks.insert(piece.block_id(), block.clone());
        let (offset, bytes) = piece.span();
        let (address, pool) = (block.address() + offset, pool.clone());
        let residence = pool.kind.residence();
        let origin = Origin::Backed(Box::new(Borrowed {
            pool,
            ticket,
            _block: block,
        }));
        mapped.addresses.insert(ticket, address);
        return Ok(
            Allocation::unowned(device, address, bytes, residence, origin).publish_address(),
        );
    }
}

/// Unmapping waits for every stream, so blocks stay until none has work.
pub fn unmap_unused() {
    if MAPPED.lock().is_empty() || !context::all_are_idle() {
        return;
    }
    let (mut unused, mut all) = (Vec::new(), MAPPED.lock());
    for mapped in all.values_mut() {
        unused.extend(
            mapped
                .blocks
                .extract_if(.., |_, block| Arc::strong_count(block) == 1),
        );
    }
    all.retain(|_, mapped| !mapped.blocks.is_empty());
    drop(all);
}

struct Borrowed {
    pool: Arc<Pool>,
    ticket: Ticket,
    _block: Arc<Memory>,
}

impl Backing for Borrowed {
    fn free(&self, allocation: &Allocation, _: Option<Point>) -> Result {
        allocation.withdraw()?;
        if let Some(mapped) = MAPPED.lock().get_mut(&self.pool.handle.bits()) {
            mapped.addresses.remove(&self.ticket);
        }
        crate::memory::reclaim::note_surplus();
        Ok(())
    }

    fn access(&self, location: Location) -> Access {
        self.pool.access(location)
    }

    fn pool(&self) -> AnyHandle {
        self.pool.handle.cast()
    }
}
