//! The environment variables that the simulator reads.

use std::fs::File;
use std::ops::RangeInclusive;
use std::{env, thread};

pub const MOST_GPUS: u64 = 8;

pub struct Settings {
    pub gpus: usize,
    pub gpu_memory_bytes: u64,
    /// The most host threads that one dispatch uses.
    pub threads: usize,
    /// Gets a line for each dispatch.
    pub statistics: Option<File>,
}

impl Settings {
    pub fn read() -> Result<Self, String> {
        let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
        let statistics = env::var_os("REDSHIM_SIM_STATS")
            .filter(|path| !path.is_empty())
            .map(|path| {
                let file = File::options().create(true).append(true).open(&path);
                file.map_err(|error| format!("REDSHIM_SIM_STATS: cannot open {path:?}: {error}"))
            });
        Ok(Self {
            gpus: number("REDSHIM_SIM_GPUS", 1..=MOST_GPUS, 1)? as usize,
            gpu_memory_bytes: number("REDSHIM_SIM_MEMORY_MIB", 64..=1 << 20, 8 << 10)? << 20,
            threads: number("REDSHIM_SIM_THREADS", 1..=1024, cores)? as usize,
            statistics: statistics.transpose()?,
        })
    }
}

fn number(name: &str, range: RangeInclusive<u64>, default: u64) -> Result<u64, String> {
    let Some(text) = env::var_os(name).filter(|text| !text.is_empty()) else {
        return Ok(default);
    };
    let value = text.to_str().and_then(|text| text.trim().parse().ok());
    value.filter(|value| range.contains(value)).ok_or_else(|| {
        format!(
            "{name} is {text:?}, but must be a number from {} to {}",
            range.start(),
            range.end()
        )
    })
}
