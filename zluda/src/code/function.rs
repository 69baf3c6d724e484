//! A kernel in a context.

use std::ffi::CStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use kernels::Rows;

use super::backend::Code;
use super::program::Program;
use super::refusal;
use crate::base::handle::{AnyHandle, Handle, object};
use crate::device::large_shared;
use crate::device::limits::{DEFAULT_SHARED_BYTES, MAX_BLOCK, MAX_GRID, MAX_THREADS};
use crate::error::Result;
use crate::hip::{self, Shape};
use crate::locks::{Lazy, Mutex};
use crate::queue::state::ContextState;
use std::collections::BTreeMap;

/// The last is the most that HIP takes.
const FIXED_STACKS: [usize; 3] = [32 << 10, 64 << 10, (128 << 10) - 16];

pub struct Function {
    pub handle: Handle<Function>,
    pub context: Arc<ContextState>,
    pub program: Arc<Program>,
    pub index: usize,
    pub static_shared_bytes: usize,
    pub max_dynamic_shared_bytes: AtomicUsize,
    /// Attributes that a Radeon has no use for. Programs read them back.
    pub hints: Mutex<BTreeMap<u32, i32>>,
    /// What `cuLaunch` and `cuLaunchGrid` use.
    pub preset: Mutex<Preset>,
    pub module: AnyHandle,
    module_code: Weak<dyn Code>,
    /// Its usual code, and the blocks that it suits; then any other code for the rest.
    code: Lazy<(hip::Function, Rows)>,
    code_for_any_rows: Lazy<(hip::Function, Rows)>,
    /// The most dynamic shared memory that the GPU has for it, and the code for more.
    own_shared_bytes: usize,
    code_with_slabs: Lazy<hip::Function>,
    /// Whether it makes calls, under a HIP that may give it less stack than it needs.
    may_lack_stack: bool,
    /// For each of `FIXED_STACKS`. `None` if it turns out not to be recursive.
    code_with_stack: [Lazy<Option<hip::Function>>; FIXED_STACKS.len()],
}

#[derive(Clone, Default)]
pub struct Preset {
    pub block: Option<[u32; 3]>,
    pub shared_bytes: u32,
    pub parameters: Vec<u8>,
}

object!(Function, "function", INVALID_HANDLE);

impl Function {
    pub(super) fn create(
        context: &Arc<ContextState>,
        program: &Arc<Program>,
        index: usize,
        module: AnyHandle,
        module_code: &Arc<dyn Code>,
    ) -> Result<Handle<Self>> {
        let static_shared_bytes = program.source.shared_bytes(index);
        let function = Handle::create(Some(context.owner()), |handle| Self {
            handle,
            context: context.clone(),
            program: program.clone(),
            index,
            static_shared_bytes,
            max_dynamic_shared_bytes: DEFAULT_SHARED_BYTES
                .saturating_sub(static_shared_bytes)
                .into(),
            hints: Mutex::default(),
            preset: Mutex::default(),
            module,
            module_code: Arc::downgrade(module_code),
            code: Lazy::default(),
            code_for_any_rows: Lazy::default(),
            own_shared_bytes: context
                .device
                .properties
                .sharedMemPerBlock
                .saturating_sub(static_shared_bytes),
            code_with_slabs: Lazy::default(),
            may_lack_stack: program.source.interface().kernels[index].makes_calls
                && hip::largest_dynamic_stack() < usize::MAX,
            code_with_stack: Default::default(),
        })?;
        Ok(function.handle)
    }

    pub fn name(&self) -> &CStr {
        &self.program.kernel_names[self.index]
    }

    pub fn kernel(&self) -> &kernels::Kernel {
        &self.program.source.interface().kernels[self.index]
    }

    pub fn is_loaded(&self) -> bool {
        self.code.get().is_some()
    }

    /// Its machine code, compiled on first use.
    pub fn load(&self) -> Result<&hip::Function> {
        Ok(&self.compile(&self.code, Rows::WholeWarps)?.0)
    }

    /// Blocks whose rows part warps can need lanes to wait for each other in more places.
    #[inline]
    pub fn load_for(&self, shape: Shape) -> Result<&hip::Function> {
        if self.may_lack_stack
            && let Some(code) = self.load_with_stack(shape)?
        {
            return Ok(code);
        }
        if self.needs_slabs(shape.shared_bytes as usize) {
            return self.load_with_slabs();
        }
        let usual = self.code.get();
        let (code, rows) = usual.map_or_else(|| self.compile(&self.code, Rows::WholeWarps), Ok)?;
        match *rows == Rows::Any || *rows == Rows::of_block(shape.block) {
            true => Ok(code),
            false => Ok(&self.compile(&self.code_for_any_rows, Rows::Any)?.0),
        }
    }

    #[cold]
    fn compile<'a>(
        &self,
        place: &'a Lazy<(hip::Function, Rows)>,
        rows: Rows,
    ) -> Result<&'a (hip::Function, Rows)> {
        let compiled = place.get_or_make(|| self.module_code()?.kernel(self.index, rows));
        compiled.inspect_err(|_| refusal::note(&self.context, self.program.origin))
    }

    fn module_code(&self) -> Result<Arc<dyn Code>> {
        (self.module_code.upgrade())
            .ok_or_else(|| error!(INVALID_HANDLE, "the function's module has been unloaded"))
    }

    #[inline]
    pub fn needs_slabs(&self, dynamic_shared_bytes: usize) -> bool {
        dynamic_shared_bytes > self.own_shared_bytes
    }

    #[cold]
    fn load_with_slabs(&self) -> Result<&hip::Function> {
        self.code_with_slabs.get_or_make(|| {
            log::info!(
                "{:?} has its shared memory in device memory, and is slow",
                self.name()
            );
            self.module_code()?.kernel_with_slabs(self.index)
        })
    }

    /// Workaround *fixed stacks*: code that asks for its whole stack, as if it were one frame.
    fn load_with_stack(&self, shape: Shape) -> Result<Option<&hip::Function>> {
        let wanted = (self.context.device.stack_bytes()).max(self.load()?.local_bytes()? as usize);
        if wanted <= hip::largest_dynamic_stack() {
            return Ok(None);
        }
        let size = FIXED_STACKS
            .partition_point(|&bytes| bytes < wanted)
            .min(FIXED_STACKS.len() - 1);
        let load = || {
            self.module_code()?
                .kernel_with_stack(self.index, FIXED_STACKS[size].max(wanted))
        };
        let code = self.code_with_stack[size].get_or_make(load)?;
        ensure!(
            code.is_none() || !self.needs_slabs(shape.shared_bytes as usize),
            NOT_SUPPORTED,
            "a recursive kernel with so much stack and shared memory needs HIP 6.4 or later"
        );
        Ok(code.as_ref())
    }

    pub fn max_threads(&self) -> u32 {
        let kernel = self.kernel();
        let bound = kernel
            .required_threads
            .or(kernel.max_threads)
            .map(threads_in);
        bound.map_or(MAX_THREADS, |threads| {
            threads.min(MAX_THREADS.into()) as u32
        })
    }

    pub fn set_max_dynamic_shared_bytes(&self, bytes: usize) -> Result {
        let available = match self.needs_slabs(bytes) && large_shared::is_allowed()? {
            true => {
                (kernels::slabs::DYNAMIC_BYTES as usize).saturating_sub(self.static_shared_bytes)
            }
            false => self.own_shared_bytes,
        };
        ensure!(
            bytes <= available,
            INVALID_VALUE,
            "this GPU leaves {available} bytes of shared memory for {:?}, not {bytes}; \
             REDSHIM_LARGE_SHARED=on allows 99 KiB in all, slowly",
            self.name()
        );
        self.max_dynamic_shared_bytes
            .store(bytes, Ordering::Relaxed);
        Ok(())
    }

    pub fn check_shape(&self, shape: Shape) -> Result {
        let Shape {
            grid,
            block,
            shared_bytes,
        } = shape;
        let name = self.name();
        let within = |size: [u32; 3], limit: [u32; 3]| {
            (0..3).all(|axis| (1..=limit[axis]).contains(&size[axis]))
        };
        ensure!(
            within(grid, MAX_GRID),
            INVALID_VALUE,
            "the grid {grid:?} is empty or exceeds {MAX_GRID:?}"
        );
        ensure!(
            within(block, MAX_BLOCK),
            INVALID_VALUE,
            "the block {block:?} is empty or exceeds {MAX_BLOCK:?}"
        );
        let most = self.max_threads();
        ensure!(
            threads_in(block) <= most.into(),
            INVALID_VALUE,
            "the block {block:?} exceeds the {most} threads of {name:?}"
        );
        if let Some(required) = self.kernel().required_threads {
            ensure!(
                block == required,
                INVALID_VALUE,
                "{name:?} needs blocks of {required:?}, not {block:?}"
            );
        }
        let most = self.max_dynamic_shared_bytes.load(Ordering::Relaxed);
        ensure!(
            shared_bytes as usize <= most,
            INVALID_VALUE,
            "{shared_bytes} bytes of dynamic shared memory exceed the {most} of {name:?}; see \
             CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"
        );
        ensure!(
            grid[0].checked_mul(block[0]).is_some(),
            NOT_SUPPORTED,
            "an AMD GPU takes fewer than 2^32 threads along x, not {} blocks of {}",
            grid[0],
            block[0]
        );
        Ok(())
    }
}

fn threads_in(block: [u32; 3]) -> u64 {
    block
        .into_iter()
        .map(u64::from)
        .fold(1, u64::saturating_mul)
}
