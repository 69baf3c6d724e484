//! Building for Windows, and running the result under Wine.

mod packages;
mod relay;
mod sysroot;
mod wine;

use std::path::Path;
use std::process::Command;

use anyhow::Result;
pub use wine::{Prefix, Wine};

use crate::Toolkit;

pub const TARGET: &str = "x86_64-pc-windows-gnu";

/// Makes a cargo command build for Windows, after installing what that needs. On Windows itself
/// it does so already, with whichever toolchain is there.
pub fn aim_cargo(cargo: &mut Command) -> Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    packages::require(packages::MINGW)?;
    cargo.args(["--target", TARGET]);
    if let Some(sysroot) = sysroot::unless_rustup_has_it()? {
        let inherited = std::env::var("RUSTFLAGS").unwrap_or_default();
        let mut flags = std::ffi::OsString::from("--sysroot=");
        flags.push(sysroot);
        for flag in inherited.split_whitespace() {
            flags.extend(["\x1f".as_ref(), flag.as_ref()]);
        }
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags);
    }
    Ok(())
}

/// The command that builds a C file into a Windows program or DLL which needs none of MinGW's.
pub fn c_compiler(source: &Path, output: &Path) -> Command {
    let mut command = Command::new(packages::C_COMPILER);
    command
        .args(["-std=gnu11", "-O2", "-Wall", "-static"])
        .arg(source)
        .arg("-o")
        .arg(output);
    command
}

impl Toolkit {
    /// Builds a C program that imports `nvcuda.dll`. `driver` stands in for NVIDIA's `cuda.lib`.
    pub fn build_for_windows(&self, source: &Path, program: &Path, driver: &Path) -> Result<()> {
        crate::run(
            c_compiler(source, program)
                .arg("-I")
                .args([&self.include, driver])
                .arg("-pthread"),
        )
    }
}
