//! Memory. Dropping it waits until every stream of its GPU is idle, as HIP's frees do.

use std::any::Any;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;
use std::sync::LazyLock;

use hip_sys::hip::*;

use super::device::Gpu;
use super::release::{release, retry_releases};
use crate::error::Result;
use crate::locks::{Lazy, before_waiting};
use crate::os;

/// More than any address space holds. HIP rounds sizes up without looking for overflow.
const IMPOSSIBLE_BYTES: usize = 1 << 47;

#[derive(Debug)]
pub struct Memory {
    address: usize,
    bytes: usize,
    origin: Origin,
    /// Dropped once the memory is gone.
    companions: Vec<Box<dyn Any + Send + Sync>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    Device,
    Managed,
    Pinned,
    Registered,
    Imported,
}

impl Memory {
    pub fn device(gpu: Gpu, bytes: usize) -> Result<Self> {
        // SAFETY: the place is valid.
        Self::allocate(gpu, bytes, Origin::Device, |place| unsafe {
            call!(hipMalloc(place, bytes))
        })
    }

    pub fn managed(gpu: Gpu, bytes: usize) -> Result<Self> {
        // SAFETY: the place is valid.
        Self::allocate(gpu, bytes, Origin::Managed, |place| unsafe {
            call!(hipMallocManaged(place, bytes, hipMemAttachGlobal))
        })
    }

    /// Coherent, and mapped on every GPU at its host address.
    pub fn pinned(gpu: Gpu, bytes: usize) -> Result<Self> {
        Self::pinned_with(gpu, bytes, 0)
    }

    pub fn pinned_on_node(gpu: Gpu, bytes: usize, node: u32) -> Result<Self> {
        // With this flag HIP takes the node from the thread's policy, and fails if it cannot read it.
        let allocate =
            |bound| Self::pinned_with(gpu, bytes, if bound { hipHostMallocNumaUser } else { 0 });
        let memory = os::on_memory_node(node, allocate)?;
        bind_to_node(memory.address, bytes, node);
        Ok(memory)
    }

    fn pinned_with(gpu: Gpu, bytes: usize, flags: u32) -> Result<Self> {
        let flags = flags | hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent;
        // SAFETY: the place is valid.
        Self::allocate(gpu, bytes, Origin::Pinned, |place| unsafe {
            call!(hipHostMalloc(place, bytes, flags))
        })
    }

    /// # Safety
    /// The range is memory that the program owns, and that GPUs may write.
    pub unsafe fn registered(gpu: Gpu, address: usize, bytes: usize) -> Result<Self> {
        retry_releases();
        // SAFETY: the caller's promise.
        unsafe { Self::register(gpu, address, bytes) }
    }

    /// # Safety
    /// As for [`Self::registered`].
    unsafe fn register(gpu: Gpu, address: usize, bytes: usize) -> Result<Self> {
        let flags = hipHostRegisterPortable | hipHostRegisterMapped;
        Self::allocate(gpu, bytes, Origin::Registered, |place| {
            *place = address as *mut c_void;
            // SAFETY: HIP hands the range to the kernel, which checks it.
            unsafe { call!(hipHostRegister(*place, bytes, flags)) }
        })
    }

    /// A handle by which other processes can map it.
    pub fn export(&self) -> Result<[u64; 8]> {
        let mut handle = [0u64; 8];
        // SAFETY: the place has the size of a handle.
        unsafe {
            call!(hipIpcGetMemHandle(
                handle.as_mut_ptr().cast(),
                self.address as *mut c_void
            ))
        }?;
        Ok(handle)
    }

    /// # Safety
    /// The handle is from [`Self::export`] in another process, for memory of at least that size.
    pub unsafe fn imported(gpu: Gpu, handle: [u64; 8], bytes: usize) -> Result<Self> {
        retry_releases();
        // SAFETY: the caller's promise. A handle is plain bytes.
        Self::allocate(gpu, bytes, Origin::Imported, |place| unsafe {
            let handle = std::mem::transmute::<[u64; 8], hipIpcMemHandle_t>(handle);
            call!(hipIpcOpenMemHandle(
                place,
                handle,
                hipIpcMemLazyEnablePeerAccess
            ))
        })
    }

    fn allocate(
        gpu: Gpu,
        bytes: usize,
        origin: Origin,
        call: impl FnOnce(&mut *mut c_void) -> Result,
    ) -> Result<Self> {
        Self::check_size(bytes)?;
        gpu.select()?;
        let mut pointer = null_mut();
        call(&mut pointer)?;
        Ok(Self {
            address: pointer as usize,
            bytes,
            origin,
            companions: Vec::new(),
        })
    }

    pub fn with_companion(mut self, companion: impl Any + Send + Sync) -> Self {
        self.companions.push(Box::new(companion));
        self
    }

    pub fn companion<T: Any>(&self) -> Option<&T> {
        self.companions.iter().find_map(|it| it.downcast_ref())
    }

    pub fn address(&self) -> usize {
        self.address
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn is_on_device(&self) -> bool {
        matches!(self.origin, Origin::Device | Origin::Imported)
    }

    pub fn is_managed(&self) -> bool {
        self.origin == Origin::Managed
    }

    pub fn contains(&self, address: usize, bytes: usize) -> bool {
        let offset = address.wrapping_sub(self.address);
        offset <= self.bytes && bytes <= self.bytes - offset
    }

    pub fn check_size(bytes: usize) -> Result {
        ensure!(
            bytes < IMPOSSIBLE_BYTES,
            OUT_OF_MEMORY,
            "{bytes} bytes are more than an address space holds"
        );
        Ok(())
    }

    /// Where kernels see registered memory, which need not be where the host does.
    pub fn address_on_device(&self) -> Result<usize> {
        let mut pointer = null_mut();
        let host = self.address as *mut c_void;
        // SAFETY: the place is valid, and `host` is only looked up.
        unsafe { call!(hipHostGetDevicePointer(&mut pointer, host, 0)) }?;
        Ok(pointer as usize)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let (address, origin) = (self.address, self.origin);
        before_waiting();
        // SAFETY: we own the memory, and HIP waits for the work that uses it.
        release(move || unsafe {
            let pointer = address as *mut c_void;
            match origin {
                Origin::Device | Origin::Managed => call!(hipFree(pointer)),
                Origin::Pinned => call!(hipHostFree(pointer)),
                Origin::Registered => call!(hipHostUnregister(pointer)),
                Origin::Imported => call!(hipIpcCloseMemHandle(pointer)),
            }
        });
    }
}

/// Whether kernels see registered memory at the host's address. That depends on the kernel's driver,
/// and HIP's property of this name is about something else, so a page is registered to find out.
pub fn registers_in_place(gpu: Gpu) -> bool {
    #[repr(align(4096))]
    struct Page(#[expect(dead_code, reason = "only its address is used")] [u8; 4096]);
    static ANSWER: LazyLock<Lazy<bool>> = LazyLock::new(Lazy::default);
    let ask = || {
        // Both last for ever, since to unregister is to wait for every stream.
        let address = Box::into_raw(Box::new(Page([0; _]))) as usize;
        // SAFETY: nothing else knows of the page.
        let memory =
            ManuallyDrop::new(unsafe { Memory::register(gpu, address, size_of::<Page>()) }?);
        Ok(memory.address_on_device()? == address)
    };
    ANSWER.get_or_make(ask).is_ok_and(|answer| *answer)
}

/// The memory works wherever it is, so a container that forbids this gets a warning and no error.
pub fn bind_to_node(address: usize, bytes: usize, node: u32) {
    static WARNED: std::sync::Once = std::sync::Once::new();
    if let Err(cause) = os::bind_to_memory_node(address, bytes, node) {
        WARNED.call_once(|| log::warn!("cannot bind pinned memory to NUMA node {node}: {cause}"));
    }
}

pub type Hint = hipMemoryAdvise;

/// Passes on advice for managed memory. With no GPU, it concerns the host.
pub fn advise(address: usize, bytes: usize, hint: Hint, gpu: Option<Gpu>) -> Result {
    // SAFETY: HIP looks the range up.
    unsafe {
        call!(hipMemAdvise(
            address as *const c_void,
            bytes,
            hint,
            Gpu::ordinal_or_host(gpu)
        ))
    }
}
