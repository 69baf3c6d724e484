//! Devices and their primary contexts.

use std::ffi::c_void;
use std::sync::Arc;

use cuda_types::{
    CUasyncCallback, CUatomicOperation, CUdevice, CUdevice_P2PAttribute, CUdevice_attribute,
    CUdevprop, CUuuid,
};

use super::arguments::{Buffer, List, Out, Text};
use super::context::check_flags;
use crate::base::handle::{Handle, object};
use crate::device::{self, Device, attributes};
use crate::error::Result;
use crate::hip::Gpu;
use crate::lifecycle::primary;
use crate::queue::context::Context;

pub fn count(count: Out<i32>) -> Result {
    count.set(device::all().len() as i32)
}

pub fn get(device: Out<CUdevice>, ordinal: i32) -> Result {
    device.required()?.set(Device::get(ordinal)?.ordinal())
}

pub fn name(name: Buffer<u8>, device: CUdevice) -> Result {
    check_room(name.required()?)?;
    name.set_text(Device::get(device)?.name.as_bytes())
        .map(drop)
}

fn check_room(text: Buffer<u8>) -> Result {
    ensure!(
        text.capacity() > 0,
        INVALID_VALUE,
        "the buffer has no room for text"
    );
    Ok(())
}

pub fn uuid(uuid: Out<CUuuid>, device: CUdevice) -> Result {
    let uuid = uuid.required()?;
    uuid.set(CUuuid {
        bytes: Device::get(device)?.properties.uuid.bytes,
    })
}

pub fn total_memory(bytes: Out<usize>, device: CUdevice) -> Result {
    bytes
        .required()?
        .set(Device::get(device)?.properties.totalGlobalMem)
}

pub fn attribute(value: Out<i32>, attribute: CUdevice_attribute, device: CUdevice) -> Result {
    value
        .required()?
        .set(attributes::get(Device::get(device)?, attribute)?)
}

pub fn compute_capability(major: Out<i32>, minor: Out<i32>, device: CUdevice) -> Result {
    let (major, minor) = (major.required()?, minor.required()?);
    let capability = Device::get(device)?.traits.compute_capability;
    major.set(capability[0]).and(minor.set(capability[1]))
}

pub fn properties(properties: Out<CUdevprop>, device: CUdevice) -> Result {
    let (properties, device) = (properties.required()?, Device::get(device)?);
    macro_rules! get {
        ($name:ident) => {
            attributes::get(device, pastey::paste!(CUdevice_attribute::[<CU_DEVICE_ATTRIBUTE_ $name>]))?
        };
    }
    properties.set(CUdevprop {
        maxThreadsPerBlock: get!(MAX_THREADS_PER_BLOCK),
        maxThreadsDim: [
            get!(MAX_BLOCK_DIM_X),
            get!(MAX_BLOCK_DIM_Y),
            get!(MAX_BLOCK_DIM_Z),
        ],
        maxGridSize: [
            get!(MAX_GRID_DIM_X),
            get!(MAX_GRID_DIM_Y),
            get!(MAX_GRID_DIM_Z),
        ],
        sharedMemPerBlock: get!(MAX_SHARED_MEMORY_PER_BLOCK),
        totalConstantMemory: get!(TOTAL_CONSTANT_MEMORY),
        SIMDWidth: get!(WARP_SIZE),
        memPitch: get!(MAX_PITCH),
        regsPerBlock: get!(MAX_REGISTERS_PER_BLOCK),
        clockRate: get!(CLOCK_RATE),
        textureAlign: get!(TEXTURE_ALIGNMENT),
    })
}

pub fn pci_bus_id(text: Buffer<u8>, device: CUdevice) -> Result {
    text.required()?;
    let [domain, bus, slot] = Gpu::pci_address(&Device::get(device)?.properties);
    let id = format!("{domain:04X}:{bus:02X}:{slot:02X}.0");
    check_room(text)?;
    let written = text.set_text(id.as_bytes())?;
    ensure!(
        written == id.len(),
        INVALID_VALUE,
        "{id} does not fit in {} bytes",
        text.capacity()
    );
    Ok(())
}

pub fn by_pci_bus_id(device: Out<CUdevice>, id: Text) -> Result {
    let (device, id) = (device.required()?, id.read("the bus id")?);
    let Some(address) = id.to_str().ok().and_then(parse_pci_address) else {
        bail!(
            INVALID_VALUE,
            "{id:?} is not [domain:]bus:device[.function]"
        );
    };
    let mut devices = device::all().iter();
    let found = devices.find(|device| Gpu::pci_address(&device.properties) == address);
    device.set(
        found
            .ok_or_else(|| error!(INVALID_DEVICE, "no GPU is at {id:?}"))?
            .ordinal(),
    )
}

/// The domain or the function may be left out, but not both.
fn parse_pci_address(text: &str) -> Option<[i32; 3]> {
    let hex = |digits| i32::from_str_radix(digits, 16).ok();
    let (place, function) = match text.split_once('.') {
        Some((place, function)) => (place, Some(hex(function)?)),
        None => (text, None),
    };
    match (
        &place.split(':').map(hex).collect::<Option<Vec<_>>>()?[..],
        function,
    ) {
        (&[domain, bus, slot], _) => Some([domain, bus, slot]),
        (&[bus, slot], Some(_)) => Some([0, bus, slot]),
        _ => None,
    }
}

pub fn can_access_peer(answer: Out<i32>, device: CUdevice, peer: CUdevice) -> Result {
    let answer = answer.required()?;
    answer.set(
        Device::get(device)?
            .gpu
            .can_reach(Device::get(peer)?.gpu)?
            .into(),
    )
}

pub fn peer_attribute(
    value: Out<i32>,
    attribute: CUdevice_P2PAttribute,
    device: CUdevice,
    peer: CUdevice,
) -> Result {
    value.required()?;
    let (from, to) = (Device::get(device)?, Device::get(peer)?);
    ensure!(
        device != peer,
        INVALID_DEVICE,
        "device {device} is not its own peer"
    );
    let last =
        CUdevice_P2PAttribute::CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED.0;
    ensure!(
        (1..=last).contains(&attribute.0),
        INVALID_VALUE,
        "there is no peer attribute {}",
        attribute.0
    );
    let is_access = attribute == CUdevice_P2PAttribute::CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED;
    value.set((is_access && from.gpu.can_reach(to.gpu)?).into())
}

/// HIP does not say which atomics a link carries, so none is promised.
pub fn host_atomics(
    capabilities: Buffer<u32>,
    operations: List<CUatomicOperation>,
    device: CUdevice,
) -> Result {
    ensure!(
        operations.count() > 0,
        INVALID_VALUE,
        "no operation is asked about"
    );
    let operations = operations.read("operations")?;
    Device::get(device)?;
    if let Some(unknown) = operations
        .iter()
        .find(|operation| operation.0 >= CUatomicOperation::CU_ATOMIC_OPERATION_MAX.0)
    {
        bail!(INVALID_VALUE, "there is no atomic operation {}", unknown.0);
    }
    capabilities.fill(std::iter::repeat(0))
}

pub fn peer_atomics(
    capabilities: Buffer<u32>,
    operations: List<CUatomicOperation>,
    device: CUdevice,
    peer: CUdevice,
) -> Result {
    capabilities.required()?;
    Device::get(peer)?;
    ensure!(
        device != peer,
        INVALID_DEVICE,
        "device {device} is not its own peer"
    );
    host_atomics(capabilities, operations, device)
}

/// A callback for a budget of device memory being exceeded. HIP has no such budget.
pub struct Notification(CUdevice);

object!(Notification, "notification", INVALID_VALUE);

pub fn register_notification(
    device: CUdevice,
    callback: CUasyncCallback,
    _data: *mut c_void,
    handle: Out<Handle<Notification>>,
) -> Result {
    ensure!(callback.is_some(), INVALID_VALUE, "the callback is null");
    let (handle, device) = (handle.required()?, Device::get(device)?);
    handle.set(Handle::new(None, Arc::new(Notification(device.ordinal())))?)
}

pub fn unregister_notification(device: CUdevice, handle: Handle<Notification>) -> Result {
    let registered = handle.get()?.0;
    ensure!(
        registered == device,
        INVALID_DEVICE,
        "the notification is for device {registered}"
    );
    handle.remove().map(drop)
}

pub fn retain_primary(context: Out<Handle<Context>>, device: CUdevice) -> Result {
    context
        .required()?
        .set(primary::retain(Device::get(device)?)?)
}

pub fn release_primary(device: CUdevice) -> Result {
    primary::release(Device::get(device)?)
}

pub fn reset_primary(device: CUdevice) -> Result {
    primary::reset(Device::get(device)?)
}

pub fn set_primary_flags(device: CUdevice, flags: u32) -> Result {
    let device = Device::get(device)?;
    check_flags(flags)?;
    primary::set_flags(device, flags)
}

/// Before CUDA 11 the flags could not change while the context was active.
pub fn set_inactive_primary_flags(device: CUdevice, flags: u32) -> Result {
    let (_, active) = primary::state(Device::get(device)?)?;
    ensure!(
        !active,
        PRIMARY_CONTEXT_ACTIVE,
        "the primary context is active"
    );
    set_primary_flags(device, flags)
}

pub fn primary_state(device: CUdevice, flags: Out<u32>, active: Out<i32>) -> Result {
    let (flags, active) = (flags.required()?, active.required()?);
    let state = primary::state(Device::get(device)?)?;
    flags.set(state.0).and(active.set(state.1.into()))
}
