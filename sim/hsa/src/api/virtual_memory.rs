//! Virtual memory management.

use super::{Address, Array, Out, Status, call};
use crate::abi::*;
use crate::memory::span;
use crate::status::{INVALID_ARGUMENT, require};
use crate::topology::{Agent, Pool};
use sim_rdna::Access;
use std::fs::File;
use std::mem::ManuallyDrop;
use std::os::fd::{FromRawFd, IntoRawFd, RawFd};

/// With this flag a reservation is ordinary memory of the host. HIP 7 makes managed memory so.
const NO_REGISTER: u64 = 1;

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_address_reserve(
    address: Out<Address>,
    size: u64,
    hint: Address,
    flags: u64,
) -> Status {
    hsa_amd_vmem_address_reserve_align(address, size, hint, 0, flags)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_address_reserve_align(
    address: Out<Address>,
    size: u64,
    hint: Address,
    alignment: u64,
    flags: u64,
) -> Status {
    let is_host_memory = flags & NO_REGISTER != 0;
    call(|runtime| {
        address.set_with(|| {
            runtime
                .memory
                .reserve(hint, size, alignment, is_host_memory)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_retain_alloc_handle(handle: Out<u64>, address: Address) -> Status {
    call(|runtime| handle.set_with(|| runtime.memory.retain_physical(address)))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_address_free(address: Address, size: u64) -> Status {
    call(|runtime| runtime.memory.free_reservation(span(address, size)?))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_handle_create(
    pool: hsa_amd_memory_pool_t,
    size: u64,
    _type: u32,
    _flags: u64,
    handle: Out<u64>,
) -> Status {
    call(|runtime| {
        handle.set_with(|| {
            runtime
                .memory
                .create_physical(Pool::find(runtime, pool)?, size)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_handle_release(handle: u64) -> Status {
    call(|runtime| runtime.memory.release_physical(handle))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_map(
    address: Address,
    size: u64,
    offset: u64,
    handle: u64,
    _flags: u64,
) -> Status {
    call(|runtime| runtime.memory.map(span(address, size)?, handle, offset))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_unmap(address: Address, size: u64) -> Status {
    call(|runtime| runtime.memory.unmap(span(address, size)?))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_set_access(
    address: Address,
    size: u64,
    descriptions: Array<hsa_amd_memory_access_desc_t>,
    count: usize,
) -> Status {
    call(|runtime| {
        descriptions.get(count)?.iter().try_for_each(|description| {
            let access = match description.permissions {
                HSA_ACCESS_PERMISSION_NONE => None,
                HSA_ACCESS_PERMISSION_RO => Some(Access::Read),
                HSA_ACCESS_PERMISSION_WO | HSA_ACCESS_PERMISSION_RW => Some(Access::Write),
                _ => return Err(INVALID_ARGUMENT),
            };
            runtime.memory.set_access(
                span(address, size)?,
                Agent::find(runtime, description.agent_handle)?,
                access,
            )
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_get_access(
    address: Address,
    permission: Out<hsa_access_permission_t>,
    agent: hsa_agent_t,
) -> Status {
    call(|runtime| {
        permission.set(
            match runtime
                .memory
                .access(address, Agent::find(runtime, agent)?)?
            {
                None => HSA_ACCESS_PERMISSION_NONE,
                Some(Access::Read) => HSA_ACCESS_PERMISSION_RO,
                Some(Access::Write) => HSA_ACCESS_PERMISSION_RW,
            },
        )
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_export_shareable_handle(
    descriptor: Out<RawFd>,
    handle: u64,
    _flags: u64,
) -> Status {
    call(|runtime| {
        descriptor.set_with(|| {
            runtime
                .memory
                .export_physical(handle)
                .map(File::into_raw_fd)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_import_shareable_handle(descriptor: RawFd, handle: Out<u64>) -> Status {
    call(|runtime| {
        require(descriptor >= 0, INVALID_ARGUMENT)?;
        // SAFETY: the caller keeps the descriptor open, and we do not close it.
        let file = ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor) });
        handle.set_with(|| runtime.memory.import_physical(&file))
    })
}
