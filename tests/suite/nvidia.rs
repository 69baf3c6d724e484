//! `--device nvidia`, with no such GPU. A second copy of our driver, on the simulator, stands in for
//! NVIDIA's, so these show only that the adapter makes the right calls.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::*;

const NVIDIA: [&str; 5] = [LAUNCHER, "run", "--device", "nvidia", "--"];

/// The copy reads its ROCm prefix from another variable, since the launcher's names the adapter.
fn stand_in() -> TempDir {
    let folder = new_folder();
    command(LAUNCHER)
        .arg("unpack")
        .arg(folder.path())
        .succeeds();
    let mut library = fs::read(folder.path().join("libcuda.so.1")).unwrap();
    let (old, new) = (b"REDSHIM_ROCM", b"STANDIN_ROCM");
    for start in 0..library.len() - old.len() {
        if library[start] == old[0] && library[start..].starts_with(old) {
            library[start..][..new.len()].copy_from_slice(new);
        }
    }
    fs::write(folder.path().join("libcuda.so.999"), library).unwrap();
    fs::rename(
        folder.path().join("sim/libhsa-runtime64.so.1"),
        folder.path().join("simulator.so"),
    )
    .unwrap();
    folder
}

fn over(stand_in: &Path, program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = command(program);
    let rocm = hip_sys::Rocm::find().unwrap();
    let preload = rocm
        .own_cxx_runtime()
        .into_iter()
        .chain([stand_in.join("simulator.so")]);
    command
        .env("REDSHIM_NVIDIA_DRIVER", stand_in.join("libcuda.so.999"))
        .env("STANDIN_ROCM", rocm.prefix())
        .env("LD_PRELOAD", std::env::join_paths(preload).unwrap());
    command
}

#[test]
fn the_api_oracle_matches_through_the_adapter() {
    let stand_in = stand_in();
    over(stand_in.path(), in_repository("tests/api/check"))
        .args([
            "--only",
            "copy2d,copy3d,event,graph,module,pool,sticky",
            "--",
        ])
        .args(NVIDIA)
        .env("CUDA_HOME", &TOOLKIT.home)
        .env("REDSHIM_PACKED_FORMATS", "gpu")
        .succeeds();
}

#[test]
fn the_benchmark_runs_and_checks_its_frames() {
    let stand_in = stand_in();
    let outcome = over(stand_in.path(), LAUNCHER)
        .args(&NVIDIA[1..])
        .arg(program("tests/bench/bench.c"))
        .args(["--quick", "--beside-nvidia"])
        .env("REDSHIM_PACKED_FORMATS", "gpu")
        .succeeds();
    assert_mentions(
        &outcome.out,
        &["cuLaunchKernel, empty: ", "batch 10-bit, complete: "],
    );
}

#[test]
fn without_nvidias_driver_the_log_says_what_was_tried() {
    let outcome = command(LAUNCHER)
        .args(&NVIDIA[1..])
        .arg(program("tests/programs/scenario.c"))
        .arg("init_only")
        .env("REDSHIM_NVIDIA_DRIVER", "/no/such/libcuda.so.1")
        .succeeds();
    assert_eq!(outcome.out, "100 100 3 13050\n");
    assert_mentions(&outcome.log, &["/no/such/libcuda.so.1"]);
}
