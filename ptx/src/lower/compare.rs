//! Comparison and selection.

use crate::isa::Modifier::{self, *};
use crate::isa::{Form, Type};
use crate::llvm::{Ty, Value};

use super::step::{Step, value_type};

/// Each comparison as LLVM's predicate for floats, signed integers and unsigned integers.
const PREDICATES: [(Modifier, [&str; 3]); 18] = [
    (Eq, ["oeq", "eq", "eq"]),
    (Ne, ["one", "ne", "ne"]),
    (Lt, ["olt", "slt", "ult"]),
    (Le, ["ole", "sle", "ule"]),
    (Gt, ["ogt", "sgt", "ugt"]),
    (Ge, ["oge", "sge", "uge"]),
    (Lo, ["ult"; 3]),
    (Ls, ["ule"; 3]),
    (Hi, ["ugt"; 3]),
    (Hs, ["uge"; 3]),
    (Equ, ["ueq"; 3]),
    (Neu, ["une"; 3]),
    (Ltu, ["ult"; 3]),
    (Leu, ["ule"; 3]),
    (Gtu, ["ugt"; 3]),
    (Geu, ["uge"; 3]),
    (Num, ["ord"; 3]),
    (Nan, ["uno"; 3]),
];

/// LLVM's name for an instruction's comparison, on values of type `ty`.
pub fn predicate(form: &Form, ty: Type) -> &'static str {
    let column = if ty.is_float() {
        0
    } else {
        2 - usize::from(ty.is_signed())
    };
    let row = PREDICATES.iter().find(|(modifier, _)| form.has(*modifier));
    row.unwrap_or(&PREDICATES[0]).1[column]
}

/// Applies an instruction's `.and`, `.or` or `.xor`.
pub fn combine<'a>(step: &Step, a: Value<'a>, b: Value<'a>) -> Value<'a> {
    match step.form.find(&[And, Or]) {
        Some(And) => a & b,
        Some(_) => a | b,
        None => a ^ b,
    }
}

/// One result for each lane of the operands.
fn compare<'a>(step: &Step<'_, 'a>) -> Vec<Value<'a>> {
    let ty = step.form.slots[1].ty;
    let [a, b] = [1, 2].map(|slot| {
        if ty.is_float() {
            step.number(slot)
        } else {
            step.get(slot)
        }
    });
    a.compare(predicate(step.form, ty), b).lanes()
}

fn finish<'a>(step: &Step<'_, 'a>, holds: Value<'a>) -> Value<'a> {
    step.optional(3)
        .map_or(holds, |other| combine(step, holds, other))
}

pub fn set_predicate(step: &Step) {
    let lanes = compare(step);
    let second = lanes.get(1).copied().unwrap_or_else(|| !lanes[0]);
    step.set_pair(finish(step, lanes[0]), finish(step, second));
}

pub fn set(step: &Step) {
    let (ty, lanes) = (step.form.ty(), compare(step));
    let zero = step.ir.constant(Ty::int(ty.bits() / lanes.len() as u32), 0);
    let truth = match ty.element() {
        Type::Bf16 => zero.like(0x3f80),
        float if float.is_float() => zero.cast(value_type(float)).like(1.0).bits(),
        _ => zero.like(-1),
    };
    let results: Vec<_> = lanes
        .iter()
        .map(|&holds| finish(step, holds).select(truth, zero))
        .collect();
    step.set(0, step.ir.vector(&results));
}

/// `slct`
pub fn select_by_sign(step: &Step) {
    let holds = match step.form.types[1] {
        Type::F32 => step.number(3).compare("oge", 0.0),
        _ => !step.get(3).sign_bit(),
    };
    step.set(0, holds.select(step.get(1), step.get(2)));
}
