//! A Radeon: we compile the PTX, a unit at a time, place the variables, and describe each texture in
//! a header that the compiled code reads (see `kernels::texture`).

use std::ffi::CString;
use std::io::IsTerminal;
use std::sync::Arc;
use std::time::Duration;

use hip_sys::Rocm;
use kernels::texture::Header;
use kernels::{Compiler, Link, Notice, Rows, Unlinked};

use super::interface::{Backend, Code};
use crate::code::program::Program;
use crate::code::texture::{Description, Slot};
use crate::code::variables::{SharedManaged, Variables};
use crate::device::limits::DEFAULT_STACK_BYTES;
use crate::device::{Device, Traits};
use crate::error::{Result, from_compiler};
use crate::locks::Lazy;
use crate::memory::reclaim::with_room;
use crate::memory::{Kind, host_regions};
use crate::queue::context::Context;
use crate::{hip, os};

pub struct Compiled(Arc<Target>);

struct Target {
    architecture: String,
    compiler: Option<Compiler>,
}

/// A unit's code, and the rows that it suits.
type LoadedUnit = (Arc<hip::Module>, Rows);

struct Units {
    target: Arc<Target>,
    context: Arc<Context>,
    program: Arc<Program>,
    variables: Variables,
    /// By unit, and by the rows asked for. Different ones compile at the same time.
    units: Vec<[Lazy<LoadedUnit>; 2]>,
}

impl Compiled {
    pub fn new(rocm: &Rocm, architecture: String) -> Self {
        static NOTICE: Notice = Notice::after(Duration::from_secs(2), || {
            log::warn!("compiling kernels for this GPU; later runs will find them in the cache");
        });
        let notice = std::io::stderr().is_terminal().then_some(&NOTICE);
        let compiler = os::compile_child()
            .map(|child| Compiler::new(rocm.comgr_library(), child).with_notice(notice));
        Self(Arc::new(Target {
            architecture,
            compiler,
        }))
    }
}

impl Backend for Compiled {
    fn traits(&self) -> Traits {
        Traits {
            // The capability for which NVIDIA's run-time compilers emit plain PTX.
            compute_capability: [8, 6],
            is_nvidias: false,
            // A Radeon's frames are larger, and a kernel that is scheduled has its callees' in its own.
            stack_factor: 4,
        }
    }

    fn load(
        &self,
        context: &Arc<Context>,
        program: &Arc<Program>,
        shared: Option<&SharedManaged>,
    ) -> Result<Arc<dyn Code>> {
        Ok(Arc::new(Units {
            variables: Variables::place(context, &program.source, shared)?,
            units: (0..program.source.unit_count())
                .map(|_| Default::default())
                .collect(),
            target: self.0.clone(),
            context: context.clone(),
            program: program.clone(),
        }))
    }

    fn load_cxx(&self, device: &'static Device, source: &str) -> Result<hip::Module> {
        let code = self.0.compiler()?.compile_cxx(source, &self.0.architecture);
        load(device, code.map_err(from_compiler)?)
    }

    fn shares_managed_variables(&self) -> bool {
        true
    }

    fn create_texture(
        &self,
        context: &Context,
        description: &Description,
    ) -> Result<(u64, Box<dyn Send + Sync>)> {
        let slot = Slot::new(context, &description.header(context.device)?)?;
        Ok((slot.address as u64, Box::new(slot)))
    }

    fn reference_slot(&self, context: &Context) -> Result<Slot> {
        Slot::new(context, &Header::default())
    }
}

impl Code for Units {
    fn variables(&self) -> &Variables {
        &self.variables
    }

    fn kernel(&self, index: usize, rows: Rows) -> Result<(hip::Function, Rows)> {
        let source = &self.program.source;
        let unit = source.unit_of(index).map_err(from_compiler)?;
        let (code, rows) =
            self.units[unit][rows as usize].get_or_make(|| self.build(unit, rows))?;
        Ok((self.function(code, index)?, *rows))
    }

    fn kernel_with_stack(&self, index: usize, bytes: usize) -> Result<Option<hip::Function>> {
        let unit = self.program.source.unit_of(index).map_err(from_compiler)?;
        let mut code = self.compile(unit, Rows::Any)?;
        match code.fix_stacks(bytes as u32).map_err(from_compiler)? {
            true => self.function(&self.link(code)?, index).map(Some),
            false => Ok(None),
        }
    }

    fn kernel_with_slabs(&self, index: usize) -> Result<hip::Function> {
        let (source, target) = (&self.program.source, &self.target);
        let code = target
            .compiler()?
            .compile_with_slabs(source, index, &target.architecture);
        self.function(&self.link(code.map_err(from_compiler)?)?, index)
    }
}

impl Units {
    fn function(&self, code: &Arc<hip::Module>, index: usize) -> Result<hip::Function> {
        let symbol = CString::new(
            self.program.source.interface().kernels[index]
                .symbol
                .as_str(),
        );
        // Our kernels take all their parameters as one argument.
        code.function(&symbol.unwrap_or_default(), vec![0])
    }

    fn compile(&self, unit: usize, rows: Rows) -> Result<Unlinked> {
        let (source, target) = (&self.program.source, &self.target);
        let code = target
            .compiler()?
            .compile_unit(source, unit, &target.architecture, rows);
        code.map_err(from_compiler)
    }

    fn build(&self, unit: usize, rows: Rows) -> Result<LoadedUnit> {
        let code = self.compile(unit, rows)?;
        let rows = code.rows;
        Ok((self.link(code)?, rows))
    }

    fn link(&self, code: Unlinked) -> Result<Arc<hip::Module>> {
        let (context, device) = (&self.context, self.context.device);
        device.reserve_stack(DEFAULT_STACK_BYTES)?;
        if self.program.source.interface().uses_heap {
            // From now on its size is fixed, whichever kernel this is.
            context.heap()?;
        }
        let variables = self.variables.addresses();
        let code = code.link(|link| -> Result<u64> {
            let word = match link {
                Link::Variable(index) => return Ok(variables[index]),
                Link::Mailbox => context.mailbox_address()?,
                Link::PrintCursor => context.print_cursor()?.address(),
                Link::Heap => context.heap()?.address(),
                Link::HeapBytes => context.heap()?.bytes(),
                Link::Slabs => context.slabs()?.address(),
                Link::HostRegions => with_room(Kind::on(device), || host_regions::table(device))?,
            };
            Ok(word as u64)
        })?;
        load(context.device, code).map(Arc::new)
    }
}

impl Target {
    fn compiler(&self) -> Result<&Compiler> {
        self.compiler.as_ref().ok_or_else(|| {
            error!(
                JIT_COMPILER_NOT_FOUND,
                "cannot find the driver's own file, which it runs to compile kernels"
            )
        })
    }
}

fn load(device: &'static Device, code: Vec<u8>) -> Result<hip::Module> {
    let code = Arc::new(code);
    // SAFETY: it is a whole code object from the compiler.
    with_room(Kind::on(device), || unsafe {
        hip::Module::load(device.gpu, code.clone())
    })
}
