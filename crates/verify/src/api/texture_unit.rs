//! The GPU's texture unit, against the compiled code that `lookups` holds to NVIDIA's bits. A lookup
//! with an offset always runs as that code, so one whose offset turns out to be zero is the reference.

use anyhow::Result;
use cuda_types::{CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC, CUarray_format};

use super::images::{Element, LAYERED, UCHAR4};
use super::kit::*;
use super::lookups::*;
use crate::sheet::Sheet;

/// Of the texels' range. CUDA gives each axis a weight of 8 bits, and NVIDIA's GPUs round their products too.
const BLEND_BOUND: f64 = 4.0 / 256.0;
/// The last bit of a division by 255.
const FRACTION_BOUND: f64 = 1.2e-7;

struct Trial<'a, 'b> {
    sheet: &'a mut Sheet<'b>,
    lookups: Lookups,
    largest: f64,
}

/// The lookup and its reference. The input `c7` stays zero.
fn kernels(form: &str, coordinates: &str, offsets: &str) -> Result<[usize; 2]> {
    Ok([
        tex(form, coordinates, "")?,
        tex(form, coordinates, &format!(", {{{offsets}}}"))?,
    ])
}

/// How far apart two results are, as a part of the range of the texels.
fn distance(Element(_, format, channels, bytes): Element, flags: u32, words: [u32; 2]) -> f64 {
    let is_integer = format < HALF && (flags & AS_INTEGER != 0 || bytes == 4 * channels as usize);
    let ([a, b], range) = match format {
        _ if is_integer => (
            words.map(|word| f64::from(word as i32)),
            256f64.powi(bytes as i32 / channels as i32),
        ),
        // `Lookups` keeps floats below 2 in size.
        HALF | FLOAT => (words.map(|word| f32::from_bits(word).into()), 4.0),
        8 | 9 | 0xc6 => (words.map(|word| f32::from_bits(word).into()), 2.0),
        _ => (words.map(|word| f32::from_bits(word).into()), 1.0),
    };
    let distance: f64 = (a - b) / range;
    if distance.is_nan() {
        f64::INFINITY
    } else {
        distance.abs()
    }
}

impl Trial<'_, '_> {
    fn run(sheet: &mut Sheet, steps: impl FnOnce(&mut Trial) -> Result<()>) -> Result<()> {
        let mut trial = Trial {
            sheet,
            lookups: Lookups::new(),
            largest: 0.0,
        };
        steps(&mut trial)?;
        let figure = format!(
            "the texture unit's blends are up to {:.2}/256 of the texels' range from NVIDIA's",
            trial.largest * 256.0
        );
        sheet.figure(figure);
        Ok(())
    }

    fn compare(
        &mut self,
        check: &str,
        [unit, code]: [usize; 2],
        element: Element,
        resource: &CUDA_RESOURCE_DESC,
        sampler: CUDA_TEXTURE_DESC,
    ) -> Result<()> {
        let texture = produced(|it| call!(cuTexObjectCreate(it, resource, &sampler, 0)))?;
        let (got, wanted) = (
            self.lookups.results(unit, texture)?,
            self.lookups.results(code, texture)?,
        );
        let pairs = got.as_chunks().0.iter().zip(wanted.as_chunks().0);
        let distances = pairs.map(|(got, wanted)| {
            distance(
                element,
                sampler.flags,
                [*got, *wanted].map(u32::from_ne_bytes),
            )
        });
        let (largest, filter) = (distances.fold(0.0, f64::max), sampler.filterMode.0);
        let is_converted = element.3 < 4 * element.2 as usize && element.1 != HALF;
        let bound = match filter {
            0 if is_converted => FRACTION_BOUND,
            0 => 0.0,
            _ => BLEND_BOUND,
        };
        self.largest = self.largest.max(largest);
        self.sheet.at_most(
            format!(
                "{check} of {}, flags {}, filter {filter}",
                element.0, sampler.flags
            ),
            largest,
            bound,
        );
        Ok(())
    }

    fn each_filter(
        &mut self,
        check: &str,
        kernels: [usize; 2],
        element: Element,
        resource: &CUDA_RESOURCE_DESC,
    ) -> Result<()> {
        for (flags, filter) in [(0, 0), (0, 1), (AS_INTEGER, 0), (AS_INTEGER, 1)] {
            self.compare(
                check,
                kernels,
                element,
                resource,
                sampler([BORDER, CLAMP, CLAMP], filter, flags, [0.0; 4]),
            )?;
        }
        Ok(())
    }
}

/// Its type lets it take textures that blend integers.
const FLAT: &str = "2d.v4.u32.f32";

pub fn formats(sheet: &mut Sheet) -> Result<()> {
    let flat = kernels(FLAT, "c0, c1", "c7, c7")?;
    Trial::run(sheet, |trial| {
        trial.lookups.reals(0, -1.0, 24.0);
        trial.lookups.reals(1, -1.0, 18.0);
        TEXELS.into_iter().try_for_each(|element| {
            let array = trial.lookups.array(element, [23, 17, 0], 0)?;
            trial.each_filter("an array", flat, element, &array)
        })
    })
}

pub fn geometries(sheet: &mut Sheet) -> Result<()> {
    Trial::run(sheet, |trial| {
        for (name, coordinates, offsets, size, axes) in [
            ("1d", "c0", "c7", [8, 0, 0], 0..1),
            ("2d", "c0, c1", "c7, c7", [8, 4, 0], 0..2),
            ("2d", "c0, c1", "c7, c7", [7, 5, 0], 0..2),
            ("3d", "c0, c1, c2, c2", "c7, c7, c7, c7", [8, 4, 16], 0..3),
            ("a2d", "c0, c1, c2, c2", "c7, c7", [8, 4, 3], 1..3),
        ] {
            trial.lookups.integers(0, -1, 4, 1);
            let kernels = kernels(&format!("{name}.v4.f32.f32"), coordinates, offsets)?;
            let (element, shape) = if axes.start == 0 {
                (FLOAT4, 0)
            } else {
                (UCHAR4, LAYERED)
            };
            let array = trial.lookups.array(element, size, shape)?;
            for (flags, low, high) in [(0, -3.0, 18.0), (NORMALISED, -2.5, 3.5)] {
                axes.clone()
                    .for_each(|axis| trial.lookups.reals(axis, low, high));
                for (filter, mode) in (0..8).map(|both| (both / 4, both % 4)) {
                    let sampler = sampler(
                        [0, 1, 2].map(|axis| (mode + axis) % 4),
                        filter,
                        flags,
                        [0.0; 4],
                    );
                    trial.compare(
                        &format!("{name} {size:?}, modes from {mode},"),
                        kernels,
                        element,
                        &array,
                        sampler,
                    )?;
                }
            }
        }
        Ok(())
    })
}

pub fn linear_memory(sheet: &mut Sheet) -> Result<()> {
    const PITCH: usize = 8192;
    const ROWS: usize = 300;
    let (fetch, flat) = (
        kernels("1d.v4.u32.s32", "c2", "c7")?,
        kernels(FLAT, "c0, c1", "c7, c7")?,
    );
    Trial::run(sheet, |trial| {
        // As floats of either size, these are finite and below 2.
        let words =
            (0..(PITCH * ROWS + 512) / 4).map(|_| trial.lookups.word() & 0xbbff_bfff | 0x2000_2000);
        let memory = upload(&bytes_of(words))? + 512;
        trial.lookups.reals(0, -9.0, 460.0);
        trial.lookups.reals(1, -9.0, ROWS as f64 + 9.0);
        trial.lookups.integers(2, -5, 300, 1);
        for element @ Element(_, format, channels, _) in TEXELS.into_iter().take(12) {
            let (mut line, mut rows) = (
                resource(Kind::Linear, memory),
                resource(Kind::Pitched, memory),
            );
            (line.res.linear.format, line.res.linear.numChannels) =
                (CUarray_format(format), channels);
            rows.res = line.res;
            line.res.linear.sizeInBytes = 250;
            (rows.res.pitch2D.width, rows.res.pitch2D.height) = (451, ROWS);
            rows.res.pitch2D.pitchInBytes = PITCH;
            trial.each_filter("a line", fetch, element, &line)?;
            trial.each_filter("pitched memory", flat, element, &rows)?;
        }
        Ok(())
    })
}
