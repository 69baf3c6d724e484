//! Lets the lanes of a warp wait for each other, as they can since Volta.
//!
//! A wave runs one side of a branch, or a loop, to its end before the other lanes move. So a
//! function in which [`plan`] finds lanes waiting becomes one loop of rounds. In a round each lane
//! runs until it must wait, notes where it is, and lets the others have their turn.

mod plan;

use std::cell::RefCell;
use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::ir::Body;
use crate::isa::{Opcode, Slot, Type};
use crate::llvm::{Block, Builder, Ty, Value, Variable};
use crate::validate::{Valid, barrier_operands};

use super::known::Known;
use super::step::{Step, value_type};
use super::warp::{active_lanes, ballot, broadcast, lanes_with_same, until_all_lanes_done};
use plan::{Plan, mask_slot};

/// The meeting of a lane that waits for none.
const RUNNING: u32 = 0;
/// Set in a meeting that is a call. Nothing says which lanes make it.
const CALL: u32 = 1 << 31;

pub struct Schedule<'a> {
    ir: &'a Builder,
    plan: Plan,
    /// Of each lane: an index into `places`, what it waits at, and for which lanes.
    place: Variable<'a>,
    meeting: Variable<'a>,
    members: Variable<'a>,
    places: RefCell<Vec<Block>>,
    /// By the first statement of each kind.
    shared: RefCell<BTreeMap<usize, Shared<'a>>>,
    /// Where a lane goes on from after a shared instruction.
    sequel: Variable<'a>,
    round_start: Block,
    round_end: Block,
}

/// One copy of an instruction, which lanes come to from several.
struct Shared<'a> {
    place: Value<'a>,
    /// A variable for each slot, and one for a predicate result.
    operands: Vec<Option<Variable<'a>>>,
    /// The block that sends each lane on to its sequel.
    done: Block,
    sequels: Vec<Block>,
}

impl<'a> Schedule<'a> {
    pub fn if_needed(
        ir: &'a Builder,
        valid: &Valid,
        body: &Body,
        known: &HashMap<u32, Known>,
    ) -> Option<Self> {
        let plan = Plan::of(valid, body, known);
        let variable = || ir.zeroed_variable(Ty::I32);
        (!plan.spins.is_empty() || !plan.meetings.is_empty()).then(|| Self {
            ir,
            plan,
            place: variable(),
            meeting: variable(),
            members: variable(),
            places: RefCell::default(),
            shared: RefCell::default(),
            sequel: variable(),
            round_start: ir.block(),
            round_end: ir.block(),
        })
    }

    fn add_place(&self, block: Block) -> Value<'a> {
        let places = &mut self.places.borrow_mut();
        places.push(block);
        self.ir.i32(places.len() as u32 - 1)
    }

    fn end_turn(&self, place: Value<'a>, meeting: u32, members: Value<'a>) {
        self.place.set(place);
        self.meeting.set(self.ir.i32(meeting));
        self.members.set(members);
        self.ir.terminate(format_args!("br {}", self.round_end));
    }

    /// What follows runs in a later round.
    fn pause(&self, meeting: u32, members: Value<'a>) {
        let next = self.ir.block();
        self.end_turn(self.add_place(next), meeting, members);
        self.ir.enter(next);
    }

    pub fn start(&self) {
        let first = self.ir.block();
        self.add_place(first);
        self.ir.terminate(format_args!("br {}", self.round_start));
        self.ir.enter(first);
    }

    /// Comes before a return. Outside the loop, the code that leads there would run only once
    /// every lane had left it.
    pub fn give_way(&self) {
        self.pause(RUNNING, self.ir.i32(0));
    }

    pub fn before_call(&self, statement: usize) {
        if self.plan.meetings.contains_key(&statement) {
            self.pause(CALL | statement as u32, self.ir.i32(u32::MAX));
        }
    }

    pub fn instruction(&self, statement: usize, step: Step<'_, 'a>) {
        let Some(&first) = self.plan.meetings.get(&statement) else {
            if self.plan.spins.contains(&statement) {
                self.give_way();
            }
            return super::instruction(&step);
        };
        let members = mask_slot(step.form).map_or(self.ir.i32(u32::MAX), |slot| step.get(slot));
        let meeting = first as u32 + 1;
        if self.plan.shared.contains(&first) {
            self.share(first, step, |place| self.end_turn(place, meeting, members));
        } else {
            self.pause(meeting, members);
            super::instruction(&step);
        }
    }

    fn share(&self, first: usize, mut step: Step<'_, 'a>, wait: impl FnOnce(Value<'a>)) {
        let (ir, all) = (self.ir, &mut self.shared.borrow_mut());
        let mut entry = None;
        let shared = all.entry(first).or_insert_with(|| Shared {
            place: self.add_place(*entry.insert(ir.block())),
            operands: shared_operands(&step),
            done: ir.block(),
            sequels: Vec::new(),
        });
        let variables = || {
            shared
                .operands
                .iter()
                .enumerate()
                .filter_map(|(slot, it)| Some((slot, (*it)?)))
        };
        let is_result = |slot| {
            step.form
                .slots
                .get(slot)
                .is_none_or(|it: &Slot| it.is_written)
        };
        for (slot, variable) in variables().filter(|&(slot, _)| !is_result(slot)) {
            variable.set(step.get(slot));
        }
        self.sequel.set(ir.i32(shared.sequels.len() as u32));
        wait(shared.place);
        if let Some(entry) = entry {
            ir.enter(entry);
            step.stand_ins = shared.operands.clone();
            super::instruction(&step);
            step.stand_ins.clear();
            ir.terminate(format_args!("br {}", shared.done));
        }
        let sequel = ir.block();
        ir.enter(sequel);
        if let [Some(result), .., Some(predicate)] = shared.operands[..] {
            step.set_pair(result.get(), predicate.get());
        }
        shared.sequels.push(sequel);
    }

    /// Writes the loop around the function's code.
    pub fn finish(&self) {
        let ir = self.ir;
        for shared in self.shared.take().into_values() {
            ir.enter(shared.done);
            ir.switch(self.sequel.get(), &shared.sequels, shared.sequels[0]);
        }
        // LLVM never copies a convergent operation, so all the lanes come through this one block.
        ir.enter(self.round_end);
        ir.effect("amdgcn.wave.barrier", &[]);
        ir.enter(self.round_start);
        let meeting = self.meeting.get();
        let absent = self.members.get() & active_lanes(ir) & !lanes_with_same(meeting);
        let is_ready = absent.equals(0);
        let goes = ir.variable(is_ready);
        // If all wait, those at the earliest call go, since the others may be waiting after it.
        ir.when(ballot(is_ready).equals(0), || {
            let earliest = ir.variable(meeting);
            until_all_lanes_done(ir, |lane| {
                earliest.set(earliest.get().minimum(broadcast(meeting, lane), true));
                ir.i32(1) << lane
            });
            goes.set(meeting.equals(earliest.get()));
        });
        ir.switch(
            goes.get().select(self.place.get(), -1),
            &self.places.borrow(),
            self.round_end,
        );
    }
}

fn shared_operands<'a>(step: &Step<'_, 'a>) -> Vec<Option<Variable<'a>>> {
    let variable = |ty| step.ir.unset_variable(value_type(ty));
    // Every copy names the same barrier, and a constant one needs less code.
    let barrier = (step.form.opcode == Opcode::Barrier).then(|| barrier_operands(step.form).0);
    let is_passed = |slot| {
        step.kind(slot).is_some()
            && (Some(slot) != barrier || step.get(slot).as_constant().is_none())
    };
    let slots = step.form.slots.iter().enumerate();
    let has_result = step.form.slots[0].is_written;
    slots
        .map(|(index, slot)| is_passed(index).then(|| variable(slot.ty)))
        .chain([has_result.then(|| variable(Type::Pred))])
        .collect()
}
