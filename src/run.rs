//! `redshim run`.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Error, Result, ensure};
use clap::ValueHint;
use hip_sys::Rocm;
use stand_ins::StandIn;

use crate::{libraries, os, profiles, smi};

/// A trace of no calls. The driver adds to it.
const EMPTY_TRACE: &str = "{\"traceEvents\":[\n]}\n";

#[derive(clap::Args)]
pub struct Options {
    /// What to run it on
    #[arg(long, value_enum, default_value_t)]
    device: Device,
    /// Write every call of the driver and the libraries to FILE, which Perfetto opens
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    trace: Option<PathBuf>,
    /// Use redshim even if the program finds another driver by its RPATH or a full path
    #[arg(long)]
    audit: bool,
    /// The program and its arguments
    #[arg(
        required = true,
        trailing_var_arg = true,
        value_name = "PROGRAM",
        value_hint = ValueHint::CommandWithArguments
    )]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Device {
    /// An AMD GPU, or the simulator if there is none
    #[default]
    Auto,
    /// An AMD GPU
    Amd,
    /// The simulated Radeon, which runs on the CPU
    Sim,
    /// An NVIDIA GPU: tells a fault in redshim's driver from one in its compiler
    Nvidia,
}

impl Device {
    /// What `auto` means on this machine.
    pub fn chosen(self) -> Self {
        match self {
            Self::Auto if os::has_amd_gpu() => Self::Amd,
            Self::Auto => Self::Sim,
            other => other,
        }
    }

    /// The same, with a word to the user if that is the simulator.
    pub fn announced(self) -> Self {
        let chosen = self.chosen();
        if self == Self::Auto && chosen == Self::Sim {
            eprintln!("redshim: no AMD GPU found; running on the simulated Radeon");
        }
        chosen
    }
}

/// What goes into a program's process.
#[cfg_attr(
    windows,
    expect(dead_code, reason = "most of it is for Linux's loader")
)]
pub struct Injection<'a> {
    /// See [`libraries::folder`].
    pub libraries: &'a Path,
    pub rocm: Option<&'a Rocm>,
    pub simulator: bool,
    pub audit: bool,
    pub stand_ins: &'a [&'static StandIn],
    /// Whether NVRTC and nvJitLink are made to keep the PTX in their cubins.
    pub line_info: bool,
}

/// Why the program did not start, and the status that `env` and shells give for that.
pub struct Failure {
    pub cause: Error,
    pub status: u8,
}

/// Becomes the program, so it returns only on failure.
pub fn run(options: &Options) -> Failure {
    let words = &options.command;
    let prepared = command_for(words, options.device, options.audit).and_then(|mut command| {
        (options.trace.iter()).try_for_each(|file| start_trace(&mut command, file))?;
        Ok(command)
    });
    let command = match prepared {
        Ok(command) => command,
        Err(cause) => return Failure { cause, status: 125 },
    };
    let cause = os::become_program(command);
    Failure {
        status: if cause.kind() == ErrorKind::NotFound {
            127
        } else {
            126
        },
        cause: Error::new(cause).context(format!("cannot run {}", words[0].display())),
    }
}

/// A user's program with its arguments, ready to run on redshim.
pub fn command_for(words: &[OsString], device: Device, audit: bool) -> Result<Command> {
    let mut command = Command::new(os::program_path(&words[0]));
    command.args(&words[1..]);
    prepare(&mut command, device.announced(), audit)?;
    smi::offer_on_path(&mut command, &chosen_stand_ins(device)?)?;
    Ok(command)
}

/// Makes the command run on redshim.
pub fn prepare(command: &mut Command, device: Device, audit: bool) -> Result<()> {
    let libraries = libraries::folder()?;
    // Without HIP the program still runs, and cuInit says what is missing if it is called.
    let all = match device {
        Device::Nvidia => {
            ensure!(
                !audit,
                "--audit would also keep NVIDIA's driver from --device nvidia"
            );
            vec![
                Rocm::in_prefix(&libraries.join("nvidia"))
                    .context("--device nvidia needs Linux")?,
            ]
        }
        _ => Rocm::all().unwrap_or_default(),
    };
    let rocm = all.first();
    if let Some(first) = rocm {
        // The driver must first try the HIP whose C++ runtime is preloaded.
        let mut prefixes: Vec<_> = all.iter().map(Rocm::prefix).collect();
        prefixes.dedup();
        let list = env::join_paths(&prefixes)
            .ok()
            .filter(|_| prefixes.len() > 1);
        command.env(
            "REDSHIM_ROCM",
            list.unwrap_or_else(|| first.prefix().into()),
        );
    }
    let mut line_info = false;
    for (name, value) in profiles::variables(&libraries) {
        line_info |= name == "REDSHIM_LINE_INFO" && !value.is_empty() && value != "0";
        command.env(name, value);
    }
    let injection = Injection {
        libraries: &libraries,
        rocm,
        simulator: device.chosen() == Device::Sim,
        audit,
        stand_ins: &chosen_stand_ins(device)?,
        line_info,
    };
    os::inject(command, &injection)
}

/// None serves an NVIDIA GPU: they compile for Radeons, and read a Radeon's sensors.
pub fn chosen_stand_ins(device: Device) -> Result<Vec<&'static StandIn>> {
    let setting = env::var_os(stand_ins::SETTING).unwrap_or_default();
    let mut chosen = stand_ins::chosen(&setting.to_string_lossy()).map_err(Error::msg)?;
    chosen.retain(|it| device != Device::Nvidia && !it.files(cfg!(windows)).is_empty());
    Ok(chosen)
}

fn start_trace(command: &mut Command, file: &Path) -> Result<()> {
    let mut start = || {
        let is_special = fs::metadata(file).is_ok_and(|found| !found.is_file());
        ensure!(!is_special, "it is not a plain file");
        fs::write(file, EMPTY_TRACE)?;
        // The program may change its directory before it starts another.
        command.env("REDSHIM_TRACE", std::path::absolute(file)?);
        Ok(())
    };
    start().with_context(|| format!("cannot write the trace to {}", file.display()))
}
