//! redshim against the answers recorded from NVIDIA's driver.

use std::process::Command;

use crate::support::*;

pub fn api_check(areas: &str, packed_formats: &str) -> Command {
    let mut check = command(in_repository("tests/api/check"));
    check
        .args(["--only", areas, "--known"])
        .arg(in_repository("tests/api/known-differences.txt"))
        .args(["--", LAUNCHER, "run", "--device", "sim", "--"])
        .env("CUDA_HOME", &TOOLKIT.home)
        .env("REDSHIM_PACKED_FORMATS", packed_formats)
        // The recordings hold every bit, which the texture unit's filter does not give.
        .env("REDSHIM_TEXTURES", "exact");
    check
}

pub fn check_api(area: &str, packed_formats: &str) {
    api_check(area, packed_formats).succeeds();
}

macro_rules! areas {
    ($packed_formats:literal: $($area:ident)*) => {$(
        #[test]
        fn $area() {
            check_api(stringify!($area), $packed_formats);
        }
    )*};
}

areas!("cpu": context copy copy2d copy3d corners device event exports init memory module pinned sticky stream vmm);
areas!("cpu": assorted capture graph_memory graph_nodes graph_update managed pool_order pool_rules vmm_rules);
areas!("cpu": conditional green hints sharing);
// These copy to format 80 asynchronously.
areas!("gpu": batch graph pool);

#[test]
fn shortage() {
    api_check("shortage", "cpu")
        .env("REDSHIM_SIM_MEMORY_MIB", "512")
        .succeeds();
}

#[test]
fn whole_kernels() {
    let outcome = on_simulator(in_repository("tests/ptx/check"))
        .args(["--only", "kernels"])
        .succeeds();
    assert_mentions(&outcome.out, &["kernels: 12 of 12"]);
}
