//! Room for headers in device memory. Freeing memory would wait for the GPU, so it is reused.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use kernels::texture::Header;

use crate::device::{Device, PerDevice};
use crate::error::Result;
use crate::hip::Memory;
use crate::locks::Mutex;
use crate::memory::Kind;
use crate::memory::reclaim::{self, Cache, Occasion};
use crate::queue::context::Context;
use crate::resources::copy::upload;

/// While there is room, a slot is reused only after this many others. That spares a queued kernel
/// whose texture has been destroyed too early.
const SPARE_SLOTS: usize = 1024;
const SLOTS_IN_BLOCK: usize = 2 * SPARE_SLOTS;
const BLOCK_BYTES: usize = SLOTS_IN_BLOCK * size_of::<Header>();

/// A block, and an address in it.
type Place = (Arc<Memory>, usize);

static VACANT: PerDevice<Mutex<VecDeque<Place>>> = PerDevice::new();

pub struct Slot {
    pub address: usize,
    block: Arc<Memory>,
    device: &'static Device,
}

impl Slot {
    pub fn new(context: &Context, header: &Header) -> Result<Self> {
        let slot = Self::vacant(context.device)?;
        slot.write(context, header)?;
        Ok(slot)
    }

    fn vacant(device: &'static Device) -> Result<Self> {
        let (vacant, kind) = (VACANT.of(device), Kind::on(device));
        let take = |spare: usize| {
            let mut vacant = vacant.lock();
            (vacant.len() > spare).then(|| vacant.pop_front()).flatten()
        };
        let grow = |block: Memory| {
            let (block, mut vacant) = (Arc::new(block), vacant.lock());
            for index in 1..SLOTS_IN_BLOCK {
                vacant.push_front((block.clone(), block.address() + index * size_of::<Header>()));
            }
            (block.clone(), block.address())
        };
        let (block, address) = match take(SPARE_SLOTS) {
            Some(slot) => slot,
            None => reclaim::with_room(kind, || {
                let grown = kind.try_allocate(device.gpu, BLOCK_BYTES).map(grow);
                grown.or_else(|error| take(0).ok_or(error))
            })?,
        };
        Ok(Self {
            address,
            block,
            device,
        })
    }

    pub fn write(&self, context: &Context, header: &Header) -> Result {
        // SAFETY: a header is all words, with nothing between them.
        let bytes: &[u8; size_of::<Header>()] = unsafe { &*std::ptr::from_ref(header).cast() };
        upload(context, &self.block, self.address, bytes)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut vacant = VACANT.of(self.device).lock();
        vacant.push_back((self.block.clone(), self.address));
        if vacant.len().is_multiple_of(SLOTS_IN_BLOCK) && vacant.len() > SLOTS_IN_BLOCK {
            reclaim::note_surplus();
        }
    }
}

/// Only a block with no slot in use can go. The budget is one such block.
pub struct HeaderSlots;

impl Cache for HeaderSlots {
    fn give_back(&self, occasion: Occasion) {
        for (device, vacant) in VACANT
            .each()
            .filter(|(device, _)| occasion.concerns(Kind::on(device)))
        {
            let budget = usize::from(!occasion.takes_all(Kind::on(device)));
            let mut vacant = vacant.lock();
            if vacant.len() < (budget + 1) * SLOTS_IN_BLOCK {
                continue;
            }
            let mut counts = HashMap::new();
            for (block, _) in vacant.iter() {
                counts
                    .entry(block.address())
                    .or_insert_with(|| (block.clone(), 0))
                    .1 += 1;
            }
            let unused = counts.extract_if(|_, (_, count)| *count == SLOTS_IN_BLOCK);
            let going: HashMap<_, _> = unused.skip(budget).collect();
            vacant.retain(|(block, _)| !going.contains_key(&block.address()));
            drop(vacant);
            drop(going);
        }
    }
}
