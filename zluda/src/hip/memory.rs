//! Memory. Dropping it waits until every stream of its GPU is idle, as HIP's frees do.

use std::ffi::c_void;
use std::ptr::null_mut;

use hip_sys::hip::*;

use super::Gpu;
use crate::error::Result;

/// More than any address space holds. HIP rounds sizes up without looking for overflow.
const IMPOSSIBLE_BYTES: usize = 1 << 47;

#[derive(Debug)]
pub struct Memory {
    address: usize,
    origin: Origin,
}

#[derive(Debug)]
enum Origin {
    Device,
    Pinned,
    Registered,
}

impl Memory {
    pub fn device(gpu: Gpu, bytes: usize) -> Result<Self> {
        // SAFETY: the place is valid.
        Self::allocate(gpu, bytes, Origin::Device, |place| unsafe {
            call!(hipMalloc(place, bytes))
        })
    }

    pub fn managed(gpu: Gpu, bytes: usize) -> Result<Self> {
        // SAFETY: the place is valid.
        Self::allocate(gpu, bytes, Origin::Device, |place| unsafe {
            call!(hipMallocManaged(place, bytes, hipMemAttachGlobal))
        })
    }

    /// Coherent, and mapped on every GPU at its host address.
    pub fn pinned(gpu: Gpu, bytes: usize) -> Result<Self> {
        let flags = hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent;
        // SAFETY: the place is valid.
        Self::allocate(gpu, bytes, Origin::Pinned, |place| unsafe {
            call!(hipHostMalloc(place, bytes, flags))
        })
    }

    /// Pins memory that the program owns.
    pub fn registered(gpu: Gpu, address: usize, bytes: usize) -> Result<Self> {
        let flags = hipHostRegisterPortable | hipHostRegisterMapped;
        Self::allocate(gpu, bytes, Origin::Registered, |place| {
            *place = address as *mut c_void;
            // SAFETY: HIP hands the range to the kernel, which checks it.
            unsafe { call!(hipHostRegister(*place, bytes, flags)) }
        })
    }

    fn allocate(
        gpu: Gpu,
        bytes: usize,
        origin: Origin,
        call: impl FnOnce(&mut *mut c_void) -> Result,
    ) -> Result<Self> {
        ensure!(
            bytes < IMPOSSIBLE_BYTES,
            OUT_OF_MEMORY,
            "{bytes} bytes are more than an address space holds"
        );
        gpu.select()?;
        let mut pointer = null_mut();
        call(&mut pointer)?;
        Ok(Self {
            address: pointer as usize,
            origin,
        })
    }

    pub fn address(&self) -> usize {
        self.address
    }

    /// Where kernels see registered memory, which need not be where the host does.
    pub fn address_on_device(&self) -> Result<usize> {
        let mut pointer = null_mut();
        let host = self.address as *mut c_void;
        // SAFETY: the place is valid, and `host` is only looked up.
        unsafe { call!(hipHostGetDevicePointer(&mut pointer, host, 0)) }?;
        Ok(pointer as usize)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let pointer = self.address as *mut c_void;
        // SAFETY: we own the memory, and HIP waits for the work that uses it.
        super::status::released(unsafe {
            match self.origin {
                Origin::Device => call!(hipFree(pointer)),
                Origin::Pinned => call!(hipHostFree(pointer)),
                Origin::Registered => call!(hipHostUnregister(pointer)),
            }
        });
    }
}
