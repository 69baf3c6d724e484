//! The linker. It gathers PTX files, and its output is a cubin that holds their text.

use std::ffi::c_void;

use cuda_types::{CUjit_option, CUjitInputType};
use kernels::{Image, Source};
use parking_lot::Mutex;

use super::jit::JitOptions;
use super::module::file_contents;
use crate::abi::{In, Out, Text};
use crate::core::context::Context;
use crate::core::handle::{Handle, Object};
use crate::error::{Error, Result};

pub struct Linker(Mutex<State>);

struct State {
    reports: Reports,
    inputs: Image<'static>,
    /// Each stays where it is until the linker is destroyed.
    outputs: Vec<Vec<u8>>,
}

/// The options of `cuLinkCreate`, through which every later call reports.
struct Reports {
    options: Vec<CUjit_option>,
    /// The caller keeps it alive if any option asks for a report.
    values: Out<usize>,
    /// A report replaces a log's size by its length, so the sizes are put back before the next.
    log_sizes: Vec<(usize, usize)>,
}

// SAFETY: `values` is the caller's memory, which any of its threads may have us write.
unsafe impl Send for Reports {}

impl Object for Linker {
    const NAME: &'static str = "linker";
}

impl Reports {
    fn new(count: u32, options: In<CUjit_option>, values: Out<usize>) -> Result<Self> {
        JitOptions::new(count, options, values)?;
        let options = options.slice(count as usize, "options")?.to_vec();
        let given = values.as_input().slice(options.len(), "option values")?;
        let sizes = [
            CUjit_option::CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
            CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
        ];
        let log_sizes = given.iter().copied().enumerate();
        let log_sizes = log_sizes.filter(|(index, _)| sizes.contains(&options[*index]));
        Ok(Self {
            log_sizes: log_sizes.collect(),
            options,
            values,
        })
    }

    fn on<T>(&self, step: impl FnOnce() -> Result<T>) -> Result<T> {
        for &(index, size) in &self.log_sizes {
            self.values.element(index).set(size)?;
        }
        // SAFETY: our own copy, which outlives the call.
        let options = unsafe { In::from_raw(self.options.as_ptr()) };
        JitOptions::new(self.options.len() as u32, options, self.values)?.report(step)
    }
}

pub fn create(
    count: u32,
    options: In<CUjit_option>,
    values: Out<usize>,
    linker: Out<Handle<Linker>>,
) -> Result {
    Context::current()?;
    let linker = linker.required()?;
    let state = State {
        reports: Reports::new(count, options, values)?,
        inputs: Image::default(),
        outputs: Vec::new(),
    };
    linker.set(Handle::new(None, Linker(state.into()).into())?)
}

#[expect(clippy::too_many_arguments, reason = "they are CUDA's")]
pub fn add_data(
    linker: Handle<Linker>,
    kind: CUjitInputType,
    data: In<u8>,
    bytes: usize,
    name: Text,
    count: u32,
    options: In<CUjit_option>,
    values: Out<usize>,
) -> Result {
    let (linker, options) = (linker.get()?, JitOptions::new(count, options, values)?);
    ensure!(bytes > 0, INVALID_VALUE, "the input is empty");
    let data = data.slice(bytes, "bytes of input")?;
    let name = name.read("").map(|name| name.to_string_lossy());
    options.report(|| linker.add(kind, data, &name.unwrap_or_default()))
}

pub fn add_file(
    linker: Handle<Linker>,
    kind: CUjitInputType,
    path: Text,
    count: u32,
    options: In<CUjit_option>,
    values: Out<usize>,
) -> Result {
    let (linker, options) = (linker.get()?, JitOptions::new(count, options, values)?);
    let path = path.read_path()?;
    options.report(|| linker.add(kind, &file_contents(&path)?, &path.to_string_lossy()))
}

impl Linker {
    fn add(&self, kind: CUjitInputType, data: &[u8], name: &str) -> Result {
        let state = &mut *self.0.lock();
        state.reports.on(|| {
            let input = read_input(kind, data, name)?;
            Ok(state.inputs.append(input.into_owned())?)
        })
    }
}

fn read_input<'a>(kind: CUjitInputType, data: &'a [u8], name: &str) -> Result<Image<'a>> {
    let image = match kind {
        // The text may fill only the start of its buffer.
        CUjitInputType::CU_JIT_INPUT_PTX => {
            Image::read(data.split(|&byte| byte == 0).next().unwrap_or_default())
        }
        CUjitInputType::CU_JIT_INPUT_CUBIN | CUjitInputType::CU_JIT_INPUT_FATBINARY => {
            Image::read(data)
        }
        CUjitInputType::CU_JIT_INPUT_OBJECT | CUjitInputType::CU_JIT_INPUT_LIBRARY => {
            Image::read_objects(&kernels::fatbins_in(data))
        }
        CUjitInputType::CU_JIT_INPUT_NVVM => bail!(NOT_SUPPORTED, "NVVM IR cannot be linked"),
        _ => bail!(INVALID_VALUE, "there is no kind of input {}", kind.0),
    };
    let checked = image.and_then(|image| Source::check(&image).map(|()| image));
    Ok(checked.map_err(|error| error.about(name))?)
}

pub fn complete(linker: Handle<Linker>, cubin: Out<*const c_void>, bytes: Out<usize>) -> Result {
    let (linker, cubin) = (linker.get()?, cubin.required()?);
    let state = &mut *linker.0.lock();
    state
        .reports
        .on(|| Source::parse(&state.inputs).map_err(Error::from))?;
    let output = state.outputs.push_mut(state.inputs.to_cubin());
    bytes.set_if_wanted(output.len());
    cubin.set(output.as_ptr().cast())
}

pub fn destroy(linker: Handle<Linker>) -> Result {
    linker.remove().map(drop)
}
