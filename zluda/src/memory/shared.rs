//! Device memory that one process allocates and others use.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Weak};

use super::allocation::{Allocation, Backing, Origin};
use super::kind::Residence;
use super::location::Location;
use super::mapped;
use super::parcel::{device_at, place_of};
use crate::base::board::{Notice, Offer, Ticket, Topic};
use crate::base::id::Owner;
use crate::base::point::Point;
use crate::device::Device;
use crate::error::Result;
use crate::hip::Memory;
use crate::locks::{Mutex, rank};
use crate::os::{self, PublicPages};

/// What a slot says of memory.
struct Posting {
    bytes: u64,
    /// The GPU's.
    place: u64,
    /// Zero unless it is a pool's.
    pool: u64,
    /// Which block of that pool it lies in, that block's size, and where in it.
    block: [u64; 3],
    /// HIP's, or for host memory the descriptor of its pages.
    handle: [u64; 8],
}

impl Posting {
    /// An allocation has one ticket, however often it is exported.
    fn post(allocation: &Allocation, describe: impl FnOnce() -> Result<Self>) -> Result<Ticket> {
        if let Some(offer) = &*allocation.offer.lock() {
            return Ok(offer.0.ticket);
        }
        // HIP exports through the current GPU.
        allocation.device.gpu.select()?;
        let (offer, it) = (Offer::new(Topic::Allocation, |_| true)?, describe()?);
        let values = [it.bytes, it.place, it.pool]
            .into_iter()
            .chain(it.block)
            .chain(it.handle);
        for (word, value) in offer.0.words().iter().zip(values) {
            word.store(value, SeqCst);
        }
        Ok((allocation.offer.lock().get_or_insert(Box::new(offer)).0).ticket)
    }

    fn read(notice: &Notice, wanted_pool: u64) -> Result<Self> {
        let [bytes, place, pool, id, block_bytes, offset, handle @ ..]: [u64; 14] =
            std::array::from_fn(|index| notice.words()[index].load(SeqCst));
        notice.check_offered()?;
        ensure!(
            pool == wanted_pool,
            INVALID_VALUE,
            "the memory is from another pool than this call is for"
        );
        Ok(Self {
            bytes,
            place,
            pool,
            block: [id, block_bytes, offset],
            handle,
        })
    }
}

pub fn export(allocation: &Allocation) -> Result<Ticket> {
    let Some(memory) = allocation.memory().filter(|_| allocation.is_shareable()) else {
        bail!(
            INVALID_VALUE,
            "{:#x} is not device memory from cuMemAlloc",
            allocation.base
        );
    };
    Posting::post(allocation, || {
        Ok(Posting {
            bytes: allocation.bytes as u64,
            place: place_of(allocation.device),
            pool: 0,
            block: [0; 3],
            handle: memory.export()?,
        })
    })
}

fn block_name(pool: u64) -> String {
    format!("redshim-pool-{pool:016x}")
}

/// A block of host memory for the shareable pool with that key.
pub fn new_host_block(pool: u64, location: Location, bytes: usize) -> Result<Memory> {
    let total = os::available_and_total_memory().map_or(usize::MAX, |(_, total)| total);
    ensure!(
        bytes <= total,
        OUT_OF_MEMORY,
        "the host has only {total} bytes"
    );
    let pages = PublicPages::new(&block_name(pool), bytes);
    pin(
        pages.map_err(|cause| error!(OUT_OF_MEMORY, "cannot make host pages: {cause}"))?,
        location,
        bytes,
    )
}

fn pin(pages: PublicPages, location: Location, bytes: usize) -> Result<Memory> {
    // SAFETY: the pages are for the program, and are kept for as long as they are pinned.
    unsafe { mapped::pin_in_place(location, pages.address(), bytes, pages) }
}

/// For an allocation in the pool with that key. No other block of this process has had `block_id`.
pub fn export_from_pool(
    allocation: &Allocation,
    pool: u64,
    block: &Memory,
    block_id: u64,
) -> Result<Ticket> {
    Posting::post(allocation, || {
        Ok(Posting {
            bytes: allocation.bytes as u64,
            place: place_of(allocation.device),
            pool,
            block: [
                block_id,
                block.bytes() as u64,
                (allocation.base - block.address()) as u64,
            ],
            handle: match block.companion::<PublicPages>() {
                Some(pages) => [pages.descriptor().into(); 8],
                None => block.export()?,
            },
        })
    })
}

/// An allocation in another process's pool.
pub struct PoolPiece(Notice, Posting);

impl PoolPiece {
    pub fn find(ticket: Ticket, pool: u64) -> Result<Self> {
        let notice = Notice::find(Topic::Allocation, ticket)
            .map_err(|cause| error!(INVALID_VALUE, "{}", cause.text()))?;
        Posting::read(&notice, pool).map(|posting| Self(notice, posting))
    }

    pub fn block_id(&self) -> u64 {
        self.1.block[0]
    }

    /// Its offset in the block, and its size.
    pub fn span(&self) -> (usize, usize) {
        (self.1.block[2] as usize, self.1.bytes as usize)
    }

    pub fn map_block(&self, location: Location) -> Result<Memory> {
        let Self(
            notice,
            Posting {
                pool,
                handle,
                block,
                ..
            },
        ) = self;
        let bytes = block[1] as usize;
        if !location.is_host() {
            // SAFETY: HIP made the handle, for memory of that size that has not been freed.
            return unsafe { Memory::imported(location.device()?.gpu, *handle, bytes) };
        }
        let pages = PublicPages::of_process(
            notice.process(),
            handle[0] as u32,
            &block_name(*pool),
            bytes,
        );
        pin(
            pages.map_err(|cause| error!(INVALID_VALUE, "cannot map the pool's pages: {cause}"))?,
            location,
            bytes,
        )
    }
}

struct Imported(Ticket);

impl Backing for Imported {
    fn free(&self, allocation: &Allocation, _: Option<Point>) -> Result {
        bail!(
            INVALID_VALUE,
            "{:#x} is another process's, and needs cuIpcCloseMemHandle",
            allocation.base
        )
    }
}

/// Each with the number of times that it is open. A context's end leaves a dead reference.
type Open = BTreeMap<Ticket, (Weak<Allocation>, usize)>;

static OPEN: Mutex<Open, { rank::SHARED_MEMORY }> = Mutex::new(BTreeMap::new());

pub fn open(
    ticket: Ticket,
    device: &'static Device,
    owner: Owner,
    may_enable_peer: bool,
) -> Result<usize> {
    let notice = Notice::find(Topic::Allocation, ticket)?;
    // These are dropped after the lock, since that can wait for the GPU.
    let (mut fresh, mut earlier) = (None::<Allocation>, Vec::new());
    loop {
        let mut open = OPEN.lock();
        let (known, count) = open.entry(ticket).or_default();
        earlier.push(known.upgrade());
        if let Some(Some(known)) = earlier.last()
            && !known.withdrawn.load(SeqCst)
        {
            ensure!(
                known.owner == Some(owner),
                NOT_SUPPORTED,
                "the handle is open in another context of this process"
            );
            *count += 1;
            return Ok(known.base);
        }
        if let Some(allocation) = fresh.take() {
            let allocation = allocation.publish();
            (*known, *count) = (Arc::downgrade(&allocation), 1);
            return Ok(allocation.base);
        }
        open.remove(&ticket);
        drop(open);
        fresh = Some(import(&notice, device, owner, may_enable_peer)?);
    }
}

fn import(
    notice: &Notice,
    device: &'static Device,
    owner: Owner,
    may_enable_peer: bool,
) -> Result<Allocation> {
    let Posting {
        bytes,
        place,
        handle,
        ..
    } = Posting::read(notice, 0)?;
    let home = device_at(place)?;
    if home.gpu != device.gpu {
        ensure!(
            may_enable_peer,
            INVALID_VALUE,
            "the memory is on another GPU, which needs CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS"
        );
        ensure!(
            device.gpu.can_reach(home.gpu)?,
            PEER_ACCESS_UNSUPPORTED,
            "this GPU cannot reach the one that has the memory"
        );
        device.gpu.reach(home.gpu)?;
    }
    let bytes = bytes as usize;
    // SAFETY: HIP made the handle, for memory of that size that has not been freed.
    let memory = Arc::new(unsafe { Memory::imported(home.gpu, handle, bytes) }?);
    let origin = Origin::Backed(Box::new(Imported(notice.ticket)));
    Ok(Allocation::new(
        home,
        Some(owner),
        memory,
        bytes,
        Residence::Device,
        origin,
    ))
}

/// Undoes one [`open`]. After the last, the memory goes with the caller's reference.
pub fn close(allocation: &Allocation) -> Result {
    let backing = allocation.backing().map(|it| it as &dyn std::any::Any);
    let Some(Imported(ticket)) = backing.and_then(|it| it.downcast_ref()) else {
        bail!(
            INVALID_VALUE,
            "{:#x} did not come from cuIpcOpenMemHandle",
            allocation.base
        );
    };
    let mut open = OPEN.lock();
    if let Some((_, count @ 2..)) = open.get_mut(ticket) {
        *count -= 1;
        return Ok(());
    }
    allocation.withdraw()?;
    open.remove(ticket);
    Ok(())
}
