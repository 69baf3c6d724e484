//! Copies to and from format 80 arrays that are kept as four 16-bit channels.

use super::route::in_pieces;
use super::{Extent, Linear, Route, Side, Window};
use crate::core::format::PACKED_BYTES;
use crate::core::memory::Residence;
use crate::error::Result;

type Texel = [u16; 4];

/// Repeating a channel's bits scales it to 16 to within one step, and loses none.
fn unpack(word: u32) -> Texel {
    let colour = |shift: u32| {
        let code = (word >> shift) as u16 & 0x3ff;
        code << 6 | code >> 4
    };
    [
        colour(0),
        colour(10),
        colour(20),
        (word >> 30) as u16 * 0x5555,
    ]
}

fn pack(texel: Texel) -> u32 {
    let [r, g, b, a] = texel.map(u32::from);
    r >> 6 | (g >> 6) << 10 | (b >> 6) << 20 | (a >> 14) << 30
}

fn converted(side: &Side) -> Option<&Window> {
    match side {
        Side::Array(window) if window.converted => Some(window),
        _ => None,
    }
}

pub fn is_involved(dst: &Side, src: &Side) -> bool {
    converted(dst).or(converted(src)).is_some()
}

pub fn needs_conversion(dst: &Side, src: &Side, extent: Extent) -> bool {
    is_involved(dst, src) && alike(dst, src, extent).is_none()
}

/// Whole elements can go from one such array to another as they are stored.
fn alike<'a>(dst: &'a Side, src: &'a Side, extent: Extent) -> Option<(&'a Window, &'a Window)> {
    let both = converted(dst).zip(converted(src));
    both.filter(|(to, from)| to.has_whole_elements(extent) && from.has_whole_elements(extent))
}

/// The same whole elements, measured in stored bytes.
fn as_stored(window: &Window, extent: Extent) -> (Side, Extent) {
    const SCALE: usize = size_of::<Texel>() / PACKED_BYTES;
    let mut window = window.clone();
    window.origin[0] *= SCALE;
    window.converted = false;
    (
        Side::Array(window),
        Extent {
            width: extent.width * SCALE,
            ..extent
        },
    )
}

pub fn copy(route: Route, dst: &Side, src: &Side, extent: Extent) -> Result {
    if let Some((to, from)) = alike(dst, src, extent) {
        let ((to, stored), (from, _)) = (as_stored(to, extent), as_stored(from, extent));
        return route.copy(&to, &from, stored);
    }
    in_pieces(extent, |origin, piece| {
        convert(route, &dst.at(origin), &src.at(origin), piece)
    })
}

fn convert(route: Route, dst: &Side, src: &Side, extent: Extent) -> Result {
    if let Some(window) = converted(dst) {
        let (whole, size, inside) = window.widened(extent);
        let mut words = if size == extent {
            vec![0; size.bytes() / PACKED_BYTES]
        } else {
            read(route, &whole, size)?
        };
        with_side(&mut words, size, |words| {
            route.copy(&words.at(inside), src, extent)
        })?;
        let mut texels: Vec<_> = words.into_iter().map(unpack).collect();
        let (array, stored) = as_stored(&whole, size);
        with_side(&mut texels, stored, |texels| {
            route.copy(&array, texels, stored)
        })
    } else if let Some(window) = converted(src) {
        let (whole, size, inside) = window.widened(extent);
        let mut words = read(route, &whole, size)?;
        with_side(&mut words, size, |words| {
            route.copy(dst, &words.at(inside), extent)
        })
    } else {
        route.copy(dst, src, extent)
    }
}

fn read(route: Route, window: &Window, extent: Extent) -> Result<Vec<u32>> {
    let mut texels = vec![Texel::default(); extent.bytes() / PACKED_BYTES];
    let (array, stored) = as_stored(window, extent);
    with_side(&mut texels, stored, |texels| {
        route.copy(texels, &array, stored)
    })?;
    Ok(texels.into_iter().map(pack).collect())
}

/// Lends `memory`, which is integers, to a copy.
fn with_side<T>(memory: &mut [T], extent: Extent, copy: impl FnOnce(&Side) -> Result) -> Result {
    assert_eq!(size_of_val(memory), extent.bytes());
    // SAFETY: the size is right, and a copy is done with pageable memory by the time it returns.
    let linear =
        unsafe { Linear::temporary(memory.as_mut_ptr() as usize, Residence::Pageable, extent) };
    copy(&Side::Linear(linear))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_of_every_channel_survives_and_keeps_its_value() {
        for (channel, shift, largest) in [(0, 0, 1023), (1, 10, 1023), (2, 20, 1023), (3, 30, 3)] {
            for code in 0..=largest {
                for others in [0, !(largest << shift)] {
                    let word: u32 = code << shift | others;
                    assert_eq!(pack(unpack(word)), word);
                    let exact = f64::from(code) / f64::from(largest) * 65535.0;
                    assert!((f64::from(unpack(word)[channel]) - exact).abs() < 1.0);
                }
            }
        }
    }
}
