//! NVML and `redshim smi`. `tests/nvml/README.md` describes the files that these use.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use object::Object;
use tempfile::TempDir;

use crate::clients::toolchains::prefix;
use crate::support::*;

static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = prefix("python-monitors");
    let packages = ["gpustat==1.1.1", "nvidia-ml-py==13.620.70"];
    let python = setup::python_environment(&folder, &packages).unwrap();
    // Apart, because it asks for a slightly older nvidia-ml-py.
    setup::wheels(&python, &prefix("python-nvitop"), &["nvitop==1.7.2"]).unwrap();
    python
});

fn own(file: &str) -> PathBuf {
    in_repository("tests/nvml").join(file)
}

/// Simulated processes see each other if their settings agree, so each test has its own size.
fn apart(mut command: Command) -> Command {
    static TESTS: AtomicU32 = AtomicU32::new(0);
    let number = std::process::id() % 10_000 * 64 + TESTS.fetch_add(1, Ordering::Relaxed);
    command.env("REDSHIM_SIM_MEMORY_MIB", (10_000 + number).to_string());
    command
}

fn with_two_gpus(check: &str) -> Command {
    let mut python = apart(on_simulator(&*PYTHON));
    python.arg(own("on_simulator.py")).arg(check);
    python.env("PYTHONPATH", prefix("python-nvitop"));
    python.env("REDSHIM_SIM_GPUS", "2");
    python
}

/// Nothing may be logged at the default level either.
#[track_caller]
fn assert_ok(script: &mut Command) {
    let outcome = script.succeeds();
    assert_eq!((&*outcome.out, &*outcome.log), ("ok\n", ""));
}

/// The tree that `radeons.txt` describes.
struct Radeons(TempDir);

impl Radeons {
    fn new() -> Self {
        let (root, mut folder) = (new_folder(), PathBuf::new());
        let listing = fs::read_to_string(own("radeons.txt")).unwrap();
        for line in listing.lines().filter(|line| !line.starts_with('#')) {
            let place = |name| {
                let path: PathBuf = folder.join(name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                path
            };
            if let Some(name) = line.strip_prefix('[') {
                folder = root.path().join(name.trim_end_matches(']'));
            } else if let Some((name, target)) = line.split_once(" -> ") {
                std::os::unix::fs::symlink(target, place(name)).unwrap();
            } else if let Some((name, text)) = line.split_once(" =") {
                let ending = if name.ends_with("cmdline") {
                    "\0--flag\0"
                } else {
                    "\n"
                };
                fs::write(place(name), text.trim().replace('|', "\n") + ending).unwrap();
            }
        }
        Self(root)
    }

    /// It has no HIP.
    fn launcher(&self) -> Command {
        let mut launcher = command(LAUNCHER);
        launcher.env("REDSHIM_SYSTEM_ROOT", self.0.path());
        launcher.env("REDSHIM_ROCM", self.0.path());
        launcher
    }

    fn run(&self, program: impl AsRef<OsStr>) -> Command {
        let mut launcher = self.launcher();
        launcher.args(["run", "--device", "amd", "--"]).arg(program);
        launcher
    }
}

#[test]
fn the_answers_are_nvidias() {
    let outcome = apart(command(in_repository("tests/api/check")))
        .arg("--dir")
        .arg(own(""))
        .arg("--known")
        .arg(own("known-differences.txt"))
        .arg("--libraries")
        .arg(xtask::nvidia_libraries().unwrap())
        .args(["--", LAUNCHER, "run", "--device", "sim", "--"])
        .env("CUDA_HOME", &TOOLKIT.home)
        .succeeds();
    assert_mentions(&outcome.out, &["[arguments]", "[device]", "[system]"]);
}

#[test]
fn every_name_in_the_headers_of_cuda_11_to_13_is_exported() {
    let folder = new_folder();
    command(LAUNCHER)
        .arg("unpack")
        .arg(folder.path())
        .succeeds();
    let library = fs::read(folder.path().join("libnvidia-ml.so.1")).unwrap();
    let library = object::File::parse(&*library).unwrap();
    let exports = library.exports().unwrap();
    let exports: BTreeSet<_> = exports.iter().map(|export| export.name()).collect();
    for (package, version) in [("-cu11", "11.8.86"), ("-cu12", "12.9.79"), ("", "13.5.79")] {
        let home = prefix(&format!("nvml-{version}"));
        let package = format!("nvidia-nvml-dev{package}=={version}");
        setup::wheels("python3".as_ref(), &home, &[&package]).unwrap();
        let text = command("cc")
            .args(["-E", "-P", "-DNVML_NO_UNVERSIONED_FUNC_DEFS"])
            .arg(crate::clients::toolchains::find(&home, "nvml.h"))
            .succeeds()
            .out;
        let is_apart = |c: char| !c.is_alphanumeric() && c != '_';
        let words = text
            .split('(')
            .filter_map(|before| before.trim_end().rsplit(is_apart).next());
        let functions: Vec<_> = words.filter(|word| word.starts_with("nvml")).collect();
        assert!(functions.len() > 250, "{package}: {functions:?}");
        let is_missing = |name: &&&str| !exports.contains(name.as_bytes());
        let missing: Vec<_> = functions.iter().filter(is_missing).collect();
        assert!(missing.is_empty(), "{package}: {missing:?}");
    }
}

#[test]
fn a_monitors_first_questions_are_answered() {
    assert_ok(apart(on_simulator(&*PYTHON)).arg(own("nvml_devices.py")));
}

#[test]
fn it_agrees_with_the_driver_about_each_gpu() {
    assert_ok(with_two_gpus("agreement").arg("2"));
    for (visible, count) in [
        ("1,0", "2"),
        ("1,1,0", "2"),
        ("GPU-51a0000000000002,7,0", "1"),
        ("", "0"),
    ] {
        assert_ok(
            with_two_gpus("agreement")
                .arg(count)
                .envs([("HIP_VISIBLE_DEVICES", visible), ("REDSHIM_LOG", "off")]),
        );
    }
}

#[test]
fn it_starts_neither_hip_nor_cuda_and_ignores_cudas_mask() {
    assert_ok(with_two_gpus("nothing_starts").env("CUDA_VISIBLE_DEVICES", "1"));
}

#[test]
fn a_forked_child_can_use_it_and_cuda() {
    assert_ok(&mut with_two_gpus("forks"));
}

#[test]
fn used_memory_follows_allocations_and_processes() {
    assert_ok(&mut with_two_gpus("memory"));
}

#[test]
fn gpustat_and_nvitop_work() {
    assert_ok(&mut with_two_gpus("monitors"));
}

#[test]
fn refusals_say_why_but_probes_only_in_the_debug_log() {
    let script = "import ctypes; nvml = ctypes.CDLL('libnvidia-ml.so.1'); nvml.nvmlInit_v2()\n\
        print(nvml.nvmlDeviceGetEccMode(), nvml.nvmlDeviceSetComputeMode(), \
        nvml.nvmlDeviceGetHandleByIndex_v2(3, None))";
    let run = |level| {
        let mut python = on_simulator("python3");
        python
            .args(["-c", script])
            .env("REDSHIM_LOG", level)
            .succeeds()
    };
    let usual = run("");
    assert_eq!((&*usual.out, usual.log.lines().count()), ("3 3 2\n", 2));
    assert_mentions(&usual.log, &["redshim only reads", "there is no GPU 3"]);
    assert_mentions(
        &run("debug").log,
        &["nvmlDeviceGetEccMode: NVML_ERROR_NOT_SUPPORTED"],
    );
}

#[test]
fn its_calls_are_in_the_trace() {
    let folder = new_folder();
    let file = folder.path().join("trace.json");
    let mut traced = command(LAUNCHER);
    traced.args(["run", "--device", "sim", "--trace"]);
    assert_ok(traced.args([&file, &*PYTHON, &own("nvml_devices.py")]));
    let trace: serde_json::Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    let mut events = trace["traceEvents"].as_array().unwrap().iter();
    let call = events.find(|it| it["name"] == "nvmlDeviceGetMemoryInfo");
    assert_mentions(
        &call.unwrap().to_string(),
        &[r#""cat":"nvml""#, "total: 8589934592", "NVML_SUCCESS"],
    );
}

#[test]
fn radeons_are_read_from_the_kernels_files() {
    assert_ok(Radeons::new().run(&*PYTHON).arg(own("on_radeons.py")));
}

#[test]
fn without_the_kernels_driver_both_say_so() {
    let nothing = Radeons(new_folder());
    let outcome = nothing.run(&*PYTHON).arg(own("nvml_devices.py")).outcome();
    assert_mentions(
        &outcome.log,
        &["NVMLError_DriverNotLoaded", "amdgpu driver is not loaded"],
    );
    let outcome = nothing.run("nvidia-smi").outcome();
    assert_eq!(outcome.status.code(), Some(9));
    assert_mentions(&outcome.out, &["amdgpu driver is not loaded"]);
}

#[test]
fn amds_masks_hide_and_reorder_radeons() {
    let radeons = Radeons::new();
    for (rocr, hip, buses) in [
        ("1,0", "0,1", "0xC5\n0x03\n"),
        ("1,0", "1", "0x03\n"),
        ("gpu-0123", "0,1", "0x03\n"),
        ("1,1,0", "0,1", "0xC5\n"),
        ("0,1", "1,1,0", "0xC5\n0x03\n"),
        ("", "0,1", "No devices were found\n"),
    ] {
        let outcome = (radeons.launcher())
            .args([
                "smi",
                "--device=amd",
                "--query-gpu=pci.bus",
                "--format=noheader",
            ])
            .envs([("ROCR_VISIBLE_DEVICES", rocr), ("HIP_VISIBLE_DEVICES", hip)])
            .outcome();
        assert_eq!(outcome.out, buses, "{rocr:?} {hip:?}");
    }
}

#[test]
fn smi_has_nvidias_formats_and_statuses() {
    let radeons = Radeons::new();
    // The recording has one GPU and one process.
    fs::remove_dir_all(radeons.0.path().join("proc/800")).unwrap();
    let mut answers = radeons.run(own("smi_answers.py"));
    let ours = answers.env("ROCR_VISIBLE_DEVICES", "0").succeeds().out;
    let nvidias = fs::read_to_string(own("expected/smi.txt")).unwrap();
    let (ours, nvidias): (Vec<_>, Vec<_>) =
        (ours.split('$').collect(), nvidias.split('$').collect());
    for (ours, nvidias) in ours.iter().zip(&nvidias) {
        assert_eq!(ours, nvidias);
    }
    assert_eq!(ours.len(), nvidias.len());
}

#[test]
fn smi_shows_each_figure_in_its_place() {
    let radeons = Radeons::new();
    assert_mentions(
        &radeons.run("nvidia-smi").succeeds().out,
        &[
            "|   0  AMD Radeon RX 7900 XTX         N/A |   00000000:03:00.0 N/A |",
            "| 40%   61C   N/A            281W /  303W |    3072MiB /  24560MiB |     87% ",
            "| N/A   45C   N/A             18W /   N/A |    5120MiB /  65536MiB |     12% ",
            "|    0   N/A  N/A             700      C   ...er/long/path/to/bin/llama-server    2048MiB |",
            "|    0   N/A  N/A             800      G   /usr/bin/compositor                     300MiB |",
            "|    1   N/A  N/A             701      C   N/A                                       0MiB |",
        ],
    );
    let fields = "--query-gpu=index,memory.free,power.draw,fan.speed,clocks.mem,pcie.link.gen.max";
    assert_eq!(
        (radeons
            .run("nvidia-smi")
            .args([fields, "--format=noheader"]))
        .succeeds()
        .out,
        "0, 21488 MiB, 281.25 W, 40 %, 1124 MHz, 3\n1, 60416 MiB, 18.50 W, [N/A], 800 MHz, [N/A]\n"
    );
}

#[test]
fn smi_repeats_until_its_reader_leaves() {
    let mut smi = command(LAUNCHER)
        .args(["smi", "--device", "sim", "--query-gpu=count", "-lms", "1"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = BufReader::new(smi.stdout.take().unwrap()).lines();
    let lines: Vec<_> = lines.take(4).map(Result::unwrap).collect();
    assert_eq!(lines, ["count", "1", "1", "1"]);
    assert!(smi.wait().unwrap().success());
}

#[test]
fn nvidia_smi_is_on_the_path_only_with_nvml() {
    let offers = |device, libraries| {
        // Inside another launcher, which has offered it.
        let path = on_simulator("env")
            .arg(format!("REDSHIM_LIBRARIES={libraries}"))
            .args([LAUNCHER, "run", "--device"])
            .arg(device)
            .args(["printenv", "PATH"])
            .succeeds()
            .out;
        let is_launcher = |folder: &Path| {
            fs::canonicalize(folder.join("nvidia-smi")).ok() == fs::canonicalize(LAUNCHER).ok()
        };
        std::env::split_paths(path.trim())
            .filter(|it| is_launcher(it))
            .count()
    };
    assert_eq!(offers("sim", "auto"), 1);
    assert_eq!(offers("sim", "nvml"), 1);
    assert_eq!(offers("sim", "cublas"), 0);
    assert_eq!(offers("nvidia", "auto"), 0);

    let mut without_path = on_simulator("sh");
    without_path
        .args(["-c", "nvidia-smi -L | cat"])
        .env_remove("PATH");
    assert_mentions(&without_path.succeeds().out, &["GPU 0: Simulated Radeon"]);
}

#[test]
fn the_driver_asks_for_no_more_hardware_queues_than_a_radeon_has_slots() {
    let (radeons, program) = (Radeons::new(), program("tests/programs/radeons.c"));
    let queues = |command: &mut Command| command.arg("hardware_queues").succeeds().out;
    assert_eq!(queues(&mut on_simulator(&program)), "10\n");
    assert_eq!(queues(&mut radeons.run(&program)), "6\n");
    assert_eq!(
        queues(
            radeons
                .run(&program)
                .env("CUDA_DEVICE_MAX_CONNECTIONS", "16")
        ),
        "18\n"
    );
}
