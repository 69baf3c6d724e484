//! Fat binaries: a header, then one entry for each form of the same code.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::compression::Compression;
use super::{FATBIN, cubin, field, invalid, no_ptx, too_large, without_padding};
use crate::Error;

pub const HEADER_BYTES: usize = 16;
const VERSION: usize = 1;

/// An entry's header holds at least the fields up to its flags.
const SHORTEST_ENTRY: usize = 48;
const KIND_PTX: usize = 1;
const KIND_CUBIN: usize = 2;
const FLAG_LZ4: usize = 0x2000;
const FLAG_ZSTD: usize = 0x8000;
/// A target such as `sm_90a`, whose code may use what only that one GPU has.
const FLAG_SPECIFIC: usize = 0x10_0000;

/// The compute capability that the driver reports.
const DEVICE_TARGET: u32 = 86;
/// Finding a cubin's PTX means decompressing it, so only the likeliest are searched.
const CUBINS_SEARCHED: usize = 4;
/// Far more than a cubin without code measures.
const PLACEHOLDER_BYTES: usize = 64 << 10;

struct Entry<'a> {
    kind: usize,
    target: u32,
    is_specific: bool,
    payload: &'a [u8],
    /// With the size that the entry claims to expand to.
    compression: Option<(Compression, usize)>,
}

/// The whole length that a fat binary's header claims.
pub fn claimed_length(header: &[u8]) -> Result<usize, Error> {
    let fields = || {
        Some((
            field::<2>(header, 4)?,
            field::<2>(header, 6)?,
            field::<8>(header, 8)?,
        ))
    };
    match fields() {
        Some((VERSION, own @ HEADER_BYTES.., entries)) => Ok(own.saturating_add(entries)),
        Some((VERSION, ..)) | None => Err(invalid("the fat binary's header is cut short")),
        Some((version, ..)) => Err(invalid(format!(
            "the fat binary has version {version}, not {VERSION}"
        ))),
    }
}

/// The fat binaries anywhere inside a program, a library or an object file, whatever its format.
pub fn fatbins_in(mut file: &[u8]) -> Vec<&[u8]> {
    let (finder, mut found) = (memchr::memmem::Finder::new(FATBIN), Vec::new());
    while let Some(start) = finder.find(file) {
        file = &file[start..];
        let fatbin = claimed_length(file)
            .ok()
            .and_then(|length| file.get(..length));
        let fatbin = fatbin.filter(|bytes| Entry::split_off(&bytes[HEADER_BYTES..]).is_some());
        found.extend(fatbin);
        file = &file[fatbin.unwrap_or(FATBIN).len()..];
    }
    found
}

/// Whether it is the one without code that nvcc's link step adds to every program.
pub fn is_placeholder(fatbin: &[u8]) -> bool {
    let entries = entries(fatbin).unwrap_or_default();
    let has_no_code = |entry: &Entry| {
        let contents = entry.contents(PLACEHOLDER_BYTES);
        entry.kind == KIND_CUBIN && contents.is_ok_and(|cubin| cubin::has_no_code(&cubin))
    };
    !entries.is_empty() && entries.iter().all(has_no_code)
}

/// The PTX that suits the device best, or else what a cubin carries.
pub fn ptx_files(fatbin: &[u8], mut room: usize) -> Result<Vec<Cow<'_, [u8]>>, Error> {
    let mut entries = entries(fatbin)?;
    entries.sort_by_key(Entry::rank);
    let of_kind = |kind| entries.iter().filter(move |entry| entry.kind == kind);
    if let Some(best) = of_kind(KIND_PTX).next() {
        return Ok(vec![without_padding(best.contents(room)?)]);
    }
    for entry in of_kind(KIND_CUBIN).take(CUBINS_SEARCHED) {
        let contents = entry.contents(room)?;
        room = room.saturating_sub(contents.len());
        if let Ok(files) = cubin::ptx_files(&contents) {
            return Ok(files);
        }
    }
    let mut targets: Vec<_> = of_kind(KIND_CUBIN).map(|entry| entry.target).collect();
    targets.sort_unstable();
    targets.dedup();
    targets.truncate(16);
    Err(no_ptx(&targets))
}

fn entries(fatbin: &[u8]) -> Result<Vec<Entry<'_>>, Error> {
    let (length, present) = (claimed_length(fatbin)?, fatbin.len());
    let start = field::<2>(fatbin, 6).unwrap_or(HEADER_BYTES);
    let mut rest = fatbin.get(start..length).ok_or_else(|| {
        invalid(format!(
            "the fat binary claims {length} bytes, but ends after {present}"
        ))
    })?;
    let mut entries = Vec::new();
    while !rest.is_empty() {
        let (entry, after) = Entry::split_off(rest).ok_or_else(|| {
            let offset = length - rest.len();
            invalid(format!(
                "the fat binary's entry at byte {offset} has impossible sizes"
            ))
        })?;
        entries.push(entry);
        rest = after;
    }
    Ok(entries)
}

impl<'a> Entry<'a> {
    fn split_off(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let header_bytes = field::<4>(bytes, 4).filter(|&size| size >= SHORTEST_ENTRY)?;
        let (header, rest) = bytes.split_at_checked(header_bytes)?;
        let (mut payload, rest) = rest.split_at_checked(field::<8>(header, 8)?)?;
        let flags = field::<8>(header, 40)?;
        let method = match (flags & FLAG_LZ4, flags & FLAG_ZSTD) {
            (0, 0) => None,
            (_, 0) => Some(Compression::Lz4),
            (0, _) => Some(Compression::Zstd),
            _ => return None,
        };
        let mut compression = None;
        if let Some(method) = method {
            payload = payload.get(..field::<4>(header, 16)?)?;
            compression = Some((method, field::<8>(header, 56)?));
        }
        let entry = Self {
            kind: field::<2>(header, 0)?,
            target: field::<4>(header, 28)? as u32,
            is_specific: flags & FLAG_SPECIFIC != 0,
            payload,
            compression,
        };
        Some((entry, rest))
    }

    /// Least is best: the newest target that the device has, which is NVIDIA's choice too. Failing
    /// that the oldest above it, which uses the fewest features that we may lack.
    fn rank(&self) -> impl Ord + use<> {
        let excess = self.target.saturating_sub(DEVICE_TARGET);
        (self.is_specific, excess, Reverse(self.target))
    }

    fn contents(&self, room: usize) -> Result<Cow<'a, [u8]>, Error> {
        match self.compression {
            None => Ok(self.payload.into()),
            Some((_, claimed)) if claimed > room => Err(too_large()),
            Some((method, claimed)) => Ok(method.expand(self.payload, claimed)?.into()),
        }
    }
}
