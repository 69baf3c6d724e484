//! `redshim run`.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::Command;

use anyhow::{Error, Result, bail};
use hip_sys::Rocm;

use crate::{libraries, os};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Device {
    /// An AMD GPU, or the simulator if there is none
    #[default]
    Auto,
    /// An AMD GPU
    Amd,
    /// The simulated Radeon, which runs on the CPU
    Sim,
    /// Not available yet
    #[value(hide = true)]
    Nvidia,
}

/// Why the program did not start, and the status that `env` and shells give for that.
pub struct Failure {
    pub cause: Error,
    pub status: u8,
}

/// Becomes the program, so it returns only on failure.
pub fn run(device: Device, words: &[OsString]) -> Failure {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    if let Err(cause) = prepare(&mut command, device) {
        return Failure { cause, status: 125 };
    }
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

fn prepare(command: &mut Command, device: Device) -> Result<()> {
    let simulate = match device {
        Device::Amd => false,
        Device::Sim => true,
        Device::Auto if os::has_amd_gpu() => false,
        Device::Auto => {
            eprintln!("redshim: no AMD GPU found; running on the simulated Radeon");
            true
        }
        Device::Nvidia => bail!("--device nvidia is not implemented yet"),
    };
    // Without HIP the program still runs, and cuInit says what is missing if it is called.
    let rocm = Rocm::find().ok();
    if let Some(rocm) = &rocm {
        // The driver must load the HIP whose C++ runtime is preloaded.
        command.env("REDSHIM_ROCM", rocm.prefix());
    }
    os::inject(command, &libraries::folder()?, simulate, rocm.as_ref())
}
