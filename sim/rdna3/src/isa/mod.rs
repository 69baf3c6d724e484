//! Decodes machine code into steps: closures that each act on a whole wave.
//!
//! A plain instruction is one step. Modifiers, constants and the like become further steps that
//! work through temporary registers, so the common case pays nothing for them. For the same reason
//! the floating-point mode is fixed while decoding, and an instruction that changes it ends a block.
//!
//! A function here that returns `None` has met an instruction that we do not know.

mod control;
mod memory;
mod opcodes;
mod operand;
mod scalar;
mod vector;

use crate::bits::{Bits, join};
use crate::dispatch::Counts;
use crate::fault::{Cause, Outcome};
use crate::wave::{Bus, Mode, Wave, sgpr};

/// Keeps a block short enough that a wave's turn ends in good time.
const LONGEST_BLOCK: u64 = 512;

pub(crate) type Step = Box<dyn Fn(&mut Wave, &mut Bus) -> Outcome + Send + Sync>;

/// What a wave does after a block.
#[derive(Clone, Copy, Default)]
pub(crate) enum Then {
    #[default]
    Continue,
    Sleep,
    Barrier,
    End,
}

/// Instructions that always run together. A branch is a step that sets the wave's `pc`.
#[derive(Default)]
pub(crate) struct Block {
    pub steps: Vec<Step>,
    /// The address of the instruction that each step belongs to.
    pub step_addresses: Vec<u64>,
    pub last_address: u64,
    /// The address after the last instruction.
    pub end: u64,
    pub counts: Counts,
    pub then: Then,
}

/// Decodes the block at the start of `words`, which are at `address`.
pub(crate) fn decode(words: &[u32], address: u64, mode: Mode) -> Block {
    let block = Block {
        end: address,
        ..Block::default()
    };
    let mut decoder = Decoder {
        words,
        length: 0,
        mode,
        opcode: None,
        ended: false,
        block,
    };
    while !decoder.ended
        && !decoder.words.is_empty()
        && decoder.block.counts.instructions < LONGEST_BLOCK
    {
        decoder.instruction();
    }
    decoder.block
}

struct Decoder<'a> {
    /// The code from the current instruction on.
    words: &'a [u32],
    /// The number of words of the current instruction that have been read.
    length: usize,
    mode: Mode,
    /// The encoding and opcode of the current instruction, once known.
    opcode: Option<(&'static str, u32)>,
    ended: bool,
    block: Block,
}

impl Decoder<'_> {
    fn instruction(&mut self) {
        let (address, first_step) = (self.block.end, self.block.steps.len());
        (self.length, self.opcode) = (0, None);
        if self.by_encoding().is_none() {
            self.block.steps.truncate(first_step);
            self.fail(self.unknown_instruction());
        }
        self.words = &self.words[self.length..];
        self.block
            .step_addresses
            .resize(self.block.steps.len(), address);
        self.block.last_address = address;
        self.block.end = self.next_address();
        self.block.counts.instructions += 1;
    }

    fn by_encoding(&mut self) -> Option<()> {
        let word = self.word()?;
        match word.field(31, 23) {
            0..=0b0_1111_1111 => vector::compact(self, word),
            0b1_0111_1101 => scalar::sop1(self, word),
            0b1_0111_1110 => scalar::sopc(self, word),
            0b1_0111_1111 => control::sopp(self, word),
            0b1_0110_0000..=0b1_0111_1100 => scalar::sopk(self, word),
            0b1_0000_0000..=0b1_0101_1111 => scalar::sop2(self, word),
            _ => {
                let words = join(word, self.word()?);
                match word.field(31, 26) {
                    0b110010 => vector::vopd(self, words),
                    0b110011 if word.field(25, 24) == 0 => vector::vop3p(self, words),
                    0b110101 => vector::vop3(self, words),
                    0b110110 => memory::ds(self, words),
                    0b110111 => memory::flat(self, words),
                    0b111000 => memory::mubuf(self, words),
                    0b111100 => memory::mimg(self, words),
                    0b111101 => memory::smem(self, words),
                    _ => None,
                }
            }
        }
    }

    fn unknown_instruction(&self) -> Cause {
        let name = match self.opcode {
            None => "unknown encoding".into(),
            Some((encoding, opcode)) => match opcodes::mnemonic(encoding, opcode) {
                Some(mnemonic) => format!("{encoding} {mnemonic}"),
                None => format!("{encoding} opcode {opcode}"),
            },
        };
        Cause::UnknownInstruction {
            name,
            words: self.words[..self.length].to_vec(),
        }
    }

    /// Reads one more word of the current instruction.
    fn word(&mut self) -> Option<u32> {
        let word = *self.words.get(self.length)?;
        self.length += 1;
        Some(word)
    }

    /// Reads the literal that follows an instruction, if one of these operands refers to it.
    fn literal(&mut self, operands: &[u32]) -> Option<u32> {
        if operands.contains(&operand::LITERAL) {
            self.word()
        } else {
            Some(0)
        }
    }

    fn mnemonic(&mut self, encoding: &'static str, opcode: u32) -> Option<&'static str> {
        self.opcode = Some((encoding, opcode));
        opcodes::mnemonic(encoding, opcode)
    }

    /// The address after the words read so far.
    fn next_address(&self) -> u64 {
        self.block.end + 4 * self.length as u64
    }

    fn push(&mut self, step: Step) {
        self.block.steps.push(step);
    }

    /// Adds a step that works on registers alone.
    fn step(&mut self, work: impl Fn(&mut Wave) + Send + Sync + 'static) {
        self.push(Box::new(move |wave, _| {
            work(wave);
            Ok(())
        }));
    }

    /// Adds a step that reaches beyond the wave, and so can fail.
    fn access(&mut self, work: impl Fn(&mut Wave, &mut Bus) -> Outcome + Send + Sync + 'static) {
        self.push(Box::new(work));
    }

    /// Undoes a step that saved EXEC in order to leave some lanes out of this instruction.
    fn restore_exec(&mut self) {
        self.step(|wave| wave.s[sgpr::EXEC] = wave.s[sgpr::SAVED_EXEC]);
    }

    fn hint(&mut self) {
        self.block.counts.hints += 1;
    }

    fn end_block(&mut self, then: Then) {
        (self.block.then, self.ended) = (then, true);
    }

    /// Makes the wave fault when it gets here.
    fn fail(&mut self, cause: Cause) {
        self.access(move |_, _| Err(cause.clone().into()));
        self.end_block(Then::End);
    }
}
