//! What a pointer is.

use std::ffi::c_void;

use cuda_types::{CUmemorytype, CUpointer_attribute};

use super::arguments::{In, List, Out};
use crate::error::{Report, Result};
use crate::memory::{self, Found, Residence};
use crate::queue::context::Context;

type Attribute = CUpointer_attribute;

/// Attributes differ in width, and no more than that may be written.
enum Answer {
    Narrow(u32),
    Wide(usize),
}

impl Answer {
    /// # Safety
    /// The place is for the attribute that this answers.
    unsafe fn write(self, place: Out<c_void>) -> Result {
        // SAFETY: the caller's promise.
        unsafe {
            match self {
                Self::Narrow(value) => place.cast().set(value),
                Self::Wide(value) => place.cast().set(value),
            }
        }
    }
}

/// `None` if that kind of memory has no such attribute.
fn answer(attribute: Attribute, found: &Found) -> Result<Option<Answer>> {
    use Answer::{Narrow, Wide};
    let allocation = &found.allocation;
    let residence = allocation.residence;
    let range = allocation
        .reserved_range()
        .unwrap_or((allocation.base, allocation.bytes));
    Ok(Some(match attribute {
        Attribute::CU_POINTER_ATTRIBUTE_CONTEXT => {
            Wide(allocation.owner.map_or(0, |owner| owner.handle))
        }
        Attribute::CU_POINTER_ATTRIBUTE_MEMORY_TYPE => Narrow(match residence {
            Residence::Pinned => CUmemorytype::CU_MEMORYTYPE_HOST.0,
            _ => CUmemorytype::CU_MEMORYTYPE_DEVICE.0,
        }),
        Attribute::CU_POINTER_ATTRIBUTE_DEVICE_POINTER => Wide(found.device_address()),
        Attribute::CU_POINTER_ATTRIBUTE_HOST_POINTER if residence == Residence::Device => {
            return Ok(None);
        }
        Attribute::CU_POINTER_ATTRIBUTE_HOST_POINTER => Wide(found.host_address()),
        Attribute::CU_POINTER_ATTRIBUTE_SYNC_MEMOPS => Narrow(allocation.sync_memops().into()),
        Attribute::CU_POINTER_ATTRIBUTE_BUFFER_ID
        | Attribute::CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID => Wide(allocation.id as usize),
        Attribute::CU_POINTER_ATTRIBUTE_IS_MANAGED => {
            Narrow((residence == Residence::Managed).into())
        }
        Attribute::CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL => {
            Narrow(allocation.device.ordinal() as u32)
        }
        Attribute::CU_POINTER_ATTRIBUTE_RANGE_START_ADDR => Wide(range.0),
        Attribute::CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR => Wide(allocation.base),
        Attribute::CU_POINTER_ATTRIBUTE_RANGE_SIZE => Wide(range.1),
        Attribute::CU_POINTER_ATTRIBUTE_MAPPING_SIZE => Wide(allocation.bytes),
        Attribute::CU_POINTER_ATTRIBUTE_MAPPED => Narrow(1),
        Attribute::CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE => {
            Narrow((crate::os::HAS_PROCESS_SHARING && allocation.is_shareable()).into())
        }
        Attribute::CU_POINTER_ATTRIBUTE_ACCESS_FLAGS => {
            let device = Context::current().map_or(allocation.device, |context| context.device);
            Narrow(allocation.access_of(device) as u32)
        }
        Attribute::CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES => Wide(
            allocation
                .backing()
                .is_some_and(|it| it.has_shareable_handle())
                .into(),
        ),
        Attribute::CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE => Wide(
            allocation
                .backing()
                .map_or(0, |backing| backing.pool().bits()),
        ),
        _ => return blank(attribute),
    }))
}

/// What the call for several attributes gives when there is nothing to say.
fn blank(attribute: Attribute) -> Result<Option<Answer>> {
    const NO_DEVICE: i32 = -2;
    let last = Attribute::CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE.0;
    ensure!(
        (1..=last).contains(&attribute.0),
        INVALID_VALUE,
        "there is no pointer attribute {}",
        attribute.0
    );
    Ok(match attribute {
        Attribute::CU_POINTER_ATTRIBUTE_P2P_TOKENS => {
            bail!(INVALID_VALUE, "AMD GPUs have no P2P tokens")
        }
        Attribute::CU_POINTER_ATTRIBUTE_RANGE_START_ADDR
        | Attribute::CU_POINTER_ATTRIBUTE_RANGE_SIZE => None,
        Attribute::CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL => Some(Answer::Narrow(NO_DEVICE as u32)),
        Attribute::CU_POINTER_ATTRIBUTE_MEMORY_TYPE
        | Attribute::CU_POINTER_ATTRIBUTE_SYNC_MEMOPS
        | Attribute::CU_POINTER_ATTRIBUTE_IS_MANAGED
        | Attribute::CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE
        | Attribute::CU_POINTER_ATTRIBUTE_MAPPED
        | Attribute::CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE
        | Attribute::CU_POINTER_ATTRIBUTE_ACCESS_FLAGS
        | Attribute::CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE => Some(Answer::Narrow(0)),
        _ => Some(Answer::Wide(0)),
    })
}

/// Programs ask this to tell pageable memory from the rest, so those refusals are not reported.
pub unsafe fn attribute(value: Out<c_void>, attribute: Attribute, address: usize) -> Result {
    value.required()?;
    let unknown = |cause| error!(INVALID_VALUE, "{address:#x} {cause}").reported(Report::Never);
    let found = memory::find(address).ok_or_else(|| unknown("is not in any live allocation"))?;
    let answer = answer(attribute, &found)?.ok_or_else(|| unknown("has no host address"))?;
    // SAFETY: the caller's promise.
    unsafe { answer.write(value) }
}

pub unsafe fn attributes(
    attributes: List<Attribute>,
    values: List<Out<c_void>>,
    address: usize,
) -> Result {
    ensure!(
        attributes.count() > 0,
        INVALID_VALUE,
        "no attribute is asked for"
    );
    let (attributes, values) = (attributes.read("attributes")?, values.read("results")?);
    let found = memory::find(address);
    let answers = attributes.iter().zip(values).map(|(&attribute, value)| {
        value.required()?;
        match &found {
            Some(found) => answer(attribute, found)?
                .map_or_else(|| blank(attribute), |answer| Ok(Some(answer))),
            None if attribute == Attribute::CU_POINTER_ATTRIBUTE_HOST_POINTER => {
                Ok(Some(Answer::Wide(address)))
            }
            None => blank(attribute),
        }
    });
    let answers: Vec<_> = answers.collect::<Result<_>>()?;
    for (answer, value) in answers.into_iter().zip(values) {
        // SAFETY: the caller's promise.
        answer.map_or(Ok(()), |answer| unsafe { answer.write(*value) })?;
    }
    Ok(())
}

pub fn set_attribute(value: In<u32>, attribute: Attribute, address: usize) -> Result {
    let value = value.read("the value")?;
    ensure!(
        attribute == Attribute::CU_POINTER_ATTRIBUTE_SYNC_MEMOPS,
        INVALID_VALUE,
        "pointer attribute {} cannot be set",
        attribute.0
    );
    let found = memory::find(address);
    let found =
        found.ok_or_else(|| error!(INVALID_VALUE, "{address:#x} is not in any live allocation"))?;
    found.allocation.set_sync_memops(value != 0);
    Ok(())
}
