//! Nodes that allocate and free memory.

use std::ffi::c_void;

use cuda_types::{CUgraphMem_attribute as Attribute, *};

use super::parameters::Shown;
use super::{Nodes, NodesOut, read_dependencies};
use crate::abi::{In, Out};
use crate::api::pool::{check_properties, device_for_graph, reset_mark};
use crate::core::device::Device;
use crate::core::graph::memory::{Wish, with_gauge};
use crate::core::graph::{Graph, Operation};
use crate::core::handle::Handle;
use crate::core::memory::{Location, spare};
use crate::error::Result;

pub(super) fn read_wish(
    properties: &CUmemPoolProps,
    access: *const CUmemAccessDesc,
    count: usize,
    bytes: usize,
) -> Result<Wish> {
    let device = device_for_graph(check_properties(properties)?)?;
    ensure!(bytes > 0, INVALID_VALUE, "the size is 0");
    // SAFETY: the caller put this pointer in a structure, with that count.
    let access = unsafe { In::from_raw(access) }
        .slice(count, "access descriptors")?
        .to_vec();
    for grant in &access {
        let user = Location::new(grant.location)?.device()?;
        if user.gpu != device.gpu && grant.flags != CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_NONE
        {
            user.gpu.reach(device.gpu)?;
        }
    }
    Ok(Wish {
        device,
        bytes,
        access,
    })
}

pub fn add_allocation(
    node: NodesOut,
    graph: Handle<Graph>,
    after: Nodes,
    count: usize,
    parameters: Out<CUDA_MEM_ALLOC_NODE_PARAMS>,
) -> Result {
    let (node, graph, after) = (
        node.required()?,
        graph.get()?,
        read_dependencies(after, In::NULL, count)?,
    );
    let given = parameters.as_input().read("the node's parameters")?;
    let wish = read_wish(
        &given.poolProps,
        given.accessDescs,
        given.accessDescCount,
        given.bytesize,
    )?;
    let (added, address) = graph.add_allocation(wish, &after)?;
    parameters.set(CUDA_MEM_ALLOC_NODE_PARAMS {
        dptr: address as CUdeviceptr,
        ..given
    })?;
    node.set(added)
}

pub fn add_free(
    node: NodesOut,
    graph: Handle<Graph>,
    after: Nodes,
    count: usize,
    address: usize,
) -> Result {
    let (node, graph, after) = (
        node.required()?,
        graph.get()?,
        read_dependencies(after, In::NULL, count)?,
    );
    node.set(graph.add_free(address, &after)?)
}

impl Shown for CUDA_MEM_ALLOC_NODE_PARAMS {
    fn show(operation: &Operation) -> Option<Self> {
        let Operation::Allocate(block, wish) = operation else {
            return None;
        };
        let location = CUmemLocation {
            type_: CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE,
            id: wish.device.ordinal(),
        };
        Some(Self {
            poolProps: CUmemPoolProps {
                allocType: CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
                location,
                ..Default::default()
            },
            accessDescs: if wish.access.is_empty() {
                std::ptr::null()
            } else {
                wish.access.as_ptr()
            },
            accessDescCount: wish.access.len(),
            bytesize: wish.bytes,
            dptr: block.address() as CUdeviceptr,
        })
    }
}

impl Shown for CUDA_MEM_FREE_NODE_PARAMS {
    fn show(operation: &Operation) -> Option<Self> {
        let Operation::Free(block) = operation else {
            return None;
        };
        Some(Self {
            dptr: block.address() as CUdeviceptr,
        })
    }
}

/// Whether the attribute is a high-water mark. All that graphs reserve counts as used.
fn is_mark(attribute: Attribute) -> Result<bool> {
    match attribute {
        Attribute::CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT
        | Attribute::CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT => Ok(false),
        Attribute::CU_GRAPH_MEM_ATTR_USED_MEM_HIGH
        | Attribute::CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH => Ok(true),
        _ => bail!(
            INVALID_VALUE,
            "there is no graph memory attribute {}",
            attribute.0
        ),
    }
}

pub fn attribute(device: CUdevice, attribute: Attribute, value: Out<usize>) -> Result {
    let gauge = with_gauge(Device::get(device)?, |gauge| *gauge);
    value.set(if is_mark(attribute)? {
        gauge.highest
    } else {
        gauge.now
    })
}

pub fn set_attribute(device: CUdevice, attribute: Attribute, value: In<c_void>) -> Result {
    let device = Device::get(device)?;
    ensure!(
        is_mark(attribute)?,
        INVALID_VALUE,
        "only a high-water mark can be set"
    );
    with_gauge(device, |gauge| reset_mark(gauge, value))
}

/// Only the blocks of graphs that are gone can go.
pub fn trim(device: CUdevice) -> Result {
    Device::get(device)?;
    spare::tidy();
    Ok(())
}
