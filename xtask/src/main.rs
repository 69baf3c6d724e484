//! The project's commands: `cargo xtask --help`.

#![expect(clippy::print_stdout, reason = "this is a command")]

mod bindings;
mod windows_tasks;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::Parser;
use xtask::stack::Stack;
use xtask::{Toolkit, cargo, llama, repository, run};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Install what is missing, build, and run the example programs through the driver
    Demo {
        /// The Windows build, under Wine
        #[arg(long)]
        windows: bool,
    },
    /// Install what is missing and run every test
    Test {
        /// The Windows build's tests instead, under Wine
        #[arg(long)]
        windows: bool,
        /// On another release of HIP, which needs apt-get to fetch
        #[arg(long, value_enum, conflicts_with = "windows")]
        hip: Option<Stack>,
        /// Passed on to `cargo test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Install other people's programs and run their long tests
    Programs {
        /// Passed on to the tests. `sample` chooses the few that CI runs
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Install a release of HIP with its maths libraries if need be, and print its prefix, for REDSHIM_ROCM
    Stack {
        #[arg(long, value_enum)]
        hip: Stack,
    },
    /// Write target/dist/redshim and an archive of it
    Dist {
        /// Write target/dist/redshim-windows and a zip of it instead
        #[arg(long)]
        windows: bool,
    },
    /// Time the driver beside what is under it, and on the simulator measure the compiler
    Bench {
        /// Beside NVIDIA's driver on its GPU, or beside AMD's HIP on the simulator. By default, the
        /// first if there is such a GPU
        #[arg(long, value_parser = ["nvidia", "sim"])]
        device: Option<String>,
        /// The input batch under Wine instead, beside Linux
        #[arg(long, conflicts_with = "device")]
        windows: bool,
    },
    /// Run a cargo command, such as clippy, for the Windows target
    Cross {
        command: String,
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Regenerate the committed bindings
    Bindings {
        /// Change nothing, and fail if one is out of date
        #[arg(long)]
        check: bool,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Demo { windows: true } => windows_tasks::demo(),
        Task::Demo { .. } => demo(),
        Task::Test {
            windows, arguments, ..
        } if windows => windows_tasks::test(&arguments),
        Task::Test { hip, arguments, .. } => test(hip, &arguments),
        Task::Programs { arguments } => programs(&arguments),
        Task::Stack { hip } => hip
            .prefix_with_maths()
            .map(|prefix| println!("{}", prefix.display())),
        Task::Dist { windows } if windows || cfg!(windows) => windows_tasks::dist().map(drop),
        Task::Dist { .. } => dist(),
        Task::Bench { windows: true, .. } => windows_tasks::bench(),
        Task::Bench { device, .. } => bench(device.as_deref()),
        Task::Cross { command, arguments } => windows_tasks::cross(&command, &arguments),
        Task::Bindings { check } => bindings::regenerate(check),
    }
}

/// Cargo's target folder, wherever the user's settings put it: this program is in it.
fn target_folder() -> Result<PathBuf> {
    let program = std::env::current_exe()?;
    Ok(program
        .ancestors()
        .nth(2)
        .context("xtask is not in a target folder")?
        .to_owned())
}

fn build_launcher() -> Result<PathBuf> {
    run(cargo("build").args(["--release", "--package", "redshim"]))?;
    Ok(target_folder()?.join("release/redshim"))
}

/// Each example, and its argument.
fn demo_programs(scratch: &Path) -> [(&'static str, PathBuf); 2] {
    [
        ("input_batching", scratch.into()),
        ("julia", repository().join("examples/julia.ptx")),
    ]
}

fn demo() -> Result<()> {
    setup::rocm()?;
    let (toolkit, launcher) = (Toolkit::find_or_install()?, build_launcher()?);
    let (examples, folder) = (repository().join("examples"), target_folder()?.join("demo"));
    fs::create_dir_all(&folder)?;
    for (name, argument) in demo_programs(&folder) {
        let program = folder.join(name);
        toolkit.build(&examples.join(name).with_extension("c"), &program, &[])?;
        println!(
            "\n$ redshim run -- {} {}",
            program.display(),
            argument.display()
        );
        run(Command::new(&launcher)
            .args(["run", "--"])
            .args([program, argument]))?;
    }
    Ok(())
}

fn test(hip: Option<Stack>, arguments: &[String]) -> Result<()> {
    setup::rocm()?;
    let prefix = hip.map(Stack::prefix).transpose()?;
    Toolkit::find_or_install()?;
    run(cargo("test")
        .envs(prefix.map(|prefix| ("REDSHIM_ROCM", prefix)))
        .args(["--workspace", "--no-fail-fast"])
        .args(arguments))
}

fn programs(arguments: &[String]) -> Result<()> {
    setup::rocm()?;
    run(cargo("test")
        .args(["--test", "applications", "--", "--test-threads=1"])
        .args(arguments))
}

fn bench(device: Option<&str>) -> Result<()> {
    let has_nvidia_gpu = Path::new("/dev/nvidiactl").exists();
    let device = device.unwrap_or(if has_nvidia_gpu { "nvidia" } else { "sim" });
    let (name, argument) = match device {
        "nvidia" => ("bench", target_folder()?.join("bench/performance.svg")),
        _ => ("over_hip", setup::rocm()?.hip_library()),
    };
    run(Command::new("python3")
        .args(comparison(device, name, &[])?)
        .arg(argument))?;
    run(Command::new("python3")
        .args(comparison(
            &format!("files-{device}"),
            "files",
            &["libcufile.so.0"],
        )?)
        .arg(target_folder()?.join("bench/file")))?;
    match device {
        "sim" => count_products()
            .and_then(|()| count_maths())
            .and_then(|()| measure_compiler())
            .and_then(|()| count_lookups())
            .and_then(|()| count_llama())
            .and_then(|()| time_pytorch()),
        _ => Ok(()),
    }
}

fn measure_compiler() -> Result<()> {
    let (launcher, scripts) = (build_launcher()?, repository().join("tests/ptx"));
    run(Command::new(&launcher)
        .args(["run", "--device", "sim", "--", "python3"])
        .arg(scripts.join("benchmark"))
        .arg("--launcher")
        .arg(&launcher))?;
    run(Command::new("python3")
        .arg(scripts.join("compile-time"))
        .arg("--launcher")
        .arg(&launcher))
}

fn count_products() -> Result<()> {
    let [script, _, launcher, program] = comparison("sim", "products", &["libcublas.so.13"])?;
    run(Command::new("python3")
        .args([script.with_file_name("products.py"), launcher, program])
        .arg(Stack::Hip6_4.prefix_with_maths()?))
}

fn count_maths() -> Result<()> {
    let [script, _, launcher, program] =
        comparison("sim", "maths", &["libcufft.so.12", "libcudnn.so.9"])?;
    run(Command::new("python3")
        .args([script.with_file_name("maths.py"), launcher, program])
        .arg(Stack::Hip6_4.prefix_with_maths()?))
}

fn count_lookups() -> Result<()> {
    let lookups = target_folder()?.join("bench/lookups");
    Toolkit::find_or_install()?.build(
        &repository().join("tests/programs/lookups.c"),
        &lookups,
        &[],
    )?;
    run(Command::new("python3")
        .arg(repository().join("tests/bench/textures.py"))
        .args([build_launcher()?, lookups, xtask::ffmpeg()?]))
}

fn time_pytorch() -> Result<()> {
    run(Command::new("python3")
        .arg(repository().join("tests/bench/pytorch.py"))
        .args([build_launcher()?, xtask::pytorch()?.join("bin/python")])
        .arg(Stack::Hip6_4.prefix_with_maths()?))
}

fn count_llama() -> Result<()> {
    let (launcher, scripts) = (build_launcher()?, repository().join("tests/bench"));
    let given = [
        &launcher,
        &llama::model("q4_k_m", &launcher)?,
        &llama::programs()?,
    ];
    run(Command::new("python3")
        .arg(scripts.join("llama.py"))
        .args(given)
        .arg(Stack::native_llama()?))?;
    run(Command::new("python3")
        .arg(scripts.join("tokens.py"))
        .args(given))
}

/// Builds a benchmark on those of NVIDIA's libraries, and gives the first arguments of the script that repeats it.
fn comparison(kind: &str, name: &str, libraries: &[&str]) -> Result<[PathBuf; 4]> {
    let (sources, folder) = (
        repository().join("tests/bench"),
        target_folder()?.join("bench"),
    );
    fs::create_dir_all(&folder)?;
    let program = folder.join(name);
    let source = sources.join(name).with_extension("c");
    let options = match libraries {
        [] => Vec::new(),
        _ => xtask::library_options(libraries)?,
    };
    let options: Vec<_> = options.iter().map(String::as_str).collect();
    Toolkit::find_or_install()?.build(&source, &program, &options)?;
    let script = sources.join("compare.py");
    Ok([script, kind.into(), build_launcher()?, program])
}

fn dist() -> Result<()> {
    let (launcher, dist) = (build_launcher()?, target_folder()?.join("dist"));
    let folder = dist.join("redshim");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(folder.join("bin"))?;
    fs::copy(&launcher, folder.join("bin/redshim"))?;
    run(Command::new(&launcher)
        .arg("unpack")
        .arg(folder.join("lib")))?;
    copy_documents(&folder)?;
    let archive = concat!(
        "redshim-",
        env!("CARGO_PKG_VERSION"),
        "-x86_64-linux.tar.gz"
    );
    run(Command::new("tar")
        .current_dir(&dist)
        .args(["-czf", archive, "redshim"]))?;
    println!("{}\n{}", folder.display(), dist.join(archive).display());
    Ok(())
}

fn copy_documents(folder: &Path) -> Result<()> {
    for name in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(repository().join(name), folder.join(name))?;
    }
    copy_folder(&repository().join("docs"), &folder.join("docs"))
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        match from.is_dir() {
            true => copy_folder(&from, &to)?,
            false => _ = fs::copy(from, to)?,
        }
    }
    Ok(())
}
