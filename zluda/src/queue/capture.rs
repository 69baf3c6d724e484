//! The state of a stream capture. Its graph is a higher layer's, and is opaque here.
//!
//! A stream points at its own capture, so work on other streams never meets one. The list of all
//! captures serves only the calls that a capture anywhere can forbid.

use std::any::Any;
use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cuda_types::{CUgraphEdgeData, CUstreamCaptureMode as Mode};

use super::state::ContextState;
use crate::base::handle::AnyHandle;
use crate::base::id::new_id;
use crate::error::{Error, Result};
use crate::locks::{Mutex, rank};

static ACTIVE: Mutex<Vec<Arc<Capture>>> = Mutex::new(Vec::new());
static ANY_ACTIVE: AtomicBool = AtomicBool::new(false);

thread_local!(static MODE: Cell<Mode> = const { Cell::new(Mode::CU_STREAM_CAPTURE_MODE_GLOBAL) });

/// A node, and the edge from it.
pub type Dependency = (AnyHandle, CUgraphEdgeData);

pub struct Capture {
    pub id: u64,
    mode: Mode,
    thread: usize,
    /// The id of the stream on which it began.
    origin: u64,
    is_invalid: AtomicBool,
    has_ended: AtomicBool,
    /// Apart from the state, since work on a legacy stream asks for them under any lock.
    members: Mutex<HashMap<u64, Member>>,
    /// `None` once it has ended.
    state: Mutex<Option<State>, { rank::CAPTURE }>,
}

pub struct State {
    /// Dropping it ends the graph's part in the capture.
    pub graph: Box<dyn Any + Send>,
    /// By the stream's id.
    pub frontiers: HashMap<u64, Frontier>,
}

/// A stream in a capture.
pub(super) struct Member {
    stream: u64,
    context: Arc<ContextState>,
    is_blocking: bool,
}

/// What a stream's next node will depend on, as the two arrays that programs are shown.
#[derive(Default)]
pub struct Frontier {
    nodes: Vec<AnyHandle>,
    data: Vec<CUgraphEdgeData>,
    /// The first of `nodes`, or all. Only `extend` needs it.
    index: HashSet<AnyHandle>,
}

/// What an event that was recorded during a capture stands for.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub capture: Arc<Capture>,
    pub frontier: Vec<Dependency>,
}

impl Member {
    pub fn new(stream: u64, context: Arc<ContextState>, is_blocking: bool) -> Self {
        (context.captured_blocking_streams).fetch_add(is_blocking.into(), Ordering::AcqRel);
        Self {
            stream,
            context,
            is_blocking,
        }
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        (self.context.captured_blocking_streams)
            .fetch_sub(self.is_blocking.into(), Ordering::AcqRel);
    }
}

impl Frontier {
    pub fn nodes(&self) -> &[AnyHandle] {
        &self.nodes
    }

    pub fn data(&self) -> &[CUgraphEdgeData] {
        &self.data
    }

    pub fn dependencies(&self) -> impl Iterator<Item = Dependency> {
        self.nodes.iter().copied().zip(self.data.iter().copied())
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn replace_with(&mut self, node: AnyHandle) {
        self.clear();
        self.nodes.push(node);
        self.data.push(CUgraphEdgeData::default());
    }

    pub fn extend(&mut self, more: impl IntoIterator<Item = Dependency>) {
        self.index.extend(&self.nodes[self.index.len()..]);
        for (node, data) in more {
            if self.index.insert(node) {
                self.nodes.push(node);
                self.data.push(data);
            }
        }
    }
}

impl Snapshot {
    /// The error for a query of such an event, or a wait by the host.
    pub fn refuse_use(&self) -> Error {
        match self.capture.has_ended() {
            true => outdated(),
            false => self.capture.invalidate(error!(
                CAPTURED_EVENT,
                "the event was last recorded during a capture"
            )),
        }
    }
}

pub(super) fn outdated() -> Error {
    error!(
        INVALID_VALUE,
        "the event was last recorded during a capture that has ended"
    )
}

pub fn not_captured() -> Error {
    error!(ILLEGAL_STATE, "the stream is not being captured")
}

pub(super) fn implicit() -> Error {
    error!(
        STREAM_CAPTURE_IMPLICIT,
        "the legacy stream would wait for a blocking stream that is being captured"
    )
}

/// Differs from that of every other live thread.
fn thread_id() -> usize {
    MODE.with(|mode| mode.as_ptr() as usize)
}

impl Capture {
    pub(super) fn begin(
        origin: Member,
        mode: Mode,
        graph: Box<dyn Any + Send>,
        frontier: Frontier,
    ) -> Arc<Self> {
        let capture = Arc::new(Self {
            id: new_id(),
            mode,
            thread: thread_id(),
            origin: origin.stream,
            is_invalid: false.into(),
            has_ended: false.into(),
            state: Mutex::new(Some(State {
                graph,
                frontiers: [(origin.stream, frontier)].into(),
            })),
            members: Mutex::new([(origin.stream, origin)].into()),
        });
        let mut active = ACTIVE.lock();
        active.push(capture.clone());
        ANY_ACTIVE.store(true, Ordering::Release);
        drop(active);
        capture
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended.load(Ordering::Acquire)
    }

    pub fn is_invalid(&self) -> bool {
        self.is_invalid.load(Ordering::Acquire)
    }

    /// Gives the error that is the cause back.
    pub fn invalidate(&self, error: Error) -> Error {
        self.is_invalid.store(true, Ordering::Release);
        error
    }

    #[cold]
    pub fn refuse_call(&self) -> Error {
        self.invalidate(error!(
            STREAM_CAPTURE_UNSUPPORTED,
            "this call cannot be captured"
        ))
    }

    pub fn check_valid(&self) -> Result {
        ensure!(
            !self.is_invalid(),
            STREAM_CAPTURE_INVALIDATED,
            "an earlier call has invalidated this capture"
        );
        Ok(())
    }

    /// Shows `action` the graph and one stream's frontier, under the capture's lock.
    pub fn with_frontier<R>(
        &self,
        stream: u64,
        action: impl FnOnce(&dyn Any, &mut Frontier) -> Result<R>,
    ) -> Result<R> {
        let mut state = self.state.lock();
        let State { graph, frontiers } = state.as_mut().ok_or_else(not_captured)?;
        let frontier = frontiers.get_mut(&stream).ok_or_else(not_captured)?;
        action(&**graph, frontier)
    }

    /// Has a stream's next node depend on these too. It need not be a member yet.
    pub(super) fn join(&self, member: Member, dependencies: &[Dependency]) -> Result {
        let mut state = self.state.lock();
        let frontiers = &mut state.as_mut().ok_or_else(outdated)?.frontiers;
        (frontiers.entry(member.stream).or_default()).extend(dependencies.iter().copied());
        let earlier = self.members.lock().insert(member.stream, member);
        drop(earlier);
        Ok(())
    }

    fn take_state(&self) -> Option<State> {
        self.has_ended.store(true, Ordering::Release);
        let mut active = ACTIVE.lock();
        active.retain(|other| other.id != self.id);
        ANY_ACTIVE.store(!active.is_empty(), Ordering::Release);
        drop(active);
        let state = self.state.lock().take();
        let members = std::mem::take(&mut *self.members.lock());
        drop(members);
        state
    }

    /// On its first stream it ends even if that fails.
    pub fn end(&self, stream: u64) -> Result<State> {
        if stream != self.origin {
            let error = error!(
                STREAM_CAPTURE_UNMATCHED,
                "the capture began on another stream"
            );
            return Err(self.invalidate(error));
        }
        let state = self.take_state().ok_or_else(not_captured)?;
        ensure!(
            self.mode == Mode::CU_STREAM_CAPTURE_MODE_RELAXED || self.thread == thread_id(),
            STREAM_CAPTURE_WRONG_THREAD,
            "another thread began this capture"
        );
        self.check_valid().map(|()| state)
    }

    /// A stream is going. So does a capture that began on it.
    pub fn leave(&self, stream: u64) {
        if stream == self.origin {
            self.take_state();
        } else if let Some(state) = &mut *self.state.lock() {
            state.frontiers.remove(&stream);
            let member = self.members.lock().remove(&stream);
            drop(member);
        }
    }

    fn streams_where(&self, wanted: impl Fn(&Member) -> bool) -> Vec<u64> {
        let members = self.members.lock();
        let found = members.values().filter(|member| wanted(member));
        found.map(|member| member.stream).collect()
    }
}

fn active() -> Vec<Arc<Capture>> {
    ACTIVE.lock().clone()
}

#[inline(always)]
pub fn any_active() -> bool {
    ANY_ACTIVE.load(Ordering::Acquire)
}

/// Invalidates the captures that are `affected`, and fails if there are any.
#[cold]
fn invalidate_all(affected: impl Fn(&Capture) -> bool, error: impl Fn() -> Error) -> Result {
    let affected = active().into_iter().filter(|capture| affected(capture));
    let failures = affected.map(|capture| Err(capture.invalidate(error())));
    failures.fold(Ok(()), Result::and)
}

/// For work on a context's legacy stream, whose implicit waits would reach into captures.
#[cold]
pub(super) fn forbid_legacy(context: u64) -> Result {
    let blocks = |member: &Member| member.is_blocking && member.context.id == context;
    invalidate_all(
        |capture| !capture.streams_where(blocks).is_empty(),
        implicit,
    )
}

/// For a call that concerns all the streams of a context.
pub fn forbid_in_context(context: u64) -> Result {
    if !any_active() {
        return Ok(());
    }
    let is_here = |member: &Member| member.context.id == context;
    invalidate_all(
        |capture| !capture.streams_where(is_here).is_empty(),
        || {
            error!(
                STREAM_CAPTURE_UNSUPPORTED,
                "a stream of this context is being captured"
            )
        },
    )
}

/// For a call whose effect a graph would not repeat, which CUDA calls potentially unsafe.
#[inline(always)]
pub fn forbid_by_mode() -> Result {
    if !any_active() {
        return Ok(());
    }
    let forbids = |capture: &Capture| match MODE.get() {
        Mode::CU_STREAM_CAPTURE_MODE_RELAXED => false,
        _ if capture.thread == thread_id() => capture.mode != Mode::CU_STREAM_CAPTURE_MODE_RELAXED,
        mode => [mode, capture.mode] == [Mode::CU_STREAM_CAPTURE_MODE_GLOBAL; 2],
    };
    invalidate_all(forbids, || {
        error!(
            STREAM_CAPTURE_UNSUPPORTED,
            "a capture is in progress, and its mode forbids this call"
        )
    })
}

pub fn exchange_mode(mode: Mode) -> Mode {
    MODE.replace(mode)
}

/// Takes the streams of a context that is ending out of their captures.
pub fn abandon_in(context: u64) {
    for capture in active() {
        let streams = capture.streams_where(|member| member.context.id == context);
        streams.into_iter().for_each(|stream| capture.leave(stream));
    }
}
