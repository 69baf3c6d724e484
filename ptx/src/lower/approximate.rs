//! Approximate functions. AMD's own instructions flush denormals, as `.ftz` asks.

use std::f64::consts::{LOG2_E, TAU};

use crate::isa::Modifier::{Ftz, Full};
use crate::isa::Opcode;
use crate::llvm::{Ty, Value, WITHIN_1_ULP, WITHIN_2_ULP};

use super::convert::from_bf16;
use super::step::Step;

/// Multiplying by this makes any f32 denormal normal. It is a square.
const DENORMAL_SCALE: f64 = 16_777_216.0;

pub fn lower(step: &Step) {
    let value = step.get(1);
    match value.ty.width() {
        _ if step.form.opcode == Opcode::Div => step.set_number(divide(step)),
        64 => step.set_number(double(step, step.number(1))),
        32 => step.set(0, single(step, value)),
        _ if value.ty.is_float() => {
            let result = value.widen(Ty::F32).map_lanes(|lane| single(step, lane));
            step.set(0, result.convert("fptrunc", Ty::F16));
        }
        _ => step.set_number(from_bf16(value).map_lanes(|lane| single(step, lane))),
    }
}

fn single<'a>(step: &Step, x: Value<'a>) -> Value<'a> {
    let hardware = |name, x: Value<'a>| x.apply(&format!("amdgcn.{name}"), &[]);
    match (step.form.opcode, step.has(Ftz)) {
        (Opcode::Rcp, true) => hardware("rcp", x),
        (Opcode::Rcp, false) => x.like(1.0).divide_within(x, WITHIN_1_ULP),
        (Opcode::Sqrt, true) => hardware("sqrt", x),
        (Opcode::Sqrt, false) => x.sqrt_within(WITHIN_1_ULP),
        (Opcode::Rsqrt, true) => hardware("rsq", x),
        (Opcode::Rsqrt, false) => {
            let scale = |factor: f64| is_tiny(x).select(x.like(factor), 1.0);
            hardware("rsq", x * scale(DENORMAL_SCALE)) * scale(DENORMAL_SCALE.sqrt())
        }
        (Opcode::Lg2, true) => hardware("log", x),
        (Opcode::Lg2, false) => x.apply("log2", &[]),
        (Opcode::Ex2, true) => hardware("exp2", x),
        (Opcode::Ex2, false) => x.apply("exp2", &[]),
        // The hardware takes turns, not radians.
        (Opcode::Sin, _) => hardware("sin", x * TAU.recip()),
        (Opcode::Cos, _) => hardware("cos", x * TAU.recip()),
        _ => {
            let power = hardware("exp2", x.abs() * (2.0 * LOG2_E));
            let tanh = hardware("rcp", power + 1.0).fma(-2.0, 1.0).with_sign_of(x);
            // Near zero that subtraction loses more than tanh differs from x.
            x.abs().compare("olt", 1.0 / 128.0).select(x, tanh)
        }
    }
}

fn is_tiny(x: Value) -> Value {
    x.abs().compare("olt", f64::from(f32::MIN_POSITIVE))
}

fn double<'a>(step: &Step, x: Value<'a>) -> Value<'a> {
    match (step.form.opcode, step.has(Ftz)) {
        (Opcode::Rcp, _) => x.apply("amdgcn.rcp", &[]),
        (_, true) => x.apply("amdgcn.rsq", &[]),
        // CUDA's `rsqrt` is this instruction alone, and promises nearly every bit.
        (_, false) => x.like(1.0) / x.apply("sqrt", &[]),
    }
}

fn divide<'a>(step: &Step<'_, 'a>) -> Value<'a> {
    let (a, b) = (step.number(1), step.number(2));
    if step.has(Full) {
        return a.divide_within(b, WITHIN_2_ULP);
    }
    let scale = match step.has(Ftz) {
        true => b.like(1.0),
        false => is_tiny(b).select(b.like(DENORMAL_SCALE), 1.0),
    };
    (a * scale) * (b * scale).apply("amdgcn.rcp", &[])
}
