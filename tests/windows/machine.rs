use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use xtask::windows::{Prefix, Wine, c_compiler};

pub use crate::support::*;

/// What `load.c` prints when it has got our driver, and that has found a GPU.
pub const OURS: &str = "version 13050, cuInit 0";

pub static DIST: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = std::env::var_os("REDSHIM_WINDOWS_DIST");
    folder.expect("run `cargo xtask test --windows`").into()
});

pub static WINE: LazyLock<Wine> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("wine");
    command(LAUNCHER).arg("unpack").arg(&folder).succeeds();
    Wine::new(&folder, &folder.join("sim/libhsa-runtime64.so.1")).unwrap()
});

/// A Windows of one test's own.
pub struct Machine(pub Prefix<'static>);

impl Machine {
    pub fn with_hip() -> Self {
        Self(WINE.prefix().unwrap())
    }

    pub fn without_hip() -> Self {
        Self(WINE.bare_prefix().unwrap())
    }

    /// Makes a folder on drive C.
    pub fn folder(&self, name: &str) -> PathBuf {
        let folder = self.0.drive_c().join(name);
        fs::create_dir_all(&folder).unwrap();
        folder
    }

    /// Builds a C file of this folder into `output`, a path on drive C.
    pub fn build(&self, source: &str, output: &str, extra: &[&dyn AsRef<OsStr>]) -> PathBuf {
        let output = self.0.drive_c().join(output);
        fs::create_dir_all(output.parent().unwrap()).unwrap();
        c_compiler(&in_repository("tests/windows").join(source), &output)
            .arg("-I")
            .arg(&TOOLKIT.include)
            .args(
                output
                    .extension()
                    .filter(|&kind| kind == "dll")
                    .map(|_| "-shared"),
            )
            .args(extra)
            .succeeds();
        output
    }

    /// Builds a program that imports the driver, and copies the DLL alone beside it.
    pub fn build_with_driver(
        &self,
        source: &str,
        output: &str,
        extra: &[&dyn AsRef<OsStr>],
    ) -> PathBuf {
        let program = self.build(source, output, &[extra, &[&driver()]].concat());
        fs::copy(driver(), program.with_file_name("nvcuda.dll")).unwrap();
        program
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.0.command(program)
    }

    pub fn redshim(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(DIST.join("redshim.exe"));
        command.args(arguments);
        command
    }

    pub fn run(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.redshim(&["run", "--"]);
        command.arg(program);
        command
    }

    /// `%LOCALAPPDATA%\redshim`.
    pub fn local_data(&self) -> PathBuf {
        let users = fs::read_dir(self.0.drive_c().join("users")).unwrap();
        let mut folders = users.map(|user| user.unwrap().path().join("AppData/Local"));
        folders
            .find(|folder| folder.is_dir())
            .unwrap()
            .join("redshim")
    }
}

pub fn driver() -> PathBuf {
    DIST.join("nvcuda.dll")
}

impl Outcome {
    pub fn lines(&self) -> Vec<&str> {
        self.out.lines().collect()
    }
}
