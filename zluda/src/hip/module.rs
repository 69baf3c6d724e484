//! Code objects and their kernels.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;
use std::sync::Arc;

use hip_sys::hip::*;

use super::{Gpu, Queue, status};
use crate::error::Result;

/// A loaded code object. No kernel of it may be queued or running when it is dropped.
pub struct Module {
    handle: usize,
    /// HIP keeps pointers into the bytes that it was given.
    _code_object: Vec<u8>,
}

pub struct Function {
    handle: usize,
    _module: Arc<Module>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
}

impl Module {
    pub fn load(gpu: Gpu, code_object: Vec<u8>) -> Result<Self> {
        let mut handle = null_mut();
        gpu.select()?;
        // SAFETY: the bytes are a whole ELF file from our compiler, and outlive the module.
        unsafe { call!(hipModuleLoadData(&mut handle, code_object.as_ptr().cast())) }?;
        Ok(Self {
            handle: handle as usize,
            _code_object: code_object,
        })
    }

    pub fn function(self: &Arc<Self>, symbol: &CStr) -> Result<Function> {
        let (module, mut handle) = (self.handle as hipModule_t, null_mut());
        // SAFETY: the module is live and the pointers are valid.
        unsafe { call!(hipModuleGetFunction(&mut handle, module, symbol.as_ptr())) }?;
        Ok(Function {
            handle: handle as usize,
            _module: self.clone(),
        })
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: we own the module, and its functions are gone.
        status::released(unsafe { call!(hipModuleUnload(self.handle as hipModule_t)) });
    }
}

impl Function {
    fn raw(&self) -> hipFunction_t {
        self.handle as hipFunction_t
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

    /// # Safety
    /// `parameters` has the size of the kernel's one argument, or is empty if it has none.
    pub unsafe fn launch(
        &self,
        queue: Queue,
        shape: Shape,
        parameters: &[u8],
        cooperative: bool,
    ) -> Result {
        let ([gx, gy, gz], [bx, by, bz]) = (shape.grid, shape.block);
        let (f, shared, on) = (self.raw(), shape.shared_bytes, queue.raw());
        let mut arguments = [parameters.as_ptr() as *mut c_void];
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
