//! A module loaded into a context.

use std::ffi::CStr;
use std::sync::Arc;

use kernels::Reference as ReferenceKind;

use super::backend::{self, Code};
use super::function::Function;
use super::program::Program;
use super::texture_reference::Reference;
use super::variables::SharedManaged;
use crate::base::handle::{Handle, object};
use crate::error::Result;
use crate::locks::Lazy;
use crate::memory::Allocation;
use crate::queue::context::Context;

pub struct Module {
    pub handle: Handle<Module>,
    pub context: Arc<Context>,
    pub program: Arc<Program>,
    /// Only its library may unload it.
    pub in_library: bool,
    code: Arc<dyn Code>,
    functions: Vec<Lazy<Handle<Function>>>,
    /// By the index of the variable.
    references: Vec<Lazy<Handle<Reference>>>,
}

object!(Module, "module", INVALID_HANDLE);

impl Module {
    /// A library's module is given its managed variables, which all contexts share.
    pub fn load(
        context: Arc<Context>,
        program: Arc<Program>,
        shared: Option<&SharedManaged>,
    ) -> Result<Arc<Self>> {
        let code = backend::of(context.device).load(&context, &program, shared)?;
        let interface = program.source.interface();
        let functions = interface.kernels.iter().map(|_| Lazy::default()).collect();
        let references = interface
            .variables
            .iter()
            .map(|_| Lazy::default())
            .collect();
        Handle::create(Some(context.owner()), |handle| Self {
            handle,
            in_library: shared.is_some(),
            context,
            program,
            code,
            functions,
            references,
        })
    }

    /// Waits for the context's work, which may include this module's kernels.
    pub fn unload(&self) -> Result {
        self.context.wait_for_work()?;
        self.close()
    }

    /// The same, once that work is done.
    pub(super) fn close(&self) -> Result {
        self.handle.remove()?;
        // Some may have gone with their context already.
        (self.functions.iter().filter_map(Lazy::get)).for_each(|function| _ = function.remove());
        (self.references.iter().filter_map(Lazy::get)).for_each(|reference| _ = reference.remove());
        self.code.variables().withdraw();
        Ok(())
    }

    fn symbol(&self, name: &CStr) -> Result<(usize, Option<ReferenceKind>)> {
        let index = self.program.variable_index(name)?;
        Ok((
            index,
            self.program.source.interface().variables[index].reference,
        ))
    }

    pub fn variable(&self, name: &CStr) -> Result<&Arc<Allocation>> {
        let (index, reference) = self.symbol(name)?;
        ensure!(
            reference.is_none(),
            INVALID_VALUE,
            "{name:?} is a texture or surface reference"
        );
        Ok(self.code.variables().get(index))
    }

    /// The same handle every time.
    pub fn reference(&self, name: &CStr, kind: ReferenceKind) -> Result<Handle<Reference>> {
        let (index, own_kind) = self.symbol(name)?;
        ensure!(
            own_kind == Some(kind),
            NOT_FOUND,
            "{name:?} is not that kind of reference"
        );
        let make =
            || Reference::create(&self.context, kind, Some(self.code.variables().get(index)));
        self.references[index].get_or_make(make).copied()
    }

    /// The same handle every time. The kernel is not compiled until [`Function::load`].
    pub fn function(&self, index: usize) -> Result<Handle<Function>> {
        let make = || {
            Function::create(
                &self.context.state,
                &self.program,
                index,
                self.handle.cast(),
                &self.code,
            )
        };
        self.functions[index].get_or_make(make).copied()
    }
}
