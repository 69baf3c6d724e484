//! The system's packages that the Windows build and its tests need.

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::run;

pub const C_COMPILER: &str = "x86_64-w64-mingw32-gcc";

/// Commands, each with the Debian packages that bring it.
type Needs = &'static [(&'static str, &'static [&'static str])];

pub const MINGW: Needs = &[
    (C_COMPILER, &["gcc-mingw-w64-x86-64-win32"]),
    ("x86_64-w64-mingw32-g++", &["g++-mingw-w64-x86-64-win32"]),
];
pub const WINE: Needs = &[
    ("wine", &["wine", "wine64"]),
    ("winegcc", &["wine64-tools", "libwine-dev"]),
];

/// Installs what is missing if we are root, and else says how to.
pub fn require(needs: Needs) -> Result<()> {
    let missing = needs.iter().filter(|(command, _)| !exists(command));
    let packages: Vec<_> = missing.flat_map(|(_, names)| names.to_vec()).collect();
    if packages.is_empty() {
        return Ok(());
    }
    let (user, names) = (Command::new("id").arg("-u").output()?, packages.join(" "));
    ensure!(
        user.stdout == b"0\n" && exists("apt-get"),
        "packages are missing. On Debian or Ubuntu, run:\n    \
         sudo apt-get install --no-install-recommends {names}"
    );
    eprintln!("redshim: installing {names} with apt-get");
    let apt = |arguments: &[&str]| {
        run(Command::new("apt-get")
            .args(["-qq", "--no-install-recommends"])
            .args(arguments)
            .env("DEBIAN_FRONTEND", "noninteractive")
            .stdout(Stdio::null()))
    };
    apt(&["update"])?;
    apt(&[&["install"], &packages[..]].concat())
}

fn exists(command: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(command).is_file())
}
