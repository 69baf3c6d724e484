use std::cell::Cell;
use std::ffi::c_char;

use cuda_types::CUresult;
use hip_sys::hip::{hipDeviceAttribute_t, hipDeviceProp_tR0600, hipLimit_t};

use crate::error::Result;

pub type Properties = hipDeviceProp_tR0600;

/// One of HIP's devices, by its ordinal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gpu(pub i32);

impl Gpu {
    /// Makes this the device on which the calling thread creates things.
    #[inline]
    pub fn select(self) -> Result {
        thread_local!(static SELECTED: Cell<i32> = const { Cell::new(0) });
        if SELECTED.get() != self.0 {
            // SAFETY: takes no pointer.
            unsafe { call!(hipSetDevice(self.0)) }?;
            SELECTED.set(self.0);
        }
        Ok(())
    }

    pub(super) fn ordinal_or_host(gpu: Option<Self>) -> i32 {
        gpu.map_or(-1, |gpu| gpu.0)
    }

    pub fn properties(self) -> Result<Properties> {
        let mut properties = Properties::default();
        // SAFETY: the place is valid, and this entry point has exactly that layout.
        unsafe { call!(hipGetDevicePropertiesR0600(&mut properties, self.0)) }?;
        Ok(properties)
    }

    /// The text in one of the arrays of [`Properties`].
    pub fn text(field: &[c_char]) -> String {
        let bytes = field.iter().map(|&c| c as u8).take_while(|&c| c != 0);
        String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
    }

    pub fn free_and_total_bytes(self) -> Result<(usize, usize)> {
        let (mut free, mut total) = (0, 0);
        self.select()?;
        // SAFETY: both places are valid.
        unsafe { call!(hipMemGetInfo(&mut free, &mut total)) }?;
        Ok((free, total))
    }

    pub fn set_stack_bytes(self, bytes: usize) -> Result {
        self.select()?;
        // SAFETY: takes no pointer.
        unsafe { call!(hipDeviceSetLimit(hipLimit_t::hipLimitStackSize, bytes)) }
    }

    pub fn has_virtual_memory(self) -> bool {
        let (mut answer, question) = (
            0,
            hipDeviceAttribute_t::hipDeviceAttributeVirtualMemoryManagementSupported,
        );
        // SAFETY: the place is valid.
        unsafe { call!(hipDeviceGetAttribute(&mut answer, question, self.0)) }.is_ok()
            && answer != 0
    }

    pub fn can_reach(self, peer: Self) -> Result<bool> {
        let mut answer = 0;
        // SAFETY: the place is valid.
        unsafe { call!(hipDeviceCanAccessPeer(&mut answer, self.0, peer.0)) }?;
        Ok(answer != 0)
    }

    /// Lets this GPU's kernels use `peer`'s memory. It may be done again.
    pub fn reach(self, peer: Self) -> Result {
        self.select()?;
        // SAFETY: takes no pointer.
        match unsafe { call!(hipDeviceEnablePeerAccess(peer.0, 0)) } {
            Err(error) if error.code == CUresult::CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED => Ok(()),
            result => result,
        }
    }
}
