//! Stream capture: while it lasts, a stream's operations become the nodes of a graph.

use std::any::Any;
use std::collections::HashSet;
use std::sync::Arc;

use cuda_types::CUstreamCaptureMode;

use super::block::BlockRequest;
use super::content::KernelNode;
use super::memory_nodes::{add_free, try_add_allocation, with_block};
use super::operation::Operation;
use super::structure::{Content, Dependency, Graph, Node};
use crate::base::handle::{AnyHandle, Handle};
use crate::error::Result;
use crate::queue::capture::{self, Capture, Frontier};
use crate::queue::stream::Stream;
use crate::resources::copy::Timing;

/// A graph, for as long as a capture adds to it.
struct Target {
    graph: Arc<Graph>,
    /// Whether it was made for this capture, and goes with it.
    is_owned: bool,
}

impl Drop for Target {
    fn drop(&mut self) {
        self.graph.set_capturing(false);
        if self.is_owned {
            let _ = self.graph.destroy();
        }
    }
}

fn untyped(dependencies: &[Dependency]) -> impl Iterator<Item = capture::Dependency> {
    dependencies.iter().map(|&(node, data)| (node.cast(), data))
}

/// Shows `action` the capture's graph and the stream's frontier, under the capture's lock.
pub fn with_graph<R>(
    capture: &Capture,
    stream: &Stream,
    action: impl FnOnce(&Arc<Graph>, &mut Frontier) -> Result<R>,
) -> Result<R> {
    capture.with_frontier(stream.id, |target, frontier| {
        let target = target
            .downcast_ref::<Target>()
            .ok_or_else(capture::not_captured)?;
        action(&target.graph, frontier)
    })
}

/// With no graph given, the capture makes one.
pub fn begin(
    stream: &Stream,
    mode: CUstreamCaptureMode,
    given: Option<(Arc<Graph>, Vec<Dependency>)>,
) -> Result {
    stream.begin_capture(mode, || {
        let (is_owned, mut frontier) = (given.is_none(), Frontier::default());
        let (graph, first) = match given {
            Some(given) => given,
            None => (Graph::create()?, Vec::new()),
        };
        graph.check_members(&first)?;
        ensure!(
            !graph.set_capturing(true),
            ILLEGAL_STATE,
            "another capture is adding to that graph"
        );
        frontier.extend(untyped(&first));
        Ok((
            Box::new(Target { graph, is_owned }) as Box<dyn Any + Send>,
            frontier,
        ))
    })
}

/// Unless the graph is `wanted`, one that was made for the capture goes.
pub fn end(stream: &Stream, wanted: bool) -> Result<Handle<Graph>> {
    let mut state = stream
        .capture()
        .ok_or_else(capture::not_captured)?
        .end(stream.id)?;
    let target = (state.graph.downcast_mut::<Target>()).ok_or_else(capture::not_captured)?;
    let own = state.frontiers.remove(&stream.id).unwrap_or_default();
    let own: HashSet<_> = own.nodes().iter().collect();
    let is_joined =
        |node: &AnyHandle| own.contains(node) || target.graph.has_dependents(node.cast());
    ensure!(
        state
            .frontiers
            .values()
            .flat_map(Frontier::nodes)
            .all(is_joined),
        STREAM_CAPTURE_UNJOINED,
        "the stream has not waited for another that joined its capture"
    );
    target.is_owned &= !wanted;
    Ok(target.graph.handle)
}

pub fn update_frontier(stream: &Stream, dependencies: &[Dependency], replace: bool) -> Result {
    let capture = stream.capture().ok_or_else(capture::not_captured)?;
    capture.check_valid()?;
    with_graph(&capture, stream, |graph, frontier| {
        graph.check_members(dependencies)?;
        if replace {
            frontier.clear();
        }
        frontier.extend(untyped(dependencies));
        Ok(())
    })
}

/// Has `add` try to make the stream's next node. `None` if it did not.
fn append(
    capture: &Capture,
    stream: &Stream,
    add: impl FnOnce(&Arc<Graph>, &[Dependency]) -> Result<Option<Handle<Node>>>,
) -> Result<Option<Handle<Node>>> {
    capture.check_valid()?;
    with_graph(capture, stream, |graph, frontier| {
        let dependencies = frontier
            .dependencies()
            .map(|(node, data)| (node.cast(), data));
        let node = add(graph, &dependencies.collect::<Vec<_>>())?;
        Ok(node.inspect(|node| frontier.replace_with(node.cast())))
    })
}

#[cold]
#[inline(never)]
pub(super) fn add(capture: Arc<Capture>, stream: &Stream, &operation: &Operation) -> Result {
    operation.check()?;
    let context = stream.context.clone();
    let content = match operation {
        Operation::Kernel(launch, attributes) => {
            Content::Kernel(KernelNode::captured(launch, attributes, stream)?)
        }
        Operation::Copy(request, Timing::Asynchronous) => {
            Content::Copy(Box::new(*request), context)
        }
        Operation::Fill {
            request,
            is_synchronous: false,
        } => Content::Fill(*request, context),
        Operation::Words(words) => Content::Words(Arc::new(words.clone()), context),
        Operation::Host(call) => Content::Host(call),
        Operation::Library(work) => Content::Library(Arc::new(work.kept()?), context),
        Operation::Record {
            event,
            is_external: true,
        } => Content::Record(event.clone()),
        Operation::Wait {
            event,
            is_external: true,
        } => Content::Wait(event.clone()),
        Operation::Record { event, .. } => return event.record_in(&capture, stream),
        Operation::Wait { event, .. } => return event.hold(stream),
        Operation::Allocate {
            pool,
            bytes,
            address,
        } => {
            let request = Arc::new(BlockRequest::new(pool.kind, bytes)?);
            let attempt = |block: &mut _| {
                append(&capture, stream, |graph, after| {
                    try_add_allocation(graph, &request, after, block)
                })
            };
            return with_block(&request, attempt).map(|(_, found)| address.set(found));
        }
        Operation::Free(address) => {
            return append(&capture, stream, |graph, after| {
                add_free(graph, address, after).map(Some)
            })
            .map(drop);
        }
        Operation::Copy(..)
        | Operation::Copies(_)
        | Operation::Fill { .. }
        | Operation::Callback(_)
        | Operation::Prefetch(_)
        | Operation::Graph(_) => return Err(capture.refuse_call()),
    };
    append(&capture, stream, |graph, after| {
        graph.add(&content, after).map(Some)
    })
    .map(drop)
}
