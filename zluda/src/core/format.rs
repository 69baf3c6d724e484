//! CUDA's array formats, and how each is kept in one of HIP's eight.

use cuda_types::CUarray_format;
use hip_sys::hip::hipArray_Format;

use super::driver;
use crate::error::Result;
use crate::hip::ImageFormat;

/// `REDSHIM_PACKED_FORMATS`: how format 80, which HIP lacks, is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackedFormats {
    /// As four 16-bit channels. Copies convert on the host, so they cannot be asynchronous.
    Cpu,
    /// As the packed words themselves.
    Gpu,
}

impl PackedFormats {
    pub fn from_environment() -> Result<Self> {
        let setting = std::env::var_os("REDSHIM_PACKED_FORMATS").unwrap_or_default();
        match setting.to_ascii_lowercase().to_str() {
            Some("" | "cpu") => Ok(Self::Cpu),
            Some("gpu") => Ok(Self::Gpu),
            _ => bail!(
                INVALID_VALUE,
                "REDSHIM_PACKED_FORMATS is {setting:?}; it takes cpu or gpu"
            ),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub stored: ImageFormat,
    /// Whether the stored elements differ from those that the program copies.
    pub converted: bool,
}

/// The size of an element of format 80.
pub const PACKED_BYTES: usize = 4;

impl Format {
    pub fn new(format: CUarray_format, channels: u32) -> Result<Self> {
        macro_rules! channel_types {
            ($($($cuda:ident $(/ $count:literal)?)|+ => $hip:ident,)*) => {
                pastey::paste!(match format {
                    $($(CUarray_format::[<CU_AD_FORMAT_ $cuda>] => {
                        (hipArray_Format::[<HIP_AD_FORMAT_ $hip>], None$(.or(Some($count)))?)
                    })+)*
                    _ => return Err(unavailable(format)),
                })
            };
        }
        // After a slash, the only channel count that a format takes.
        let (channel, fixed_count) = channel_types! {
            UNSIGNED_INT8 | UNORM_INT8X1/1 | UNORM_INT8X2/2 | UNORM_INT8X4/4 => UNSIGNED_INT8,
            SIGNED_INT8 | SNORM_INT8X1/1 | SNORM_INT8X2/2 | SNORM_INT8X4/4 => SIGNED_INT8,
            UNSIGNED_INT16 | UNORM_INT16X1/1 | UNORM_INT16X2/2 | UNORM_INT16X4/4 => UNSIGNED_INT16,
            SIGNED_INT16 | SNORM_INT16X1/1 | SNORM_INT16X2/2 | SNORM_INT16X4/4 => SIGNED_INT16,
            UNORM_INT_101010_2/4 => UNSIGNED_INT16,
            UNSIGNED_INT32 => UNSIGNED_INT32,
            SIGNED_INT32 => SIGNED_INT32,
            HALF => HALF,
            FLOAT => FLOAT,
        };
        ensure!(
            fixed_count.map_or(matches!(channels, 1 | 2 | 4), |count| count == channels),
            INVALID_VALUE,
            "array format {:#x} does not come with {channels} channels",
            format.0
        );
        let packed = format == CUarray_format::CU_AD_FORMAT_UNORM_INT_101010_2;
        let converted = packed && driver::get()?.packed_formats == PackedFormats::Cpu;
        let stored = if packed && !converted {
            ImageFormat {
                channel: hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT32,
                channels: 1,
            }
        } else {
            ImageFormat { channel, channels }
        };
        Ok(Self { stored, converted })
    }

    /// As the program sees it.
    pub fn element_bytes(self) -> usize {
        if self.converted {
            PACKED_BYTES
        } else {
            self.stored.element_bytes()
        }
    }
}

fn unavailable(format: CUarray_format) -> crate::error::Error {
    let compressed =
        CUarray_format::CU_AD_FORMAT_BC1_UNORM.0..=CUarray_format::CU_AD_FORMAT_BC7_UNORM_SRGB.0;
    if compressed.contains(&format.0) {
        error!(
            NOT_SUPPORTED,
            "HIP has no block-compressed arrays (format {:#x})", format.0
        )
    } else {
        error!(
            INVALID_VALUE,
            "{:#x} is not a format that an array can have", format.0
        )
    }
}
