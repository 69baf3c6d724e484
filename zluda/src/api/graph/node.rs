//! Adding nodes, and reading and setting their parameters. The parameters' type picks the kind.

use cuda_types::{CUgraphEdgeData, CUgraphNodeParams, CUgraphNodeType};

pub use super::parameters::{AwaitedEvent, RecordedEvent};
use super::parameters::{Parameters, Shown, check_blank};
use super::{Nodes, NodesOut, memory, read_dependencies};
use crate::abi::{In, Out};
use crate::core::context::Context;
use crate::core::graph::{Executable, Graph, Node, Operation};
use crate::core::handle::Handle;
use crate::error::Result;

/// A structure comes by a pointer, and a handle by value.
impl<P: Parameters> Parameters for In<P> {
    fn read(self, context: Handle<Context>) -> Result<Operation> {
        In::read(self, "the node's parameters")?.read(context)
    }
}

impl Parameters for () {
    fn read(self, _: Handle<Context>) -> Result<Operation> {
        Ok(Operation::Empty)
    }
}

pub fn add_empty(node: NodesOut, graph: Handle<Graph>, after: Nodes, count: usize) -> Result {
    add(node, graph, after, count, ())
}

pub fn add(
    node: NodesOut,
    graph: Handle<Graph>,
    after: Nodes,
    count: usize,
    parameters: impl Parameters,
) -> Result {
    add_in(node, graph, after, count, parameters, Handle::NULL)
}

pub fn add_in(
    node: NodesOut,
    graph: Handle<Graph>,
    after: Nodes,
    count: usize,
    parameters: impl Parameters,
    context: Handle<Context>,
) -> Result {
    let (node, graph, after) = (
        node.required()?,
        graph.get()?,
        read_dependencies(after, In::NULL, count)?,
    );
    node.set(graph.add(parameters.read(context)?, &after)?)
}

pub fn add_any(
    node: NodesOut,
    graph: Handle<Graph>,
    after: Nodes,
    count: usize,
    parameters: Out<CUgraphNodeParams>,
) -> Result {
    add_any_with_data(node, graph, after, In::NULL, count, parameters)
}

pub fn add_any_with_data(
    node: NodesOut,
    graph: Handle<Graph>,
    after: Nodes,
    data: In<CUgraphEdgeData>,
    count: usize,
    parameters: Out<CUgraphNodeParams>,
) -> Result {
    let (node, graph, after) = (
        node.required()?,
        graph.get()?,
        read_dependencies(after, data, count)?,
    );
    let mut given = In::read(parameters.as_input(), "the node's parameters")?;
    node.set(match given.type_ {
        CUgraphNodeType::CU_GRAPH_NODE_TYPE_MEM_ALLOC => {
            // SAFETY: the type says which member is set.
            let wanted = unsafe { given.__bindgen_anon_1.alloc };
            check_blank(&given, size_of_val(&wanted))?;
            let wish = memory::read_wish(
                &wanted.poolProps,
                wanted.accessDescs,
                wanted.accessDescCount,
                wanted.bytesize,
            )?;
            let (added, address) = graph.add_allocation(wish, &after)?;
            given.__bindgen_anon_1.alloc.dptr = address as u64;
            parameters.set(given).map(|()| added)?
        }
        CUgraphNodeType::CU_GRAPH_NODE_TYPE_MEM_FREE => {
            // SAFETY: as above.
            let freed = unsafe { given.__bindgen_anon_1.free };
            check_blank(&given, size_of_val(&freed))?;
            graph.add_free(freed.dptr as usize, &after)?
        }
        _ => graph.add(given.read(Handle::NULL)?, &after)?,
    })
}

pub fn destroy(node: Handle<Node>) -> Result {
    node.get()?.destroy()
}

pub fn kind(node: Handle<Node>, kind: Out<CUgraphNodeType>) -> Result {
    node.get()?
        .with_operation(|operation| kind.set(operation.node_type()))
}

pub fn get<P: Shown>(node: Handle<Node>, parameters: Out<P>) -> Result {
    node.get()?.with_operation(|operation| {
        let shown = P::show(operation);
        parameters.set(shown.ok_or_else(|| {
            error!(
                INVALID_VALUE,
                "this call is not for a {} node",
                operation.name()
            )
        })?)
    })
}

pub fn set(node: Handle<Node>, parameters: impl Parameters) -> Result {
    let node = node.get()?;
    // A copy or a memset stays in its context.
    let context = node
        .with_operation(|old| Ok(old.context().map_or(Handle::NULL, |context| context.handle)))?;
    node.set_operation(parameters.read(context)?)
}

pub fn set_in_executable(
    executable: Handle<Executable>,
    node: Handle<Node>,
    parameters: impl Parameters,
) -> Result {
    set_in_executable_in(executable, node, parameters, Handle::NULL)
}

pub fn set_in_executable_in(
    executable: Handle<Executable>,
    node: Handle<Node>,
    parameters: impl Parameters,
    context: Handle<Context>,
) -> Result {
    executable
        .get()?
        .set_operation(&*node.get()?, parameters.read(context)?)
}
