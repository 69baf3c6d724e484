//! Runs conditional nodes. An AMD GPU cannot launch work by itself, so a thread reads each condition
//! and queues the chosen body, while the launching stream waits for a word that the thread writes.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use super::condition::{Conditional, Rule, SharedWord};
use super::operation::{Checked, Resolved};
use super::plan::{self, Step};
use super::structure::Content;
use crate::base::phase;
use crate::base::point::Point;
use crate::device::{Device, LentQueue};
use crate::error::Result;
use crate::hip::{Comparison, Marker, Queue, Word, poll};
use crate::locks::Mutex;
use crate::resources::copy::Route;

/// HIP gives each priority hardware queues of its own, and no stream has this one. So a body is
/// never stuck behind the stream that waits for it.
const OWN_PRIORITY: i32 = 1;
/// How long the thread waits for another launch.
const LINGERING: Duration = Duration::from_millis(20);
const MOST_KEPT_JOBS: usize = 256;

/// A node of a body. Its memory is looked up at the launch, since a free may follow that at once.
enum Action {
    Resolved(Box<Resolved>),
    AsGiven(Content),
    Choice(Choice),
}

pub struct Choice {
    conditional: Arc<Conditional>,
    bodies: Vec<Vec<Action>>,
}

impl Choice {
    /// For the conditional node at the end of `steps`.
    pub fn new(conditional: &Arc<Conditional>, steps: &[Step], enabled: &[bool]) -> Result<Self> {
        let mut bodies = Vec::new();
        for body in plan::bodies(steps, conditional.bodies.len()) {
            let (depth, actions) = (steps[body.start].depth, bodies.push_mut(Vec::new()));
            for index in body.filter(|&index| enabled[index] && steps[index].depth == depth) {
                let content = &steps[index].content;
                content.check_still_valid()?;
                if let Content::Conditional(inner, _) = content {
                    actions.push(Action::Choice(Self::new(inner, &steps[..=index], enabled)?));
                } else if let Some(operation) = content.operation() {
                    actions.push(match operation.check()? {
                        Checked::Resolved(resolved) => Action::Resolved(resolved.into()),
                        Checked::AsGiven(_) => Action::AsGiven(content.clone()),
                    });
                }
            }
        }
        let conditional = conditional.clone();
        Ok(Self {
            conditional,
            bodies,
        })
    }

    /// The queue is idle before and after.
    fn run(&self, route: &Route) -> Result {
        let context = &self.conditional.condition.context;
        while let Some(body) = self.bodies.get(self.conditional.chosen()) {
            for action in body {
                match action {
                    Action::Resolved(resolved) => resolved.run(route)?,
                    Action::AsGiven(content) => (content.operation())
                        .map_or(Ok(()), |operation| {
                            Checked::AsGiven(operation).run(context, route)
                        })?,
                    Action::Choice(inner) => finish(route.queue).and_then(|()| inner.run(route))?,
                }
            }
            finish(route.queue)?;
            context.check()?;
            if self.conditional.rule != Rule::While {
                break;
            }
        }
        Ok(())
    }
}

fn finish(queue: Queue) -> Result {
    wait_for(&Marker::at_end_of(queue, false)?)
}

/// It gives up when the process exits, since HIP's end may wait for the stream that waits for us.
fn wait_for(marker: &Marker) -> Result {
    poll(true, || {
        phase::check_running().and_then(|()| marker.is_reached())
    })
}

struct Job {
    choice: Arc<Choice>,
    start: Marker,
    queue: Arc<LentQueue>,
    number: u64,
}

impl Job {
    fn run(&self) {
        let context = &self.choice.conditional.condition.context;
        let queue = self.queue.queue;
        let result = wait_for(&self.start)
            .and_then(|()| context.check())
            .and_then(|()| queue.gpu.select())
            .and_then(|()| self.choice.run(&Route::new(context.device, queue)));
        if let Err(error) = result
            && phase::check_running()
                .and_then(|()| context.check())
                .is_ok()
        {
            log::error!(
                "the body of a conditional node could not run: {}",
                error.text()
            );
            context.mark_work_lost();
            _ = finish(queue);
        }
    }
}

/// One executable's. Its jobs run in the order of their launches and steps.
pub struct Steering {
    /// The number of the last job that has ended.
    ended: SharedWord,
    queues: Vec<Arc<LentQueue>>,
    /// The number of the last job, and the way to the thread if there is one.
    sent: Mutex<(u64, Option<Sender<Job>>)>,
}

impl Steering {
    /// `devices` are those of the conditional nodes, of which there is one at least.
    pub fn new(devices: &[&'static Device]) -> Result<Arc<Self>> {
        let lend = |device: &&'static Device| device.lend_queue(OWN_PRIORITY).map(Arc::new);
        Ok(Arc::new(Self {
            ended: SharedWord::new(devices[0])?,
            queues: devices.iter().map(lend).collect::<Result<_>>()?,
            sent: Mutex::default(),
        }))
    }

    /// Runs the node after the queue's present work, and holds its later work until that is done.
    pub fn queue(self: &Arc<Self>, choice: &Arc<Choice>, on: Queue) -> Result {
        let gpu = choice.conditional.condition.context.device.gpu;
        let Some(queue) = self.queues.iter().find(|lent| lent.queue.gpu == gpu) else {
            bail!(
                INVALID_VALUE,
                "the conditional node has moved to another device"
            );
        };
        let start = Marker::at_end_of(on, false)?;
        let mut sent = self.sent.lock();
        let (last, sender) = &mut *sent;
        let sender = match sender {
            Some(sender) => sender,
            None => sender.insert(self.start_thread()?),
        };
        *last += 1;
        let (choice, queue, number) = (choice.clone(), queue.clone(), *last);
        _ = sender.send(Job {
            choice,
            start,
            queue,
            number,
        });
        drop(sent);
        on.wait_for_value(
            self.ended.address(),
            Comparison::AtLeast,
            Word::Wide(number),
        )
    }

    pub fn note_use(&self, end: &Point) {
        self.ended.note_use(end);
    }

    fn start_thread(self: &Arc<Self>) -> Result<Sender<Job>> {
        let ((sender, jobs), steering) = (channel(), self.clone());
        crate::os::spawn("redshim-graph", move || steering.serve(&jobs))?;
        Ok(sender)
    }

    /// A job may hold the last of some memory, whose free waits for every stream. So it is dropped
    /// only where no stream can be waiting for this thread.
    fn serve(&self, jobs: &Receiver<Job>) {
        let discard = |done: Vec<Job>| match phase::check_running() {
            Ok(()) => drop(done),
            Err(_) => std::mem::forget(done),
        };
        let next = || {
            jobs.recv_timeout(LINGERING).ok().or_else(|| {
                let mut sent = self.sent.lock();
                jobs.try_recv().inspect_err(|_| sent.1 = None).ok()
            })
        };
        let mut done = Vec::new();
        while let Some(job) = next() {
            job.run();
            self.ended.value.store(job.number, Ordering::Release);
            done.push(job);
            if done.len() == MOST_KEPT_JOBS {
                let batch = std::mem::ManuallyDrop::new(std::mem::take(&mut done));
                _ = crate::os::spawn("redshim-graph", move || {
                    discard(std::mem::ManuallyDrop::into_inner(batch))
                });
            }
        }
        discard(done);
    }
}
