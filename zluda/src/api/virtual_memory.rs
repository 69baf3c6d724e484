//! Virtual memory management.

use cuda_types::*;

use super::arguments::{In, List, Out};
use super::pool::{is_shareable, read_grants};
use crate::base::handle::Handle;
use crate::error::{Result, known_flags};
use crate::memory::mapped::{self, GRANULARITY, Mapping, Physical};
use crate::memory::{self, Backing, Location};

pub fn granularity(
    bytes: Out<usize>,
    properties: In<CUmemAllocationProp>,
    option: CUmemAllocationGranularity_flags,
) -> Result {
    properties.read("the properties")?;
    known_flags(
        option.0,
        CUmemAllocationGranularity_flags::CU_MEM_ALLOC_GRANULARITY_RECOMMENDED.0,
    )?;
    bytes.set(GRANULARITY)
}

pub fn reserve(
    address: Out<usize>,
    bytes: usize,
    alignment: usize,
    hint: usize,
    flags: u64,
) -> Result {
    known_flags(flags, 0u32)?;
    address
        .required()?
        .set(mapped::reserve(bytes, alignment, hint)?)
}

pub fn create(
    handle: Out<Handle<Physical>>,
    bytes: usize,
    properties: In<CUmemAllocationProp>,
    flags: u64,
) -> Result {
    let (handle, mut properties) = (handle.required()?, properties.read("the properties")?);
    known_flags(flags, 0u32)?;
    let is_pinned = properties.type_ == CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED;
    ensure!(
        is_pinned,
        INVALID_VALUE,
        "the type must be CU_MEM_ALLOCATION_TYPE_PINNED"
    );
    let location = Location::with_device_checked(properties.location)?;
    is_shareable(properties.requestedHandleTypes, memory::Kind::At(location))?;
    ensure!(
        properties.win32HandleMetaData.is_null(),
        INVALID_VALUE,
        "win32HandleMetaData is not null"
    );
    let (compression, is_for_rdma) = (
        properties.allocFlags.compressionType,
        properties.allocFlags.gpuDirectRDMACapable != 0,
    );
    ensure!(
        compression <= 1,
        INVALID_VALUE,
        "there is no compression type {compression}"
    );
    ensure!(
        !location.is_host() || (compression == 0 && !is_for_rdma),
        INVALID_VALUE,
        "only device memory can be compressed or made for RDMA"
    );
    // Compression is a wish, and the handle's properties say that it was not granted.
    properties.allocFlags.compressionType = 0;
    handle.set(Physical::create(bytes, location, properties)?)
}

pub fn release(handle: Handle<Physical>) -> Result {
    handle.get()?.release()
}

pub fn properties(properties: Out<CUmemAllocationProp>, handle: Handle<Physical>) -> Result {
    properties.set(handle.get()?.properties)
}

pub fn map(
    address: usize,
    bytes: usize,
    offset: usize,
    handle: Handle<Physical>,
    flags: u64,
) -> Result {
    known_flags(flags, 0u32)?;
    handle.get()?.map(address, bytes, offset)
}

pub fn set_access(address: usize, bytes: usize, list: List<CUmemAccessDesc>) -> Result {
    mapped::set_access(address, bytes, &read_grants(list, Location::new)?)
}

fn with_mapping<R>(address: usize, action: impl FnOnce(&Mapping) -> R) -> Result<R> {
    let found =
        memory::find(address).ok_or_else(|| error!(INVALID_VALUE, "{address:#x} is not mapped"))?;
    Mapping::of(&found.allocation).map(action)
}

pub fn access(flags: Out<u64>, location: In<CUmemLocation>, address: usize) -> Result {
    let location = Location::with_device_checked(location.read("the location")?)?;
    flags.set(with_mapping(address, |mapping| mapping.access(location))? as u64)
}

pub fn retain_handle(handle: Out<Handle<Physical>>, address: usize) -> Result {
    handle
        .required()?
        .set(with_mapping(address, Mapping::retain_handle)?)
}
