//! Loading and starting HIP.

use hip_sys::Rocm;
use hip_sys::hip::Functions;

use super::call::FUNCTIONS;
use super::device::{Gpu, Properties};
use super::isolation;
use crate::error::Result;
use crate::os::{self, NO_GPU_ADVICE};

/// Lists HIP's GPUs.
pub fn start(rocm: &Rocm) -> Result<Vec<(Gpu, Properties)>> {
    ask_for_hardware_queues();
    let table = Functions::load(rocm).map_err(|cause| error!(NO_DEVICE, "{cause}"))?;
    FUNCTIONS.get_or_init(|| table);
    let library = rocm.hip_library();
    isolation::intercept(&library);
    let (mut count, mut version) = (0, 0);
    // SAFETY: the places are valid.
    let started = unsafe {
        call!(hipInit(0))
            .and_then(|()| call!(hipGetDeviceCount(&mut count)))
            .and_then(|()| call!(hipRuntimeGetVersion(&mut version)))
    };
    ensure!(
        started.is_ok() && count > 0,
        NO_DEVICE,
        "{} found no AMD GPU ({}). {NO_GPU_ADVICE}",
        library.display(),
        started.as_ref().err().map_or("none", |error| error.text())
    );
    log::info!("HIP {version} from {}", library.display());
    let gpus = (0..count).map(Gpu::new);
    let gpus: Vec<_> = (gpus.map(|gpu| Ok((gpu, gpu.properties()?)))).collect::<Result<_>>()?;
    isolation::keep_apart(&gpus);
    Ok(gpus)
}

/// Workaround *hardware queues*: streams that share a hardware queue hold each other up, and HIP
/// has four queues where CUDA has eight. Only the environment can ask for more.
fn ask_for_hardware_queues() {
    const VARIABLE: &str = "GPU_MAX_HW_QUEUES";
    const HIPS_OWN: u32 = 2;
    if std::env::var_os(VARIABLE).is_some() {
        return;
    }
    let connections = std::env::var("CUDA_DEVICE_MAX_CONNECTIONS").ok();
    let connections = connections.and_then(|text| text.parse::<u32>().ok());
    let queues = connections.map_or(8, |count| count.clamp(1, 32)) + HIPS_OWN;
    os::set_variable(VARIABLE, Some(queues.to_string().as_ref()));
}
