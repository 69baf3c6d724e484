//! Green contexts, and the sets of multiprocessors that they are made from.

use std::sync::Arc;

use cuda_types::{CUdevice, CUexecAffinityParam, CUexecAffinityType, CUstream_flags};

use super::arguments::{In, List, Out};
use super::context;
use super::stream_arg::StreamArg;
use crate::base::handle::{Handle, object};
use crate::base::id::new_id;
use crate::device::{Device, Units};
use crate::error::{Result, known_flags};
use crate::lifecycle::primary;
use crate::queue::context::Context;
use crate::queue::event::Event;
use crate::queue::stream::{Kind, Stream};

const MULTIPROCESSORS: u32 = 1;
/// As on NVIDIA's GPUs of the compute capability that we report.
const SMALLEST_PART: u32 = 4;
const PART_STEP: u32 = 2;

/// A `CUdevResource`. What comes before `count` is the driver's own.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Resource {
    kind: u32,
    device: CUdevice,
    /// The same in all the parts of one split, and zero in what can be split.
    split: u64,
    units: Units,
    unused: [u32; 4],
    count: u32,
    smallest_part: u32,
    part_step: u32,
    later_fields: [u32; 9],
}

const _: () = assert!(size_of::<Resource>() == 144);

/// What a `CUdevResourceDesc` names. CUDA has no call that frees one.
pub struct Description(CUdevice, Units);

object!(Description, "resource descriptor", INVALID_VALUE);

fn check_kind(kind: u32) -> Result {
    ensure!(
        kind == MULTIPROCESSORS,
        INVALID_RESOURCE_TYPE,
        "resource type {kind} is not that of multiprocessors"
    );
    Ok(())
}

impl Resource {
    fn new(device: CUdevice, split: u64, units: Units) -> Self {
        match units.iter().count() as u32 {
            0 => Self::default(),
            count => Self {
                kind: MULTIPROCESSORS,
                device,
                split,
                units,
                count,
                smallest_part: SMALLEST_PART,
                part_step: PART_STEP,
                ..Self::default()
            },
        }
    }

    fn of(device: &Device, units: Option<Units>) -> Self {
        let all = || (0..device.properties.multiProcessorCount as usize).collect();
        Self::new(device.ordinal(), 0, units.unwrap_or_else(all))
    }

    fn of_context(context: &Context) -> Self {
        Self::of(context.device, context.green().map(|green| green.units))
    }
}

pub fn device_resource(device: CUdevice, resource: Out<Resource>, kind: u32) -> Result {
    let device = Device::get(device)?;
    check_kind(kind).and_then(|()| resource.set(Resource::of(device, None)))
}

pub fn context_resource(context: Handle<Context>, resource: Out<Resource>, kind: u32) -> Result {
    let context = context.get()?;
    check_kind(kind).and_then(|()| resource.set(Resource::of_context(&context)))
}

pub fn stream_resource(stream: StreamArg, resource: Out<Resource>, kind: u32) -> Result {
    let stream = stream.get()?;
    let units = stream.green().map(|green| green.units);
    check_kind(kind).and_then(|()| resource.set(Resource::of(stream.context.device, units)))
}

/// The flags concern clusters of blocks.
///
/// # Safety
/// `parts` is null, or has room for as many as `count` says.
pub unsafe fn split(
    parts: Out<Resource>,
    count: Out<u32>,
    whole: In<Resource>,
    rest: Out<Resource>,
    _flags: u32,
    least: u32,
) -> Result {
    let (whole, wanted) = (
        whole.read("the resource")?,
        count.as_input().read("the count")?,
    );
    check_kind(whole.kind)?;
    ensure!(
        whole.split == 0,
        INVALID_RESOURCE_CONFIGURATION,
        "a part can be split only once it is a green context's"
    );
    let units: Vec<_> = whole.units.iter().collect();
    ensure!(
        least as usize <= units.len(),
        INVALID_RESOURCE_CONFIGURATION,
        "the resource has {} multiprocessors, not {least}",
        units.len()
    );
    let size = (least.max(SMALLEST_PART).next_multiple_of(PART_STEP) as usize)
        .min(units.len())
        .max(1);
    if parts.is_null() {
        return count.set((units.len() / size) as u32);
    }
    ensure!(wanted > 0, INVALID_VALUE, "no part is asked for");
    let (made, split) = ((units.len() / size).min(wanted as usize), new_id());
    let part =
        |units: &[usize]| Resource::new(whole.device, split, units.iter().copied().collect());
    // SAFETY: the caller's promise.
    unsafe { parts.with_length(made) }.fill(units.chunks(size).map(part))?;
    rest.set_if_wanted(part(&units[made * size..]));
    count.set(made as u32)
}

pub fn describe(description: Out<Handle<Description>>, resources: List<Resource>) -> Result {
    let (description, resources) = (description.required()?, resources.read("resources")?);
    let Some(first) = resources.first() else {
        bail!(INVALID_VALUE, "no resource is given");
    };
    resources.iter().try_for_each(|it| check_kind(it.kind))?;
    let units: Units = resources.iter().flat_map(|it| it.units.iter()).collect();
    let are_on_one_device = resources.iter().all(|it| it.device == first.device);
    ensure!(
        are_on_one_device && !units.mask().is_empty(),
        INVALID_RESOURCE_CONFIGURATION,
        "the resources are not parts of one device"
    );
    description.set(Handle::new(
        None,
        Arc::new(Description(first.device, units)),
    )?)
}

pub fn create(
    green: Out<Handle<Context>>,
    description: Handle<Description>,
    device: CUdevice,
    flags: u32,
) -> Result {
    const DEFAULT_STREAM: u32 = 1;
    let (green, device, description) =
        (green.required()?, Device::get(device)?, description.get()?);
    known_flags(flags, DEFAULT_STREAM)?;
    ensure!(
        description.0 == device.ordinal(),
        INVALID_VALUE,
        "the resources are another device's"
    );
    let made = primary::retain(device)?
        .get()
        .and_then(|primary| primary.open_green(description.1));
    green.set(made.inspect_err(|_| _ = primary::release(device))?)
}

fn find(green: Handle<Context>) -> Result<Arc<Context>> {
    let context = green.get()?;
    ensure!(
        context.green().is_some(),
        INVALID_CONTEXT,
        "{green:?} is no green context"
    );
    Ok(context)
}

pub fn destroy(green: Handle<Context>) -> Result {
    let context = find(green)?;
    let device = context.device;
    context.close_green()?;
    drop(context);
    primary::release(device)
}

pub fn as_context(context: Out<Handle<Context>>, green: Handle<Context>) -> Result {
    context.set(find(green)?.handle)
}

pub fn id(green: Handle<Context>, id: Out<u64>) -> Result {
    id.set(find(Context::given_or_current(green)?.handle)?.own_id())
}

pub fn resource(green: Handle<Context>, resource: Out<Resource>, kind: u32) -> Result {
    context_resource(find(green)?.handle, resource, kind)
}

pub fn create_stream(
    stream: Out<Handle<Stream>>,
    green: Handle<Context>,
    flags: u32,
    priority: i32,
) -> Result {
    let (stream, context) = (stream.required()?, find(green)?);
    ensure!(
        flags == CUstream_flags::CU_STREAM_NON_BLOCKING.0,
        INVALID_VALUE,
        "the flags must be CU_STREAM_NON_BLOCKING"
    );
    stream.set(context.create_stream(Kind::NonBlocking, priority)?)
}

pub fn record_event(green: Handle<Context>, event: Handle<Event>) -> Result {
    context::record_event(find(green)?.handle, event)
}

pub fn wait_for_event(green: Handle<Context>, event: Handle<Event>) -> Result {
    context::wait_for_event(find(green)?.handle, event)
}

/// Affinities are the older way to the same end, which needs NVIDIA's multi-process server.
pub fn has_affinity(answer: Out<i32>, _kind: u32, device: CUdevice) -> Result {
    Device::get(device).and_then(|_| answer.set(0))
}

pub fn affinity(affinity: Out<CUexecAffinityParam>, kind: CUexecAffinityType) -> Result {
    let context = Context::current()?;
    ensure!(
        kind == CUexecAffinityType::CU_EXEC_AFFINITY_TYPE_SM_COUNT,
        UNSUPPORTED_EXEC_AFFINITY,
        "there is no affinity type {}",
        kind.0
    );
    let mut answer = CUexecAffinityParam {
        type_: kind,
        ..Default::default()
    };
    answer.param.smCount.val = Resource::of_context(&context).count;
    affinity.set(answer)
}
