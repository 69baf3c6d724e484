//! Devices and their primary contexts.

use std::ffi::c_void;
use std::sync::Arc;

use cuda_types::{
    CUasyncCallback, CUatomicOperation, CUdevice, CUdevice_P2PAttribute, CUdevice_attribute,
    CUdevprop, CUuuid,
};

use super::context::check_flags;
use crate::abi::{In, Out, Text};
use crate::core::attributes;
use crate::core::context::Context;
use crate::core::device::Device;
use crate::core::driver;
use crate::core::handle::{Handle, Object};
use crate::error::Result;

pub fn count(count: Out<i32>) -> Result {
    count.set(driver::get()?.devices.len() as i32)
}

pub fn get(device: Out<CUdevice>, ordinal: i32) -> Result {
    device.required()?.set(Device::get(ordinal)?.ordinal())
}

pub fn name(name: Out<u8>, capacity: i32, device: CUdevice) -> Result {
    name.required()?;
    name.set_text(
        text_capacity(capacity)?,
        Device::get(device)?.name.as_bytes(),
    )
    .map(drop)
}

fn text_capacity(capacity: i32) -> Result<usize> {
    ensure!(
        capacity > 0,
        INVALID_VALUE,
        "a buffer of {capacity} bytes holds no text"
    );
    Ok(capacity as usize)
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
    let capability = Device::get(device)?.compute_capability();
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

fn pci_address(device: &Device) -> [i32; 3] {
    let hip = &device.properties;
    [hip.pciDomainID, hip.pciBusID, hip.pciDeviceID]
}

pub fn pci_bus_id(text: Out<u8>, capacity: i32, device: CUdevice) -> Result {
    text.required()?;
    let [domain, bus, slot] = pci_address(Device::get(device)?);
    let id = format!("{domain:04X}:{bus:02X}:{slot:02X}.0");
    let written = text.set_text(text_capacity(capacity)?, id.as_bytes())?;
    ensure!(
        written == id.len(),
        INVALID_VALUE,
        "{id} does not fit in {capacity} bytes"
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
    let mut devices = driver::get()?.devices.iter();
    let found = devices.find(|device| pci_address(device) == address);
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
    capabilities: Out<u32>,
    operations: In<CUatomicOperation>,
    count: u32,
    device: CUdevice,
) -> Result {
    ensure!(count > 0, INVALID_VALUE, "no operation is asked about");
    let operations = operations.slice(count as usize, "operations")?;
    Device::get(device)?;
    if let Some(unknown) = operations
        .iter()
        .find(|operation| operation.0 >= CUatomicOperation::CU_ATOMIC_OPERATION_MAX.0)
    {
        bail!(INVALID_VALUE, "there is no atomic operation {}", unknown.0);
    }
    capabilities
        .fill(operations.len(), std::iter::repeat(0))
        .map(drop)
}

pub fn peer_atomics(
    capabilities: Out<u32>,
    operations: In<CUatomicOperation>,
    count: u32,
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
    host_atomics(capabilities, operations, count, device)
}

/// A callback for a budget of device memory being exceeded. HIP has no such budget.
pub struct Notification(CUdevice);

impl Object for Notification {
    const NAME: &'static str = "notification";
    const INVALID: cuda_types::CUresult = cuda_types::CUresult::CUDA_ERROR_INVALID_VALUE;
}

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
        .set(Device::get(device)?.retain_primary())
}

pub fn release_primary(device: CUdevice) -> Result {
    Device::get(device)?.release_primary()
}

pub fn reset_primary(device: CUdevice) -> Result {
    Device::get(device)?.reset_primary()
}

pub fn set_primary_flags(device: CUdevice, flags: u32) -> Result {
    let device = Device::get(device)?;
    check_flags(flags)?;
    device.set_primary_flags(flags);
    Ok(())
}

/// Before CUDA 11 the flags could not change while the context was active.
pub fn set_inactive_primary_flags(device: CUdevice, flags: u32) -> Result {
    let (_, active) = Device::get(device)?.primary_state();
    ensure!(
        !active,
        PRIMARY_CONTEXT_ACTIVE,
        "the primary context is active"
    );
    set_primary_flags(device, flags)
}

pub fn primary_state(device: CUdevice, flags: Out<u32>, active: Out<i32>) -> Result {
    let (flags, active) = (flags.required()?, active.required()?);
    let state = Device::get(device)?.primary_state();
    flags.set(state.0).and(active.set(state.1.into()))
}
