//! VOP3P: operations on both halves of a register, dot products and mixed precision.

use super::builder::Builder;
use super::convert::pack;
use super::integer::Integer;
use super::{Instruction, Source, matrix, operation};
use crate::bits::{Bits, sign_extend};
use crate::float::{Float, round_to_odd};
use crate::isa::Decoder;
use crate::isa::operand::Operand;
use crate::wave::temporary::PARTS;
use half::{bf16, f16};

pub(in crate::isa) fn vop3p(decoder: &mut Decoder, words: u64) -> Option<()> {
    let mnemonic = decoder.mnemonic("vop3p", words.field(22, 16))?;
    let low = Instruction::long(decoder, words)?;
    let mut high = low;
    for ((index, source), select) in (0..).zip(&mut high.sources).zip([59, 60, 14]) {
        (source.negate, source.high) = (words.bit(8 + index), words.bit(select));
    }
    match mnemonic.split_once('_')? {
        ("pk", name) => both_halves(decoder, name, low, high),
        ("dot2", types) => float_dot(decoder, types, low, high),
        ("dot4", types) => integer_dot(decoder, 8, types, low),
        ("dot8", types) => integer_dot(decoder, 4, types, low),
        ("fma", name) => mixed_fma(decoder, name, low, high),
        ("wmma", types) => matrix::wmma(decoder, types, low, high),
        _ => None,
    }
}

/// Packed operations in encodings that cannot choose halves.
pub(super) fn unpacked_encoding(
    decoder: &mut Decoder,
    mnemonic: &str,
    instruction: Instruction,
) -> Option<()> {
    let mut low = Instruction {
        compact: false,
        ..instruction
    };
    let mut high = low;
    (low.sources[0].high, low.sources[1].high) = (false, false);
    high.sources
        .iter_mut()
        .for_each(|source| source.high = true);
    match mnemonic.split_once('_')? {
        ("pk", name) => both_halves(decoder, name, low, high),
        (_, types) => float_dot(decoder, types, low, high),
    }
}

/// Does the DPP of an instruction that has several parts, which then all see the moved source.
/// The caller restores EXEC.
fn gather_once(decoder: &mut Decoder, parts: [&mut Instruction; 2], spare: usize) -> Option<bool> {
    let Some(dpp) = parts[0].dpp else {
        return Some(false);
    };
    let Operand::Vector(register) = parts[0].sources[0].operand else {
        return None;
    };
    decoder.push(dpp.gather(register, spare));
    for part in parts {
        (part.dpp, part.sources[0].operand) = (None, Operand::Vector(spare));
    }
    Some(true)
}

fn both_halves(
    decoder: &mut Decoder,
    name: &str,
    mut low: Instruction,
    mut high: Instruction,
) -> Option<()> {
    let moved = gather_once(decoder, [&mut low, &mut high], PARTS[1])?;
    operation(
        decoder,
        name,
        Instruction {
            destination: PARTS[0],
            ..low
        },
    )?;
    operation(
        decoder,
        name,
        Instruction {
            destination: PARTS[0],
            destination_high: true,
            ..high
        },
    )?;
    operation(
        decoder,
        "mov_b32",
        Instruction::new(low.destination, &[Source::register(PARTS[0])]),
    )?;
    if moved {
        decoder.restore_exec();
    }
    Some(())
}

pub(super) fn half_value(bits: u32, brain: bool) -> f64 {
    if brain {
        bf16::from_bits(bits as u16).to_f64()
    } else {
        f16::from_bits(bits as u16).widen()
    }
}

pub(super) fn nearest_half(value: f64, brain: bool) -> u16 {
    if brain {
        bf16::from_f32(round_to_odd(value)).to_bits()
    } else {
        f16::nearest(value).to_bits()
    }
}

/// The ISA document leaves the rounding of the partial sums open. We round once, at the end.
fn float_dot(
    decoder: &mut Decoder,
    types: &str,
    mut low: Instruction,
    mut high: Instruction,
) -> Option<()> {
    let brain = types.ends_with("bf16");
    let moved = gather_once(decoder, [&mut low, &mut high], PARTS[0])?;
    for (index, part) in PARTS.into_iter().enumerate().take(2) {
        let halves = [low.sources[index], high.sources[index]].map(|source| match source.operand {
            Operand::Float(value) => Source {
                operand: Operand::Literal(nearest_half(value, brain).into()),
                ..source
            },
            _ => source,
        });
        Builder::new(decoder, Instruction::new(part, &halves)).wide(pack)?;
        low.sources[index] = Source::register(part);
    }
    let dot = move |a: u32, b: u32| {
        half_value(a, brain) * half_value(b, brain)
            + half_value(a >> 16, brain) * half_value(b >> 16, brain)
    };
    let builder = Builder::new(decoder, low);
    match types {
        "f16_f16" => {
            builder.each(move |a: u32, b: u32, c: f16| f16::nearest(dot(a, b) + c.widen()))
        }
        "bf16_bf16" => builder.each(move |a: u32, b: u32, c: u16| {
            nearest_half(dot(a, b) + half_value(c.into(), true), true)
        }),
        _ => builder.each(move |a: u32, b: u32, c: f32| f32::nearest(dot(a, b) + c.widen())),
    }?;
    if moved {
        decoder.restore_exec();
    }
    Some(())
}

/// The dot product of the fields of `width` bits of two words.
#[inline(always)]
pub(super) fn dot_of_fields(words: [u32; 2], signed: [bool; 2], width: u32) -> i64 {
    let field = |side: usize, low: u32| {
        let bits = words[side].field(low + width - 1, low);
        if signed[side] {
            sign_extend(bits.into(), width)
        } else {
            bits.into()
        }
    };
    (0..32 / width)
        .map(|index| field(0, index * width) * field(1, index * width))
        .sum()
}

fn integer_dot(
    decoder: &mut Decoder,
    width: u32,
    types: &str,
    mut instruction: Instruction,
) -> Option<()> {
    // Here the negation bits say which sources are signed.
    let [a, b, _] = instruction
        .sources
        .each_mut()
        .map(|source| std::mem::take(&mut source.negate));
    let (clamp, builder) = (instruction.clamp, Builder::new(decoder, instruction));
    if types.starts_with('u') {
        return builder.each(move |a: u32, b: u32, c: u32| {
            u32::fit(
                dot_of_fields([a, b], [false; 2], width) + i64::from(c),
                clamp,
            )
        });
    }
    let signed = [a, b];
    builder.each(move |a: u32, b: u32, c: i32| {
        i32::fit(dot_of_fields([a, b], signed, width) + i64::from(c), clamp)
    })
}

/// Here the fields of the upper half say which sources are 16-bit, and which are made absolute.
fn mixed_fma(
    decoder: &mut Decoder,
    name: &str,
    mut low: Instruction,
    mut high: Instruction,
) -> Option<()> {
    let moved = gather_once(decoder, [&mut low, &mut high], PARTS[0])?;
    for ((source, upper), part) in low.sources.iter_mut().zip(high.sources).zip(PARTS) {
        source.absolute = upper.negate;
        if upper.high {
            operation(decoder, "cvt_f32_f16", Instruction::new(part, &[*source]))?;
            *source = Source::register(part);
        }
    }
    if name == "mix_f32" {
        operation(decoder, "fma_f32", low)?;
    } else {
        operation(decoder, "fma_f32", Instruction::new(PARTS[0], &low.sources))?;
        low.sources[0] = Source::register(PARTS[0]);
        operation(
            decoder,
            "cvt_f16_f32",
            Instruction {
                destination_high: name == "mixhi_f16",
                ..low
            },
        )?;
    }
    if moved {
        decoder.restore_exec();
    }
    Some(())
}
