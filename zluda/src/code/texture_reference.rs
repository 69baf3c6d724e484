//! Texture and surface references: variables of a module that the host binds. Each holds the
//! address of one header, which is rewritten when a setting changes.

use std::sync::Arc;

use cuda_types::*;
use kernels::Reference as Kind;
use kernels::texture::Header;

use super::backend;
use super::texture::{Description, Slot};
use crate::base::handle::{Handle, object};
use crate::error::Result;
use crate::locks::Mutex;
use crate::memory::Allocation;
use crate::queue::context::Context;
use crate::resources::copy::upload;

/// The errors of settings that do not fit together, as opposed to HIP's.
const MISFITS: [CUresult; 3] = [
    CUresult::CUDA_ERROR_INVALID_VALUE,
    CUresult::CUDA_ERROR_INVALID_HANDLE,
    CUresult::CUDA_ERROR_NOT_SUPPORTED,
];

#[derive(Clone, Copy)]
pub struct Settings {
    pub sampler: CUDA_TEXTURE_DESC,
    /// For linear memory. Binding anything else sets them to its own.
    pub format: CUarray_format,
    pub channels: u32,
    pub bound: Option<CUDA_RESOURCE_DESC>,
}

// SAFETY: its pointers are handles, which nothing follows.
unsafe impl Send for Settings {}

pub struct Reference {
    pub kind: Kind,
    /// Only `cuTexRefCreate` makes one that no module has.
    pub in_module: bool,
    context: Handle<Context>,
    /// With a count of their changes.
    settings: Mutex<(Settings, u64)>,
    /// Where kernels read it, if any can.
    slot: Option<Slot>,
}

object!(Reference, "texture or surface reference", INVALID_HANDLE);

impl Reference {
    /// `variable` is the one that a module has for it. Until it is bound, kernels read zeros.
    pub fn create(
        context: &Context,
        kind: Kind,
        variable: Option<&Allocation>,
    ) -> Result<Handle<Self>> {
        let point_at_slot = |variable: &Allocation| {
            let slot = backend::of(context.device).reference_slot(context)?;
            let address = (slot.address as u64).to_ne_bytes();
            (variable.memory()).map_or(Ok(()), |memory| {
                upload(context, &memory, variable.base, &address)
            })?;
            Result::Ok(slot)
        };
        let settings = Settings {
            sampler: CUDA_TEXTURE_DESC {
                addressMode: [CUaddress_mode::CU_TR_ADDRESS_MODE_CLAMP; 3],
                ..Default::default()
            },
            format: CUarray_format::CU_AD_FORMAT_FLOAT,
            channels: 1,
            bound: None,
        };
        let reference = Self {
            kind,
            in_module: variable.is_some(),
            context: Context::handle_of(context),
            settings: Mutex::new((settings, 0)),
            slot: variable.map(point_at_slot).transpose()?,
        };
        Handle::new(Some(context.owner()), Arc::new(reference))
    }

    pub fn get(handle: Handle<Self>, kind: Kind) -> Result<Arc<Self>> {
        let reference = handle.get()?;
        ensure!(
            reference.kind == kind,
            INVALID_HANDLE,
            "{handle:?} is the other kind of reference"
        );
        Ok(reference)
    }

    pub fn settings(&self) -> Settings {
        self.settings.lock().0
    }

    fn header(&self, settings: &Settings, sampler: CUDA_TEXTURE_DESC) -> Result<Header> {
        let Some(mut resource) = settings.bound else {
            return Ok(Header::default());
        };
        if resource.resType == CUresourcetype::CU_RESOURCE_TYPE_LINEAR {
            resource.res.linear.format = settings.format;
            resource.res.linear.numChannels = settings.channels;
        }
        let sampler = (self.kind == Kind::Texture).then_some(sampler);
        Description {
            resource,
            sampler,
            view: None,
        }
        .header(self.context.get()?.device)
    }

    /// Settings come one at a time, so they need not fit together until a kernel runs.
    pub fn change(&self, change: impl Fn(&mut Settings)) -> Result {
        loop {
            let (mut settings, changes) = *self.settings.lock();
            let was_bound = settings.bound.is_some();
            change(&mut settings);
            if was_bound || settings.bound.is_some() {
                self.show_kernels(&settings)?;
            }
            // That waited, so another thread's change may have come first.
            let mut current = self.settings.lock();
            if current.1 == changes {
                *current = (settings, changes + 1);
                return Ok(());
            }
        }
    }

    fn show_kernels(&self, settings: &Settings) -> Result {
        let Some(slot) = &self.slot else {
            return Ok(());
        };
        let header = match self.header(settings, settings.sampler) {
            Err(error) if MISFITS.contains(&error.code) => {
                log::warn!("a reference reads zeros for now: {}", error.text());
                Header::default()
            }
            header => header?,
        };
        // Kernels that are already queued must see the settings that they were launched with.
        let context = self.context.get()?;
        context.wait_for_work()?;
        slot.write(&context, &header)
    }

    /// Changes nothing if no texture could be made of the resource.
    pub fn bind(
        &self,
        resource: CUDA_RESOURCE_DESC,
        format: CUarray_format,
        channels: u32,
    ) -> Result {
        let bind = |settings: &mut Settings| {
            (settings.bound, settings.format, settings.channels) =
                (Some(resource), format, channels);
        };
        let mut trial = self.settings();
        bind(&mut trial);
        let suits_all = CUDA_TEXTURE_DESC {
            flags: CU_TRSF_SRGB,
            ..Default::default()
        };
        self.header(&trial, suits_all)?;
        self.change(bind)
    }
}
