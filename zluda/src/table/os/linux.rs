//! The exports that mean something only on Windows, but that NVIDIA's driver has here too.

use crate::api::arguments::Driver;

edge::declare_api! {
    library: Driver;

    cuDeviceGetLuid @10000 | "only Windows gives an adapter such a number";
}
