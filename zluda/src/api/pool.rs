//! Stream-ordered allocation, and the pools that it draws on.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::Arc;

use cuda_types::{CUmemPool_attribute as Attribute, *};

use super::arguments::{In, List, Out};
use super::stream_arg::StreamArg;
use crate::base::handle::Handle;
use crate::device::Device;
use crate::error::Result;
use crate::graph::{Operation, submit};
use crate::memory::{Access, Kind, Location};
use crate::queue::capture;
use crate::queue::stream::Stream;
use crate::resources::housekeeping;
use crate::resources::pool::{self, Gauge, Pool};

fn kind_of(location: CUmemLocation, allocation: CUmemAllocationType) -> Result<Kind> {
    match allocation {
        CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED => Location::new(location).map(Kind::At),
        // For managed memory the location is a preference, and may be left out.
        CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_MANAGED => {
            if location.type_ != CUmemLocationType::CU_MEM_LOCATION_TYPE_NONE {
                Location::new(location)?;
            }
            Ok(Kind::Managed)
        }
        other => bail!(INVALID_VALUE, "there is no allocation type {}", other.0),
    }
}

fn kind_on(device: CUdevice) -> Result<Kind> {
    Device::get(device).map(Kind::on)
}

/// Whether other processes are to have the memory.
pub fn is_shareable(types: CUmemAllocationHandleType, kind: Kind) -> Result<bool> {
    let descriptor = CUmemAllocationHandleType::CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    crate::error::known_flags(
        types.0,
        descriptor.0 | CUmemAllocationHandleType::CU_MEM_HANDLE_TYPE_FABRIC.0,
    )?;
    if types.0 == 0 {
        return Ok(false);
    }
    ensure!(
        types == descriptor && crate::os::HAS_PROCESS_SHARING,
        NOT_SUPPORTED,
        "redshim shares memory only by file descriptors, on Linux"
    );
    ensure!(
        matches!(kind, Kind::At(Location::Device(_) | Location::Node(_))),
        INVALID_VALUE,
        "only the memory of a device or a NUMA node can be shared"
    );
    Ok(true)
}

/// Also gives whether it is shareable. NVIDIA's driver takes any usage, even for an engine that the
/// GPU lacks, and RMM always asks for one.
pub fn check_properties(properties: &CUmemPoolProps) -> Result<(Kind, bool)> {
    let kind = kind_of(properties.location, properties.allocType)?;
    // The first is `gpuDirectRDMACapable` in later releases, which is a hint too.
    let is_blank = properties.reserved[1..] == [0; 53]
        && properties.reserved[0] <= 1
        && properties.win32SecurityAttributes.is_null();
    ensure!(
        is_blank,
        INVALID_VALUE,
        "a reserved field of the properties is not zero"
    );
    Ok((kind, is_shareable(properties.handleTypes, kind)?))
}

pub fn create(pool: Out<Handle<Pool>>, properties: In<CUmemPoolProps>) -> Result {
    let (pool, properties) = (pool.required()?, properties.read("the properties")?);
    let (kind, is_shareable) = check_properties(&properties)?;
    let request = pool::Request {
        max_bytes: properties.maxSize,
        is_standard: false,
    };
    let sharing = if is_shareable {
        pool::Sharing::allowed()
    } else {
        pool::Sharing::Forbidden
    };
    pool.set(Pool::create(kind, request, sharing)?.handle)
}

pub fn destroy(pool: Handle<Pool>) -> Result {
    pool.get()?.destroy()?;
    housekeeping::tidy();
    Ok(())
}

pub fn default_of_device(pool: Out<Handle<Pool>>, device: CUdevice) -> Result {
    pool.required()?
        .set(pool::standard(kind_on(device)?)?.handle)
}

pub fn current_of_device(pool: Out<Handle<Pool>>, device: CUdevice) -> Result {
    pool.required()?
        .set(pool::current(kind_on(device)?)?.handle)
}

pub fn set_for_device(device: CUdevice, pool: Handle<Pool>) -> Result {
    pool::set_current(kind_on(device)?, pool.get()?)
}

pub fn default_at(
    pool: Out<Handle<Pool>>,
    location: In<CUmemLocation>,
    kind: CUmemAllocationType,
) -> Result {
    pool.required()?
        .set(pool::standard(kind_of(location.read("the location")?, kind)?)?.handle)
}

pub fn current_at(
    pool: Out<Handle<Pool>>,
    location: In<CUmemLocation>,
    kind: CUmemAllocationType,
) -> Result {
    pool.required()?
        .set(pool::current(kind_of(location.read("the location")?, kind)?)?.handle)
}

pub fn set_at(
    location: In<CUmemLocation>,
    kind: CUmemAllocationType,
    pool: Handle<Pool>,
) -> Result {
    pool::set_current(kind_of(location.read("the location")?, kind)?, pool.get()?)
}

pub unsafe fn attribute(pool: Handle<Pool>, attribute: Attribute, value: Out<c_void>) -> Result {
    let pool = pool.get()?;
    let location = match pool.kind {
        Kind::At(location) => location.into(),
        Kind::Managed => CUmemLocation::default(),
    };
    let (settings, used, reserved) =
        pool.change(|state| (state.settings, state.used, state.reserved));
    // SAFETY: each attribute uses the one that has its type.
    let (narrow, wide) = unsafe { (value.cast::<i32>(), value.cast::<u64>()) };
    let switch = |is_on: bool| narrow.set(is_on.into());
    let bytes = |count: usize| wide.set(count as u64);
    match attribute {
        Attribute::CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES => {
            switch(settings.follow_events)
        }
        Attribute::CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC => switch(settings.opportunistic),
        Attribute::CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES => {
            switch(settings.insert_waits)
        }
        Attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD => wide.set(settings.release_threshold),
        Attribute::CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT => bytes(reserved.now),
        Attribute::CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH => bytes(reserved.highest),
        Attribute::CU_MEMPOOL_ATTR_USED_MEM_CURRENT => bytes(used.now),
        Attribute::CU_MEMPOOL_ATTR_USED_MEM_HIGH => bytes(used.highest),
        // Those of later releases: the type, the handle types, the location's id and type, the limit,
        // whether it can be decompressed into, and its locality domain.
        Attribute(9) => narrow.set(if pool.kind == Kind::Managed { 2 } else { 1 }),
        Attribute(10) => switch(matches!(pool.sharing, pool::Sharing::Allowed { .. })),
        Attribute(11) => narrow.set(location.id),
        Attribute(12) => narrow.set(location.type_.0 as i32),
        Attribute(13) => bytes(pool.request.max_bytes),
        Attribute(14) => switch(false),
        Attribute(15) => narrow.set(-1),
        _ => bail!(INVALID_VALUE, "there is no pool attribute {}", attribute.0),
    }
}

pub fn reset_mark(gauge: &mut Gauge, value: In<u64>) -> Result {
    let value = value.read("the value")?;
    ensure!(
        value == 0,
        INVALID_VALUE,
        "a high-water mark can only be set to 0, not {value}"
    );
    gauge.reset_mark();
    Ok(())
}

pub unsafe fn set_attribute(pool: Handle<Pool>, attribute: Attribute, value: In<c_void>) -> Result {
    // SAFETY: each attribute uses the one that has its type.
    let (narrow, wide) = unsafe { (value.cast::<i32>(), value.cast::<u64>()) };
    let switch = || narrow.read("the value").map(|value| value != 0);
    pool.get()?.change(|state| {
        let settings = &mut state.settings;
        match attribute {
            Attribute::CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES => {
                settings.follow_events = switch()?
            }
            Attribute::CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC => {
                settings.opportunistic = switch()?
            }
            Attribute::CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES => {
                settings.insert_waits = switch()?
            }
            Attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD => {
                settings.release_threshold = wide.read("the value")?
            }
            Attribute::CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH => reset_mark(&mut state.reserved, wide)?,
            Attribute::CU_MEMPOOL_ATTR_USED_MEM_HIGH => reset_mark(&mut state.used, wide)?,
            _ => bail!(
                INVALID_VALUE,
                "pool attribute {} cannot be set",
                attribute.0
            ),
        }
        Ok(())
    })
}

pub fn access(flags: Out<u32>, pool: Handle<Pool>, location: In<CUmemLocation>) -> Result {
    let (pool, location) = (pool.get()?, Location::new(location.read("the location")?)?);
    flags.set(pool.access(location) as u32)
}

/// `locate` decides the answer to a bad device.
pub fn read_grants(
    list: List<CUmemAccessDesc>,
    locate: fn(CUmemLocation) -> Result<Location>,
) -> Result<Vec<(Location, Access)>> {
    ensure!(list.count() > 0, INVALID_VALUE, "no access is described");
    let list = list.read("access descriptors")?.iter();
    list.map(|grant| Ok((locate(grant.location)?, Access::new(grant.flags)?)))
        .collect()
}

pub fn set_access(pool: Handle<Pool>, list: List<CUmemAccessDesc>) -> Result {
    pool.get()?
        .set_access(&read_grants(list, Location::with_device_checked)?)
}

pub fn trim(pool: Handle<Pool>, keep: usize) -> Result {
    let pool = pool.get()?;
    pool.check_own()?;
    capture::forbid_by_mode()?;
    pool.trim(keep);
    housekeeping::tidy();
    Ok(())
}

pub fn allocate(address: Out<usize>, bytes: usize, stream: StreamArg) -> Result {
    let stream = stream.get()?;
    let pool = pool::current(Kind::on(stream.context.device))?;
    address.required()?.set(allocate_on(&stream, &pool, bytes)?)
}

pub fn allocate_from(
    address: Out<usize>,
    bytes: usize,
    pool: Handle<Pool>,
    stream: StreamArg,
) -> Result {
    let (stream, address) = (stream.get()?, address.required()?);
    address.set(allocate_on(&stream, &*pool.borrow()?, bytes)?)
}

#[inline(always)]
fn allocate_on(stream: &Stream, pool: &Arc<Pool>, bytes: usize) -> Result<usize> {
    let address = &Cell::new(0);
    if bytes > 0 {
        submit(
            stream,
            Operation::Allocate {
                pool,
                bytes,
                address,
            },
        )?;
    }
    Ok(address.get())
}

pub fn free(address: usize, stream: StreamArg) -> Result {
    let stream = stream.get()?;
    match address {
        0 => Ok(()),
        _ => submit(&stream, Operation::Free(address)),
    }
}
