//! A HIP that takes PTX itself, as the adapter for NVIDIA's GPUs does. The whole text is one unit,
//! and HIP places its variables and makes its textures.

use std::ffi::CString;
use std::sync::Arc;

use cuda_types::CUresult;
use kernels::Source;

use super::interface::{Backend, Code};
use super::native_texture;
use crate::code::program::Program;
use crate::code::texture::{Description, Slot};
use crate::code::variables::{SharedManaged, Variables};
use crate::device::{Device, Traits};
use crate::error::Result;
use crate::hip::{self, Properties};
use crate::memory::reclaim::with_room;
use crate::memory::{Allocation, Kind, Origin, Residence};
use crate::queue::context::Context;

/// The answers for a function's own variable and for a reference, which we then take to be empty.
const NOT_SHOWN: [CUresult; 2] = [
    CUresult::CUDA_ERROR_NOT_FOUND,
    CUresult::CUDA_ERROR_INVALID_VALUE,
];

pub struct PassThrough {
    compute_capability: [i32; 2],
}

struct WholeModule {
    program: Arc<Program>,
    variables: Variables,
    code: Arc<hip::Module>,
}

impl PassThrough {
    pub fn new(properties: &Properties) -> Self {
        Source::keep_texts();
        Self {
            compute_capability: [properties.major, properties.minor],
        }
    }
}

impl Backend for PassThrough {
    fn traits(&self) -> Traits {
        Traits {
            compute_capability: self.compute_capability,
            is_nvidias: true,
            stack_factor: 1,
        }
    }

    fn load(
        &self,
        context: &Arc<Context>,
        program: &Arc<Program>,
        _: Option<&SharedManaged>,
    ) -> Result<Arc<dyn Code>> {
        let (device, source) = (context.device, &program.source);
        let texts = (source.texts().iter()).flat_map(|text| {
            text.iter()
                .copied()
                .take_while(|&byte| byte != 0)
                .chain([0])
        });
        let image = Arc::new(texts.chain([0]).collect::<Vec<_>>());
        // SAFETY: the adapter takes terminated texts, with an empty one last.
        let code = with_room(Kind::on(device), || unsafe {
            hip::Module::load(device.gpu, image.clone())
        })?;
        let mut variables = Vec::new();
        for variable in &source.interface().variables {
            let (base, bytes) =
                match code.variable(&CString::new(variable.name.as_str()).unwrap_or_default()) {
                    Err(error) if NOT_SHOWN.contains(&error.code) => (0, 0),
                    found => found?,
                };
            let residence = if variable.is_managed {
                Residence::Managed
            } else {
                Residence::Device
            };
            let allocation = variables.push_mut(Allocation::unowned(
                device,
                base,
                bytes,
                residence,
                Origin::Variable,
            ));
            allocation.owner = Some(context.owner());
        }
        Ok(Arc::new(WholeModule {
            program: program.clone(),
            variables: Variables::new(variables.into_iter().map(Allocation::publish).collect()),
            code: Arc::new(code),
        }))
    }

    fn load_cxx(&self, _: &'static Device, _: &str) -> Result<hip::Module> {
        bail!(
            NOT_SUPPORTED,
            "the stand-in libraries' kernels are for AMD's GPUs; set REDSHIM_LIBRARIES=off"
        )
    }

    fn shares_managed_variables(&self) -> bool {
        false
    }

    fn create_texture(
        &self,
        context: &Context,
        description: &Description,
    ) -> Result<(u64, Box<dyn Send + Sync>)> {
        let object = native_texture::create(context.device.gpu, description)?;
        Ok((object.handle as u64, Box::new(object)))
    }

    fn reference_slot(&self, _: &Context) -> Result<Slot> {
        bail!(
            NOT_SUPPORTED,
            "over NVIDIA's driver, references cannot be bound"
        )
    }
}

impl Code for WholeModule {
    fn variables(&self) -> &Variables {
        &self.variables
    }

    fn kernel(&self, index: usize, _: kernels::Rows) -> Result<(hip::Function, kernels::Rows)> {
        let parameters = self.program.source.interface().kernels[index]
            .parameters
            .iter();
        let offsets = parameters.map(|parameter| parameter.offset).collect();
        let name = &self.program.kernel_names[index];
        Ok((self.code.function(name, offsets)?, kernels::Rows::Any))
    }
}
