//! Which queue each step of a plan goes on.

use super::plan::Step;
use crate::device::Device;

/// How many branches run at the same time on one device. Further ones share their queues.
const BRANCHES_PER_DEVICE: usize = 4;

pub struct Placement {
    pub branch: usize,
    /// Whether a step in another branch waits for this one.
    pub is_awaited: bool,
}

/// Puts each step in the branch of a dependency if that branch ends there, and else in a fresh one.
/// The first branch is taken to be on `home`. Also gives the device of each branch.
pub fn assign(steps: &[Step], home: &'static Device) -> (Vec<Placement>, Vec<&'static Device>) {
    let (mut placements, mut branches): (Vec<Placement>, _) = (Vec::new(), vec![(home, 0)]);
    for (index, step) in steps.iter().enumerate() {
        if step.depth > 0 {
            placements.push(Placement {
                branch: 0,
                is_awaited: false,
            });
            continue;
        }
        let wanted = step.content.context().map(|context| context.device);
        let suits =
            |branch: &usize| wanted.is_none_or(|device| std::ptr::eq(device, branches[*branch].0));
        let earlier = || step.after.iter().map(|back| index - back);
        let continued = earlier()
            .filter(|&step| branches[placements[step].branch].1 == step)
            .map(|step| placements[step].branch);
        let suitable = || (0..branches.len()).filter(suits);
        let existing = match index {
            _ if index == 0 || index == steps.len() - 1 => Some(0),
            _ => continued.filter(suits).min().or_else(|| {
                let longest_idle = suitable().min_by_key(|&branch| branches[branch].1);
                longest_idle.filter(|_| suitable().count() >= BRANCHES_PER_DEVICE)
            }),
        };
        let branch = existing.unwrap_or_else(|| {
            branches.push((wanted.unwrap_or(home), index));
            branches.len() - 1
        });
        branches[branch].1 = index;
        earlier().for_each(|step| placements[step].is_awaited |= placements[step].branch != branch);
        placements.push(Placement {
            branch,
            is_awaited: false,
        });
    }
    (
        placements,
        branches.into_iter().map(|(device, _)| device).collect(),
    )
}
