//! NVIDIA's and the clients' own packages, installed into the user's cache folder on first use.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::support::*;

pub const NVCC_VERSIONS: [&str; 2] = ["12.8", "13.0"];

pub const KVIKIO: [&str; 3] = [
    "kvikio-cu13==26.10.0",
    "libkvikio-cu13==26.10.0",
    "rapids-logger==0.3.0",
];

pub const PYTHON_PACKAGES: [&str; 8] = [
    "cuda-bindings==13.5.1",
    "cuda-core==1.3.1",
    "cuda-toolkit[cccl,cudart,nvjitlink,nvrtc,nvvm]==13.0.3",
    "cupy-cuda13x==14.2.0",
    "numba==0.68.1",
    "numba-cuda==0.30.4",
    // numba-cuda uses a function that 2.5 removed.
    "numpy<2.5",
    "triton==3.6.0",
];

/// An interpreter with those packages.
pub static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    setup::python_environment(&prefix("python-clients"), &PYTHON_PACKAGES).unwrap()
});

pub fn prefix(name: &str) -> PathBuf {
    hip_sys::user_cache_folder().unwrap().join(name)
}

/// The first file under `folder` whose name starts so.
pub fn find(folder: &Path, start: &str) -> PathBuf {
    let mut entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let found = entries.find(|entry| entry.file_name().to_string_lossy().starts_with(start));
    found.unwrap().into_path()
}

pub struct Nvcc {
    home: PathBuf,
}

impl Nvcc {
    pub fn new(version: &str) -> Self {
        let home = prefix(&format!("nvcc-{version}"));
        let packages = [
            &format!("cuda-version={version}"),
            "cuda-nvcc-tools",
            "cuda-nvvm-tools",
            "cuda-nvcc-dev_linux-64",
            "cuda-cudart-static",
            "cuda-cudart-dev",
            "cuda-driver-dev",
            "cuda-cccl",
        ];
        setup::install(&home, &packages).unwrap();
        Self { home }
    }

    pub fn program(&self) -> PathBuf {
        self.home.join("bin/nvcc")
    }

    /// Compiles or links. Inputs are in `tests/clients`, unless their paths are absolute.
    pub fn build(&self, inputs: &[&Path], options: &str, output: &Path) -> PathBuf {
        let libraries = self.home.join("targets/x86_64-linux/lib");
        let mut nvcc = command(self.program());
        nvcc.current_dir(in_repository("tests/clients"))
            .args(inputs)
            .args(options.split_whitespace())
            .arg("-L")
            .arg(libraries.join("stubs"))
            .arg(format!("-Xlinker=-rpath={}", libraries.display()))
            .arg("-o")
            .arg(output)
            .succeeds();
        output.into()
    }

    /// Builds one source file of `tests/clients` into a file of `folder`.
    pub fn build_one(&self, source: &str, options: &str, folder: &Path) -> PathBuf {
        let name = format!("{source}{options}").replace(|c: char| !c.is_alphanumeric(), "_");
        let extension = if options.split(' ').any(|option| option == "-c") {
            "o"
        } else {
            ""
        };
        self.build(
            &[source.as_ref()],
            options,
            &folder.join(name).with_extension(extension),
        )
    }
}
