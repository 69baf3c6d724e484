//! Kernel launches.

use std::sync::Arc;

use cuda_macros::DefaultStream;
use cuda_types::*;

use super::function::resolve;
use super::hints;
use super::stream_arg::StreamArg;
use crate::abi::In;
use crate::core::capture;
use crate::core::context::Context;
use crate::core::graph::{KernelCall, Operation};
use crate::core::handle::Handle;
use crate::core::hints::Holder;
use crate::core::launch::{Function, Launch, Parameters};
use crate::core::stream::Stream;
use crate::error::Result;
use crate::hip::Shape;

/// A kernel's arguments in one of CUDA's two forms: a pointer to each, or a list of keys and
/// values that names one buffer.
#[derive(Clone, Copy)]
pub struct Arguments {
    pub each: In<In<u8>>,
    pub extra: In<usize>,
}

impl Arguments {
    #[inline(always)]
    fn pack(self, kernel: &kernels::Kernel, packed: &mut Parameters) -> Result {
        ensure!(
            self.each.is_null() || self.extra.is_null(),
            INVALID_VALUE,
            "both kernelParams and extra are given"
        );
        if !self.extra.is_null() {
            return self.copy_buffer(kernel, packed);
        }
        packed.resize(kernel.parameter_bytes, 0);
        let pointers = self
            .each
            .slice(kernel.parameters.len(), "the kernel's arguments")?;
        for (parameter, pointer) in kernel.parameters.iter().zip(pointers) {
            packed[parameter.offset..][..parameter.size]
                .copy_from_slice(pointer.slice(parameter.size, "an argument")?);
        }
        Ok(())
    }

    fn copy_buffer(self, kernel: &kernels::Kernel, packed: &mut Parameters) -> Result {
        let (mut buffer, mut bytes) = (None, 0);
        for index in (0..).step_by(2) {
            match u32::try_from(self.extra.at(index, "extra")?) {
                Ok(CU_LAUNCH_PARAM_END_AS_INT) => break,
                Ok(CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) => {
                    buffer = Some(self.extra.cast::<In<u8>>().at(index + 1, "extra")?)
                }
                Ok(CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT) => {
                    bytes = self
                        .extra
                        .cast::<In<usize>>()
                        .at(index + 1, "extra")?
                        .read("the buffer's size")?;
                }
                _ => bail!(
                    INVALID_VALUE,
                    "entry {index} of extra is no CU_LAUNCH_PARAM key"
                ),
            }
        }
        let (name, wanted) = (&kernel.name, kernel.parameter_bytes);
        if wanted == 0 {
            return Ok(());
        }
        ensure!(
            bytes <= wanted,
            LAUNCH_OUT_OF_RESOURCES,
            "{name} takes {wanted} bytes of arguments, not {bytes}"
        );
        match buffer {
            Some(buffer) if bytes > 0 => {
                packed.extend_from_slice(buffer.slice(bytes, "the argument buffer")?);
                Ok(())
            }
            _ => bail!(
                INVALID_VALUE,
                "extra does not give the {wanted} bytes of arguments that {name} takes"
            ),
        }
    }
}

/// Checks a launch. A library's kernel means its function in `context`.
#[inline(always)]
pub fn prepare<'a>(
    context: &Arc<Context>,
    function: Handle<Function>,
    shape: Shape,
    arguments: Arguments,
    cooperative: bool,
    parameters: &'a mut Parameters,
) -> Result<Launch<'a>> {
    let function = resolve(function, || Ok(context.clone()))?;
    arguments.pack(function.kernel(), parameters)?;
    Launch::new(function, shape, parameters, cooperative)
}

#[inline]
fn launch(
    stream: StreamArg,
    function: Handle<Function>,
    shape: Shape,
    arguments: Arguments,
    cooperative: bool,
    attributes: &[CUlaunchAttribute],
) -> Result {
    let stream = stream.borrow()?;
    let mut room = Parameters::new();
    let launch = prepare(
        &stream.context,
        function,
        shape,
        arguments,
        cooperative,
        &mut room,
    );
    submit(&stream, launch, attributes)
}

/// A launch that has failed its checks spoils a capture, as on NVIDIA.
#[inline(always)]
pub fn submit(
    stream: &Arc<Stream>,
    launch: Result<Launch>,
    attributes: &[CUlaunchAttribute],
) -> Result {
    let launch = match &launch {
        Ok(launch) if Arc::ptr_eq(&launch.function.context, &stream.context) => launch,
        Ok(launch) => bail!(
            INVALID_HANDLE,
            "{:?} was loaded in another context than the stream's",
            launch.function.name()
        ),
        Err(error) => return Err(capture::invalidate(stream, error.clone())),
    };
    if capture::is_on(stream) {
        return add_to_capture(stream, launch, attributes);
    }
    stream.in_order(|queue| launch.run(queue))
}

#[cold]
fn add_to_capture(stream: &Stream, launch: &Launch, attributes: &[CUlaunchAttribute]) -> Result {
    let mut call = KernelCall::new(launch, Handle::NULL)?;
    let priority = CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PRIORITY;
    call.hints
        .set(priority, stream.hints.lock().get(priority))?;
    for attribute in attributes {
        // SAFETY: the union is a part of the caller's array, and longer than any value.
        let value = unsafe { In::from_raw((&raw const attribute.value).cast()) };
        if let Ok(value) = hints::read(Holder::KernelNode, attribute.id, value) {
            call.hints.set(attribute.id, value)?;
        }
    }
    capture::add(stream, Operation::Kernel(call))
}

#[expect(clippy::too_many_arguments, reason = "they are CUDA's")]
pub fn kernel(
    function: Handle<Function>,
    grid_x: u32,
    grid_y: u32,
    grid_z: u32,
    block_x: u32,
    block_y: u32,
    block_z: u32,
    shared_bytes: u32,
    stream: StreamArg,
    each: In<In<u8>>,
    extra: In<usize>,
) -> Result {
    let shape = Shape {
        grid: [grid_x, grid_y, grid_z],
        block: [block_x, block_y, block_z],
        shared_bytes,
    };
    launch(
        stream,
        function,
        shape,
        Arguments { each, extra },
        false,
        &[],
    )
}

#[expect(clippy::too_many_arguments, reason = "they are CUDA's")]
pub fn cooperative_kernel(
    function: Handle<Function>,
    grid_x: u32,
    grid_y: u32,
    grid_z: u32,
    block_x: u32,
    block_y: u32,
    block_z: u32,
    shared_bytes: u32,
    stream: StreamArg,
    each: In<In<u8>>,
) -> Result {
    let shape = Shape {
        grid: [grid_x, grid_y, grid_z],
        block: [block_x, block_y, block_z],
        shared_bytes,
    };
    launch(
        stream,
        function,
        shape,
        Arguments {
            each,
            extra: In::NULL,
        },
        true,
        &[],
    )
}

pub fn configured_kernel(
    config: In<CUlaunchConfig>,
    function: Handle<Function>,
    each: In<In<u8>>,
    extra: In<usize>,
    default: DefaultStream,
) -> Result {
    let config = config.read("the configuration")?;
    // SAFETY: the caller put this pointer in the structure, with that count.
    let attributes =
        unsafe { In::from_raw(config.attrs) }.slice(config.numAttrs as usize, "attributes")?;
    let mut cooperative = false;
    for attribute in attributes {
        cooperative |= asks_for_cooperation(attribute)?;
    }
    let shape = Shape {
        grid: [config.gridDimX, config.gridDimY, config.gridDimZ],
        block: [config.blockDimX, config.blockDimY, config.blockDimZ],
        shared_bytes: config.sharedMemBytes,
    };
    let stream = StreamArg::from_pointer(config.hStream).in_form(default);
    launch(
        stream,
        function,
        shape,
        Arguments { each, extra },
        cooperative,
        attributes,
    )
}

/// Refuses an attribute that would change what the kernel computes. The rest are hints.
fn asks_for_cooperation(attribute: &CUlaunchAttribute) -> Result<bool> {
    type Id = CUlaunchAttributeID;
    match attribute.id {
        Id::CU_LAUNCH_ATTRIBUTE_COOPERATIVE => {
            // SAFETY: the id says which member is set.
            return Ok(unsafe { attribute.value.cooperative } != 0);
        }
        Id::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION => {
            // SAFETY: as above.
            let size = unsafe { attribute.value.clusterDim };
            ensure!(
                size.x.max(size.y).max(size.z) <= 1,
                NOT_SUPPORTED,
                "this GPU has no clusters of blocks"
            );
        }
        Id::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT
        | Id::CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT
        | Id::CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE => {
            bail!(
                NOT_SUPPORTED,
                "launch attribute {} is not supported",
                attribute.id.0
            )
        }
        id => ensure!(
            id.0 <= Id::CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING.0,
            INVALID_VALUE,
            "there is no launch attribute {}",
            id.0
        ),
    }
    Ok(false)
}
