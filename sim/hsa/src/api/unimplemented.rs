//! What HIP imports and the simulator lacks. Each fails, and says so the first time.

use super::{Status, guard};
use crate::abi::HSA_STATUS_ERROR;
use crate::status::report;
use std::sync::Once;

macro_rules! missing {
    ($($name:ident),* $(,)?) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> Status {
            static REPORTED: Once = Once::new();
            guard(|| {
                REPORTED.call_once(|| report(concat!(stringify!($name), " is not implemented")));
                Err(HSA_STATUS_ERROR)
            })
        }
    )*};
}

missing!(
    hsa_amd_agent_set_async_scratch_limit,
    hsa_amd_ais_file_read,
    hsa_amd_ais_file_write,
    hsa_amd_enable_logging,
    hsa_amd_image_create,
    hsa_amd_interop_map_buffer,
    hsa_amd_interop_unmap_buffer,
    hsa_amd_portable_export_dmabuf,
    hsa_ext_image_export,
    hsa_ext_image_import,
);
