//! Video instructions: arithmetic on bytes and halves, in integers wide enough never to overflow.
//!
//! NVIDIA's compiler builds the scalar ones from other instructions, and departs from the ISA in
//! places. We follow what its GPUs compute.

use crate::isa::Modifier::{self, Sat};
use crate::isa::Opcode::*;
use crate::isa::Type;
use crate::llvm::{Ty, Value};

use super::step::Step;
use super::{bits, compare};

/// Whether the destination and the two sources are signed. A comparison's result is not.
fn signs(step: &Step) -> [bool; 3] {
    match step.form.types[..] {
        [d, a, b] => [d, a, b].map(Type::is_signed),
        _ => [
            false,
            step.form.types[0].is_signed(),
            step.form.types[1].is_signed(),
        ],
    }
}

/// The first bit and the width of what a scalar instruction's operand selects.
fn selection(step: &Step, slot: usize) -> (u32, u32) {
    let selector = step.selector(slot);
    let width = u32::from(selector.width);
    selector
        .parts()
        .first()
        .map_or((0, 32), |&part| (u32::from(part) * width, width))
}

fn selected<'a>(step: &Step<'_, 'a>, slot: usize, ty: Ty) -> Value<'a> {
    let (start, width) = selection(step, slot);
    step.get(slot).field(start, width, ty, signs(step)[slot])
}

fn operate<'a>(step: &Step, a: Value<'a>, b: Value<'a>) -> Value<'a> {
    match step.form.opcode {
        Vadd | Vadd2 | Vadd4 => a + b,
        Vsub | Vsub2 | Vsub4 => a - b,
        Vabsdiff | Vabsdiff2 | Vabsdiff4 => (a - b).abs(),
        Vmin | Vmin2 | Vmin4 => a.minimum(b, true),
        Vmax | Vmax2 | Vmax4 => a.maximum(b, true),
        Vavrg2 | Vavrg4 => {
            let sum = a + b;
            (sum + (!sum.sign_bit()).resize(sum.ty)).shift_right(1, true)
        }
        Vshl => a << bits::limit(step, b),
        Vshr => a.shift_right(bits::limit(step, b), true),
        _ => a
            .compare(compare::predicate(step.form, Type::S32), b)
            .resize(a.ty),
    }
}

fn merge<'a>(word: Value<'a>, part: Value<'a>, start: u32, width: u32) -> Value<'a> {
    let mask = (u32::MAX >> (32 - width)) << start;
    (word & !mask) | ((part.resize(Ty::I32) << start) & mask)
}

pub fn scalar(step: &Step) {
    use Modifier::{Add, Max, Min};
    let (opcode, is_signed) = (step.form.opcode, signs(step)[0]);
    let (start, width) = selection(step, 0);
    let mut result = operate(step, selected(step, 1, Ty::I64), selected(step, 2, Ty::I64));
    if step.has(Sat) {
        result = match (width, is_signed, opcode) {
            // A shift's result has 34 bits, and is limited to a word even if only a part is kept.
            (_, _, Vshl | Vshr) => result.field(0, 34, Ty::I64, true).clamp_to(32, is_signed),
            // A part has no lower limit: negative numbers count as large.
            (..32, ..) => result.minimum((1_u32 << (width - u32::from(is_signed))) - 1, false),
            (_, false, Vadd | Vsub | Vabsdiff) => result.maximum(0, true),
            _ => result.clamp_to(32, is_signed),
        };
    }
    if let Some(c) = step.optional(3) {
        let is_signed = step.is_signed();
        let wide = c.extend(Ty::I64, is_signed);
        let is_cut =
            matches!(opcode, Vadd | Vsub) || (matches!(opcode, Vshl | Vshr) && step.has(Sat));
        if is_cut {
            result = result.field(0, 32, Ty::I64, true);
        }
        result = match step.form.find(&[Add, Min, Max]) {
            Some(Add) => result + wide,
            Some(Min) => result.minimum(wide, is_signed),
            Some(_) => result.maximum(wide, is_signed),
            // `.h1` takes the upper half of the result, not the lower.
            None if width == 16 => merge(c, result >> start, start, width),
            None => merge(c, result, start, width),
        };
    }
    step.set(0, result.resize(Ty::I32));
}

pub fn multiply_add(step: &Step) {
    let [negates_a, negates_b, negates_c] = [1, 2, 3].map(|slot| step.selector(slot).is_negated);
    let negates_product = negates_a != negates_b;
    let [_, a_is_signed, b_is_signed] = signs(step);
    let is_signed = a_is_signed || b_is_signed || negates_product || negates_c;

    // Whole words are signed, whatever their type.
    let [a, b, c] = [
        selected(step, 1, Ty::I32),
        selected(step, 2, Ty::I32),
        step.get(3),
    ]
    .map(|word| word.extend(Ty::I64, true));
    let sum = match (negates_product, negates_c) {
        (true, _) => c - a * b,
        (_, true) => a * b - c,
        _ => a * b + c + u32::from(step.has(Modifier::Po)),
    };
    let scaled = match step.form.find(&[Modifier::Shr7, Modifier::Shr15]) {
        Some(Modifier::Shr7) => sum.shift_right(7, is_signed),
        Some(_) => sum.shift_right(15, is_signed),
        None => sum,
    };
    let result = if step.has(Sat) {
        scaled.clamp_to(32, is_signed)
    } else {
        scaled
    };
    step.set(0, result.resize(Ty::I32));
}

pub fn simd(step: &Step) {
    let (lanes, signs) = (step.form.video_lanes(), signs(step));
    let width = 32 / lanes;
    let words = [step.get(1), step.get(2)];
    // A selector numbers the parts of both sources, the first one's first.
    let source = |slot: usize, lane: u32| {
        let chosen = step
            .selector(slot)
            .parts()
            .get(lane as usize)
            .map(|&part| part.into());
        let part = chosen.unwrap_or((slot as u32 - 1) * lanes + lane);
        words[(part / lanes) as usize].field(part % lanes * width, width, Ty::I32, signs[slot])
    };
    let mask = step.selector(0);
    let is_written = |lane: &u32| mask.count == 0 || mask.parts().contains(&(*lane as u8));
    let result = (0..lanes)
        .filter(is_written)
        .fold(step.get(3), |word, lane| {
            let part = operate(step, source(1, lane), source(2, lane));
            match (step.has(Modifier::Add), step.has(Sat)) {
                (true, _) => word + part,
                (_, true) => merge(word, part.clamp_to(width, signs[0]), lane * width, width),
                _ => merge(word, part, lane * width, width),
            }
        });
    step.set(0, result);
}
