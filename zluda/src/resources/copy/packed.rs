//! Copies to and from arrays of the 10-bit packed format (80) that are kept as four 16-bit channels.

use super::extent::Extent;
use super::linear::Linear;
use super::route::{Route, box_in};
use super::side::{Side, Window};
use crate::error::Result;

/// A copy that is worth several threads, in packed bytes.
const LARGE_BYTES: usize = 1 << 20;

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

/// An ordinary store first reads its line of memory, which only the GPU is going to need.
#[inline(always)]
fn unpack_past_caches(texels: &mut [u8], words: &[u8]) {
    use std::arch::x86_64::{
        __m128i, _MM_HINT_T1, _mm_loadu_si128, _mm_prefetch, _mm_sfence, _mm_stream_si128,
    };
    const RUN: usize = 512;
    // The processor's own prefetching stops at the end of each page.
    const AHEAD: usize = 2048;
    let (head, rest) = texels.split_at_mut(texels.as_ptr().align_offset(64).min(texels.len()));
    let ((runs, tail), (head_words, words)) =
        (rest.as_chunks_mut::<RUN>(), words.split_at(head.len() / 2));
    unpack_row(head, head_words);
    unpack_row(tail, &words[runs.len() * RUN / 2..]);
    for (run, words) in runs.iter_mut().zip(words.as_chunks::<{ RUN / 2 }>().0) {
        for line in (0..RUN / 2).step_by(64) {
            // SAFETY: a prefetch may name any address.
            unsafe {
                _mm_prefetch::<_MM_HINT_T1>(words.as_ptr().wrapping_add(AHEAD + line).cast())
            };
        }
        let mut near = [0; RUN];
        unpack_row(&mut near, words);
        for (to, from) in run
            .as_chunks_mut::<16>()
            .0
            .iter_mut()
            .zip(near.as_chunks::<16>().0)
        {
            // SAFETY: both have 16 bytes, and the first is aligned. The fence below comes before any other access.
            unsafe {
                _mm_stream_si128(
                    to.as_mut_ptr().cast::<__m128i>(),
                    _mm_loadu_si128(from.as_ptr().cast()),
                )
            };
        }
    }
    // SAFETY: every x86-64 processor has it.
    unsafe { _mm_sfence() };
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

fn converted<'a>(side: &'a Side) -> Option<&'a Window> {
    match side {
        Side::Array(window) if window.is_converted() => Some(window),
        _ => None,
    }
}

#[inline]
pub fn is_involved(dst: &Side, src: &Side) -> bool {
    converted(dst).or(converted(src)).is_some()
}

/// Whole elements can go from one such array to another as they are stored.
pub fn as_stored(dst: &Side, src: &Side) -> Option<(Side<'static>, Side<'static>)> {
    let (to, from) = converted(dst).zip(converted(src))?;
    (to.has_whole_elements() && from.has_whole_elements())
        .then(|| (to.as_stored(), from.as_stored()))
}

pub fn copy(route: &Route, dst: &Side, src: &Side) -> Result {
    // The CPU is about to read or write what earlier work may be using.
    route.queue.synchronize()?;
    let large = |side| {
        converted(side)
            .filter(|window| window.has_whole_elements() && window.extent().bytes() >= LARGE_BYTES)
    };
    if let (Some(window), Some(words)) = (large(dst), in_host_memory(src)) {
        let fill = |texels: &Linear, at| {
            texels.convert_on_host(&words_for(&words, at, texels), widest!(unpack_past_caches))
        };
        return route.stage_in_with_crew(&window.as_stored(), fill);
    }
    if let (Some(words), Some(window)) = (in_host_memory(dst), large(src)) {
        let read = |texels: &Linear, at| {
            words_for(&words, at, texels).convert_on_host(texels, widest!(pack_row))
        };
        return route.stage_out_with_crew(&window.as_stored(), read);
    }
    let mut pieces = dst.extent().pieces();

    pieces.try_for_each(|(at, piece)| convert(route, &dst.part(at, piece), &src.part(at, piece)))
}

/// The packed words of the texels that are stored from that origin on.
fn words_for<'a>(words: &Linear<'a>, [x, y, z]: [usize; 3], texels: &Linear) -> Linear<'a> {
    let stored = texels.extent();
    words.part(
        [x / 2, y, z],
        Extent {
            width: stored.width / 2,
            ..stored
        },
    )
}

/// A side whose rows the CPU can convert where they are.
fn in_host_memory<'a>(side: &Side<'a>) -> Option<Linear<'a>> {
    match side {
        Side::Linear(linear) if linear.residence().is_host() => Some(*linear),
        _ => None,
    }
}

fn convert(route: &Route, dst: &Side, src: &Side) -> Result {
    let Some(window) = converted(dst).or(converted(src)) else {
        return route.copy(dst, src);
    };
    match (in_host_memory(dst), in_host_memory(src)) {
        (Some(words), _) if window.has_whole_elements() => return read(route, &words, window),
        (_, Some(words)) if window.has_whole_elements() => return write(route, window, &words),
        _ => {}
    }
    let (whole, inside) = window.widened();
    let mut buffer = vec![0u8; whole.extent().bytes()];
    let words = Linear::of_buffer(&mut buffer, whole.extent());
    let part = Side::Linear(words.part(inside, window.extent()));
    if converted(dst).is_none() {
        read(route, &words, &whole)?;
        return route.copy(dst, &part);
    }
    if whole.extent() != window.extent() {
        read(route, &words, &whole)?;
    }
    convert(route, &part, src)?;
    write(route, &whole, &words)
}

/// It does not wait, so the next piece is converted while this one travels.
fn write(route: &Route, window: &Window, words: &Linear) -> Result {
    let array = window.as_stored();
    let loan = route.for_host(array.extent())?;
    let texels = box_in(&loan, array.extent());
    texels.convert_on_host(words, widest!(unpack_row));
    route.copy(&array, &Side::Linear(texels))
}

fn read(route: &Route, words: &Linear, window: &Window) -> Result {
    route.read_back(&window.as_stored(), |texels| {
        words.convert_on_host(texels, widest!(pack_row))
    })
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
