//! Copies to and from format 80 arrays that are kept as four 16-bit channels.

use super::route::in_pieces;
use super::{Extent, Linear, Route, Side, Window};
use crate::core::format::PACKED_BYTES;
use crate::core::memory::Residence;
use crate::error::Result;

/// Red and green, then blue and alpha. As pairs they keep to 32-bit lanes, which vectorise.
type Texel = [u32; 2];

/// Repeating a channel's bits scales it to 16 to within one step, and loses none.
#[inline]
fn unpack(word: u32) -> Texel {
    let colours = (word & 0x3ff) << 6 | (word & 0xffc00) << 12;
    let (blue, alpha) = (word >> 14 & 0xffc0, word & 0xc000_0000);
    let alpha = alpha | alpha >> 2;
    let alpha = alpha | alpha >> 4;
    [
        colours | colours >> 10 & 0x003f_003f,
        blue | blue >> 10 | alpha | alpha >> 8,
    ]
}

#[inline]
fn pack([colours, rest]: Texel) -> u32 {
    colours >> 6 & 0x3ff | colours >> 12 & 0xffc00 | (rest & 0xffc0) << 14 | rest & 0xc000_0000
}

#[inline(always)]
fn unpack_row(texels: &mut [u8], words: &[u8]) {
    for (texel, word) in texels
        .as_chunks_mut::<8>()
        .0
        .iter_mut()
        .zip(words.as_chunks().0)
    {
        let [low, high] = unpack(u32::from_ne_bytes(*word));
        texel[..4].copy_from_slice(&low.to_ne_bytes());
        texel[4..].copy_from_slice(&high.to_ne_bytes());
    }
}

#[inline(always)]
fn pack_row(words: &mut [u8], texels: &[u8]) {
    let texels = texels.as_chunks::<4>().0.as_chunks::<2>().0;
    for (word, texel) in words.as_chunks_mut().0.iter_mut().zip(texels) {
        *word = pack(texel.map(u32::from_ne_bytes)).to_ne_bytes();
    }
}

/// A row's conversion, compiled for the widest vectors that this processor has.
macro_rules! widest {
    ($convert:ident) => {
        |to: &mut [u8], from: &[u8]| {
            #[cfg(target_arch = "x86_64")]
            if is_x86_feature_detected!("avx2") {
                #[target_feature(enable = "avx2")]
                fn with_avx2(to: &mut [u8], from: &[u8]) {
                    $convert(to, from)
                }
                // SAFETY: the processor has it.
                return unsafe { with_avx2(to, from) };
            }
            $convert(to, from)
        }
    };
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
    // The CPU is about to read or write what earlier work may be using.
    route.queue.synchronize()?;
    in_pieces(extent, |origin, piece| {
        convert(route, &dst.at(origin), &src.at(origin), piece)
    })
}

/// A side whose rows the CPU can convert where they are.
fn in_host_memory(side: &Side) -> Option<&Linear> {
    match side {
        Side::Linear(linear) if linear.residence.is_host() => Some(linear),
        _ => None,
    }
}

fn convert(route: Route, dst: &Side, src: &Side, extent: Extent) -> Result {
    let Some(window) = converted(dst).or(converted(src)) else {
        return route.copy(dst, src, extent);
    };
    match (in_host_memory(dst), in_host_memory(src)) {
        (Some(words), _) if window.has_whole_elements(extent) => {
            return read(route, words, window, extent);
        }
        (_, Some(words)) if window.has_whole_elements(extent) => {
            return write(route, window, words, extent);
        }
        _ => {}
    }
    let (whole, size, inside) = window.widened(extent);
    let mut buffer = vec![0u8; size.bytes()];
    // SAFETY: the size is right, and a copy is done with pageable memory by the time it returns.
    let words =
        unsafe { Linear::temporary(buffer.as_mut_ptr() as usize, Residence::Pageable, size) };
    let part = Side::Linear(words.at(inside));
    if converted(dst).is_none() {
        read(route, &words, &whole, size)?;
        return route.copy(dst, &part, extent);
    }
    if size != extent {
        read(route, &words, &whole, size)?;
    }
    route.copy(&part, src, extent)?;
    write(route, &whole, &words, size)
}

/// It does not wait, so the next piece is converted while this one travels.
fn write(route: Route, window: &Window, words: &Linear, extent: Extent) -> Result {
    let (array, stored) = as_stored(window, extent);
    let (_loan, texels) = route.temporary(Residence::Pinned, stored)?;
    texels.convert_on_host(stored, words, extent, widest!(unpack_row));
    route.copy(&array, &Side::Linear(texels), stored)
}

fn read(route: Route, words: &Linear, window: &Window, extent: Extent) -> Result {
    let (array, stored) = as_stored(window, extent);
    let (mut loan, texels) = route.temporary(Residence::Pinned, stored)?;
    route.copy(&Side::Linear(texels), &array, stored)?;
    loan.settle()?;
    words.convert_on_host(extent, &texels, stored, widest!(pack_row));
    Ok(())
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
                    assert!(
                        (f64::from((unpack(word)[channel / 2] >> (channel % 2 * 16)) as u16)
                            - exact)
                            .abs()
                            < 1.0
                    );
                }
            }
        }
    }
}
