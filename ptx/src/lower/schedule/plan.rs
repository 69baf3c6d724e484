//! Finds the places where the lanes of a warp may have to wait for each other.
//!
//! The search is by pattern. Finding too much costs only speed.

use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};

use crate::ir::{Action, Body, Callee, Operand, OperandKind, Program, Register};
use crate::isa::{Dimensions, Form, Modifier, Opcode, Scalar, Special, WARP_LANES};
use crate::lower::known::Known;
use crate::validate::{Valid, barrier_operands};

/// The searches stop when they have looked at each statement this often, on average.
const VISITS_PER_STATEMENT: usize = 64;

/// Statements are named by their index.
#[derive(Default)]
pub struct Plan {
    /// The backward branches of loops that wait for another thread.
    pub spins: HashSet<usize>,
    /// The statements before which lanes gather, each with the first that lanes can meet it at.
    pub meetings: HashMap<usize, usize>,
    /// Those first statements that stand for others too.
    pub shared: HashSet<usize>,
}

/// What lanes must agree on to meet: the instruction, its number of operands, and its barrier.
type Kind<'a> = (&'a str, usize, Option<u64>);

struct Search<'a> {
    valid: &'a Valid,
    program: &'a Program,
    body: &'a Body,
    known: &'a HashMap<u32, Known>,
    labels: HashMap<u32, usize>,
    budget: usize,
}

impl Plan {
    pub fn of(valid: &Valid, body: &Body, known: &HashMap<u32, Known>) -> Self {
        let statements = body.statements.iter().enumerate();
        let labels = statements.filter_map(|(index, statement)| match statement.action {
            Action::Label(label) => Some((label, index)),
            _ => None,
        });
        let mut search = Search {
            valid,
            program: valid.program(),
            body,
            known,
            labels: labels.collect(),
            budget: body.statements.len() * VISITS_PER_STATEMENT,
        };
        let spins = search.spins();
        let mut starts = search.split_meetings();
        starts.extend(&spins);
        let meetings = search.meetings(starts);
        let shared = meetings
            .iter()
            .filter(|(index, first)| index != first)
            .map(|(_, &first)| first)
            .collect();
        Self {
            spins,
            meetings,
            shared,
        }
    }
}

/// The slot of the lanes that an instruction waits for, unless it waits for all.
pub fn mask_slot(form: &Form) -> Option<usize> {
    use Opcode::*;
    let has_mask =
        matches!(form.opcode, Shfl | Vote | Match | Redux | Elect) && form.has(Modifier::Sync);
    (has_mask || form.has(Modifier::Warp)).then(|| form.slots.len() - 1)
}

impl<'a> Search<'a> {
    fn instruction(&self, index: usize) -> Option<(&'a Form, &'a [Operand])> {
        match self.body.statements[index].action {
            Action::Instruction(form, operands) => {
                Some((&self.program[form], &self.body[operands]))
            }
            _ => None,
        }
    }

    fn constant(&self, operand: &Operand) -> Option<u64> {
        match operand.kind {
            OperandKind::Constant(constant) => constant.integer().map(|it| u64::from(it as u32)),
            OperandKind::Register(register) => match self.known.get(&register.number) {
                Some(&Known::Bits(bits)) => Some(bits),
                _ => None,
            },
            _ => None,
        }
    }

    fn targets(&self, index: usize) -> impl Iterator<Item = usize> {
        let operands = match self.instruction(index) {
            Some((
                _,
                &[
                    _,
                    Operand {
                        kind: OperandKind::Labels(labels),
                        ..
                    },
                ],
            )) => &self.body[labels],
            Some((form, operands)) if form.opcode == Opcode::Bra => operands,
            _ => &[],
        };
        operands.iter().filter_map(|operand| match operand.kind {
            OperandKind::Label(label) => self.labels.get(&label).copied(),
            _ => None,
        })
    }

    fn falls_through(&self, index: usize) -> bool {
        use Opcode::*;
        let leaves = |(form, _): (&Form, _)| matches!(form.opcode, Bra | Brx | Ret | Exit | Trap);
        self.body.statements[index].guard.is_some() || !self.instruction(index).is_some_and(leaves)
    }

    fn spend(&mut self, visits: usize) -> bool {
        self.budget = self.budget.saturating_sub(visits);
        self.budget > 0
    }

    fn mentions(&self, operands: &[Operand], registers: &HashSet<Register>) -> bool {
        let mut found = false;
        for operand in operands {
            self.body
                .registers_in(operand, &mut |it| found |= registers.contains(&it));
        }
        found
    }

    fn add_results(&self, index: usize, registers: &mut HashSet<Register>) {
        let (results, _) = self
            .body
            .results_and_sources(self.program, &self.body.statements[index]);
        for result in results {
            self.body
                .registers_in(result, &mut |it| _ = registers.insert(it));
        }
    }

    fn spins(&mut self) -> HashSet<usize> {
        let mut spins = HashSet::default();
        if !(0..self.body.statements.len()).any(|index| self.polled(index).is_some()) {
            return spins;
        }
        for end in 0..self.body.statements.len() {
            let start = self.targets(end).next().filter(|&start| start < end);
            if start.is_some_and(|start| self.spend(end - start) && self.is_spin(start..=end)) {
                spins.insert(end);
            }
        }
        spins
    }

    /// If this looks at memory that other threads change: its address, and any value it expects.
    fn polled(&self, index: usize) -> Option<&'a [Operand]> {
        use Modifier::{Acquire, Cas, Cg, Cv, Relaxed, Volatile};
        let (form, operands) = self.instruction(index)?;
        match form.opcode {
            Opcode::Atom => operands.get(1..2 + usize::from(form.has(Cas))),
            Opcode::Ld if form.find(&[Volatile, Relaxed, Acquire, Cg, Cv]).is_some() => {
                operands.get(1..2)
            }
            Opcode::Mbarrier if form.slots[0].ty.bits() == 1 => Some(&[]),
            _ => None,
        }
    }

    /// Whether a loop asks the same question of memory again and again, and ends by the answer.
    fn is_spin(&self, range: RangeInclusive<usize>) -> bool {
        // What depends on an earlier turn of the loop is written at or after its use.
        let (mut changing, mut answers) = (HashSet::default(), HashSet::default());
        range
            .clone()
            .for_each(|index| self.add_results(index, &mut changing));
        for index in range {
            let statement = &self.body.statements[index];
            let (results, sources) = self.body.results_and_sources(self.program, statement);
            let is_decided = statement
                .guard
                .is_some_and(|it| answers.contains(&it.register));
            if is_decided && self.targets(index).next().is_some() {
                return true;
            }
            // Lanes that vote on the answer leave together.
            if self
                .instruction(index)
                .is_some_and(|(form, _)| form.is_collective())
            {
                return false;
            }
            let polled = self.polled(index);
            if polled.is_some_and(|it| !self.mentions(it, &changing))
                || self.mentions(sources, &answers)
            {
                self.add_results(index, &mut answers);
            } else if polled.is_none() && !self.mentions(sources, &changing) {
                for result in results {
                    self.body
                        .registers_in(result, &mut |it| _ = changing.remove(&it));
                }
            }
        }
        false
    }

    /// For an instruction at which lanes may meet although they are at different copies of it.
    fn kind(&self, index: usize) -> Option<Kind<'a>> {
        let (form, operands) = self.instruction(index)?;
        let barrier = match form.opcode {
            Opcode::Barrier if !form.has_word("aligned") => {
                self.constant(&operands[barrier_operands(form).0])
            }
            _ => mask_slot(form).map(|_| None)?,
        };
        Some((&form.spelling, operands.len(), barrier))
    }

    fn mask(&self, index: usize) -> Option<u64> {
        let (form, operands) = self.instruction(index)?;
        mask_slot(form).map_or(Some(u32::MAX.into()), |slot| self.constant(&operands[slot]))
    }

    /// The registers that probably differ between the lanes of a warp.
    fn varying(&self) -> HashSet<Register> {
        use Opcode::*;
        let is_of_lane = |operand: &Operand| {
            let OperandKind::Special(special) = operand.kind else {
                return false;
            };
            matches!(
                special,
                Special::Component(Dimensions::Tid, 0) | Special::Scalar(Scalar::Laneid)
            )
        };
        let (mut varying, mut threads) = (HashSet::default(), HashSet::default());
        for index in 0..self.body.statements.len() {
            let Some((form, [_, sources @ ..])) = self.instruction(index) else {
                continue;
            };
            let constant = sources.get(1).and_then(|it| self.constant(it));
            let lanes = u64::from(WARP_LANES);
            let tells_warps_apart = self.mentions(sources, &threads)
                && constant.is_some_and(|it| match form.opcode {
                    Shr => it >= lanes.ilog2().into(),
                    And | Div => it % lanes == 0,
                    Setp if form.find(&[Modifier::Lt, Modifier::Ge]).is_some() => it % lanes == 0,
                    Setp => {
                        form.find(&[Modifier::Gt, Modifier::Le]).is_some()
                            && it % lanes == lanes - 1
                    }
                    _ => false,
                });
            let is_shared = matches!(form.opcode, Vote | Redux) || form.has(Modifier::Idx);
            if sources.iter().any(is_of_lane) {
                self.add_results(index, &mut threads);
                self.add_results(index, &mut varying);
            } else if self.mentions(sources, &varying) && !tells_warps_apart && !is_shared {
                self.add_results(index, &mut varying);
            }
        }
        varying
    }

    /// The instructions that wait for the same lanes on both sides of a branch that parts them.
    fn split_meetings(&mut self) -> Vec<usize> {
        let (all, mut kinds) = (0..self.body.statements.len(), HashSet::default());
        if all
            .clone()
            .filter_map(|index| self.kind(index))
            .all(|kind| kinds.insert(kind))
        {
            return Vec::new();
        }
        let (varying, mut found) = (self.varying(), Vec::new());
        for index in all {
            let parts = self.body.statements[index]
                .guard
                .is_some_and(|it| varying.contains(&it.register));
            let target = self.targets(index).next().filter(|&it| parts && it > index);
            let Some(sides) = target.map(|target| self.sides(index + 1, target)) else {
                continue;
            };
            let key = |&index: &usize| self.kind(index).zip(self.mask(index));
            let keys = sides
                .each_ref()
                .map(|side| side.iter().filter_map(key).collect::<HashSet<_>>());
            if !keys[0].is_disjoint(&keys[1]) {
                found.extend(sides.concat());
            }
        }
        found
    }

    /// The collective instructions that only one of two ways leads to, going forwards.
    fn sides(&mut self, first: usize, second: usize) -> [Vec<usize>; 2] {
        let mut sides = [Vec::new(), Vec::new()];
        // For each statement still to visit, a bit for each way that leads to it.
        let mut ahead = std::collections::BTreeMap::from([(first, 1_usize)]);
        *ahead.entry(second).or_default() |= 2;
        while let Some((index, ways)) = ahead.pop_first() {
            let has_joined = ways == 3 && ahead.is_empty();
            if has_joined || index == self.body.statements.len() || !self.spend(1) {
                break;
            }
            if ways != 3 && self.kind(index).is_some() {
                sides[ways - 1].push(index);
            }
            let next = self.falls_through(index).then_some(index + 1);
            for next in self.targets(index).chain(next).filter(|&next| next > index) {
                *ahead.entry(next).or_default() |= ways;
            }
        }
        sides
    }

    /// The collective statements that parted lanes can reach before the whole warp has met again.
    fn meetings(&self, mut work: Vec<usize>) -> HashMap<usize, usize> {
        let mut seen: HashSet<_> = work.iter().copied().collect();
        let (starts, mut found) = (seen.clone(), Vec::new());
        while let Some(index) = work.pop() {
            let Some(statement) = self.body.statements.get(index) else {
                continue;
            };
            let meets = match &statement.action {
                Action::Label(_) => false,
                Action::Instruction(form, _) => self.program[*form].is_collective(),
                Action::Call(call) => match call.callee {
                    Callee::Direct(id) => self.valid.is_collective(id),
                    Callee::Indirect(_) => true,
                },
            };
            found.extend(meets.then_some(index));
            let is_whole =
                meets && statement.guard.is_none() && self.mask(index) == Some(u32::MAX.into());
            if !is_whole || starts.contains(&index) {
                let next = self.falls_through(index).then_some(index + 1);
                work.extend(
                    self.targets(index)
                        .chain(next)
                        .filter(|&next| seen.insert(next)),
                );
            }
        }
        found.sort_unstable();
        found.dedup();
        let mut firsts = HashMap::default();
        let with_first = |index| {
            (
                index,
                self.kind(index)
                    .map_or(index, |kind| *firsts.entry(kind).or_insert(index)),
            )
        };
        found.into_iter().map(with_first).collect()
    }
}
