//! Page-locked host memory, allocated or registered.

use std::sync::Arc;

use cuda_types::*;
use parking_lot::Mutex;

use super::memory::release;
use crate::abi::Out;
use crate::core::capture;
use crate::core::context::Context;
use crate::core::memory::spare::{self, Kind};
use crate::core::memory::{self, Allocation, Found, Origin, Residence};
use crate::error::{Result, known_flags};
use crate::hip::Memory;
use crate::os;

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
    capture::unsafe_call()?;
    if bytes == 0 {
        return address.set(0);
    }
    let memory = spare::obtain(Kind::PINNED, context.device.gpu, bytes)?;
    let origin = Origin::HostAlloc { flags };
    address.set(
        Allocation::new(&context, memory, bytes, Residence::Pinned, origin)
            .publish()
            .base,
    )
}

pub fn free(address: usize) -> Result {
    capture::unsafe_call()?;
    if address == 0 {
        return Ok(());
    }
    let allocation = memory::starting_at(address)?;
    let is_pinned = matches!(allocation.origin, Origin::HostAlloc { .. });
    ensure!(
        is_pinned,
        INVALID_VALUE,
        "{address:#x} did not come from cuMemHostAlloc"
    );
    release(&allocation)?;
    drop(allocation);
    spare::tidy();
    Ok(())
}

pub fn register(address: usize, bytes: usize, flags: u32) -> Result {
    /// Keeps two threads from registering the same bytes.
    static REGISTERING: Mutex<()> = Mutex::new(());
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
    capture::unsafe_call()?;
    let _alone = REGISTERING.lock();
    if let Some(other) = memory::overlapping(address, end, |_| true) {
        let is_registered = matches!(other.origin, Origin::Registered { .. });
        ensure!(
            is_registered,
            INVALID_VALUE,
            "the range overlaps the allocation at {:#x}",
            other.base
        );
        bail!(
            HOST_MEMORY_ALREADY_REGISTERED,
            "the range overlaps the one registered at {:#x}",
            other.base
        );
    }
    ensure!(
        os::is_mapped(address, bytes),
        INVALID_VALUE,
        "not all of {address:#x} to {end:#x} is mapped"
    );
    ensure!(
        !spare::holds(address),
        INVALID_VALUE,
        "the range is pinned memory that has been freed"
    );
    let memory = spare::with_room(|| Memory::registered(context.device.gpu, address, bytes))?;
    let base_on_device = memory.address_on_device()?;
    let origin = Origin::Registered {
        flags: flags & reported,
    };
    let mut allocation =
        Allocation::new(&context, Arc::new(memory), bytes, Residence::Pinned, origin);
    allocation.base_on_device = base_on_device;
    allocation.publish();
    Ok(())
}

pub fn unregister(address: usize) -> Result {
    ensure!(address != 0, INVALID_VALUE, "the address is null");
    ensure!(
        memory::find(address).is_some(),
        HOST_MEMORY_NOT_REGISTERED,
        "{address:#x} is not registered"
    );
    capture::unsafe_call()?;
    let allocation = memory::starting_at(address)?;
    let is_registered = matches!(allocation.origin, Origin::Registered { .. });
    ensure!(
        is_registered,
        INVALID_VALUE,
        "{address:#x} did not come from cuMemHostRegister"
    );
    release(&allocation)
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
