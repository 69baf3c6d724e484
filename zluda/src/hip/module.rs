//! Code objects and their kernels.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;
use std::sync::Arc;

use hip_sys::hip::*;
use smallvec::SmallVec;

use super::device::Gpu;
use super::queue::Queue;
use super::release::release;
use crate::error::Result;
use crate::locks::before_waiting;

/// A loaded code object. No kernel of it may be queued or running when it is dropped.
pub struct Module {
    handle: usize,
    /// HIP keeps pointers into the bytes that it was given.
    code_object: Arc<Vec<u8>>,
}

pub struct Function {
    handle: usize,
    /// Where each of its arguments starts among the parameters.
    offsets: Vec<usize>,
    _module: Arc<Module>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
}

impl Module {
    /// # Safety
    /// The bytes are a whole image of the kind that this HIP takes: it reads them by their own sizes.
    pub unsafe fn load(gpu: Gpu, code_object: Arc<Vec<u8>>) -> Result<Self> {
        before_waiting();
        let mut handle = null_mut();
        gpu.select()?;
        // SAFETY: the caller's promise, and the bytes outlive the module.
        unsafe { call!(hipModuleLoadData(&mut handle, code_object.as_ptr().cast())) }?;
        Ok(Self {
            handle: handle as usize,
            code_object,
        })
    }

    pub fn function(self: &Arc<Self>, symbol: &CStr, offsets: Vec<usize>) -> Result<Function> {
        let (module, mut handle) = (self.handle as hipModule_t, null_mut());
        // SAFETY: the module is live and the pointers are valid.
        unsafe { call!(hipModuleGetFunction(&mut handle, module, symbol.as_ptr())) }?;
        Ok(Function {
            handle: handle as usize,
            offsets,
            _module: self.clone(),
        })
    }

    /// The address and the size of a variable that HIP has placed.
    pub fn variable(&self, name: &CStr) -> Result<(usize, usize)> {
        let (module, mut address, mut bytes) = (self.handle as hipModule_t, null_mut(), 0);
        // SAFETY: the module is live and the pointers are valid.
        unsafe {
            call!(hipModuleGetGlobal(
                &mut address,
                &mut bytes,
                module,
                name.as_ptr()
            ))
        }?;
        Ok((address as usize, bytes))
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        let (handle, code_object) = (self.handle, self.code_object.clone());
        before_waiting();
        release(move || {
            let _kept_until_unloaded = &code_object;
            // SAFETY: we own the module, and its functions are gone.
            unsafe { call!(hipModuleUnload(handle as hipModule_t)) }
        });
    }
}

impl Function {
    pub(super) fn raw(&self) -> hipFunction_t {
        self.handle as hipFunction_t
    }

    /// HIP's handle, for a stand-in library. Its module stays loaded.
    pub fn leak(self) -> usize {
        std::mem::ManuallyDrop::new(self).handle
    }

    pub fn registers(&self) -> Result<i32> {
        self.attribute(hipFunction_attribute::HIP_FUNC_ATTRIBUTE_NUM_REGS)
    }

    pub fn local_bytes(&self) -> Result<i32> {
        self.attribute(hipFunction_attribute::HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)
    }

    fn attribute(&self, attribute: hipFunction_attribute) -> Result<i32> {
        let mut value = 0;
        // SAFETY: the function is live and the place is valid.
        unsafe { call!(hipFuncGetAttribute(&mut value, attribute, self.raw())) }?;
        Ok(value)
    }

    pub fn blocks_per_multiprocessor(&self, threads: i32, shared_bytes: usize) -> Result<i32> {
        let mut blocks = 0;
        // SAFETY: the function is live and the place is valid.
        unsafe {
            call!(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
                &mut blocks,
                self.raw(),
                threads,
                shared_bytes
            ))
        }?;
        Ok(blocks)
    }

    #[inline(always)]
    pub(super) fn point_at(&self, parameters: &[u8], arguments: &mut SmallVec<[*mut c_void; 32]>) {
        for &offset in &self.offsets {
            arguments.push(parameters.as_ptr().wrapping_add(offset) as *mut c_void);
        }
    }

    /// # Safety
    /// `parameters` has the size of all the kernel's arguments.
    pub unsafe fn launch(
        &self,
        queue: Queue,
        shape: Shape,
        parameters: &[u8],
        cooperative: bool,
    ) -> Result {
        let ([gx, gy, gz], [bx, by, bz]) = (shape.grid, shape.block);
        let (f, shared, on) = (self.raw(), shape.shared_bytes, queue.raw());
        let mut arguments = SmallVec::new();
        self.point_at(parameters, &mut arguments);

        let (list, extra) = (arguments.as_mut_ptr(), null_mut());
        // SAFETY: the handles are live, and HIP copies the argument before it returns.
        unsafe {
            if cooperative {
                call!(hipModuleLaunchCooperativeKernel(
                    f, gx, gy, gz, bx, by, bz, shared, on, list
                ))
            } else {
                call!(hipModuleLaunchKernel(
                    f, gx, gy, gz, bx, by, bz, shared, on, list, extra
                ))
            }
        }
    }
}
