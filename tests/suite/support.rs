use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::{LazyLock, Mutex};

use tempfile::TempDir;
use xtask::stack::Stack;
use xtask::{Toolkit, repository};

pub const LAUNCHER: &str = env!("CARGO_BIN_EXE_redshim");

pub static TOOLKIT: LazyLock<Toolkit> = LazyLock::new(|| Toolkit::find_or_install().unwrap());

pub fn in_repository(path: &str) -> PathBuf {
    repository().join(path)
}

pub fn new_folder() -> TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

/// A command that the user's own settings do not reach. Its kernels are checked to the byte.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for name in [
        "REDSHIM_LIBRARIES",
        "REDSHIM_LOG",
        "REDSHIM_PACKED_FORMATS",
        "REDSHIM_TEXTURES",
        "LD_PRELOAD",
        "LD_LIBRARY_PATH",
    ] {
        command.env_remove(name);
    }
    command.env("REDSHIM_SIM_BOUNDS", "byte");
    command.env(
        "REDSHIM_CACHE",
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
    );
    command
}

pub fn on_simulator(program: impl AsRef<OsStr>) -> Command {
    let mut command = command(LAUNCHER);
    command.args(["run", "--device", "sim", "--"]).arg(program);
    command
}

/// A program of AMD's HIP, on the simulator alone. It can run for as long as the folder lasts.
#[allow(dead_code, reason = "only the long tests have such programs")]
pub fn natively(program: impl AsRef<OsStr>, libraries: &[&Path]) -> (TempDir, Command) {
    let (folder, mut native) = (new_folder(), command(program));
    command(LAUNCHER)
        .arg("unpack")
        .arg(folder.path())
        .succeeds();
    let simulator = folder.path().join("sim");
    let search = std::env::join_paths([&*simulator].iter().chain(libraries)).unwrap();
    // AMD's kernels may read beyond their data, within the page.
    native
        .env("LD_LIBRARY_PATH", search)
        .env_remove("REDSHIM_SIM_BOUNDS");
    (folder, native)
}

/// Builds the driver with the feature `self-check`, and the library of `tests/stand_in`.
pub static TEST_LIBRARIES: LazyLock<PathBuf> = LazyLock::new(|| {
    xtask::cargo("build")
        .args(["--package", "redshim-driver", "--package", "stand_in"])
        .args(["--features", "redshim-driver/self-check", "--target-dir"])
        .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap())
        .succeeds();
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("debug")
});

/// Builds a C file of the repository, once.
pub fn program(source: &str) -> PathBuf {
    static BUILT: LazyLock<Mutex<HashMap<String, PathBuf>>> = LazyLock::new(Mutex::default);
    let build = || {
        let (source, aside) = (in_repository(source), new_folder());
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(source.file_stem().unwrap());
        // Another test process may be running the old one.
        TOOLKIT
            .build(&source, &aside.path().join("new"), &[])
            .unwrap();
        std::fs::rename(aside.path().join("new"), &program).unwrap();
        program
    };
    BUILT
        .lock()
        .unwrap()
        .entry(source.into())
        .or_insert_with(build)
        .clone()
}

pub fn test_program(file: &str) -> Command {
    on_simulator(program(&format!("tests/programs/{file}")))
}

pub fn scenario(name: &str) -> Command {
    let mut command = on_simulator(program("tests/programs/scenario.c"));
    command.arg(name);
    command
}

/// Checks areas of the answers recorded from one of NVIDIA's libraries, which are in `tests/LIBRARY`.
pub fn library_check(library: &str, areas: &str) -> Command {
    let folder = in_repository("tests").join(library);
    let mut check = command(in_repository("tests/api/check"));
    check
        .args(["--only", areas, "--timeout", "900", "--known"])
        .arg(folder.join("known-differences.txt"))
        .arg("--dir")
        .arg(folder)
        .arg("--libraries")
        .arg(xtask::nvidia_libraries().unwrap())
        .args(["--", LAUNCHER, "run", "--device", "sim", "--"])
        .env("CUDA_HOME", &TOOLKIT.home);
    check
}

/// Has it use a HIP that has AMD's maths libraries: the one under test, or else 6.4.
pub fn with_maths(command: &mut Command) -> &mut Command {
    command.env(
        "REDSHIM_ROCM",
        Stack::under_test().prefix_with_maths().unwrap(),
    )
}

/// Has it use a HIP that has none of them.
pub fn with_hip_alone(command: &mut Command) -> &mut Command {
    command.env("REDSHIM_ROCM", setup::own_rocm().unwrap())
}

pub struct Outcome {
    pub status: ExitStatus,
    pub out: String,
    pub log: String,
}

pub trait Run {
    fn outcome(&mut self) -> Outcome;

    #[track_caller]
    fn succeeds(&mut self) -> Outcome {
        let outcome = self.outcome();
        assert!(
            outcome.status.success(),
            "{}\n{}{}",
            outcome.status,
            outcome.out,
            outcome.log
        );
        outcome
    }
}

impl Run for Command {
    fn outcome(&mut self) -> Outcome {
        let output = self.output().unwrap();
        Outcome {
            status: output.status,
            out: String::from_utf8_lossy(&output.stdout).into_owned(),
            log: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// Builds a C file of `tests` on those of NVIDIA's libraries. The program lasts as long as its folder.
pub fn library_program(source: &str, libraries: &[&str]) -> (TempDir, PathBuf) {
    let (folder, options) = (new_folder(), xtask::library_options(libraries).unwrap());
    let (program, harness) = (
        folder.path().join("program"),
        format!("-I{}", in_repository("tests/api").display()),
    );
    let options: Vec<_> = options
        .iter()
        .chain([&harness])
        .map(String::as_str)
        .collect();
    TOOLKIT
        .build(&in_repository("tests").join(source), &program, &options)
        .unwrap();
    (folder, program)
}
