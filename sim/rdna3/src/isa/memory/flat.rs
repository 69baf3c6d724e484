//! FLAT, GLOBAL and SCRATCH.

use super::ADDRESS;
use super::space::{Flat, Global, Scratch};
use super::transfer::{Registers, Transfer};
use crate::bits::{Bits, join, sign_extend};
use crate::host::vectorised;
use crate::isa::Decoder;
use crate::isa::operand::{Kind, Uniform};
use crate::wave::{Wave, lanes, sgpr};

const SEGMENT_FLAT: u32 = 0;
const SEGMENT_SCRATCH: u32 = 1;
const SEGMENT_GLOBAL: u32 = 2;

pub(in crate::isa) fn flat(decoder: &mut Decoder, words: u64) -> Option<()> {
    let mnemonic = decoder.mnemonic("flat", words.field(24, 18))?;
    let transfer = Transfer::parse(mnemonic, words.bit(14))?;
    let (segment, vector, scalar) = (
        words.field(17, 16),
        words.field(39, 32) as usize,
        words.field(54, 48),
    );
    let offset = sign_extend(words, 13);
    let base = match segment {
        SEGMENT_FLAT => Uniform::Constant(0),
        SEGMENT_SCRATCH => Uniform::decode(scalar, 0, Kind::B32)?,
        _ => Uniform::decode(scalar, 0, Kind::U64)?,
    };
    match segment {
        _ if mnemonic.contains("addtid") => {
            addresses(decoder, base, offset, |_, lane| 4 * lane as u64)
        }
        SEGMENT_SCRATCH if !words.bit(55) => addresses(decoder, base, offset, |_, _| 0),
        _ if segment == SEGMENT_FLAT
            || segment == SEGMENT_GLOBAL && scalar as usize == sgpr::NULL =>
        {
            addresses(decoder, base, offset, move |wave, lane| {
                join(wave.v[vector][lane], wave.v[vector + 1][lane])
            });
        }
        _ => addresses(decoder, base, offset, move |wave, lane| {
            wave.v[vector][lane].into()
        }),
    }
    let registers = Registers {
        address: ADDRESS,
        data: words.field(47, 40) as usize,
        second_data: None,
        destination: words.field(63, 56) as usize,
    };
    match segment {
        SEGMENT_FLAT => transfer.emit::<Flat>(decoder, registers),
        SEGMENT_SCRATCH => transfer.emit::<Scratch>(decoder, registers),
        SEGMENT_GLOBAL => transfer.emit::<Global>(decoder, registers),
        _ => None,
    }
}

fn addresses(
    decoder: &mut Decoder,
    base: Uniform,
    offset: i64,
    of_lane: impl Fn(&Wave, usize) -> u64 + Send + Sync + 'static,
) {
    decoder.push(vectorised(
        #[inline(always)]
        move |wave| {
            let base = base.read(wave).wrapping_add_signed(offset);
            let low = lanes(|lane| base.wrapping_add(of_lane(wave, lane)) as u32);
            let high = lanes(|lane| (base.wrapping_add(of_lane(wave, lane)) >> 32) as u32);
            (wave.v[ADDRESS], wave.v[ADDRESS + 1]) = (low, high);
        },
    ));
}
