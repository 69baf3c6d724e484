//! What the project's commands and its tests share: CUDA's headers, and C programs built on them.

pub mod llama;
pub mod stack;
pub mod windows;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The oldest `cuda.h` that has all that the tests use.
const OLDEST_HEADERS: u32 = 13000;

pub fn repository() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

pub fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command
        .current_dir(repository())
        .args([subcommand, "--locked"]);
    // Cargo set these for us. Build scripts that watch them would run again at every change.
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            command.env_remove(name);
        }
    }
    command
}

pub fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status = command
        .status()
        .with_context(|| format!("cannot run {name}"))?;
    ensure!(status.success(), "{name} failed ({status})");
    Ok(())
}

/// NVIDIA's libraries of CUDA 13.0, from PyPI: their headers in `include`, and themselves in `lib`.
pub fn nvidia_libraries() -> Result<PathBuf> {
    let cache = hip_sys::user_cache_folder().context("there is no home folder")?;
    let prefix = cache.join("cuda-13.0-libraries");
    let packages = [
        "nvidia-cublas==13.1.0.3",
        "nvidia-cuda-crt==13.0.88",
        "nvidia-cufile==1.15.1.6",
        "nvidia-nvml-dev==13.0.87",
    ];
    setup::wheels("python3".as_ref(), &prefix, &packages)?;
    let prefix = prefix.join("nvidia/cu13");
    for (folder, package, inner) in [
        ("cufft-12.0", "nvidia-cufft==12.0.0.61", "nvidia/cu13"),
        ("cudnn-9.19", "nvidia-cudnn-cu13==9.19.0.56", "nvidia/cudnn"),
    ] {
        setup::wheels("python3".as_ref(), &cache.join(folder), &[package])?;
        for part in ["include", "lib"] {
            for entry in std::fs::read_dir(cache.join(folder).join(inner).join(part))? {
                let entry = entry?;
                let name = prefix.join(part).join(entry.file_name());
                std::fs::hard_link(entry.path(), &name)
                    .or_else(|cause| name.exists().then_some(()).ok_or(cause))?;
            }
        }
    }
    Ok(prefix)
}

pub const PYTORCH: &str = "pytorch ==2.10.0 cuda129*";
pub const FFMPEG: &str = "ffmpeg=9.0.2=gpl*";

/// conda-forge's program, installed first if need be.
pub fn ffmpeg() -> Result<PathBuf> {
    let cache = hip_sys::user_cache_folder().context("there is no home folder")?;
    setup::install(&cache.join("ffmpeg"), &[FFMPEG]).map(|()| cache.join("ffmpeg/bin/ffmpeg"))
}

/// An environment with conda-forge's PyTorch.
pub fn pytorch() -> Result<PathBuf> {
    let cache = hip_sys::user_cache_folder().context("there is no home folder")?;
    let packages = [
        "python=3.13",
        PYTORCH,
        "cuda-cudart-dev",
        "scipy",
        "transformers=5.9",
    ];
    setup::install(&cache.join("pytorch"), &packages).map(|()| cache.join("pytorch"))
}

/// What [`Toolkit::build`] needs besides for a program that uses those of NVIDIA's libraries.
pub fn library_options(files: &[&str]) -> Result<Vec<String>> {
    let prefix = nvidia_libraries()?;
    let prefix = prefix.display();
    let mut options = vec![format!("-I{prefix}/include")];
    options.extend(files.iter().map(|file| format!("{prefix}/lib/{file}")));
    options.push(format!("-Wl,-rpath,{prefix}/lib"));
    Ok(options)
}

/// `cuda.h` and the stub `libcuda.so`, which any CUDA program is built with.
pub struct Toolkit {
    pub home: PathBuf,
    pub include: PathBuf,
    stubs: PathBuf,
}

impl Toolkit {
    /// The one in `CUDA_HOME` or `/usr/local/cuda`, or else the project's own.
    pub fn find_or_install() -> Result<Self> {
        let home = std::env::var_os("CUDA_HOME").unwrap_or("/usr/local/cuda".into());
        Self::at(home.into()).map_or_else(Self::own, Ok)
    }

    /// CUDA 13.0's, from conda-forge.
    pub fn own() -> Result<Self> {
        let home = hip_sys::user_cache_folder()
            .context("there is no home folder")?
            .join("cuda-13.0");
        setup::install(
            &home,
            &["cuda-version=13.0", "cuda-driver-dev", "cuda-cudart-dev"],
        )?;
        Self::at(home).context("CUDA's headers are not where they were installed")
    }

    fn at(home: PathBuf) -> Option<Self> {
        let find = |folders: &[&str], file: &str| {
            let roots = [home.clone(), home.join("targets/x86_64-linux")];
            let mut places = roots
                .iter()
                .flat_map(|root| folders.iter().map(|folder| root.join(folder)));
            places.find(|folder| folder.join(file).exists())
        };
        let (include, stubs) = (
            find(&["include"], "cuda.h")?,
            find(&["lib64/stubs", "lib/stubs"], "libcuda.so")?,
        );
        let header = std::fs::read_to_string(include.join("cuda.h")).ok()?;
        let version = header
            .lines()
            .find_map(|line| line.strip_prefix("#define CUDA_VERSION "))?;
        (version.trim().parse::<u32>().ok()? >= OLDEST_HEADERS).then_some(Self {
            home,
            include,
            stubs,
        })
    }

    /// Builds a C or C++ program as its author would, linked against `libcuda.so.1`. `extra` goes to the
    /// linker.
    pub fn build(&self, source: &Path, program: &Path, extra: &[&str]) -> Result<()> {
        let target = "x86_64-unknown-linux-gnu";
        let mut build = cc::Build::new();
        build
            .cargo_metadata(false)
            .target(target)
            .host(target)
            .opt_level(2)
            .debug(false);
        let is_cxx = source
            .extension()
            .is_some_and(|extension| extension == "cpp");
        let compiler = build
            .cpp(is_cxx)
            .std(if is_cxx { "c++17" } else { "gnu11" })
            .warnings(true)
            .extra_warnings(false)
            .include(&self.include)
            .try_get_compiler()?;
        run(compiler
            .to_command()
            .arg(source)
            .arg("-o")
            .arg(program)
            .arg("-L")
            .arg(&self.stubs)
            .args(["-lcuda", "-lm", "-ldl", "-pthread"])
            .args(extra))
    }
}
