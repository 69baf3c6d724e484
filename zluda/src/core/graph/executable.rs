//! An instantiated graph. A launch queues its steps on the launching stream, and its branches on
//! that stream's side queues.

use std::collections::HashMap;
use std::sync::Arc;

use cuda_types::CUresult;
use parking_lot::Mutex;

use super::plan::{self, Mismatch, Plan, Role, Step};
use super::{Graph, Node, Operation, memory};
use crate::core::context::Context;
use crate::core::copy::Transfer;
use crate::core::device::Device;
use crate::core::fill::Fill;
use crate::core::handle::Object;
use crate::core::stream::{Point, Stream};
use crate::core::work::WordOperation;
use crate::error::Result;
use crate::hip::{Marker, Queue};

/// How many branches run at the same time on one device. Further ones take turns.
const LANES_PER_DEVICE: usize = 4;

pub struct Executable {
    /// Whether a launch frees what the last one left allocated.
    pub frees_on_launch: bool,
    state: Mutex<State>,
    _claim: memory::Claim,
}

struct State {
    plan: Plan,
    /// One for each step.
    slots: Vec<Slot>,
    /// The device of each lane.
    lanes: Vec<&'static Device>,
    /// By the id of the node that the step was first made from.
    indices: HashMap<u64, usize>,
    last_launch: Option<Point>,
}

struct Slot {
    lane: usize,
    enabled: bool,
    /// Whether a step in another lane waits for this one, by means of `done`.
    is_awaited: bool,
    done: Option<Marker>,
}

/// What a step has been checked to mean at this launch.
enum Checked {
    Copy(Box<Transfer>),
    Fill(Fill),
    Words(Vec<WordOperation>),
    AsItIs,
}

impl Object for Executable {
    const NAME: &'static str = "executable graph";
    const INVALID: CUresult = CUresult::CUDA_ERROR_INVALID_VALUE;
}

/// Puts each step in the lane of a dependency if that lane ends there, and else in a fresh one.
/// The first lane is taken to be on `home`.
fn assign_lanes(steps: &[Step], home: &'static Device) -> (Vec<Slot>, Vec<&'static Device>) {
    let (mut slots, mut lanes): (Vec<Slot>, _) = (Vec::new(), vec![(home, 0)]);
    for (index, step) in steps.iter().enumerate() {
        let wanted = step.operation.context().map(|context| context.device);
        let suits = |lane: &usize| wanted.is_none_or(|device| std::ptr::eq(device, lanes[*lane].0));
        let earlier = || step.after.iter().map(|back| index - back);
        let continued = earlier()
            .filter(|&step| lanes[slots[step].lane].1 == step)
            .map(|step| slots[step].lane);
        let suitable = || (0..lanes.len()).filter(suits);
        let existing = match index {
            _ if index == 0 || index == steps.len() - 1 => Some(0),
            _ => continued.filter(suits).min().or_else(|| {
                let longest_idle = suitable().min_by_key(|&lane| lanes[lane].1);
                longest_idle.filter(|_| suitable().count() >= LANES_PER_DEVICE)
            }),
        };
        let lane = existing.unwrap_or_else(|| {
            lanes.push((wanted.unwrap_or(home), index));
            lanes.len() - 1
        });
        lanes[lane].1 = index;
        earlier().for_each(|step| slots[step].is_awaited |= slots[step].lane != lane);
        slots.push(Slot {
            lane,
            enabled: true,
            is_awaited: false,
            done: None,
        });
    }
    (slots, lanes.into_iter().map(|(device, _)| device).collect())
}

fn check(operation: &Operation) -> Result<Checked> {
    if let Some(context) = operation.context() {
        context.check()?;
    }
    Ok(match operation {
        Operation::Kernel(call) => {
            let function = &call.launch.function;
            let name = function.name();
            ensure!(
                function.handle.find().is_some(),
                INVALID_HANDLE,
                "the module of {name:?} has been unloaded"
            );
            Checked::AsItIs
        }
        Operation::Copy(request, _) => Checked::Copy(Box::new(request.check_asynchronous()?)),
        Operation::Fill(request, _) => Checked::Fill(request.check()?),
        Operation::Words(words, _) => Checked::Words(
            words
                .0
                .iter()
                .map(|word| word.check())
                .collect::<Result<_>>()?,
        ),
        Operation::Wait(_, event) => event.point().map(|_| Checked::AsItIs)?,
        _ => Checked::AsItIs,
    })
}

fn run(operation: &Operation, checked: Checked, context: &Arc<Context>, queue: Queue) -> Result {
    let context = operation.context().unwrap_or(context);
    match (checked, operation) {
        (Checked::Copy(transfer), _) => transfer.run_deferred(context.device, queue),
        (Checked::Fill(fill), _) => fill.run(context.device, queue),
        (Checked::Words(words), _) => words.into_iter().try_for_each(|word| word.run(queue)),
        // A record by an earlier step of this launch counts.
        (_, Operation::Wait(_, event)) => event.point()?.map_or(Ok(()), |point| point.hold(queue)),
        (_, Operation::Kernel(call)) => call.launch.run(queue),
        (_, Operation::Host(call)) => call.run(context, queue),
        (_, Operation::Record(_, event)) => event.record_on(queue),
        _ => Ok(()),
    }
}

impl Executable {
    pub fn new(graph: &Graph, home: &'static Device, frees_on_launch: bool) -> Result<Self> {
        let plan = Plan::of(graph)?;
        let claim = graph.state.lock().memory.claim()?;
        let mut contexts = plan
            .steps
            .iter()
            .filter_map(|step| step.operation.context());
        let (slots, lanes) = assign_lanes(
            &plan.steps,
            contexts.next().map_or(home, |context| context.device),
        );
        let nodes = plan
            .steps
            .iter()
            .enumerate()
            .filter_map(|(index, step)| Some((step.node?.0, index)));
        let indices = nodes.collect();
        let state = Mutex::new(State {
            plan,
            slots,
            lanes,
            indices,
            last_launch: None,
        });
        Ok(Self {
            frees_on_launch,
            state,
            _claim: claim,
        })
    }

    /// Checks every step before it queues any.
    pub fn launch(&self, stream: &Arc<Stream>) -> Result {
        let state = &mut *self.state.lock();
        let steps = state.plan.steps.iter().zip(&state.slots);
        let checked =
            steps.map(|(step, slot)| slot.enabled.then(|| check(&step.operation)).transpose());
        let checked: Vec<_> = checked.collect::<Result<_>>()?;
        let change = memory::Change::of(&state.plan.steps, self.frees_on_launch)?;
        let queues = stream.lanes(&state.lanes)?;
        let result = stream.in_order(|own| {
            if let Some(last) = state
                .last_launch
                .take()
                .filter(|last| last.stream != stream.id)
            {
                last.hold(own)?;
            }
            queues[0].follow(own)?;
            let result = state.queue_steps(checked, &stream.context, &queues);
            // After a failure the last step has not joined the branches.
            let unjoined = if result.is_ok() {
                &queues[..1]
            } else {
                &queues[..]
            };
            unjoined
                .iter()
                .try_for_each(|&lane| own.follow(lane))
                .and(result)?;
            if state.plan.keepers.is_empty() {
                return Ok(());
            }
            let keepers = state.plan.keepers.clone();
            own.call_back(move || drop(keepers))
        });
        let end = stream.point()?;
        change.apply(&end);
        state.last_launch = Some(end);
        result
    }

    pub fn update(&self, graph: &Graph) -> Result<std::result::Result<(), Mismatch>> {
        let new = Plan::of(graph)?;
        let mut state = self.state.lock();
        Ok(plan::compare(&state.plan.steps, &new.steps).map(|()| state.plan = new))
    }

    pub fn set_operation(&self, node: &Node, mut operation: Operation) -> Result {
        let child = match &operation {
            Operation::Child(graph) => Some(Plan::of(graph)?),
            _ => None,
        };
        let mut state = self.state.lock();
        let index = state.index_of(node)?;
        match (state.plan.steps[index].role, child) {
            (Role::Finish(length), Some(new)) => {
                let old = &mut state.plan.steps[index - length..=index];
                plan::compare(old, &new.steps)?;
                old.iter_mut()
                    .zip(new.steps)
                    .for_each(|(old, new)| old.operation = new.operation);
                state.plan.keepers.extend(new.keepers);
            }
            (Role::Finish(_), None) => bail!(INVALID_VALUE, "the node is a child graph node"),
            _ => {
                let old = &mut state.plan.steps[index].operation;
                operation.take_over_from(old)?;
                plan::check_parameters(old, &operation)
                    .map_err(|(_, cause)| error!(INVALID_VALUE, "{cause}"))?;
                *old = operation;
            }
        }
        Ok(())
    }

    /// Reads or changes whether a node runs.
    pub fn with_switch<R>(&self, node: &Node, action: impl FnOnce(&mut bool) -> R) -> Result<R> {
        let mut state = self.state.lock();
        let index = state.index_of(node)?;
        let has_switch = matches!(
            state.plan.steps[index].operation,
            Operation::Kernel(_) | Operation::Copy(..) | Operation::Fill(..)
        );
        ensure!(
            has_switch,
            INVALID_VALUE,
            "only kernel, memcpy and memset nodes can be disabled"
        );
        Ok(action(&mut state.slots[index].enabled))
    }
}

impl State {
    fn index_of(&self, node: &Node) -> Result<usize> {
        let index = self.indices.get(&node.id).copied();
        index.ok_or_else(|| error!(INVALID_VALUE, "the executable was not made from that node"))
    }

    fn queue_steps(
        &mut self,
        checked: Vec<Option<Checked>>,
        context: &Arc<Context>,
        queues: &[Queue],
    ) -> Result {
        for (index, (step, checked)) in self.plan.steps.iter().zip(checked).enumerate() {
            let lane = self.slots[index].lane;
            let queue = queues[lane];
            queue.gpu.select()?;
            for earlier in step.after.iter().map(|back| &self.slots[index - back]) {
                if let Some(done) = earlier.done.as_ref().filter(|_| earlier.lane != lane) {
                    queue.wait_for(done)?;
                }
            }
            checked.map_or(Ok(()), |checked| {
                run(&step.operation, checked, context, queue)
            })?;
            match &mut self.slots[index] {
                Slot {
                    is_awaited: false, ..
                } => {}
                Slot {
                    done: Some(done), ..
                } => done.move_to_end_of(queue)?,
                Slot { done, .. } => *done = Some(Marker::at_end_of(queue, false)?),
            }
        }
        Ok(())
    }
}
