//! `redshim verify`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::*;

fn verify(launcher: impl AsRef<Path>, folder: &Path, options: &[&str]) -> Command {
    let mut verify = command(launcher.as_ref());
    verify
        .current_dir(folder)
        .args(["verify", "--device", "sim"])
        .args(options);
    verify
}

fn report(folder: &Path) -> String {
    fs::read_to_string(folder.join("redshim-verify.txt")).unwrap()
}

#[test]
fn the_packed_cases_are_those_of_the_tables() {
    command(in_repository("tests/ptx/pack"))
        .arg("--check")
        .succeeds();
}

#[test]
fn all_passes_with_no_other_program_on_the_path() {
    let folder = new_folder();
    let mut verify = verify(LAUNCHER, folder.path(), &[]);
    // Debian's MIOpen 6.4 runs a script, and is tested elsewhere.
    verify.env("PATH", "").env("REDSHIM_DNN", "builtin");
    let outcome = with_maths(&mut verify).succeeds();
    assert!(
        outcome
            .out
            .ends_with(": 2 answers\n3866 passed, 0 failed\n"),
        "{}",
        outcome.out
    );
    assert_mentions(&outcome.log, &["\nptx/f32: 123 of 123 right\n"]);
    let report = report(folder.path());
    assert!(
        report.ends_with(&outcome.out) && !report.contains("not run"),
        "{report}"
    );
    assert_mentions(
        &report,
        &[
            "the simulator, not a real GPU",
            "(gfx1100), 8.00 GiB",
            "\nHIP ",
            "  a launch: ",
            " times HIP's ",
        ],
    );
}

#[test]
fn it_catches_a_simulator_with_one_instruction_broken() {
    let folder = new_folder();
    let [launcher, libraries] = ["bin/redshim", "lib"].map(|name| folder.path().join(name));
    fs::create_dir(folder.path().join("bin")).unwrap();
    fs::hard_link(LAUNCHER, &launcher).unwrap();
    command(LAUNCHER).arg("unpack").arg(&libraries).succeeds();
    // Its tables of opcodes are text. In them, the signed minimum becomes the unsigned one.
    let simulator = libraries.join("sim/libhsa-runtime64.so.1");
    let mut bytes = fs::read(&simulator).unwrap();
    let places: Vec<_> = memchr::memmem::find_iter(&bytes, " max_f32 min_i32 ").collect();
    assert!(!places.is_empty());
    places
        .into_iter()
        .for_each(|place| bytes[place + " max_f32 min_".len()] = b'u');
    fs::write(&simulator, bytes).unwrap();

    let outcome = verify(
        launcher,
        folder.path(),
        &["--only", "ptx/int_arith,ptx/f64"],
    )
    .outcome();
    assert_eq!(outcome.status.code(), Some(1), "{}", outcome.log);
    let report = report(folder.path());
    assert_mentions(
        &report,
        &[
            "FAILED min.s32: d[",
            ", a = 0x",
            ": expected 0x",
            "ptx/f64\n  43 of 43 right",
        ],
    );
    assert!(
        !report.contains("FAILED min.u32") && !outcome.out.ends_with(" 0 failed\n"),
        "{report}"
    );
}

/// Sends a signal to the first process that runs cases. Those of the group hold streams for seconds.
fn with_first_child_sent(signal: i32, timeout: &str) -> String {
    let folder = new_folder();
    let mut verify = verify(
        LAUNCHER,
        folder.path(),
        &["--only", "api/stream,api/event", "--timeout", timeout],
    );
    let mut verify = verify
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let parent = format!("PPid:\t{}\n", verify.id());
    let runs_cases = |process: &i32| {
        let read = |file| fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
        read("status").contains(&parent) && read("cmdline").contains("api/stream\x000")
    };
    let child = loop {
        assert!(verify.try_wait().unwrap().is_none(), "it started no child");
        let names = fs::read_dir("/proc").unwrap().flatten();
        let mut processes = names.filter_map(|it| it.file_name().to_str()?.parse().ok());
        match processes.find(runs_cases) {
            Some(child) => break child,
            None => std::thread::sleep(Duration::from_millis(5)),
        }
    };
    // SAFETY: it only sends a signal.
    assert_eq!(unsafe { libc::kill(child, signal) }, 0);
    assert_eq!(verify.wait().unwrap().code(), Some(1));
    report(folder.path())
}

#[test]
fn it_outlives_a_crash_and_a_hang() {
    for (signal, timeout, cause) in [
        (libc::SIGKILL, "180", "crashed (signal: 9"),
        (libc::SIGSTOP, "20", "hung: no answer within 20s"),
    ] {
        let first = format!("FAILED ordering: {cause}");
        assert_mentions(
            &with_first_child_sent(signal, timeout),
            &[&first, "3 of 4 right", "\n11 passed, 1 failed\n"],
        );
    }
}

#[test]
fn a_report_says_what_is_missing_but_names_no_folder() {
    let folder = new_folder();
    let prefix = folder.path().join("Private Person/rocm");
    fs::create_dir_all(prefix.join("lib")).unwrap();
    fs::write(prefix.join("lib/libamdhip64.so.6"), "damaged").unwrap();
    let outcome = verify(LAUNCHER, folder.path(), &[])
        .env("REDSHIM_ROCM", &prefix)
        .outcome();
    assert_eq!(
        (outcome.status.code(), &*outcome.out),
        (Some(1), "0 passed, 1 failed\n")
    );
    let damaged = report(folder.path());
    assert_mentions(
        &damaged,
        &[
            "FAILED to start: cannot load (folder)/libamdhip64.so.6",
            "REDSHIM_ROCM=(hidden)",
        ],
    );

    with_hip_alone(&mut verify(
        LAUNCHER,
        folder.path(),
        &["--only", "cufft,api/vmm"],
    ))
    .succeeds();
    let lacking = report(folder.path());
    assert_mentions(
        &lacking,
        &[
            "cufft\n  not run: ",
            "has no rocFFT",
            "explains: cufft\n10 passed, 0 failed",
        ],
    );
    let home = std::env::home_dir().unwrap();
    for private in [
        "Person",
        env!("CARGO_TARGET_TMPDIR"),
        home.to_str().unwrap(),
        ".cache",
    ] {
        assert!(
            !(damaged.clone() + &lacking).contains(private),
            "{damaged}{lacking}"
        );
    }
}

#[test]
fn a_wrong_group_or_file_is_refused_before_anything_runs() {
    let folder = new_folder();
    for (options, cause) in [
        (
            ["--only", "ptx/f3"],
            "there is no group \"ptx/f3\"; choose from ptx/",
        ),
        (
            ["-o", "absent/report"],
            "cannot write the report to absent/report",
        ),
    ] {
        let outcome = verify(LAUNCHER, folder.path(), &options).outcome();
        assert_eq!((outcome.status.code(), &*outcome.out), (Some(1), ""));
        assert_mentions(&outcome.log, &[cause]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
