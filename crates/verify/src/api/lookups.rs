//! Textures and surfaces. An answer is the checksum of 512 lookups at random places.

use std::ffi::CString;

use anyhow::Result;
use cuda_types::{
    CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC, CUaddress_mode, CUarray_format, CUfilter_mode,
    CUresourcetype,
};

use super::images::{Element, FORMAT_80, Image, LAYERED, UCHAR4};
use super::kit::*;
use crate::sheet::Sheet;

const THREADS: usize = 512;
pub(super) const WRAP: u32 = 0;
pub(super) const CLAMP: u32 = 1;
const MIRROR: u32 = 2;
pub(super) const BORDER: u32 = 3;
pub(super) const AS_INTEGER: u32 = 1;
pub(super) const NORMALISED: u32 = 2;
const SRGB: u32 = 0x10;
const FULL_TRILINEAR: u32 = 0x20;
const FOR_SURFACES: u32 = 2;
pub(super) const HALF: u32 = 0x10;
pub(super) const FLOAT: u32 = 0x20;

const UCHAR: Element = Element("uchar", 1, 1, 1);
pub(super) const FLOAT4: Element = Element("float4", FLOAT, 4, 16);
pub(super) const TEXELS: [Element; 15] = [
    UCHAR,
    Element("uchar2", 1, 2, 2),
    UCHAR4,
    Element("char4", 8, 4, 4),
    Element("ushort", 2, 1, 2),
    Element("short4", 9, 4, 8),
    Element("uint2", 3, 2, 8),
    Element("int", 10, 1, 4),
    Element("half2", HALF, 2, 4),
    Element("half4", HALF, 4, 8),
    Element("float", FLOAT, 1, 4),
    FLOAT4,
    FORMAT_80,
    Element("unorm16x2", 0xc4, 2, 4),
    Element("snorm8", 0xc6, 1, 1),
];
const CANVASES: [Element; 6] = [
    UCHAR,
    Element("half", HALF, 1, 2),
    UCHAR4,
    FORMAT_80,
    Element("int2", 10, 2, 8),
    FLOAT4,
];
/// The bytes, type and registers of a surface instruction.
const ACCESSES: [(i32, &str, &str); 5] = [
    (1, "b8", "{d0}"),
    (2, "v2.b8", "{d0, d1}"),
    (4, "b32", "{d0}"),
    (8, "v4.b16", "{d0, d1, d2, d3}"),
    (16, "v4.b32", "{d0, d1, d2, d3}"),
];

/// The instruction sees the handle as `h` and its thread's inputs as `c0` to `c7`, and leaves `d0` to `d3`.
fn kernel(instruction: &str) -> Result<usize> {
    let text = format!(
        ".version 8.1 .target sm_80 .address_size 64
        .visible .entry run(.param .u64 handle, .param .u64 inputs, .param .u64 outputs) {{
            .reg .b32 thread, c<8>, d<4>; .reg .b64 h, from, to;
            ld.param.u64 h, [handle]; ld.param.u64 from, [inputs]; ld.param.u64 to, [outputs];
            mov.u32 thread, %tid.x; mad.wide.u32 from, thread, 32, from; mad.wide.u32 to, thread, 16, to;
            ld.global.v4.b32 {{c0, c1, c2, c3}}, [from]; ld.global.v4.b32 {{c4, c5, c6, c7}}, [from+16];
            ld.global.v4.b32 {{d0, d1, d2, d3}}, [to];
            {instruction};
            st.global.v4.b32 [to], {{d0, d1, d2, d3}};
        }}"
    );
    function(module(&CString::new(text)?)?, c"run")
}

pub(super) fn tex(form: &str, coordinates: &str, more: &str) -> Result<usize> {
    kernel(&format!(
        "tex.{form} {{d0, d1, d2, d3}}, [h, {{{coordinates}}}]{more}"
    ))
}

pub(super) fn sampler(
    modes: [u32; 3],
    filter: u32,
    flags: u32,
    border: [f32; 4],
) -> CUDA_TEXTURE_DESC {
    CUDA_TEXTURE_DESC {
        addressMode: modes.map(CUaddress_mode),
        filterMode: CUfilter_mode(filter),
        flags,
        borderColor: border,
        ..Default::default()
    }
}

/// In the order of `CUresourcetype`.
pub(super) enum Kind {
    Array,
    Mipmap,
    Linear,
    Pitched,
}

pub(super) fn resource(kind: Kind, handle: usize) -> CUDA_RESOURCE_DESC {
    let mut resource = CUDA_RESOURCE_DESC {
        resType: CUresourcetype(kind as u32),
        ..Default::default()
    };
    resource.res.array.hArray = handle as _;
    resource
}

/// Each thread's inputs, and the generator that they and the texels come from in turn.
pub(super) struct Lookups {
    random: Random,
    inputs: Vec<[u32; 8]>,
}

impl Lookups {
    pub(super) fn new() -> Self {
        Self {
            random: Random(1),
            inputs: vec![[0; 8]; THREADS],
        }
    }

    pub(super) fn word(&mut self) -> u32 {
        let state = self.random.step();
        (state ^ state >> 15).wrapping_mul(2246822519)
    }

    fn set(&mut self, input: usize, value: impl Fn(u32) -> u32) {
        for thread in 0..THREADS {
            self.inputs[thread][input] = value(self.word());
        }
    }

    pub(super) fn reals(&mut self, input: usize, low: f64, high: f64) {
        self.set(input, |word| {
            ((low + (high - low) * f64::from(word) / 2f64.powi(32)) as f32).to_bits()
        });
    }

    pub(super) fn integers(&mut self, input: usize, low: i32, high: i32, step: i32) {
        self.set(input, |word| {
            (low + step * ((word >> 8) as i32 % ((high - low) / step + 1))) as u32
        });
    }

    /// Floats are of either sign, and within a factor of 256.
    fn fill(&mut self, array: usize, element: Element, size: [usize; 3]) -> Result<Image> {
        let image = Image::of_array(array, element, size);
        let words =
            (0..(4 * size[0] + 4) * image.extent[1] * image.extent[2]).map(|_| match element.1 {
                FLOAT => self.word() & 0x83ffffff | 0x3c000000,
                HALF => self.word() & 0x9fff9fff | 0x20002000,
                _ => self.word(),
            });
        image.write(&bytes_of(words))
    }

    fn image(&mut self, element: Element, size: [usize; 3], flags: u32) -> Result<Image> {
        self.fill(Image::array(element, size, flags)?.at, element, size)
    }

    pub(super) fn array(
        &mut self,
        element: Element,
        size: [usize; 3],
        flags: u32,
    ) -> Result<CUDA_RESOURCE_DESC> {
        Ok(resource(Kind::Array, self.image(element, size, flags)?.at))
    }

    fn mipmap(
        &mut self,
        element: Element,
        [width, height]: [usize; 2],
    ) -> Result<CUDA_RESOURCE_DESC> {
        let whole = element.describe([width, height, 0], 0);
        let mipmap = produced(|it| call!(cuMipmappedArrayCreate(it, &whole, 5)))?;
        for level in 0..5usize {
            let array = produced(|it| call!(cuMipmappedArrayGetLevel(it, mipmap, level)))?;
            self.fill(
                array,
                element,
                [(width >> level).max(1), (height >> level).max(1), 0],
            )?;
        }
        Ok(resource(Kind::Mipmap, mipmap))
    }

    pub(super) fn results(&self, kernel: usize, handle: usize) -> Result<Vec<u8>> {
        let (inputs, outputs) = (
            upload(&bytes_of(self.inputs.concat()))?,
            device(16 * THREADS)?,
        );
        launch(kernel, [1, THREADS], 0, &[handle, inputs, outputs])?;
        let results = wait().and_then(|()| download(outputs, 16 * THREADS))?;
        call!(cuMemFree_v2(inputs)).and(call!(cuMemFree_v2(outputs)))?;
        Ok(results)
    }

    /// Leaves the checksum of the results in `sum`.
    fn run(&self, kernel: usize, handle: usize, sum: &mut String) -> Result<()> {
        self.results(kernel, handle)
            .map(|results| *sum = checksum(&results))
    }

    fn look(
        &self,
        sheet: &mut Sheet,
        check: String,
        kernel: usize,
        resource: &CUDA_RESOURCE_DESC,
        sampler: CUDA_TEXTURE_DESC,
    ) -> Result<()> {
        let mut sum = String::new();
        let texture = produced(|it| call!(cuTexObjectCreate(it, resource, &sampler, 0)));
        let looked = texture.and_then(|texture| self.run(kernel, texture, &mut sum));
        sheet.query(check, looked, || Ok(sum))
    }

    fn touch(&self, kernel: usize, image: Image, sum: &mut String) -> Result<()> {
        let surface =
            produced(|it| call!(cuSurfObjectCreate(it, &resource(Kind::Array, image.at))))?;
        self.run(kernel, surface, sum)
    }
}

pub fn formats(sheet: &mut Sheet) -> Result<()> {
    let (mut lookups, flat) = (Lookups::new(), tex("2d.v4.f32.f32", "c0, c1", "")?);
    lookups.reals(0, -1.0, 24.0);
    lookups.reals(1, -1.0, 18.0);
    for element in TEXELS {
        let array = lookups.array(element, [23, 17, 0], 0)?;
        for flags in [0, AS_INTEGER, SRGB] {
            let start = format!("{}, flags {flags}", element.0);
            let plain = sampler([WRAP; 3], 0, flags, [0.0; 4]);
            lookups.look(sheet, format!("{start}, point"), flat, &array, plain)?;
            for filter in 0..2 {
                let bordered = sampler(
                    [BORDER, BORDER, WRAP],
                    filter,
                    flags,
                    [0.3, -0.7, 1.7, 0.123456],
                );
                lookups.look(
                    sheet,
                    format!("{start}, filter {filter} with a border"),
                    flat,
                    &array,
                    bordered,
                )?;
            }
        }
    }
    Ok(())
}

pub fn geometries(sheet: &mut Sheet) -> Result<()> {
    let mut lookups = Lookups::new();
    for (name, coordinates, size, axes) in [
        ("1d", "c0", [7, 0, 0], 0..1),
        ("2d", "c0, c1", [7, 5, 0], 0..2),
        ("3d", "c0, c1, c2, c2", [7, 5, 6], 0..3),
        ("a1d", "c0, c1", [7, 0, 3], 1..2),
        ("a2d", "c0, c1, c2, c2", [7, 5, 3], 1..3),
    ] {
        if name == "a1d" {
            lookups.integers(0, -1, 4, 1);
        }
        let kernel = tex(&format!("{name}.v4.f32.f32"), coordinates, "")?;
        let array = match axes.start {
            0 => lookups.array(FLOAT4, size, 0)?,
            _ => lookups.array(UCHAR4, size, LAYERED)?,
        };
        for (flags, low, high) in [(0, -3.0, 10.0), (NORMALISED, -2.5, 3.5)] {
            axes.clone().for_each(|axis| lookups.reals(axis, low, high));
            for (filter, mode) in (0..8).map(|both| (both / 4, both % 4)) {
                let modes = [0, 1, 2].map(|axis| (mode + axis) % 4);
                let check = format!("{name}, flags {flags}, filter {filter}, modes from {mode}");
                lookups.look(
                    sheet,
                    check,
                    kernel,
                    &array,
                    sampler(modes, filter, flags, [1.0, -2.0, 0.3, 4.0]),
                )?;
            }
        }
    }
    Ok(())
}

pub fn linear_memory(sheet: &mut Sheet) -> Result<()> {
    let (fetch, flat) = (
        tex("1d.v4.u32.s32", "c2", "")?,
        tex("2d.v4.f32.f32", "c0, c1", "")?,
    );
    let mut lookups = Lookups::new();
    let memory = upload(&pattern(4 * KIB, lookups.word()))? + 512;
    lookups.reals(0, -1.0, 7.0);
    lookups.reals(1, -1.0, 10.0);
    lookups.integers(2, -5, 300, 1);
    for Element(name, format, channels, _) in TEXELS.into_iter().take(13) {
        let (mut line, mut rows) = (
            resource(Kind::Linear, memory),
            resource(Kind::Pitched, memory),
        );
        (line.res.linear.format, line.res.linear.numChannels) = (CUarray_format(format), channels);
        rows.res = line.res;
        line.res.linear.sizeInBytes = 250;
        (
            rows.res.pitch2D.width,
            rows.res.pitch2D.height,
            rows.res.pitch2D.pitchInBytes,
        ) = (6, 9, 96);
        for (check, kernel, resource, sampler) in [
            ("", fetch, line, Default::default()),
            (
                ", as integers",
                fetch,
                line,
                sampler([BORDER, WRAP, WRAP], 1, AS_INTEGER, [1.0, 0.0, 0.0, 0.0]),
            ),
            (", pitched", flat, rows, Default::default()),
            (
                ", pitched and filtered",
                flat,
                rows,
                sampler([CLAMP, BORDER, WRAP], 1, 0, [0.0; 4]),
            ),
        ] {
            lookups.look(sheet, format!("{name}{check}"), kernel, &resource, sampler)?;
        }
    }
    Ok(())
}

pub fn levels(sheet: &mut Sheet) -> Result<()> {
    let (mut lookups, kernel) = (
        Lookups::new(),
        tex("level.2d.v4.f32.f32", "c0, c1", ", c3")?,
    );
    let mipmap = lookups.mipmap(FLOAT4, [37, 20])?;
    (0..3).for_each(|axis| lookups.reals(axis, -0.2, 1.2));
    lookups.reals(3, -1.0, 6.0);
    lookups.integers(4, 0, 3, 1);
    let between = |filter, of_levels, [bias, least, most]: [f32; 3]| CUDA_TEXTURE_DESC {
        mipmapFilterMode: CUfilter_mode(of_levels),
        mipmapLevelBias: bias,
        minMipmapLevelClamp: least,
        maxMipmapLevelClamp: most,
        ..sampler(
            [CLAMP, WRAP, MIRROR],
            filter,
            NORMALISED | FULL_TRILINEAR,
            [0.0; 4],
        )
    };
    for (filter, of_levels) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        for (remark, limits) in [
            ("", [0.0, 0.0, 99.0]),
            (", biased and limited", [-0.33, 0.7, 3.21]),
        ] {
            let check = format!("filters {filter} and {of_levels}{remark}");
            lookups.look(
                sheet,
                check,
                kernel,
                &mipmap,
                between(filter, of_levels, limits),
            )?;
        }
    }
    for element in TEXELS {
        let mipmap = lookups.mipmap(element, [16, 9])?;
        lookups.look(
            sheet,
            element.0.into(),
            kernel,
            &mipmap,
            between(1, 1, [0.0, 0.0, 99.0]),
        )?;
    }
    Ok(())
}

pub fn loads(sheet: &mut Sheet) -> Result<()> {
    let mut lookups = Lookups::new();
    lookups.integers(1, -2, 6, 1);
    for (bytes, kind, data) in ACCESSES {
        for bounds in ["clamp", "zero"] {
            let load = kernel(&format!(
                "suld.b.2d.{kind}.{bounds} {data}, [h, {{c0, c1}}]"
            ))?;
            lookups.integers(0, -32, 400, bytes);
            for element in CANVASES {
                let (image, mut sum) = (
                    lookups.image(element, [23, 5, 0], FOR_SURFACES)?,
                    String::new(),
                );
                let loaded = lookups.touch(load, image, &mut sum);
                sheet.query(format!("{kind} of {}, {bounds}", element.0), loaded, || {
                    Ok(sum)
                })?;
            }
        }
    }
    Ok(())
}

pub fn stores(sheet: &mut Sheet) -> Result<()> {
    let mut lookups = Lookups::new();
    for place in 0..4 * THREADS {
        lookups.inputs[place / 4][4 + place % 4] = lookups.word();
    }
    for (bytes, kind, data) in ACCESSES {
        let data = data
            .replace("d0", "c4")
            .replace("d1", "c5")
            .replace("d2", "c6")
            .replace("d3", "c7");
        let store = kernel(&format!("sust.b.2d.{kind}.zero [h, {{c0, c1}}], {data}"))?;
        for (thread, inputs) in (0i32..).zip(&mut lookups.inputs) {
            (inputs[0], inputs[1]) = (((thread % 73 - 2) * bytes) as u32, (thread / 73 - 1) as u32);
        }
        for element in CANVASES {
            let image = lookups.image(element, [23, 5, 0], FOR_SURFACES)?;
            let stored = lookups.touch(store, image, &mut String::new());
            sheet.query(format!("{kind} to {}", element.0), stored, || image.sum())?;
        }
    }
    Ok(())
}
