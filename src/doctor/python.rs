//! The packages that a Python script uses.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The interpreter that it names, or else the one on `PATH`. `None` if it is no Python script.
fn interpreter(path: &Path, bytes: &[u8]) -> Option<String> {
    let first = bytes
        .strip_prefix(b"#!")
        .and_then(|rest| rest.split(|&byte| byte == b'\n').next());
    let first = String::from_utf8_lossy(first.unwrap_or_default());
    // Nothing but Python is started, whatever the line says.
    let is_python = |word: &&str| {
        let name = word
            .rsplit('/')
            .next()
            .and_then(|name| name.strip_prefix("python"));
        name.is_some_and(|version| version.chars().all(|c| c.is_ascii_digit() || c == '.'))
    };
    let by_name = path
        .extension()
        .is_some_and(|it| it == "py")
        .then_some("python3");
    first
        .split_whitespace()
        .find(is_python)
        .or(by_name)
        .map(String::from)
}

/// Their files and folders, if it is a Python script.
pub fn packages(path: &Path, bytes: &[u8]) -> Result<Vec<PathBuf>> {
    let Some(python) = interpreter(path, bytes) else {
        return Ok(Vec::new());
    };
    // The first line keeps modules in the current folder from standing in for Python's own.
    let code = concat!(
        "import sys; sys.path[:] = filter(None, sys.path)\n",
        include_str!("packages.py")
    );
    let output = Command::new(&python)
        .args(["-X", "utf8", "-c", code])
        .arg(path)
        .output();
    let output =
        output.with_context(|| format!("cannot run {python} to find the script's packages"))?;
    let cause = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{python} cannot read {}: {}",
        path.display(),
        cause.lines().last().unwrap_or_default()
    );
    let places = String::from_utf8_lossy(&output.stdout);
    Ok(places
        .lines()
        .map(PathBuf::from)
        .filter(|place| place.exists())
        .collect())
}
