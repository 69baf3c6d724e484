//! The environment variables that the simulator reads.

use crate::os::GRANULE;
use gpu_facts::simulated::{Machine, setting};
use sim_rdna::Target;
use std::fs::File;
use std::{env, thread};

pub struct Settings {
    pub machine: Machine,
    /// The most host threads that one dispatch uses.
    pub threads: usize,
    /// The unit in which a kernel's access to an allocation is checked.
    pub bounds: u64,
    /// Whether a write outside a work-group's LDS is dropped.
    pub is_loose: bool,
    /// These get a line for each dispatch.
    pub statistics: Option<File>,
    pub usage: Option<File>,
}

impl Settings {
    /// `None` for a GPU that is only there to be found.
    pub fn target(&self, gpu: usize) -> Option<Target> {
        Target::find(self.machine.models[gpu].architecture)
    }

    pub fn read() -> Result<Self, String> {
        let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
        Ok(Self {
            machine: Machine::read()?,
            threads: setting("REDSHIM_SIM_THREADS", 1..=1024, cores)? as usize,
            bounds: bounds()?,
            is_loose: env::var_os("REDSHIM_SIM_BOUNDS").is_some_and(|it| it == "loose"),
            statistics: log_file("REDSHIM_SIM_STATS")?,
            usage: log_file("REDSHIM_SIM_USAGE")?,
        })
    }
}

fn bounds() -> Result<u64, String> {
    let text = env::var_os("REDSHIM_SIM_BOUNDS").unwrap_or_default();
    match text.to_str() {
        Some("" | "page" | "loose") => Ok(GRANULE),
        // Atomic operations on bytes and halves are done on the word around them.
        Some("byte") => Ok(4),
        _ => Err(format!(
            "REDSHIM_SIM_BOUNDS is {text:?}, but must be page, byte or loose"
        )),
    }
}

fn log_file(variable: &str) -> Result<Option<File>, String> {
    let open = |path| {
        let file = File::options().create(true).append(true).open(&path);
        file.map_err(|error| format!("{variable}: cannot open {path:?}: {error}"))
    };
    let path = env::var_os(variable).filter(|path| !path.is_empty());
    path.map(open).transpose()
}
