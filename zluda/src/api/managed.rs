//! Advice for managed memory, and prefetching. HIP hears of both only if it can move pages.

use std::ops::Range;
use std::sync::Arc;

use cuda_types::{CUmem_advise as Advise, CUmem_range_attribute as Attribute, *};

use super::batch::{batch_stream, spread};
use super::stream_arg::StreamArg;
use crate::abi::{In, Out};
use crate::core::capture;
use crate::core::context::Context;
use crate::core::device::Device;
use crate::core::memory::advice::Advice;
use crate::core::memory::{self, Allocation, Location, Residence};
use crate::core::stream::{Kind, Stream};
use crate::error::{Result, known_flags};
use crate::hip::{self, Gpu, Hint};
use crate::os;

const CPU: i32 = -1;
const NOWHERE: i32 = -2;

struct Managed {
    allocation: Arc<Allocation>,
    addresses: Range<usize>,
}

impl Managed {
    #[track_caller]
    fn new(address: usize, bytes: usize) -> Result<Self> {
        let fits =
            |found: &memory::Found| (1..=found.allocation.bytes - found.offset).contains(&bytes);
        match memory::find(address).filter(fits) {
            Some(found) if found.allocation.residence == Residence::Managed => Ok(Self {
                allocation: found.allocation,
                addresses: address..address + bytes,
            }),
            _ => bail!(
                INVALID_VALUE,
                "{bytes} bytes at {address:#x} are no range of one managed allocation"
            ),
        }
    }

    fn can_move(&self) -> bool {
        self.allocation.device.properties.concurrentManagedAccess != 0
    }

    fn remember(&self, change: impl Fn(&mut Advice)) {
        self.allocation
            .advice
            .lock()
            .change(self.addresses.clone(), change);
    }

    fn prefetch(&self, to: Location, stream: &Arc<Stream>) -> Result {
        stream.in_order(|queue| match self.can_move() {
            true => queue.prefetch(self.addresses.start, self.addresses.len(), gpu_at(to)),
            false => Ok(()),
        })?;
        self.remember(|advice| advice.last_prefetch = Some(to));
        Ok(())
    }
}

fn gpu_at(location: Location) -> Option<Gpu> {
    match location {
        Location::Device(ordinal) => Some(Gpu(ordinal)),
        _ => None,
    }
}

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
    let (range, named) = (Managed::new(address, bytes)?, processor.locate()?);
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
    if range.can_move() {
        hip::advise(address, bytes, hint, gpu_at(location))?;
    }
    range.remember(|advice| change(advice, location));
    Ok(())
}

fn answer(advice: &Advice, attribute: Attribute, bytes: usize) -> Result<Vec<i32>> {
    let ordinal = |location: Option<Location>| {
        location.map_or(NOWHERE, |location| {
            gpu_at(location).map_or(CPU, |gpu| gpu.0)
        })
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

fn describe(
    values: &[Out<i32>],
    sizes: &[usize],
    attributes: &[Attribute],
    address: usize,
    bytes: usize,
) -> Result {
    let range = Managed::new(address, bytes)?;
    let advice = range.allocation.advice.lock().common(range.addresses);
    values
        .iter()
        .try_for_each(|value| value.required().map(drop))?;
    let answers = attributes
        .iter()
        .zip(sizes)
        .map(|(&attribute, &size)| answer(&advice, attribute, size));
    let answers: Vec<_> = answers.collect::<Result<_>>()?;
    for ((value, size), answer) in values.iter().zip(sizes).zip(answers) {
        value.fill(
            size / 4,
            answer.into_iter().chain(std::iter::repeat(NOWHERE)),
        )?;
    }
    Ok(())
}

pub fn attribute(
    value: Out<i32>,
    size: usize,
    attribute: Attribute,
    address: usize,
    bytes: usize,
) -> Result {
    describe(&[value], &[size], &[attribute], address, bytes)
}

pub fn attributes(
    values: In<Out<i32>>,
    sizes: In<usize>,
    attributes: In<Attribute>,
    count: usize,
    address: usize,
    bytes: usize,
) -> Result {
    ensure!(count > 0, INVALID_VALUE, "no attribute is asked for");
    describe(
        values.slice(count, "results")?,
        sizes.slice(count, "sizes")?,
        attributes.slice(count, "attributes")?,
        address,
        bytes,
    )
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
    Managed::new(address, bytes)?.prefetch(to.locate()?, &stream)
}

fn read_ranges(
    addresses: In<usize>,
    sizes: In<usize>,
    count: usize,
    flags: u64,
) -> Result<Vec<Managed>> {
    known_flags(flags, 0u32)?;
    ensure!(count > 0, INVALID_VALUE, "the batch is empty");
    let pairs = addresses
        .slice(count, "addresses")?
        .iter()
        .zip(sizes.slice(count, "sizes")?);
    pairs
        .map(|(&address, &bytes)| Managed::new(address, bytes))
        .collect()
}

#[expect(clippy::too_many_arguments, reason = "they are CUDA's")]
pub fn prefetch_batch(
    addresses: In<usize>,
    sizes: In<usize>,
    count: usize,
    locations: In<CUmemLocation>,
    starts: In<usize>,
    location_count: usize,
    flags: u64,
    stream: StreamArg,
) -> Result {
    let (stream, ranges) = (
        batch_stream(stream)?,
        read_ranges(addresses, sizes, count, flags)?,
    );
    let locations = spread(locations, starts, location_count, count, Processor::locate)?;
    ranges
        .iter()
        .zip(locations)
        .try_for_each(|(range, to)| range.prefetch(to, &stream))
}

/// The contents are undefined afterwards, so leaving them as they are is right.
pub fn discard_batch(
    addresses: In<usize>,
    sizes: In<usize>,
    count: usize,
    flags: u64,
    stream: StreamArg,
) -> Result {
    batch_stream(stream)?;
    read_ranges(addresses, sizes, count, flags).map(drop)
}

/// Attachment only lets the host use memory while kernels run, which HIP always allows.
pub fn attach(stream: StreamArg, address: usize, bytes: usize, flags: CUmemAttach_flags) -> Result {
    let stream = stream.get()?;
    capture::forbid(&stream)?;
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
    let allocation = Managed::new(address, 1)?.allocation;
    let is_whole = address == allocation.base && [0, allocation.bytes].contains(&bytes);
    ensure!(
        is_whole,
        INVALID_VALUE,
        "only a whole allocation can be attached"
    );
    Ok(())
}
