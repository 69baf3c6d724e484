//! Modules.

use std::path::Path;

use cuda_types::{CUjit_option, CUmoduleLoadingMode};
use kernels::Source;

use super::jit::JitOptions;
use crate::abi::{In, Out, Text};
use crate::core::context::Context;
use crate::core::handle::Handle;
use crate::core::launch::Function;
use crate::core::memory::Allocation;
use crate::core::module::{Module, Program};
use crate::error::Result;

pub fn file_contents(path: &Path) -> Result<Vec<u8>> {
    let bytes = kernels::read_image_file(path);
    bytes.map_err(|cause| error!(FILE_NOT_FOUND, "cannot read {}: {cause}", path.display()))
}

pub fn read_file(path: Text) -> Result<Source> {
    let path = path.read_path()?;
    let source = Source::from_bytes(&file_contents(&path)?);
    Ok(source.map_err(|error| error.about(&path.to_string_lossy()))?)
}

fn load(module: Out<Handle<Module>>, read: impl FnOnce() -> Result<Source>) -> Result {
    let (context, module) = (Context::current()?, module.required()?);
    module.set(Module::load(context, Program::new(read()?), None)?.handle)
}

pub fn load_file(module: Out<Handle<Module>>, path: Text) -> Result {
    load(module, || read_file(path))
}

pub fn load_data(module: Out<Handle<Module>>, image: In<u8>) -> Result {
    load(module, || image.read_image())
}

pub fn load_data_with(
    module: Out<Handle<Module>>,
    image: In<u8>,
    count: u32,
    options: In<CUjit_option>,
    values: Out<usize>,
) -> Result {
    load(module, || {
        JitOptions::new(count, options, values)?.report(|| image.read_image())
    })
}

pub fn unload(module: Handle<Module>) -> Result {
    let module = module.get()?;
    ensure!(
        !module.in_library,
        NOT_PERMITTED,
        "the module belongs to a library; unload that"
    );
    module.unload()
}

pub fn loading_mode(mode: Out<CUmoduleLoadingMode>) -> Result {
    mode.set(CUmoduleLoadingMode::CU_MODULE_LAZY_LOADING)
}

/// Compiles the kernel now, so that its faults show here and its first launch is quick.
pub fn function(function: Out<Handle<Function>>, module: Handle<Module>, name: Text) -> Result {
    let (module, out) = (module.get()?, function.required()?);
    let function = module.function(
        module
            .program
            .kernel_index(name.read("the kernel's name")?)?,
    )?;
    function.load()?;
    out.set(function.handle)
}

pub fn function_count(count: Out<u32>, module: Handle<Module>) -> Result {
    count
        .required()?
        .set(module.get()?.program.kernel_names.len() as u32)
}

pub fn functions(
    functions: Out<Handle<Function>>,
    capacity: u32,
    module: Handle<Module>,
) -> Result {
    functions.required()?;
    let module = module.get()?;
    let indices = (0..module.program.kernel_names.len()).take(capacity as usize);
    let handles: Result<Vec<_>> = indices
        .map(|index| Ok(module.function(index)?.handle))
        .collect();
    functions.fill(capacity as usize, handles?).map(drop)
}

pub fn variable(
    address: Out<usize>,
    bytes: Out<usize>,
    module: Handle<Module>,
    name: Text,
) -> Result {
    describe_variable(
        address,
        bytes,
        module.get()?.variable(name.read("the variable's name")?)?,
    )
}

pub fn describe_variable(address: Out<usize>, bytes: Out<usize>, variable: &Allocation) -> Result {
    ensure!(
        !address.is_null() || !bytes.is_null(),
        INVALID_VALUE,
        "both result pointers are null"
    );
    address.set_if_wanted(variable.base);
    bytes.set_if_wanted(variable.bytes);
    Ok(())
}
