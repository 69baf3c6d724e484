//! Contexts. HIP has only one for each GPU, so they are entirely ours.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use cuda_types::{CUfunc_cache, CUresult};
use kernels::{Fault, Mailbox};
use parking_lot::Mutex;

use super::device::{DEFAULT_STACK_BYTES, Device};
use super::handle::{self, Handle, Object, Owner};
use super::stream::Streams;
use super::{capture, driver, memory, new_id, thread};
use crate::error::Result;
use crate::hip::{self, Memory};
use crate::os;

pub struct Context {
    pub handle: Handle<Context>,
    pub id: u64,
    pub device: &'static Device,
    pub settings: Mutex<Settings>,
    pub streams: Streams,
    pub attachment: OnceLock<Box<dyn Attachment>>,
    destroyed: AtomicBool,
    /// Made for the first kernel. The memory is dropped after the mailbox that reads it.
    mailbox: OnceLock<(Mailbox, Memory)>,
    heap: Mutex<Option<(Memory, usize)>>,
}

/// What a layer above keeps in a context.
pub trait Attachment: Any + Send + Sync {
    /// Called with no lock held, while the context still works. It may be called again.
    fn context_ends(&self, context: Handle<Context>);
}

pub struct Settings {
    pub flags: u32,
    /// How many more times `cuCtxAttach` has been called than `cuCtxDetach`.
    pub attachments: usize,
    pub stack_bytes: usize,
    pub heap_bytes: usize,
    /// Hints that a Radeon has no use for. Programs read them back.
    pub pending_launches: usize,
    pub l2_fetch_bytes: usize,
    pub cache: CUfunc_cache,
    /// The contexts whose memory this one may use.
    pub peers: Vec<u64>,
}

impl Object for Context {
    const NAME: &'static str = "context";
    const INVALID: CUresult = CUresult::CUDA_ERROR_INVALID_CONTEXT;
}

impl Context {
    pub fn new(handle: Handle<Self>, device: &'static Device, flags: u32) -> Self {
        device.contexts.lock().push(handle);
        Self {
            handle,
            id: new_id(),
            device,
            settings: Mutex::new(Settings {
                flags,
                attachments: 0,
                stack_bytes: DEFAULT_STACK_BYTES,
                heap_bytes: 8 << 20,
                pending_launches: 2048,
                l2_fetch_bytes: 64,
                cache: CUfunc_cache::CU_FUNC_CACHE_PREFER_NONE,
                peers: Vec::new(),
            }),
            streams: Streams::default(),
            attachment: OnceLock::new(),
            destroyed: AtomicBool::new(false),
            mailbox: OnceLock::new(),
            heap: Mutex::default(),
        }
    }

    /// The calling thread's context, ready for work.
    #[inline]
    pub fn current() -> Result<Arc<Self>> {
        let handle = thread::current_context()
            .ok_or_else(|| error!(INVALID_CONTEXT, "this thread has no current context"))?;
        let context = handle.find().ok_or_else(|| {
            error!(
                CONTEXT_IS_DESTROYED,
                "this thread's context has been destroyed or released"
            )
        })?;
        context.check()?;
        Ok(context)
    }

    /// For parameters in which null means the current context.
    pub fn given_or_current(handle: Handle<Self>) -> Result<Arc<Self>> {
        if handle.is_null() {
            Self::current()
        } else {
            handle.get()
        }
    }

    pub fn as_owner(&self) -> Owner {
        Some(self.handle)
    }

    pub fn is_primary(&self) -> bool {
        self.handle == self.device.primary_handle
    }

    /// Fails if the context is gone, or a kernel's fault has left it unusable.
    #[inline(always)]
    pub fn check(&self) -> Result {
        match self.destroyed.load(Ordering::Acquire) || self.fault().is_some() || hip::has_fault() {
            true => self.explain_failure(),
            false => Ok(()),
        }
    }

    #[inline(always)]
    fn fault(&self) -> Option<Fault> {
        self.mailbox.get()?.0.fault()
    }

    #[cold]
    fn explain_failure(&self) -> Result {
        let destroyed = self.destroyed.load(Ordering::Acquire);
        ensure!(
            !destroyed,
            CONTEXT_IS_DESTROYED,
            "the context has been destroyed"
        );
        match self.fault() {
            None => hip::check_no_fault(),
            Some(Fault::Trap) => bail!(LAUNCH_FAILED, "a kernel of this context has trapped"),
            Some(Fault::IllegalAddress) => {
                bail!(ILLEGAL_ADDRESS, "a kernel reached outside a surface")
            }
            Some(Fault::Misaligned) => bail!(
                MISALIGNED_ADDRESS,
                "a kernel's access to a surface was misaligned"
            ),
            Some(Fault::Assertion) => bail!(ASSERT, "a kernel of this context failed an assertion"),
        }
    }

    /// Ends every wait for the GPU: prints what kernels printed, and reports their faults.
    pub fn after_wait(&self) -> Result {
        if let Some((mailbox, _)) = self.mailbox.get() {
            os::print_for_program(&mailbox.take_output());
        }
        self.check()
    }

    pub fn synchronize(&self) -> Result {
        self.streams.wait_for_all()?;
        self.after_wait()
    }

    /// Comes before [`destroy`](Self::destroy).
    pub fn announce_end(&self) {
        if let Some(attachment) = self.attachment.get() {
            attachment.context_ends(self.handle);
        }
    }

    /// Waits for the context's work, has `forget` end its handle, and releases all that it owns.
    pub fn destroy(&self, forget: impl FnOnce()) -> Result {
        // Destroying it is how a program recovers from a fault.
        let _ = self.synchronize();
        self.destroyed.store(true, Ordering::Release);
        forget();
        handle::remove_owned_by(self.handle);
        memory::remove_owned_by(self.handle);
        capture::abandon(|stream| stream.context.id == self.id);
        self.streams.clear();
        self.device
            .contexts
            .lock()
            .retain(|other| *other != self.handle);
        memory::pool::after_wait(None);
        if driver::contexts().is_empty() {
            memory::spare::release_all();
        }
        Ok(())
    }

    /// Where this context's kernels report faults and print.
    pub fn mailbox_address(&self) -> Result<usize> {
        // Dropping a second one would wait for the GPU, so only one thread may make it.
        let _settings = self.settings.lock();
        if let Some((_, memory)) = self.mailbox.get() {
            return Ok(memory.address());
        }
        let memory = memory::spare::with_room(|| Memory::pinned(self.device.gpu, Mailbox::BYTES))?;
        let address = memory.address();
        // SAFETY: the memory is new, coherent, page-aligned, that long, and kept beside the mailbox.
        let mailbox = unsafe {
            std::ptr::write_bytes(address as *mut u8, 0, Mailbox::BYTES);
            Mailbox::new(address as *mut u8)
        };
        self.mailbox.get_or_init(|| (mailbox, memory));
        Ok(address)
    }

    /// The address and size of what kernels' `malloc` hands out. `zero` clears it when it is new.
    pub fn heap(&self, zero: impl FnOnce(usize, usize) -> Result) -> Result<(usize, usize)> {
        let mut heap = self.heap.lock();
        let (memory, bytes) = match &mut *heap {
            Some(heap) => heap,
            none => {
                let bytes = self.settings.lock().heap_bytes;
                let memory = memory::spare::with_room(|| Memory::device(self.device.gpu, bytes))?;
                zero(memory.address(), bytes)?;
                none.insert((memory, bytes))
            }
        };
        Ok((memory.address(), *bytes))
    }

    pub fn set_stack_bytes(&self, bytes: usize) -> Result {
        let bytes = bytes.checked_next_multiple_of(16).unwrap_or(bytes);
        self.device.reserve_stack(bytes)?;
        self.settings.lock().stack_bytes = bytes;
        Ok(())
    }

    pub fn set_heap_bytes(&self, bytes: usize) -> Result {
        let heap = self.heap.lock();
        ensure!(
            heap.is_none(),
            INVALID_VALUE,
            "a kernel that uses the heap is already loaded"
        );
        self.settings.lock().heap_bytes = bytes;
        Ok(())
    }
}
