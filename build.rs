//! Builds the libraries for the launcher to embed. Stable cargo cannot depend on a
//! cdylib, so this runs a cargo of its own.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Each library's package and name.
const LINUX: &[(&str, &str)] = &[
    ("redshim-driver", "cuda"),
    ("sim_hsa", "hsa_runtime64"),
    ("hip_nvidia", "hip_nvidia"),
    ("redshim_hooks", "redshim_hooks"),
];
const WINDOWS: &[(&str, &str)] = &[
    ("redshim-driver", "cuda"),
    ("redshim_hooks", "redshim_hooks"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let (out, target) = (PathBuf::from(env::var("OUT_DIR")?), env::var("TARGET")?);
    let is_windows = env::var("CARGO_CFG_TARGET_OS")? == "windows";
    let (libraries, prefix, extension) = match is_windows {
        true => (WINDOWS, "", "dll"),
        false => (LINUX, "lib", "so"),
    };
    let stand_ins = stand_ins::ALL
        .iter()
        .filter(|it| !it.files(is_windows).is_empty());
    let libraries: Vec<_> = (libraries
        .iter()
        .map(|&(package, name)| (package.into(), name)))
    .chain((stand_ins.clone()).map(|it| (format!("redshim-{}", it.name), it.built)))
    .collect();
    let embedded = stand_ins.map(|it| format!("({:?}, embedded!({:?})),", it.name, it.built));
    fs::write(
        out.join("stand_ins.rs"),
        format!("&[{}]", embedded.collect::<String>()),
    )?;
    // Beside the outer build, so that its profiles share one build, but not in it, which is locked.
    let outer = out
        .ancestors()
        .find(|folder| folder.join("CACHEDIR.TAG").exists() && !folder.ends_with(&target));
    let folder = outer.unwrap_or(&out).join("embedded");
    forget_other_sources(&folder, &target)?;
    let packages = libraries
        .iter()
        .flat_map(|(package, _)| ["--package", package]);
    let status = (cargo("build", &folder)?.args(["--target", &target]))
        .args(packages)
        .status()?;
    if !status.success() {
        return Err("the embedded libraries did not build".into());
    }
    let mut hasher = DefaultHasher::new();
    for (_, name) in libraries {
        let built = folder
            .join(&target)
            .join("release")
            .join(format!("{prefix}{name}"));
        let bytes = fs::read(built.with_extension(extension))?;
        hasher.write(&bytes);
        fs::write(out.join(name), bytes)?;
        watch_sources(&built.with_extension("d"))?;
    }
    hasher.write(include_bytes!("src/jax_plugin.py"));
    if is_windows {
        // The launcher is its own compile child, and LLVM expects the stack that Linux gives.
        let is_msvc = env::var("CARGO_CFG_TARGET_ENV")? == "msvc";
        let option = if is_msvc { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={option}{}", 8 << 20);
    }
    println!("cargo::rerun-if-changed=Cargo.lock");
    println!("cargo::rerun-if-changed=Cargo.toml");
    println!("cargo::rustc-env=LIBRARIES_HASH={:016x}", hasher.finish());
    Ok(())
}

fn cargo(action: &str, folder: &Path) -> Result<Command, Box<dyn Error>> {
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo
        .args([action, "--release", "--locked"])
        .env("CARGO_TARGET_DIR", folder)
        .env("CARGO_BUILD_BUILD_DIR", folder)
        // Clippy checks these crates itself.
        .env_remove("RUSTC_WORKSPACE_WRAPPER");
    Ok(cargo)
}

/// Cargo takes the sources that it downloaded for unchanging, and would embed what it built from an
/// older release in the same target folder.
fn forget_other_sources(folder: &Path, target: &str) -> Result<(), Box<dyn Error>> {
    let (record, sources) = (folder.join("sources"), env::var("CARGO_MANIFEST_DIR")?);
    if folder.exists() && fs::read_to_string(&record).unwrap_or_default() != sources {
        for platform in [&["--target", target][..], &[]] {
            let mut clean = cargo("clean", folder)?;
            if !clean.arg("--workspace").args(platform).status()?.success() {
                return Err("cannot remove the libraries of another release".into());
            }
        }
    }
    fs::create_dir_all(folder)?;
    Ok(fs::write(record, sources)?)
}

/// Reads a Makefile rule, in which a backslash keeps a space inside a name.
fn watch_sources(rule: &Path) -> Result<(), Box<dyn Error>> {
    let rule = fs::read_to_string(rule)?.replace("\\ ", "\0");
    for source in rule.split_whitespace().skip(1) {
        println!("cargo::rerun-if-changed={}", source.replace('\0', " "));
    }
    Ok(())
}
