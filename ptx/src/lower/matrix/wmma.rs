//! Products on RDNA3's WMMA, for the types whose values it can hold exactly.
//!
//! It multiplies matrices of 16 by 16. Lanes `i` and `16 + i` both give row `i` of A and column `i`
//! of B, and register `r` of theirs receives rows `2r` and `2r + 1` of that column. We order the
//! rows and columns so that each element of the result arrives near the lane that owns it.

use crate::isa::{Matrix, MatrixShape, Type};
use crate::llvm::{Ty, Value};
use crate::lower::convert::decode;
use crate::lower::step::Step;
use crate::lower::warp::{butterfly, lane_id};

use super::{add_product, column, row};

const DEPTH: u32 = 16;
const ACCUMULATORS: u32 = 8;

pub fn applies(step: &Step) -> bool {
    let is_held = !matches!(
        step.form.element_type(Matrix::A),
        Type::Tf32 | Type::F64 | Type::B1
    );
    is_held && step.frame.unit.gpu.has_wmma()
}

pub fn multiply<'a>(step: &Step<'_, 'a>, addends: Vec<Value<'a>>) -> Vec<Value<'a>> {
    let MatrixShape { m, n, .. } = step.form.shape;
    let (lane, tiles) = (lane_id(step.ir), m / 8);
    // Register `4 * tile + q` then holds the line of the q-th quad in each half of the wave.
    let line = ((lane & 1) << 2) | ((lane >> 1) & 3);
    let two_tiles = |first: u32| {
        let mut words = row(step, first, line);
        if first + 1 < tiles {
            let is_second = (lane & 8).differs(0);
            for (word, other) in words.iter_mut().zip(row(step, first + 1, line)) {
                *word = is_second.select(other, *word);
            }
        }
        operands(step, Matrix::A, &words)
    };
    let rows: Vec<_> = (0..tiles).step_by(2).map(two_tiles).collect();

    // Each lane owns two neighbouring columns. Even quads compute the first and odd ones the second.
    let (is_odd, is_late) = ((lane & 4).differs(0), (lane & 8).differs(0));
    let mut products = Vec::new();
    for tile in 0..n / 8 {
        let words = column(step, tile, ((lane & 3) << 1) | is_odd.resize(Ty::I32));
        let b = operands(step, Matrix::B, &words);
        for a in &rows {
            let zero = step.ir.constant(addends[0].ty.times(ACCUMULATORS), 0);
            let sums = a
                .iter()
                .zip(&b)
                .fold(zero, |sum, (&a, &b)| accumulate(step, a, b, sum));
            for lines in sums.lanes().chunks(4).take(tiles as usize) {
                let [even, odd] = [0, 1].map(|it| is_late.select(lines[2 + it], lines[it]));
                let other = butterfly(is_odd.select(even, odd).bits(), 4).cast(even.ty);
                products.extend([is_odd.select(other, even), is_odd.select(odd, other)]);
            }
        }
    }
    let pairs = products.into_iter().zip(addends);
    pairs
        .map(|(product, addend)| add_product(step, product, addend))
        .collect()
}

/// A row or column as one operand for each 16 elements.
fn operands<'a>(step: &Step<'_, 'a>, matrix: Matrix, words: &[Value<'a>]) -> Vec<Value<'a>> {
    let ty = step.form.element_type(matrix);
    let parts = |word: &Value<'a>| match ty {
        Type::F16 => word.split(Ty::F16),
        Type::Bf16 => word.split(Ty::I16),
        Type::E4m3 | Type::E5m2 => word
            .split(Ty::I8)
            .into_iter()
            .map(|it| decode(it, ty))
            .collect(),
        _ => vec![*word],
    };
    let mut parts: Vec<_> = words.iter().flat_map(parts).collect();
    let length = if ty.is_float() {
        DEPTH
    } else {
        DEPTH * ty.bits() / 32
    } as usize;
    parts.resize(parts.len().next_multiple_of(length), parts[0].like(0));
    parts.chunks(length).map(|it| step.ir.vector(it)).collect()
}

fn accumulate<'a>(step: &Step, a: Value<'a>, b: Value<'a>, sum: Value<'a>) -> Value<'a> {
    let ir = sum.ir;
    let types = [Matrix::A, Matrix::B].map(|matrix| step.form.element_type(matrix));
    let [a_is_signed, b_is_signed] = types.map(|ty| ir.bool(ty.is_signed()));
    let (input, arguments) = match types[0] {
        Type::Bf16 => ("bf16".to_owned(), vec![a, b, sum]),
        ty if ty.is_float() => ("f16".to_owned(), vec![a, b, sum]),
        ty => (
            format!("iu{}", ty.bits()),
            vec![a_is_signed, a, b_is_signed, b, sum, ir.bool(false)],
        ),
    };
    let (element, sums, factors) = (sum.ty.times(1).suffix(), sum.ty.suffix(), a.ty.suffix());
    let name = format!("amdgcn.wmma.{element}.16x16x16.{input}.{sums}.{factors}");
    ir.intrinsic(sum.ty, &name, &arguments)
}
