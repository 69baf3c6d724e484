//! Texture and surface instructions. `header` is what the driver provides, `object` reads it,
//! `format` and `block` convert texels, and `address`, `filter` and `sample` make up a lookup that
//! `texture_unit` does not take.

mod address;
mod block;
mod filter;
mod format;
pub mod header;
mod object;
mod query;
mod sample;
mod surface;
mod texture_unit;

use std::array::from_fn;

use crate::ir::OperandKind;
use crate::isa::{Geometry, Opcode, Type};
use crate::llvm::{Ty, Value};

use super::step::Step;
use header::shape;
use object::Object;
use sample::{Detail, Kind, Operands};

pub(super) fn lower(step: &Step) {
    match step.form.opcode {
        Opcode::Tex | Opcode::Tld4 => fetch(step),
        Opcode::Txq | Opcode::Suq => query::lower(step),
        _ => surface::lower(step),
    }
}

fn shape_of(geometry: Geometry) -> u32 {
    match geometry {
        Geometry::Line => shape::LINE,
        Geometry::LayeredLine => shape::LINES,
        Geometry::Plane => shape::PLANE,
        Geometry::LayeredPlane => shape::PLANES,
        Geometry::Volume => shape::VOLUME,
        Geometry::Cube | Geometry::LayeredCube => shape::CUBE,
        // Only graphics interop makes such textures.
        Geometry::Multisample | Geometry::LayeredMultisample => 0,
    }
}

/// An operand such as `[handle, {layer, x, y}]`.
struct Image<'a> {
    object: Object<'a>,
    geometry: Geometry,
    axes: usize,
    /// This and the coordinates are words, and zero where the geometry has none.
    layer: Value<'a>,
    coordinates: [Value<'a>; 3],
}

impl<'a> Image<'a> {
    fn new(step: &Step<'_, 'a>, slot: usize) -> Self {
        use Geometry::*;
        let ([handle, .., place], Some(geometry)) = (step.items(slot), step.form.geometry()) else {
            unreachable!("validation admits only an image here");
        };
        let parts = match place.kind {
            OperandKind::Vector(parts) => &step.frame.body[parts],
            _ => std::slice::from_ref(place),
        };
        let is_layered = matches!(
            geometry,
            LayeredLine | LayeredPlane | LayeredCube | LayeredMultisample
        );
        let (first, end) = (usize::from(is_layered), geometry.coordinates());
        let ty = step
            .form
            .types
            .get(1)
            .filter(|_| matches!(step.form.opcode, Opcode::Tex | Opcode::Tld4));
        let read = |part, ty| step.frame.operand(part, ty).bits();
        let words: Vec<_> = parts[first..end]
            .iter()
            .map(|part| read(part, *ty.unwrap_or(&Type::S32)))
            .collect();
        Self {
            object: Object::new(step.frame.operand(handle, Type::U64)),
            geometry,
            axes: words.len().min(3),
            layer: if is_layered {
                read(&parts[0], Type::U32)
            } else {
                step.ir.i32(0)
            },
            coordinates: padded(step, &words),
        }
    }
}

fn padded<'a>(step: &Step<'_, 'a>, values: &[Value<'a>]) -> [Value<'a>; 3] {
    from_fn(|axis| {
        values
            .get(axis)
            .map_or(step.ir.i32(0), |value| value.bits())
    })
}

/// A value to compare depths with is ignored, as it is on every texture that CUDA can make.
fn fetch(step: &Step) {
    let (form, ir, image) = (step.form, step.ir, Image::new(step, 1));
    let kind = Kind {
        geometry: image.geometry,
        detail: match (form.has_word("level"), form.has_word("grad")) {
            (true, _) => Detail::Level,
            (_, true) => Detail::Gradients,
            _ => Detail::Base,
        },
        // With gradients, NVIDIA takes the bits of any coordinates for floats.
        has_integer_coordinates: form.types[1] == Type::S32 && !form.has_word("grad"),
        wants_integers: matches!(form.ty(), Type::U32 | Type::S32),
        gathers: ["r", "g", "b", "a"].iter().position(|it| form.has_word(it)),
    };
    let vector = |slot| {
        let values = step.get_all(slot);
        padded(step, &values[..values.len().min(image.axes)])
    };
    let absent = [ir.i32(0); 3];
    let offsets_slot = match kind.detail {
        Detail::Base => 2,
        Detail::Level => 3,
        Detail::Gradients => 4,
    };
    // Only four bits of an offset count.
    let offsets = vector(offsets_slot).map(|offset| match offset.as_constant() {
        Some(0) => offset,
        _ => offset.field(0, 4, Ty::I32, true),
    });
    let operands = Operands {
        layer: image.layer,
        coordinates: image.coordinates,
        offsets,
        level: if kind.detail == Detail::Level {
            step.get(2).bits()
        } else {
            ir.i32(0)
        },
        gradients: if kind.detail == Detail::Gradients {
            [2, 3].map(vector)
        } else {
            [absent; 2]
        },
    };
    let texel = match shape_of(image.geometry) {
        0 => [ir.i32(0); 4],
        _ => texture_unit::look_up(kind, image.object, operands, || {
            sample::look_up(step.frame, kind, image.object, operands)
        }),
    };
    let halves = || {
        texel.map(|bits| {
            let value = bits.cast(Ty::F32);
            value
                .convert("fptrunc", Ty::F16)
                .bits()
                .unless(value.is_nan(), 0x7fff)
        })
    };
    let results = match form.ty() {
        Type::F16 => halves().into(),
        Type::F16x2 => halves().chunks(2).map(|pair| ir.vector(pair)).collect(),
        _ => texel.to_vec(),
    };
    // Without sparse arrays, every texel is resident.
    step.set_pair(results[0], ir.bool(true));
    step.set_all(0, &results);
}
