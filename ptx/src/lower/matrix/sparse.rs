//! The A matrix of `mma.sp`, of which half is stored, with metadata that says which half.

use crate::isa::Matrix;
use crate::llvm::{Ty, Value};

use crate::lower::step::Step;
use crate::lower::warp::from_lane;

/// The dense form of row `line` in `tile`, given its stored words.
///
/// A row is a series of chunks of four units: halves for f16 and tf32, and bytes for narrower
/// types. Four bits of metadata say where a chunk's two stored units go.
pub fn expand_row<'a>(
    step: &Step<'_, 'a>,
    tile: u32,
    line: Value<'a>,
    stored: Vec<Value<'a>>,
) -> Vec<Value<'a>> {
    let unit = step.form.element_type(Matrix::A).bits().clamp(8, 16);
    let chunks = stored.len() as u32 * 16 / unit;
    let first_holder = line * 4 + step.get(5) * (chunks / 4);
    let metadata = |chunk: u32| {
        let (holder, nibble) = match unit {
            16 => (chunk / 4, 4 * tile + chunk % 4),
            _ => (2 * (chunk / 8) + tile, chunk % 8),
        };
        from_lane(step.get(4), first_holder + holder) >> (4 * nibble)
    };
    let dense = Ty::int(4 * unit);
    let units: Vec<_> = stored
        .iter()
        .flat_map(|word| word.split(Ty::int(unit)))
        .collect();
    let expand = |(chunk, pair): (u32, &[Value<'a>])| {
        let places = metadata(chunk);
        let place = |index: u32| {
            pair[index as usize].resize(dense) << (places.field(2 * index, 2, dense, false) * unit)
        };
        (place(0) | place(1)).split(Ty::I32)
    };
    (0..).zip(units.chunks(2)).flat_map(expand).collect()
}
