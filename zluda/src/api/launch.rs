//! Kernel launches.

use cuda_types::*;
use edge::DefaultStream;

use super::arguments::{In, List};
use super::event;
use super::function::resolve_in;
use super::stream_arg::StreamArg;
use crate::base::handle::Handle;
use crate::base::launch_attributes::check_cluster;
use crate::code::function::Function;
use crate::code::launch::{Launch, Parameters};
use crate::error::{Result, known_flags};
use crate::graph::{Operation, submit};
use crate::hip::Shape;
use crate::queue::event::Event;
use crate::queue::stream::Stream;

type Id = CUlaunchAttributeID;

/// A kernel's arguments in one of CUDA's two forms: a pointer to each, or a list of keys and
/// values that names one buffer.
#[derive(Clone, Copy)]
pub struct Arguments<'call> {
    pub each: In<'call, In<'call, u8>>,
    pub extra: In<'call, usize>,
}

impl Arguments<'_> {
    /// # Safety
    /// They are that kernel's.
    #[inline(always)]
    pub unsafe fn pack(self, kernel: &kernels::Kernel, packed: &mut Parameters) -> Result {
        ensure!(
            self.each.is_null() || self.extra.is_null(),
            INVALID_VALUE,
            "both kernelParams and extra are given"
        );
        if !self.extra.is_null() {
            // SAFETY: the caller's promise.
            return unsafe { self.copy_buffer(kernel, packed) };
        }
        packed.resize(kernel.parameter_bytes, 0);
        // SAFETY: there is a pointer for each parameter.
        let pointers = unsafe { self.each.with_length(kernel.parameters.len()) };
        for (parameter, pointer) in kernel
            .parameters
            .iter()
            .zip(pointers.read("the kernel's arguments")?)
        {
            // SAFETY: it points at a value of the parameter's size.
            let value = unsafe { pointer.with_length(parameter.size) };
            packed[parameter.offset..][..parameter.size]
                .copy_from_slice(value.read("an argument")?);
        }
        Ok(())
    }

    /// # Safety
    /// As for [`Self::pack`].
    unsafe fn copy_buffer(self, kernel: &kernels::Kernel, packed: &mut Parameters) -> Result {
        let (mut buffer, mut bytes) = (None, 0);
        // SAFETY: the list goes on until its last key, and nothing is read past that.
        let entry = |index| unsafe { self.extra.as_ptr().add(index).read_unaligned() };
        for index in (0..).step_by(2) {
            match u32::try_from(entry(index)) {
                Ok(CU_LAUNCH_PARAM_END_AS_INT) => break,
                Ok(CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) => buffer = Some(entry(index + 1)),
                Ok(CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT) => {
                    // SAFETY: this key's value points at a size.
                    bytes =
                        unsafe { In::from_raw(entry(index + 1) as _) }.read("the buffer's size")?;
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
                // SAFETY: the list gave this buffer that size.
                let buffer = unsafe { In::<u8>::from_raw(buffer as _).with_length(bytes) };
                packed.extend_from_slice(buffer.read("the argument buffer")?);
                Ok(())
            }
            _ => bail!(
                INVALID_VALUE,
                "extra does not give the {wanted} bytes of arguments that {name} takes"
            ),
        }
    }
}

/// A launch that fails its checks invalidates a capture, as on NVIDIA.
#[inline]
unsafe fn launch(
    stream: StreamArg,
    function: Handle<Function>,
    shape: Shape,
    arguments: Arguments,
    cooperative: bool,
    attributes: &[CUlaunchAttribute],
) -> Result {
    let (stream, mut room) = (stream.get()?, Parameters::new());
    let invalidate = |error| stream.invalidate_capture(error);
    let function = resolve_in(function, &stream.context).map_err(invalidate)?;
    // SAFETY: the caller's promise.
    let launch = unsafe {
        arguments
            .pack(function.kernel(), &mut room)
            .map_err(invalidate)?;
        Launch::new(&function, shape, &mut room, cooperative).map_err(invalidate)?
    };
    submit_launch(&stream, &launch, attributes)
}

#[inline(always)]
pub fn submit_launch(stream: &Stream, launch: &Launch, attributes: &[CUlaunchAttribute]) -> Result {
    let function = launch.function();
    ensure!(
        function.context.id == stream.context.id,
        INVALID_HANDLE,
        "{:?} was loaded in another context than the stream's",
        function.name()
    );
    submit(stream, Operation::Kernel(launch, attributes))
}

#[expect(clippy::too_many_arguments, reason = "they are CUDA's")]
pub unsafe fn kernel<'call>(
    function: Handle<Function>,
    grid_x: u32,
    grid_y: u32,
    grid_z: u32,
    block_x: u32,
    block_y: u32,
    block_z: u32,
    shared_bytes: u32,
    stream: StreamArg,
    each: In<'call, In<'call, u8>>,
    extra: In<'call, usize>,
) -> Result {
    let shape = Shape {
        grid: [grid_x, grid_y, grid_z],
        block: [block_x, block_y, block_z],
        shared_bytes,
    };
    // SAFETY: the caller's promise.
    unsafe {
        launch(
            stream,
            function,
            shape,
            Arguments { each, extra },
            false,
            &[],
        )
    }
}

#[expect(clippy::too_many_arguments, reason = "they are CUDA's")]
pub unsafe fn cooperative_kernel(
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
    // SAFETY: the caller's promise.
    unsafe {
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
}

pub unsafe fn configured_kernel<'call>(
    config: In<CUlaunchConfig>,
    function: Handle<Function>,
    each: In<'call, In<'call, u8>>,
    extra: In<'call, usize>,
    default: DefaultStream,
) -> Result {
    let config = config.read("the configuration")?;
    // SAFETY: the caller put this pointer in the structure, with that count.
    let attributes =
        unsafe { In::from_raw(config.attrs).with_length(config.numAttrs) }.read("attributes")?;
    let (mut cooperative, mut events) = (false, Vec::new());
    for attribute in attributes {
        cooperative |= asks_for_cooperation(attribute)?;
        events.extend(event_of(attribute)?);
    }
    let shape = Shape {
        grid: [config.gridDimX, config.gridDimY, config.gridDimZ],
        block: [config.blockDimX, config.blockDimY, config.blockDimZ],
        shared_bytes: config.sharedMemBytes,
    };
    let stream = StreamArg::from_pointer(config.hStream).in_form(default);
    for &(event, flags) in &events {
        let stream = stream.get()?;
        event::check_record(&*event.borrow()?, &stream, flags)?;
        ensure!(
            flags == 0 || stream.capture().is_some(),
            ILLEGAL_STATE,
            "an external record needs a stream that is being captured"
        );
    }
    // SAFETY: the caller's promise.
    unsafe {
        launch(
            stream,
            function,
            shape,
            Arguments { each, extra },
            cooperative,
            attributes,
        )
    }?;
    (events.into_iter()).try_for_each(|(event, flags)| event::record_with(event, stream, flags))
}

/// An event that may complete once the kernel has got far enough, with its flags. Here that is the end.
fn event_of(attribute: &CUlaunchAttribute) -> Result<Option<(Handle<Event>, u32)>> {
    if ![
        Id::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT,
        Id::CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT,
    ]
    .contains(&attribute.id)
    {
        return Ok(None);
    }
    // SAFETY: both members start with these fields.
    let given = unsafe { attribute.value.launchCompletionEvent };
    let event = Handle::<Event>::from_pointer(given.event);
    ensure!(
        event.borrow()?.is_plain(),
        NOT_SUPPORTED,
        "a launch's event cannot be timed or shared"
    );
    Ok(Some((event, given.flags as u32)))
}

/// Refuses an attribute that would change what the kernel computes. The rest are hints.
fn asks_for_cooperation(attribute: &CUlaunchAttribute) -> Result<bool> {
    match attribute.id {
        Id::CU_LAUNCH_ATTRIBUTE_COOPERATIVE => {
            // SAFETY: the id says which member is set.
            return Ok(unsafe { attribute.value.cooperative } != 0);
        }
        Id::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION => {
            // SAFETY: as above.
            let size = unsafe { attribute.value.clusterDim };
            check_cluster([size.x, size.y, size.z])?;
        }
        Id::CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION => {
            // SAFETY: as above.
            let size = unsafe { attribute.value.preferredClusterDim };
            check_cluster([size.x, size.y, size.z].map(|size| size.min(1)))?;
        }
        Id::CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE => {
            bail!(NOT_SUPPORTED, "kernels cannot update a graph")
        }
        // The last two came after CUDA 13.0.
        CUlaunchAttributeID(0..=2 | 4..=14 | 16..=18) => {}
        id => bail!(INVALID_VALUE, "a launch has no attribute {}", id.0),
    }
    Ok(false)
}

/// On one device, it is a cooperative launch. The flags concern the others.
pub unsafe fn on_several_devices(launches: List<CUDA_LAUNCH_PARAMS>, flags: u32) -> Result {
    known_flags(flags, 3u32)?;
    let launches = launches.read("launches")?;
    let mut devices = Vec::new();
    for given in launches {
        devices.push(
            Handle::<Stream>::from_pointer(given.hStream)
                .get()?
                .context
                .device
                .ordinal(),
        );
    }
    let are_apart = (0..devices.len()).all(|index| !devices[..index].contains(&devices[index]));
    ensure!(
        are_apart && !launches.is_empty(),
        INVALID_VALUE,
        "there must be one launch for each device"
    );
    let [given] = launches else {
        bail!(NOT_SUPPORTED, "a grid cannot span several GPUs");
    };
    let shape = Shape {
        grid: [given.gridDimX, given.gridDimY, given.gridDimZ],
        block: [given.blockDimX, given.blockDimY, given.blockDimZ],
        shared_bytes: given.sharedMemBytes,
    };
    let (stream, function) = (
        StreamArg::from_pointer(given.hStream),
        Handle::from_pointer(given.function),
    );
    // SAFETY: the caller's promise.
    unsafe {
        let arguments = Arguments {
            each: In::from_raw(given.kernelParams.cast()),
            extra: In::NULL,
        };
        launch(stream, function, shape, arguments, true, &[])
    }
}
