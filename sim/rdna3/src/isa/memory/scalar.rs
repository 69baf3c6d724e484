//! SMEM: loads into scalar registers.

use crate::bits::{Bits, sign_extend};
use crate::fault::Outcome;
use crate::isa::operand::{Kind, Uniform, scalar_destination};
use crate::isa::{Decoder, control};
use crate::memory::{Access, View};
use crate::texture::Buffer;

pub(in crate::isa) fn smem(decoder: &mut Decoder, words: u64) -> Option<()> {
    let mnemonic = decoder.mnemonic("smem", words.field(25, 18))?;
    if mnemonic.ends_with("_inv") {
        control::memory_fence(decoder);
        return Some(());
    }
    let (name, bits) = mnemonic.split_once("load_b")?;
    let count = bits.parse::<usize>().ok()? / 32;
    let (base, destination) = (
        2 * words.field(5, 0) as usize,
        scalar_destination(words.field(12, 6)),
    );
    let (register_offset, constant_offset) = (
        Uniform::decode(words.field(63, 57), 0, Kind::B32)?,
        sign_extend(words >> 32, 21),
    );
    let through_descriptor = name == "buffer_";
    decoder.access(move |wave, bus| {
        let offset = register_offset
            .read(wave)
            .wrapping_add_signed(constant_offset)
            & !3;
        let (start, in_range) = if through_descriptor {
            let buffer = Buffer::decode(wave.tuple(base));
            let size = u64::from(buffer.records) * u64::from(buffer.stride.max(1));
            (
                buffer.address,
                (size.saturating_sub(offset) / 4).min(count as u64) as usize,
            )
        } else {
            (wave.pair(base), count)
        };
        let registers = &mut wave.s[destination..destination + count];
        registers.fill(0);
        load(
            &mut bus.memory,
            start.wrapping_add(offset) & !3,
            &mut registers[..in_range],
        )
    });
    Some(())
}

fn load(memory: &mut View, address: u64, registers: &mut [u32]) -> Outcome {
    let mut bytes = [0; 64];
    let size = 4 * registers.len();
    if let Err(fault) = memory.read(address, &mut bytes[..size]) {
        // LLVM widens an aligned scalar load, say from 12 bytes to 16, since that cannot reach
        // another page. So such a load may run past the end of an allocation, and gets zeros there.
        if !address.is_multiple_of(size as u64) || memory.check(address, 1, Access::Read).is_err() {
            return Err(fault);
        }
        for (address, byte) in (address..).zip(bytes[..size].chunks_mut(1)) {
            if memory.read(address, byte).is_err() {
                break;
            }
        }
    }
    for (register, word) in registers.iter_mut().zip(bytes.as_chunks().0) {
        *register = u32::from_le_bytes(*word);
    }
    Ok(())
}
