//! The `redshim` command.

mod cache;
mod compile;
mod contents;
mod doctor;
mod libraries;
mod os;
mod precompile;
mod probe;
mod profiles;
mod run;
mod smi;
mod verify;

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand, ValueHint};

/// Runs unmodified CUDA programs on AMD GPUs.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
struct Options {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  redshim doctor              Is this machine ready?
  redshim doctor ./program    Can this program run?
  redshim run -- ./program    Run it
  redshim doctor -- ./program Run it, and say what failed first

The exit status is 0 for success, 1 for a failure and 2 for a wrong command line.";

#[derive(Subcommand)]
enum Command {
    /// Run a program on redshim's driver
    ///
    /// The program's exit status and signals become redshim's. If it cannot be started, the status
    /// is 127 (not found), 126 (not executable) or 125 (any other cause).
    Run(run::Options),
    /// Check this machine, or a program, and say how to fix each fault
    ///
    /// The status is 1 if there is a fault. Warnings do not count.
    Doctor(doctor::Options),
    /// Compare this machine's GPU with NVIDIA's recorded answers, and write a report
    ///
    /// It takes a few minutes. The status is 1 if an answer is wrong.
    Verify(verify::Options),
    /// Show the GPUs, their memory and their processes
    ///
    /// It takes nvidia-smi's common options and gives its exit statuses; see `redshim smi --help`.
    #[command(disable_help_flag = true)]
    Smi {
        #[arg(allow_hyphen_values = true)]
        options: Vec<String>,
    },
    /// Install a HIP runtime into the user's cache folder, unless there is one
    Setup,
    /// Compile a program's kernels into the cache, so that its first run is quick
    Precompile(precompile::Options),
    /// Show or clear the cache of compiled kernels
    Cache {
        #[command(subcommand)]
        action: Option<cache::Action>,
    },
    /// Compile a PTX module to one AMD code object; needs no GPU
    Compile {
        /// The PTX file, or a fat binary or cubin that holds PTX
        file: PathBuf,
        /// The GPU, such as gfx1100
        #[arg(long)]
        arch: String,
        /// Where to write the code object
        #[arg(short, long)]
        output: PathBuf,
    },
    /// Write the driver, the libraries and the simulator to a folder, for use without the launcher
    Unpack {
        /// It gets libcuda.so.1, libcublas.so.12 and its kin, and sim/libhsa-runtime64.so.1
        #[arg(value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
    /// Print a script that completes redshim's command line in a shell
    Completions {
        #[arg(value_enum)]
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    if let Some(status) = smi::serve_other_name() {
        return status;
    }
    // This program's own children. They are kept from clap, whose completions list hidden commands.
    let first = std::env::args_os().nth(1).unwrap_or_default();
    let outcome = match first.to_str() {
        Some(compile::CHILD_COMMAND) => return ExitCode::from(kernels::child::serve() as u8),
        Some(probe::SURVEY) => probe::serve(false),
        Some(probe::SELF_TEST) => probe::serve(true),
        Some(verify::CHILD_COMMAND) => verify::serve(),
        _ => match Options::parse().command {
            Command::Run(options) => {
                let failure = run::run(&options);
                eprintln!("redshim: {:#}", failure.cause);
                return ExitCode::from(failure.status);
            }
            Command::Doctor(options) => doctor::doctor(&options),
            Command::Verify(options) => match verify::verify(&options) {
                Ok(false) => return ExitCode::FAILURE,
                outcome => outcome.map(drop),
            },
            Command::Smi { options } => return smi::smi(&options),
            Command::Setup => setup::rocm()
                .map(|rocm| eprintln!("redshim: HIP is {}", rocm.hip_library().display())),
            Command::Precompile(options) => precompile::precompile(&options),
            Command::Cache { action } => cache::cache(action.unwrap_or_default()),
            Command::Compile { file, arch, output } => compile::compile(&file, &arch, &output),
            Command::Unpack { folder } => libraries::unpack(&folder),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Options::command(), "redshim", &mut script);
                print(&String::from_utf8_lossy(&script))
            }
        },
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("redshim: {cause:#}");
            ExitCode::FAILURE
        }
    }
}

/// Writes to standard output. A reader that has had enough, as `head` may, is no failure.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(cause.into()),
        _ => Ok(()),
    }
}

/// "1 kernel", "2 kernels".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
