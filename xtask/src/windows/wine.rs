//! A Windows machine with a Radeon, as near as Wine and the simulator come.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{c_compiler, packages, relay};
use crate::{repository, run};

/// What all prefixes share.
pub struct Wine {
    /// The stand-in for `amdhip64_6.dll`.
    pub hip: PathBuf,
    /// The stand-in for `amd_comgr_2.dll`.
    pub comgr: PathBuf,
    folder: PathBuf,
    settings: [(&'static str, OsString); 2],
}

/// One installation of Windows. Dropping it ends its processes and removes it.
pub struct Prefix<'a> {
    wine: &'a Wine,
    folder: TempDir,
}

impl Wine {
    /// Installs what is missing, and keeps its own files in `folder`.
    pub fn new(folder: &Path, simulator: &Path) -> Result<Self> {
        packages::require(packages::MINGW)?;
        packages::require(packages::WINE)?;
        let rocm = setup::rocm()?;
        let with_runtime = |libraries: &[PathBuf]| {
            let all = [&rocm.own_cxx_runtime(), libraries].concat();
            let lines: Vec<_> = all.iter().map(|path| path.as_os_str()).collect();
            lines.join(OsStr::new("\n"))
        };
        fs::create_dir_all(folder)?;
        let wine = Self {
            hip: relay::build_hip(folder)?,
            comgr: relay::build_comgr(folder)?,
            folder: folder.into(),
            settings: [
                (
                    "RELAY_HIP",
                    with_runtime(&[simulator.into(), rocm.hip_library()]),
                ),
                ("RELAY_COMGR", with_runtime(&[rocm.comgr_library()])),
            ],
        };
        if !wine.template().is_dir() {
            wine.install_windows()?;
        }
        Ok(wine)
    }

    fn template(&self) -> PathBuf {
        self.folder.join("template")
    }

    fn install_windows(&self) -> Result<()> {
        let prefix = self.empty_prefix()?;
        prefix.quietly("wineboot", "--init")?;
        prefix.quietly("wineserver", "--wait")?;
        let random = prefix.system32().join("bcryptprimitives.dll");
        if !random.exists() {
            let source = repository().join("tests/windows/bcryptprimitives.c");
            run(c_compiler(&source, &random).arg("-shared"))?;
        }
        Ok(fs::rename(prefix.folder.path(), self.template())?)
    }

    fn empty_prefix(&self) -> Result<Prefix<'_>> {
        let folder = TempDir::with_prefix_in("prefix-", &self.folder)?;
        Ok(Prefix { wine: self, folder })
    }

    /// A new prefix without AMD's driver. It takes no room, being made of links to the template.
    pub fn bare_prefix(&self) -> Result<Prefix<'_>> {
        let prefix = self.empty_prefix()?;
        run(Command::new("cp")
            .args(["--archive", "--link", "--no-target-directory"])
            .args([&self.template(), prefix.folder.path()]))?;
        // Wine rewrites a linked file in place, so another prefix could read half a registry.
        for name in ["system.reg", "user.reg", "userdef.reg"] {
            let own = prefix.folder.path().join(name);
            fs::remove_file(&own)?;
            fs::copy(self.template().join(name), own)?;
        }
        // Or the first program would start Wine's services, which would hold its output open.
        prefix.quietly("wineserver", "--persistent=60")?;
        prefix.quietly("wine", "hostname")?;
        Ok(prefix)
    }

    /// A new prefix with HIP and comgr where AMD's driver puts them.
    pub fn prefix(&self) -> Result<Prefix<'_>> {
        let prefix = self.bare_prefix()?;
        for library in [&self.hip, &self.comgr] {
            let name = library.file_name().context("a library has no name")?;
            fs::copy(library, prefix.system32().join(name))?;
        }
        Ok(prefix)
    }
}

impl Prefix<'_> {
    pub fn drive_c(&self) -> PathBuf {
        self.folder.path().join("drive_c")
    }

    pub fn system32(&self) -> PathBuf {
        self.drive_c().join("windows/system32")
    }

    /// A Linux command whose `wine` means this prefix.
    pub fn linux_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        // These would name Linux's folders.
        for name in ["REDSHIM_ROCM", "ROCM_PATH", "HIP_PATH", "REDSHIM_CACHE"] {
            command.env_remove(name);
        }
        command
            .envs(self.wine.settings.clone())
            .env("WINEPREFIX", self.folder.path())
            .env("WINEDEBUG", "-all")
            // No .NET, browser, menu entries or debugger.
            .env(
                "WINEDLLOVERRIDES",
                "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
            )
            .env("LC_ALL", "C.UTF-8")
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.linux_command("wine");
        command.arg(program);
        command
    }

    fn quietly(&self, program: &str, argument: &str) -> Result<()> {
        run(self
            .linux_command(program)
            .arg(argument)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null()))
    }
}

impl Drop for Prefix<'_> {
    fn drop(&mut self) {
        let _ = self.quietly("wineserver", "--kill");
    }
}
