//! Program control: branches, waits, messages and the hardware registers.

use super::operand::Uniform;
use super::{Decoder, Then};
use crate::bits::{Bits, low_mask};
use crate::fault::Cause;
use crate::wave::{Wave, sgpr};
use crate::{LDS_APERTURE, REALTIME_HZ, SCRATCH_APERTURE, SHADER_CLOCK_MHZ, host};
use std::sync::atomic::{Ordering, fence};

const MESSAGE_INTERRUPT: u32 = 1;
const MESSAGE_DEALLOCATE_VGPRS: u32 = 3;
const MESSAGE_GET_REALTIME: u32 = 131;
/// Without a debugger, the trap handler returns from this one.
const DEBUG_TRAP: u32 = 3;

const REGISTER_MODE: u32 = 1;
const REGISTER_MEMORY_BASES: u32 = 15;
const REGISTER_HARDWARE_ID: u32 = 23;
const REGISTER_SHADER_CYCLES: u32 = 29;
/// Rounding, denormals, DX10_CLAMP and IEEE.
const MODELLED_MODE_BITS: u32 = 0x3ff;

pub(super) fn sopp(decoder: &mut Decoder, word: u32) -> Option<()> {
    let immediate = word.field(15, 0);
    match decoder.mnemonic("sopp", word.field(22, 16))? {
        "nop"
        | "clause"
        | "delay_alu"
        | "waitcnt"
        | "waitcnt_depctr"
        | "wait_idle"
        | "setprio"
        | "set_inst_prefetch_distance"
        | "wakeup"
        | "icache_inv"
        | "incperflevel"
        | "decperflevel"
        | "ttracedata"
        | "ttracedata_imm" => decoder.hint(),
        "branch" => branch(decoder, immediate, |_| true),
        "cbranch_scc0" => branch(decoder, immediate, |wave| !wave.scc),
        "cbranch_scc1" => branch(decoder, immediate, |wave| wave.scc),
        "cbranch_vccz" => branch(decoder, immediate, |wave| wave.s[sgpr::VCC] == 0),
        "cbranch_vccnz" => branch(decoder, immediate, |wave| wave.s[sgpr::VCC] != 0),
        "cbranch_execz" => branch(decoder, immediate, |wave| wave.exec() == 0),
        "cbranch_execnz" => branch(decoder, immediate, |wave| wave.exec() != 0),
        "endpgm" => decoder.end_block(Then::End),
        "barrier" => decoder.end_block(Then::Barrier),
        "sleep" => decoder.end_block(Then::Sleep),
        "round_mode" => set_mode(decoder, 0, 4, Uniform::Constant(immediate.into())),
        "denorm_mode" => set_mode(decoder, 4, 4, Uniform::Constant(immediate.into())),
        "trap" if immediate == DEBUG_TRAP => {}
        "trap" => decoder.fail(Cause::Trap(immediate)),
        "sendmsg" if immediate == MESSAGE_DEALLOCATE_VGPRS => decoder.hint(),
        "sendmsg" if immediate == MESSAGE_INTERRUPT => decoder.access(|_, bus| {
            (bus.interrupt)();
            Ok(())
        }),
        _ => return None,
    }
    Some(())
}

pub(super) fn branch(
    decoder: &mut Decoder,
    words: u32,
    taken: impl Fn(&Wave) -> bool + Send + Sync + 'static,
) {
    let target = decoder
        .next_address()
        .wrapping_add_signed(4 * i64::from(words as i16));
    decoder.step(move |wave| {
        if taken(wave) {
            wave.pc = target;
        }
    });
    decoder.end_block(Then::Continue);
}

/// Jumps to `target`, and leaves the return address in the pair `link`.
pub(super) fn call(decoder: &mut Decoder, target: Uniform, link: usize) {
    let next = decoder.next_address();
    decoder.step(move |wave| {
        wave.pc = target.read(wave);
        wave.set_pair(link, next);
    });
    decoder.end_block(Then::Continue);
}

/// Orders the wave's memory accesses as seen from other host threads.
pub(super) fn memory_fence(decoder: &mut Decoder) {
    decoder.step(|_| fence(Ordering::SeqCst));
}

/// The value that `s_sendmsg_rtn` returns for a message.
pub(super) fn reply(message: u32) -> Option<fn() -> u64> {
    (message == MESSAGE_GET_REALTIME).then_some(|| host::ticks(REALTIME_HZ))
}

/// The register, offset and size that the immediate of `s_getreg` and `s_setreg` selects.
fn selection(immediate: u32) -> (u32, u32, u32) {
    (
        immediate.field(5, 0),
        immediate.field(10, 6),
        immediate.field(15, 11) + 1,
    )
}

pub(super) fn get_register(
    decoder: &mut Decoder,
    immediate: u32,
    destination: usize,
) -> Option<()> {
    let (register, offset, size) = selection(immediate);
    let read: fn(&Wave) -> u32 = match register {
        REGISTER_MODE => |wave| wave.mode.0,
        REGISTER_MEMORY_BASES => |_| LDS_APERTURE | SCRATCH_APERTURE >> 16,
        REGISTER_HARDWARE_ID => |wave| wave.hardware_id,
        REGISTER_SHADER_CYCLES => {
            |_| host::ticks(u64::from(SHADER_CLOCK_MHZ) * 1_000_000).field(19, 0)
        }
        _ => return None,
    };
    decoder.step(move |wave| wave.s[destination] = read(wave) >> offset & low_mask(size) as u32);
    Some(())
}

pub(super) fn set_register(decoder: &mut Decoder, immediate: u32, value: Uniform) -> Option<()> {
    let (register, offset, size) = selection(immediate);
    (register == REGISTER_MODE).then(|| set_mode(decoder, offset, size, value))
}

fn set_mode(decoder: &mut Decoder, offset: u32, size: u32, value: Uniform) {
    let mask = (low_mask(size) << offset) as u32;
    decoder.access(move |wave, _| {
        let mode = wave.mode.0 & !mask | (value.read(wave) << offset) as u32 & mask;
        if mode & !MODELLED_MODE_BITS != 0 {
            return Err(Cause::Unsupported(format!("the value {mode:#x} of MODE")).into());
        }
        wave.mode.0 = mode;
        Ok(())
    });
    decoder.end_block(Then::Continue);
}
