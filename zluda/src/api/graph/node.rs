//! Adding nodes, and reading and setting their parameters. The parameters' type picks the kind.

use cuda_types::{CUgraphEdgeData, CUgraphNodeParams, CUgraphNodeType};

use super::memory;
use super::parameters::{Parameters, Shown, check_blank};
use super::structure::{NodeOut, Nodes, read_dependencies};
use crate::api::arguments::{In, List, Out};
use crate::base::handle::Handle;
use crate::error::Result;
use crate::graph::{self, Content, Executable, Graph, Node};
use crate::queue::context::Context;

/// A structure comes by a pointer, and a handle by value.
impl<P: Parameters> Parameters for In<'_, P> {
    unsafe fn read(self, context: Handle<Context>) -> Result<Content> {
        // SAFETY: the caller's promise.
        unsafe { In::read(self, "the node's parameters")?.read(context) }
    }
}

pub fn add_empty(node: NodeOut, graph: Handle<Graph>, after: Nodes) -> Result {
    let (node, graph) = (node.required()?, graph.get()?);
    node.set(graph.add(&Content::Empty, &read_dependencies(after, List::NULL)?)?)
}

pub unsafe fn add(
    node: NodeOut,
    graph: Handle<Graph>,
    after: Nodes,
    parameters: impl Parameters,
) -> Result {
    // SAFETY: the caller's promise.
    unsafe { add_in(node, graph, after, parameters, Handle::NULL) }
}

pub unsafe fn add_in(
    node: NodeOut,
    graph: Handle<Graph>,
    after: Nodes,
    parameters: impl Parameters,
    context: Handle<Context>,
) -> Result {
    let (node, graph, after) = (
        node.required()?,
        graph.get()?,
        read_dependencies(after, List::NULL)?,
    );
    // SAFETY: the caller's promise.
    node.set(graph.add(&unsafe { parameters.read(context) }?, &after)?)
}

pub unsafe fn add_any(
    node: NodeOut,
    graph: Handle<Graph>,
    after: Nodes,
    parameters: Out<CUgraphNodeParams>,
) -> Result {
    // SAFETY: the caller's promise.
    unsafe { add_any_with_data(node, graph, after, List::NULL, parameters) }
}

pub unsafe fn add_any_with_data(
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
        CUgraphNodeType::CU_GRAPH_NODE_TYPE_MEM_ALLOC => {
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
        CUgraphNodeType::CU_GRAPH_NODE_TYPE_MEM_FREE => {
            // SAFETY: the type says which member is set.
            let freed = unsafe { given.__bindgen_anon_1.free };
            check_blank(&given, size_of_val(&freed))?;
            graph::add_free(&graph, freed.dptr as usize, &after)?
        }
        // SAFETY: the caller's promise.
        _ => graph.add(&unsafe { given.read(Handle::NULL) }?, &after)?,
    })
}

pub fn destroy(node: Handle<Node>) -> Result {
    node.get()?.destroy()
}

pub fn kind(node: Handle<Node>, kind: Out<CUgraphNodeType>) -> Result {
    node.get()?
        .with_content(|content| kind.set(content.node_type()))
}

pub fn get<P: Shown>(node: Handle<Node>, parameters: Out<P>) -> Result {
    node.get()?.with_content(|content| {
        let shown = P::show(content);
        parameters.set(shown.ok_or_else(|| {
            error!(
                INVALID_VALUE,
                "this call is not for a {} node",
                content.name()
            )
        })?)
    })
}

pub unsafe fn set(node: Handle<Node>, parameters: impl Parameters) -> Result {
    let node = node.get()?;
    // A copy or a memset stays in its context.
    let context = node.with_content(|old| {
        Ok(old
            .context()
            .map_or(Handle::NULL, |context| Context::handle_of(context)))
    })?;
    // SAFETY: the caller's promise.
    node.set_content(&unsafe { parameters.read(context) }?)
}

pub unsafe fn set_in_executable(
    executable: Handle<Executable>,
    node: Handle<Node>,
    parameters: impl Parameters,
) -> Result {
    // SAFETY: the caller's promise.
    unsafe { set_in_executable_in(executable, node, parameters, Handle::NULL) }
}

pub unsafe fn set_in_executable_in(
    executable: Handle<Executable>,
    node: Handle<Node>,
    parameters: impl Parameters,
    context: Handle<Context>,
) -> Result {
    let (executable, node) = (executable.get()?, node.get()?);
    // SAFETY: the caller's promise.
    executable.set_content(&node, unsafe { parameters.read(context) }?)
}
