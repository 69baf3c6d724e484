//! Writes to words of memory, and waits for them, in stream order.

use cuda_types::{
    CUstreamBatchMemOpParams as Given, CUstreamBatchMemOpType as Type,
    CUstreamWaitValue_flags as WaitFlags,
};
use smallvec::SmallVec;

use super::copy::{Claim, Extent, Layout, Linear};
use crate::error::{Result, known_flags};
use crate::hip::{Comparison, Queue, Word};

const NO_FLUSH: &str = "this GPU cannot flush remote writes";

/// Operations as the program gave them. Their addresses are looked up each time.
#[derive(Clone)]
pub struct Words(SmallVec<[Given; 1]>);

/// A write of one word, or with a comparison a wait for it.
struct WordOperation {
    /// By which HIP knows the word.
    address: usize,
    value: Word,
    comparison: Option<Comparison>,
}

impl Words {
    /// # Safety
    /// The program gave these operations, and keeps their words until they have run.
    pub unsafe fn new(given: &[Given]) -> Self {
        Self(given.into())
    }

    pub fn given(&self) -> &[Given] {
        &self.0
    }

    pub fn check(&self) -> Result {
        self.operations()
            .try_for_each(|operation| operation.map(drop))
    }

    pub fn run(&self, queue: Queue) -> Result {
        self.operations().try_for_each(|operation| {
            let WordOperation {
                address,
                value,
                comparison,
            } = operation?;
            match comparison {
                // SAFETY: promised to `new`.
                None => unsafe { queue.write_value(address, value) },
                Some(comparison) => queue.wait_for_value(address, comparison, value),
            }
        })
    }

    fn operations(&self) -> impl Iterator<Item = Result<WordOperation>> {
        let decoded = self.0.iter().filter_map(|given| decode(given).transpose());
        decoded.map(|operation| {
            let operation = operation?;
            let (address, bytes) = (operation.address, operation.value.bytes());
            ensure!(
                address.is_multiple_of(bytes),
                INVALID_VALUE,
                "{address:#x} is not aligned to {bytes} bytes"
            );
            // SAFETY: promised to `new`.
            let word = unsafe {
                Linear::new(
                    address,
                    Claim::Device,
                    Layout::default(),
                    Extent::line(bytes),
                    "word",
                )
            }?;
            if operation.comparison.is_none() {
                word.check_writable()?;
            }
            Ok(WordOperation {
                address: word.address(),
                ..operation
            })
        })
    }
}

fn comparison(flags: u32) -> Result<Comparison> {
    ensure!(
        flags & WaitFlags::CU_STREAM_WAIT_VALUE_FLUSH.0 == 0,
        NOT_SUPPORTED,
        "{NO_FLUSH}"
    );
    Ok(match WaitFlags(flags) {
        WaitFlags::CU_STREAM_WAIT_VALUE_GEQ => Comparison::AtLeast,
        WaitFlags::CU_STREAM_WAIT_VALUE_EQ => Comparison::Equal,
        WaitFlags::CU_STREAM_WAIT_VALUE_AND => Comparison::And,
        WaitFlags::CU_STREAM_WAIT_VALUE_NOR => Comparison::Nor,
        _ => bail!(INVALID_VALUE, "there is no comparison {flags:#x}"),
    })
}

/// `None` for a barrier: HIP puts one between any two operations.
fn decode(given: &Given) -> Result<Option<WordOperation>> {
    // SAFETY: every member starts with the type. Waits and writes have one layout, all integers.
    let (kind, fields) = unsafe { (given.operation, &given.waitValue) };
    // SAFETY: the type says how much of the value is set.
    let value = unsafe {
        match kind {
            Type::CU_STREAM_MEM_OP_WAIT_VALUE_32 | Type::CU_STREAM_MEM_OP_WRITE_VALUE_32 => {
                Word::Narrow(fields.__bindgen_anon_1.value)
            }
            Type::CU_STREAM_MEM_OP_WAIT_VALUE_64 | Type::CU_STREAM_MEM_OP_WRITE_VALUE_64 => {
                Word::Wide(fields.__bindgen_anon_1.value64)
            }
            Type::CU_STREAM_MEM_OP_BARRIER => return Ok(None),
            Type::CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES => bail!(NOT_SUPPORTED, "{NO_FLUSH}"),
            _ => bail!(INVALID_VALUE, "there is no memory operation {}", kind.0),
        }
    };
    let comparison = match kind {
        Type::CU_STREAM_MEM_OP_WAIT_VALUE_32 | Type::CU_STREAM_MEM_OP_WAIT_VALUE_64 => {
            Some(comparison(fields.flags)?)
        }
        _ => known_flags(fields.flags, 0u32).map(|()| None)?,
    };
    Ok(Some(WordOperation {
        address: fields.address as usize,
        value,
        comparison,
    }))
}
