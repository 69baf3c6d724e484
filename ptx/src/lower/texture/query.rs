//! `txq` and `suq`.

use crate::ir::{Base, OperandKind};
use crate::llvm::{Ty, Value};
use crate::lower::step::Step;

use super::header::{Field, Number, flag, shape};
use super::object::Object;

pub fn lower<'a>(step: &Step<'_, 'a>) {
    let ir = step.ir;
    let object = Object::new(match step.kind(1) {
        Some(OperandKind::Address(Base::Register(register), _)) => {
            step.frame.read(register).packed().resize(Ty::I64)
        }
        Some(OperandKind::Address(Base::Variable(id), _)) => step.frame.pointer(id).load(Ty::I64),
        _ => ir.i64(0),
    });
    let level = step.optional(2).unwrap_or(ir.i32(0));
    let size = |field, shrinks: Value<'a>| {
        let first = object.get(field);
        let shrunk = (first >> (level & 31)).maximum(first.minimum(1, false), false);
        let exists = level.below(object.get(Field::Levels));
        exists.select(shrinks.select(shrunk, first), 0)
    };
    let is_volume = object.has_shape(shape::VOLUME);
    let is_set = |flags| object.has(flags).resize(Ty::I32);
    let answer = match step
        .form
        .spelling
        .split('.')
        .rev()
        .nth(1)
        .unwrap_or_default()
    {
        "width" => size(Field::Width, ir.bool(true)),
        "height" => size(Field::ReportedHeight, !object.has_shape(shape::LINES)),
        "depth" => size(Field::ReportedDepth, is_volume),
        // NVIDIA's driver loads no kernel that asks the rest, so they follow the ISA's text.
        "array_size" => {
            let layers = object.get(Field::ReportedDepth).unless(is_volume, 0);
            layers.unless(
                object.has_shape(shape::LINES),
                object.get(Field::ReportedHeight),
            )
        }
        "num_mipmap_levels" => object.get(Field::Levels),
        "normalized_coords" => is_set(flag::NORMALISED_COORDINATES),
        "filter_mode" => is_set(flag::LINEAR),
        "addr_mode_0" => object.get(Field::ModeX),
        "addr_mode_1" => object.get(Field::ModeY),
        "addr_mode_2" => object.get(Field::ModeZ),
        "channel_data_type" => channel_data_type(object),
        "channel_order" => channel_order(object),
        // One sample, no override of the coordinates, and not in linear memory.
        _ => ir.i32(0),
    };
    step.set(0, answer);
}

/// As OpenCL numbers it.
fn channel_data_type(object: Object) -> Value {
    let doublings = object.get(Field::ChannelBits) / 16;
    let of_8_bits = [
        (Number::Snorm, 0x10d0),
        (Number::Signed, 0x10d7),
        (Number::Unsigned, 0x10da),
        (Number::Float, 0x10dc),
    ];
    let first = of_8_bits
        .into_iter()
        .fold(doublings.like(0x10d2), |code, (number, own)| {
            code.unless(object.holds(number), own)
        });
    (first + doublings).unless(object.has_channel_bits(10), 0x10e0)
}

/// As OpenCL numbers R, RG and RGBA.
fn channel_order(object: Object) -> Value {
    let channels = object.get(Field::Channels);
    channels
        .like(0x10b5)
        .unless(channels.equals(1), 0x10b0)
        .unless(channels.equals(2), 0x10b2)
}
