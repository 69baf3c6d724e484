//! Images that come as a pointer with no length. Their own headers tell the length, and may lie,
//! so the system is asked about each page before it is read.

use super::{
    ELF, FATBIN, FATBIN_WRAPPER, Image, MAX_IMAGE_BYTES, cubin, fatbin, field, invalid, too_large,
};
use crate::{Error, ErrorKind};

const PAGE: usize = 4096;
const WORD: usize = size_of::<usize>();

/// Magic, version, a fat binary's address, and in version 2 the address of a list of more.
const WRAPPER_BYTES: usize = 24;
const WRAPPER_WHOLE: usize = 1;
const WRAPPER_LINKED: usize = 2;

/// The bytes from some address on that are known to be readable so far.
struct Reach<'a> {
    start: usize,
    known: &'a [u8],
    is_readable: fn(usize) -> bool,
}

impl<'a> Reach<'a> {
    /// # Safety
    /// What can be read from `start` on stays as it is for `'a`.
    unsafe fn from(start: usize, is_readable: fn(usize) -> bool) -> Self {
        Self {
            start,
            known: &[],
            is_readable,
        }
    }

    /// Takes in the rest of a page, unless that cannot be read.
    fn grow(&mut self) -> bool {
        let end = self.start + self.known.len();
        let is_readable = (self.is_readable)(end);
        if is_readable {
            let length = self.known.len() + PAGE - end % PAGE;
            // SAFETY: every page of it is readable, and the rest was promised to `from`.
            self.known = unsafe { std::slice::from_raw_parts(self.start as *const u8, length) };
        }
        is_readable
    }

    fn first(&mut self, length: usize) -> Result<&'a [u8], Error> {
        if length > MAX_IMAGE_BYTES {
            return Err(too_large());
        }
        while self.known.len() < length && self.grow() {}
        self.known.get(..length).ok_or_else(|| {
            let (start, readable) = (self.start, self.known.len());
            invalid(format!(
                "the image at {start:#x} needs {length} bytes, but its memory ends after {readable}"
            ))
        })
    }

    fn text(&mut self) -> Result<&'a [u8], Error> {
        let mut searched = 0;
        loop {
            let page = &self.first(searched + 1).and(Ok(self.known))?[searched..];
            match memchr::memchr(0, page) {
                Some(end) => return Ok(&self.known[..searched + end]),
                None => searched = self.known.len(),
            }
        }
    }

    fn image(&mut self) -> Result<&'a [u8], Error> {
        match self.first(4) {
            Ok(FATBIN_WRAPPER) => self.first(WRAPPER_BYTES),
            Ok(FATBIN) => {
                let header = self.first(fatbin::HEADER_BYTES)?;
                self.first(fatbin::claimed_length(header)?)
            }
            Ok(ELF) => {
                let mut known = self.first(cubin::HEADER_BYTES)?;
                loop {
                    match cubin::claimed_length(known)? {
                        length if length > known.len() => known = self.first(length)?,
                        _ => return Ok(known),
                    }
                }
            }
            _ => self.text(),
        }
    }
}

impl<'a> Image<'a> {
    /// Reads an image as `cuModuleLoadData` receives it, which may also be the wrapper that nvcc
    /// puts around a program's fat binary.
    ///
    /// # Safety
    /// `is_readable` is true only of addresses whose page can be read, and no other thread changes
    /// or unmaps the image, or what it points to, for `'a`.
    pub unsafe fn at(image: *const u8, is_readable: fn(usize) -> bool) -> Result<Self, Error> {
        // SAFETY: the caller's promise.
        let reach = |address| unsafe { Reach::from(address, is_readable) };
        let bytes = reach(image as usize).image()?;
        if !bytes.starts_with(FATBIN_WRAPPER) {
            return Self::read(bytes);
        }
        let word = |bytes, offset| field::<WORD>(bytes, offset).unwrap_or(0);
        let version = field::<4>(bytes, 4).unwrap_or(0);
        if version != WRAPPER_WHOLE && version != WRAPPER_LINKED {
            return Err(invalid(format!(
                "the fat binary's wrapper has the unknown version {version}"
            )));
        }
        let whole = Self::read(reach(word(bytes, 8)).image()?);
        let lacks_ptx = |error: &Error| error.kind() == ErrorKind::NoBinaryForGpu;
        if version == WRAPPER_WHOLE || word(bytes, 16) == 0 || !whole.as_ref().is_err_and(lacks_ptx)
        {
            return whole;
        }
        // nvlink keeps only machine code. The PTX stays with the objects that it linked.
        let (mut list, mut objects) = (reach(word(bytes, 16)), Vec::new());
        while objects.len() <= cubin::MAX_FILES {
            let offset = objects.len() * WORD;
            match word(list.first(offset + WORD)?, offset) {
                0 => return Self::read_objects(&objects),
                address => objects.push(reach(address).image()?),
            }
        }
        Err(invalid("the fat binary's list of objects has no end"))
    }
}
