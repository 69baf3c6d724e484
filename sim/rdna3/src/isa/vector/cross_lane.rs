//! Operations that move data between lanes or between registers, and DPP.

use super::builder::Builder;
use super::{Instruction, Source};
use crate::LANES;
use crate::bits::{Bits, join, low_mask, ones};
use crate::isa::operand::{FIRST_VECTOR, Kind, Operand, scalar_destination};
use crate::isa::scalar::index_out_of_range;
use crate::isa::{Decoder, Step};
use crate::wave::{Wave, lanes, sgpr, temporary};
use std::array::from_fn;

/// Values of the first source field that announce a DPP word.
const DPP8: u32 = 233;
const DPP8_FETCH_INACTIVE: u32 = 234;
const DPP16: u32 = 250;

const VECTOR_REGISTERS: usize = 256;

/// Data-parallel primitives: each lane takes its first source from another lane.
#[derive(Clone, Copy)]
pub(super) struct Dpp {
    /// For each lane, the lane that it reads, if there is one.
    from: [Option<u8>; LANES],
    /// The lanes that the row and bank masks allow to write.
    enabled: u32,
    fetch_inactive: bool,
    /// A lane with nothing to read takes zero. Otherwise it does not write.
    zero_fill: bool,
    /// Negate and absolute for two sources, as the compact encodings need them.
    modifiers: u32,
}

impl Dpp {
    /// Reads the DPP word if `field` announces one, and replaces `field` by the real source.
    pub fn decode(decoder: &mut Decoder, field: &mut u32) -> Option<Option<Self>> {
        let form = *field;
        if !matches!(form, DPP8 | DPP8_FETCH_INACTIVE | DPP16) {
            return Some(None);
        }
        let word = decoder.word()?;
        *field = FIRST_VECTOR + word.field(7, 0);
        if form != DPP16 {
            let from =
                from_fn(|lane| Some(lane as u8 & !7 | (word >> (8 + lane % 8 * 3) & 7) as u8));
            return Some(Some(Self {
                from,
                enabled: !0,
                fetch_inactive: form != DPP8,
                zero_fill: true,
                modifiers: 0,
            }));
        }
        let mut from = [None; LANES];
        for (lane, from) in (0..).zip(&mut from) {
            let position = position_in_row(word.field(16, 8), lane % 16)?;
            *from = (0..16)
                .contains(&position)
                .then_some((lane & 16 | position) as u8);
        }
        let enabled =
            (0..32).filter(|lane| word.bit(28 + lane / 16) && word.bit(24 + lane / 4 % 4));
        Some(Some(Self {
            from,
            enabled: enabled.map(|lane| 1 << lane).sum(),
            fetch_inactive: word.bit(18),
            zero_fill: word.bit(19),
            modifiers: word.field(23, 20),
        }))
    }

    pub fn add_modifiers(&self, sources: &mut [Source; 2]) {
        for (index, source) in (0..).zip(sources) {
            (source.negate, source.absolute) = (
                self.modifiers.bit(2 * index),
                self.modifiers.bit(2 * index + 1),
            );
        }
    }

    /// A step that moves the source, saves EXEC, and leaves in it the lanes that are to write.
    pub fn gather(self, from: usize, to: usize) -> Step {
        Box::new(move |wave, _| {
            self.apply(wave, from, to);
            Ok(())
        })
    }

    fn apply(&self, wave: &mut Wave, from: usize, to: usize) {
        let readable = if self.fetch_inactive { !0 } else { wave.exec() };
        let mut writing = wave.exec() & self.enabled;
        wave.v[to] = lanes(|lane| match self.from[lane] {
            Some(other) if readable.bit(other.into()) => wave.v[from][usize::from(other)],
            _ => {
                writing &= !(u32::from(!self.zero_fill) << lane);
                0
            }
        });
        wave.s[sgpr::SAVED_EXEC] = std::mem::replace(&mut wave.s[sgpr::EXEC], writing);
    }
}

/// The position that a lane reads within its row of 16, which may be off either end.
fn position_in_row(control: u32, own: i32) -> Option<i32> {
    let amount = control.field(3, 0) as i32;
    Some(match control {
        0x000..=0x0ff => own & !3 | (control >> (own % 4 * 2) & 3) as i32,
        0x101..=0x10f => own + amount,
        0x111..=0x11f => own - amount,
        0x121..=0x12f => (own - amount) & 15,
        0x140 => 15 - own,
        0x141 => own ^ 7,
        0x150..=0x15f => amount,
        0x160..=0x16f => own ^ amount,
        _ => return None,
    })
}

pub(super) fn operation(
    decoder: &mut Decoder,
    mnemonic: &str,
    instruction: Instruction,
) -> Option<()> {
    let [first, second, third] = instruction.sources.map(|source| source.operand);
    let destination = instruction.destination;
    let scalar = scalar_destination(destination as u32);
    match (mnemonic, first) {
        _ if instruction.dpp.is_some() && !mnemonic.starts_with("mbcnt") => return None,
        ("readfirstlane_b32", Operand::Vector(from)) => decoder.step(move |wave| {
            wave.s[scalar] = wave.v[from][wave.exec().trailing_zeros() as usize % LANES];
        }),
        ("readlane_b32", Operand::Vector(from)) => {
            let lane = second.uniform(Kind::B32)?;
            decoder
                .step(move |wave| wave.s[scalar] = wave.v[from][lane.read(wave) as usize % LANES]);
        }
        ("writelane_b32", _) => {
            let (value, lane) = (first.uniform(Kind::B32)?, second.uniform(Kind::B32)?);
            decoder.step(move |wave| {
                wave.v[destination][lane.read(wave) as usize % LANES] = value.read(wave) as u32
            });
        }
        ("permlane16_b32" | "permlanex16_b32", Operand::Vector(from)) => {
            let (low, high) = (second.uniform(Kind::B32)?, third.uniform(Kind::B32)?);
            let other_row = if mnemonic == "permlane16_b32" { 0 } else { 16 };
            // The half selects of the first two sources stand for DPP's two flags.
            let [fetch_inactive, zero_fill, _] = instruction.sources.map(|source| source.high);
            decoder.step(move |wave| {
                let selects = join(low.read(wave) as u32, high.read(wave) as u32);
                let lanes = from_fn(|lane| {
                    Some(lane as u8 & 16 ^ other_row | (selects >> (lane % 16 * 4) & 15) as u8)
                });
                let dpp = Dpp {
                    from: lanes,
                    enabled: !0,
                    fetch_inactive,
                    zero_fill,
                    modifiers: 0,
                };
                dpp.apply(wave, from, temporary::RESULT);
                wave.write(destination, &{ wave.v[temporary::RESULT] });
            });
            decoder.restore_exec();
        }
        // A wave of 32 lanes has no other half to exchange with, and no upper lanes to count.
        ("permlane64_b32", _) => {}
        ("mbcnt_hi_u32_b32", _) => {
            Builder::new(decoder, instruction).wide(|_: u32, base: u32| base)?
        }
        ("mbcnt_lo_u32_b32", _) => {
            let below = lanes(|lane| low_mask(lane as u32) as u32);
            decoder.step(move |wave| wave.v[temporary::PARTS[0]] = below);
            let sources = [
                instruction.sources[0],
                instruction.sources[1],
                Source::register(temporary::PARTS[0]),
            ];
            Builder::new(
                decoder,
                Instruction {
                    sources,
                    ..instruction
                },
            )
            .wide(|mask: u32, base: u32, below: u32| {
                (mask & below).count_ones().wrapping_add(base)
            })?;
        }
        ("swap_b32" | "swap_b16", Operand::Vector(other)) => {
            swap(decoder, mnemonic, destination, other)?
        }
        ("movreld_b32", _) => {
            let from = Builder::new(decoder, instruction).source(0, Kind::B32)?;
            move_relative(decoder, destination, from, |m0| (m0, 0));
        }
        ("movrels_b32", Operand::Vector(from)) => {
            move_relative(decoder, destination, from, |m0| (0, m0))
        }
        ("movrelsd_b32", Operand::Vector(from)) => {
            move_relative(decoder, destination, from, |m0| (m0, m0))
        }
        ("movrelsd_2_b32", Operand::Vector(from)) => {
            move_relative(decoder, destination, from, |m0| {
                (m0.field(25, 16), m0.field(9, 0))
            })
        }
        _ => return None,
    }
    Some(())
}

fn swap(decoder: &mut Decoder, mnemonic: &str, one: usize, other: usize) -> Option<()> {
    let halves = mnemonic == "swap_b16";
    let place = |register: usize| {
        if halves {
            (register & 127, register >= 128)
        } else {
            (register, false)
        }
    };
    let (one, other, spare) = (place(one), place(other), (temporary::PARTS[0], false));
    for ((to, destination_high), (from, high)) in [(spare, one), (one, other), (other, spare)] {
        let instruction = Instruction::new(
            to,
            &[Source {
                high,
                ..Source::register(from)
            }],
        );
        super::operation(
            decoder,
            if halves { "mov_b16" } else { "mov_b32" },
            Instruction {
                destination_high,
                ..instruction
            },
        )?;
    }
    Some(())
}

/// `offsets` takes M0, and returns what to add to the destination and to the source.
fn move_relative(
    decoder: &mut Decoder,
    destination: usize,
    source: usize,
    offsets: fn(u32) -> (u32, u32),
) {
    decoder.access(move |wave, _| {
        let (to, from) = offsets(wave.s[sgpr::M0]);
        let indexed = |base, offset| {
            Some(base + offset as usize).filter(|it| offset == 0 || *it < VECTOR_REGISTERS)
        };
        // A read out of range gives register 0.
        let values = wave.v[indexed(source, from).unwrap_or(0)];
        wave.write(
            indexed(destination, to).ok_or_else(index_out_of_range)?,
            &values,
        );
        Ok(())
    });
}

/// Gives each lane the value of the lane that `select` names, or zero if that one is inactive.
fn pull(wave: &mut Wave, destination: usize, source: usize, select: impl Fn(&Wave, usize) -> u32) {
    let values = lanes(|lane| {
        let other = select(wave, lane) % 32;
        if wave.exec().bit(other) {
            wave.v[source][other as usize]
        } else {
            0
        }
    });
    wave.write(destination, &values);
}

/// `ds_permute_b32` or, if `backward`, `ds_bpermute_b32`. Lanes are named by byte addresses.
pub(in crate::isa) fn permute(
    decoder: &mut Decoder,
    backward: bool,
    [destination, address, data]: [usize; 3],
    offset: u32,
) {
    let select = move |wave: &Wave, lane: usize| wave.v[address][lane].wrapping_add(offset) / 4;
    if backward {
        return decoder.step(move |wave| pull(wave, destination, data, select));
    }
    decoder.step(move |wave| {
        let mut values = [0; LANES];
        for lane in ones(wave.exec()) {
            values[select(wave, lane) as usize % LANES] = wave.v[data][lane];
        }
        wave.write(destination, &values);
    });
}

/// `ds_swizzle_b32`.
pub(in crate::isa) fn swizzle(
    decoder: &mut Decoder,
    destination: usize,
    source: usize,
    pattern: u32,
) {
    let (mask, middle) = (pattern.field(4, 0), pattern.field(9, 5));
    let from = lanes(|lane| {
        let lane = lane as u32;
        match pattern {
            // In turn: the order of an FFT, a rotation, a permutation of quads, and bit masks.
            0xe000.. => lane.reverse_bits() >> 27 >> mask.count_ones() | lane & mask,
            0xc000.. => {
                let rotated = if pattern.bit(10) {
                    lane.wrapping_sub(middle)
                } else {
                    lane + middle
                };
                lane & mask | rotated & !mask
            }
            0x8000.. => lane & !3 | pattern >> (lane % 4 * 2) & 3,
            _ => (lane & mask | middle) ^ pattern.field(14, 10),
        }
    });
    decoder.step(move |wave| pull(wave, destination, source, |_, lane| from[lane]));
}
