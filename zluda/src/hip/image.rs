//! HIP's arrays. Dropping one waits until every stream of its GPU is idle, as HIP's frees do.

use std::ptr::null_mut;

use hip_sys::hip::*;

use super::Gpu;
use crate::error::Result;

/// One of the element types that HIP's arrays have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageFormat {
    pub channel: hipArray_Format,
    pub channels: u32,
}

impl ImageFormat {
    pub fn element_bytes(self) -> usize {
        let channel_bytes = match self.channel {
            hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT8
            | hipArray_Format::HIP_AD_FORMAT_SIGNED_INT8 => 1,
            hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT16
            | hipArray_Format::HIP_AD_FORMAT_SIGNED_INT16
            | hipArray_Format::HIP_AD_FORMAT_HALF => 2,
            _ => 4,
        };
        channel_bytes * self.channels as usize
    }
}

/// A HIP array.
pub struct Image {
    handle: usize,
    pub format: ImageFormat,
}

impl Image {
    /// A height or depth of 0 leaves that dimension out.
    pub fn new(gpu: Gpu, format: ImageFormat, size: [usize; 3], layered: bool) -> Result<Self> {
        let descriptor = HIP_ARRAY3D_DESCRIPTOR {
            Width: size[0],
            Height: size[1],
            Depth: size[2],
            Format: format.channel,
            NumChannels: format.channels,
            Flags: if layered { hipArrayLayered } else { 0 },
        };
        let mut handle = null_mut();
        gpu.select()?;
        // SAFETY: both pointers are valid.
        unsafe { call!(hipArray3DCreate(&mut handle, &descriptor)) }?;
        Ok(Self {
            handle: handle as usize,
            format,
        })
    }

    pub(super) fn raw(&self) -> hipArray_t {
        self.handle as hipArray_t
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        // SAFETY: we own the array, and HIP waits for the work that uses it.
        super::status::released(unsafe { call!(hipArrayDestroy(self.raw())) });
    }
}
