//! On Windows, nothing is shared between processes.

use std::io;

pub const HAS_PROCESS_SHARING: bool = false;

pub enum PublicPages {}

impl PublicPages {
    pub fn new(_name: &str, _bytes: usize) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn of_process(
        _process: u32,
        _descriptor: u32,
        name: &str,
        bytes: usize,
    ) -> io::Result<Self> {
        Self::new(name, bytes)
    }

    pub fn address(&self) -> usize {
        match *self {}
    }

    pub fn descriptor(&self) -> u32 {
        match *self {}
    }
}

pub fn has_ended(_process: u32) -> bool {
    false
}

pub const MOST_DESCRIPTORS: usize = 0;

pub struct Descriptor(i32);

impl Descriptor {
    /// # Safety
    /// As on Linux.
    pub unsafe fn from_number(number: i32) -> Self {
        Self(number)
    }

    pub fn number(&self) -> i32 {
        self.0
    }
}

pub fn pack(_words: [u64; 4], _contents: &[Descriptor], _is_inherited: bool) -> io::Result<i32> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn unpack(_number: i32) -> io::Result<([u64; 4], Vec<Descriptor>)> {
    Err(io::ErrorKind::Unsupported.into())
}
