//! Libraries and their kernels.

use std::ffi::c_char;
use std::sync::Arc;

use cuda_types::{CUdevice, CUfunc_cache, CUfunction_attribute, CUjit_option, CUlibraryOption};
use kernels::Source;

use super::context::check_cache_preference;
use super::function;
use super::jit::JitOptions;
use super::module::{describe_variable, read_file};
use crate::abi::{In, Out, Text};
use crate::core::context::Context;
use crate::core::device::Device;
use crate::core::handle::Handle;
use crate::core::launch::Function;
use crate::core::library::{Kernel, Library};
use crate::core::module::{Module, Program};
use crate::error::Result;

/// An image in memory or in a file.
pub trait Image {
    fn source(self) -> Result<Source>;
}

impl Image for In<u8> {
    fn source(self) -> Result<Source> {
        self.read_image()
    }
}

impl Image for Text {
    fn source(self) -> Result<Source> {
        read_file(self)
    }
}

#[expect(clippy::too_many_arguments, reason = "they are CUDA's")]
pub fn load(
    library: Out<Handle<Library>>,
    image: impl Image,
    jit_options: In<CUjit_option>,
    jit_values: Out<usize>,
    jit_count: u32,
    options: In<CUlibraryOption>,
    // Neither option needs its value, and cuBLASLt passes none.
    _values: In<usize>,
    count: u32,
) -> Result {
    let library = library.required()?;
    for option in options.slice(count as usize, "options")? {
        let known = option.0 < CUlibraryOption::CU_LIBRARY_NUM_OPTIONS.0;
        ensure!(
            known,
            INVALID_VALUE,
            "there is no library option {}",
            option.0
        );
    }
    let source = JitOptions::new(jit_count, jit_options, jit_values)?.report(|| image.source())?;
    library.set(Library::load(Program::new(source))?)
}

pub fn unload(library: Handle<Library>) -> Result {
    library.get()?.unload()
}

pub fn module(module: Out<Handle<Module>>, library: Handle<Library>) -> Result {
    module
        .required()?
        .set(library.get()?.module(&Context::current()?)?.handle)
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
            .module(&Context::current()?)?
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
    describe_variable(address, bytes, &*library.get()?.managed_variable(name)?)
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

pub fn kernels(kernels: Out<Handle<Kernel>>, capacity: u32, library: Handle<Library>) -> Result {
    kernels.required()?;
    let library = library.get()?;
    let indices = (0..library.program.kernel_names.len()).take(capacity as usize);
    let handles: Result<Vec<_>> = indices.map(|index| library.kernel(index)).collect();
    kernels.fill(capacity as usize, handles?).map(drop)
}

pub fn kernel_function(function: Out<Handle<Function>>, kernel: Handle<Kernel>) -> Result {
    function
        .required()?
        .set(kernel.get()?.function(&Context::current()?)?.handle)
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

/// Runs `action` in a context on `device`: the current one if it is there, else the primary one.
fn on_device<T>(device: CUdevice, action: impl FnOnce(&Arc<Context>) -> Result<T>) -> Result<T> {
    let device = Device::get(device)?;
    match Context::current() {
        Ok(context) if context.device.gpu == device.gpu => action(&context),
        _ => {
            let result = device
                .retain_primary()
                .get()
                .and_then(|context| action(&context));
            device.release_primary().and(result)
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
