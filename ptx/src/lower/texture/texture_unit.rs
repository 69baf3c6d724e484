//! Lookups by the GPU's texture unit. The driver says in the header which ones it may have.

use std::mem::offset_of;

use super::header::{Field, Header, SCALED_SHIFT, shape};
use super::object::{Four, Object, float, four};
use super::sample::{Detail, Kind, Operands};
use crate::llvm::{AddressSpace, Ty, Value, either};

/// `in_code` is the same lookup without the unit.
pub fn look_up<'a>(
    kind: Kind,
    object: Object<'a>,
    operands: Operands<'a>,
    in_code: impl FnOnce() -> Four<'a>,
) -> Four<'a> {
    let has_offsets = operands
        .offsets
        .iter()
        .any(|it| it.as_constant() != Some(0));
    let suits = match kind.shape() {
        shape::BUFFER => kind.detail == Detail::Base,
        shape::LINE | shape::PLANE | shape::PLANES | shape::VOLUME => !kind.has_integer_coordinates,
        _ => false,
    };
    if !suits || has_offsets || kind.gathers.is_some() {
        return in_code();
    }
    let shapes = object.get(Field::UnitShapes);
    let allows = |shift: u32| (shapes & (kind.shape() << shift)).differs(0);
    let read = || match kind.shape() {
        shape::BUFFER => fetch(object, operands.coordinates[0]),
        shape => sample(object, shape, operands),
    };
    let scaled = || {
        let scale = object.get(Field::UnitScale).cast(Ty::F32);
        read().map(|part| {
            part.cast(Ty::F32)
                .fma(scale, float(object.ir, 0.5))
                .convert("fptoui", Ty::I32)
        })
    };
    either(allows(0), read, || {
        match kind.wants_integers && kind.shape() != shape::BUFFER {
            true => either(allows(SCALED_SHIFT), scaled, in_code),
            false => in_code(),
        }
    })
}

fn descriptor(object: Object<'_>, offset: usize, words: u32) -> Value<'_> {
    let place = object.handle.to_pointer(AddressSpace::Constant);
    place
        .offset(offset as i64)
        .load_invariant(Ty::I32.times(words))
}

/// An index past the end gives zeros.
fn fetch<'a>(object: Object<'a>, index: Value<'a>) -> Four<'a> {
    let (ir, buffer) = (
        object.ir,
        descriptor(object, offset_of!(Header, unit_image), 4),
    );
    let arguments = [buffer, index, ir.i32(0), ir.i32(0), ir.i32(0)];
    four(
        ir.intrinsic(
            Ty::F32.times(4),
            "amdgcn.struct.buffer.load.format.v4f32",
            &arguments,
        )
        .bits(),
    )
}

/// Such a texture has one level, whichever the instruction asks for.
fn sample<'a>(object: Object<'a>, shape: u32, operands: Operands<'a>) -> Four<'a> {
    let (ir, [x, y, z]) = (
        object.ir,
        operands.coordinates.map(|word| word.cast(Ty::F32)),
    );
    let (name, place) = match shape {
        shape::LINE => ("1d", vec![x]),
        shape::PLANE => ("2d", vec![x, y]),
        shape::VOLUME => ("3d", vec![x, y, z]),
        _ => {
            let layer = operands.layer.minimum(object.get(Field::Depth) - 1, false);
            ("2darray", vec![x, y, layer.convert("uitofp", Ty::F32)])
        }
    };
    let image = descriptor(object, offset_of!(Header, unit_image), 8);
    let sampler = descriptor(object, offset_of!(Header, unit_sampler), 4);
    let arguments = [
        &[ir.i32(15)],
        &place[..],
        &[image, sampler, ir.bool(false), ir.i32(0), ir.i32(0)],
    ];
    let name = format!("amdgcn.image.sample.lz.{name}.v4f32.f32");
    four(
        ir.intrinsic(Ty::F32.times(4), &name, &arguments.concat())
            .bits(),
    )
}
