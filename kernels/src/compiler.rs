//! Lowers a source and has it compiled.

use std::path::PathBuf;
use std::time::Duration;

use ptx::Gpu;

use crate::child::Request;
use crate::{ChildCommand, Error, Source, Unlinked};

/// The default time limit is this, plus a second for every [`IR_BYTES_PER_SECOND`].
const BASE_TIME_LIMIT: Duration = Duration::from_secs(120);
const IR_BYTES_PER_SECOND: usize = 20_000;

/// Any number of threads may compile at once; each gets a child process.
#[derive(Debug)]
pub struct Compiler {
    comgr_library: PathBuf,
    child: ChildCommand,
    time_limit: Option<Duration>,
}

impl Compiler {
    pub fn new(comgr_library: PathBuf, child: ChildCommand) -> Self {
        Self {
            comgr_library,
            child,
            time_limit: None,
        }
    }

    /// Sets how long a child may take before it counts as hung.
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// One code object that holds every kernel and variable. It fails if any kernel is
    /// unsupported. `arch` is HIP's `gcnArchName`.
    pub fn compile(&self, source: &Source, arch: &str) -> Result<Vec<u8>, Error> {
        let gpu = Gpu::from_name(arch)?;
        self.build(&source.module.lower_standalone(&gpu)?, &gpu)
    }

    /// The kernels of one unit (see [`Source::unit_of`]), without the variables.
    pub fn compile_unit(
        &self,
        source: &Source,
        unit: usize,
        arch: &str,
    ) -> Result<Unlinked, Error> {
        let gpu = Gpu::from_name(arch)?;
        let lowered = source.module.lower(&source.units[unit], &gpu)?;
        Unlinked::new(self.build(&lowered.ir, &gpu)?, lowered.links)
    }

    fn build(&self, ir: &str, gpu: &Gpu) -> Result<Vec<u8>, Error> {
        let allowance = Duration::from_secs((ir.len() / IR_BYTES_PER_SECOND) as u64);
        self.child.run(&Request {
            library: &self.comgr_library,
            gpu: gpu.name(),
            ir,
            time_limit: self.time_limit.unwrap_or(BASE_TIME_LIMIT + allowance),
        })
    }
}
