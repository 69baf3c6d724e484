//! CUDA's array formats, and how each is kept in one of HIP's eight.

use cuda_types::{CUarray_format, CUresourceViewFormat};
use hip_sys::hip::hipArray_Format;
use kernels::texture::Number;

use super::settings::{self, PackedFormats};
use crate::error::Result;
use crate::hip::ImageFormat;

/// The size of an element of format 80.
pub const PACKED_BYTES: usize = 4;

/// What an element means to a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texels {
    pub number: Number,
    /// Of each channel once it is decompressed; 10 stands for format 80.
    pub bits: u32,
    pub channels: u32,
    /// 1 to 7 for BC1 to BC7, or else 0.
    pub compression: u32,
}

impl Texels {
    pub fn new(format: CUarray_format, channels: u32) -> Result<Self> {
        use Number::*;
        macro_rules! table {
            ($($($name:ident $(/ $count:literal)?)|+ => $meaning:expr,)*) => {
                pastey::paste!(match format {
                    $($(CUarray_format::[<CU_AD_FORMAT_ $name>] => ($meaning, None$(.or(Some($count)))?),)+)*
                    // That includes the YUV formats, which NVIDIA's driver refused on an H100.
                    _ => bail!(INVALID_VALUE, "{:#x} is not a format that an array can have", format.0),
                })
            };
        }
        // After a slash, the only channel count that a format takes.
        let ((number, bits, compression), fixed_count) = table! {
            UNSIGNED_INT8 => (Unsigned, 8, 0),
            UNSIGNED_INT16 => (Unsigned, 16, 0),
            UNSIGNED_INT32 => (Unsigned, 32, 0),
            SIGNED_INT8 => (Signed, 8, 0),
            SIGNED_INT16 => (Signed, 16, 0),
            SIGNED_INT32 => (Signed, 32, 0),
            HALF => (Float, 16, 0),
            FLOAT => (Float, 32, 0),
            UNORM_INT8X1/1 | UNORM_INT8X2/2 | UNORM_INT8X4/4 => (Unorm, 8, 0),
            SNORM_INT8X1/1 | SNORM_INT8X2/2 | SNORM_INT8X4/4 => (Snorm, 8, 0),
            UNORM_INT16X1/1 | UNORM_INT16X2/2 | UNORM_INT16X4/4 => (Unorm, 16, 0),
            SNORM_INT16X1/1 | SNORM_INT16X2/2 | SNORM_INT16X4/4 => (Snorm, 16, 0),
            UNORM_INT_101010_2/4 => (Unorm, 10, 0),
            BC1_UNORM/4 => (Unorm, 8, 1),
            BC1_UNORM_SRGB/4 => (Srgb, 8, 1),
            BC2_UNORM/4 => (Unorm, 8, 2),
            BC2_UNORM_SRGB/4 => (Srgb, 8, 2),
            BC3_UNORM/4 => (Unorm, 8, 3),
            BC3_UNORM_SRGB/4 => (Srgb, 8, 3),
            BC4_UNORM/1 => (Unorm, 16, 4),
            BC4_SNORM/1 => (Snorm, 16, 4),
            BC5_UNORM/2 => (Unorm, 16, 5),
            BC5_SNORM/2 => (Snorm, 16, 5),
            BC6H_UF16/3 | BC6H_SF16/3 => (Float, 16, 6),
            BC7_UNORM/4 => (Unorm, 8, 7),
            BC7_UNORM_SRGB/4 => (Srgb, 8, 7),
        };
        ensure!(
            fixed_count.map_or(matches!(channels, 1 | 2 | 4), |count| count == channels),
            INVALID_VALUE,
            "array format {:#x} does not come with {channels} channels",
            format.0
        );
        Ok(Self {
            number,
            bits,
            channels,
            compression,
        })
    }

    /// Linear memory takes the eight plain formats, and format 80.
    pub fn in_memory(format: CUarray_format, channels: u32) -> Result<Self> {
        ensure!(
            format.0 <= CUarray_format::CU_AD_FORMAT_UNORM_INT_101010_2.0,
            INVALID_VALUE,
            "a texture in linear memory cannot have format {:#x}",
            format.0
        );
        Self::new(format, channels)
    }

    pub fn of_view(format: CUresourceViewFormat) -> Result<Self> {
        macro_rules! formats {
            ($($name:ident $(/ $count:literal)?),*) => {
                pastey::paste!([$((CUarray_format::[<CU_AD_FORMAT_ $name>] $(, $count)?)),*])
            };
        }
        // In the order of the views' numbers. Each plain one comes with 1, 2 and 4 channels.
        let plain = formats![
            UNSIGNED_INT8,
            SIGNED_INT8,
            UNSIGNED_INT16,
            SIGNED_INT16,
            UNSIGNED_INT32,
            SIGNED_INT32,
            HALF,
            FLOAT
        ];
        let compressed = formats![
            BC1_UNORM / 4,
            BC2_UNORM / 4,
            BC3_UNORM / 4,
            BC4_UNORM / 1,
            BC4_SNORM / 1,
            BC5_UNORM / 2,
            BC5_SNORM / 2,
            BC6H_UF16 / 3,
            BC6H_SF16 / 3,
            BC7_UNORM / 4
        ];
        let plain = plain
            .into_iter()
            .flat_map(|format| [1, 2, 4].map(|channels| (format, channels)));
        match plain
            .chain(compressed)
            .nth((format.0 as usize).wrapping_sub(1))
        {
            Some((format, channels)) => Self::new(format, channels),
            None => bail!(
                INVALID_VALUE,
                "{:#x} is not a format that a view can have",
                format.0
            ),
        }
    }

    pub fn is_packed(self) -> bool {
        self.bits == 10
    }

    /// How many texels wide and high an element is.
    pub fn block_side(self) -> usize {
        if self.compression == 0 { 1 } else { 4 }
    }

    pub fn element_bytes(self) -> usize {
        match self.compression {
            0 if self.is_packed() => PACKED_BYTES,
            0 => (self.bits / 8 * self.channels) as usize,
            1 | 4 => 8,
            _ => 16,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub texels: Texels,
    pub stored: ImageFormat,
    /// Whether the stored elements differ from those that the program copies.
    pub converted: bool,
    /// CUDA's name for the stored elements, if they are fractions, which HIP keeps as integers.
    pub normalised: Option<CUarray_format>,
}

impl Format {
    pub fn new(format: CUarray_format, channels: u32) -> Result<Self> {
        use hipArray_Format as Hip;
        let texels = Texels::new(format, channels)?;
        let converted = texels.is_packed() && settings::get()?.packed_formats == PackedFormats::Cpu;
        let is_signed = matches!(texels.number, Number::Signed | Number::Snorm);
        let (channel, channels) = match texels.bits {
            _ if converted => (Hip::HIP_AD_FORMAT_UNSIGNED_INT16, 4),
            _ if texels.is_packed() || texels.compression > 0 => (
                Hip::HIP_AD_FORMAT_UNSIGNED_INT32,
                texels.element_bytes() as u32 / 4,
            ),
            16 if texels.number == Number::Float => (Hip::HIP_AD_FORMAT_HALF, channels),
            _ if texels.number == Number::Float => (Hip::HIP_AD_FORMAT_FLOAT, channels),
            8 if is_signed => (Hip::HIP_AD_FORMAT_SIGNED_INT8, channels),
            16 if is_signed => (Hip::HIP_AD_FORMAT_SIGNED_INT16, channels),
            _ if is_signed => (Hip::HIP_AD_FORMAT_SIGNED_INT32, channels),
            8 => (Hip::HIP_AD_FORMAT_UNSIGNED_INT8, channels),
            16 => (Hip::HIP_AD_FORMAT_UNSIGNED_INT16, channels),
            _ => (Hip::HIP_AD_FORMAT_UNSIGNED_INT32, channels),
        };
        let stored = ImageFormat { channel, channels };
        let normalised = match (texels.number, texels.compression) {
            _ if converted => Some(CUarray_format::CU_AD_FORMAT_UNORM_INT16X4),
            (Number::Unorm | Number::Snorm, 0) => Some(format),
            _ => None,
        };
        Ok(Self {
            texels,
            stored,
            converted,
            normalised,
        })
    }

    /// As the program sees it.
    pub fn element_bytes(self) -> usize {
        self.texels.element_bytes()
    }
}
