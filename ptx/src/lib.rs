//! PTX text to LLVM IR text for AMD GPUs.
#![forbid(unsafe_code)]
#![allow(dead_code)]

mod error;
mod interface;
mod target;

pub use error::{Error, ErrorKind};
pub use interface::{Interface, Kernel, LINK_TABLE, Link, Parameter, Variable, mailbox};
pub use target::Gpu;

pub const MAX_SOURCE_BYTES: usize = 512 << 20;

pub struct Module {
    interface: Interface,
}

pub struct Lowered {
    pub ir: String,
    pub links: Vec<Link>,
}

fn missing() -> Error {
    Error::new(
        ErrorKind::Unsupported,
        "the PTX compiler is not written yet",
    )
}

impl Module {
    pub fn parse(_: &[u8]) -> Result<Self, Error> {
        Err(missing())
    }
    pub fn interface(&self) -> &Interface {
        &self.interface
    }
    pub fn instruction_count(&self, _: usize) -> usize {
        0
    }
    pub fn shared_bytes(&self, _: usize) -> usize {
        0
    }
    pub fn initial_bytes(&self, _: usize, _: &[u64]) -> Vec<u8> {
        Vec::new()
    }
    pub fn lower_standalone(&self, _: &Gpu) -> Result<String, Error> {
        Err(missing())
    }
    pub fn lower(&self, _: &[usize], _: &Gpu) -> Result<Lowered, Error> {
        Err(missing())
    }
}
