//! `cvt`, and the floating-point formats that LLVM has no arithmetic for.

use crate::isa::Modifier::{self, Ftz, Pack, Relu, Sat, Satfinite};
use crate::isa::Type;
use crate::llvm::{Class, Ty, Value};

use super::float::{flush, flush_result, rectify, saturate};
use super::rounding::Rounding;
use super::step::{Step, value_type};

pub fn lower(step: &Step) {
    if step.has(Pack) {
        return pack(step);
    }
    let (to, from) = (step.form.types[0].element(), step.form.types[1].element());
    // Of two sources, the first goes to the upper half.
    let lanes = step.sources().into_iter().rev().flat_map(Value::lanes);
    let results = lanes.map(|value| match (to.is_float(), from.is_float()) {
        (false, false) => integer_to_integer(step, value, to, from),
        (false, true) => float_to_integer(step, read_float(step, value, from), to),
        (true, false) => integer_to_float(step, value, to, from),
        (true, true) => float_to_float(step, read_float(step, value, from), to),
    });
    step.set(0, step.ir.vector(&results.collect::<Vec<_>>()));
}

fn pack(step: &Step) {
    let (bits, is_signed) = (step.form.ty().bits(), step.is_signed());
    let part = |slot| step.get(slot).clamp_to(bits, is_signed) & ((1_u32 << bits) - 1);
    let pair = (part(1) << bits) | part(2);
    step.set(
        0,
        step.optional(3)
            .map_or(pair, |rest| (rest << (2 * bits)) | pair),
    );
}

fn integer_to_integer<'a>(step: &Step, mut value: Value<'a>, to: Type, from: Type) -> Value<'a> {
    if step.has(Sat) {
        let magnitude_bits = |ty: Type| ty.bits() - u32::from(ty.is_signed());
        if from.is_signed() && !to.is_signed() {
            value = value.maximum(0, true);
        } else if from.is_signed() && to.bits() < from.bits() {
            value = value.maximum(-1_i64 << magnitude_bits(to), true);
        }
        if magnitude_bits(to) < magnitude_bits(from) {
            value = value.minimum((1_u64 << magnitude_bits(to)) - 1, from.is_signed());
        }
    }
    value.extend(value_type(to), from.is_signed())
}

/// A source as an LLVM float, after `.ftz` and any rounding to a whole number.
fn read_float<'a>(step: &Step, value: Value<'a>, from: Type) -> Value<'a> {
    // NVIDIA's GPUs do not flush on the way to f16, whatever the ISA says.
    let flushes =
        step.has(Ftz) && matches!(from, Type::F32 | Type::Bf16) && step.form.ty() != Type::F16;
    let value = decode(value, from);
    let value = if flushes { flush(value) } else { value };
    match step
        .form
        .find(&[Modifier::Rni, Modifier::Rzi, Modifier::Rmi, Modifier::Rpi])
    {
        Some(Modifier::Rni) => value.apply("roundeven", &[]),
        Some(Modifier::Rmi) => value.apply("floor", &[]),
        Some(Modifier::Rpi) => value.apply("ceil", &[]),
        Some(_) if step.form.ty().is_float() => value.apply("trunc", &[]),
        _ => value,
    }
}

fn float_to_integer<'a>(step: &Step, value: Value<'a>, to: Type) -> Value<'a> {
    let from_double = value.ty == Ty::F64;
    let value = if from_double {
        value
    } else {
        value.widen(Ty::F32)
    };
    let (ty, sign) = (value_type(to), if step.is_signed() { 's' } else { 'u' });
    let result = if to.bits() == 32 {
        // The hardware's conversion saturates as PTX's does. LLVM would call that undefined and
        // fold it, so the value comes through a copy that it cannot see into.
        value
            .apply("amdgcn.softwqm", &[])
            .convert(&format!("fpto{sign}i"), ty)
            .frozen()
    } else {
        let name = format!("fpto{sign}i.sat.{}.{}", ty.suffix(), value.ty.suffix());
        value.ir.intrinsic(ty, &name, &[value])
    };
    match from_double || to.bits() == 64 {
        true => result.unless(value.is_nan(), 1_u64 << (to.bits() - 1)),
        false => result,
    }
}

fn integer_to_float<'a>(step: &Step, value: Value<'a>, to: Type, from: Type) -> Value<'a> {
    let (ty, rounding) = match to {
        Type::F32 | Type::F64 => (value_type(to), Rounding::of(step.form)),
        _ => (Ty::F32, Rounding::Odd),
    };
    let precision = ty.fraction_bits() + 1;
    if rounding == Rounding::Nearest || from.bits() <= precision {
        let operation = if from.is_signed() { "sitofp" } else { "uitofp" };
        return float_to_float(step, value.convert(operation, ty), to);
    }
    let (magnitude, is_negative) = match from.is_signed() {
        true => (value.abs(), value.sign_bit()),
        false => (value, value.ir.bool(false)),
    };
    let spare = from.bits() - precision;
    let lost_mask =
        value.like((1_u64 << spare) - 1) >> magnitude.leading_zeros().minimum(spare, false);
    let is_inexact = (magnitude & lost_mask).differs(0);
    let truncated = (magnitude & !lost_mask).convert("uitofp", ty).bits();
    let rounded = match rounding {
        Rounding::Odd => truncated | is_inexact.resize(truncated.ty),
        _ => truncated + (is_inexact & rounding.grows(is_negative)).resize(truncated.ty),
    };
    let rounded = rounded.cast(ty);
    float_to_float(step, is_negative.select(-rounded, rounded), to)
}

fn float_to_float<'a>(step: &Step, mut value: Value<'a>, to: Type) -> Value<'a> {
    let rounding = Rounding::of(step.form);
    if step.has(Relu) {
        value = rectify(value);
    }
    if step.has(Satfinite) {
        value = limit_magnitude(value.widen(Ty::F32), largest_finite(to));
    }
    let single = || match value.ty {
        Ty::F64 => Rounding::Odd.narrow(value, Ty::F32),
        _ => value.widen(Ty::F32),
    };
    let saturated = |value| {
        if step.has(Sat) {
            saturate(value)
        } else {
            value
        }
    };
    match to {
        Type::E4m3 => to_fp8(single(), 3),
        Type::E5m2 => to_fp8(single(), 2),
        Type::Bf16 => to_bf16(saturated(single()), rounding),
        Type::Tf32 => to_tf32(step, value),
        Type::F16 if value.ty != Ty::F16 => saturated(rounding.narrow(single(), Ty::F16)),
        Type::F32 if value.ty == Ty::F64 => {
            let narrow = rounding.narrow(value, Ty::F32);
            saturated(match step.has(Ftz) {
                true => flush_result(narrow, rounding.narrow(value * 2.0, Ty::F32)),
                false => narrow,
            })
        }
        _ => saturated(value.widen(value_type(to))),
    }
}

fn largest_finite(ty: Type) -> f64 {
    match ty {
        Type::E4m3 => 448.0,
        Type::E5m2 => 57344.0,
        Type::F16 => 65504.0,
        Type::Bf16 => f32::from_bits(0x7f7f_0000).into(),
        _ => f32::from_bits(0x7f7f_e000).into(),
    }
}

/// NaN stays.
fn limit_magnitude(value: Value, limit: f64) -> Value {
    value.unless(
        value.abs().compare("ogt", limit),
        value.like(limit).with_sign_of(value),
    )
}

/// The exact value of any floating-point format, as an LLVM float.
pub fn decode(value: Value, ty: Type) -> Value {
    match ty {
        Type::Bf16 => from_bf16(value),
        Type::Tf32 => (value & !0x1fff).cast(Ty::F32),
        Type::E5m2 => (value.resize(Ty::I16) << 8).cast(Ty::F16),
        Type::E4m3 => {
            let half = ((value.extend(Ty::I16, true) << 7) & !0x4000).cast(Ty::F16);
            (half * 256.0).unless((value & 0x7f).equals(0x7f), 0x7fff)
        }
        _ => value,
    }
}

pub fn from_bf16(bits: Value) -> Value {
    (bits.resize(Ty::I32) << 16).cast(Ty::F32.times(bits.ty.lanes))
}

/// An f32's bits without the lowest `dropped`, rounded.
fn round_bits(value: Value, dropped: u32, rounding: Rounding) -> Value {
    let (bits, all) = (value.bits(), (1_u32 << dropped) - 1);
    let increment = match rounding {
        Rounding::Nearest => ((bits >> dropped) & 1) + all / 2,
        _ => rounding.grows(value.sign_bit()).select(bits.like(all), 0),
    };
    (bits + increment) >> dropped
}

pub fn to_bf16(value: Value, rounding: Rounding) -> Value {
    round_bits(value, 16, rounding)
        .resize(Ty::I16)
        .unless(value.is_nan(), 0x7fff)
}

fn to_tf32<'a>(step: &Step, value: Value<'a>) -> Value<'a> {
    let rounded = match step.has(Modifier::Rna) {
        true => (value.bits() + 0x1000) & !0x1fff,
        false => round_bits(value, 13, Rounding::of(step.form)) << 13,
    };
    value.is(Class::Finite).select(rounded, value.bits())
}

/// `value` is NaN or within the format's range.
fn to_fp8(value: Value, fraction_bits: u32) -> Value {
    let bias = (1 << (6 - fraction_bits)) - 1;
    let (magnitude, least_normal) = (value.abs(), 2_f64.powi(1 - bias));
    let rebias = (127 - bias) << fraction_bits;
    let normal = round_bits(magnitude, 23 - fraction_bits, Rounding::Nearest) - rebias;
    let steps = magnitude * (f64::from(1 << fraction_bits) / least_normal);
    let denormal = steps.apply("roundeven", &[]).convert("fptoui", Ty::I32);
    let code = magnitude
        .compare("olt", least_normal)
        .select(denormal, normal);
    (code | ((value.bits() >> 24) & 0x80))
        .resize(Ty::I8)
        .unless(value.is_nan(), 0x7f)
}
