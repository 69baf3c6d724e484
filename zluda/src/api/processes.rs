//! Memory and events that are shared between processes.

use super::arguments::In;
use super::arguments::Out;
use crate::base::board::Ticket;
use crate::base::handle::Handle;
use crate::error::{Result, known_flags};
use crate::memory::mapped::Physical;
use crate::memory::{self, shared};
use crate::queue::capture;
use crate::queue::context::Context;
use crate::queue::event::Event;
use crate::resources::pool::{Pool, sharing};
use cuda_types::CUmemAllocationHandleType as HandleType;

const LAZY_ENABLE_PEER_ACCESS: u32 = 1;

/// The handle is for the whole allocation, wherever in it the address is.
pub fn export_memory(ticket: Out<Ticket>, address: usize) -> Result {
    let (_, ticket) = (Context::current()?, ticket.required()?);
    ticket.set(shared::export(&memory::containing(address)?.allocation)?)
}

pub fn open_memory(address: Out<usize>, ticket: Ticket, flags: u32) -> Result {
    let (context, address) = (Context::current()?, address.required()?);
    known_flags(flags, LAZY_ENABLE_PEER_ACCESS)?;
    capture::forbid_by_mode()?;
    address.set(shared::open(
        ticket,
        context.device,
        context.owner(),
        flags != 0,
    )?)
}

pub fn close_memory(address: usize) -> Result {
    let (context, allocation) = (Context::current()?, memory::starting_at(address)?);
    capture::forbid_by_mode()?;
    let owner = allocation.owner.and_then(Context::owning);
    owner.unwrap_or(context).synchronize()?;
    shared::close(&allocation)
}

pub fn export_event(ticket: Out<Ticket>, event: Handle<Event>) -> Result {
    ticket.required()?.set(event.get()?.ticket()?)
}

pub fn open_event(event: Out<Handle<Event>>, ticket: Ticket) -> Result {
    let (context, event) = (Context::current()?, event.required()?);
    event.set(Event::open(&context.state, ticket)?.handle)
}

fn check_descriptor_type(kind: HandleType) -> Result {
    ensure!(
        kind == HandleType::CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
        INVALID_VALUE,
        "handle type {} is not that of a file descriptor",
        kind.0
    );
    Ok(())
}

/// The handle is a number in a pointer's place.
fn descriptor(handle: usize, kind: HandleType) -> Result<i32> {
    ensure!(
        !matches!(kind.0, 2 | 8),
        NOT_SUPPORTED,
        "redshim shares memory only by file descriptors, on Linux"
    );
    check_descriptor_type(kind).map(|()| handle as i32)
}

pub fn export_physical(
    descriptor: Out<i32>,
    physical: Handle<Physical>,
    kind: HandleType,
    flags: u64,
) -> Result {
    known_flags(flags, 0u32).and(check_descriptor_type(kind))?;
    descriptor.required()?.set(physical.get()?.export()?)
}

pub fn import_physical(physical: Out<Handle<Physical>>, handle: usize, kind: HandleType) -> Result {
    ensure!(
        kind != HandleType::CU_MEM_HANDLE_TYPE_WIN32_KMT,
        NOT_SUPPORTED,
        "redshim takes no handles of Windows"
    );
    physical
        .required()?
        .set(Physical::import(descriptor(handle, kind)?)?)
}

pub fn export_pool(
    descriptor: Out<i32>,
    pool: Handle<Pool>,
    kind: HandleType,
    flags: u64,
) -> Result {
    known_flags(flags, 0u32).and(check_descriptor_type(kind))?;
    descriptor.required()?.set(sharing::export(&*pool.get()?)?)
}

pub fn import_pool(pool: Out<Handle<Pool>>, handle: usize, kind: HandleType, flags: u64) -> Result {
    known_flags(flags, 0u32)?;
    pool.required()?
        .set(sharing::import(descriptor(handle, kind)?)?.handle)
}

pub fn export_pointer(ticket: Out<Ticket>, address: usize) -> Result {
    ticket
        .required()?
        .set(sharing::export_pointer(&*memory::starting_at(address)?)?)
}

pub fn import_pointer(address: Out<usize>, pool: Handle<Pool>, ticket: In<Ticket>) -> Result {
    address.required()?.set(sharing::import_pointer(
        &pool.get()?,
        ticket.read("the export data")?,
    )?)
}
