//! The cuFile stand-in, under programs that are linked against NVIDIA's library.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use object::{Object, ObjectSymbol};
use tempfile::TempDir;

use crate::clients::toolchains::{PYTHON, find, prefix};
use crate::support::*;

const LIBRARY: &str = "libcufile.so.0";

static ANSWERS: LazyLock<PathBuf> = LazyLock::new(|| build("cufile_answers"));
static MODEL: LazyLock<PathBuf> = LazyLock::new(|| build("cufile_model"));
static SCENARIOS: LazyLock<PathBuf> = LazyLock::new(|| build("cufile_scenarios"));

fn build(name: &str) -> PathBuf {
    let source = in_repository(&format!("tests/programs/{name}.c"));
    let (aside, program) = (
        new_folder(),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(name),
    );
    let options = xtask::library_options(&["libcufile.so.0"]).unwrap();
    let options: Vec<_> = options.iter().map(String::as_str).collect();
    // Another test process may be running the old one.
    TOOLKIT
        .build(&source, &aside.path().join("new"), &options)
        .unwrap();
    fs::rename(aside.path().join("new"), &program).unwrap();
    program
}

fn in_folder(folder: &TempDir, program: &Path) -> Command {
    let mut command = on_simulator(program);
    command.current_dir(folder);
    command
}

fn scenario(name: &str) -> Outcome {
    let folder = new_folder();
    in_folder(&folder, &SCENARIOS)
        .arg(name)
        .env("REDSHIM_SIM_GPUS", "2")
        .succeeds()
}

macro_rules! quiet_scenarios {
    ($($test:ident: $name:literal,)*) => {$(
        #[test]
        fn $test() {
            assert_eq!(scenario($name).log, "");
        }
    )*};
}

quiet_scenarios! {
    unaligned_writers_in_many_contexts_keep_their_neighbours_bytes: "neighbours",
    a_streams_transfers_are_ordered_with_its_kernels: "stream_order",
    a_plain_write_comes_after_the_legacy_stream: "after_the_legacy_stream",
    a_graph_reads_its_arguments_at_each_launch: "graph_launches",
    long_transfers_reuse_their_slots_and_stop_at_the_files_end: "long_transfers",
    staging_memory_is_bounded: "bounded_memory",
    a_handle_outlives_a_reset: "after_reset",
}

#[test]
fn a_batch_times_out_and_is_cancelled() {
    assert_mentions(
        &scenario("batches").log,
        &["CU_FILE_BATCH_FULL: 32 of the batch's 32 places"],
    );
}

#[test]
fn mistakes_are_named_and_write_nothing() {
    assert_mentions(
        &scenario("mistakes").log,
        &[
            "the size has grown to 101",
            "no file has 100 bytes at offset -1",
            "are not within an allocation",
            "the size must be in host or managed memory",
            "the buffer is on device 0, but the stream on device 1",
            "O_APPEND",
            "cuFileStatsStart: CU_FILE_PLATFORM_NOT_SUPPORTED: redshim keeps no statistics",
        ],
    );
}

#[test]
fn each_kind_of_call_reports_the_disks_errors() {
    let log = scenario("disk_errors").log;
    assert_eq!(
        log.matches("cannot write the file: File too large").count(),
        3,
        "{log}"
    );
}

#[test]
fn random_transfers_agree_with_a_model() {
    for seed in ["1", "2"] {
        let outcome = in_folder(&new_folder(), &MODEL)
            .args([seed, "432"])
            .succeeds();
        assert_eq!(outcome.log, "");
    }
}

/// NVIDIA's answer and ours. Its library loses the cause of a failed write, here EFBIG. We keep to
/// its manual.
const KNOWN_DIFFERENCES: [(&str, &str); 4] = [
    (
        "4096, limit, 0): -1, errno 1",
        "4096, limit, 0): -1, errno 27",
    ),
    (
        "limit - 4096, 0): -1, errno 5",
        "limit - 4096, 0): -1, errno 27",
    ),
    ("status 64, result -1", "status 64, result -27"),
    ("stream): 0, -12", "stream): 0, -1"),
];

#[test]
fn answers_are_nvidias() {
    let recording = in_repository("tests/programs/cufile_answers.txt");
    let mut expected = fs::read_to_string(recording).unwrap();
    for (nvidias, ours) in KNOWN_DIFFERENCES {
        assert_eq!(expected.matches(nvidias).count(), 1, "{nvidias}");
        expected = expected.replace(nvidias, ours);
    }
    let ours = in_folder(&new_folder(), &ANSWERS).succeeds().out;
    for (ours, expected) in ours.lines().zip(expected.lines()) {
        assert_eq!(ours, expected);
    }
    assert_eq!(ours.lines().count(), expected.lines().count());
}

/// Those with C's linkage.
fn functions_of(library: &Path) -> BTreeSet<String> {
    let bytes = fs::read(library).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let defined = file.dynamic_symbols().filter(|it| it.is_definition());
    let names = defined.map(|it| it.name().unwrap().to_owned());
    names.filter(|name| !name.starts_with('_')).collect()
}

/// Each release has had all the functions of those before it.
#[test]
fn the_exports_are_those_of_nvidias_newest() {
    let (folder, newest) = (new_folder(), prefix("cufile-1.20"));
    setup::wheels("python3".as_ref(), &newest, &["nvidia-cufile==1.20.1.14"]).unwrap();
    command(LAUNCHER)
        .arg("unpack")
        .arg(folder.path())
        .succeeds();
    let ours = functions_of(&find(folder.path(), LIBRARY));
    assert_eq!(
        ours,
        functions_of(&newest.join("nvidia/cu13/lib").join(LIBRARY))
    );
    assert!(ours.is_superset(&functions_of(
        &xtask::nvidia_libraries().unwrap().join("lib").join(LIBRARY)
    )));
}

#[test]
fn kvikio_works_without_its_fallback() {
    let (folder, packages) = (new_folder(), prefix("kvikio"));
    setup::wheels(&PYTHON, &packages, &crate::clients::toolchains::KVIKIO).unwrap();
    let [trace, settings] = ["trace.json", "cufile.json"].map(|name| folder.path().join(name));
    // kvikio makes no stream-ordered call unless this exists.
    fs::write(&settings, "{}").unwrap();
    let outcome = in_folder(&folder, &PYTHON)
        .arg(in_repository("tests/clients/with_kvikio.py"))
        .env("PYTHONPATH", packages)
        .env("CUPY_CACHE_DIR", folder.path())
        .env("KVIKIO_COMPAT_MODE", "OFF")
        .env("CUFILE_ENV_PATH_JSON", settings)
        .env("REDSHIM_TRACE", &trace)
        .succeeds();
    assert_eq!(
        outcome.out,
        "write: right\nread: right\nshort_read: right\nstream: right\n"
    );

    // Every byte went through our library.
    let trace: serde_json::Value = serde_json::from_slice(&fs::read(trace).unwrap()).unwrap();
    for (name, bytes) in [
        ("cuFileWrite", 5_000_001),
        ("cuFileRead", 5_000_011),
        ("cuFileReadAsync, in its stream", 5_000_001),
        ("cuFileWriteAsync, in its stream", 5_000_001),
    ] {
        let events = trace["traceEvents"].as_array().unwrap().iter();
        let calls = events.filter(|event| event["name"] == name && event["cat"] == "cufile");
        let counts = calls.map(|call| call["args"]["count"].as_u64().unwrap());
        assert_eq!(counts.sum::<u64>(), bytes, "{name}");
    }
}
