//! Adding the nodes that allocate and free memory.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::block::{Block, BlockRequest};
use super::structure::{Content, Dependency, Graph, Node, Standing, State};
use crate::base::handle::Handle;
use crate::error::Result;

/// How many earlier nodes a new allocation looks through for a block that one has freed.
const SEARCH_NODES: usize = 256;

/// Gives the node and the address.
pub fn add_allocation(
    graph: &Arc<Graph>,
    request: BlockRequest,
    dependencies: &[Dependency],
) -> Result<(Handle<Node>, usize)> {
    let request = Arc::new(request);
    with_block(&request, |block| {
        try_add_allocation(graph, &request, dependencies, block)
    })
}

/// Has `attempt` add an allocation node with a block that it finds, and if it finds none, with a new
/// one. That is allocated in between, with no lock held.
pub(super) fn with_block(
    request: &BlockRequest,
    attempt: impl Fn(&mut Option<Arc<Block>>) -> Result<Option<Handle<Node>>>,
) -> Result<(Handle<Node>, usize)> {
    let mut block = None;
    loop {
        match attempt(&mut block)?.zip(block.as_ref()) {
            Some((node, block)) => return Ok((node, block.address())),
            None => block = Some(Block::new(request)?),
        }
    }
}

pub(super) fn try_add_allocation(
    graph: &Arc<Graph>,
    request: &Arc<BlockRequest>,
    dependencies: &[Dependency],
    block: &mut Option<Arc<Block>>,
) -> Result<Option<Handle<Node>>> {
    check_outermost(graph)?;
    let state = &mut *graph.state.lock();
    if block.is_none() {
        *block = reusable(state, state.ids_of(dependencies)?, request);
    }
    let Some(block) = block else {
        return Ok(None);
    };
    let (_, node) = graph.add_locked(
        state,
        &Content::Allocate(block.clone(), request.clone()),
        dependencies,
    )?;
    state.memory.note(block, None);
    Ok(Some(node))
}

pub fn add_free(
    graph: &Arc<Graph>,
    address: usize,
    dependencies: &[Dependency],
) -> Result<Handle<Node>> {
    check_outermost(graph)?;
    let block = Block::at(address)?;
    let state = &mut *graph.state.lock();
    ensure!(
        !state.memory.has_free_of(&block),
        INVALID_VALUE,
        "a node frees {address:#x} already"
    );
    let (id, node) = graph.add_locked(state, &Content::Free(block.clone()), dependencies)?;
    state.memory.note(&block, Some(id));
    Ok(node)
}

fn check_outermost(graph: &Graph) -> Result {
    // As on NVIDIA, a body is refused only when it is instantiated.
    ensure!(
        graph.depth() == 0 || graph.state.lock().standing == Standing::Body,
        NOT_SUPPORTED,
        "a child graph cannot allocate or free memory"
    );
    Ok(())
}

/// A block of the graph's own that is freed before every node that follows `dependencies`.
fn reusable(state: &State, dependencies: Vec<u64>, request: &BlockRequest) -> Option<Arc<Block>> {
    let (mut waiting, mut seen) = (VecDeque::from(dependencies), HashSet::new());
    while let Some(id) = waiting.pop_front().filter(|_| seen.len() < SEARCH_NODES) {
        if let Content::Free(block) = &state.nodes[&id].content
            && state.memory.is_left_free_by(block, id)
            && std::ptr::eq(block.allocation.device, request.device)
            && block.allocation.bytes >= request.bytes
        {
            return Some(block.clone());
        }
        let before = state.edges.dependencies(id).take(SEARCH_NODES);
        waiting.extend(before.filter(|id| seen.insert(*id)));
    }
    None
}
