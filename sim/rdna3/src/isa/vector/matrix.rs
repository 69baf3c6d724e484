//! WMMA: `D = A * B + C` on 16 x 16 matrices that are spread over the wave.
//!
//! A lane holds one row of A and one column of B, and both halves of the wave must hold the same.
//! Register `r` of C and D has row `2r` in the lower half of the wave and row `2r + 1` in the upper.

use super::Instruction;
use super::integer::Integer;
use super::packed::{dot_of_fields, half_value, nearest_half};
use crate::LANES;
use crate::isa::Decoder;
use crate::isa::operand::{Kind, Operand};
use crate::wave::{Lanes, Wave, lanes};
use std::array::from_fn;

const SIZE: usize = 16;
const ACCUMULATORS: usize = 8;

pub(super) fn wmma(
    decoder: &mut Decoder,
    types: &str,
    low: Instruction,
    high: Instruction,
) -> Option<()> {
    let (result, input) = types.split_once("_16x16x16_")?;
    let [Operand::Vector(a), Operand::Vector(b), c] = low.sources.map(|source| source.operand)
    else {
        return None;
    };
    let (narrow, brain) = (result.ends_with("16"), input == "bf16");
    let c = match c {
        Operand::Float(value) if narrow => {
            Operand::Literal(0x1_0001 * u32::from(nearest_half(value, brain)))
        }
        other => other,
    };
    let destination = low.destination;
    let negated = low.sources.map(|source| source.negate);
    if let Some(width) = input.strip_prefix("iu") {
        // Here the negation bits say which sources are signed.
        let (width, signed, clamp) = (
            width.parse::<u32>().ok()?,
            [negated[0], negated[1]],
            low.clamp,
        );
        decoder.step(move |wave| {
            let products = products(|row, column| {
                let words =
                    (0..width as usize / 2).map(|it| [wave.v[a + it][row], wave.v[b + it][column]]);
                words
                    .map(|words| dot_of_fields(words, signed, width))
                    .sum::<i64>()
            });
            accumulate(wave, c, destination, &products, |product, c, _| {
                i32::fit(product + i64::from(c as i32), clamp) as u32
            });
        });
        return Some(());
    }

    let upper_negated = high.sources.map(|source| source.negate);
    let signs =
        [0, 1].map(|side| u32::from(negated[side]) << 15 | u32::from(upper_negated[side]) << 31);
    let shift = if low.sources[2].high { 16 } else { 0 };
    let modify = move |c: f64| {
        let c = if upper_negated[2] { c.abs() } else { c };
        if negated[2] { -c } else { c }
    };
    // The ISA document leaves the rounding of the partial sums open. We round once, at the end.
    decoder.step(move |wave| {
        let elements = |first: usize, signs: u32| -> [[f64; SIZE]; LANES] {
            from_fn(|lane| {
                from_fn(|k| {
                    half_value((wave.v[first + k / 2][lane] ^ signs) >> (k % 2 * 16), brain)
                })
            })
        };
        let (rows, columns) = (elements(a, signs[0]), elements(b, signs[1]));
        let products = products(|row, column| {
            rows[row]
                .iter()
                .zip(&columns[column])
                .map(|(a, b)| a * b)
                .sum::<f64>()
        });
        accumulate(wave, c, destination, &products, |product, c, old| {
            if !narrow {
                return ((product + modify(f32::from_bits(c).into())) as f32).to_bits();
            }
            let sum = nearest_half(product + modify(half_value(c >> shift, brain)), brain);
            old & !(0xffff << shift) | u32::from(sum) << shift
        });
    });
    Some(())
}

/// `dot` takes the lanes that hold a row of A and a column of B. Each half of the wave uses its
/// own copy, so that copies which differ show in the result.
fn products<T>(dot: impl Fn(usize, usize) -> T) -> [[T; LANES]; ACCUMULATORS] {
    from_fn(|register| from_fn(|lane| dot(2 * register + lane / SIZE + lane / SIZE * SIZE, lane)))
}

/// `combine` takes an element of the product, of C and of the old D.
fn accumulate<T: Copy>(
    wave: &mut Wave,
    c: Operand,
    destination: usize,
    products: &[[T; LANES]; ACCUMULATORS],
    combine: impl Fn(T, u32, u32) -> u32,
) {
    let constant = c
        .uniform(Kind::B32)
        .map_or(0, |uniform| uniform.read(wave) as u32);
    let results: [Lanes; ACCUMULATORS] = from_fn(|register| {
        lanes(|lane| {
            let c = if let Operand::Vector(first) = c {
                wave.v[first + register][lane]
            } else {
                constant
            };
            combine(
                products[register][lane],
                c,
                wave.v[destination + register][lane],
            )
        })
    });
    for (register, result) in (destination..).zip(&results) {
        wave.write(register, result);
    }
}
