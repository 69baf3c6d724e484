//! Whether a program can run, judged from its file and those of its own libraries.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use stand_ins::Absent;
use walkdir::WalkDir;

use super::opened::Opened;
use super::symbols::Symbols;
use super::{Finding, kernels, python, replacements};
use crate::probe::Driver;
use crate::run::{self, Device};
use crate::{contents, os};

/// NVIDIA's libraries whose kernels cannot be had as PTX, by the start of their names.
const WITHOUT_PTX: [(&str, &str); 3] =
    [("cublas", "cuBLAS"), ("cudnn", "cuDNN"), ("cufft", "cuFFT")];
/// Libraries that hold none of a program's kernels or calls.
const TOOLKIT: [&str; 5] = ["cuda.", "nvcuda.", "cudart", "nvrtc", "nvjitlink"];

const WATCH: &str = "Run it with `redshim doctor -- PROGRAM ARGS` for a verdict, or `redshim run --trace FILE` for every call.";

pub fn examine(program: &Path, device: Device) -> Result<Vec<Finding>> {
    let chosen = run::chosen_stand_ins(device)?;
    let (driver, mut findings) = (Driver::load()?, Vec::new());
    let (located, mut opened) = (locate(program), Opened::default());
    let (mut files, mut seen) = (files_of(&located)?, BTreeSet::new());
    findings.extend(opened.profile(&located));
    if located.is_file() {
        for package in python::packages(&located, &contents::read(&located)?)? {
            findings.extend(opened.profile(&package));
            files.extend(files_of(&package)?);
        }
    }
    let (mut names, mut has_kernels, mut has_calls) = (BTreeSet::new(), false, false);
    let mut faulty_calls = Vec::new();
    while let Some(path) = files.pop_front() {
        if !seen.insert(path.canonicalize().unwrap_or(path.clone())) {
            continue;
        }
        let is_python = path.extension().is_some_and(|it| it == "py");
        let name = if path.ends_with("__init__.py") {
            path.parent()
        } else {
            (!is_python).then_some(&*path)
        };
        findings.extend(name.into_iter().flat_map(|name| opened.profile(name)));
        if path
            .file_stem()
            .is_some_and(|stem| stem.to_string_lossy().ends_with("torch_cuda"))
        {
            findings.push(pytorch(&path)?);
            has_kernels = true;
            continue;
        }
        let bytes = contents::read(&path)?;
        let symbols = Symbols::of(&bytes);
        if symbols.calls.is_empty() {
            findings.extend(opened.examine(&path, &bytes, &driver, &chosen)?);
        }
        if is_python {
            continue;
        }
        let kernels = kernels::examine(&path, &bytes);
        has_kernels |= !kernels.is_empty();
        findings.extend(kernels);
        has_calls |= !symbols.calls.is_empty();
        faulty_calls.extend(calls(&path, &symbols, &driver)?);
        for name in symbols
            .libraries
            .iter()
            .filter(|&name| names.insert(name.clone()))
        {
            let stem = name.trim_start_matches("lib").to_lowercase();
            let stand_in = replacements::for_library(name);
            if let Some(ours) = stand_in.filter(|it| chosen.contains(it)) {
                let (path, title) = (path.display(), ours.title);
                let detail = format!("{path} needs {name}, and gets redshim's own {title}");
                findings.push(Finding::ok("libraries", detail));
            } else if let Some((_, product)) = WITHOUT_PTX
                .iter()
                .find(|(start, _)| stem.starts_with(start))
            {
                let fix = match stand_in.filter(|_| device != Device::Nvidia) {
                    Some(ours) => format!("Add {} to {}, or unset that.", ours.name, stand_ins::SETTING),
                    None => "Avoid the parts of the program that call it, or use the program's build for ROCm.".into(),
                };
                findings.push(Finding::fault(
                    "libraries",
                    format!("{} needs {name}. Most of {product}'s precompiled kernels come without PTX, and do not run", path.display()),
                    &fix,
                ));
            } else if let Some(absent) = Absent::named(name) {
                let detail = format!("{} needs {absent}", path.display());
                findings.push(Finding::fault("libraries", detail, absent.advice));
            } else if !TOOLKIT.iter().any(|start| stem.starts_with(start)) {
                files.extend(os::own_library(name, &path, &symbols.search_path));
            }
        }
    }
    if !has_kernels && !opened.is_any() {
        let detail = format!(
            "{} holds no PTX and no other CUDA kernels; it may load or compile them as it runs",
            program.display()
        );
        findings.push(Finding::warning("kernels", detail, WATCH));
    }
    match (has_calls, faulty_calls.is_empty()) {
        (true, true) => findings.push(Finding::ok(
            "calls",
            "it names no CUDA function that redshim lacks",
        )),
        (false, _) if !has_kernels && !opened.is_any() => findings.push(Finding::warning(
            "calls",
            "it names no CUDA function; it may look them up as it runs",
            WATCH,
        )),
        _ => findings.extend(faulty_calls),
    }
    Ok(findings)
}

/// Its thousands of kernels would take minutes to examine, and a build has PTX for all or for none.
fn pytorch(library: &Path) -> Result<Finding> {
    const SAMPLE: usize = 4;
    let (bytes, path) = (contents::read(library)?, library.display());
    let modules = contents::modules(library, &bytes);
    Ok(
        match modules
            .iter()
            .take(SAMPLE)
            .any(|module| module.parse().is_ok())
        {
            true => Finding::ok(
                "kernels",
                format!("{path} is a build of PyTorch that holds PTX"),
            ),
            false => Finding::fault(
                "kernels",
                format!(
                    "{path} is a build of PyTorch without PTX, as PyPI's are, so its operators do not run"
                ),
                "Install conda-forge's `pytorch=*=cuda*`, which has PTX: see the README.",
            ),
        },
    )
}

/// The file, or a folder's programs, libraries and images, such as those of a package or a Python environment.
/// NVIDIA's own are judged only as what the others need.
fn files_of(path: &Path) -> Result<VecDeque<PathBuf>> {
    const KINDS: [&str; 8] = ["py", "so", "dll", "pyd", "exe", "ptx", "cubin", "fatbin"];
    if !path.is_dir() {
        return Ok([path.into()].into());
    }
    let mut files = VecDeque::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry.with_context(|| format!("cannot read all of {}", path.display()))?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let stem = name.trim_start_matches("lib");
        let mut nvidias = TOOLKIT.into_iter().chain(WITHOUT_PTX.map(|it| it.0));
        let is_binary =
            name.split('.').skip(1).any(|part| KINDS.contains(&part)) || !name.contains('.');
        if entry.file_type().is_file() && is_binary && !nvidias.any(|start| stem.starts_with(start))
        {
            files.push_back(entry.into_path());
        }
    }
    Ok(files)
}

/// A bare name that is no file here means what it would to `redshim run`.
fn locate(program: &Path) -> PathBuf {
    if program.exists() || program.components().count() > 1 {
        return program.into();
    }
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let mut places = std::env::split_paths(&folders).map(|folder| folder.join(program));
    places
        .find(|place| place.is_file())
        .unwrap_or(program.into())
}

fn calls(path: &Path, symbols: &Symbols, driver: &Driver) -> Result<Vec<Finding>> {
    let (mut findings, needs_driver) = (Vec::new(), symbols.libraries.contains(os::DRIVER));
    for name in &symbols.calls {
        let reason = match name.strip_prefix("cuda") {
            // The runtime's functions that we lack have their driver call's name, in some version.
            Some(rest) => {
                let forms = ["_v2", ""].map(|suffix| driver.support(&format!("cu{rest}{suffix}")));
                let newest = forms.into_iter().find_map(Result::transpose).transpose()?;
                newest
                    .filter(|support| support.is_absent)
                    .map(|support| support.text)
            }
            None => match driver.support(name)? {
                Some(support) => support.is_absent.then_some(support.text),
                // Other libraries have names of this shape too.
                None => needs_driver.then(|| "CUDA's driver has no such function".into()),
            },
        };
        findings.extend(reason.map(|reason| {
            Finding::fault(
                "calls",
                format!(
                    "{} calls {name}, which is not supported: {reason}",
                    path.display()
                ),
                "Avoid the part of the program that makes this call; the rest is unaffected.",
            )
        }));
    }
    Ok(findings)
}
