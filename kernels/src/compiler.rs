//! Lowers a source and has it compiled.

use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use ptx::Gpu;

use crate::cache::Key;
use crate::child::{OPTIONS, Request};
use crate::{Cache, ChildCommand, Error, ErrorKind, Source, Unlinked};

/// The default time limit is this, plus a second for every [`IR_BYTES_PER_SECOND`].
const BASE_TIME_LIMIT: Duration = Duration::from_secs(120);
const IR_BYTES_PER_SECOND: usize = 20_000;

const MATRIX_SETTING: &str = "REDSHIM_MATRIX";

/// Any number of threads may compile at once; each gets a child process.
#[derive(Debug)]
pub struct Compiler {
    comgr_library: PathBuf,
    child: ChildCommand,
    cache: Option<Cache>,
    time_limit: Option<Duration>,
}

impl Compiler {
    /// It keeps what it compiles in [`Cache::of_user`].
    pub fn new(comgr_library: PathBuf, child: ChildCommand) -> Self {
        Self {
            comgr_library,
            child,
            cache: Cache::of_user(),
            time_limit: None,
        }
    }

    pub fn with_cache(mut self, cache: Option<Cache>) -> Self {
        self.cache = cache;
        self
    }

    /// Sets how long a child may take before it counts as hung.
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// One code object that holds every kernel and variable. It fails if any kernel is
    /// unsupported. `arch` is HIP's `gcnArchName`.
    pub fn compile(&self, source: &Source, arch: &str) -> Result<Vec<u8>, Error> {
        let gpu = gpu_named(arch)?;
        self.build(&source.module.lower_standalone(&gpu)?, &gpu)
    }

    /// The kernels of one unit (see [`Source::unit_of`]), without the variables.
    pub fn compile_unit(
        &self,
        source: &Source,
        unit: usize,
        arch: &str,
    ) -> Result<Unlinked, Error> {
        let gpu = gpu_named(arch)?;
        let lowered = source.module.lower(&source.units[unit], &gpu)?;
        Unlinked::new(self.build(&lowered.ir, &gpu)?, lowered.links)
    }

    fn build(&self, ir: &str, gpu: &Gpu) -> Result<Vec<u8>, Error> {
        let allowance = Duration::from_secs((ir.len() / IR_BYTES_PER_SECOND) as u64);
        let request = Request {
            library: &self.comgr_library,
            gpu: gpu.name(),
            ir,
            time_limit: self.time_limit.unwrap_or(BASE_TIME_LIMIT + allowance),
        };
        let Some((cache, key)) = self.cache.as_ref().zip(key_of(&request)) else {
            return self.child.run(&request);
        };
        if let Some(code) = cache.load(&key) {
            return Ok(code);
        }
        let code = self.child.run(&request)?;
        if let Err(cause) = cache.store(&key, &code) {
            log::info!("cannot cache code in {}: {cause}", cache.folder().display());
        }
        Ok(code)
    }
}

fn gpu_named(arch: &str) -> Result<Gpu, Error> {
    let gpu = Gpu::from_name(arch)?;
    match std::env::var_os(MATRIX_SETTING).unwrap_or_default() {
        choice if choice == "portable" => Ok(gpu.with_portable_matrices()),
        choice if choice == "auto" || choice.is_empty() => Ok(gpu),
        choice => {
            let message = format!("{MATRIX_SETTING} is {choice:?}, but must be auto or portable");
            Err(Error::new(ErrorKind::Unsupported, message))
        }
    }
}

/// The IR stands for the PTX and for our own version, without what changes nothing, such as
/// comments. comgr is too large to hash, and is known by its file's name, size and date.
fn key_of(request: &Request) -> Option<Key> {
    let library = request.library.canonicalize().ok()?;
    let metadata = library.metadata().ok()?;
    let date = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(Key::of(&[
        library.file_name()?.as_encoded_bytes(),
        &metadata.len().to_le_bytes(),
        &date.as_nanos().to_le_bytes(),
        OPTIONS.join(" ").as_bytes(),
        request.gpu.as_bytes(),
        request.ir.as_bytes(),
    ]))
}
