//! `CUgraphNodeParams`, which describes a node of any type.

use cuda_types::{CUgraphNodeType as Type, *};

use super::parameters::{AwaitedEvent, Parameters, RecordedEvent, Shown, kernel_fields};
use super::structure::{NodeOut, Nodes, read_dependencies};
use super::{conditional, memory};
use crate::api::arguments::{In, List, Out};
use crate::base::handle::Handle;
use crate::error::Result;
use crate::graph::{self, Content, Graph};
use crate::queue::context::Context;

/// From CUDA 13.1 on, a host node also says how its thread waits, and in which context. Both are hints.
const HOST_NODE_BYTES: usize = 32;

pub unsafe fn add(
    node: NodeOut,
    graph: Handle<Graph>,
    after: Nodes,
    parameters: Out<CUgraphNodeParams>,
) -> Result {
    // SAFETY: the caller's promise.
    unsafe { add_with_data(node, graph, after, List::NULL, parameters) }
}

pub unsafe fn add_with_data(
    node: NodeOut,
    graph: Handle<Graph>,
    after: Nodes,
    data: List<CUgraphEdgeData>,
    parameters: Out<CUgraphNodeParams>,
) -> Result {
    let (node, graph, after) = (
        node.required()?,
        graph.get()?,
        read_dependencies(after, data)?,
    );
    let mut given = In::read(parameters.as_input(), "the node's parameters")?;
    node.set(match given.type_ {
        Type::CU_GRAPH_NODE_TYPE_MEM_ALLOC => {
            // SAFETY: the type says which member is set.
            let wanted = unsafe { given.__bindgen_anon_1.alloc };
            check_blank(&given, size_of_val(&wanted))?;
            let (access, count) = (wanted.accessDescs, wanted.accessDescCount);
            // SAFETY: the caller's promise.
            let request =
                unsafe { memory::read_request(&wanted.poolProps, access, count, wanted.bytesize) }?;
            let (added, address) = graph::add_allocation(&graph, request, &after)?;
            given.__bindgen_anon_1.alloc.dptr = address as u64;
            parameters.set(given).map(|()| added)?
        }
        Type::CU_GRAPH_NODE_TYPE_MEM_FREE => {
            // SAFETY: the type says which member is set.
            let freed = unsafe { given.__bindgen_anon_1.free };
            check_blank(&given, size_of_val(&freed))?;
            graph::add_free(&graph, freed.dptr as usize, &after)?
        }
        Type::CU_GRAPH_NODE_TYPE_CONDITIONAL => {
            check_blank(&given, size_of::<CUDA_CONDITIONAL_NODE_PARAMS>())?;
            // SAFETY: the type says which member is set.
            let added = conditional::add(&graph, &after, unsafe {
                &mut given.__bindgen_anon_1.conditional
            })?;
            parameters.set(given).map(|()| added)?
        }
        _ if is_moved(&given) => {
            // SAFETY: the type says which member is set.
            let child = unsafe { given.__bindgen_anon_1.graph };
            check_blank(&given, size_of_val(&child))?;
            graph.add_moved(Handle::from_pointer(child.graph).get()?, &after)?
        }
        // SAFETY: the caller's promise.
        _ => graph.add(&unsafe { given.read(Handle::NULL) }?, &after)?,
    })
}

/// Checks that nothing is set beyond the first `used` bytes of the union.
fn check_blank(given: &CUgraphNodeParams, used: usize) -> Result {
    // SAFETY: the caller has zeroed the whole structure, and this member spans the union.
    let rest = unsafe { &given.__bindgen_anon_1.reserved1[used.div_ceil(8)..] };
    let is_blank =
        given.reserved0 == [0; 3] && given.reserved2 == 0 && rest.iter().all(|&word| word == 0);
    ensure!(
        is_blank,
        INVALID_VALUE,
        "a reserved part of the node's parameters is not zero"
    );
    Ok(())
}

impl Parameters for CUgraphNodeParams {
    unsafe fn read(self, none: Handle<Context>) -> Result<Content> {
        macro_rules! member {
            ($name:ident) => {{
                // SAFETY: the type says which member is set.
                let member = unsafe { self.__bindgen_anon_1.$name };
                check_blank(&self, size_of_val(&member))?;
                member
            }};
        }
        macro_rules! read {
            ($older:expr, $context:expr) => {{
                let (older, context) = ($older, $context);
                // SAFETY: the caller's promise covers the member.
                unsafe { older.read(context) }
            }};
        }
        match self.type_ {
            Type::CU_GRAPH_NODE_TYPE_EMPTY => check_blank(&self, 0).map(|()| Content::Empty),
            Type::CU_GRAPH_NODE_TYPE_KERNEL => {
                let given = member!(kernel);
                let rest = CUDA_KERNEL_NODE_PARAMS_v2 {
                    kern: given.kern,
                    ctx: given.ctx,
                    ..Default::default()
                };
                read!(
                    kernel_fields!(CUDA_KERNEL_NODE_PARAMS_v2, given, rest),
                    none
                )
            }
            Type::CU_GRAPH_NODE_TYPE_MEMCPY => {
                let given = member!(memcpy);
                ensure!(
                    given.flags | given.reserved == 0,
                    INVALID_VALUE,
                    "the copy's flags are not zero"
                );
                read!(given.copyParams, Handle::from_pointer(given.copyCtx))
            }
            Type::CU_GRAPH_NODE_TYPE_MEMSET => {
                let CUDA_MEMSET_NODE_PARAMS_v2 {
                    dst,
                    pitch,
                    value,
                    elementSize: size,
                    width,
                    height,
                    ctx,
                } = member!(memset);
                read!(
                    CUDA_MEMSET_NODE_PARAMS {
                        dst,
                        pitch,
                        value,
                        elementSize: size,
                        width,
                        height,
                    },
                    Handle::from_pointer(ctx)
                )
            }
            Type::CU_GRAPH_NODE_TYPE_HOST => {
                check_blank(&self, HOST_NODE_BYTES)?;
                // SAFETY: the type says which member is set.
                let given = unsafe { self.__bindgen_anon_1.host };
                read!(
                    CUDA_HOST_NODE_PARAMS {
                        fn_: given.fn_,
                        userData: given.userData
                    },
                    none
                )
            }
            Type::CU_GRAPH_NODE_TYPE_GRAPH => {
                let given = member!(graph);
                ensure!(
                    !is_moved(&self),
                    NOT_SUPPORTED,
                    "a child graph can be moved only into a new node"
                );
                read!(Handle::<Graph>::from_pointer(given.graph), none)
            }
            Type::CU_GRAPH_NODE_TYPE_EVENT_RECORD => {
                read!(
                    RecordedEvent(Handle::from_pointer(member!(eventRecord).event)),
                    none
                )
            }
            Type::CU_GRAPH_NODE_TYPE_WAIT_EVENT => {
                read!(
                    AwaitedEvent(Handle::from_pointer(member!(eventWait).event)),
                    none
                )
            }
            Type::CU_GRAPH_NODE_TYPE_BATCH_MEM_OP => {
                let CUDA_BATCH_MEM_OP_NODE_PARAMS_v2 {
                    ctx,
                    count,
                    paramArray: array,
                    flags,
                } = member!(memOp);
                read!(
                    CUDA_BATCH_MEM_OP_NODE_PARAMS {
                        ctx,
                        count,
                        paramArray: array,
                        flags,
                    },
                    none
                )
            }
            Type::CU_GRAPH_NODE_TYPE_MEM_ALLOC
            | Type::CU_GRAPH_NODE_TYPE_MEM_FREE
            | Type::CU_GRAPH_NODE_TYPE_CONDITIONAL => bail!(
                NOT_SUPPORTED,
                "a conditional or memory node cannot be changed"
            ),
            Type::CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL | Type::CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT => {
                bail!(NOT_SUPPORTED, "redshim has no external semaphores")
            }
            Type(14..=18) => bail!(
                NOT_SUPPORTED,
                "redshim has no nodes for batches of copies or for other engines"
            ),
            other => bail!(INVALID_VALUE, "there is no node type {}", other.0),
        }
    }
}

fn is_moved(given: &CUgraphNodeParams) -> bool {
    // SAFETY: the type says which member is set.
    given.type_ == Type::CU_GRAPH_NODE_TYPE_GRAPH
        && unsafe { given.__bindgen_anon_1.graph.ownership }
            == CUgraphChildGraphNodeOwnership::CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE
}

impl Shown for CUgraphNodeParams {
    fn show(content: &Content) -> Option<Self> {
        let mut shown = Self {
            type_: content.node_type(),
            ..Default::default()
        };
        let context = content
            .context()
            .map_or(Handle::NULL, |it| Context::handle_of(it))
            .to_pointer();
        let member = &mut shown.__bindgen_anon_1;
        /// Sets the member's fields to those of the same names in an older structure.
        macro_rules! from_older {
            ($member:ident: $older:ident $($field:ident)*) => {{
                let older = $older::show(content)?;
                $(member.$member.$field = older.$field;)*
            }};
        }
        match content {
            Content::Empty => {}
            Content::Kernel(_) | Content::Library(..) => {
                from_older!(kernel: CUDA_KERNEL_NODE_PARAMS_v2 func gridDimX gridDimY gridDimZ blockDimX blockDimY blockDimZ sharedMemBytes kernelParams kern ctx)
            }
            Content::Copy(..) => {
                member.memcpy.copyParams = Shown::show(content)?;
                member.memcpy.copyCtx = context;
            }
            Content::Fill(..) => {
                from_older!(memset: CUDA_MEMSET_NODE_PARAMS dst pitch value elementSize width height);
                member.memset.ctx = context;
            }
            Content::Words(..) => {
                from_older!(memOp: CUDA_BATCH_MEM_OP_NODE_PARAMS ctx count paramArray)
            }
            Content::Host(_) => from_older!(host: CUDA_HOST_NODE_PARAMS fn_ userData),
            Content::Record(event) => member.eventRecord.event = event.handle.to_pointer(),
            Content::Wait(event) => member.eventWait.event = event.handle.to_pointer(),
            Content::Child(child) => {
                member.graph.graph = child.handle.to_pointer();
                // CU_GRAPH_CHILD_GRAPH_OWNERSHIP_INVALID, since it describes only how a node is made.
                member.graph.ownership = CUgraphChildGraphNodeOwnership(!0);
            }
            Content::Conditional(..) => member.conditional = Shown::show(content)?,
            Content::Allocate(..) => {
                from_older!(alloc: CUDA_MEM_ALLOC_NODE_PARAMS poolProps accessDescs accessDescCount bytesize dptr)
            }
            Content::Free(_) => member.free = Shown::show(content)?,
        }
        Some(shown)
    }
}
