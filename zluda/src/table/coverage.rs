//! Keeps `docs/coverage.md` current.

use edge::coverage::{Subject, is_current, page_by_subject};

use super::lookup::entries;
use crate::api::arguments::Driver;

#[rustfmt::skip]
const SUBJECTS: &[Subject] = &[
    ("Start-up, errors and the log", &["cuInit", "cuDriver", "cuGet", "cuLogs"]),
    ("Devices", &["cuDevice"]),
    ("Contexts", &["cuCtx", "cuDevicePrimaryCtx"]),
    ("Green contexts, which divide a GPU", &["cuGreenCtx", "cuDevResource", "cuDevSm"]),
    ("Modules, libraries and the linker", &["cuModule", "cuLibrary", "cuLink"]),
    ("Kernels and launches", &["cuFunc", "cuKernel", "cuLaunch", "cuOccupancy", "cuParam"]),
    ("Memory", &["cuMem", "cuPointer", "cuFlush"]),
    ("Pools", &["cuMemPool", "cuMemAllocAsync", "cuMemAllocFromPool", "cuMemFreeAsync"]),
    ("Sharing between processes", &["cuIpc", "cuMemExport", "cuMemImport", "cuMemPoolExport", "cuMemPoolImport"]),
    ("Copies and fills", &["cuMemcpy", "cuMemset"]),
    ("Streams and events", &["cuStream", "cuEvent", "cuThread"]),
    ("Graphs", &["cuGraph", "cuUserObject"]),
    ("Arrays, textures and surfaces", &["cuArray", "cuMipmapped", "cuTex", "cuSurf"]),
    ("Graphics and other APIs", &["cuGraphics", "cuGL", "cuEGL", "cuVDPAU", "cuD3D", "cuWGL", "cuImportExternal", "cuExternal",
        "cuDestroyExternal", "cuSignalExternal", "cuWaitExternal"]),
    ("NVLink and tensor maps", &["cuMulticast", "cuFabric", "cuLogicalEndpoint", "cuTensorMap"]),
    ("Debugging, profiling and checkpoints", &["cudbg", "cuCoredump", "cuProfiler", "cuCheckpoint"]),
];

#[test]
fn each_function_has_a_subject() {
    let starts = || SUBJECTS.iter().flat_map(|(_, starts)| *starts);
    for function in entries().map(|entry| entry.function) {
        assert!(
            starts().any(|start| function.starts_with(start)),
            "{function}"
        );
    }
}

#[test]
fn the_coverage_page_is_current() {
    const COMMAND: &str = "`REDSHIM_BLESS=1 cargo test -p redshim-driver coverage`";
    let remarks = format!(
        "So do the 32-bit forms from before CUDA 3.2. Calls that came after CUDA 13.0 follow the manual, as NVIDIA's\n\
         answers are recorded from a 13.0 driver.\n\n\
         This page comes from `zluda/src/table/`. To rewrite it, run\n{COMMAND}."
    );
    let page = page_by_subject::<Driver>("Driver API coverage", &remarks, entries(), SUBJECTS);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/coverage.md");
    assert!(is_current(path.as_ref(), &page).unwrap(), "run {COMMAND}");
}
