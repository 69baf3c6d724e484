//! Texture and surface references: variables of a module that the host binds. Each holds the
//! address of one header, which is rewritten when a setting changes.

use std::collections::HashMap;
use std::ffi::CStr;
use std::sync::{Arc, LazyLock};

use cuda_types::*;
use kernels::Reference as Kind;
use kernels::texture::Header;
use parking_lot::Mutex;

use super::slot::{self, Slot};
use super::{Description, sampler};
use crate::core::context::Context;
use crate::core::handle::{Handle, Object};
use crate::core::module::Module;
use crate::error::Result;

pub use sampler::KNOWN_FLAGS;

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
    pub module: Option<Handle<Module>>,
    context: Handle<Context>,
    settings: Mutex<Settings>,
    slot: Slot,
}

impl Object for Reference {
    const NAME: &'static str = "texture or surface reference";
}

/// For each module, by the address of their variables.
type Known = HashMap<Handle<Module>, HashMap<usize, Handle<Reference>>>;
static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);

impl Reference {
    /// Until it is bound, kernels read zeros through it.
    pub fn new(context: &Arc<Context>, kind: Kind, module: Option<Handle<Module>>) -> Result<Self> {
        let sampler = CUDA_TEXTURE_DESC {
            addressMode: [CUaddress_mode::CU_TR_ADDRESS_MODE_CLAMP; 3],
            ..Default::default()
        };
        Ok(Self {
            kind,
            module,
            context: context.handle,
            settings: Mutex::new(Settings {
                sampler,
                format: CUarray_format::CU_AD_FORMAT_FLOAT,
                channels: 1,
                bound: None,
            }),
            slot: Slot::new(context, &Header::default())?,
        })
    }

    /// The same handle every time.
    pub fn in_module(module: &Module, name: &CStr, kind: Kind) -> Result<Handle<Self>> {
        ensure!(
            !module.context.device.takes_ptx(),
            NOT_SUPPORTED,
            "over NVIDIA's driver, references cannot be bound"
        );
        let (variable, own_kind) = module.symbol(name)?;
        ensure!(
            own_kind == Some(kind),
            NOT_FOUND,
            "{name:?} is not that kind of reference"
        );
        let (context, variable) = (&module.context, variable.base);
        let mut known = KNOWN.lock();
        for (_, unloaded) in known.extract_if(|module, _| module.find().is_none()) {
            unloaded
                .into_values()
                .for_each(|handle| _ = handle.remove());
        }
        let known = known.entry(module.handle).or_default();
        if let Some(&handle) = known.get(&variable) {
            return Ok(handle);
        }
        let reference = Self::new(context, kind, Some(module.handle))?;
        slot::write(context, variable, &(reference.slot.address as u64))?;
        let handle = Handle::new(context.as_owner(), Arc::new(reference))?;
        known.insert(variable, handle);
        Ok(handle)
    }

    pub fn get(handle: Handle<Self>, kind: Kind) -> Result<Arc<Self>> {
        let reference = handle.get()?;
        ensure!(
            reference.kind == kind,
            INVALID_HANDLE,
            "{handle:?} is the other kind of reference"
        );
        ensure!(
            reference
                .module
                .is_none_or(|module| module.find().is_some()),
            INVALID_HANDLE,
            "the reference's module has been unloaded"
        );
        Ok(reference)
    }

    pub fn settings(&self) -> Settings {
        *self.settings.lock()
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
        .header()
    }

    /// Settings come one at a time, so they need not fit together until a kernel runs.
    pub fn change(&self, change: impl FnOnce(&mut Settings)) -> Result {
        let mut settings = self.settings.lock();
        let was_bound = settings.bound.is_some();
        change(&mut settings);
        if !was_bound && settings.bound.is_none() {
            return Ok(());
        }
        let header = self
            .header(&settings, settings.sampler)
            .unwrap_or_else(|error| {
                log::warn!("a reference reads zeros for now: {}", error.text());
                Header::default()
            });
        // Kernels that are already queued must see the settings that they were launched with.
        let context = self.context.get()?;
        context.streams.wait_for_all()?;
        slot::write(&context, self.slot.address, &header)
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
