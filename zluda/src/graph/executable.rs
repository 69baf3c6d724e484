//! An instantiated graph. A launch queues its steps on the launching stream, and its branches on
//! that stream's side queues.

use std::collections::HashMap;
use std::sync::Arc;

use cuda_types::CUgraphInstantiateResult as Outcome;

use super::block::{Block, Change, Instantiation};
use super::branches::{self, Placement};
use super::condition::Condition;
use super::operation::{Checked, Operation, Replay};
use super::plan::{self, Mismatch, Plan, Role, Step};
use super::steering::{Choice, Steering};
use super::structure::{Content, Graph, Node};
use crate::base::handle::object;
use crate::base::id::new_id;
use crate::base::point::Point;
use crate::device::Device;
use crate::error::Result;
use crate::hip::{Marker, Queue, Word};
use crate::locks::{Mutex, rank};
use crate::queue::stream::Stream;
use crate::resources::copy::Route;

#[derive(Clone, Copy)]
pub struct Options {
    /// Whether a launch frees what the last one left allocated.
    pub frees_on_launch: bool,
    /// Whether kernels may launch it. The compiler refuses one that would.
    pub is_for_kernels: bool,
}

pub struct Executable {
    pub id: u32,
    pub options: Options,
    /// Set if it has conditional nodes.
    steering: Option<Arc<Steering>>,
    /// A launch shares it, so an update meanwhile changes a copy.
    version: Mutex<Arc<Version>>,
    launches: Mutex<Launches, { rank::LAUNCH }>,
    /// One for each step.
    placements: Vec<Placement>,
    /// The device of each branch.
    devices: Vec<&'static Device>,
    /// By the id of the node that the step was first made from.
    indices: HashMap<u64, usize>,
    _instantiation: Instantiation,
}

/// What updates change.
#[derive(Clone)]
struct Version {
    plan: Plan,
    /// One for each step.
    enabled: Vec<bool>,
}

struct Launches {
    /// For each step that is awaited, once it has run.
    markers: Vec<Option<Marker>>,
    last_end: Option<Point>,
}

object!(Executable, "executable graph", INVALID_VALUE);

impl Executable {
    /// `outcome` is told why the graph itself is refused.
    pub fn new(
        graph: &Graph,
        home: &'static Device,
        options: Options,
        outcome: &mut Outcome,
    ) -> Result<Self> {
        graph.check_unowned("be instantiated")?;
        let plan = Plan::of(graph)
            .inspect_err(|_| *outcome = Outcome::CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE)?;
        if let Some((reason, cause)) = plan.objection(options.is_for_kernels) {
            *outcome = reason;
            bail!(INVALID_VALUE, "{cause}");
        }
        let mut steered: Vec<_> = conditions(&plan).map(|it| it.context.device).collect();
        steered.sort_by_key(|device| device.ordinal());
        steered.dedup_by_key(|device| device.ordinal());
        let must_be_alone =
            !steered.is_empty() || plan.steps.iter().any(|step| block_of(step).is_some());
        let instantiation = graph.state.lock().memory.instantiate(must_be_alone)?;
        let steering = (!steered.is_empty())
            .then(|| Steering::new(&steered))
            .transpose()?;
        let first = plan.steps.iter().find_map(|step| step.content.context());
        let (placements, devices) =
            branches::assign(&plan.steps, first.map_or(home, |context| context.device));
        let indices = plan.steps.iter().enumerate();
        let indices = (indices.filter_map(|(index, step)| Some((step.node?.0, index)))).collect();
        let enabled = vec![true; plan.steps.len()];
        Ok(Self {
            id: new_id() as u32,
            options,
            steering,
            launches: Mutex::new(Launches {
                markers: plan.steps.iter().map(|_| None).collect(),
                last_end: None,
            }),
            version: Mutex::new(Arc::new(Version { plan, enabled })),
            placements,
            devices,
            indices,
            _instantiation: instantiation,
        })
    }

    /// What `action` takes out of the version, it must leave for its caller to drop, after the lock.
    fn change<R>(&self, action: impl FnOnce(&mut Version) -> R) -> R {
        action(Arc::make_mut(&mut self.version.lock()))
    }

    pub fn update(&self, graph: &Graph) -> Result<std::result::Result<(), Mismatch>> {
        let mut other = Plan::of(graph)?;
        Ok(self.change(|Version { plan, .. }| {
            plan::compare(&plan.steps, &other.steps).map(|()| std::mem::swap(plan, &mut other))
        }))
    }

    pub fn set_content(&self, node: &Node, mut content: Content) -> Result {
        let mut child = match &content {
            Content::Child(graph) => Some(Plan::of(graph)?),
            _ => None,
        };
        let index = self.index_of(node)?;
        self.change(|Version { plan, .. }| {
            match (plan.steps[index].role, &mut child) {
                (Role::Finish(length), Some(new)) => {
                    let old = &mut plan.steps[index - length..=index];
                    plan::compare(old, &new.steps).map_err(|mismatch| mismatch.error())?;
                    for (old, new) in old.iter_mut().zip(&mut new.steps) {
                        std::mem::swap(&mut old.content, &mut new.content);
                    }
                    plan.user_objects.append(&mut new.user_objects);
                }
                (Role::Finish(_), None) => bail!(INVALID_VALUE, "the node is a child graph node"),
                _ => {
                    let old = &mut plan.steps[index].content;
                    content.take_over_from(old)?;
                    plan::check_parameters(old, &content)
                        .map_err(|(_, cause)| error!(INVALID_VALUE, "{cause}"))?;
                    std::mem::swap(old, &mut content);
                }
            }
            Ok(())
        })
    }

    /// Reads or changes whether a node runs.
    pub fn with_switch<R>(&self, node: &Node, action: impl FnOnce(&mut bool) -> R) -> Result<R> {
        let index = self.index_of(node)?;
        self.change(|Version { plan, enabled }| {
            let has_switch = matches!(
                plan.steps[index].content,
                Content::Kernel(_) | Content::Library(..) | Content::Copy(..) | Content::Fill(..)
            );
            ensure!(
                has_switch,
                INVALID_VALUE,
                "only kernel, memcpy and memset nodes can be disabled"
            );
            Ok(action(&mut enabled[index]))
        })
    }

    fn index_of(&self, node: &Node) -> Result<usize> {
        let index = self.indices.get(&node.id).copied();
        index.ok_or_else(|| error!(INVALID_VALUE, "the executable was not made from that node"))
    }
}

/// One launch, with every step checked and all the memory that the steps need.
struct Prepared<'a> {
    stream: &'a Stream,
    plan: &'a Plan,
    placements: &'a [Placement],
    /// For each step that queues something.
    checked: Vec<Option<Checked<'a>>>,
    steering: Option<&'a Arc<Steering>>,
    /// By step.
    choices: HashMap<usize, Arc<Choice>>,
    /// One for each branch.
    routes: Vec<Route>,
}

impl Replay for Executable {
    /// If it fails, the graph's allocations are as they were, and it can be launched again.
    fn launch(&self, stream: &Stream) -> Result {
        let version = self.version.lock().clone();
        let prepared = Prepared::new(self, &version, stream)?;
        let mut launches = self.launches.lock();
        let change = Change::of(
            version.plan.steps.iter().filter_map(block_of),
            self.options.frees_on_launch,
        )?;
        let mut is_joined = true;
        let queued = stream.in_order(|own| {
            let queued = prepared.queue_steps(&mut launches, own);
            is_joined = prepared.join(own, queued.is_ok()).is_ok();
            queued
        });
        let end = stream.point().ok().filter(|_| is_joined);
        if let Some(end) = &end {
            change.note_use(end);
            if let Some(steering) = &self.steering {
                steering.note_use(end);
                conditions(&version.plan).for_each(|condition| condition.word.note_use(end));
            }
            launches.last_end = Some(end.clone());
        }
        if queued.is_ok() {
            change.apply();
        }
        drop(launches);
        // With nothing to tell when its work ends, only waiting for that keeps its memory safe.
        match end {
            Some(_) => queued,
            None => queued.and(prepared.wait()),
        }
    }
}

fn conditions(plan: &Plan) -> impl Iterator<Item = &Condition> {
    plan.steps.iter().filter_map(|step| match &step.content {
        Content::Conditional(conditional, _) => Some(&*conditional.condition),
        _ => None,
    })
}

/// With whether the step allocates it.
fn block_of(step: &Step) -> Option<(&Arc<Block>, bool)> {
    match &step.content {
        Content::Allocate(block, _) => Some((block, true)),
        Content::Free(block) => Some((block, false)),
        _ => None,
    }
}

impl<'a> Prepared<'a> {
    fn new(executable: &'a Executable, version: &'a Version, stream: &'a Stream) -> Result<Self> {
        let check = |(step, enabled): (&'a Step, &bool)| {
            if !enabled || step.depth > 0 {
                return Ok(None);
            }
            step.content.check_still_valid()?;
            step.content.operation().map(Operation::check).transpose()
        };
        let checked =
            (version.plan.steps.iter().zip(&version.enabled).map(check)).collect::<Result<_>>()?;
        let mut choices = HashMap::new();
        for (index, step) in version.plan.steps.iter().enumerate() {
            if let (Content::Conditional(conditional, _), 0) = (&step.content, step.depth) {
                let choice =
                    Choice::new(conditional, &version.plan.steps[..=index], &version.enabled)?;
                choices.insert(index, Arc::new(choice));
            }
        }
        stream.forbid_capture()?;
        let queues = stream.branch_queues(&executable.devices)?;
        let routes = executable.devices.iter().zip(queues);
        let prepared = Self {
            stream,
            plan: &version.plan,
            placements: &executable.placements,
            checked,
            steering: executable.steering.as_ref(),
            choices,
            routes: routes
                .map(|(device, queue)| Route::new(device, queue))
                .collect(),
        };
        for index in 0..prepared.checked.len() {
            prepared.route(index).rehearse(|| prepared.run(index))?;
        }
        Ok(prepared)
    }

    fn route(&self, index: usize) -> &Route {
        &self.routes[self.placements[index].branch]
    }

    fn run(&self, index: usize) -> Result {
        let context = self.plan.steps[index]
            .content
            .context()
            .unwrap_or(&self.stream.context);
        (self.checked[index].as_ref())
            .map_or(Ok(()), |checked| checked.run(context, self.route(index)))
    }

    fn queue_steps(&self, Launches { markers, last_end }: &mut Launches, own: Queue) -> Result {
        if let Some(last) = last_end
            .as_ref()
            .filter(|last| last.stream != self.stream.id)
        {
            last.hold(own)?;
        }
        for condition in self.steering.iter().flat_map(|_| conditions(self.plan)) {
            if let Some(value) = condition.default {
                // SAFETY: the word is the condition's own.
                unsafe { own.write_value(condition.word.address(), Word::Narrow(value)) }?;
            }
        }
        self.routes[0].queue.follow(own)?;
        for (index, (step, placement)) in self.plan.steps.iter().zip(self.placements).enumerate() {
            let queue = self.route(index).queue;
            queue.gpu.select()?;
            for earlier in step.after.iter().map(|back| index - back) {
                match &markers[earlier] {
                    Some(done) if self.placements[earlier].branch != placement.branch => {
                        queue.wait_for(done)?
                    }
                    _ => {}
                }
            }
            match self
                .steering
                .and_then(|steering| Some((steering, self.choices.get(&index)?)))
            {
                Some((steering, choice)) => steering.queue(choice, queue)?,
                None => self.run(index)?,
            }
            match &mut markers[index] {
                _ if !placement.is_awaited => {}
                Some(done) => done.move_to_end_of(queue)?,
                none => *none = Some(Marker::at_end_of(queue, false)?),
            }
        }
        Ok(())
    }

    /// Has the stream's own queue end where the launch does. After a failure, the last step has not
    /// joined the branches.
    fn join(&self, own: Queue, is_complete: bool) -> Result {
        let unjoined = if is_complete { 1 } else { self.routes.len() };
        self.routes[..unjoined]
            .iter()
            .try_for_each(|route| own.follow(route.queue))?;
        if self.plan.user_objects.is_empty() {
            return Ok(());
        }
        let user_objects = self.plan.user_objects.clone();
        own.call_back(move || drop(user_objects))
    }

    fn wait(&self) -> Result {
        self.routes
            .iter()
            .try_for_each(|route| route.queue.synchronize())
    }
}
