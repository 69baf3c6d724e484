//! Queues of AQL packets. Each has a thread, which runs its packets one after another.

use crate::abi::*;
use crate::memory::Block;
use crate::os;
use crate::runtime::Runtime;
use crate::signal::{Condition, Signal};
use crate::status::{INVALID_ARGUMENT, Result, refuse, report, require};
use crate::threads::{self, Bell, lock};
use crate::topology::Agent;
use sim_rdna::{
    Cause, Counts, Dispatch, Fault, KernelDescriptor, LDS_APERTURE, Machine, SCRATCH_APERTURE,
    Segment,
};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::mem::offset_of;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU64};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub const FEWEST_PACKETS: u32 = 64;
pub const MOST_PACKETS: u32 = 128 << 10;
const PACKET_BYTES: u64 = 64;
/// The ring follows the `amd_queue_t`.
const RING_OFFSET: u64 = 4096;

/// The part of `amd_queue_t` that producers share with the queue's thread.
#[repr(C)]
pub struct Indices {
    _before: [u8; offset_of!(amd_queue_t, write_dispatch_id)],
    pub write: AtomicU64,
    _between: [u8; offset_of!(amd_queue_t, read_dispatch_id)
        - offset_of!(amd_queue_t, write_dispatch_id)
        - 8],
    pub read: AtomicU64,
}

/// Takes the status and the address of the queue.
pub type ErrorCallback = Box<dyn Fn(hsa_status_t, u64) + Send + Sync>;

struct Queue {
    runtime: &'static Runtime,
    gpu: usize,
    block: Block,
    packets: u32,
    doorbell: &'static Signal,
    /// Wakes the thread, for whatever reason.
    bell: Arc<Bell>,
    closing: AtomicBool,
    on_error: Option<ErrorCallback>,
}

/// Gives whether it has dealt with the event.
pub type EventHandler = Arc<dyn Fn(&hsa_amd_event_t) -> bool + Send + Sync>;

/// An inactive queue has no thread.
type Running = (Arc<Queue>, Option<JoinHandle<()>>);

#[derive(Default)]
pub struct Queues {
    by_address: Mutex<BTreeMap<u64, Running>>,
    event_handlers: Mutex<Vec<EventHandler>>,
}

impl Queues {
    /// Returns the address of the `amd_queue_t`.
    pub fn create(
        &self,
        runtime: &'static Runtime,
        gpu: usize,
        packets: u32,
        kind: hsa_queue_type32_t,
        on_error: Option<ErrorCallback>,
    ) -> Result<u64> {
        require(
            packets.is_power_of_two()
                && packets <= MOST_PACKETS
                && kind <= HSA_QUEUE_TYPE_COOPERATIVE,
            INVALID_ARGUMENT,
        )?;
        let packets = packets.max(FEWEST_PACKETS);
        let block = runtime.memory.block(
            RING_OFFSET + u64::from(packets) * PACKET_BYTES,
            [Agent::Gpu(gpu)],
        )?;
        let (address, doorbell) = (block.address(), runtime.signals.create(runtime, 0));
        let queue = Arc::new(Queue {
            runtime,
            gpu,
            block,
            packets,
            doorbell,
            bell: Arc::default(),
            closing: false.into(),
            on_error,
        });
        doorbell.set_bell(Some(Arc::clone(&queue.bell)));
        queue.initialise(kind);
        let own = Arc::clone(&queue);
        let thread = threads::spawn("sim-queue", move || own.serve())?;
        lock(&self.by_address).insert(address, (queue, Some(thread)));
        Ok(address)
    }

    /// Abandons whatever the queue is running, and leaves its packets in the ring.
    pub fn inactivate(&self, address: u64) -> Result {
        let mut queues = lock(&self.by_address);
        let (queue, thread) = queues
            .get_mut(&address)
            .ok_or(HSA_STATUS_ERROR_INVALID_QUEUE)?;
        queue.closing.store(true, Relaxed);
        queue.bell.ring();
        // An error callback may end its own queue.
        let thread = thread
            .take()
            .filter(|thread| thread.thread().id() != thread::current().id());
        drop(queues);
        thread.map_or(Ok(()), |thread| thread.join().map_err(|_| HSA_STATUS_ERROR))
    }

    pub fn destroy(&self, address: u64) -> Result {
        self.inactivate(address)?;
        let removed = lock(&self.by_address).remove(&address);
        removed.map(drop).ok_or(HSA_STATUS_ERROR_INVALID_QUEUE)
    }

    pub fn add_event_handler(&self, handler: EventHandler) {
        lock(&self.event_handlers).push(handler);
    }

    pub fn require_known(&self, address: u64) -> Result {
        require(
            lock(&self.by_address).contains_key(&address),
            HSA_STATUS_ERROR_INVALID_QUEUE,
        )
    }

    /// Tells the application of an error that belongs to no queue.
    pub fn raise_on_any(&self, status: hsa_status_t) {
        let listening = lock(&self.by_address)
            .values()
            .find(|(queue, _)| queue.on_error.is_some())
            .map(|it| Arc::clone(&it.0));
        if let Some(queue) = listening {
            queue.raise(status);
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.doorbell.set_bell(None);
        // It fails only if the application has destroyed the doorbell already.
        self.runtime.signals.destroy(self.doorbell).ok();
    }
}

impl Queue {
    fn initialise(&self, kind: hsa_queue_type32_t) {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        // SAFETY: the block starts with zeroed room for this, and nobody else knows of it yet.
        let header = unsafe { &mut *(self.block.address() as *mut amd_queue_t) };
        header.hsa_queue = hsa_queue_t {
            type_: kind,
            features: HSA_QUEUE_FEATURE_KERNEL_DISPATCH,
            base_address: self.packet_address(0) as *mut _,
            doorbell_signal: self.doorbell.handle(),
            size: self.packets,
            reserved1: 0,
            id: NEXT_ID.fetch_add(1, Relaxed),
        };
        header.group_segment_aperture_base_hi = LDS_APERTURE;
        header.private_segment_aperture_base_hi = SCRATCH_APERTURE;
        for index in 0..self.packets {
            self.packet_header(index.into())
                .store(HSA_PACKET_TYPE_INVALID as u16, Relaxed);
        }
    }

    fn packet_address(&self, index: u64) -> u64 {
        self.block.address() + RING_OFFSET + index % u64::from(self.packets) * PACKET_BYTES
    }

    fn packet_header(&self, index: u64) -> &AtomicU16 {
        // SAFETY: the packet lies in the block.
        unsafe { &*(self.packet_address(index) as *const AtomicU16) }
    }

    /// Sleeps until `ready`, and returns false if the queue is closed first.
    fn wait_until(&self, ready: impl Fn() -> bool) -> bool {
        while !self.closing.load(Relaxed) {
            if ready() {
                return true;
            }
            self.bell.wait(Duration::MAX);
        }
        false
    }

    fn serve(&self) {
        // SAFETY: the block starts with an `amd_queue_t`.
        let indices = unsafe { &*(self.block.address() as *const Indices) };
        for index in 0.. {
            let kind = || u32::from(self.packet_header(index).load(Acquire) & 0xff);
            if !self.wait_until(|| kind() != HSA_PACKET_TYPE_INVALID) {
                return;
            }
            let address = self.packet_address(index);
            // SAFETY: the producer has published the packet. Every kind ends in its signal.
            let packet = unsafe { (address as *const hsa_barrier_and_packet_t).read() };
            let mut start_time = os::timestamp();
            let outcome = match kind() {
                HSA_PACKET_TYPE_KERNEL_DISPATCH => {
                    catch_unwind(AssertUnwindSafe(|| self.dispatch(index)))
                        .unwrap_or(Err(HSA_STATUS_ERROR))
                }
                kind @ (HSA_PACKET_TYPE_BARRIER_AND | HSA_PACKET_TYPE_BARRIER_OR) => {
                    self.barrier(&packet, kind == HSA_PACKET_TYPE_BARRIER_AND);
                    start_time = os::timestamp();
                    Ok(())
                }
                kind => Err(refuse(
                    HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
                    format!("packets of type {kind} are not supported"),
                )),
            };
            if let Err(status) = outcome {
                // As on a GPU, the packet never completes, and none after it runs.
                return self.raise(status);
            }
            if self.closing.load(Relaxed) {
                return;
            }
            self.packet_header(index)
                .store(HSA_PACKET_TYPE_INVALID as u16, Relaxed);
            indices.read.store(index + 1, Release);
            // SAFETY: HSA requires a packet's signals to be null or valid.
            if let Some(completion) = unsafe { Signal::from_handle(packet.completion_signal) } {
                completion.complete(start_time);
            }
        }
    }

    /// As in AMD's runtime, a memory fault is first offered to the handlers of the system's events.
    fn raise(&self, status: hsa_status_t) {
        if self.closing.load(Relaxed) || Runtime::is_exiting() {
            return;
        }
        let is_handled = status == HSA_STATUS_ERROR_MEMORY_FAULT && self.offer_memory_fault();
        if let Some(callback) = self.on_error.as_ref().filter(|_| !is_handled) {
            callback(status, self.block.address());
        }
    }

    fn offer_memory_fault(&self) -> bool {
        let memory_fault = hsa_amd_gpu_memory_fault_info_t {
            agent: Agent::Gpu(self.gpu).handle(),
            virtual_address: 0,
            fault_reason_mask: 0,
        };
        let event = hsa_amd_event_t {
            event_type: HSA_AMD_GPU_MEMORY_FAULT_EVENT,
            __bindgen_anon_1: hsa_amd_event_s__bindgen_ty_1 { memory_fault },
        };
        let handlers = lock(&self.runtime.queues.event_handlers).clone();
        handlers.iter().filter(|handler| handler(&event)).count() > 0
    }

    /// Waits until all of the dependencies, or else any one, has been seen at zero.
    fn barrier(&self, packet: &hsa_barrier_and_packet_t, all: bool) {
        // SAFETY: HSA requires a packet's signals to be null or valid.
        let signals = packet
            .dep_signal
            .iter()
            .filter_map(|handle| unsafe { Signal::from_handle(*handle) });
        let reached = Arc::new(AtomicU64::new(0));
        let watch = |signal: &'static Signal| {
            let (reached, bell) = (Arc::clone(&reached), Arc::clone(&self.bell));
            let id = signal.watch(Condition::Equal(0), move |_| {
                reached.fetch_add(1, Release);
                bell.ring();
            });
            (signal, id)
        };
        let watches: Vec<_> = signals.map(watch).collect();
        let needed = if all {
            watches.len()
        } else {
            watches.len().min(1)
        };
        self.wait_until(|| reached.load(Acquire) >= needed as u64);
        watches
            .into_iter()
            .for_each(|(signal, id)| signal.unwatch(id));
    }

    fn dispatch(&self, index: u64) -> Result {
        let address = self.packet_address(index);
        // SAFETY: the producer has published the packet.
        let packet = unsafe { (address as *const hsa_kernel_dispatch_packet_t).read() };
        let (runtime, memory) = (self.runtime, &self.runtime.memory.gpus[self.gpu]);
        let name = runtime.loader.kernel_name(packet.kernel_object);
        let mut descriptor = [0; KernelDescriptor::SIZE];
        let found = memory.with_view(|mut view| view.read(packet.kernel_object, &mut descriptor));
        found.map_err(|cause| {
            failure(
                &cause,
                format_args!("the descriptor of kernel {name}: {cause}"),
            )
        })?;
        let dispatch = Dispatch {
            kernel: KernelDescriptor::parse(packet.kernel_object, &descriptor),
            grid_size: [packet.grid_size_x, packet.grid_size_y, packet.grid_size_z],
            group_size: [
                packet.workgroup_size_x,
                packet.workgroup_size_y,
                packet.workgroup_size_z,
            ]
            .map(u32::from),
            lds_bytes: packet.group_segment_size,
            drops_stray_lds_writes: runtime.settings.is_loose,
            scratch_bytes: packet.private_segment_size,
            arguments: packet.kernarg_address as u64,
            packet_address: address,
            queue_address: self.block.address(),
            id: index,
        };
        let interrupt = &|| runtime.signals.interrupt();
        let target = runtime.settings.target(self.gpu);
        let machine = Machine {
            generation: target.ok_or(HSA_STATUS_ERROR_INVALID_ISA)?.generation,
            compute_units: runtime.settings.machine.models[self.gpu].compute_units,
            code: &runtime.memory.code[self.gpu],
            memory,
            threads: runtime.settings.threads,
            cancel: &self.closing,
            interrupt,
        };
        let counts = dispatch.run(&machine).map_err(|Fault { cause, pc, group }| {
            let offset = pc.wrapping_sub(dispatch.kernel.entry) as i64;
            let (sign, offset) = (if offset < 0 { '-' } else { '+' }, offset.unsigned_abs());
            failure(&cause, format_args!("kernel {name}, work-group {group:?}, pc {pc:#x} (entry {sign} {offset:#x}): {cause}"))
        })?;
        self.record(&name, &dispatch, counts);
        Ok(())
    }

    fn record(&self, kernel: &str, dispatch: &Dispatch, counts: Counts) {
        let settings = &self.runtime.settings;
        let append = |file: &Option<File>, variable: &str, figures: std::fmt::Arguments| {
            if let Some(mut file) = file.as_ref()
                && let Err(error) = file.write_all(format!("{kernel}\t{figures}\n").as_bytes())
            {
                report(format_args!("cannot write to {variable}: {error}"));
            }
        };
        let figures = format_args!("{}\t{}", counts.instructions, counts.hints);
        append(&settings.statistics, "REDSHIM_SIM_STATS", figures);
        let figures = format_args!(
            "{}\t{}\t{}\t{}",
            dispatch.kernel.vector_registers(),
            dispatch.scratch_bytes,
            dispatch.lds_bytes,
            dispatch.group_size.iter().product::<u32>()
        );
        append(&settings.usage, "REDSHIM_SIM_USAGE", figures);
    }
}

/// Reports why a kernel stopped, and returns the status that the hardware would give.
fn failure(cause: &Cause, message: std::fmt::Arguments) -> hsa_status_t {
    if *cause != Cause::Cancelled && !Runtime::is_exiting() {
        report(message);
    }
    match cause {
        Cause::OutOfBounds {
            segment: Segment::Global,
            ..
        }
        | Cause::ReadOnly { .. }
        | Cause::WildJump(_) => HSA_STATUS_ERROR_MEMORY_FAULT,
        Cause::OutOfBounds { .. } | Cause::Misaligned { .. } => {
            HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION
        }
        Cause::UnknownInstruction { .. } | Cause::Unsupported(_) => {
            HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION
        }
        Cause::Trap(_) => HSA_STATUS_ERROR_EXCEPTION,
        Cause::Cancelled => HSA_STATUS_ERROR,
    }
}
