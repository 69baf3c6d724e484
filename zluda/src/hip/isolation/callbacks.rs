//! Takes the place of three functions that HIP imports from the HSA runtime.

use std::error::Error;
use std::ffi::c_void;
use std::panic::catch_unwind;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use cuda_types::CUresult;
use hip_sys::hsa::*;

use super::dead_queue::HardwareQueue;
use crate::hip::device::{Gpu, Properties};
use crate::locks::Mutex;

/// How long a wait for a faulty GPU may take.
const DROP_INTERVAL: Duration = Duration::from_millis(1);

type QueueCallback = Option<unsafe extern "C" fn(hsa_status_t, *mut hsa_queue_t, *mut c_void)>;

/// One of HIP's callbacks, with its argument.
struct Listener<F>(F, *mut c_void);

static HSA: OnceLock<Functions> = OnceLock::new();
/// Each with its PCI domain, bus and device. Unset if there is only one.
static GPUS: OnceLock<Vec<(Gpu, [i32; 3])>> = OnceLock::new();
static QUEUES: Mutex<Vec<HardwareQueue>> = Mutex::new(Vec::new());

/// Comes before HIP starts. The adapter for NVIDIA's GPUs has nothing to intercept.
pub fn intercept(hip: &Path) {
    let replace = || -> Result<(), Box<dyn Error>> {
        let functions = Functions::under(hip)?;
        HSA.get_or_init(|| functions);
        let imports = plthook::ObjectFile::open_file(hip)?;
        // Destruction first: a queue is listed only if its end will be seen.
        for (name, ours) in [
            ("hsa_queue_destroy", destroy_queue as *const c_void),
            ("hsa_queue_create", create_queue as _),
            ("hsa_amd_register_system_event_handler", add_handler as _),
        ] {
            // SAFETY: each has the signature of the function that it replaces, and stays loaded.
            unsafe { imports.replace(name, ours) }?.discard();
        }
        Ok(())
    };
    if let Err(cause) = replace() {
        log::debug!("faults are left to HIP: {cause}");
    }
}

pub fn keep_apart(gpus: &[(Gpu, Properties)]) {
    let place = |(gpu, hip): &(Gpu, Properties)| (*gpu, Gpu::pci_address(hip));
    if gpus.len() > 1 {
        GPUS.get_or_init(|| gpus.iter().map(place).collect());
    }
}

unsafe extern "C" fn create_queue(
    agent: hsa_agent_t,
    packets: u32,
    kind: hsa_queue_type32_t,
    callback: QueueCallback,
    data: *mut c_void,
    scratch_bytes: u32,
    lds_bytes: u32,
    queue: *mut *mut hsa_queue_t,
) -> hsa_status_t {
    unsafe extern "C" fn failed(status: hsa_status_t, queue: *mut hsa_queue_t, data: *mut c_void) {
        // SAFETY: it is the box below, which holds what HIP asked to be called with.
        unsafe {
            let (agent, Listener(callback, data)) = *data.cast::<(_, Listener<QueueCallback>)>();
            if !isolate(agent, status)
                && let Some(callback) = callback
            {
                callback(status, queue, data);
            }
        }
    }
    let Some(hsa) = HSA.get() else {
        return HSA_STATUS_ERROR;
    };
    // Never freed: a GPU has only a few such queues, and HIP reuses them.
    let listener = Box::into_raw(Box::new((agent, Listener(callback, data)))).cast();
    // SAFETY: the arguments are HIP's, and on success the queue has been written.
    unsafe {
        let status = hsa.hsa_queue_create(
            agent,
            packets,
            kind,
            Some(failed),
            listener,
            scratch_bytes,
            lds_bytes,
            queue,
        );
        if status == HSA_STATUS_SUCCESS {
            QUEUES.lock().push(HardwareQueue {
                address: *queue as usize,
                agent: agent.handle,
                is_stopped: false,
            });
        }
        status
    }
}

unsafe extern "C" fn destroy_queue(queue: *mut hsa_queue_t) -> hsa_status_t {
    QUEUES
        .lock()
        .retain(|known| known.address != queue as usize);
    // SAFETY: the argument is HIP's.
    (HSA.get()).map_or(HSA_STATUS_ERROR, |hsa| unsafe {
        hsa.hsa_queue_destroy(queue)
    })
}

unsafe extern "C" fn add_handler(
    handler: hsa_amd_system_event_callback_t,
    data: *mut c_void,
) -> hsa_status_t {
    unsafe extern "C" fn happened(
        event: *const hsa_amd_event_t,
        data: *mut c_void,
    ) -> hsa_status_t {
        // SAFETY: the event's type says which member is set. The rest is as in `create_queue`.
        unsafe {
            if (*event).event_type == HSA_AMD_GPU_MEMORY_FAULT_EVENT {
                let agent = (*event).__bindgen_anon_1.memory_fault.agent;
                if isolate(agent, HSA_STATUS_ERROR_MEMORY_FAULT) {
                    return HSA_STATUS_SUCCESS;
                }
            }
            let Listener(handler, data) = *data.cast::<Listener<hsa_amd_system_event_callback_t>>();
            handler.map_or(HSA_STATUS_ERROR, |handler| handler(event, data))
        }
    }
    let listener = Box::into_raw(Box::new(Listener(handler, data))).cast();
    // SAFETY: the box is never freed.
    HSA.get().map_or(HSA_STATUS_ERROR, |hsa| unsafe {
        hsa.hsa_amd_register_system_event_handler(Some(happened), listener)
    })
}

/// Puts the agent's GPU out of use. Gives false if the matter is for HIP.
fn isolate(agent: hsa_agent_t, status: hsa_status_t) -> bool {
    let (code, deed) = match status {
        HSA_STATUS_ERROR_MEMORY_FAULT | HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION => (
            CUresult::CUDA_ERROR_ILLEGAL_ADDRESS,
            "reached outside its memory",
        ),
        HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION => (
            CUresult::CUDA_ERROR_ILLEGAL_INSTRUCTION,
            "met an illegal instruction",
        ),
        HSA_STATUS_ERROR_EXCEPTION => (CUresult::CUDA_ERROR_LAUNCH_FAILED, "trapped"),
        _ => return false,
    };
    let attempt = || {
        let (hsa, gpu) = (HSA.get()?, gpu_of(agent)?);
        let cause = format!("a kernel on device {} {deed}", gpu.ordinal());
        if gpu.fault().note(&edge::Error::new(code, cause)) {
            let thread = std::thread::Builder::new().name("redshim fault".into());
            thread.spawn(move || drop_work(hsa, agent.handle)).ok()?;
        }
        Some(())
    };
    catch_unwind(attempt).is_ok_and(|done| done.is_some())
}

fn gpu_of(agent: hsa_agent_t) -> Option<Gpu> {
    let ask = |question| {
        let mut answer = 0i32;
        // SAFETY: both answers have 32 bits.
        let status = unsafe {
            HSA.get()?
                .hsa_agent_get_info(agent, question, (&raw mut answer).cast())
        };
        (status == HSA_STATUS_SUCCESS).then_some(answer)
    };
    let (domain, id) = (
        ask(HSA_AMD_AGENT_INFO_DOMAIN)?,
        ask(HSA_AMD_AGENT_INFO_BDFID)?,
    );
    let place = [domain, id >> 8 & 0xff, id >> 3 & 0x1f];
    let found = GPUS.get()?.iter().find(|(_, other)| *other == place);
    found.map(|(gpu, _)| *gpu)
}

fn drop_work(hsa: &Functions, agent: u64) -> ! {
    loop {
        for queue in QUEUES
            .lock()
            .iter_mut()
            .filter(|queue| queue.agent == agent)
        {
            // SAFETY: it is listed, and the lock keeps it so.
            unsafe { queue.drop_packets(hsa) };
        }
        std::thread::sleep(DROP_INTERVAL);
    }
}
