//! Launches.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::SmallVec;

use super::function::Function;
use crate::error::Result;
use crate::hip::{self, Queue, Shape};

/// Room for a kernel's parameters in CUDA's layout. Only those past CUDA's classic limit need an
/// allocation.
pub type Parameters = SmallVec<[u8; 4096]>;

/// A launch that has passed every check.
#[derive(Clone)]
pub struct Launch<'a> {
    function: Cow<'a, Arc<Function>>,
    shape: Shape,
    pub cooperative: bool,
    parameters: Cow<'a, [u8]>,
}

impl<'a> Launch<'a> {
    /// Parameters that are too short end in zeros.
    ///
    /// # Safety
    /// The program asked for this launch: a kernel can write to any memory that its GPU reaches.
    #[inline(always)]
    pub unsafe fn new(
        function: &'a Arc<Function>,
        shape: Shape,
        parameters: &'a mut Parameters,
        cooperative: bool,
    ) -> Result<Self> {
        function.check_shape(shape)?;
        if cooperative {
            check_cooperation(function, shape)?;
        }
        function.load_for(shape)?;
        parameters.resize(function.kernel().parameter_bytes, 0);
        Ok(Self {
            function: Cow::Borrowed(function),
            shape,
            parameters: Cow::Borrowed(parameters),
            cooperative,
        })
    }

    pub fn kept(&self) -> Launch<'static> {
        Launch {
            function: Cow::Owned(self.function().clone()),
            parameters: self.parameters.to_vec().into(),
            ..*self
        }
    }

    #[inline(always)]
    pub fn function(&self) -> &Arc<Function> {
        &self.function
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn parameters(&self) -> &[u8] {
        &self.parameters
    }

    #[inline]
    pub fn run(&self, queue: Queue) -> Result {
        // A graph's node can become cooperative after it is made.
        if self.cooperative {
            check_cooperation(&self.function, self.shape)?;
        }
        let (code, shape) = self.code()?;
        // SAFETY: `new` gave the parameters their size.
        unsafe { code.launch(queue, shape, &self.parameters, self.cooperative) }
    }

    /// For a launch that is not cooperative.
    pub fn link(&self) -> Result<hip::Link<'_>> {
        let (code, shape) = self.code()?;
        // SAFETY: as above.
        Ok(unsafe { hip::Link::new(code, shape, &self.parameters) })
    }

    /// With the shape that HIP is to give it.
    #[inline(always)]
    pub fn code(&self) -> Result<(&hip::Function, Shape)> {
        let mut shape = self.shape;
        if self.function.needs_slabs(shape.shared_bytes as usize) {
            shape.shared_bytes = 0;
        }
        Ok((self.function.load_for(self.shape)?, shape))
    }
}

/// Without cooperative launches, HIP answers one as if a kernel had failed.
fn check_cooperation(function: &Function, shape: Shape) -> Result {
    ensure!(
        function.context.device.properties.cooperativeLaunch != 0,
        NOT_SUPPORTED,
        "HIP has no cooperative launch on this GPU, as its attribute says"
    );
    ensure!(
        !function.needs_slabs(shape.shared_bytes as usize),
        NOT_SUPPORTED,
        "a cooperative launch cannot have more shared memory than the GPU has"
    );
    Ok(())
}
