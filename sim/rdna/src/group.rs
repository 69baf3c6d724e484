//! A work-group: waves that share LDS and barriers, and take turns on one host thread.

use crate::block::{Counts, Then};
use crate::code::{Code, Programs};
use crate::dispatch::{Dispatch, Machine};
use crate::fault::{Cause, Fault};
use crate::limits::LANES;
use crate::start::{POISON, start_wave};
use crate::wave::{Bus, Wave};
use std::sync::atomic::AtomicU64;

/// The instructions that a wave runs before the next one has its turn.
const WAVE_TURN: u64 = 2048;
/// The instructions, for each of its waves, that a group runs before another has its turn.
const GROUP_TURN_PER_WAVE: u64 = 4 * WAVE_TURN;
/// The unit in which the hardware hands out LDS.
const LDS_GRANULE: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Ready,
    /// It ran `s_sleep`, so it is probably waiting for someone else.
    Sleeping,
    AtBarrier,
    Ended,
}

/// How a group's turn ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    Finished,
    Busy,
    /// Every wave that could run went to sleep.
    Idle,
}

/// The storage is kept from one work-group to the next.
#[derive(Default)]
pub(crate) struct Group {
    id: [u32; 3],
    waves: Vec<Box<Wave>>,
    /// One for each wave in use.
    states: Vec<State>,
    lds: Vec<u8>,
    scratch: Vec<u8>,
}

impl Group {
    pub fn start(&mut self, dispatch: &Dispatch, machine: &Machine, id: [u32; 3]) {
        // Groups at the far edges of the grid may be smaller.
        let size = [0, 1, 2].map(|axis| {
            let full = dispatch.group_size[axis];
            full.min(dispatch.grid_size[axis] - id[axis] * full)
        });
        let count = (size.iter().product::<u32>() as usize).div_ceil(LANES);
        self.id = id;
        self.waves
            .resize_with(count.max(self.waves.len()), Wave::new);
        self.states.clear();
        self.states.resize(count, State::Ready);
        for (index, wave) in (0..).zip(&mut self.waves[..count]) {
            start_wave(wave, dispatch, machine, id, size, index);
        }
        self.lds.clear();
        self.lds.resize(
            (dispatch.lds_bytes as usize).next_multiple_of(LDS_GRANULE),
            POISON,
        );
        let scratch = count * LANES * dispatch.scratch_per_lane();
        if self.scratch.len() < scratch {
            // Fresh zeroed memory costs nothing until it is touched, and most of a stack never is.
            self.scratch = vec![0; scratch];
        }
    }

    pub fn take_turn(
        &mut self,
        dispatch: &Dispatch,
        machine: &Machine,
        arrivals: &AtomicU64,
        counts: &mut Counts,
    ) -> Result<Turn, Fault> {
        let limit = counts.instructions + GROUP_TURN_PER_WAVE * self.states.len() as u64;
        while counts.instructions < limit {
            self.run_each_wave(dispatch, machine, arrivals, counts)?;
            let any = |state| self.states.contains(&state);
            if any(State::Ready) {
                continue;
            }
            if any(State::Sleeping) {
                return Ok(Turn::Idle);
            }
            if !any(State::AtBarrier) {
                return Ok(Turn::Finished);
            }
            for state in self
                .states
                .iter_mut()
                .filter(|state| **state == State::AtBarrier)
            {
                *state = State::Ready;
            }
        }
        Ok(Turn::Busy)
    }

    fn run_each_wave(
        &mut self,
        dispatch: &Dispatch,
        machine: &Machine,
        arrivals: &AtomicU64,
        counts: &mut Counts,
    ) -> Result<(), Fault> {
        let programs = machine.code.read();
        machine.memory.with_view(|memory| {
            let mut bus = Bus {
                drops_stray_lds_writes: dispatch.drops_stray_lds_writes,
                memory,
                lds: &mut self.lds,
                scratch: &mut self.scratch,
                scratch_per_lane: dispatch.scratch_per_lane(),
                first_lane: 0,
                arrivals,
                interrupt: machine.interrupt,
            };
            let mut code = None;
            for (wave, state) in self.waves.iter_mut().zip(&mut self.states) {
                if matches!(state, State::Ready | State::Sleeping) {
                    *state = run_wave(wave, &mut bus, &programs, &mut code, counts).map_err(
                        |(cause, pc)| Fault {
                            cause,
                            pc,
                            group: self.id,
                        },
                    )?;
                }
                bus.first_lane += LANES;
            }
            Ok(())
        })
    }
}

/// Gives a wave its turn. `code` remembers where the last block was found.
fn run_wave<'a>(
    wave: &mut Wave,
    bus: &mut Bus,
    programs: &'a Programs,
    code: &mut Option<&'a Code>,
    counts: &mut Counts,
) -> Result<State, (Cause, u64)> {
    let limit = counts.instructions + WAVE_TURN;
    let mut came_from = wave.pc;
    while counts.instructions < limit {
        let (pc, mode) = (wave.pc, wave.mode);
        let block = code.and_then(|code| code.block(pc, mode)).or_else(|| {
            *code = programs.get(&pc).map(|code| &*code.0);
            (*code)?.block(pc, mode)
        });
        let block = block.ok_or((Cause::WildJump(pc), came_from))?;
        wave.pc = block.end;
        for (index, step) in block.steps.iter().enumerate() {
            step(wave, bus).map_err(|cause| (*cause, block.step_addresses[index]))?;
        }
        *counts += block.counts;
        came_from = block.last_address;
        match block.then {
            Then::Continue => {}
            Then::Sleep => return Ok(State::Sleeping),
            Then::Barrier => return Ok(State::AtBarrier),
            Then::End => return Ok(State::Ended),
        }
    }
    Ok(State::Ready)
}
