//! The vector ALU: its encodings, and the way from a mnemonic to the family that implements it.

mod builder;
mod compare;
mod convert;
mod cross_lane;
mod float;
mod function;
mod integer;
mod matrix;
mod packed;

pub(super) use builder::merge_half;
pub(super) use cross_lane::{permute, swizzle};
pub(super) use packed::vop3p;

use super::Decoder;
use super::opcodes::split_type;
use super::operand::{FIRST_VECTOR, LITERAL, Operand, scalar_destination};
use crate::bits::Bits;
use crate::wave::{sgpr, temporary};
use builder::Builder;
use cross_lane::Dpp;
use half::f16;

/// Where the opcodes of the compact encodings are among those of VOP3.
const FIRST_VOP2: u32 = 256;
const FIRST_VOP1: u32 = 384;

#[derive(Clone, Copy)]
struct Source {
    operand: Operand,
    negate: bool,
    absolute: bool,
    /// A 16-bit operand is in the upper half.
    high: bool,
}

impl Source {
    fn new(operand: Operand) -> Self {
        Self {
            operand,
            negate: false,
            absolute: false,
            high: false,
        }
    }

    fn register(register: usize) -> Self {
        Self::new(Operand::Vector(register))
    }
}

/// The fields of an instruction, whatever its encoding.
#[derive(Clone, Copy)]
struct Instruction {
    sources: [Source; 3],
    destination: usize,
    /// A 16-bit result goes to the upper half.
    destination_high: bool,
    /// The scalar register for the result of a comparison, or for a carry.
    flag_destination: usize,
    /// Bit 7 of the register number of a 16-bit operand selects the half.
    compact: bool,
    clamp: bool,
    output_modifier: u32,
    dpp: Option<Dpp>,
}

impl Instruction {
    /// With VCC for every source that is not given.
    fn new(destination: usize, given: &[Source]) -> Self {
        let mut sources = [Source::new(Operand::Scalar(sgpr::VCC)); 3];
        sources[..given.len()].copy_from_slice(given);
        Self {
            sources,
            destination,
            destination_high: false,
            flag_destination: sgpr::VCC,
            compact: false,
            clamp: false,
            output_modifier: 0,
            dpp: None,
        }
    }

    /// The common part of VOP3 and VOP3P: registers, negation, half selects and clamp.
    fn long(decoder: &mut Decoder, words: u64) -> Option<Self> {
        let mut fields = [
            words.field(40, 32),
            words.field(49, 41),
            words.field(58, 50),
        ];
        let dpp = Dpp::decode(decoder, &mut fields[0])?;
        let literal = decoder.literal(&fields)?;
        let mut instruction = Self::new(words.field(7, 0) as usize, &[]);
        for ((index, source), field) in (0..).zip(&mut instruction.sources).zip(fields) {
            source.operand = Operand::decode(field, literal)?;
            source.negate = words.bit(61 + index);
            source.high = words.bit(11 + index);
        }
        Some(Self {
            dpp,
            clamp: words.bit(15),
            ..instruction
        })
    }

    /// Fills in the operands that a mnemonic implies: an accumulator or a literal.
    fn complete(&mut self, mnemonic: &str, literal: u32) {
        let literal = Source::new(Operand::Literal(literal));
        if mnemonic.starts_with("fmamk") {
            self.sources = [self.sources[0], literal, self.sources[1]];
        } else if mnemonic.starts_with("fmaak") {
            self.sources[2] = literal;
        } else if mnemonic.contains("fmac") || mnemonic.starts_with("dot2acc") {
            self.sources[2] = Source {
                high: self.destination_high,
                ..Source::register(self.destination)
            };
        }
    }
}

/// The literal field, if the mnemonic has a literal that no operand field shows.
fn implied_literal(mnemonic: &str) -> u32 {
    if mnemonic.starts_with("fmamk") || mnemonic.starts_with("fmaak") {
        LITERAL
    } else {
        0
    }
}

/// VOP1, VOP2 and VOPC.
pub(super) fn compact(decoder: &mut Decoder, word: u32) -> Option<()> {
    let opcode = match word.field(30, 25) {
        0b111111 => Some(FIRST_VOP1 + word.field(16, 9)).filter(|opcode| *opcode < 512)?,
        0b111110 => word.field(24, 17),
        opcode => FIRST_VOP2 + opcode,
    };
    let mnemonic = decoder.mnemonic("vop3", opcode)?;
    let mut first = word.field(8, 0);
    let dpp = Dpp::decode(decoder, &mut first)?;
    let literal = decoder.literal(&[first, implied_literal(mnemonic)])?;
    let mut sources = [
        Source::new(Operand::decode(first, literal)?),
        Source::register(word.field(16, 9) as usize),
    ];
    if let Some(dpp) = dpp {
        dpp.add_modifiers(&mut sources);
    }
    let mut instruction = Instruction {
        compact: true,
        dpp,
        ..Instruction::new(word.field(24, 17) as usize, &sources)
    };
    instruction.complete(mnemonic, literal);
    operation(decoder, mnemonic, instruction)
}

pub(super) fn vop3(decoder: &mut Decoder, words: u64) -> Option<()> {
    let mnemonic = decoder.mnemonic("vop3", words.field(25, 16))?;
    let mut instruction = Instruction::long(decoder, words)?;
    instruction.output_modifier = words.field(60, 59);
    let has_carry = mnemonic.contains("_co_")
        || matches!(split_type(mnemonic).0, "div_scale" | "mad_u64" | "mad_i64");
    for (index, source) in (0..).zip(&mut instruction.sources) {
        source.absolute = !has_carry && words.bit(8 + index);
        source.high &= !has_carry;
    }
    instruction.destination_high = !has_carry && words.bit(14);
    instruction.flag_destination = scalar_destination(if has_carry {
        words.field(14, 8)
    } else {
        words.field(7, 0)
    });
    instruction.complete(mnemonic, 0);
    operation(decoder, mnemonic, instruction)
}

/// Two operations that both read their sources before either writes.
pub(super) fn vopd(decoder: &mut Decoder, words: u64) -> Option<()> {
    let mnemonics = [
        decoder.mnemonic("vopd", words.field(25, 22))?,
        decoder.mnemonic("vopd", words.field(21, 17))?,
    ];
    let fields = [
        [words.field(8, 0), FIRST_VECTOR + words.field(16, 9)],
        [words.field(40, 32), FIRST_VECTOR + words.field(48, 41)],
    ];
    let literal = decoder.literal(&[
        fields[0][0],
        fields[1][0],
        implied_literal(mnemonics[0]),
        implied_literal(mnemonics[1]),
    ])?;
    let first = words.field(63, 56) as usize;
    let destinations = [first, (words.field(55, 49) as usize) << 1 | !first & 1];

    let (overwritten, copy) = (FIRST_VECTOR + first as u32, temporary::PARTS[2]);
    if fields[1].contains(&overwritten) {
        decoder.step(move |wave| wave.v[copy] = wave.v[first]);
    }
    for half in 0..2 {
        let source = |field| match half == 1 && field == overwritten {
            true => Some(Source::register(copy)),
            false => Operand::decode(field, literal).map(Source::new),
        };
        let sources = [source(fields[half][0])?, source(fields[half][1])?];
        let mut instruction = Instruction::new(destinations[half], &sources);
        instruction.complete(mnemonics[half], literal);
        operation(decoder, mnemonics[half], instruction)?;
    }
    Some(())
}

fn operation(decoder: &mut Decoder, mnemonic: &str, instruction: Instruction) -> Option<()> {
    let builder = Builder::new(decoder, instruction);
    let (name, suffix) = split_type(mnemonic);
    match (mnemonic.split('_').next()?, suffix) {
        ("nop" | "pipeflush", _) => {
            decoder.hint();
            Some(())
        }
        ("cmp" | "cmpx", _) => compare::operation(builder, name, suffix),
        ("cvt" | "sat", _) => convert::operation(builder, mnemonic),
        ("dot2" | "dot2acc" | "pk", _) => packed::unpacked_encoding(decoder, mnemonic, instruction),
        (
            "readlane" | "readfirstlane" | "writelane" | "permlane16" | "permlanex16"
            | "permlane64" | "mbcnt" | "swap" | "movrels" | "movreld" | "movrelsd",
            _,
        ) => cross_lane::operation(decoder, mnemonic, instruction),
        ("mqsad", _) if name == "mqsad_u32" => integer::four_wide_differences(decoder, instruction),
        (_, "f16") => float::operation::<f16>(builder, name),
        (_, "f32") => float::operation::<f32>(builder, name),
        (_, "f64") => float::operation::<f64>(builder, name),
        _ => integer::operation(builder, mnemonic),
    }
}
