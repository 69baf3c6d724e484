//! Rust's standard library for Windows: rustup's, or else one built from its source.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::TARGET;
use crate::run;

const SEED_MANIFEST: &str = "\
[package]
name = 'seed'
edition = '2024'
[lib]
path = 'lib.rs'
[workspace]
";

pub fn unless_rustup_has_it() -> Result<Option<PathBuf>> {
    let installed = PathBuf::from(rustc(&["--print", "target-libdir", "--target", TARGET])?);
    if installed.is_dir() {
        return Ok(None);
    }
    let version = rustc(&["--version"])?;
    let version = version.split(' ').nth(1).context("rustc has no version")?;
    let cache = hip_sys::user_cache_folder().context("there is no home folder")?;
    let sysroot = cache.join(format!("windows-sysroot-{version}"));
    fs::create_dir_all(&cache)?;
    let lock = File::create(cache.join("windows-sysroot.lock"))?;
    lock.lock()?;
    if !sysroot.is_dir() {
        let rustup = Command::new("rustup")
            .args(["target", "add", TARGET])
            .output();
        if rustup.is_ok() && installed.is_dir() {
            return Ok(None);
        }
        eprintln!("redshim: rustup cannot add {TARGET}; building its standard library, once");
        let work = tempfile::tempdir_in(&cache)?;
        fs::rename(build(version, work.path())?, &sysroot)?;
    }
    Ok(Some(sysroot))
}

fn rustc(arguments: &[&str]) -> Result<String> {
    let output = Command::new("rustc").args(arguments).output()?;
    ensure!(output.status.success(), "rustc {arguments:?} failed");
    Ok(String::from_utf8(output.stdout)?.trim().into())
}

/// Only this step uses unstable features; the project then builds as it would with rustup's.
fn build(version: &str, work: &Path) -> Result<PathBuf> {
    let (source, sysroot) = (work.join("source"), work.join("sysroot"));
    setup::install(&source, &[&format!("rust-src={version}")])?;
    let source = source.join("lib/rustlib/src/rust/library");
    let libraries = sysroot.join("lib/rustlib").join(TARGET).join("lib");
    fs::create_dir_all(&libraries)?;

    fs::write(work.join("Cargo.toml"), SEED_MANIFEST)?;
    fs::write(work.join("lib.rs"), "")?;
    let target = work.join("target");
    run(Command::new("cargo")
        .args(["build", "--quiet", "--release", "--target", TARGET])
        .arg("-Zbuild-std=std,panic_unwind")
        .current_dir(work)
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_ENCODED_RUSTFLAGS", "-Zforce-unstable-if-unmarked")
        .env("CARGO_PROFILE_RELEASE_INCREMENTAL", "false")
        .env("CARGO_TARGET_DIR", &target)
        .env("CARGO_BUILD_BUILD_DIR", &target)
        .env("__CARGO_TESTS_ONLY_SRC_ROOT", &source))?;
    for file in fs::read_dir(target.join(TARGET).join("release/deps"))? {
        let file = file?;
        fs::rename(file.path(), libraries.join(file.file_name()))?;
    }
    for name in ["rsbegin", "rsend"] {
        run(Command::new("rustc")
            .args(["--target", TARGET, "--emit=obj", "-O", "--out-dir"])
            .arg(&libraries)
            .arg(source.join(format!("rtstartup/{name}.rs")))
            .env("RUSTC_BOOTSTRAP", "1"))?;
    }
    Ok(sysroot)
}
