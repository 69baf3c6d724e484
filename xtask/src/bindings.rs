//! Regenerates the bindings. Beside each `NAME.rs`, `NAME.h` includes the headers and
//! `NAME.bindgen` holds bindgen's flags, one to a line.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use xtask::{Toolkit, repository, run};

pub fn regenerate(hip_headers: &Path) -> Result<()> {
    let rocm = setup::rocm()?.prefix().join("include");
    let includes = [hip_headers.to_owned(), Toolkit::own()?.include, rocm];
    for flags in flag_files(repository())? {
        let output = flags.with_extension("rs");
        run(Command::new("bindgen")
            .arg(flags.with_extension("h"))
            .args(fs::read_to_string(&flags)?.lines())
            .arg("--output")
            .arg(&output)
            .arg("--")
            .args(
                includes
                    .iter()
                    .flat_map(|folder| ["-I".as_ref(), folder.as_os_str()]),
            ))?;
        run(Command::new("rustfmt")
            .args(["--edition", "2024"])
            .arg(&output))?;
        println!("{}", output.display());
    }
    Ok(())
}

fn flag_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = Command::new("git")
        .current_dir(folder)
        .args(["ls-files", "*.bindgen"])
        .output()?;
    anyhow::ensure!(
        listing.status.success(),
        "{} is not a git checkout",
        folder.display()
    );
    Ok(String::from_utf8(listing.stdout)?
        .lines()
        .map(|name| folder.join(name))
        .collect())
}
