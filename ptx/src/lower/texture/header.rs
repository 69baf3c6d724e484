//! The contract between the driver and compiled code: a texture or surface handle is the address
//! of a [`Header`] in device memory.
//!
//! A lookup goes to the GPU's texture unit if the header allows that. Otherwise the GPU only moves
//! raw elements, and addressing, conversion and filtering are compiled code that gives NVIDIA's bits.

use std::ops::{Index, IndexMut};

/// One 32-bit word of a header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    /// Of linear memory, in two words.
    Address,
    AddressHigh,
    /// Of linear memory, in bytes.
    Pitch,
    /// The [`shape`]s of the instructions that see it. The others read zeros.
    Shapes,
    /// A set of [`flag`]s.
    Flags,
    /// In texels, as is the height.
    Width,
    Height,
    /// Slices, layers or faces.
    Depth,
    FirstLayer,
    /// What queries answer for the first level, which may be zero or a count of layers.
    ReportedHeight,
    ReportedDepth,
    Levels,
    /// The base-2 logarithm of the bytes in an element or a compressed block.
    ElementShift,
    /// A [`Number`].
    Number,
    /// 8, 16 or 32; or 10 for three such channels and one of 2 bits.
    ChannelBits,
    Channels,
    /// What a fourth channel that is absent reads as.
    AbsentAlpha,
    /// 1 to 5 for BC1 to BC5, or else 0.
    Compression,
    /// An [`AddressMode`] for each axis.
    ModeX,
    ModeY,
    ModeZ,
    /// Levels of detail, in 256ths. The limits are in order, and within the levels.
    Bias,
    LowestLevel,
    HighestLevel,
    /// Each channel of the border, as a texel would hold it. Packed channels have 16 bits here.
    BorderR,
    BorderG,
    BorderB,
    BorderA,
    /// Zero, or one while a kernel changes a part of an element.
    Lock,
    /// The [`shape`]s of the lookups whose results the texture unit gives.
    /// From [`SCALED_SHIFT`] on, those for which it gives fractions of `UnitScale`, since it cannot blend integers.
    UnitShapes,
    /// A float.
    UnitScale,
}

pub const SCALED_SHIFT: u32 = 8;

pub mod shape {
    /// `tex.1d` with an integer coordinate.
    pub const BUFFER: u32 = 1;
    pub const LINE: u32 = 2;
    pub const LINES: u32 = 4;
    pub const PLANE: u32 = 8;
    pub const PLANES: u32 = 16;
    pub const VOLUME: u32 = 32;
    pub const CUBE: u32 = 64;
}

pub mod flag {
    /// The elements are at `Address`, and not in images.
    pub const IN_MEMORY: u32 = 1;
    /// Elements of 10, 10, 10 and 2 bits are stored as four channels of 16.
    pub const WIDENED: u32 = 2;
    pub const NORMALISED_COORDINATES: u32 = 4;
    /// Neighbouring texels are blended.
    pub const LINEAR: u32 = 8;
    /// Neighbouring levels are blended.
    pub const LINEAR_LEVELS: u32 = 16;
    pub const SEAMLESS: u32 = 32;
    /// A fetch only has to clamp its coordinates and convert one texel.
    pub const PLAIN: u32 = 64;
}

/// What the bits of a channel mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Number {
    Unsigned,
    Signed,
    Unorm,
    Snorm,
    Float,
    /// [`Number::Unorm`] of 8 bits, with sRGB's curve on all but the last of 2 or 4 channels.
    Srgb,
}

/// Numbered as in CUDA.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AddressMode {
    Wrap,
    Clamp,
    Mirror,
    Border,
}

/// A float that becomes a normalised channel is first cut to this many bits more than the channel's.
pub const GUARD_BITS: u32 = 4;

/// The hardware's description of an image.
pub type ImageDescriptor = [u32; 8];

const FIELD_WORDS: usize = 32;
pub const MAX_LEVELS: usize = 16;

#[derive(Debug, Clone, Default)]
#[repr(C)]
pub struct Header {
    fields: [u32; FIELD_WORDS],
    /// With channels that are unsigned, and as wide as can be.
    pub levels: [ImageDescriptor; MAX_LEVELS],
    /// The texels in their own format, for the texture unit. A buffer takes the first half.
    pub unit_image: ImageDescriptor,
    pub unit_sampler: [u32; 4],
    /// Keeps the next header on a cache line's start.
    _padding: [u32; 4],
}

impl Index<Field> for Header {
    type Output = u32;

    fn index(&self, field: Field) -> &u32 {
        &self.fields[field as usize]
    }
}

impl IndexMut<Field> for Header {
    fn index_mut(&mut self, field: Field) -> &mut u32 {
        &mut self.fields[field as usize]
    }
}
