//! Device and managed memory.

use std::sync::Arc;

use cuda_types::CUmemAttach_flags;

use crate::abi::Out;
use crate::core::attributes::PITCH_ALIGNMENT;
use crate::core::context::Context;
use crate::core::memory::{self, Allocation, Origin, Residence};
use crate::error::Result;
use crate::hip::Memory;

fn allocate_in(context: &Context, bytes: usize, residence: Residence) -> Result<usize> {
    ensure!(bytes > 0, INVALID_VALUE, "the size is 0");
    let allocate = if residence == Residence::Managed {
        Memory::managed
    } else {
        Memory::device
    };
    let memory = Arc::new(allocate(context.device.gpu, bytes)?);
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
    release(address, "cuMemAlloc", |origin| origin == Origin::Alloc)
}

/// Frees the allocation that starts at `address`, if it is one that `maker` and its kin make.
#[track_caller]
pub fn release(address: usize, maker: &str, is_from_maker: impl Fn(Origin) -> bool) -> Result {
    if address == 0 {
        return Ok(());
    }
    let Some(found) = memory::find(address) else {
        bail!(INVALID_VALUE, "{address:#x} is not in any live allocation");
    };
    let allocation = found.allocation;
    ensure!(
        is_from_maker(allocation.origin),
        INVALID_VALUE,
        "{address:#x} did not come from {maker}"
    );
    ensure!(
        found.offset == 0,
        INVALID_VALUE,
        "{address:#x} is {} bytes into its allocation",
        found.offset
    );
    if let Some(context) = allocation.owner.and_then(|owner| owner.find()) {
        context.synchronize()?;
    }
    allocation.withdraw()
}

pub fn info(free: Out<usize>, total: Out<usize>) -> Result {
    let bytes = Context::current()?.device.gpu.free_and_total_bytes()?;
    free.set_if_wanted(bytes.0);
    total.set_if_wanted(bytes.1);
    Ok(())
}

pub fn address_range(base: Out<usize>, bytes: Out<usize>, address: usize) -> Result {
    Context::current()?;
    if base.is_null() && bytes.is_null() {
        return Ok(());
    }
    let found = memory::find(address);
    let found =
        found.ok_or_else(|| error!(NOT_FOUND, "{address:#x} is not in any live allocation"))?;
    base.set_if_wanted(address - found.offset);
    bytes.set_if_wanted(found.allocation.bytes);
    Ok(())
}
