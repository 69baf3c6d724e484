//! Device and managed memory.

use std::sync::Arc;

use cuda_types::CUmemAttach_flags;

use crate::abi::Out;
use crate::core::attributes::PITCH_ALIGNMENT;
use crate::core::context::Context;
use crate::core::memory::spare::{self, Kind};
use crate::core::memory::{self, Access, Allocation, Origin, Residence};
use crate::core::{capture, driver, graph};
use crate::error::Result;
use crate::hip::Memory;

fn allocate_in(context: &Context, bytes: usize, residence: Residence) -> Result<usize> {
    capture::unsafe_call()?;
    ensure!(bytes > 0, INVALID_VALUE, "the size is 0");
    let allocate = if residence == Residence::Managed {
        Memory::managed
    } else {
        Memory::device
    };
    let memory = Arc::new(spare::with_room(|| allocate(context.device.gpu, bytes))?);
    Ok(
        Allocation::new(context, memory, bytes, residence, Origin::Alloc)
            .publish()
            .base,
    )
}

pub fn allocate(address: Out<usize>, bytes: usize) -> Result {
    let context = Context::current()?;
    address
        .required()?
        .set(allocate_in(&context, bytes, Residence::Device)?)
}

pub fn allocate_pitched(
    address: Out<usize>,
    pitch: Out<usize>,
    width: usize,
    height: usize,
    element_bytes: u32,
) -> Result {
    let context = Context::current()?;
    let (address, pitch_out) = (address.required()?, pitch.required()?);
    ensure!(
        matches!(element_bytes, 4 | 8 | 16),
        INVALID_VALUE,
        "an element has 4, 8 or 16 bytes, not {element_bytes}"
    );
    let pitch = width.checked_next_multiple_of(PITCH_ALIGNMENT);
    let Some((pitch, bytes)) = pitch.and_then(|pitch| Some((pitch, pitch.checked_mul(height)?)))
    else {
        bail!(
            INVALID_VALUE,
            "{width} x {height} bytes overflow the address space"
        );
    };
    address.set(allocate_in(&context, bytes, Residence::Device)?)?;
    pitch_out.set(pitch)
}

pub fn allocate_managed(address: Out<usize>, bytes: usize, flags: CUmemAttach_flags) -> Result {
    let (context, address) = (Context::current()?, address.required()?);
    ensure!(
        matches!(
            flags,
            CUmemAttach_flags::CU_MEM_ATTACH_GLOBAL | CUmemAttach_flags::CU_MEM_ATTACH_HOST
        ),
        INVALID_VALUE,
        "the flags must be CU_MEM_ATTACH_GLOBAL or CU_MEM_ATTACH_HOST, not {:#x}",
        flags.0
    );
    address.set(allocate_in(&context, bytes, Residence::Managed)?)
}

pub fn free(address: usize) -> Result {
    capture::unsafe_call()?;
    if address == 0 {
        return Ok(());
    }
    let allocation = memory::starting_at(address)?;
    match &allocation.origin {
        Origin::Alloc => release(&allocation),
        Origin::Pool(loan) => loan.end(&allocation, None),
        Origin::Graph => graph::memory::free(address, None),
        _ => bail!(INVALID_VALUE, "{address:#x} did not come from cuMemAlloc"),
    }
}

/// Waits for all work, as CUDA's frees do, and takes the allocation out of the map.
pub fn release(allocation: &Allocation) -> Result {
    if let Some(context) = allocation.owner.and_then(|owner| owner.find()) {
        context.synchronize()?;
    }
    if let (Origin::HostAlloc { .. }, Some(memory)) = (&allocation.origin, allocation.memory()) {
        // Every context can use pinned memory, and HIP will not be asked to wait for them.
        let mut others = driver::contexts()
            .into_iter()
            .filter(|context| context.as_owner() != allocation.owner);
        others.try_for_each(|context| context.streams.wait_for_all())?;
        allocation.withdraw()?;
        spare::keep(Kind::PINNED, memory, Vec::new());
        return Ok(());
    }
    allocation.withdraw()
}

pub fn info(free: Out<usize>, total: Out<usize>) -> Result {
    let context = Context::current()?;
    spare::tidy();
    let bytes = context.device.gpu.free_and_total_bytes()?;
    free.set_if_wanted(bytes.0);
    total.set_if_wanted(bytes.1);
    Ok(())
}

pub fn address_range(base: Out<usize>, bytes: Out<usize>, address: usize) -> Result {
    let context = Context::current()?;
    if base.is_null() && bytes.is_null() {
        return Ok(());
    }
    // The device does not know a host pool's memory until it has been given access.
    let is_known = |allocation: &Allocation| {
        allocation.residence != Residence::Pinned
            || allocation.access_of(context.device) != Access::None
    };
    let found = memory::find(address).filter(|found| is_known(&found.allocation));
    let found =
        found.ok_or_else(|| error!(NOT_FOUND, "{address:#x} is not in any live allocation"))?;
    base.set_if_wanted(address - found.offset);
    bytes.set_if_wanted(found.allocation.bytes);
    Ok(())
}
