//! Loading and starting HIP.

use std::env;

use hip_sys::{Rocm, StartError};

use super::call::FUNCTIONS;
use super::device::{Gpu, Properties};
use super::version::VERSION;
use super::{injection, isolation};
use crate::error::Result;
use crate::os::{self, NO_GPU_ADVICE};

/// Lists HIP's GPUs, in its order.
pub fn start() -> Result<(Rocm, Vec<(Gpu, Properties)>)> {
    let present = os::radeons();
    ask_for_hardware_queues(present.iter().filter_map(|gpu| gpu.queue_slots).min());
    let started = with_every_gpu(|| {
        hip_sys::start_with(
            |rocm| {
                isolation::intercept(&rocm.hip_library());
                #[cfg(target_os = "linux")]
                super::late_destructors::intercept(&rocm.hip_library());
            },
            |name, call| injection::pass(name, call),
        )
    });
    let version = started.as_ref().ok().map(|started| started.version);
    let advice = present
        .iter()
        .filter_map(|gpu| gpu_facts::advice_on_release(&gpu.architecture, version));
    let mut advice: Vec<_> = advice.collect();
    advice.dedup();
    let started = started.map_err(|cause| match cause {
        StartError::NoHip(_) => error!(NO_DEVICE, "{cause}"),
        StartError::NoGpu(_) if advice.is_empty() => error!(NO_DEVICE, "{cause}. {NO_GPU_ADVICE}"),
        StartError::NoGpu(_) => error!(NO_DEVICE, "{cause}. {}", advice.join(" ")),
    })?;
    log::info!(
        "HIP {} from {}",
        started.version.0,
        started.rocm.hip_library().display()
    );
    advice
        .iter()
        .for_each(|advice| log::warn!("this is HIP {}, and {advice}", started.version));
    VERSION.get_or_init(|| started.version);
    FUNCTIONS.get_or_init(|| started.functions);
    let gpus = (0..started.gpus).map(|ordinal| Gpu::new(ordinal, started.gpus == 1));
    let gpus: Vec<_> = (gpus.map(|gpu| Ok((gpu, gpu.properties()?)))).collect::<Result<_>>()?;
    isolation::keep_apart(&gpus);
    Ok((started.rocm, gpus))
}

/// Workaround *own choice of GPUs*: HIP would read `CUDA_VISIBLE_DEVICES` by its own numbers and
/// UUIDs, unless it has its own variable. It reads them once, as it starts.
fn with_every_gpu<T>(start: impl FnOnce() -> T) -> T {
    const HIPS_OWN: &str = "HIP_VISIBLE_DEVICES";
    if env::var_os("CUDA_VISIBLE_DEVICES").is_none() || env::var_os(HIPS_OWN).is_some() {
        return start();
    }
    let all: Vec<_> = (0..64).map(|ordinal: u32| ordinal.to_string()).collect();
    os::set_variable(HIPS_OWN, Some(all.join(",").as_ref()));
    let result = start();
    os::set_variable(HIPS_OWN, None);
    result
}

const QUEUES: &str = "GPU_MAX_HW_QUEUES";
const HIPS_OWN_QUEUES: u64 = 2;
const HIPS_DEFAULT_QUEUES: u64 = 4;
const MOST_CONNECTIONS: u64 = 32;

/// How many of our streams can have a hardware queue each.
pub fn hardware_queues() -> usize {
    let all = env::var(QUEUES).ok().and_then(|text| text.parse().ok());
    all.unwrap_or(HIPS_DEFAULT_QUEUES)
        .saturating_sub(HIPS_OWN_QUEUES)
        .min(MOST_CONNECTIONS) as usize
}

/// Workaround *hardware queues*: streams that share a hardware queue hold each other up, and HIP
/// has four queues where CUDA has eight. Only the environment can ask for more.
fn ask_for_hardware_queues(slots: Option<u64>) {
    if env::var_os(QUEUES).is_some() {
        return;
    }
    let connections = env::var("CUDA_DEVICE_MAX_CONNECTIONS").ok();
    let queues = match connections.and_then(|text| text.parse::<u64>().ok()) {
        Some(asked) => asked.clamp(1, MOST_CONNECTIONS) + HIPS_OWN_QUEUES,
        // With more queues than slots they take turns, which is reported to be slow and to hang.
        // Two slots are left for other priorities, and for the runtime under HIP.
        None => slots
            .map_or(u64::MAX, |slots| slots.saturating_sub(2))
            .clamp(HIPS_DEFAULT_QUEUES, 8 + HIPS_OWN_QUEUES),
    };
    os::set_variable(QUEUES, Some(queues.to_string().as_ref()));
}
