//! From an encoding and an opcode to a mnemonic, which is what the rest of the decoder matches on.

use std::collections::HashMap;
use std::sync::LazyLock;

static MNEMONICS: LazyLock<HashMap<(&str, u32), &str>> = LazyLock::new(|| {
    let run = |line: &'static str| {
        let mut words = line.split(' ');
        let (encoding, first) = (words.next()?, words.next()?.parse::<u32>().ok()?);
        Some(
            (first..)
                .zip(words)
                .map(move |(opcode, name)| ((encoding, opcode), name)),
        )
    };
    let lines = include_str!("opcodes.txt").lines();
    lines
        .filter(|line| !line.starts_with('#'))
        .filter_map(run)
        .flatten()
        .collect()
});

pub(super) fn mnemonic(encoding: &'static str, opcode: u32) -> Option<&'static str> {
    MNEMONICS.get(&(encoding, opcode)).copied()
}

/// Splits `add_nc_u32` into `add_nc` and `u32`.
pub(super) fn split_type(mnemonic: &str) -> (&str, &str) {
    mnemonic.rsplit_once('_').unwrap_or((mnemonic, ""))
}
