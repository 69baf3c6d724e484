//! A texture lookup. The commonest kinds are written in place, and the rest call a routine that
//! all lookups of one form share.

use std::array::from_fn;

use crate::isa::Geometry;
use crate::llvm::{Builder, Ty, Value, either};
use crate::lower::function::Frame;
use crate::lower::unit::Unit;

use super::address::{Axis, Face, ONE, Span, clamp_index, moved, nearest, precision};
use super::filter::{Blend, Quad, normalise_sum, quad_weights, split};
use super::header::{AddressMode, Field, Number, flag, shape};
use super::object::{Four, Object, Position, four};

const IN_ORDER: [usize; 4] = [0, 1, 2, 3];
const CUBE_FACES: u32 = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Base,
    Level,
    Gradients,
}

/// What is known about a lookup when it is compiled.
#[derive(Debug, Clone, Copy)]
pub struct Kind {
    pub geometry: Geometry,
    pub detail: Detail,
    pub has_integer_coordinates: bool,
    pub wants_integers: bool,
    /// The channel that `tld4` gathers.
    pub gathers: Option<usize>,
}

/// The operands, as words. Those that the instruction lacks are zero.
#[derive(Clone, Copy)]
pub struct Operands<'a> {
    pub layer: Value<'a>,
    pub coordinates: [Value<'a>; 3],
    pub offsets: [Value<'a>; 3],
    pub level: Value<'a>,
    pub gradients: [[Value<'a>; 3]; 2],
}

impl<'a> Operands<'a> {
    fn fresh(ir: &'a Builder) -> Self {
        let three = || from_fn(|_| ir.fresh(Ty::I32));
        Self {
            layer: ir.fresh(Ty::I32),
            coordinates: three(),
            offsets: three(),
            level: ir.fresh(Ty::I32),
            gradients: [three(), three()],
        }
    }

    fn list(&self, handle: Value<'a>) -> String {
        let [dx, dy] = self.gradients;
        let all = [
            [handle, self.layer, self.level],
            self.coordinates,
            self.offsets,
            dx,
            dy,
        ];
        let texts: Vec<_> = all.as_flattened().iter().map(Value::to_string).collect();
        texts.join(", ")
    }
}

impl Kind {
    fn is_cube(self) -> bool {
        matches!(self.geometry, Geometry::Cube | Geometry::LayeredCube)
    }

    fn is_volume(self) -> bool {
        self.geometry == Geometry::Volume
    }

    pub fn shape(self) -> u32 {
        match self.geometry {
            Geometry::Line if self.has_integer_coordinates => shape::BUFFER,
            geometry => super::shape_of(geometry),
        }
    }

    fn channels(self) -> [usize; 4] {
        self.gathers.map_or(IN_ORDER, |channel| [channel; 4])
    }

    fn symbol(self) -> String {
        let coordinates = if self.has_integer_coordinates {
            "s32"
        } else {
            "f32"
        };
        let gathers = self
            .gathers
            .map_or("", |channel| &"rgba"[channel..=channel]);
        format!(
            "tex{gathers}.{:?}.{:?}.{coordinates}",
            self.geometry, self.detail
        )
    }
}

pub fn look_up<'a>(
    frame: &Frame<'a>,
    kind: Kind,
    object: Object<'a>,
    operands: Operands<'a>,
) -> Four<'a> {
    let lookup = Lookup {
        kind,
        object,
        operands,
    };
    if kind.shape() == shape::BUFFER {
        return lookup.in_buffer(frame.unit);
    }
    if kind.is_cube() || kind.has_integer_coordinates || kind.gathers.is_some() {
        return lookup.call(frame);
    }
    let is_plain = object.has(flag::PLAIN) & object.has_shape(kind.shape());
    either(is_plain, || lookup.plain(), || lookup.call(frame))
}

struct Lookup<'a> {
    kind: Kind,
    object: Object<'a>,
    operands: Operands<'a>,
}

impl<'a> Lookup<'a> {
    fn zeros(&self) -> Four<'a> {
        [self.object.ir.i32(0); 4]
    }

    fn in_buffer(&self, unit: &Unit) -> Four<'a> {
        let (object, zero) = (self.object, self.object.ir.i32(0));
        let mut index = self.operands.coordinates[0] + self.operands.offsets[0];
        if self.kind.detail == Detail::Level {
            index = clamp_index(index, object.get(Field::Width));
        }
        let fetch = || {
            let [element] = object.load_from_memory([[index, zero, zero]]);
            let values = object.values(Some(unit), object.unpack(element), IN_ORDER);
            object.fill_absent(values, IN_ORDER)
        };
        let is_inside = object.has_shape(shape::BUFFER) & index.below(object.get(Field::Width));
        either(is_inside, fetch, || self.zeros())
    }

    fn plain(&self) -> Four<'a> {
        let (object, operands, zero) = (self.object, self.operands, self.object.ir.i32(0));
        let size = [Field::Width, Field::Height, Field::Depth].map(|field| object.get(field));
        let position = from_fn(|axis| {
            let (coordinate, offset) = (
                operands.coordinates[axis].cast(Ty::F32),
                operands.offsets[axis],
            );
            match offset.as_constant() {
                _ if axis == 2 && !self.kind.is_volume() => {
                    operands.layer.minimum(size[2] - 1, false)
                }
                Some(0) => nearest(coordinate, size[axis]),
                _ => nearest(moved(coordinate, offset), size[axis]),
            }
        });
        let [element] = object.load([position], zero);
        object.fill_absent(
            object.values(None, object.unpack(element), IN_ORDER),
            IN_ORDER,
        )
    }

    fn call(&self, frame: &Frame<'a>) -> Four<'a> {
        let (unit, result) = (frame.unit, Ty::I32.times(4));
        // Only functions that agree about denormals can be inlined.
        let symbol = format!(
            "{}.{}",
            self.kind.symbol(),
            frame.environment.flushes_denormals
        );
        if unit.is_first_use(&symbol) {
            let ir = Builder::default();
            let routine = Lookup {
                kind: self.kind,
                object: Object::new(ir.fresh(Ty::I64)),
                operands: Operands::fresh(&ir),
            };
            ir.terminate(format_args!("ret {}", ir.vector(&routine.general(unit))));
            let parameters = routine.operands.list(routine.object.handle);
            let heading = format!("internal fastcc {result} @\"{symbol}\"({parameters})");
            unit.define(&heading, frame.environment, &ir);
        }
        let arguments = self.operands.list(self.object.handle);
        let call = format_args!("call fastcc {result} @\"{symbol}\"({arguments})");
        four(frame.ir.compute(result, call))
    }

    fn general(&self, unit: &Unit) -> Four<'a> {
        let (object, operands) = (self.object, self.operands);
        let mut is_valid = object.has_shape(self.kind.shape());
        if self.kind.has_integer_coordinates {
            is_valid = is_valid
                & operands.layer.below(object.get(Field::Depth))
                & operands.level.below(object.get(Field::Levels));
            // Whatever the address mode, only a lookup with a level clamps its coordinates.
            if self.kind.detail == Detail::Base {
                let size = object.size(operands.level, false);
                for (axis, side) in size.into_iter().enumerate() {
                    is_valid = is_valid
                        & (operands.coordinates[axis] + operands.offsets[axis]).below(side);
                }
            }
        }
        let sample = || object.fill_absent(Sampler::new(self).run(unit), self.kind.channels());
        either(is_valid, sample, || self.zeros())
    }
}

/// A lookup whose layer, face and levels have been chosen.
struct Sampler<'a> {
    kind: Kind,
    object: Object<'a>,
    coordinates: [Value<'a>; 3],
    offsets: [Value<'a>; 3],
    /// Of a cube, its first face.
    layer: Value<'a>,
    face: Option<Face<'a>>,
    level: Value<'a>,
    next_level_weight: Value<'a>,
}

impl<'a> Sampler<'a> {
    fn new(
        &Lookup {
            kind,
            object,
            operands,
        }: &Lookup<'a>,
    ) -> Self {
        let (zero, depth) = (object.ir.i32(0), object.get(Field::Depth));
        let mut coordinates = operands
            .coordinates
            .map(|word| match kind.has_integer_coordinates {
                true => word.convert("sitofp", Ty::F32),
                false => word.cast(Ty::F32),
            });
        let mut gradients = operands
            .gradients
            .map(|words| words.map(|it| it.cast(Ty::F32)));
        let face = kind.is_cube().then(|| Face::of(coordinates));
        let layer = match face {
            Some(face) => {
                [coordinates[0], coordinates[1]] = face.flatten(coordinates, &mut gradients);
                let cubes = (depth / CUBE_FACES).maximum(1, false);
                operands.layer.minimum(cubes - 1, false) * CUBE_FACES
            }
            None => operands.layer.minimum(depth - 1, false),
        };
        let biased = |detail: Value<'a>| object.choose_levels(detail + object.get(Field::Bias));
        let [level, next_level_weight] = match kind.detail {
            _ if kind.has_integer_coordinates => [operands.level, zero],
            _ if kind.gathers.is_some() => [zero; 2],
            Detail::Base => object.choose_levels(zero),
            Detail::Level => biased(object.level_from_number(operands.level.cast(Ty::F32))),
            Detail::Gradients => {
                biased(object.level_from_gradients(gradients, object.size(zero, true)))
            }
        };
        Self {
            kind,
            object,
            coordinates,
            offsets: operands.offsets,
            layer,
            face,
            level,
            next_level_weight,
        }
    }

    /// Integer coordinates switch these flags off.
    fn has(&self, flags: u32) -> Value<'a> {
        self.object.has(if self.kind.has_integer_coordinates {
            0
        } else {
            flags
        })
    }

    fn is_between(&self) -> Value<'a> {
        self.has(flag::LINEAR) | self.object.ir.bool(self.kind.gathers.is_some())
    }

    fn is_seamless(&self) -> Value<'a> {
        self.has(flag::SEAMLESS) & self.is_between()
    }

    fn span(&self, axis: usize, size: Position<'a>) -> Span<'a> {
        let object = self.object;
        if axis == 2 && !self.kind.is_volume() {
            return Span::at(self.face.map_or(self.layer, |face| self.layer + face.0));
        }
        if axis == 1 && self.kind.geometry == Geometry::LayeredLine {
            // A plain line, in contrast, is the top edge of a plane, so a border bleeds into it.
            return Span::at(object.ir.i32(0));
        }
        let mut mode = object.get([Field::ModeX, Field::ModeY, Field::ModeZ][axis]);
        if self.kind.has_integer_coordinates {
            mode = object.ir.i32(AddressMode::Clamp as u32);
        }
        if self.kind.is_cube() {
            // What would be border is folded onto the next face.
            mode = mode.unless(self.is_seamless(), AddressMode::Border as u32);
        }
        let axis = Axis {
            coordinate: self.coordinates[axis],
            offset: self.offsets[axis],
            size: size[axis],
            mode,
            is_normalised: self.has(flag::NORMALISED_COORDINATES),
            precision: precision(size),
            is_between: self.is_between(),
            is_gather: self.kind.gathers.is_some(),
        };
        axis.span()
    }

    /// The codes of four texels that are in range. Without `is_between`, only the first counts.
    fn fetch(&self, positions: [Position<'a>; 4], level: Value<'a>) -> [Four<'a>; 4] {
        let (object, ir) = (self.object, self.object.ir);
        let is_compressed = object.get(Field::Compression).differs(0);
        let shift = is_compressed.select(ir.i32(2), 0);
        let places = positions.map(|[x, y, z]| [x >> shift, y >> shift, z]);
        let vectors = |texels: [Four<'a>; 4]| texels.map(|words| ir.vector(&words));
        let elements = either(
            self.is_between(),
            || vectors(object.load(places, level)),
            || vectors([object.load([places[0]], level)[0]; 4]),
        );
        let decompress = || {
            // A loop that rotates the texels keeps the decoder's code to one copy.
            let texels = positions.map(|[x, y, _]| (y & 3) * 4 + (x & 3));
            let (slots, round) = (elements.map(|it| ir.variable(it)), ir.variable(ir.i32(0)));
            ir.repeat_until(|| {
                let texel = (ir.vector(&texels.map(|it| it.resize(Ty::I8))).packed()
                    >> (round.get() * 8))
                    & 15;
                let codes = object.decompress(four(slots[0].get()), texel);
                (0..3).for_each(|tap| slots[tap].set(slots[tap + 1].get()));
                slots[3].set(ir.vector(&codes));
                round.set(round.get() + 1);
                (round.get().equals(4), ())
            });
            slots.map(|slot| slot.get())
        };
        let unpack = || vectors(elements.map(|element| object.unpack(four(element))));
        either(is_compressed, decompress, unpack).map(four)
    }

    fn quad(
        &self,
        [x, y]: [Span<'a>; 2],
        z: Value<'a>,
        size: Position<'a>,
        level: Value<'a>,
        weight: Value<'a>,
    ) -> Quad<'a> {
        let (object, ir) = (self.object, self.object.ir);
        let wanted: [Position; 4] = from_fn(|tap| [x.indices[tap % 2], y.indices[tap / 2], z]);
        let mut positions = wanted.map(|it| from_fn(|axis| clamp_index(it[axis], size[axis])));
        let mut is_border =
            wanted.map(|[x, y, z]| !(x.below(size[0]) & y.below(size[1]) & z.below(size[2])));
        let mut weights = quad_weights(weight, x.fraction, y.fraction);
        if let Some(face) = self.face {
            let is_seamless = self.is_seamless();
            let fold = || {
                wanted.map(|[x, y, _]| {
                    let [x, y, face] = face.fold([x, y], size[0]);
                    ir.vector(&[x, y, self.layer + face])
                })
            };
            let folded = either(is_seamless, fold, || positions.map(|it| ir.vector(&it)));
            positions = folded
                .map(Value::lanes)
                .map(|parts| from_fn(|axis| parts[axis]));
            is_border = is_border.map(|it| it & !is_seamless);
            let is_corner =
                wanted.map(|[x, y, _]| is_seamless & !x.below(size[0]) & !y.below(size[1]));
            weights = without_corner(weights, is_corner);
        }
        let border = [
            Field::BorderR,
            Field::BorderG,
            Field::BorderB,
            Field::BorderA,
        ]
        .map(|it| object.get(it));
        let codes = self.fetch(positions, level);
        let counts = |span: Span<'a>, side: usize| span.fraction.differs(0) | ir.bool(side == 0);
        Quad {
            codes: from_fn(|tap| {
                from_fn(|channel| codes[tap][channel].unless(is_border[tap], border[channel]))
            }),
            weights,
            counts: from_fn(|tap| counts(x, tap % 2) & counts(y, tap / 2) & weight.differs(0)),
        }
    }

    fn run(&self, unit: &Unit) -> Four<'a> {
        let (object, ir) = (self.object, self.object.ir);
        let is_blended =
            self.has(flag::LINEAR | flag::LINEAR_LEVELS) & ir.bool(self.kind.gathers.is_none());
        let blend = Blend::new(unit, object);
        // Its bits say whether this is the second slice, and whether the second level.
        let round = ir.variable(ir.i32(0));
        let last = ir.repeat_until(|| {
            let [is_next_slice, is_next_level] = [1, 2].map(|bit| (round.get() & bit).differs(0));
            let level = self.level + is_next_level.resize(Ty::I32);
            let weight =
                is_next_level.select(self.next_level_weight, ir.i32(ONE) - self.next_level_weight);
            let size = object.size(level, self.kind.is_volume());
            let [x, y, z] = from_fn(|axis| self.span(axis, size));
            let pick = |[first, second]: [Value<'a>; 2]| is_next_slice.select(second, first);
            let quad = self.quad(
                [x, y],
                pick(z.indices),
                size,
                level,
                pick(split(weight, z.fraction, false)),
            );
            ir.when(is_blended, || blend.add(&quad));
            let has_next_slice = !is_next_slice & z.fraction.differs(0);
            let has_next_level = !is_next_level & self.next_level_weight.differs(0);
            round.set(has_next_slice.select(round.get() + 1, 2));
            (!has_next_slice & !has_next_level, quad.codes)
        });
        let Some(channel) = self.kind.gathers else {
            return either(
                is_blended,
                || blend.finish(),
                || object.values(Some(unit), last[0], IN_ORDER),
            );
        };
        // Gathered texels pass through the filter, each with the whole weight.
        let codes = [2, 3, 1, 0].map(|tap| last[tap][channel]);
        either(
            object.holds(Number::Unorm) | object.holds(Number::Snorm),
            || codes.map(|code| normalise_sum(object, code * ONE)),
            || object.values(Some(unit), codes, [channel; 4]),
        )
    }
}

/// Three faces meet at a cube's corner, so the fourth texel's weight is shared among the others.
fn without_corner<'a>(weights: Four<'a>, is_corner: Four<'a>) -> Four<'a> {
    let lost = (0..4).fold(weights[0].like(0), |lost, tap| {
        lost.unless(is_corner[tap], weights[tap])
    });
    let share = (lost + 1) / 3;
    from_fn(|tap| {
        let gain = share.unless(is_corner[3 - tap], lost - share * 2);
        (weights[tap] + gain).unless(is_corner[tap], 0)
    })
}
