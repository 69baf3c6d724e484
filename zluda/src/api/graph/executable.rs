//! Instantiating, updating and launching graphs.

use std::sync::Arc;

use cuda_types::{
    CUgraphExecUpdateResult as Update, CUgraphInstantiate_flags as Flags,
    CUgraphInstantiateResult as Outcome, *,
};
use edge::DefaultStream;

use super::structure::NodeOut;
use crate::api::arguments::{Buffer, Out};
use crate::api::stream_arg::StreamArg;
use crate::base::handle::Handle;
use crate::error::{Result, known_flags};
use crate::graph::{Executable, Graph, Node, Operation, Options, submit};
use crate::queue::context::Context;

const AUTO_FREE: u64 = Flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH.0 as u64;
const UPLOAD: u64 = Flags::CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD.0 as u64;
const DEVICE_LAUNCH: u64 = Flags::CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH.0 as u64;
const NODE_PRIORITY: u64 = Flags::CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY.0 as u64;

fn read_options(flags: u64) -> Result<Options> {
    known_flags(flags, AUTO_FREE | DEVICE_LAUNCH | NODE_PRIORITY)?;
    ensure!(
        !flags & (AUTO_FREE | DEVICE_LAUNCH) != 0,
        INVALID_VALUE,
        "a graph for kernels to launch cannot free on launch"
    );
    Ok(Options {
        frees_on_launch: flags & AUTO_FREE != 0,
        is_for_kernels: flags & DEVICE_LAUNCH != 0,
    })
}

pub fn instantiate(
    executable: Out<Handle<Executable>>,
    graph: Handle<Graph>,
    flags: u64,
) -> Result {
    make(executable, graph, flags, &mut Outcome(0))
}

fn make(
    executable: Out<Handle<Executable>>,
    graph: Handle<Graph>,
    flags: u64,
    outcome: &mut Outcome,
) -> Result {
    let (executable, graph) = (executable.required()?, graph.get()?);
    let options = read_options(flags)?;
    let made = Executable::new(&graph, Context::current()?.device, options, outcome)?;
    executable.set(Handle::new(None, Arc::new(made))?)?;
    *outcome = Outcome::CUDA_GRAPH_INSTANTIATE_SUCCESS;
    Ok(())
}

pub fn id(executable: Handle<Executable>, id: Out<u32>) -> Result {
    id.set(executable.get()?.id)
}

pub fn instantiate_with_log(
    executable: Out<Handle<Executable>>,
    graph: Handle<Graph>,
    culprit: NodeOut,
    log: Buffer<u8>,
) -> Result {
    let result = instantiate(executable, graph, 0);
    culprit.set_if_wanted(Handle::NULL);
    if !log.is_null() {
        log.set_text(
            result
                .as_ref()
                .err()
                .map_or("", |error| error.text())
                .as_bytes(),
        )?;
    }
    result
}

pub fn instantiate_with(
    executable: Out<Handle<Executable>>,
    graph: Handle<Graph>,
    parameters: Out<CUDA_GRAPH_INSTANTIATE_PARAMS>,
    default: DefaultStream,
) -> Result {
    let given = parameters.as_input().read("the parameters")?;
    let flags = given.flags & !UPLOAD;
    let checked = executable
        .required()
        .and(graph.get())
        .and(read_options(flags).map(drop))
        .and_then(|()| match given.flags & UPLOAD {
            0 => Ok(()),
            _ => StreamArg::from_pointer(given.hUploadStream)
                .in_form(default)
                .get()?
                .forbid_capture(),
        });
    let mut result_out = Outcome::CUDA_GRAPH_INSTANTIATE_ERROR;
    let result = checked.and_then(|()| make(executable, graph, flags, &mut result_out));
    parameters.set(CUDA_GRAPH_INSTANTIATE_PARAMS {
        result_out,
        hErrNode_out: std::ptr::null_mut(),
        ..given
    })?;
    result
}

pub fn destroy(executable: Handle<Executable>) -> Result {
    executable.remove().map(drop)
}

pub fn flags(executable: Handle<Executable>, flags: Out<u64>) -> Result {
    let options = executable.get()?.options;
    flags.set(
        u64::from(options.frees_on_launch) * AUTO_FREE
            + u64::from(options.is_for_kernels) * DEVICE_LAUNCH,
    )
}

/// Its kernels were loaded when their nodes were made, so nothing is left to upload.
pub fn upload(executable: Handle<Executable>, stream: StreamArg) -> Result {
    executable.get()?;
    stream.get()?.forbid_capture()
}

pub fn launch(executable: Handle<Executable>, stream: StreamArg) -> Result {
    let executable = executable.borrow()?;
    submit(&*stream.get()?, Operation::Graph(&**executable))
}

pub fn update_with_node(
    executable: Handle<Executable>,
    graph: Handle<Graph>,
    culprit: NodeOut,
    reason: Out<Update>,
) -> Result {
    let (result, info) = attempt_update(executable, graph);
    culprit.set_if_wanted(Handle::from_pointer(info.errorNode));
    reason.set_if_wanted(info.result);
    result
}

pub fn update(
    executable: Handle<Executable>,
    graph: Handle<Graph>,
    info: Out<CUgraphExecUpdateResultInfo>,
) -> Result {
    let (result, outcome) = attempt_update(executable, graph);
    info.set_if_wanted(outcome);
    result
}

fn attempt_update(
    executable: Handle<Executable>,
    graph: Handle<Graph>,
) -> (Result, CUgraphExecUpdateResultInfo) {
    let (reason, node, result) = match executable
        .get()
        .and_then(|executable| executable.update(&*graph.get()?))
    {
        Ok(Ok(())) => (Update::CU_GRAPH_EXEC_UPDATE_SUCCESS, Handle::NULL, Ok(())),
        Ok(Err(mismatch)) => (mismatch.reason, mismatch.node, Err(mismatch.error())),
        Err(error) => (Update::CU_GRAPH_EXEC_UPDATE_ERROR, Handle::NULL, Err(error)),
    };
    let info = CUgraphExecUpdateResultInfo {
        result: reason,
        errorNode: node.to_pointer(),
        errorFromNode: std::ptr::null_mut(),
    };
    (result, info)
}

pub fn is_enabled(executable: Handle<Executable>, node: Handle<Node>, enabled: Out<u32>) -> Result {
    enabled.set(
        executable
            .get()?
            .with_switch(&*node.get()?, |switch| u32::from(*switch))?,
    )
}

pub fn set_enabled(executable: Handle<Executable>, node: Handle<Node>, enabled: u32) -> Result {
    executable
        .get()?
        .with_switch(&*node.get()?, |switch| *switch = enabled != 0)
}
