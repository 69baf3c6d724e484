//! NUMA nodes, pages that can be mapped more than once, and how much memory is left.

use std::ffi::c_void;
use std::io;
use std::ptr::null_mut;

use windows_sys::Win32::System::Kernel::PROCESSOR_NUMBER;
use windows_sys::Win32::System::ProcessStatus::{
    K32QueryWorkingSetEx, PSAPI_WORKING_SET_EX_INFORMATION,
};
use windows_sys::Win32::System::SystemInformation::{
    GROUP_AFFINITY, GlobalMemoryStatusEx, MEMORYSTATUSEX,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentProcessorNumberEx, GetCurrentThread, GetNumaHighestNodeNumber,
    GetNumaNodeProcessorMaskEx, GetNumaProcessorNodeEx, SetThreadGroupAffinity,
    SetThreadIdealProcessorEx,
};

/// Windows maps nothing into a range that HIP has reserved.
pub const HAS_SHARED_PAGES: bool = false;
/// Workaround *no hints*: HIP 6 follows a null pointer when it is given one.
pub const TAKES_ADDRESS_HINTS: bool = false;

pub fn has_memory_node(node: u32) -> bool {
    let mut highest = 0;
    // SAFETY: the place is valid.
    unsafe { GetNumaHighestNodeNumber(&mut highest) };
    node <= highest
}

pub fn current_memory_node() -> u32 {
    let (mut processor, mut node) = (PROCESSOR_NUMBER::default(), 0);
    // SAFETY: the places are valid.
    let is_known = unsafe {
        GetCurrentProcessorNumberEx(&mut processor);
        GetNumaProcessorNodeEx(&processor, &mut node) != 0
    };
    if is_known { node.into() } else { 0 }
}

/// Runs `allocate` on a processor of `node`: Windows takes new pages from the node of a thread's
/// ideal processor. It is told that they are not bound, since that is no policy for HIP to read.
pub fn on_memory_node<T>(node: u32, allocate: impl FnOnce(bool) -> T) -> T {
    let [mut wanted, mut affinity] = [GROUP_AFFINITY::default(); 2];
    let mut ideal = PROCESSOR_NUMBER::default();
    // SAFETY: the places are valid, and the thread gets back what it had.
    unsafe {
        let thread = GetCurrentThread();
        if GetNumaNodeProcessorMaskEx(node as u16, &mut wanted) == 0
            || SetThreadGroupAffinity(thread, &wanted, &mut affinity) == 0
        {
            return allocate(false);
        }
        let first = PROCESSOR_NUMBER {
            Group: wanted.Group,
            Number: wanted.Mask.trailing_zeros() as u8,
            Reserved: 0,
        };
        let is_changed = SetThreadIdealProcessorEx(thread, &first, &mut ideal) != 0;
        let result = allocate(false);
        SetThreadGroupAffinity(thread, &affinity, null_mut());
        if is_changed {
            SetThreadIdealProcessorEx(thread, &ideal, null_mut());
        }
        result
    }
}

/// Windows cannot move pages, so this only checks that both ends of the range are on `node`.
pub fn bind_to_memory_node(address: usize, bytes: usize, node: u32) -> io::Result<()> {
    // `PSAPI_WORKING_SET_EX_BLOCK`'s fields `Valid` and `Node`.
    let node_of = |flags: usize| (flags & 1 != 0).then_some((flags >> 16) as u32 & 0x3f);
    for end in [address, address + bytes.saturating_sub(1)] {
        let mut page = PSAPI_WORKING_SET_EX_INFORMATION {
            VirtualAddress: end as *mut c_void,
            ..Default::default()
        };
        let size = size_of_val(&page) as u32;
        // SAFETY: the place has that size, and any bits are a number.
        let flags = unsafe {
            K32QueryWorkingSetEx(GetCurrentProcess(), (&raw mut page).cast(), size);
            page.VirtualAttributes.Flags
        };
        if let Some(other) = node_of(flags).filter(|&found| found != node) {
            return Err(io::Error::other(format!("Windows put it on node {other}")));
        }
    }
    Ok(())
}

/// The bytes that programs could still take, and all that the machine has.
pub fn available_and_total_memory() -> Option<(usize, usize)> {
    let mut status = MEMORYSTATUSEX {
        dwLength: size_of::<MEMORYSTATUSEX>() as u32,
        ..Default::default()
    };
    // SAFETY: the structure states its size.
    let is_known = unsafe { GlobalMemoryStatusEx(&mut status) } != 0;
    is_known.then_some((status.ullAvailPhys as usize, status.ullTotalPhys as usize))
}

/// There are none: see [`HAS_SHARED_PAGES`].
pub struct SharedPages;

pub struct PageView;

impl SharedPages {
    pub fn of(_descriptor: super::windows_processes::Descriptor) -> Self {
        Self
    }

    pub fn descriptor(&self) -> io::Result<super::windows_processes::Descriptor> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn new(_bytes: usize) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// # Safety
    /// As on Linux, though it maps nothing.
    pub unsafe fn map(&self, _address: usize, _bytes: usize) -> io::Result<PageView> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
