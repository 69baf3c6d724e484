//! Launches as before CUDA 4, where the function itself holds the block's shape and the arguments.

use edge::DefaultStream;

use super::arguments::List;
use super::launch::submit_launch;
use super::stream_arg::Ordered;
use crate::base::handle::Handle;
use crate::code::function::{Function, Preset};
use crate::code::launch::{Launch, Parameters};
use crate::error::Result;
use crate::hip::Shape;

/// The most that any kernel takes.
const MAX_PARAMETER_BYTES: usize = 32764;

fn change(
    function: Handle<Function>,
    change: impl FnOnce(&Function, &mut Preset) -> Result,
) -> Result {
    let function = function.get()?;
    change(&function, &mut function.preset.lock())
}

pub fn set_block(function: Handle<Function>, x: u32, y: u32, z: u32) -> Result {
    change(function, |function, preset| {
        function.check_shape(Shape {
            grid: [1; 3],
            block: [x, y, z],
            shared_bytes: 0,
        })?;
        preset.block = Some([x, y, z]);
        Ok(())
    })
}

pub fn set_shared_bytes(function: Handle<Function>, bytes: u32) -> Result {
    function.get()?.preset.lock().shared_bytes = bytes;
    Ok(())
}

/// The kernel's own size is what counts.
pub fn set_parameter_bytes(function: Handle<Function>, bytes: u32) -> Result {
    write(function, bytes, &[])
}

fn write(function: Handle<Function>, offset: u32, bytes: &[u8]) -> Result {
    change(function, |_, Preset { parameters, .. }| {
        let (start, end) = (offset as usize, offset as usize + bytes.len());
        ensure!(
            end <= MAX_PARAMETER_BYTES,
            INVALID_VALUE,
            "a kernel takes at most {MAX_PARAMETER_BYTES} bytes of arguments"
        );
        parameters.resize(parameters.len().max(end), 0);
        parameters[start..end].copy_from_slice(bytes);
        Ok(())
    })
}

pub fn set_integer(function: Handle<Function>, offset: u32, value: u32) -> Result {
    write(function, offset, &value.to_ne_bytes())
}

pub fn set_float(function: Handle<Function>, offset: u32, value: f32) -> Result {
    write(function, offset, &value.to_ne_bytes())
}

pub fn set_bytes(function: Handle<Function>, offset: u32, value: List<u8>) -> Result {
    write(function, offset, value.read("the argument")?)
}

pub unsafe fn one_block(function: Handle<Function>) -> Result {
    // SAFETY: the caller's promise.
    unsafe { grid(function, 1, 1, DefaultStream::Legacy) }
}

pub unsafe fn grid(
    function: Handle<Function>,
    width: u32,
    height: u32,
    order: impl Ordered,
) -> Result {
    let (stream, function) = (order.stream()?, function.get()?);
    let Preset {
        block,
        shared_bytes,
        parameters,
    } = function.preset.lock().clone();
    let block =
        block.ok_or_else(|| error!(INVALID_VALUE, "cuFuncSetBlockShape has not been called"))?;
    let shape = Shape {
        grid: [width, height, 1],
        block,
        shared_bytes,
    };
    let mut parameters = Parameters::from_vec(parameters);
    // SAFETY: the caller's promise.
    let launch = unsafe { Launch::new(&function, shape, &mut parameters, false) };
    submit_launch(
        &stream,
        &launch.map_err(|error| stream.invalidate_capture(error))?,
        &[],
    )
}
