//! The allocations that a context owns: device, managed and pinned memory.

use std::sync::Arc;

use super::housekeeping;
use crate::error::Result;
use crate::memory::{self, Allocation, Kind, Origin, Residence, spare};
use crate::queue::context::{self, Context};
use crate::queue::stream::Stream;

pub fn allocate(context: &Context, kind: Kind, bytes: usize) -> Result<usize> {
    let memory = Arc::new(kind.allocate(context.device.gpu, bytes)?);
    let (device, owner) = (context.device, Some(context.owner()));
    let allocation = Allocation::new(
        device,
        owner,
        memory,
        bytes,
        kind.residence(),
        Origin::Alloc,
    );
    Ok(allocation.publish_address())
}

pub fn allocate_pinned(context: &Context, bytes: usize, flags: u32) -> Result<usize> {
    let memory = spare::obtain(Kind::PINNED, context.device.gpu, bytes)?;
    let (device, owner, origin) = (
        context.device,
        Some(context.owner()),
        Origin::HostAlloc { flags },
    );
    let allocation = Allocation::new(device, owner, memory, bytes, Residence::Pinned, origin);
    Ok(allocation.publish_address())
}

/// Waits for its context's work, as CUDA's frees do, and takes the allocation out of the map.
pub fn release(allocation: &Allocation) -> Result {
    let owns = |context: &Arc<Context>| Some(context.owner()) == allocation.owner;
    let owner = allocation.owner.and_then(Context::owning);
    owner.map_or(Ok(()), |context| context.synchronize())?;
    let (Origin::HostAlloc { .. }, Some(memory)) = (&allocation.origin, allocation.memory()) else {
        return allocation.withdraw();
    };
    // Every context can use pinned memory, and HIP will not be asked to wait for them.
    for other in context::all().iter().filter(|context| !owns(context)) {
        let waited = other.wait_for_work();
        if !other.device.gpu.fault().has_happened() {
            waited?;
        }
    }
    allocation.withdraw()?;
    spare::keep(Kind::PINNED, memory, Vec::new());
    Ok(())
}

/// `cuMemFree`.
pub fn free(address: usize) -> Result {
    let allocation = memory::starting_at(address)?;
    match &allocation.origin {
        Origin::Alloc => release(&allocation),
        Origin::Backed(backing) => backing.free(&allocation, None),
        _ => bail!(INVALID_VALUE, "{address:#x} did not come from cuMemAlloc"),
    }
}

/// `cuMemFreeHost`.
pub fn free_pinned(address: usize) -> Result {
    let allocation = memory::starting_at(address)?;
    let is_pinned = matches!(allocation.origin, Origin::HostAlloc { .. });
    ensure!(
        is_pinned,
        INVALID_VALUE,
        "{address:#x} did not come from cuMemHostAlloc"
    );
    release(&allocation)?;
    drop(allocation);
    housekeeping::tidy();
    Ok(())
}

/// `cuMemFreeAsync`.
pub fn free_in_order(address: usize, stream: &Stream) -> Result {
    let allocation = memory::starting_at(address)?;
    match (&allocation.origin, allocation.memory()) {
        (Origin::Backed(backing), _) => backing.free(&allocation, Some(stream.point_of_free()?)),
        (Origin::Alloc, Some(memory)) => {
            let is_managed = allocation.residence == Residence::Managed;
            ensure!(
                !is_managed,
                NOT_SUPPORTED,
                "memory from cuMemAllocManaged needs cuMemFree"
            );
            let last_uses = vec![stream.point()?];
            allocation.withdraw()?;
            spare::keep(Kind::on(allocation.device), memory, last_uses);
            Ok(())
        }
        _ => bail!(
            INVALID_VALUE,
            "{address:#x} came neither from a pool nor from cuMemAlloc"
        ),
    }
}
