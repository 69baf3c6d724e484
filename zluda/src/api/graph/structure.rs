//! Graphs and their edges.

use cuda_types::CUgraphEdgeData;

use crate::api::arguments::{Buffer, List, Out, Text};
use crate::base::handle::Handle;
use crate::error::{Result, known_flags};
use crate::graph::{Dependency, Graph, Node, dot};

pub type Nodes<'call> = List<'call, Handle<Node>>;
pub type NodeOut<'call> = Out<'call, Handle<Node>>;
type NodesOut<'call> = Buffer<'call, Handle<Node>>;
type Data<'call> = List<'call, CUgraphEdgeData>;

pub fn read_dependencies(nodes: Nodes, data: Data) -> Result<Vec<Dependency>> {
    let nodes = nodes.read("nodes")?.iter().copied();
    let data = if data.is_null() {
        &[]
    } else {
        data.read("edge data")?
    };
    Ok(nodes
        .zip(
            data.iter()
                .copied()
                .chain(std::iter::repeat_with(Default::default)),
        )
        .collect())
}

pub fn create(graph: Out<Handle<Graph>>, flags: u32) -> Result {
    known_flags(flags, 0u32)?;
    graph.required()?.set(Graph::create()?.handle)
}

pub fn destroy(graph: Handle<Graph>) -> Result {
    graph.get()?.destroy()
}

pub fn duplicate(clone: Out<Handle<Graph>>, graph: Handle<Graph>) -> Result {
    clone.required()?.set(graph.get()?.duplicate()?.handle)
}

pub fn find_in_clone(node: NodeOut, original: Handle<Node>, clone: Handle<Graph>) -> Result {
    node.set(clone.get()?.copy_of(&*original.get()?)?)
}

/// Lists edges, or one end of them. `count` gives the arrays' length and gets the number listed;
/// with no arrays it gets the number that there are.
fn list(
    edges: &[(Dependency, Handle<Node>)],
    ends: [NodesOut; 2],
    data: Buffer<CUgraphEdgeData>,
    count: Out<usize>,
) -> Result {
    if ends[0].is_null() {
        ensure!(
            data.is_null(),
            INVALID_VALUE,
            "edge data is asked for without its nodes"
        );
        return count.set(edges.len());
    }
    let room = count.as_input().read("the count")?;
    ensure!(room > 0, INVALID_VALUE, "the array has room for nothing");
    let listed = &edges[..room.min(edges.len())];
    let is_plain = listed
        .iter()
        .all(|((_, data), _)| *data == CUgraphEdgeData::default());
    ensure!(
        is_plain || !data.is_null(),
        LOSSY_QUERY,
        "an edge has data, and there is no array for it"
    );
    let blank = ((Handle::NULL, CUgraphEdgeData::default()), Handle::NULL);
    let padded = || listed.iter().copied().chain(std::iter::repeat(blank));
    ends[0].fill(padded().map(|((from, _), _)| from))?;
    if !ends[1].is_null() {
        ends[1].fill(padded().map(|(_, to)| to))?;
    }
    if !data.is_null() {
        data.fill(padded().map(|((_, data), _)| data))?;
    }
    count.set(listed.len())
}

fn list_neighbours(
    found: Vec<Dependency>,
    nodes: NodesOut,
    data: Buffer<CUgraphEdgeData>,
    count: Out<usize>,
) -> Result {
    let edges: Vec<_> = found
        .into_iter()
        .map(|neighbour| (neighbour, Handle::NULL))
        .collect();
    list(&edges, [nodes, Buffer::NULL], data, count)
}

fn list_nodes(found: Vec<Handle<Node>>, nodes: NodesOut, count: Out<usize>) -> Result {
    let plain = found
        .into_iter()
        .map(|node| (node, CUgraphEdgeData::default()));
    list_neighbours(plain.collect(), nodes, Buffer::NULL, count)
}

pub fn nodes(graph: Handle<Graph>, nodes: NodesOut, count: Out<usize>) -> Result {
    list_nodes(graph.get()?.nodes(), nodes, count)
}

pub fn roots(graph: Handle<Graph>, nodes: NodesOut, count: Out<usize>) -> Result {
    list_nodes(graph.get()?.roots(), nodes, count)
}

pub fn edges(graph: Handle<Graph>, from: NodesOut, to: NodesOut, count: Out<usize>) -> Result {
    edges_with_data(graph, from, to, Buffer::NULL, count)
}

pub fn edges_with_data(
    graph: Handle<Graph>,
    from: NodesOut,
    to: NodesOut,
    data: Buffer<CUgraphEdgeData>,
    count: Out<usize>,
) -> Result {
    ensure!(
        from.is_null() == to.is_null(),
        INVALID_VALUE,
        "only one of the two arrays is given"
    );
    list(&graph.get()?.edges(), [from, to], data, count)
}

pub fn dependencies(node: Handle<Node>, nodes: NodesOut, count: Out<usize>) -> Result {
    dependencies_with_data(node, nodes, Buffer::NULL, count)
}

pub fn dependencies_with_data(
    node: Handle<Node>,
    nodes: NodesOut,
    data: Buffer<CUgraphEdgeData>,
    count: Out<usize>,
) -> Result {
    list_neighbours(node.get()?.dependencies()?, nodes, data, count)
}

pub fn dependents(node: Handle<Node>, nodes: NodesOut, count: Out<usize>) -> Result {
    dependents_with_data(node, nodes, Buffer::NULL, count)
}

pub fn dependents_with_data(
    node: Handle<Node>,
    nodes: NodesOut,
    data: Buffer<CUgraphEdgeData>,
    count: Out<usize>,
) -> Result {
    list_neighbours(node.get()?.dependents()?, nodes, data, count)
}

fn read_edges<'call>(
    from: Nodes<'call>,
    to: Nodes<'call>,
    data: Data,
) -> Result<impl Iterator<Item = (Dependency, Handle<Node>)>> {
    Ok(read_dependencies(from, data)?
        .into_iter()
        .zip(to.read("nodes")?.iter().copied()))
}

pub fn add_edges(graph: Handle<Graph>, from: Nodes, to: Nodes) -> Result {
    add_edges_with_data(graph, from, to, List::NULL)
}

pub fn add_edges_with_data(graph: Handle<Graph>, from: Nodes, to: Nodes, data: Data) -> Result {
    let graph = graph.get()?;
    read_edges(from, to, data)?.try_for_each(|(from, to)| graph.add_edge(from, to))
}

pub fn remove_edges(graph: Handle<Graph>, from: Nodes, to: Nodes) -> Result {
    remove_edges_with_data(graph, from, to, List::NULL)
}

pub fn remove_edges_with_data(graph: Handle<Graph>, from: Nodes, to: Nodes, data: Data) -> Result {
    let graph = graph.get()?;
    read_edges(from, to, data)?.try_for_each(|(from, to)| graph.remove_edge(from, to))
}

/// Any flag asks for all the details that there are.
pub fn write_dot_file(graph: Handle<Graph>, path: Text, flags: u32) -> Result {
    let (graph, path) = (graph.get()?, path.read_path()?);
    let written = std::fs::write(&path, dot::text(&graph, flags != 0));
    written.map_err(|cause| error!(OPERATING_SYSTEM, "cannot write {}: {cause}", path.display()))
}

pub fn id(graph: Handle<Graph>, id: Out<u32>) -> Result {
    id.set(graph.get()?.id)
}
