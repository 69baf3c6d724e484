//! Page-locked host memory, allocated or registered.

use cuda_types::*;

use super::arguments::Out;
use crate::error::{Result, known_flags};
use crate::memory::{self, Found, Origin, Residence, registered};
use crate::queue::capture;
use crate::queue::context::Context;
use crate::resources::linear;

pub fn allocate(address: Out<usize>, bytes: usize) -> Result {
    allocate_with(address, bytes, 0)
}

/// The memory is always portable, mapped and cached, which serves every combination of flags.
pub fn allocate_with(address: Out<usize>, bytes: usize, flags: u32) -> Result {
    let (context, address) = (Context::current()?, address.required()?);
    known_flags(
        flags,
        CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED,
    )?;
    capture::forbid_by_mode()?;
    if bytes == 0 {
        return address.set(0);
    }
    address.set(linear::allocate_pinned(&context, bytes, flags)?)
}

pub fn free(address: usize) -> Result {
    capture::forbid_by_mode()?;
    if address == 0 {
        return Ok(());
    }
    linear::free_pinned(address)
}

pub unsafe fn register(address: usize, bytes: usize, flags: u32) -> Result {
    let context = Context::current()?;
    let reported = CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP;
    known_flags(
        flags,
        reported | CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY,
    )?;
    let end = address
        .checked_add(bytes)
        .filter(|_| address != 0 && bytes != 0);
    let Some(end) = end else {
        bail!(
            INVALID_VALUE,
            "{bytes} bytes at {address:#x} are no range of memory"
        );
    };
    capture::forbid_by_mode()?;
    // SAFETY: the caller's promise.
    unsafe {
        registered::register(
            context.device,
            context.owner(),
            address..end,
            flags & reported,
        )
    }
}

pub fn unregister(address: usize) -> Result {
    ensure!(address != 0, INVALID_VALUE, "the address is null");
    ensure!(
        memory::find(address).is_some(),
        HOST_MEMORY_NOT_REGISTERED,
        "{address:#x} is not registered"
    );
    capture::forbid_by_mode()?;
    let allocation = memory::starting_at(address)?;
    let is_registered = matches!(allocation.origin, Origin::Registered { .. });
    ensure!(
        is_registered,
        INVALID_VALUE,
        "{address:#x} did not come from cuMemHostRegister"
    );
    linear::release(&allocation)
}

/// The pinned memory at an address, and the flags that it was made with.
#[track_caller]
fn find_pinned(address: usize) -> Result<(Found, u32)> {
    if let Some(found) = memory::find(address)
        && let Origin::HostAlloc { flags } | Origin::Registered { flags } = found.allocation.origin
    {
        return Ok((found, flags));
    }
    bail!(
        INVALID_VALUE,
        "{address:#x} is not from cuMemHostAlloc or cuMemHostRegister"
    )
}

pub fn flags(flags: Out<u32>, address: usize) -> Result {
    Context::current()?;
    let flags = flags.required()?;
    let is_managed =
        memory::find(address).is_some_and(|found| found.allocation.residence == Residence::Managed);
    let given = if is_managed {
        0
    } else {
        find_pinned(address)?.1
    };
    flags.set(given | CU_MEMHOSTALLOC_DEVICEMAP)
}

pub fn device_pointer(on_device: Out<usize>, address: usize, flags: u32) -> Result {
    Context::current()?;
    known_flags(flags, 0u32)?;
    on_device
        .required()?
        .set(find_pinned(address)?.0.device_address())
}
