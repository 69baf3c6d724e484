//! The `redshim` command.

mod compile;
mod libraries;
mod os;
mod run;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Runs unmodified CUDA programs on AMD GPUs.
#[derive(Parser)]
#[command(version)]
struct Options {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a program on redshim's driver
    ///
    /// The program's exit status and signals become redshim's. If it cannot be started, the status
    /// is 127 (not found), 126 (not executable) or 125 (any other cause).
    Run {
        /// What to run it on
        #[arg(long, value_enum, default_value_t)]
        device: run::Device,
        /// The program and its arguments
        #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
        command: Vec<OsString>,
    },
    /// Compile a PTX module to one AMD code object; needs no GPU
    Compile {
        /// The PTX file
        file: PathBuf,
        /// The GPU, such as gfx1100
        #[arg(long)]
        arch: String,
        /// Where to write the code object
        #[arg(short, long)]
        output: PathBuf,
    },
    /// Install a HIP runtime into the user's cache folder, unless there is one
    Setup,
    /// Write the driver and the simulator to a folder, for use without the launcher
    Unpack {
        /// It gets libcuda.so.1, and sim/libhsa-runtime64.so.1
        folder: PathBuf,
    },
    #[command(name = compile::CHILD_COMMAND, hide = true)]
    CompileChild,
}

fn main() -> ExitCode {
    let result = match Options::parse().command {
        Command::Run { device, command } => {
            let failure = run::run(device, &command);
            eprintln!("redshim: {:#}", failure.cause);
            return ExitCode::from(failure.status);
        }
        Command::Compile { file, arch, output } => compile::compile(&file, &arch, &output),
        Command::Setup => {
            setup::rocm().map(|rocm| eprintln!("redshim: HIP is {}", rocm.hip_library().display()))
        }
        Command::Unpack { folder } => libraries::unpack(&folder),
        Command::CompileChild => return ExitCode::from(kernels::child::serve() as u8),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("redshim: {cause:#}");
            ExitCode::FAILURE
        }
    }
}
