//! The part of a texture's header that says how it is sampled.

use cuda_types::*;
use kernels::texture::{AddressMode, Field, GUARD_BITS, Header, Number, flag, shape};

use super::resource::Resource;
use crate::base::format::Texels;
use crate::error::{Result, known_flags};

/// NVIDIA's driver takes two flags that it does not document.
pub const KNOWN_FLAGS: u32 = 0x7f;

pub(super) const MODES: [Field; 3] = [Field::ModeX, Field::ModeY, Field::ModeZ];
pub(super) const BORDER: [Field; 4] = [
    Field::BorderR,
    Field::BorderG,
    Field::BorderB,
    Field::BorderA,
];

pub fn check(resource: &Resource, sampler: &CUDA_TEXTURE_DESC) -> Result {
    known_flags(sampler.flags, KNOWN_FLAGS)?;
    let modes = sampler.addressMode.map(|mode| mode.0);
    let filters = [sampler.filterMode.0, sampler.mipmapFilterMode.0];
    let has = |flag| sampler.flags & flag != 0;
    let rules = [
        (sampler.reserved == [0; 12], "reserved words must be 0"),
        (
            modes[..resource.axes]
                .iter()
                .all(|&mode| mode <= AddressMode::Border as u32),
            "an address mode is unknown",
        ),
        (
            filters.iter().all(|&filter| filter <= 1),
            "a filter mode is unknown",
        ),
        (
            !has(CU_TRSF_SEAMLESS_CUBEMAP) || resource.shapes == shape::CUBE,
            "only a cubemap can be seamless",
        ),
        (
            has(CU_TRSF_SRGB) || resource.texels.number != Number::Srgb,
            "an sRGB format needs CU_TRSF_SRGB",
        ),
    ];
    if let Some((_, rule)) = rules.iter().find(|(is_kept, _)| !is_kept) {
        bail!(INVALID_VALUE, "in the texture's description, {rule}");
    }
    ensure!(
        resource.texels.compression <= 5,
        NOT_SUPPORTED,
        "BC6H and BC7 arrays can be copied, but kernels cannot sample them"
    );
    Ok(())
}

/// How the flags have a format read.
fn as_read(texels: Texels, flags: u32) -> Number {
    let is_promoted = flags & CU_TRSF_READ_AS_INTEGER == 0 && texels.bits < 32;
    let number = match texels.number {
        Number::Unsigned if is_promoted => Number::Unorm,
        Number::Signed if is_promoted => Number::Snorm,
        number => number,
    };
    let is_curved = number == Number::Unorm && texels.bits == 8 && flags & CU_TRSF_SRGB != 0;
    if is_curved { Number::Srgb } else { number }
}

pub fn texture_header(resource: &Resource, sampler: &CUDA_TEXTURE_DESC) -> Result<Header> {
    check(resource, sampler)?;
    let mut header = resource.header()?;
    let number = as_read(resource.texels, sampler.flags);
    header[Field::Number] = number as u32;

    let may_repeat =
        sampler.flags & CU_TRSF_NORMALIZED_COORDINATES != 0 || resource.shapes == shape::CUBE;
    let is_normalised = may_repeat || resource.is_mipmapped;
    let is_seamless = sampler.flags & CU_TRSF_SEAMLESS_CUBEMAP != 0;
    let modes = sampler.addressMode.map(|mode| match mode {
        CUaddress_mode::CU_TR_ADDRESS_MODE_BORDER if !is_seamless => AddressMode::Border,
        _ if is_seamless || !may_repeat => AddressMode::Clamp,
        CUaddress_mode::CU_TR_ADDRESS_MODE_WRAP => AddressMode::Wrap,
        CUaddress_mode::CU_TR_ADDRESS_MODE_MIRROR => AddressMode::Mirror,
        _ => AddressMode::Clamp,
    });
    for (field, mode) in MODES.into_iter().zip(modes) {
        header[field] = mode as u32;
    }

    let is_linear = |filter| filter == CUfilter_mode::CU_TR_FILTER_MODE_LINEAR;
    let is_plain = !is_normalised
        && !is_linear(sampler.filterMode)
        && !modes.contains(&AddressMode::Border)
        && number != Number::Srgb
        && resource.texels.compression == 0;
    for (is_set, flag) in [
        (is_normalised, flag::NORMALISED_COORDINATES),
        (is_linear(sampler.filterMode), flag::LINEAR),
        (
            is_linear(sampler.mipmapFilterMode) && resource.is_mipmapped,
            flag::LINEAR_LEVELS,
        ),
        (is_seamless, flag::SEAMLESS),
        (is_plain, flag::PLAIN),
    ] {
        header[Field::Flags] |= if is_set { flag } else { 0 };
    }

    let in_256ths =
        |level: f32, low: f32, high: f32| (level.clamp(low, high) * 256.0) as i32 as u32;
    let top = (header[Field::Levels] - 1) as f32;
    header[Field::Bias] = in_256ths(sampler.mipmapLevelBias, -16.0, 15.999);
    header[Field::LowestLevel] = in_256ths(sampler.minMipmapLevelClamp, 0.0, top);
    header[Field::HighestLevel] =
        in_256ths(sampler.maxMipmapLevelClamp, 0.0, top).max(header[Field::LowestLevel]);

    let texels = Texels {
        number,
        ..resource.texels
    };
    for (channel, field) in (0..).zip(BORDER) {
        header[field] = border_code(texels, channel, sampler.borderColor[channel as usize]);
    }
    if sampler.maxAnisotropy > 1 && resource.is_mipmapped {
        warn_once_of_anisotropy();
    }
    Ok(header)
}

fn warn_once_of_anisotropy() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| log::warn!("maxAnisotropy is ignored: lookups with gradients are isotropic"));
}

/// The border takes the precision of the texture. Integers take the value's bits.
fn border_code(texels: Texels, channel: u32, value: f32) -> u32 {
    let bits = if texels.is_packed() { 16 } else { texels.bits };
    let (word, spare) = (value.to_bits(), 32 - bits);
    match texels.number {
        Number::Unsigned => word << spare >> spare,
        Number::Signed => ((word << spare) as i32 >> spare) as u32,
        Number::Float if bits == 32 => word,
        Number::Float => half_towards_zero(value),
        Number::Snorm if value < 0.0 => normalised(-value, bits - 1).wrapping_neg(),
        Number::Snorm => normalised(value, bits - 1),
        Number::Srgb if channel == 0 || (channel < 3 && texels.channels == 4) => {
            let curved = match value {
                ..=0.003_130_8 => value * 12.92,
                _ => 1.055 * value.powf(1.0 / 2.4) - 0.055,
            };
            u32::from((curved * 255.0).round() as u8)
        }
        Number::Unorm | Number::Srgb => normalised(value, bits),
    }
}

fn normalised(value: f32, bits: u32) -> u32 {
    let kept = bits + GUARD_BITS;
    let fixed = (value.clamp(0.0, 1.0) * (1 << kept) as f32) as u64;
    ((fixed * ((1 << bits) - 1) + (1 << (kept - 1)) - 1) >> kept) as u32
}

fn half_towards_zero(value: f32) -> u32 {
    const SMALLEST_NORMAL: f32 = 1.0 / (1 << 14) as f32;
    let (word, size) = (value.to_bits(), value.abs());
    let magnitude = match size {
        ..SMALLEST_NORMAL => (size * (1 << 24) as f32) as u32,
        ..f32::INFINITY => (size.min(65504.0).to_bits() >> 13) - ((127 - 15) << 10),
        _ => 0x7c00 | word >> 13 & 0x3ff,
    };
    word >> 16 & 0x8000 | magnitude
}
