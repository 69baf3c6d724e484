//! Advice for managed memory, and prefetching.

use cuda_types::{CUmem_advise as Advise, CUmem_range_attribute as Attribute, *};

use super::arguments::{Buffer, List, Out};
use super::batch::{batch_stream, spread};
use super::stream_arg::StreamArg;
use crate::device::Device;
use crate::error::{Result, known_flags};
use crate::graph::{Operation, submit};
use crate::hip::Hint;
use crate::memory::Location;
use crate::memory::advice::Advice;
use crate::os;
use crate::queue::context::Context;
use crate::queue::stream::Kind;
use crate::resources::managed::ManagedRange;

const CPU: i32 = -1;
const NOWHERE: i32 = -2;

/// The two ways in which these calls have named a processor.
pub trait Processor {
    fn locate(self) -> Result<Location>;
}

impl Processor for CUdevice {
    fn locate(self) -> Result<Location> {
        if self == CPU {
            Ok(Location::Host)
        } else {
            Ok(Location::Device(Device::get(self)?.ordinal()))
        }
    }
}

impl Processor for CUmemLocation {
    fn locate(self) -> Result<Location> {
        match self.type_ {
            CUmemLocationType::CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT => {
                Ok(Location::Node(os::current_memory_node()))
            }
            _ => Location::new(self),
        }
    }
}

pub fn advise_device(address: usize, bytes: usize, advice: Advise, device: CUdevice) -> Result {
    let needs_device = matches!(
        advice,
        Advise::CU_MEM_ADVISE_SET_PREFERRED_LOCATION
            | Advise::CU_MEM_ADVISE_SET_ACCESSED_BY
            | Advise::CU_MEM_ADVISE_UNSET_ACCESSED_BY
    );
    advise(
        address,
        bytes,
        advice,
        if needs_device { device } else { CPU },
    )
}

pub fn advise(address: usize, bytes: usize, advice: Advise, processor: impl Processor) -> Result {
    Context::current()?;
    let (range, named) = (ManagedRange::new(address, bytes)?, processor.locate()?);
    // As on NVIDIA, a preference for one node reads back as one for the host.
    let location = if named.is_host() {
        Location::Host
    } else {
        named
    };
    let (hint, change): (_, fn(&mut Advice, Location)) = match advice {
        Advise::CU_MEM_ADVISE_SET_READ_MOSTLY => (Hint::hipMemAdviseSetReadMostly, |advice, _| {
            advice.read_mostly = true
        }),
        Advise::CU_MEM_ADVISE_UNSET_READ_MOSTLY => {
            (Hint::hipMemAdviseUnsetReadMostly, |advice, _| {
                advice.read_mostly = false
            })
        }
        Advise::CU_MEM_ADVISE_SET_PREFERRED_LOCATION => {
            (Hint::hipMemAdviseSetPreferredLocation, |advice, at| {
                advice.preferred = Some(at)
            })
        }
        Advise::CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION => {
            (Hint::hipMemAdviseUnsetPreferredLocation, |advice, _| {
                advice.preferred = None
            })
        }
        Advise::CU_MEM_ADVISE_SET_ACCESSED_BY if named == location => {
            (Hint::hipMemAdviseSetAccessedBy, |advice, by| {
                if let Err(place) = advice.accessed_by.binary_search(&by) {
                    advice.accessed_by.insert(place, by);
                }
            })
        }
        Advise::CU_MEM_ADVISE_UNSET_ACCESSED_BY if named == location => {
            (Hint::hipMemAdviseUnsetAccessedBy, |advice, by| {
                advice.accessed_by.retain(|&other| other != by)
            })
        }
        _ => bail!(
            INVALID_VALUE,
            "there is no advice {} for {named:?}",
            advice.0
        ),
    };
    range.advise(hint, location, |advice| change(advice, location))
}

fn answer(advice: &Advice, attribute: Attribute, bytes: usize) -> Result<Vec<i32>> {
    let ordinal = |location| match location {
        None => NOWHERE,
        Some(Location::Device(ordinal)) => ordinal,
        Some(_) => CPU,
    };
    let typed = |location| match location {
        None => (CUmemLocationType::CU_MEM_LOCATION_TYPE_INVALID, NOWHERE),
        Some(Location::Device(ordinal)) => {
            (CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE, ordinal)
        }
        Some(Location::Host) => (CUmemLocationType::CU_MEM_LOCATION_TYPE_HOST, CPU),
        Some(Location::Node(node)) => (
            CUmemLocationType::CU_MEM_LOCATION_TYPE_HOST_NUMA,
            node as i32,
        ),
    };
    let is_list = attribute == Attribute::CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY;
    let fits = bytes == 4 || (is_list && bytes > 0 && bytes.is_multiple_of(4));
    ensure!(
        fits,
        INVALID_VALUE,
        "range attribute {} does not have {bytes} bytes",
        attribute.0
    );
    Ok(vec![match attribute {
        _ if is_list => {
            return Ok(advice
                .accessed_by
                .iter()
                .map(|&user| ordinal(Some(user)))
                .collect());
        }
        Attribute::CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY => advice.read_mostly.into(),
        Attribute::CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION => ordinal(advice.preferred),
        Attribute::CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE => {
            typed(advice.preferred).0.0 as i32
        }
        Attribute::CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID => typed(advice.preferred).1,
        Attribute::CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION => ordinal(advice.last_prefetch),
        Attribute::CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE => {
            typed(advice.last_prefetch).0.0 as i32
        }
        Attribute::CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID => {
            typed(advice.last_prefetch).1
        }
        _ => bail!(INVALID_VALUE, "there is no range attribute {}", attribute.0),
    }])
}

/// # Safety
/// Each value has room for its size.
unsafe fn describe(
    values: &[Out<i32>],
    sizes: &[usize],
    attributes: &[Attribute],
    address: usize,
    bytes: usize,
) -> Result {
    let advice = ManagedRange::new(address, bytes)?.advice();
    values
        .iter()
        .try_for_each(|value| value.required().map(drop))?;
    let answers = attributes
        .iter()
        .zip(sizes)
        .map(|(&attribute, &size)| answer(&advice, attribute, size));
    let answers: Vec<_> = answers.collect::<Result<_>>()?;
    for ((value, size), answer) in values.iter().zip(sizes).zip(answers) {
        // SAFETY: the caller's promise.
        let value: Buffer<_> = unsafe { value.with_length(size / 4) };
        value.fill(answer.into_iter().chain(std::iter::repeat(NOWHERE)))?;
    }
    Ok(())
}

pub unsafe fn attribute(
    value: Out<i32>,
    size: usize,
    attribute: Attribute,
    address: usize,
    bytes: usize,
) -> Result {
    // SAFETY: the caller's promise.
    unsafe { describe(&[value], &[size], &[attribute], address, bytes) }
}

pub unsafe fn attributes(
    values: List<Out<i32>>,
    sizes: List<usize>,
    attributes: List<Attribute>,
    address: usize,
    bytes: usize,
) -> Result {
    ensure!(
        values.count() > 0,
        INVALID_VALUE,
        "no attribute is asked for"
    );
    let (values, sizes) = (values.read("results")?, sizes.read("sizes")?);
    // SAFETY: the caller's promise.
    unsafe {
        describe(
            values,
            sizes,
            attributes.read("attributes")?,
            address,
            bytes,
        )
    }
}

pub fn prefetch_to_device(
    address: usize,
    bytes: usize,
    device: CUdevice,
    stream: StreamArg,
) -> Result {
    prefetch(address, bytes, device, 0, stream)
}

pub fn prefetch(
    address: usize,
    bytes: usize,
    to: impl Processor,
    flags: u32,
    stream: StreamArg,
) -> Result {
    let stream = stream.get()?;
    known_flags(flags, 0u32)?;
    submit(
        &stream,
        Operation::Prefetch(&[(ManagedRange::new(address, bytes)?, to.locate()?)]),
    )
}

fn read_ranges(
    addresses: List<usize>,
    sizes: List<usize>,
    flags: u64,
) -> Result<Vec<ManagedRange>> {
    known_flags(flags, 0u32)?;
    ensure!(sizes.count() > 0, INVALID_VALUE, "the batch is empty");
    let pairs = addresses
        .read("addresses")?
        .iter()
        .zip(sizes.read("sizes")?);
    pairs
        .map(|(&address, &bytes)| ManagedRange::new(address, bytes))
        .collect()
}

pub fn prefetch_batch(
    addresses: List<usize>,
    sizes: List<usize>,
    locations: List<CUmemLocation>,
    starts: List<usize>,
    flags: u64,
    stream: StreamArg,
) -> Result {
    let (stream, ranges) = (batch_stream(stream)?, read_ranges(addresses, sizes, flags)?);
    let locations = spread(locations, starts, ranges.len(), Processor::locate)?;
    let moves: Vec<_> = ranges.into_iter().zip(locations).collect();
    submit(&stream, Operation::Prefetch(&moves))
}

/// The contents are undefined afterwards, so leaving them as they are is right.
pub fn discard_batch(
    addresses: List<usize>,
    sizes: List<usize>,
    flags: u64,
    stream: StreamArg,
) -> Result {
    batch_stream(stream)?;
    read_ranges(addresses, sizes, flags).map(drop)
}

/// Attachment only lets the host use memory while kernels run, which HIP always allows.
pub fn attach(stream: StreamArg, address: usize, bytes: usize, flags: CUmemAttach_flags) -> Result {
    let stream = stream.get()?;
    stream.forbid_capture()?;
    let is_known = match flags {
        CUmemAttach_flags::CU_MEM_ATTACH_SINGLE => stream.kind != Kind::Legacy,
        other => matches!(
            other,
            CUmemAttach_flags::CU_MEM_ATTACH_GLOBAL | CUmemAttach_flags::CU_MEM_ATTACH_HOST
        ),
    };
    ensure!(
        is_known,
        INVALID_VALUE,
        "memory cannot be attached to this stream with flags {:#x}",
        flags.0
    );
    let allocation = ManagedRange::new(address, 1)?.allocation;
    let is_whole = address == allocation.base && [0, allocation.bytes].contains(&bytes);
    ensure!(
        is_whole,
        INVALID_VALUE,
        "only a whole allocation can be attached"
    );
    Ok(())
}
