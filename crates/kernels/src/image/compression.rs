//! Expands a fat binary's entries. Memory follows what the data yields, never what it claims.

use std::io::Read;

use lz4_flex::block::{DecompressError, decompress_into};
use ruzstd::decoding::StreamingDecoder;

use super::invalid;
use crate::Error;

/// PTX rarely shrinks by more, so LZ4's first buffer is usually its last.
const USUAL_RATIO: usize = 16;
/// What zstd's specification asks every decoder to accept.
const USUAL_WINDOW: usize = 8 << 20;

#[derive(Debug, Clone, Copy)]
pub enum Compression {
    /// One raw block, with no frame.
    Lz4,
    Zstd,
}

impl Compression {
    pub fn expand(self, data: &[u8], claimed: usize) -> Result<Vec<u8>, Error> {
        let expanded = match self {
            Self::Lz4 => lz4(data, claimed).map_err(|cause| cause.to_string()),
            Self::Zstd => zstd(data, claimed).map_err(|cause| cause.to_string()),
        };
        let problem = match expanded {
            Ok(bytes) if bytes.len() == claimed => return Ok(bytes),
            Ok(_) => format!("it does not expand to the {claimed} bytes that it claims"),
            Err(cause) => cause,
        };
        Err(invalid(format!(
            "the fat binary's {self:?} entry is damaged: {problem}"
        )))
    }
}

fn lz4(data: &[u8], claimed: usize) -> Result<Vec<u8>, DecompressError> {
    let mut capacity = (data.len() + 1) * USUAL_RATIO;
    loop {
        let mut bytes = vec![0; capacity.min(claimed)];
        match decompress_into(data, &mut bytes) {
            Err(DecompressError::OutputTooSmall { .. }) if capacity < claimed => capacity *= 2,
            outcome => {
                bytes.truncate(outcome?);
                return Ok(bytes);
            }
        }
    }
}

fn zstd(data: &[u8], claimed: usize) -> std::io::Result<Vec<u8>> {
    // The decoder holds back a window's worth before it yields anything.
    let window = claimed.next_power_of_two().max(USUAL_WINDOW);
    let decoder = StreamingDecoder::new_with_max_window_size(data, window as u64);
    let decoder = decoder.map_err(std::io::Error::other)?;
    let mut bytes = Vec::new();
    decoder.take(claimed as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
