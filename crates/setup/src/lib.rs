//! Installs conda-forge's and PyPI's packages into the user's cache folder.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use hip_sys::{INSTALLED_VERSION, Rocm};

const CONDA_CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];
const PIP_INSTALL: [&str; 6] = [
    "-m",
    "pip",
    "install",
    "--quiet",
    "--no-compile",
    "--disable-pip-version-check",
];
const RATTLER: &str = "py-rattler>=0.20,<1";

/// The ROCm that the driver will find, installed first if there is none.
pub fn rocm() -> Result<Rocm> {
    let own = hip_sys::installed_prefix();
    match Rocm::find() {
        Ok(rocm) if Some(rocm.prefix()) != own.as_deref() => return Ok(rocm),
        Err(absent) if cfg!(windows) => return Err(absent.into()),
        // Installing one would not help: the driver looks nowhere else.
        Err(absent)
            if std::env::var_os("REDSHIM_ROCM").is_some_and(|prefix| !prefix.is_empty()) =>
        {
            bail!("REDSHIM_ROCM names no ROCm; unset it to have one installed.\n{absent}")
        }
        _ => {}
    }
    own_rocm()?;
    Ok(Rocm::find()?)
}

/// The prefix of the HIP that redshim installs, whether or not the system has another.
pub fn own_rocm() -> Result<PathBuf> {
    let prefix =
        hip_sys::installed_prefix().context("there is no home folder to install HIP in")?;
    let hip = format!("hip-runtime-amd={INSTALLED_VERSION}");
    install(&prefix, &[&hip, "rocm-device-libs"])?;
    Ok(prefix)
}

/// Makes `prefix` hold conda-forge's packages, unless it does.
pub fn install(prefix: &Path, packages: &[&str]) -> Result<()> {
    once(prefix, packages, "conda-forge", |folder| {
        with_conda_client(prefix, packages).or_else(|cause| {
            eprintln!("redshim: {cause:#}; using py-rattler instead");
            let _ = fs::remove_dir_all(prefix);
            with_rattler(prefix, packages, folder)
        })
    })
}

/// Makes `prefix` a Python environment with PyPI's packages, unless it is. Gives its interpreter.
pub fn python_environment(prefix: &Path, packages: &[&str]) -> Result<PathBuf> {
    python_environment_of("python3".as_ref(), prefix, packages)
}

/// The same, over another Python than the system's.
pub fn python_environment_of(base: &Path, prefix: &Path, packages: &[&str]) -> Result<PathBuf> {
    let python = prefix.join("bin/python3");
    once(prefix, packages, "PyPI", |_| {
        run(Command::new(base).args(["-m", "venv"]).arg(prefix))?;
        run(Command::new(&python).args(PIP_INSTALL).args(packages))
    })?;
    Ok(python)
}

/// Unpacks PyPI's packages into `prefix` with the pip of `python`, unless they are there.
pub fn wheels(python: &Path, prefix: &Path, packages: &[&str]) -> Result<()> {
    once(prefix, packages, "PyPI", |_| {
        run(Command::new(python)
            .args(PIP_INSTALL)
            .args(packages)
            .args(["--no-deps", "--target"])
            .arg(prefix))
    })
}

/// As [`wheels`], but one package's build for Windows.
pub fn windows_wheel(prefix: &Path, package: &str) -> Result<()> {
    once(prefix, &[package], "PyPI", |_| {
        let options = ["--no-deps", "--platform=win_amd64", package, "--target"];
        run(Command::new("python3")
            .args(PIP_INSTALL)
            .args(options)
            .arg(prefix))
    })
}

/// Has `make`, which gets the folder above, fill the prefix. An interrupted installation is redone.
fn once(
    prefix: &Path,
    packages: &[&str],
    source: &str,
    make: impl FnOnce(&Path) -> Result<()>,
) -> Result<()> {
    let (receipt, wanted) = (prefix.join("installed-by-redshim"), packages.join(" "));
    let is_done = || fs::read_to_string(&receipt).is_ok_and(|installed| installed == wanted);
    if is_done() {
        return Ok(());
    }
    let folder = prefix.parent().context("the prefix has no parent")?;
    let lock = folder.join(format!("{source}.lock"));
    let lock = fs::create_dir_all(folder).and_then(|()| File::create(lock));
    let lock = lock.with_context(|| format!("cannot write to {}", folder.display()))?;
    lock.lock()?;
    if is_done() {
        return Ok(());
    }
    eprintln!(
        "redshim: installing {wanted} from {source} into {}",
        prefix.display()
    );
    // Packages record their prefix, so they cannot be installed aside and then moved.
    let _ = fs::remove_dir_all(prefix);
    make(folder).inspect_err(|_| _ = fs::remove_dir_all(prefix))?;
    Ok(fs::write(&receipt, &wanted)?)
}

fn with_conda_client(prefix: &Path, packages: &[&str]) -> Result<()> {
    let runs = |client: &&str| {
        let probe = Command::new(client).arg("--version").output();
        !probe.is_err_and(|error| error.kind() == ErrorKind::NotFound)
    };
    let client = CONDA_CLIENTS
        .into_iter()
        .find(runs)
        .context("no conda client is on PATH")?;
    let options = [
        "create",
        "--yes",
        "--override-channels",
        "--channel",
        "conda-forge",
        "--prefix",
    ];
    run(Command::new(client)
        .args(options)
        .arg(prefix)
        .args(packages))
}

fn with_rattler(prefix: &Path, packages: &[&str], folder: &Path) -> Result<()> {
    let work = tempfile::tempdir_in(folder)?;
    let (modules, environment) = (work.path().join("modules"), work.path().join("venv"));
    // Some distributions' Python has venv but no pip.
    let has_pip = Command::new("python3")
        .args(["-m", "pip", "--version"])
        .output();
    let python = if has_pip.context("cannot run python3")?.status.success() {
        "python3".into()
    } else {
        run(Command::new("python3")
            .args(["-m", "venv"])
            .arg(&environment))?;
        environment.join("bin/python3")
    };
    run(Command::new(&python)
        .args(PIP_INSTALL)
        .args([RATTLER, "--target"])
        .arg(&modules))?;
    run(Command::new(&python)
        .args(["-c", include_str!("install.py")])
        .args([prefix, &work.path().join("cache")])
        .args(packages)
        .current_dir(work.path())
        .env("PYTHONPATH", &modules))
}

/// Shows the command's progress, all on standard error.
fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status = command
        .stdin(Stdio::null())
        .stdout(std::io::stderr())
        .status();
    let status = status.with_context(|| format!("cannot run {name}"))?;
    ensure!(status.success(), "{name} failed ({status})");
    Ok(())
}
