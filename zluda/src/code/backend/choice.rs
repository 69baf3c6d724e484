use std::sync::OnceLock;

use hip_sys::Rocm;

use super::compiled::Compiled;
use super::interface::Backend;
use super::pass_through::PassThrough;
use crate::device::Device;
use crate::hip::{Gpu, Properties};

/// By the device's ordinal.
static BACKENDS: OnceLock<Vec<Box<dyn Backend>>> = OnceLock::new();

pub fn choose(rocm: &Rocm, properties: &Properties) -> Box<dyn Backend> {
    match Gpu::text(&properties.gcnArchName) {
        architecture if architecture.starts_with("sm_") => Box::new(PassThrough::new(properties)),
        architecture => Box::new(Compiled::new(rocm, architecture)),
    }
}

/// Comes before any device is listed.
pub fn install(backends: Vec<Box<dyn Backend>>) {
    BACKENDS.get_or_init(|| backends);
}

pub fn of(device: &Device) -> &'static dyn Backend {
    &*BACKENDS.wait()[device.ordinal() as usize]
}
