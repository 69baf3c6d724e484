//! Builds the libraries for the launcher to embed. Stable cargo cannot depend on a
//! cdylib, so this runs a cargo of its own.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Each library's package, and its file without the extension.
const LIBRARIES: [(&str, &str); 3] = [
    ("redshim-driver", "libcuda"),
    ("sim_hsa", "libhsa_runtime64"),
    ("redshim_hooks", "libredshim_hooks"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let (out, target) = (PathBuf::from(env::var("OUT_DIR")?), env::var("TARGET")?);
    // Beside the outer build, so that its profiles share one build, but not in it, which is locked.
    let outer = out
        .ancestors()
        .find(|folder| folder.join("CACHEDIR.TAG").exists());
    let folder = outer.unwrap_or(&out).join("embedded");
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--release", "--locked", "--target", &target])
        .args(
            LIBRARIES
                .iter()
                .flat_map(|(package, _)| ["--package", package]),
        )
        .env("CARGO_TARGET_DIR", &folder)
        .env("CARGO_BUILD_BUILD_DIR", &folder)
        // Clippy checks these crates itself.
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("the embedded libraries did not build".into());
    }
    let mut hasher = DefaultHasher::new();
    for (_, name) in LIBRARIES {
        let built = folder.join(&target).join("release").join(name);
        let bytes = fs::read(built.with_extension("so"))?;
        hasher.write(&bytes);
        fs::write(out.join(name), bytes)?;
        watch_sources(&built.with_extension("d"))?;
    }
    println!("cargo::rerun-if-changed=Cargo.lock");
    println!("cargo::rerun-if-changed=Cargo.toml");
    println!("cargo::rustc-env=LIBRARIES_HASH={:016x}", hasher.finish());
    Ok(())
}

/// Reads a Makefile rule, in which a backslash keeps a space inside a name.
fn watch_sources(rule: &Path) -> Result<(), Box<dyn Error>> {
    let rule = fs::read_to_string(rule)?.replace("\\ ", "\0");
    for source in rule.split_whitespace().skip(1) {
        println!("cargo::rerun-if-changed={}", source.replace('\0', " "));
    }
    Ok(())
}
