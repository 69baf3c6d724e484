//! Device and managed memory.

use cuda_types::CUmemAttach_flags;

use super::arguments::Out;
use crate::device::attributes::PITCH_ALIGNMENT;
use crate::error::Result;
use crate::memory::reclaim::Occasion;
use crate::memory::{self, Access, Allocation, Kind, Residence};
use crate::queue::capture;
use crate::queue::context::Context;
use crate::resources::{housekeeping, linear};

fn allocate_in(context: &Context, bytes: usize, kind: Kind) -> Result<usize> {
    capture::forbid_by_mode()?;
    ensure!(bytes > 0, INVALID_VALUE, "the size is 0");
    linear::allocate(context, kind, bytes)
}

pub fn allocate(address: Out<usize>, bytes: usize) -> Result {
    let context = Context::current()?;
    address
        .required()?
        .set(allocate_in(&context, bytes, Kind::on(context.device))?)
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
    address.set(allocate_in(&context, bytes, Kind::on(context.device))?)?;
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
    address.set(allocate_in(&context, bytes, Kind::Managed)?)
}

pub fn free(address: usize) -> Result {
    capture::forbid_by_mode()?;
    if address == 0 {
        return Ok(());
    }
    linear::free(address)
}

pub fn info(free: Out<usize>, total: Out<usize>) -> Result {
    let context = Context::current()?;
    housekeeping::if_idle(Occasion::Inspection);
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
