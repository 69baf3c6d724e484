//! A module loaded into a context: its variables, and its kernels, compiled when first needed.

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::sync::Arc;

use kernels::{Addresses, Reference, Source};
use parking_lot::Mutex;

use super::context::Context;
use super::copy::{Claim, Extent, Layout, Linear, Route, Side};
use super::handle::{Handle, Object};
use super::launch::Function;
use super::memory::Allocation;
use super::stream::Stream;
use super::{driver, pass_through, variables};
use crate::error::Result;
use crate::hip::{self, Pattern};

/// A parsed image. A library's modules in different contexts share one.
pub struct Program {
    pub source: Source,
    pub kernel_names: Vec<CString>,
    kernels: HashMap<Vec<u8>, usize>,
    variables: HashMap<Vec<u8>, usize>,
}

pub struct Module {
    pub handle: Handle<Module>,
    pub context: Arc<Context>,
    pub program: Arc<Program>,
    /// Only its library may unload it.
    pub in_library: bool,
    variables: Vec<Arc<Allocation>>,
    passed_through: Option<Arc<hip::Module>>,
    /// One lock each, so that different units compile at the same time.
    units: Vec<Mutex<Option<Arc<hip::Module>>>>,
    functions: Vec<Mutex<Option<Arc<Function>>>>,
}

impl Object for Module {
    const NAME: &'static str = "module";
}

impl Program {
    pub fn new(source: Source) -> Arc<Self> {
        let interface = source.interface();
        let names = interface
            .kernels
            .iter()
            .map(|kernel| kernel.name.as_bytes());
        let variables = interface.variables.iter().zip(0..);
        Arc::new(Self {
            // PTX's identifiers hold no NUL.
            kernel_names: names
                .clone()
                .map(|name| CString::new(name).unwrap_or_default())
                .collect(),
            kernels: names.map(<[u8]>::to_vec).zip(0..).collect(),
            variables: variables
                .filter(|(variable, _)| variable.is_module_scope)
                .map(|(variable, index)| (variable.name.clone().into_bytes(), index))
                .collect(),
            source,
        })
    }

    pub fn kernel_index(&self, name: &CStr) -> Result<usize> {
        let index = self.kernels.get(name.to_bytes()).copied();
        index.ok_or_else(|| error!(NOT_FOUND, "the module has no kernel {name:?}"))
    }
}

impl Module {
    /// A library's module is given its managed variables, which all contexts share.
    pub fn load(
        context: Arc<Context>,
        program: Arc<Program>,
        shared: Option<&[Arc<Allocation>]>,
    ) -> Result<Arc<Self>> {
        let (passed_through, variables) = match context.device.takes_ptx() {
            true => pass_through::load(&context, &program.source)
                .map(|(code, variables)| (Some(code), variables))?,
            false => (None, variables::place(&context, &program.source, shared)?),
        };
        let module = Handle::create(context.as_owner(), |handle| Self {
            handle,
            in_library: shared.is_some(),
            variables,
            passed_through,
            units: (0..program.source.unit_count())
                .map(|_| Mutex::default())
                .collect(),
            functions: program
                .kernel_names
                .iter()
                .map(|_| Mutex::default())
                .collect(),
            context: context.clone(),
            program,
        })?;
        module
            .initialise_variables()
            .inspect_err(|_| _ = module.unload())?;
        Ok(module)
    }

    pub fn addresses(&self) -> Vec<u64> {
        self.variables
            .iter()
            .map(|variable| variable.base as u64)
            .collect()
    }

    fn own_variables(&self) -> impl Iterator<Item = (usize, &Arc<Allocation>)> {
        let variables = self.variables.iter().enumerate();
        variables.filter(|(_, variable)| variable.owner.is_some())
    }

    fn initialise_variables(&self) -> Result {
        if self.variables.is_empty() || self.passed_through.is_some() {
            return Ok(());
        }
        let addresses = self.addresses();
        Stream::run_apart(&self.context, |queue| {
            let route = Route {
                device: self.context.device,
                queue,
            };
            for (index, variable) in self.own_variables() {
                let given = self.program.source.initial_bytes(index, &addresses);
                if given.len() < variable.bytes {
                    queue.fill(variable.base, Pattern::Byte(0), variable.bytes)?;
                }
                if !given.is_empty() {
                    let extent = Extent::line(given.len());
                    let side = |address| {
                        Linear::new(address, Claim::Any, Layout::default(), extent, "variable")
                            .map(Side::Linear)
                    };
                    route.copy(
                        &side(variable.base)?,
                        &side(given.as_ptr() as usize)?,
                        extent,
                    )?;
                }
            }
            Ok(())
        })
    }

    /// Waits for the context's work, which may include this module's kernels.
    pub fn unload(&self) -> Result {
        self.context.streams.wait_for_all()?;
        self.handle.remove()?;
        // Some may have gone with their context already.
        for function in &self.functions {
            let _ = function
                .lock()
                .take()
                .map(|function| function.handle.remove());
        }
        self.own_variables()
            .for_each(|(_, variable)| _ = variable.withdraw());
        Ok(())
    }

    /// A variable, and which kind of reference it is, if any.
    pub fn symbol(&self, name: &CStr) -> Result<(&Allocation, Option<Reference>)> {
        let index = self.program.variables.get(name.to_bytes());
        let index =
            *index.ok_or_else(|| error!(NOT_FOUND, "the module has no variable {name:?}"))?;
        let reference = self.program.source.interface().variables[index].reference;
        Ok((&self.variables[index], reference))
    }

    pub fn variable(&self, name: &CStr) -> Result<&Allocation> {
        let (variable, reference) = self.symbol(name)?;
        ensure!(
            reference.is_none(),
            INVALID_VALUE,
            "{name:?} is a texture or surface reference"
        );
        Ok(variable)
    }

    /// The same function every time. It is not compiled until [`Function::load`].
    pub fn function(self: &Arc<Self>, index: usize) -> Result<Arc<Function>> {
        match &mut *self.functions[index].lock() {
            Some(function) => Ok(function.clone()),
            none => {
                let owner = self.context.as_owner();
                let function = Handle::create(owner, |handle| Function::new(handle, self, index))?;
                Ok(none.insert(function).clone())
            }
        }
    }

    /// Compiles and loads the unit that holds a kernel, unless that has been done.
    pub fn load_kernel(&self, index: usize) -> Result<hip::Function> {
        let source = &self.program.source;
        if let Some(code) = &self.passed_through {
            let offsets = source.interface().kernels[index]
                .parameters
                .iter()
                .map(|parameter| parameter.offset);
            return code.function(&self.program.kernel_names[index], offsets.collect());
        }
        let unit = source.unit_of(index)?;
        let code = match &mut *self.units[unit].lock() {
            Some(code) => code.clone(),
            none => none.insert(Arc::new(self.build(unit)?)).clone(),
        };
        let symbol = CString::new(source.interface().kernels[index].symbol.as_str());
        // Our kernels take all their parameters as one argument.
        code.function(&symbol.unwrap_or_default(), vec![0])
    }

    fn build(&self, unit: usize) -> Result<hip::Module> {
        let (context, source) = (&self.context, &self.program.source);
        let code =
            driver::get()?
                .compiler()?
                .compile_unit(source, unit, &context.device.architecture)?;
        let zero = |address, bytes| {
            Stream::run_apart(context, |queue| {
                queue.fill(address, Pattern::Byte(0), bytes)
            })
        };
        let (heap, heap_bytes) = if source.interface().uses_heap {
            context.heap(zero)?
        } else {
            (0, 0)
        };
        let addresses = Addresses {
            variables: &self.addresses(),
            mailbox: context.mailbox_address()? as u64,
            heap: heap as u64,
            heap_bytes: heap_bytes as u64,
        };
        hip::Module::load(context.device.gpu, code.link(&addresses))
    }
}
