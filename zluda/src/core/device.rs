//! A GPU, and what all of its contexts share.

use std::collections::BTreeMap;
use std::sync::Arc;

use cuda_types::CUdevice;
use parking_lot::Mutex;

use super::context::Context;
use super::handle::Handle;
use super::scratch::ScratchPool;
use super::{driver, new_id};
use crate::error::Result;
use crate::hip::{Gpu, Properties, Queue};

/// For each thread, in CUDA and in HIP.
pub const DEFAULT_STACK_BYTES: usize = 1024;

pub struct Device {
    pub gpu: Gpu,
    pub properties: Properties,
    pub name: String,
    /// As the compiler takes it, such as `gfx1100`.
    pub architecture: String,
    /// Pinned buffers, for copies of pageable memory.
    pub staging: ScratchPool,
    /// Device buffers, for copies that HIP cannot make in one step.
    pub scratch: ScratchPool,
    /// Always the same, though it names a context only while that is active.
    pub primary_handle: Handle<Context>,
    pub contexts: Mutex<Vec<Handle<Context>>>,
    primary: Mutex<Primary>,
    stack_bytes: Mutex<usize>,
    /// By priority and age.
    idle_queues: Mutex<BTreeMap<(i32, u64), Queue>>,
}

// SAFETY: the only pointers are two in `properties`, which nothing follows.
unsafe impl Send for Device {}
// SAFETY: as for `Send`.
unsafe impl Sync for Device {}

#[derive(Default)]
struct Primary {
    retains: u64,
    /// For its next activation.
    flags: u32,
}

/// A queue that goes back to its device when dropped.
pub struct LentQueue {
    pub queue: Queue,
    key: (i32, u64),
    device: &'static Device,
}

impl Device {
    pub fn new(gpu: Gpu) -> Result<Self> {
        let properties = gpu.properties()?;
        let (name, architecture) = (
            Gpu::text(&properties.name),
            Gpu::text(&properties.gcnArchName),
        );
        log::info!("device {}: {name} ({architecture})", gpu.0);
        Ok(Self {
            gpu,
            name: if name.is_empty() {
                format!("AMD {architecture}")
            } else {
                name
            },
            architecture,
            properties,
            staging: ScratchPool::pinned(),
            scratch: ScratchPool::device(),
            primary_handle: Handle::reserve(None)?,
            contexts: Mutex::default(),
            primary: Mutex::default(),
            stack_bytes: Mutex::new(DEFAULT_STACK_BYTES),
            idle_queues: Mutex::default(),
        })
    }

    pub fn get(ordinal: CUdevice) -> Result<&'static Self> {
        let devices = &driver::get()?.devices;
        let device = usize::try_from(ordinal)
            .ok()
            .and_then(|index| devices.get(index));
        device.ok_or_else(|| {
            let last = devices.len() - 1;
            error!(INVALID_DEVICE, "device {ordinal} is not in 0 to {last}")
        })
    }

    /// The device whose primary context this is, whether active or not.
    pub fn with_primary(handle: Handle<Context>) -> Option<&'static Self> {
        let mut devices = driver::get().ok()?.devices.iter();
        devices.find(|device| device.primary_handle == handle)
    }

    /// Whether HIP is the adapter for NVIDIA's GPUs, which compiles PTX itself.
    pub fn takes_ptx(&self) -> bool {
        self.architecture.starts_with("sm_")
    }

    pub fn compute_capability(&self) -> [i32; 2] {
        // 8.6 is the capability for which NVIDIA's run-time compilers emit plain PTX.
        if self.takes_ptx() {
            [self.properties.major, self.properties.minor]
        } else {
            [8, 6]
        }
    }

    pub fn ordinal(&self) -> CUdevice {
        self.gpu.0
    }

    /// The oldest idle queue, since the first few have a hardware queue each.
    pub fn lend_queue(&'static self, priority: i32) -> Result<LentQueue> {
        let oldest = {
            let mut idle = self.idle_queues.lock();
            let mut suitable = idle.range((priority, 0)..(priority + 1, 0));
            let key = suitable.next().map(|(key, _)| *key);
            key.and_then(|key| idle.remove_entry(&key))
        };
        let (key, queue) = match oldest {
            Some(entry) => entry,
            None => ((priority, new_id()), Queue::new(self.gpu, priority)?),
        };
        Ok(LentQueue {
            queue,
            key,
            device: self,
        })
    }

    /// HIP has one stack size for all contexts, so it only grows.
    pub fn reserve_stack(&self, bytes: usize) -> Result {
        let mut reserved = self.stack_bytes.lock();
        if bytes > *reserved {
            self.gpu.set_stack_bytes(bytes)?;
            *reserved = bytes;
        }
        Ok(())
    }

    pub fn retain_primary(&'static self) -> Handle<Context> {
        let mut primary = self.primary.lock();
        if self.primary_handle.find().is_none() {
            let context = Context::new(self.primary_handle, self, primary.flags);
            self.primary_handle.set(Some(Arc::new(context)));
        }
        primary.retains += 1;
        self.primary_handle
    }

    pub fn release_primary(&self) -> Result {
        if self.primary.lock().retains == 1 {
            self.announce_end_of_primary();
        }
        let mut primary = self.primary.lock();
        ensure!(
            primary.retains > 0,
            INVALID_CONTEXT,
            "the primary context is not retained"
        );
        if primary.retains == 1 {
            self.deactivate_primary(&mut primary)?;
        }
        primary.retains -= 1;
        Ok(())
    }

    /// The retains stay, so each can still be released.
    pub fn reset_primary(&self) -> Result {
        self.announce_end_of_primary();
        self.deactivate_primary(&mut self.primary.lock())
    }

    fn announce_end_of_primary(&self) {
        if let Some(context) = self.primary_handle.find() {
            context.announce_end();
        }
    }

    fn deactivate_primary(&self, primary: &mut Primary) -> Result {
        if let Some(context) = self.primary_handle.find() {
            context.destroy(|| self.primary_handle.set(None))?;
        }
        primary.flags = 0;
        Ok(())
    }

    pub fn set_primary_flags(&self, flags: u32) {
        let mut primary = self.primary.lock();
        primary.flags = flags;
        if let Some(context) = self.primary_handle.find() {
            context.settings.lock().flags = flags;
        }
    }

    /// Its flags, and whether it is active.
    pub fn primary_state(&self) -> (u32, bool) {
        let primary = self.primary.lock();
        match self.primary_handle.find() {
            Some(context) => (context.settings.lock().flags, true),
            None => (primary.flags, false),
        }
    }
}

impl Drop for LentQueue {
    fn drop(&mut self) {
        self.device.idle_queues.lock().insert(self.key, self.queue);
    }
}
