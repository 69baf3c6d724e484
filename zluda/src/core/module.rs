//! A module loaded into a context: its variables, and its kernels, compiled when first needed.

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::sync::Arc;

use kernels::{Addresses, Source};
use parking_lot::Mutex;

use super::context::Context;
use super::copy::{Claim, Extent, Layout, Linear, Route, Side};
use super::driver;
use super::handle::{Handle, Object};
use super::launch::Function;
use super::memory::{Allocation, Origin, Residence};
use super::stream::Stream;
use crate::error::Result;
use crate::hip::{self, Memory, Pattern};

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
    pub fn load(
        context: Arc<Context>,
        program: Arc<Program>,
        in_library: bool,
    ) -> Result<Arc<Self>> {
        let variables = place_variables(&context, &program.source)?;
        let module = Handle::create(context.as_owner(), |handle| Self {
            handle,
            in_library,
            variables,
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

    fn addresses(&self) -> Vec<u64> {
        self.variables
            .iter()
            .map(|variable| variable.base as u64)
            .collect()
    }

    fn initialise_variables(&self) -> Result {
        if self.variables.is_empty() {
            return Ok(());
        }
        let addresses = self.addresses();
        Stream::run_apart(&self.context, |queue| {
            let route = Route {
                device: self.context.device,
                queue,
            };
            for (index, variable) in self.variables.iter().enumerate() {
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
        self.variables
            .iter()
            .for_each(|variable| _ = variable.withdraw());
        Ok(())
    }

    pub fn variable(&self, name: &CStr) -> Result<&Allocation> {
        let index = self.program.variables.get(name.to_bytes());
        let index =
            index.ok_or_else(|| error!(NOT_FOUND, "the module has no variable {name:?}"))?;
        Ok(&self.variables[*index])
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
        let unit = source.unit_of(index)?;
        let code = match &mut *self.units[unit].lock() {
            Some(code) => code.clone(),
            none => none.insert(Arc::new(self.build(unit)?)).clone(),
        };
        let symbol = CString::new(source.interface().kernels[index].symbol.as_str());
        code.function(&symbol.unwrap_or_default())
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

/// Allocates one block for the managed variables and one for the others.
fn place_variables(context: &Context, source: &Source) -> Result<Vec<Arc<Allocation>>> {
    let variables = &source.interface().variables;
    let block = |managed: bool| {
        // With room to align each, wherever the block lies.
        let members = variables
            .iter()
            .filter(|variable| variable.is_managed == managed);
        let bytes = members.fold(0usize, |total, variable| {
            total
                .saturating_add(variable.size)
                .saturating_add(variable.alignment)
        });
        let allocate = if managed {
            Memory::managed
        } else {
            Memory::device
        };
        let memory = (bytes > 0)
            .then(|| allocate(context.device.gpu, bytes))
            .transpose()?;
        Result::Ok(memory.map(|memory| (memory.address(), Arc::new(memory))))
    };
    let mut blocks = [block(false)?, block(true)?];
    let placed = variables.iter().filter_map(|variable| {
        let (next, memory) = blocks[usize::from(variable.is_managed)].as_mut()?;
        let residence = if variable.is_managed {
            Residence::Managed
        } else {
            Residence::Device
        };
        let mut allocation = Allocation::new(
            context,
            memory.clone(),
            variable.size,
            residence,
            Origin::Variable,
        );
        allocation.base = next.next_multiple_of(variable.alignment);
        allocation.base_on_device = allocation.base;
        *next = allocation.base + variable.size.max(1);
        Some(allocation.publish())
    });
    Ok(placed.collect())
}
