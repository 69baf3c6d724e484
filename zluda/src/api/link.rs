//! The linker. It gathers PTX files, and its output is a cubin that holds their text.

use std::ffi::c_void;
use std::sync::Arc;

use cuda_types::{CUjit_option, CUjitInputType};
use kernels::{Image, Source};

use super::arguments::{Buffer, In, List, Out, Text};
use super::jit::JitOptions;
use super::module::file_contents;
use crate::base::handle::{Handle, object};
use crate::error::{Result, from_compiler};
use crate::locks::Mutex;
use crate::queue::context::Context;

pub struct Linker {
    reports: Reports,
    /// Shared with a call that is parsing them.
    inputs: Mutex<Arc<Image<'static>>>,
    /// Each stays where it is until the linker is destroyed.
    outputs: Mutex<Vec<Vec<u8>>>,
}

/// The options of `cuLinkCreate`, through which every later call reports.
struct Reports {
    options: Vec<CUjit_option>,
    /// The address of the caller's array.
    values: usize,
    /// A report replaces a log's size by its length, so the sizes are put back before the next.
    log_sizes: Vec<(usize, usize)>,
}

object!(Linker, "linker", INVALID_HANDLE);

impl Reports {
    /// # Safety
    /// As for [`JitOptions::new`], and if any option asks for a report, the values outlast the linker.
    unsafe fn new(options: List<CUjit_option>, values: Buffer<usize>) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { JitOptions::new(options, values) }?;
        let options = options.read("options")?.to_vec();
        let sizes = [
            CUjit_option::CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
            CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
        ];
        let logs = (0..options.len()).filter(|&index| sizes.contains(&options[index]));
        let log_sizes = logs
            .filter_map(|index| Some((index, values.element(index).as_input().read_if_given()?)));
        Ok(Self {
            log_sizes: log_sizes.collect(),
            options,
            values: values.element(0).as_ptr() as usize,
        })
    }

    fn on<T>(&self, step: impl FnOnce() -> Result<T>) -> Result<T> {
        let count = self.options.len();
        // SAFETY: the options are our own copy, and the values were promised to `new`.
        let (values, options) = unsafe {
            let values = Out::from_raw(self.values as *mut usize).with_length(count);
            (
                values,
                JitOptions::new(
                    In::from_raw(self.options.as_ptr()).with_length(count),
                    values,
                )?,
            )
        };
        for &(index, size) in &self.log_sizes {
            values.element(index).set(size)?;
        }
        options.report(step)
    }
}

pub unsafe fn create(
    options: List<CUjit_option>,
    values: Buffer<usize>,
    linker: Out<Handle<Linker>>,
) -> Result {
    Context::current()?;
    let linker = linker.required()?;
    let made = Linker {
        // SAFETY: the caller's promise.
        reports: unsafe { Reports::new(options, values) }?,
        inputs: Mutex::default(),
        outputs: Mutex::default(),
    };
    linker.set(Handle::new(None, made.into())?)
}

pub unsafe fn add_data(
    linker: Handle<Linker>,
    kind: CUjitInputType,
    data: List<u8>,
    name: Text,
    options: List<CUjit_option>,
    values: Buffer<usize>,
) -> Result {
    // SAFETY: the caller's promise.
    let (linker, options) = (linker.get()?, unsafe { JitOptions::new(options, values) }?);
    ensure!(data.count() > 0, INVALID_VALUE, "the input is empty");
    let data = data.read("bytes of input")?;
    let name = name.read("").map(|name| name.to_string_lossy());
    options.report(|| linker.add(kind, data, &name.unwrap_or_default()))
}

pub unsafe fn add_file(
    linker: Handle<Linker>,
    kind: CUjitInputType,
    path: Text,
    options: List<CUjit_option>,
    values: Buffer<usize>,
) -> Result {
    // SAFETY: the caller's promise.
    let (linker, options) = (linker.get()?, unsafe { JitOptions::new(options, values) }?);
    let path = path.read_path()?;
    options.report(|| linker.add(kind, &file_contents(&path)?, &path.to_string_lossy()))
}

impl Linker {
    fn add(&self, kind: CUjitInputType, data: &[u8], name: &str) -> Result {
        self.reports.on(|| {
            let input = read_input(kind, data, name)?.into_owned();
            Arc::make_mut(&mut self.inputs.lock())
                .append(input)
                .map_err(from_compiler)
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
    checked.map_err(|error| from_compiler(error.about(name)))
}

pub fn complete(linker: Handle<Linker>, cubin: Out<*const c_void>, bytes: Out<usize>) -> Result {
    let (linker, cubin) = (linker.get()?, cubin.required()?);
    let inputs = linker.inputs.lock().clone();
    linker
        .reports
        .on(|| Source::parse(&inputs).map_err(from_compiler))?;
    let (output, mut outputs) = (inputs.to_cubin(), linker.outputs.lock());
    let output = outputs.push_mut(output);
    bytes.set_if_wanted(output.len());
    cubin.set(output.as_ptr().cast())
}

pub fn destroy(linker: Handle<Linker>) -> Result {
    linker.remove().map(drop)
}
