//! NUMA nodes, pages that can be mapped more than once, and how much memory is left.

use std::ffi::{CStr, c_void};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::path::Path;

use super::linux_parcel::Descriptor;

pub const HAS_SHARED_PAGES: bool = true;
pub const TAKES_ADDRESS_HINTS: bool = true;

const MPOL_BIND: i32 = 2;
const MPOL_MF_MOVE: u32 = 2;
const MAX_NODES: usize = 1024;

type NodeMask = [u64; MAX_NODES / 64];

/// A kernel without NUMA has one node.
pub fn has_memory_node(node: u32) -> bool {
    let path = format!("/sys/devices/system/node/node{node}");
    node == 0 || ((node as usize) < MAX_NODES && Path::new(&path).exists())
}

pub fn current_memory_node() -> u32 {
    let (mut cpu, mut node) = (0u32, 0u32);
    // SAFETY: both places are valid, and the third argument is unused.
    unsafe { libc::syscall(libc::SYS_getcpu, &mut cpu, &mut node, 0) };
    node
}

fn mask_of(node: u32) -> NodeMask {
    let mut mask = NodeMask::default();
    mask[node as usize / 64] = 1 << (node % 64);
    mask
}

fn check(status: i64) -> io::Result<()> {
    match status {
        0.. => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Runs `allocate` with this thread's new pages bound to `node`, and tells it whether they are.
pub fn on_memory_node<T>(node: u32, allocate: impl FnOnce(bool) -> T) -> T {
    let set = |mode: i32, mask: &NodeMask| {
        // SAFETY: the mask has that many bits; the kernel counts one more.
        check(unsafe { libc::syscall(libc::SYS_set_mempolicy, mode, mask, MAX_NODES + 1) })
    };
    let (mut mode, mut mask) = (0, NodeMask::default());
    // SAFETY: both places are valid, and the mask has that many bits.
    let read = unsafe {
        libc::syscall(
            libc::SYS_get_mempolicy,
            &mut mode,
            &mut mask,
            MAX_NODES,
            0,
            0,
        )
    };
    let bound = check(read)
        .and_then(|()| set(MPOL_BIND, &mask_of(node)))
        .is_ok();
    let result = allocate(bound);
    if bound {
        let _ = set(mode, &mask);
    }
    result
}

/// Keeps a page-aligned range on `node`, moving the pages that are elsewhere.
pub fn bind_to_memory_node(address: usize, bytes: usize, node: u32) -> io::Result<()> {
    let (mask, bits) = (mask_of(node), MAX_NODES + 1);
    // SAFETY: this changes where pages are, not what they hold.
    let status = unsafe {
        libc::syscall(
            libc::SYS_mbind,
            address,
            bytes,
            MPOL_BIND,
            &mask,
            bits,
            MPOL_MF_MOVE,
        )
    };
    // With one node there is nowhere else for them to be.
    check(status).or_else(|cause| match node == 0 && !has_memory_node(1) {
        true => Ok(()),
        false => Err(cause),
    })
}

/// The bytes that programs could still take, and all that the machine has.
pub fn available_and_total_memory() -> Option<(usize, usize)> {
    let report = fs::read_to_string("/proc/meminfo").ok()?;
    let field = |name| {
        let value = report.lines().find_map(|line| line.strip_prefix(name))?;
        Some(value.split_whitespace().next()?.parse::<usize>().ok()? << 10)
    };
    Some((field("MemAvailable:")?, field("MemTotal:")?))
}

/// Zeroes, in a file that is in no folder.
pub(super) fn memory_file(name: &CStr, bytes: usize) -> io::Result<File> {
    // SAFETY: the name is terminated, and the new descriptor is ours.
    let file = unsafe {
        let descriptor = libc::memfd_create(name.as_ptr(), libc::MFD_CLOEXEC);
        check(descriptor.into())?;
        File::from_raw_fd(descriptor)
    };
    file.set_len(bytes as u64)?;
    Ok(file)
}

/// Host memory with no address of its own.
pub struct SharedPages(File);

/// [`SharedPages`] at an address. Dropping it leaves the range reserved and unreadable.
pub struct PageView(usize, usize);

impl SharedPages {
    pub fn of(descriptor: Descriptor) -> Self {
        Self(descriptor.0.into())
    }

    pub fn descriptor(&self) -> io::Result<Descriptor> {
        Ok(Descriptor(self.0.try_clone()?.into()))
    }

    pub fn new(bytes: usize) -> io::Result<Self> {
        memory_file(c"redshim", bytes).map(Self)
    }

    /// # Safety
    /// The range is reserved for the caller and holds nothing.
    pub unsafe fn map(&self, address: usize, bytes: usize) -> io::Result<PageView> {
        let (at, access) = (address as *mut c_void, libc::PROT_READ | libc::PROT_WRITE);
        let flags = libc::MAP_SHARED | libc::MAP_FIXED;
        // SAFETY: the caller's promise.
        check(unsafe { libc::mmap(at, bytes, access, flags, self.0.as_raw_fd(), 0) } as i64)?;
        Ok(PageView(address, bytes))
    }
}

impl Drop for PageView {
    fn drop(&mut self) {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_FIXED;
        // SAFETY: the range is this view's own.
        unsafe { libc::mmap(self.0 as *mut c_void, self.1, libc::PROT_NONE, flags, -1, 0) };
    }
}
