//! Owned, typed wrappers over HIP. Their callers have checked sizes and ranges.
//!
//! Where HIP would break a promise of CUDA's, a comment names the *workaround*;
//! `docs/architecture.md` lists them.

/// Calls a HIP function and turns its status into a `Result`. As unsafe as that function.
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?)) => {
        match $crate::hip::functions().map(|table| &table.$name) {
            Some(Ok(function)) => $crate::hip::status::check(stringify!($name), function($($argument),*)),
            _ => Err($crate::hip::status::missing(stringify!($name))),
        }
    };
}

mod device;
mod image;
mod memory;
mod module;
mod queue;
mod status;
mod virtual_memory;

use std::sync::OnceLock;

pub use device::{Gpu, Properties};
use hip_sys::Rocm;
use hip_sys::hip::Functions;
pub use image::*;
pub use memory::{Hint, Memory, advise, bind_to_node};
pub use module::{Function, Module, Shape};
pub use queue::{Comparison, Direction, Endpoint, Marker, Pattern, Queue, Word};
pub use status::{check_no_fault, has_fault};
pub use virtual_memory::{AddressRange, Mapping, Pages};

use crate::error::Result;
use crate::os::NO_GPU_ADVICE;

static FUNCTIONS: OnceLock<Functions> = OnceLock::new();

fn functions() -> Option<&'static Functions> {
    FUNCTIONS.get()
}

/// Loads and starts HIP, and lists its GPUs.
pub fn start(rocm: &Rocm) -> Result<Vec<Gpu>> {
    ask_for_hardware_queues();
    let table = Functions::load(rocm).map_err(|cause| error!(NO_DEVICE, "{cause}"))?;
    FUNCTIONS.get_or_init(|| table);
    let (mut count, mut version) = (0, 0);
    // SAFETY: the places are valid.
    let started = unsafe {
        call!(hipInit(0))
            .and_then(|()| call!(hipGetDeviceCount(&mut count)))
            .and_then(|()| call!(hipRuntimeGetVersion(&mut version)))
    };
    let library = rocm.hip_library();
    ensure!(
        started.is_ok() && count > 0,
        NO_DEVICE,
        "{} found no AMD GPU ({}). {NO_GPU_ADVICE}",
        library.display(),
        started.as_ref().err().map_or("none", |error| error.text())
    );
    log::info!("HIP {version} from {}", library.display());
    Ok((0..count).map(Gpu).collect())
}

/// Workaround *hardware queues*: streams that share a hardware queue hold each other up, and HIP
/// has four queues where CUDA has eight. Only the environment can ask for more.
fn ask_for_hardware_queues() {
    const HIPS_OWN: u32 = 2;
    if std::env::var_os("GPU_MAX_HW_QUEUES").is_some() {
        return;
    }
    let connections = std::env::var("CUDA_DEVICE_MAX_CONNECTIONS").ok();
    let connections = connections.and_then(|text| text.parse::<u32>().ok());
    let queues = connections.map_or(8, |count| count.clamp(1, 32)) + HIPS_OWN;
    // SAFETY: this could race with another thread's `getenv`. It happens once, in cuInit, and never
    // if the variable is set, which the manual advises for such programs.
    unsafe { std::env::set_var("GPU_MAX_HW_QUEUES", queues.to_string()) };
}
