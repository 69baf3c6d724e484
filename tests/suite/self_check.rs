//! The driver with the feature `self-check`: it ends the process if a rule on locks is broken, and
//! lets a program fail any call of HIP.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::conformance::api_check;
use crate::support::*;

/// The launcher keeps what is preloaded already in front of its own driver.
fn checked(mut command: Command) -> Command {
    command.env("LD_PRELOAD", TEST_LIBRARIES.join("libcuda.so"));
    command
}

#[test]
fn failing_each_call_of_hip_in_turn_loses_and_leaks_nothing() {
    let run = |arguments: &[&str]| {
        let mut program = checked(test_program("failing_hip.c"));
        program
            .args(arguments)
            .env("REDSHIM_SIM_GPUS", "2")
            .succeeds()
            .out
    };
    let at_start = (0..).map(|spared| run(&["start", &spared.to_string()]));
    let failed: String = at_start
        .take_while(|name| !name.is_empty())
        .chain([run(&[])])
        .collect();
    let failed: BTreeSet<_> = failed.lines().collect();
    let bound = fs::read_to_string(in_repository("hip_sys/src/hip/generated.bindgen")).unwrap();
    let bound = bound
        .lines()
        .filter_map(|line| line.strip_prefix("--allowlist-function="));
    let never_failed: Vec<_> = bound.filter(|name| !failed.contains(name)).collect();
    // The first has no status, and only the back end for NVIDIA's GPUs calls the others.
    let expected = [
        "hipGetErrorString",
        "hipModuleGetGlobal",
        "hipCreateSurfaceObject",
        "hipDestroySurfaceObject",
    ];
    assert_eq!(never_failed, expected);
}

#[test]
fn the_recorded_areas_keep_the_rules_on_locks() {
    let areas = "assorted,capture,conditional,context,event,graph_memory,graph_nodes,graph_update,green,hints,\
                 managed,memory,module,pinned,pool_order,pool_rules,sharing,shortage,sticky,stream,vmm,vmm_rules";
    for (areas, packed_formats) in [(areas, "cpu"), ("batch,graph,pool", "gpu")] {
        checked(api_check(areas, packed_formats))
            .env("REDSHIM_SIM_MEMORY_MIB", "1024")
            .succeeds();
    }
}

#[test]
fn threads_shortages_and_faults_keep_the_rules_on_locks() {
    for (file, arguments, mebibytes) in [
        ("faulty_gpu.c", &["0"][..], "128"),
        ("full_gpu.c", &[], "128"),
        ("large_copies.c", &[], "8192"),
        ("long_graphs.c", &[], "8192"),
        ("out_of_memory.c", &[], "128"),
        ("processes.c", &[], "128"),
        ("random_copies.c", &[], "8192"),
        ("stress.c", &[], "8192"),
        ("two_gpus.c", &[], "8192"),
    ] {
        checked(test_program(file))
            .args(arguments)
            .envs([
                ("REDSHIM_SIM_GPUS", "2"),
                ("REDSHIM_SIM_MEMORY_MIB", mebibytes),
            ])
            .succeeds();
    }
}
