//! Address ranges, physical memory, and mappings of the one onto the other.

use std::ffi::c_void;
use std::ptr::null_mut;

use hip_sys::hip::*;

use super::device::Gpu;
use super::release::{release, retry_releases};
use crate::error::Result;
use crate::locks::before_waiting;

pub struct AddressRange {
    pub base: usize,
    pub bytes: usize,
    /// What HIP reserved, which may be more.
    reserved: (usize, usize),
}

pub struct Pages(usize);

/// Keeps its [`Pages`] alive inside HIP.
pub struct Mapping(usize, usize);

impl AddressRange {
    /// `hint` may be 0.
    pub fn new(bytes: usize, alignment: usize, hint: usize) -> Result<Self> {
        let exact = Self::reserve(bytes, alignment, hint)?;
        if exact.base.is_multiple_of(alignment) {
            return Ok(exact);
        }
        // Workaround *own alignment*: some releases of HIP ignore the one asked for.
        let mut padded = Self::reserve(bytes + alignment, 0, 0)?;
        (padded.base, padded.bytes) = (padded.base.next_multiple_of(alignment), bytes);
        Ok(padded)
    }

    fn reserve(bytes: usize, alignment: usize, hint: usize) -> Result<Self> {
        let (mut base, hint) = (null_mut(), hint as *mut c_void);
        // SAFETY: the place is valid, and a hint displaces nothing.
        unsafe { call!(hipMemAddressReserve(&mut base, bytes, alignment, hint, 0)) }?;
        let base = base as usize;
        Ok(Self {
            base,
            bytes,
            reserved: (base, bytes),
        })
    }
}

impl Drop for AddressRange {
    fn drop(&mut self) {
        let (base, bytes) = self.reserved;
        retry_releases();
        // SAFETY: we own the range.
        release(move || unsafe { call!(hipMemAddressFree(base as *mut c_void, bytes)) });
    }
}

fn location(gpu: Gpu) -> hipMemLocation {
    hipMemLocation {
        type_: hipMemLocationType::hipMemLocationTypeDevice,
        id: gpu.ordinal(),
    }
}

impl Pages {
    pub fn new(gpu: Gpu, bytes: usize) -> Result<Self> {
        let properties = hipMemAllocationProp {
            type_: hipMemAllocationType::hipMemAllocationTypePinned,
            location: location(gpu),
            ..Default::default()
        };
        let mut handle = null_mut();
        gpu.select()?;
        // SAFETY: both pointers are valid.
        unsafe { call!(hipMemCreate(&mut handle, bytes, &properties, 0)) }?;
        Ok(Self(handle as usize))
    }

    /// # Safety
    /// The range is an unmapped part of an [`AddressRange`], as large as these pages, and stays
    /// reserved while the mapping lasts.
    pub unsafe fn map(&self, address: usize, bytes: usize) -> Result<Mapping> {
        retry_releases();
        // SAFETY: the caller's promise.
        unsafe { call!(hipMemMap(address as *mut c_void, bytes, 0, self.0 as _, 0)) }?;
        Ok(Mapping(address, bytes))
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        let handle = self.0;
        // SAFETY: we own the handle.
        release(move || unsafe { call!(hipMemRelease(handle as _)) });
    }
}

impl Mapping {
    pub fn set_access(&self, gpu: Gpu, read: bool, write: bool) -> Result {
        let flags = match (read, write) {
            (_, true) => hipMemAccessFlags::hipMemAccessFlagsProtReadWrite,
            (true, false) => hipMemAccessFlags::hipMemAccessFlagsProtRead,
            (false, false) => hipMemAccessFlags::hipMemAccessFlagsProtNone,
        };
        let access = hipMemAccessDesc {
            location: location(gpu),
            flags,
        };
        // SAFETY: we own the mapping, and there is one descriptor.
        unsafe { call!(hipMemSetAccess(self.0 as *mut c_void, self.1, &access, 1)) }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        let Self(address, bytes) = *self;
        before_waiting();
        // SAFETY: we own the mapping.
        release(move || unsafe { call!(hipMemUnmap(address as *mut c_void, bytes)) });
    }
}
