//! Virtual memory: our own mappings, and questions about the application's.

use super::page_size;
use crate::status::{INVALID_ARGUMENT, OUT_OF_RESOURCES, Result, require};
use libc::{
    MAP_ANONYMOUS, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE, MAP_SHARED, PROT_NONE, PROT_READ,
    PROT_WRITE,
};
use sim_rdna::{Access, Lease};
use std::ffi::{c_int, c_void};
use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Write};
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::MetadataExt;

/// AMD's driver aligns allocations of this size or more to it, and the device heap relies on that.
pub const LARGE_PAGE: u64 = 2 << 20;

/// Zeroed memory that costs nothing until it is touched.
///
/// It is followed by a page that belongs to nothing, so that no allocation is just past its end.
pub struct Mapping {
    address: u64,
    /// With the padding on both sides.
    whole: Range<u64>,
    /// What holds the pages, once other processes may map them.
    file: Option<File>,
}

/// An open file of some process, in the 32 bytes of an `hsa_amd_ipc_memory_t`.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct FileName {
    process: u64,
    descriptor: u64,
    /// These two tell it from a later file with the same descriptor.
    device: u64,
    inode: u64,
}

impl Mapping {
    pub fn new(size: u64) -> Result<Self> {
        Self::create(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE)
    }

    /// Memory that can also be shown at other addresses.
    pub fn shareable(size: u64) -> Result<Self> {
        Self::create(0, size, PROT_READ | PROT_WRITE, MAP_SHARED)
    }

    /// Addresses with no memory, at `hint` if that is free.
    pub fn reserve(hint: u64, size: u64) -> Result<Self> {
        Self::create(hint, size, PROT_NONE, MAP_PRIVATE)
    }

    fn create(hint: u64, size: u64, protection: c_int, sharing: c_int) -> Result<Self> {
        // At a hint the caller may be extending a range or closing a gap, with no room to spare.
        let alignment = if hint == 0 && size >= LARGE_PAGE {
            LARGE_PAGE
        } else {
            page_size()
        };
        let spare = if hint == 0 { alignment } else { 0 };
        let total = size.checked_add(spare).ok_or(OUT_OF_RESOURCES)?;
        let flags = sharing | MAP_ANONYMOUS | MAP_NORESERVE;
        // SAFETY: without MAP_FIXED, this replaces nothing.
        let start = unsafe {
            libc::mmap(
                hint as *mut c_void,
                total as usize,
                protection,
                flags,
                -1,
                0,
            )
        };
        require(start != MAP_FAILED, OUT_OF_RESOURCES)?;
        let start = start as u64;
        Ok(Self {
            address: start.next_multiple_of(alignment),
            whole: start..start + total,
            file: None,
        })
    }

    pub fn address(&self) -> u64 {
        self.address
    }

    /// Moves the first `size` bytes into a file, at the same address. Nothing may write them meanwhile.
    pub fn move_to_file(&mut self, size: u64) -> Result<&File> {
        let file = match self.file.take() {
            Some(file) => file,
            None => {
                let file = self.copy_to_file(size).map_err(|_| OUT_OF_RESOURCES)?;
                self.cover(&file, size)?;
                file
            }
        };
        Ok(self.file.insert(file))
    }

    pub fn publish(&mut self, size: u64) -> Result<FileName> {
        let file = self.move_to_file(size)?;
        let facts = file.metadata().map_err(|_| OUT_OF_RESOURCES)?;
        Ok(FileName {
            process: std::process::id().into(),
            descriptor: file.as_raw_fd() as u64,
            device: facts.dev(),
            inode: facts.ino(),
        })
    }

    fn copy_to_file(&self, size: u64) -> io::Result<File> {
        // SAFETY: the name is terminated.
        let mut file =
            match unsafe { libc::memfd_create(c"redshim-gpu".as_ptr(), libc::MFD_CLOEXEC) } {
                ..0 => return Err(io::Error::last_os_error()),
                // SAFETY: the new descriptor is ours.
                descriptor => unsafe { File::from_raw_fd(descriptor) },
            };
        // SAFETY: the memory is ours, and nothing writes it now.
        file.write_all(unsafe {
            std::slice::from_raw_parts(self.address as *const u8, size as usize)
        })?;
        Ok(file)
    }

    /// The first `size` bytes of what another process has published.
    pub fn of_file(name: FileName, size: u64) -> Result<Self> {
        let FileName {
            process,
            descriptor,
            device,
            inode,
        } = name;
        let link = format!("/proc/{process}/fd/{descriptor}");
        let is_it =
            |facts: Metadata| (facts.dev(), facts.ino()) == (device, inode) && facts.len() >= size;
        require(std::fs::metadata(&link).is_ok_and(is_it), INVALID_ARGUMENT)?;
        let file = File::options().read(true).write(true).open(link);
        Self::of_open_file(&file.map_err(|_| INVALID_ARGUMENT)?, size)
    }

    pub fn of_open_file(file: &File, size: u64) -> Result<Self> {
        let mapping = Self::reserve(0, size)?;
        mapping.cover(file, size)?;
        Ok(mapping)
    }

    fn cover(&self, file: &File, size: u64) -> Result {
        let size = self.size_of_part(&(self.address..self.address + size))?;
        let (start, flags) = (self.address as *mut c_void, MAP_SHARED | libc::MAP_FIXED);
        // SAFETY: the pages replaced are ours.
        let address = unsafe {
            libc::mmap(
                start,
                size,
                PROT_READ | PROT_WRITE,
                flags,
                file.as_raw_fd(),
                0,
            )
        };
        require(address != MAP_FAILED, OUT_OF_RESOURCES)
    }

    /// Shows the shareable `memory` at `range`, which must lie in this reservation.
    pub fn show(&self, range: &Range<u64>, memory: &Self, offset: u64) -> Result {
        let size = self.size_of_part(range)?;
        memory.size_of_part(&(memory.address + offset..memory.address + offset + size as u64))?;
        let (from, flags) = (
            (memory.address + offset) as *mut c_void,
            libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED,
        );
        // SAFETY: the pages replaced are ours. An old size of zero leaves the source in place.
        let address = unsafe { libc::mremap(from, 0, size, flags, range.start as *mut c_void) };
        require(address != MAP_FAILED, OUT_OF_RESOURCES)
    }

    /// Undoes `show`.
    ///
    /// # Safety
    /// No device may have access to the range.
    pub unsafe fn hide(&self, range: &Range<u64>) -> Result {
        let size = self.size_of_part(range)?;
        let flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | libc::MAP_FIXED;
        // SAFETY: the pages replaced are ours, and no longer used.
        let address =
            unsafe { libc::mmap(range.start as *mut c_void, size, PROT_NONE, flags, -1, 0) };
        require(address != MAP_FAILED, OUT_OF_RESOURCES)
    }

    fn size_of_part(&self, range: &Range<u64>) -> Result<usize> {
        require(
            self.address <= range.start && range.end <= self.whole.end,
            INVALID_ARGUMENT,
        )?;
        Ok((range.end - range.start) as usize)
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        let Range { start, end } = self.whole;
        // SAFETY: the mapping is ours, and its users have let go of it.
        unsafe { libc::munmap(start as *mut c_void, (end - start) as usize) };
    }
}

/// What the process may do with all of a range, or `None` if it cannot read some of it.
pub fn host_access(range: &Range<u64>) -> Option<Access> {
    let (mut next, mut access) = (range.start, Access::Write);
    for line in BufReader::new(File::open("/proc/self/maps").ok()?).split(b'\n') {
        let line = line.ok()?;
        let mut fields = line.split(|byte| matches!(byte, b'-' | b' '));
        let mut number = || u64::from_str_radix(str::from_utf8(fields.next()?).ok()?, 16).ok();
        let (start, end) = (number()?, number()?);
        if end <= next {
            continue;
        }
        match fields.next()? {
            [b'r', b'w', ..] if start <= next => {}
            [b'r', ..] if start <= next => access = Access::Read,
            _ => return None,
        }
        next = end;
        if next >= range.end {
            return Some(access);
        }
    }
    None
}

/// Application memory that may be unmapped without a word to us, as HIP does with managed memory.
///
/// The GPU's kernel driver is told of that by the MMU. We lock the first page instead: the lock
/// goes with the mapping, even if another takes its place, and `msync` reveals it.
pub struct WatchedPages {
    pub range: Range<u64>,
    /// What `probe` answers while the mapping lasts. If the limit on locked memory is used up,
    /// that only tells whether anything is mapped there.
    answer: Option<i32>,
}

impl WatchedPages {
    pub fn new(range: Range<u64>) -> Self {
        let mut pages = Self {
            range,
            answer: None,
        };
        // SAFETY: locking changes no contents.
        unsafe { libc::mlock(pages.first_page(), 1) };
        pages.answer = pages.probe();
        pages
    }

    fn first_page(&self) -> *mut c_void {
        (self.range.start / page_size() * page_size()) as *mut c_void
    }

    fn probe(&self) -> Option<i32> {
        // SAFETY: on Linux these flags only check the mapping.
        let failed =
            unsafe { libc::msync(self.first_page(), 1, libc::MS_ASYNC | libc::MS_INVALIDATE) } != 0;
        failed.then(io::Error::last_os_error)?.raw_os_error()
    }
}

impl Lease for WatchedPages {
    fn is_valid(&self) -> bool {
        self.probe() == self.answer
    }
}
