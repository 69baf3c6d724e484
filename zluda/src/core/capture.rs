//! Stream capture: while it lasts, a stream's work becomes the nodes of a graph.
//!
//! Captures are rare, so one lock covers them all. With none in progress, each check here is one
//! load.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cuda_types::{CUgraphEdgeData, CUstreamCaptureMode as Mode};
use parking_lot::Mutex;

use super::event::Event;
use super::graph::{Dependency, Graph, Node, Operation};
use super::handle::Handle;
use super::stream::{Kind, Stream};
use super::{new_id, thread};
use crate::error::{Error, Result};

static CAPTURES: Mutex<Vec<Capture>> = Mutex::new(Vec::new());
static ANY: AtomicBool = AtomicBool::new(false);

pub struct Capture {
    pub id: u64,
    pub graph: Arc<Graph>,
    pub is_invalid: bool,
    /// Whether the graph was made for this capture, and so goes if that fails.
    owns_graph: bool,
    mode: Mode,
    thread: usize,
    /// The first is the stream on which it began.
    members: Vec<Member>,
}

struct Member {
    stream: Arc<Stream>,
    ends: Ends,
}

/// What a stream's next node will depend on, as the two arrays that programs are shown.
#[derive(Clone, Default)]
pub struct Ends {
    pub nodes: Vec<Handle<Node>>,
    pub data: Vec<CUgraphEdgeData>,
}

impl Ends {
    fn dependencies(&self) -> Vec<Dependency> {
        self.nodes
            .iter()
            .copied()
            .zip(self.data.iter().copied())
            .collect()
    }

    fn extend(&mut self, more: &[Dependency]) {
        for &(node, data) in more {
            if !self.nodes.contains(&node) {
                self.nodes.push(node);
                self.data.push(data);
            }
        }
    }
}

/// What an event that was recorded during a capture stands for.
#[derive(Clone)]
pub struct Snapshot {
    capture: u64,
    ends: Vec<Dependency>,
}

impl Snapshot {
    /// The error for a query of such an event, or a wait by the host.
    pub fn refuse_use(&self) -> Error {
        match CAPTURES
            .lock()
            .iter_mut()
            .find(|capture| capture.id == self.capture)
        {
            Some(capture) => capture.fail(error!(
                CAPTURED_EVENT,
                "the event was last recorded during a capture"
            )),
            None => Self::outdated(),
        }
    }

    fn outdated() -> Error {
        error!(
            INVALID_VALUE,
            "the event was last recorded during a capture that has ended"
        )
    }
}

impl Capture {
    fn fail(&mut self, error: Error) -> Error {
        self.is_invalid = true;
        error
    }

    fn check_valid(&self) -> Result {
        ensure!(
            !self.is_invalid,
            STREAM_CAPTURE_INVALIDATED,
            "an earlier call has spoilt this capture"
        );
        Ok(())
    }

    fn finish(self, keep_graph: bool) {
        self.graph.set_capturing(false);
        if self.owns_graph && !keep_graph {
            let _ = self.graph.destroy();
        }
    }
}

/// The indices of the stream's capture and of the stream in it.
fn locate(captures: &[Capture], stream: &Stream) -> Option<(usize, usize)> {
    captures.iter().enumerate().find_map(|(index, capture)| {
        let member = capture
            .members
            .iter()
            .position(|member| member.stream.id == stream.id)?;
        Some((index, member))
    })
}

/// The captures that the legacy stream's implicit waits would reach into.
fn behind_legacy<'a>(
    captures: &'a mut [Capture],
    stream: &Stream,
) -> impl Iterator<Item = &'a mut Capture> {
    let (is_legacy, context) = (stream.kind == Kind::Legacy, stream.context.id);
    let blocks = move |member: &Member| {
        member.stream.kind == Kind::Blocking && member.stream.context.id == context
    };
    captures
        .iter_mut()
        .filter(move |capture| is_legacy && capture.members.iter().any(blocks))
}

fn implicit() -> Error {
    error!(
        STREAM_CAPTURE_IMPLICIT,
        "the legacy stream would wait for a blocking stream that is being captured"
    )
}

/// Spoils the captures given, and fails if there are any.
fn spoil<'a>(
    captures: impl Iterator<Item = &'a mut Capture>,
    error: impl FnOnce() -> Error,
) -> Result {
    let spoilt = captures.map(|capture| capture.is_invalid = true).count();
    if spoilt > 0 { Err(error()) } else { Ok(()) }
}

#[inline]
pub fn any() -> bool {
    ANY.load(Ordering::Acquire)
}

#[inline]
pub fn is_on(stream: &Stream) -> bool {
    any() && locate(&CAPTURES.lock(), stream).is_some()
}

/// For work that must really run on the stream, or a wait for it.
#[inline]
pub fn forbid(stream: &Stream) -> Result {
    #[cold]
    fn check(stream: &Stream) -> Result {
        let mut captures = CAPTURES.lock();
        if let Some((index, _)) = locate(&captures, stream) {
            return Err(captures[index].fail(error!(
                STREAM_CAPTURE_UNSUPPORTED,
                "this call cannot be captured"
            )));
        }
        spoil(behind_legacy(&mut captures, stream), implicit)
    }
    if any() { check(stream) } else { Ok(()) }
}

/// For a call that concerns all the streams of a context.
pub fn forbid_in_context(context: u64) -> Result {
    if !any() {
        return Ok(());
    }
    let is_here = |capture: &&mut Capture| {
        capture
            .members
            .iter()
            .any(|member| member.stream.context.id == context)
    };
    spoil(CAPTURES.lock().iter_mut().filter(is_here), || {
        error!(
            STREAM_CAPTURE_UNSUPPORTED,
            "a stream of this context is being captured"
        )
    })
}

/// For a call whose effect a graph would not repeat, which the capture modes may forbid.
#[inline]
pub fn unsafe_call() -> Result {
    #[cold]
    fn check() -> Result {
        let (mode, me) = (thread::capture_mode(), thread::id());
        let forbids = |capture: &&mut Capture| match mode {
            Mode::CU_STREAM_CAPTURE_MODE_RELAXED => false,
            _ if capture.thread == me => capture.mode != Mode::CU_STREAM_CAPTURE_MODE_RELAXED,
            _ => [mode, capture.mode] == [Mode::CU_STREAM_CAPTURE_MODE_GLOBAL; 2],
        };
        spoil(CAPTURES.lock().iter_mut().filter(forbids), || {
            error!(
                STREAM_CAPTURE_UNSUPPORTED,
                "a capture is in progress, and its mode forbids this call"
            )
        })
    }
    if any() { check() } else { Ok(()) }
}

/// With no graph given, the capture makes one.
pub fn begin(
    stream: Arc<Stream>,
    mode: Mode,
    given: Option<(Arc<Graph>, Vec<Dependency>)>,
) -> Result {
    ensure!(
        stream.kind != Kind::Legacy,
        STREAM_CAPTURE_UNSUPPORTED,
        "the legacy stream cannot be captured"
    );
    ensure!(
        mode.0 <= Mode::CU_STREAM_CAPTURE_MODE_RELAXED.0,
        INVALID_VALUE,
        "there is no capture mode {}",
        mode.0
    );
    let mut captures = CAPTURES.lock();
    ensure!(
        locate(&captures, &stream).is_none(),
        ILLEGAL_STATE,
        "the stream is being captured already"
    );
    let (owns_graph, mut ends) = (given.is_none(), Ends::default());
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
    ends.extend(&first);
    let members = vec![Member { stream, ends }];
    captures.push(Capture {
        id: new_id(),
        graph,
        is_invalid: false,
        owns_graph,
        mode,
        thread: thread::id(),
        members,
    });
    ANY.store(true, Ordering::Release);
    Ok(())
}

/// Ends the capture. Unless the graph is `wanted`, one that was made for it goes.
pub fn end(stream: &Stream, wanted: bool) -> Result<Handle<Graph>> {
    let mut captures = CAPTURES.lock();
    let Some((index, member)) = locate(&captures, stream) else {
        bail!(ILLEGAL_STATE, "the stream is not being captured");
    };
    if member != 0 {
        return Err(captures[index].fail(error!(
            STREAM_CAPTURE_UNMATCHED,
            "the capture began on another stream"
        )));
    }
    let capture = captures.swap_remove(index);
    ANY.store(!captures.is_empty(), Ordering::Release);
    drop(captures);
    let outcome = (|| {
        let may_end =
            capture.mode == Mode::CU_STREAM_CAPTURE_MODE_RELAXED || capture.thread == thread::id();
        ensure!(
            may_end,
            STREAM_CAPTURE_WRONG_THREAD,
            "another thread began this capture"
        );
        capture.check_valid()?;
        let joined = |node| {
            capture.members[0].ends.nodes.contains(node) || capture.graph.has_dependents(*node)
        };
        let all_joined = capture
            .members
            .iter()
            .flat_map(|member| &member.ends.nodes)
            .all(joined);
        ensure!(
            all_joined,
            STREAM_CAPTURE_UNJOINED,
            "the stream has not waited for another that joined its capture"
        );
        Ok(capture.graph.handle)
    })();
    capture.finish(wanted && outcome.is_ok());
    outcome
}

/// Takes the streams that are going out of their captures, and ends those that began on one.
pub fn abandon(is_going: impl Fn(&Stream) -> bool) {
    if !any() {
        return;
    }
    let mut captures = CAPTURES.lock();
    let ended: Vec<_> = captures
        .extract_if(.., |capture| is_going(&capture.members[0].stream))
        .collect();
    for capture in captures.iter_mut() {
        capture.members.retain(|member| !is_going(&member.stream));
    }
    ANY.store(!captures.is_empty(), Ordering::Release);
    drop(captures);
    ended.into_iter().for_each(|capture| capture.finish(false));
}

/// Shows `inspect` the stream's capture, if it has one.
pub fn inspect<R>(
    stream: &Stream,
    inspect: impl FnOnce(&Capture, &Ends) -> R,
) -> Result<Option<R>> {
    if !any() {
        return Ok(None);
    }
    let mut captures = CAPTURES.lock();
    if behind_legacy(&mut captures, stream).next().is_some() {
        return Err(implicit());
    }
    let found = locate(&captures, stream);
    Ok(found
        .map(|(index, member)| inspect(&captures[index], &captures[index].members[member].ends)))
}

fn change<R>(stream: &Stream, change: impl FnOnce(&mut Capture, usize) -> Result<R>) -> Result<R> {
    let mut captures = CAPTURES.lock();
    let Some((index, member)) = locate(&captures, stream) else {
        bail!(ILLEGAL_STATE, "the stream is not being captured");
    };
    captures[index].check_valid()?;
    change(&mut captures[index], member)
}

/// Has `add` make the stream's next node.
pub fn add_with(
    stream: &Stream,
    add: impl FnOnce(&Arc<Graph>, &[Dependency]) -> Result<Handle<Node>>,
) -> Result {
    change(stream, |capture, member| {
        let ends = &mut capture.members[member].ends;
        let node = add(&capture.graph, &ends.dependencies())?;
        *ends = Ends {
            nodes: vec![node],
            data: vec![CUgraphEdgeData::default()],
        };
        Ok(())
    })
}

pub fn add(stream: &Stream, operation: Operation) -> Result {
    add_with(stream, |graph, dependencies| {
        graph.add(operation, dependencies)
    })
}

/// For the calls whose failure spoils the capture on NVIDIA.
pub fn invalidate(stream: &Stream, error: Error) -> Error {
    let _ = change(stream, |capture, _| Ok(capture.fail(error.clone())));
    error
}

pub fn update_ends(stream: &Stream, dependencies: &[Dependency], replace: bool) -> Result {
    change(stream, |capture, member| {
        capture.graph.check_members(dependencies)?;
        let ends = &mut capture.members[member].ends;
        if replace {
            *ends = Ends::default();
        }
        ends.extend(dependencies);
        Ok(())
    })
}

pub fn record(stream: &Stream, event: &Event) -> Result {
    let snapshot = |capture: &mut Capture, member: usize| {
        Ok(Snapshot {
            capture: capture.id,
            ends: capture.members[member].ends.dependencies(),
        })
    };
    event.set_captured(change(stream, snapshot)?);
    Ok(())
}

/// A wait for a captured event, which brings the stream into its capture.
pub fn join(stream: &Arc<Stream>, snapshot: &Snapshot) -> Result {
    let mut captures = CAPTURES.lock();
    let own = locate(&captures, stream);
    let Some(index) = captures
        .iter()
        .position(|capture| capture.id == snapshot.capture)
    else {
        own.inspect(|&(own, _)| captures[own].is_invalid = true);
        return Err(Snapshot::outdated());
    };
    captures[index].check_valid()?;
    let member = match own {
        Some((own, member)) if own == index => member,
        Some((own, _)) => {
            captures[own].is_invalid = true;
            return Err(captures[index].fail(error!(
                STREAM_CAPTURE_MERGE,
                "the event belongs to another capture"
            )));
        }
        None if stream.kind == Kind::Legacy => return Err(captures[index].fail(implicit())),
        None => {
            captures[index].members.push(Member {
                stream: stream.clone(),
                ends: Ends::default(),
            });
            captures[index].members.len() - 1
        }
    };
    captures[index].members[member].ends.extend(&snapshot.ends);
    Ok(())
}
