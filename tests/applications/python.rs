//! Python programs from PyPI and conda-forge. Each script checks its own results, and ends by printing `ok`.

use std::path::PathBuf;
use std::process::Command;

use crate::page::{Row, from};
use crate::prefix;
use crate::support::*;
use crate::toolchains::{Nvcc, PYTHON};

const XGBOOST: [&str; 2] = ["xgboost==3.2.0", "numpy"];

pub fn xgboost_home() -> PathBuf {
    let home = prefix("xgboost_objectives");
    setup::python_environment(&home, &XGBOOST).unwrap();
    home
}

/// A script of this folder, in an environment of its own with those packages.
pub fn script(name: &str, packages: &[&str]) -> Command {
    let python = setup::python_environment(&prefix(name), packages).unwrap();
    script_under(python, name)
}

pub fn script_with_conda(name: &str, packages: &[&str]) -> Command {
    setup::install(&prefix(name), packages).unwrap();
    script_under(prefix(name).join("bin/python"), name)
}

pub fn script_under(python: PathBuf, name: &str) -> Command {
    let mut command = on_simulator(python);
    command.arg(in_repository(&format!(
        "tests/applications/scripts/{name}.py"
    )));
    command
}

#[track_caller]
pub fn assert_ok(command: &mut Command) {
    let outcome = command.succeeds();
    assert_eq!(outcome.out.lines().last(), Some("ok"), "{}", outcome.log);
    assert!(!outcome.log.contains("redshim: "), "{}", outcome.log);
}

/// For a program that also logs the probes that it expects to fail.
#[track_caller]
pub fn assert_jobs_are_right(command: &mut Command) {
    assert_mentions(&command.succeeds().out, &["\nok\n"]);
}

fn on_pypi(application: &'static str, package: &str, checked: &'static str) -> Row {
    Row {
        application,
        package: from("PyPI", package),
        checked,
    }
}

pub fn on_conda(application: &'static str, package: &str, checked: &'static str) -> Row {
    Row {
        application,
        package: from("conda-forge", package),
        checked,
    }
}

/// Each line is a test that runs a script in an environment of PyPI's packages, of which the first is the application.
macro_rules! scripts {
    ($($test:ident: $application:literal, $script:literal, $packages:expr, $checked:literal;)*) => {$(
        #[test]
        fn $test() {
            on_pypi($application, $packages[0], $checked).works(|| assert_ok(with_maths(&mut script($script, &$packages))));
        }
    )*};
}

const CUPY: [&str; 3] = [
    "cupy-cuda13x==14.2.0",
    "cuda-toolkit[cccl,cudart,nvjitlink,nvrtc,cublas,cufft,curand,cusolver,cusparse]==13.0.3",
    "scipy",
];

scripts! {
    xgboost_trains_as_on_the_cpu: "XGBoost", "xgboost_objectives", XGBOOST, "Three objectives give the CPU's predictions";
    cupy_agrees_with_numpy_and_scipy: "CuPy", "cupy_libraries", CUPY, "`linalg`, `fft`, `sparse` and `random` in four types, against NumPy and SciPy";
    openmm_gives_the_forces_of_its_cpu_platform: "OpenMM", "openmm_forces", ["openmm[cuda12]==8.6.1"], "The CPU's forces in a box of water";
    rmm_allocates_from_its_asynchronous_pool: "RMM", "rmm_async_pool", ["rmm-cu12==26.10.0"], "A buffer from its asynchronous pool";
    sample_warp_runs_kernels_and_conditional_graphs: "Warp", "warp_kernels", ["warp-lang==1.20.1", "numpy"], "A kernel, `capture_while` and `capture_if`";
    taichi_fills_fields: "Taichi", "taichi_fields", ["taichi==1.7.4"], "Dense and sparse fields, and a sum";
    drjit_agrees_with_numpy: "Dr.Jit", "drjit_arrays", ["drjit==1.5.0", "numpy"], "A gradient, scans, atomics and a texture, against NumPy";
    catboost_learns_as_on_the_cpu: "CatBoost", "catboost_train", ["catboost==1.2.10"], "A regression fits as well as the CPU's";
}

#[test]
fn sample_ctranslate2_scores_as_on_the_cpu() {
    let packages = ["ctranslate2==4.9.5", "numpy"];
    on_pypi(
        "CTranslate2",
        packages[0],
        "A decoder gives the CPU's scores, with and without rocBLAS",
    )
    .works(|| {
        let mut command = script("ctranslate2_score", &packages);
        assert_ok(with_hip_alone(&mut command));
        assert_ok(with_maths(&mut command));
    });
}

#[test]
fn arrow_shares_a_buffer_with_another_process() {
    let package = "pyarrow-core=19.0.1=*cuda";
    on_conda(
        "Apache Arrow",
        package,
        "A record batch on the GPU, and a buffer shared with another process",
    )
    .works(|| assert_ok(&mut script_with_conda("arrow_ipc", &[package])));
}

#[test]
fn lightgbm_trains_as_on_the_cpu() {
    let packages = [
        "python=3.13",
        "pip",
        "liblightgbm ==4.6.0 cuda130*",
        "scipy",
    ];
    on_conda(
        "LightGBM",
        packages[2],
        "Training gives the CPU's predictions",
    )
    .works(|| {
        let mut command = script_with_conda("lightgbm_train", &packages);
        // conda-forge has no Python package to go with that build. PyPI's looks beside itself first.
        let (home, wrapper) = (prefix("lightgbm_train"), prefix("lightgbm-wrapper"));
        setup::wheels(&home.join("bin/python"), &wrapper, &["lightgbm==4.6.0"]).unwrap();
        let link = wrapper.join("lib_lightgbm.so");
        _ = std::fs::remove_file(&link);
        std::os::unix::fs::symlink(home.join("lib/lib_lightgbm.so"), link).unwrap();
        command
            .env("PYTHONPATH", wrapper)
            .env("LD_LIBRARY_PATH", home.join("lib"));
        assert_ok(command.env("REDSHIM_SIM_BOUNDS", "page"));
    });
}

#[test]
fn jax_agrees_with_its_cpu_back_end() {
    let package = "jax[cuda13]==0.11.2";
    on_pypi("JAX", package, "`jit` of products, a gradient, a loop, a sort, random numbers and a convolution, against the CPU").works(|| {
        setup::install(&prefix("python-3.13"), &["python=3.13", "pip"]).unwrap();
        let python = prefix("python-3.13/bin/python");
        let python = setup::python_environment_of(&python, &prefix("jax_jit"), &[package]).unwrap();
        assert_ok(with_maths(&mut script_under(python, "jax_jit")));
    });
}

/// The folder of the clients' NVRTC.
pub fn nvrtc() -> PathBuf {
    let library = crate::toolchains::find(PYTHON.ancestors().nth(2).unwrap(), "libnvrtc.so");
    library.parent().unwrap().into()
}

#[test]
fn tinygrad_agrees_with_numpy() {
    let packages = ["tinygrad==0.14.0", "numpy"];
    on_pypi(
        "tinygrad",
        packages[0],
        "A gradient, and `TinyJit` with its graph updates",
    )
    .works(|| {
        let (mut command, cache) = (script("tinygrad_train", &packages), new_folder());
        assert_ok(
            command
                .env("LD_LIBRARY_PATH", nvrtc())
                .env("CACHEDB", cache.path().join("db")),
        );
    });
}

#[test]
fn pycuda_compiles_with_nvcc() {
    let package = "pycuda=2025.1.2";
    on_conda("PyCUDA", package, "`SourceModule` and a reduction").works(|| {
        let (mut command, nvcc) = (
            script_with_conda("pycuda_kernels", &[package]),
            Nvcc::new("12.8").program(),
        );
        let path = format!(
            "{}:{}",
            nvcc.parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        assert_ok(command.env("PATH", path));
    });
}

/// A script that the short tests run too. It prints a line for each part.
fn client(script: &str, parts: usize, choose: impl FnOnce(&mut Command) -> &mut Command) {
    let (mut python, caches) = (on_simulator(&*PYTHON), new_folder());
    python
        .arg(in_repository("tests/clients").join(script))
        .current_dir(caches.path());
    python
        .env("CUPY_CACHE_DIR", caches.path())
        .env("TRITON_HOME", caches.path())
        .env_remove("CUDA_HOME");
    let outcome = choose(&mut python).succeeds();
    assert_eq!(
        outcome.out.matches(": right\n").count(),
        parts,
        "{}",
        outcome.out
    );
}

#[test]
fn numba_triton_and_the_bindings() {
    let find = |name| {
        *crate::toolchains::PYTHON_PACKAGES
            .iter()
            .find(|it| it.starts_with(name))
            .unwrap()
    };
    on_pypi(
        "numba-cuda",
        find("numba-cuda"),
        "Device functions, atomics, shared memory, `reduce`, grid-wide synchronisation",
    )
    .works(|| client("with_numba.py", 4, |it| it));
    on_pypi(
        "Triton",
        find("triton"),
        "A vector sum, and `tl.dot` in 16 and 32 bits",
    )
    .works(|| client("with_triton.py", 3, |it| it));
    on_pypi(
        "cuda-bindings",
        find("cuda-bindings"),
        "PTX and a cubin from NVRTC, and the driver's linker",
    )
    .works(|| client("with_bindings.py", 3, |it| it));
}

#[test]
fn kvikio_reads_and_writes() {
    on_pypi(
        "kvikio",
        crate::toolchains::KVIKIO[0],
        "Reads and writes through cuFile, also in a stream",
    )
    .works(|| {
        setup::wheels(&PYTHON, &prefix("kvikio"), &crate::toolchains::KVIKIO).unwrap();
        let settings = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&settings, "{}").unwrap();
        client("with_kvikio.py", 4, |python| {
            python
                .env("PYTHONPATH", prefix("kvikio"))
                .env("KVIKIO_COMPAT_MODE", "OFF")
                .env("CUFILE_ENV_PATH_JSON", settings.path())
        });
    });
}

#[test]
fn gpustat_lists_the_gpu_as_doctor_foresees() {
    let packages = ["gpustat==1.1.1", "nvidia-ml-py==13.620.70"];
    on_pypi("gpustat", packages[0], "It lists the GPU and its memory").works(|| {
        let python = setup::python_environment(&prefix("python-monitors"), &packages).unwrap();
        let gpustat = python.with_file_name("gpustat");
        assert_mentions(
            &on_simulator(&gpustat).succeeds().out,
            &["Simulated Radeon", "/  8192 MB"],
        );
        let report = command(LAUNCHER).arg("doctor").arg(gpustat).succeeds().out;
        assert!(
            report.contains("redshim's own NVML") && !report.contains("warning"),
            "{report}"
        );
    });
}
