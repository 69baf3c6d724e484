//! Matrix instructions, as exchanges between lanes and then WMMA or ordinary arithmetic.
//!
//! Fragments have the layout that PTX documents for `mma`, and `wmma` extends it to more tiles.
//! A matrix is cut into tiles of 8 lines: rows for A and C, columns for B. Lanes `4 * line` to
//! `4 * line + 3` hold a line. Of A and B they hold a register each, and of C two elements each.

mod sparse;
mod wmma;

use crate::isa::Modifier::{self, Col, Row, Satfinite, Trans};
use crate::isa::{Matrix, MatrixShape, Opcode, Type};
use crate::llvm::{Ty, Value};

use super::compare::combine;
use super::convert::decode;
use super::integer::dot;
use super::memory::writable;
use super::rounding::Rounding;
use super::step::{Step, value_type};
use super::warp::{from_lane, lane_id};

/// The line that this lane helps to hold, and its place among the four that do.
fn line_and_place<'a>(step: &Step<'_, 'a>) -> (Value<'a>, Value<'a>) {
    let lane = lane_id(step.ir);
    (lane >> 2, lane & 3)
}

/// `ldmatrix` and `stmatrix`: each eight lanes give the addresses of one matrix's rows.
pub fn move_rows(step: &Step) {
    let is_load = step.form.opcode == Opcode::Ldmatrix;
    let pointer = step.pointer(usize::from(is_load));
    let (line, place) = line_and_place(step);
    let word = |matrix: u32| {
        let row = from_lane(pointer.address(), line + 8 * matrix);
        row.convert("inttoptr", pointer.ty).advance(place * 4)
    };
    let arranged = |word| {
        if step.has(Trans) {
            transposed(step, word)
        } else {
            word
        }
    };
    if is_load {
        let words = (0..step.form.vector).map(|matrix| arranged(word(matrix).load(Ty::I32)));
        step.set_all(0, &words.collect::<Vec<_>>());
    } else {
        for (matrix, value) in (0..).zip(step.get_all(1)) {
            writable(word(matrix)).store(arranged(value));
        }
    }
}

fn transposed<'a>(step: &Step<'_, 'a>, word: Value<'a>) -> Value<'a> {
    let (line, place) = line_and_place(step);
    let halves = [0, 4].map(|next| {
        let source = from_lane(word, place * 8 + next + (line >> 1));
        (source >> ((line & 1) * 16)).resize(Ty::I16)
    });
    step.ir.vector(&halves).packed()
}

pub fn transpose(step: &Step) {
    step.set(0, transposed(step, step.get(1)));
}

/// `wmma.load` and `wmma.store`
pub fn move_fragment(step: &Step) {
    let (ir, matrix) = (step.ir, step.form.subject());
    let MatrixShape { m, n, k } = step.form.shape;
    let (register, registers) = step.form.fragment(matrix);
    let element = step.form.ty();
    let is_load = step.has(Modifier::Load);
    let (lines, length) = match matrix {
        Matrix::A => (m, k),
        Matrix::B => (n, k),
        _ => (m, n),
    };
    let lines_are_contiguous = step.has(Row) != (matrix == Matrix::B);
    let stride =
        step.optional(2)
            .unwrap_or(ir.i32(if lines_are_contiguous { length } else { lines }));
    let base = step.pointer(usize::from(is_load));

    // Elements smaller than a byte are always contiguous, and move as whole registers.
    let piece = Ty::int(if element.bits() < 8 {
        32
    } else {
        element.bits()
    });
    let run = match matrix {
        Matrix::A | Matrix::B => register.bits() / element.bits(),
        _ => 2,
    };
    let (line, place) = line_and_place(step);
    let (tiles, runs) = (lines / 8, length / (4 * run));
    let address = |piece_index: u32| {
        let index = piece_index * (piece.bits() / element.bits());
        let (tile, column) = match (matrix, index / run) {
            (Matrix::B, group) => (group / runs % tiles, group % runs),
            (_, group) => (group % tiles, group / tiles % runs),
        };
        let (line, along) = (line + 8 * tile, (place + 4 * column) * run + index % run);
        let (major, minor) = if lines_are_contiguous {
            (line, along)
        } else {
            (along, line)
        };
        let elements = major.resize(Ty::I64) * stride.resize(Ty::I64) + minor.resize(Ty::I64);
        base.advance((elements * element.bits()) >> 3)
    };
    if is_load {
        let count = registers * register.bits() / piece.bits();
        let pieces: Vec<_> = (0..count).map(|index| address(index).load(piece)).collect();
        step.set_all(0, &pack(&pieces, register));
    } else {
        for (index, value) in (0..).zip(unpack(&step.get_all(1), piece)) {
            writable(address(index)).store(value);
        }
    }
}

fn unpack<'a>(registers: &[Value<'a>], element: Ty) -> Vec<Value<'a>> {
    registers
        .iter()
        .flat_map(|register| register.split(element))
        .collect()
}

fn pack<'a>(elements: &[Value<'a>], register: Type) -> Vec<Value<'a>> {
    let groups = elements.chunks((register.bits() / elements[0].ty.bits()) as usize);
    groups
        .map(|group| group[0].ir.vector(group).packed())
        .collect()
}

/// `mma` and `wmma.mma`
pub fn multiply(step: &Step) {
    let [c_type, d_type] = [Matrix::C, Matrix::D].map(|it| value_type(step.form.element_type(it)));
    let addends = unpack(&step.get_all(3), c_type).into_iter();
    let addends = addends
        .map(|c| if c.ty == Ty::F16 { c.widen(Ty::F32) } else { c })
        .collect();
    let sums = if step.form.is_quad_pair() {
        multiply_quad_pairs(step, addends)
    } else if wmma::applies(step) {
        wmma::multiply(step, addends)
    } else {
        multiply_tiles(step, addends)
    };
    let results: Vec<_> = sums
        .iter()
        .map(|sum| sum.convert("fptrunc", d_type))
        .collect();
    step.set_all(0, &pack(&results, step.form.fragment(Matrix::D).0));
}

/// All the words of row `line` in a tile of A.
fn row<'a>(step: &Step<'_, 'a>, tile: u32, line: Value<'a>) -> Vec<Value<'a>> {
    let (a, tiles) = (step.get_all(1), step.form.shape.m / 8);
    let fetch = |word: u32| from_lane(a[(tile + word / 4 * tiles) as usize], line * 4 + word % 4);
    match step.form.is_sparse() {
        true => sparse::expand_row(
            step,
            tile,
            line,
            (0..line_words(step) / 2).map(fetch).collect(),
        ),
        false => (0..line_words(step)).map(fetch).collect(),
    }
}

/// All the words of column `line` in a tile of B.
fn column<'a>(step: &Step<'_, 'a>, tile: u32, line: Value<'a>) -> Vec<Value<'a>> {
    let (b, words) = (step.get_all(2), line_words(step));
    let fetch = |word: u32| from_lane(b[((tile * words + word) / 4) as usize], line * 4 + word % 4);
    (0..words).map(fetch).collect()
}

fn line_words(step: &Step) -> u32 {
    let (register, _) = step.form.fragment(Matrix::A);
    step.form.shape.k * step.form.element_type(Matrix::A).bits() / register.bits()
}

fn add_product<'a>(step: &Step, product: Value<'a>, addend: Value<'a>) -> Value<'a> {
    match step.has(Satfinite) && !addend.ty.is_float() {
        true => product.apply("sadd.sat", &[addend]),
        false => product + addend,
    }
}

/// Each lane gathers the rows and columns of its own elements.
fn multiply_tiles<'a>(step: &Step<'_, 'a>, addends: Vec<Value<'a>>) -> Vec<Value<'a>> {
    let MatrixShape { m, n, .. } = step.form.shape;
    let (line, place) = line_and_place(step);
    let rows: Vec<_> = (0..m / 8).map(|tile| row(step, tile, line)).collect();
    let columns: Vec<_> = (0..n / 4)
        .map(|index| column(step, index / 2, place * 2 + index % 2))
        .collect();
    let element = |(index, addend): (usize, Value<'a>)| {
        let (row, tile) = (index / 2 % rows.len(), index / 2 / rows.len());
        let pairs = rows[row].iter().zip(&columns[2 * tile + index % 2]);
        let sum = |start| pairs.fold(start, |sum, (&a, &b)| accumulate(step, a, b, sum));
        match step.has(Satfinite) {
            true => add_product(step, sum(addend.like(0)), addend),
            false => sum(addend),
        }
    };
    addends.into_iter().enumerate().map(element).collect()
}

/// Adds the dot product of a register of A and a register of B.
fn accumulate<'a>(step: &Step, a: Value<'a>, b: Value<'a>, sum: Value<'a>) -> Value<'a> {
    let types = [Matrix::A, Matrix::B].map(|matrix| step.form.element_type(matrix));
    match types[0] {
        Type::B1 => sum + combine(step, a, b).count_ones(),
        ty if ty.is_integer() => dot(
            step.frame.unit.gpu,
            ty.bits(),
            [a, b],
            types.map(Type::is_signed),
            sum,
        ),
        _ => {
            let numbers = |word: Value<'a>, ty| {
                word.split(value_type(ty))
                    .into_iter()
                    .map(move |it| decode(it, ty).widen(sum.ty))
            };
            let pairs = numbers(a, types[0]).zip(numbers(b, types[1]));
            pairs.fold(sum, |sum, (a, b)| Rounding::of(step.form).fma(a, b, sum))
        }
    }
}

/// The `m8n8k4` shape on f16, in which lanes `4q..4q + 4` and the four 16 further on work together.
fn multiply_quad_pairs<'a>(step: &Step<'_, 'a>, addends: Vec<Value<'a>>) -> Vec<Value<'a>> {
    let (ir, lane) = (step.ir, lane_id(step.ir));
    let layouts: Vec<_> = step
        .form
        .modifiers
        .iter()
        .filter(|it| matches!(it, Row | Col))
        .collect();
    // Element `minor` of the fragment of the group's lane number `holder`, from 0 to 7.
    let fetch = |fragment: Value<'a>, holder: Value<'a>, minor: Value<'a>| {
        let source = from_lane(fragment, (lane & 12) | (holder & 3) | ((holder & 4) << 2));
        (source >> (minor * 16).resize(Ty::I64))
            .resize(Ty::I16)
            .cast(Ty::F16)
            .widen(Ty::F32)
    };
    let [a, b] = [1, 2].map(|slot| ir.vector(&step.get_all(slot)).packed());
    let factor = |fragment, line: Value<'a>, k: u32, holds_lines: bool| match holds_lines {
        true => fetch(fragment, line, ir.i32(k)),
        false => fetch(fragment, (line & 4) | k, line & 3),
    };
    let position = |matrix, index: u32| {
        let upper = (lane >> 2) & 4;
        match step.form.element_type(matrix) {
            Type::F16 => (upper | (lane & 3), ir.i32(index)),
            _ => (upper | (lane & 1) | (index & 2), (lane & 2) | (index & 5)),
        }
    };
    let element = |index: u32| {
        let (row, column) = position(Matrix::D, index);
        let addend = match step.form.types[0] == step.form.types[3] {
            true => addends[index as usize],
            // C is f16 and D is f32: the lane that holds this row of C has all its columns.
            false => {
                let holder = (lane & 28) | (row & 3);
                let [low, high] =
                    [0, 2].map(|skip| from_lane(addends[(index as usize & 5) | skip], holder));
                (lane & 2).equals(0).select(low, high)
            }
        };
        (0..4).fold(addend, |sum, k| {
            factor(a, row, k, *layouts[0] == Row).fma(factor(b, column, k, *layouts[1] == Col), sum)
        })
    };
    (0..8).map(element).collect()
}
