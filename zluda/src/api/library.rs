//! Libraries and their kernels.

use std::ffi::c_char;
use std::sync::Arc;

use cuda_types::{CUdevice, CUfunc_cache, CUfunction_attribute, CUjit_option, CUlibraryOption};

use super::arguments::{Buffer, In, List, Out, Text};
use super::context::check_cache_preference;
use super::function;
use super::jit::JitOptions;
use super::module::{Image, describe_variable};
use crate::base::handle::Handle;
use crate::code::function::Function;
use crate::code::library::{Kernel, Library};
use crate::code::module::Module;
use crate::device::Device;
use crate::error::Result;
use crate::lifecycle::primary;
use crate::queue::context::Context;

pub unsafe fn load(
    library: Out<Handle<Library>>,
    image: impl Image,
    jit_options: List<CUjit_option>,
    jit_values: Buffer<usize>,
    options: List<CUlibraryOption>,
    // Neither option needs its value, and cuBLASLt passes none.
    _values: In<usize>,
) -> Result {
    let library = library.required()?;
    for option in options.read("options")? {
        let known = option.0 < CUlibraryOption::CU_LIBRARY_NUM_OPTIONS.0;
        ensure!(
            known,
            INVALID_VALUE,
            "there is no library option {}",
            option.0
        );
    }
    // SAFETY: the caller's promise.
    let program =
        unsafe { JitOptions::new(jit_options, jit_values) }?.report(|| image.program())?;
    library.set(Library::load(program)?)
}

pub fn unload(library: Handle<Library>) -> Result {
    library.get()?.unload()
}

pub fn module(module: Out<Handle<Module>>, library: Handle<Library>) -> Result {
    module
        .required()?
        .set(library.get()?.module(&Context::current()?.state)?.handle)
}

pub fn variable(
    address: Out<usize>,
    bytes: Out<usize>,
    library: Handle<Library>,
    name: Text,
) -> Result {
    let name = name.read("the variable's name")?;
    describe_variable(
        address,
        bytes,
        library
            .get()?
            .module(&Context::current()?.state)?
            .variable(name)?,
    )
}

pub fn managed_variable(
    address: Out<usize>,
    bytes: Out<usize>,
    library: Handle<Library>,
    name: Text,
) -> Result {
    let name = name.read("the variable's name")?;
    let (library, current) = (library.get()?, Context::current());
    let device = current
        .as_ref()
        .map_or_else(|_| Device::get(0), |context| Ok(context.device))?;
    let context = || current.or_else(|_| primary::retain(device)?.get());
    describe_variable(
        address,
        bytes,
        &*library.managed_variable(name, device, context)?,
    )
}

pub fn kernel(kernel: Out<Handle<Kernel>>, library: Handle<Library>, name: Text) -> Result {
    let (kernel, name, library) = (
        kernel.required()?,
        name.read("the kernel's name")?,
        library.get()?,
    );
    kernel.set(library.kernel(library.program.kernel_index(name)?)?)
}

pub fn kernel_count(count: Out<u32>, library: Handle<Library>) -> Result {
    count
        .required()?
        .set(library.get()?.program.kernel_names.len() as u32)
}

pub fn kernels(kernels: Buffer<Handle<Kernel>>, library: Handle<Library>) -> Result {
    kernels.required()?;
    let library = library.get()?;
    let indices = (0..library.program.kernel_names.len()).take(kernels.capacity());
    let handles: Result<Vec<_>> = indices.map(|index| library.kernel(index)).collect();
    kernels.fill(handles?)
}

pub fn kernel_function(function: Out<Handle<Function>>, kernel: Handle<Kernel>) -> Result {
    function
        .required()?
        .set(kernel.get()?.function(&Context::current()?.state)?.handle)
}

pub fn kernel_library(library: Out<Handle<Library>>, kernel: Handle<Kernel>) -> Result {
    library.required()?.set(kernel.get()?.library.handle)
}

pub fn kernel_name(name: Out<*const c_char>, kernel: Handle<Kernel>) -> Result {
    let (name, kernel) = (name.required()?, kernel.get()?);
    name.set(kernel.library.program.kernel_names[kernel.index].as_ptr())
}

pub fn kernel_parameter(
    kernel: Handle<Kernel>,
    index: usize,
    offset: Out<usize>,
    bytes: Out<usize>,
) -> Result {
    offset.required()?;
    let kernel = kernel.get()?;
    let interface = kernel.library.program.source.interface();
    function::describe_parameter(&interface.kernels[kernel.index], index, offset, bytes)
}

pub fn kernel_parameter_count(kernel: Handle<Kernel>, count: Out<usize>) -> Result {
    let kernel = kernel.get()?;
    count.set(
        kernel.library.program.source.interface().kernels[kernel.index]
            .parameters
            .len(),
    )
}

/// Runs `action` in a context on `device`: the current one if it is there, else the primary one.
fn on_device<T>(device: CUdevice, action: impl FnOnce(&Arc<Context>) -> Result<T>) -> Result<T> {
    let device = Device::get(device)?;
    match Context::current() {
        Ok(context) if context.device.gpu == device.gpu => action(&context),
        _ => {
            let result = primary::retain(device)?
                .get()
                .and_then(|context| action(&context));
            primary::release(device).and(result)
        }
    }
}

pub fn kernel_attribute(
    value: Out<i32>,
    attribute: CUfunction_attribute,
    kernel: Handle<Kernel>,
    device: CUdevice,
) -> Result {
    let (kernel, value) = (kernel.get()?, value.required()?);
    value.set(on_device(device, |context| {
        function::attribute_of(&*kernel.function(context)?, attribute)
    })?)
}

pub fn set_kernel_attribute(
    attribute: CUfunction_attribute,
    value: i32,
    kernel: Handle<Kernel>,
    device: CUdevice,
) -> Result {
    let (kernel, setting) = (kernel.get()?, function::setting(attribute, value)?);
    on_device(device, |context| kernel.set(context, setting))
}

/// A Radeon's caches and shared memory are separate, so the preference changes nothing.
pub fn set_kernel_cache_preference(
    kernel: Handle<Kernel>,
    preference: CUfunc_cache,
    device: CUdevice,
) -> Result {
    kernel.get()?;
    Device::get(device)?;
    check_cache_preference(preference)
}
