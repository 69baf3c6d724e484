//! Room for headers in device memory. Freeing memory would wait for the GPU, so it is reused.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use kernels::texture::Header;
use parking_lot::Mutex;

use crate::core::context::Context;
use crate::core::copy::{Extent, Linear, Route, Side};
use crate::core::memory::Residence;
use crate::core::memory::spare::with_room;
use crate::core::stream::Stream;
use crate::error::Result;
use crate::hip::Memory;

/// A slot is reused only after this many others, which spares a queued kernel whose texture has
/// been destroyed too early.
const SPARE_SLOTS: usize = 1024;

#[derive(Default)]
struct Pool {
    blocks: Vec<Memory>,
    vacant: VecDeque<usize>,
}

/// By device.
static POOLS: Mutex<BTreeMap<i32, Pool>> = Mutex::new(BTreeMap::new());

pub struct Slot {
    pub address: usize,
    device: i32,
}

impl Slot {
    pub fn new(context: &Arc<Context>, header: &Header) -> Result<Self> {
        let slot = Self::vacant(context)?;
        write(context, slot.address, header)?;
        Ok(slot)
    }

    fn vacant(context: &Context) -> Result<Self> {
        let (device, mut pools) = (context.device.ordinal(), POOLS.lock());
        let pool = pools.entry(device).or_default();
        if pool.vacant.len() <= SPARE_SLOTS {
            let count = 2 * SPARE_SLOTS;
            let block =
                with_room(|| Memory::device(context.device.gpu, count * size_of::<Header>()))?;
            for index in 0..count {
                pool.vacant
                    .push_front(block.address() + index * size_of::<Header>());
            }
            pool.blocks.push(block);
        }
        let address = pool.vacant.pop_front().unwrap_or_default();
        Ok(Self { address, device })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut pools = POOLS.lock();
        pools
            .entry(self.device)
            .or_default()
            .vacant
            .push_back(self.address);
    }
}

/// Puts a value in device memory of the driver's own, without waiting for the program's streams.
pub fn write<T>(context: &Arc<Context>, address: usize, value: &T) -> Result {
    let extent = Extent::line(size_of::<T>());
    // SAFETY: both hold a `T`, and a copy has read pageable memory by the time it returns.
    let [dst, src] = unsafe {
        [
            Linear::temporary(address, Residence::Device, extent),
            Linear::temporary(
                std::ptr::from_ref(value) as usize,
                Residence::Pageable,
                extent,
            ),
        ]
    };
    let device = context.device;
    Stream::run_apart(context, |queue| {
        Route { device, queue }.copy(&Side::Linear(dst), &Side::Linear(src), extent)
    })
}
