//! Libraries: programs that belong to no context, and become a module in each one that uses them.

use std::collections::HashMap;
use std::ffi::CStr;
use std::sync::Arc;

use super::backend;
use super::function::Function;
use super::module::Module;
use super::program::Program;
use super::variables::SharedManaged;
use crate::base::handle::{Borrowed, Handle, object};
use crate::device::Device;
use crate::error::Result;
use crate::locks::{Lazy, Mutex, rank};
use crate::memory::Allocation;
use crate::queue::context::Context;
use crate::queue::state::ContextState;

pub struct Library {
    pub handle: Handle<Library>,
    pub program: Arc<Program>,
    /// By the context's id. Handles, since a module also ends with its context.
    modules: Mutex<HashMap<u64, Arc<Lazy<Handle<Module>>>>>,
    kernels: Vec<Lazy<Handle<Kernel>>>,
    managed: SharedManaged,
}

pub struct Kernel {
    pub library: Arc<Library>,
    pub index: usize,
    /// Set for a device, and so for the kernel's function in each of its contexts, present or future.
    settings: Mutex<Vec<(i32, Setting)>, { rank::KERNEL_SETTINGS }>,
}

#[derive(Clone, Copy)]
pub enum Setting {
    MaxDynamicSharedBytes(usize),
    /// An attribute that a Radeon has no use for, and its value.
    Hint(u32, i32),
}

object!(Library, "library", INVALID_HANDLE);
object!(Kernel, "kernel", INVALID_HANDLE);

impl Library {
    pub fn load(program: Arc<Program>) -> Result<Handle<Self>> {
        let library = Handle::create(None, |handle| Self {
            handle,
            modules: Mutex::default(),
            managed: SharedManaged::default(),
            kernels: program
                .kernel_names
                .iter()
                .map(|_| Lazy::default())
                .collect(),
            program,
        })?;
        Ok(library.handle)
    }

    pub fn unload(&self) -> Result {
        let modules = self.live_modules();
        modules
            .iter()
            .try_for_each(|module| module.context.wait_for_work())?;
        self.handle.remove()?;
        // One may have gone with its context meanwhile.
        modules.iter().for_each(|module| _ = module.close());
        (self.kernels.iter().filter_map(Lazy::get)).for_each(|kernel| _ = kernel.remove());
        self.managed.withdraw();
        Ok(())
    }

    fn live_modules(&self) -> Vec<Arc<Module>> {
        let places: Vec<_> = self.modules.lock().values().cloned().collect();
        places
            .iter()
            .filter_map(|place| place.get()?.find())
            .collect()
    }

    pub fn module(&self, context: &ContextState) -> Result<Borrowed<Module>> {
        let loaded = self
            .modules
            .lock()
            .get(&context.id)
            .and_then(|place| place.get().copied());
        loaded.map_or_else(|| self.load_into(context), Ok)?.borrow()
    }

    #[cold]
    fn load_into(&self, context: &ContextState) -> Result<Handle<Module>> {
        let place = {
            let mut modules = self.modules.lock();
            modules.retain(|_, place| place.get().is_none_or(|module| module.is_open()));
            modules.entry(context.id).or_default().clone()
        };
        let load = || {
            Ok(Module::load(
                Context::of(context)?,
                self.program.clone(),
                Some(&self.managed),
            )?
            .handle)
        };
        place.get_or_make(load).copied()
    }

    /// NVIDIA's runtime asks before it has a context, so `context` is called only if one is needed.
    pub fn managed_variable(
        &self,
        name: &CStr,
        device: &'static Device,
        context: impl FnOnce() -> Result<Arc<Context>>,
    ) -> Result<Arc<Allocation>> {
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
        match backend::of(device).shares_managed_variables() {
            true => Ok(self.managed.get(device, source)?[index].clone()),
            false => self.module(&context()?.state)?.variable(name).cloned(),
        }
    }

    /// The same handle every time.
    pub fn kernel(self: &Arc<Self>, index: usize) -> Result<Handle<Kernel>> {
        let make = || {
            let (library, settings) = (self.clone(), Mutex::default());
            Handle::new(
                None,
                Arc::new(Kernel {
                    library,
                    index,
                    settings,
                }),
            )
        };
        self.kernels[index].get_or_make(make).copied()
    }
}

impl Kernel {
    pub fn function(&self, context: &ContextState) -> Result<Borrowed<Function>> {
        let function = self
            .library
            .module(context)?
            .function(self.index)?
            .borrow()?;
        if !function.is_loaded() {
            for (device, setting) in self.settings.lock().iter() {
                if *device == context.device.ordinal() {
                    setting.apply(&function)?;
                }
            }
            function.load()?;
        }
        Ok(function)
    }

    /// `context` is one on the device in question.
    pub fn set(&self, context: &ContextState, setting: Setting) -> Result {
        let device = context.device.ordinal();
        let own = self.function(context)?;
        let mut functions = Vec::new();
        for module in self.library.live_modules() {
            if module.context.device.ordinal() == device {
                functions.push(module.function(self.index)?.get()?);
            }
        }
        let mut settings = self.settings.lock();
        setting.apply(&own)?;
        functions
            .iter()
            .try_for_each(|function| setting.apply(function))?;
        let same = |other: &Setting| match (*other, setting) {
            (Setting::Hint(one, _), Setting::Hint(other, _)) => one == other,
            (one, other) => std::mem::discriminant(&one) == std::mem::discriminant(&other),
        };
        settings.retain(|(other_device, other)| *other_device != device || !same(other));
        settings.push((device, setting));
        Ok(())
    }
}

impl Setting {
    pub fn apply(self, function: &Function) -> Result {
        match self {
            Self::MaxDynamicSharedBytes(bytes) => function.set_max_dynamic_shared_bytes(bytes),
            Self::Hint(attribute, value) => {
                function.hints.lock().insert(attribute, value);
                Ok(())
            }
        }
    }
}
