//! An instantiated graph. A launch queues its steps on the launching stream, and its branches on
//! that stream's side queues.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use cuda_types::CUgraphInstantiateResult as Outcome;

use super::block::{Block, Change, Instantiation};
use super::branches::{self, Placement};
use super::condition::Condition;
use super::operation::{Checked, Operation, Replay};
use super::plan::{self, Mismatch, Plan, Role, Step};
use super::runs::{self, Kept, Part};
use super::steering::{Choice, Steering};
use super::structure::{Content, Graph, Node};
use crate::base::handle::object;
use crate::base::id::new_id;
use crate::base::point::Point;
use crate::device::Device;
use crate::error::Result;
use crate::hip::{Chain, Marker, Queue, Word};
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
    /// Made by its first launch, with a number that no other version has.
    parts: OnceLock<(u64, Vec<Part>)>,
}

struct Launches {
    /// For each step that is awaited, once it has run.
    markers: Vec<Option<Marker>>,
    last_end: Option<Point>,
    /// By the first step of a run.
    runs: BTreeMap<usize, Kept>,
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
                runs: BTreeMap::new(),
            }),
            version: Mutex::new(Arc::new(Version {
                plan,
                enabled,
                parts: OnceLock::new(),
            })),
            placements,
            devices,
            indices,
            _instantiation: instantiation,
        })
    }

    /// What `action` takes out of the version, it must leave for its caller to drop, after the lock.
    fn change<R>(&self, action: impl FnOnce(&mut Version) -> R) -> R {
        let mut version = self.version.lock();
        let version = Arc::make_mut(&mut version);
        version.parts.take();
        action(version)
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
        self.change(|Version { plan, enabled, .. }| {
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
    version: u64,
    parts: &'a [Part],
    /// For each part that is one step, and queues something. The list ends with the last of them.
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
            prepared
                .parts
                .iter()
                .filter_map(|part| block_of(&version.plan.steps[part.first])),
            self.options.frees_on_launch,
        )?;
        let mut is_joined = true;
        let queued = stream.in_order(|own| {
            let queued = prepared.queue_steps(&mut launches, own);
            is_joined = prepared.join(own, queued.is_ok()).is_ok();
            queued
        });
        // Letting go of the last end lets the stream use its marker again.
        launches
            .last_end
            .take_if(|last| last.stream == stream.id && is_joined);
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
        let Version {
            plan,
            enabled,
            parts,
        } = version;
        let (id, parts) = parts.get_or_init(|| {
            (
                new_id(),
                runs::divide(&plan.steps, enabled, &executable.placements),
            )
        });
        let (mut checked, mut choices) = (Vec::new(), HashMap::new());
        for (place, &Part { first, ref run, .. }) in parts.iter().enumerate() {
            if let Some(run) = run {
                run.witnesses
                    .iter()
                    .try_for_each(|index| plan.steps[*index].content.check_still_valid())?;
                let device = executable.devices[executable.placements[first].branch];
                if Chain::has_room() {
                    // If that fails, the run's kernels are queued one by one.
                    _ = device.idle_queues.claim_hardware_queues(device.gpu);
                }
            } else if enabled[first] {
                let content = &plan.steps[first].content;
                content.check_still_valid()?;
                checked.resize_with(place, || None);
                checked.push(content.operation().map(Operation::check).transpose()?);
                if let Content::Conditional(conditional, _) = content {
                    choices.insert(
                        first,
                        Arc::new(Choice::new(conditional, &plan.steps[..=first], enabled)?),
                    );
                }
            }
        }
        stream.forbid_capture()?;
        let queues = stream.branch_queues(&executable.devices)?;
        let routes = executable.devices.iter().zip(queues);
        let prepared = Self {
            stream,
            plan,
            version: *id,
            parts,
            placements: &executable.placements,
            checked,
            steering: executable.steering.as_ref(),
            choices,
            routes: routes
                .map(|(device, queue)| Route::new(device, queue))
                .collect(),
        };
        for (place, part) in parts.iter().enumerate().take(prepared.checked.len()) {
            prepared
                .route(part.first)
                .rehearse(|| prepared.run(place))?;
        }
        Ok(prepared)
    }

    fn route(&self, index: usize) -> &Route {
        &self.routes[self.placements[index].branch]
    }

    /// A part that is one step.
    fn run(&self, place: usize) -> Result {
        let (index, checked) = (
            self.parts[place].first,
            self.checked.get(place).and_then(Option::as_ref),
        );
        let context = self.plan.steps[index]
            .content
            .context()
            .unwrap_or(&self.stream.context);
        checked.map_or(Ok(()), |checked| checked.run(context, self.route(index)))
    }

    fn queue_steps(
        &self,
        Launches {
            markers,
            last_end,
            runs,
        }: &mut Launches,
        own: Queue,
    ) -> Result {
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
        // An update can move the start of a run.
        runs.retain(|first, _| {
            self.parts
                .binary_search_by_key(first, |part| part.first)
                .is_ok_and(|place| self.parts[place].run.is_some())
        });
        for (place, part) in self.parts.iter().enumerate() {
            let index = part.first;
            let (step, placement) = (&self.plan.steps[index], &self.placements[index]);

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
            match (
                &part.run,
                self.steering
                    .and_then(|steering| Some((steering, self.choices.get(&index)?))),
            ) {
                (Some(run), _) => runs.entry(index).or_default().launch(
                    run,
                    &self.plan.steps,
                    self.version,
                    self.route(index),
                )?,
                (None, Some((steering, choice))) => steering.queue(choice, queue)?,
                (None, None) => self.run(place)?,
            }
            match &mut markers[part.last] {
                _ if !self.placements[part.last].is_awaited => {}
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
