//! The `redshim` command, and the ways to load the driver without it.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::*;

fn shell(script: &str) -> Command {
    let mut command = on_simulator("sh");
    command.args(["-c", script]);
    command
}

fn unpacked() -> TempDir {
    let folder = new_folder();
    command(LAUNCHER)
        .arg("unpack")
        .arg(folder.path().join("lib"))
        .succeeds();
    folder
}

/// The scenario that runs one kernel, with no launcher and nothing compiled yet.
fn bare(folder: &Path) -> Command {
    let mut command = command(program("tests/programs/scenario.c"));
    command
        .arg("one_kernel")
        .current_dir(folder)
        .env("REDSHIM_CACHE", folder.join("cache"));
    command
}

#[test]
fn exit_status_and_signals_pass_through() {
    assert_eq!(shell("exit 37").outcome().status.code(), Some(37));
    assert_eq!(
        shell("kill -TERM $$").outcome().status.signal(),
        Some(libc::SIGTERM)
    );
    assert_eq!(
        shell("kill -PIPE $$").outcome().status.signal(),
        Some(libc::SIGPIPE)
    );
    // The program has the launcher's process id, so a signal sent to the one reaches the other.
    let child = shell("echo $$")
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    assert_eq!(
        format!("{}\n", child.id()).into_bytes(),
        child.wait_with_output().unwrap().stdout
    );
}

#[test]
fn arguments_arrive_as_given() {
    let outcome = on_simulator("printf")
        .args(["[%s]", "--device", "a b", "", "--", "$HOME"])
        .succeeds();
    assert_eq!(outcome.out, "[--device][a b][][--][$HOME]");
}

#[test]
fn a_program_that_cannot_start_gets_the_usual_status() {
    let missing = on_simulator("no-such-program").outcome();
    assert_eq!(missing.status.code(), Some(127));
    assert_mentions(&missing.log, &["no-such-program"]);
    assert_eq!(
        on_simulator(in_repository("Cargo.toml"))
            .outcome()
            .status
            .code(),
        Some(126)
    );
}

#[test]
fn the_users_own_preloads_and_paths_are_kept() {
    let mut shell = shell("echo $LD_PRELOAD $LD_LIBRARY_PATH");
    let out = shell
        .env("LD_PRELOAD", "libm.so.6")
        .env("LD_LIBRARY_PATH", "/opt/mine")
        .succeeds()
        .out;
    assert!(
        out.starts_with("libm.so.6:") && out.ends_with(":/opt/mine\n"),
        "{out}"
    );
}

#[test]
fn auto_says_so_exactly_when_it_takes_the_simulator() {
    let outcome = command(LAUNCHER)
        .args(["run", "--", "printenv", "LD_PRELOAD"])
        .succeeds();
    let notices = outcome.log.matches("simulated Radeon").count();
    assert_eq!(
        notices,
        usize::from(outcome.out.contains("libhsa-runtime64"))
    );
    assert!(notices == 1 || Path::new("/dev/kfd").exists());
}

#[test]
fn amd_never_takes_the_simulator() {
    let inner = [
        LAUNCHER,
        "run",
        "--device",
        "amd",
        "--",
        "printenv",
        "LD_PRELOAD",
    ];
    let out = on_simulator(inner[0]).args(&inner[1..]).succeeds().out;
    assert!(
        out.contains("libcuda.so.1") && !out.contains("libhsa-runtime64"),
        "{out}"
    );
}

#[test]
fn a_program_with_the_systems_cxx_runtime_runs() {
    assert_eq!(scenario("after_cxx_runtime").succeeds().out, "42\n");
}

#[test]
fn plain_preloading_works_even_by_a_relative_path() {
    let folder = unpacked();
    let preload = "lib/libcuda.so.1 lib/sim/libhsa-runtime64.so.1";
    let outcome = bare(folder.path()).env("LD_PRELOAD", preload).succeeds();
    assert_eq!((&*outcome.out, &*outcome.log), ("42\n", ""));
}

#[test]
fn the_library_path_works() {
    let folder = unpacked();
    let mut program = bare(folder.path());
    program
        .env("LD_LIBRARY_PATH", "lib")
        .env("LD_PRELOAD", "lib/sim/libhsa-runtime64.so.1");
    assert_eq!(program.succeeds().out, "42\n");
}

#[test]
fn an_installation_under_a_path_with_spaces_works() {
    let folder = new_folder();
    let (home, temporary) = (
        folder.path().join("my tools: red shim"),
        tempfile::Builder::new()
            .prefix("my files")
            .tempdir()
            .unwrap(),
    );
    fs::create_dir_all(home.join("bin")).unwrap();
    fs::hard_link(LAUNCHER, home.join("bin/redshim")).unwrap();
    command(LAUNCHER)
        .arg("unpack")
        .arg(home.join("lib"))
        .succeeds();
    let outcome = command(home.join("bin/redshim"))
        .args(["run", "--device", "sim", "--"])
        .arg(program("tests/programs/scenario.c"))
        .arg("one_kernel")
        .env("REDSHIM_CACHE", home.join("cache"))
        .env("TMPDIR", temporary.path())
        .succeeds();
    assert_eq!((&*outcome.out, &*outcome.log), ("42\n", ""));
}

#[test]
fn the_driver_exports_cudas_names_and_no_others() {
    let listed = fs::read_to_string(in_repository("tests/api/exports.h")).unwrap();
    let mut expected: Vec<_> = listed.split('"').skip(1).step_by(2).collect();
    // Those of CUDA 13.1 to 13.5.
    expected.extend(include_str!("newer-exports.txt").split_whitespace());
    let library = unpacked();
    let symbols = command("nm")
        .args(["-D", "--defined-only"])
        .arg(library.path().join("lib/libcuda.so.1"))
        .succeeds()
        .out;
    let mut exported: Vec<_> = symbols
        .lines()
        .filter_map(|line| line.split(' ').next_back())
        .collect();
    expected.sort_unstable();
    exported.sort_unstable();
    assert_eq!(exported, expected);
}

fn compile(ptx: &Path, arch: &str, output: &Path) -> Outcome {
    command(LAUNCHER)
        .arg("compile")
        .arg(ptx)
        .args(["--arch", arch, "-o"])
        .arg(output)
        .outcome()
}

#[test]
fn compile_writes_a_code_object_for_the_gpu_named() {
    const AMDGPU: [u8; 2] = [224, 0];
    let output = new_folder();
    let output = output.path().join("julia kernel.hsaco");
    for (arch, machine) in [("gfx1100", 0x41), ("gfx1030", 0x36)] {
        let outcome = compile(&in_repository("examples/julia.ptx"), arch, &output);
        assert!(outcome.status.success(), "{}", outcome.log);
        let elf = fs::read(&output).unwrap();
        assert_eq!(
            (&elf[..4], &elf[18..20], elf[48]),
            (&b"\x7fELF"[..], &AMDGPU[..], machine)
        );
    }
}

#[test]
fn compile_names_the_fault_and_writes_nothing() {
    let folder = new_folder();
    let (ptx, output) = (folder.path().join("bad.ptx"), folder.path().join("out"));
    fs::write(
        &ptx,
        ".version 7.0\n.target sm_70\n.address_size 64\n.entry k() {\n  frobnicate;\n}\n",
    )
    .unwrap();
    for (input, arch, cause) in [
        (ptx, "gfx1100", "frobnicate"),
        (folder.path().join("absent.ptx"), "gfx1100", "absent.ptx"),
        (in_repository("examples/julia.ptx"), "sm_80", "sm_80"),
    ] {
        let outcome = compile(&input, arch, &output);
        assert_eq!(outcome.status.code(), Some(1));
        assert_mentions(&outcome.log, &[cause]);
        assert!(!output.exists());
    }
}
