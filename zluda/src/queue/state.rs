//! The part of a context that its streams, events and kernels need.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};

use kernels::{Fault, Mailbox};

use crate::base::id::{Owner, new_id};
use crate::device::Device;
use crate::error::Result;
use crate::hip::Memory;
use crate::locks::Lazy;
use crate::memory::{Kind, spare};
use crate::os;

const DESTROYED: u8 = 1;
const KERNEL_REFUSED: u8 = 2;
const WORK_LOST: u8 = 4;

pub struct ContextState {
    pub id: u64,
    pub device: &'static Device,
    /// How many of its blocking streams are being captured.
    pub(super) captured_blocking_streams: AtomicUsize,
    handle: usize,
    /// Why it is unusable, as bits.
    ended: AtomicU8,
    /// Made for the first kernel.
    mailbox: Lazy<(Mailbox, Arc<Memory>)>,
}

impl ContextState {
    pub(super) fn new(handle: usize, device: &'static Device) -> Self {
        Self {
            id: new_id(),
            device,
            captured_blocking_streams: AtomicUsize::new(0),
            handle,
            ended: AtomicU8::new(0),
            mailbox: Lazy::default(),
        }
    }

    pub fn owner(&self) -> Owner {
        Owner {
            id: self.id,
            handle: self.handle,
        }
    }

    pub fn mark_destroyed(&self) {
        self.ended.fetch_or(DESTROYED, Ordering::Release);
    }

    pub fn mark_kernel_refused(&self) {
        self.ended.fetch_or(KERNEL_REFUSED, Ordering::Release);
    }

    /// For work that failed after its call had returned.
    pub fn mark_work_lost(&self) {
        self.ended.fetch_or(WORK_LOST, Ordering::Release);
    }

    /// Fails if the context is gone, or a kernel's fault has left it unusable.
    #[inline(always)]
    pub fn check(&self) -> Result {
        match self.ended.load(Ordering::Acquire) != 0
            || self.fault().is_some()
            || self.device.gpu.fault().has_happened()
        {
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
        let ended = self.ended.load(Ordering::Acquire);
        ensure!(
            ended & DESTROYED == 0,
            CONTEXT_IS_DESTROYED,
            "the context has been destroyed"
        );
        ensure!(
            ended & WORK_LOST == 0,
            LAUNCH_FAILED,
            "a part of a graph could not run"
        );
        ensure!(
            ended == 0,
            LAUNCH_FAILED,
            "a kernel of one of NVIDIA's libraries was refused, so the results of this context cannot be trusted"
        );
        match self.fault() {
            None => self.device.gpu.fault().check(),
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
            if mailbox.take_overflow() {
                static TOLD: std::sync::Once = std::sync::Once::new();
                TOLD.call_once(|| {
                    log::warn!(
                        "some output of printf was lost: kernels can print 1 MiB between two waits"
                    )
                });
            }
        }
        self.check()
    }

    /// Where this context's kernels report faults and print.
    pub fn mailbox_address(&self) -> Result<usize> {
        let (_, memory) = self.mailbox.get_or_make(|| {
            let memory = spare::obtain(Kind::PINNED, self.device.gpu, Mailbox::BYTES)?;
            let start = memory.address() as *mut u8;
            // SAFETY: the memory is ours alone, coherent, page-aligned, that long, and kept beside
            // the mailbox.
            let mailbox = unsafe {
                start.write_bytes(0, Mailbox::BYTES);
                Mailbox::new(start)
            };
            Ok((mailbox, memory))
        })?;
        Ok(memory.address())
    }
}

impl Drop for ContextState {
    /// The last holder may be a callback, which must not wait as a free does.
    fn drop(&mut self) {
        if let Some((_, memory)) = self.mailbox.take() {
            spare::keep(Kind::PINNED, memory, Vec::new());
        }
    }
}
