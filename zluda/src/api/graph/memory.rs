//! Nodes that allocate and free memory.

use cuda_types::{CUgraphMem_attribute as Attribute, *};

use super::parameters::Shown;
use super::structure::{NodeOut, Nodes, read_dependencies};
use crate::api::arguments::{In, List, Out};
use crate::api::pool::{check_properties, reset_mark};
use crate::base::handle::Handle;
use crate::device::Device;
use crate::error::Result;
use crate::graph::block::{BlockRequest, with_gauge};
use crate::graph::{self, Content, Graph};
use crate::memory::Location;
use crate::resources::housekeeping;

/// # Safety
/// `access` is null, or has that many elements.
pub(super) unsafe fn read_request(
    properties: &CUmemPoolProps,
    access: *const CUmemAccessDesc,
    count: usize,
    bytes: usize,
) -> Result<BlockRequest> {
    let (kind, is_shareable) = check_properties(properties)?;
    ensure!(
        !is_shareable,
        NOT_SUPPORTED,
        "a graph's memory cannot be shared"
    );
    let request = BlockRequest::new(kind, bytes)?;
    let device = request.device;
    // SAFETY: the caller's promise.
    let access = unsafe { In::from_raw(access).with_length(count) }
        .read("access descriptors")?
        .to_vec();
    for grant in &access {
        let user = Location::new(grant.location)?.device()?;
        if user.gpu != device.gpu && grant.flags != CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_NONE
        {
            user.gpu.reach(device.gpu)?;
        }
    }
    Ok(BlockRequest { access, ..request })
}

pub unsafe fn add_allocation(
    node: NodeOut,
    graph: Handle<Graph>,
    after: Nodes,
    parameters: Out<CUDA_MEM_ALLOC_NODE_PARAMS>,
) -> Result {
    let (node, graph, after) = (
        node.required()?,
        graph.get()?,
        read_dependencies(after, List::NULL)?,
    );
    let given = parameters.as_input().read("the node's parameters")?;
    // SAFETY: the caller's promise.
    let request = unsafe {
        read_request(
            &given.poolProps,
            given.accessDescs,
            given.accessDescCount,
            given.bytesize,
        )
    }?;
    let (added, address) = graph::add_allocation(&graph, request, &after)?;
    parameters.set(CUDA_MEM_ALLOC_NODE_PARAMS {
        dptr: address as CUdeviceptr,
        ..given
    })?;
    node.set(added)
}

pub fn add_free(node: NodeOut, graph: Handle<Graph>, after: Nodes, address: usize) -> Result {
    let (node, graph, after) = (
        node.required()?,
        graph.get()?,
        read_dependencies(after, List::NULL)?,
    );
    node.set(graph::add_free(&graph, address, &after)?)
}

impl Shown for CUDA_MEM_ALLOC_NODE_PARAMS {
    fn show(content: &Content) -> Option<Self> {
        let Content::Allocate(block, request) = content else {
            return None;
        };
        let location = CUmemLocation {
            type_: CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE,
            id: request.device.ordinal(),
        };
        Some(Self {
            poolProps: CUmemPoolProps {
                allocType: CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
                location,
                ..Default::default()
            },
            accessDescs: if request.access.is_empty() {
                std::ptr::null()
            } else {
                request.access.as_ptr()
            },
            accessDescCount: request.access.len(),
            bytesize: request.bytes,
            dptr: block.address() as CUdeviceptr,
        })
    }
}

impl Shown for CUDA_MEM_FREE_NODE_PARAMS {
    fn show(content: &Content) -> Option<Self> {
        let Content::Free(block) = content else {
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

pub fn set_attribute(device: CUdevice, attribute: Attribute, value: In<u64>) -> Result {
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
    housekeeping::tidy();
    Ok(())
}
