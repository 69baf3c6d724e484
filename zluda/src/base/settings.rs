//! The environment's settings, read once by `cuInit`.

use std::sync::OnceLock;

use crate::error::Result;

const DEFAULT_PINNED_MIB: usize = 256;

static SETTINGS: OnceLock<Settings> = OnceLock::new();

#[derive(Clone, Copy)]
pub struct Settings {
    pub packed_formats: PackedFormats,
    /// The most freed pinned memory to keep for reuse.
    pub pinned_budget: usize,
    /// `REDSHIM_TEXTURES`: whether lookups may go to the texture unit.
    pub uses_texture_unit: bool,
}

/// `REDSHIM_PACKED_FORMATS`: how format 80, which HIP lacks, is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackedFormats {
    /// As four 16-bit channels. Copies convert on the host, so they cannot be asynchronous.
    Cpu,
    /// As the packed words themselves.
    Gpu,
}

pub fn read() -> Result {
    let settings = Settings {
        packed_formats: PackedFormats::from_environment()?,
        pinned_budget: pinned_budget()?,
        uses_texture_unit: uses_texture_unit()?,
    };
    SETTINGS.get_or_init(|| settings);
    Ok(())
}

pub fn get() -> Result<&'static Settings> {
    (SETTINGS.get()).ok_or_else(|| error!(NOT_INITIALIZED, "cuInit has not succeeded"))
}

impl PackedFormats {
    fn from_environment() -> Result<Self> {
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

fn uses_texture_unit() -> Result<bool> {
    let setting = std::env::var_os("REDSHIM_TEXTURES").unwrap_or_default();
    match setting.to_ascii_lowercase().to_str() {
        Some("" | "auto") => Ok(true),
        Some("exact") => Ok(false),
        _ => bail!(
            INVALID_VALUE,
            "REDSHIM_TEXTURES is {setting:?}; it takes auto or exact"
        ),
    }
}

fn pinned_budget() -> Result<usize> {
    let text = std::env::var_os("REDSHIM_PINNED_CACHE_MIB").unwrap_or_default();
    let mebibytes = match text.to_str().map(str::trim) {
        Some("") => Some(DEFAULT_PINNED_MIB),
        digits => digits.and_then(|digits| digits.parse().ok()),
    };
    let bytes = mebibytes.map(|count: usize| count.saturating_mul(1 << 20));
    bytes.ok_or_else(|| {
        error!(
            INVALID_VALUE,
            "REDSHIM_PINNED_CACHE_MIB is {text:?}, not a whole number"
        )
    })
}
