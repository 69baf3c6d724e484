//! DS: the local data share.

use super::ADDRESS;
use super::space::{Lds, Space};
use super::transfer::{Registers, Transfer};
use crate::LANES;
use crate::bits::Bits;
use crate::host::vectorised;
use crate::isa::{Decoder, vector};
use crate::wave::{lanes, sgpr, temporary};

pub(in crate::isa) fn ds(decoder: &mut Decoder, words: u64) -> Option<()> {
    let mnemonic = decoder.mnemonic("ds", words.field(25, 18))?;
    let [address, data, second_data, destination] =
        [32, 40, 48, 56].map(|low| words.field(low + 7, low) as usize);
    let (offset, global_data_share) = (words.field(15, 0), words.bit(17));
    match mnemonic {
        _ if global_data_share => return None,
        "nop" => decoder.hint(),
        "swizzle_b32" => vector::swizzle(decoder, destination, address, offset),
        "permute_b32" => vector::permute(decoder, false, [destination, address, data], offset),
        "bpermute_b32" => vector::permute(decoder, true, [destination, address, data], offset),
        "append" => count_lanes(decoder, destination, offset, u64::wrapping_add),
        "consume" => count_lanes(decoder, destination, offset, u64::wrapping_sub),
        _ => {
            let registers = Registers {
                address: ADDRESS,
                data,
                second_data: Some(second_data),
                destination,
            };
            return transfer(decoder, mnemonic, registers, address, offset);
        }
    }
    Some(())
}

fn transfer(
    decoder: &mut Decoder,
    mnemonic: &str,
    registers: Registers,
    base: usize,
    offset: u32,
) -> Option<()> {
    let transfer = Transfer::parse(mnemonic, mnemonic.contains("_rtn"))?;
    if mnemonic.contains("addtid") {
        decoder.step(move |wave| {
            wave.v[ADDRESS] = lanes(|lane| offset + wave.s[sgpr::M0].field(15, 0) + 4 * lane as u32)
        });
    } else if mnemonic.contains("2addr") {
        let unit = transfer.bytes as u32 * if mnemonic.contains("stride64") { 64 } else { 1 };
        let second = Registers {
            address: temporary::PARTS[1],
            data: registers.second_data?,
            second_data: None,
            destination: registers.destination + transfer.words(),
        };
        addresses(decoder, registers.address, base, unit * offset.field(7, 0));
        addresses(decoder, second.address, base, unit * offset.field(15, 8));
        // An exchange may return its first value into the register that holds its second.
        let data = temporary::PARTS[2];
        if mnemonic.contains("_rtn") {
            decoder.step(move |wave| wave.v.copy_within(second.data..second.data + 2, data));
        }
        transfer.emit::<Lds>(decoder, registers)?;
        return transfer.emit::<Lds>(
            decoder,
            if mnemonic.contains("_rtn") {
                Registers {
                    data,
                    second_data: Some(data),
                    ..second
                }
            } else {
                second
            },
        );
    } else {
        addresses(decoder, registers.address, base, offset);
    }
    transfer.emit::<Lds>(decoder, registers)
}

fn addresses(decoder: &mut Decoder, to: usize, base: usize, offset: u32) {
    decoder.push(vectorised(
        #[inline(always)]
        move |wave| wave.v[to] = lanes(|lane| wave.v[base][lane].wrapping_add(offset)),
    ));
}

/// Changes a counter by the number of active lanes, and gives them all its old value.
fn count_lanes(
    decoder: &mut Decoder,
    destination: usize,
    offset: u32,
    change: fn(u64, u64) -> u64,
) {
    decoder.access(move |wave, bus| {
        let address = wave.s[sgpr::M0].field(15, 0) + offset;
        let old = Lds::update(bus, 0, address.into(), false, |old| {
            change(old, wave.exec().count_ones().into())
        })?;
        wave.write(destination, &[old as u32; LANES]);
        Ok(())
    });
}
