//! Libraries: programs that belong to no context, and become a module in each one that uses them.

use std::ffi::CStr;
use std::sync::Arc;

use parking_lot::Mutex;

use super::context::Context;
use super::device::Device;
use super::handle::{Handle, Object};
use super::launch::Function;
use super::memory::{self, Allocation};
use super::module::{Module, Program};
use super::variables::Managed;
use crate::error::Result;

pub struct Library {
    pub handle: Handle<Library>,
    pub program: Arc<Program>,
    /// Handles, since a module also ends with its context.
    modules: Mutex<Vec<Handle<Module>>>,
    kernels: Mutex<Vec<Option<Handle<Kernel>>>>,
    managed: Mutex<Managed>,
}

pub struct Kernel {
    pub library: Arc<Library>,
    pub index: usize,
    /// Set for a device, and so for the kernel's function in each of its contexts, present or future.
    settings: Mutex<Vec<(i32, Setting)>>,
}

#[derive(Clone, Copy)]
pub enum Setting {
    MaxDynamicSharedBytes(usize),
    CarveOut(i32),
}

impl Object for Library {
    const NAME: &'static str = "library";
}

impl Object for Kernel {
    const NAME: &'static str = "kernel";
}

impl Library {
    pub fn load(program: Arc<Program>) -> Result<Handle<Self>> {
        let library = Handle::create(None, |handle| Self {
            handle,
            modules: Mutex::default(),
            managed: Mutex::default(),
            kernels: Mutex::new(vec![None; program.kernel_names.len()]),
            program,
        })?;
        Ok(library.handle)
    }

    pub fn unload(&self) -> Result {
        for module in self.live_modules() {
            module.unload()?;
        }
        for kernel in self.kernels.lock().iter_mut().filter_map(Option::take) {
            kernel.remove()?;
        }
        self.managed.lock().release();
        self.handle.remove().map(drop)
    }

    fn live_modules(&self) -> Vec<Arc<Module>> {
        self.modules
            .lock()
            .iter()
            .filter_map(|module| module.find())
            .collect()
    }

    pub fn module(&self, context: &Arc<Context>) -> Result<Arc<Module>> {
        let mut modules = self.modules.lock();
        let mut live = modules.iter().filter_map(|module| module.find());
        if let Some(module) = live.find(|module| Arc::ptr_eq(&module.context, context)) {
            return Ok(module);
        }
        let (mut managed, source) = (self.managed.lock(), &self.program.source);
        let shared = if context.device.takes_ptx() {
            &[]
        } else {
            managed.get(context.device, source)?
        };
        let module = Module::load(context.clone(), self.program.clone(), Some(shared))?;
        managed.point_into_module(source, module.addresses());
        modules.retain(|module| module.find().is_some());
        modules.push(module.handle);
        Ok(module)
    }

    /// It needs no context: NVIDIA's runtime asks before it has one.
    pub fn managed_variable(&self, name: &CStr) -> Result<Arc<Allocation>> {
        let source = &self.program.source;
        let mut declared = source
            .interface()
            .variables
            .iter()
            .filter(|variable| variable.is_managed);
        let index = declared
            .position(|variable| {
                variable.is_module_scope && variable.name.as_bytes() == name.to_bytes()
            })
            .ok_or_else(|| error!(NOT_FOUND, "the library has no managed variable {name:?}"))?;
        let device =
            Context::current().map_or_else(|_| Device::get(0), |context| Ok(context.device))?;
        if device.takes_ptx() {
            // HIP's module has the variable, so it needs a context after all.
            let context = Context::current().or_else(|_| device.retain_primary().get())?;
            let address = self.module(&context)?.variable(name)?.base;
            return memory::starting_at(address);
        }
        Ok(self.managed.lock().get(device, source)?[index].clone())
    }

    /// The same handle every time.
    pub fn kernel(self: &Arc<Self>, index: usize) -> Result<Handle<Kernel>> {
        match &mut self.kernels.lock()[index] {
            Some(kernel) => Ok(*kernel),
            none => {
                let kernel = Kernel {
                    library: self.clone(),
                    index,
                    settings: Mutex::default(),
                };
                Ok(*none.insert(Handle::new(None, Arc::new(kernel))?))
            }
        }
    }
}

impl Kernel {
    pub fn function(&self, context: &Arc<Context>) -> Result<Arc<Function>> {
        let function = self.library.module(context)?.function(self.index)?;
        if !function.is_loaded() {
            let settings = self.settings.lock();
            let for_device = settings
                .iter()
                .filter(|(device, _)| *device == context.device.ordinal());
            for_device
                .into_iter()
                .try_for_each(|(_, setting)| setting.apply(&function))?;
            function.load()?;
        }
        Ok(function)
    }

    /// `context` is one on the device in question.
    pub fn set(&self, context: &Arc<Context>, setting: Setting) -> Result {
        let device = context.device.ordinal();
        setting.apply(&*self.function(context)?)?;
        for module in self.library.live_modules() {
            if module.context.device.ordinal() == device {
                setting.apply(&*module.function(self.index)?)?;
            }
        }
        let same =
            |other: &Setting| std::mem::discriminant(other) == std::mem::discriminant(&setting);
        let mut settings = self.settings.lock();
        settings.retain(|(other_device, other)| *other_device != device || !same(other));
        settings.push((device, setting));
        Ok(())
    }
}

impl Setting {
    pub fn apply(self, function: &Function) -> Result {
        match self {
            Self::MaxDynamicSharedBytes(bytes) => function.set_max_dynamic_shared_bytes(bytes),
            Self::CarveOut(percent) => {
                function
                    .carve_out
                    .store(percent, std::sync::atomic::Ordering::Relaxed);
                Ok(())
            }
        }
    }
}
