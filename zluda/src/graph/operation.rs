//! Everything that can be put on a stream, and the one place that checks and queues it.

use std::cell::Cell;
use std::sync::Arc;

use cuda_types::CUlaunchAttribute;

use crate::code::launch::Launch;
use crate::error::Result;
use crate::memory::Location;
use crate::queue::capture;
use crate::queue::event::Event;
use crate::queue::state::ContextState;
use crate::queue::stream::Stream;
use crate::resources::copy::{self, DirectLine, Route, Timing, Transfer};
use crate::resources::fill::{self, Fill};
use crate::resources::host_work::{HostCall, StreamCallback};
use crate::resources::library_work::LibraryWork;
use crate::resources::linear;
use crate::resources::managed::ManagedRange;
use crate::resources::pool::Pool;
use crate::resources::words::Words;

/// It borrows from the call that asks for it, or from the node that stands for it.
#[derive(Clone, Copy)]
pub enum Operation<'a> {
    /// With the attributes that a node would keep.
    Kernel(&'a Launch<'a>, &'a [CUlaunchAttribute]),
    Copy(&'a copy::Request, Timing),
    /// A batch, whose copies have all been checked.
    Copies(&'a [Transfer]),
    Fill {
        request: &'a fill::Request,
        is_synchronous: bool,
    },
    Words(&'a Words),
    Host(HostCall),
    Callback(StreamCallback),
    Prefetch(&'a [(ManagedRange, Location)]),
    Library(&'a LibraryWork<'a>),
    /// In a capture, an external one is a node, and any other only shapes the graph.
    Record {
        event: &'a Arc<Event>,
        is_external: bool,
    },
    Wait {
        event: &'a Arc<Event>,
        is_external: bool,
    },
    Allocate {
        pool: &'a Arc<Pool>,
        bytes: usize,
        address: &'a Cell<usize>,
    },
    Free(usize),
    Graph(&'a dyn Replay),
}

/// An executable graph, whose nodes are operations in turn.
pub trait Replay {
    fn launch(&self, stream: &Stream) -> Result;
}

/// An operation whose memory has been looked up. Nothing has been queued.
pub enum Checked<'a> {
    Resolved(Resolved),
    AsGiven(Operation<'a>),
}

/// The kinds that borrow nothing.
pub enum Resolved {
    Line(DirectLine),
    Copy(Transfer),
    Fill { fill: Fill, call_waits: bool },
}

impl Resolved {
    #[inline(always)]
    pub fn run(&self, route: &Route) -> Result {
        match self {
            Self::Copy(transfer) => transfer.run(route),
            Self::Fill { fill, .. } => fill.run(route),
            Self::Line(_) if route.is_rehearsing() => Ok(()),
            Self::Line(line) => line.run(route.queue),
        }
    }
}

impl<'a> Operation<'a> {
    #[inline(always)]
    pub(super) fn check(self) -> Result<Checked<'a>> {
        Ok(match self {
            Self::Copy(request, timing) => match (timing, DirectLine::new(request)) {
                (Timing::Asynchronous | Timing::Deferred, Some(line)) => {
                    Checked::Resolved(Resolved::Line(line))
                }
                _ => Checked::Resolved(Resolved::Copy(Transfer::new(request, timing)?)),
            },
            Self::Fill {
                request,
                is_synchronous,
            } => {
                let fill = request.check()?;
                let call_waits = is_synchronous && fill.synchronous_call_waits();
                Checked::Resolved(Resolved::Fill { fill, call_waits })
            }
            Self::Words(words) => words.check().map(|()| Checked::AsGiven(self))?,
            _ => Checked::AsGiven(self),
        })
    }

    /// Runs it on a stream that is not being captured.
    #[inline(always)]
    pub(super) fn run_on(self, stream: &Stream) -> Result {
        match self {
            Self::Record {
                is_external: true, ..
            }
            | Self::Wait {
                is_external: true, ..
            } => {
                bail!(
                    ILLEGAL_STATE,
                    "an external record or wait needs a stream that is being captured"
                )
            }
            // These concern the stream's place in the order of things, and not just its queue.
            Self::Record { event, .. } => event.record(stream),
            Self::Wait { event, .. } => event.hold(stream),
            Self::Allocate {
                pool,
                bytes,
                address,
            } => {
                stream
                    .forbid_capture()
                    .and_then(|()| capture::forbid_by_mode())?;
                pool.allocate(bytes, stream).map(|found| address.set(found))
            }
            Self::Free(address) => {
                capture::forbid_by_mode().and_then(|()| linear::free_in_order(address, stream))
            }
            Self::Graph(graph) => graph.launch(stream),
            // The commonest are spared the detour through `Checked`.
            Self::Kernel(launch, _) => stream.in_order(|queue| launch.run(queue)),
            Self::Copy(request, Timing::Asynchronous)
                if let Some(line) = DirectLine::new(request) =>
            {
                stream.in_order(
                    #[inline(always)]
                    |queue| line.run(queue),
                )
            }
            Self::Copy(request, timing) => run_copy(stream, request, timing),
            _ => {
                let checked = self.check()?;
                let call_waits = matches!(
                    checked,
                    Checked::Resolved(Resolved::Fill {
                        call_waits: true,
                        ..
                    })
                );
                run_routed(stream, call_waits, |route| {
                    checked.run(&stream.context, route)
                })
            }
        }
    }
}

#[inline(never)]
fn run_copy(stream: &Stream, request: &copy::Request, timing: Timing) -> Result {
    match &Transfer::new(request, timing) {
        Ok(transfer) => run_routed(stream, transfer.call_waits(), |route| transfer.run(route)),
        Err(error) => Err(error.clone()),
    }
}

#[inline(always)]
fn run_routed(stream: &Stream, call_waits: bool, run: impl FnOnce(&Route) -> Result) -> Result {
    stream.in_order(|queue| run(&Route::new(stream.context.device, queue)))?;
    match call_waits {
        true => stream.synchronize(),
        false => Ok(()),
    }
}

impl Checked<'_> {
    /// Queues it, on a stream's own queue or on a branch of a graph.
    #[inline(always)]
    pub fn run(&self, context: &Arc<ContextState>, route: &Route) -> Result {
        let queue = route.queue;
        let operation = match self {
            Self::Resolved(resolved) => return resolved.run(route),
            Self::AsGiven(Operation::Library(work)) => return work.run(route),
            // The others need no temporaries.
            _ if route.is_rehearsing() => return Ok(()),

            Self::AsGiven(operation) => *operation,
        };
        match operation {
            Operation::Kernel(launch, _) => launch.run(queue),
            Operation::Copies(copies) => {
                let run = || copies.iter().try_for_each(|copy| copy.run(route));
                route.rehearse(run).and_then(|()| run())
            }
            Operation::Words(words) => words.run(queue),
            Operation::Host(call) => call.run(context, queue),
            Operation::Callback(callback) => callback.run(context, queue),
            Operation::Prefetch(ranges) => ranges
                .iter()
                .try_for_each(|(range, to)| range.prefetch(*to, queue)),
            Operation::Record { event, .. } => event.record_on(queue),
            // A record by an earlier node of this launch counts.
            Operation::Wait { event, .. } => event.hold_queue(queue),
            _ => bail!(NOT_SUPPORTED, "this operation needs a stream of its own"),
        }
    }
}
