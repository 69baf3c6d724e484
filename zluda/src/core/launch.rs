//! Kernels in a context, and their launches.

use std::borrow::Cow;
use std::ffi::CStr;
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use smallvec::SmallVec;

use super::context::Context;
use super::handle::{Handle, Object};
use super::module::{Module, Program};
use crate::error::Result;
use crate::hip::{self, Queue, Shape};

pub const MAX_THREADS: u32 = 1024;
pub const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];
pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
/// A kernel must ask for more through its attribute.
pub const DEFAULT_SHARED_BYTES: usize = 48 << 10;

/// Room for a kernel's parameters in CUDA's layout. Only those past CUDA's classic limit need an
/// allocation.
pub type Parameters = SmallVec<[u8; 4096]>;

pub struct Function {
    pub handle: Handle<Function>,
    pub context: Arc<Context>,
    pub program: Arc<Program>,
    pub index: usize,
    pub static_shared_bytes: usize,
    pub max_dynamic_shared_bytes: AtomicUsize,
    /// A hint that a Radeon has no use for. Programs read it back.
    pub carve_out: AtomicI32,
    /// What `cuLaunch` and `cuLaunchGrid` use.
    pub preset: Mutex<Preset>,
    module: Weak<Module>,
    code: OnceLock<hip::Function>,
}

#[derive(Clone, Default)]
pub struct Preset {
    pub block: Option<[u32; 3]>,
    pub shared_bytes: u32,
    pub parameters: Vec<u8>,
}

impl Object for Function {
    const NAME: &'static str = "function";
}

impl Function {
    pub fn new(handle: Handle<Self>, module: &Arc<Module>, index: usize) -> Self {
        let static_shared_bytes = module.program.source.shared_bytes(index);
        Self {
            handle,
            context: module.context.clone(),
            program: module.program.clone(),
            index,
            static_shared_bytes,
            max_dynamic_shared_bytes: DEFAULT_SHARED_BYTES
                .saturating_sub(static_shared_bytes)
                .into(),
            carve_out: AtomicI32::new(-1),
            preset: Mutex::default(),
            module: Arc::downgrade(module),
            code: OnceLock::new(),
        }
    }

    pub fn name(&self) -> &CStr {
        &self.program.kernel_names[self.index]
    }

    pub fn kernel(&self) -> &kernels::Kernel {
        &self.program.source.interface().kernels[self.index]
    }

    pub fn module(&self) -> Result<Arc<Module>> {
        let module = self.module.upgrade();
        module.ok_or_else(|| error!(INVALID_HANDLE, "the function's module has been unloaded"))
    }

    pub fn is_loaded(&self) -> bool {
        self.code.get().is_some()
    }

    /// Its machine code, compiled on first use.
    #[inline]
    pub fn load(&self) -> Result<&hip::Function> {
        self.code.get().map_or_else(|| self.compile(), Ok)
    }

    #[cold]
    fn compile(&self) -> Result<&hip::Function> {
        let code = self.module()?.load_kernel(self.index)?;
        Ok(self.code.get_or_init(|| code))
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
        let available = self.context.device.properties.sharedMemPerBlock;
        let available = available.saturating_sub(self.static_shared_bytes);
        ensure!(
            bytes <= available,
            INVALID_VALUE,
            "this GPU leaves {available} bytes of shared memory for {:?}, not {bytes}",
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

/// A launch that has passed every check.
#[derive(Clone)]
pub struct Launch<'a> {
    pub function: Arc<Function>,
    pub shape: Shape,
    pub cooperative: bool,
    parameters: Cow<'a, [u8]>,
}

impl<'a> Launch<'a> {
    /// Parameters that are too short end in zeros.
    #[inline(always)]
    pub fn new(
        function: Arc<Function>,
        shape: Shape,
        parameters: &'a mut Parameters,
        cooperative: bool,
    ) -> Result<Self> {
        function.check_shape(shape)?;
        function.load()?;
        parameters.resize(function.kernel().parameter_bytes, 0);
        Ok(Self {
            function,
            shape,
            parameters: Cow::Borrowed(parameters),
            cooperative,
        })
    }

    pub fn kept(&self) -> Launch<'static> {
        Launch {
            function: self.function.clone(),
            parameters: self.parameters.to_vec().into(),
            ..*self
        }
    }

    pub fn parameters(&self) -> &[u8] {
        &self.parameters
    }

    #[inline]
    pub fn run(&self, queue: Queue) -> Result {
        let code = self.function.load()?;
        // SAFETY: `new` gave the parameters their size, and the kernel takes them as one argument.
        unsafe { code.launch(queue, self.shape, &self.parameters, self.cooperative) }
    }
}
