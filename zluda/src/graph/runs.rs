//! Runs of kernels in a plan. HIP launches each with one call, and so a launch of the whole graph does
//! no work for each of their nodes.

use std::collections::HashSet;

use super::branches::Placement;
use super::plan::Step;
use super::structure::Content;
use crate::base::handle::Handle;
use crate::code::function::Function;
use crate::code::launch::Launch;
use crate::error::Result;
use crate::hip::{Chain, Shape};
use crate::resources::copy::Route;

/// With fewer kernels, one of HIP's graphs saves less than it costs.
const SHORTEST: usize = 8;

/// Steps that follow one another in a branch. Only the first waits for other branches, and only the
/// last is waited for.
#[derive(Clone)]
pub struct Part {
    pub first: usize,
    pub last: usize,
    /// Without one, the part is a single step.
    pub run: Option<Run>,
}

#[derive(Clone)]
pub struct Run {
    /// Its steps that are not empty or disabled. They have one context.
    kernels: Vec<usize>,
    /// One of them for each module. If these are still valid, all are.
    pub witnesses: Vec<usize>,
}

fn launch_of(step: &Step) -> Option<&Launch<'static>> {
    match &step.content {
        Content::Kernel(node) if !node.launch.cooperative => Some(&node.launch),
        _ => None,
    }
}

/// All the steps but those in the bodies of conditional nodes.
pub fn divide(steps: &[Step], enabled: &[bool], placements: &[Placement]) -> Vec<Part> {
    let (mut parts, mut first) = (Vec::new(), 0);
    while first < steps.len() {
        let (end, kernels) = longest_run(steps, enabled, placements, first);
        if kernels.len() >= SHORTEST {
            let mut modules = HashSet::new();
            let is_new = |index: &usize| {
                modules.insert(launch_of(&steps[*index]).map(|it| it.function().module))
            };
            let witnesses = kernels.iter().copied().filter(is_new).collect();
            parts.push(Part {
                first,
                last: end - 1,
                run: Some(Run { kernels, witnesses }),
            });
            first = end;
        } else {
            let end = end.max(first + 1);
            let outside = (first..end).filter(|index| steps[*index].depth == 0);
            parts.extend(outside.map(|index| Part {
                first: index,
                last: index,
                run: None,
            }));
            first = end;
        }
    }
    parts
}

/// Where the run from `first` ends, and its kernels.
fn longest_run(
    steps: &[Step],
    enabled: &[bool],
    placements: &[Placement],
    first: usize,
) -> (usize, Vec<usize>) {
    let (branch, mut kernels, mut context) = (placements[first].branch, Vec::new(), None);
    for (index, step) in steps.iter().enumerate().skip(first) {
        let is_in_branch = |back: &usize| placements[index - back].branch == branch;
        let follows = index == first
            || (!placements[index - 1].is_awaited
                && step.after.iter().chain(&[0]).all(is_in_branch));
        if !follows || step.depth > 0 {
            return (index, kernels);
        }
        let own = launch_of(step).map(|launch| launch.function().context.id);
        match own {
            _ if !enabled[index] || matches!(step.content, Content::Empty) => {}
            Some(own) if *context.get_or_insert(own) == own && kernels.len() < Chain::LONGEST => {
                kernels.push(index)
            }
            _ => return (index, kernels),
        }
    }
    (steps.len(), kernels)
}

/// A kernel as the last launch had it. It keeps no module loaded.
struct Seen {
    /// A function has several forms of code, and an unloaded one's addresses are used again.
    identity: (Handle<Function>, usize),
    shape: Shape,
    parameters: Vec<u8>,
}

/// What a run keeps between launches. Its chain is made when the same kernels come a second time, so
/// a graph that is launched once, or whose kernels keep changing, does not pay for one.
#[derive(Default)]
pub struct Kept {
    /// The version of the plan that `seen` follows, and the size of stacks then, which a chain holds.
    state: (u64, usize),
    seen: Vec<Seen>,
    chain: Option<Chain>,
    /// Whether HIP has refused a chain of these kernels.
    is_refused: bool,
}

impl Kept {
    /// The run's witnesses have been checked.
    pub fn launch(&mut self, run: &Run, steps: &[Step], version: u64, route: &Route) -> Result {
        let (device, queue) = (route.device, route.queue);
        let launches = || {
            run.kernels
                .iter()
                .filter_map(|index| launch_of(&steps[*index]))
        };
        let stack_bytes = device.stack_bytes();
        let is_repeated =
            self.state == (version, stack_bytes) || self.follow(launches(), (version, stack_bytes));
        if is_repeated
            && self.chain.is_none()
            && !self.is_refused
            && Chain::has_room()
            && device.idle_queues.has_claimed()
        {
            let made = Chain::new(queue.gpu, launches().map(Launch::link));
            self.chain = made
                .inspect_err(|error| {
                    log::info!(
                        "a graph's kernels are launched one by one: {}",
                        error.text()
                    )
                })
                .ok();
            self.is_refused = self.chain.is_none();
        }
        match &self.chain {
            // SAFETY: it has these kernels, whose steps keep them loaded.
            Some(chain) => unsafe { chain.launch(queue) },
            None => launches().try_for_each(|launch| launch.run(queue)),
        }
    }

    /// Gives whether the kernels are those of the last launch. If so, the chain is brought up to date.
    fn follow<'a>(
        &mut self,
        launches: impl Iterator<Item = &'a Launch<'static>> + Clone,
        state: (u64, usize),
    ) -> bool {
        let identities = self.seen.iter().map(|seen| seen.identity);
        if self.state.1 != state.1 || !launches.clone().map(identity).eq(identities) {
            let seen = launches.map(|launch| Seen {
                identity: identity(launch),
                shape: launch.shape(),
                parameters: launch.parameters().into(),
            });
            *self = Self {
                state,
                seen: seen.collect(),
                ..Self::default()
            };
            return false;
        }
        for (index, (launch, seen)) in launches.zip(&mut self.seen).enumerate() {
            if (seen.shape, &seen.parameters[..]) != (launch.shape(), launch.parameters()) {
                seen.shape = launch.shape();
                seen.parameters.copy_from_slice(launch.parameters());
                let update = |chain: &mut Chain| {
                    let link = launch.link()?;
                    // SAFETY: the function is the same.
                    unsafe { chain.update(index, link) }
                };
                self.chain
                    .take_if(|chain| chain.is_worn() || update(chain).is_err());
            }
        }
        self.state = state;
        true
    }
}

fn identity(launch: &Launch) -> (Handle<Function>, usize) {
    let code = launch
        .code()
        .map_or(0, |(code, _)| std::ptr::from_ref(code) as usize);
    (launch.function().handle, code)
}
