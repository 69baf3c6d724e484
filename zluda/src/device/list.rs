//! The GPUs, by CUDA's ordinals.

use std::sync::OnceLock;

use cuda_types::CUdevice;

use super::description::Device;
use crate::error::Result;

static DEVICES: OnceLock<Vec<Device>> = OnceLock::new();

pub fn install(devices: Vec<Device>) {
    DEVICES.get_or_init(|| devices);
}

/// Empty until the driver has started.
pub fn all() -> &'static [Device] {
    DEVICES.get().map_or(&[], Vec::as_slice)
}

impl Device {
    pub fn get(ordinal: CUdevice) -> Result<&'static Self> {
        let found = usize::try_from(ordinal)
            .ok()
            .and_then(|index| all().get(index));
        found.ok_or_else(|| {
            let last = all().len().saturating_sub(1);
            error!(INVALID_DEVICE, "device {ordinal} is not in 0 to {last}")
        })
    }
}

/// What a higher layer keeps for each device.
pub struct PerDevice<T>(OnceLock<Vec<T>>);

impl<T: Default> PerDevice<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    pub fn of(&self, device: &Device) -> &T {
        let make = || all().iter().map(|_| T::default()).collect();
        &self.0.get_or_init(make)[device.ordinal() as usize]
    }

    pub fn each(&self) -> impl Iterator<Item = (&'static Device, &T)> {
        all().iter().map(|device| (device, self.of(device)))
    }
}
