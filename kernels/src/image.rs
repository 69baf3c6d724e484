//! Tells the kinds of image apart, and finds the PTX text in one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, ErrorKind};

const TOO_LONG: usize = ptx::MAX_SOURCE_BYTES + 1;

const ELF: &[u8] = b"\x7fELF";
const FATBIN: &[u8] = &0xba55_ed50_u32.to_le_bytes();
const FATBIN_WRAPPER: &[u8] = &0x4662_43b1_u32.to_le_bytes();

/// The part of an ELF header that ends with the machine number.
const ELF_PREFIX: usize = 20;
const EM_CUDA: &[u8] = &190_u16.to_le_bytes();

/// Reads a file, but no more of it than shows that it is too large.
pub fn read_image_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(TOO_LONG as u64)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The bytes of an image that comes with no length, as far as [`ptx_text`] reads them.
///
/// # Safety
/// `image` points at NUL-terminated text or at a whole binary image, which outlives `'a`.
pub unsafe fn bytes_at<'a>(image: *const u8) -> &'a [u8] {
    // SAFETY: no magic number holds a NUL, so either way the bytes up to the first are readable.
    let text_length = |limit| (0..limit).find(|&index| unsafe { *image.add(index) } == 0);
    // SAFETY: the callers below have established that `length` bytes are readable.
    let first = |length| unsafe { std::slice::from_raw_parts(image, length) };
    match first(text_length(4).unwrap_or(4)) {
        ELF => first(ELF_PREFIX),
        magic @ (FATBIN | FATBIN_WRAPPER) => magic,
        _ => first(text_length(TOO_LONG).unwrap_or(TOO_LONG)),
    }
}

pub fn ptx_text(image: &[u8]) -> Result<&[u8], Error> {
    let (kind, problem) = match image.get(..4) {
        Some(ELF) if image.get(ELF_PREFIX - 2..ELF_PREFIX) == Some(EM_CUDA) => (
            ErrorKind::NoBinaryForGpu,
            "the image is a cubin, machine code for an NVIDIA GPU; build it as PTX (nvcc -ptx)",
        ),
        Some(ELF) => (
            ErrorKind::InvalidImage,
            "the image is an ELF file, but not a CUDA one",
        ),
        Some(FATBIN | FATBIN_WRAPPER) => (
            ErrorKind::NoBinaryForGpu,
            "the image is a fat binary, which is not supported; build it as PTX (nvcc -ptx)",
        ),
        _ if image.starts_with(b"\xff\xfe") || image.starts_with(b"\xfe\xff") => (
            ErrorKind::InvalidImage,
            "the image is UTF-16 text; save PTX as ASCII or UTF-8",
        ),
        _ if image.len() >= TOO_LONG => return Ok(image),
        _ => {
            let end = image.iter().rposition(|&byte| byte != 0);
            return Ok(&image[..end.map_or(0, |last| last + 1)]);
        }
    };
    Err(Error::new(kind, problem))
}
