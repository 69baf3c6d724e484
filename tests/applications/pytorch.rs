//! conda-forge's PyTorch, compared with its own CPU kernels.

use std::fs;
use std::process::Command;

use crate::prefix;
use crate::python::assert_jobs_are_right;
use crate::support::*;
use crate::toolchains::Nvcc;

fn script(name: &str) -> Command {
    let (home, extras) = (xtask::pytorch().unwrap(), prefix("pytorch-extras"));
    setup::wheels("python3".as_ref(), &extras, &["expecttest==0.3.0"]).unwrap();
    let mut command = on_simulator(home.join("bin/python"));
    // `torch.compile` needs the environment to be active.
    let path = format!("{}/bin:{}", home.display(), std::env::var("PATH").unwrap());
    with_maths(&mut command)
        .env("CONDA_PREFIX", home)
        .env("PATH", path);
    command.arg(in_repository(&format!(
        "tests/applications/scripts/{name}.py"
    )));
    command
        .env("PYTHONPATH", extras)
        .env("PYTHONDONTWRITEBYTECODE", "1");
    command
}

/// Gives how many agree. Any other must be listed with its cause.
#[track_caller]
fn count_agreeing(arguments: &str) -> usize {
    let apart =
        fs::read_to_string(in_repository("tests/applications/operators-apart.txt")).unwrap();
    let apart = apart.lines().filter(|line| !line.starts_with('#'));
    let apart: Vec<_> = apart.flat_map(str::split_whitespace).collect();
    let outcome = script("torch_operators")
        .args(arguments.split(' '))
        .succeeds();
    let is_unexplained = |line: &&str| {
        let (task, result) = line.split_once(": ").unwrap();
        let (mode, name) = task.split_once(' ').unwrap();
        !["agrees", "absent"].contains(&result)
            && !apart.contains(&name)
            && !apart.contains(&&*format!("{name}:{mode}"))
    };
    let unexplained: Vec<_> = outcome.out.lines().filter(is_unexplained).collect();
    assert!(unexplained.is_empty(), "{unexplained:#?}");
    assert!(!outcome.log.contains("redshim: "), "{}", outcome.log);
    outcome.out.matches(": agrees\n").count()
}

#[test]
fn ordinary_jobs_follow_the_cpu() {
    assert_jobs_are_right(script("torch_jobs").env("REDSHIM_SIM_GPUS", "2"));
}

#[test]
fn operators_agree_with_the_cpu() {
    for (mode, least) in [
        ("float32", 625),
        ("float16", 492),
        ("bfloat16", 494),
        ("gradient", 518),
    ] {
        let count = count_agreeing(&format!("--modes {mode}"));
        assert!(count >= least, "{mode}: {count}");
    }
}

#[test]
fn operators_of_the_maths_libraries_agree_in_the_other_types() {
    let count = count_agreeing(
        "--modes float64,complex64,complex128 linalg.* sparse.* fft.* *solve lu* ormqr geqrf",
    );
    assert!(count >= 191, "{count}");
}

#[test]
fn sample_of_jobs_and_operators() {
    crate::python::on_conda(
        "[PyTorch](pytorch.md)",
        xtask::PYTORCH,
        "Training and a sample of its operators, against the CPU",
    )
    .works(|| {
        assert_jobs_are_right(with_hip_alone(
            script("torch_jobs").args(["convnet", "lstm"]),
        ));
        assert!(count_agreeing("--modes float32 --every 40") >= 14);
    });
}

#[test]
fn cubins_that_were_cached_without_ptx_are_passed_over() {
    let cache = new_folder();
    let job = || {
        let mut job = script("torch_jobs");
        job.arg("kernels_compiled_at_run_time")
            .env("PYTORCH_KERNEL_CACHE_PATH", cache.path());
        job
    };
    assert_jobs_are_right(&mut job());
    let inner = fs::read_dir(cache.path().join("pytorch-with-ptx")).unwrap();
    let files: Vec<_> = inner.map(|file| file.unwrap().path()).collect();
    let without_ptx = Nvcc::new("13.0").build_one("callee.cu", "-cubin -arch=sm_86", cache.path());
    for file in &files {
        fs::copy(&without_ptx, file).unwrap();
    }
    assert_mentions(&job().outcome().log, &["CUDA_ERROR_NO_BINARY_FOR_GPU"]);
    // This is where a run without redshim would have left them.
    for file in &files {
        fs::rename(file, cache.path().join(file.file_name().unwrap())).unwrap();
    }
    assert_jobs_are_right(&mut job());
}
