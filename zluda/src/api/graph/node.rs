//! Adding nodes, and reading and setting their parameters. The parameters' type picks the kind.

use cuda_types::CUgraphNodeType;

use super::parameters::{Parameters, Shown};
use super::structure::{NodeOut, Nodes, read_dependencies};
use crate::api::arguments::{In, List, Out};
use crate::base::handle::Handle;
use crate::error::Result;
use crate::graph::{Content, Executable, Graph, Node};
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

pub fn graph(node: Handle<Node>, graph: Out<Handle<Graph>>) -> Result {
    graph.set(node.get()?.graph()?.handle)
}

pub fn local_id(node: Handle<Node>, id: Out<u32>) -> Result {
    id.set(node.get()?.id as u32)
}

pub fn tools_id(node: Handle<Node>, id: Out<u64>) -> Result {
    let node = node.get()?;
    id.set(u64::from(node.graph()?.id) << 32 | u64::from(node.id as u32))
}
