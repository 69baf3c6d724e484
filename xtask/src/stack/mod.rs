//! Other releases of HIP to test on, from Debian's packages. Each becomes an ordinary ROCm prefix in
//! the cache folder, for `REDSHIM_ROCM`. It needs `apt-get`, and changes nothing on the system.

mod older_glibc;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::run;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Stack {
    /// HIP 6.4 with comgr 3, from Debian unstable
    #[value(name = "6.4")]
    Hip6_4,
    /// HIP 7, from Debian experimental
    #[value(name = "7")]
    Hip7,
}

impl Stack {
    /// Its folder's name, the suites that it comes from with the preferred one last, and HIP's soname.
    fn source(self) -> (&'static str, &'static [&'static str], u32) {
        match self {
            Self::Hip6_4 => ("rocm-6.4", &["unstable"], 6),
            Self::Hip7 => ("rocm-7", &["unstable", "experimental"], 7),
        }
    }

    /// The prefix, installed first if need be. HIP's headers are in its `include`.
    pub fn prefix(self) -> Result<PathBuf> {
        let cache = hip_sys::user_cache_folder().context("there is no home folder")?;
        let prefix = cache.join(self.source().0);
        fs::create_dir_all(&cache)?;
        let lock = File::create(cache.join(format!("{}.lock", self.source().0)))?;
        lock.lock()?;
        if !prefix.exists() {
            eprintln!("redshim: installing Debian's HIP into {}", prefix.display());
            let work = tempfile::tempdir_in(&cache)?;
            let root = self.unpack(work.path())?;
            make_relocatable(&root.join("usr/lib/x86_64-linux-gnu"), &cache)?;
            let staged = work.path().join("prefix");
            fs::create_dir(&staged)?;
            fs::rename(root.join("usr/lib/x86_64-linux-gnu"), staged.join("lib"))?;
            fs::rename(root.join("usr/include"), staged.join("include"))?;
            fs::rename(staged, &prefix)?;
        }
        Ok(prefix)
    }

    /// Downloads the packages and all that they need, and gives the root that they are unpacked to.
    fn unpack(self, work: &Path) -> Result<PathBuf> {
        let ((_, suites, major), mirror) = (self.source(), mirror()?);
        let sources = suites
            .iter()
            .map(|suite| format!("deb {mirror} {suite} main\n"));
        fs::write(work.join("sources.list"), sources.collect::<String>())?;
        fs::write(work.join("status"), "")?;
        let (archives, root) = (work.join("archives"), work.join("root"));
        fs::create_dir_all(work.join("lists/partial"))?;
        fs::create_dir_all(archives.join("partial"))?;
        let apt = |action: &str| {
            let mut command = Command::new("apt-get");
            for (option, name) in [
                ("Etc::SourceList", "sources.list"),
                ("State::Lists", "lists"),
                ("State::Status", "status"),
                ("Cache", ""),
            ] {
                command.arg(format!("-oDir::{option}={}", work.join(name).display()));
            }
            command.args([
                "-oDir::Etc::SourceParts=-",
                "-oAcquire::Languages=none",
                "-oDebug::NoLocking=true",
            ]);
            command.args([
                "-oAcquire::IndexTargets::deb::DEP-11::DefaultEnabled=false",
                "-qq",
                "--yes",
                action,
            ]);
            command.current_dir(&archives);
            command
        };
        run(&mut apt("update"))?;
        let preferred = ["--target-release", suites[suites.len() - 1]];
        let packages = ["libamdhip64-", "libhiprtc", "libhiprtc-builtins"]
            .map(|name| format!("{name}{major}"));
        run(apt("install")
            .args(["--download-only", "--no-install-recommends"])
            .args(preferred)
            .args(packages))?;
        run(apt("download").args(preferred).arg("libamdhip64-dev"))?;
        for archive in fs::read_dir(&archives)? {
            let name = archive?.file_name().to_string_lossy().into_owned();
            // The system's C library serves, and comgr has its own copy of clang's headers.
            let is_needless = ["libc6_", "libc-", "libclang-common-"]
                .iter()
                .any(|start| name.starts_with(start));
            if name.ends_with(".deb") && !is_needless {
                run(Command::new("dpkg-deb")
                    .arg("--extract")
                    .args([&archives.join(name), &root]))?;
            }
        }
        Ok(root)
    }
}

/// `DEBIAN_MIRROR`, or the one that this system uses.
fn mirror() -> Result<String> {
    if let Ok(mirror) = std::env::var("DEBIAN_MIRROR") {
        return Ok(mirror);
    }
    let listing = Command::new("apt-get")
        .args(["update", "--print-uris"])
        .output()
        .context("cannot run apt-get")?;
    let listing = String::from_utf8_lossy(&listing.stdout);
    let found = listing
        .lines()
        .find_map(|line| line.trim_start_matches('\'').split_once("/debian/dists/"));
    Ok(format!(
        "{}/debian",
        found
            .context("this system has no Debian mirror; set DEBIAN_MIRROR")?
            .0
    ))
}

/// Has the libraries find one another, and load on this system's C library.
fn make_relocatable(folder: &Path, cache: &Path) -> Result<()> {
    let tools = cache.join("patchelf");
    setup::install(&tools, &["patchelf"])?;
    let mut count = 0;
    for entry in fs::read_dir(folder)? {
        let (path, entry) = entry.map(|entry| (entry.path(), entry))?;
        if entry.file_type()?.is_file() && entry.file_name().to_string_lossy().contains(".so") {
            let mut library = fs::read(&path)?;
            older_glibc::adapt(&mut library)
                .with_context(|| format!("cannot adapt {}", path.display()))?;
            fs::write(&path, library)?;
            run(Command::new(tools.join("bin/patchelf"))
                .args(["--set-rpath", "$ORIGIN"])
                .arg(&path))?;
            count += 1;
        }
    }
    ensure!(count > 0, "the packages hold no libraries");
    Ok(())
}
