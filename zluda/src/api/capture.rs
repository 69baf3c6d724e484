//! Stream capture.

use cuda_types::{
    CUgraphEdgeData, CUstreamCaptureMode as Mode, CUstreamCaptureStatus as Status,
    CUstreamUpdateCaptureDependencies_flags as Flags,
};

use super::arguments::{List, Out};
use super::graph::structure::{Nodes, read_dependencies};
use super::stream_arg::StreamArg;
use crate::base::handle::{AnyHandle, Handle};
use crate::error::{Result, known_flags};
use crate::graph::{Graph, capture};
use crate::queue;

pub fn begin_global(stream: StreamArg) -> Result {
    begin(stream, Mode::CU_STREAM_CAPTURE_MODE_GLOBAL)
}

pub fn begin(stream: StreamArg, mode: Mode) -> Result {
    capture::begin(&*stream.get()?, mode, None)
}

pub fn begin_in(
    stream: StreamArg,
    graph: Handle<Graph>,
    after: Nodes,
    data: List<CUgraphEdgeData>,
    mode: Mode,
) -> Result {
    capture::begin(
        &*stream.get()?,
        mode,
        Some((graph.get()?, read_dependencies(after, data)?)),
    )
}

pub fn end(stream: StreamArg, graph: Out<Handle<Graph>>) -> Result {
    let ended = capture::end(&*stream.get()?, !graph.is_null());
    graph.set_if_wanted(*ended.as_ref().unwrap_or(&Handle::NULL));
    ended.map(drop)
}

pub fn exchange_mode(mode: Out<Mode>) -> Result {
    mode.set(queue::capture::exchange_mode(
        mode.as_input().read("the mode")?,
    ))
}

pub fn status(stream: StreamArg, status: Out<Status>) -> Result {
    status_and_id(stream, status, Out::NULL)
}

pub fn status_and_id(stream: StreamArg, status: Out<Status>, id: Out<u64>) -> Result {
    information(stream, status, id, Out::NULL, Out::NULL, Out::NULL)
}

pub fn information(
    stream: StreamArg,
    status: Out<Status>,
    id: Out<u64>,
    graph: Out<Handle<Graph>>,
    dependencies: Out<*const AnyHandle>,
    count: Out<usize>,
) -> Result {
    information_with_data(stream, status, id, graph, dependencies, Out::NULL, count)
}

/// The arrays are the stream's own, and good until its next call.
pub fn information_with_data(
    stream: StreamArg,
    status: Out<Status>,
    id: Out<u64>,
    graph: Out<Handle<Graph>>,
    dependencies: Out<*const AnyHandle>,
    data: Out<*const CUgraphEdgeData>,
    count: Out<usize>,
) -> Result {
    let (stream, status) = (stream.get()?, status.required()?);
    ensure!(
        data.is_null() || !dependencies.is_null(),
        INVALID_VALUE,
        "edge data is asked for without its nodes"
    );
    let Some(capture) = stream.inspect_capture()? else {
        return status.set(Status::CU_STREAM_CAPTURE_STATUS_NONE);
    };
    id.set_if_wanted(capture.id);
    if capture.is_invalid() {
        return status.set(Status::CU_STREAM_CAPTURE_STATUS_INVALIDATED);
    }
    let shown = capture::with_graph(&capture, &stream, |own, frontier| {
        graph.set_if_wanted(own.handle);
        dependencies.set_if_wanted(frontier.nodes().as_ptr());
        data.set_if_wanted(frontier.data().as_ptr());
        count.set_if_wanted(frontier.nodes().len());
        Ok(Status::CU_STREAM_CAPTURE_STATUS_ACTIVE)
    });
    // Another thread may have ended it meanwhile.
    status.set(shown.unwrap_or(Status::CU_STREAM_CAPTURE_STATUS_NONE))
}

pub fn update_dependencies(stream: StreamArg, nodes: Nodes, flags: u32) -> Result {
    update_dependencies_with_data(stream, nodes, List::NULL, flags)
}

pub fn update_dependencies_with_data(
    stream: StreamArg,
    nodes: Nodes,
    data: List<CUgraphEdgeData>,
    flags: u32,
) -> Result {
    let stream = stream.get()?;
    known_flags(flags, Flags::CU_STREAM_SET_CAPTURE_DEPENDENCIES.0)?;
    capture::update_frontier(&stream, &read_dependencies(nodes, data)?, flags != 0)
}
