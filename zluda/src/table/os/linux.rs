//! The exports that mean something only on Windows, but that NVIDIA's driver has here too.

use crate::abi;

cuda_macros::driver_api! {
    edge: abi;

    cuDeviceGetLuid @10000 | "only Windows gives an adapter such a number";
}
